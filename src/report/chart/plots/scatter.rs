//! Named points on two axes.

use crate::report::chart::extent::Extent;
use crate::report::chart::frame::{Frame, PLOT_HEIGHT, distance};
use crate::report::chart::legend::{Entry, Swatch};
use crate::report::chart::lettering::LABEL;
use crate::report::chart::placing::{Label, Room, Side};
use crate::report::chart::scale::Unit;
use crate::report::chart::sheet::{Drawn, Sheet};
use crate::report::chart::{Colour, Pixel, Plot, Scale};
use crate::words::counted;

/// The share of each axis that is spare at each end, so that a point at a tick has room for its name.
const SPARE: f64 = 0.05;

/// Points that are nearer than this share one label.
const SAME_SPOT: i32 = 4;

/// Points that are nearer than this get lines to their labels.
const CROWDED: i32 = 16;

/// The other orders in which labels may choose their places.
const MOST_RETRIES: usize = 4;

/// The width and the lines of a label.
const NAME_ROOM: i32 = 150;
const NAME_LINES: usize = 2;

const SIDES: [Side; 8] = [
    Side::Right,
    Side::Left,
    Side::Above,
    Side::Below,
    Side::AboveRight,
    Side::AboveLeft,
    Side::BelowRight,
    Side::BelowLeft,
];

#[derive(Debug, Clone)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// Empty for one that needs no label.
    pub name: String,
    /// Its position among its chart's groups.
    pub group: usize,
}

#[derive(Debug)]
pub struct Scatter {
    pub x: Scale,
    pub y: Scale,
    pub points: Vec<Point>,
    /// The name and the colour of each group of points. One with no name is not in the legend.
    pub groups: Vec<(String, Colour)>,
    pub notes: Vec<String>,
}

/// A place with one or more named points.
struct Spot {
    place: Pixel,
    lines: Vec<String>,
    names: usize,
    /// Whether a label right beside it could be read as another point's.
    is_crowded: bool,
}

/// Gives each spot in turn its label, and also gives the positions of those for which there was no room.
fn label_in_order(spots: &[Spot], places: &[Pixel], frame: &Frame) -> (Vec<Label>, Vec<usize>) {
    let mut room = Room::within(frame);
    places.iter().for_each(|&place| room.keep_off_marker(place));
    let mut labels = Vec::new();
    let mut unlabelled = Vec::new();
    for (at, Spot { place, lines, is_crowded, .. }) in spots.iter().enumerate() {
        let beside = if *is_crowded { None } else { room.label(lines, *place, &SIDES) };
        match beside.or_else(|| room.led_label(lines, *place, &SIDES)) {
            Some(label) => labels.push(label),
            None => unlabelled.push(at),
        }
    }
    (labels, unlabelled)
}

impl Scatter {
    /// The highest first, since they are the ones most worth naming.
    fn spots(&self, places: &[Pixel]) -> Vec<Spot> {
        let mut named: Vec<(Pixel, Vec<&str>)> = Vec::new();
        for (point, &place) in self.points.iter().zip(places).filter(|(point, _)| !point.name.is_empty()) {
            match named.iter_mut().find(|(other, _)| distance(*other, place) < SAME_SPOT) {
                Some((_, names)) => names.push(&point.name),
                None => named.push((place, vec![&point.name])),
            }
        }
        named.sort_by_key(|((_, y), _)| *y);
        let spot = |(place, names): (Pixel, Vec<&str>)| {
            let text = match names[..] {
                [only] => only.to_owned(),
                [first, second] => format!("{first}; {second}"),
                _ => format!("{} and {} more", names[0], names.len() - 1),
            };
            let is_crowded = places.iter().any(|other| (SAME_SPOT..CROWDED).contains(&distance(*other, place)));
            Spot { place, lines: LABEL.wrapped(&text, NAME_ROOM, NAME_LINES), names: names.len(), is_crowded }
        };
        named.into_iter().map(spot).collect()
    }

    /// The labels that have room, and the number of names that have none.
    fn labels(&self, frame: &Frame) -> (Vec<Label>, usize) {
        let places: Vec<Pixel> = self.points.iter().map(|point| frame.place(point.x, point.y)).collect();
        let mut spots = self.spots(&places);
        let (labels, mut unlabelled) = label_in_order(&spots, &places, frame);
        let unnamed = unlabelled.iter().map(|&at| spots[at].names).sum();
        // A label that others have shut in may find room if it chooses first.
        for _ in 0..MOST_RETRIES {
            let Some(&shut_in) = unlabelled.first() else { break };
            spots[..=shut_in].rotate_right(1);
            let retried;
            (retried, unlabelled) = label_in_order(&spots, &places, frame);
            if unlabelled.is_empty() {
                return (retried, 0);
            }
        }
        (labels, unnamed)
    }
}

impl Plot for Scatter {
    fn frame(&self) -> Frame {
        let across: Vec<f64> = self.points.iter().map(|point| point.x).collect();
        let mut up: Vec<f64> = self.points.iter().map(|point| point.y).collect();
        if self.y.unit == Unit::Chance {
            up.push(0.0);
        }
        let x = |width: i32| Extent::across(&self.x, &across, width * 9 / 10).padded(SPARE);
        let mut frame = Frame::new(Extent::up(&self.y, &up).padded(SPARE), PLOT_HEIGHT, 0, x);
        frame.has_grid = true;
        let entry = |(number, (name, colour)): (usize, &(String, Colour))| Entry {
            swatch: Swatch::Marker(number, *colour),
            name: name.clone(),
        };
        frame.legend = self.groups.iter().enumerate().map(entry).filter(|entry| !entry.name.is_empty()).collect();
        frame.notes.clone_from(&self.notes);
        if let (_, unnamed @ 1..) = self.labels(&frame) {
            frame.notes.push(format!("There is no room to name {}.", counted(unnamed, "point")));
        }
        frame
    }

    fn draw(&self, sheet: &mut Sheet) -> Drawn {
        let (labels, _) = self.labels(sheet.frame);
        labels.iter().try_for_each(|label| sheet.label(label))?;
        // The first group is drawn last, on top.
        for (number, (_, colour)) in self.groups.iter().enumerate().rev() {
            for point in self.points.iter().filter(|point| point.group == number) {
                sheet.marker(sheet.frame.place(point.x, point.y), number, *colour)?;
            }
        }
        Ok(())
    }

    fn in_words(&self) -> Vec<String> {
        let said = |point: &Point| format!("{}: {} at {}", point.name, self.y.figure(point.y), self.x.figure(point.x));
        self.points.iter().filter(|point| !point.name.is_empty()).map(said).collect()
    }
}
