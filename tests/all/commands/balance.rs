//! `balance`: worth, verdicts, prices, and the gate that they make.

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::*;

fn with_rows(rows: &str) -> String {
    format!("balance = 'triggers'\n{FIREBALL}[tables.triggers]\n{rows}\n")
}

fn rows(text: &str, arguments: &str) -> Json {
    Folder::with("a.toml", text).run(&format!("balance a.toml {arguments} --format json")).json()["results"][0]["rows"]
        .clone()
}

/// The Fireball's net hits for each hour, box and dram, with this drain and these drams.
fn worth(drain: i32, drams: i32) -> f64 {
    let net_hits =
        opposed(12, drain, |ours, theirs| if ours > theirs { f64::from(ours - theirs + 6) / 3.0 } else { 0.0 });
    let taken: f64 =
        (0..=10).map(|resisted| hits(10, 1.0 / 3.0, resisted) * f64::from((drain - resisted).max(0))).sum();
    net_hits / (f64::from(drain + drams) + taken)
}

#[test]
fn a_row_has_its_worth_its_advantage_and_a_break_even_in_each_price() {
    let rows = rows(&with_rows("odd = { like = 'contact', drain = -1, drams = 1 }"), "");
    let (odd, over) = (find(&rows, "row", "odd"), |drain: i32, drams| worth(6 + drain, drams) / worth(7, 0) - 1.0);
    assert_close(find(&rows, "row", "command")["worth"].as_f64().unwrap(), worth(8, 0), 1e-12);
    assert_close(odd["advantage"].as_f64().unwrap(), over(-1, 1), 1e-12);
    assert_close(odd["break_even"].as_f64().unwrap(), over(0, 1) / (over(0, 1) - over(1, 1)), 1e-9);
    let drams = find(&odd["prices"], "column", "drams");
    let last = (0..20).rfind(|&drams| over(-1, drams) > 0.0).unwrap();
    let between = over(-1, last) / (over(-1, last) - over(-1, last + 1));
    assert_close(drams["break_even"].as_f64().unwrap(), f64::from(last) + between, 1e-9);
    assert_eq!(drams["fair_prices"], json!((0..20).filter(|&drams| over(-1, drams).abs() <= 0.15).collect::<Vec<_>>()));
}

#[test]
fn a_row_is_even_at_its_models_price_and_too_weak_above_it_by_either_method() {
    let text = with_rows("twin.like = 'command'\ndear = { like = 'command', drain = 3 }");
    for method in ["", "--simulate --trials 200000"] {
        let rows = rows(&text, method);
        assert_eq!(
            [&find(&rows, "row", "twin")["verdict"], &find(&rows, "row", "dear")["verdict"]],
            ["even", "too_weak"]
        );
        assert_eq!(find(&rows, "row", "dear")["fair_prices"], json!([2]));
    }
    assert_eq!(find(&rows(&text, "--against delayed_verbal"), "row", "dear")["verdict"], "too_strong");
}

#[test]
fn noise_at_the_edge_of_the_band_leaves_a_row_unjudged_and_fails_the_gate() {
    let band = worth(6, 1) / worth(7, 0) - 1.0;
    let text = with_rows("odd = { like = 'contact', drain = 0, drams = 1 }")
        .replace("'triggers'", &format!("{{ table = 'triggers', band = {band} }}"));
    let output = Folder::with("a.toml", text).run("check a.toml --simulate --trials 100k");
    assert_says(&output.exits(1), &["UNDECIDED", "odd is unjudged"]);
}

#[test]
fn every_row_that_is_new_or_changed_has_a_model() {
    let text = with_rows(
        "above.dice = 3\nbelow.drain = 9\namid = { drain = 2, drams = 1 }\nlight.drams = 1\ntimed.like = 'time'",
    );
    let rows = rows(&with_rule(&text, "after", "use", "if trigger == 'verbal' { net_hits += 9 }"), "");
    for (row, against, verdict) in [
        ("above", "contact", "too_strong"),
        ("below", "delayed_verbal", "too_weak"),
        ("amid", "command", "too_weak"),
        ("light", "the book's light", "too_strong"),
        ("verbal", "the book's verbal", "too_strong"),
        ("timed", "time", "unjudged"),
    ] {
        assert_eq!(
            [&find(&rows, "row", row)["against"], &find(&rows, "row", row)["verdict"]],
            [against, verdict],
            "{row}"
        );
    }
    assert!(find(&rows, "row", "somatic")["verdict"].is_null());
}

#[test]
fn small_steps_from_row_to_row_do_not_add_up_unseen() {
    let chain = "a = { like = 'contact', dice = 2, drams = 1 }\nb = { like = 'a', dice = 5, drams = 2 }\nc = { like = 'b', dice = 8, drams = 3 }";
    let folder = Folder::with("a.toml", with_rows(chain));
    assert_says(
        &folder.run("check a.toml").exits(1),
        &["c is fair against b", "its model is homebrew too, and against contact"],
    );
}

#[test]
fn with_no_table_the_house_rules_and_constants_are_weighed_against_the_book() {
    let text = with_rule(FIREBALL, "after", "use", "net_hits *= 2; bled += 1");
    let row = &rows(&text, "")[0];
    assert_eq!(
        [&row["row"], &row["verdict"], &row["not_priced"][0]["question"]],
        ["house_rules", "too_strong", "mean(bled)"]
    );
    assert_close(row["advantage"].as_f64().unwrap(), 1.0, 1e-12);
    let cheap = format!("{FIREBALL}amp_up = 1\n[tables.constants]\namp_up_drain = 1");
    assert_close(rows(&cheap, "")[0]["advantage"].as_f64().unwrap(), worth(8, 0) / worth(9, 0) - 1.0, 1e-12);
    Folder::with("a.toml", format!("{cheap}\n[balance]")).run("check a.toml").exits(1);
    Folder::with("a.toml", FIREBALL).run("balance a.toml").is_refused(&["no homebrew to weigh"]);
}

#[test]
fn a_report_judges_homebrew_unasked_but_only_the_key_makes_a_gate() {
    let text = format!(
        "{FIREBALL}[tables.triggers]\nfree = {{ like = 'contact', drain = 0 }}\n[[check]]\nthat = 'P(success) > 1%'"
    );
    let folder = Folder::with("a.toml", text);
    folder.run("report a.toml --exact --out out").ok();
    assert_says(&folder.read("out/index.html"), &["Free is too strong against contact", "Free, priced in drain"]);
    folder.run("check a.toml").ok();
}

#[test]
fn the_conclusion_names_a_price_for_all_or_whom_the_row_favours() {
    let variants = "[[variant]]\nname = 'Novice'\ninputs = { magic = 3, enchanting = 3 }\n[[variant]]\nname = 'Master'\ninputs = { magic = 8, enchanting = 8 }";
    let text = with_rows("primed = { like = 'contact', dice = 6 }\ndear = { like = 'contact', drain = 2 }") + variants;
    assert_says(
        &Folder::with("a.toml", text).run("balance a.toml").ok(),
        &[
            "No price in drain or drams suits them all: it favours Novice.",
            "for Master. It is fair for all of them at 1 drain.",
        ],
    );
}

#[test]
fn a_worth_of_which_less_is_better_is_refused() {
    let folder = Folder::with("a.toml", with_rows("twin.like = 'contact'"));
    folder.run("balance a.toml --worth 'mean(cost) / P(success)'").is_refused(&["turn it over"]);
    folder.run("balance a.toml --worth 'mean(net_hit)'").is_refused(&["did you mean `net_hits`?"]);
}

#[test]
fn a_comment_opens_with_the_cause_and_the_effect_that_matters() {
    let folder = Folder::with("a.toml", with_rows("amber = { like = 'contact', drain = 1 }"));
    folder.run("check a.toml --save-baseline b.json").ok();
    let comment = folder.run("check a.toml tables.triggers.amber.drain=2 --baseline b.json --format markdown").exits(1);
    let lost = format!(
        "{:.1}",
        100.0 * opposed(12, 8, |a, b| f64::from(a > b)) - 100.0 * opposed(12, 7, |a, b| f64::from(a > b))
    );
    assert_says(
        comment.lines().nth(2).unwrap(),
        &[&format!("amber: drain 1 → 2; success {lost} points; now too weak")],
    );
}

#[test]
fn every_table_that_an_input_chooses_from_can_be_balanced() {
    let folder = Folder::new();
    for (attempt, table, count) in [
        ("burning-wheel/enchantment", "effects", 23),
        ("burning-wheel/enchantment", "targets", 11),
        ("burning-wheel/imbuing", "imbuings", 5),
        ("mythmaster/crystal", "concentration", 8),
        ("exalted/enchantment", "powers", 3),
        ("shadowrun/focus", "foci", 7),
        ("asmythe/delver-artifact", "periods", 4),
    ] {
        let rows = rows(&folder.run(&format!("new {attempt} -")).ok(), &format!("--table {table}"));
        assert_eq!(rows.as_array().unwrap().iter().filter(|row| row["worth"].is_number()).count(), count, "{table}");
    }
    Folder::with("a.toml", FIREBALL)
        .run("balance a.toml --table constants")
        .is_refused(&["no table `constants` whose rows"]);
}

#[test]
fn our_own_homebrew_rows_are_fair() {
    let json = Folder::with_our_scenarios().run("balance scenarios/homebrew --format json").json();
    let results = json["results"].as_array().unwrap().iter().filter(|result| result["table"].is_string());
    let rows = results.flat_map(|result| result["rows"].as_array().unwrap());
    let verdicts: Vec<&Json> = rows.map(|row| &row["verdict"]).filter(|verdict| !verdict.is_null()).collect();
    assert!(verdicts.len() > 20 && verdicts.iter().all(|verdict| *verdict == "trade_off"), "{verdicts:?}");
}

#[test]
fn a_better_or_cheaper_row_never_has_less_advantage_and_no_token_cost_buys_a_pass() {
    let test = |(rank, drain, drams, dice, potency): (i32, i32, i32, i32, i32)| {
        let row = |name: &str, [drain, drams, dice, potency]: [i32; 4]| {
            format!(
                "{name} = {{ like = 'contact', drain = {drain}, drams = {drams}, dice = {dice}, potency = {potency} }}\n"
            )
        };
        let all = [
            row("base", [drain, drams, dice, potency]),
            row("a", [drain - 1, drams, dice, potency]),
            row("b", [drain, drams - 1, dice, potency]),
            row("c", [drain, drams, dice + 1, potency]),
            row("d", [drain, drams, dice, potency + 1]),
        ];
        let folder = Folder::with("a.toml", with_rows(&all.concat()));
        let output = folder.run(&format!("check a.toml magic={rank} enchanting={rank} --format json"));
        let json: Json = serde_json::from_str(&output.out).unwrap();
        let advantage = |check: &Json| check["advantage"].as_f64().unwrap();
        for check in json["checks"].as_array().unwrap() {
            prop_assert!(advantage(check) >= advantage(&json["checks"][0]) - 1e-12);
            prop_assert!(advantage(check) <= 0.15 || check["status"] == "failed" && output.code == Some(1));
        }
        Ok(())
    };
    runner(60).run(&(2..9, -5..5, 1..6, -4..20, -2..8), test).unwrap();
}
