//! Turns what a command names, whether files, folders, `-` or attempts, into scenarios.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Scenario;
use super::layer::is_another_programs;
use super::load::{Loaded, Loader, find_attempt, read_text};
use super::node::Node;
use crate::problem::{Error, Place, Problem, Result};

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

/// One thing to load.
enum Wanted {
    /// A file and, if it was found in a folder, its absolute path by way of that folder.
    File(PathBuf, Option<PathBuf>),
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
    /// Each is loaded or refused on its own. Folders are searched at any depth; their fragments and bare games are passed over, as
    /// are other programs' files, such as a `Cargo.toml`.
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
            let in_folder = |file: PathBuf| {
                let absolute = folder.join(file.strip_prefix(path).unwrap_or(&file));
                Wanted::File(file, Some(absolute))
            };
            match path.is_dir() {
                true => wanted.extend(scenario_files(path, usize::MAX).into_iter().map(|file| file.map(in_folder))),
                false => wanted.push(Ok(Wanted::File(path.into(), None))),
            }
        }

        let load = |wanted: Result<Wanted>| self.load(wanted?, common.as_deref().unwrap_or(Path::new("")));
        let loaded: Vec<_> = match wanted.len() {
            ..=8 => wanted.into_iter().map(load).collect(),
            _ => wanted.into_par_iter().map(load).collect(),
        };
        loaded.into_iter().filter_map(Result::transpose).collect()
    }

    fn is_another_programs(&self, file: &Path) -> bool {
        self.read(file).and_then(|(_, text)| Node::document(&text)).is_ok_and(|map| is_another_programs(&map))
    }

    fn load(&self, wanted: Wanted, common: &Path) -> Result<Option<Scenario>> {
        let scenario = match wanted {
            Wanted::File(file, in_folder) => match self.file(&file) {
                Ok(Loaded::Fragment { .. }) if in_folder.is_some() => return Ok(None),
                Ok(Loaded::Scenario(game)) if in_folder.is_some() && game.is_only_a_game() => return Ok(None),
                Err(_) if in_folder.is_some() && self.is_another_programs(&file) => return Ok(None),
                loaded => {
                    let (loaded, absolute) = (loaded?, in_folder.unwrap_or_else(|| absolute(&file)));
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
                let name = &find_attempt(&name).map_err(missing)?.name;
                self.parse(&Place::whole("the command line", format!("attempt = \"{name}\"")), Path::new(""), name)?
                    .scenario(name)?
            }
        };
        if self.unfinished { Ok(Some(scenario)) } else { scenario.checked().map(Some) }
    }
}
