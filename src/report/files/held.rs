//! A file that only one process holds at a time, and that outlives its holder only if that is killed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::problem::Problem;

pub fn failed(path: &Path, error: io::Error) -> Problem {
    Problem::new(format!("{} can't be written: {error}", path.display()))
        .remedy("check the folder's permissions and the free space")
}

pub struct Held {
    pub file: File,
    path: PathBuf,
    /// Whether to leave whatever is at the path when this is dropped.
    pub is_kept: bool,
}

impl Held {
    /// Waits for any other holder. The file has whatever a killed one left in it.
    pub fn take(path: PathBuf) -> io::Result<Self> {
        loop {
            if path.is_symlink() {
                fs::remove_file(&path)?;
            }
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            // The last holder may have removed or renamed it while this one waited.
            let handle = Handle::from_file(file.try_clone()?)?;
            if !path.is_symlink() && Handle::from_path(&path).is_ok_and(|there| there == handle) {
                return Ok(Self { file, path, is_kept: false });
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if !self.is_kept {
            fs::remove_file(&self.path).ok();
        }
    }
}
