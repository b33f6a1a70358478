//! A scenario's odds against those that it had earlier.

use super::card;
use super::comparison::in_peoples_units;
use crate::analysis::{CellOdds, Results};
use crate::report::units::{label_in_words, setting_in_words};
use crate::report::view::in_force::InForce;
use crate::report::view::{difference, heading};
use crate::report::{Block, Document, Grid};
use crate::words::{capitalised, counted};

/// Past this many pairs of results, only each one's headline is compared.
const IN_FULL: usize = 4;
const MOST_PAIRS: usize = 24;

fn settings(cell: &CellOdds) -> Vec<String> {
    let Some(setup) = &cell.setup() else { return Vec::new() };
    let inputs = setup.inputs.0.iter().map(|(name, value)| setting_in_words(name, value));
    inputs.chain(InForce::of(setup, None).items()).collect()
}

/// Each result with the earlier one of its name, or with the only one that there is on either side.
fn pairs<'a>(pinned: &'a [CellOdds], now: &'a [CellOdds]) -> Vec<[&'a CellOdds; 2]> {
    let is_one_sided = pinned.len() == 1 || now.len() == 1;
    let all = now.iter().flat_map(|now| pinned.iter().map(move |pinned| [pinned, now]));
    all.filter(|[pinned, now]| is_one_sided || pinned.label == now.label).collect()
}

fn name([pinned, now]: &[&CellOdds; 2]) -> String {
    match [pinned, now].map(|cell| label_in_words(&cell.label)) {
        [was, is] if was == is || was.is_empty() => is,
        [was, is] if is.is_empty() => was,
        [was, is] => format!("{was} → {is}"),
    }
}

fn rows(pair @ [pinned, now]: &[&CellOdds; 2], most: usize, grid: &mut Grid) {
    let named =
        |what: String| if name(pair).is_empty() { capitalised(&what) } else { format!("{}: {what}", name(pair)) };
    match (pinned.comparable(), now.comparable()) {
        (Some(was), Some(is)) if pinned.attempt == now.attempt && was.series.is_some() == is.series.is_some() => {
            let all = is.differences_from(was).into_iter().enumerate();
            for (_, (before, change)) in all.filter(|(at, (_, change))| *at == 0 || change.has_moved()).take(most) {
                let [was, is] = [in_peoples_units(pinned, &before), in_peoples_units(now, &change.answer)];
                grid.row([named(heading(&before)).into(), was.into(), is.into(), difference(&change)]);
            }
        }
        // Figures of one name would mean different things, so each side has its own sentence.
        _ => {
            let [was, is] = pair.map(|cell| cell.odds.as_ref().map_or("Not allowed".into(), card::lead));
            grid.columns.iter_mut().for_each(|column| column.holds_figures = false);
            grid.row([name(pair), was, is]);
        }
    }
}

pub fn against(pinned: &Results, now: &Results) -> Document {
    let (mut document, pairs) = (Document::default(), pairs(&pinned.cells, &now.cells));
    document.heading(3, "Against the pinned result");
    let Some(first) = pairs.first() else {
        document.note(format!("No result here has a name among those of \"{}\".", pinned.cells[0].title));
        return document;
    };
    let mut grid = Grid::new([""]).figures(["Pinned", "Now", "Change"]);
    let most = if pairs.len() <= IN_FULL { usize::MAX } else { 1 };
    pairs.iter().take(MOST_PAIRS).for_each(|pair| rows(pair, most, &mut grid));
    document.add(Block::Table(grid));
    if pairs.len() > MOST_PAIRS {
        document.note(format!("These are the first {MOST_PAIRS} of {}.", counted(pairs.len(), "result")));
    }
    if first[0].attempt != first[1].attempt {
        document.add(Block::Facts("Pinned", vec![first[0].title.clone()]));
        return document;
    }
    for (label, side) in [("Pinned", 0), ("Now", 1)] {
        let only_here = pairs.iter().take(MOST_PAIRS).flat_map(|pair| {
            let other = settings(pair[1 - side]);
            settings(pair[side]).into_iter().filter(move |item| !other.contains(item))
        });
        document.add(Block::Facts(label, only_here.collect::<indexmap::IndexSet<_>>().into_iter().take(12).collect()));
    }
    document
}
