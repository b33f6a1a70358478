//! A problem as the page shows it.

use serde::Serialize;

use super::draft::NAME;
use crate::problem::{Place, Problem};
use crate::report::units::unquoted;
use crate::words::capitalised;

#[derive(Serialize)]
pub struct Shown {
    /// For the text view, with names as they are typed between backticks.
    words: String,
    /// For the form.
    pub plainly: String,
    /// The control that it is about, if the form has one.
    pub control: Option<String>,
    /// Another file that it lies in.
    file: Option<String>,
    line: Option<usize>,
    /// Where it lies in the browser's text, in the UTF-16 units that a browser counts.
    span: Option<[usize; 2]>,
}

/// "The time trigger needs timer hours."
pub fn plainly(text: &str) -> String {
    let words = unquoted(text);
    capitalised(&words) + if words.ends_with(['.', '?']) || words.is_empty() { "" } else { "." }
}

impl Shown {
    pub fn all(problems: &[Problem]) -> Vec<Self> {
        problems.iter().map(Self::from).collect()
    }
}

impl From<&Problem> for Shown {
    fn from(problem: &Problem) -> Self {
        let place = problem.place.as_ref();
        let units =
            |place: &Place| [place.span.start, place.span.end].map(|at| place.source.text[..at].encode_utf16().count());
        let both = || [&problem.message].into_iter().chain(&problem.remedy).cloned().collect::<Vec<_>>().join(" — ");
        let words = problem.on_the_page.as_deref().map_or_else(both, str::to_owned);
        Self {
            plainly: plainly(&words),
            words,
            control: None,
            file: place.map(|place| place.source.name.clone()).filter(|name| name != NAME),
            line: place.map(|place| place.line()),
            span: place.filter(|place| place.source.name == NAME).map(units),
        }
    }
}
