//! Pools, Edge in hand, and the boosts that it buys on a test.

use super::preparation_inputs::EDGE;
use crate::dice::{Dice, Faces, Hits, Part};
use crate::games::{Field, Setup};
use crate::procedure::{Builder, Decision, Occasion, Points};
use crate::program::{Expr, Operand, Sight, Var};
use crate::terms::Metric;

pub const POINTS: Field = Field::points("edge_points", 7, "Edge in hand, to spend test by test.");
pub const ATTRIBUTE: Field =
    Field::number("edge_attribute", 0..=50, "The Edge attribute, which 4 points add to a pool.")
        .optional()
        .of_character()
        .only_if(|inputs| inputs.has_any(&POINTS) || inputs.word(&EDGE) == "add_edge");
pub const ON_DRAIN: Field =
    Field::flag("edge_on_drain", true, "Whether `edge_points` can boost the test that resists drain (assumed).");
pub const SPENT: Metric = Metric::new("edge_spent", "Edge", "Points of `edge_points` spent.").of_points();

/// Six-sided dice that hit on 5 and 6.
pub fn pool(dice: impl Into<Expr>) -> Dice<Expr> {
    Dice::new(dice, 6).hitting_on(5)
}

/// The variables that hold the first throw of a test, on which a glitch is judged.
#[derive(Clone, Copy)]
pub struct Throw {
    pub hits: Var,
    /// The dice that first showed 1.
    pub ones: Var,
    pub glitch: Var,
}

impl Throw {
    pub fn of_enchanting(b: &mut Builder) -> Self {
        let [hits, ones, glitch] = b.names(["hits", "ones", "glitch"]);
        Self { hits, ones, glitch }
    }

    /// Takes the hits and ones that so many dice have shown.
    pub fn set(self, b: &mut Builder, dice: Expr, hits: Var, ones: Var) {
        b.set(self.hits, hits);
        b.set(self.ones, ones);
        b.set(self.glitch, (self.ones * 2).exceeds(dice.at_least(0)));
    }
}

/// The decisions of one kind of test, in the order that they are made.
pub struct Boosts {
    add: Decision,
    buy: Decision,
    fours: Decision,
    all: Decision,
    misses: Decision,
}

macro_rules! boosts {
    ($prefix:literal, $test:literal) => {
        Boosts {
            add: Decision::whether(
                concat!($prefix, "add_edge"),
                "add Edge to the pool",
                concat!("Before ", $test, ": 4 Edge to add `edge_attribute` dice, with 6s exploding."),
            ),
            buy: Decision::how_many(
                concat!($prefix, "buy_hits"),
                "buy",
                ["hit", "hits"],
                concat!("After ", $test, ": 3 Edge a hit."),
            ),
            fours: Decision::how_many(
                concat!($prefix, "raise_fours"),
                "turn",
                ["four into a hit", "fours into hits"],
                "Or 2 Edge for each 4 that becomes a hit.",
            ),
            all: Decision::whether(
                concat!($prefix, "reroll_all"),
                "reroll all your misses",
                "Or 4 Edge to reroll every miss, unless it glitched.",
            ),
            misses: Decision::how_many(
                concat!($prefix, "reroll_misses"),
                "reroll",
                ["miss", "misses"],
                "Or 1 Edge for each miss that is rerolled.",
            ),
        }
    };
}

pub const ENCHANTING: Boosts = boosts!("", "the Enchanting test");
pub const DRAIN: Boosts = boosts!("drain_", "resisting drain");
pub const OPPOSING: Decision = Decision::how_many(
    "reroll_opposing",
    "reroll",
    ["opposing hit", "opposing hits"],
    "Or 1 Edge for each opposing hit that is rerolled, which can go with `reroll_misses`.",
);

impl Boosts {
    pub fn all(self) -> Vec<Decision> {
        vec![self.add, self.buy, self.fours, self.all, self.misses]
    }
}

/// One test that Edge can boost.
pub struct Test {
    pub boosts: Boosts,
    /// What narration calls its roll, and what a plan calls it.
    pub label: &'static str,
    pub name: &'static str,
    pub dice: Var,
    pub throw: Throw,
    /// The opposing pool's dice and hits.
    pub opposing: Option<[Var; 2]>,
    /// What the player looks at once it is rolled.
    pub sights: Vec<Sight>,
    /// When the habit is to reroll every miss.
    pub is_lost: Expr,
}

#[derive(Clone, Copy)]
pub struct Edge {
    points: Points,
    attribute: i32,
}

impl Edge {
    /// None if there can never be a point to spend.
    pub fn new(setup: &Setup, b: &mut Builder) -> Option<Self> {
        b.points(&POINTS.name, "edge_spent")
            .map(|points| Self { points, attribute: setup.inputs.optional(&ATTRIBUTE).unwrap_or(0) })
    }

    pub fn test(self, b: &mut Builder, test: &Test) {
        let (Throw { hits, glitch, .. }, left, fours) = (test.throw, self.points.left, b.hold(0));
        let throw = |b: &mut Builder, dice: Dice<Expr>, has_fours: bool| {
            let counts = vec![Hits { faces: Faces { low: 4.into(), high: 4.into() }, doubled: None }];
            let (count, parts) = (dice.count.clone(), [Part::Total, Part::Ones, Part::Count(0)]);
            let [rolled, ones, rolled_fours] = b.roll_reading(test.label, Dice { counts, ..dice }, parts);
            test.throw.set(b, count, rolled, ones);
            // Those that can't be paid for make no difference, and would only tell states apart.
            b.set(fours, if has_fours { rolled_fours.at_most(left / 2) } else { 0.into() });
        };
        let in_hand = Sight::of(left, ["Edge left"; 2]);
        let before = Occasion { name: format!("Before {}", test.name), sights: vec![in_hand.clone()] };
        let added = b.choose(&test.boosts.add, &before, left.reaches(4).and(self.attribute > 0), 0);
        let with_edge = |b: &mut Builder| {
            self.points.spend(b, 4);
            throw(b, pool(test.dice.at_least(0) + self.attribute).exploding(true), false);
        };
        b.either(added, with_edge, |b| throw(b, pool(test.dice), true));
        let may_reroll_all = b.hold(glitch.not().and(left.reaches(4)));
        if let Some([dice, opposing_hits]) = test.opposing {
            let rolled = b.roll("Opposing pool", pool(dice));
            b.set(opposing_hits, rolled);
        }
        let sights = test.sights.iter().cloned().chain([in_hand]).collect();
        let after = Occasion { name: format!("After {}, one kind of boost at most", test.name), sights };
        b.block(|b, boosted| {
            b.leave_if(added, boosted);
            let misses = test.dice.at_least(0) - hits;
            let shown = Sight::of(fours, ["four that you can pay for", "fours that you can pay for"]);
            let with_fours =
                Occasion { name: after.name.clone(), sights: after.sights.iter().cloned().chain([shown]).collect() };
            for (decision, most, price) in [(&test.boosts.buy, left / 3, 3), (&test.boosts.fours, fours.into(), 2)] {
                let gained = b.choose(decision, &with_fours, most, 0);
                self.points.spend(b, gained * price);
                b.add(hits, gained);
                b.leave_if(gained, boosted);
            }
            let all =
                b.choose(&test.boosts.all, &after, may_reroll_all.and(misses.clone().exceeds(0)), test.is_lost.clone());
            let own = b.hold(misses.clone());
            b.either(all, |b| self.points.spend(b, 4), |b| self.reroll_some(b, test, &after, misses, own));
            let more = b.roll("Edge rerolls misses", pool(own));
            b.add(hits, more);
        });
    }

    /// Chooses the dice to reroll at a point each, sets `own` to the crafter's, and rerolls the opposing pool's.
    fn reroll_some(self, b: &mut Builder, test: &Test, occasion: &Occasion, misses: Expr, own: Var) {
        let opposing =
            test.opposing.map(|[_, hits]| (hits, b.choose(&OPPOSING, occasion, hits.at_most(self.points.left), 0)));
        opposing.inspect(|&(_, count)| self.points.spend(b, count));
        let count = b.choose(&test.boosts.misses, occasion, misses.at_most(self.points.left), 0);
        self.points.spend(b, count);
        b.set(own, count);
        if let Some((hits, count)) = opposing {
            b.set(hits, hits - count);
            let again = b.roll("Edge rerolls opposing hits", pool(count));
            b.add(hits, again);
        }
    }
}
