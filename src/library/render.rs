//! An analysis in each form that its command prints.

use crate::analysis::plan::Plan;
use crate::analysis::{Balance, Sensitivity, Solution};
use crate::report::chart::Chart;
use crate::report::{Document, csv, json, markdown, view};
#[cfg(doc)]
use crate::scenario::Scenario;

/// The most charts that go into one picture.
pub const MOST_CHARTS: usize = 24;

/// What each kind of analysis has to show.
pub trait Shown {
    fn document(&self) -> Document;
    fn charts(&self) -> impl Iterator<Item = Chart>;
}

/// The results of [`balance`](Scenario::balance), [`plan`](Scenario::plan),
/// [`sensitivity`](Scenario::sensitivity) or [`solve`](Scenario::solve), as their command prints them.
pub trait Render: Shown {
    /// As with `--format json`.
    fn to_json(&self) -> String;

    /// As with `--format csv`.
    fn to_csv(&self) -> String;

    /// As with `--format markdown`.
    fn to_markdown(&self) -> String {
        markdown::render(&self.document(), None)
    }

    /// As with `--chart`: the first 24 charts in one picture, if there are any.
    fn to_svg(&self) -> Option<String> {
        let charts: Vec<Chart> = self.charts().take(MOST_CHARTS).collect();
        (!charts.is_empty()).then(|| Chart::stacked(&charts))
    }
}

macro_rules! render {
    ($kind:ty, $name:ident, $all:ident => $document:expr, $charts:expr) => {
        impl Shown for [$kind] {
            fn document(&self) -> Document {
                let $all = self;
                $document
            }

            fn charts(&self) -> impl Iterator<Item = Chart> {
                let $all = self;
                $charts
            }
        }

        impl Render for [$kind] {
            fn to_json(&self) -> String {
                json::$name(self)
            }

            fn to_csv(&self) -> String {
                csv::$name(self)
            }
        }
    };
}

render!(Balance, balance, all => view::balance::balances(all), all.iter().flat_map(view::balance::price_charts::charts));
render!(Plan, plans, all => all.iter().map(view::advice::plan::plan).collect(), all.iter().filter_map(view::advice::plan::chart));
render!(Solution, solutions, all =>
    all.iter().map(view::advice::solution::solution).collect(), all.iter().filter_map(view::advice::solution::chart));
render!(Sensitivity, sensitivity, all =>
    all.iter().map(view::advice::sensitivity::sensitivity).collect(),
    all.iter().filter_map(view::advice::sensitivity::tornado));
