//! The arguments that several commands share, and how they become checked settings.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::progress;
use crate::analysis::{Method, Options};
use crate::engine::vector::InstructionSet;
use crate::language::Asked;
use crate::limits;
use crate::problem::{Problem, Problems, Result};
use crate::scenario::{Assignment, Loader, Scenario};
use crate::words::grouped;

const MOST_THREADS: i64 = 1_024;

#[derive(Args)]
pub struct Sources {
    /// Scenario files, folders of them, `-` for standard input, or an attempt's name; then any `key=value`
    ///
    /// A key is an input, or starts with `rulings.`, `tables.` or `series.`. Values are as in TOML, with quotes
    /// optional.
    #[arg(required = true, value_name = "SOURCE|KEY=VALUE")]
    pub words: Vec<PathBuf>,
    /// Give one result for this character; repeat it for several
    #[arg(long = "with", value_name = "FILE")]
    characters: Vec<PathBuf>,
    /// Try each of these values: `magic=3..8` or `trigger=contact,time`
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
}

impl Sources {
    /// The sources, and the `key=value`s.
    fn split(&self) -> (Vec<&Path>, Vec<&Path>) {
        self.words.iter().map(PathBuf::as_path).partition(|word| word.exists() || !word.to_string_lossy().contains('='))
    }

    /// Each scenario, or why it can't be loaded. With `unfinished`, its cells are not yet built.
    pub fn each(&self, unfinished: bool) -> Result<Vec<Result<Scenario>>> {
        let (sources, overrides) = self.split();
        let overrides = overrides.iter().map(|word| Assignment::new(&word.to_string_lossy())).collect::<Result<_>>()?;
        let vary = self.vary.iter().map(|word| Assignment::new(word)).collect::<Result<_>>()?;
        let loaded =
            Loader { overrides, vary, characters: self.characters.clone(), unfinished, files: None }.sources(&sources);
        if loaded.is_empty() {
            let remedy = "name a scenario file, a folder that has some, or an attempt; `craftodds new` writes one";
            return Err(Problem::new("there is no scenario here").remedy(remedy).into());
        }
        let takes_none = |scenario: &Result<Scenario>| {
            scenario.as_ref().is_ok_and(|scenario| scenario.cells[0].label.character.is_none())
        };
        if let Some(character) = self.characters.first().filter(|_| loaded.iter().all(takes_none)) {
            let problem = Problem::new(format!("{} is not for any of these attempts", character.display()));
            return Err(problem.remedy("check its `for`").into());
        }
        Ok(loaded)
    }

    /// All the scenarios, or all that is wrong with them.
    pub fn all(&self, unfinished: bool) -> Result<Vec<Scenario>> {
        let mut problems = Problems::default();
        let scenarios = self.each(unfinished)?.into_iter().filter_map(|loaded| problems.keep(loaded)).collect();
        problems.check().map(|()| scenarios)
    }

    /// The arguments that change each scenario, as they would be typed again.
    pub fn changes(&self) -> Vec<String> {
        let overrides = self.split().1.into_iter().map(|word| word.to_string_lossy().into_owned());
        let with = self.characters.iter().flat_map(|path| ["--with".to_owned(), path.to_string_lossy().into_owned()]);
        overrides.chain(with).chain(self.vary.iter().flat_map(|word| ["--vary".to_owned(), word.clone()])).collect()
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Instructions {
    Baseline,
    Avx2,
    Avx512,
}

#[derive(Args)]
#[command(next_help_heading = "How the odds are found")]
pub struct Engine {
    /// Solve exactly, with no noise
    #[arg(long, conflicts_with_all = ["simulate", "precision"])]
    exact: bool,
    /// Simulate, even where solving exactly would be quick
    #[arg(long)]
    simulate: bool,
    /// The trials of a simulation, such as `50M` or `1e9`; the most, where they are added until enough [default: 10M]
    #[arg(long, value_name = "N", value_parser = trials)]
    trials: Option<u64>,
    /// Add trials until every outcome's chance is known to within this, such as `0.01%`
    #[arg(long, value_name = "MARGIN", value_parser = precision)]
    precision: Option<f64>,
    /// The same seed gives the same results on any machine
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// The fastest vector instructions to use; they change only the speed
    #[arg(long, value_name = "SET", env = "CRAFTODDS_INSTRUCTIONS", ignore_case = true, hide_short_help = true)]
    instructions: Option<Instructions>,
}

impl Engine {
    /// Starts the threads. `usual` is the command's method where no flag forces one.
    pub fn options(&self, usual: Method) -> Result<Options> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
            pool.map_err(|error| {
                Problem::new(format!("{threads} threads can't be started: {error}")).remedy("ask for fewer")
            })?;
        }
        let default = Options::default();
        Ok(Options {
            method: if self.exact {
                Method::Exact
            } else if self.simulate {
                Method::Simulate
            } else {
                usual
            },
            trials: self.trials.unwrap_or(if self.precision.is_some() { limits::TRIALS } else { default.trials }),
            precision: self.precision,
            seed: self.seed,
            instructions: match self.instructions {
                Some(Instructions::Baseline) => InstructionSet::Baseline,
                Some(Instructions::Avx2) => InstructionSet::Avx2,
                Some(Instructions::Avx512) | None => default.instructions,
            },
            progress: progress::bar(),
            ..default
        })
    }

    pub fn gives_trials(&self) -> bool {
        self.trials.is_some() || self.precision.is_some()
    }
}

fn trials(typed: &str) -> Result<u64, String> {
    let text = typed.trim().to_lowercase().replace(['_', ' '], "");
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let scales = [("k", 1e3), ("m", 1e6), ("b", 1e9), ("g", 1e9), ("", 1.0)];
    let count = scales
        .into_iter()
        .find_map(|(letter, scale)| Some(text.strip_suffix(letter)?.replace(',', "").parse::<f64>().ok()? * scale));
    match count
        .filter(|count| is_grouped && *count >= 1.0 && (count - count.round()).abs() < 1e-3 && !text.ends_with(".000"))
    {
        Some(count) if count <= limits::TRIALS as f64 => Ok(count.round() as u64),
        Some(_) => Err(format!("that is past the limit of {} trials", grouped(limits::TRIALS))),
        None => Err("use a whole number of 1 or more, such as 100000, 50M or 1e9".into()),
    }
}

/// `0.5%` or `0.005`.
pub fn share(typed: &str) -> Result<f64, String> {
    crate::words::share(typed).ok_or("use a percentage such as 0.5%, or a fraction under 1 such as 0.005".into())
}

fn precision(typed: &str) -> Result<f64, String> {
    match share(typed)? {
        margin if margin * margin * limits::TRIALS as f64 >= 0.999 => Ok(margin),
        _ => Err(format!(
            "anything finer than 0.001% is past the limit of {} trials; try --exact",
            grouped(limits::TRIALS)
        )),
    }
}

pub fn questions(typed: &[String]) -> Result<Vec<Asked>> {
    typed.iter().map(|text| Asked::typed(text)).collect()
}

/// The name of a chart's file.
pub fn chart_file(typed: &str) -> Result<PathBuf, String> {
    let is_picture = Path::new(typed)
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("svg") || end.eq_ignore_ascii_case("png"));
    if is_picture { Ok(typed.into()) } else { Err("the name must end in .svg or .png".into()) }
}
