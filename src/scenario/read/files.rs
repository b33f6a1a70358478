//! Somewhere other than the whole file system for scenarios to be read from.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Component, Path, PathBuf};

use super::decode::{decode, read_text};
use super::walk::scenario_files;
use crate::problem::{Place, Problem, Result};

/// A set of scenario files, by their paths from one root.
pub trait Files: std::fmt::Debug + Send + Sync {
    /// The text at a path, if there is any. It is named by its path, with `/` between the parts and no detours.
    fn read(&self, path: &Path) -> Option<Result<Place>>;

    /// The paths of the files that it offers.
    fn list(&self) -> Vec<String>;
}

/// A path with `/` between its parts, and with each `..` gone that can go.
pub fn plain(path: &Path) -> String {
    let mut parts: Vec<Component> = Vec::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match (part, parts.last()) {
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.iter().map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Texts by their paths.
impl Files for BTreeMap<String, String> {
    fn read(&self, path: &Path) -> Option<Result<Place>> {
        self.get_key_value(&plain(path)).map(|(path, text)| decode(path, text.as_bytes()))
    }

    fn list(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }
}

/// The `.toml` files in a folder, at any depth. Neither a path nor a link leads outside it.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Fails unless there is such a folder.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let root = path.as_ref().canonicalize().ok().filter(|root| root.is_dir());
        let missing = || Problem::new(format!("{} is not a folder", path.as_ref().display()));
        Ok(Self(root.ok_or_else(|| missing().remedy("name the folder of your scenarios"))?))
    }
}

impl Files for Folder {
    fn read(&self, path: &Path) -> Option<Result<Place>> {
        let real = self.0.join(path).canonicalize().ok().filter(|real| real.starts_with(&self.0) && real.is_file())?;
        real.extension()?.eq_ignore_ascii_case("toml").then(|| read_text(&plain(path), File::open(real)))
    }

    /// Only the first few hundred, so that a large folder named by mistake does no harm.
    fn list(&self) -> Vec<String> {
        const MOST_ENTRIES: usize = 5_000;
        const MOST_FILES: usize = 300;
        let files = scenario_files(&self.0, MOST_ENTRIES);
        files.iter().flatten().take(MOST_FILES).filter_map(|path| path.strip_prefix(&self.0).ok()).map(plain).collect()
    }
}
