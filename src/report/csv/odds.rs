//! The CSV of `run` and `report`.

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::sheet::{Field, Sheet, figure};
use crate::analysis::{CellOdds, Distribution, Estimate, Odds, Results};
use crate::report::view::in_force::manner;
use crate::report::view::odds::chosen;
use crate::terms::Kind;

/// One figure about a cell.
struct Observation<'a> {
    /// An outcome, a metric or a question.
    name: &'a str,
    /// An outcome's kind, or the trials that a metric is taken over.
    qualifier: &'a str,
    statistic: &'static str,
    /// For a distribution, the metric's value.
    at: Option<i32>,
    estimate: Option<Estimate>,
}

impl<'a> Observation<'a> {
    fn new(name: &'a str, qualifier: &'a str, statistic: &'static str, estimate: Option<Estimate>) -> Self {
        Self { name, qualifier, statistic, at: None, estimate }
    }

    fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        let at = Field(self.at.map(|at| at.to_string()).unwrap_or_default());
        [self.name.into(), self.qualifier.into(), self.statistic.into(), at].into_iter().chain(figure(self.estimate))
    }
}

fn each_distribution(odds: &Odds) -> impl Iterator<Item = (&str, &'static str, &Distribution)> {
    odds.metrics.iter().flat_map(|each| {
        let given_success = each.given_success.iter().map(|given| (&*each.metric.name, "success", given));
        std::iter::once((&*each.metric.name, "all", &each.all)).chain(given_success)
    })
}

fn outcome_rows<'a>(_: &'a CellOdds, odds: &'a Odds) -> Vec<Observation<'a>> {
    odds.outcomes
        .iter()
        .map(|each| Observation::new(&each.outcome.name, each.outcome.kind.name(), "outcome", Some(each.chance)))
        .collect()
}

fn distribution_rows<'a>(_: &'a CellOdds, odds: &'a Odds) -> Vec<Observation<'a>> {
    let rows = each_distribution(odds).flat_map(|(name, given, distribution)| {
        distribution.chances().map(move |(value, chance)| Observation {
            at: Some(value),
            ..Observation::new(name, given, "chance", Some(chance))
        })
    });
    rows.collect()
}

fn summary_rows<'a>(cell: &'a CellOdds, odds: &'a Odds) -> Vec<Observation<'a>> {
    let metrics = each_distribution(odds).flat_map(|(name, given, of)| {
        let figures = [
            ("mean", of.mean()),
            ("p10", of.percentile(0.1)),
            ("median", of.percentile(0.5)),
            ("p90", of.percentile(0.9)),
        ];
        figures.map(|(statistic, estimate)| Observation::new(name, given, statistic, estimate))
    });
    let answers = odds.answers.iter().map(|answer| Observation::new(&answer.question, "", "answer", answer.estimate()));
    let differences = cell.differences.iter().map(|each| {
        Observation::new(&each.answer.question, "", if each.has_moved() { "difference" } else { "tie" }, each.change)
    });
    metrics.chain(answers).chain(differences).collect()
}

/// The last columns, each of which is there only if some result needs it.
///
/// `rows_used` says which of a table's rows the odds are for, where homebrew rows are left unused. `play` says how
/// decisions were made, where habit has had to stand in for best play.
struct Remarks<'a> {
    /// By scenario and variant.
    rows_used: IndexMap<(&'a str, String), String>,
    tells_play: bool,
}

impl<'a> Remarks<'a> {
    fn of(results: &'a Results) -> Self {
        let mut rows_used = IndexMap::new();
        for cell in results.cells.iter().filter(|cell| cell.odds.is_ok()) {
            rows_used.entry((&*cell.path, cell.label.name())).or_insert_with(|| {
                let rows = chosen::rows(cell).into_iter().map(|each| format!("{}.{}", each.table, each.row));
                rows.collect::<Vec<_>>().join(" ")
            });
        }
        if rows_used.values().all(String::is_empty) {
            rows_used.clear();
        }
        Self { rows_used, tells_play: results.cells.iter().any(CellOdds::stands_in_for_best_play) }
    }

    fn after<'b>(&self, columns: &[&'b str]) -> Vec<&'b str> {
        let mut columns = columns.to_vec();
        columns.extend((!self.rows_used.is_empty()).then_some("rows_used"));
        columns.extend(self.tells_play.then_some("play"));
        columns
    }

    fn fields(&self, cell: &'a CellOdds) -> Vec<Field> {
        let mut fields = Vec::new();
        if !self.rows_used.is_empty() {
            fields.push(self.rows_used.get(&(&*cell.path, cell.label.name())).map_or("", String::as_str).into());
        }
        if self.tells_play {
            fields.push(cell.played().map(manner).unwrap_or_default().as_str().into());
        }
        fields
    }
}

type Rows = for<'a> fn(&'a CellOdds, &'a Odds) -> Vec<Observation<'a>>;

/// `columns` name the observation's fields, with an empty name for each that is left out. The `last` rows list values.
fn table(
    results: &Results,
    columns: [&str; 7],
    first: &[Rows],
    last: Option<Rows>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let shown: Vec<&str> = columns.into_iter().filter(|name| !name.is_empty()).chain(["refused"]).collect();
    let remarks = Remarks::of(results);
    let header = Sheet::new(results.cells.iter().map(|cell| &cell.label), &remarks.after(&shown));
    let blank = header.continued();
    let rows_of = |cell: &CellOdds| {
        let whole = last.and_then(|_| results.whole(cell));
        let mut sheet = blank.continued();
        sheet.end_with(remarks.fields(cell));
        sheet.start(&cell.title, &cell.attempt, &cell.label, cell.odds.as_ref().ok().map(|odds| odds.basis));
        match &cell.odds {
            Err(refusal) => sheet
                .row(vec![Field::default(); shown.len() - 1].into_iter().chain([refusal.summary().as_str().into()])),
            Ok(odds) => first.iter().chain(&last).flat_map(|rows| rows(cell, whole.as_ref().unwrap_or(odds))).for_each(
                |observation| {
                    let fields = observation.fields().zip(columns).filter(|(_, name)| !name.is_empty());
                    sheet.row(fields.map(|(field, _)| field).chain([Field::default()]));
                },
            ),
        }
        sheet.text()
    };
    out.write_all(header.text().as_bytes())?;
    let mut texts = results.batches().flat_map(|cells| cells.par_iter().map(rows_of).collect::<Vec<_>>());
    texts.try_for_each(|text| out.write_all(text.as_bytes()))
}

/// A row for each result and a column for each figure.
pub fn wide(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let figures = |odds: &Odds| {
        let kinds = Kind::ALL.map(|kind| (format!("P({})", kind.name()), Some(odds.share_of(kind))));
        let outcomes = odds.outcomes[1..]
            .iter()
            .map(|each| (format!("P(outcome.{})", each.outcome.name), Some(each.chance.value)));
        let mut figures: IndexMap<String, Option<f64>> = kinds.into_iter().chain(outcomes).collect();
        for each in &odds.metrics {
            for (given, of) in
                [("", &each.all)].into_iter().chain(each.given_success.iter().map(|of| (" given success", of)))
            {
                let statistics = [("mean", of.mean()), ("median", of.percentile(0.5)), ("p90", of.percentile(0.9))];
                figures.extend(statistics.map(|(name, found)| {
                    (format!("{name}({}{given})", each.metric.name), found.map(|found| found.value))
                }));
            }
        }
        figures.extend(
            odds.answers.iter().map(|answer| (answer.question.clone(), answer.estimate().map(|found| found.value))),
        );
        figures
    };
    let row = |cell: &CellOdds| cell.odds.as_ref().map(figures).unwrap_or_default();
    let rows = || results.batches().flat_map(|cells| cells.par_iter().map(row).collect::<Vec<_>>());
    let names: IndexSet<String> = rows().flat_map(IndexMap::into_keys).collect();
    let columns: Vec<&str> = names.iter().map(String::as_str).chain(["refused"]).collect();
    let remarks = Remarks::of(results);
    let mut sheet = Sheet::new(results.cells.iter().map(|cell| &cell.label), &remarks.after(&columns));
    for (cell, row) in results.cells.iter().zip(rows()) {
        sheet.end_with(remarks.fields(cell));
        sheet.start(&cell.title, &cell.attempt, &cell.label, cell.odds.as_ref().ok().map(|odds| odds.basis));
        let refused = cell.odds.as_ref().err().map(|refusal| refusal.summary()).unwrap_or_default();
        sheet.row(names.iter().map(|name| row.get(name).copied().flatten().into()).chain([refused.as_str().into()]));
    }
    out.write_all(sheet.text().as_bytes())
}

type Writer = fn(&Results, &mut dyn Write) -> io::Result<()>;

pub const WIDE: &str = "";
pub const DISTRIBUTIONS: &str = "-distributions";

/// The files of a report, each by what follows its scenario's name in its own.
pub const FILES: [(&str, Writer); 4] = [
    (WIDE, wide),
    ("-outcomes", |results, out| {
        table(results, ["outcome", "kind", "", "", "p", "low", "high"], &[outcome_rows], None, out)
    }),
    (DISTRIBUTIONS, |results, out| {
        table(results, ["metric", "given", "", "value", "p", "low", "high"], &[], Some(distribution_rows), out)
    }),
    ("-summary", |results, out| {
        table(results, ["metric", "given", "statistic", "", "value", "low", "high"], &[summary_rows], None, out)
    }),
];

/// All that those files hold, as one table.
pub fn results(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let columns = ["name", "of", "statistic", "at", "value", "low", "high"];
    table(results, columns, &[outcome_rows, summary_rows], Some(distribution_rows), out)
}
