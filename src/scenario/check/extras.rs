//! Checks a scenario's own `[sheet]`, `[outcomes]` and `[metrics]`.

use crate::games::Attempt;
use crate::language::Formula;
use crate::limits;
use crate::problem::{Problem, Result};
use crate::procedure::Figure;
use crate::scenario::read::{Entry, Item, Map, belongs_on_top, code, coerce, unknown_keys};
use crate::terms::{Better, Clock, Kind, Metric, Outcome, Risk, Role, SUCCESS, UNFINISHED};
use crate::words::{canonical, grouped, spoken};

/// Each entry, checked to have a name that the language can say.
pub fn named<'a>(map: &'a Map, within: &str) -> Result<impl Iterator<Item = (&'a String, &'a Entry)> + use<'a>> {
    if let Some((_, entry)) = map.get_index(limits::NAMES) {
        let message = format!("{within} is past the limit of {} names", grouped(limits::NAMES));
        return Err(Problem::new(message).at(&entry.key).remedy("use fewer").into());
    }
    for (name, entry) in map {
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let remedy = belongs_on_top(name)
            .filter(|_| !["description", "game"].contains(&name.as_str()))
            .or((!is_name).then(|| "use letters, digits and `_`, starting with a letter".into()));
        if let Some(remedy) = remedy {
            return Err(Problem::new(format!("`{name}` can't be a name in {within}"))
                .at(&entry.key)
                .remedy(remedy)
                .into());
        }
    }
    Ok(map.iter())
}

pub fn read_figures(map: &Map) -> Result<Vec<Figure>> {
    let mut figures: Vec<Figure> = Vec::new();
    for (name, entry) in named(map, "[sheet]")? {
        let keys = keys_of(name, entry, &["value", "unit", "help"], |_| "value")?;
        let Some(value) = keys.get("value") else {
            let problem = Problem::new(format!("the figure `{name}` has no `value`")).at(&entry.key);
            return Err(problem.remedy("add its formula: `value = \"skill + 2\"`").into());
        };
        figures.push(Figure {
            name: name.clone().into(),
            unit: text_of(&keys, "unit")?.unwrap_or_else(|| spoken(name)).into(),
            help: text_of(&keys, "help")?.unwrap_or_default().into(),
            formula: Some(Formula::parse(code(&value.value, name, format!("the figure `{name}`"))?)?),
            changeable: true,
        });
    }
    let formulas = figures.iter().flat_map(|figure| &figure.formula);
    let read: foldhash::HashSet<String> = formulas.flat_map(Formula::names_read).map(str::to_owned).collect();
    figures.iter_mut().for_each(|figure| figure.changeable = !read.contains(&*figure.name));
    Ok(figures)
}

/// An entry's keys. A bare value stands for the key that `bare_key` picks.
fn keys_of(name: &str, entry: &Entry, known: &[&str], bare_key: impl Fn(&str) -> &'static str) -> Result<Map> {
    if let Item::Table(map) = &entry.value.item {
        return unknown_keys(map, known, &format!("`{name}`"), &belongs_on_top).map(|()| map.clone());
    }
    Ok(Map::from([(bare_key(&canonical(&coerce::text(&entry.value, name)?)).to_owned(), entry.clone())]))
}

fn text_of(keys: &Map, key: &str) -> Result<Option<String>> {
    keys.get(key).map(|entry| coerce::text(&entry.value, key)).transpose()
}

pub fn read_outcomes(map: &Map, attempt: &Attempt) -> Result<Vec<Outcome>> {
    let outcome = |(name, entry): (&String, &Entry)| {
        let keys = keys_of(name, entry, &["kind", "meaning"], |_| "kind")?;
        let blank = Outcome { name: name.clone().into(), ..Outcome::new("", Kind::Failure, "") };
        let mut outcome = attempt
            .outcomes
            .iter()
            .cloned()
            .chain([SUCCESS, UNFINISHED])
            .find(|known| known.name == **name)
            .unwrap_or(blank);
        let kinds = if outcome.kind == Kind::Success { &Kind::ALL[..1] } else { &Kind::ALL[..] };
        if let Some(kind) = keys.get("kind") {
            outcome.kind =
                kinds[coerce::choice(&kind.value, &format!("outcomes.{name}"), kinds.iter().map(|kind| kind.name()))?];
        }
        outcome.meaning = text_of(&keys, "meaning")?.map_or(outcome.meaning, Into::into);
        Ok(outcome)
    };
    named(map, "[outcomes]")?.map(outcome).collect()
}

pub fn read_metrics(map: &Map, attempt: &Attempt) -> Result<Vec<Metric>> {
    let roles = Role::ALL.map(Role::name);
    let mut metrics: Vec<Metric> = Vec::new();
    for (name, entry) in named(map, "[metrics]")? {
        let keys = keys_of(name, entry, &["unit", "role", "meaning", "better", "stops_series"], |word| {
            if roles.contains(&word) { "role" } else { "unit" }
        })?;
        let blank = Metric::named(name);
        let mut metric = attempt.metrics.iter().find(|known| known.name == **name).cloned().unwrap_or(blank);
        if let Some(role) = keys.get("role") {
            metric = metric.playing(Role::ALL[coerce::choice(&role.value, "role", roles)?]);
            if let Some(other) = metrics.iter().find(|other| other.role == metric.role) {
                let problem = Problem::new(format!("`{}` already has this role", other.name)).at(&role.value.place);
                return Err(problem.remedy("give each role to one metric").into());
            }
        }
        metric.unit = text_of(&keys, "unit")?.map_or(metric.unit, Into::into);
        metric.help = text_of(&keys, "meaning")?.map_or(metric.help, Into::into);
        let unit = canonical(if metric.unit.is_empty() { name } else { &metric.unit });
        metric.clock =
            Clock::ALL.into_iter().find(|clock| clock.unit().strip_suffix('s') == Some(unit.trim_end_matches('s')));
        if let Some(stops) = keys.get("stops_series") {
            metric = match coerce::flag(&stops.value, "stops_series")? {
                true => metric.risking(Risk::StopsSeries),
                false => Metric { risk: None, ..metric },
            };
        }
        if let Some(better) = keys.get("better") {
            metric.better = Some(Better::ALL[coerce::choice(&better.value, "better", Better::ALL.map(Better::name))?]);
        }
        metrics.push(metric);
    }
    Ok(metrics)
}
