//! `craftodds plan`.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::arguments::{Engine, Sources, chart_file};
use super::output::Format;
use crate::analysis::{Method, each};
use crate::problem::Result;

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    sources: Sources,
    /// Also draw what each point is worth, in this .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = chart_file)]
    chart: Option<PathBuf>,
    /// How to print the result; CSV and JSON have the full table of best play
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    engine: Engine,
}

impl Plan {
    pub fn run(self) -> Result<Exit> {
        // Whatever can be searched for best play can nearly always be solved, and a few points matter here.
        let options = self.engine.options(Method::ExactWithin(30_000_000))?;
        let plans = each(&self.sources.all(false)?, |scenario| scenario.plan(&options))?.concat();
        drop(options);
        self.format.print(&plans[..], self.chart.as_deref()).map(|()| Exit::Fine)
    }
}
