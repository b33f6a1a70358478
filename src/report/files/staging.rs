//! The folder that a report's files are written into, each under a number, before any is moved into place.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::held::failed;
use crate::problem::{Problem, Result};
use crate::report::full::Shelf;

const STAGING: &str = ".craftodds-staging.tmp";

/// Each file's path and checksum.
pub type Manifest = BTreeMap<String, u32>;

/// Passes bytes on, and sums them the same with either kind of line ending, which version control may change.
struct Summing<W>(W, crc32fast::Hasher);

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = self.0.write(bytes)?;
        match bytes[..taken].contains(&b'\r') {
            true => bytes[..taken].split(|&byte| byte == b'\r').for_each(|part| self.1.update(part)),
            false => self.1.update(&bytes[..taken]),
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn checksum(path: &Path) -> io::Result<u32> {
    let mut summing = Summing(io::sink(), crc32fast::Hasher::new());
    io::copy(&mut File::open(path)?, &mut summing).map(|_| summing.1.finalize())
}

pub struct Staging<'a> {
    root: &'a Path,
    /// By number.
    files: Mutex<Vec<(String, u32)>>,
    stop: &'a AtomicBool,
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        fs::remove_dir_all(self.root.join(STAGING)).ok();
    }
}

impl<'a> Staging<'a> {
    /// Clears whatever a killed run left.
    pub fn new(root: &'a Path, stop: &'a AtomicBool) -> io::Result<Self> {
        fs::remove_dir_all(root.join(STAGING)).ok();
        fs::create_dir(root.join(STAGING)).map(|()| Self { root, files: Mutex::default(), stop })
    }

    pub fn files(&self) -> MutexGuard<'_, Vec<(String, u32)>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn path(&self, number: usize) -> PathBuf {
        self.root.join(STAGING).join(number.to_string())
    }

    pub fn go_on(&self) -> Result<()> {
        match self.stop.load(Ordering::Relaxed) {
            true => Err(Problem::new("interrupted; the report is as it was").into()),
            false => Ok(()),
        }
    }
}

impl Shelf for Staging<'_> {
    fn write(&self, name: String, contents: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.go_on()?;
        let (path, mut files) = (self.root.join(&name), self.files());
        let number = files.len();
        files.push((name, 0));
        drop(files);
        let written = File::create(self.path(number)).and_then(|file| {
            let mut summing = Summing(file, crc32fast::Hasher::new());
            contents(&mut summing).map(|()| summing.1.finalize())
        });
        self.files()[number].1 = written.map_err(|error| failed(&path, error))?;
        Ok(())
    }
}
