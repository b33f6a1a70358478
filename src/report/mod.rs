//! Results as people and programs read them. Nothing here works out a statistic.
//!
//! A [`view`] turns a result into a [`Document`], which [`terminal`], [`markdown`] and [`html`] each render.
//! [`json`], [`csv`], [`junit`] and [`github`] are for programs. All users' text is escaped where it is rendered.

pub mod chart;
pub mod csv;
mod document;
mod figures;
#[cfg(feature = "cli")]
pub mod files;
pub mod full;
pub mod github;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod schema;
pub mod starter;
pub mod terminal;
pub mod units;
pub mod view;

pub use document::{Block, Document, Grid, Link, Text, Tone};

impl crate::analysis::Results {
    /// As `craftodds run --format json` prints them.
    pub fn to_json(&self) -> String {
        json::results(self)
    }

    /// As `craftodds run --format csv` prints them.
    pub fn to_csv(&self) -> String {
        csv::results(self)
    }

    /// As `craftodds run --format markdown` prints them.
    pub fn to_markdown(&self) -> String {
        markdown::render(&view::results(self), None)
    }
}
