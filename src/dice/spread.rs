//! The chances of what is read from some dice, in a form that more dice are quickly added to.

use std::collections::BTreeMap;

use super::{NEGLIGIBLE, Part, Reading};

/// The chances of a run of consecutive totals.
#[derive(Clone, Default)]
struct Band {
    first: i32,
    chances: Vec<f64>,
}

impl Band {
    /// Adds `other`, moved up by `shift` and scaled by `weight`.
    fn add(&mut self, other: &Band, shift: i32, weight: f64) {
        let first = other.first + shift;
        if self.chances.is_empty() {
            self.first = first;
        } else if first < self.first {
            self.chances.splice(0..0, std::iter::repeat_n(0.0, (self.first - first) as usize));
            self.first = first;
        }
        let start = (first - self.first) as usize;
        self.chances.resize(self.chances.len().max(start + other.chances.len()), 0.0);
        for (sum, chance) in self.chances[start..].iter_mut().zip(&other.chances) {
            *sum += chance * weight;
        }
    }

    fn trim(&mut self) {
        let counts = |chance: &f64| *chance > NEGLIGIBLE;
        self.chances.truncate(self.chances.iter().rposition(counts).map_or(0, |last| last + 1));
        let start = self.chances.iter().position(counts).unwrap_or(0);
        self.chances.drain(..start);
        self.first += start as i32;
    }
}

/// Readings with their chances.
pub type Results = Vec<(Reading, f64)>;

/// The chances of readings: dense over one part that adds up, and sparse over the rest.
#[derive(Clone)]
pub struct Spread<'a> {
    parts: &'a [Part],
    dense: Option<usize>,
    /// The dense part is 0 in each key.
    bands: BTreeMap<Reading, Band>,
}

impl<'a> Spread<'a> {
    pub fn empty(parts: &'a [Part]) -> Self {
        let dense = parts.iter().position(|&part| part == Part::Total).or(parts.iter().position(|part| part.adds_up()));
        Self { parts, dense, bands: BTreeMap::new() }
    }

    pub fn of_no_dice(parts: &'a [Part]) -> Self {
        Self {
            bands: BTreeMap::from([(Reading::of_no_dice(parts), Band { first: 0, chances: vec![1.0] })]),
            ..Self::empty(parts)
        }
    }

    /// Adds the rolls of `other`, each with more dice that give these results.
    pub fn add(&mut self, other: &Self, results: &[(Reading, f64)], weight: f64) {
        for (reading, chance) in results {
            self.add_with(other, reading, weight * chance);
        }
    }

    /// Adds the rolls of `other`, each with more dice that give this reading.
    pub fn add_with(&mut self, other: &Self, reading: &Reading, chance: f64) {
        for (key, band) in &other.bands {
            let mut key = key.with(reading, self.parts);
            let shift = self.dense.map_or(0, |at| std::mem::take(&mut key.0[at]));
            self.bands.entry(key).or_default().add(band, shift, chance);
        }
    }

    /// Adds the rolls of `other` as they are.
    pub fn add_all(&mut self, other: &Self) {
        self.add_with(other, &Reading::of_no_dice(self.parts), 1.0);
    }

    pub fn is_empty(&self) -> bool {
        self.bands.is_empty()
    }

    pub fn with_one_more(&self, die: &[(Reading, f64)]) -> Self {
        let mut next = Self::empty(self.parts);
        next.add(self, die, 1.0);
        next.trim();
        next
    }

    pub fn trim(&mut self) {
        self.bands.values_mut().for_each(Band::trim);
        self.bands.retain(|_, band| !band.chances.is_empty());
    }

    /// The multiplications that adding this to another takes, with an allowance for finding each band.
    pub fn work(&self) -> u64 {
        let finding = 30 * self.parts.len().pow(2).max(2) as u64;
        self.bands.values().map(|band| band.chances.len() as u64 + finding).sum()
    }

    pub fn results(&self) -> Results {
        let mut results = Vec::new();
        for (key, band) in &self.bands {
            for (total, &chance) in (band.first..).zip(&band.chances).filter(|(_, chance)| **chance > 0.0) {
                let mut reading = key.clone();
                self.dense.into_iter().for_each(|at| reading.0[at] = total);
                results.push((reading, chance));
            }
        }
        results
    }
}
