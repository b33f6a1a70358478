//! What can be opened, and taking in the user's own files.

use std::sync::Arc;

use askama::Template;
use indexmap::IndexMap;
use serde::Serialize;

use super::shelf::{Entry, Kind, OWN, Shelf, Texts, folder_of};
use crate::games::GAMES;
use crate::problem::Result;
use crate::scenario::decode;
use crate::words::capitalised;

#[derive(Template)]
#[template(path = "menu.html", whitespace = "suppress")]
struct Options {
    /// Under each heading, each option's value and label.
    groups: IndexMap<String, Vec<(String, String)>>,
}

#[derive(Serialize)]
pub struct Menu {
    options: String,
}

impl Menu {
    pub fn of(shelf: &Arc<Shelf>) -> Self {
        let mut groups = IndexMap::<String, Vec<_>>::new();
        for game in GAMES.iter() {
            let label = |name: &str| format!("{}: {}", game.title, name.replace('-', " "));
            let options = game.attempts.iter().map(|attempt| (attempt.name.clone(), label(attempt.short_name())));
            groups.insert(game.title.into(), options.collect());
        }
        groups.insert("Your own".into(), vec![("custom".into(), "A game of your own".into())]);
        let entries = shelf.entries();
        // One that doesn't load can still be opened, to be put right.
        for path in shelf.own_paths().filter(|path| entries.iter().all(|entry| entry.path != *path)) {
            groups["Your own"].push((path.clone(), path[OWN.len() + 1..].to_owned()));
        }
        for Entry { path, title, .. } in
            entries.iter().filter(|entry| matches!(entry.kind, Kind::Scenario | Kind::Game))
        {
            let heading = match folder_of(path) {
                OWN => "Your own".into(),
                "" => "Scenarios".into(),
                folder => format!("Scenarios: {}", capitalised(&folder.replace(['-', '_'], " "))),
            };
            let is_unique = entries.iter().filter(|other| other.title == *title).count() == 1;
            let label = if is_unique { title.clone() } else { format!("{title} ({path})") };
            groups.entry(heading).or_default().push((path.clone(), label));
        }
        Self { options: Options { groups }.to_string() }
    }
}

/// Files for the browser to keep, and what to do with them first.
#[derive(Serialize)]
pub struct Imported {
    texts: Texts,
    open: Option<String>,
    character: Option<String>,
}

impl Imported {
    pub fn of(files: Vec<(String, Vec<u8>)>, shelf: &Shelf) -> Result<Self> {
        let text = |(name, bytes): (String, Vec<u8>)| decode(&name, &bytes).map(|text| (name, text.text().to_owned()));
        let texts: Texts = files.into_iter().map(text).collect::<Result<_>>()?;
        let all = Shelf::new(shelf.library.clone(), shelf.own.clone().into_iter().chain(texts.clone()).collect());
        let view = all.view(OWN, Texts::new());
        let paths = texts.keys().map(|name| format!("{OWN}/{name}"));
        let kinds: Vec<_> = paths.map(|path| (view.entry(&path).map(|entry| entry.kind), path)).collect();
        let first = |is_wanted: fn(&Option<Kind>) -> bool| {
            kinds.iter().find(|(kind, _)| is_wanted(kind)).map(|(_, path)| path.clone())
        };
        let open = first(|kind| matches!(kind, Some(Kind::Scenario) | None))
            .or(first(|kind| matches!(kind, Some(Kind::Game))));
        Ok(Self { open, character: first(|kind| matches!(kind, Some(Kind::Character(..)))), texts })
    }
}
