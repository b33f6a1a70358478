//! Attempts played with the dice scripted, so that each branch of the rules is forced and held to figures worked by hand.

use super::load;
use crate::analysis::Roller;

/// Plays the faces in order, which must be just as many as are thrown, and checks the ending and some metrics.
#[track_caller]
fn assert_plays(scenario: &str, faces: &str, outcome: &str, metrics: &[(&str, i32)]) {
    let scenario = load(scenario);
    let roller = Roller::new(&scenario).unwrap();
    let mut faces = faces.split([' ', ',']).filter(|face| !face.is_empty()).map(|face| face.parse().unwrap());
    let mut throw = |sides| faces.next().filter(|face| *face <= sides).expect("a face for each die that is thrown");
    let trial = roller.play(&mut throw, false).unwrap();
    assert_eq!(faces.next(), None, "a face is left over");
    assert_eq!(roller.procedure.outcomes[trial.outcome()].name, outcome);
    for &(name, expected) in metrics {
        let (_, var) = roller.procedure.metrics.iter().find(|(metric, _)| metric.name == name).unwrap();
        assert_eq!(trial.value(*var), expected, "{name}");
    }
}

/// Four dice against three, with two to resist; and then the spell's own roll.
const PREPARATION: &str = "attempt = 'shadowrun/preparation'\n[inputs]\nmagic = 2\nenchanting = 2\nwillpower = 1\n\
                           tradition_attribute = 1\nspell_drain = 2\ntrigger = 'contact'\n";

#[test]
fn net_hits_are_the_potency_and_set_the_shelf_life() {
    let metrics = [("potency", 2), ("drain", 2), ("physical_drain", 0), ("shelf_hours", 6), ("spell_hits", 1)];
    assert_plays(PREPARATION, "6 5 5 2, 5 1 1, 6 4, 5 1 1 1", "success", &metrics);
}

#[test]
fn a_tie_has_no_potency_and_drain_above_magic_is_physical() {
    assert_plays(PREPARATION, "5 2 2 2, 6 1 1, 4 4", "no_potency", &[("drain", 3), ("physical_drain", 3)]);
}

#[test]
fn a_glitch_needs_more_than_half_ones_and_is_critical_with_no_hits() {
    for (roll, glitch, critical) in [("1 1 2 2", 0, 0), ("1 1 1 5", 1, 0), ("1 1 1 2", 1, 1)] {
        let metrics = [("glitch", glitch), ("critical_glitch", critical)];
        assert_plays(PREPARATION, &format!("{roll}, 5 5 5, 5 5"), "no_potency", &metrics);
    }
}

/// Two dice a day, 3 successes short of 30, and three dice to seal at difficulty 3.
const ENCHANTMENT: &str = "attempt = 'exalted/enchantment'\n[inputs]\nintelligence = 1\nwits = 2\noccult = 1\n\
                           power = 'low'\nprogress = 27\n";

#[test]
fn a_ten_counts_twice_and_each_success_from_the_difficulty_up_seals_fifty_years() {
    assert_plays(ENCHANTMENT, "10 7, 10 10 1", "success", &[("days", 1), ("seal_margin", 2), ("seal_years", 100)]);
    assert_plays(ENCHANTMENT, "10 7, 7 7 1", "unsealed", &[("seal_margin", 0), ("seal_years", 1)]);
}

#[test]
fn a_one_botches_only_a_day_with_no_success() {
    assert_plays(ENCHANTMENT, "7 1, 6 1", "botched", &[("days", 2)]);
}

#[test]
fn two_failed_days_leave_a_quirk_and_three_call_for_a_rescue() {
    assert_plays(ENCHANTMENT, "2 2, 2 2, 7 2, 2 2, 2 2, 2 2, 7 7 7", "abandoned", &[("days", 6), ("quirks", 2)]);
    assert_plays(ENCHANTMENT, "2 2, 2 2, 2 2, 7 7 6", "destroyed", &[("quirks", 1)]);
}

const IMBUE: &str = "attempt = 'asmythe/imbue'\nplay.style = 'habit'\n[inputs]\nskill_die = 8\n";

#[test]
fn the_higher_die_is_kept_after_acing() {
    assert_plays(IMBUE, "7, 6 6 1", "success", &[("raises", 2)]);
    assert_plays(IMBUE, "3, 1", "failed", &[("raises", 0), ("cost", 250)]);
}

#[test]
fn a_benny_rerolls_a_failure_but_not_two_ones() {
    let with_bennies = format!("{IMBUE}bennies = 2");
    assert_plays(&with_bennies, "2, 3, 4, 1", "success", &[("bennies_spent", 1)]);
    assert_plays(&with_bennies, "1, 1", "backlash", &[("bennies_spent", 0), ("backlash", 1)]);
}

#[test]
fn a_natural_twenty_and_a_wide_margin_each_raise_a_glyph_and_a_natural_two_destroys_it() {
    let glyph = |skill| {
        format!("attempt = 'mythmaster/glyph'\ninputs = {{ enchanting = {skill}, bonus = 8, base_item_minutes = 60 }}")
    };
    assert_plays(&glyph(10), "5 6", "success", &[("final_bonus", 8), ("minutes", 120), ("concentration", 34)]);
    assert_plays(&glyph(10), "5 5", "ruined", &[("final_bonus", 0)]);
    assert_plays(&glyph(0), "10 10", "success", &[("final_bonus", 10)]);
    assert_plays(&glyph(16), "10 10", "success", &[("final_bonus", 12)]);
    assert_plays(&glyph(30), "1 1", "destroyed", &[]);
}

#[test]
fn a_linked_test_that_beats_its_obstacle_adds_a_die_and_a_six_is_thrown_again() {
    let imbuing = "attempt = 'burning-wheel/imbuing'\n\
                   inputs = { enchanting = 3, complementary_dice = 4, effects = ['advantage'] }";
    assert_plays(imbuing, "4 4 4 4, 6 4 4 5 1", "success", &[("imbued", 1), ("extra_successes", 1), ("hours", 4)]);
}
