//! What a report needs besides its scenarios.

use std::io::{self, Write};

use crate::analysis::Options;
use crate::problem::Result;
use crate::procedure::language::Asked;

pub struct Recipe<'a> {
    pub questions: &'a [Asked],
    pub options: &'a Options,
    /// The arguments, besides a source and the options, that reproduce a scenario's odds.
    pub arguments: &'a [String],
    /// What makes a PNG of each chart, if those are wanted too.
    pub png: Option<fn(&str) -> Vec<u8>>,
}

/// Takes each of a report's files as it is made, by its path within the report.
pub trait Shelf: Sync {
    fn write(&self, name: String, contents: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()>;

    fn put(&self, name: String, bytes: &[u8]) -> Result<()> {
        self.write(name, &|out| out.write_all(bytes))
    }
}
