//! The folder being served: its scenarios and its characters.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::draft::Draft;
use crate::problem::{Problem, Result};
use crate::report::starter;
use crate::scenario::{Audience, Loaded, Loader, find_attempt, scenario_files};

/// The files and folders looked at, so that serving a large folder by mistake is harmless.
const MOST_ENTRIES: usize = 5_000;
const MOST_FILES: usize = 300;

pub struct Library {
    pub root: PathBuf,
    pub loader: Loader,
    /// As the folder was when the page was last loaded.
    characters: Mutex<Arc<[Entry]>>,
}

/// A file that loads, by its path within the folder.
pub struct Entry {
    pub path: String,
    pub title: String,
    /// For a character, what it is for and the inputs that it gives.
    pub character: Option<(Audience, Vec<String>)>,
}

impl Library {
    pub fn new(folder: &Path) -> Result<Self> {
        let Some(root) = folder.canonicalize().ok().filter(|root| root.is_dir()) else {
            return Err(Problem::new(format!("{} is not a folder", folder.display()))
                .remedy("name the folder of your scenarios")
                .into());
        };
        Ok(Self {
            loader: Loader { root: Some(root.clone()), unfinished: true, ..Loader::default() },
            root,
            characters: Mutex::default(),
        })
    }

    pub fn entry(&self, path: &Path) -> Option<Entry> {
        let (title, character) = match self.loader.file(path).ok()? {
            Loaded::Scenario(scenario) => (scenario.title, None),
            Loaded::Fragment { inputs, .. } if inputs.is_empty() => return None,
            Loaded::Fragment { title, audience, inputs } => (title, Some((audience, inputs))),
        };
        let real = path.canonicalize().ok()?;
        let parts: Vec<_> = real.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some(Entry { path: parts.join("/"), title, character })
    }

    /// Looks through the folder again, and gives its scenarios.
    pub fn refresh(&self) -> Vec<Entry> {
        let files = scenario_files(&self.root, MOST_ENTRIES);
        let entries = files.iter().flatten().take(MOST_FILES).filter_map(|path| self.entry(path));
        let (characters, scenarios): (Vec<Entry>, _) = entries.partition(|entry| entry.character.is_some());
        *self.characters.lock().unwrap_or_else(PoisonError::into_inner) = characters.into();
        scenarios
    }

    pub fn characters(&self) -> Arc<[Entry]> {
        self.characters.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// A working example of an attempt, or the text of a scenario in the folder.
    pub fn open(&self, name: &str) -> Result<Draft> {
        if let Ok(attempt) = find_attempt(name) {
            return Ok(Draft { text: starter::bare(attempt, None), folder: String::new() });
        }
        let path = self.root.join(name);
        let scenario = self.loader.file(&path)?.scenario(name)?;
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        let text = match scenario.is_only_a_game() {
            true => starter::bare(&scenario.attempt, Some(file)),
            false => self.loader.read(&path)?.1.text().to_owned(),
        };
        Ok(Draft { text, folder: folder.to_owned() })
    }
}
