//! The small cases in `tests/answers`, whose values were worked out without this code.
//!
//! A case has a `scenario`, or a custom game's `procedure` with `more` keys, which is saved as `s.toml` beside any
//! `files`. It then gives the `value` of a question to `ask` by both methods, or the `rows` of `balance`, or the `exit`
//! code of a `command`, run after any `first` command, or what that command `finds`, `at_least` or `at_most`, by paths
//! in its JSON such as `results.0.rows.row=echo.worth`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use crate::support::*;

type Files = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Topic {
    #[serde(default)]
    files: Files,
    case: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    scenario: Option<String>,
    procedure: String,
    more: String,
    files: Files,
    first: Option<String>,
    command: Option<String>,
    exit: Option<i32>,
    rows: BTreeMap<String, Row>,
    ask: String,
    value: f64,
    /// Whether a refusal is as good as the value.
    or_refused: bool,
    finds: BTreeMap<String, Json>,
    at_least: BTreeMap<String, f64>,
    at_most: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
struct Row {
    /// For each variant.
    verdict: Vec<String>,
    #[serde(default)]
    advantage: Vec<f64>,
}

/// Follows a path of keys, indices, and `key=name` for the entry of a list that has that name.
fn at<'a>(json: &'a Json, path: &str) -> &'a Json {
    path.split('.').fold(json, |json, step| match (step.split_once('='), step.parse::<usize>()) {
        (Some((key, name)), _) => find(json, key, name),
        (None, Ok(index)) if json.is_array() => &json[index],
        (None, _) => &json[step],
    })
}

impl Case {
    fn check(&self, files: &Files) {
        let name = &self.name;
        let folder = Folder::with("s.toml", self.scenario.clone().unwrap_or(custom(&self.procedure) + &self.more));
        files.iter().chain(&self.files).for_each(|(name, text)| folder.write(name, text));
        self.first.iter().for_each(|first| drop(folder.run(first).ok()));
        if let Some(exit) = self.exit {
            let output = folder.run(self.command.as_deref().unwrap_or("run s.toml --exact"));
            assert_eq!(output.code, Some(exit), "{name}\n{}{}", output.out, output.err);
        } else if self.finds.len() + self.at_least.len() + self.at_most.len() > 0 {
            self.check_paths(&folder);
        } else if self.rows.is_empty() {
            self.check_answer(&folder);
        } else {
            self.check_rows(&folder);
        }
    }

    fn check_paths(&self, folder: &Folder) {
        let name = &self.name;
        let command = self.command.as_deref().unwrap_or("run s.toml --exact");
        let json = folder.run(&format!("{command} --format json")).json();
        let number = |path: &str| at(&json, path).as_f64().unwrap_or_else(|| panic!("{name}: no number at {path}"));
        for (path, expected) in &self.finds {
            match expected.as_f64() {
                Some(expected) => assert!((number(path) - expected).abs() < 1e-6, "{name}: {path} is {}", number(path)),
                None => assert_eq!(at(&json, path), expected, "{name}: {path}"),
            }
        }
        for (path, least) in &self.at_least {
            assert!(number(path) >= least - 1e-9, "{name}: {path} is {}", number(path));
        }
        for (path, most) in &self.at_most {
            assert!(number(path) <= most + 1e-9, "{name}: {path} is {}", number(path));
        }
    }

    fn check_answer(&self, folder: &Folder) {
        for method in ["--exact", "--trials 500k"] {
            let command = format!("{} {method} --format json", self.command.as_deref().unwrap_or("run s.toml"));
            let output = Output::of(folder.command(&command).args(["--ask", &self.ask]));
            if self.or_refused && output.code == Some(2) {
                return assert_says(&output.err, &["help:"]);
            }
            let answer = &output.json()["results"][0]["answers"][0];
            let [value, low, high] = ["value", "low", "high"].map(|key| answer[key].as_f64().unwrap());
            let room = 1e-9 * self.value.abs().max(1.0) + 1.5 * (high - low);
            assert!((value - self.value).abs() <= room, "{} {method}: {value}", self.name);
        }
    }

    fn check_rows(&self, folder: &Folder) {
        let json = folder.run("balance s.toml --format json").json();
        for (name, expected) in &self.rows {
            let results = json["results"].as_array().unwrap();
            let found: Vec<_> = results.iter().map(|result| find(&result["rows"], "row", name)).collect();
            let verdicts: Vec<&str> = found.iter().map(|row| row["verdict"].as_str().unwrap()).collect();
            assert_eq!(verdicts, expected.verdict, "{}", self.name);
            for (row, advantage) in found.iter().zip(&expected.advantage) {
                assert_close(row["advantage"].as_f64().unwrap(), *advantage, 1e-6);
            }
        }
    }
}

fn check_topic(name: &str) {
    let text = std::fs::read_to_string(in_project(&format!("tests/answers/{name}.toml"))).unwrap();
    let topic: Topic = toml::from_str(&text).unwrap();
    assert!(!topic.case.is_empty());
    topic.case.iter().for_each(|case| case.check(&topic.files));
}

#[test]
fn series_gates_and_house_rules_say_what_is_so() {
    check_topic("truth");
}

#[test]
fn homebrew_gets_the_verdict_that_its_worth_gives() {
    check_topic("worth");
    check_topic("pricing");
}

#[test]
fn dice_are_read_as_players_mean_them_or_refused() {
    check_topic("notation");
}

#[test]
fn a_game_in_a_file_is_checked_like_a_built_in_one() {
    check_topic("games");
}

#[test]
fn best_play_reaches_the_most_that_any_play_can() {
    check_topic("play");
}

#[test]
fn best_play_is_found_at_size_in_loops_without_end_and_for_a_rate() {
    check_topic("choices");
}
