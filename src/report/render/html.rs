//! Renders a document as HTML, through templates that escape all text.

use askama::Template;

use crate::report::{Block, Document, Grid, Text, Tone};
use crate::terms::Kind;
use crate::words::printable;

/// The look of the report and of the live page.
pub const STYLE: &str = include_str!("../templates/style.css");

/// The one script that a report's page may run, which it knows by its digest. After a change, take that from
/// `openssl dgst -sha256 -binary src/report/templates/print.js | base64`.
const PRINT_SCRIPT: &str = include_str!("../templates/print.js");
const PRINT_SCRIPT_DIGEST: &str = "2UdTqSEg6OX6kXcvk74z9LH79ncZeP8eYM/r29sjIv8=";

#[derive(Template)]
#[template(path = "document.html", whitespace = "suppress")]
struct Fragment<'a> {
    document: &'a Document,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: &'a str,
    overview: &'a str,
    /// Each one's anchor, its HTML and that of its links.
    sections: &'a [(&'a str, &'a str, String)],
    /// Whether there is more than one thing on it to print.
    has_script: bool,
}

#[derive(Template)]
#[template(path = "table.html", whitespace = "suppress")]
struct Table<'a> {
    grid: &'a Grid,
}

#[derive(Template)]
#[template(path = "text.html", whitespace = "suppress")]
struct Run<'a> {
    text: &'a Text,
}

/// Each kind of ending that a bar shows, with where it starts and its width, out of 100.
fn parts(shares: &[f64; 4]) -> Vec<(&'static str, String, String)> {
    let part = |at: usize| {
        // However rare, a disaster shows.
        let width = (shares[at] * 100.0).max(1.5);
        let start = (shares[..at].iter().sum::<f64>() * 100.0 + 0.0).min(100.0 - width).max(0.0);
        (Kind::ALL[at].name(), format!("{start:.1}"), format!("{width:.1}"))
    };
    (0..4).filter(|&at| shares[at] >= if at == 3 { 1e-4 } else { 5e-3 }).map(part).collect()
}

fn said(shares: &[f64; 4]) -> String {
    Kind::ALL
        .iter()
        .zip(shares)
        .map(|(kind, share)| format!("{} {:.0}%", kind.name(), share * 100.0))
        .collect::<Vec<_>>()
        .join(", ")
}

fn table(grid: &Grid) -> String {
    Table { grid }.to_string()
}

fn text(text: &Text) -> String {
    Run { text }.to_string()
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

/// A whole page that needs no other file, from parts that [`render`] made.
pub fn page(title: &str, overview: &str, sections: &[(&str, &str, String)]) -> String {
    let has_script = !overview.is_empty() && !sections.is_empty();
    Page { title, overview, sections, has_script }.to_string()
}
