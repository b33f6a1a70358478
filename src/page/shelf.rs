//! The files that the page can offer: a library of them, and those that the user keeps in the browser.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::problem::{Place, Result};
use crate::scenario::{Audience, Files, Loaded, Loader, decode, plain};

pub type Texts = BTreeMap<String, String>;

/// The folder that the user's own files are taken to be in.
pub const OWN: &str = "my files";

#[derive(Debug)]
pub struct Shelf {
    pub library: Arc<dyn Files>,
    /// By name alone, since a browser tells nothing of a file's folder.
    pub own: Texts,
    entries: OnceLock<Vec<Entry>>,
}

/// A file that loads.
#[derive(Debug, Clone)]
pub struct Entry {
    pub path: String,
    pub title: String,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Scenario,
    Game,
    /// What it is for, and the inputs that it gives.
    Character(Audience, Vec<String>),
    SharedRules,
}

/// The files as one scenario sees them. It notes each that is read.
#[derive(Debug)]
pub struct View {
    shelf: Arc<Shelf>,
    /// These win over the shelf's.
    held: Texts,
    /// A scenario of the user's own never gets one of the library's files in place of one of theirs.
    is_own: bool,
    read: Mutex<Texts>,
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl Shelf {
    pub fn new(library: Arc<dyn Files>, own: Texts) -> Arc<Self> {
        Arc::new(Self { library, own, entries: OnceLock::new() })
    }

    pub fn view(self: &Arc<Self>, folder: &str, held: Texts) -> Arc<View> {
        Arc::new(View { shelf: self.clone(), held, is_own: folder == OWN, read: Mutex::default() })
    }

    pub fn own_paths(&self) -> impl Iterator<Item = String> {
        self.own.keys().map(|name| format!("{OWN}/{name}"))
    }

    pub fn entries(self: &Arc<Self>) -> &[Entry] {
        self.entries.get_or_init(|| {
            let paths = self.own_paths().chain(self.library.list());
            paths.filter_map(|path| self.view(folder_of(&path), Texts::new()).entry(&path)).collect()
        })
    }
}

impl View {
    pub fn loader(self: &Arc<Self>) -> Loader {
        Loader { files: Some(self.clone()), unfinished: true, ..Loader::default() }
    }

    pub fn entry(self: &Arc<Self>, path: &str) -> Option<Entry> {
        let (title, kind) = match self.loader().file(Path::new(path)).ok()? {
            Loaded::Scenario(game) if game.is_game => (game.title, Kind::Game),
            Loaded::Scenario(scenario) => (scenario.title, Kind::Scenario),
            Loaded::Fragment { title, inputs, .. } if inputs.is_empty() => (title, Kind::SharedRules),
            Loaded::Fragment { title, audience, inputs } => (title, Kind::Character(audience, inputs)),
        };
        Some(Entry { path: path.to_owned(), title, kind })
    }

    /// The files that have been read through it.
    pub fn taken(&self) -> Texts {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Files for View {
    fn read(&self, path: &Path) -> Option<Result<Place>> {
        let name = plain(path);
        let decoded = |text: &String| decode(&name, text.as_bytes());
        let own = || self.shelf.own.get(path.file_name()?.to_str()?).map(decoded);
        let library = || (!self.is_own && folder_of(&name) != OWN).then(|| self.shelf.library.read(path)).flatten();
        let found = self.held.get(&name).map(decoded).or_else(library).or_else(own)?;
        if let Ok(text) = &found {
            self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(name, text.text().to_owned());
        }
        Some(found)
    }

    fn list(&self) -> Vec<String> {
        self.held.list()
    }
}
