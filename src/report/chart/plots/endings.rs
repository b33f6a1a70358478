//! How each of several results ends: a bar for each, divided among the kinds of ending.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::bars::{SHORTEST, THICKNESS, rows};
use crate::report::chart::extent::Extent;
use crate::report::chart::frame::Frame;
use crate::report::chart::legend::{Entry, Swatch};
use crate::report::chart::lettering::LABEL;
use crate::report::chart::sheet::{Drawn, Sheet};
use crate::report::chart::{Colour, Plot, Scale};
use crate::report::figures::rough_percent;
use crate::terms::Kind;
use crate::words::{capitalised, listed};

#[derive(Debug)]
pub struct Endings {
    /// Each result's name, with the chance of each of [`Kind::ALL`].
    pub results: Vec<(String, [f64; 4])>,
    pub notes: Vec<String>,
}

/// The kinds that can happen, with their chances.
fn parts(shares: &[f64; 4]) -> impl Iterator<Item = (Kind, f64)> {
    Kind::ALL.into_iter().zip(*shares).filter(|(_, share)| *share > 0.0)
}

impl Plot for Endings {
    fn frame(&self) -> Frame {
        let names: Vec<String> = self.results.iter().map(|(name, _)| name.clone()).collect();
        let (y, height) = rows("", &names);
        let mut frame = Frame::new(y, height, 0, |width| Extent::across(&Scale::chance("Chance"), &[0.0, 1.0], width));
        let happens = |kind: &Kind| self.results.iter().any(|(_, shares)| parts(shares).any(|(own, _)| own == *kind));
        let entry =
            |kind: Kind| Entry { swatch: Swatch::Block(Colour::Ending(kind), 1.0), name: capitalised(kind.name()) };
        frame.legend = Kind::ALL.into_iter().filter(happens).map(entry).collect();
        frame.notes.clone_from(&self.notes);
        frame
    }

    fn draw(&self, sheet: &mut Sheet) -> Drawn {
        let frame = sheet.frame;
        let shortest = SHORTEST / f64::from(frame.width());
        let margin = (frame.height / self.results.len().max(1) as i32 - THICKNESS) / 2 - 1;
        for ((_, shares), row) in self.results.iter().zip((0..).map(f64::from)) {
            let mut so_far = 0.0_f64;
            for (kind, share) in parts(shares) {
                let colour = Colour::Ending(kind);
                // However rare, a disaster shows. It comes last, so nothing is drawn over it.
                let start = so_far.min(1.0 - shortest);
                so_far += share;
                let part = Histogram::horizontal(&sheet.chart).style(colour.rgb().filled()).margin(margin as u32);
                sheet.chart.draw_series(part.baseline(start).data([(row, so_far)]))?;

                let (left, middle) = frame.place(start, row);
                let (right, _) = frame.place(so_far, row);
                let figure = rough_percent(share);
                if LABEL.width(&figure) <= right - left + 1 {
                    sheet.text(&figure, ((left + right) / 2, middle), HPos::Center, colour.lettering())?;
                }
            }
        }
        Ok(())
    }

    fn in_words(&self) -> Vec<String> {
        let said = |(name, shares): &(String, [f64; 4])| {
            let parts = parts(shares).map(|(kind, share)| format!("{} {}", kind.name(), rough_percent(share)));
            format!("{name}: {}", listed(parts, "and"))
        };
        self.results.iter().map(said).collect()
    }
}
