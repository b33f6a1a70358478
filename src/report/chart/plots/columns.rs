//! A distribution as a histogram. Every column has its value below and its chance above, so there is no grid.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::bars::{Mark, shape_of};
use crate::report::chart::colour::INK;
use crate::report::chart::extent::Extent;
use crate::report::chart::frame::{Frame, PLOT_HEIGHT};
use crate::report::chart::lettering::LABEL;
use crate::report::chart::sheet::{Drawn, Sheet};
use crate::report::chart::{Plot, Scale};

const WIDEST_COLUMN: i32 = 48;

/// The least space between the words of two columns.
const WORD_GAP: i32 = 3;

#[derive(Debug)]
pub struct Columns {
    title: String,
    marks: Vec<Mark>,
}

impl Columns {
    /// The chance of each of some evenly spaced values, which are under this title. None if their words would touch.
    pub fn if_they_fit(title: &str, marks: Vec<Mark>) -> Option<Self> {
        Some(Self { title: title.to_owned(), marks }).filter(Self::have_room)
    }

    fn have_room(&self) -> bool {
        let frame = self.frame();
        let slot = frame.width() / self.marks.len().max(1) as i32;
        let fit = |a: &str, b: &str| (LABEL.width(a) + LABEL.width(b)) / 2 + WORD_GAP <= slot;
        let are_clear = |pair: &[Mark]| fit(&pair[0].figure, &pair[1].figure);
        let is_within_its_slot = |mark: &Mark| LABEL.width(&mark.figure) <= slot + 2 * WORD_GAP;
        frame.x.ticks.len() == self.marks.len()
            && !frame.x.is_upright
            && self.marks.windows(2).all(are_clear)
            && self.marks.iter().all(is_within_its_slot)
    }
}

impl Plot for Columns {
    fn frame(&self) -> Frame {
        let chances: Vec<f64> = self.marks.iter().map(|mark| mark.value).chain([0.0]).collect();
        let names: Vec<String> = self.marks.iter().map(|mark| mark.label.clone()).collect();
        let y = Extent::up(&Scale::chance("Chance"), &chances);
        let mut frame = Frame::new(y, PLOT_HEIGHT, 0, |width| Extent::columns(&self.title, &names, width));
        frame.above = LABEL.line;
        frame
    }

    fn draw(&self, sheet: &mut Sheet) -> Drawn {
        let frame = sheet.frame;
        let pixel = frame.y.range().end / f64::from(frame.height);
        let slot = frame.width() / self.marks.len().max(1) as i32;
        let margin = ((slot - WIDEST_COLUMN) / 2).max(slot / 10);
        for (mark, place) in self.marks.iter().zip((0..).map(f64::from)) {
            let length = mark.length(pixel).unwrap_or(0.0);
            // A histogram of several columns would draw them in a different order each time.
            let column = Histogram::vertical(&sheet.chart).style(mark.colour.rgb().filled()).margin(margin as u32);
            sheet.chart.draw_series(column.data([(place, length)]))?;
            let (middle, top) = frame.place(place, length);
            sheet.text(&mark.figure, (middle, top - LABEL.line / 2), HPos::Center, INK)?;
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
