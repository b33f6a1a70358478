//! Where best play is too big to find, a figure by habit never stands in for it.

use crate::support::*;

/// Any stake wins on a 9, which is 60%; none wins on a 12, which is 45%. Past 100,000 options there is no search.
const STAKES: &str = "attempt = 'custom'
procedure = '''
if choose(\"stake\", 0, purse * 100000 - 1 + (purse == 0)) > 0 { bonus = 3 }
if d20 + bonus + skill < 12 { end lost }
'''
[declare]
purse = { default = 1, from = 0, to = 3 }
skill = { default = 0, from = 0, to = 1 }
";

const WHY: &str = "\"stake\" has 200,000 options";

fn with(more: &str) -> Folder {
    Folder::with("s.toml", format!("{STAKES}{more}"))
}

#[test]
fn run_marks_habit_in_every_format_and_names_the_cause() {
    let folder = with("[inputs]\npurse = 2");
    assert_says(&folder.run("run s.toml --exact").ok(), &["by habit, since best play is too big", "45%", WHY]);
    assert_says(&folder.run("run s.toml --exact --format markdown").ok(), &["by habit, since best play is too big"]);
    let csv = folder.run("run s.toml --exact --format csv").ok();
    assert!(csv.lines().skip(1).all(|row| row.ends_with("by habit, since best play is too big to find\"")), "{csv}");
    let json = folder.run("run s.toml --exact --format json").json();
    assert_eq!(json["results"][0]["play"]["is_too_big"], true);
    assert_says(json["results"][0]["play"]["why_too_big"].as_str().unwrap(), &[WHY]);
    assert_says(&folder.run("plan s.toml").ok(), &["too big to find", WHY]);
}

#[test]
fn a_sweep_compares_only_what_was_played_alike() {
    let folder = with("[vary]\npurse = [0, 1, 2]");
    let said = folder.run("run s.toml --exact").ok();
    assert_says(&said, &["a change of +15", "leaves out 1 result", "2 (by habit)"]);
    let json = folder.run("run s.toml --exact --format json").json();
    let differences = |at: usize| json["results"][at]["differences"].as_array().map_or(0, Vec::len);
    assert!(differences(1) > 0 && differences(2) == 0);
}

#[test]
fn a_claim_is_undecided_though_habit_would_meet_it() {
    let folder = with("[inputs]\npurse = 2\n[[check]]\nthat = 'P(success) <= 50%'");
    assert_says(&folder.run("check s.toml").exits(1), &["UNDECIDED", "best play is too big to find", WHY]);
}

#[test]
fn a_search_leaves_the_value_out_and_says_so() {
    let folder = with("");
    let command = "solve s.toml --for purse --minimize P(success)";
    let said = folder.run(command).ok();
    assert_says(&said, &["with purse 0", "leaves out 2 values", "Left out: 2 or 3"]);
    assert!(!said.contains("Not allowed"), "{said}");
    let json = folder.run(&format!("{command} --format json")).json();
    assert_eq!(json["values"], serde_json::json!([0]));
    let tried = &json["results"][0]["tried"][2];
    assert!(tried["refused"].is_null() && tried["left_out"].is_string(), "{tried}");
}

#[test]
fn a_ranking_leaves_the_change_out_and_does_not_call_it_refused() {
    let folder = with("");
    let said = folder.run("sensitivity s.toml").ok();
    assert_says(&said, &["leaves out 1 change", "Left out", "purse: 2", WHY]);
    assert!(!said.contains("Refused"), "{said}");
    let json = folder.run("sensitivity s.toml --format json").json();
    assert_eq!(json["results"][0]["left_out"][0]["to"], 2);
    assert!(json["results"][0]["changes"].as_array().unwrap().iter().all(|change| change["to"] != 2));
    assert_says(&folder.run("sensitivity s.toml --format csv").ok(), &["best play is too big to find"]);
}

#[test]
fn a_row_is_unjudged_where_habit_would_call_it_even() {
    let more =
        "[inputs]\npurse = 2\n[[house_rule]]\nbefore = 'start'\ndo = 'bonus = 1'\n[balance]\nworth = 'P(success)'";
    let json = with(more).run("balance s.toml --format json").json();
    let rows = json["results"][0]["rows"].as_array().unwrap();
    assert!(rows.iter().any(|row| row["verdict"] == "unjudged"), "{json}");
    assert!(rows.iter().all(|row| row["verdict"] == "unjudged" || row["verdict"].is_null()), "{json}");
}
