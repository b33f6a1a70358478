//! What GitHub and GitLab make of `check`, and what Excel makes of a report.

use crate::support::*;

fn sweep(claim: &str) -> String {
    format!("{FIREBALL}[vary]\nmagic = '3..8'\nenchanting = '3..8'\n[[check]]\nthat = '{claim}'")
}

#[test]
fn a_file_has_one_annotation_for_its_drift_and_one_for_each_check() {
    let folder = Folder::with("rules/a.toml", sweep("P(success) >= 1%"));
    folder.run("check rules --save-baseline b.json").ok();
    folder.write("rules/a.toml", sweep("P(success) >= 99%").replace("spell_drain = 6", "spell_drain = 7"));
    let printed = folder.run("check rules --baseline b.json --format github").exits(1);
    let errors: Vec<&str> = printed.lines().filter(|line| line.starts_with("::error file=rules/a.toml,")).collect();
    assert_eq!(errors.len(), 2, "{printed}");
    assert_says(errors[0], &["and 35 more results"]);
    assert_says(errors[1], &["spell_drain 6 → 7; success -"]);
}

#[test]
fn an_annotation_names_its_file_from_the_top_of_the_checkout() {
    let folder = Folder::with("common/base.toml", sweep("P(success) >= 99%"));
    folder.write("rules/a.toml", "extends = '../common/base.toml'");
    assert_says(&folder.run("check ./rules --format github").exits(1), &["file=common/base.toml,"]);
    let mut below = folder.command("check . --format github");
    below.current_dir(folder.path("rules")).env("GITHUB_WORKSPACE", folder.path(""));
    assert_says(&Output::of(&mut below).exits(1), &["file=common/base.toml,"]);
}

#[test]
fn junit_has_a_body_and_a_name_of_its_own_for_each_failure_even_beside_a_broken_file() {
    let twin = format!("title = 'Twin'\n{FIREBALL}[[check]]\nthat = 'P(success) >= 99%'");
    let folder = Folder::with("a.toml", &twin);
    folder.write("b.toml", &twin);
    folder.write("c.toml", "attempt = 'nothing'");
    assert_says(&folder.run("check . --also junit=out.xml --also markdown=out.md").exits(2), &["2 of 2 checks failed"]);
    assert_says(&folder.read("out.md"), &["2 of 2 checks failed", "no attempt"]);
    let xml = folder.read("out.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = xml.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let names: std::collections::HashSet<_> =
        cases.iter().map(|case| (case.attribute("classname"), case.attribute("name"))).collect();
    assert_eq!((cases.len(), names.len()), (3, 3));
    for (case, words) in cases.iter().zip(["no attempt", "but it is 71", "but it is 71"]) {
        assert_says(case.first_element_child().unwrap().text().unwrap(), &[words]);
    }
}

#[test]
fn also_replaces_neither_a_scenario_nor_a_baseline() {
    let folder = Folder::with("a.toml", sweep("P(success) >= 1%"));
    folder.run("check a.toml --save-baseline b.json").ok();
    folder.run("check a.toml --also json=b.json").is_refused(&["is a baseline"]);
    folder.run("check a.toml --also json=a.toml").is_refused(&["would replace a scenario"]);
}

#[test]
fn a_csv_file_has_a_byte_order_mark_and_printed_csv_has_none() {
    let folder = Folder::with("a.toml", format!("title = 'Épée'\n{FIREBALL}"));
    folder.run("report a.toml --exact --out out").ok();
    let printed = folder.run("run a.toml --exact --format csv --wide").ok();
    assert!(printed.starts_with("title,"));
    assert_eq!(folder.read("out/a/a.csv"), format!("\u{FEFF}{printed}"));
}

#[test]
fn the_schema_can_be_written_to_a_file() {
    let folder = Folder::new();
    folder.run("schema --out schema.json").ok();
    assert_eq!(folder.read("schema.json"), folder.run("schema").ok());
}
