//! The library gives what the commands do.

use craftodds::{Baseline, Goal, Loader, Options, Render, Status, Terms, Value, Verdict, Way};

use crate::support::*;

const SKILL: &str = "attempt = 'custom'\nprocedure = 'if d20 + skill < 15 { end failed }'\ninputs = { skill = 2 }\n";

#[test]
fn a_sweep_has_no_odds_of_its_own() {
    let error = load(&format!("{SKILL}vary.skill = '1..3'")).odds(&Options::exact()).unwrap_err();
    assert_says(&error.to_string(), &["has 3 results", "Results::find"]);
}

#[test]
fn every_attempts_example_loads_and_gives_each_required_input() {
    assert_eq!(craftodds::attempts().map(|attempt| attempt.name()).collect::<Vec<_>>(), attempts());
    for attempt in craftodds::attempts() {
        assert_eq!(load(&attempt.example()).attempt(), attempt.name());
        let mut required = attempt.inputs().filter(|input| input.is_required);
        assert!(required.all(|input| attempt.example().contains(&format!("\n{} = ", input.name))));
    }
}

#[test]
fn a_point_of_skill_is_worth_one_face_in_twenty() {
    let found = load(SKILL).sensitivity(None, &Options::exact()).unwrap();
    let better = found[0].changes.iter().find(|change| change.to == Value::Number(3)).unwrap();
    assert_eq!(better.key.to_string(), "skill");
    assert_close(better.difference.change.unwrap().value, 0.05, 1e-12);
}

#[test]
fn a_check_fails_and_a_baseline_drifts() {
    let options = Options::exact();
    let gate = load(&format!("{SKILL}check = [{{ that = 'P(success) > 40%' }}]")).check(&options).unwrap();
    assert_eq!((gate.passes(), gate.checks[0].status), (false, Status::Failed));
    assert_says(&gate.checks[0].found(), &["it is 40%"]);

    let saved = Baseline::find(&[load(SKILL)], &options).unwrap().text();
    let passes =
        |text: &str| Baseline::parse("saved", &saved).unwrap().check(&[load(text)], 0.001, &options).unwrap().passes();
    assert!(passes(SKILL) && !passes(&SKILL.replace("= 2", "= 3")));
}

#[test]
fn a_cheaper_copy_of_a_row_is_too_strong() {
    let scenario = load(&format!("{FIREBALL}[tables.triggers.cheap]\nlike = 'contact'\ndrain = 0"));
    let balances = scenario.balance(&Terms::default().table("triggers"), &Options::exact()).unwrap();
    let row = balances[0].crafters[0].rows.iter().find(|row| row.is_homebrew).unwrap();
    let judgement = row.judgement.as_ref().unwrap();
    assert_eq!(judgement.verdict, Verdict::TooStrong);
    assert_close(judgement.prices[0].break_even.unwrap(), 1.0, 1e-9);
}

#[test]
fn a_benny_is_a_second_throw_of_a_plain_failure() {
    // A d4 and the Wild Die both miss in 3/4 x 3/6 of throws, of which 1/24 are critical and stand.
    let plans =
        load("attempt = 'asmythe/imbue'\ninputs = { skill_die = 4, bennies = 1 }").plan(&Options::exact()).unwrap();
    let score = |way| plans[0].score(way).unwrap().estimate().unwrap().value;
    assert_close(score(Way::Nothing), 0.625, 1e-12);
    assert_close(score(Way::Best), 0.625 * (1.0 + 1.0 / 3.0), 1e-12);
}

#[test]
fn the_library_prints_what_the_command_does() {
    let folder = Folder::with("a.toml", SKILL);
    let scenario = Loader::default().sources(&[folder.path("a.toml")]).remove(0).unwrap();
    let goal = Goal::default().so_that("P(success) >= 50%").unwrap();
    let solved = scenario.solve(&["skill=0..5"], &goal, &Options::exact()).unwrap();
    for (format, text) in [("json", solved.to_json()), ("csv", solved.to_csv()), ("markdown", solved.to_markdown())] {
        let arguments =
            format!("solve a.toml --for skill=0..5 --so-that 'P(success) >= 50%' --format {format} --chart a.svg");
        assert_eq!(folder.run(&arguments).ok(), text);
    }
    assert_eq!(solved.to_svg(), Some(folder.read("a.svg")));
    assert!(scenario.solve(&["skill"], &Goal::default(), &Options::exact()).is_err());
}
