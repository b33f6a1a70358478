//! Refuses what a scenario gives but never reads, since that is how a slip in a name looks.

use super::read::{Item, Map, Node, coerce, section};
use super::settings::Settings;
use crate::games::Value;
use crate::language::Script;
use crate::problem::{Place, Problem, Problems, Result};
use crate::words::{canonical, lookalike, nearest, suggestion};

/// Every name that some variant's code could read.
#[derive(Default)]
pub struct Mentioned(foldhash::HashSet<String>);

impl Mentioned {
    fn add_text(&mut self, text: &str) {
        self.0.extend(text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(canonical));
    }

    /// The formulas among a section's values.
    fn add_values(&mut self, map: &Map) {
        for (_, entry) in map.iter().filter(|(key, _)| *key != "help") {
            match &entry.value.item {
                Item::Text(text) => self.add_text(text),
                Item::Table(inner) => self.add_values(inner),
                _ => {}
            }
        }
    }

    pub fn add(&mut self, settings: &Settings) {
        let names = settings
            .scripts()
            .flat_map(|script| script.names_read().chain(script.assigned()).chain(script.tables_read()));
        self.0.extend(names.map(str::to_owned).chain(section(&settings.sections, "metrics").keys().cloned()));
        settings.checks.values().for_each(|check| self.add_text(check.claim.text()));
        let sections = ["tables", "series", "play", "sheet", "declare"].map(|name| section(&settings.sections, name));
        sections
            .into_iter()
            .chain([&settings.book])
            .chain(settings.balance.iter().map(|(keys, _)| keys))
            .for_each(|map| self.add_values(map));
    }

    pub fn require_input(&self, name: &str, place: &Place) -> Result<()> {
        if self.0.contains(name) {
            return Ok(());
        }
        let meant = nearest(name, self.0.iter().map(String::as_str).collect::<std::collections::BTreeSet<_>>());
        let hint = meant.map(|meant| format!("did you mean `{meant}`? If not, ")).unwrap_or_default();
        let problem = Problem::new(format!("`{name}` is not an input of this game: nothing reads it")).at(place);
        Err(problem.remedy(format!("{hint}remove it, or declare the game's inputs under [declare]")).into())
    }

    pub fn require_all(&self, settings: &Settings) -> Result<()> {
        let mut problems = Problems::default();
        for (name, entry) in settings.book.iter().filter(|(name, _)| !self.0.contains(*name)) {
            let problem = Problem::new(format!("{} has no table `{name}`, and nothing reads one", settings.base.name))
                .at(&entry.key);
            let known = settings.attempt.tables.iter().map(|table| &*table.name).filter(|known| known != name);
            let known: Vec<&str> = known.collect();
            problems.add(problem.remedy(if known.is_empty() {
                format!("read it as `{name}[row].column`, or remove it")
            } else {
                suggestion(name, known)
            }));
        }
        if settings.infers_inputs() {
            for (name, entry) in section(&settings.sections, "inputs") {
                problems.keep(
                    self.require_input(name, &entry.key).and_then(|()| require_no_slip(name, &entry.value, settings)),
                );
            }
            for (name, node) in settings.vary.iter().filter_map(|(key, node)| Some((key.input()?, node))) {
                problems.keep(self.require_input(name, &node.place));
                problems.keep(node.entries().iter().try_for_each(|entry| require_no_slip(name, entry, settings)));
            }
        }
        problems.check()
    }
}

/// Refuses a word that is nearly one which the code compares with, and so would silently never match.
fn require_no_slip(name: &str, node: &Node, settings: &Settings) -> Result<()> {
    let Ok(Value::Word(word)) = coerce::free_value(node, name) else { return Ok(()) };
    let (word, known) = (canonical(&word), || settings.scripts().flat_map(Script::words));
    let Some(meant) = lookalike(&word, known()).filter(|_| known().all(|known| known != word)) else { return Ok(()) };
    let problem = Problem::new(format!("nothing compares `{name}` with \"{word}\"")).at(&node.place);
    Err(problem.remedy(format!("did you mean \"{meant}\"? If not, give `{name}` its `choices` under [declare]")).into())
}
