//! The places in a procedure that can fault, and the message that blames the right one.

use std::ops::Range;

use super::Procedure;
use crate::dice::DiceError;
use crate::language::Code;
use crate::limits;
use crate::problem::{Problem, Setback};
use crate::program::{Cause, Fault};
use crate::words::{grouped, listed};

/// Somewhere that can fault.
#[derive(Debug, Clone)]
pub enum Site {
    BuiltIn,
    /// A game's own rules, with the house rules that might have pushed them too far.
    UnderHouseRules(Vec<String>),
    /// Something that a user wrote.
    Written(Code, Range<usize>),
    /// Something that is this problem if a trial comes to it, such as an input that the scenario lacks.
    Reached(Problem),
}

impl Cause {
    /// The cause in words that follow the name of whatever is to blame, and the remedy.
    fn told(&self) -> (String, &'static str) {
        match self {
            Self::Overflow => (
                format!("a number overflows the limit of {} either way", grouped(i32::MAX)),
                "use smaller numbers or larger units, or cap it with `min`",
            ),
            Self::DivisionByZero => {
                ("division by zero".into(), "guard it with `if` or `given`, or divide by `max(1, …)`")
            }
            Self::Dice(DiceError::Endless) => (DiceError::Endless.to_string(), "leave a face on which the die stops"),
            Self::Dice(error) => (error.to_string(), "roll fewer or smaller dice, or cap them with `min`"),
            Self::TooLong => (
                format!("this loop runs past the limit of {} operations", grouped(limits::BATCH_OPERATIONS)),
                "make the loop end sooner, or nest fewer loops",
            ),
            Self::TooSlow(trials) => (
                format!(
                    "with loops this long, the limit on a run's operations allows about {} trials",
                    grouped(trials)
                ),
                "ask for fewer with `--trials`, or try `--exact`",
            ),
            Self::Endless => (
                format!("this loop keeps running to the limit of {} rounds", grouped(limits::LOOP_ROUNDS)),
                "check that it can end; a run of 10,000 trials shows how often it doesn't",
            ),
            Self::TooBig => (
                format!(
                    "solving this exactly is past the limit of {} states or {} transitions",
                    grouped(limits::EXACT_STATES),
                    grouped(limits::EXACT_TRANSITIONS)
                ),
                "leave out `--exact` to simulate it",
            ),
            Self::Stopped => {
                ("this was stopped for taking too long".into(), "try fewer attempts, points or results at once")
            }
            Self::TooManyValues => (
                format!("a metric is past the limit of {} distinct values", grouped(limits::DISTINCT_VALUES)),
                "measure it in larger units",
            ),
        }
    }
}

impl Procedure {
    /// The fault as a message that names the rule.
    pub fn explain(&self, fault: &Fault) -> Problem {
        let (what, remedy) = fault.cause().told();
        let problem = match &self.sites[fault.0.1.0 as usize] {
            Site::Reached(problem) => return problem.clone(),
            Site::Written(code, span) => code.problem(span, what),
            Site::BuiltIn => Problem::new(what),
            Site::UnderHouseRules(_) if matches!(fault.cause(), Cause::TooBig | Cause::Stopped) => Problem::new(what),
            Site::UnderHouseRules(house_rules) => {
                let rules = listed(house_rules.iter().map(|name| format!("\"{name}\"")), "and");
                Problem::new(format!("in the game's steps under house rule {rules}: {what}"))
            }
        };
        let setback = (*fault.cause() == Cause::Stopped).then_some(Setback::OutOfTime);
        Problem { setback, ..problem.remedy(remedy) }
    }
}
