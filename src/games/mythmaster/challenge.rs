//! What all of Mythmaster's attempts share: the 21C roll, what work takes, and explosions.

use super::tables::{CONCENTRATION, CONSTANTS};
use crate::dice::Dice;
use crate::games::{Field, Setup};
use crate::problem::Result;
use crate::procedure::Builder;
use crate::program::{Expr, Operand, Var};
use crate::terms::{Clock, Kind, Metric, Outcome, Role};

pub const ENCHANTING: Field =
    Field::number("enchanting", -20..=100, "The Enchanting skill, with any adjustment.").of_character();

const CRITICAL_MARGIN: Field = Field::number(
    "critical_margin",
    1..=1_000,
    "How far past 21 a total is a critical, or short of it a catastrophe (assumed).",
)
.or(15);
const DAMAGE_DICE: Field = Field::choice(
    "damage_dice",
    &["each", "once"],
    "Whether an explosion's die is rolled for each level, or once and multiplied.",
);
pub const RULINGS: &[Field] = &[CRITICAL_MARGIN, DAMAGE_DICE];

pub const METRICS: &[Metric] = &[
    Metric::new("concentration", "points", "Concentration spent.").playing(Role::Drain),
    Metric::time("minutes", Clock::Minutes, "Time spent."),
    Metric::new("damage", "damage", "Damage from explosions.").spent(),
];

pub const NATURAL: (&str, &str) = ("natural", "The two dice of the last roll.");
pub const PASSED: (&str, &str) = ("passed", "1 if that roll succeeded.");
pub const GRADE: (&str, &str) =
    ("grade", "0 if it was plain, 1 for a minor critical or catastrophe, 2 for a major one.");
/// What every step with a roll exposes.
pub const NAMES: &[(&str, &str)] = &[NATURAL, PASSED, GRADE];

pub const RUINED: Outcome = Outcome::new("ruined", Kind::Failure, "The work fails and must be started again.");
pub const EXPLODED: Outcome = Outcome::new("exploded", Kind::Disaster, "It blows up in the enchanter's hands.");

/// The rules of the workshop, for one scenario.
pub struct Workshop<'a> {
    pub setup: &'a Setup,
    pub enchanting: Var,
    target: i32,
}

/// The variables that hold a roll's result.
#[derive(Clone, Copy)]
pub struct Challenge {
    pub passed: Var,
    pub grade: Var,
}

impl Challenge {
    pub fn is_catastrophe(self) -> Expr {
        self.passed.not().and(self.grade.exceeds(0))
    }

    /// One of three values, for a plain, minor or major result.
    pub fn by_grade(self, [plain, minor, major]: [i32; 3]) -> Expr {
        self.grade.is(0).pick(plain, self.grade.is(1).pick(minor, major))
    }

    /// Ends the attempt unless the roll passed.
    pub fn must_pass(self, b: &mut Builder, catastrophe: &Outcome, failure: &Outcome) {
        b.end_if(self.is_catastrophe(), catastrophe);
        b.end_if(self.passed.not(), failure);
    }
}

impl<'a> Workshop<'a> {
    pub fn new(setup: &'a Setup, b: &mut Builder) -> Result<Self> {
        Ok(Self { setup, enchanting: b.named(&ENCHANTING.name), target: setup.tables.value(b, &CONSTANTS, "target")? })
    }

    pub fn constant(&self, b: &mut Builder, name: &str) -> Result<i32> {
        self.setup.tables.value(b, &CONSTANTS, name)
    }

    /// For a Power or bonus that has been checked against the table.
    pub fn concentration(&self, b: &mut Builder, level: i32) -> Result<i32> {
        self.setup.tables.value(b, &CONCENTRATION, &level.to_string())
    }

    pub fn spend(b: &mut Builder, minutes: impl Into<Expr>, concentration: impl Into<Expr>) {
        let [all_minutes, all_concentration] = b.names(["minutes", "concentration"]);
        b.add(all_minutes, minutes);
        b.add(all_concentration, concentration);
    }

    /// A 21C: two ten-sided dice and a skill.
    pub fn challenge(&self, b: &mut Builder, label: &'static str, skill: Var) -> Challenge {
        let margin = self.setup.rulings.number(&CRITICAL_MARGIN);
        let [passed, grade] = b.names(["passed", "grade"]);
        let natural = b.roll_into("natural", label, Dice::new(2, 10));
        let total = || natural + skill;
        b.set(passed, natural.is(20).or(natural.is_not(2).and(total().reaches(self.target))));
        let critical = natural.is(20) + total().reaches(self.target + margin);
        let catastrophe = natural.is(2) + total().is_under(self.target - margin + 1);
        b.set(grade, passed.pick(critical, catastrophe));
        Challenge { passed, grade }
    }

    pub fn enchant(&self, b: &mut Builder) -> Challenge {
        self.challenge(b, "Enchanting", self.enchanting)
    }

    /// On a catastrophe, damage for each of `levels`: a die's sides and a number added, for a minor one and a major.
    pub fn explode(&self, b: &mut Builder, roll: Challenge, levels: i32, damages: [(i32, i32); 2]) {
        let damage = b.named("damage");
        let (dice, times) = if self.setup.rulings.word(&DAMAGE_DICE) == "each" { (levels, 1) } else { (1, levels) };
        for (grade, (sides, added)) in (1..).zip(damages) {
            b.when(roll.passed.not().and(roll.grade.is(grade)), |b| {
                let rolled = b.roll("Explosion", Dice::new(dice, sides));
                b.add(damage, rolled * times + added * levels);
            });
        }
    }
}
