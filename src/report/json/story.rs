//! The JSON of `roll`.

use indexmap::IndexMap;
use serde::Serialize;

use super::{document, sheet};
use crate::report::view::advice::narration::Story;
use crate::terms::Kind;

#[derive(Serialize)]
struct Told<'a> {
    title: &'a str,
    seed: u64,
    sheet: IndexMap<&'a str, i32>,
    lines: Vec<String>,
    outcome: &'a str,
    kind: Kind,
    metrics: IndexMap<&'a str, i32>,
}

pub fn story(story: &Story) -> String {
    document(Told {
        title: &story.title,
        seed: story.seed,
        sheet: sheet(&story.sheet),
        lines: story.lines.iter().map(|line| "  ".repeat(line.depth) + &line.text).collect(),
        outcome: &story.outcome.name,
        kind: story.outcome.kind,
        metrics: story.metrics.iter().map(|(metric, value)| (&*metric.name, *value)).collect(),
    })
}
