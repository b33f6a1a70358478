//! Results as people and programs read them. Nothing here works out a statistic.
//!
//! A [`view`] turns a result into a [`Document`], which [`terminal`], [`markdown`] and [`html`] each render.
//! [`json`], [`csv`], [`junit`] and [`github`] are for programs. All users' text is escaped where it is rendered.

mod authoring;
pub mod chart;
mod ci;
pub mod csv;
mod document;
#[cfg(feature = "cli")]
pub mod files;
pub mod full;
pub mod json;
mod numbers;
mod render;
mod tone;
pub mod view;

pub use authoring::{schema, starter};
pub use ci::{github, junit};
pub use document::{Block, Document, Grid, Link, Text};
use numbers::figures;
pub use numbers::units;
pub use render::{html, markdown, paper, terminal};
pub use tone::Tone;

/// The text that something writes.
pub fn text_of(write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory takes any write");
    String::from_utf8(bytes).expect("only text is written")
}

impl crate::analysis::Results {
    /// As `craftodds run --format json` prints them.
    pub fn to_json(&self) -> String {
        text_of(|out| json::results(self, out))
    }

    /// As `craftodds run --format csv` prints them.
    pub fn to_csv(&self) -> String {
        text_of(|out| csv::results(self, out))
    }

    /// As `craftodds run --format markdown` prints them.
    pub fn to_markdown(&self) -> String {
        markdown::render(&view::results(self), None)
    }
}
