//! Rituals, in which a leader and helpers gather successes against the clock. Making an artifact is one.

use super::crafter::{
    self, BENNIES, BENNIES_SPENT, COST, CRITICAL, DAYS, MODIFIER, PENALTY, Roller, SKILL_DIE, SUCCESSES,
};
use super::tables::CONSTANTS;
use super::wielding::{self, CHARGES};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Figure, Sum};
use crate::program::{Operand, Sight, Var};
use crate::terms::{Kind, Metric, Outcome, Role, Step};

const HELPERS: Field =
    Field::new("helpers", Shape::list(&Shape::Die), "Each helper's arcane skill.").or_empty().spent();
const HELPERS_WILD_CARD: Field = Field::flag("helpers_wild_card", false, "Whether the helpers roll Wild Dice.")
    .only_if(|inputs| !inputs.list(&HELPERS).is_empty());
const PURPOSE: Field = Field::new("purpose", Shape::Text, "What the artifact is for; it changes no roll.").optional();
const NEEDED: Field = Field::number("successes_needed", 1..=1_000, "The successes and raises that the ritual needs.");
const ALLOWED: Field =
    Field::number("turns_allowed", 1..=1_000, "The turns allowed; by default half the skill die.").optional();

const HELPING: Field = Field::choice(
    "helpers",
    &["contribute", "support"],
    "Whether helpers' successes count themselves, or add to the leader's roll.",
);

const SUCCESSES_NEEDED: Figure =
    Figure::new("successes_needed", "successes needed", "What the turns must add up to.").changeable();
const TURNS_ALLOWED: Figure =
    Figure::new("turns_allowed", "turns allowed", "How long the ritual can be held.").changeable();

const TURN: Step = Step::new("turn", "Everyone rolls, the leader last; a critical failure by anyone ends it.")
    .exposing(&[SUCCESSES, CRITICAL])
    .repeated();

const TURNS: Metric = Metric::new("turns", "turns", "Turns taken.").unwanted();
const METRICS: &[Metric] = &[
    Metric::new("progress", "successes", "Successes and raises gathered; it may overshoot.").playing(Role::Potency),
    Metric::new("mages_harmed", "mages", "The leader and each helper who failed critically.").playing(Role::Drain),
    BENNIES_SPENT,
];

const OUT_OF_TURNS: Outcome = Outcome::new("ran_out_of_turns", Kind::Failure, "The ritual ends short of successes.");
const BACKLASH: Outcome =
    Outcome::new("backlash", Kind::Disaster, "Someone fails critically and the ritual lashes back.");
const PERMANENT_BACKLASH: Outcome =
    Outcome::new("permanent_backlash", Kind::Disaster, "Someone fails critically, and the harm is for good.");

pub fn ritual_attempt() -> Attempt {
    Attempt {
        name: "asmythe/ritual".into(),
        summary: "Any other ritual, such as a Sylvani power.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES, NEEDED, ALLOWED, HELPERS, HELPERS_WILD_CARD]]),
        rulings: vec![HELPING],
        tables: Table::all(&[&CONSTANTS]),
        figures: vec![SUCCESSES_NEEDED, TURNS_ALLOWED],
        steps: vec![TURN],
        outcomes: vec![OUT_OF_TURNS, BACKLASH],
        metrics: joined(&[METRICS, &[TURNS.playing(Role::Time)]]),
        carries: vec![BENNIES],
        decisions: vec![crafter::REROLL],
        example: "skill_die = 8\nsuccesses_needed = 5\nhelpers = [6]\nbennies = 0".into(),
        rules: Rules::BuiltIn(|setup, b| hold_ritual(setup, b, setup.inputs.number(&NEEDED).into(), &BACKLASH)),
        ..Attempt::default()
    }
}

pub fn artifact_attempt() -> Attempt {
    Attempt {
        name: "asmythe/artifact".into(),
        summary: "Make an artifact that recharges itself, in a ritual, and use one load of its charges.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES, PENALTY, HELPERS, HELPERS_WILD_CARD, PURPOSE], wielding::INPUTS]),
        steps: vec![TURN, wielding::USE],
        outcomes: vec![OUT_OF_TURNS, PERMANENT_BACKLASH],
        metrics: joined(&[METRICS, &[TURNS, DAYS, COST], wielding::METRICS]),
        example: "skill_die = 10\ncharges = 3\npenalty = 2\nhelpers = [6, 6]\nbennies = 0".into(),
        rules: Rules::BuiltIn(artifact),
        ..ritual_attempt()
    }
}

fn artifact(setup: &Setup, b: &mut Builder) -> Result<()> {
    let inputs = &setup.inputs;
    let [days, cost, base] =
        setup.tables.constants(b, &CONSTANTS, ["month_days", "artifact_cost", "artifact_successes"])?;
    b.set_named("days", days);
    b.set_named("cost", cost);
    if inputs.get(&PURPOSE).is_some() {
        b.note(format!("Purpose: {}", inputs.word(&PURPOSE)));
    }
    b.note("One charge comes back each hour.");
    let needed =
        Sum::of(base, "base").plus(inputs.number(&PENALTY), "penalty").plus(inputs.number(&CHARGES), "charges");
    hold_ritual(setup, b, needed, &PERMANENT_BACKLASH)?;
    wielding::wield(setup, b);
    Ok(())
}

fn hold_ritual(setup: &Setup, b: &mut Builder, needed: Sum, backlash: &Outcome) -> Result<()> {
    let inputs = &setup.inputs;
    let needed = b.figure(&SUCCESSES_NEEDED, needed)?;
    let allowed = b.figure(&TURNS_ALLOWED, inputs.optional(&ALLOWED).unwrap_or(inputs.number(&SKILL_DIE) / 2))?;
    let most_support = setup.tables.value(b, &CONSTANTS, "most_support")?;
    let supports = setup.rulings.word(&HELPING) == "support";
    let [turns, progress, mages_harmed, modifier] = b.names(["turns", "progress", "mages_harmed", &MODIFIER.name]);

    b.repeat(|b, done| {
        b.step(&TURN, |b| {
            b.add(turns, 1);
            let (help, fumbles) = (b.hold(0), b.hold(0));
            for (number, die) in (1..).zip(inputs.numbers(&HELPERS)) {
                let helper = Roller {
                    who: format!("Helper {number}"),
                    die,
                    is_wild_card: inputs.flag(&HELPERS_WILD_CARD),
                    modifier: 0.into(),
                };
                let roll = helper.roll(b);
                b.set(
                    help,
                    if supports {
                        (help + roll.successes.at_most(2)).at_most(most_support)
                    } else {
                        help + roll.successes
                    },
                );
                b.add(fumbles, roll.critical_failure);
            }
            let sights = |own: Var| {
                let gathered = if supports { progress + own } else { progress + help + own };
                vec![
                    Sight::of((needed - gathered).at_least(0), ["success still to go", "successes still to go"]),
                    Sight::of(allowed - turns, ["turn to come", "turns to come"]),
                    Sight::of(fumbles, ["helper's critical failure", "helpers' critical failures"]),
                ]
            };
            let roll = Roller::crafter(setup, if supports { modifier + help } else { modifier.into() })
                .roll_with_bennies(setup, b, sights);
            b.when(fumbles.exceeds(0).or(roll.critical_failure), |b| {
                b.set(mages_harmed, fumbles + 1);
                b.end(backlash);
            });
            b.add(progress, if supports { roll.successes.into() } else { roll.successes + help });
        });
        b.leave_if(progress.reaches(needed), done);
        b.end_if(turns.reaches(allowed), &OUT_OF_TURNS);
    });
    Ok(())
}
