//! Finds room for labels among a plot's lines and markers.

use super::frame::{Frame, distance};
use super::lettering::LABEL;
use super::{MARGIN, Pixel};

/// How far a label stands from its point.
const CLEARANCE: i32 = 8;

/// The same for a label that has a line to its point, nearest first.
const LEADERS: [i32; 4] = [18, 30, 44, 60];

/// How far a marker reaches from its point.
const MARKER_REACH: i32 = 5;

/// A line is kept clear by a small patch every so many pixels along it.
const PATCH_EVERY: i32 = 4;

/// A rectangle, in pixels from the plot's top left corner.
#[derive(Debug, Clone, Copy)]
pub struct Patch {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Patch {
    fn around((x, y): Pixel, reach: i32) -> Self {
        Self { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach }
    }

    fn meets(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    fn holds(&self, other: &Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }
}

/// Which side of its point a label is on.
#[derive(Clone, Copy)]
pub enum Side {
    Above,
    Below,
    Left,
    Right,
    AboveLeft,
    AboveRight,
    BelowLeft,
    BelowRight,
}

/// Some text that has been given a place.
pub struct Label {
    pub lines: Vec<String>,
    pub patch: Patch,
    /// A line from its point, if it stands some way off.
    pub leader: Option<[Pixel; 2]>,
}

/// The parts of a plot that already hold something.
pub struct Room {
    bounds: Patch,
    taken: Vec<Patch>,
}

impl Room {
    pub fn within(frame: &Frame) -> Self {
        let right = frame.width() + frame.right + MARGIN;
        Self { bounds: Patch { left: 1, top: -frame.above, right, bottom: frame.height - 1 }, taken: Vec::new() }
    }

    pub fn keep_off_marker(&mut self, at: Pixel) {
        self.taken.push(Patch::around(at, MARKER_REACH));
    }

    pub fn keep_off_line(&mut self, points: &[Pixel]) {
        self.taken.extend(points.windows(2).flat_map(|pair| along(pair[0], pair[1])));
    }

    /// Where some lines would be on one side of a point.
    fn patch(&self, lines: &[String], (x, y): Pixel, side: Side, distance: i32) -> Patch {
        let width = LABEL.widest(lines) + 2;
        let height = (lines.len() as i32 - 1) * LABEL.line + LABEL.size;
        let slant = distance * 2 / 3;
        let centred = (x - width / 2).min(self.bounds.right - width).max(self.bounds.left);
        let (left, top) = match side {
            Side::Above => (centred, y - distance - height),
            Side::Below => (centred, y + distance),
            Side::Left => (x - distance - width, y - height / 2),
            Side::Right => (x + distance, y - height / 2),
            Side::AboveLeft => (x - slant - width, y - slant - height),
            Side::AboveRight => (x + slant, y - slant - height),
            Side::BelowLeft => (x - slant - width, y + slant),
            Side::BelowRight => (x + slant, y + slant),
        };
        Patch { left, top, right: left + width, bottom: top + height }
    }

    fn is_free(&self, patch: &Patch) -> bool {
        self.bounds.holds(patch) && !self.taken.iter().any(|other| other.meets(patch))
    }

    fn take(&mut self, Patch { left, top, right, bottom }: Patch) {
        // Two labels that touch would read as one.
        self.taken.push(Patch { left: left - 3, top: top - 1, right: right + 3, bottom: bottom + 1 });
    }

    /// Puts some lines on the first of these sides of a point that is free, if any is.
    pub fn label(&mut self, lines: &[String], point: Pixel, sides: &[Side]) -> Option<Label> {
        let mut patches = sides.iter().map(|&side| self.patch(lines, point, side, CLEARANCE));
        let patch = patches.find(|patch| self.is_free(patch))?;
        self.take(patch);
        Some(Label { lines: lines.to_vec(), patch, leader: None })
    }

    /// The same further off, with a line that leads to the point past nothing else.
    pub fn led_label(&mut self, lines: &[String], point: Pixel, sides: &[Side]) -> Option<Label> {
        let led = |patch: Patch| {
            let end = (point.0.clamp(patch.left, patch.right), point.1.clamp(patch.top, patch.bottom));
            let is_past_its_marker = |own: &Patch| !own.meets(&Patch::around(point, MARKER_REACH + 1));
            let is_clear = along(point, end).filter(is_past_its_marker).all(|own| self.is_free(&own));
            (is_clear && self.is_free(&patch)).then_some((patch, [point, end]))
        };
        let places = LEADERS.iter().flat_map(|&distance| sides.iter().map(move |&side| (side, distance)));
        let (patch, leader) = places.map(|(side, distance)| self.patch(lines, point, side, distance)).find_map(led)?;
        self.take(patch);
        self.keep_off_line(&leader);
        Some(Label { lines: lines.to_vec(), patch, leader: Some(leader) })
    }
}

/// Small patches that cover a straight line.
fn along(from: Pixel, to: Pixel) -> impl Iterator<Item = Patch> {
    let steps = distance(from, to) / PATCH_EVERY + 1;
    let between = move |from: i32, to: i32, step: i32| from + (to - from) * step / steps;
    (0..=steps).map(move |step| Patch::around((between(from.0, to.0, step), between(from.1, to.1, step)), 1))
}
