//! The steps of a preparation, from reading an aura to the spell going off.

use super::crafter::{Crafter, POWER_FOCUS, RESIST, TEST};
use super::edge::{self, Test, Throw, pool};
use super::preparation_inputs::{
    ASSENSING_DICE, DECAY, EDGE, POWER_FOCUS_ON_USE, SIMILAR_AURAS, TIMER_HOURS, USED_AFTER_HOURS,
};
use super::tables::{CONSTANTS, POTENCY};
use crate::dice::Dice;
use crate::games::Setup;
use crate::games::parts::Entry;
use crate::problem::Result;
use crate::procedure::Builder;
use crate::program::{Expr, Operand, Sight, Var};
use crate::terms::{Kind, Outcome, Step};

const ASSENSING: Step = Step::new("assensing", "Read the aura or the place, for the two triggers that need it.")
    .exposing(&[("assensing_hits", "Hits on `assensing_dice`.")]);
const ENCHANTING: Step = Step::new("enchanting", "Spend the time and reagents; net hits become the potency.");
const DRAIN: Step = Step::new("drain", "Take the drain, whatever the potency; with no potency it ends here.");
const DECAYING: Step = Step::new("decay", "Work out how long the preparation keeps.");
const TRIGGERING: Step = Step::new("trigger", "See whether the trigger works. Its rules fire for every trigger.");
const USE: Step = Step::new("use", "The spell goes off with the potency that is left.");
pub const STEPS: &[Step] = &[ASSENSING, ENCHANTING, TEST, DRAIN, RESIST, DECAYING, TRIGGERING, USE];

const NO_AURA_LOCK: Outcome = Outcome::new("no_aura_lock", Kind::Failure, "The aura can't be read; nothing is spent.");
const NO_POTENCY: Outcome = Outcome::new("no_potency", Kind::Failure, "The spell doesn't take; the drain still does.");
const TIMER_FIZZLE: Outcome = Outcome::new("timer_fizzle", Kind::Flawed, "Too weak to hold for the timer's hours.");
const MISFIRE: Outcome = Outcome::new("misfire", Kind::Flawed, "A similar aura sets it off early.");
const TRIGGER_DRIFTED: Outcome = Outcome::new("trigger_drifted", Kind::Flawed, "It is keyed to the wrong place.");
const EXPIRED: Outcome = Outcome::new("expired", Kind::Flawed, "It has faded by the time it is needed.");
pub const OUTCOMES: &[Outcome] = &[NO_AURA_LOCK, NO_POTENCY, TIMER_FIZZLE, MISFIRE, TRIGGER_DRIFTED, EXPIRED];

const LABEL: &str = "Enchanting + Magic";

/// A preparation whose sheet is filled in.
pub struct Preparation<'a> {
    pub setup: &'a Setup,
    pub crafter: Crafter,
    pub trigger: Entry<'a>,
    pub full_drain: Var,
    pub drain_value: Var,
    pub drams: Var,
    pub opposing_dice: Var,
    pub target_dice: Var,
    pub observer_dice: Var,
}

/// How potency fades.
#[derive(Clone, Copy)]
struct Decay {
    hours_per_point: i32,
    has_grace: bool,
}

impl Preparation<'_> {
    pub fn write(&self, b: &mut Builder) -> Result<()> {
        let Setup { inputs, rulings, tables, .. } = self.setup;
        let reason = format!("the `{}` trigger", self.trigger.name());
        let [dram_price, hours_per_point, spotting_hits] =
            tables.constants(b, &CONSTANTS, ["dram_price", "decay_hours", "spotting_hits"])?;
        let decay = Decay { hours_per_point, has_grace: rulings.word(&DECAY) == "grace" };
        let timer = self.trigger.is("time").then(|| inputs.needed(&TIMER_HOURS, &reason)).transpose()?;
        let needs_assensing = self.trigger.is("specific_aura") || self.trigger.is("location");
        if needs_assensing {
            inputs.needed(&ASSENSING_DICE, &reason)?;
        }
        if inputs.word(&EDGE) == "add_edge" {
            inputs.needed(&edge::ATTRIBUTE, "`edge = \"add_edge\"`")?;
        }
        let bonus_potency = self.trigger.expr(b, &POTENCY)?;
        let bonus_potency = b.hold(bonus_potency);
        let [potency, shelf_hours] = b.names(["potency", "shelf_hours"]);

        if needs_assensing {
            self.assensing(b);
        }
        b.step(&ENCHANTING, |b| self.enchanting(b, dram_price, bonus_potency));
        b.step(&DRAIN, |b| self.drain(b));
        b.step(&DECAYING, |b| b.set(shelf_hours, decay.shelf_life(potency)));
        b.step(&TRIGGERING, |b| self.trigger(b, timer));
        b.step(&USE, |b| {
            decay.fade(b, timer.unwrap_or(inputs.number(&USED_AFTER_HOURS)));
            self.cast(b, spotting_hits);
        });
        Ok(())
    }

    fn assensing(&self, b: &mut Builder) {
        let dice = b.named(&ASSENSING_DICE.name);
        b.step(&ASSENSING, |b| {
            let hits = b.roll_into("assensing_hits", "Assensing", pool(dice));
            if self.trigger.is("specific_aura") {
                b.end_if(hits.is(0), &NO_AURA_LOCK);
            }
        });
    }

    fn enchanting(&self, b: &mut Builder, dram_price: i32, bonus_potency: Var) {
        let [hours, cost, potency, glitch, critical_glitch] =
            b.names(["hours", "cost", "potency", "glitch", "critical_glitch"]);
        let [hits, opposing_hits] = b.names(["hits", "opposing_hits"]);
        b.set(hours, self.full_drain);
        b.set(cost, self.drams * dram_price);
        b.step(&TEST, |b| {
            let Some(edge) = self.crafter.edge else {
                self.test(b);
                return Crafter::oppose(b, self.opposing_dice);
            };
            let short = (opposing_hits + 1 - hits - bonus_potency).at_least(0);
            let (throw, opposing) = (Throw::of_enchanting(b), Some([self.opposing_dice, opposing_hits]));
            let sights = vec![
                Sight::of(short.clone(), ["hit short", "hits short"]),
                Sight::of((hits + bonus_potency - opposing_hits).at_least(0), ["net hit", "net hits"]),
            ];
            edge.test(
                b,
                &Test {
                    boosts: edge::ENCHANTING,
                    label: LABEL,
                    name: "the Enchanting test",
                    dice: self.crafter.dice,
                    throw,
                    opposing,
                    sights,
                    is_lost: short.exceeds(0),
                },
            );
        });
        b.set(critical_glitch, glitch.is_not(0).and(hits.is(0)));
        b.set(potency, (hits - opposing_hits + bonus_potency).at_least(0));
    }

    /// The crafter's roll, with the fixed boost while it lasts.
    fn test(&self, b: &mut Builder) {
        let (inputs, dice) = (&self.setup.inputs, self.crafter.dice);
        let [hits, glitch, edge_uses] = b.names(["hits", "glitch", "edge_uses"]);
        let plain = |b: &mut Builder| Crafter::throw(b, LABEL, pool(dice));
        let has_edge = edge_uses.exceeds(0);
        match inputs.word(&EDGE) {
            "add_edge" => {
                let with_edge = pool(dice.at_least(0) + inputs.optional(&edge::ATTRIBUTE).unwrap_or(0)).exploding(true);
                b.either(has_edge, |b| Crafter::throw(b, "Enchanting + Magic + Edge", with_edge), plain);
            }
            "reroll_failures" => {
                plain(b);
                b.when(has_edge.and(glitch.not()), |b| {
                    let more = b.roll("Edge rerolls the misses", pool(dice - hits));
                    b.add(hits, more);
                });
            }
            "buy_hit" => {
                plain(b);
                b.add(hits, has_edge);
            }
            _ => return plain(b),
        }
        b.set(edge_uses, (edge_uses - 1).at_least(0));
    }

    fn drain(&self, b: &mut Builder) {
        let [drain, physical_drain, potency] = b.names(["drain", "physical_drain", "potency"]);
        self.crafter.resist(b, self.drain_value.into(), true.into());
        b.set(physical_drain, drain.exceeds(self.crafter.magic).pick(drain, 0));
        self.crafter.suffer(b, drain - physical_drain, physical_drain.into());
        b.end_if(potency.is_under(1), &NO_POTENCY);
    }

    fn trigger(&self, b: &mut Builder, timer: Option<i32>) {
        let [potency, assensing_hits] = b.names(["potency", "assensing_hits"]);
        let similar_auras = self.setup.inputs.number(&SIMILAR_AURAS);
        if let Some(hours) = timer {
            b.end_if(potency.is_under(hours), &TIMER_FIZZLE);
        } else if self.trigger.is("location") {
            b.end_if(assensing_hits.is_under(2), &TRIGGER_DRIFTED);
        } else if self.trigger.is("specific_aura") {
            for (hits, fooled_on) in [(1, 5), (2, 6)] {
                b.when(assensing_hits.is(hits), |b| {
                    let fooled = b.roll("Similar auras", Dice::new(similar_auras, 6).hitting_on(fooled_on));
                    b.end_if(fooled.exceeds(0), &MISFIRE);
                });
            }
        }
    }

    fn cast(&self, b: &mut Builder, spotting_hits: i32) {
        let [left, net_hits, range, sustain_minutes, spotted] =
            b.names(["potency_at_use", "net_hits", "range", "sustain_minutes", "spotted"]);
        let (magic, Setup { inputs, rulings, .. }) = (self.crafter.magic, self.setup);
        let focus = if rulings.flag(&POWER_FOCUS_ON_USE) { inputs.number(&POWER_FOCUS) } else { 0 };
        b.end_if(left.is(0), &EXPIRED);
        let spell_hits = b.roll_into("spell_hits", "Potency + Magic", pool(left + (magic + focus)));
        let resisted = b.roll("The target resists", pool(self.target_dice));
        b.set(net_hits, (spell_hits - resisted).at_least(0));
        b.set(range, left * magic);
        b.set(sustain_minutes, left);
        let noticed = b.roll("The observer looks", pool(self.observer_dice));
        b.set(spotted, noticed.reaches(spotting_hits));
    }
}

impl Decay {
    fn grace(self, potency: Var) -> Expr {
        if self.has_grace { potency * self.hours_per_point } else { 0.into() }
    }

    fn shelf_life(self, potency: Var) -> Expr {
        potency * (potency + 1) / 2 * self.hours_per_point + self.grace(potency)
    }

    /// Sets `potency_at_use` to what is left after `hours`.
    fn fade(self, b: &mut Builder, hours: i32) {
        let [potency, shelf_hours, potency_at_use] = b.names(["potency", "shelf_hours", "potency_at_use"]);
        let left = b.hold(potency.at_least(0));
        if hours > 0 {
            // A house rule that changes the shelf life stretches every interval with it.
            let usual = b.hold(self.shelf_life(potency));
            let stretched = shelf_hours.is(usual).pick(hours, usual * hours / shelf_hours.at_least(1));
            let elapsed = b.hold(stretched - self.grace(potency));
            b.repeat(|b, settled| {
                let interval = left * self.hours_per_point;
                b.leave_if(left.is(0).or(elapsed.is_under(interval.clone())), settled);
                b.set(elapsed, elapsed - interval);
                b.set(left, left - 1);
            });
        }
        b.set(potency_at_use, left);
    }
}
