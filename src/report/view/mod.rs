//! What each kind of result says, as a [`Document`](super::Document): one plain sentence first, and then its tables.

pub mod balance;
pub mod card;
pub mod comparison;
pub mod explain;
pub mod gate;
pub mod odds_charts;
pub mod sensitivity;
pub mod solution;
pub mod story;
pub mod sweep_charts;

use super::{Document, Text, Tone, figures};
use crate::analysis::{Basis, Difference, Results};
use crate::scenario::Label;

/// What `run` shows: a card for a lone result, and a grid for several of one attempt.
pub fn results(results: &Results) -> Document {
    let view = |group: &crate::analysis::Comparison| match results.members(group)[..] {
        [only] => card::card(only),
        ref members => comparison::comparison(members, group.is_one_scenario),
    };
    results.comparisons.iter().map(view).collect()
}

/// A title with the label of its cell.
pub fn titled(title: &str, label: &Label) -> String {
    if *label == Label::default() { title.to_owned() } else { format!("{title}: {label}") }
}

/// The start of a document about one cell.
fn opening(title: &str, label: &Label, attempt: &str, basis: Basis) -> Document {
    let mut document = Document::default();
    document.heading(1, titled(title, label));
    document.note(format!("{attempt} · {}", figures::basis(basis)));
    document
}

fn tone(difference: &Difference) -> Tone {
    difference.is_better().map_or(Tone::Faint, |is_better| if is_better { Tone::Good } else { Tone::Bad })
}

fn difference(difference: &Difference) -> Text {
    Text::toned(figures::difference(difference), tone(difference))
}

/// A column's heading for one of the figures that results are compared on: `P(success)` is "success".
fn heading(question: &str) -> String {
    let inside = |opening: &str| question.strip_prefix(opening)?.strip_suffix(')');
    let is_name = |name: &&str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let mean = inside("mean(").and_then(|inner| match inner.strip_suffix(" given success") {
        Some(name) => Some(name).filter(is_name).map(|name| format!("mean {name} if it works")),
        None => Some(inner).filter(is_name).map(|name| format!("mean {name}")),
    });
    inside("P(")
        .filter(is_name)
        .map(str::to_owned)
        .or(mean)
        .map_or_else(|| question.to_owned(), |name| crate::words::spoken(&name))
}
