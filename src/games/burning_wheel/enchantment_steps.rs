//! The steps of an enchantment, from finding the antecedent to wearing the item out.

use super::artha::{Artha, Test};
use super::design::Design;
use super::enchantment_inputs::{
    EXTRACT_DICE, EXTRACTIONS, FAILURE, IDENTIFY_DICE, RITUAL_DICE, TRAIT_COST, VESSEL_DICE, VESSEL_OB, WIELDER_DICE,
    WIELDER_OB,
};
use super::tables::{CONSTANTS, IDENTIFY_OB, ITEM_DICE, ITEMS};
use super::test::{LINK, SUCCESSES, after_link, closed, linked_test, shaded};
use crate::dice::Dice;
use crate::games::Setup;
use crate::problem::Result;
use crate::procedure::Builder;
use crate::program::{Operand, Var};
use crate::terms::{Kind, Outcome, Step};

const IDENTIFY: Step =
    Step::new("identify", "Identify an antecedent, linked to its extraction.").exposing(&[SUCCESSES, LINK]).repeated();
const EXTRACT: Step = Step::new("extract", "Extract an antecedent.").exposing(&[SUCCESSES]).repeated();
const VESSEL: Step = Step::new("vessel", "Make the vessel.").exposing(&[SUCCESSES]);
const ENCHANTING: Step = Step::new("enchanting", "Spend the days, and pass or fail as the GM announced.");
const TEST: Step = Step::new("test", "The roll of `enchanting`, with any artha, before anything follows from it.")
    .exposing(&[SUCCESSES])
    .part_of("enchanting");
const USE: Step = Step::new("use", "Count the uses, and test any ritual trigger.");
pub const STEPS: &[Step] = &[IDENTIFY, EXTRACT, VESSEL, ENCHANTING, TEST, USE];

const ANTECEDENT_LOST: Outcome =
    Outcome::new("antecedent_lost", Kind::Failure, "The extraction spoils the antecedent.");
const NO_VESSEL: Outcome = Outcome::new("no_vessel", Kind::Failure, "There is nothing fit to enchant.");
const FUNCTIONLESS: Outcome =
    Outcome::new("functionless", Kind::Failure, "All the days pass, and the item does nothing.");
const ABANDONED: Outcome = Outcome::new("abandoned", Kind::Failure, "It goes so badly that the work stops early.");
pub const OUTCOMES: &[Outcome] = &[
    ANTECEDENT_LOST,
    NO_VESSEL,
    FUNCTIONLESS,
    ABANDONED,
    Outcome::new("sacrifice", Kind::Flawed, "It works only for a sacrifice, which is one more trigger."),
    Outcome::new("curse", Kind::Flawed, "It works, and carries a curse."),
    Outcome::new("perversion", Kind::Flawed, "It does the opposite of what was meant."),
    Outcome::new("ooze", Kind::Failure, "The homunculus comes out a mindless ooze."),
    Outcome::new("puca", Kind::Disaster, "The homunculus is a mischievous puca."),
    Outcome::new("mimic", Kind::Disaster, "The homunculus is a mimic."),
    Outcome::new("freedom", Kind::Flawed, "The homunculus lives, and obeys nobody."),
];
const HOMUNCULUS_ONLY: [&str; 4] = ["ooze", "puca", "mimic", "freedom"];

/// An enchantment whose sheet is filled in.
pub struct Enchantment<'a> {
    pub setup: &'a Setup,
    pub design: Design<'a>,
    pub artha: Artha,
    pub obstacle: Var,
    pub dice: Var,
}

impl Enchantment<'_> {
    pub fn write(&self, b: &mut Builder) -> Result<()> {
        let inputs = &self.setup.inputs;
        let failure = inputs.word(&FAILURE);
        if HOMUNCULUS_ONLY.contains(&failure) && !self.design.is_homunculus {
            let remedy = "give it both `vitality` and `mobility`, or choose another failure";
            return Err(FAILURE.refused(format!("only a homunculus can fail as `{failure}`"), remedy));
        }
        let (vessel, wielder) = (inputs.pair(&VESSEL_DICE, &VESSEL_OB)?, inputs.pair(&WIELDER_DICE, &WIELDER_OB)?);
        let [identify_dice, extract_dice, vessel_dice, wielder_dice, ritual_dice] =
            [IDENTIFY_DICE, EXTRACT_DICE, VESSEL_DICE, WIELDER_DICE, RITUAL_DICE]
                .map(|pool| inputs.get(&pool).map(|_| b.named(&pool.name)));
        if identify_dice.is_some() {
            inputs.needed(&EXTRACT_DICE, "`identify_dice`")?;
        }

        if let Some(extract_dice) = extract_dice {
            self.extract(b, identify_dice, extract_dice)?;
        }
        if let Some((dice, (_, obstacle))) = vessel_dice.zip(vessel) {
            b.step(&VESSEL, |b| {
                let successes = self.artha.test(
                    b,
                    Test {
                        label: "Making the vessel",
                        name: "making the vessel".into(),
                        dice: closed(dice),
                        obstacle: obstacle.into(),
                    },
                );
                b.end_if(successes.is_under(obstacle), &NO_VESSEL);
            });
        }
        self.enchant(b)?;
        self.wear_out(b, wielder_dice.zip(wielder.map(|(_, obstacle)| obstacle)), ritual_dice)
    }

    fn extract(&self, b: &mut Builder, identify_dice: Option<Var>, extract_dice: Var) -> Result<()> {
        let inputs = &self.setup.inputs;
        let identify_ob = self.design.antecedent.number(b, &IDENTIFY_OB)?;
        b.repeat_times(inputs.number(&EXTRACTIONS), |b, _| {
            if let Some(dice) = identify_dice {
                let test = Test {
                    label: "Identifying the antecedent",
                    name: "identifying".into(),
                    dice: closed(dice),
                    obstacle: identify_ob.into(),
                };
                b.step(&IDENTIFY, |b| linked_test(b, self.artha, test));
            }
            b.step(&EXTRACT, |b| {
                let (dice, obstacle) = after_link(b, extract_dice, inputs.number(&TRAIT_COST));
                let successes = self.artha.test(
                    b,
                    Test {
                        label: "Extracting the antecedent",
                        name: "extracting".into(),
                        dice: closed(dice),
                        obstacle: obstacle.clone(),
                    },
                );
                b.end_if(successes.is_under(obstacle), &ANTECEDENT_LOST);
            });
        });
        Ok(())
    }

    fn enchant(&self, b: &mut Builder) -> Result<()> {
        let [days, successes, extra_successes, failure_margin] =
            b.names(["days", SUCCESSES.0, "extra_successes", "failure_margin"]);
        let [abandon_margin, abandon_days] =
            self.setup.tables.constants(b, &CONSTANTS, ["abandon_margin", "abandon_days"])?;
        let (items, item_dice) = (self.design.quantity.number(b, &ITEMS)?, self.design.quantity.number(b, &ITEM_DICE)?);
        let count_items = |b: &mut Builder| {
            let rolled = b.roll("Items made", Dice::new(item_dice, 6));
            b.set_named("items", rolled + items);
        };
        let announced = OUTCOMES.iter().find(|outcome| outcome.name == self.setup.inputs.word(&FAILURE));

        let pool = shaded(self.setup, self.dice).exploding(true);
        let test = Test {
            label: "Enchanting",
            name: "the Enchanting test".into(),
            dice: pool,
            obstacle: self.obstacle.into(),
        };
        b.step(&ENCHANTING, |b| {
            b.set(days, self.obstacle);
            b.step(&TEST, |b| {
                self.artha.test(b, test);
            });
            b.when(successes.is_under(self.obstacle), |b| {
                b.set(failure_margin, self.obstacle - successes);
                match announced {
                    Some(outcome) if outcome.kind == Kind::Flawed => count_items(b),
                    Some(_) => {}
                    None => b.when(failure_margin.reaches(abandon_margin), |b| {
                        b.set(days, days.at_most(abandon_days));
                        b.end(&ABANDONED);
                    }),
                }
                b.end(announced.unwrap_or(&FUNCTIONLESS));
            });
            b.set(extra_successes, successes - self.obstacle);
            count_items(b);
        });
        Ok(())
    }

    fn wear_out(&self, b: &mut Builder, wielder: Option<(Var, i32)>, ritual_dice: Option<Var>) -> Result<()> {
        let [most_uses, ritual_ob] = self.setup.tables.constants(b, &CONSTANTS, ["most_uses", "ritual_ob"])?;
        let (uses, duration) = (b.named("uses"), self.design.duration);
        b.step(&USE, |b| {
            if duration.is("first_use") {
                b.set(uses, 1);
            } else if duration.is("die_of_fate") {
                b.set(uses, 1);
                b.repeat_times(most_uses - 1, |b, spent| {
                    b.add(uses, 1);
                    let face = b.roll("Die of Fate", Dice::new(1, 6));
                    b.leave_if(face.is(1), spent);
                });
            } else if let Some((dice, obstacle)) = wielder.filter(|_| duration.is("first_failure")) {
                b.set(uses, 0);
                b.repeat_times(most_uses, |b, spent| {
                    b.add(uses, 1);
                    let pool = closed(dice + self.design.wielders_advantage()).exploding(self.design.makes_magic());
                    let successes = b.roll("The wielder's test", pool);
                    b.leave_if(successes.is_under(obstacle), spent);
                });
            }
            if let Some(dice) = ritual_dice.filter(|_| self.design.has_ritual_trigger()) {
                let successes = b.roll("The trigger's ritual", closed(dice));
                b.set_named("ritual_fails", successes.is_under(ritual_ob));
            }
        });
        Ok(())
    }
}
