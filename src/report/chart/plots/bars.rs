//! Named amounts as bars from 0, either way. Each carries its figure, so the smallest can be read, and there is no grid.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::report::chart::colour::{FAINT, INK};
use crate::report::chart::extent::{Extent, ends};
use crate::report::chart::frame::{Frame, PLOT_HEIGHT};
use crate::report::chart::lettering::LABEL;
use crate::report::chart::sheet::{Drawn, Sheet};
use crate::report::chart::{Colour, Plot, Scale};

/// The thickness of a bar, and the space that a row has besides its name.
pub const THICKNESS: i32 = 16;
const SPACING: i32 = 8;

/// The space between a bar and its figure.
const GAP: i32 = 5;

/// The shortest bar that is not 0, in pixels.
pub const SHORTEST: f64 = 1.5;

/// A labelled amount, with the amount in words. One that is not a number has no bar.
#[derive(Debug, Clone)]
pub struct Mark {
    pub label: String,
    pub value: f64,
    pub figure: String,
    pub colour: Colour,
}

impl Mark {
    pub(super) fn in_words(&self) -> String {
        format!("{}: {}", self.label, self.figure)
    }

    /// Its value, made large enough to see on an axis where a pixel is so much.
    pub(super) fn length(&self, pixel: f64) -> Option<f64> {
        let has_bar = self.value.is_finite() && self.value != 0.0;
        has_bar.then(|| self.value.abs().max(SHORTEST * pixel).copysign(self.value))
    }
}

/// Each value as a share of the largest.
pub(super) fn shape_of(marks: &[Mark]) -> Option<Vec<f64>> {
    let (_, largest) = ends(marks.iter().map(|mark| mark.value.abs()))?;
    Some(marks.iter().map(|mark| if mark.value.is_finite() { mark.value / largest } else { 0.0 }).collect())
}

/// A row for each name, from the top, and the height of them all.
pub(super) fn rows(title: &str, names: &[String]) -> (Extent, i32) {
    let rows = Extent::rows(title, names, 1);
    let row_height = rows.most_lines().max(1) * LABEL.line + SPACING;
    // A few rows spread out, to be as tall as the title beside them.
    let row_height = row_height.max(LABEL.width(title).min(PLOT_HEIGHT) / names.len().max(1) as i32);
    (rows, row_height * names.len().max(1) as i32 + 1)
}

#[derive(Debug)]
pub struct Bars {
    scale: Scale,
    marks: Vec<Mark>,
    /// What the names are, if that needs saying.
    names_title: String,
    notes: Vec<String>,
}

impl Bars {
    pub fn new(scale: Scale, marks: Vec<Mark>) -> Self {
        Self { scale, marks, names_title: String::new(), notes: Vec::new() }
    }

    /// With only the first so many bars, and a note of how many there were.
    pub fn at_most(mut self, most: usize, which: &str) -> Self {
        if self.marks.len() > most {
            self.notes.push(format!("These are the {which} {most} of {}.", self.marks.len()));
            self.marks.truncate(most);
        }
        self
    }

    /// With a title for the names.
    pub fn of(self, names_title: &str) -> Self {
        Self { names_title: names_title.to_owned(), ..self }
    }
}

impl Plot for Bars {
    fn frame(&self) -> Frame {
        let names: Vec<String> = self.marks.iter().map(|mark| mark.label.clone()).collect();
        let (y, height) = rows(&self.names_title, &names);
        let values: Vec<f64> = self.marks.iter().map(|mark| mark.value).chain([0.0]).collect();
        let right = LABEL.widest(self.marks.iter().map(|mark| &mark.figure)) + GAP;
        let mut frame = Frame::new(y, height, right, |width| Extent::across(&self.scale, &values, width));
        frame.notes.clone_from(&self.notes);
        frame
    }

    fn draw(&self, sheet: &mut Sheet) -> Drawn {
        let frame = sheet.frame;
        let range = frame.x.range();
        let pixel = (range.end - range.start) / f64::from(frame.width());
        let margin = (frame.height / self.marks.len().max(1) as i32 - THICKNESS) / 2;
        for (mark, row) in self.marks.iter().zip((0..).map(f64::from)) {
            let length = mark.length(pixel);
            if let Some(length) = length {
                // A histogram of several bars would draw them in a different order each time.
                let bar = Histogram::horizontal(&sheet.chart).style(mark.colour.rgb().filled()).margin(margin as u32);
                sheet.chart.draw_series(bar.data([(row, length)]))?;
            }
            let (end, middle) = frame.place(length.unwrap_or(0.0).max(0.0), row);
            sheet.text(&mark.figure, (end + GAP, middle), HPos::Left, INK)?;
        }
        if range.start < 0.0 {
            let rows = frame.y.range();
            sheet.chart.draw_series(LineSeries::new([(0.0, rows.start), (0.0, rows.end)], FAINT))?;
        }
        Ok(())
    }

    fn in_words(&self) -> Vec<String> {
        self.marks.iter().map(Mark::in_words).collect()
    }

    fn shape(&self) -> Option<Vec<f64>> {
        shape_of(&self.marks)
    }
}
