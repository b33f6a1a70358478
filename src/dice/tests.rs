use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn chance(dice: Dice, that: impl Fn(i32, i32) -> bool) -> f64 {
    let table = dice.table(&[Part::Total, Part::Ones]).unwrap();
    let rows = (0..table.len()).filter(|&row| that(table.column(0)[row], table.column(1)[row]));
    rows.map(|row| table.chances()[row]).sum()
}

fn mean(dice: Dice) -> f64 {
    let table = dice.table(&[Part::Total]).unwrap();
    table.column(0).iter().zip(table.chances()).map(|(&total, chance)| f64::from(total) * chance).sum()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-12 * expected.abs(), "{found} is not {expected}");
}

#[test]
fn tens_count_double() {
    let die = Dice::new(1, 10).hitting_on(7).doubling(10);
    assert_close(chance(die.clone(), |hits, _| hits == 2), 0.1);
    assert_close(mean(die), 0.5);
}

#[test]
fn an_explosion_is_never_cut_short() {
    let die = Dice::new(1, 6).exploding(true);
    assert_close(mean(die.clone()), 4.2);
    assert!((chance(die, |total, _| total > 6 * 15) / 6f64.powi(-15) - 1.0).abs() < 1e-9);
}

#[test]
fn ones_are_counted_on_the_first_throw_alone() {
    assert_close(chance(Dice::new(1, 6).hitting_on(5).exploding(true), |_, ones| ones > 0), 1.0 / 6.0);
}

#[test]
fn a_reroll_is_made_once_or_until_it_sticks() {
    let rerolling =
        |once| Dice { modifiers: vec![Modifier::Reroll { faces: Faces { low: 1, high: 2 }, once }], ..Dice::new(1, 6) };
    assert_close(mean(rerolling(true)), 25.0 / 6.0);
    assert_close(mean(rerolling(false)), 4.5);
}

#[test]
fn keeping_dice_agrees_with_brute_force() {
    for (highest, kept) in [(true, 3), (false, 2), (true, 1), (true, 0)] {
        let dice =
            Dice { modifiers: vec![Modifier::Keep(Keep { count: kept, highest, drops: false })], ..Dice::new(4, 6) };
        let mut ways = [0; 19];
        for roll in 0..6_usize.pow(4) {
            let mut faces: Vec<usize> = (0..4).map(|die| roll / 6_usize.pow(die) % 6 + 1).collect();
            faces.sort_by_key(|&face| if highest { 6 - face } else { face });
            ways[faces[..kept as usize].iter().sum::<usize>()] += 1;
        }
        for (total, ways) in (0..).zip(ways) {
            assert_close(chance(dice.clone(), |sum, _| sum == total), f64::from(ways) / 1296.0);
        }
    }
}

#[test]
fn impossible_rolls_are_refused() {
    let error = |dice: Dice| dice.table(&[Part::Total]).unwrap_err();
    assert_eq!(error(Dice::new(1, 1).exploding(true)), DiceError::Endless);
    assert_eq!(error(Dice::new(1001, 6)), DiceError::TooMany(1001));
    assert_eq!(error(Dice::new(1, 0)), DiceError::Sides(0));
    assert!(matches!(error(Dice::new(1000, 1000)), DiceError::TableTooBig { .. }));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn chances_sum_to_one_and_more_dice_never_lower_mean_hits(
        count in 0..25, sides in 2..13, target in 1..13, explodes: bool, keep in prop::option::of(0..5),
    ) {
        let pool = |count: i32| {
            let mut dice = Dice::new(count, sides).hitting_on(target).exploding(explodes);
            dice.modifiers.extend(keep.map(|count| Modifier::Keep(Keep { count, highest: true, drops: false })));
            dice
        };
        prop_assert!((chance(pool(count), |_, _| true) - 1.0).abs() < 1e-13);
        prop_assert!(mean(pool(count + 1)) >= mean(pool(count)) - 1e-12);
    }
}
