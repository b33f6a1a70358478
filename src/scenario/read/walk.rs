//! Finds the scenario files in a folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::problem::{Error, Problem, Result};

/// Every `.toml` file below a folder, in order, among its first so many entries. Hidden ones are passed over, and
/// links are followed to each folder that isn't reached otherwise.
pub fn scenario_files(folder: &Path, most_entries: usize) -> Vec<Result<PathBuf>> {
    let is_hidden = |name: &OsStr| name.to_string_lossy().starts_with('.');
    let mut walked: Vec<PathBuf> = folder.canonicalize().into_iter().collect();
    let is_wanted = |entry: &walkdir::DirEntry| {
        if entry.depth() == 0 || is_hidden(entry.file_name()) {
            return entry.depth() == 0;
        }
        let is_linked_folder = entry.path_is_symlink() && entry.file_type().is_dir();
        let Some(real) = is_linked_folder.then(|| entry.path().canonicalize().ok()).flatten() else { return true };
        let reaches = |above: &PathBuf| real.strip_prefix(above).is_ok_and(|rest| !rest.iter().any(is_hidden));
        let is_new = !walked.iter().any(reaches);
        walked.extend(is_new.then_some(real));
        is_new
    };
    let is_toml = |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
    let found = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) => (is_toml(entry.path()) && !entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
        // A link that leads nowhere matters if it might have led to scenarios.
        Err(error) => {
            let is_other_file = |path: &Path| {
                path.file_name().is_some_and(is_hidden)
                    || !path.is_dir() && path.extension().is_some() && !is_toml(path)
            };
            let matters = error.loop_ancestor().is_none() && !error.path().is_some_and(is_other_file);
            let problem = Problem::new(error.to_string()).remedy("check its permissions, and where any link leads");
            matters.then(|| Err(Error::from(problem)))
        }
    };
    let entries = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(is_wanted).take(most_entries).filter_map(found).collect()
}
