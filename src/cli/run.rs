//! `craftodds run`.

use clap::Args;

use super::Exit;
use super::arguments::{Engine, Sources, questions};
use super::output::{self, Format};
use crate::analysis::{EVERY_METRIC, Method, Results, Scope};
use crate::problem::{Problem, Result};
use crate::report::{csv, json, view};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    sources: Sources,
    /// Also answer this, such as `P(potency >= 3)` or `p90(days given success)`; repeat it for several
    #[arg(long, value_name = "QUESTION")]
    ask: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// With `--format csv`, give a row for each result and a column for each figure, for a spreadsheet
    #[arg(long)]
    wide: bool,
    #[command(flatten)]
    engine: Engine,
}

impl Run {
    pub fn run(self) -> Result<Exit> {
        let (options, questions) = (self.engine.options(Method::Simulate)?, questions(&self.ask)?);
        if self.wide && self.format != Format::Csv {
            return Err(Problem::new("`--wide` is a shape of CSV").remedy("add `--format csv`").into());
        }
        let scenarios = self.sources.all(false)?;
        // A seed plays the same trials whatever the format, but an exact table needs only what it shows.
        let results: usize = scenarios.iter().map(|scenario| scenario.cells.len()).sum();
        let shows_roles =
            matches!(self.format, Format::Table | Format::Markdown) && !(2..=EVERY_METRIC).contains(&results);
        let scope = if shows_roles && options.method == Method::Exact { Scope::Roles } else { Scope::Metrics };
        let results = Results::find_within(&scenarios, &questions, scope, &options)?;
        drop(options);
        match self.format {
            Format::Table => output::show(&view::results(&results)),
            Format::Markdown => output::print(&results.to_markdown()),
            Format::Json => output::stream(|out| json::results(&results, out)),
            Format::Csv => output::stream(|out| if self.wide { csv::wide } else { csv::results }(&results, out)),
        }
        .map(|()| Exit::Fine)
    }
}
