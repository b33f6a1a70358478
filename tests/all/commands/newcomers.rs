//! `run`'s sources and table, and the commands that help a newcomer: `explain`, `new`, `schema` and `completions`.

use std::process::Stdio;

use crate::support::*;

#[test]
fn a_file_standard_input_and_an_attempts_name_give_the_same_odds() {
    let folder = Folder::with("a.toml", FIREBALL);
    let odds = |output: Output| output.json()["results"][0]["metrics"].clone();
    let from_file = odds(folder.run("run a.toml --trials 1k --format json"));
    let piped = Stdio::from(std::fs::File::open(folder.path("a.toml")).unwrap());
    assert_eq!(odds(Output::of(folder.command("run - --trials 1e3 --format json").stdin(piped))), from_file);
    let inputs = "magic=6 enchanting=6 willpower=5 tradition_attribute=5 spell_drain=6 trigger=contact";
    assert_eq!(
        odds(folder.run(&format!("run shadowrun/preparation {inputs} --trials 1,000 --format json"))),
        from_file
    );
    folder.run("run shadowrun/preperation").is_refused(&["did you mean `shadowrun/preparation`?"]);
    folder.run("run b.toml").is_refused(&["b.toml can't be read"]);
}

#[test]
fn the_table_fits_one_screen_and_starts_with_success() {
    let table = Folder::with("a.toml", FIREBALL).run("run a.toml --trials 1M").ok();
    assert!(table.lines().count() <= 24, "{table}");
    assert!(table.lines().nth(3).unwrap().starts_with("Success: 71%, about 5 in 7"), "{table}");
    assert_says(
        &table,
        &["No potency", "Potency, if it works", "█", "6 spell + 1 contact = 7 drain", "decay: stepwise"],
    );
}

#[test]
fn no_table_is_wider_than_80_columns() {
    let folder = Folder::with_our_scenarios();
    for command in [
        "run scenarios --trials 1000",
        "sensitivity scenarios/burning-wheel",
        "balance scenarios/homebrew/hair-trigger.toml",
        "explain burning-wheel",
        "explain scenarios",
    ] {
        let table = folder.run(command).ok();
        assert_eq!(table.lines().find(|line| line.chars().count() > 80), None, "{command}");
    }
}

#[test]
fn colour_is_only_for_a_terminal_that_wants_it() {
    let folder = Folder::with("a.toml", FIREBALL);
    let has_colour = |variables: &[&str]| {
        let mut command = folder.command("run a.toml --exact");
        Output::of(command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1"))))
            .ok()
            .contains('\u{1b}')
    };
    assert_eq!(
        [has_colour(&[]), has_colour(&["CLICOLOR_FORCE"]), has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[test]
fn every_new_scenario_runs_as_it_is_and_in_a_series() {
    let folder = Folder::new();
    for (number, attempt) in attempts().into_iter().chain(["custom".into()]).enumerate() {
        folder.run(&format!("new {attempt} {number}.toml")).ok();
        for arguments in ["--exact", "--exact series.attempts=2", "--trials 100 series.attempts=2"] {
            assert_eq!(
                folder.run(&format!("run {number}.toml {arguments} --format json")).json()["results"][0]["attempt"],
                attempt
            );
        }
    }
}

#[test]
fn new_never_overwrites_a_file() {
    let folder = Folder::with("focus.toml", "mine");
    folder.run("new shadowrun/focus").is_refused(&["focus.toml already exists"]);
    assert_eq!(folder.read("focus.toml"), "mine");
}

#[test]
fn every_attempt_has_a_scenario_and_every_step_takes_a_rule() {
    let folder = Folder::with_our_scenarios();
    let (results, schema) = (folder.run("run scenarios --exact --format csv").ok(), folder.run("schema").json());
    for attempt in attempts() {
        let own = &schema["definitions"][attempt.replace('/', ".")];
        assert!(results.contains(&format!(",{attempt},")), "{attempt}");
        let example = folder.run(&format!("new {attempt} -")).ok();
        let steps = own["properties"]["house_rule"]["items"]["properties"]["after"]["anyOf"].as_array().unwrap();
        let with_rules = steps.iter().fold(example.clone(), |text, step| {
            with_rule(&text, "after", step["const"].as_str().unwrap(), "tally += 1")
        });
        assert_close(exact(&with_rules).success().value, exact(&example).success().value, 1e-12);
    }
}

#[test]
fn explain_marks_what_is_changed_and_what_is_assumed() {
    let text = "attempt = 'mythmaster/crystal'\ninputs = { enchanting = 9, bonus = 2 }\nrulings.damage_dice = 'once'\ntables.constants.target = 20\n";
    let folder = Folder::with("a.toml", with_rule(text, "after", "crystal", "damage += 1"));
    let explained = folder.run("explain a.toml").ok();
    assert_says(
        &explained,
        &[
            "damage_dice once changed",
            "critical_margin 15 default",
            "changed target in constants (value 20)",
            "assumed concentration.2 = 2",
            "damage += 1",
        ],
    );
}

#[test]
fn the_schema_offers_each_attempts_own_inputs() {
    let schema = Folder::new().run("schema").json();
    // Taplo completes nothing if the root has an `allOf`.
    assert!(schema["allOf"].is_null() && schema["anyOf"].as_array().unwrap().len() > 18);
    for name in ["shadowrun.preparation", "shadowrun"] {
        assert_eq!(schema["definitions"][name]["properties"]["inputs"]["properties"]["reagents"]["maximum"], 2);
    }
}

#[test]
fn completions_cover_the_usual_shells() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_says(&Folder::new().run(&format!("completions {shell}")).ok(), &["sensitivity", "save-baseline"]);
    }
}
