//! Weighs the rows of one table for one crafter, and finds each homebrew row's model.

use std::sync::OnceLock;

use super::measured::Measured;
use super::picking::Picker;
use super::price::Pricer;
use super::scales::{Detail, Scales};
use super::verdict::{Doubt, Judgement, advantage};
use super::{BalanceRow, Depth, Weighing};
use crate::analysis::statistics::Confidence;
use crate::analysis::{Basis, Difference, Estimate, allowed, each};
use crate::games::{Row, Setup, TableCell, Value};
use crate::problem::{Error, Problem, Result};
use crate::scenario::{Cell, Typed};
use crate::words::{canonical, suggestion};

/// A row as the scenario has it, or as the book does.
#[derive(Clone, Copy, PartialEq)]
enum Version {
    Ours(usize),
    Book(usize),
}

/// A version's settings, and what has been found of it in each detail.
#[derive(Default)]
struct Found {
    setup: OnceLock<Result<Result<Setup>>>,
    measured: [OnceLock<Result<Result<Measured>>>; 3],
}

struct Bench<'a> {
    scales: &'a Scales<'a>,
    cell: &'a Cell,
    picker: &'a Picker,
    rows: &'a [Row],
    present: Option<&'a Value>,
    /// For each row, our version and the book's.
    found: Vec<[Found; 2]>,
}

/// No thread waits for another here, since one that is stealing work might be waiting for itself.
fn remembered<T>(cell: &OnceLock<T>, find: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let found = find();
        cell.get_or_init(|| found)
    })
}

impl Bench<'_> {
    fn found(&self, version: Version) -> &Found {
        match version {
            Version::Ours(row) => &self.found[row][0],
            Version::Book(row) => &self.found[row][1],
        }
    }

    fn setup(&self, version: Version) -> Result<&Result<Setup>> {
        let setup = remembered(&self.found(version).setup, || match version {
            Version::Ours(row) => allowed(self.picker.choosing(self.cell, self.present, &self.rows[row]).setup()),
            Version::Book(row) => Ok(self.setup(Version::Ours(row))?.clone().map(|mut book| {
                book.tables.own(&self.picker.table.name).rows.to_mut()[row] = self.picker.table.rows[row].clone();
                book.house_rules.iter_mut().for_each(|rule| rule.is_suspended = self.picker.owns(rule));
                book
            })),
        });
        setup.as_ref().map_err(Clone::clone)
    }

    fn measured(&self, version: Version, detail: Detail) -> Result<&Result<Measured>> {
        let known = &self.found(version).measured[detail as usize..];
        let find = || self.scales.measure(self.cell, self.setup(version)?, detail);
        let measured = known.iter().find_map(OnceLock::get).unwrap_or_else(|| remembered(&known[0], find));
        measured.as_ref().map_err(Clone::clone)
    }

    /// Whether house rules change what a row of the book's comes to; none if it can't be used here.
    fn is_changed_by_rules(&self, row: usize) -> Result<Option<bool>> {
        let ours = self.measured(Version::Ours(row), Detail::Measures)?;
        if ours.as_ref().is_err_and(Error::is_refusal) {
            return Ok(None);
        }
        let judgement = Judgement::of(ours, self.measured(Version::Book(row), Detail::Measures)?, "", self.scales.band);
        // What can't be weighed is not known to be unchanged.
        let is_unknown = matches!(judgement.doubt, Some(Doubt::NoBestPlay(_)));
        Ok(Some(is_unknown || judgement.differences.iter().any(Difference::has_moved)))
    }

    /// Which rows are new or changed.
    fn ours(&self) -> Result<Vec<bool>> {
        let rules: Vec<_> = self.cell.house_rules().filter(|rule| self.picker.owns(rule)).collect();
        // Rules can't tell apart the rows that they don't name, so one that can be used answers for them all.
        let mut of_the_unnamed = rules.is_empty().then_some(false);
        let mut is_ours = |(at, row): (usize, &Row)| match of_the_unnamed {
            _ if row.is_ours() => Ok(true),
            _ if rules.iter().any(|rule| row.spellings().any(|name| rule.script.words().any(|word| word == name))) => {
                Ok(self.is_changed_by_rules(at)?.unwrap_or(true))
            }
            Some(is_changed) => Ok(is_changed),
            None => {
                of_the_unnamed = self.is_changed_by_rules(at)?;
                Ok(of_the_unnamed == Some(true))
            }
        };
        self.rows.iter().enumerate().map(&mut is_ours).collect()
    }

    /// The worth of each of the book's rows that can be used here, as the book has it.
    fn book(&self, ours: &[bool]) -> Result<Vec<(Version, f64)>> {
        let versions: Vec<Version> = (0..self.picker.table.rows.len()).map(|row| as_in_the_book(row, ours)).collect();
        let detail = if self.scales.depth == Depth::Everything { Detail::Measures } else { Detail::Worth };
        let worths =
            each(&versions, |&version| Ok(self.measured(version, detail)?.as_ref().ok().and_then(Measured::value)))?;
        Ok(versions.into_iter().zip(worths).filter_map(|(version, worth)| Some((version, worth?))).collect())
    }

    fn like(&self, row: usize) -> Option<usize> {
        Row::position(self.rows, self.rows[row].like.as_deref()?)
    }

    fn model(&self, row: usize, against: Option<usize>, ours: &[bool]) -> Result<Option<Version>> {
        let named = against.filter(|&model| model != row).or(self.like(row).filter(|_| self.rows[row].is_homebrew));
        if named.is_some() || !self.rows[row].is_homebrew {
            return Ok(Some(named.map_or(Version::Book(row), Version::Ours)));
        }
        let own =
            self.measured(Version::Ours(row), Detail::of(self.scales.depth))?.as_ref().ok().and_then(Measured::value);
        let distance = |(_, worth): &(Version, f64)| (worth - own.unwrap_or(f64::MAX)).abs();
        Ok(self.book(ours)?.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|(version, _)| version))
    }

    fn name(&self, version: Version) -> String {
        match version {
            Version::Ours(row) => self.rows[row].name.to_string(),
            Version::Book(row) => format!("the book's {}", self.rows[row].name),
        }
    }

    /// The book's row at the end of a chain of `like`s, if a row is past the band over that.
    fn creep(&self, row: usize, own: &Measured, ours: &[bool]) -> Result<Option<(String, Estimate)>> {
        let chain = std::iter::successors(Some(row), |&row| self.like(row).filter(|_| self.rows[row].is_homebrew));
        let Some(root) = chain.take(self.rows.len()).find(|&row| !self.rows[row].is_homebrew) else { return Ok(None) };
        let root = as_in_the_book(root, ours);
        let book = self.measured(root, Detail::Worth)?.as_ref().ok();
        let over = book.and_then(|book| advantage(own.worth(), book.worth(), Confidence::usual()));
        Ok(over.filter(|over| over.low > self.scales.band).map(|over| (self.name(root), over)))
    }

    fn judge(&self, row: usize, against: Option<usize>, ours: &[bool]) -> Result<Judgement> {
        let (own, detail) = (Version::Ours(row), Detail::of(self.scales.depth));
        let Some(model) = self.model(row, against, ours)? else {
            return Ok(Judgement::unjudged(
                "the book",
                Doubt::ModelRefused("none of its rows can be used here".into()),
            ));
        };
        let (setups, name) = ([self.setup(own)?, self.setup(model)?], self.name(model));
        let measured = [self.measured(own, detail)?.clone(), self.measured(model, detail)?.clone()];
        let (settled, mut judgement) = self.scales.settle(self.cell, setups, measured, &name, detail)?;
        let (Ok(settled), Ok(setup)) = (settled, setups[0]) else { return Ok(judgement) };
        if judgement.passes() && against.is_none() && matches!(model, Version::Ours(model) if ours[model]) {
            judgement.creep = self.creep(row, &settled, ours)?;
        }
        if self.scales.depth == Depth::Everything && judgement.advantage.is_some() {
            let (table, model) = (&*self.picker.table, self.measured(model, detail)?);
            let pricer = Pricer { scales: self.scales, cell: self.cell, setup, table, row, model, now: &judgement };
            judgement.prices =
                table.columns.iter().filter_map(|column| pricer.price(column).transpose()).collect::<Result<_>>()?;
        }
        Ok(judgement)
    }
}

fn as_in_the_book(row: usize, ours: &[bool]) -> Version {
    if ours[row] { Version::Book(row) } else { Version::Ours(row) }
}

pub fn weigh(scales: &Scales, cell: &Cell, picker: &Picker, against: Option<&str>) -> Result<Weighing> {
    let (table, Typed { tables, values: settings }) = (&*picker.table, cell.typed());
    let rows = tables.rows(&table.name);
    let against = against.map(|name| {
        Row::position(rows, &canonical(name)).ok_or_else(|| {
            let remedy = suggestion(&canonical(name), rows.iter().flat_map(Row::spellings));
            Problem::new(format!("the table `{}` has no row `{name}`", table.name)).remedy(remedy)
        })
    });
    let against = against.transpose()?;
    let present = settings.get(&picker.key);
    let bench = Bench { scales, cell, picker, rows, present, found: rows.iter().map(|_| Default::default()).collect() };

    let ours = bench.ours()?;
    let is_whole = scales.depth == Depth::Everything;
    let shown: Vec<usize> = (0..rows.len()).filter(|&row| ours[row] || is_whole).collect();
    // The book's rows are measured here too, so that the cores share all the work.
    let judge = |&row: &usize| match ours[row] {
        true => bench.judge(row, against, &ours).map(Some),
        false => bench.measured(Version::Ours(row), Detail::Measures).map(|_| None),
    };
    let judgements = each(&shown, judge)?;
    let book = if is_whole { bench.book(&ours)? } else { Vec::new() };
    let best = book.iter().map(|(_, worth)| *worth).reduce(f64::max).filter(|best| *best > 0.0);

    let mut weighing = Weighing { label: cell.label.clone(), basis: Basis::Exact, played: None, rows: Vec::new() };
    for (row, judgement) in shown.into_iter().zip(judgements) {
        let measured = bench.measured(Version::Ours(row), Detail::Measures)?;
        let bases = measured.iter().map(|own| own.basis).chain(judgement.iter().map(|judgement| judgement.basis));
        weighing.played = weighing.played.or_else(|| measured.iter().find_map(|own| own.played.clone()));
        weighing.basis = bases.fold(weighing.basis, Basis::with);
        weighing.rows.push(BalanceRow {
            row: rows[row].name.to_string(),
            is_homebrew: rows[row].is_homebrew,
            price: Some(match rows[row].cell(table, &table.columns[0]) {
                TableCell::Number(price) => Value::Number(*price),
                formula => Value::Word(formula.to_string()),
            }),
            standing: measured
                .as_ref()
                .ok()
                .and_then(Measured::value)
                .zip(best)
                .map(|(worth, best)| worth / best - 1.0),
            measures: measured.clone().map(|own| own.measures),
            judgement,
        });
    }
    Ok(weighing)
}
