//! The attempts that are settled by one crafting roll: imbuing, enchanting and disenchanting.

use super::crafter::{
    self, BENNIES, BENNIES_SPENT, COST, CRITICAL, DAYS, HOURS, MODIFIER, PENALTY, Roller, SKILL_DIE, SUCCESSES,
};
use super::tables::CONSTANTS;
use super::wielding::{self, CHARGES};
use crate::games::{Attempt, Rules, Setup, Table, joined};
use crate::problem::{Problem, Result};
use crate::procedure::{Builder, Figure, Series, Sum};
use crate::program::Operand;
use crate::terms::{Kind, Metric, Outcome, Role, Step};

pub const ROLL_MODIFIER: Figure =
    Figure::new("roll_modifier", "on the roll", "The whole modifier on the crafting roll.").changeable();
const MAX_OBJECTS: Figure =
    Figure::new("max_objects", "objects at most", "How many imbued objects the crafter can keep.");

pub const CRAFT: Step =
    Step::new("craft", "Spend the time and money, and make the crafting roll.").exposing(&[SUCCESSES, CRITICAL]);

pub const RAISES: Metric = Metric::new("raises", "raises", "Raises on the crafting roll.").playing(Role::Potency);
const METRICS: &[Metric] =
    &[RAISES, Metric::new("backlash", "", "1 if the crafter suffers backlash.").playing(Role::Drain), BENNIES_SPENT];

const FAILED: Outcome = Outcome::new("failed", Kind::Failure, "Nothing comes of it; any time and money are gone.");
const BACKLASH: Outcome =
    Outcome::new("backlash", Kind::Disaster, "A critical failure turns the magic on the crafter.");

pub fn base() -> Attempt {
    Attempt {
        tables: Table::all(&[&CONSTANTS]),
        figures: vec![ROLL_MODIFIER],
        steps: vec![CRAFT],
        outcomes: vec![FAILED, BACKLASH],
        carries: vec![BENNIES],
        decisions: vec![crafter::REROLL],
        ..Attempt::default()
    }
}

pub fn imbue_attempt() -> Attempt {
    Attempt {
        name: "asmythe/imbue".into(),
        summary: "Put one use of a power into an object.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES, PENALTY]]),
        figures: vec![ROLL_MODIFIER, MAX_OBJECTS],
        metrics: joined(&[METRICS, &[HOURS, COST]]),
        example: "skill_die = 8\npenalty = 1\nbennies = 0".into(),
        rules: Rules::BuiltIn(imbue),
        ..base()
    }
}

pub fn enchant_attempt() -> Attempt {
    Attempt {
        name: "asmythe/enchant".into(),
        summary: "Give an object charges of a power, or recharge it, and then use them.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES, PENALTY], wielding::INPUTS]),
        steps: vec![CRAFT, wielding::USE],
        metrics: joined(&[METRICS, &[DAYS, COST], wielding::METRICS]),
        example: "skill_die = 10\ncharges = 2\npenalty = 0\nbennies = 1".into(),
        rules: Rules::BuiltIn(enchant),
        ..base()
    }
}

pub fn disenchant_attempt() -> Attempt {
    Attempt {
        name: "asmythe/disenchant".into(),
        summary: "Take the magic out of an object.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES]]),
        tables: Table::all(&[]),
        metrics: joined(&[METRICS]),
        example: "skill_die = 8\nmodifier = 0\nbennies = 0".into(),
        rules: Rules::BuiltIn(|setup, b| mage_crafts(setup, b, modifier(setup), &[])),
        ..base()
    }
}

/// The crafter's modifier, less any penalty.
pub fn modifier(setup: &Setup) -> Sum {
    Sum::of(setup.inputs.number(&MODIFIER), "modifier").minus(setup.inputs.optional(&PENALTY).unwrap_or(0), "penalty")
}

/// The step `craft`. `spent` pairs metrics with what they are set to, and `fail` says what a failed roll leads to.
pub fn craft(
    setup: &Setup,
    b: &mut Builder,
    modifier: Sum,
    spent: &[(&str, i32)],
    fail: impl FnOnce(&mut Builder, crafter::TraitRoll),
) -> Result<()> {
    let crafter = Roller::crafter(setup, b.figure(&ROLL_MODIFIER, modifier)?);
    b.step(&CRAFT, |b| {
        spent.iter().for_each(|&(metric, amount)| b.set_named(metric, amount));
        let roll = crafter.roll_with_bennies(setup, b, |_| Vec::new());
        b.when(roll.successes.is(0), |b| fail(b, roll));
        b.set_named("raises", roll.successes - 1);
    });
    Ok(())
}

fn mage_crafts(setup: &Setup, b: &mut Builder, modifier: Sum, spent: &[(&str, i32)]) -> Result<()> {
    craft(setup, b, modifier, spent, |b, roll| {
        b.set_named("backlash", roll.critical_failure);
        b.end_if(roll.critical_failure, &BACKLASH);
        b.end(&FAILED);
    })
}

fn imbue(setup: &Setup, b: &mut Builder) -> Result<()> {
    let max_objects = setup.inputs.number(&SKILL_DIE) / 2;
    let [hours, cost] = setup.tables.constants(b, &CONSTANTS, ["few_hours", "imbue_cost"])?;
    let most_made = |series: &Series| {
        let in_time = series.time_limit.and_then(|limit| limit.checked_div(hours));
        [series.goal, series.attempts, in_time].into_iter().flatten().min().unwrap_or(i32::MAX)
    };
    if let Some(series) = setup.series.as_ref().filter(|series| most_made(series) > max_objects) {
        let key = if series.goal.is_some() { "series.goal" } else { "series.attempts" };
        let rule = format!(
            "a crafter can keep only {max_objects} imbued objects, half their skill die, and this series could make more"
        );
        return Err(Problem::refusal(key, rule)
            .remedy(format!("give the series a `goal` of {max_objects} or less"))
            .into());
    }
    b.figure(&MAX_OBJECTS, max_objects)?;
    mage_crafts(setup, b, modifier(setup), &[("hours", hours), ("cost", cost)])
}

fn enchant(setup: &Setup, b: &mut Builder) -> Result<()> {
    let [days, cost] = setup.tables.constants(b, &CONSTANTS, ["week_days", "enchant_cost"])?;
    let modifier = modifier(setup).minus(setup.inputs.number(&CHARGES), "charges");
    mage_crafts(setup, b, modifier, &[("days", days), ("cost", cost)])?;
    wielding::wield(setup, b);
    Ok(())
}
