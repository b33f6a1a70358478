//! Results as tidy CSV: a header, one observation a row, and a column for each varied key.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use crate::analysis::plan::Plan;
use crate::analysis::{
    Answer, Balance, Basis, CellOdds, Difference, Distribution, Estimate, Odds, Pricing, Results, Sensitivity, Solution,
};
use crate::games::Value;
use crate::procedure::Kind;
use crate::scenario::Label;
use crate::words::{inert, printable};

/// The results whose rows are written side by side, on all cores, before they join the table.
const AT_ONCE: usize = 256;

/// A cell, safe for a spreadsheet to open.
#[derive(Clone, Default)]
struct Field(String);

impl From<&str> for Field {
    /// Text that a spreadsheet would take for a formula gets an apostrophe before it.
    fn from(text: &str) -> Self {
        let text = inert(&printable(text)).into_owned();
        Self(if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text })
    }
}

impl From<Option<f64>> for Field {
    fn from(number: Option<f64>) -> Self {
        let finite = number.filter(|number| number.is_finite());
        Self(finite.map_or_else(String::new, |number| {
            if number != 0.0 && number.abs() < 1e-6 { format!("{number:e}") } else { number.to_string() }
        }))
    }
}

impl From<&Value> for Field {
    fn from(value: &Value) -> Self {
        if let Value::Number(number) = value { Self(number.to_string()) } else { value.to_string().as_str().into() }
    }
}

fn figure(estimate: Option<Estimate>) -> [Field; 3] {
    let Some(Estimate { value, low, high, .. }) = estimate else { return Default::default() };
    let written = Field::from(Some(value));
    let [low, high] = [low, high].map(|end| if end == value { written.clone() } else { Some(end).into() });
    [written, low, high]
}

/// The word that JSON uses for a value.
fn word(value: impl serde::Serialize) -> Field {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

/// A table whose first columns say which cell each row is of.
struct Sheet {
    writer: csv::Writer<Vec<u8>>,
    has_characters: bool,
    has_variants: bool,
    varied: IndexSet<String>,
    head: Vec<Field>,
}

impl Sheet {
    fn new<'a>(labels: impl Iterator<Item = &'a Label> + Clone, columns: &[&str]) -> Self {
        let (has_characters, has_variants) = (
            labels.clone().any(|label| label.character.is_some()),
            labels.clone().any(|label| label.variant.is_some()),
        );
        let varied: IndexSet<String> = labels.flat_map(|label| &label.varied).map(|(key, _)| key.clone()).collect();
        let mut first = vec!["title", "attempt"];
        first.extend(has_characters.then_some("character").into_iter().chain(has_variants.then_some("variant")));
        let last = [&["method", "trials"], columns].concat();
        let is_taken = |key: &str| first.contains(&key) || last.contains(&key);
        let keys: Vec<String> =
            varied.iter().map(|key| if is_taken(key) { format!("inputs.{key}") } else { key.clone() }).collect();
        let mut sheet = Self {
            writer: csv::Writer::from_writer(Vec::new()),
            has_characters,
            has_variants,
            varied,
            head: Vec::new(),
        };
        sheet.row(
            first.iter().copied().chain(keys.iter().map(String::as_str)).chain(last.iter().copied()).map(Field::from),
        );
        sheet
    }

    /// Says which cell the next rows are of.
    fn start(&mut self, title: &str, attempt: &str, label: &Label, basis: Option<Basis>) {
        self.head = vec![title.into(), attempt.into()];
        for (is_shown, name) in [(self.has_characters, &label.character), (self.has_variants, &label.variant)] {
            self.head.extend(is_shown.then(|| name.as_deref().unwrap_or_default().into()));
        }
        let value_of = |key: &String| {
            label.varied.iter().find(|(own, _)| own == key).map(|(_, value)| value.into()).unwrap_or_default()
        };
        self.head.extend(self.varied.iter().map(value_of));
        self.head.extend([
            basis.map_or("", Basis::method).into(),
            basis.and_then(Basis::trials).map(|trials| trials as f64).into(),
        ]);
    }

    fn row(&mut self, fields: impl IntoIterator<Item = Field>) {
        self.head.iter().try_for_each(|field| self.writer.write_field(&field.0)).expect("memory takes any write");
        self.writer.write_record(fields.into_iter().map(|field| field.0)).expect("every row has the header's length");
    }

    /// A sheet for more rows of the same table.
    fn continued(&self) -> Self {
        Self { writer: csv::Writer::from_writer(Vec::new()), varied: self.varied.clone(), head: Vec::new(), ..*self }
    }

    fn text(self) -> String {
        String::from_utf8(self.writer.into_inner().expect("memory takes any write")).expect("every field is text")
    }
}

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

type Rows = for<'a> fn(&'a CellOdds, &'a Odds) -> Vec<Observation<'a>>;

/// `columns` name the observation's fields, with an empty name for each that is left out.
fn table(results: &Results, columns: [&str; 7], parts: &[Rows]) -> String {
    let shown: Vec<&str> = columns.into_iter().filter(|name| !name.is_empty()).chain(["refused"]).collect();
    let header = Sheet::new(results.cells.iter().map(|cell| &cell.label), &shown);
    let blank = header.continued();
    let rows_of = |cell: &CellOdds| {
        let mut sheet = blank.continued();
        sheet.start(&cell.title, &cell.attempt, &cell.label, cell.odds.as_ref().ok().map(|odds| odds.basis));
        match &cell.odds {
            Err(refusal) => sheet
                .row(vec![Field::default(); shown.len() - 1].into_iter().chain([refusal.summary().as_str().into()])),
            Ok(odds) => parts.iter().flat_map(|rows| rows(cell, odds)).for_each(|observation| {
                let fields = observation.fields().zip(columns).filter(|(_, name)| !name.is_empty());
                sheet.row(fields.map(|(field, _)| field).chain([Field::default()]));
            }),
        }
        sheet.text()
    };
    let mut text = header.text();
    for cells in results.cells.chunks(AT_ONCE) {
        text.extend(cells.par_iter().map(rows_of).collect::<Vec<_>>());
    }
    text
}

/// A row for each result and a column for each figure.
pub fn wide(results: &Results) -> String {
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
    let rows: Vec<_> =
        results.cells.par_iter().map(|cell| cell.odds.as_ref().map(figures).unwrap_or_default()).collect();
    let names: IndexSet<&str> = rows.iter().flat_map(IndexMap::keys).map(String::as_str).collect();
    let mut sheet = Sheet::new(
        results.cells.iter().map(|cell| &cell.label),
        &names.iter().copied().chain(["refused"]).collect::<Vec<_>>(),
    );
    for (cell, row) in results.cells.iter().zip(&rows) {
        sheet.start(&cell.title, &cell.attempt, &cell.label, cell.odds.as_ref().ok().map(|odds| odds.basis));
        let refused = cell.odds.as_ref().err().map(|refusal| refusal.summary()).unwrap_or_default();
        sheet.row(names.iter().map(|name| row.get(*name).copied().flatten().into()).chain([refused.as_str().into()]));
    }
    sheet.text()
}

/// The files of a report, by name.
pub fn files(results: &Results) -> [(&'static str, String); 4] {
    [
        ("wide.csv", wide(results)),
        ("outcomes.csv", table(results, ["outcome", "kind", "", "", "p", "low", "high"], &[outcome_rows])),
        (
            "distributions.csv",
            table(results, ["metric", "given", "", "value", "p", "low", "high"], &[distribution_rows]),
        ),
        ("summary.csv", table(results, ["metric", "given", "statistic", "", "value", "low", "high"], &[summary_rows])),
    ]
}

/// All that those files hold, as one table.
pub fn results(results: &Results) -> String {
    table(
        results,
        ["name", "of", "statistic", "at", "value", "low", "high"],
        &[outcome_rows, summary_rows, distribution_rows],
    )
}

fn answer(answer: Option<&Answer>) -> impl Iterator<Item = Field> + use<> {
    let question = answer.map_or("", |answer| &answer.question).into();
    std::iter::once(question).chain(figure(answer.and_then(Answer::estimate)))
}

fn difference(difference: Option<&Difference>) -> impl Iterator<Item = Field> + use<> {
    figure(difference.and_then(|difference| difference.change))
        .into_iter()
        .chain([word(difference.map(|difference| difference.direction))])
}

const ANSWER: [&str; 4] = ["question", "value", "low", "high"];
const DIFFERENCE: [&str; 4] = ["difference", "difference_low", "difference_high", "direction"];

pub fn sensitivity(all: &[Sensitivity]) -> String {
    let mut sheet =
        Sheet::new(all.iter().map(|each| &each.label), &[["key", "group", "from", "to"], ANSWER, DIFFERENCE].concat());
    for result in all {
        sheet.start(&result.title, &result.attempt, &result.label, Some(result.basis));
        sheet.row(vec![Field::default(); 4].into_iter().chain(answer(Some(&result.base))).chain(difference(None)));
        for change in &result.changes {
            let what = [
                change.key.to_string().as_str().into(),
                word(change.group),
                (&change.from).into(),
                (&change.to).into(),
            ];
            sheet.row(
                what.into_iter()
                    .chain(answer(Some(&change.difference.answer)))
                    .chain(difference(Some(&change.difference))),
            );
        }
    }
    sheet.text()
}

pub fn solutions(all: &[Solution]) -> String {
    // Of several keys, each has a column of its own too.
    let keys = all.first().map(|first| &first.keys[..]).filter(|keys| keys.len() > 1).unwrap_or_default();
    let own: Vec<String> = keys.iter().map(|key| format!("tried.{key}")).collect();
    let own: Vec<&str> = own.iter().map(String::as_str).collect();
    let columns = [&["key", "tried"][..], &own, &["is_answer"], &ANSWER, &["refused"]].concat();
    let mut sheet = Sheet::new(all.iter().map(|each| &each.label), &columns);
    for solution in all {
        sheet.start(&solution.title, &solution.attempt, &solution.label, Some(solution.basis));
        for candidate in &solution.candidates {
            let mut what: Vec<Field> = vec![solution.keys.join(",").as_str().into()];
            what.extend((!keys.is_empty()).then(|| (&Value::List(candidate.values.clone())).into()));
            what.extend(candidate.values.iter().chain([&Value::Flag(candidate.is_answer)]).map(Field::from));
            let what = || what.iter().cloned();
            match &candidate.found {
                Ok(found) => found
                    .answers()
                    .for_each(|each| sheet.row(what().chain(answer(Some(each))).chain([Field::default()]))),
                Err(reason) => sheet.row(what().chain(answer(None)).chain([reason.as_str().into()])),
            }
        }
    }
    sheet.text()
}

pub fn balance(all: &[Balance]) -> String {
    let columns =
        [&["row", "price", "verdict", "against"][..], &ANSWER, &DIFFERENCE, &["refused", "advantage", "break_even"]]
            .concat();
    let crafters = || all.iter().flat_map(|balance| balance.crafters.iter().map(move |crafter| (balance, crafter)));
    let mut sheet = Sheet::new(crafters().map(|(_, crafter)| &crafter.label), &columns);
    for (balance, crafter) in crafters() {
        sheet.start(&balance.title, &balance.attempt, &crafter.label, Some(crafter.basis));
        for row in &crafter.rows {
            let judgement = row.judgement.as_ref();
            let against = judgement.map_or("", |judgement| &judgement.against).into();
            let price = row.price.as_ref().map(Field::from).unwrap_or_default();
            let what = [row.row.as_str().into(), price, word(judgement.map(|judgement| judgement.verdict)), against];
            let is_first = |pricing: &&Pricing| {
                balance.table.as_ref().is_some_and(|table| table.columns[0].name == pricing.column)
            };
            let break_even = judgement.and_then(|judgement| judgement.prices.iter().find(is_first)?.break_even);
            let last = [judgement.and_then(|judgement| judgement.advantage).map(|over| over.value), break_even]
                .map(Field::from);
            match &row.measures {
                Err(refusal) => sheet.row(
                    what.into_iter()
                        .chain(answer(None))
                        .chain(difference(None))
                        .chain([refusal.summary().as_str().into()])
                        .chain(last),
                ),
                Ok(measures) => {
                    for (index, measure) in measures.iter().enumerate() {
                        let moved = difference(judgement.and_then(|judgement| judgement.differences.get(index)));
                        sheet.row(
                            what.clone()
                                .into_iter()
                                .chain(answer(Some(measure)))
                                .chain(moved)
                                .chain([Field::default()])
                                .chain(last.clone()),
                        );
                    }
                }
            }
        }
    }
    sheet.text()
}

/// The full table of best play: a row for each situation that it comes to.
pub fn plans(all: &[Plan]) -> String {
    let sights = all.iter().flat_map(|plan| &plan.decisions).flat_map(|choices| &choices.shown);
    let names: IndexSet<&str> = sights.map(super::view::plan::sight_name).collect();
    let columns: Vec<&str> =
        ["occasion", "decision", "choice", "visits", "gain"].into_iter().chain(names.iter().copied()).collect();
    let mut sheet = Sheet::new(all.iter().map(|plan| &plan.label), &columns);
    for plan in all {
        sheet.start(&plan.title, &plan.attempt, &plan.label, Some(Basis::Exact));
        for choices in &plan.decisions {
            let at = |name: &&str| choices.shown.iter().position(|sight| super::view::plan::sight_name(sight) == *name);
            let positions: Vec<Option<usize>> = names.iter().map(at).collect();
            for met in &choices.table {
                let what = [choices.point.occasion.as_str().into(), (&*choices.point.decision.name).into()];
                let numbers = [Some(met.taken.into()), Some(met.visits), Some(met.gain)]
                    .into_iter()
                    .chain(positions.iter().map(|at| Some(met.seen[(*at)?].into())));
                sheet.row(what.into_iter().chain(numbers.map(Field::from)));
            }
        }
    }
    sheet.text()
}

/// With the byte-order mark without which Excel misreads accents.
pub fn as_a_file(table: &str) -> String {
    format!("\u{FEFF}{table}")
}
