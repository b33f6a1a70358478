//! What users stored with version 0.1.0 still opens, with the same exact odds except where the changelog says.

use crate::support::*;

/// `baseline.json` is as that version saved it with `--exact`: every chance and mean of every result, to ten digits.
fn check(changes: &str) -> String {
    let mut command =
        Folder::new().command(&format!("check scenarios {changes} --exact --baseline baseline.json --tolerance 1e-8"));
    Output::of(command.arg("--format=github").current_dir(in_project("tests/released/0.1.0"))).exits(1)
}

fn annotated(printed: &str) -> Vec<&str> {
    printed.lines().filter_map(|line| line.split_once("file=scenarios/")?.1.split(',').next()).collect()
}

#[test]
fn played_by_habit_every_figure_is_the_same_and_only_one_verdict_is_not() {
    let printed = check("play.style=habit");
    assert_says(&printed, &["1 of 28 checks failed", "nothing drifted in 89 results", "gentle is too strong"]);
    assert_eq!(annotated(&printed), ["homebrew/gentle-trigger.toml"]);
}

#[test]
fn best_play_moves_only_the_scenarios_that_have_points_to_spend() {
    assert_eq!(
        annotated(&check("")),
        ["homebrew/gentle-trigger.toml", "burning-wheel/homunculus.toml", "asmythe/imbue.toml"]
    );
}
