//! Turns what a command names, whether files, folders, `-` or attempts, into scenarios.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Scenario;
use super::load::{Loaded, Loader, find_attempt};
use super::read::{Node, is_another_programs, read_text, scenario_files};
use crate::problem::{Place, Problem, Result};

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
