//! How today's results have drifted from a baseline's.

use indexmap::{IndexMap, IndexSet};

use super::baseline::{Record, SLICES, Saved, SavedMetric, SavedRow};
use crate::analysis::statistics::{Confidence, EXACT_SLACK};
use crate::analysis::{Baseline, Estimate, ResultKey, Verdict};
use crate::games::Alteration;
use crate::terms::Kind;

/// The chance that noise alone fails a comparison, whatever its size.
const CHANCE_OF_ERROR: f64 = 1e-3;

/// Below the first of these, the tolerance shrinks with the figure, down to the second.
const RARE: f64 = 1e-3;
const RAREST: f64 = 1e-9;

/// What saving to ten digits can do to a figure, as a share of it.
const ROUNDING: f64 = 2e-9;

/// One of the things that a baseline holds of a result.
#[derive(Debug, Clone, PartialEq)]
pub enum Figure {
    /// The chance of the outcome of this name.
    Chance(String),
    /// An outcome's kind, as it was and as it is. The figures are its chance.
    Kind(String, Kind, Kind),
    /// The mean of the metric of this name.
    Mean(String),
    /// A metric's spread. The figures are its mean between these shares of the trials, where it moved most.
    Spread(String, f64, f64),
    /// The advantage of the homebrew row of this name.
    Advantage(String),
    /// The chance of success with that row.
    RowSuccess(String),
    /// A row's verdict, as it was and as it is, unless the row has gone. The figures are its advantage.
    Verdict(String, Verdict, Option<Verdict>),
}

/// A figure that has moved beyond both the tolerance and the noise.
#[derive(Debug, Clone)]
pub struct Drifted {
    pub key: ResultKey,
    pub figure: Figure,
    pub was: Estimate,
    /// None if the figure has gone.
    pub now: Option<Estimate>,
    /// How far it moved: in points for a chance, and otherwise as a share of what it was.
    pub size: f64,
    /// Whether it is the chance of a disaster.
    pub is_disaster: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Drift {
    /// The results that both have.
    pub compared: Vec<ResultKey>,
    /// The largest first.
    pub drifted: Vec<Drifted>,
    pub gone: Vec<ResultKey>,
    pub new: Vec<ResultKey>,
    /// What has been changed in each file, by its path.
    pub causes: IndexMap<String, IndexSet<Alteration>>,
}

impl Drift {
    pub fn fails(&self) -> bool {
        !self.drifted.is_empty() || !self.gone.is_empty()
    }
}

/// Compares the two records of one result.
struct Comparer {
    key: ResultKey,
    tolerance: f64,
    /// Widens 95% intervals for the number of figures compared.
    stretch: f64,
}

impl Comparer {
    /// Whether a move of this size, in a figure that has had these two values, is past the tolerance.
    fn is_too_far(&self, moved: f64, was: f64, now: f64) -> bool {
        let rarity = (was.abs().min(now.abs()).max(RAREST) / RARE).min(1.0);
        moved > self.tolerance * was.abs().max(1.0) * rarity + ROUNDING * was.abs() + EXACT_SLACK
    }

    fn drifted(&self, figure: Figure, was: Saved, now: Option<Saved>, size: f64) -> Drifted {
        Drifted {
            key: self.key.clone(),
            figure,
            was: was.estimate(1.0),
            now: now.map(|now| now.estimate(1.0)),
            size,
            is_disaster: false,
        }
    }

    fn number(&self, figure: Figure, was: Saved, now: Saved) -> Option<Drifted> {
        let (old, new) = (was.estimate(self.stretch), now.estimate(self.stretch));
        let change = new.less(old);
        // An advantage near 0 is not a rare one.
        let offset = f64::from(matches!(figure, Figure::Advantage(_)));
        let has_drifted = self.is_too_far(change.value.abs(), old.value.abs().max(offset), new.value.abs().max(offset))
            && (change.low > 0.0 || change.high < 0.0);
        has_drifted.then(|| self.drifted(figure, was, Some(now), change.value.abs() / old.value.abs().max(1.0)))
    }

    /// A spread has moved by the average of how far each slice has. If all go one way, that is how far the mean has.
    fn spread(&self, name: &str, was: &SavedMetric, now: &SavedMetric) -> Option<Drifted> {
        let [old_mean, new_mean] = [was, now].map(|metric| metric.mean.estimate(1.0).value);
        let (old, new) = (was.slices.as_ref()?, now.slices.as_ref()?);
        let slices = SLICES.windows(2).enumerate().map(|(at, shares)| {
            let (old, new) = (old.get(at).map_or(old_mean, |mean| *mean), new.get(at).map_or(new_mean, |mean| *mean));
            (((new - old).abs() - ROUNDING * old.abs()).max(0.0) * (shares[1] - shares[0]), shares, old, new)
        });
        let moved: f64 = slices.clone().map(|(moved, ..)| moved).sum();
        let (_, shares, from, to) = slices.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let has_drifted = self.is_too_far(moved, old_mean, new_mean) && moved > self.stretch * (was.blur + now.blur);
        let (figure, size) = (Figure::Spread(name.into(), shares[0], shares[1]), moved / old_mean.abs().max(1.0));
        has_drifted.then(|| self.drifted(figure, Saved::Exact(from), Some(Saved::Exact(to)), size))
    }

    fn row(&self, was: &SavedRow, now: Option<&SavedRow>) -> Vec<Drifted> {
        let (name, verdict) = (|| was.row.clone(), now.map(|now| now.verdict));
        let [from, to] = [Some(was), now].map(|row| row.and_then(|row| row.advantage));
        let overturned = (verdict != Some(was.verdict)).then(|| {
            self.drifted(
                Figure::Verdict(name(), was.verdict, verdict),
                from.unwrap_or(Saved::Exact(0.0)),
                to,
                f64::INFINITY,
            )
        });
        let success = was.success.zip(now.and_then(|now| now.success));
        let moves = [(Figure::Advantage(name()), from.zip(to)), (Figure::RowSuccess(name()), success)];
        let moves = moves.into_iter().filter_map(|(figure, both)| self.number(figure, both?.0, both?.1));
        overturned.into_iter().chain(moves).collect()
    }

    fn records(&self, old: &Record, new: &Record) -> Vec<Drifted> {
        let mut drifted: Vec<Drifted> =
            old.homebrew.iter().flat_map(|(key, was)| self.row(was, new.homebrew.get(key))).collect();
        for name in old.outcomes.keys().chain(new.outcomes.keys().filter(|name| !old.outcomes.contains_key(*name))) {
            // An outcome that one side lacks has a chance of 0 there.
            let [(was, old_kind), (now, new_kind)] = [old, new]
                .map(|side| side.outcomes.get(name).map_or((Saved::Exact(0.0), None), |each| (each.p, each.kind)));
            if let Some((from, to)) = old_kind.zip(new_kind).filter(|(from, to)| from != to) {
                drifted.push(self.drifted(Figure::Kind(name.clone(), from, to), was, Some(now), f64::INFINITY));
            }
            let is_disaster = new_kind.or(old_kind) == Some(Kind::Disaster);
            drifted.extend(
                self.number(Figure::Chance(name.clone()), was, now).map(|moved| Drifted { is_disaster, ..moved }),
            );
        }
        for (name, was) in &old.metrics {
            let mean = Figure::Mean(name.clone());
            drifted.extend(match new.metrics.get(name) {
                Some(now) => self.number(mean, was.mean, now.mean).or_else(|| self.spread(name, was, now)),
                None => Some(self.drifted(mean, was.mean, None, f64::INFINITY)),
            });
        }
        drifted
    }
}

impl Baseline {
    /// How `now` differs from this. The tolerance is in points for a chance, and a share of the old value (or of 1, if
    /// that is more) for a mean or a spread.
    pub fn drift(&self, now: &Self, tolerance: f64) -> Drift {
        let figures: usize = self.results.values().map(|old| old.outcomes.len() + 2 * old.metrics.len()).sum();
        let stretch = Confidence::erring(CHANCE_OF_ERROR / figures.max(1) as f64).0 / Confidence::usual().0;
        let key = |(name, record): (&String, &Record)| ResultKey { name: name.clone(), path: record.path.clone() };
        let new = now.results.iter().filter(|(name, _)| !self.results.contains_key(*name)).map(key);
        let mut drift = Drift { new: new.collect(), ..Drift::default() };
        for (name, old) in &self.results {
            let comparer = Comparer { key: key((name, old)), tolerance, stretch };
            match now.results.get(name) {
                Some(new) => {
                    drift.drifted.extend(comparer.records(old, new));
                    let causes = old.choices.iter().zip(&new.choices).flat_map(|(old, new)| new.alterations_from(old));
                    drift.causes.entry(old.path.clone()).or_default().extend(causes);
                    let rows =
                        new.homebrew.keys().filter(|row| self.knows_homebrew() && !old.homebrew.contains_key(*row));
                    drift
                        .new
                        .extend(rows.map(|row| ResultKey { name: format!("{name}: {row}"), path: old.path.clone() }));
                    drift.compared.push(comparer.key);
                }
                None => drift.gone.push(comparer.key),
            }
        }
        drift.drifted.sort_by(|a, b| b.size.total_cmp(&a.size));
        drift
    }
}
