//! The colour of a run of text, or of a mark in a chart.

use crate::terms::Kind;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Warning,
    Bad,
    Faint,
}

impl From<Kind> for Tone {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Success => Self::Good,
            Kind::Flawed => Self::Warning,
            Kind::Failure => Self::Plain,
            Kind::Disaster => Self::Bad,
        }
    }
}
