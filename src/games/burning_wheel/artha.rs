//! Artha in hand, and the tests that it can be spent on.

use crate::dice::{Dice, Faces, Hits, Part};
use crate::games::{Field, Setup};
use crate::procedure::{Builder, Decision, Occasion, Points, Style, Sum};
use crate::program::{Expr, Operand, Sight, Var};
use crate::terms::Metric;

const PERSONA: Field = Field::points("persona", 10, "Persona points in hand, for a die each.");
const DEEDS: Field =
    Field::points("deeds", 10, "Deeds points in hand, to double the exponent or reroll the failed dice.");
const FATE: Field = Field::points("fate", 10, "Fate points in hand, to reroll one die or open a closed test.");
pub const INPUTS: &[Field] = &[PERSONA, DEEDS, FATE];

pub const METRICS: &[Metric] = &[
    Metric::new("persona_spent", "Persona", "Persona points spent.").of_points(),
    Metric::new("deeds_spent", "Deeds", "Deeds points spent.").of_points(),
    Metric::new("fate_spent", "Fate", "Fate points spent.").of_points(),
];

const ADD_DICE: Decision = Decision::how_many(
    "add_dice",
    "spend",
    ["Persona for a die", "Persona for dice"],
    "Before a test: up to 3 Persona, for a die each. By habit, all that is allowed on Enchanting.",
);
const DOUBLE: Decision = Decision::whether(
    "double_exponent",
    "spend a Deeds to double the exponent",
    "Before an Enchanting test: a Deeds to double the exponent. By habit, always.",
);
const REROLL_FAILED: Decision = Decision::whether(
    "reroll_failed",
    "spend a Deeds to reroll the failed dice",
    "After a test: a Deeds to roll every failed die again.",
);
const USE_FATE: Decision = Decision::whether(
    "use_fate",
    "spend a Fate",
    "After that: a Fate to reroll one failed die, or on a closed test to add a die for each 6. By habit, if Enchanting fails.",
);
pub const DECISIONS: &[Decision] = &[ADD_DICE, DOUBLE, REROLL_FAILED, USE_FATE];

/// One test that the enchanter makes.
pub struct Test {
    /// What narration calls its roll, and what a plan calls it.
    pub label: &'static str,
    pub name: String,
    /// Without artha, but for any that is on the sheet. Only an Enchanting test is open-ended.
    pub dice: Dice<Expr>,
    pub obstacle: Expr,
}

#[derive(Clone, Copy)]
pub struct Artha {
    persona: Option<Points>,
    deeds: Option<Points>,
    fate: Option<Points>,
    exponent: i32,
    /// The dice for Persona and for Deeds that the sheet shows.
    persona_on_sheet: Var,
    deeds_on_sheet: Var,
}

impl Artha {
    pub fn new(setup: &Setup, b: &mut Builder, exponent: i32) -> Self {
        let [persona, deeds, fate] = [("persona", "persona_spent"), ("deeds", "deeds_spent"), ("fate", "fate_spent")]
            .map(|(input, spent)| b.points(input, spent));
        // Only a habit is known before any die is rolled.
        let is_known = setup.play.style == Style::Habit && setup.play.rules.is_empty();
        let [persona_on_sheet, deeds_on_sheet] = [(persona, 3, 1), (deeds, 1, exponent)].map(|(points, most, dice)| {
            b.hold_from_start(points.filter(|_| is_known).map_or(0.into(), |points| points.left.at_most(most) * dice))
        });
        Self { persona, deeds, fate, exponent, persona_on_sheet, deeds_on_sheet }
    }

    /// The start of the sheet's pool: the exponent, and any artha that a habit adds.
    pub fn pool(self, bonus: i32) -> Sum {
        Sum::of(self.exponent, "Enchanting")
            .plus(self.deeds_on_sheet, "deeds")
            .plus(bonus, "bonus")
            .plus(self.persona_on_sheet, "persona")
    }

    /// Spends some of these points, if there can be any, and gives how many.
    fn spend(
        b: &mut Builder,
        points: Option<Points>,
        decision: &Decision,
        occasion: &Occasion,
        [most, habit]: [Expr; 2],
    ) -> Expr {
        let Some(points) = points else { return 0.into() };
        let spent = b.choose(decision, occasion, points.left.at_most(most), habit);
        points.spend(b, spent);
        spent.into()
    }

    /// Makes a test, and gives its successes.
    pub fn test(self, b: &mut Builder, Test { label, name, dice, obstacle }: Test) -> Var {
        let (successes, is_open) = (b.named("successes"), dice.explosion().is_some());
        let kinds = [(self.persona, "Persona left"), (self.deeds, "Deeds left"), (self.fate, "Fate left")];
        let in_hand: Vec<Sight> =
            kinds.into_iter().filter_map(|(points, noun)| Some(Sight::of(points?.left, [noun; 2]))).collect();
        let sights = in_hand.iter().cloned().chain([Sight::of(obstacle.clone(), ["Ob"; 2])]).collect();
        let before = Occasion { name: format!("Before {name}"), sights };
        let mut count = dice.count.clone()
            + Self::spend(b, self.persona, &ADD_DICE, &before, [3.into(), (3 * i32::from(is_open)).into()]);
        if is_open {
            count = count + Self::spend(b, self.deeds, &DOUBLE, &before, [1.into(), 1.into()]) * self.exponent
                - self.persona_on_sheet
                - self.deeds_on_sheet;
        }
        if self.deeds.or(self.fate).is_none() {
            return b.roll_into("successes", label, Dice { count, ..dice });
        }
        let [failed, sixes] = [b.hold(0), b.hold(0)];
        let throw = |b: &mut Builder, label: &'static str, count: Expr| {
            let counts = vec![Hits { faces: Faces::from_up(6), doubled: None }];
            let [rolled, misses] = match is_open {
                true => b.roll_reading(label, Dice { count, ..dice.clone() }, [Part::Total, Part::Misses]),
                false => {
                    let [rolled, misses, top] = b.roll_reading(
                        label,
                        Dice { count, counts, ..dice.clone() },
                        [Part::Total, Part::Misses, Part::Count(0)],
                    );
                    b.add(sixes, top);
                    [rolled, misses]
                }
            };
            b.add(successes, rolled);
            b.set(failed, misses);
        };
        b.set(successes, 0);
        throw(b, label, count);
        let short = (obstacle.clone() - successes).at_least(0);
        let own = [
            Sight::of(short.clone(), ["success short", "successes short"]),
            Sight::of((successes - obstacle).at_least(0), ["success to spare", "successes to spare"]),
            Sight::of(failed, ["failed die", "failed dice"]),
            Sight::of(sixes, ["six showing", "sixes showing"]),
        ];
        let after = Occasion { name: format!("After {name}"), sights: own.into_iter().chain(in_hand).collect() };
        let again = Self::spend(b, self.deeds, &REROLL_FAILED, &after, [failed.at_most(1), 0.into()]);
        b.when(again, |b| throw(b, "Deeds rerolls the failed dice", failed.into()));
        let (label, extra) = match is_open {
            true => ("Fate rerolls a die", Dice { count: 1.into(), modifiers: Vec::new(), ..dice }),
            false => ("Fate opens the 6s", Dice { count: sixes.into(), ..dice }.exploding(true)),
        };
        let is_fated = Self::spend(
            b,
            self.fate,
            &USE_FATE,
            &after,
            [(if is_open { failed } else { sixes }).at_most(1), short.exceeds(0).and(is_open)],
        );
        b.when(is_fated, |b| {
            let more = b.roll(label, extra);
            b.add(successes, more);
        });
        successes
    }
}
