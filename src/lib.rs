//! Odds and balance reports for magic-item crafting in tabletop games.
//!
//! Load a [`Scenario`] with a [`Loader`], and find its [`Odds`] by simulation or exactly:
//!
//! ```
//! use craftodds::{Loader, Options};
//!
//! let scenario = Loader::default().text(
//!     r#"
//!     attempt = "asmythe/imbue"
//!     inputs = { skill_die = "d8" }
//!     "#,
//! )?;
//!
//! let exact = scenario.odds(&Options::exact())?;
//! assert!((exact.success().value - 0.8125).abs() < 1e-12);
//!
//! let simulated = scenario.odds(&Options { trials: 1_000_000, ..Options::default() })?;
//! assert!((simulated.success().value - 0.8125).abs() < 3.0 * simulated.success().margin());
//! # Ok::<(), craftodds::Error>(())
//! ```
//!
//! [`Results`] runs every cell of a sweep on all cores, and answers questions:
//!
//! ```
//! use craftodds::{Assignment, Loader, Options, Results};
//!
//! let loader = Loader { vary: vec![Assignment::new("skill=0..2")?], ..Loader::default() };
//! let scenario = loader.text(
//!     r#"
//!     attempt = "custom"
//!     procedure = "check = d20 + skill"
//!     inputs = { skill = 0 }
//!     "#,
//! )?;
//!
//! let results = Results::find(&[scenario], &["P(check >= 15)"], &Options::exact())?;
//! for (cell, expected) in results.cells.iter().zip([0.30, 0.35, 0.40]) {
//!     let answer = cell.odds.as_ref().unwrap().answers[0].estimate().unwrap();
//!     assert!((answer.value - expected).abs() < 1e-12, "{}", cell.label);
//! }
//! assert!(results.to_csv().starts_with("title,attempt,skill,"));
//! # Ok::<(), craftodds::Error>(())
//! ```
//!
//! Every other command is a method of a scenario: [`balance`](Scenario::balance), [`plan`](Scenario::plan),
//! [`check`](Scenario::check), [`solve`](Scenario::solve) and [`sensitivity`](Scenario::sensitivity). Their results are
//! data, which [`Render`] also gives as the command prints it. [`attempts`] lists what is built in, and [`Baseline`]
//! finds drift.
//!
//! ```
//! use craftodds::{Goal, Loader, Options, Render, Value};
//!
//! let scenario = Loader::default().text(
//!     r#"
//!     attempt = "custom"
//!     procedure = "if d20 + skill < 15 { end failed }"
//!     inputs = { skill = 2 }
//!     check = [{ that = "P(success) >= 50%" }]
//!     "#,
//! )?;
//! assert!(!scenario.check(&Options::exact())?.passes());
//!
//! let goal = Goal::default().so_that("P(success) >= 50%")?.minimize("mean(skill)")?;
//! let solutions = scenario.solve(&["skill=0..10"], &goal, &Options::exact())?;
//! assert_eq!(solutions[0].answers().next().unwrap().values, [Value::Number(4)]);
//! assert!(solutions.to_markdown().contains("skill 4"));
//! # Ok::<(), craftodds::Error>(())
//! ```
//!
//! [`Scenario::roll`] plays one attempt with real faces. Bad input is an [`Error`], which prints as a compiler's
//! does and holds each [`Problem`]'s place and remedy:
//!
//! ```
//! let error = craftodds::Loader::default().text("attempt = \"exalted/enchantmant\"").unwrap_err();
//! assert!(error.to_string().contains("did you mean `exalted/enchantment`?"));
//! ```
//!
//! Later versions may add fields to [`Options`] and [`Loader`], so end each with `..Default::default()`.
//!
//! The default features are `cli`, and the `serve` and `png` that it needs. With `default-features = false` a program
//! builds none of them, and loses nothing that is described here.
//!
//! The manual, in the `docs` folder, describes scenario files and each game.

// Some of what the views and analyses offer is used only by the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "cli")]
mod cli;
mod dice;
mod engine;
mod games;
mod language;
mod library;
mod limits;
mod page;
mod problem;
mod procedure;
mod program;
mod report;
mod scenario;
#[cfg(feature = "serve")]
mod serve;
mod terms;
#[cfg(test)]
mod tests;
mod words;

pub use analysis::plan::{Plan, PointsWorth, Way};
pub use analysis::{
    Answer, Balance, BalanceRow, Baseline, Basis, Candidate, CellOdds, Change, CheckResult, Difference, Direction,
    Distribution, Estimate, Found, Gate, Goal, Judgement, LeftOut, Method, MetricOdds, Odds, Options, OutcomeOdds,
    Pricing, Progress, Results, Sensitivity, Setting, Solution, Status, Verdict, Weighing,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use engine::vector::InstructionSet;
pub use games::{Value, Values};
pub use library::{Attempt, Input, Render, attempts};
#[doc(hidden)]
pub use page::Page;
pub use problem::{Error, Place, Problem, Result, Source};
pub use procedure::{Played, Sheet, SheetLine, Style};
pub use report::view::advice::narration::{Line, Story};
pub use scenario::{Assignment, Files, Folder, Label, Loader, Scenario, Terms};
pub use terms::{Better, Kind, Metric, Outcome, Role};
