//! What a report needs besides its scenarios.

use std::io::{self, Write};

use crate::analysis::Options;
use crate::language::Asked;
use crate::problem::Result;
use crate::report::chart::Chart;

pub struct Recipe<'a> {
    pub questions: &'a [Asked],
    pub options: &'a Options,
    /// The arguments, besides a source and the options, that reproduce a scenario's odds.
    pub arguments: &'a [String],
    /// What makes a PNG of each chart, if those are wanted too.
    pub png: Option<&'a ToPng<'a>>,
}

/// Makes a PNG from a chart's SVG.
pub type ToPng<'a> = dyn Fn(&str) -> Vec<u8> + Sync + 'a;

impl Recipe<'_> {
    /// Writes a chart's files, whose paths start with `folder`.
    pub(super) fn put_chart(&self, chart: &Chart, folder: &str, shelf: &dyn Shelf) -> Result<()> {
        if let Some(png) = self.png {
            shelf.put(format!("{folder}{}.png", chart.name), &png(chart.svg()))?;
        }
        shelf.put(format!("{folder}{}.svg", chart.name), chart.svg().as_bytes())
    }
}

/// Takes each of a report's files as it is made, by its path within the report.
pub trait Shelf: Sync {
    fn write(&self, name: String, contents: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()>;

    fn put(&self, name: String, bytes: &[u8]) -> Result<()> {
        self.write(name, &|out| out.write_all(bytes))
    }
}
