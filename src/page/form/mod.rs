//! The form for a scenario: which controls it has, in what groups, and what each shows.

mod control;
mod crafter;

use askama::Template;
pub use crafter::character_file;
use indexmap::IndexSet;

use super::shown::Shown;
use crate::games::{Attempt, Field, Group, SERIES, Shape, Values};
use crate::problem::Problem;
use crate::procedure::Sheet;
use crate::report::units::value_in_words;
use crate::scenario::{Cell, Key, Scenario, Typed};
use crate::terms::Role;
use crate::words::listed;
use control::{Control, Widget};
use crafter::Characters;

/// The values, or the variants, that a note names.
const NAMED: usize = 6;

#[derive(Template)]
#[template(path = "form.html", whitespace = "suppress")]
pub struct Form {
    characters: Characters,
    has_crafter: bool,
    /// The files that it extends of which there is a newer version.
    outdated: Vec<String>,
    sheet: Vec<String>,
    /// Whose the sheet is, if there are several.
    whose: String,
    common: Vec<Control>,
    /// Each group that is folded away at first, with its heading.
    groups: Vec<(&'static str, Vec<Control>)>,
    has_homebrew: bool,
}

/// What every control of one form is made from.
struct Filler<'a> {
    cells: &'a [Cell],
    first: Typed,
    problems: &'a [Problem],
}

fn some_of(names: impl Iterator<Item = String>) -> String {
    let names: IndexSet<String> = names.collect();
    let more = (names.len() > NAMED).then(|| "more".to_owned());
    listed(names.into_iter().take(NAMED).chain(more), "and")
}

fn path_of(key: &Key) -> String {
    key.path().join("/")
}

fn is_about(problem: &Problem, path: &str) -> bool {
    problem.input.as_deref().is_some_and(|input| path_of(&Key::new(input)) == path)
}

impl Filler<'_> {
    /// It shows the value of the results that it has a say in.
    fn control(&self, key: Key, field: &Field, matters: bool) -> Control {
        let (overriding, free): (Vec<&Cell>, Vec<&Cell>) = self.cells.iter().partition(|cell| cell.overrides(&key));
        let other = free.first().filter(|_| self.cells[0].overrides(&key)).map(|cell| cell.typed());
        let Typed { tables, values } = other.as_ref().unwrap_or(&self.first);
        let mut control = Control::of(path_of(&key), field, values.get(&key), tables);
        if free.is_empty() {
            let cells = self.cells.iter().step_by(self.cells.len() / 200 + 1);
            let values = cells.filter_map(|cell| cell.typed().values.swap_remove(&key));
            control.value = some_of(values.map(|value| value_in_words(&value, matches!(field.shape, Shape::Die))));
            (control.widget, control.help) =
                (Widget::Settled, "Each result has its own; change them under Text.".into());
        } else if !overriding.is_empty() {
            control.help += &format!(" Not for {}.", some_of(overriding.iter().map(|cell| cell.label.name())));
        }
        let own = self.problems.iter().filter(|problem| is_about(problem, &control.path));
        control.problem = own.map(|problem| Shown::from(problem).plainly).collect::<Vec<_>>().join(" ");
        Control { is_hidden: !matters && !control.has_problem(), is_invalid: control.has_problem(), ..control }
    }

    fn series(&self, attempt: &Attempt) -> impl Iterator<Item = Control> {
        let key = |name: &str| Key::new(&format!("series.{name}"));
        let is_given = move |name: &str| self.first.values.contains_key(&key(name));
        let is_series = SERIES.iter().any(|field| is_given(&field.name));
        let metrics = self.cells[0].described().map(|attempt| attempt.metrics).unwrap_or_default();
        let time = metrics.into_iter().find(|metric| metric.role == Some(Role::Time));
        let rests = attempt.rests;
        SERIES.iter().map(move |field| {
            let matters = match &*field.name {
                "attempts" => true,
                "days" => time.as_ref().is_some_and(|time| time.clock.is_some()),
                "hours_a_day" => is_given("days"),
                "rest_every" => is_series && rests && !is_given("days"),
                "time_limit" => is_series && time.is_some() && !is_given("days"),
                _ => is_series,
            };
            self.control(key(&field.name), field, matters || is_given(&field.name))
        })
    }
}

fn is_common(attempt: &Attempt, field: &Field, values: &Values) -> bool {
    // One that only some choice calls for belongs beside that choice once it is made.
    let is_called_for = !(field.matters)(&Values::default()) && (field.matters)(values);
    is_called_for || matches!(field.shape, Shape::Free | Shape::Points(_)) || attempt.example_line(field).is_some()
}

impl Form {
    pub fn new(
        scenario: &Scenario,
        sheet: Option<&Sheet>,
        problems: &[Problem],
        characters: Characters,
        outdated: Vec<String>,
    ) -> Self {
        let (attempt, first) = (&*scenario.attempt, &scenario.cells[0]);
        let filler = Filler { cells: &scenario.cells, first: first.typed(), problems };
        let inputs =
            filler.first.values.iter().filter_map(|(key, value)| Some((key.input()?.to_owned(), value.clone())));
        let inputs = Values(inputs.collect());
        let has_homebrew = scenario.cells.iter().any(Cell::has_homebrew);
        // A house rule, a formula or another variant may read any input, so with those none is hidden.
        let shows_all = has_homebrew || scenario.cells.len() > 1;
        let input = |field: &Field| filler.control(Key::new(&field.name), field, shows_all || (field.matters)(&inputs));
        let ruling = |field: &Field| filler.control(Key::new(&format!("rulings.{}", field.name)), field, true);
        let (common, more): (Vec<&Field>, Vec<&Field>) =
            attempt.inputs.iter().partition(|field| is_common(attempt, field, &inputs));
        let (downtime, series): (Vec<Control>, _) = filler.series(attempt).partition(|each| each.path == "series/days");
        let downtime = downtime.into_iter().map(|days| Control { label: "Days of downtime".into(), ..days });
        let lines = sheet.iter().flat_map(|sheet| &sheet.lines).filter(|line| line.parts.len() > 1);
        Self {
            characters,
            has_crafter: attempt.inputs.iter().any(|field| field.group == Group::Character),
            outdated,
            sheet: lines.map(|line| line.working()).collect(),
            whose: crate::report::units::label_in_words(&first.label),
            common: common.into_iter().map(input).chain(downtime).collect(),
            groups: vec![
                ("More inputs", more.into_iter().map(input).collect()),
                ("Rulings", attempt.rulings.iter().map(ruling).collect()),
                ("Repeat as a series", series),
            ],
            has_homebrew,
        }
    }

    /// A problem, with the control in which it can be put right, if there is one.
    pub fn shown(&self, problem: &Problem) -> Shown {
        let mut controls = self.common.iter().chain(self.groups.iter().flat_map(|(_, controls)| controls));
        let control =
            controls.find(|control| is_about(problem, &control.path) && !matches!(control.widget, Widget::Settled));
        let mut shown = Shown::from(problem);
        shown.control = control.map(|control| control.path.clone());
        shown
    }
}
