//! One scenario in full, as the report and the live page both show it. Every figure says whose it is.

use super::explain;
use super::judged::Judged;
use super::odds::{at_least, card, charts, chosen, comparison, sweep_charts};
use crate::analysis::{CellOdds, EVERY_METRIC, Odds, Results};
use crate::games::Setup;
use crate::report::units::{attempt_in_words, label_in_words};
use crate::report::{Block, Document, figures};
use crate::scenario::Scenario;
use crate::words::capitalised;

/// A sweep with more results than this has its table folded away, and only its first result in detail.
/// The others of a larger one may hold only outlines.
pub const SMALL_SWEEP: usize = EVERY_METRIC;

/// Up to this many results have their distributions and differences side by side.
const FEW: usize = 6;

/// The most metrics of one result that get a chart.
const MOST_CHARTED: usize = 6;

/// The most results whose differences are listed, which is more than the live page can have.
const MOST_DIFFERENCES: usize = 1_000;

/// What a chart of one result is of.
pub fn subtitle(cell: &CellOdds) -> String {
    match label_in_words(&cell.label) {
        label if label.is_empty() => chosen::title(&[cell]),
        label => format!("{} · {}", capitalised(&label), chosen::title(&[cell])),
    }
}

fn inputs_and_rules(setup: &Setup) -> Document {
    let mut document = Document::default();
    document.add(Block::Facts("Inputs", explain::inputs(setup)));
    document.append(explain::scripts(setup).lowered(1));
    document
}

fn one(cell: &CellOdds, odds: &Odds, setup: &Setup) -> Document {
    let (mut document, charted) = (card::summary(odds), card::varying(odds));
    document.add(Block::Charts(charts::charts(odds, &charted[..charted.len().min(MOST_CHARTED)], &subtitle(cell))));
    document.append(at_least::of_one(odds));
    document.add(Block::Facts("Also", card::amounts(odds, setup, &charted)));
    document.append(card::rules(odds, setup));
    document.add(Block::Details("Every figure".into(), charts::all_metrics(odds)));
    document.add(Block::Details("The inputs and rules".into(), inputs_and_rules(setup)));
    document
}

/// `allowed` are the members to show in detail.
fn several(members: &[&CellOdds], allowed: &[(&CellOdds, &Odds, Setup)]) -> Document {
    let mut document = comparison::summary(members, true).lowered(1);
    let grids = Document(document.0.split_off(1));
    let title = chosen::title(members);
    let (mut charts, left_out) = sweep_charts::charts(members, &title);
    let named: Vec<(String, &Odds)> =
        allowed.iter().map(|(cell, odds, _)| (comparison::marked(cell, label_in_words(&cell.label)), *odds)).collect();
    let mut differences = Document::default();
    match members.len() <= MOST_DIFFERENCES {
        true => differences.append(comparison::differences(members, true)),
        false => differences.note("There are too many to list here. The CSV of the summary has each difference."),
    }
    differences.append(comparison::refusals(members));
    if members.len() <= FEW {
        charts.extend(charts::overlaid(&named, &title));
        document.append(grids);
        document.add(Block::Charts(charts));
        document.append(at_least::of_several(&named));
    } else if members.len() <= SMALL_SWEEP {
        document.append(grids);
        document.add(Block::Charts(charts));
    } else {
        document.add(Block::Charts(charts));
        document.append(left_out);
        document.add(Block::Details("Every result".into(), grids));
    }
    document.append(comparison::shared_rules(members, true));
    document.add(Block::Details("How they differ".into(), differences.lowered(1)));
    let detail = |(cell, odds, setup): &(&CellOdds, &Odds, Setup)| {
        let parts = [
            card::summary(odds),
            at_least::of_one(odds),
            card::rules(odds, setup),
            charts::all_metrics(odds),
            inputs_and_rules(setup),
        ];
        Block::Details(format!("In detail: {}", label_in_words(&cell.label)), parts.into_iter().collect())
    };
    let mut details: Vec<Block> = allowed.iter().map(detail).collect();
    if details.len() > FEW {
        details = vec![Block::Details("Each one in detail".into(), Document(details))];
    }
    document.0.extend(details);
    document
}

pub fn scenario(scenario: &Scenario, results: &Results, judged: &Judged) -> Document {
    let members: Vec<&CellOdds> = results.cells.iter().collect();
    let allowed = members.iter().filter_map(|cell| Some((*cell, cell.odds.as_ref().ok()?, cell.setup()?)));
    let allowed: Vec<_> = allowed.take(if members.len() <= SMALL_SWEEP { SMALL_SWEEP } else { 1 }).collect();
    let mut document = Document::default();
    scenario.description.iter().for_each(|description| document.paragraph(description));
    document.note(format!(
        "{} · {}",
        attempt_in_words(scenario.attempt()),
        figures::basis(comparison::basis(&members))
    ));
    document.append(judged.verdicts.clone());
    chosen::sentence(&members).into_iter().for_each(|sentence| document.paragraph(sentence));
    document.append(match &allowed[..] {
        [] => [comparison::summary(&members, true), comparison::refusals(&members).lowered(1)].into_iter().collect(),
        [(cell, odds, setup)] if members.len() == 1 => one(cell, odds, setup),
        _ => several(&members, &allowed),
    });
    document.append(judged.details.clone());
    document
}
