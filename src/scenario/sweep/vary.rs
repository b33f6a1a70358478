//! Multiplies settings into cells: one for each combination of the values under `[vary]`.

use std::sync::Arc;

use super::cell::{Cell, Label};
use crate::games::{Attempt, Value};
use crate::limits;
use crate::problem::{Place, Problem, Result};
use crate::scenario::read::{Item, Key, Node, coerce};
use crate::scenario::settings::Settings;
use crate::words::{canonical, grouped};

pub fn too_many_cells(place: &Place) -> Problem {
    let message = format!("this sweep is past the limit of {} results", grouped(limits::CELLS));
    Problem::new(message).at(place).remedy("vary fewer keys, or over fewer values")
}

/// The values of `3..8` or `a,b` as typed for a key.
pub fn spread_values(attempt: &Attempt, key: &Key, typed: &str) -> Result<Vec<Value>> {
    let node =
        Node { item: Item::Text(typed.to_owned()), place: Place::whole("the command line", format!("{key}={typed}")) };
    spread(attempt, key, &node)?.iter().map(|node| label(key, node)).collect()
}

/// The values that a `[vary]` entry lists, with its ranges written out.
fn spread(attempt: &Attempt, key: &Key, node: &Node) -> Result<Vec<Node>> {
    let listed = match &node.item {
        Item::Text(text) => match Node::typed(&format!("[{text}]"), &node.place)? {
            Node { item: Item::List(mut only), .. } if only.len() == 1 => only.remove(0),
            several => several,
        },
        _ => node.clone(),
    };
    let among = key.field(attempt).and_then(|field| field.shape.among());
    let mut values = Vec::new();
    for entry in listed.entries() {
        let Some((low, high)) = (if let Item::Text(text) = &entry.item { text.split_once("..") } else { None }) else {
            values.push(entry.clone());
            continue;
        };
        let end = |text: &str| coerce::as_die(text).or(text.trim().parse().ok());
        let Some((low, high)) = end(low).zip(end(high.trim_start_matches('='))).filter(|(low, high)| low <= high)
        else {
            let remedy = "write two whole numbers, the lower first, such as \"4..7\"; both ends are included";
            return Err(Problem::new(format!("{} is not a range", entry.described()))
                .at(&entry.place)
                .remedy(remedy)
                .into());
        };
        if values.len() + high.abs_diff(low) as usize >= limits::CELLS {
            return Err(too_many_cells(&entry.place).into());
        }
        let numbers = (low..=high).filter(|number| among.is_none_or(|among| among.contains(number)));
        values.extend(numbers.map(|number| Node { item: Item::Number(number.into()), place: entry.place.clone() }));
    }
    if values.is_empty() {
        return Err(Problem::new(format!("there are no values to vary `{key}` over"))
            .at(&node.place)
            .remedy("list some, or remove it")
            .into());
    }
    Ok(values)
}

/// A value as results name it.
fn label(key: &Key, node: &Node) -> Result<Value> {
    Ok(match coerce::free_value(node, &key.to_string())? {
        Value::Word(word) if !["tables", "play"].contains(&key.path()[0]) => Value::Word(canonical(&word)),
        value => value,
    })
}

/// Adds a cell for each combination, with the last key changing fastest.
pub fn add_cells(settings: Settings, label: &Label, cells: &mut Vec<Cell>) -> Result<()> {
    let settings = Arc::new(settings);
    let mut grid = vec![Cell { label: label.clone(), settings: settings.clone(), changes: Vec::new() }];
    for (key, node) in &settings.vary {
        let mut values = Vec::new();
        let mut labels = foldhash::HashSet::default();
        for node in spread(&settings.attempt, key, node)? {
            let value = self::label(key, &node)?;
            values.extend(labels.insert(value.to_string()).then(|| (value, Arc::new((key.clone(), node)))));
        }
        if cells.len() + grid.len() * values.len() > limits::CELLS {
            return Err(too_many_cells(&node.place).into());
        }
        let with = |cell: &Cell, (value, change): &(Value, Arc<_>)| {
            let mut cell = cell.clone();
            cell.label.varied.push((key.to_string(), value.clone()));
            cell.changes.push(Arc::clone(change));
            cell
        };
        grid = grid.iter().flat_map(|cell| values.iter().map(move |value| with(cell, value))).collect();
    }
    cells.append(&mut grid);
    if cells.len() > limits::CELLS { Err(too_many_cells(&settings.place).into()) } else { Ok(()) }
}
