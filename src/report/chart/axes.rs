//! Axes: round ticks, their labels, and the place of a value on the canvas.

use super::canvas::{Anchor, Canvas, FAINT, LINE, MARGIN, Point, RULE, WIDTH};
use super::lettering::{fitted, width_of};
use super::{Scale, Unit};
use crate::words::grouped;

impl Scale {
    pub fn amount(title: impl Into<String>) -> Self {
        Self { title: title.into(), unit: Unit::Amount }
    }

    pub fn chance(title: impl Into<String>) -> Self {
        Self { title: title.into(), unit: Unit::Chance }
    }

    pub fn change(title: impl Into<String>) -> Self {
        Self { title: title.into(), unit: Unit::Change }
    }

    pub fn time(title: impl Into<String>) -> Self {
        Self { title: title.into(), unit: Unit::Time }
    }

    pub fn named(names: impl Iterator<Item = String>) -> Self {
        Self { title: String::new(), unit: Unit::Named(names.collect()) }
    }

    pub(super) fn label(&self, value: f64) -> String {
        match &self.unit {
            Unit::Time => return crate::report::units::span(10f64.powf(value) * 60.0),
            Unit::Named(names) => return fitted(names.get(value.round() as usize).map_or("", String::as_str), 100.0),
            _ => {}
        }
        let is_share = self.unit != Unit::Amount;
        let shown = if is_share { value * 100.0 } else { value };
        let decimals = (2.0 - shown.abs().max(1e-9).log10().floor()).clamp(0.0, 9.0) as usize;
        let digits = format!("{:.decimals$}", if shown.abs() < 1e-9 { 0.0 } else { shown });
        let digits = if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
        let sign = if self.unit == Unit::Change && shown > 1e-9 { "+" } else { "" };
        format!("{sign}{}{}", grouped(digits), if is_share { "%" } else { "" })
    }
}

/// A range of values laid along a range of pixels.
#[derive(Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub from: f64,
    pub to: f64,
}

impl Axis {
    /// Covers the values, with a share of their spread to spare at each end.
    pub fn over(values: impl Iterator<Item = f64>, spare: f64) -> Self {
        let (low, high) =
            values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = match high - low {
            spread if spread > 1e-9 => (low - if low == 0.0 { 0.0 } else { spread * spare }, high + spread * spare),
            _ if low > 0.0 && low.is_finite() => (0.0, low * 2.0),
            _ if low.is_finite() => (low, low + 1.0),
            _ => (0.0, 1.0),
        };
        Self { low, high, from: 0.0, to: 1.0 }
    }

    pub fn along(self, from: f64, to: f64) -> Self {
        Self { from, to, ..self }
    }

    pub fn at(self, value: f64) -> f64 {
        self.from + (value - self.low) / (self.high - self.low) * (self.to - self.from)
    }

    /// The multiples of the finest round step that gives no more than so many.
    pub fn ticks(self, most: usize) -> Vec<f64> {
        let multiples = |step: f64| (self.low / step - 1e-9).ceil() as i64..=(self.high / step + 1e-9).floor() as i64;
        let finest = ((self.high - self.low) / most as f64).log10().floor() as i32 - 1;
        let mut steps = (finest..finest + 4).flat_map(|power| [1.0, 2.0, 5.0].map(|lead| lead * 10f64.powi(power)));
        let step = steps.find(|&step| multiples(step).nth(most).is_none());
        step.iter().flat_map(|&step| multiples(step).map(move |multiple| multiple as f64 * step)).collect()
    }

    /// Draws ticks along the bottom, with the title below them. `is_whole` leaves out the fractions.
    pub fn draw_across(self, canvas: &Canvas, scale: &Scale, y: f64, is_whole: bool) {
        let widest = width_of(&scale.label(self.high.round())).max(width_of(&scale.label(self.low.round())));
        let most = ((self.to - self.from) / (widest + 14.0)).clamp(2.0, 9.0) as usize;
        let ticks = match &scale.unit {
            Unit::Time => [1.0 / 60.0, 1.0 / 6.0, 1.0, 6.0, 24.0, 72.0, 168.0, 720.0, 2_400.0, 17_520.0, 175_200.0]
                .map(f64::log10)
                .into(),
            Unit::Named(names) => (0..names.len()).map(|at| at as f64).collect(),
            _ => self
                .ticks(most)
                .into_iter()
                .filter(|tick| !is_whole || (tick - tick.round()).abs() < 1e-6)
                .collect::<Vec<_>>(),
        };
        let mut clear_from = f64::NEG_INFINITY;
        for tick in ticks.into_iter().filter(|tick| (self.low - 1e-9..=self.high + 1e-9).contains(tick)) {
            let half = width_of(&scale.label(tick)) / 2.0;
            if self.at(tick) - half < clear_from {
                continue;
            }
            clear_from = self.at(tick) + half + 4.0;
            canvas.line([(self.at(tick), y), (self.at(tick), y + 4.0)], FAINT, 1);
            label_below(canvas, &scale.label(tick), (self.at(tick), y));
        }
        self.draw_title(canvas, &scale.title, y);
    }

    pub fn draw_title(self, canvas: &Canvas, title: &str, y: f64) {
        canvas.line([(self.from, y), (self.to, y)], FAINT, 1);
        label_below(canvas, &fitted(title, WIDTH - 2.0 * MARGIN), ((self.from + self.to) / 2.0, y + LINE + 2.0));
    }

    /// Draws grid lines with their labels, and the title above. Gives the x at which the plot starts.
    pub fn draw_up(self, canvas: &Canvas, scale: &Scale) -> f64 {
        let ticks = self.ticks(6).into_iter().filter(|&tick| scale.unit != Unit::Chance || tick < 1.001);
        let ticks: Vec<(f64, String)> = ticks.map(|tick| (self.at(tick), scale.label(tick))).collect();
        let left = MARGIN + 6.0 + ticks.iter().map(|(_, label)| width_of(label)).fold(0.0, f64::max);
        for (y, label) in ticks {
            canvas.line([(left, y), (WIDTH - MARGIN, y)], RULE, 1);
            canvas.text(&label, (left - 6.0, y), Anchor::End, FAINT);
        }
        canvas.text(&fitted(&scale.title, WIDTH - 2.0 * MARGIN), (MARGIN, 8.0), Anchor::Start, FAINT);
        left
    }
}

/// A label centred under a point, as far as the chart's edges allow.
pub fn label_below(canvas: &Canvas, label: &str, (x, y): Point) {
    let half = (width_of(label) / 2.0).min(WIDTH / 2.0 - 2.0);
    canvas.text(label, (x.clamp(2.0 + half, WIDTH - 2.0 - half), y + 13.0), Anchor::Middle, FAINT);
}
