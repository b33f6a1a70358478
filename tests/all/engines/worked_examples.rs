//! The rules' worked examples, published odds, and the mistakes that other dice tools have shipped.

use crate::support::*;

fn scenario(attempt: &str, inputs: &str) -> String {
    format!("attempt = \"{attempt}\"\ninputs = {{ {inputs} }}\n")
}

#[track_caller]
fn sheet(text: &str, figure: &str) -> i32 {
    exact(text).sheet.lines.iter().find(|line| line.name == figure).unwrap().value
}

const TWO_DICE: &str = "magic = 1, enchanting = 1, willpower = 3, tradition_attribute = 3";

#[test]
fn two_dice_glitch_only_when_both_show_one() {
    let text = scenario("shadowrun/preparation", &format!("{TWO_DICE}, spell_drain = 1, trigger = 'contact'"));
    assert_answer(&text, "P(glitch)", 1.0 / 36.0);
}

#[test]
fn a_glitch_forbids_resisting_a_focus_drain() {
    let text = scenario("shadowrun/focus", &format!("{TWO_DICE}, force = 1, focus_type = 'qi', object_resistance = 2"));
    assert_answer(&text, "mean(drain given glitch)", 1.0 + 2.0 * 3.0 / 3.0);
    assert_says(&exact(&text).sheet.notes[0], &["0.25 power points"]);
}

#[test]
fn potency_is_lost_at_the_moment_that_its_interval_ends() {
    let after = |hours: i32, decay: &str| format!("{FIREBALL}used_after_hours = {hours}\n[rulings]\ndecay = '{decay}'");
    for (hours, decay, left) in [
        (5, "stepwise", 3),
        (6, "stepwise", 2),
        (10, "stepwise", 1),
        (12, "stepwise", 0),
        (11, "grace", 3),
        (12, "grace", 2),
    ] {
        assert_answer(&after(hours, decay), "mean(potency_at_use given potency == 3)", left.into());
    }
}

#[test]
fn the_sheet_shows_its_working() {
    let working: Vec<String> = exact(FIREBALL).sheet.lines.iter().map(|line| line.working()).collect();
    assert!(working.contains(&"6 spell + 1 contact = 7 drain".to_owned()), "{working:?}");
    let blade = scenario(
        "burning-wheel/enchantment",
        "enchanting = 5, duration = 'forever', effects = [{ kind = 'armour', amount = 2, locations = 3, breakable = true }]",
    );
    let working: Vec<String> = exact(&blade).sheet.lines.iter().map(|line| line.working()).collect();
    assert_eq!(working[..2], ["6 armour + 4 forever duration = 10 Ob", "5 Enchanting + 1 armour = 6 dice"]);
}

#[test]
fn two_ten_sided_dice_botch_more_often_than_one() {
    let day = |occult: i32| {
        scenario(
            "exalted/enchantment",
            &format!("intelligence = 1, wits = 1, occult = {occult}, power = 'low', days_available = 1"),
        )
    };
    assert_answer(&day(0), "P(botched)", 0.10);
    assert_answer(&day(1), "P(botched)", 0.11);
    assert_answer(&day(0), "P(progress == 2)", 0.10);
}

#[test]
fn the_self_made_sword_seals_for_two_centuries() {
    assert_eq!((sheet(SWORD, "successes_needed"), sheet(SWORD, "seal_difficulty")), (35, 3));
    let text = format!("{SWORD}seal_willpower = 2");
    assert_answer(&text, "mean(seal_margin given success and successes == 4 + 2)", 4.0);
    assert_answer(&text, "mean(seal_years given success and successes == 4 + 2)", 200.0);
    assert_answer(
        &format!("{text}\n[rulings]\nseal_count = 'book'"),
        "mean(seal_years given success and successes == 3)",
        1.0,
    );
}

#[test]
fn a_wild_card_succeeds_as_published() {
    for (die, chance) in [(4, 0.625), (6, 0.75), (8, 0.8125), (10, 0.85), (12, 0.875)] {
        assert_answer(&scenario("asmythe/disenchant", &format!("skill_die = {die}")), "P(success)", chance);
    }
}

#[test]
fn at_minus_two_a_d4_beats_a_d6() {
    for (die, chance) in [(4, 0.32292), (6, 0.30556)] {
        assert_close(
            exact(&scenario("asmythe/disenchant", &format!("skill_die = {die}, modifier = -2"))).success().value,
            chance,
            5e-6,
        );
    }
}

#[test]
fn four_charges_that_recharge_one_a_day_are_a_penalty_of_two() {
    assert_eq!(
        sheet(
            &scenario("asmythe/delver-artifact", "skill_die = 10, max_charges = 4, period = 'day'"),
            "source_penalty"
        ),
        2
    );
}

#[test]
fn mythmasters_times_and_costs_are_as_in_its_examples() {
    assert_answer(
        &scenario("mythmaster/glyph", "enchanting = 10, bonus = 2, base_item_minutes = 640"),
        "mean(minutes)",
        320.0,
    );
    assert_answer(
        &scenario("mythmaster/inscription", "enchanting = 10, spell_skill = 10, power = 2"),
        "mean(minutes)",
        20.0 * 60.0,
    );
    let crystal = scenario("mythmaster/crystal", "enchanting = 10, bonus = 5");
    assert_answer(
        &crystal,
        "P(minutes == 300 and concentration == 8 and supply == 5 given success and grade == 0)",
        1.0,
    );
}

#[test]
fn mythmasters_items_are_powered_as_in_its_examples() {
    let item = |more: &str| {
        scenario(
            "mythmaster/item",
            &format!("enchanting = 14, spell_skill = 14, crafting = 14, scroll_price = 100, {more}"),
        )
    };
    assert_eq!(exact(&item("power = 7, crystals = 'full'")).sheet.notes, ["Crystals: +8, +8 and +5."]);
    assert_answer(&item("power = 7, crystals = [8, 8, 5]"), "mean(casting_cost given success)", 0.0);
    assert_answer(
        &item("power = 5, crystals = [5]"),
        "P(casting_cost == 3 and actions == 1 given success and casting_power == 5)",
        1.0,
    );
    let instant = item("power = 4, crystals = [4], instant = true");
    assert_answer(&instant, "P(inert given bound and casting_power == 4)", 1.0);
    assert_answer(&instant, "P(success given bound and casting_power < 4)", 1.0);
}

#[test]
fn four_black_dice_pass_ob_two_as_published() {
    let text = scenario("burning-wheel/enchantment", "enchanting = 4, effects = 'advantage'");
    assert_close(exact(&text).success().value, 0.72917, 5e-6);
    let closed =
        scenario("burning-wheel/enchantment", "enchanting = 4, effects = 'advantage', vessel_dice = 4, vessel_ob = 2");
    assert_answer(&closed, "P(not no_vessel)", 0.6875);
}

#[test]
fn wounds_carry_from_one_attempt_to_the_next() {
    // One die against none, and drain that nothing resists: three boxes, and the second attempt has no dice.
    let text = "attempt = 'shadowrun/preparation'\n\
        inputs = { magic = 3, enchanting = 0, bonus_dice = -2, willpower = 1, tradition_attribute = 1, spell_drain = 0, trigger = 'contact' }\n\
        tables.triggers.contact.drain = 0\n";
    let text = with_rule(text, "instead_of", "resist", "drain = 3");
    assert_answer(&format!("{text}[series]\nattempts = 2"), "mean(successes)", 1.0 / 3.0);
    assert_answer(&format!("{text}[series]\nattempts = 2\nrest_every = 1"), "mean(successes)", 2.0 / 3.0);
    assert_answer(&format!("{text}[series]\nattempts = 5"), "P(knocked_out and attempts == 3)", 1.0);
}
