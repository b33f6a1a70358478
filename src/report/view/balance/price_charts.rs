//! Advantage against price, for each homebrew row and each column that can be its price.

use std::sync::Arc;

use super::models;
use super::verdicts::row_name;
use crate::analysis::{Balance, Conclusion, Pricing};
use crate::report::chart::{Chart, Curve, Prices, Scale};
use crate::report::units::{label_in_words, title_in_words};
use crate::scenario::Label;
use crate::words::{some_of, spoken};

/// The most charts that stand beside the verdicts. Up to `FEW` all do, and of more only each row's best.
const MOST_LEADING: usize = 6;
const FEW: usize = 2;

/// The most rows that a chart's title names.
const MOST_NAMED: usize = 3;

/// What one chart shows.
struct Priced {
    /// Rows whose charts would be the same share one.
    rows: Vec<String>,
    column: String,
    models: String,
    present: Option<i32>,
    curves: Vec<Curve>,
    /// Whether it is in a row's finest price, which is the one with the most fair values.
    is_best: bool,
}

impl Priced {
    fn of(row: &Conclusion, column: &str) -> Self {
        let curve = |(label, pricing): (&Label, Option<&Pricing>)| {
            let point =
                |&(price, advantage): &(i32, f64)| (price.into(), Some(advantage).filter(|own| own.is_finite()));
            Some(Curve::new(label_in_words(label), pricing?.curve.iter().map(point).collect()))
        };
        Self {
            rows: vec![row_name(row.row)],
            column: column.to_owned(),
            models: models(row),
            present: row.pricings(column).find_map(|(_, pricing)| pricing?.present),
            curves: row.pricings(column).filter_map(curve).collect(),
            is_best: false,
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        (&self.column, &self.models, self.present) == (&other.column, &other.models, other.present)
            && self.curves.len() == other.curves.len()
            && self.curves.iter().zip(&other.curves).all(|(own, theirs)| own.is_equal_to(theirs))
    }

    fn plot(&self, band: f64) -> Prices {
        let x = Scale::amount(format!("Price in {}", spoken(&self.column)));
        let y = Scale::change(format!("Advantage over {}", self.models));
        Prices::new(x, y, self.curves.clone(), band, self.present)
    }
}

/// Every price that makes a difference.
fn all_priced(balance: &Balance) -> Vec<Priced> {
    let mut all: Vec<Priced> = Vec::new();
    for row in balance.conclusions() {
        let mut own: Vec<Priced> = row.columns().into_iter().map(|column| Priced::of(&row, column)).collect();
        own.retain(|priced| !priced.plot(balance.band).are_flat());
        if let Some(best) = own.iter_mut().rev().max_by_key(|priced| row.fair_for_all(&priced.column).len()) {
            best.is_best = true;
        }
        for priced in own {
            match all.iter_mut().find(|earlier| earlier.is_like(&priced)) {
                Some(earlier) => {
                    earlier.rows.extend(priced.rows);
                    earlier.is_best |= priced.is_best;
                }
                None => all.push(priced),
            }
        }
    }
    all
}

fn drawn(all: &[Priced], balance: &Balance) -> Vec<Chart> {
    let chart = |priced: &Priced| {
        let each = if priced.rows.len() > 1 { "each " } else { "" };
        let title = format!("{}, {each}priced in {}", some_of(&priced.rows, MOST_NAMED), spoken(&priced.column));
        Chart::new("", title, &title_in_words(&balance.title), Arc::new(priced.plot(balance.band)))
    };
    let stem = format!("balance-{}", balance.table.as_ref().map_or("", |table| &table.name));
    Chart::numbered(&stem, all.iter().map(chart))
}

pub fn charts(balance: &Balance) -> Vec<Chart> {
    drawn(&all_priced(balance), balance)
}

/// The charts that go beside the verdicts, and the rest.
pub fn leading_and_others(balance: &Balance) -> (Vec<Chart>, Vec<Chart>) {
    let all = all_priced(balance);
    let mut leading = Vec::new();
    let mut others = Vec::new();
    for (chart, priced) in drawn(&all, balance).into_iter().zip(&all) {
        if (priced.is_best || all.len() <= FEW) && leading.len() < MOST_LEADING {
            leading.push(chart);
        } else {
            others.push(chart);
        }
    }
    (leading, others)
}
