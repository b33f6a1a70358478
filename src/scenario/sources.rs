//! Turns what a command names, whether files, folders, `-` or attempts, into scenarios.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Scenario;
use super::load::{Loaded, Loader, find_attempt, read_text};
use crate::problem::{Error, Place, Problem, Result};

/// Every `.toml` file below a folder, in order, among its first so many entries. Hidden ones are passed over.
pub fn scenario_files(folder: &Path, most_entries: usize) -> Vec<Result<PathBuf>> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let is_scenario =
        |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) && !path.is_dir();
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    let found = entries.take(most_entries).map(|entry| match entry {
        Ok(entry) => Ok(entry.into_path()),
        Err(error) => Err(Error::from(Problem::new(error.to_string()).remedy("check its permissions"))),
    });
    found.filter(|found| found.as_ref().map_or(true, is_scenario)).collect()
}

/// One thing to load.
enum Wanted {
    /// A file, and whether it was found in a folder.
    File(PathBuf, bool),
    Other(String),
}

fn absolute(path: &Path) -> PathBuf {
    let (folder, name) = if path.is_dir() { (Some(path), None) } else { (path.parent(), path.file_name()) };
    let folder = folder.filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    folder.canonicalize().unwrap_or_else(|_| folder.into()).join(name.unwrap_or_default())
}

impl Loader {
    /// The scenarios that sources stand for: files, folders, `-` for standard input, and attempts' names.
    ///
    /// Each is loaded or refused on its own. Folders are searched at any depth, and their fragments passed over.
    pub fn sources(&self, sources: &[impl AsRef<Path>]) -> Vec<Result<Scenario>> {
        let (mut wanted, mut common): (Vec<Result<Wanted>>, Option<PathBuf>) = (Vec::new(), None);
        for path in sources.iter().map(AsRef::as_ref) {
            if path == Path::new("-") || !path.exists() && path.extension().is_none() {
                wanted.push(Ok(Wanted::Other(path.to_string_lossy().into_owned())));
                continue;
            }
            let folder = absolute(if path.is_dir() { path } else { path.parent().unwrap_or(path) });
            let shared = common.as_ref().unwrap_or(&folder).ancestors().find(|above| folder.starts_with(above));
            common = Some(shared.unwrap_or(Path::new("")).to_owned());
            match path.is_dir() {
                true => wanted
                    .extend(scenario_files(path, usize::MAX).into_iter().map(|file| Ok(Wanted::File(file?, true)))),
                false => wanted.push(Ok(Wanted::File(path.into(), false))),
            }
        }

        let load = |wanted: Result<Wanted>| self.load(wanted?, common.as_deref().unwrap_or(Path::new("")));
        let loaded: Vec<_> = match wanted.len() {
            ..=8 => wanted.into_iter().map(load).collect(),
            _ => wanted.into_par_iter().map(load).collect(),
        };
        loaded.into_iter().filter_map(Result::transpose).collect()
    }

    fn load(&self, wanted: Wanted, common: &Path) -> Result<Option<Scenario>> {
        let scenario = match wanted {
            Wanted::File(file, in_folder) => match self.file(&file)? {
                Loaded::Fragment { .. } if in_folder => return Ok(None),
                loaded => {
                    let absolute = absolute(&file);
                    let parts = absolute.strip_prefix(common).unwrap_or(&absolute).iter();
                    let path = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
                    Scenario { path, ..loaded.scenario(&file.to_string_lossy())? }
                }
            },
            Wanted::Other(name) if name == "-" => {
                let text = read_text("standard input", Ok(std::io::stdin()))?;
                self.parse(&text, Path::new(""), &name)?.scenario("standard input")?
            }
            Wanted::Other(name) => {
                let missing =
                    |problem| Problem { message: format!("there is no file, folder or attempt `{name}`"), ..problem };
                let name = find_attempt(&name).map_err(missing)?.name;
                self.parse(&Place::whole("the command line", format!("attempt = \"{name}\"")), Path::new(""), name)?
                    .scenario(name)?
            }
        };
        if self.unfinished { Ok(Some(scenario)) } else { scenario.checked().map(Some) }
    }
}
