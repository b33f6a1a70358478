//! `craftodds solve`.

use clap::{ArgGroup, Args};

use super::Exit;
use super::arguments::{Engine, Sources, claim};
use super::output::Format;
use crate::analysis::{Aim, Goal, Method, each, solve};
use crate::problem::Result;
use crate::procedure::language::Asked;
use crate::report::view::solution::solution;
use crate::report::{csv, json};

#[derive(Args)]
#[command(group(ArgGroup::new("goal").required(true).multiple(true)))]
pub struct Solve {
    #[command(flatten)]
    sources: Sources,
    /// The key whose legal values to try, such as `force`; or with the values, `force=2..6`
    #[arg(long = "for", value_name = "KEY")]
    key: String,
    /// List the values that meet this, such as `P(success) >= 80%`
    #[arg(long, value_name = "CLAIM", group = "goal")]
    so_that: Option<String>,
    /// Find the value with the highest answer to this, such as `mean(final_force)`
    #[arg(long, alias = "maximise", value_name = "QUESTION", group = "goal", conflicts_with = "minimize")]
    maximize: Option<String>,
    /// Find the value with the lowest answer to this
    #[arg(long, alias = "minimise", value_name = "QUESTION", group = "goal")]
    minimize: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    engine: Engine,
}

impl Solve {
    pub fn run(self) -> Result<Exit> {
        let options = self.engine.options(Method::QUICKEST)?;
        let best = self.maximize.map(|text| (Aim::Most, text)).or(self.minimize.map(|text| (Aim::Least, text)));
        let best = best.map(|(aim, text)| Asked::typed(&text).map(|asked| (aim, asked))).transpose()?;
        let goal = Goal { claim: self.so_that.as_deref().map(claim).transpose()?, best };
        let results = each(&self.sources.all(true)?, |scenario| solve(scenario, &self.key, &goal, &options))?.concat();
        drop(options);
        self.format.print(&results[..], |all| all.iter().map(solution).collect(), json::solutions, csv::solutions)?;
        Ok(if results.iter().any(|result| result.values.is_empty()) { Exit::Unmet } else { Exit::Fine })
    }
}
