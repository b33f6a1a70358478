//! Seeded property tests: random scenarios and programs agree between the engines, and no text causes a panic.

use craftodds::{Assignment, Loader, Method, Odds, Options};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;

use serde_json::Value as Json;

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
    for (attempt, own) in attempts().iter().zip(schema["allOf"].as_array().unwrap()) {
        let example = folder.run(&format!("new {attempt} -")).ok();
        let keys = ["inputs", "rulings"].into_iter().flat_map(|section| {
            let fields = own["then"]["properties"][section]["properties"].as_object().unwrap();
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

fn variable() -> impl Strategy<Value = &'static str> {
    select(vec!["a", "b", "c"])
}

fn expression() -> BoxedStrategy<String> {
    let dice = select(vec![
        "d2",
        "d6",
        "sum(2d3)",
        "d4!",
        "sum(3d4kh2)",
        "count(4d6 >= 5)",
        "count(2d10 >= 7, double 10)",
        "d6ro1",
        "sum(2dF)",
        "d{0, 2, 2}",
        "sum(d4!3)",
        "sum(2d3!o)",
        "{d4, 2d3}kh1",
        "sum(3d4min2dl1)",
        "count(2d4!! >= 5)",
        "(1.5 * d3)",
        "sum((min(a, 4))d3)",
        "d(max(1, min(b, 5)))",
        "d(max(1, min(b, 5)) - (a == 3))",
    ]);
    let leaf = prop_oneof![3 => variable().prop_map(String::from), 2 => (-3..8).prop_map(|number: i32| number.to_string()), 2 => dice.prop_map(String::from)];
    let shapes = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "((A + b) / 3)",
        "(A % 4)",
        "(A < B)",
        "(A >= B)",
        "(A == B)",
        "(A != B)",
        "(A > 1 and B != 0)",
        "(A == 1 or B > 2)",
        "(not A > 0)",
        "min(A, B)",
        "max(A, B)",
        "abs(A)",
        "(if A > 1 { B } else { 2 })",
        "((A + c) / (2 * B + 1))",
        "(A % (B + 2))",
    ];
    leaf.prop_recursive(2, 6, 2, move |inner| {
        (select(shapes.to_vec()), inner.clone(), inner)
            .prop_map(|(shape, a, b)| shape.replace('A', &a).replace('B', &b))
    })
    .boxed()
}

fn statements() -> BoxedStrategy<String> {
    let leaf = prop_oneof![
            6 => (variable(), select(vec!["=", "+=", "-="]), expression()).prop_map(|(name, how, value)| format!("{name} {how} {value}")),
            2 => (expression(), variable(), select(vec!["one", "two", "success"])).prop_map(|(test, name, outcome)| format!("if {test} > 3 {{ {name} += d2; end {outcome} }}")),
            1 => Just("a, c = count(3d6 >= 4)".to_owned()),
    1 => Just("p = pool(3d4); a = highest(p); b += count(p == 1)".to_owned()),
        ];
    let shapes = [
        "X\nY",
        "X\nY",
        "if E > 1 { X }",
        "match E { 0..2 => { X }, 4.. => { Y }, else => { c += 1 } }",
        "repeat 3 { X; if E > 1 { break } }",
        "if E > 1 { X } else { Y }",
        "repeat 3 { X }",
        "repeat min(E, 3) { X }",
        "repeat { X } until d3 > 1",
        "repeat 4 { X } until E > 2",
        "while d3 == 1 { X }",
        "c = 0; repeat 6 { X; c += d3 } until c >= 6",
    ];
    let whole = leaf.prop_recursive(3, 10, 2, move |inner| {
        (select(shapes.to_vec()), inner.clone(), inner, expression())
            .prop_map(|(shape, x, y, test)| shape.replace('E', &test).replace('X', &x).replace('Y', &y))
    });
    prop::collection::vec(whole, 1..4).prop_map(|parts| format!("a = 0; b = 1; c = 2\n{}", parts.join("\n"))).boxed()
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
    if let Err(error) = Loader::default().text(text) {
        assert!(error.to_string().starts_with("error"), "{text:?}");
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
