//! The whole job: a glyph, a spell, and the crystals that power it.

use super::challenge::{self, EXPLODED, GRADE, NATURAL, PASSED, RUINED, Workshop};
use super::crystal::{self, Crystal};
use super::glyph::{self, DESTROYED, FINAL_BONUS, GLYPH};
use super::inscription::{self, CAST, FINISH, Inscription, MISCAST, POWER};
use super::tables::CONCENTRATION;
use crate::games::{Attempt, Field, Rules, Setup, Shape, Values, joined};
use crate::problem::Result;
use crate::procedure::Builder;
use crate::program::{Operand, Var};
use crate::terms::{Kind, Metric, Outcome, Step};
use crate::words::{counted, listed};

/// The biggest crystal that the rules know.
const LARGEST: i32 = 8;

fn has_crystals(inputs: &Values) -> bool {
    !inputs.list(&CRYSTALS).is_empty() || inputs.is_its_word(&CRYSTALS)
}

const GLYPH_BONUS: Field =
    Field::number("glyph_bonus", 0..=100, "The bonus of a glyph made first, up to 8; 0 for none.").or(0);
const BASE_ITEM_MINUTES: Field = glyph::BASE_ITEM_MINUTES.optional().only_if(|inputs| inputs.has_any(&GLYPH_BONUS));
const BONUS: Shape = Shape::level(&CONCENTRATION);
const CRYSTALS: Field = Field::new(
    "crystals",
    Shape::List { of: const { &BONUS }, or_word: Some("full") },
    "Each crystal's bonus, or `full` for just enough to power the spell.",
)
.or_empty();
const CRAFTING: Field = Field::number("crafting", -20..=100, "The Crafting skill, which sets the crystals.")
    .optional()
    .of_character()
    .only_if(has_crystals);
const SPARE_GEMS: Field =
    Field::number("spare_gems", 0..=100, "Gems to replace those that fail.").or(0).spent().only_if(has_crystals);
const INSTANT: Field = Field::flag("instant", false, "Whether the spell must go off at once, and so cost nothing.");

const CRYSTAL: Step = crystal::CRYSTAL.repeated();
const BIND: Step = Step::new("bind", "Roll Crafting and then Enchanting, until both pass at once.")
    .exposing(&[NATURAL, PASSED, GRADE, ("bound", "1 if this try bound the crystal.")])
    .repeated();
const POWER_UP: Step = Step::new("power_up", "Work out what casting costs with the crystals in place.");

const NO_CRYSTAL: Outcome = Outcome::new("no_crystal", Kind::Flawed, "The spell is in, but the gems have run out.");
const BINDING_EXPLOSION: Outcome =
    Outcome::new("binding_explosion", Kind::Disaster, "A crystal explodes as it is set.");
const INERT: Outcome = Outcome::new("inert", Kind::Flawed, "An instant spell is left without the power to go off.");

const EXAMPLE: &str = "enchanting = 16\nspell_skill = 15\ncrafting = 12\npower = 6\nscroll_price = 3000\ncrystals = [8, 5]\nspare_gems = 1";

pub fn attempt() -> Attempt {
    Attempt {
        name: "mythmaster/item".into(),
        summary: "The whole job: any glyph, the spell, and its crystals made and bound.".into(),
        inputs: joined(&[
            inscription::INPUTS,
            &[GLYPH_BONUS, BASE_ITEM_MINUTES, CRYSTALS, CRAFTING, SPARE_GEMS, INSTANT],
        ]),
        steps: vec![GLYPH, CAST, FINISH, CRYSTAL, BIND, POWER_UP],
        outcomes: vec![RUINED, DESTROYED, MISCAST, EXPLODED, NO_CRYSTAL, BINDING_EXPLOSION, INERT],
        metrics: joined(&[
            inscription::METRICS,
            challenge::METRICS,
            &[FINAL_BONUS, Metric::new("gems_lost", "gems", "Gems that failed.").unwanted()],
        ]),
        carries: vec![SPARE_GEMS],
        example: EXAMPLE.into(),
        rules: Rules::BuiltIn(build),
        ..inscription::attempt()
    }
}

/// The bonus of each crystal to make, for a spell that takes this much concentration.
fn crystal_bonuses(inputs: &Values, concentration: i32) -> Result<Vec<i32>> {
    if inputs.is_its_word(&CRYSTALS) {
        let remainder = Some(concentration % LARGEST).filter(|&left| left > 0);
        return Ok(std::iter::repeat_n(LARGEST, (concentration / LARGEST) as usize).chain(remainder).collect());
    }
    let bonuses = inputs.numbers(&CRYSTALS);
    let needed = (bonuses.iter().sum::<i32>().min(concentration) as usize).div_ceil(LARGEST as usize);
    if bonuses.len() > needed {
        let rule = format!(
            "an item takes no more crystals than it needs, and {} would do for these",
            counted(needed, "crystal")
        );
        return Err(CRYSTALS.refused(rule, "use fewer and larger crystals, or `crystals = \"full\"`"));
    }
    Ok(bonuses)
}

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let inputs = &setup.inputs;
    let workshop = Workshop::new(setup, b)?;
    let inscription = Inscription::new(&workshop, b)?;
    let bonuses = crystal_bonuses(inputs, workshop.concentration(b, inputs.number(&POWER))?)?;
    if !bonuses.is_empty() {
        inputs.needed(&CRAFTING, "binding a crystal")?;
        b.note(format!("Crystals: {}.", listed(bonuses.iter().map(|bonus| format!("+{bonus}")), "and")));
    }
    let crafting = inputs.get(&CRAFTING).map(|_| b.named(&CRAFTING.name));

    let glyph_bonus = inputs.number(&GLYPH_BONUS);
    if glyph_bonus > 0 {
        if !setup.tables.levels(&CONCENTRATION.name).contains(&glyph_bonus) {
            let rule = format!("there is no glyph of +{glyph_bonus} in the table `concentration`");
            return Err(GLYPH_BONUS.refused(rule, "use 8 or less"));
        }
        workshop.glyph(b, glyph_bonus, inputs.needed(&BASE_ITEM_MINUTES, "a glyph")?)?;
    }
    let final_bonus = b.named("final_bonus");
    inscription.write(b, final_bonus.into(), |_| ())?;
    for (&bonus, crafting) in bonuses.iter().zip(crafting.into_iter().cycle()) {
        let crystal = Crystal::new(&workshop, b, bonus)?;
        make(&workshop, b, crystal);
        bind(&workshop, b, crystal, crafting);
    }
    b.step(&POWER_UP, |b| {
        inscription.set_casting_cost(b, bonuses.iter().sum());
        let cost = b.named("casting_cost");
        b.end_if(cost.exceeds(0).and(inputs.flag(&INSTANT)), &INERT);
    });
    Ok(())
}

fn make(workshop: &Workshop, b: &mut Builder, crystal: Crystal) {
    let [passed, gems_lost, spare_gems] = b.names(["passed", "gems_lost", &SPARE_GEMS.name]);
    b.repeat(|b, made| {
        b.step(&CRYSTAL, |b| {
            crystal.make(workshop, b);
            b.add(gems_lost, passed.not());
            b.when(passed.not(), |b| {
                b.end_if(spare_gems.is_under(1), &NO_CRYSTAL);
                b.set(spare_gems, spare_gems - 1);
            });
        });
        b.leave_if(passed, made);
    });
}

fn bind(workshop: &Workshop, b: &mut Builder, crystal: Crystal, crafting: Var) {
    let bound = b.named("bound");
    b.repeat(|b, done| {
        b.step(&BIND, |b| {
            b.set(bound, 0);
            let both_passed = b.hold(true);
            for (label, skill) in [("Crafting", crafting), ("Enchanting", workshop.enchanting)] {
                let roll = workshop.challenge(b, label, skill);
                crystal.explode(workshop, b, roll);
                b.end_if(roll.is_catastrophe(), &BINDING_EXPLOSION);
                b.set(both_passed, both_passed.and(roll.passed));
            }
            b.set(bound, both_passed);
        });
        b.leave_if(bound, done);
    });
}
