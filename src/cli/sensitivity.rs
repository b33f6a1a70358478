//! `craftodds sensitivity`.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::arguments::{Engine, Sources, chart_file};
use super::output::Format;
use crate::analysis::{Method, each, sensitivity};
use crate::language::Asked;
use crate::problem::Result;
use crate::terms::Better;

#[derive(Args)]
pub struct Sensitivity {
    #[command(flatten)]
    sources: Sources,
    /// What to rank the changes by [default: `P(success)`, or `mean(successes)` in a series with no goal]
    #[arg(long, value_name = "QUESTION", group = "question")]
    ask: Option<String>,
    /// Rank them by this, of which more is better
    #[arg(long, alias = "maximise", value_name = "QUESTION", group = "question")]
    maximize: Option<String>,
    /// Rank them by this, of which less is better
    #[arg(long, alias = "minimise", value_name = "QUESTION", group = "question")]
    minimize: Option<String>,
    /// Also draw a tornado chart, in this .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = chart_file)]
    chart: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    engine: Engine,
}

impl Sensitivity {
    pub fn run(self) -> Result<Exit> {
        let options = self.engine.options(Method::QUICKEST)?;
        let better = self.maximize.as_ref().map(|_| Better::More).or(self.minimize.as_ref().map(|_| Better::Less));
        let question = self.ask.or(self.maximize).or(self.minimize).map(|text| Asked::typed(&text)).transpose()?;
        let question = question.map(|asked| better.into_iter().fold(asked, Asked::wanting));
        let results =
            each(&self.sources.all(false)?, |scenario| sensitivity(scenario, question.as_ref(), &options))?.concat();
        drop(options);
        self.format.print(&results[..], self.chart.as_deref()).map(|()| Exit::Fine)
    }
}
