//! Writes files so that a failure leaves the old ones whole, and so that nobody else's are touched.
//!
//! Each is written under a temporary name and then renamed. Those names are fixed, so whatever a killed run leaves is
//! taken over and cleared by the next.

mod folder;
mod held;
mod staging;

pub use folder::write_report;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::problem::{Problem, Result};
use held::{Held, failed};

/// Puts the bytes at `path`, unless `may_replace` is false and something is there. Says whether it did.
fn put(path: &Path, bytes: &[u8], may_replace: bool) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut staged = Held::take(path.with_file_name(".craftodds-writing.tmp"))?;
    if !may_replace && path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    staged.file.set_len(0)?;
    staged.file.write_all(bytes)?;
    fs::rename(staged.path(), path)?;
    staged.is_kept = true;
    Ok(true)
}

/// Replaces one file, or makes it.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    if real.exists() && !real.is_file() {
        return Err(Problem::new(format!("{} is not an ordinary file", path.display())).remedy("name a file").into());
    }
    Ok(put(&real, bytes, true).map(drop).map_err(|error| failed(path, error))?)
}

/// Makes a file, unless there is one.
pub fn write_new_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if put(path, bytes, false).map_err(|error| failed(path, error))? {
        return Ok(());
    }
    Err(Problem::new(format!("{} already exists", path.display()))
        .remedy("name another file, or remove it first")
        .into())
}
