//! What the names in a user's rule, formula or question stand for.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::language::{Formula, Function};
use crate::program::Var;

#[derive(Debug, Clone, PartialEq)]
pub enum Binding {
    /// An input, ruling or sheet figure that never changes.
    Number(i32),
    /// A variable that rules may change.
    Variable(Var),
    /// A variable that rules may only read, because the sheet is worked out from it or no step reads it.
    ReadOnly(Var),
    /// A choice. `known` pairs each spelling of an option with the option; free text has none.
    Choice {
        chosen: String,
        known: Vec<(String, String)>,
    },
    /// An optional input that the scenario doesn't give.
    Missing,
    List,
    /// A kept roll.
    Pool(usize),
}

/// A table, as code reads it.
#[derive(Debug)]
pub struct Lookup {
    pub columns: Vec<String>,
    pub rows: Vec<LookupRow>,
}

#[derive(Debug)]
pub struct LookupRow {
    /// Its own name first.
    pub spellings: Vec<String>,
    pub cells: Vec<Entry>,
}

#[derive(Debug)]
pub enum Entry {
    Number(i32),
    Formula(Formula),
    Word(String),
}

impl Lookup {
    /// A row's own name comes before another's alias.
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        let own = self.rows.iter().position(|row| row.spellings[0] == name);
        own.or_else(|| self.rows.iter().position(|row| row.spellings.iter().any(|spelling| spelling == name)))
    }
}

type Named<T> = IndexMap<String, T, RandomState>;

#[derive(Debug, Clone, Default)]
pub struct Scope {
    names: Named<Binding>,
    /// The inputs and rulings as the scenario gives them, which is how a table's formulas see them.
    inputs: Named<Binding>,
    tables: Named<Arc<Lookup>>,
    functions: Named<Arc<Function>>,
}

impl Scope {
    /// Gives a name a meaning, in place of any that it had.
    pub fn bind(&mut self, name: &str, binding: Binding) {
        self.names.insert(name.to_owned(), binding);
    }

    /// Lets rules, questions and formulas read an input or a ruling.
    pub fn bind_input(&mut self, name: &str, binding: Binding) {
        self.inputs.insert(name.to_owned(), binding.clone());
        self.bind(name, binding);
    }

    pub fn bind_table(&mut self, name: &str, table: Lookup) {
        self.tables.insert(name.to_owned(), Arc::new(table));
    }

    /// Says whether the name was free.
    pub(super) fn define(&mut self, name: &str, function: Arc<Function>) -> bool {
        self.functions.insert(name.to_owned(), function).is_none()
    }

    pub(super) fn get(&self, name: &str) -> Option<&Binding> {
        self.names.get(name)
    }

    pub(super) fn input(&self, name: &str) -> Option<&Binding> {
        self.inputs.get(name)
    }

    pub(super) fn table(&self, name: &str) -> Option<&Arc<Lookup>> {
        self.tables.get(name)
    }

    pub(super) fn function(&self, name: &str) -> Option<Arc<Function>> {
        self.functions.get(name).cloned()
    }

    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.keys().map(String::as_str)
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    pub(super) fn functions(&self) -> impl Iterator<Item = &str> {
        self.functions.keys().map(String::as_str)
    }

    /// The names that rules may change.
    pub(super) fn variables(&self) -> impl Iterator<Item = (&str, Var)> {
        self.names.iter().filter_map(|(name, binding)| {
            if let Binding::Variable(var) = binding { Some((name.as_str(), *var)) } else { None }
        })
    }

    /// Forgets every name of a variable that doesn't pass the test.
    pub(super) fn retain_variables(&mut self, test: impl Fn(Var) -> bool) {
        self.names.retain(|_, binding| match binding {
            Binding::Variable(var) | Binding::ReadOnly(var) => test(*var),
            _ => true,
        });
    }
}
