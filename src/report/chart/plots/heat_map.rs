//! A grid of figures in tints of one hue, which grow stronger with the figure.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::report::chart::colour::INK;
use crate::report::chart::extent::{Extent, slots_for};
use crate::report::chart::frame::Frame;
use crate::report::chart::legend::{Entry, Swatch};
use crate::report::chart::lettering::LABEL;
use crate::report::chart::sheet::{Drawn, Sheet};
use crate::report::chart::{Colour, Plot, Scale};

/// The strongest tint still lets ink be read over it, on light paper and on dark.
const WEAKEST: f64 = 0.1;
const STRONGEST: f64 = 0.7;

/// The space that a row has besides its name, and the least and the most height of all the rows.
const SPACING: i32 = 8;
const LEAST_HEIGHT: i32 = 90;
const MOST_HEIGHT: i32 = 480;

/// The most tints in the legend, but for any that it takes to reach the ends.
const MOST_TINTS: usize = 6;

#[derive(Debug)]
pub struct HeatMap {
    pub x_title: String,
    pub y_title: String,
    /// From the left, and from the bottom.
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// By row and then by column, each with its figure in words. None is a blank.
    pub cells: Vec<Vec<Option<(f64, String)>>>,
    /// What the tints measure, and the values that their scale takes in besides the cells'.
    pub scale: Scale,
    pub also_spans: Vec<f64>,
    pub notes: Vec<String>,
}

/// A cell that isn't blank.
struct Filled<'a> {
    column: usize,
    row: usize,
    value: f64,
    figure: &'a str,
}

impl HeatMap {
    fn filled(&self) -> impl Iterator<Item = Filled<'_>> {
        self.cells.iter().enumerate().flat_map(|(row, cells)| {
            cells.iter().enumerate().filter_map(move |(column, cell)| {
                cell.as_ref().map(|(value, figure)| Filled { column, row, value: *value, figure })
            })
        })
    }

    /// Where a cell's middle is on the axes, whose rows run from the top.
    fn middle(&self, cell: &Filled) -> (f64, f64) {
        (cell.column as f64, (self.rows.len() - 1 - cell.row) as f64)
    }

    /// The scale of the tints.
    fn depth(&self) -> Extent {
        let values: Vec<f64> = self.filled().map(|cell| cell.value).chain(self.also_spans.iter().copied()).collect();
        Extent::numbers(&self.scale, &values, MOST_TINTS)
    }
}

/// To two decimals, which is all that can be seen and keeps the SVG short.
fn opacity(depth: &Extent, value: f64) -> f64 {
    let range = depth.range();
    let share = (value - range.start) / (range.end - range.start);
    ((WEAKEST + (STRONGEST - WEAKEST) * share) * 100.0).round() / 100.0
}

impl Plot for HeatMap {
    fn frame(&self) -> Frame {
        let from_the_top: Vec<String> = self.rows.iter().rev().cloned().collect();
        let name_height = Extent::rows("", &from_the_top, 1).most_lines() * LABEL.line;
        let height = ((name_height + SPACING) * self.rows.len() as i32).clamp(LEAST_HEIGHT, MOST_HEIGHT);
        let every = slots_for(name_height - 2, self.rows.len(), height);
        let y = Extent::rows(&self.y_title, &from_the_top, every);
        let mut frame = Frame::new(y, height, 0, |width| Extent::columns(&self.x_title, &self.columns, width));

        let depth = self.depth();
        for tick in &depth.ticks {
            let swatch = Swatch::Block(Colour::PLAIN, opacity(&depth, tick.at));
            frame.legend.push(Entry { swatch, name: tick.lines.concat() });
        }
        frame.notes.clone_from(&self.notes);
        frame
    }

    fn draw(&self, sheet: &mut Sheet) -> Drawn {
        let frame = sheet.frame;
        let depth = self.depth();
        let cell_width = frame.width() / self.columns.len().max(1) as i32;
        let cell_height = frame.height / self.rows.len().max(1) as i32;
        let has_figures = cell_height >= LABEL.line && self.filled().all(|cell| LABEL.width(cell.figure) < cell_width);

        let tint = |cell: Filled| {
            let (x, y) = self.middle(&cell);
            let style = Colour::PLAIN.rgb().mix(opacity(&depth, cell.value)).filled();
            let mut tint = Rectangle::new([(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)], style);
            tint.set_margin(0, has_figures.into(), has_figures.into(), 0);
            tint
        };
        sheet.chart.draw_series(self.filled().map(tint))?;
        for cell in self.filled().filter(|_| has_figures) {
            let (x, y) = self.middle(&cell);
            sheet.text(cell.figure, frame.place(x, y), HPos::Center, INK)?;
        }
        Ok(())
    }

    fn in_words(&self) -> Vec<String> {
        let by_value = |a: &Filled, b: &Filled| a.value.total_cmp(&b.value);
        let said = |(which, cell): (&str, Option<Filled>)| {
            let Filled { column, row, figure, .. } = cell?;
            let place = format!("{} {}, {} {}", self.x_title, self.columns[column], self.y_title, self.rows[row]);
            Some(format!("{which} {figure} at {place}"))
        };
        let ends = [("Highest", self.filled().max_by(by_value)), ("lowest", self.filled().min_by(by_value))];
        ends.into_iter().filter_map(said).collect()
    }
}
