//! Which files are read and written, and what a killed or rival run leaves behind.

use std::process::Stdio;

use crate::support::*;

fn failing() -> String {
    custom("x = d6") + "check = [{ that = 'mean(x) > 5' }]"
}

#[test]
#[cfg(unix)]
fn linked_folders_are_checked_once_and_a_broken_link_is_an_error() {
    let folder = Folder::with("elsewhere/b.toml", failing());
    folder.write("s/own/a.toml", failing());
    for (target, link) in
        [("../elsewhere", "s/linked"), ("../elsewhere", "s/twice"), ("own", "s/alias"), ("..", "s/own/up")]
    {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    assert_says(&folder.run("check s").exits(1), &["2 of 2 checks failed", "s/linked/b.toml", "s/own/a.toml"]);
    std::os::unix::fs::symlink("nowhere", folder.path("s/shared")).unwrap();
    assert_eq!(folder.run("check s").code, Some(2));
}

#[test]
fn another_programs_toml_is_passed_over_but_a_broken_scenario_is_not() {
    let folder = Folder::with("a.toml", FIREBALL);
    folder.write("Cargo.toml", "[package]\nname = 'mine'\n[dependencies]");
    folder.write("hugo.toml", "title = 'My site'\ntheme = 'plain'");
    folder.run("run . --exact").ok();
    folder.run("run Cargo.toml").is_refused(&["`package` is not a key"]);
    for broken in ["atempt = 'custom'", "magic = 6", "[setup]\nattempt = 'custom'", "title = 'Soon'"] {
        folder.write("b.toml", broken);
        folder.run("run . --exact").is_refused(&["b.toml"]);
    }
}

#[test]
fn a_sweeps_charts_all_go_into_the_one_file_named() {
    let folder = Folder::with("t-2.svg", "mine");
    folder.write("a.toml", FIREBALL);
    folder.run("sensitivity a.toml --vary magic=3,4 --chart t.svg").ok();
    assert!(files_in(&folder.path("")).into_keys().eq(["a.toml", "t-2.svg", "t.svg"]));
    assert_eq!(folder.read("t-2.svg"), "mine");
    roxmltree::Document::parse(&folder.read("t.svg")).unwrap();
    assert_says(&folder.read("t.svg"), &["magic 3", "magic 4"]);
}

fn many_scenarios() -> Folder {
    let folder = Folder::new();
    (0..40).for_each(|number| folder.write(&format!("s/{number}.toml"), FIREBALL));
    folder
}

#[test]
fn after_a_kill_at_any_stage_the_next_report_works_and_leaves_nothing_else() {
    let folder = many_scenarios();
    folder.run("report s/0.toml --exact --out clean").ok();
    folder.run("report s --exact --out out").ok();
    // The journal is empty while files are staged, and has the list while they are moved.
    for (magic, least_bytes) in [(3, 0), (4, 1), (5, 1)] {
        let journal = folder.path("out/.craftodds-journal");
        let before = journal.metadata().map_or(0, |journal| journal.len());
        let mut command = folder.command(&format!("report s magic={magic} --exact --out out"));
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        let has_begun = || journal.metadata().is_ok_and(|journal| journal.len() >= before + least_bytes);
        while !has_begun() && child.try_wait().unwrap().is_none() {}
        drop(Process(child));
    }
    folder.run("report s/0.toml --exact --out out").ok();
    assert!(files_in(&folder.path("out")) == files_in(&folder.path("clean")));
}

#[test]
fn reports_written_at_once_take_turns() {
    let folder = many_scenarios();
    let report = |magic: i32, out: &str| format!("report s magic={magic} --exact --out {out}");
    let start = |magic| folder.command(&report(magic, "out")).stdout(Stdio::null()).spawn().unwrap();
    [3, 4, 3].map(start).iter_mut().for_each(|child| assert!(child.wait().unwrap().success()));
    let alone = [3, 4].map(|magic| (folder.run(&report(magic, "alone")).ok(), files_in(&folder.path("alone"))).1);
    assert!(alone.contains(&files_in(&folder.path("out"))));
}
