//! Seeded property tests: random scenarios and programs agree between the engines, and no text causes a panic.

use craftodds::{Assignment, Loader, Method, Odds, Options};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;

use serde_json::Value as Json;

use crate::programs::statements;
use crate::support::*;

fn within_budget() -> Options {
    Options { method: Method::ExactWithin(2_000_000), trials: 1, ..Options::default() }
}

/// Small values of what a schema allows, as they are typed on the command line.
fn values(schema: &Json) -> BoxedStrategy<String> {
    if let Some(options) = schema["enum"].as_array() {
        return select(options.iter().map(|option| option.to_string()).collect::<Vec<_>>()).boxed();
    }
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        None => values(&schema["anyOf"][0]),
        Some("integer") => {
            let low = schema["minimum"].as_i64().unwrap().max(-2);
            (low..=schema["maximum"].as_i64().unwrap_or(8).min(low + 7)).prop_map(|number| number.to_string()).boxed()
        }
        Some("boolean") => any::<bool>().prop_map(|flag| flag.to_string()).boxed(),
        Some("array") => prop::collection::vec(values(&schema["items"]), 1..3)
            .prop_map(|entries| format!("[{}]", entries.join(",")))
            .boxed(),
        Some("object") => values(&schema["properties"]["kind"]),
        Some(_) => Just("text".to_owned()).boxed(),
    }
}

#[test]
fn legal_scenarios_of_every_attempt_agree_between_the_engines() {
    let folder = Folder::new();
    let schema = folder.run("schema").json();
    for attempt in attempts() {
        let own = &schema["definitions"][attempt.replace('/', ".")];
        let example = folder.run(&format!("new {attempt} -")).ok();
        let keys = ["inputs", "rulings"].into_iter().flat_map(|section| {
            let fields = own["properties"][section]["properties"].as_object().unwrap();
            fields
                .iter()
                .map(move |(name, field)| values(field).prop_map(move |value| format!("{section}.{name}={value}")))
        });
        let keys: Vec<_> = keys.map(|key| prop::option::weighted(0.35, key)).collect();
        let series =
            select(vec![vec![], vec![], vec!["series.attempts=3"], vec!["series.attempts=2", "series.goal=2"]]);
        let mut runner = runner(25);
        let mut legal = 0;
        for _ in 0..runner.config().cases {
            let mut changes: Vec<String> =
                keys.new_tree(&mut runner).unwrap().current().into_iter().flatten().collect();
            changes.extend(series.new_tree(&mut runner).unwrap().current().into_iter().map(String::from));
            let load = |changes: &[String]| {
                Loader {
                    overrides: changes.iter().map(|change| Assignment::new(change).unwrap()).collect(),
                    ..Loader::default()
                }
                .text(&example)
            };
            // Whatever makes it illegal is dropped, so that most of each draw is tried.
            let mut kept = Vec::new();
            for change in changes.iter().chain(&changes) {
                kept.push(change.clone());
                if let Err(error) = load(&kept) {
                    assert!(error.is_refusal(), "{error}");
                    kept.pop();
                }
            }
            let scenario = load(&kept).unwrap();
            let exact = scenario.odds(&within_budget()).unwrap();
            if exact.basis.trials().is_none() {
                assert_simulation_fits(
                    &format!("{attempt} {kept:?}"),
                    &scenario.odds(&simulating(50_000)).unwrap(),
                    &exact,
                );
                legal += 1;
            }
        }
        assert!(legal >= 20, "{attempt}: {legal}");
    }
}

#[track_caller]
fn assert_same_odds(text: &str, one: &Odds, other: &Odds) {
    for each in &one.outcomes {
        assert!(
            (each.chance.value - other.outcome(&each.outcome.name).map_or(0.0, |chance| chance.value)).abs() < 1e-11,
            "{text}"
        );
    }
    for (ours, theirs) in one.metrics.iter().zip(&other.metrics) {
        for (value, chance) in ours.all.chances().filter(|(_, chance)| chance.value > 1e-9) {
            assert!((chance.value - theirs.all.chance(|other| other == value).unwrap().value).abs() < 1e-11, "{text}");
        }
    }
}

#[test]
fn random_programs_agree_between_the_engines_with_and_without_the_optimiser() {
    let (compared, faulted) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let test = |(procedure, in_series): (String, bool)| {
        let series = if in_series { "[metrics]\na = { role = 'cost' }\n[series]\nattempts = 2" } else { "" };
        let text = custom(&procedure) + series;
        let scenario = load(&text);
        let small = Options { method: Method::ExactWithin(300_000), ..within_budget() };
        let plain = match scenario.odds(&Options { optimise: false, ..small }) {
            Ok(plain) if plain.basis.trials().is_none() => plain,
            // A program that is too big to solve quickly has no odds to compare.
            Ok(_) => return Ok(()),
            Err(_) => {
                for options in [Options::exact(), simulating(10), Options { optimise: false, ..simulating(10) }] {
                    assert!(scenario.odds(&options).is_err(), "{text}");
                }
                // It is a fault even where nothing that is reported depends on it.
                assert!(
                    load(&(custom(&format!("z = 1; {procedure}")) + "metrics.z = 'z'"))
                        .odds(&Options::exact())
                        .is_err(),
                    "{text}"
                );
                assert!(scenario.roll(1).is_err(), "{text}");
                faulted.set(faulted.get() + 1);
                return Ok(());
            }
        };
        assert_same_odds(&text, &plain, &scenario.odds(&Options::exact()).unwrap());
        for optimise in [true, false] {
            assert_simulation_fits(&text, &scenario.odds(&Options { optimise, ..simulating(20_000) }).unwrap(), &plain);
        }
        compared.set(compared.get() + 1);
        Ok(())
    };
    runner(300).run(&(statements(), prop::bool::weighted(0.2)), test).unwrap();
    assert!(compared.get() >= 150 && faulted.get() >= 10, "{compared:?} and {faulted:?}");
}

/// Loading either works or says where the slip is.
fn assert_loads_or_explains(text: &str) {
    let loader = Loader { files: Some(std::sync::Arc::new(std::collections::BTreeMap::new())), ..Loader::default() };
    if let Err(error) = loader.text(text) {
        // That a whole text is a fragment is the one thing wrong that has no line.
        for problem in error.problems().iter().filter(|problem| !problem.message.contains("is a fragment")) {
            let line = problem.place.as_ref().map(|place| place.line());
            assert!(line.is_some_and(|line| line <= text.split(['\n', '\r']).count()), "{error} in {text:?}");
        }
    }
}

#[test]
fn the_language_never_panics_on_any_text() {
    let words = "def return match => .. step break refuse pool( sum( highest( dF d% d{ !! !o cs min2 [ ] . // if else repeat until while end as and or not count( min( abs( outcome. carry_on x y d d6 2d6 ! kh dl ro r 0 7 2147483648 1.5 ( ) { } , ; = += == >= < + - * / % \" \"a\" # \n é ≥ “";
    let soup = prop::collection::vec((select(words.split(' ').collect::<Vec<_>>()), select(vec!["", " "])), 0..14);
    let text = prop_oneof![4 => soup.prop_map(|words| words.into_iter().flat_map(|(word, gap)| [word, gap]).collect::<String>()), 1 => any::<String>()];
    let test = |text: String| {
        let quoted = Json::from(text);
        assert_loads_or_explains(&format!("attempt = 'custom'\nprocedure = {quoted}"));
        assert_loads_or_explains(&format!(
            "{FIREBALL}[tables.triggers.contact]\ndrain = {quoted}\n[[check]]\nthat = {quoted}"
        ));
        Ok(())
    };
    runner(3_000).run(&text, test).unwrap();
}

#[test]
fn a_damaged_scenario_never_causes_a_panic() {
    let texts: Vec<String> =
        files_in(&in_project("scenarios")).into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect();
    let scraps =
        select(vec!["", "\"", "[", "]", "{", "=", ".", "-", "9999999999", "nan", "\n", "é", "\\", "..", ",", "\u{1b}"]);
    let test = |(text, at, length, scrap): (String, prop::sample::Index, usize, &str)| {
        let start = text.floor_char_boundary(at.index(text.len()));
        assert_loads_or_explains(&format!(
            "{}{scrap}{}",
            &text[..start],
            &text[text.ceil_char_boundary(start + length)..]
        ));
        Ok(())
    };
    runner(3_000).run(&(select(texts), any::<prop::sample::Index>(), 0..6_usize, scraps), test).unwrap();
}
