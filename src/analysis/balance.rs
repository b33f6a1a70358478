//! Is my homebrew fairly priced? Runs every row of a table, and holds each homebrew row against its model.

use serde::Serialize;

use super::estimate::Confidence;
use super::evaluate::{Request, Scope, evaluate};
use super::{Answer, Basis, Difference, Options, allowed, each};
use crate::games::{Attempt, Cell as TableCell, Row, Shape, Table, Value, Values};
use crate::problem::{Error, Problem, Result};
use crate::procedure::{Kind, Role};
use crate::scenario::{Cell, Key, Label, Scenario};
use crate::words::{canonical, suggestion};

/// How far past the table's own prices a fair one is looked for, and the most prices tried.
const PRICES_BEYOND: i32 = 6;
const MOST_PRICES: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// No worse on any measure, and better on one.
    TooStrong,
    /// No better on any, and worse on one.
    TooWeak,
    Even,
    TradeOff,
}

#[derive(Debug, Clone)]
pub struct Judgement {
    pub against: String,
    pub verdict: Verdict,
    pub differences: Vec<Difference>,
    /// The verdict at each price tried, in rising order.
    pub prices: Vec<(i32, Verdict)>,
}

impl Judgement {
    /// The prices at which the row would be neither too strong nor too weak.
    pub fn fair_prices(&self) -> Vec<i32> {
        self.prices
            .iter()
            .filter(|(_, verdict)| matches!(verdict, Verdict::Even | Verdict::TradeOff))
            .map(|(price, _)| *price)
            .collect()
    }
}

#[derive(Debug, Clone)]
pub struct BalanceRow {
    pub row: String,
    pub is_homebrew: bool,
    /// Its cell in the table's first column.
    pub price: Value,
    /// Success, disasters and each role's mean over all trials; or why the row can't be used here.
    pub measures: Result<Vec<Answer>>,
    pub judgement: Option<Judgement>,
}

#[derive(Debug, Clone)]
pub struct Balance {
    pub title: String,
    pub attempt: &'static str,
    pub label: Label,
    pub basis: Basis,
    pub table: &'static Table,
    pub rows: Vec<BalanceRow>,
    /// The positions among the measures of what a row gains, and of what it pays.
    pub axes: (usize, Option<usize>),
}

/// Whether a value of this shape names rows of the table.
fn picks(shape: &Shape, table: &Table) -> bool {
    match shape {
        Shape::Row(own) | Shape::Level(own) => own.name == table.name,
        Shape::List { of, .. } => picks(of, table),
        Shape::Record(fields) => fields.iter().any(|field| picks(&field.shape, table)),
        _ => false,
    }
}

/// The value with the row put in: for a list, in its first entry.
fn with_row(shape: &Shape, value: Option<&Value>, table: &Table, row: &Row) -> Value {
    match (shape, value) {
        (Shape::List { of, .. }, _) => {
            let mut entries = if let Some(Value::List(entries)) = value { entries.clone() } else { Vec::new() };
            let first = with_row(of, entries.first(), table, row);
            entries.splice(..entries.len().min(1), [first]);
            Value::List(entries)
        }
        (Shape::Record(fields), _) => {
            let mut values = value.and_then(Value::record).cloned().unwrap_or_default();
            if picks(&fields[0].shape, table) {
                // Another kind of entry keeps only the keys that its own row reads.
                values = Values(
                    values.0.into_iter().filter(|(key, value)| value.word().is_some() || row.reads(key)).collect(),
                );
            }
            let field = fields.iter().find(|field| picks(&field.shape, table)).unwrap_or(&fields[0]);
            values.0.insert(field.name.into(), Value::Word(row.name.to_string()));
            Value::Record(values)
        }
        _ => Value::Word(row.name.to_string()),
    }
}

/// The table of this name, if an input chooses among its rows.
fn balance_table(attempt: &Attempt, name: &str) -> Result<&'static Table, Problem> {
    let (name, chosen) = (canonical(name), || {
        attempt.tables.iter().filter(|table| attempt.all_inputs().any(|field| picks(&field.shape, table)))
    });
    chosen().find(|table| table.name == name).copied().ok_or_else(|| {
        let problem = Problem::new(format!("{} has no table `{name}` whose rows an input chooses among", attempt.name));
        match chosen().next() {
            Some(_) => problem.remedy(suggestion(&name, chosen().map(|table| table.name))),
            None => problem.remedy("compare designs with [[variant]] or [vary] and `craftodds run`"),
        }
    })
}

fn judge(measures: &[Answer], model: &[Answer], confidence: Confidence) -> (Verdict, Vec<Difference>) {
    let differences: Vec<Difference> =
        measures.iter().zip(model).map(|(own, model)| Difference::between(own.clone(), model, confidence)).collect();
    let any = |better: bool| differences.iter().any(|difference| difference.is_better() == Some(better));
    let verdict = match (any(true), any(false)) {
        (true, false) => Verdict::TooStrong,
        (false, true) => Verdict::TooWeak,
        (false, false) => Verdict::Even,
        (true, true) => Verdict::TradeOff,
    };
    (verdict, differences)
}

fn prices_to_try(table: &Table, rows: &[Row], row: &Row) -> Vec<i32> {
    let column = &table.columns[0];
    let known = || {
        rows.iter()
            .filter_map(|row| if let TableCell::Number(price) = row.cell(table, column) { Some(*price) } else { None })
    };
    let range = row.range(column);
    let low = known().min().unwrap_or(0).min(0).max(*range.start());
    let high = (known().max().unwrap_or(0) + PRICES_BEYOND).min(*range.end());
    let step =
        (0..).map(|power| 10_usize.pow(power)).find(|step| (high - low) as usize / step < MOST_PRICES).unwrap_or(1);
    (low..=high).step_by(step).collect()
}

/// What one row was found to do.
#[derive(Clone)]
struct Measured {
    basis: Basis,
    /// Success, disasters, and then each role's mean.
    measures: Vec<Answer>,
    has_potency: bool,
}

/// The gain is potency, or else success. What is paid is the first unwanted mean on which the rows differ.
fn axes(rows: &[Result<Measured>]) -> (usize, Option<usize>) {
    let Some(first) = rows.iter().flatten().next() else { return (0, None) };
    let differs = |at: &usize| {
        let mut values = rows.iter().flatten().filter_map(|row| row.measures[*at].estimate());
        values
            .next()
            .is_some_and(|first| values.any(|other| other.low > first.high + 1e-9 || other.high < first.low - 1e-9))
    };
    let paid = (2..first.measures.len())
        .filter(|&at| first.measures[at].better == Some(crate::procedure::Better::Less))
        .find(differs);
    (if first.has_potency { 2 } else { 0 }, paid)
}

struct Weighing<'a> {
    table: &'static Table,
    options: &'a Options,
    /// Whether to look for each homebrew row's fair prices.
    with_prices: bool,
    against: Option<String>,
}

impl Weighing<'_> {
    fn measure(&self, cell: &Cell) -> Result<Result<Measured>> {
        Ok(allowed(evaluate(cell, Request::of(Scope::Roles), self.options))?.map(|(_, odds)| {
            let mut measures = vec![odds.chance_of_kind(Kind::Success), odds.chance_of_kind(Kind::Disaster)];
            measures.extend(odds.roles().map(|metric| metric.mean_of_all()));
            Measured { basis: odds.basis, measures, has_potency: odds.role(Role::Potency).is_some() }
        }))
    }

    fn weigh(&self, scenario: &Scenario, cell: &Cell, key: &Key, shape: &Shape) -> Result<Balance> {
        let (table, (tables, settings)) = (self.table, cell.draft());
        let rows = tables.rows(table);
        let present = settings.iter().find(|(own, _)| own == key).map(|(_, value)| value);
        let using = |row: &Row| cell.with(key, &with_row(shape, present, table, row));
        let against = self.against.as_deref().map(|name| {
            Row::position(rows, &canonical(name)).ok_or_else(|| {
                let remedy = suggestion(&canonical(name), rows.iter().flat_map(Row::spellings));
                Problem::new(format!("the table `{}` has no row `{name}`", table.name)).remedy(remedy)
            })
        });
        let against = against.transpose()?;
        self.options.expect(rows.len());
        let measured = each(rows, |row| self.measure(&using(row)))?;
        let mut basis = measured.iter().flatten().fold(Basis::Exact, |basis, own| basis.with(own.basis));

        let model_of = |index: usize| {
            let row = &rows[index];
            let is_ours = row.is_homebrew || !row.changed.is_empty();
            let model = against.filter(|_| is_ours).or(row.like.as_deref().and_then(|like| Row::position(rows, like)));
            model.filter(|&model| model != index)
        };
        let measures = measured.iter().flatten().next().map_or(1, |first| first.measures.len());
        let confidence = Confidence::for_all(measures * (0..rows.len()).filter_map(model_of).count());
        let mut balance_rows = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let mut judgement = None;
            if let Some(model) = model_of(index)
                && let (Ok(own), Ok(theirs)) = (&measured[index], &measured[model])
            {
                let price_key = Key::new(&format!("tables.{}.{}.{}", table.name, row.name, table.columns[0].name));
                let tried = if self.with_prices { prices_to_try(table, rows, row) } else { Vec::new() };
                self.options.expect(tried.len());
                let repriced =
                    each(&tried, |&price| self.measure(&using(row).with(&price_key, &Value::Number(price))))?;
                basis = repriced.iter().flatten().fold(basis, |basis, own| basis.with(own.basis));
                let verdicts = tried
                    .into_iter()
                    .zip(repriced)
                    .filter_map(|(price, at)| Some((price, judge(&at.ok()?.measures, &theirs.measures, confidence).0)));
                let (verdict, differences) = judge(&own.measures, &theirs.measures, confidence);
                judgement = Some(Judgement {
                    against: rows[model].name.to_string(),
                    verdict,
                    differences,
                    prices: verdicts.collect(),
                });
            }
            balance_rows.push(BalanceRow {
                row: row.name.to_string(),
                is_homebrew: row.is_homebrew,
                price: match row.cell(table, &table.columns[0]) {
                    TableCell::Number(price) => Value::Number(*price),
                    formula => Value::Word(formula.to_string()),
                },
                measures: measured[index].clone().map(|own| own.measures),
                judgement,
            });
        }

        let (title, attempt, label) = (scenario.title.clone(), scenario.attempt.name, cell.label.clone());
        Ok(Balance { title, attempt, label, basis, table, rows: balance_rows, axes: axes(&measured) })
    }
}

/// One for each variant of the scenario, and each combination of what else it varies.
pub fn balance(
    scenario: &Scenario,
    table: &str,
    against: Option<&str>,
    with_prices: bool,
    options: &Options,
) -> Result<Vec<Balance>> {
    let table = balance_table(scenario.attempt, table)?;
    // An input of its own comes before a key inside a list, such as each effect's trigger.
    let fields = scenario.attempt.all_inputs().filter(|field| picks(&field.shape, table));
    let Some(field) = fields.min_by_key(|field| matches!(field.shape, Shape::List { .. })) else {
        return Ok(Vec::new());
    };
    let (key, weighing) =
        (Key::new(field.name), Weighing { table, options, with_prices, against: against.map(str::to_owned) });
    let (cells, _) = scenario.cells_without(&key);
    scenario.allow_cells(cells.len() * table.rows.len())?;
    let balances = each(&cells, |cell| weighing.weigh(scenario, cell, &key, &field.shape))?;
    let mut refusals = balances.iter().flat_map(|balance| &balance.rows).map(|row| row.measures.as_ref().err());
    match refusals.next().flatten() {
        Some(refusal) if refusals.all(|other: Option<&Error>| other.is_some()) => Err(refusal.clone()),
        _ => Ok(balances),
    }
}
