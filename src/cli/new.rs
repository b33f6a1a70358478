//! `craftodds new`.

use std::path::PathBuf;

use clap::Args;

use super::{Exit, output};
use crate::problem::Result;
use crate::report::files::write_new_file;
use crate::report::starter;
use crate::scenario::find_attempt;

#[derive(Args)]
pub struct New {
    /// Such as `shadowrun/preparation`, or `custom`; `craftodds explain` lists them
    attempt: String,
    /// The file to make, or `-` for standard output [default: the end of the attempt's name, with `.toml`]
    file: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Result<Exit> {
        let attempt = find_attempt(&self.attempt)?;
        let text = starter::commented(attempt);
        let file = self.file.unwrap_or_else(|| format!("{}.toml", attempt.short_name()).into());
        if file.as_os_str() == "-" {
            return output::print(&text).map(|()| Exit::Fine);
        }
        write_new_file(&file, text.as_bytes())?;
        output::tell(&format!("Wrote {0}. Edit it, or see its odds now: craftodds run {0}", file.display()));
        Ok(Exit::Fine)
    }
}
