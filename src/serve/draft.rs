//! The scenario that the browser holds.

use serde::{Deserialize, Serialize};

use super::library::Library;
use crate::problem::{Problem, Result};
use crate::scenario::{Scenario, decode};

/// What messages call the text in the browser.
const NAME: &str = "scenario";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    pub text: String,
    /// The folder, within the one being served, that its `extends` start from.
    #[serde(default)]
    pub folder: String,
}

/// A problem as the page shows it.
#[derive(Serialize)]
pub struct Shown {
    pub message: String,
    pub remedy: Option<String>,
    /// Another file that it lies in.
    file: Option<String>,
    line: Option<usize>,
    /// Where it lies in the browser's text, in the UTF-16 units that a browser counts.
    span: Option<[usize; 2]>,
}

impl Draft {
    /// Its cells are not yet built.
    pub fn load(&self, library: &Library) -> Result<Scenario> {
        library
            .loader
            .parse(&decode(NAME, self.text.as_bytes())?, &library.root.join(&self.folder), "-")?
            .scenario("this")
    }
}

impl From<&Problem> for Shown {
    fn from(problem: &Problem) -> Self {
        let place = problem.place.as_ref();
        let units = |place: &crate::problem::Place| {
            [place.span.start, place.span.end].map(|at| place.source.text[..at].encode_utf16().count())
        };
        Self {
            message: problem.message.clone(),
            remedy: problem.remedy.clone(),
            file: place.map(|place| place.source.name.clone()).filter(|name| name != NAME),
            line: place.map(|place| place.line()),
            span: place.filter(|place| place.source.name == NAME).map(units),
        }
    }
}
