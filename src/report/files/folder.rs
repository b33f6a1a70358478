//! Replaces the report in a folder.
//!
//! The folder holds a list of what craftodds wrote there, with a checksum of each. A run holds the folder's journal,
//! so that others wait; writes every file into one staging folder; adds its list to the journal; and only then moves
//! the files into place. If it is killed at any point, the list and the journal between them know every file.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path};
use std::sync::atomic::AtomicBool;

use super::held::{Held, failed};
use super::staging::{Manifest, Staging, checksum};
use crate::problem::{Problem, Result};
use crate::report::full::Shelf;
use crate::words::counted;

const MANIFEST: &str = ".craftodds-files.json";
const JOURNAL: &str = ".craftodds-journal";

struct Folder<'a> {
    root: &'a Path,
    journal: Held,
    /// The list of the last report that was finished, and of each since that wasn't.
    earlier: Vec<Manifest>,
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

        Ok(Self { root, journal, earlier })
    }

    fn is_linked(&self, path: &Path) -> bool {
        path.ancestors().take_while(|above| *above != self.root).any(Path::is_symlink)
    }

    /// Whether this is an ordinary file, with no link or `..` on the way, that is as one of these lists has it.
    fn is_listed<'b>(&self, name: &str, mut lists: impl Iterator<Item = &'b Manifest>) -> bool {
        let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let path = self.root.join(name);
        let found = (is_plain && path.is_file() && !self.is_linked(&path)).then(|| checksum(&path).ok()).flatten();
        found.is_some_and(|sum| lists.any(|list| list.get(name) == Some(&sum)))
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

    /// Moves the staged files into place, and gives how many there are.
    fn replace_with(&mut self, staging: &Staging, overwrite: bool) -> Result<usize> {
        let new: Manifest = staging.files().iter().cloned().collect();
        self.refuse_strangers(&new, overwrite)?;
        staging.put(MANIFEST.into(), format!("{:#}\n", serde_json::json!(new)).as_bytes())?;
        let make_room = |name: &String| {
            let path = self.root.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| failed(&path, error))
        };
        new.keys().try_for_each(make_room).inspect_err(|_| new.keys().for_each(|name| self.tidy(name)))?;
        // The line break first ends any line that a killed run left torn.
        let entry = format!("\n{}", serde_json::json!(new));
        self.journal.file.write_all(entry.as_bytes()).map_err(|error| failed(self.root, error))?;
        self.journal.is_kept = true;

        let files = staging.files();
        let place = |number: usize| {
            let path = self.root.join(&files[number].0);
            fs::rename(staging.path(number), &path).map_err(|error| failed(&path, error))
        };
        (0..new.len()).try_for_each(place)?;
        self.clear_stale(&new)?;
        place(new.len())?;
        self.journal.is_kept = false;
        Ok(new.len())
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
/// Gives what `make` does, and the number of files.
pub fn write_report<T>(
    root: &Path,
    overwrite: bool,
    stop: &AtomicBool,
    make: impl FnOnce(&dyn Shelf) -> Result<T>,
) -> Result<(T, usize)> {
    let missing = root.ancestors().take_while(|above| !above.as_os_str().is_empty() && !above.exists());
    let missing: Vec<&Path> = missing.collect();
    let write = || {
        let mut folder = Folder::open(root).map_err(|error| failed(root, error))?;
        let staging = Staging::new(root, stop).map_err(|error| failed(root, error))?;
        let made = make(&staging);
        staging.go_on()?;
        Ok((made?, folder.replace_with(&staging, overwrite)?))
    };
    write().inspect_err(|_| drop(missing.iter().try_for_each(fs::remove_dir)))
}
