//! `craftodds balance`.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::arguments::{Engine, Sources, chart_file, share};
use super::output::Format;
use crate::analysis::{Method, each};
use crate::language::Asked;
use crate::problem::{Problem, Result};
use crate::scenario::Terms;

#[derive(Args)]
pub struct Balance {
    #[command(flatten)]
    sources: Sources,
    /// The table whose rows to run, such as `triggers` [default: the scenario's `balance`, or else all its homebrew]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// Hold every new or changed row against this one [default: each row's `like`]
    #[arg(long, value_name = "ROW")]
    against: Option<String>,
    /// What is got for what is put in, such as `P(success) / mean(days)` [default: the scenario's, or its game's]
    #[arg(long, value_name = "QUESTION")]
    worth: Option<String>,
    /// How far from its model's a fair row's worth may be [default: the scenario's, or 15%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    band: Option<f64>,
    /// Also draw advantage against price, in this .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = chart_file)]
    chart: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    engine: Engine,
}

impl Balance {
    pub fn run(self) -> Result<Exit> {
        let options = self.engine.options(Method::QUICKEST)?;
        let worth = self.worth.as_deref().map(Asked::typed).transpose()?;
        let terms = Terms { table: self.table, worth, band: self.band, against: self.against, place: None };
        let results = each(&self.sources.all(true)?, |scenario| scenario.balance(&terms, &options))?.concat();
        if results.is_empty() {
            let remedy =
                "add a row under [tables] or a [[house_rule]]; `--table NAME` shows what the book's own rows are worth";
            return Err(Problem::new("there is no homebrew to weigh").remedy(remedy).into());
        }
        drop(options);
        self.format.print(&results[..], self.chart.as_deref()).map(|()| Exit::Fine)
    }
}
