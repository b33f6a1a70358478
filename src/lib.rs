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
//! [`Scenario::roll`] plays one attempt with real faces. Bad input is an [`Error`], which prints as a compiler's
//! does and holds each [`Problem`]'s place and remedy:
//!
//! ```
//! let error = craftodds::Loader::default().text("attempt = \"exalted/enchantmant\"").unwrap_err();
//! assert!(error.to_string().contains("did you mean `exalted/enchantment`?"));
//! ```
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
mod limits;
mod page;
mod problem;
mod procedure;
mod report;
mod scenario;
#[cfg(feature = "serve")]
mod serve;
mod words;

pub use analysis::{
    Answer, Basis, CellOdds, Difference, Direction, Distribution, Estimate, Line, Method, MetricOdds, Odds, Options,
    OutcomeOdds, Progress, Results, Story,
};
#[cfg(feature = "cli")]
pub use cli::main;
pub use engine::simulate::InstructionSet;
pub use games::{Value, Values};
pub use page::Page;
pub use problem::{Error, Place, Problem, Result, Source};
pub use procedure::{Better, Kind, Metric, Outcome, Played, Role, Sheet, SheetLine, Style};
pub use scenario::{Assignment, Files, Folder, Label, Loader, Scenario};
