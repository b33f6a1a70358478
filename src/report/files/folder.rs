//! Replaces the report in a folder.
//!
//! The folder holds a list of what craftodds wrote there, with a checksum of each. A run holds the folder's journal,
//! so that others wait; writes every file into one staging folder; adds its list to the journal; and only then moves
//! the files into place. If it is killed at any point, the list and the journal between them know every file.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path};
use std::sync::atomic::{AtomicBool, Ordering};

use super::failed;
use super::held::Held;
use crate::problem::{Problem, Result};
use crate::words::counted;

const MANIFEST: &str = ".craftodds-files.json";
const JOURNAL: &str = ".craftodds-journal";
const STAGING: &str = ".craftodds-staging.tmp";

/// Each file's path and checksum.
type Manifest = BTreeMap<String, u32>;

/// It is the same with either kind of line ending, which version control may change.
fn checksum(bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    bytes.split(|&byte| byte == b'\r').for_each(|part| hasher.update(part));
    hasher.finalize()
}

struct Folder<'a> {
    root: &'a Path,
    journal: Held,
    /// The list of the last report that was finished, and of each since that wasn't.
    earlier: Vec<Manifest>,
}

impl Drop for Folder<'_> {
    fn drop(&mut self) {
        fs::remove_dir_all(self.root.join(STAGING)).ok();
    }
}

impl<'a> Folder<'a> {
    fn open(root: &'a Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        let (mut journal, mut lines) = (Held::take(root.join(JOURNAL))?, Vec::new());
        journal.file.read_to_end(&mut lines)?;
        journal.is_kept = !lines.is_empty();
        let finished = fs::read(root.join(MANIFEST)).unwrap_or_default();
        let lists = lines.split(|&byte| byte == b'\n').chain([&finished[..]]);
        let earlier = lists.filter_map(|list| serde_json::from_slice(list).ok()).collect();
        fs::remove_dir_all(root.join(STAGING)).ok();
        Ok(Self { root, journal, earlier })
    }

    fn is_linked(&self, path: &Path) -> bool {
        path.ancestors().take_while(|above| *above != self.root).any(Path::is_symlink)
    }

    /// Whether this is an ordinary file, with no link or `..` on the way, that is as one of these lists has it.
    fn is_listed<'b>(&self, name: &str, mut lists: impl Iterator<Item = &'b Manifest>) -> bool {
        let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let path = self.root.join(name);
        let found = (is_plain && path.is_file() && !self.is_linked(&path)).then(|| fs::read(path).ok()).flatten();
        found.map(|bytes| checksum(&bytes)).is_some_and(|sum| lists.any(|list| list.get(name) == Some(&sum)))
    }

    fn refuse_strangers(&self, new: &Manifest, overwrite: bool) -> Result<()> {
        let is_foreign = |name: &&String| {
            let path = self.root.join(name);
            let is_ours = || self.is_listed(name, self.earlier.iter().chain([new]));
            path.is_dir() || !overwrite && (path.exists() || self.is_linked(&path)) && !is_ours()
        };
        let [first, others @ ..] = &new.keys().filter(is_foreign).collect::<Vec<_>>()[..] else { return Ok(()) };
        let more =
            if others.is_empty() { String::new() } else { format!(" (nor {})", counted(others.len(), "other file")) };
        let path = self.root.join(first);
        let problem =
            Problem::new(format!("{} is in the way, and craftodds didn't write it as it is{more}", path.display()));
        Err(problem.remedy("move it, choose another folder with `--out`, or replace it with `--force`").into())
    }

    /// Removes the folders above a file that are now empty.
    fn tidy(&self, name: &str) {
        let path = self.root.join(name);
        let above = path.ancestors().skip(1).take_while(|above| *above != self.root);
        above.skip_while(|above| !above.exists()).try_for_each(fs::remove_dir).ok();
    }

    /// Writes each file under its number, and makes the folder that it is to go in.
    fn stage<'b>(&self, files: impl Iterator<Item = &'b (String, Vec<u8>)>, stop: &AtomicBool) -> Result<()> {
        let staging = self.root.join(STAGING);
        fs::create_dir(&staging).map_err(|error| failed(self.root, error))?;
        for (number, (name, bytes)) in files.enumerate() {
            if stop.load(Ordering::Relaxed) {
                return Err(Problem::new("interrupted; the report is as it was").into());
            }
            let path = self.root.join(name);
            let written = fs::write(staging.join(number.to_string()), bytes);
            written
                .and_then(|()| path.parent().map_or(Ok(()), fs::create_dir_all))
                .map_err(|error| failed(&path, error))?;
        }
        Ok(())
    }

    fn clear_stale(&self, new: &Manifest) -> Result<()> {
        // Where letter case makes no difference, a file whose name has only changed case is the new one.
        let kept: foldhash::HashMap<String, &String> = new.keys().map(|name| (name.to_lowercase(), name)).collect();
        for name in self.earlier.iter().flat_map(Manifest::keys).filter(|name| !new.contains_key(*name)) {
            let path = self.root.join(name);
            let is_same = |other: &&String| same_file::is_same_file(self.root.join(other), &path).unwrap_or(false);
            if self.is_listed(name, self.earlier.iter()) && !kept.get(&name.to_lowercase()).is_some_and(is_same) {
                fs::remove_file(&path).map_err(|error| failed(&path, error))?;
                self.tidy(name);
            }
        }
        Ok(())
    }
}

/// Writes a report's files, and clears those that an earlier report wrote and this one doesn't.
///
/// A file that craftodds didn't write, or that has been edited since, is replaced only if `overwrite` is set, and
/// is never removed. If `stop` is set before the first file is moved into place, nothing is changed.
pub fn write_report(root: &Path, files: &[(String, Vec<u8>)], overwrite: bool, stop: &AtomicBool) -> Result<()> {
    let mut folder = Folder::open(root).map_err(|error| failed(root, error))?;
    let new: Manifest = files.iter().map(|(name, bytes)| (name.clone(), checksum(bytes))).collect();
    folder.refuse_strangers(&new, overwrite)?;

    let manifest = (MANIFEST.to_owned(), format!("{:#}\n", serde_json::json!(new)).into_bytes());
    folder
        .stage(files.iter().chain([&manifest]), stop)
        .inspect_err(|_| new.keys().for_each(|name| folder.tidy(name)))?;
    // The line break first ends any line that a killed run left torn.
    let entry = format!("\n{}", serde_json::json!(new));
    folder.journal.file.write_all(entry.as_bytes()).map_err(|error| failed(root, error))?;
    folder.journal.is_kept = true;

    let place = |(number, (name, _)): (usize, &(String, Vec<u8>))| {
        let path = root.join(name);
        fs::rename(root.join(STAGING).join(number.to_string()), &path).map_err(|error| failed(&path, error))
    };
    files.iter().enumerate().try_for_each(place)?;
    folder.clear_stale(&new)?;
    place((files.len(), &manifest))?;
    folder.journal.is_kept = false;
    Ok(())
}
