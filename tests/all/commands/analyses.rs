//! Differences, `sensitivity`, `solve` and `balance`, against answers known from outside the code.

use serde_json::{Value as Json, json};

use crate::support::*;

const FOCUS: &str =
    "shadowrun/focus magic=6 enchanting=6 willpower=5 tradition_attribute=5 focus_type=spell object_resistance=3";

fn wins(ours: i32, theirs: i32) -> f64 {
    opposed(ours, theirs, |ours, theirs| f64::from(ours > theirs))
}

fn number(value: &Json) -> f64 {
    value.as_f64().unwrap()
}

fn hair_trigger() -> Folder {
    let text = std::fs::read_to_string(in_project("scenarios/homebrew/hair-trigger.toml")).unwrap();
    Folder::with("a.toml", text.replace("drams = 2\n", ""))
}

#[test]
fn each_result_differs_from_the_first() {
    let folder = Folder::with("a.toml", FIREBALL);
    let run = |method| {
        folder.run(&format!("run a.toml --vary enchanting=6,9 --ask 'P(hits >= 99)' {method} --format json")).json()
    };
    let differences = &run("--exact")["results"][1]["differences"];
    assert_close(number(&find(differences, "question", "P(success)")["value"]), wins(15, 7) - wins(12, 7), 1e-12);
    assert_eq!(find(differences, "question", "P(no_potency)")["direction"], "lower");
    assert_eq!(find(differences, "question", "P(hits >= 99)")["tie"], true);

    let differences = &run("--trials 100000")["results"][1]["differences"];
    let success = find(differences, "question", "P(success)");
    assert!((number(&success["low"])..number(&success["high"])).contains(&(wins(15, 7) - wins(12, 7))));
    assert_eq!(find(differences, "question", "mean(drain)")["tie"], true);
}

#[test]
fn sensitivity_ranks_what_can_be_spent_first() {
    let result = &Folder::with("a.toml", FIREBALL).run("sensitivity a.toml --format json").json()["results"][0];
    let changes = result["changes"].as_array().unwrap();
    assert_eq!((&result["method"], &changes[0]["to"]), (&json!("exact"), &json!("reroll_failures")));
    assert_close(number(&find(&result["changes"], "key", "reagents")["value"]), wins(12, 6), 1e-12);
    let mut groups: Vec<&str> = changes.iter().map(|change| change["group"].as_str().unwrap()).collect();
    groups.dedup();
    assert_eq!(groups, ["spend", "character", "task", "ruling"]);
}

#[test]
fn sensitivity_points_out_where_more_is_worse() {
    let folder = Folder::new();
    let table = folder.run("sensitivity asmythe/disenchant skill_die=4 modifier=-2 --chart tornado.svg").ok();
    assert_says(&table, &["skill die: d4 → d6 30.56% -1.74 more is worse"]);
    assert_says(&folder.read("tornado.svg"), &["skill die: d4 → d6"]);
    let drain = folder.run(&format!("sensitivity {FOCUS} force=3 --ask 'mean(drain)' --format json")).json();
    assert_eq!(find(&drain["results"][0]["changes"], "key", "willpower")["more_is_worse"], false);
    assert_eq!(find(&drain["results"][0]["changes"], "key", "force")["more_is_worse"], true);
}

#[test]
fn a_force_three_formula_gives_the_most_force() {
    let solved =
        Folder::new().run(&format!("solve {FOCUS} --for force --maximize 'mean(final_force)' --format json")).json();
    assert_eq!(solved["values"], json!([3]));
    let tried = &solved["results"][0]["tried"];
    assert_close(number(&tried[2]["answers"][0]["value"]), 1.7632, 5e-5);
    assert_close(number(&tried[3]["answers"][0]["value"]), 1.7535, 5e-5);
}

#[test]
fn solve_assumes_no_monotonicity() {
    let folder = Folder::new();
    let solve =
        |goal: &str| folder.run(&format!("solve asmythe/disenchant modifier=-2 --for skill_die {goal} --format json"));
    assert_eq!(solve("--so-that 'P(success) > 31%'").json()["values"], json!([4, 8, 10, 12]));
    assert_eq!(solve("--so-that 'P(success) > 31%' --simulate").json()["values"], json!([4, 8, 10, 12]));
    assert_eq!(solve("--minimize 'P(success)'").json()["values"], json!([6]));
    assert_eq!(solve("--minimize 'P(success)' --so-that 'P(success) > 31%'").json()["values"], json!([4]));
}

#[test]
fn solve_exits_1_with_the_nearest_miss() {
    let folder = Folder::with("a.toml", custom("x = d20 + skill; if x < 25 { end miss }") + "inputs.skill = 0");
    let missed = folder.run("solve a.toml --for skill=0..8 --so-that 'P(success) >= 50%'").exits(1);
    assert_says(&missed, &["No value of skill", "nearest miss is skill 8, at 20%"]);
    assert_says(
        &folder.run("solve a.toml --for skill --so-that 'P(success) between 50% and 60%'").ok(),
        &["with skill 14 to 16"],
    );
    folder.run("solve a.toml --for skil --maximize 'P(success)'").is_refused(&["did you mean `skill`?"]);
}

#[test]
fn a_sweep_is_compared_within_each_crafter() {
    let folder = hair_trigger();
    let results = &folder.run("run a.toml --vary trigger=contact,hair --exact --format json").json()["results"];
    assert_eq!([0, 1, 2, 3].map(|at| results[at]["compared_with"].as_u64()), [None, Some(0), None, Some(2)]);
    let change = number(&find(&results[3]["differences"], "question", "P(success)")["value"]);
    assert_close(change, wins(10, 6) * 5.0 / 6.0 - wins(10, 7), 1e-12);
    assert_says(
        &folder.run("run a.toml --vary trigger=contact,hair --exact").ok(),
        &["Difference from Adept, trigger: contact"],
    );
}

#[test]
fn a_series_says_what_it_typically_takes_and_a_bad_case() {
    // Each try works 45% of the time, so two are enough 70% of the time, and it takes four to pass 90%.
    let table =
        Folder::new().run("run mythmaster/crystal enchanting=9 bonus=5 series.attempts=20 series.goal=1 --exact").ok();
    assert_says(&table, &["(the median) it takes 2 attempts", "10 hours", "is 4 attempts", "20 hours"]);
}

#[test]
fn every_analysis_says_how_it_was_found_in_every_format() {
    let folder = hair_trigger();
    for command in
        ["run a.toml", "sensitivity a.toml", "solve a.toml --for reagents --maximize 'P(success)'", "balance a.toml"]
    {
        for format in ["table", "json", "csv", "markdown"] {
            assert_says(&folder.run(&format!("{command} --exact --format {format}")).ok(), &["exact"]);
        }
        assert_says(&folder.run(&format!("{command} --simulate --trials 500 --format csv")).ok(), &["simulate,500"]);
    }
}
