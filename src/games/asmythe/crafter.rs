//! What all of Asmythe's attempts share: the crafter, trait rolls and Bennies.

use crate::dice::Dice;
use crate::games::{Field, Setup, Shape};
use crate::procedure::{Builder, Decision, Occasion};
use crate::program::{Expr, Operand, Sight, Var};
use crate::terms::{Clock, Metric, Role};

pub const SKILL_DIE: Field =
    Field::new("skill_die", Shape::Die, "The die of the arcane skill that the crafter rolls for the work.")
        .of_character();
const WILD_CARD: Field = Field::flag("wild_card", true, "Whether the crafter rolls a Wild Die.").of_character();
pub const MODIFIER: Field =
    Field::number("modifier", -50..=50, "Edges, limitations and wounds, on the crafter's own rolls.")
        .or(0)
        .of_character();
const ELAN: Field = Field::flag("elan", false, "Whether every reroll for a Benny is at +2.")
    .of_character()
    .only_if(|inputs| inputs.has_any(&BENNIES));
pub const INPUTS: &[Field] = &[SKILL_DIE, WILD_CARD, MODIFIER, ELAN];

pub const REROLL: Decision = Decision::whether(
    "reroll",
    "spend a Benny",
    "After the crafter's roll, unless it is a critical failure: a Benny to roll again and keep the best. By habit, after every failure.",
);
pub const BENNIES: Field = Field::points("bennies", 100, "Bennies in hand, to spend on rerolls.");
pub const PENALTY: Field =
    Field::number("penalty", 0..=50, "The power modifiers' penalties, as a positive number.").or(0);

pub const BENNIES_SPENT: Metric = Metric::new("bennies_spent", "Bennies", "Bennies spent.").of_points();
pub const DAYS: Metric = Metric::time("days", Clock::Days, "Time spent, whatever the outcome.");
pub const HOURS: Metric = Metric::time("hours", Clock::Hours, "Time spent, whatever the outcome.");
pub const COST: Metric = Metric::new("cost", "", "Money spent, whatever the outcome.").playing(Role::Cost);

/// What a step that holds a trait roll exposes.
pub const SUCCESSES: (&str, &str) = ("successes", "The last roll's success and raises; 0 if it failed.");
pub const CRITICAL: (&str, &str) = ("critical_failure", "1 if the last roll failed critically.");

/// Someone who makes trait rolls.
pub struct Roller {
    pub who: String,
    pub die: i32,
    pub is_wild_card: bool,
    pub modifier: Expr,
}

/// The variables that hold a trait roll's result.
#[derive(Clone, Copy)]
pub struct TraitRoll {
    pub successes: Var,
    pub critical_failure: Var,
}

impl Roller {
    pub fn crafter(setup: &Setup, modifier: impl Into<Expr>) -> Self {
        let (die, is_wild_card) = (setup.inputs.number(&SKILL_DIE), setup.inputs.flag(&WILD_CARD));
        Self { who: "Crafter".into(), die, is_wild_card, modifier: modifier.into() }
    }

    pub fn roll(&self, b: &mut Builder) -> TraitRoll {
        let [successes, critical_failure] = b.names([SUCCESSES.0, CRITICAL.0]);
        let acing = |sides: i32| Dice::new(1, sides).exploding(true);
        let mut best: Expr = b.roll(format!("{}'s skill", self.who), acing(self.die)).into();
        if self.is_wild_card {
            best = best.at_least(b.roll("Wild Die", acing(6)));
            b.set(critical_failure, best.clone().is(1));
        } else {
            let confirm = |b: &mut Builder| {
                let confirming = b.roll("Confirming the 1", Dice::new(1, 6));
                b.set(critical_failure, confirming.is(1));
            };
            b.either(best.clone().is(1), confirm, |b| b.set(critical_failure, 0));
        }
        b.set(successes, critical_failure.pick(0, (best + self.modifier.clone()).at_least(0) / 4));
        TraitRoll { successes, critical_failure }
    }

    /// Rolls, with any rerolls that are chosen. `sights` are what else bears on that, given the successes so far.
    pub fn roll_with_bennies(
        self,
        setup: &Setup,
        b: &mut Builder,
        sights: impl FnOnce(Var) -> Vec<Sight>,
    ) -> TraitRoll {
        let Some(bennies) = b.points(&BENNIES.name, "bennies_spent") else { return self.roll(b) };
        let [successes, critical_failure] = b.names([SUCCESSES.0, CRITICAL.0]);
        let own =
            [Sight::of(successes, ["success", "successes"]), Sight::of(bennies.left, ["Benny left", "Bennies left"])];
        let occasion = Occasion {
            name: "After your roll, counting raises as successes".into(),
            sights: own.into_iter().chain(sights(successes)).collect(),
        };
        let (best, elan) = (b.hold(0), b.hold(0));
        b.repeat(|b, stands| {
            Self { modifier: self.modifier + elan, ..self }.roll(b);
            b.leave_if(critical_failure, stands);
            b.set(successes, successes.at_least(best));
            let again = b.choose(&REROLL, &occasion, bennies.left.at_most(1), successes.is(0));
            b.leave_if(again.not(), stands);
            bennies.spend(b, 1);
            b.set(best, successes);
            b.set(elan, 2 * setup.inputs.number(&ELAN));
        });
        TraitRoll { successes, critical_failure }
    }
}
