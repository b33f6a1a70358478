//! Renders a document as HTML, through templates that escape all text.

use askama::Template;

use super::{Block, Document, Tone};
use crate::words::printable;

/// The look of the report and of the live page.
pub const STYLE: &str = include_str!("templates/style.css");

#[derive(Template)]
#[template(path = "document.html", whitespace = "suppress")]
struct Fragment<'a> {
    document: &'a Document,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    overview: &'a str,
    /// Each one's anchor and HTML.
    sections: &'a [(&'a str, &'a str)],
}

impl Tone {
    fn class(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Good => "good",
            Self::Warning => "warning",
            Self::Bad => "bad",
            Self::Faint => "faint",
        }
    }
}

pub fn render(document: &Document) -> String {
    Fragment { document }.to_string()
}

/// A whole page that needs no other file and no script, from parts that [`render`] made.
pub fn page(overview: &str, sections: &[(&str, &str)]) -> String {
    Page { overview, sections }.to_string()
}
