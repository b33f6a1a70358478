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
use crate::report::{github, junit, terminal};
use crate::scenario::plain;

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
    /// Also write it to a file, in another format: `junit=balance.xml`; repeat it for several
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file)]
    also: Vec<(Format, PathBuf)>,
    #[command(flatten)]
    engine: Engine,
}

fn read(path: &Path) -> std::io::Result<String> {
    std::fs::read(path).map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn format_and_file(typed: &str) -> Result<(Format, PathBuf), String> {
    let both = typed.split_once('=').and_then(|(format, file)| Some((Format::from_str(format, true).ok()?, file)));
    match both {
        Some((_, file)) if file.to_lowercase().ends_with(".toml") => Err("that would replace a scenario".into()),
        Some((format, file)) if !file.is_empty() => Ok((format, file.into())),
        _ => Err("give table, json, markdown, junit or github, then `=` and a file: junit=balance.xml".into()),
    }
}

/// A file's path as a CI service knows it: from the top of the checkout, with no `..`.
fn in_checkout(file: &str) -> String {
    let top = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].into_iter().find_map(std::env::var_os).unwrap_or(".".into());
    let ends = Path::new(file).canonicalize().ok().zip(Path::new(&top).canonicalize().ok());
    ends.and_then(|(real, top)| real.strip_prefix(top).ok().map(plain)).unwrap_or_else(|| file.into())
}

impl Format {
    fn text(self, gate: &Gate) -> String {
        match self {
            Self::Table => anstream::adapter::strip_str(&terminal::render(&gate::gate(gate, false))).to_string(),
            Self::Json => gate.to_json(),
            Self::Markdown => gate.to_markdown(),
            Self::Junit => junit::render(gate, &in_checkout),
            Self::Github => github::render(gate, &in_checkout),
        }
    }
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

        let is_baseline = |path: &Path| read(path).is_ok_and(|text| Baseline::is_one(&text));
        if let Some((_, path)) = self.also.iter().find(|(_, path)| path.is_file() && is_baseline(path)) {
            let problem = Problem::new(format!("{} is a baseline, so `--also` won't replace it", path.display()));
            return Err(problem.remedy("name another file").into());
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
            format => output::print(&format.text(&gate))?,
        }
        self.also.iter().try_for_each(|(format, path)| write_file(path, format.text(&gate).as_bytes()))?;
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
