//! Advantage against price, over the shaded band of what is fair, with a line at the present price.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::series::{Curve, Series};
use crate::report::chart::colour::{FAINT, GREEN, INK};
use crate::report::chart::extent::Extent;
use crate::report::chart::frame::{Frame, PLOT_HEIGHT};
use crate::report::chart::lettering::LABEL;
use crate::report::chart::sheet::{Drawn, Sheet};
use crate::report::chart::{Plot, Scale};

/// The band lets the paper and the grid show through, and so keeps its sense on dark paper.
const BAND_OPACITY: f64 = 0.18;

/// The share of the axis along the bottom that is spare at each end.
const SPARE: f64 = 0.06;

/// A price that moves the advantage by less than this does nothing that can be seen.
const FLAT: f64 = 0.005;

const FAIR: &str = "fair";
const GAP: i32 = 4;

#[derive(Debug)]
pub struct Prices {
    x: Scale,
    y: Scale,
    series: Series,
    band: f64,
    present: Option<i32>,
}

impl Prices {
    /// Fair is within `band` of 0. A price that is a formula has no `present` value.
    pub fn new(x: Scale, y: Scale, curves: Vec<Curve>, band: f64, present: Option<i32>) -> Self {
        Self { x, y, series: Series::new(curves, &[-band, band]), band, present }
    }

    /// Whether the price makes no difference to anyone.
    pub fn are_flat(&self) -> bool {
        self.series.lines.iter().all(|line| line.curve.spread() < FLAT)
    }
}

impl Plot for Prices {
    fn frame(&self) -> Frame {
        let values: Vec<f64> = self.series.values().chain([-self.band, self.band]).collect();
        let prices: Vec<f64> = self.series.places().into_iter().chain(self.present.map(f64::from)).collect();
        let x = |width: i32| Extent::across(&self.x, &prices, width).padded(SPARE);
        let mut frame = Frame::new(Extent::up(&self.y, &values), PLOT_HEIGHT, LABEL.width(FAIR) + GAP, x);
        frame.has_grid = true;
        if self.present.is_some() {
            frame.above = LABEL.line;
        }
        self.series.explain(&mut frame);
        frame
    }

    fn draw(&self, sheet: &mut Sheet) -> Drawn {
        let frame = sheet.frame;
        let across = frame.x.range();
        let band = [(across.start, self.band), (across.end, -self.band)];
        sheet.chart.draw_series([Rectangle::new(band, GREEN.mix(BAND_OPACITY).filled())])?;
        sheet.chart.draw_series(LineSeries::new([(across.start, 0.0), (across.end, 0.0)], FAINT))?;
        let (right, level) = frame.place(across.end, 0.0);
        sheet.text(FAIR, (right + GAP, level), HPos::Left, INK)?;

        if let Some(price) = self.present.map(f64::from) {
            let up = frame.y.range();
            sheet.chart.draw_series(LineSeries::new([(price, up.start), (price, up.end)], INK))?;
            let (x, top) = frame.place(price, up.end);
            sheet.text("now", (x, top - LABEL.line / 2), HPos::Center, INK)?;
        }
        self.series.draw(sheet, |run| run)
    }

    fn in_words(&self) -> Vec<String> {
        self.series.in_words(&self.x, &self.y)
    }
}
