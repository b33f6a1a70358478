//! `check`: its exit codes, formats and baselines.

use crate::support::*;

fn claiming(claim: &str) -> String {
    format!("{}[[check]]\nname = 'Mine'\nthat = '{claim}'\n", custom("x = d20"))
}

#[test]
fn claims_pass_with_0_and_fail_with_1() {
    for (claim, code) in [
        ("P(x <= 10) >= 50%", 0),
        ("P(x <= 10) == 0.5", 0),
        ("P(x <= 10) > 50%", 1),
        ("P(x <= 10) != 50%", 1),
        ("mean(x) between 10 and 11", 0),
        ("p90(x) < 18", 1),
        ("mean(x given x > 20) >= 0", 1),
    ] {
        assert_eq!(Folder::with("a.toml", claiming(claim)).run("check a.toml").code, Some(code), "{claim}");
    }
}

#[test]
fn a_failure_shows_the_claim_the_value_and_the_cell() {
    let folder =
        Folder::with("a.toml", format!("{FIREBALL}[vary]\nmagic = [3, 6]\n[[check]]\nthat = 'P(success) >= 60%'"));
    let json: serde_json::Value = serde_json::from_str(&folder.run("check a.toml --format json").exits(1)).unwrap();
    assert_eq!([&json["checks"][0]["status"], &json["checks"][1]["status"]], ["failed", "passed"]);
    assert_says(
        &folder.run("check a.toml --format markdown").exits(1),
        &["P(success) >= 60%, but it is 53.3", "magic 3"],
    );
    assert_says(
        &folder.run("check a.toml --format github").exits(1),
        &["::error file=a.toml,line=12,title=P(success) >= 60%25::a: magic = 3"],
    );
    let junit = folder.run("check a.toml --format junit").exits(1);
    let xml = roxmltree::Document::parse(&junit).unwrap();
    let count = |tag| xml.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!((count("testcase"), count("failure")), (2, 1));
}

#[test]
fn a_simulated_claim_gets_more_trials_until_it_is_decided_or_fails_as_undecided() {
    let close =
        Folder::with("a.toml", claiming("P(x <= 10) >= 49.8%")).run("check a.toml --simulate --format json").json();
    assert!(close["checks"][0]["trials"].as_u64().unwrap() > 100_000);
    let on_the_line =
        Folder::with("a.toml", claiming("P(x <= 10) >= 50%")).run("check a.toml --simulate --trials 300000");
    assert_says(&on_the_line.exits(1), &["UNDECIDED", "300,000"]);
}

#[test]
fn a_row_that_is_too_strong_fails() {
    let folder = Folder::with(
        "a.toml",
        format!("balance = 'triggers'\n{FIREBALL}[tables.triggers.free]\nlike = 'contact'\ndrain = 0"),
    );
    assert_says(
        &folder.run("check a.toml --format github").exits(1),
        &["line=10", "free is too strong against contact"],
    );
    folder.run("check a.toml tables.triggers.free.drain=2").ok();
}

#[test]
fn nothing_to_check_is_2() {
    Folder::with("a.toml", FIREBALL).run("check a.toml").is_refused(&["nothing to check"]);
    Folder::new().run("check .").is_refused(&["no scenario here"]);
}

#[test]
fn a_broken_file_is_reported_without_hiding_the_others() {
    let folder = Folder::with("a.toml", claiming("P(x > 10) > 99%"));
    folder.write("b.toml", claiming("P(y > 10) > 1%"));
    folder.write("c.toml", "attempt = ");
    let output = folder.run("check .");
    assert_says(&output.err, &["b.toml:7", "c.toml:1"]);
    assert_says(&output.exits(2), &["1 of 1 check failed", "2 files could not be checked", "Mine"]);
}

fn with_baseline() -> Folder {
    let folder = Folder::with("s/a.toml", format!("{FIREBALL}[vary]\nreagents = [0, 1]"));
    folder.write("s/more/b.toml", SWORD);
    folder.run("check s --save-baseline baseline.json").ok();
    folder
}

#[test]
fn a_baseline_is_versioned_and_keyed_by_relative_path() {
    let folder = with_baseline();
    let saved: serde_json::Value = serde_json::from_str(&folder.read("baseline.json")).unwrap();
    assert_eq!(saved["craftodds_baseline"], 2);
    assert!(saved["results"].as_object().unwrap().keys().eq([
        "a.toml | reagents = 0",
        "a.toml | reagents = 1",
        "more/b.toml"
    ]));
    std::fs::rename(folder.path("s"), folder.path("moved")).unwrap();
    folder.run("check ./moved/ --baseline baseline.json --tolerance 0").ok();
    folder.write("baseline.json", folder.read("baseline.json").replace(": 2,", ": 3,"));
    folder.run("check moved --baseline baseline.json").is_refused(&["format 3"]);
}

#[test]
fn drift_must_pass_both_the_tolerance_and_the_noise() {
    let folder = with_baseline();
    folder.run("check s --baseline baseline.json --tolerance 0 --simulate --trials 50000 --seed 9").ok();
    folder.write("s/more/b.toml", SWORD.replace("wits = 3", "wits = 4"));
    let comment = folder.run("check s --baseline baseline.json --format markdown").exits(1);
    assert!(
        comment.find("seal_years") < comment.find("P(success)")
            && !comment.contains("a.toml")
            && !comment.contains("days"),
        "{comment}"
    );
    folder.run("check s --baseline baseline.json --simulate --trials 50000").exits(1);
    folder.run("check s --baseline baseline.json --tolerance 50%").ok();
}

#[test]
fn a_result_that_has_gone_fails_and_a_new_one_is_listed() {
    let folder = with_baseline();
    folder.write("s/c.toml", FIREBALL);
    assert_says(&folder.run("check s --baseline baseline.json").ok(), &["New", "c.toml"]);
    folder.write("s/a.toml", format!("{FIREBALL}[vary]\nreagents = [0]"));
    assert_says(&folder.run("check s --baseline baseline.json").exits(1), &["Gone", "a.toml | reagents = 1"]);
}

#[test]
fn saving_never_destroys_what_was_there() {
    let folder = with_baseline();
    let before = folder.read("baseline.json");
    for (text, code) in [(claiming("P(x > 10) > 99%"), 1), ("attempt = ".into(), 2)] {
        folder.write("s/c.toml", text);
        folder.run("check s --save-baseline baseline.json").exits(code);
        assert_eq!(folder.read("baseline.json"), before);
    }
    folder.run("check s/a.toml --save-baseline s/more/b.toml").is_refused(&["is not a baseline"]);
}

/// What users have stored must open in every later release.
#[test]
fn a_baseline_of_format_1_still_opens() {
    let folder = Folder::with("a.toml", custom("x = d4; if x == 1 { end lost }"));
    let figures = r#""P(lost)": 0.25, "P(success)": { "value": 0.751, "low": 0.74, "high": 0.76, "trials": 7000 }, "mean(x)": 2.5"#;
    folder.write(
        "baseline.json",
        format!(r#"{{ "craftodds_baseline": 1, "results": {{ "a.toml": {{ {figures} }} }} }}"#),
    );
    assert_says(
        &folder.run("check a.toml --baseline baseline.json --tolerance 0").ok(),
        &["nothing drifted in 1 result"],
    );
}

#[test]
fn a_check_that_no_allowed_cell_has_fails_and_skipped_cells_are_counted() {
    let variants = |own: &str| {
        format!(
            "{FIREBALL}[[check]]\nthat = 'P(success) > 1%'\n[[variant]]\nname = 'Fire'\n[[variant]]\nname = 'Heal'\ninputs.health_spell = true\n{own}"
        )
    };
    assert_says(&Folder::with("a.toml", variants("")).run("check a.toml").ok(), &["1 check passed and 1 skipped"]);
    let folder = Folder::with("a.toml", variants("check = [{ that = 'P(success) > 2%' }]"));
    assert_says(&folder.run("check a.toml").exits(1), &["UNCHECKED", "could not be checked: a health spell"]);
    folder.run("check a.toml --vary trigger=contact,command").ok();
}

#[test]
fn two_checks_of_one_name_are_refused_with_the_rewrite() {
    let text = claiming("P(x > 1) > 99%") + "[[check]]\nname = 'mine'\nthat = 'mean(x) > 1'";
    Folder::with("a.toml", text).run("run a.toml").is_refused(&["a.toml:10", "name = \"mine 2\""]);
}

#[test]
fn a_claim_between_two_questions_shows_both() {
    let folder = Folder::with("a.toml", claiming("P(x > 15) >= 2 * P(x <= 5)"));
    assert_says(&folder.run("check a.toml").exits(1), &["but it is 25% against 0.5"]);
    Folder::with("a.toml", claiming("P(x > 15) == P(x <= 5)")).run("check a.toml").ok();
}

#[test]
fn a_baseline_sees_shape_and_rare_risks_but_forgives_what_the_tolerance_does() {
    for (before, after, tolerance, words) in [
        // The mean is 0 and the deviation 1 in both.
        ("x = 2 * d2 - 3", "x = 2 * (d4 == 1) * (2 * d2 - 3)", "0.1%", "the spread of x"),
        ("x = d1000 == 1 and d100 == 1", "x = d1000 == 1 and d100 <= 3", "0.1%", "mean(x)"),
        ("x = 1", "x = 1; if d1000 == 1 and d1000 == 1 { end blown as disaster }", "0.1%", "P(blown)"),
        ("if d6 == 1 { end cracked as flawed }", "if d6 == 1 { end cracked as disaster }", "50%", "flawed disaster"),
        ("x = 1000 + d6", "x = 1005 + d6", "1%", "nothing drifted"),
        ("x = d1000 == 1 and d100 <= 10", "x = d1000 == 1 and d100 <= 15", "0.1%", "nothing drifted"),
    ] {
        let folder = Folder::with("a.toml", custom(before));
        folder.run("check a.toml --save-baseline b.json").ok();
        folder.write("a.toml", custom(after));
        let output = folder.run(&format!("check a.toml --baseline b.json --tolerance {tolerance}"));
        assert_says(&output.exits((words != "nothing drifted").into()), &[words]);
    }
}

#[test]
fn a_fault_is_one_to_every_method_and_command_however_rare_or_unread() {
    let rule =
        |script: &str| with_rule(FIREBALL, "after", "enchanting", script) + "[[check]]\nthat = 'P(success) > 1%'";
    for text in [
        claiming("P(success) > 1%").replace("x = d20", "x = d(d6 - 1)"),
        claiming("P(success) > 1%").replace("x = d20", "if d1000 == 1 and d1000 == 1 { x = 1 / (d1000 - 1) }"),
        rule("if d1000 == 1 { target_dice = 5000 }"),
        rule("potency *= 100000"),
    ] {
        let folder = Folder::with("a.toml", &text);
        for command in ["run --exact", "run --trials 100", "check", "check --simulate", "sensitivity", "roll --seed 1"]
        {
            assert_eq!(folder.run(&format!("{command} a.toml")).code, Some(2), "{command} of {text}");
        }
    }
}
