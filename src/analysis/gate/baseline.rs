//! A saved record of results, and its file.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use crate::analysis::{BalanceRow, CellOdds, Distribution, Estimate, Odds, Results, Verdict, Weighed};
use crate::games::Choices;
use crate::problem::{Problem, Result};
use crate::scenario::Label;
use crate::terms::Kind;

const VERSION: u32 = 2;

/// The digits that are saved. They are few enough that the order of a sum never shows in a diff.
const DIGITS: usize = 10;

/// A metric's trials are put in order and cut at these shares; the mean of each slice records its spread.
pub(super) const SLICES: [f64; 13] = [0.0, 0.001, 0.01, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.99, 0.999, 1.0];

/// Between a result's path and its label in a key.
const SEPARATOR: &str = " | ";

/// An exact figure, or a simulated one between the ends of its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Saved {
    Exact(f64),
    Simulated { value: f64, low: f64, high: f64, trials: u64 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedOutcome {
    /// Format 1 has none.
    pub kind: Option<Kind>,
    pub p: Saved,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedMetric {
    pub mean: Saved,
    /// The mean of each slice; empty if it has only one value. Format 1 has none.
    pub slices: Option<Vec<f64>>,
    /// How far noise may have moved those.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub blur: f64,
}

/// A homebrew row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedRow {
    pub row: String,
    pub verdict: Verdict,
    pub advantage: Option<Saved>,
    pub success: Option<Saved>,
}

/// What is kept of one cell.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub path: String,
    /// Format 1 has none.
    #[serde(serialize_with = "on_one_line")]
    pub choices: Option<Choices>,
    /// By table and row.
    #[serde(default, serialize_with = "a_line_each", skip_serializing_if = "BTreeMap::is_empty")]
    pub homebrew: BTreeMap<String, SavedRow>,
    #[serde(serialize_with = "a_line_each")]
    pub outcomes: BTreeMap<String, SavedOutcome>,
    #[serde(serialize_with = "a_line_each")]
    pub metrics: BTreeMap<String, SavedMetric>,
}

/// The figures of each cell that the rules allow, by its path and label.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    craftodds_baseline: u32,
    pub(super) results: BTreeMap<String, Record>,
}

/// Which result of a baseline.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ResultKey {
    /// Its path and label.
    pub name: String,
    pub path: String,
}

impl ResultKey {
    /// What tells it from the other results of its file.
    pub fn label(&self) -> &str {
        self.name.get(self.path.len() + SEPARATOR.len()..).unwrap_or_default()
    }
}

fn is_zero(number: &f64) -> bool {
    *number == 0.0
}

/// Keeps a file short, and a changed figure to one line of a diff.
fn a_line_each<S: Serializer>(map: &BTreeMap<String, impl Serialize>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(map.iter().map(|(name, entry)| (name, serde_json::value::to_raw_value(entry).ok())))
}

fn on_one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::value::to_raw_value(value).ok().serialize(serializer)
}

fn rounded(number: f64) -> f64 {
    format!("{:.*e}", DIGITS - 1, number.clamp(-1e300, 1e300)).parse().unwrap_or(number)
}

impl Saved {
    fn of(Estimate { value, low, high, trials }: Estimate) -> Self {
        let [value, low, high] = [value, low, high].map(rounded);
        trials.map_or(Self::Exact(value), |trials| Self::Simulated { value, low, high, trials })
    }

    /// With its interval stretched by a factor.
    pub fn estimate(self, stretch: f64) -> Estimate {
        match self {
            Self::Exact(value) => Estimate::exact(value),
            Self::Simulated { value, low, high, trials } => Estimate {
                value,
                low: value - (value - low) * stretch,
                high: value + (high - value) * stretch,
                trials: Some(trials),
            },
        }
    }
}

impl SavedMetric {
    fn of(all: &Distribution) -> Option<Self> {
        let slices = if all.only_value().is_some() { Vec::new() } else { all.slices(&SLICES) };
        let slices = Some(slices.into_iter().map(rounded).collect());
        Some(Self { mean: Saved::of(all.mean()?), slices, blur: rounded(all.blur()) })
    }
}

impl SavedRow {
    fn of(row: &BalanceRow) -> Option<Self> {
        let (judgement, success) =
            (row.judgement.as_ref()?, row.measures.as_ref().ok().and_then(|all| all[0].estimate()));
        let [advantage, success] = [judgement.advantage, success].map(|figure| figure.map(Saved::of));
        Some(Self { row: row.row.clone(), verdict: judgement.verdict, advantage, success })
    }
}

impl Record {
    fn of(cell: &CellOdds, odds: &Odds) -> Self {
        let outcomes = odds.outcomes.iter().filter(|each| each.is_possible).map(|each| {
            (each.outcome.name.to_string(), SavedOutcome { kind: Some(each.outcome.kind), p: Saved::of(each.chance) })
        });
        let metrics =
            odds.metrics.iter().filter_map(|each| Some((each.metric.name.to_string(), SavedMetric::of(&each.all)?)));
        let choices = cell.setup().map(|setup| setup.choices());
        Self {
            path: cell.path.clone(),
            choices,
            homebrew: BTreeMap::new(),
            outcomes: outcomes.collect(),
            metrics: metrics.collect(),
        }
    }

    /// Format 1 keeps only chances and means, each under the text of its question.
    fn from_format_1(key: &str, figures: BTreeMap<String, Saved>) -> Self {
        let mut record = Self { path: key.split(SEPARATOR).next().unwrap_or(key).to_owned(), ..Self::default() };
        for (question, figure) in figures {
            match question.trim_end_matches(')').split_once('(') {
                Some(("P", name)) => drop(record.outcomes.insert(name.into(), SavedOutcome { kind: None, p: figure })),
                Some((_, name)) => {
                    record.metrics.insert(name.into(), SavedMetric { mean: figure, slices: None, blur: 0.0 });
                }
                None => {}
            }
        }
        record
    }
}

/// The order of the keys under `[vary]` is no part of what a cell is.
fn key(path: &str, label: &Label) -> String {
    let mut label = label.clone();
    label.varied.sort_by(|a, b| a.0.cmp(&b.0));
    if label == Label::default() { path.to_owned() } else { format!("{path}{SEPARATOR}{label}") }
}

#[derive(Deserialize)]
struct Header {
    craftodds_baseline: u32,
}

impl Baseline {
    pub(crate) fn of(scenarios: &[(Results, Weighed)]) -> Self {
        let record = |(results, cell): (&Results, &CellOdds)| {
            Some((
                key(&cell.path, &cell.label),
                Record::of(cell, results.whole(cell).as_ref().or(cell.odds.as_ref().ok())?),
            ))
        };
        let cells =
            scenarios.par_iter().flat_map(|(results, _)| results.cells.par_iter().map(move |cell| (results, cell)));
        let mut results: BTreeMap<_, _> = cells.filter_map(record).collect();
        for balance in scenarios.iter().flat_map(|(_, weighed)| weighed.all()) {
            for (crafter, row) in
                balance.crafters.iter().flat_map(|crafter| crafter.rows.iter().map(move |row| (crafter, row)))
            {
                let blank = || Record { path: balance.path.clone(), ..Record::default() };
                let record = results.entry(key(&balance.path, &crafter.label)).or_insert_with(blank);
                let name =
                    balance.table.as_ref().map_or(row.row.clone(), |table| format!("{}.{}", table.name, row.row));
                record.homebrew.extend(SavedRow::of(row).map(|saved| (name, saved)));
            }
        }
        Self { craftodds_baseline: VERSION, results }
    }

    /// Whether it is of a format that holds homebrew rows.
    pub(super) fn knows_homebrew(&self) -> bool {
        self.craftodds_baseline > 1
    }

    /// Whether text is a baseline, or starts as one does and has been damaged since, as by a merge.
    pub(crate) fn is_one(text: &str) -> bool {
        let opening: String = text.chars().filter(|letter| !letter.is_whitespace()).take(40).collect();
        let rest = opening.strip_prefix("{\"craftodds_baseline\":");
        rest.is_some_and(|rest| {
            rest.trim_start_matches(|letter: char| letter.is_ascii_digit()).starts_with(",\"results\"")
        }) || Self::parse("", text).is_ok()
    }

    /// Reads one of any format. `name` is what an error calls it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Format1 {
            results: BTreeMap<String, BTreeMap<String, Saved>>,
        }
        let unreadable = |error| {
            Problem::new(format!("{name} is not a baseline: {error}")).remedy("save one with `--save-baseline`")
        };
        match serde_json::from_str::<Header>(text).map_err(unreadable)?.craftodds_baseline {
            VERSION => Ok(serde_json::from_str(text).map_err(unreadable)?),
            1 => {
                let results = serde_json::from_str::<Format1>(text).map_err(unreadable)?.results.into_iter();
                let results = results.map(|(key, figures)| (key.clone(), Record::from_format_1(&key, figures)));
                Ok(Self { craftodds_baseline: 1, results: results.collect() })
            }
            version => {
                let message =
                    format!("{name} is a baseline of format {version}, and this craftodds reads up to {VERSION}");
                Err(Problem::new(message).remedy("upgrade craftodds").into())
            }
        }
    }

    /// As `--save-baseline` writes it.
    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}
