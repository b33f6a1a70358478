//! Curves over an axis that starts at 0. A lone curve carries its figures.

use super::series::{Curve, Line, Series};
use crate::report::chart::extent::{Extent, ends};
use crate::report::chart::frame::{Frame, PLOT_HEIGHT};
use crate::report::chart::lettering::LABEL;
use crate::report::chart::placing::{Label, Room, Side};
use crate::report::chart::scale::Unit;
use crate::report::chart::sheet::{Drawn, Sheet};
use crate::report::chart::{Pixel, Plot, Scale};

/// A curve that moves by less than this share of the highest value looks flat.
const FLAT: f64 = 0.125;

/// A joined curve with up to this many points has a figure at each.
const FEW_POINTS: usize = 8;

/// The share of the axis along the bottom that is spare at each end.
const SPARE: f64 = 0.035;

#[derive(Debug)]
pub struct Curves {
    x: Scale,
    y: Scale,
    series: Series,
    are_steps: bool,
}

impl Curves {
    /// Straight lines from point to point.
    pub fn joined(x: Scale, y: Scale, curves: Vec<Curve>) -> Self {
        Self { x, y, series: Series::new(curves, &[0.0]), are_steps: false }
    }

    /// Each point is the chance of at least that much, which drops just after it to the next point's.
    pub fn steps(x: Scale, y: Scale, curves: Vec<Curve>) -> Self {
        Self { are_steps: true, ..Self::joined(x, y, curves) }
    }

    /// Whether every curve would look like a level line.
    pub fn are_flat(&self) -> bool {
        let highest = self.series.values().map(f64::abs).fold(0.0, f64::max);
        self.series.lines.iter().all(|line| line.curve.spread() <= FLAT * highest)
    }

    fn path(&self, run: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
        if !self.are_steps {
            return run;
        }
        let drops = run.windows(2).flat_map(|pair| [(pair[0].0, pair[1].1), pair[1]]);
        run.first().copied().into_iter().chain(drops).collect()
    }

    /// The figure of every point that has room; or of a long joined curve, those of its ends, peak and trough.
    fn figures(&self, line: &Line, frame: &Frame) -> Vec<Label> {
        let marked = line.marked(frame);
        let mut room = Room::within(frame);
        for run in line.curve.runs() {
            let corners: Vec<Pixel> = self.path(run).into_iter().map(|(at, value)| frame.place(at, value)).collect();
            room.keep_off_line(&corners);
        }
        marked.iter().for_each(|(place, _)| room.keep_off_marker(*place));

        let mut wanted = marked;
        if !self.are_steps && line.curve.points.len() > FEW_POINTS {
            let points: Vec<(f64, f64)> = line.curve.runs().flatten().collect();
            let by_value = |a: &&(f64, f64), b: &&(f64, f64)| a.1.total_cmp(&b.1);
            let telling =
                [points.first(), points.last(), points.iter().max_by(by_value), points.iter().min_by(by_value)];
            wanted.clear();
            for &(at, value) in telling.into_iter().flatten() {
                if !wanted.iter().any(|(_, other)| self.y.figure(*other) == self.y.figure(value)) {
                    wanted.push((frame.place(at, value), value));
                }
            }
        }
        let sides: &[Side] = if self.are_steps {
            &[Side::AboveRight, Side::Above]
        } else {
            &[Side::Above, Side::AboveRight, Side::AboveLeft, Side::Below, Side::BelowRight, Side::BelowLeft]
        };
        wanted.into_iter().filter_map(|(place, value)| room.label(&[self.y.figure(value)], place, sides)).collect()
    }
}

impl Plot for Curves {
    fn frame(&self) -> Frame {
        let values: Vec<f64> = self.series.values().chain([0.0]).collect();
        let x = |width: i32| {
            let extent = Extent::across(&self.x, &self.series.places(), width);
            if matches!(self.x.unit, Unit::Named(_)) { extent } else { extent.padded(SPARE) }
        };
        let mut frame = Frame::new(Extent::up(&self.y, &values), PLOT_HEIGHT, 0, x);
        frame.has_grid = true;
        if self.series.lines.len() == 1 {
            frame.above = LABEL.line + LABEL.size / 2;
        }
        self.series.explain(&mut frame);
        frame
    }

    fn draw(&self, sheet: &mut Sheet) -> Drawn {
        if let [only] = &self.series.lines[..] {
            self.figures(only, sheet.frame).iter().try_for_each(|label| sheet.label(label))?;
        }
        self.series.draw(sheet, |run| self.path(run))
    }

    fn in_words(&self) -> Vec<String> {
        self.series.in_words(&self.x, &self.y)
    }

    fn shape(&self) -> Option<Vec<f64>> {
        let (first, last) = ends(self.series.places())?;
        let (_, highest) = ends(self.series.values().map(f64::abs))?;
        let points = self.series.lines.iter().flat_map(|line| &line.curve.points);
        Some(points.flat_map(|(at, value)| [(at - first) / (last - first), value.unwrap_or(0.0) / highest]).collect())
    }
}
