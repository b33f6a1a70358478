//! `craftodds check`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::arguments::{Engine, Sources, share};
use super::report::defer_interruption;
use super::{Exit, output};
use crate::analysis::{Baseline, Gate, Method, Options};
use crate::problem::{Problem, Result};
use crate::report::files::write_file;
use crate::report::view::gate;
use crate::report::{github, json, junit, markdown};

/// A gate is worth more of the solver's time than an answer at the table, since an exact one never flakes.
const METHOD: Method = Method::ExactWithin(20_000_000);
/// The most trials spent on deciding a claim, unless `--trials` says otherwise.
const MOST_TRIALS: u64 = 100_000_000;

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
    Markdown,
    Junit,
    Github,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    sources: Sources,
    /// Fail if the odds have drifted from those saved in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Save the odds in this file, if nothing fails
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,
    /// The drift allowed: in points for a chance, and as a share of a mean
    #[arg(long, value_name = "SHARE", default_value = "0.1%", value_parser = share)]
    tolerance: f64,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    engine: Engine,
}

fn read(path: &Path) -> std::io::Result<String> {
    std::fs::read(path).map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl Check {
    pub fn run(self) -> Result<Exit> {
        let old = self.baseline.as_deref().map(|path| {
            let unreadable = |error| {
                Problem::new(format!("{} can't be read: {error}", path.display()))
                    .remedy("save one with `--save-baseline`")
            };
            Baseline::parse(&path.to_string_lossy(), &read(path).map_err(unreadable)?)
        });
        let old = old.transpose()?;
        let is_other = |path: &&Path| {
            path.is_file() && !read(path).is_ok_and(|text| text.trim().is_empty() || Baseline::is_one(&text))
        };
        if let Some(path) = self.save_baseline.as_deref().filter(is_other) {
            let problem = Problem::new(format!("{} is not a baseline, so it won't be replaced by one", path.display()));
            return Err(problem.remedy("name another file, or remove it first").into());
        }

        let figures = self.engine.options(METHOD)?;
        let deciding = Options {
            trials: if self.engine.gives_trials() { figures.trials } else { MOST_TRIALS },
            ..figures.clone()
        };
        let wants_figures = old.is_some() || self.save_baseline.is_some();
        let mut gate = Gate::new(self.sources.each(false)?, &deciding, wants_figures.then_some(&figures));
        drop((figures, deciding));
        old.iter().for_each(|old| gate.compare_with(old, self.tolerance));
        if !wants_figures && gate.errors.is_empty() && gate.checks.is_empty() {
            let remedy = "add a [[check]], or a `balance` key and some homebrew for it to judge; or give `--baseline`";
            return Err(Problem::new("there is nothing to check").remedy(remedy).into());
        }

        gate.errors.iter().for_each(output::complain);
        match self.format {
            Format::Table => output::show(&gate::gate(&gate, false))?,
            Format::Json => output::print(&json::gate(&gate))?,
            Format::Markdown => output::print(&markdown::render(&gate::gate(&gate, true), None))?,
            Format::Junit => output::print(&junit::render(&gate))?,
            Format::Github => output::print(&github::render(&gate))?,
        }
        match self.save_baseline.zip(gate.figures.as_ref()) {
            Some((path, figures)) if gate.passes() => {
                defer_interruption();
                write_file(&path, figures.text().as_bytes())?;
                output::tell(&format!("Saved the baseline in {}", path.display()));
            }
            Some((path, _)) => {
                output::tell(&format!("Nothing was saved in {}, because the run failed.", path.display()))
            }
            None => {}
        }
        Ok(if !gate.errors.is_empty() {
            Exit::BadInput
        } else if gate.passes() {
            Exit::Fine
        } else {
            Exit::Unmet
        })
    }
}
