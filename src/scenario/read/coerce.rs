//! Reads values as people type them. Each kind of value is read here and nowhere else.

use std::ops::RangeInclusive;

use super::node::{Entry, Item, Map, Node};
use super::unknown_keys::{Elsewhere, unknown_keys};
use crate::games::{Fallback, Field, Row, Shape, Tables, Value, Values};
use crate::limits;
use crate::problem::{Place, Problem, Problems, Result};
use crate::words::{canonical, grouped, listed, suggestion};

/// `6`, `6.0`, `+6` or any of them in quotes.
pub fn as_number(node: &Node) -> Option<f64> {
    match &node.item {
        Item::Number(number) => Some(*number),
        Item::Text(text) => text.trim().replace('−', "-").replace('_', "").parse().ok().filter(|_| !is_ambiguous(text)),
        _ => None,
    }
}

/// "1.000" is one to some readers and a thousand to others.
fn is_ambiguous(text: &str) -> bool {
    text.trim()
        .split_once('.')
        .is_some_and(|(whole, fraction)| fraction == "000" && whole.trim_start_matches(['+', '-']) != "0")
}

pub fn as_flag(node: &Node) -> Option<bool> {
    match &node.item {
        Item::Flag(flag) => Some(*flag),
        Item::Text(text) if matches!(&*canonical(text), "true" | "yes" | "y" | "on") => Some(true),
        Item::Text(text) if matches!(&*canonical(text), "false" | "no" | "n" | "off") => Some(false),
        _ => None,
    }
}

/// The sides of `"d8"` or `"1d8"`.
pub fn as_die(text: &str) -> Option<i32> {
    let text = text.trim().to_lowercase();
    text.strip_prefix('d').or(text.strip_prefix("1d"))?.parse().ok().filter(|sides| *sides > 0)
}

pub fn number(node: &Node, name: &str, range: RangeInclusive<i32>) -> Result<i32> {
    let span = || format!("from {} to {}", grouped(range.start()), grouped(range.end()));
    let typed = Node { item: Item::Text(node.place.text().to_owned()), ..node.clone() };
    let is_clear = !matches!(node.item, Item::Number(_)) || !is_ambiguous(node.place.text());
    let Some(number) = as_number(node).filter(|number| is_clear && number.is_finite() && number.fract() == 0.0) else {
        let shown = if is_clear { node } else { &typed };
        return Err(shown.mismatch(name, "a whole number").remedy(format!("use plain digits, {}", span())).into());
    };
    if number < f64::from(*range.start()) || number > f64::from(*range.end()) {
        let message = format!(
            "`{name}` is outside its limits: it must be {}, not {}",
            span(),
            node.described().trim_matches(['`', '"'])
        );
        return Err(Problem::refusal(name, message).at(&node.place).remedy(format!("use a number {}", span())).into());
    }
    Ok(number as i32)
}

pub fn flag(node: &Node, name: &str) -> Result<bool> {
    let digit = as_number(node).filter(|&number| number == 0.0 || number == 1.0).map(|number| number == 1.0);
    Ok(as_flag(node).or(digit).ok_or_else(|| node.mismatch(name, "true or false").remedy("write `true` or `false`"))?)
}

pub fn text(node: &Node, name: &str) -> Result<String> {
    match &node.item {
        Item::Text(text) => Ok(text.trim().to_owned()),
        Item::Number(number) if number.is_finite() => Ok(number.to_string()),
        _ => Err(node.mismatch(name, "text").remedy("put it in quotes").into()),
    }
}

/// The position of the option that it names.
pub fn choice<S: AsRef<str>>(node: &Node, name: &str, options: impl IntoIterator<Item = S> + Clone) -> Result<usize> {
    let word = text(node, name).map_or_else(|_| String::new(), |text| canonical(&text));
    options.clone().into_iter().position(|option| option.as_ref() == word).ok_or_else(|| {
        Problem::new(format!("{} is not a choice for `{name}`", node.described()))
            .at(&node.place)
            .remedy(suggestion(&word, options))
            .into()
    })
}

fn row(node: &Node, name: &str, table: &str, tables: &Tables) -> Result<String> {
    let rows = tables.rows(table);
    let spellings: Vec<&str> = rows.iter().flat_map(Row::spellings).collect();
    let spelling = spellings[choice(node, name, &spellings)?];
    Ok(Row::position(rows, spelling).map_or(spelling, |index| &rows[index].name).to_owned())
}

fn one_of(node: &Node, name: &str, number: i32, allowed: &[i32], kind: &str) -> Result<Value> {
    if allowed.contains(&number) {
        return Ok(Value::Number(number));
    }
    let problem =
        Problem::refusal(name, format!("`{name}` can't be {number}: there is no such {kind}")).at(&node.place);
    Err(problem.remedy(format!("use {}", listed(allowed, "or"))).into())
}

pub fn value(node: &Node, name: &str, shape: &Shape, tables: &Tables) -> Result<Value> {
    match shape {
        Shape::Free => match free_value(node, name)? {
            Value::List(_) | Value::Record(_) => Err(node
                .mismatch(name, "a number, a word, or true or false")
                .remedy("give each entry an input of its own")
                .into()),
            value => Ok(value),
        },
        Shape::Among(numbers) => {
            let sides = text(node, name).ok().and_then(|text| as_die(&text));
            one_of(node, name, sides.map_or_else(|| number(node, name, i32::MIN..=i32::MAX), Ok)?, numbers, "choice")
        }
        &Shape::Number { low, high } => number(node, name, low..=high).map(Value::Number),
        Shape::Flag => flag(node, name).map(Value::Flag),
        &Shape::Points(most) => {
            as_flag(node).map_or_else(|| number(node, name, 0..=most), |held| Ok(held.into())).map(Value::Number)
        }
        Shape::Die => {
            let written = text(node, name).ok().and_then(|text| as_die(&text));
            let Some(sides) = written.or_else(|| number(node, name, i32::MIN..=i32::MAX).ok()) else {
                let remedy = "use \"d4\" to \"d12\"; the +1 of d12+1 goes in `modifier`";
                return Err(node.mismatch(name, "a die").remedy(remedy).into());
            };
            one_of(node, name, sides, &Shape::DIE_SIDES, "trait die")
        }
        Shape::Choice(options) => Ok(Value::Word(options.words()[choice(node, name, options.words())?].to_owned())),
        Shape::Row(table) => row(node, name, table, tables).map(Value::Word),
        Shape::Level(table) => {
            let (levels, kind) = (tables.levels(table), format!("row in the table `{table}`"));
            let level =
                number(node, name, levels.first().map_or(0, |low| *low)..=levels.last().map_or(0, |high| *high))?;
            one_of(node, name, level, &levels, &kind)
        }
        Shape::Text => text(node, name).map(Value::Word),
        &Shape::List { of, or_word } => match (&node.item, or_word) {
            (Item::Text(text), Some(word)) if canonical(text) == word => Ok(Value::Word(word.to_owned())),
            (Item::Text(text), _) if text.contains(',') || text.trim().is_empty() => {
                list(&Node::typed(&format!("[{text}]"), &node.place)?, name, of, tables)
            }
            _ => list(node, name, of, tables),
        },
        Shape::Record(fields) => {
            // A bare name stands for the record with only its first key.
            let entry = || (fields[0].name.to_string(), Entry { key: node.place.clone(), value: node.clone() });
            let short = matches!(node.item, Item::Text(_)).then(|| [entry()].into());
            let given = short.as_ref().map_or_else(|| node.table(name), Ok)?;
            let place = format!("an entry of `{name}`");
            read_fields(fields, given, tables, &place, &node.place, &|_| None)
                .map(Value::Record)
                .map_err(|error| error.map(|problem| problem.about(name)))
        }
    }
}

fn list(node: &Node, name: &str, of: &Shape, tables: &Tables) -> Result<Value> {
    if node.entries().len() > limits::LIST_ENTRIES {
        let message = format!("`{name}` is past the limit of {} entries in a list", limits::LIST_ENTRIES);
        return Err(Problem::new(message).at(&node.place).remedy("use fewer").into());
    }
    node.entries().iter().map(|entry| value(entry, name, of, tables)).collect::<Result<_>>().map(Value::List)
}

/// A value whose shape nothing declares: an input of a custom game, or the label of a varied value.
pub fn free_value(node: &Node, name: &str) -> Result<Value> {
    Ok(match &node.item {
        _ if as_number(node).is_some() => Value::Number(number(node, name, i32::MIN..=i32::MAX)?),
        _ if let Some(flag) = as_flag(node) => Value::Flag(flag),
        Item::List(entries) => Value::List(entries.iter().map(|entry| free_value(entry, name)).collect::<Result<_>>()?),
        Item::Table(map) => {
            let pairs = map.iter().map(|(key, entry)| Ok((key.clone(), free_value(&entry.value, name)?)));
            Value::Record(Values(pairs.collect::<Result<_>>()?))
        }
        _ => {
            let text = text(node, name)?;
            as_die(&text).map_or(Value::Word(text), Value::Number)
        }
    })
}

/// Each field's value or default, in the fields' order. What is missing is reported at `whole`.
pub fn read_fields(
    fields: &[Field],
    given: &Map,
    tables: &Tables,
    within: &str,
    whole: &Place,
    elsewhere: Elsewhere,
) -> Result<Values> {
    let mut problems = Problems::default();
    problems.keep(unknown_keys(given, &fields.iter().map(|field| &*field.name).collect::<Vec<_>>(), within, elsewhere));
    let (mut values, mut missing) = (Values::default(), Vec::new());
    for field in fields {
        let name = &*field.name;
        let value = match given.get(name) {
            Some(entry) => {
                let value = self::value(&entry.value, name, &field.shape, tables);
                problems.keep(value.map_err(|error| error.map(|problem| problem.about(name))))
            }
            None => {
                missing.extend((field.fallback == Fallback::Required).then_some(name));
                field.default()
            }
        };
        values.0.extend(value.map(|value| (name.to_owned(), value)));
    }
    if let Some(first) = missing.first() {
        let names = listed(missing.iter().map(|name| format!("`{name}`")), "and");
        let (verb, them) = if missing.len() == 1 { ("is", "it") } else { ("are", "them") };
        let remedy = format!(
            "give {them} as `{first} = …`, or `{first}=…` on the command line; `craftodds explain` describes each"
        );
        let problem = Problem::new(format!("{names} {verb} missing from {within}")).at(whole).about(first);
        problems.add(problem.remedy(remedy).on_the_page(format!("{names} must be filled in")));
    }
    problems.check().map(|()| values)
}
