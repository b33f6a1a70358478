//! `craftodds explain`.

use std::path::Path;

use clap::{Args, ValueEnum};

use super::arguments::Sources;
use super::{Exit, output};
use crate::games::GAMES;
use crate::problem::Result;
use crate::report::view::{explain, titled};
use crate::report::{Document, markdown};
use crate::scenario::find_attempt;
use crate::words::canonical;

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Table,
    Markdown,
}

#[derive(Args)]
#[command(mut_arg("words", |words| {
    words.required(false).help("A game, an attempt, or a scenario with any `key=value`").long_help(None)
}))]
pub struct Explain {
    #[command(flatten)]
    sources: Sources,
    /// How to print it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

impl Explain {
    pub fn run(self) -> Result<Exit> {
        let name = match &self.sources.words[..] {
            [] => Some(String::new()),
            [word] if !Path::new(word).is_file() => Some(word.to_string_lossy().into_owned()),
            _ => None,
        };
        let game = GAMES.iter().find(|game| name.as_deref().map(canonical) == Some(canonical(game.name)));
        let document = match name.as_deref() {
            Some("") => explain::attempts(),
            Some(_) if let Some(game) = game => explain::game(game),
            Some(name) if let Ok(attempt) = find_attempt(name) => explain::attempt(attempt),
            _ => self.scenarios()?,
        };
        match self.format {
            Format::Table => output::show(&document)?,
            Format::Markdown => output::print(&markdown::render(&document, None))?,
        }
        Ok(Exit::Fine)
    }

    /// Each character and variant, by its first cell that the rules allow.
    fn scenarios(&self) -> Result<Document> {
        let mut document = Document::default();
        for scenario in self.sources.all(true)? {
            if scenario.is_only_a_game() || scenario.is_game && self.sources.changes().is_empty() {
                document.append(explain::attempt(&scenario.cells[0].described()?));
                continue;
            }
            let scenario = scenario.checked()?;
            for cells in scenario.cells.chunk_by(|a, b| a.label.name() == b.label.name()) {
                if let Some((cell, (setup, procedure))) = cells.iter().find_map(|cell| Some((cell, cell.build().ok()?)))
                {
                    document.append(explain::scenario(&titled(&scenario.title, &cell.label), &setup, &procedure));
                }
            }
        }
        Ok(document)
    }
}
