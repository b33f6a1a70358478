//! Makes the attempt that a scenario's files declare: a game of their own, or a built-in one with additions.

use std::sync::Arc;

use super::check::{declare_columns, is_of_columns, named, read_figures, read_input, read_table};
use super::read::{Item, Map, section};
use super::settings::Settings;
use crate::games::{Attempt, Fallback, Field, Group, Rules, Shape, Tables, Value};
use crate::problem::{Place, Problem, Problems, Result};
use crate::procedure::Figure;

fn taken(name: &str, attempt: &Attempt, place: &Place) -> Result<()> {
    let figures = attempt.figures.iter().map(|figure| &figure.name);
    let mut names = attempt
        .fields()
        .map(|field| &field.name)
        .chain(figures)
        .chain(attempt.metrics.iter().map(|metric| &metric.name));
    if !names.any(|own| own == name) {
        return Ok(());
    }
    Err(Problem::new(format!("{} has `{name}` already", attempt.name)).at(place).remedy("use another name").into())
}

/// A line of `[inputs]` for a required input, with a value from the middle of those that it takes.
fn example_line(field: &Field, tables: &Tables) -> Option<String> {
    let value = match (&field.shape, field.default()) {
        (_, Some(default)) => default,
        _ if field.fallback == Fallback::Absent => return None,
        (&Shape::Number { low, high }, _) if high.abs_diff(low) > 100 => Value::Number(4.clamp(low, high)),
        (shape, _) => {
            Some(shape.options(tables)).filter(|all| !all.is_empty()).map(|mut all| all.remove((all.len() - 1) / 2))?
        }
    };
    Some(format!("{} = {}\n", field.name, serde_json::json!(value)))
}

impl Settings {
    /// Whether its inputs are whatever is given, since nothing declares any.
    pub fn infers_inputs(&self) -> bool {
        let is_an_input = |(name, entry)| !(self.book.contains_key::<String>(name) && is_of_columns(entry));
        self.procedure.is_some() && !section(&self.sections, "declare").iter().any(is_an_input)
    }

    /// Works out `attempt` once every layer is in, and attaches the house rules to its steps.
    pub fn settle(&mut self) -> Result<()> {
        let rules = match (&self.base.rules, &self.procedure) {
            (Rules::Scripted(_), None) => {
                let remedy = "add `procedure = \"\"\"…\"\"\"` above every [table], as the `custom` example does";
                let misplaced = self.sections.keys().find_map(|name| section(&self.sections, name).get("procedure"));
                let place = misplaced.map_or(&self.place, |entry| &entry.key);
                return Err(Problem::new("a custom attempt needs a `procedure`").at(place).remedy(remedy).into());
            }
            (Rules::BuiltIn(_), Some(script)) => {
                let problem = Problem::new(format!("{} has a procedure of its own", self.base.name)).at(script.place());
                return Err(problem.remedy("change it with a [[house_rule]], or use `attempt = \"custom\"`").into());
            }
            (_, script) => script.clone().map(|script| Rules::Scripted(Some(script))),
        };
        if rules.is_some()
            || !self.book.is_empty()
            || ["declare", "sheet"].iter().any(|name| self.sections.contains_key(*name))
        {
            let mut attempt =
                Attempt { rules: rules.unwrap_or_else(|| self.base.rules.clone()), ..(*self.base).clone() };
            attempt.steps.extend(self.procedure.iter().flat_map(|script| script.steps()));
            self.add_tables(&mut attempt)?;
            let figures = read_figures(section(&self.sections, "sheet"))?;
            self.add_inputs(&mut attempt, &figures)?;
            section(&self.sections, "sheet").iter().try_for_each(|(name, entry)| taken(name, &attempt, &entry.key))?;
            attempt.figures.extend(figures);
            self.attempt = Arc::new(attempt);
        }
        self.house_rules = self.rules.values().map(|rule| rule.attached(&self.attempt)).collect::<Result<_>>()?;
        Ok(())
    }

    fn add_tables(&self, attempt: &mut Attempt) -> Result<()> {
        let (declared, none) = (section(&self.sections, "declare"), Map::new());
        let columns =
            |table: &str| match declared.get(table).filter(|entry| is_of_columns(entry)).map(|entry| &entry.value.item)
            {
                Some(Item::Table(columns)) => columns,
                _ => &none,
            };
        for table in attempt.tables.iter_mut().filter(|table| !columns(&table.name).is_empty()).map(Arc::make_mut) {
            let built_in = table.columns.len();
            declare_columns(table.columns.to_mut(), columns(&table.name), built_in)?;
        }
        let is_input = |name: &str| {
            declared.contains_key(name)
                || section(&self.sections, "inputs").contains_key(name)
                || self.base.fields().any(|field| field.name == name)
        };
        for (name, entry) in named(&self.book, "[tables]")? {
            attempt.tables.push(Arc::new(read_table(name, entry, columns(name), &is_input)?));
        }
        Ok(())
    }

    fn add_inputs(&self, attempt: &mut Attempt, figures: &[Figure]) -> Result<()> {
        let (mut fields, mut problems) = (Vec::new(), Problems::default());
        let tables = Tables(attempt.tables.clone());
        for (name, entry) in named(section(&self.sections, "declare"), "[declare]")? {
            if attempt.table(name).is_none() || !is_of_columns(entry) {
                fields.extend(
                    problems.keep(taken(name, attempt, &entry.key).and_then(|()| read_input(name, entry, &tables))),
                );
            }
        }
        problems.check()?;
        if self.infers_inputs() {
            let given = named(section(&self.sections, "inputs"), "[inputs]")?.map(|(name, _)| name.as_str());
            let names: indexmap::IndexSet<&str> = given.chain(self.vary.keys().filter_map(|key| key.input())).collect();
            let free = |name: &str| Field {
                name: name.to_owned().into(),
                fallback: Fallback::Absent,
                ..Field::new("", Shape::Free, "")
            };
            fields.extend(names.into_iter().map(|name| (free(name), None)));
        }
        let set_by_procedure: foldhash::HashSet<&str> =
            self.procedure.iter().flat_map(|script| script.assigned()).collect();
        let set_by_rules: foldhash::HashSet<&str> =
            self.rules.values().flat_map(|rule| rule.script.assigned()).collect();
        let on_sheet: foldhash::HashSet<&str> =
            figures.iter().flat_map(|figure| &figure.formula).flat_map(|formula| formula.names_read()).collect();
        for (mut field, carries) in fields {
            if field.group == Group::Ruling {
                attempt.rulings.push(field);
                continue;
            }
            // A rule that changed what the sheet is worked out from would seem to change the sheet, and not do so.
            field.is_variable = set_by_procedure.contains(&*field.name)
                || set_by_rules.contains(&*field.name) && !on_sheet.contains(&*field.name);
            if carries.unwrap_or(field.group == Group::Spend && field.is_variable) {
                attempt.carries.push(field.clone());
            }
            attempt.example.extend(example_line(&field, &tables));
            attempt.inputs.push(field);
        }
        Ok(())
    }
}
