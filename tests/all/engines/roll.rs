//! `roll`, and real faces as the independent check on the tables.

use crate::support::*;

#[test]
fn many_narrated_trials_of_every_case_agree_with_the_exact_odds() {
    let cases = files_in(&in_project("tests/cases")).into_iter().filter(|(name, _)| name.ends_with(".toml"));
    let dice = (
        "dice".to_owned(),
        custom("a = 4d6!!kh2; f = 3d4!skh2; b, c = count(3d6ro1 >= 5, double 6); e = 3d8r<3kl2").into_bytes(),
    );
    for (name, bytes) in cases.chain([dice]) {
        let text = String::from_utf8(bytes).unwrap();
        assert_simulation_fits(&name, &load(&text).odds_by_rolling(10_000, 1).unwrap(), &exact(&text));
    }
}

#[test]
fn the_faces_told_add_up_to_the_hits_told() {
    for seed in 0..20 {
        let story = load(FIREBALL).roll(seed).unwrap();
        let line = story.lines.iter().find_map(|line| line.text.strip_prefix("Enchanting + Magic, 12 dice: ")).unwrap();
        let (faces, told) = line.split_once(", ").unwrap();
        assert_eq!(faces.split(' ').count(), 12);
        assert!(told.starts_with(&format!("{} hit", faces.matches(['5', '6']).count())), "{line}");
    }
}

#[test]
fn the_seed_that_is_printed_replays_it() {
    let folder = Folder::with("a.toml", with_rule(FIREBALL, "after", "trigger", "if d20 == 1 { end slipped }"));
    let found = folder.run("roll a.toml --until Slipped").ok();
    assert_says(&found, &["House rule: after trigger", "d20: 1", "Slipped (failure)"]);
    let seed = found.split("--seed ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(folder.run(&format!("roll a.toml --seed {seed}")).ok(), found);
}

#[test]
fn a_search_for_an_ending_gives_up_at_its_limit() {
    let folder = Folder::with("a.toml", custom("if d6 == 7 { end never }"));
    let output = folder.run("roll a.toml --until never");
    assert_says(&output.err, &["1,000,000 tries"]);
    output.exits(1);
    folder.run("roll a.toml --until nevr").is_refused(&["did you mean `never`?"]);
}

#[test]
fn a_result_is_told_even_when_it_equals_the_last_and_helpers_are_numbered() {
    let folder =
        Folder::with("a.toml", custom("repeat 3 { one = d1 }\nrepeat 2 { none = d1 - 1 }\nrepeat 2 { hit = d1 > 1 }"));
    let told = folder.run("roll a.toml").ok();
    assert_eq!(["\none 1", "\nnone 0", "\nhit 0"].map(|line| told.matches(line).count()), [3, 2, 2], "{told}");
    let ritual = folder.run("roll asmythe/ritual skill_die=8 successes_needed=3 helpers=4,12").ok();
    assert_says(&ritual, &["Helper 1's skill, d4", "Helper 2's skill, d12"]);
}
