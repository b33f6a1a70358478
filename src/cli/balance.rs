//! `craftodds balance`.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::arguments::{Engine, Sources, chart_file};
use super::output::{Format, write_charts};
use crate::analysis::{Method, balance, each};
use crate::problem::{Problem, Result};
use crate::report::view::balance as view;
use crate::report::{csv, json};

#[derive(Args)]
pub struct Balance {
    #[command(flatten)]
    sources: Sources,
    /// The table whose rows to run, such as `triggers` [default: the scenario's `balance`]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// Hold every new or changed row against this one [default: each row's `like`]
    #[arg(long, value_name = "ROW")]
    against: Option<String>,
    /// Also draw gain against price, in this .svg or .png file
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
        let results = each(&self.sources.all(true)?, |scenario| {
            let table = self.table.as_deref().or(scenario.balance.as_ref().map(|(table, _)| table.name));
            let table = table.ok_or_else(|| {
                Problem::new(format!("{} names no table to balance", scenario.source))
                    .remedy("give one, as in `--table triggers`")
            })?;
            balance(scenario, table, self.against.as_deref(), true, &options)
        });
        let results = results?.concat();
        drop(options);
        self.format.print(&results[..], view::balances, json::balance, csv::balance)?;
        write_charts(self.chart.as_deref(), (1..).zip(&results).map(|(number, result)| view::chart(result, number)))
            .map(|()| Exit::Fine)
    }
}
