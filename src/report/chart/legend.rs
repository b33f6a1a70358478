//! A chart's legend, which reads in order from left to right like a line of text.

use super::colour::Colour;
use super::lettering::LABEL;
use super::{MARGIN, Pixel, WIDTH};

/// The room for a swatch before its name, and the space before the next swatch.
pub const SWATCH_ROOM: i32 = 16;
const GAP: i32 = 12;

const NAME_LINES: usize = 3;

#[derive(Clone, Copy)]
pub enum Swatch {
    /// The marker of this number.
    Marker(usize, Colour),
    /// A block of colour, of this opacity.
    Block(Colour, f64),
}

pub struct Entry {
    pub swatch: Swatch,
    pub name: String,
}

pub struct Placed {
    pub swatch: Swatch,
    /// Its top left corner, with the top of the legend at 0.
    pub at: Pixel,
    pub lines: Vec<String>,
}

/// Each entry in its place, and the height of them all.
pub fn laid_out(entries: &[Entry]) -> (Vec<Placed>, i32) {
    let mut placed = Vec::new();
    let mut x = MARGIN;
    let mut top = 0;
    let mut bottom = 0;
    for entry in entries {
        let lines = LABEL.wrapped(&entry.name, WIDTH - 2 * MARGIN - SWATCH_ROOM, NAME_LINES);
        let width = if lines.len() > 1 { WIDTH - 2 * MARGIN } else { SWATCH_ROOM + LABEL.widest(&lines) };
        if x + width > WIDTH - MARGIN {
            x = MARGIN;
            top = bottom;
        }
        bottom = top + lines.len().max(1) as i32 * LABEL.line + 1;
        placed.push(Placed { swatch: entry.swatch, at: (x, top), lines });
        x += width + GAP;
    }
    (placed, bottom)
}
