//! Imbuing: brief magic put into an ordinary thing, one effect at a time.

use super::artha::{self, Artha, Test};
use super::tables::{CONSTANTS, IMBUINGS};
use super::test::{BONUS_DICE, DICE, ENCHANTER, ENCHANTING, LINK, SUCCESSES, after_link, closed, linked_test, shaded};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, Value, joined};
use crate::problem::Result;
use crate::procedure::Builder;
use crate::program::Operand;
use crate::terms::{Clock, Kind, Metric, Outcome, Role, Step};
use crate::words::spoken;

const IMBUING: Shape = Shape::row(&IMBUINGS);
const EFFECTS: Field = Field::new("effects", Shape::list(const { &IMBUING }), "What to imbue: one effect or more.");
const COMPLEMENTARY_DICE: Field =
    Field::number("complementary_dice", 0..=500, "The pool of the skill that prepares the item.").of_character();
const CAREFULLY: Field = Field::flag("carefully", false, "Whether to take longer, for +1D.").spent();

const PREPARE: Step = Step::new("prepare", "Test the complementary skill at one Ob less, linked to the imbuing.")
    .exposing(&[SUCCESSES, LINK])
    .repeated();
const IMBUE: Step =
    Step::new("imbue", "Spend the hours, and test Enchanting for one effect.").exposing(&[SUCCESSES]).repeated();

const PARTLY_IMBUED: Outcome = Outcome::new("partly_imbued", Kind::Flawed, "Only some of the effects take.");
const FAILED: Outcome = Outcome::new("failed", Kind::Failure, "None of the effects takes.");

pub fn attempt() -> Attempt {
    Attempt {
        name: "burning-wheel/imbuing".into(),
        summary: "Imbue an ordinary thing with brief effects.".into(),
        inputs: joined(&[ENCHANTER, &[EFFECTS, COMPLEMENTARY_DICE, CAREFULLY], artha::INPUTS]),
        carries: artha::INPUTS.to_vec(),
        decisions: artha::DECISIONS.to_vec(),
        tables: Table::all(&[&IMBUINGS, &CONSTANTS]),
        figures: vec![DICE],
        steps: vec![PREPARE, IMBUE],
        outcomes: vec![PARTLY_IMBUED, FAILED],
        metrics: joined(&[
            &[
                Metric::new("imbued", "effects", "Effects that took.").playing(Role::Potency),
                Metric::time("hours", Clock::Hours, "Time spent."),
                Metric::new(
                    "extra_successes",
                    "successes",
                    "Successes over the obstacles, to spend on working quickly or patiently.",
                )
                .wanted(),
            ],
            artha::METRICS,
        ]),
        example: "enchanting = 5\ncomplementary_dice = 4\neffects = [\"advantage\"]\ncarefully = false".into(),
        rules: Rules::BuiltIn(build),
        ..Attempt::default()
    }
}

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let Setup { inputs, tables, .. } = setup;
    let effects = inputs.some_of(&EFFECTS)?;
    let artha = Artha::new(setup, b, inputs.number(&ENCHANTING));
    let pool = artha.pool(inputs.number(&BONUS_DICE)).plus(inputs.number(&CAREFULLY), "carefully");
    let dice = b.figure(&DICE, pool.at_least(0))?;
    let hours_each =
        tables.value(b, &CONSTANTS, if inputs.flag(&CAREFULLY) { "careful_hours" } else { "imbuing_hours" })?;
    let [hours, imbued, extra_successes, complementary] =
        b.names(["hours", "imbued", "extra_successes", &COMPLEMENTARY_DICE.name]);

    for effect in effects.iter().filter_map(Value::word) {
        let obstacle = tables.value(b, &IMBUINGS, effect)?;
        let test = Test {
            label: "Preparing",
            name: format!("preparing for {}", spoken(effect)),
            dice: closed(complementary),
            obstacle: (obstacle - 1).into(),
        };
        b.step(&PREPARE, |b| linked_test(b, artha, test));
        b.step(&IMBUE, |b| {
            b.add(hours, hours_each);
            let (dice, obstacle) = after_link(b, dice, obstacle);
            let (name, dice) = (format!("imbuing {}", spoken(effect)), shaded(setup, dice).exploding(true));
            let successes = artha.test(b, Test { label: "Enchanting", name, dice, obstacle: obstacle.clone() });
            b.add(imbued, successes.reaches(obstacle.clone()));
            b.add(extra_successes, (successes - obstacle).at_least(0));
        });
    }
    b.end_if(imbued.is_under(1), &FAILED);
    b.end_if(imbued.is_under(effects.len() as i32), &PARTLY_IMBUED);
    Ok(())
}
