//! Charts. A view says what each shows, in its own words, and plotters draws it as SVG.
//!
//! To add a kind of chart, write a file in `plots` with a type that is a [`Plot`].
//!
//! Nothing here asks plotters to measure text, which rules out its captions, its legend and labels on a right-hand
//! axis. In a browser it measures through the page, which a worker doesn't have, and so widths come from `lettering`.

mod colour;
mod extent;
mod frame;
mod legend;
mod lettering;
mod placing;
mod plots;
#[cfg(feature = "png")]
mod png;
mod scale;
mod sheet;

pub use colour::{Colour, MOST_SERIES};
pub use plots::{Bars, Columns, Curve, Curves, Endings, HeatMap, Mark, Point, Prices, Scatter};
#[cfg(feature = "png")]
pub use png::Painter;
pub use scale::Scale;

use std::sync::{Arc, OnceLock};

use frame::Frame;
use sheet::{Drawn, Picture, Sheet};

/// The width of every chart. Its text is still 10 pixels high on a phone that is 320 across.
pub const WIDTH: i32 = 380;

const MARGIN: i32 = 8;

/// A place in pixels.
type Pixel = (i32, i32);

/// The most parts of a chart that its description lists.
const MOST_DESCRIBED: usize = 16;

/// How far apart two charts' shapes may be, as a share of their size, and still look the same.
const ALIKE: f64 = 0.005;

/// One kind of chart, with its figures.
pub trait Plot: std::fmt::Debug + Send + Sync {
    /// Its axes, its legend and its small print.
    fn frame(&self) -> Frame;

    /// Draws its figures within that frame.
    fn draw(&self, sheet: &mut Sheet) -> Drawn;

    /// Its figures in words, for someone who can't see it.
    fn in_words(&self) -> Vec<String>;

    /// Numbers from 0 to 1 that are the same for two plots that would look the same but for their labels.
    /// None if it is never to be taken for a copy.
    fn shape(&self) -> Option<Vec<f64>> {
        None
    }
}

#[derive(Debug, Clone)]
pub struct Chart {
    /// The stem of its file's name.
    pub name: String,
    /// Whether a printed card has no room for it.
    pub is_screen_only: bool,
    title: String,
    /// What it is of.
    subtitle: String,
    plot: Arc<dyn Plot>,
    /// It is drawn when it is first wanted, and only once, though a report has it in a page and in a file.
    picture: OnceLock<Picture>,
}

impl Chart {
    pub fn new(name: impl Into<String>, title: impl Into<String>, subtitle: &str, plot: Arc<dyn Plot>) -> Self {
        Self {
            name: name.into(),
            is_screen_only: false,
            title: title.into(),
            subtitle: subtitle.to_owned(),
            plot,
            picture: OnceLock::new(),
        }
    }

    fn picture(&self) -> &Picture {
        self.picture.get_or_init(|| sheet::draw(&self.title, &self.subtitle, &*self.plot))
    }

    pub fn svg(&self) -> &str {
        &self.picture().svg
    }

    pub fn height(&self) -> i32 {
        self.picture().height
    }

    /// Several charts as one picture, each below the last.
    pub fn stacked(charts: &[Self]) -> String {
        if let [only] = charts {
            return only.svg().to_owned();
        }
        let mut height = 0;
        let mut inner = String::new();
        for chart in charts {
            inner.extend([&format!("<g transform=\"translate(0 {height})\">\n"), chart.svg(), "</g>\n"]);
            height += chart.height();
        }
        let size = format!("width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\"");
        format!("<svg {size} xmlns=\"http://www.w3.org/2000/svg\">\n{inner}</svg>\n")
    }

    /// What it shows, for someone who can't see it.
    pub fn description(&self) -> String {
        let mut parts = self.plot.in_words();
        if parts.len() > MOST_DESCRIBED {
            parts.truncate(MOST_DESCRIBED);
            parts.push("and more".into());
        }
        format!("{}. {}.", self.title, parts.join("; "))
    }

    /// The charts, named for their files: `sweep-1`, `sweep-2`.
    pub fn numbered(stem: &str, charts: impl IntoIterator<Item = Self>) -> Vec<Self> {
        charts.into_iter().zip(1..).map(|(chart, number)| Self { name: format!("{stem}-{number}"), ..chart }).collect()
    }

    /// The charts, but for any that would look the same as an earlier one.
    pub fn without_copies(charts: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let are_alike =
            |a: &[f64], b: &[f64]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < ALIKE);
        let mut shapes: Vec<Vec<f64>> = Vec::new();
        let mut kept = Vec::new();
        for chart in charts {
            if let Some(shape) = chart.plot.shape() {
                if shapes.iter().any(|earlier| are_alike(earlier, &shape)) {
                    continue;
                }
                shapes.push(shape);
            }
            kept.push(chart);
        }
        kept
    }
}

/// The width of some text in the charts' font, at a size of 1. Few fonts are wider.
pub fn ems(text: &str) -> f64 {
    f64::from(lettering::LABEL.width(text)) / f64::from(lettering::LABEL.size)
}
