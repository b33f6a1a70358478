//! The chance of at least each value, over all tries and among those that work.

use super::card;
use crate::analysis::{Distribution, MetricOdds, Odds};
use crate::report::{Block, Document, Grid, figures, units};

const MOST_ROWS: usize = 8;
const MOST_METRICS: usize = 5;

/// The values worth a row: those that these distributions take, but for the lowest, which is certain.
fn steps(all: &[&Distribution]) -> Vec<i32> {
    let lows = all.iter().flat_map(|each| each.bins(MOST_ROWS + 1, 0.005)).map(|bin| bin.low);
    let is_seen = |step: &i32| {
        all.iter().any(|each| each.chance(|value| value >= *step).is_some_and(|chance| chance.value >= 0.003))
    };
    let steps: Vec<i32> = lows.collect::<std::collections::BTreeSet<_>>().into_iter().skip(1).filter(is_seen).collect();
    steps.iter().copied().step_by(steps.len().div_ceil(MOST_ROWS + 1).max(1)).collect()
}

/// A column for each named distribution.
fn grid(like: &MetricOdds, columns: &[(String, Option<&Distribution>)]) -> Grid {
    let mut grid = Grid::default().figures([units::title(like)]).figures(columns.iter().map(|(name, _)| name));
    for step in steps(&columns.iter().filter_map(|(_, of)| *of).collect::<Vec<_>>()) {
        let chance = |(_, of): &(String, Option<&Distribution>)| {
            of.and_then(|of| of.chance(|value| value >= step)).map_or("–".into(), figures::table_percent)
        };
        grid.row([units::value(step, like) + "+"].into_iter().chain(columns.iter().map(chance)));
    }
    grid
}

fn with_one_column_if_alike(mut grid: Grid) -> Grid {
    let are_alike = grid.rows.iter().all(|row| row[1..].iter().all(|cell| cell.text == row[1].text));
    if are_alike && grid.columns.len() > 2 {
        grid.columns.truncate(2);
        grid.columns[1].heading = "The same for all".into();
        grid.rows.iter_mut().for_each(|row| row.truncate(2));
    }
    grid
}

fn under_a_heading(grids: Vec<Grid>) -> Document {
    let mut document = Document::default();
    let grids: Vec<Grid> = grids.into_iter().filter(|grid| !grid.rows.is_empty()).collect();
    if !grids.is_empty() {
        document.heading(3, "The chance of at least so much");
        document.add(Block::Tables(grids));
    }
    document
}

fn varies(each: &MetricOdds) -> bool {
    each.all.only_value().is_none()
}

pub fn of_one(odds: &Odds) -> Document {
    let table = |each: &MetricOdds| {
        let if_it_works = each.given_success.as_ref().map(|of| ("If it works".to_owned(), Some(of)));
        grid(each, &[("All tries".to_owned(), Some(&each.all))].into_iter().chain(if_it_works).collect::<Vec<_>>())
    };
    under_a_heading(card::varying(odds).into_iter().filter(|each| varies(each)).take(MOST_METRICS).map(table).collect())
}

/// For each metric, a column for each of some named results.
pub fn of_several(named: &[(String, &Odds)]) -> Document {
    let mut grids = Vec::new();
    for like in card::varying_in_any(named).into_iter().take(MOST_METRICS) {
        let own = |odds: &'_ Odds| odds.metrics.iter().position(|each| each.metric.name == like.metric.name);
        for if_it_works in [false, true].into_iter().filter(|if_it_works| !if_it_works || like.given_success.is_some())
        {
            let columns = named.iter().map(|(name, odds)| {
                let each = own(odds).map(|at| &odds.metrics[at]);
                (name.clone(), each.map(|each| if if_it_works { each.shown() } else { &each.all }))
            });
            let mut grid = with_one_column_if_alike(grid(like, &columns.collect::<Vec<_>>()));
            grid.columns[0].heading += if if_it_works { ", if it works" } else { ", all tries" };
            grids.push(grid);
        }
    }
    under_a_heading(grids)
}
