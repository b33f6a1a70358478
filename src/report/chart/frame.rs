//! What stands around a plot, and the room that it takes.

use super::extent::Extent;
use super::legend::Entry;
use super::lettering::LABEL;
use super::{MARGIN, Pixel, WIDTH};

/// The length of a tick mark. Plotters sets a label twice as far from its axis.
pub const TICK: i32 = 4;

/// The height of a plot that has numbers up its side.
pub const PLOT_HEIGHT: i32 = 180;

/// The most lines of an axis's title.
const TITLE_LINES: usize = 2;

/// How far apart two places are, across or up, whichever is more.
pub fn distance(a: Pixel, b: Pixel) -> i32 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

pub struct Frame {
    pub x: Extent,
    pub y: Extent,
    pub height: i32,
    /// Room for figures above the plot, and to its right.
    pub above: i32,
    pub right: i32,
    /// Whether a line runs across the plot from each tick on its side.
    pub has_grid: bool,
    pub legend: Vec<Entry>,
    /// Small print, below it all.
    pub notes: Vec<String>,
    /// The title up the side, and the room that it and the labels there take.
    pub(super) y_title: Vec<String>,
    pub(super) left: i32,
}

impl Frame {
    /// `x` is told how wide the plot will be, which depends on the labels up its side and the room to its `right`.
    pub fn new(y: Extent, height: i32, right: i32, x: impl FnOnce(i32) -> Extent) -> Self {
        // A title that reads upwards may run a little past both ends of its axis.
        let y_title = LABEL.wrapped(&y.title, height + 2 * LABEL.line, TITLE_LINES);
        let title_room = if y_title.is_empty() { 0 } else { y_title.len() as i32 * LABEL.line + TICK };
        let left = MARGIN + title_room + y.widest_label() + 2 * TICK;
        let width = WIDTH - left - MARGIN - right;
        let x = x(width);

        // The last label is centred on its tick, and so may stick out past the plot.
        let overhang = x
            .ticks
            .last()
            .filter(|_| !x.is_upright)
            .map_or(0, |tick| LABEL.widest(&tick.lines) / 2 - (width - x.place(tick.at, width)) - MARGIN / 2);
        let right = right.max(overhang);
        let above = LABEL.size / 2;
        Self { x, y, height, above, right, has_grid: false, legend: Vec::new(), notes: Vec::new(), y_title, left }
    }

    pub fn width(&self) -> i32 {
        WIDTH - self.left - MARGIN - self.right
    }

    /// Where a pair of values lies, from the plot's top left corner.
    pub fn place(&self, x: f64, y: f64) -> Pixel {
        (self.x.place(x, self.width()), self.height - 1 - self.y.place(y, self.height))
    }

    pub(super) fn x_title(&self) -> Vec<String> {
        LABEL.wrapped(&self.x.title, WIDTH - 2 * MARGIN, TITLE_LINES)
    }

    /// The room for the ticks and their labels below the plot.
    pub(super) fn below(&self) -> i32 {
        let labels = if self.x.is_upright { self.x.widest_label() + TICK } else { self.x.most_lines() * LABEL.line };
        2 * TICK + labels
    }
}
