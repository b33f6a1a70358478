//! `craftodds sensitivity`.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::arguments::{Engine, Sources, chart_file};
use super::output::{Format, write_charts};
use crate::analysis::{Method, each, sensitivity};
use crate::problem::Result;
use crate::procedure::language::Asked;
use crate::report::view::sensitivity as view;
use crate::report::{csv, json};

#[derive(Args)]
pub struct Sensitivity {
    #[command(flatten)]
    sources: Sources,
    /// What to rank the changes by
    #[arg(long, value_name = "QUESTION", default_value = "P(success)")]
    ask: String,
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
        let (options, question) = (self.engine.options(Method::QUICKEST)?, Asked::typed(&self.ask)?);
        let results = each(&self.sources.all(false)?, |scenario| sensitivity(scenario, &question, &options))?.concat();
        drop(options);
        self.format.print(
            &results[..],
            |all| all.iter().map(view::sensitivity).collect(),
            json::sensitivity,
            csv::sensitivity,
        )?;
        write_charts(self.chart.as_deref(), results.iter().map(view::tornado)).map(|()| Exit::Fine)
    }
}
