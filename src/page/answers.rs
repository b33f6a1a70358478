//! What the page can ask about a scenario, as HTML or as a file to download.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::draft::Draft;
use super::form::character_file;
use super::help::help;
use super::shelf::Shelf;
use super::text::with_comments_of;
use crate::analysis::plan::plan;
use crate::analysis::{Results, Scope, sensitivity};
use crate::problem::Result;
use crate::report::full::{self, Recipe};
use crate::report::units::{label_in_words, title_in_words};
use crate::report::view::judged::Judged;
use crate::report::{Block, Document, csv, html, paper, view};
use crate::scenario::{Cell, Scenario};

/// About how many results a ranking of changes, or a report's balance table, takes for each cell.
const MANY: usize = 20;

/// The results that are each given advice.
const ADVISED: usize = 4;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Want {
    /// With any earlier scenario to compare them with.
    Odds(Option<Draft>),
    Spend,
    Help,
    /// With its seed.
    Roll(u64),
    Scenario,
    /// With the name to give it.
    Character(String),
    Csv,
    Report,
}

#[derive(Deserialize)]
pub struct Asking {
    draft: Draft,
    want: Want,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answered {
    /// `glance` is its one sentence, for a phone that is showing the form.
    View {
        html: String,
        glance: String,
    },
    File {
        name: String,
        text: String,
    },
}

impl Answered {
    fn view(document: &Document) -> Self {
        let lead =
            document.0.iter().find_map(|block| if let Block::Lead(lead) = block { Some(&lead.text) } else { None });
        Self::View { html: html::render(document), glance: lead.cloned().unwrap_or_default() }
    }

    fn file(title: &str, ending: &str, text: String) -> Self {
        let words: Vec<&str> =
            title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem = if words.is_empty() { "scenario".into() } else { words.join("-").to_lowercase() };
        Self::File { name: format!("{}.{ending}", stem.chars().take(60).collect::<String>()), text }
    }
}

/// A document's blocks without its first heading, which the page has no use for.
fn untitled(document: Document) -> Document {
    Document(document.lowered(1).0.into_iter().skip(1).collect())
}

fn results(scenario: &Scenario, scope: Scope, budget: &Budget) -> Result<Results> {
    Results::find_within(std::slice::from_ref(scenario), &[], scope, &budget.options(scenario, 1)?)
}

fn odds(scenario: &Scenario, pinned: Option<Scenario>, budget: &Budget) -> Result<Document> {
    let now = results(scenario, Scope::Everything, budget)?;
    let mut document =
        view::in_full::scenario(scenario, &now, &Judged::of(scenario, &budget.options(scenario, MANY)?)?);
    if let Some(pinned) = pinned {
        let against = view::odds::pinned::against(&results(&pinned, Scope::Metrics, budget)?, &now);
        let is_detail = |block: &Block| matches!(block, Block::Charts(_) | Block::Details(..) | Block::Facts(..));
        let lead = document.0.iter().position(|block| matches!(block, Block::Lead(_))).unwrap_or(0);
        let at = document.0[lead..].iter().position(is_detail).map_or(document.0.len(), |after| lead + after);
        document.0.splice(at..at, against.0);
    }
    // The title shows only on paper, where there is no form to say what this is.
    document.0.insert(0, Block::Heading(1, title_in_words(&scenario.title)));
    paper::fit(&mut document);
    Ok(document)
}

/// The plan, if there is anything to decide, and then what each change is worth.
fn advice(scenario: &Scenario, budget: &Budget) -> Result<Document> {
    let allowed: Vec<&Cell> = scenario.cells.iter().filter(|cell| cell.build().is_ok()).take(ADVISED + 1).collect();
    let mut document = Document::default();
    for cell in allowed.iter().take(ADVISED) {
        let alone = Scenario { cells: vec![(*cell).clone()], ..scenario.clone() };
        if scenario.cells.len() > 1 {
            document.heading(2, label_in_words(&cell.label));
        }
        let (setup, procedure) = cell.build()?;
        let mut parts = Vec::new();
        if !procedure.points.is_empty() {
            parts.extend(plan(&alone, &budget.options(&alone, 1)?)?.iter().map(view::advice::plan::plan));
        }
        let rankings = sensitivity(&alone, None, &budget.options(&alone, MANY)?)?;
        parts.extend(rankings.iter().map(view::advice::sensitivity::sensitivity));
        if procedure.points.is_empty() && !setup.attempt.decisions.is_empty() {
            document.note("Enter the points in hand to get a plan for spending them.");
        }
        document.append(parts.into_iter().map(untitled).collect());
    }
    if allowed.len() > ADVISED {
        document.note(format!("These are the first {ADVISED} of the results."));
    }
    Ok(document)
}

impl Asking {
    /// The text, with all that it extends written into it. One with a slip is given as it stands.
    fn download(&self, shelf: &Arc<Shelf>) -> Answered {
        let (view, text) = (self.draft.view(shelf), &self.draft.text);
        match self.draft.load_from(&view) {
            Ok(scenario) if view.taken().is_empty() => Answered::file(&scenario.title, "toml", text.clone()),
            Ok(scenario) => Answered::file(&scenario.title, "toml", with_comments_of(text, &scenario.flattened())),
            Err(_) => Answered::file("", "toml", text.clone()),
        }
    }

    pub fn answer(&self, shelf: &Arc<Shelf>, budget: &Budget) -> Result<Answered> {
        let scenario = || self.draft.load(shelf)?.checked();
        Ok(match &self.want {
            Want::Odds(pinned) => {
                let pinned = pinned.as_ref().map(|pinned| pinned.load(shelf)).transpose()?;
                Answered::view(&odds(&scenario()?, pinned, budget)?)
            }
            Want::Spend => Answered::view(&advice(&scenario()?, budget)?),
            Want::Help => Answered::View { html: help(self.draft.load(shelf).ok().as_ref()), glance: "Help".into() },
            Want::Roll(seed) => {
                let story = scenario()?.roll(*seed)?;
                let mut document = Document(vec![Block::Note(view::titled(&story.title, &story.label))]);
                document.append(view::advice::story::telling(&story));
                Answered::view(&document)
            }
            Want::Scenario => self.download(shelf),
            Want::Character(name) => Answered::file(name, "toml", character_file(name, &self.draft.load(shelf)?)),
            Want::Csv => {
                let scenario = scenario()?;
                let table = results(&scenario, Scope::Metrics, budget)?.to_csv();
                Answered::file(&scenario.title, "csv", csv::BYTE_ORDER_MARK.to_owned() + &table)
            }
            Want::Report => {
                let scenario = Scenario { path: "scenario.toml".into(), ..scenario()? };
                let recipe =
                    Recipe { questions: &[], options: &budget.options(&scenario, 1)?, arguments: &[], png: None };
                Answered::file(&scenario.title, "html", full::page(&scenario, &recipe)?)
            }
        })
    }
}
