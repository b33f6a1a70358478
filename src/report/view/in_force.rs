//! The rules that a result was found under.

use crate::games::{Setup, Table, Values};
use crate::procedure::{Better, Played, Style};
use crate::report::{Block, Document};

#[derive(Default)]
pub struct InForce {
    series: Values,
    rulings: Values,
    /// Each house rule and each change to a table, in a few words.
    homebrew: Vec<String>,
    play: Vec<String>,
    crafter: Option<String>,
}

/// How decisions were made, as it ends a sentence: "by habit".
pub fn manner(played: &Played) -> String {
    let style = played.style.map(|style| match style {
        _ if played.is_too_big => "by habit, since best play is too big to find",
        Style::Best => "with best play",
        Style::Habit => "by habit",
        Style::Never => "taking nothing",
    });
    match (played.rules.is_empty(), style) {
        (true, style) => style.unwrap_or_default().into(),
        (false, None) => "by your rules".into(),
        (false, Some(style)) => format!("by your rules, and otherwise {style}"),
    }
}

/// The same with any aim, to stand alone.
pub fn play(played: Option<&Played>) -> Vec<String> {
    let aim = |played: &Played| {
        let end = if played.aim.as_ref()?.1 == Better::More { "highest" } else { "lowest" };
        Some(format!(" for the {end} {}", played.subject.as_ref()?))
    };
    played.iter().map(|played| manner(played).replace("with best", "best") + &aim(played).unwrap_or_default()).collect()
}

fn pairs(values: &Values) -> impl Iterator<Item = String> {
    values.0.iter().map(|(name, value)| format!("{name} = {value}"))
}

/// What a scenario has changed in or added to its game's tables.
pub fn table_changes(setup: &Setup) -> Vec<String> {
    let rows = setup.tables.0.iter().flat_map(|table| table.rows.iter().map(move |row| (&**table, row)));
    let said = |(table, row): (&Table, &crate::games::Row)| {
        let cells = table.columns.iter().filter(|column| row.changed.contains(&column.name));
        let cells = cells.map(|column| format!("{} {}", column.name, row.cell(table, column)));
        let changes: Vec<String> = row.like.iter().map(|like| format!("like {like}")).chain(cells).collect();
        (row.is_homebrew || !changes.is_empty())
            .then(|| format!("{}.{} ({})", table.name, row.name, changes.join(", ")))
    };
    rows.filter_map(said).collect()
}

impl InForce {
    pub fn of(setup: &Setup, played: Option<&Played>) -> Self {
        let rules = setup.house_rules.iter().map(|rule| rule.name.clone());
        Self {
            series: setup.series_values.clone(),
            rulings: setup.rulings.clone(),
            play: play(played),
            crafter: setup.crafter.as_ref().map(ToString::to_string),
            homebrew: rules.chain(table_changes(setup)).collect(),
        }
    }

    pub fn document(&self) -> Document {
        let mut document = Document::default();
        document.add(Block::Facts("Crafter", self.crafter.iter().cloned().collect()));
        document.add(Block::Facts("Play", self.play.clone()));
        document.add(Block::Facts("Series", pairs(&self.series).collect()));
        document.add(Block::Facts("Rulings", pairs(&self.rulings).collect()));
        document.add(Block::Facts("House", self.homebrew.clone()));
        document
    }

    /// Each in a few words.
    pub fn items(&self) -> Vec<String> {
        pairs(&self.series)
            .chain(pairs(&self.rulings))
            .chain(self.homebrew.iter().chain(&self.play).chain(&self.crafter).cloned())
            .collect()
    }

    /// What these have that the usual ones don't, and then what they lack.
    pub fn changes_from(&self, usual: &Self) -> Vec<String> {
        let shared = usual.items();
        let added = self.items().into_iter().filter(|item| !shared.contains(item));
        let unset = usual.series.0.keys().filter(|key| !self.series.0.contains_key(*key));
        let dropped = usual.homebrew.iter().filter(|item| !self.homebrew.contains(item));
        added.chain(unset.chain(dropped).map(|item| format!("without {item}"))).collect()
    }
}
