//! House rules and changed tables, against odds worked out by hand.

use crate::support::*;

fn wins(ours: i32, theirs: i32) -> f64 {
    opposed(ours, theirs, |ours, theirs| f64::from(ours > theirs))
}

/// One die a day: a botch on 1, one success on 7 to 9 and two on 10.
const ONE_DIE: &str =
    "attempt = 'exalted/enchantment'\n[inputs]\nintelligence = 1\nwits = 1\noccult = 0\npower = 'low'\n";

#[test]
fn a_rule_before_a_step_changes_its_pool() {
    assert_answer(&with_rule(FIREBALL, "before", "enchanting", "dice += 2"), "P(success)", wins(14, 7));
    assert_answer(&with_rule(FIREBALL, "before", "enchanting", "dice -= 20"), "P(success)", 0.0);
    assert_answer(
        &with_rule(FIREBALL, "before", "enchanting", "dice += 2 * (d2 - 1)"),
        "P(success)",
        (wins(12, 7) + wins(14, 7)) / 2.0,
    );
}

#[test]
fn a_rule_after_a_step_changes_what_later_steps_see() {
    let halved = with_rule(FIREBALL, "after", "enchanting", "potency = potency / 2");
    assert_answer(&halved, "P(success)", opposed(12, 7, |ours, theirs| f64::from(ours - theirs >= 2)));
    assert_answer(
        &with_rule(FIREBALL, "after", "test", "hits += 1"),
        "P(success)",
        opposed(12, 7, |ours, theirs| f64::from(ours >= theirs)),
    );
}

#[test]
fn a_rule_instead_of_a_step_replaces_its_ending_too() {
    let text = with_rule(FIREBALL, "instead_of", "drain", "drain = d4");
    assert_answer(&text, "mean(drain)", 2.5);
    assert_answer(&text, "P(expired)", 1.0 - wins(12, 7));
}

#[test]
fn a_pending_ending_can_be_read_replaced_or_cancelled() {
    assert_answer(
        &with_rule(FIREBALL, "after", "drain", "if no_potency { cost = 9 }"),
        "P(cost == 9 and no_potency)",
        1.0 - wins(12, 7),
    );
    let replaced = with_rule(FIREBALL, "after", "drain", "if failure and d2 == 1 { end fizzle as flawed }");
    assert_answer(&replaced, "P(fizzle)", (1.0 - wins(12, 7)) / 2.0);
    assert_answer(&with_rule(FIREBALL, "after", "drain", "if no_potency { potency = 1; carry_on }"), "P(success)", 1.0);
}

#[test]
fn rules_fire_in_the_order_of_the_file() {
    let text = with_rule(&with_rule(FIREBALL, "after", "enchanting", "cost += 3"), "after", "enchanting", "cost *= 2");
    assert_answer(&text, "mean(cost)", 6.0);
}

#[test]
fn a_rule_fires_on_every_pass_and_the_loop_tests_what_it_left() {
    // Willpower rules out failure, and each day then gains 15 to 17 of the 30 successes.
    let text = with_rule(&format!("{ONE_DIE}willpower_days = 9\n"), "after", "day", "progress += 14; quirks += 1");
    assert_answer(&text, "P(days == 2 and quirks == 2)", 1.0);
    let shrinking = with_rule(&format!("{ONE_DIE}days_available = 2\n"), "before", "day", "if days == 1 { dice = 0 }");
    assert_answer(&shrinking, "P(botched)", 0.1);
}

#[test]
fn a_botch_can_cost_successes_in_place_of_the_item() {
    let text = with_rule(
        &format!("{ONE_DIE}days_available = 1\nprogress = 25\n"),
        "instead_of",
        "botch",
        "progress = max(0, progress - 10); quirks += 1",
    );
    assert_answer(&text, "P(botched)", 0.0);
    assert_answer(&text, "P(progress == 15 and quirks == 1 and unravelled)", 0.1);
}

#[test]
fn rules_fire_in_every_attempt_of_a_series_and_start_afresh() {
    let text = with_rule(FIREBALL, "after", "enchanting", "mine += 1; cost = 10 * mine; potency = d2 - 1");
    let series = with_rule(&text, "instead_of", "resist", "drain = 0") + "[series]\nattempts = 3";
    assert_answer(&series, "mean(cost)", 30.0);
    assert_answer(&series, "P(success)", 0.875);
}

#[test]
fn a_value_far_past_its_built_in_range_sizes_a_later_pool() {
    let text = with_rule(FIREBALL, "after", "enchanting", "potency = potency * 40 + 90");
    let pool = opposed(12, 7, |ours, theirs| f64::from((ours - theirs).max(0) * 40 + 90 + 6));
    assert_answer(&text, "mean(spell_hits)", pool / 3.0);
}

#[test]
fn a_step_that_the_inputs_skip_is_a_valid_target() {
    assert_answer(
        &with_rule(FIREBALL, "after", "assensing", "if assensing_hits < 9 { end lost }"),
        "P(success)",
        wins(12, 7),
    );
    assert_says(
        &error_of(&with_rule(FIREBALL, "after", "assensing", "cost = asensing_hits")),
        &["did you mean `assensing_hits`?"],
    );
}

#[test]
fn an_input_that_is_left_out_matters_only_when_a_rule_reaches_it() {
    let rule = |script| with_rule(FIREBALL, "after", "trigger", script);
    assert_answer(&rule("if trigger == 'time' and timer_hours > 2 { end late }"), "P(success)", wins(12, 7));
    assert_says(&error_of(&rule("cost = timer_hours")), &["`timer_hours`, which the scenario doesn't give"]);
}

#[test]
fn a_rule_that_could_do_nothing_is_an_error() {
    for (timing, step, script, words) in [
        ("after", "enchanting", "potancy = 0", "did you mean `potency`?"),
        ("after", "enchanting", "magic += 1", "`magic` can't be changed"),
        ("after", "enchanting", "full_drain = 1", "`full_drain` can't be changed"),
        ("after", "enchantng", "cost = 1", "did you mean `enchanting`?"),
        ("before", "enchanting", "cost = hits", "nothing has set `hits` yet"),
        ("after", "trigger", "if trigger == 'contcat' { end slip }", "did you mean `contact`?"),
    ] {
        assert_says(&error_of(&with_rule(FIREBALL, timing, step, script)), &[words]);
    }
}

#[test]
fn a_homebrew_trigger_prices_itself() {
    let text =
        FIREBALL.replace("contact", "odd") + "[tables.triggers.odd]\ndrain = -1\ndrams = 3\ndice = -2\npotency = -1";
    assert_answer(&text, "P(success)", opposed(10, 5, |ours, theirs| f64::from(ours - theirs >= 2)));
    assert_answer(&text, "mean(cost + hours)", 155.0);
}

#[test]
fn a_row_that_is_like_another_has_its_behaviour() {
    let text = FIREBALL.replace("contact", "fuse")
        + "timer_hours = 3\n[tables.triggers]\nfuse.like = 'slow'\nslow = { like = 'time', drain = 1 }";
    assert_answer(
        &text,
        "P(timer_fizzle)",
        opposed(12, 7, |ours, theirs| f64::from((1..3).contains(&(ours - theirs)))),
    );
}

#[test]
fn a_cell_can_be_a_formula_over_inputs_and_follows_them_through_a_series() {
    assert_answer(
        &format!("{FIREBALL}delay_rounds = 2\n[tables.triggers.contact]\ndrain = 'max(0, 5 - delay_rounds)'"),
        "mean(hours)",
        9.0,
    );
    let text = with_rule(
        &format!("{FIREBALL}[tables.triggers.contact]\ndrain = 'stun'\n"),
        "instead_of",
        "resist",
        "drain = 2",
    );
    assert_answer(&format!("{text}[series]\nattempts = 3"), "mean(hours)", 6.0 + 8.0 + 10.0);
}

#[test]
fn every_games_tables_can_be_changed() {
    let sword = format!(
        "{SWORD}[tables]\nconstants = {{ seal_divisor = 5, years_per_success = 7 }}\npowers.medium.successes = 5"
    );
    assert_answer(
        &sword,
        "mean(seal_years / seal_margin + seal_difficulty * 100 + successes_needed * 1000 given success)",
        20_407.0,
    );
    let blade = "attempt = 'burning-wheel/enchantment'\n[inputs]\nenchanting = 4\ntrigger = 'blood'\neffects = { kind = 'glow', amount = 2 }\n\
                 [tables]\neffects.glow.ob = [1, 5]\ntriggers.blood = { ob = 1, dice = 3 }";
    assert_answer(blade, "mean(obstacle * 10 + dice)", 67.0);
    let crystal = "attempt = 'mythmaster/crystal'\ninputs = { enchanting = 5, bonus = 9 }\ntables.concentration.9 = 55";
    assert_answer(crystal, "mean(concentration given plain_gem)", 55.0);
    assert_answer(
        "attempt = 'asmythe/imbue'\ninputs.skill_die = 6\ntables.constants.imbue_cost = 40",
        "mean(cost)",
        40.0,
    );
}

#[test]
fn slips_in_tables_are_errors() {
    for (tables, words) in [
        ("triggers.contcat.drain = 0", "did you mean `contact`?"),
        ("trigers.contact.drain = 0", "did you mean `triggers`?"),
        ("triggers.contact.drian = 0", "did you mean `drain`?"),
        ("constants.dram_prise = 1", "did you mean `dram_price`?"),
        ("triggers = { a.like = 'b', b.like = 'a' }", "`like` each other"),
        ("triggers.contact.drain = 'potency'", "nothing sets `potency`"),
        ("triggers.contact.drain = 'd6'", "dice can't be rolled here"),
        ("constants.boxes_per_wound = 0", "from 1 to"),
    ] {
        assert_says(&error_of(&format!("{FIREBALL}[tables]\n{tables}")), &[words]);
    }
}

#[test]
fn a_change_that_is_overwritten_or_too_late_is_refused_with_the_step_where_it_works() {
    for (scenario, timing, step, script, hook) in [
        (FIREBALL, "before", "enchanting", "potency += 3", "after = \"enchanting\""),
        (FIREBALL, "before", "start", "if d6 == 1 { end lost }; hours += 1", "after = \"test\""),
        (FIREBALL, "before", "use", "net_hits += 2", "after = \"use\""),
        (FIREBALL, "before", "drain", "drain += 1", "after = \"resist\""),
        (FIREBALL, "after", "drain", "drain += 30", "after = \"resist\""),
        (FIREBALL, "after", "enchanting", "hits += 1", "after = \"test\""),
        (FIREBALL, "after", "enchanting", "dice += 1", "before = \"test\""),
        (FIREBALL, "after", "use", "spell_hits += 1", "what follows from it: `net_hits`"),
        (SWORD, "after", "day", "successes += 1", "after = \"roll\""),
        (SWORD, "after", "seal", "seal_margin += 1", "what follows from it: `seal_years`"),
    ] {
        assert_says(&error_of(&with_rule(scenario, timing, step, script)), &[hook]);
    }
}

#[test]
fn bookkeeping_that_leaves_nothing_behind_is_allowed() {
    assert_answer(&with_rule(FIREBALL, "after", "drain", "drain += 2; stun += 2"), "P(drain == stun + physical)", 1.0);
    assert_answer(
        &with_rule(FIREBALL, "before", "enchanting", "if d2 == 1 { hours = 1; end lost }"),
        "mean(hours)",
        4.0,
    );
    assert_answer(&with_rule(FIREBALL, "after", "use", "potency = 0; end dud"), "mean(potency)", 0.0);
    assert_answer(
        &with_rule(&format!("{ONE_DIE}progress = 29\nwillpower_days = 1\n"), "after", "seal", "days += 1"),
        "mean(days)",
        2.0,
    );
}

#[test]
fn a_rule_fills_the_monitors_and_stun_overflows() {
    let harmed =
        |script| with_rule(&with_rule(FIREBALL, "instead_of", "resist", "drain = 4"), "after", "drain", script);
    assert_answer(&harmed("stun += 3"), "P(stun == 7 and not knocked_out)", 1.0);
    assert_answer(&harmed("stun += 9"), "P(stun == 11 and physical == 2 and knocked_out)", 1.0);
    assert_answer(&harmed("stun -= 9"), "mean(stun)", 0.0);
    assert_answer(&(harmed("physical += 5") + "[series]\nattempts = 9"), "P(attempts == 2 and knocked_out)", 1.0);
}

#[test]
fn a_rule_at_the_start_runs_once() {
    let by_rule = exact(&with_rule(SWORD, "before", "start", "dice += 2"));
    let by_input = exact(&format!("{SWORD}bonus_dice = 2"));
    assert_close(by_rule.success().value, by_input.success().value, 1e-12);
    assert_answer(
        &(with_rule(FIREBALL, "after", "start", "stun += 1")
            + "[[house_rule]]\ninstead_of = 'resist'\ndo = ''\n[series]\nattempts = 3"),
        "mean(stun)",
        3.0,
    );
}
