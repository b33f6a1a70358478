//! The lines of a chart of curves. One that would lie hidden under another is drawn once, under both names.

use plotters::prelude::*;

use crate::report::chart::colour::MOST_SERIES;
use crate::report::chart::extent::ends;
use crate::report::chart::frame::{Frame, distance};
use crate::report::chart::legend::{Entry, Swatch};
use crate::report::chart::sheet::{Drawn, Sheet};
use crate::report::chart::{Colour, Pixel, Scale};
use crate::words::{capitalised, some_of};

/// A curve hides another that is never further from it than this share of the plot's height: the width of its line.
const HIDDEN: f64 = 0.011;

/// Closer than this, two curves differ only by rounding.
const EQUAL: f64 = 1e-9;

/// The most names that one entry of a legend lists.
const MOST_NAMES: usize = 4;

/// The room that a marker needs along a curve, and the distance between markers where not every point has that.
const MARKER_GAP: i32 = 14;
const SPARSE_MARKER_GAP: i32 = 36;

/// The shortest stretch of a line that looks straight.
const SHORTEST_STRETCH: i32 = 7;

/// The most points of a curve that are put in words.
const MOST_SAID: usize = 6;

/// Points joined in order. A gap is a result that the rules don't allow.
#[derive(Debug, Clone)]
pub struct Curve {
    pub name: String,
    pub points: Vec<(f64, Option<f64>)>,
    /// None for the colour of its position among the others.
    pub colour: Option<Colour>,
}

impl Curve {
    pub fn new(name: impl Into<String>, points: Vec<(f64, Option<f64>)>) -> Self {
        Self { name: name.into(), points, colour: None }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        self.points.iter().filter_map(|(_, value)| *value)
    }

    /// How far it moves from its lowest to its highest.
    pub(super) fn spread(&self) -> f64 {
        ends(self.values()).map_or(0.0, |(low, high)| high - low)
    }

    /// The furthest that it gets from another, if both have the same places and gaps.
    fn furthest_from(&self, other: &Self) -> Option<f64> {
        let mut furthest = 0.0_f64;
        for (own, theirs) in self.points.iter().zip(&other.points) {
            if own.0 != theirs.0 || own.1.is_some() != theirs.1.is_some() {
                return None;
            }
            furthest = furthest.max((own.1.unwrap_or(0.0) - theirs.1.unwrap_or(0.0)).abs());
        }
        (self.points.len() == other.points.len()).then_some(furthest)
    }

    /// Whether it has the same name and, but for rounding, the same points.
    pub fn is_equal_to(&self, other: &Self) -> bool {
        self.name == other.name && self.furthest_from(other).is_some_and(|apart| apart <= EQUAL)
    }

    /// The stretches between its gaps.
    pub(super) fn runs(&self) -> impl Iterator<Item = Vec<(f64, f64)>> {
        let runs = self.points.split(|(_, value)| value.is_none());
        runs.map(|run| run.iter().filter_map(|(at, value)| Some((*at, (*value)?))).collect())
    }
}

/// A curve as it is drawn.
#[derive(Debug)]
pub struct Line {
    pub curve: Curve,
    /// Chooses its marker, and its colour unless it has its own.
    number: usize,
    /// The names of the curves that it hides.
    hidden: Vec<String>,
    /// Whether those are equal to it, and not merely too near to be seen.
    is_exact: bool,
}

impl Line {
    fn colour(&self) -> Colour {
        self.curve.colour.unwrap_or(Colour::Series(self.number))
    }

    fn sameness(&self) -> &'static str {
        if self.is_exact { "the same" } else { "nearly the same" }
    }

    fn name(&self) -> String {
        if self.hidden.is_empty() {
            return self.curve.name.clone();
        }
        let names: Vec<&String> = [&self.curve.name].into_iter().chain(&self.hidden).collect();
        format!("{} ({})", some_of(&names, MOST_NAMES), self.sameness())
    }

    /// The points that get a marker: all of them if they have room, and otherwise a few.
    pub(super) fn marked(&self, frame: &Frame) -> Vec<(Pixel, f64)> {
        let is_dense = self.curve.points.len() as i32 * MARKER_GAP > frame.width();
        let gap = if is_dense { SPARSE_MARKER_GAP } else { MARKER_GAP / 2 };
        let mut marked: Vec<(Pixel, f64)> = Vec::new();
        for run in self.curve.runs() {
            for &(at, value) in &run {
                let place = frame.place(at, value);
                let is_far = |(last, _): &(Pixel, f64)| distance(place, *last) >= gap;
                // A point between two gaps has no line to show it.
                if run.len() == 1 || marked.last().is_none_or(is_far) {
                    marked.push((place, value));
                }
            }
        }
        marked
    }
}

/// Plotters draws on whole pixels, so a line with very short stretches looks jagged. This leaves their corners out.
fn smoothed(corners: &[(f64, f64)], frame: &Frame) -> Vec<(f64, f64)> {
    let places: Vec<Pixel> = corners.iter().map(|&(at, value)| frame.place(at, value)).collect();
    let is_far = |a: usize, b: usize| distance(places[a], places[b]) >= SHORTEST_STRETCH;
    let mut kept = vec![0];
    for at in 1..corners.len() {
        let is_last = at + 1 == corners.len();
        if is_last || is_far(kept[kept.len() - 1], at) || is_far(at, at + 1) {
            kept.push(at);
        }
    }
    kept.into_iter().map(|at| corners[at]).collect()
}

#[derive(Debug)]
pub struct Series {
    pub lines: Vec<Line>,
    /// How many curves there were, and how many of those are not drawn for want of colours.
    all: usize,
    left_out: usize,
}

impl Series {
    /// The plot's axis is to take in the curves and these `other_values`.
    pub fn new(curves: Vec<Curve>, other_values: &[f64]) -> Self {
        let values = curves.iter().flat_map(Curve::values).chain(other_values.iter().copied());
        let height = ends(values).map_or(0.0, |(low, high)| high - low);
        let all = curves.len();
        let mut lines: Vec<Line> = Vec::new();
        let mut left_out = 0;
        for (position, curve) in curves.into_iter().enumerate() {
            let hiding = lines.iter_mut().find_map(|line| {
                let apart = line.curve.furthest_from(&curve).filter(|&apart| apart <= HIDDEN * height)?;
                Some((line, apart))
            });
            if let Some((line, apart)) = hiding {
                line.hidden.push(curve.name);
                line.is_exact &= apart <= EQUAL * height;
            } else if lines.len() < MOST_SERIES {
                // A result keeps its colour from chart to chart, unless there are too many results for that.
                let number = if all <= MOST_SERIES { position } else { lines.len() };
                lines.push(Line { curve, number, hidden: Vec::new(), is_exact: true });
            } else {
                left_out += 1;
            }
        }
        Self { lines, all, left_out }
    }

    pub fn places(&self) -> Vec<f64> {
        self.lines.iter().flat_map(|line| &line.curve.points).map(|(at, _)| *at).collect()
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.lines.iter().flat_map(|line| line.curve.values())
    }

    fn name_of(&self, line: &Line) -> String {
        match self.lines.len() {
            1 if self.all > 1 => capitalised(line.sameness()) + " for all",
            _ => line.name(),
        }
    }

    /// Gives a frame its legend, and a note of any curves that are left out.
    pub fn explain(&self, frame: &mut Frame) {
        let entry =
            |line: &Line| Entry { swatch: Swatch::Marker(line.number, line.colour()), name: self.name_of(line) };
        frame.legend.extend(self.lines.iter().map(entry).filter(|entry| !entry.name.is_empty()));
        if self.left_out > 0 {
            frame.notes.push(format!(
                "There is room for only {} of the {} curves.",
                self.all - self.left_out,
                self.all
            ));
        }
    }

    /// `path` gives the corners of the line through a run of points.
    pub fn draw(&self, sheet: &mut Sheet, path: impl Fn(Vec<(f64, f64)>) -> Vec<(f64, f64)>) -> Drawn {
        for line in &self.lines {
            for run in line.curve.runs().filter(|run| run.len() > 1) {
                let corners = smoothed(&path(run), sheet.frame);
                sheet.chart.draw_series(LineSeries::new(corners, line.colour().rgb().stroke_width(2)))?;
            }
        }
        for line in &self.lines {
            for (place, _) in line.marked(sheet.frame) {
                sheet.marker(place, line.number, line.colour())?;
            }
        }
        Ok(())
    }

    pub fn in_words(&self, x: &Scale, y: &Scale) -> Vec<String> {
        let of_line = |line: &Line| {
            let points = &line.curve.points;
            let some = points.iter().step_by(points.len().div_ceil(MOST_SAID).max(1));
            let said = some.filter_map(|(at, value)| Some(format!("{} at {}", y.figure((*value)?), x.figure(*at))));
            let said = said.collect::<Vec<_>>().join(", ");
            match self.name_of(line) {
                name if name.is_empty() => said,
                name => format!("{name}: {said}"),
            }
        };
        self.lines.iter().map(of_line).collect()
    }
}
