//! Charts: what each shows, as plain data, and how it is drawn.

mod axes;
mod bars;
mod canvas;
mod curves;
mod heat_map;
mod lettering;
#[cfg(feature = "png")]
mod png;

#[cfg(feature = "png")]
pub use png::png;

use super::Tone;
use canvas::{Canvas, TOP, WIDTH};

#[derive(Debug, Clone)]
pub struct Chart {
    /// The stem of its file's name.
    pub name: String,
    pub title: String,
    /// What it is of.
    pub subtitle: String,
    pub plot: Plot,
}

/// A labelled amount, with the amount in words.
#[derive(Debug, Clone)]
pub struct Mark {
    pub label: String,
    pub value: f64,
    pub figure: String,
    pub tone: Tone,
}

/// What an axis measures.
#[derive(Debug, Clone)]
pub struct Scale {
    pub title: String,
    pub unit: Unit,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Unit {
    Amount,
    Chance,
    /// A share gained or lost.
    Change,
    /// The power of ten of a number of hours.
    Time,
    /// A position among these.
    Named(Vec<String>),
}

/// Points joined in order. A gap is a cell that the rules don't allow.
#[derive(Debug, Clone)]
pub struct Curve {
    pub name: String,
    pub points: Vec<(f64, Option<f64>)>,
}

#[derive(Debug, Clone)]
pub enum Plot {
    /// A distribution over an axis of this title, each column at its own place.
    Columns(String, Vec<(f64, Mark)>),
    /// Bars from zero, either way.
    Bars { scale: Scale, marks: Vec<Mark> },
    /// With `steps`, each point is the chance of at least that much.
    Curves { x: Scale, y: Scale, curves: Vec<Curve>, steps: bool },
    /// Curves of advantage over a shaded band either side of 0, with a line at the present price.
    Prices { x: Scale, y: Scale, curves: Vec<Curve>, band: f64, present: Option<i32> },
    /// Named points.
    Scatter { x: Scale, y: Scale, points: Vec<(f64, Mark)> },
    /// Each row's marks carry their column's label; a value that is not a number is a blank. Its shades run
    /// from 0 to its highest value, or if it `is_whole` to 100%.
    HeatMap { x: String, y: String, rows: Vec<(String, Vec<Mark>)>, is_whole: bool },
}

impl Chart {
    /// Several charts as one picture, each below the last.
    pub fn stacked(charts: &[Self]) -> String {
        if let [only] = charts {
            return only.svg();
        }
        let (mut height, mut inner) = (0, String::new());
        for chart in charts {
            inner += &format!("<g transform=\"translate(0 {height})\">\n{}</g>\n", chart.svg());
            height += (TOP + chart.height()) as u32;
        }
        let size = format!("width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\"");
        format!("<svg {size} xmlns=\"http://www.w3.org/2000/svg\">\n{inner}</svg>\n")
    }

    fn height(&self) -> f64 {
        match &self.plot {
            Plot::Bars { marks, .. } => bars::height(marks),
            Plot::HeatMap { rows, .. } => heat_map::height(rows),
            Plot::Curves { curves, .. } | Plot::Prices { curves, .. } => curves::HEIGHT + curves::legend_height(curves),
            Plot::Columns(..) | Plot::Scatter { .. } => curves::HEIGHT,
        }
    }

    pub fn svg(&self) -> String {
        Canvas::svg(&self.title, &self.subtitle, self.height(), |canvas| match &self.plot {
            Plot::Columns(title, marks) => bars::columns(canvas, title, marks),
            Plot::Bars { scale, marks } => bars::rows(canvas, scale, marks),
            Plot::Curves { x, y, curves, steps } => curves::curves(canvas, x, y, curves, *steps),
            Plot::Prices { x, y, curves, band, present } => curves::prices(canvas, x, y, curves, *band, *present),
            Plot::Scatter { x, y, points } => curves::scatter(canvas, x, y, points),
            Plot::HeatMap { x, y, rows, is_whole } => heat_map::draw(canvas, x, y, rows, *is_whole),
        })
    }

    /// What it shows, for someone who can't see it.
    pub fn description(&self) -> String {
        const MOST: usize = 16;
        let said = |mark: &Mark| format!("{}: {}", mark.label, mark.figure);
        let parts: Vec<String> = match &self.plot {
            Plot::Columns(_, marks) => marks.iter().map(|(_, mark)| said(mark)).collect(),
            Plot::Bars { marks, .. } => marks.iter().map(said).collect(),
            Plot::Scatter { x, points, .. } => {
                points.iter().map(|(at, mark)| format!("{} at {}", said(mark), x.label(*at))).collect()
            }
            Plot::Curves { x, y, curves, .. } | Plot::Prices { x, y, curves, .. } => {
                let of_curve = |curve: &Curve| {
                    let points = curve.points.iter().step_by(curve.points.len().div_ceil(6).max(1));
                    let points =
                        points.filter_map(|(at, value)| Some(format!("{} at {}", y.label((*value)?), x.label(*at))));
                    format!("{} {}", curve.name, points.collect::<Vec<_>>().join(", ")).trim().to_owned()
                };
                curves.iter().map(of_curve).collect()
            }
            Plot::HeatMap { x, y, rows, .. } => {
                let cells = rows
                    .iter()
                    .flat_map(|(row, marks)| marks.iter().map(move |mark| (row, mark)))
                    .filter(|(_, mark)| !mark.value.is_nan());
                let ends = [
                    ("highest", cells.clone().max_by(|a, b| a.1.value.total_cmp(&b.1.value))),
                    ("lowest", cells.min_by(|a, b| a.1.value.total_cmp(&b.1.value))),
                ];
                let end = |(which, cell): (&str, Option<(&String, &Mark)>)| {
                    cell.map(|(row, mark)| format!("{which} {} at {x} {}, {y} {row}", mark.figure, mark.label))
                };
                ends.into_iter().filter_map(end).collect()
            }
        };
        let more = if parts.len() > MOST { "; and more" } else { "" };
        format!("{}. {}{more}.", self.title, parts[..parts.len().min(MOST)].join("; "))
    }
}
