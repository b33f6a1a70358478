//! Who is crafting: choosing a character, keeping one, and taking the crafter along to another attempt.

use std::path::Path;
use std::sync::Arc;

use crate::games::{Fallback, Field, Group, Shape};
use crate::page::draft::Draft;
use crate::page::shelf::{Entry, Kind, Shelf, Texts, folder_of};
use crate::page::text::{Document, written};
use crate::problem::Result;
use crate::scenario::{Key, Scenario, plain};

/// The characters that could make a scenario's attempt.
pub struct Characters {
    pub all: Vec<Entry>,
    /// The path of the one that it extends.
    pub chosen: Option<String>,
    /// That one's name, if the scenario changes any of its numbers.
    pub changed: Option<String>,
}

impl Entry {
    fn inputs(&self) -> Option<&[String]> {
        if let Kind::Character(_, inputs) = &self.kind { Some(inputs) } else { None }
    }

    fn suits(&self, scenario: &Scenario) -> bool {
        matches!(&self.kind, Kind::Character(audience, _) if audience.includes(&scenario.attempt))
    }
}

impl Draft {
    /// What it extends, and for each the character that it is, if it is one.
    fn extended(&self, shelf: &Arc<Shelf>) -> Vec<(String, Option<Entry>)> {
        let (view, paths) = (self.view(shelf), Document::new(&self.text).map(|document| document.extends()));
        let entry = |path: &str| view.entry(&plain(&Path::new(&self.folder).join(path.replace('\\', "/"))));
        let with_entry = |path: String| (path.clone(), entry(&path).filter(|entry| entry.inputs().is_some()));
        paths.unwrap_or_default().into_iter().map(with_entry).collect()
    }

    pub fn characters(&self, scenario: &Scenario, shelf: &Arc<Shelf>) -> Characters {
        let view = self.view(shelf);
        let offered = shelf.entries().iter().filter(|entry| !self.files.contains_key(&entry.path)).cloned();
        let all = offered.chain(self.files.keys().filter_map(|path| view.entry(path)));
        let mut all: Vec<Entry> = all.filter(|entry| entry.suits(scenario)).collect();
        all.sort_by_key(|entry| entry.title.to_lowercase());
        let mut extended = self.extended(shelf).into_iter().filter_map(|(_, entry)| entry);
        let chosen = extended.rfind(|entry| entry.suits(scenario)).map(|entry| entry.path);
        let changed = scenario.cells.iter().filter_map(|cell| cell.crafter()).find(|crafter| crafter.is_changed);
        Characters { all, changed: chosen.as_ref().and(changed).map(|crafter| crafter.to_string()), chosen }
    }

    /// With no path, the character's numbers stay as if they had been typed. None if it is for another game.
    pub fn with_character(&self, path: &str, shelf: &Arc<Shelf>) -> Result<Option<Self>> {
        let (scenario, mut document) = (self.load(shelf)?, Document::new(&self.text)?);
        let mut paths = Vec::new();
        for (written_as, entry) in self.extended(shelf) {
            let Some(entry) = entry.filter(|entry| entry.suits(&scenario)) else {
                paths.push(written_as);
                continue;
            };
            for key in entry.inputs().into_iter().flatten().map(|name| Key::new(name)) {
                let is_kept = |field: &&Field| path.is_empty() || field.fallback == Fallback::Required;
                let cell = scenario.cells.iter().find(|cell| !cell.overrides(&key));
                if let Some((field, cell)) = key.field(&scenario.attempt).filter(is_kept).zip(cell) {
                    document.set("inputs", &field.name, cell.typed().values.get(&key).map(written));
                }
            }
        }
        let view = shelf.view(folder_of(path), self.files.clone());
        if !path.is_empty() {
            let Some(entry) = view.entry(path).filter(|entry| entry.suits(&scenario)) else { return Ok(None) };
            entry.inputs().into_iter().flatten().for_each(|name| document.set("inputs", name, None));
            paths.push("../".repeat(Path::new(&self.folder).components().count()) + path);
        }
        document.extend(&paths);
        let files = self.files.clone().into_iter().chain(view.taken()).collect();
        Ok(Some(Self { text: document.finish(), files, ..self.clone() }))
    }

    /// The same with another scenario's character, numbers and points in hand, if the two are of one game.
    pub fn with_crafter_of(&self, other: &Self, shelf: &Arc<Shelf>) -> Option<Self> {
        let (ours, theirs) = (self.load(shelf).ok()?, other.load(shelf).ok()?);
        ours.attempt.game().filter(|game| theirs.attempt.game().is_some_and(|other| other.name == game.name))?;
        let files: Texts = self.files.clone().into_iter().chain(other.files.clone()).collect();
        let path = other.characters(&theirs, shelf).chosen.unwrap_or_default();
        let draft = Self { files, ..self.clone() };
        let draft = draft.with_character(&path, shelf).ok()?.unwrap_or(draft);
        let (now, wanted) = (draft.load(shelf).ok()?.cells[0].typed().values, theirs.cells[0].typed().values);
        let mut document = Document::new(&draft.text).ok()?;
        for field in &ours.attempt.inputs {
            let key = Key::new(&field.name);
            let is_crafters = field.group == Group::Character || matches!(field.shape, Shape::Points(_));
            if is_crafters && key.field(&theirs.attempt).is_some() && now.get(&key) != wanted.get(&key) {
                document.set("inputs", &field.name, wanted.get(&key).map(written));
            }
        }
        Some(Self { text: document.finish(), ..draft.clone() })
    }
}

/// A character's file, with the crafter's numbers from a scenario.
pub fn character_file(name: &str, scenario: &Scenario) -> String {
    let (attempt, values) = (&scenario.attempt, scenario.cells[0].typed().values);
    let mut file = toml_edit::DocumentMut::new();
    file["title"] = name.into();
    file["for"] = attempt.game().map_or(&*attempt.name, |game| game.name).into();
    file["inputs"] = toml_edit::table();
    for field in attempt.inputs.iter().filter(|field| field.group == Group::Character) {
        if let Some(value) = values.get(&Key::new(&field.name)).cloned().or(field.default()) {
            file["inputs"][&*field.name] = written(&value).into();
        }
    }
    file.to_string()
}
