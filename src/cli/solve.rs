//! `craftodds solve`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::Exit;
use super::arguments::{Engine, Sources, chart_file};
use super::output::Format;
use crate::analysis::{Goal, Method, each};
use crate::problem::Result;

#[derive(Args)]
#[command(group(ArgGroup::new("goal").required(true).multiple(true)))]
pub struct Solve {
    #[command(flatten)]
    sources: Sources,
    /// The keys whose legal values to try, such as `reagents,trigger`; or one with its values, `force=2..6`; repeat it
    /// for several
    #[arg(long = "for", value_name = "KEYS", required = true)]
    keys: Vec<String>,
    /// List the values that meet this, such as `P(success) >= 80%`
    #[arg(long, value_name = "CLAIM", group = "goal")]
    so_that: Option<String>,
    /// Find the value with the highest answer to this, such as `mean(final_force)`
    #[arg(long, alias = "maximise", value_name = "QUESTION", group = "goal")]
    maximize: Vec<String>,
    /// Find the value with the lowest answer to this; with two aims, the choices that nothing beats on both
    #[arg(long, alias = "minimise", value_name = "QUESTION", group = "goal")]
    minimize: Vec<String>,
    /// Also draw the choices, in this .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = chart_file)]
    chart: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    engine: Engine,
}

impl Solve {
    pub fn run(self) -> Result<Exit> {
        let options = self.engine.options(Method::QUICKEST)?;
        let goal = self.so_that.iter().try_fold(Goal::default(), |goal, claim| goal.so_that(claim))?;
        let goal = self.maximize.iter().try_fold(goal, |goal, aim| goal.maximize(aim))?;
        let goal = self.minimize.iter().try_fold(goal, |goal, aim| goal.minimize(aim))?;
        let results = each(&self.sources.all(true)?, |scenario| scenario.solve(&self.keys, &goal, &options))?.concat();
        drop(options);
        self.format.print(&results[..], self.chart.as_deref())?;
        Ok(if results.iter().any(|result| result.answers().next().is_none()) { Exit::Unmet } else { Exit::Fine })
    }
}
