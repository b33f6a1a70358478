//! What is to be said of one homebrew row across all the crafters.

use indexmap::{IndexMap, IndexSet};

use super::{Balance, Judgement, Pricing};
use crate::scenario::Label;

pub struct Conclusion<'a> {
    pub row: &'a str,
    /// For each crafter that has the row.
    pub judgements: Vec<(&'a Label, &'a Judgement)>,
}

impl Balance {
    /// One for each row that is new or changed.
    pub(crate) fn conclusions(&self) -> Vec<Conclusion<'_>> {
        let mut rows: IndexMap<&str, Vec<_>> = IndexMap::new();
        for crafter in &self.crafters {
            for (row, judgement) in crafter.rows.iter().filter_map(|row| Some((row, row.judgement.as_ref()?))) {
                rows.entry(&row.row).or_default().push((&crafter.label, judgement));
            }
        }
        rows.into_iter().map(|(row, judgements)| Conclusion { row, judgements }).collect()
    }
}

impl<'a> Conclusion<'a> {
    pub fn is_fair(&self) -> bool {
        self.judgements.iter().all(|(_, judgement)| judgement.verdict.is_fair() && judgement.passes())
    }

    pub fn passes(&self) -> bool {
        self.judgements.iter().all(|(_, judgement)| judgement.passes())
    }

    /// What it is held against, for one crafter or another.
    pub fn models(&self) -> IndexSet<&str> {
        self.judgements.iter().map(|(_, judgement)| &*judgement.against).collect()
    }

    /// The columns that can be its price.
    pub fn columns(&self) -> IndexSet<&str> {
        self.judgements.iter().flat_map(|(_, judgement)| &judgement.prices).map(|pricing| &*pricing.column).collect()
    }

    pub fn pricings(&self, column: &str) -> impl Iterator<Item = (&'a Label, Option<&'a Pricing>)> {
        self.judgements
            .iter()
            .map(move |(label, judgement)| (*label, judgement.prices.iter().find(|each| each.column == column)))
    }

    /// The prices in a column at which it is fair for every crafter.
    pub fn fair_for_all(&self, column: &str) -> Vec<i32> {
        let fair =
            self.pricings(column).map(|(_, pricing)| pricing.map(|pricing| pricing.fair.clone()).unwrap_or_default());
        fair.reduce(|both, own| both.into_iter().filter(|price| own.contains(price)).collect()).unwrap_or_default()
    }

    /// The crafters with the least advantage from it and the most.
    pub fn extremes(&self) -> Option<[(&'a Label, &'a Judgement); 2]> {
        let judged = || self.judgements.iter().filter_map(|each| Some((*each, each.1.advantage?.value)));
        Some([judged().min_by(|a, b| a.1.total_cmp(&b.1))?.0, judged().max_by(|a, b| a.1.total_cmp(&b.1))?.0])
    }
}
