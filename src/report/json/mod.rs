//! Results as JSON. `docs/output.md` lists the fields; a value that is undefined is `null`.

mod analyses;
mod gate;
mod layout;
mod odds;
mod plan;
mod story;

pub use analyses::{balance, sensitivity, solutions};
pub use gate::gate;
pub use odds::results;
pub use plan::plans;
pub use story::story;

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;

use crate::analysis::{Answer, Basis, Difference, Direction, Estimate};
use crate::games::Value;
use crate::procedure::{Played, Sheet};
use crate::report::text_of;
use crate::scenario::Label;
use crate::terms::Better;

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Document<T> {
    format: u32,
    #[serde(flatten)]
    body: T,
}

/// Writes an object, with the format's version as its first field.
fn write_document(body: impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    layout::write(&Document { format: FORMAT, body }, out)
}

fn document(body: impl Serialize) -> String {
    text_of(|out| write_document(body, out))
}

/// Which cell a result is of, and how it was found.
#[derive(Serialize)]
struct Head<'a> {
    title: &'a str,
    attempt: &'a str,
    character: Option<&'a str>,
    variant: Option<&'a str>,
    varied: IndexMap<&'a str, &'a Value>,
    method: Option<&'static str>,
    trials: Option<u64>,
    seed: Option<u64>,
    play: Option<&'a Played>,
}

impl<'a> Head<'a> {
    fn new(title: &'a str, attempt: &'a str, label: &'a Label, basis: Option<Basis>) -> Self {
        let (character, variant) = (label.character.as_deref(), label.variant.as_deref());
        let varied = label.varied.iter().map(|(key, value)| (key.as_str(), value)).collect();
        let seed = if let Some(Basis::Simulated { seed, .. }) = basis { Some(seed) } else { None };
        Self {
            title,
            attempt,
            character,
            variant,
            varied,
            method: basis.map(Basis::method),
            trials: basis.and_then(Basis::trials),
            seed,
            play: None,
        }
    }

    fn played(self, play: Option<&'a Played>) -> Self {
        Self { play, ..self }
    }
}

#[derive(Serialize)]
struct Interval {
    low: Option<f64>,
    high: Option<f64>,
}

impl From<Option<Estimate>> for Interval {
    fn from(estimate: Option<Estimate>) -> Self {
        Self { low: estimate.map(|estimate| estimate.low), high: estimate.map(|estimate| estimate.high) }
    }
}

#[derive(Serialize)]
struct Figure {
    value: Option<f64>,
    #[serde(flatten)]
    interval: Interval,
}

impl From<Option<Estimate>> for Figure {
    fn from(estimate: Option<Estimate>) -> Self {
        Self { value: estimate.map(|estimate| estimate.value), interval: estimate.into() }
    }
}

#[derive(Serialize)]
struct Answered<'a> {
    question: &'a str,
    #[serde(flatten)]
    figure: Figure,
    trials: Option<u64>,
    better: Option<Better>,
}

impl<'a> From<&'a Answer> for Answered<'a> {
    fn from(answer: &'a Answer) -> Self {
        let estimate = answer.estimate();
        Self {
            question: &answer.question,
            figure: estimate.into(),
            trials: estimate.and_then(|estimate| estimate.trials),
            better: answer.better,
        }
    }
}

#[derive(Serialize)]
struct Differs<'a> {
    question: &'a str,
    #[serde(flatten)]
    change: Figure,
    direction: Direction,
    tie: bool,
}

impl<'a> From<&'a Difference> for Differs<'a> {
    fn from(difference: &'a Difference) -> Self {
        let (question, direction) = (&difference.answer.question, difference.direction);
        Self { question, change: difference.change.into(), direction, tie: direction == Direction::Tie }
    }
}

fn sheet(sheet: &Sheet) -> IndexMap<&str, i32> {
    sheet.lines.iter().map(|line| (&*line.name, line.value)).collect()
}
