//! One attempt, die by die.

use super::narration::Story;
use crate::report::view::titled;
use crate::report::{Block, Document, Text, Tone};
use crate::terms::Kind;
use crate::words::{capitalised, grouped, spoken};

pub fn story(story: &Story) -> Document {
    let mut document = Document::default();
    document.heading(1, titled(&story.title, &story.label));
    document.note(format!("seed {0}; --seed {0} plays it again", story.seed));
    document.append(telling(story));
    document
}

/// The rolls and the ending alone.
pub fn telling(story: &Story) -> Document {
    let mut document = Document::default();
    document.add(Block::Facts("Sheet", story.sheet.lines.iter().map(|line| line.working()).collect()));
    let lines = story
        .lines
        .iter()
        .map(|line| (line.depth, Text::toned(&line.text, if line.is_heading { Tone::Faint } else { Tone::Plain })));
    document.add(Block::Outline(lines.collect()));

    let outcome = &story.outcome;
    let kind = if outcome.kind == Kind::Success { String::new() } else { format!(" ({})", outcome.kind.name()) };
    let ending = format!("{}{kind}. {}", capitalised(&spoken(&outcome.name)), outcome.meaning);
    document.add(Block::Lead(Text::toned(ending.trim(), outcome.kind.into())));
    let told = story.metrics.iter().filter(|(metric, value)| *value != 0 || metric.role.is_some());
    document.add(Block::Facts(
        "Result",
        told.map(|(metric, value)| format!("{} {}", spoken(&metric.name), grouped(value))).collect(),
    ));
    document
}
