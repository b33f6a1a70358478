//! The reference odds in `tests/cases`, which were worked out without this code.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::support::*;

fn each_case(test: impl Fn(&str, &str, &Json)) {
    let files = files_in(&in_project("tests/cases"));
    let names: Vec<&str> = files.keys().filter_map(|name| name.strip_suffix(".toml")).collect();
    assert_eq!(names.len(), 62);
    for name in names {
        let expected = serde_json::from_slice(&files[&format!("{name}.json")]).unwrap();
        test(name, std::str::from_utf8(&files[&format!("{name}.toml")]).unwrap(), &expected);
    }
}

#[test]
fn the_solver_gives_every_reference_figure() {
    each_case(assert_gives);
}

#[test]
fn exalted_restated_as_a_game_in_a_file_gives_them_too() {
    let (game, tried) =
        (Json::from(in_project("benches/workloads/exalted-game.toml").to_str()), std::cell::Cell::new(0));
    each_case(|name, text, expected| {
        let restated = text.replace("attempt = \"exalted/enchantment\"", &format!("extends = {game}"));
        if restated != text {
            assert_gives(name, &restated, expected);
            tried.set(tried.get() + 1);
        }
    });
    assert_eq!(tried.get(), 6);
}

fn assert_gives(name: &str, text: &str, expected: &Json) {
    let odds = exact(text);
    for (figure, value) in expected["sheet"].as_object().unwrap() {
        let line = odds.sheet.lines.iter().find(|line| line.name == **figure);
        assert_eq!(line.map(|line| i64::from(line.value)), value.as_i64(), "{name}: {figure}");
    }
    let outcomes = odds.outcomes.iter().map(|each| (each.outcome.name.to_string(), each.chance.value));
    let mut tables = vec![(&expected["outcomes"], outcomes.collect::<Vec<_>>())];
    for (metric, table) in expected["metrics"].as_object().unwrap() {
        tables.push((
            table,
            odds.metric(metric)
                .unwrap()
                .all
                .chances()
                .map(|(value, chance)| (value.to_string(), chance.value))
                .collect(),
        ));
    }
    for (wanted, found) in tables {
        let keys: BTreeSet<&String> =
            wanted.as_object().unwrap().keys().chain(found.iter().map(|(key, _)| key)).collect();
        for key in keys {
            let found = found.iter().find(|(own, _)| own == key).map_or(0.0, |(_, chance)| *chance);
            assert!((found - wanted[key].as_f64().unwrap_or(0.0)).abs() < 1e-9, "{name}: {key} has chance {found}");
        }
    }
}

#[test]
fn the_simulator_fits_every_case() {
    each_case(|name, text, _| {
        assert_simulation_fits(name, &load(text).odds(&simulating(1_000_000)).unwrap(), &exact(text))
    });
}
