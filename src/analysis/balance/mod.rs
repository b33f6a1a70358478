//! Is my homebrew fairly priced? Holds what each new or changed row is worth against what its model is, for each crafter.

mod conclusion;
mod measured;
mod picking;
mod price;
mod scales;
mod table;
mod verdict;

pub use conclusion::Conclusion;
pub use scales::Depth;
pub use verdict::{Doubt, Judgement, Pricing, Unpriced, Verdict};

use super::{Answer, Basis, Options, allowed, each};
use crate::games::{Table, Value, Worth};
use crate::language::Asked;
use crate::problem::{Problem, Result};
use crate::procedure::{HouseRule, Played};
use crate::scenario::{Cell, Label, Scenario, Terms};
use picking::Picker;
use scales::{Detail, Scales};

/// The name of the one row of a balance of house rules, and of its model.
const HOUSE_RULES: &str = "house_rules";
const THE_BOOK: &str = "the book";

/// Homebrew that nobody has asked to have weighed is weighed only in a scenario with no more crafters than this.
const MOST_UNASKED: usize = 24;

/// One table, or the house rules, weighed for each crafter.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Balance {
    /// Its scenario's title.
    pub title: String,
    /// Its scenario's path.
    pub path: String,
    /// Its attempt's name.
    pub attempt: String,
    /// None for the house rules and changed constants.
    pub(crate) table: Option<std::sync::Arc<Table>>,
    pub(crate) worth: Asked,
    /// What the worth is, if the scenario has none of its own.
    pub(crate) usual_worth: Option<Worth>,
    /// How far from its model's a fair row's worth may be, as a share.
    pub band: f64,
    /// One for each cell.
    pub crafters: Vec<Weighing>,
    /// The scenario's homebrew that is no part of this, each in a few words.
    pub left_aside: Vec<String>,
}

/// The rows for one variant, and one combination of whatever else is varied.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Weighing {
    /// The cell that it is of.
    pub label: Label,
    /// How its odds were found; of several ways, the weakest.
    pub basis: Basis,
    /// How any decisions were made.
    pub played: Option<Played>,
    /// In the table's order.
    pub rows: Vec<BalanceRow>,
}

/// One row of a table, or the house rules, for one crafter.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BalanceRow {
    /// Its name.
    pub row: String,
    /// Whether it is new, and not one of the book's.
    pub is_homebrew: bool,
    /// Its cell in the table's first column.
    pub price: Option<Value>,
    /// Success, disasters, each role's mean over all trials, and last the worth; or why it can't be used here.
    pub measures: Result<Vec<Answer>>,
    /// Its worth over that of the book's best row, less 1.
    pub standing: Option<f64>,
    /// Every row that is new or changed has one.
    pub judgement: Option<Judgement>,
}

impl BalanceRow {
    /// What is got for what is put in, if it can be used here.
    pub fn worth(&self) -> Option<&Answer> {
        self.measures.as_ref().ok()?.last()
    }
}

impl Balance {
    pub(crate) fn played(&self) -> Option<Played> {
        self.crafters.iter().find_map(|crafter| crafter.played.clone())
    }

    /// How its odds were found; of several ways, the weakest.
    pub fn basis(&self) -> Basis {
        self.crafters.iter().fold(Basis::Exact, |basis, crafter| basis.with(crafter.basis))
    }
}

/// What a scenario has that could be weighed.
struct Homebrew {
    /// The tables that have a new or changed row, or whose choice a house rule reads.
    pickers: Vec<Picker>,
}

impl Homebrew {
    fn of(scenario: &Scenario) -> Self {
        let firsts = scenario.cells.chunk_by(|a, b| a.label.name() == b.label.name()).map(|cells| &cells[0]);
        let drafts: Vec<_> =
            firsts.filter(|cell| cell.has_homebrew()).map(|cell| (cell, cell.typed().tables)).collect();
        let is_touched = |picker: &Picker| {
            drafts.iter().any(|(cell, tables)| {
                tables.rows(&picker.table.name).iter().any(|row| row.is_ours())
                    || cell.house_rules().any(|rule| picker.owns(rule))
            })
        };
        Self { pickers: Picker::all(&scenario.attempt).filter(is_touched).collect() }
    }

    /// Whether a rule is the same for every row.
    fn is_general(&self, rule: &HouseRule) -> bool {
        !self.pickers.iter().any(|picker| picker.owns(rule))
    }

    /// The cell's general house rules, and its changed rows in tables that no input chooses from.
    fn general(&self, cell: &Cell) -> Vec<String> {
        let rules =
            cell.house_rules().filter(|rule| self.is_general(rule)).map(|rule| format!("house rule \"{}\"", rule.name));
        let tables = cell.typed().tables.0.into_iter().filter(|table| Picker::of(cell.attempt(), table).is_none());
        let rows = tables.flat_map(|table| {
            table
                .rows
                .iter()
                .filter(|row| row.is_ours())
                .map(|row| format!("{}.{}", table.name, row.name))
                .collect::<Vec<_>>()
        });
        rules.chain(rows).collect()
    }

    /// The general homebrew against the same cell without it.
    fn weigh_general(&self, scales: &Scales, cell: &Cell) -> Result<Option<Weighing>> {
        if self.general(cell).is_empty() {
            return Ok(None);
        }
        let setup = allowed(cell.setup())?;
        let book = setup.clone().map(|mut book| {
            book.house_rules.iter_mut().for_each(|rule| rule.is_suspended = self.is_general(rule));
            let tables = book.tables.0.iter_mut().zip(&book.attempt.tables);
            tables
                .filter(|(table, _)| Picker::of(cell.attempt(), table).is_none())
                .for_each(|(table, own)| *table = own.clone());
            book
        });
        let (own, judgement) = scales.judge(cell, &setup, (THE_BOOK, &book), Detail::of(scales.depth))?;
        let played = own.iter().find_map(|own| own.played.clone());
        let (row, measures) = (HOUSE_RULES.to_owned(), own.map(|own| own.measures));
        let basis = judgement.basis;
        let row =
            BalanceRow { row, is_homebrew: true, price: None, measures, standing: None, judgement: Some(judgement) };
        Ok(Some(Weighing { label: cell.label.clone(), basis, played, rows: vec![row] }))
    }
}

/// Weighs one table, or with none the general homebrew. It has no crafters if there was nothing to weigh.
fn weigh(
    scenario: &Scenario,
    picker: Option<&Picker>,
    terms: &Terms,
    depth: Depth,
    options: &Options,
) -> Result<Balance> {
    let cells = picker.map_or_else(|| scenario.cells.clone(), |picker| scenario.cells_without(&picker.key).0);
    scenario.allow_cells(cells.len() * picker.map_or(2, |picker| picker.table.rows.len()))?;
    let (scales, usual_worth) = Scales::new(&cells, picker, terms, depth, options)?;
    let homebrew = Homebrew::of(scenario);
    let crafters = each(&cells, |cell| match picker {
        Some(picker) => table::weigh(&scales, cell, picker, terms.against.as_deref()).map(Some),
        None => homebrew.weigh_general(&scales, cell),
    })?;
    Ok(Balance {
        title: scenario.title.clone(),
        path: scenario.path.clone(),
        attempt: scenario.attempt.name.clone(),
        table: picker.map(|picker| picker.table.clone()),
        worth: scales.worth.clone(),
        usual_worth,
        band: scales.band,
        crafters: crafters.into_iter().flatten().collect(),
        left_aside: Vec::new(),
    })
}

/// Each table with homebrew in it, but the one named, and then the general homebrew.
fn weigh_all_but(
    scenario: &Scenario,
    named: Option<&str>,
    terms: &Terms,
    depth: Depth,
    options: &Options,
) -> Result<Vec<Balance>> {
    if !scenario.cells.iter().any(Cell::has_homebrew) {
        return Ok(Vec::new());
    }
    let homebrew = Homebrew::of(scenario);
    let pickers = homebrew.pickers.iter().filter(|picker| Some(&*picker.table.name) != named);
    let mut balances: Vec<Balance> = pickers
        .map(Some)
        .chain([None])
        .map(|picker| weigh(scenario, picker, terms, depth, options))
        .collect::<Result<_>>()?;
    balances.retain(|balance| !balance.conclusions().is_empty());
    Ok(balances)
}

/// What these terms ask for: their table, or else all the homebrew that there is.
pub fn balance(scenario: &Scenario, terms: &Terms, depth: Depth, options: &Options) -> Result<Vec<Balance>> {
    let at_terms = |problem: Problem| problem.at(&terms.place);
    let Some(name) = &terms.table else {
        return weigh_all_but(scenario, None, terms, depth, options).map_err(|error| error.map(at_terms));
    };
    let picker = Picker::named(&scenario.attempt, name).map_err(at_terms)?;
    let balance = weigh(scenario, Some(&picker), terms, depth, options).map_err(|error| error.map(at_terms))?;
    let homebrew = Homebrew::of(scenario);
    let others = homebrew.pickers.iter().filter(|other| other.table.name != picker.table.name);
    let firsts =
        scenario.cells.chunk_by(|a, b| a.label.name() == b.label.name()).flat_map(|cells| homebrew.general(&cells[0]));
    let aside: indexmap::IndexSet<String> =
        others.map(|other| format!("the table {}", other.table.name)).chain(firsts).collect();
    Ok(vec![Balance { left_aside: aside.into_iter().collect(), ..balance }])
}

/// All of a scenario's homebrew, weighed on its own terms.
pub struct Weighed {
    /// What its `balance` key asks for, and so holds it to.
    pub gated: Vec<Balance>,
    /// The rest; or why that could not be weighed, which is no fault of a scenario that didn't ask.
    pub others: Result<Vec<Balance>>,
}

impl Weighed {
    /// What the scenario's `balance` key asks for.
    pub fn gated(scenario: &Scenario, depth: Depth, options: &Options) -> Result<Vec<Balance>> {
        scenario.balance.place.as_ref().map_or(Ok(Vec::new()), |_| balance(scenario, &scenario.balance, depth, options))
    }

    pub fn of(scenario: &Scenario, depth: Depth, options: &Options) -> Result<Self> {
        let (terms, mut gated) = (&scenario.balance, Self::gated(scenario, depth, options)?);
        gated.iter_mut().for_each(|balance| balance.left_aside.clear());
        let others = if terms.place.is_some() && terms.table.is_none() || !scenario.cells.iter().any(Cell::has_homebrew)
        {
            Ok(Vec::new())
        } else if scenario.cells.len() > MOST_UNASKED {
            Err(Problem::new(format!(
                "a sweep of over {MOST_UNASKED} results is weighed only if it has a `balance` key"
            ))
            .into())
        } else {
            weigh_all_but(scenario, terms.table.as_deref(), &Terms { against: None, ..terms.clone() }, depth, options)
        };
        Ok(Self { gated, others })
    }

    pub fn all(&self) -> impl Iterator<Item = &Balance> {
        self.gated.iter().chain(self.others.iter().flatten())
    }
}
