//! What the page can ask about a scenario, as HTML or as a file to download.

use std::sync::Arc;

use serde::Deserialize;

use super::draft::Draft;
use super::library::Library;
use super::work::Leash;
use crate::analysis::{Results, Scope, fresh_seed, sensitivity};
use crate::problem::Result;

use crate::report::full::{Recipe, Report};
use crate::report::view::judged::Judged;
use crate::report::{Block, Document, csv, html, view};
use crate::scenario::Scenario;

/// About how many results a ranking of changes, or a report's balance table, takes for each cell.
const MANY: usize = 20;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Want {
    Odds,
    Spend,
    Roll,
    Toml,
    Csv,
    Report,
}

#[derive(Deserialize)]
pub struct Asking {
    draft: Draft,
    want: Want,
    /// An earlier scenario to compare the odds with.
    pinned: Option<Draft>,
}

/// A document's blocks without its first heading, which the page has no use for.
fn untitled(document: Document) -> Document {
    Document(document.lowered(1).0.into_iter().skip(1).collect())
}

fn against(pinned: &Scenario, now: &Scenario, leash: &Arc<Leash>) -> Result<Document> {
    let (mut document, both) = (Document::default(), [(pinned, "pinned"), (now, "now")]);
    let scenarios = both.map(|(scenario, title)| Scenario {
        title: title.into(),
        cells: scenario.cells[..1].to_vec(),
        ..scenario.clone()
    });
    let results = Results::find_within(&scenarios, &[], Scope::Roles, &leash.options(&scenarios[0], 2)?)?;
    document.heading(2, "Against the pinned result");
    if results.comparisons.len() > 1 {
        document.note("These are different attempts, so only their chances of success are compared.");
    }
    let members: Vec<_> = results.cells.iter().collect();
    document.append(view::comparison::summary(&members, false));
    document.append(view::comparison::differences(&members, false).lowered(1));
    let settings =
        |cell: &crate::analysis::CellOdds| cell.setup.as_ref().map(view::explain::settings_given).unwrap_or_default();
    let (before, after) = (settings(members[0]), settings(members[1]));
    document.add(Block::Facts("Pinned", before.iter().filter(|item| !after.contains(item)).cloned().collect()));
    document.add(Block::Facts("Now", after.iter().filter(|item| !before.contains(item)).cloned().collect()));
    document.heading(2, "Now");
    Ok(document)
}

impl Asking {
    pub fn answer(&self, library: &Library, leash: &Arc<Leash>) -> Result<String> {
        let scenario = self.draft.load(library)?;
        let (options, thorough) = (leash.options(&scenario, 1)?, leash.options(&scenario, MANY)?);
        let scenario = scenario.checked()?;
        let results = |scope| Results::find_within(std::slice::from_ref(&scenario), &[], scope, &options);
        Ok(match self.want {
            Want::Odds => {
                let pinned = self.pinned.as_ref().map(|pinned| against(&pinned.load(library)?, &scenario, leash));
                let mut document = pinned.transpose()?.unwrap_or_default();
                document.append(view::whole::scenario(
                    &scenario,
                    &results(Scope::Everything)?,
                    &Judged::of(&scenario, &thorough)?,
                ));
                html::render(&document)
            }
            Want::Spend => {
                let first = Scenario {
                    cells: scenario.cells.iter().filter(|cell| cell.build().is_ok()).take(1).cloned().collect(),
                    ..scenario.clone()
                };
                let rankings = sensitivity(&first, None, &leash.options(&first, MANY)?)?;
                html::render(
                    &rankings.iter().map(|ranking| untitled(view::sensitivity::sensitivity(ranking))).collect(),
                )
            }
            Want::Roll => html::render(&untitled(view::story::story(&scenario.roll(fresh_seed())?))),
            Want::Toml if self.draft.extends_a_file() => scenario.flattened(),
            Want::Toml => self.draft.text.clone(),
            Want::Csv => csv::results(&results(Scope::Metrics)?),
            Want::Report => {
                let named = Scenario { path: "scenario.toml".into(), ..scenario.clone() };
                Report::new(&[named], &Recipe { questions: &[], options: &options, arguments: &[], with_png: false })?
                    .page()
            }
        })
    }
}
