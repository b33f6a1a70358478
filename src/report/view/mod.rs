//! What each kind of result says, as a [`Document`](super::Document): one plain sentence first, and then its tables.

pub mod advice;
pub mod balance;
pub mod explain;
pub mod gate;
pub mod in_force;
pub mod in_full;
pub mod judged;
pub mod odds;

use odds::{card, comparison, side_by_side, summary_row};

use super::{Document, Text, Tone, figures};
use crate::analysis::{Answer, Basis, Difference, Results};
use crate::procedure::{Played, Subject};
use crate::report::chart::Scale;
use crate::report::units::{attempt_in_words, label_in_words, title_in_words};
use crate::scenario::Label;
use crate::words::{capitalised, spoken};

/// What `run` shows: a card for a lone result, and a grid for several of one attempt.
pub fn results(results: &Results) -> Document {
    let view = |group: &crate::analysis::Comparison| match results.members(group)[..] {
        [only] => card::card(only),
        ref members => comparison::comparison(members, group.is_one_scenario),
    };
    let scenarios =
        results.cells.chunk_by(|a, b| a.path == b.path && a.title == b.title).filter(|_| results.comparisons.len() > 1);
    let glances: Vec<_> =
        scenarios.map(|cells| summary_row::Glance::of_scenario(&cells.iter().collect::<Vec<_>>())).collect();
    results
        .comparisons
        .iter()
        .map(view)
        .chain([side_by_side::side_by_side(&glances.iter().map(Vec::as_slice).collect::<Vec<_>>())])
        .collect()
}

/// A title with the label of its cell.
pub fn titled(title: &str, label: &Label) -> String {
    let title = title_in_words(title);
    if *label == Label::default() { title } else { format!("{title}: {}", label_in_words(label)) }
}

/// The start of a document about one cell.
fn opening(title: &str, label: &Label, attempt: &str, basis: Basis, played: Option<&Played>) -> Document {
    let mut document = Document::default();
    document.heading(1, titled(title, label));
    document
        .note([vec![attempt_in_words(attempt), figures::basis(basis)], in_force::play(played)].concat().join(" · "));
    document
}

fn tone(difference: &Difference) -> Tone {
    match difference.is_better() {
        Some(true) => Tone::Good,
        Some(false) => Tone::Bad,
        None if difference.has_moved() => Tone::Plain,
        None => Tone::Faint,
    }
}

fn difference(difference: &Difference) -> Text {
    Text::toned(figures::difference(difference), tone(difference))
}

/// A question as it starts a sentence or titles an axis. One that has no words of ours stays as it was typed.
fn subject(answer: &Answer) -> String {
    if matches!(answer.subject, Subject::Other(_)) { heading(answer) } else { capitalised(&heading(answer)) }
}

/// An axis for the answers to a question.
fn scale_of(answer: &Answer) -> Scale {
    (if answer.is_chance() { Scale::chance } else { Scale::amount })(subject(answer))
}

/// A column's heading for one of the figures that results are compared on: `P(success)` is "success".
fn heading(answer: &Answer) -> String {
    match &answer.subject {
        Subject::Ending(name) => spoken(name),
        Subject::Any(name) => format!("{} at all", spoken(name)),
        Subject::Mean { name, if_it_works } => {
            format!("mean {}{}", spoken(name), if *if_it_works { " if it works" } else { "" })
        }
        Subject::Other(text) => text.clone(),
    }
}
