//! Compiles what is looked up: names, outcomes, choices and tables' cells.

use std::sync::Arc;

use super::{Compiler, Powers, Setting};
use crate::language::parse::one_fudge_die;
use crate::language::syntax::{Cell, Form, Span, Term};
use crate::problem::Result;
use crate::procedure::{Binding, Entry, Lookup};
use crate::program::{Expr, OUTCOME, Operand};
use crate::terms::Kind;
use crate::words::{grouped, nearest, suggestion};

impl Compiler<'_, '_> {
    pub fn meaning(&self, name: &str) -> Option<&Binding> {
        let scope = &self.b.procedure.scope;
        let local = self.at.locals.iter().find(|(own, _)| own == name).map(|(_, binding)| binding);
        local.or(if self.at.powers == Powers::ReadInputs { scope.input(name) } else { scope.get(name) })
    }

    /// The condition that the trial has ended in this outcome or kind.
    fn ending(&self, name: &str) -> Option<Expr> {
        let procedure = &self.b.procedure;
        let kind = Kind::named(name).map(|kind| procedure.ended_as(kind));
        if name == Kind::Success.name() { kind } else { procedure.code_of(name).map(|code| OUTCOME.is(code)).or(kind) }
    }

    fn endings(&self) -> impl Iterator<Item = &str> {
        let outcomes = self.b.procedure.outcomes.iter().map(|outcome| &*outcome.name);
        outcomes.chain(Kind::ALL[1..].iter().map(|kind| kind.name()))
    }

    /// `outcome.NAME`.
    pub fn outcome(&self, name: &str, span: &Span) -> Result<Expr> {
        let own = self.b.procedure.code_of(name).map(|code| OUTCOME.is(code));
        own.or(self.ending(name)).map_or_else(
            || self.refuse(span, format!("there is no outcome `{name}`"), suggestion(name, self.endings())),
            Ok,
        )
    }

    /// What a term stands for, if it is text or a choice.
    pub fn choice(&mut self, term: &Term) -> Result<Option<Binding>> {
        let text = |word: &str| Binding::Choice { chosen: word.to_owned(), known: Vec::new() };
        Ok(match &term.form {
            Form::Word(word) => Some(text(word)),
            Form::Name(name) => self.meaning(name).filter(|binding| matches!(binding, Binding::Choice { .. })).cloned(),
            Form::Cell(cell) if !cell.row.rolls() => {
                let (table, column) = self.column(cell)?;
                let words = || {
                    table
                        .rows
                        .iter()
                        .filter_map(|row| if let Entry::Word(word) = &row.cells[column] { Some(word) } else { None })
                };
                let row = if words().next().is_some() { self.known_row(&table, cell)?.ok() } else { None };
                let Some(Entry::Word(chosen)) = row.map(|row| &table.rows[row].cells[column]) else { return Ok(None) };
                Some(Binding::Choice {
                    chosen: chosen.clone(),
                    known: words().map(|word| (word.clone(), word.clone())).collect(),
                })
            }
            Form::Commented(inner, ..) => self.choice(inner)?,
            _ => None,
        })
    }

    /// If these are a choice and text, or two choices, whether they are the same.
    pub fn same_word(&mut self, a: &Term, b: &Term) -> Result<Option<Expr>> {
        let (subject, text) = if matches!(a.form, Form::Word(_)) { (b, a) } else { (a, b) };
        let Some(Binding::Choice { chosen: word, known: others }) = self.choice(text)? else { return Ok(None) };
        match &subject.form {
            Form::Name(name) if name == "outcome" => return self.outcome(&word, &text.span).map(Some),
            Form::Name(name) if self.meaning(name) == Some(&Binding::Missing) => return Ok(Some(false.into())),
            _ => {}
        }
        let Some(Binding::Choice { chosen, known }) = self.choice(subject)? else { return Ok(None) };
        match known.iter().find(|(spelling, _)| *spelling == word) {
            Some((_, option)) => Ok(Some((chosen == *option).into())),
            None if known.is_empty() || !others.is_empty() => Ok(Some((chosen == word).into())),
            None => {
                let remedy = suggestion(&word, known.iter().map(|(spelling, _)| spelling));
                self.refuse(&text.span, format!("`{}` is never \"{word}\"", self.typed(&subject.span)), remedy)
            }
        }
    }

    pub fn name(&mut self, name: &str, span: &Span) -> Result<Expr> {
        let is_local = self.at.locals.iter().any(|(own, _)| own == name);
        if let Some((_, step)) = self.at.not_yet.iter().find(|(later, _)| *later == name && !is_local) {
            let remedy = format!("attach the rule with `after = \"{step}\"`");
            return self.refuse(span, format!("nothing has set `{name}` yet at this point"), remedy);
        }
        let (what, remedy) = match self.meaning(name) {
            Some(Binding::Number(number)) => return Ok((*number).into()),
            Some(Binding::Variable(var) | Binding::ReadOnly(var)) => return Ok((*var).into()),
            _ if let Some(ended) = self.ending(name).filter(|_| self.at.powers != Powers::ReadInputs) => {
                return Ok(ended);
            }
            // A shared rule may read it under a condition that never holds here, so only reaching it is an error.
            Some(Binding::Missing) => {
                let problem =
                    self.at.code.problem(span, format!("this reads `{name}`, which the scenario doesn't give"));
                return Ok(
                    self.fault(problem.remedy(format!("add `{name}` under [inputs], or read it only under an `if`")))
                );
            }
            Some(Binding::Choice { chosen, .. }) => {
                ("a choice", format!("compare it with a name in quotes: `{name} == \"{chosen}\"`"))
            }
            Some(Binding::List) => ("a list", "read a sheet figure that follows from it".into()),
            Some(Binding::Pool(_)) => {
                ("a kept roll", format!("read it with `sum({name})`, `count({name} >= 5)`, `highest` or `lowest`"))
            }
            None if name == "df" => {
                return self.total(&one_fudge_die(span.clone()));
            }
            None => {
                let remedy = match nearest(name, self.b.procedure.scope.names().chain(self.endings())) {
                    Some(meant) if meant != name => format!("did you mean `{meant}`?"),
                    _ => "give it under [inputs], or use a name that `explain` lists for this scenario".to_owned(),
                };
                return self.refuse(span, format!("nothing sets `{name}`"), remedy);
            }
        };
        self.refuse(span, format!("`{name}` is {what}, not a number"), remedy)
    }

    /// A cell's table, and the position of its column.
    fn column(&self, Cell { table: name, column, .. }: &Cell) -> Result<(Arc<Lookup>, usize)> {
        let scope = &self.b.procedure.scope;
        let Some(table) = scope.table(&name.text) else {
            return self.refuse(
                &name.span,
                format!("there is no table `{}`", name.text),
                suggestion(&name.text, scope.tables()),
            );
        };
        let position = match column {
            Some(column) => table.columns.iter().position(|own| *own == column.text),
            None => (table.columns.len() == 1).then_some(0),
        };
        let (word, span) = column.as_ref().map_or(("", &name.span), |column| (&column.text, &column.span));
        let message = if word.is_empty() {
            "this names no column".into()
        } else {
            format!("the table `{}` has no column `{word}`", name.text)
        };
        position.map_or_else(
            || self.refuse(span, message, suggestion(word, &table.columns)),
            |position| Ok((table.clone(), position)),
        )
    }

    /// The position of a cell's row, or else the number that picks it when the trial is played.
    fn known_row(&mut self, table: &Lookup, cell: &Cell) -> Result<Result<usize, Expr>> {
        let Some(Binding::Choice { chosen, .. }) = self.choice(&cell.row)? else {
            let number = self.value(&cell.row)?;
            return Ok(number.constant().and_then(|number| table.position(&number.to_string())).ok_or(number));
        };
        table.position(&chosen).map(Ok).map_or_else(
            || {
                let remedy = suggestion(&chosen, table.rows.iter().flat_map(|row| &row.spellings));
                self.refuse(&cell.row.span, format!("the table `{}` has no row `{chosen}`", cell.table.text), remedy)
            },
            Ok,
        )
    }

    fn entry(&mut self, entry: &Entry, span: &Span) -> Result<Expr> {
        match entry {
            Entry::Number(number) => Ok((*number).into()),
            Entry::Formula(formula) => {
                let setting = Setting { is_expanded: true, ..Setting::new(&formula.code, Powers::ReadInputs) };
                self.within(&setting).value(&formula.term)
            }
            Entry::Word(_) => self.refuse(
                span,
                "this cell is not a number",
                "compare it with a word in quotes, in a row that the inputs choose",
            ),
        }
    }

    pub fn cell(&mut self, cell: &Cell, span: &Span) -> Result<Expr> {
        let (table, column) = self.column(cell)?;
        let number = match self.known_row(&table, cell)? {
            Ok(row) => return self.entry(&table.rows[row].cells[column], span),
            Err(number) => self.held(number),
        };
        let mut rows: Vec<(i32, Expr)> = Vec::new();
        for (level, row) in table.rows.iter().filter_map(|row| Some((row.spellings[0].parse().ok()?, row))) {
            rows.push((level, self.entry(&row.cells[column], span)?));
        }
        rows.sort_by_key(|(level, _)| *level);
        let (name, ends) =
            (&cell.table.text, rows.first().zip(rows.last()).map(|(first, last)| [first.0, last.0].map(grouped)));
        let Some([low, high]) = ends else {
            return self.refuse(
                &cell.row.span,
                format!("the rows of `{name}` have names, not numbers"),
                "pick one with a choice, or a name in quotes",
            );
        };
        let which = number.constant().map_or("for a number that this comes to".into(), grouped);
        let missing = self.at.code.problem(&cell.row.span, format!("the table `{name}` has no row {which}"));
        let missing = self.fault(
            missing
                .remedy(format!("its rows run from {low} to {high}; add one, or keep to those with `min` and `max`")),
        );
        let runs = rows.chunk_by(|a, b| a.0.checked_add(1) == Some(b.0));
        let is_there = Expr::any(
            runs.map(|run| number.clone().lies_within(run[0].0.into(), run[run.len() - 1].0.into())).collect(),
        );
        rows.dedup_by(|later, earlier| later.1 == earlier.1);
        // A table costs as much to write out as a function does.
        let setting = Setting { is_expanded: true, ..self.at.clone() };
        self.within(&setting)
            .counted(span, rows.len() * number.size(), |_| Ok(is_there.pick(by_halves(&number, &rows), missing)))
    }
}

/// The value of the last of these rows, which are in order, that the number reaches.
fn by_halves(number: &Expr, rows: &[(i32, Expr)]) -> Expr {
    match rows.split_at(rows.len() / 2) {
        ([], only) => only[0].1.clone(),
        (lower, upper) => number.clone().is_under(upper[0].0).pick(by_halves(number, lower), by_halves(number, upper)),
    }
}
