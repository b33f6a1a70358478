//! Each limit refuses with its name, within a cap on memory and processor time; and faults leave files whole.
#![cfg(target_os = "linux")]

use std::io::Read;
use std::process::Stdio;

use crate::support::*;

/// 1.5 GB of address space, and far more processor time than a refusal takes even without optimisation.
const CAPS: &str = "ulimit -v 1500000; ulimit -t 60";

#[track_caller]
fn assert_limit(text: impl AsRef<[u8]>, arguments: &str, words: &[&str]) {
    Folder::with("a.toml", text).run_capped(CAPS, &format!("run a.toml {arguments}")).is_refused(words);
}

#[test]
fn a_file_has_a_size_limit() {
    assert_limit(format!("{FIREBALL}#{}", "x".repeat(1 << 20)), "", &["size limit of 1 MiB"]);
    assert_limit(format!("extends = '/dev/zero'\n{FIREBALL}"), "", &["size limit of 1 MiB"]);
}

#[test]
fn extends_has_a_depth_limit_and_names_a_cycle() {
    let folder = Folder::with("0.toml", FIREBALL);
    (1..=17).for_each(|depth| {
        folder.write(&format!("{depth}.toml"), format!("extends = ['{0}.toml', './{0}.toml']", depth - 1))
    });
    folder.run_capped(CAPS, "run 16.toml --exact").ok();
    folder.run_capped(CAPS, "run 17.toml").is_refused(&["depth limit of 16"]);
    folder.write("0.toml", "extends = '1.toml'");
    folder.run_capped(CAPS, "run 1.toml").is_refused(&["cycle: 1.toml → 0.toml → 1.toml"]);
}

#[test]
fn nesting_and_length_have_limits() {
    assert_limit(custom(&format!("x = {}1", "(".repeat(100_000))), "", &["nesting limit of 64"]);
    assert_limit(custom(&"if true {".repeat(4_000)), "", &["nesting limit of 64"]);
    assert_limit(format!("inputs.magic = {}1{}", "[".repeat(70), "]".repeat(70)), "", &["nesting limit of 64"]);
    assert_limit(format!("inputs.magic = {}", "[".repeat(100_000)), "", &["nesting limit of 64"]);
    assert_limit(custom(&format!("x = 1{}", " + x".repeat(100_000))), "", &["limit of 500 terms"]);
    assert_limit(custom(&"x += 1\n".repeat(100_000)), "", &["limit of 5,000 statements"]);
    assert_limit(
        custom(&(0..2_000).map(|number| format!("x{number} = 1\n")).collect::<String>()),
        "",
        &["limit of 1,000 names"],
    );
    let deepest = format!("{}x += d2{}", "repeat 1 { if d2 < 9 { ".repeat(32), "}}".repeat(32));
    Folder::with("a.toml", custom(&deepest)).run_capped(CAPS, "run a.toml --trials 1000").ok();
}

#[test]
fn lists_series_sweeps_and_runs_have_limits() {
    assert_limit(
        format!("attempt = 'asmythe/ritual'\ninputs.helpers = [{}]", "6,".repeat(101)),
        "",
        &["limit of 100 entries"],
    );
    assert_limit(FIREBALL, "series.attempts=1001", &["limits: it must be from 1 to 1,000"]);
    assert_limit(FIREBALL, "--vary magic=1..2000000000", &["limit of 10,000 results"]);
    assert_limit(FIREBALL, "--vary magic=1..50 --vary body=1..50 --vary enchanting=1..5", &["limit of 10,000 results"]);
    assert_limit(FIREBALL, "--trials 1e11", &["limit of 10,000,000,000 trials"]);
    assert_limit(FIREBALL, "--precision 0.00001%", &["limit of 10,000,000,000 trials"]);
    assert_limit(custom("x = d1000 * 1000000 + d1000 * 1000 + d1000"), "", &["limit of 1,000,000 distinct values"]);
}

#[test]
fn a_roll_has_limits() {
    for method in ["", "--exact"] {
        assert_limit(custom("x = 1001d6"), method, &["limit of 1,000 dice"]);
        assert_limit(custom("x = (d2 * 600)d6"), method, &["1,200 dice", "limit of 1,000 dice"]);
        assert_limit(custom("x = d1001"), method, &["limit of 1 to 1,000 sides"]);
        assert_limit(custom("x = 1000d1000"), method, &["limit on building a roll's table"]);
        assert_limit(custom("x = d6r<7"), method, &["for ever"]);
    }
    assert_answer(&custom("x = 1000d6"), "mean(x)", 3500.0);
}

#[test]
fn a_loop_that_never_ends_is_shown_as_unfinished() {
    let folder = Folder::with("a.toml", custom("if d4 == 1 { repeat { x += 1 } until x < 0 }"));
    assert_says(&folder.run_capped(CAPS, "run a.toml --exact").ok(), &["Unfinished 25%"]);
    let simulated = folder.run_capped(CAPS, "run a.toml --trials 4000 --format json").json();
    assert_close(simulated["results"][0]["outcomes"]["unfinished"]["p"].as_f64().unwrap(), 0.25, 0.04);
}

#[test]
fn endless_and_nested_loops_are_stopped_and_named() {
    assert_limit(custom("y = 1\nrepeat { x += d2 } until x < 0"), "", &["limit of 10,000 rounds", "a.toml:4:1"]);
    let nested = custom("repeat 9999 { repeat 9999 { repeat 9999 { x = (x + d2) % 7 } } }");
    assert_limit(&nested, "", &["limit of 20,000,000 operations", "a.toml:3:1"]);
    assert_limit(
        custom("repeat 999 { repeat 999 { x = (x * 3 + d2) % 9999 } }"),
        "",
        &["limit on a run's operations", "a.toml:3"],
    );
    Folder::with("a.toml", nested).run_capped(CAPS, "roll a.toml").is_refused(&["limit of 20,000,000 operations"]);
}

#[test]
fn the_solver_has_limits_and_points_to_simulation() {
    let wide = custom("x = d1000 * 1000000 + d1000 * 1000 + d1000");
    assert_limit(wide, "--exact", &["limit of 2,000,000 states", "leave out `--exact`"]);
    assert_limit(
        custom("repeat 900 { x += d1000; if x % 7 == 0 { x += 1 } }"),
        "--exact",
        &["transitions", "leave out `--exact`"],
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::with("a.toml", FIREBALL);
    let mut command = folder.command("run a.toml --exact --vary magic=1..40 --format json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_full_disk_leaves_the_report_and_the_baseline_whole() {
    let folder = Folder::with("a.toml", FIREBALL);
    folder.run("report a.toml --exact --out out").ok();
    folder.run("check a.toml --save-baseline out/baseline.json").ok();
    let before = files_in(&folder.path("out"));
    // A cap on the size of files makes writes fail as a full disk does.
    for (blocks, command) in
        [(8, "report a.toml magic=3 --exact --out out"), (0, "check a.toml magic=3 --save-baseline out/baseline.json")]
    {
        let output = folder.run_capped(&format!("trap '' XFSZ; ulimit -f {blocks}"), command);
        assert_eq!(output.code, Some(2));
        assert_says(&output.err, &["can't be written"]);
        assert!(files_in(&folder.path("out")) == before);
    }
}

#[test]
fn a_folder_that_cannot_be_written_leaves_the_report_whole() {
    let folder = Folder::with("s/a.toml", FIREBALL);
    folder.run("report s --exact --out out").ok();
    folder.write("s/b.toml", FIREBALL);
    folder.write("out/b", "a file where a folder is needed");
    let before = files_in(&folder.path("out"));
    folder.run("report s magic=3 --exact --out out").is_refused(&["can't be written"]);
    assert!(files_in(&folder.path("out")) == before);
}

#[test]
fn an_interruption_at_any_moment_leaves_the_old_report_or_the_new() {
    let folder = Folder::new();
    (0..30).for_each(|number| folder.write(&format!("s/{number}.toml"), FIREBALL));
    let report = |changes: &str| {
        folder.run(&format!("report s {changes} --exact --out out")).ok();
        files_in(&folder.path("out"))
    };
    let (new, old) = (report("magic=3"), report(""));
    for waits_for_writing in [false, true] {
        let mut child = folder
            .command("report s magic=3 --exact --out out")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let is_writing = || {
            std::fs::read_dir(folder.path("out"))
                .unwrap()
                .flatten()
                .any(|entry| entry.file_name().to_string_lossy().ends_with(".tmp"))
        };
        while waits_for_writing && !is_writing() && child.try_wait().unwrap().is_none() {}
        if child.try_wait().unwrap().is_none() {
            std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        }
        child.wait().unwrap();
        let after = files_in(&folder.path("out"));
        assert!(after == old || after == new);
    }
}
