//! What both of Burning Wheel's attempts share: the enchanter, tests and linked tests.

use super::artha::{Artha, Test};
use crate::dice::Dice;
use crate::games::{Field, Setup};
use crate::procedure::{Builder, Figure};
use crate::program::{Expr, Operand, Var};

pub const ENCHANTING: Field =
    Field::number("enchanting", 0..=100, "The skill's exponent: the dice of the test, before FoRKs and help.")
        .of_character();
const SHADE: Field = Field::choice(
    "shade",
    &["black", "grey", "white"],
    "Which faces succeed: 4 and up for black, 3 for grey and 2 for white.",
)
.of_character();
pub const BONUS_DICE: Field =
    Field::number("bonus_dice", -100..=500, "FoRKs, help and other advantages.").or(0).of_character();
pub const ENCHANTER: &[Field] = &[ENCHANTING, SHADE, BONUS_DICE];

pub const DICE: Figure = Figure::new("dice", "dice", "The Enchanting pool.").changeable();

pub const SUCCESSES: (&str, &str) = ("successes", "Successes on the last test.");
pub const LINK: (&str, &str) = ("link", "What the linked test gives the next: 1 for +1D, 0 for nothing, -1 for +1 Ob.");

/// Black dice that are not open-ended.
pub fn closed(dice: impl Into<Expr>) -> Dice<Expr> {
    Dice::new(dice, 6).hitting_on(4)
}

/// Dice of the enchanter's shade.
pub fn shaded(setup: &Setup, dice: impl Into<Expr>) -> Dice<Expr> {
    let succeeds_on = match setup.inputs.word(&SHADE) {
        "white" => 2,
        "grey" => 3,
        _ => 4,
    };
    Dice::new(dice, 6).hitting_on(succeeds_on)
}

/// Makes a test that is linked to the next, and sets `link`.
pub fn linked_test(b: &mut Builder, artha: Artha, test: Test) {
    let obstacle = test.obstacle.clone();
    let successes = artha.test(b, test);
    b.set_named(LINK.0, successes.exceeds(obstacle.clone()) - successes.is_under(obstacle));
}

/// The pool and obstacle of the test after a linked one.
pub fn after_link(b: &mut Builder, dice: Var, obstacle: i32) -> (Expr, Expr) {
    let link = b.named(LINK.0);
    (dice + link.exceeds(0), link.is_under(0) + obstacle)
}
