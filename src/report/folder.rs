//! Writes files so that a failure leaves the old ones whole, and so that nobody else's are touched.
//!
//! Every new file is first written beside its place under a temporary name, and only then are all renamed.
//! A report's folder holds a list of what craftodds wrote there, with a checksum of each.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::TempPath;

use crate::problem::{Problem, Result};
use crate::words::counted;

const MANIFEST: &str = ".craftodds-files.json";

/// Each file's path and checksum.
type Manifest = BTreeMap<String, u32>;

/// It is the same with either kind of line ending, which version control may change.
fn checksum(bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    bytes.split(|&byte| byte == b'\r').for_each(|part| hasher.update(part));
    hasher.finalize()
}

fn failed(path: &Path, error: io::Error) -> Problem {
    Problem::new(format!("{} can't be written: {error}", path.display()))
        .remedy("check the folder's permissions and the free space")
}

/// Writes the bytes beside `path`, with the permissions of any new file.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file =
        tempfile::Builder::new().prefix(".craftodds-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

/// Replaces one file, or makes it.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    if real.exists() && !real.is_file() {
        return Err(Problem::new(format!("{} is not an ordinary file", path.display())).remedy("name a file").into());
    }
    Ok(stage(&real, bytes)
        .and_then(|staged| staged.persist(&real).map_err(|error| error.error))
        .map_err(|error| failed(path, error))?)
}

/// Makes a file, unless there is one.
pub fn write_new_file(path: &Path, bytes: &[u8]) -> Result<()> {
    match stage(path, bytes).and_then(|staged| staged.persist_noclobber(path).map_err(|error| error.error)) {
        Err(_) if path.symlink_metadata().is_ok() => Err(Problem::new(format!("{} already exists", path.display()))
            .remedy("name another file, or remove it first")
            .into()),
        written => Ok(written.map_err(|error| failed(path, error))?),
    }
}

/// The checksum of the ordinary file at this path within the folder, if no link or `..` leads to it.
fn checksum_at(folder: &Path, name: &str) -> Option<u32> {
    let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let path = folder.join(name);
    (is_plain && path.is_file() && !is_linked(folder, &path))
        .then(|| fs::read(path).ok().map(|bytes| checksum(&bytes)))?
}

fn is_linked(folder: &Path, path: &Path) -> bool {
    path.ancestors().take_while(|above| *above != folder).any(Path::is_symlink)
}

/// Removes the folders above a file that are now empty.
fn tidy(folder: &Path, path: &Path) {
    path.ancestors().skip(1).take_while(|above| *above != folder).try_for_each(fs::remove_dir).ok();
}

/// Writes a report's files, and clears those that an earlier report wrote and this one doesn't.
///
/// A file that craftodds didn't write, or that has been edited since, is replaced only if `overwrite` is set, and
/// is never removed. If `stop` is set before the first rename, nothing is changed.
pub fn write_report(folder: &Path, files: &[(String, Vec<u8>)], overwrite: bool, stop: &AtomicBool) -> Result<()> {
    let listed = fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let (old, new): (Manifest, Manifest) =
        (listed.unwrap_or_default(), files.iter().map(|(name, bytes)| (name.clone(), checksum(bytes))).collect());
    let is_foreign = |name: &&String| {
        let (path, found) = (folder.join(name), checksum_at(folder, name));
        let is_ours = found.is_some_and(|found| [old.get(*name), new.get(*name)].contains(&Some(&found)));
        path.is_dir() || !overwrite && !is_ours && (path.exists() || is_linked(folder, &path))
    };
    if let [first, others @ ..] = &new.keys().filter(is_foreign).collect::<Vec<_>>()[..] {
        let more =
            if others.is_empty() { String::new() } else { format!(" (nor {})", counted(others.len(), "other file")) };
        let problem = Problem::new(format!(
            "{} is in the way, and craftodds didn't write it as it is{more}",
            folder.join(first).display()
        ));
        return Err(problem.remedy("move it, choose another folder with `--out`, or replace it with `--force`").into());
    }

    let manifest = (MANIFEST.to_owned(), (serde_json::to_string_pretty(&new).unwrap_or_default() + "\n").into_bytes());
    let stage_one = |(name, bytes): &(String, Vec<u8>)| {
        let path = folder.join(name);
        match stop.load(Ordering::Relaxed) {
            true => Err(Problem::new("interrupted; the report is as it was")),
            false => stage(&path, bytes).map_err(|error| failed(&path, error)).map(|staged| (staged, path)),
        }
    };
    let staged: Result<Vec<(TempPath, PathBuf)>, Problem> = files.iter().chain([&manifest]).map(stage_one).collect();
    let staged = staged.inspect_err(|_| new.keys().for_each(|name| tidy(folder, &folder.join(name))))?;
    for (file, path) in staged {
        file.persist(&path).map_err(|error| failed(&path, error.error))?;
    }

    // Where letter case makes no difference, a file whose name has only changed case is the new one.
    let kept: foldhash::HashSet<String> = new.keys().map(|name| name.to_lowercase()).collect();
    for (name, sum) in old.iter().filter(|(name, _)| !new.contains_key(*name)) {
        let (path, is_renamed) = (folder.join(name), kept.contains(&name.to_lowercase()));
        let is_new_file =
            || new.keys().any(|other| same_file::is_same_file(folder.join(other), &path).unwrap_or(false));
        if checksum_at(folder, name) == Some(*sum) && !(is_renamed && is_new_file()) {
            fs::remove_file(&path).map_err(|error| failed(&path, error))?;
            tidy(folder, &path);
        }
    }
    Ok(())
}
