//! A game in a file is served by every command, as a built-in one is.

use crate::support::*;

fn with_game(game: &str, rest: &str) -> String {
    format!("extends = {}\n{rest}", serde_json::json!(in_project(&format!("scenarios/games/{game}.toml"))))
}

#[test]
fn the_guild_gives_the_odds_of_its_d20() {
    // +10 against 18: 8 or more succeeds, 18 or more is a masterwork, and nothing fails by 10.
    let blade = with_game("guild", "inputs = { level = 5, rank = 'journeyman', item_level = 4, extra_days = 10 }");
    assert_close(exact(&blade).success().value, 0.65, 1e-12);
    assert_answer(&blade, "P(masterwork)", 0.15);
    assert_answer(&blade, "mean(saved)", 0.5 * 130.0 + 0.15 * 180.0);
    assert_says(&error_of(&blade.replace("item_level = 4", "item_level = 6")), &["above their own level"]);
}

#[test]
fn what_is_spent_in_one_attempt_is_gone_in_the_next() {
    // Two dice crack with chance 11/36, and the one pot is used at the first crack.
    let series =
        with_game("runes", "inputs = { lore = 1, hand = 1, stone = 'crystal', resin = 1 }\nseries.attempts = 3");
    assert_answer(&series, "mean(used)", 1.0 - (25.0_f64 / 36.0).powi(3));
}

#[test]
fn the_stress_die_doubles_and_a_mishap_needs_a_zero_and_a_ten() {
    let work = with_game("laboratory", "inputs = { art = 40, theory = 10, level = 5 }");
    assert_answer(&work, "P(stress == 20)", 0.1 * 0.1 + 0.01 * 0.1);
    // The chance of an explosion with so many rolls to make, and so many allowed.
    fn explodes(pending: i32, allowed: i32) -> f64 {
        if pending == 0 || allowed == 0 {
            0.0
        } else {
            (1.0 + 7.0 * explodes(pending - 1, allowed - 1) + 2.0 * explodes(pending + 1, allowed - 1)) / 12.0
        }
    }
    assert_close(exact(&work).outcome("explosion").unwrap().value, 0.01 * explodes(1, 6), 1e-8);
}

#[test]
fn new_explain_and_the_schema_know_its_inputs() {
    let folder = Folder::with_our_scenarios();
    folder.write("mine/keep", "");
    folder.run("new scenarios/games/guild.toml mine/a.toml").ok();
    assert_says(&folder.read("mine/a.toml"), &["extends = \"../scenarios/games/guild.toml\"", "Standing in the guild"]);
    assert_says(&folder.run("run mine/a.toml").ok(), &["Success"]);
    assert_says(
        &folder.run("explain scenarios/games/guild.toml").ok(),
        &["extra_days", "finish", "masterwork", "star_iron"],
    );
    let schema = folder.run("schema scenarios/games/guild.toml").json();
    assert_eq!(schema["properties"]["inputs"]["properties"]["level"]["maximum"], 7);
}

#[test]
fn a_character_applies_only_to_its_own_game() {
    let folder = Folder::with_our_scenarios();
    folder
        .run("run scenarios/games/ada-forges-a-blade.toml --with scenarios/games/crew/brann.toml")
        .is_refused(&["not for any"]);
    folder.write("b.toml", "for = 'giuld'\ninputs.level = 7");
    folder.run("run scenarios/games/ada-forges-a-blade.toml --with b.toml").is_refused(&["did you mean `guild`"]);
}

#[test]
fn slips_in_a_game_are_refused() {
    for (rest, said) in [
        ("procedure = 'x = rank == \"expert\"'\ninputs.rank = 'exprt'", "did you mean \"expert\""),
        ("procedure = 'x = t[1].a'\ntables.t = { 1 = { a = 1 }, 2 = { b = 1 } }", "has no `b`"),
        ("procedure = 'x = t[3]'\ntables.t = { 1 = 1, 2 = 5 }\ntables.u.1 = 1", "no table `u`"),
        ("procedure = 'x = n'\ndeclare.n = { from = 1, to = 3, default = 4 }", "outside its limits"),
        ("procedure = 'x = n'\ndeclare.n = { min = 1 }", "write `from`"),
        ("procedure = 'x = d6'\nhouse_rule = [{ after = 'roll', do = 'x += 1' }]", "step NAME"),
    ] {
        assert_says(&error_of(&format!("game = 'mine'\n{rest}")), &[said]);
    }
}

#[test]
fn a_declared_column_is_solved_for_and_priced() {
    // Worth is 6 for a price of 2 in the book, so 12 breaks even at 4.
    let game = "game = 'shop'\nprocedure = 'got = wares[ware].gain; paid = wares[ware].price'\ndeclare.ware.table = 'wares'\n\
                inputs.ware = 'big'\ntables.wares = { small = { price = 2, gain = 6 }, big = { like = 'small', gain = 12 } }\n\
                balance = { table = 'wares', worth = 'mean(got) / mean(paid)' }";
    let folder = Folder::with("a.toml", game);
    let balance = folder.run("balance a.toml --format json").json();
    assert_eq!(find(&balance["results"][0]["rows"], "row", "big")["break_even"], 4.0);
    assert_says(&folder.run("solve a.toml --for tables.wares.big.price --so-that mean(paid)>=7").ok(), &["7"]);
}
