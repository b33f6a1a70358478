//! The rules that a result was found under.

use crate::games::{Column, Setup, Table, Value, Values};
use crate::procedure::{Played, Style};
use crate::report::units::setting_in_words;
use crate::report::{Block, Document};
use crate::terms::Better;
use crate::words::{capitalised, spoken};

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

/// What makes best play too big to find, and what to do about it.
pub fn too_big(why: &str) -> String {
    format!("{}. Fewer attempts, points or options would bring best play within reach.", capitalised(why))
}

/// How decisions were made, with any aim, to stand alone.
pub fn play(played: Option<&Played>) -> Vec<String> {
    let aim = |played: &Played| {
        let end = if played.aim.as_ref()?.1 == Better::More { "highest" } else { "lowest" };
        Some(format!(" for the {end} {}", played.subject.as_ref()?))
    };
    played.iter().map(|played| manner(played).replace("with best", "best") + &aim(played).unwrap_or_default()).collect()
}

fn pairs(values: &Values) -> impl Iterator<Item = String> {
    values.0.iter().map(|(name, value)| setting_in_words(name, value))
}

/// What a scenario has changed in or added to its game's tables, but for the values of any cells that are `varied`.
pub fn table_changes(setup: &Setup, varied: &[(String, Value)]) -> Vec<String> {
    let rows = setup.tables.0.iter().flat_map(|table| table.rows.iter().map(move |row| (&**table, row)));
    let said = |(table, row): (&Table, &crate::games::Row)| {
        let cells = table.columns.iter().filter(|column| row.changed.contains(&column.name));
        let cells = cells.map(|column: &Column| {
            let of_row = format!("tables.{}.{}", table.name, row.name);
            let of_cell = format!("{of_row}.{}", column.name);
            let is_varied = varied.iter().any(|(key, _)| *key == of_row || *key == of_cell);
            let value = if is_varied { "varied".into() } else { row.cell(table, column).to_string() };
            format!("{} {value}", spoken(&column.name))
        });
        let changes: Vec<String> = row.like.iter().map(|like| format!("like {}", spoken(like))).chain(cells).collect();
        (row.is_homebrew || !changes.is_empty())
            .then(|| format!("{} in {} ({})", spoken(&row.name), spoken(&table.name), changes.join(", ")))
    };
    rows.filter_map(said).collect()
}

impl InForce {
    pub fn of(setup: &Setup, played: Option<&Played>) -> Self {
        Self::of_sweep(setup, played, &[])
    }

    /// Those that hold throughout a sweep, whatever the values of its `varied` keys.
    pub fn of_sweep(setup: &Setup, played: Option<&Played>, varied: &[(String, Value)]) -> Self {
        let steady = |section: &str, values: &Values| {
            let is_varied = |name: &str| varied.iter().any(|(key, _)| *key == format!("{section}.{name}"));
            Values(values.0.clone().into_iter().filter(|(name, _)| !is_varied(name)).collect())
        };
        let is_play_varied = varied.iter().any(|(key, _)| key.starts_with("play."));
        let rules = setup.house_rules.iter().map(|rule| rule.name.clone());
        Self {
            series: steady("series", &setup.series_values),
            rulings: steady("rulings", &setup.rulings),
            play: play(played.filter(|_| !is_play_varied)),
            crafter: setup.crafter.as_ref().map(ToString::to_string),
            homebrew: rules.chain(table_changes(setup, varied)).collect(),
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
        let unset = usual.series.0.keys().filter(|key| !self.series.0.contains_key(*key)).map(|key| spoken(key));
        let dropped = usual.homebrew.iter().filter(|item| !self.homebrew.contains(item)).cloned();
        added.chain(unset.chain(dropped).map(|item| format!("without {item}"))).collect()
    }
}
