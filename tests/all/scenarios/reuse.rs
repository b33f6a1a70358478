//! `extends`, fragments, `--with`, variants and sweeps.

use serde_json::{Value as Json, json};

use crate::support::*;

const MARA: &str = "title = 'Mara'\nfor = 'shadowrun'\n[inputs]\nmagic = 6\nenchanting = 6\nwillpower = 5\ntradition_attribute = 5\nreagents = 1\n\
                    [rulings]\ndecay = 'grace'\n[[house_rule]]\nafter = 'trigger'\ndo = 'cost += 1'";

/// One field of every result.
fn column(folder: &Folder, arguments: &str, pointer: &str) -> Json {
    let results = folder.run(&format!("run {arguments} --exact --format json")).json();
    results["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

#[test]
fn later_files_win_key_by_key_and_each_is_loaded_once() {
    let folder = Folder::with("crew/mara.toml", MARA);
    folder.write("crew/hurt.toml", "extends = 'mara.toml'\ninputs.magic = 4");
    folder.write("runs/a.toml", "extends = ['../crew/hurt.toml', '../crew/mara.toml']\nattempt = 'shadowrun/preparation'\n[inputs]\nenchanting = 3\nspell_drain = 3\ntrigger = 'contact'");
    assert_eq!(column(&folder, "runs/a.toml", "/sheet/dice"), json!([7]));
    assert_eq!(column(&folder, "runs/a.toml", "/house_rules"), json!([["after trigger"]]));
    assert_eq!(column(&folder, ".", "/path"), json!(["runs/a.toml"]));
}

#[test]
fn a_later_rule_of_the_same_name_replaces_the_earlier() {
    let rule = |name: &str, cost: i32| {
        format!("[[house_rule]]\nname = '{name}'\nafter = 'enchanting'\ndo = 'cost += {cost}'\n")
    };
    let folder = Folder::with("a.toml", format!("{FIREBALL}{}{}", rule("tax", 1), rule("tip", 10)));
    folder.write("b.toml", format!("extends = 'a.toml'\n{}", rule("tax", 100)));
    assert_eq!(column(&folder, "b.toml", "/metrics/cost/mean"), json!([110.0]));
}

#[test]
fn a_fragment_gives_only_what_applies() {
    let folder = Folder::with("mara.toml", MARA);
    folder.write("focus.toml", "extends = 'mara.toml'\nattempt = 'shadowrun/focus'\ninputs = { force = 2, focus_type = 'qi', object_resistance = 3 }");
    folder.write("sword.toml", format!("extends = 'mara.toml'\n{SWORD}"));
    assert_eq!(column(&folder, "focus.toml sword.toml", "/sheet/dice"), json!([12, 8]));
    folder.write("mara.toml", MARA.replace("reagents", "regaents"));
    folder.run("run focus.toml").is_refused(&["`regaents` is not a key", "mara.toml:8"]);
}

#[test]
fn a_file_with_neither_attempt_nor_for_is_an_error() {
    let folder = Folder::with("a.toml", FIREBALL);
    folder.write("b.toml", "[inputs]\nmagic = 3");
    folder.run("run .").is_refused(&["no `attempt`, and no `for`", "b.toml"]);
    folder.write("b.toml", MARA);
    folder.run("run b.toml").is_refused(&["is a fragment"]);
}

#[test]
fn each_character_gets_a_result() {
    let folder = Folder::with("a.toml", FIREBALL);
    folder.write("mara.toml", MARA);
    folder.write("tam.toml", "for = 'shadowrun/preparation'\ninputs.magic = 2");
    assert_eq!(column(&folder, "a.toml --with mara.toml --with tam.toml", "/character"), json!(["Mara", "tam"]));
    assert_eq!(column(&folder, "a.toml --with mara.toml --with tam.toml", "/sheet/dice"), json!([12, 8]));
    folder.write("sword.toml", SWORD);
    folder.run("run sword.toml --with mara.toml").is_refused(&["not for any of these attempts"]);
}

#[test]
fn variants_run_in_place_of_the_base_crossed_with_vary() {
    let text = format!(
        "{FIREBALL}[vary]\nmagic = '4..5'\n[[variant]]\nname = 'Low'\ninputs.enchanting = 1\n[[variant]]\nname = 'High'\ninputs.enchanting = 10"
    );
    let folder = Folder::with("a.toml", text);
    assert_eq!(column(&folder, "a.toml", "/sheet/dice"), json!([5, 6, 14, 15]));
    assert_eq!(column(&folder, "a.toml magic=2 --vary bonus_dice=0,20", "/sheet/dice"), json!([3, 23, 12, 32]));
}

#[test]
fn rulings_tables_series_dice_and_lists_can_be_varied() {
    let folder = Folder::with(
        "a.toml",
        format!(
            "{FIREBALL}[vary]\ntables.triggers.contact.drain = [0, 4]\n'rulings.opposing_pool' = 'before_reagents'"
        ),
    );
    assert_eq!(column(&folder, "a.toml", "/sheet/full_drain"), json!([6, 10]));
    assert_eq!(
        column(&folder, "asmythe/disenchant skill_die=4 --vary series.attempts=1..2", "/metrics/attempts/mean"),
        json!([1.0, 2.0])
    );
    assert_eq!(column(&folder, "asmythe/disenchant --vary skill_die=d6..d10", "/varied/skill_die"), json!([6, 8, 10]));
    assert_eq!(
        column(&folder, "asmythe/ritual skill_die=6 successes_needed=2 --vary 'helpers=[],[4,6]'", "/inputs/helpers"),
        json!([[], [4, 6]])
    );
}

#[test]
fn a_refused_cell_is_marked_and_the_rest_still_run() {
    let folder = Folder::with("a.toml", FIREBALL);
    let arguments = "a.toml --vary magic=2..3 --vary power_focus=2..3";
    assert_eq!(column(&folder, arguments, "/sheet/dice"), json!([10, null, 11, 12]));
    assert_says(
        &folder.run(&format!("run {arguments} --exact")).ok(),
        &["magic ↓ power focus → 2 3", "not allowed", "a focus can't be stronger"],
    );
    folder.run("run a.toml --vary trigger=contact,comand").is_refused(&["did you mean `command`?"]);
    folder.run("run a.toml --vary magik=1..2").is_refused(&["did you mean `magic`?"]);
    folder.run("run a.toml --vary magic=7..4").is_refused(&["not a range"]);
}

#[test]
fn a_slip_in_a_custom_games_input_is_not_taken_for_a_new_one() {
    let folder = Folder::with("a.toml", custom("x = skill") + "inputs.skill = 3");
    folder.run("run a.toml skil=4").is_refused(&["did you mean `skill`?"]);
    folder.run("run a.toml --vary skil=4..5").is_refused(&["did you mean `skill`?"]);
}
