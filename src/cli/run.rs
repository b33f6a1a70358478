//! `craftodds run`.

use clap::Args;

use super::Exit;
use super::arguments::{Engine, Sources, questions};
use super::output::Format;
use crate::analysis::{Method, Results, Scope};
use crate::problem::Result;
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
    #[command(flatten)]
    engine: Engine,
}

impl Run {
    pub fn run(self) -> Result<Exit> {
        let (options, questions) = (self.engine.options(Method::Simulate)?, questions(&self.ask)?);
        let scenarios = self.sources.all(false)?;
        // A seed plays the same trials whatever the format, but an exact table needs only what it shows.
        let shows_roles = matches!(self.format, Format::Table | Format::Markdown);
        let scope = if shows_roles && options.method == Method::Exact { Scope::Roles } else { Scope::Metrics };
        let results = Results::find_within(&scenarios, &questions, scope, &options)?;
        drop(options);
        self.format.print(&results, view::results, json::results, csv::results).map(|()| Exit::Fine)
    }
}
