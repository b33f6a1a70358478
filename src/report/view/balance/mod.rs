//! The verdict on each homebrew row, and then what it rests on.

pub mod price_charts;
pub mod verdicts;

use indexmap::{IndexMap, IndexSet};

use super::{heading, opening};
use crate::analysis::{Balance, Conclusion, Judgement, Unpriced, Weighing};
use crate::procedure::Subject;
use crate::report::units::{label_in_words, unquoted};
use crate::report::{Block, Document, Grid, Text, Tone, figures};
use crate::scenario::Label;
use crate::terms::Better;
use crate::words::{listed, spoken};
use verdicts::{advantage, conclusion, crafter, row_name};

/// The crafters that have a column or a line each, and the unpriced figures that a row's line names.
const MOST_CRAFTERS: usize = 6;
const MOST_UNPRICED: usize = 3;

pub fn balances(all: &[Balance]) -> Document {
    let whole = |balance: &Balance| {
        let mut document =
            opening(&balance.title, &Label::default(), &balance.attempt, balance.basis(), balance.played().as_ref());
        document.append(conclusions(balance));
        document.append(detail(balance));
        document
    };
    all.iter().map(whole).collect()
}

/// A line for each row, and the terms that it was judged on.
pub fn conclusions(balance: &Balance) -> Document {
    let (mut document, rows) = (Document::default(), balance.conclusions());
    match &balance.table {
        Some(table) if rows.is_empty() => document
            .add(Block::Lead(format!("The table of {} has no homebrew row to judge.", spoken(&table.name)).into())),
        _ => rows.iter().for_each(|row| document.add(Block::Verdict(conclusion(row, balance)))),
    }
    let whose = balance.usual_worth.as_ref().map_or("as the scenario counts them".into(), |usual| {
        format!("on our own assumption that {}", usual.assumption)
    });
    let band = figures::share(balance.band);
    document.paragraph(Text::toned(
        format!("Worth is what is got for what is put in, {whose}. Fair is within {band} of the model."),
        Tone::Faint,
    ));
    if !balance.left_aside.is_empty() {
        document.note(format!("Not weighed here: {}. The report weighs them too.", listed(&balance.left_aside, "and")));
    }
    document
}

/// The break-evens, what isn't priced, the book's own scale and each row's measures.
pub fn detail(balance: &Balance) -> Document {
    let (mut document, rows) = (Document::default(), balance.conclusions());
    document.add(Block::Facts("Worth", vec![balance.worth.text().to_owned()]));
    let names = listed(balance.crafters.iter().take(MOST_CRAFTERS).map(|each| label_in_words(&each.label)), "and");
    document.table(
        2,
        if names.is_empty() { "Break-even".into() } else { format!("Break-even, for {names}") },
        break_evens(&rows),
    );
    document.append(unpriced(balance, &rows));
    if balance.table.is_some() {
        document.table(2, "Each row's worth, and how it stands with the book's best", scale(balance));
        let rows = balance.crafters.iter().flat_map(|each| &each.rows).filter(|row| row.judgement.is_none());
        let left_out: IndexSet<String> = rows
            .filter_map(|row| {
                Some(format!("{}: {}", spoken(&row.row), unquoted(&row.measures.as_ref().err()?.summary())))
            })
            .collect();
        document.add(Block::Facts("Left out", left_out.into_iter().collect()));
    }
    balance.crafters.iter().take(MOST_CRAFTERS).for_each(|each| document.append(measures(each)));
    if balance.crafters.len() > MOST_CRAFTERS {
        document.note(format!(
            "The detail is of the first {MOST_CRAFTERS} of {} crafters. The balance's own JSON and CSV have every \
             verdict and price: a report writes both, and so does the balance command.",
            balance.crafters.len()
        ));
    }
    document
        .paragraph("Convenience in play is not in these numbers: a row that is handier may be worth a higher price.");
    document
}

fn break_evens(rows: &[Conclusion]) -> Grid {
    let columns: IndexSet<&str> = rows.iter().flat_map(Conclusion::columns).collect();
    let mut grid = Grid::new(["", "against"]).words(columns.iter().map(|column| spoken(column)));
    for row in rows.iter().filter(|row| !row.columns().is_empty()) {
        let cell = |column: &&str| {
            let Some(first) = row.pricings(column).find_map(|(_, pricing)| pricing) else { return String::new() };
            let each = row.pricings(column).take(MOST_CRAFTERS).map(|(_, pricing)| {
                pricing
                    .and_then(|pricing| pricing.break_even)
                    .map_or("none".into(), |price| format!("{:.1}", (price * 10.0).round() / 10.0 + 0.0))
            });
            let now = first.present.map_or("a formula".into(), |price| price.to_string());
            format!("{} (now {now})", each.collect::<Vec<_>>().join(", "))
        };
        grid.row([spoken(row.row), models(row)].into_iter().chain(columns.iter().map(cell)));
    }
    grid
}

/// How far a figure moves for some crafters: "+12% to +20%". If the model has none of it for any of them there is no
/// share to give, and then all the moves are amounts.
fn moved(all: &[&Unpriced]) -> String {
    let has_shares = all.iter().all(|each| each.share.is_some());
    let sized = |each: &&Unpriced| match each.share.filter(|_| has_shares) {
        Some(share) => (share, figures::signed_share(share)),
        None => (each.difference.change.map_or(0.0, |change| change.value), figures::difference(&each.difference)),
    };
    let mut moves: Vec<(f64, String)> = all.iter().map(sized).collect();
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ends: IndexSet<&String> = moves.first().into_iter().chain(moves.last()).map(|(_, said)| said).collect();
    let is_in_points = !has_shares && all[0].difference.answer.is_chance();
    listed(ends, "to") + if is_in_points { " points" } else { "" }
}

/// What a row is held against.
pub fn models(row: &Conclusion) -> String {
    listed(row.models().into_iter().map(spoken), "or")
}

fn unpriced(balance: &Balance, rows: &[Conclusion]) -> Document {
    let (mut grid, mut cost) = (Grid::new(["", ""]), None);
    for row in rows {
        let mut figures: IndexMap<&Subject, Vec<&Unpriced>> = IndexMap::new();
        for each in row.judgements.iter().flat_map(|(_, judgement)| &judgement.unpriced) {
            figures.entry(&each.difference.answer.subject).or_default().push(each);
        }
        let said = |all: &Vec<&Unpriced>| format!("{} {}", heading(&all[0].difference.answer), moved(all));
        let more = (figures.len() > MOST_UNPRICED).then(|| format!("{} more", figures.len() - MOST_UNPRICED));
        if !figures.is_empty() {
            grid.row([row_name(row.row), listed(figures.values().take(MOST_UNPRICED).map(said).chain(more), "and")]);
        }
        let is_a_cost = |each: &&Unpriced| each.difference.answer.better != Some(Better::More);
        cost = cost.or(figures.values().take(1).map(|all| all[0]).find(is_a_cost));
    }
    let mut document = Document::default();
    if !grid.rows.is_empty() {
        document.table(2, "Moved, but not priced", grid);
        let example = match (&balance.usual_worth, cost.map(|each| &each.difference.answer.subject)) {
            (Some(usual), Some(Subject::Mean { name, .. })) => {
                format!(", as in worth = \"{}\"", usual.also_paying(name))
            }
            _ => String::new(),
        };
        document.note(format!(
            "To price one, put it in the worth under [balance]: a gain above the line, and a cost below{example}."
        ));
    }
    document
}

/// Every row, the best first.
fn scale(balance: &Balance) -> Grid {
    let crafters = &balance.crafters[..balance.crafters.len().min(MOST_CRAFTERS)];
    let mut rows: IndexMap<&str, (bool, Vec<Text>, f64)> = IndexMap::new();
    for (at, crafter) in crafters.iter().enumerate() {
        for (row, worth) in crafter.rows.iter().filter_map(|row| Some((row, row.worth()?.estimate()?))) {
            let blank = || (row.judgement.is_some(), vec![Text::default(); crafters.len()], worth.value);
            let standing =
                row.standing.map(|standing| format!(" {:>5}", figures::signed_share(standing))).unwrap_or_default();
            rows.entry(&row.row).or_insert_with(blank).1[at] = (figures::significant(worth.value) + &standing).into();
        }
    }
    rows.sort_by(|_, a, _, b| b.2.total_cmp(&a.2));
    let mut grid = Grid::new(["", ""]).figures(crafters.iter().map(|each| crafter(&each.label)));
    for (name, (is_ours, cells, _)) in rows {
        grid.row(
            [spoken(name).into(), Text::toned(if is_ours { "homebrew" } else { "" }, Tone::Faint)]
                .into_iter()
                .chain(cells),
        );
    }
    grid
}

/// How each homebrew row differs from its model, for one crafter.
fn measures(crafter: &Weighing) -> Document {
    let judged: Vec<(&str, &Judgement)> =
        crafter.rows.iter().filter_map(|row| Some((&*row.row, row.judgement.as_ref()?))).collect();
    let judged: Vec<_> = judged.into_iter().filter(|(_, judgement)| !judgement.differences.is_empty()).collect();
    let mut document = Document::default();
    let Some((_, first)) = judged.first() else { return document };
    let moves = |at: &usize| judged.iter().any(|(_, judgement)| judgement.differences[*at].has_moved());
    let shown: Vec<usize> = (0..first.differences.len() - 1).filter(moves).collect();
    if shown.is_empty() {
        return document;
    }
    let mut grid = Grid::new([""])
        .figures(["worth".to_owned()])
        .figures(shown.iter().map(|&at| heading(&first.differences[at].answer)));
    for (row, judgement) in &judged {
        let moves = shown.iter().map(|&at| super::difference(&judgement.differences[at]));
        grid.row([row_name(row).into(), advantage(judgement).into()].into_iter().chain(moves));
    }
    let whose = if crafter.label == Label::default() {
        String::new()
    } else {
        format!(", for {}", label_in_words(&crafter.label))
    };
    document.table(2, format!("Difference from the model{whose} (chances in points)"), grid);
    document
}
