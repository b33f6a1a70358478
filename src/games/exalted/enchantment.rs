//! Enchanting an item day by day, and sealing it.

use super::tables::{COMPONENTS, CONSTANTS, POWERS, SUCCESSES};
use crate::dice::{Dice, Part};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Decision, Figure, Occasion, Points, Sum};
use crate::program::{Expr, Operand, Sight, Var};
use crate::terms::{Clock, Kind, Metric, Outcome, Role, Step};

const INTELLIGENCE: Field = Field::number("intelligence", 1..=50, "Intelligence, for the daily rolls.").of_character();
const WITS: Field = Field::number("wits", 1..=50, "Wits, for the seal and any rescue.").of_character();
const OCCULT: Field =
    Field::number("occult", 0..=50, "The dots in Occult, which add dice to the daily rolls and to the seal.")
        .of_character();
const POWER: Field = Field::new("power", Shape::row(&POWERS), "How strong the enchantment is.");
const EXCEPTIONAL: Field = Field::flag("exceptional", false, "Whether the item is of exceptional make.");
const SELF_MADE: Field = Field::flag("self_made", false, "Whether the enchanter made the item.");
const BONUS_DICE: Field =
    Field::number("bonus_dice", -100..=500, "Other dice on the daily rolls.").or(0).of_character();
const SEAL_BONUS_DICE: Field =
    Field::number("seal_bonus_dice", -100..=500, "Other dice on the two Wits rolls.").or(0).of_character();
const WILLPOWER_DAYS: Field =
    Field::number("willpower_days", 0..=10_000, "A point of Willpower is spent on each of this many first days.")
        .or(0)
        .spent();
const SEAL_WILLPOWER: Field = Field::number("seal_willpower", 0..=100, "Willpower spent on the seal.").or(0).spent();
const WILLPOWER_POINTS: Field = Field::points("willpower_points", 10, "Willpower in hand, to spend roll by roll.");
const CONVICTION: Field = Field::number(
    "conviction",
    0..=10,
    "Dice rolled each morning to regain Willpower, up to `willpower_points` (assumed).",
)
.or(0)
.of_character()
.only_if(|inputs| inputs.has_any(&WILLPOWER_POINTS));
const DAYS_AVAILABLE: Field = Field::number("days_available", 1..=10_000, "Days before the work must stop.").optional();
const PROGRESS: Field = Field::number("progress", 0..=1_000_000, "Successes gathered already.").or(0);
const FAILED_DAYS: Field = Field::number("failed_days", 0..=2, "Failed days in a row just now.").or(0);

const SEAL_COUNT: Field = Field::choice(
    "seal_count",
    &["example", "book"],
    "Whether the success that meets the seal's difficulty counts towards its years, as in the worked example.",
);

const DICE: Figure = Figure::new("dice", "dice a day", "The daily pool.").changeable();
const SEAL_DICE: Figure =
    Figure::new("seal_dice", "dice to seal", "The pool for the seal and any rescue.").changeable();
const SUCCESSES_NEEDED: Figure = Figure::new("successes_needed", "successes needed", "What the days must add up to.");
const SEAL_DIFFICULTY: Figure =
    Figure::new("seal_difficulty", "seal difficulty", "Successes that the seal needs.").changeable();

const DAY: Step = Step::new("day", "One day's work: add its successes, or lengthen the run of failures.")
    .exposing(&[("progress", "Successes gathered so far."), ("failed_days", "Failed days in a row.")])
    .repeated();
const ROLL: Step = Step::new("roll", "The day's roll, before anything follows from it.")
    .exposing(&[
        ("successes", "Successes on the last roll, with any from Willpower."),
        ("ones", "Its dice that showed 1."),
    ])
    .part_of("day")
    .repeated();
const BOTCH: Step =
    Step::new("botch", "Only on a botched day: the item is destroyed. The run of failures stays as it is.")
        .part_of("day")
        .repeated();
const RESCUE: Step = Step::new("rescue", "After three failed days in a row: try to save the item.").repeated();
const SEAL: Step = Step::new("seal", "Once there are enough successes: make the magic last.");

const MORNING: Step =
    Step::new("morning", "Before each day but the first: regain Willpower with `conviction`.").repeated();

const ON_DAY: Decision = Decision::whether(
    "willpower_on_day",
    "spend a point of Willpower",
    "Before a day's roll: a point for one more success.",
);
const ON_RESCUE: Decision = Decision::whether(
    "willpower_on_rescue",
    "spend a point of Willpower",
    "Before a rescue: a point for one more success.",
);
const ON_SEAL: Decision = Decision::how_many(
    "willpower_on_seal",
    "spend",
    ["point of Willpower", "points of Willpower"],
    "Before the seal: any number, for as many successes. By habit, all.",
);

const BOTCHED: Outcome = Outcome::new("botched", Kind::Disaster, "A botched day destroys the item.");
const UNRAVELLED: Outcome = Outcome::new("unravelled", Kind::Failure, "Time runs out and the work comes undone.");
const ABANDONED: Outcome = Outcome::new("abandoned", Kind::Failure, "Three bad days end the work; the item is saved.");
const DESTROYED: Outcome = Outcome::new("destroyed", Kind::Disaster, "Three bad days end the work and the item.");
const UNSEALED: Outcome = Outcome::new("unsealed", Kind::Flawed, "The magic lasts only a year and a day.");

pub fn attempt() -> Attempt {
    Attempt {
        name: "exalted/enchantment".into(),
        summary: "Enchant an item over days of work, then seal it.".into(),
        inputs: joined(&[
            &[INTELLIGENCE, WITS, OCCULT, POWER, EXCEPTIONAL, SELF_MADE, BONUS_DICE, SEAL_BONUS_DICE],
            &[WILLPOWER_POINTS, CONVICTION, WILLPOWER_DAYS, SEAL_WILLPOWER, DAYS_AVAILABLE, PROGRESS, FAILED_DAYS],
        ]),
        rulings: vec![SEAL_COUNT],
        tables: Table::all(&[&POWERS, &CONSTANTS]),
        figures: vec![DICE, SEAL_DICE, SUCCESSES_NEEDED, SEAL_DIFFICULTY],
        steps: vec![DAY, ROLL, BOTCH, RESCUE, MORNING, SEAL],
        decisions: vec![ON_DAY, ON_RESCUE, ON_SEAL],
        outcomes: vec![BOTCHED, UNRAVELLED, ABANDONED, DESTROYED, UNSEALED],
        metrics: vec![
            Metric::new("seal_margin", "successes", "Successes on the seal that count towards its years.")
                .playing(Role::Potency),
            Metric::new("willpower", "Willpower", "Willpower spent.").playing(Role::Drain).of_points(),
            Metric::new("seal_years", "years", "How long the magic lasts; 1 for a margin of 0 (assumed).")
                .playing(Role::Duration),
            Metric::time("days", Clock::Days, "Days worked, from now."),
            Metric::new("quirks", "quirks", "Oddities picked up from two failed days in a row.").unwanted(),
        ],
        carries: vec![PROGRESS, FAILED_DAYS, WILLPOWER_POINTS],
        example: "intelligence = 4\nwits = 3\noccult = 4\npower = \"moderate\"\nself_made = true\nwillpower_points = 0"
            .into(),
        rules: Rules::BuiltIn(build),
        ..Attempt::default()
    }
}

/// Ten-sided dice that succeed on 7 or more, and twice on 10.
fn pool(dice: impl Into<Expr>) -> Dice<Expr> {
    Dice::new(dice, 10).hitting_on(7).doubling(10)
}

struct Sheet {
    dice: Var,
    seal_dice: Var,
    successes_needed: Var,
    seal_difficulty: Var,
}

fn sheet(setup: &Setup, b: &mut Builder) -> Result<Sheet> {
    let inputs = &setup.inputs;
    let with_occult = |attribute: &Field, label: &'static str, bonus: &Field| {
        Sum::of(inputs.number(attribute), label)
            .plus(inputs.number(&OCCULT), "Occult")
            .plus(inputs.number(bonus), "bonus")
    };
    let dice = b.figure(&DICE, with_occult(&INTELLIGENCE, "Intelligence", &BONUS_DICE))?;
    if b.at_start(dice)? < 1 {
        return Err(BONUS_DICE.refused("the daily roll needs at least one die", "raise `bonus_dice`"));
    }
    let seal_dice = b.figure(&SEAL_DICE, with_occult(&WITS, "Wits", &SEAL_BONUS_DICE).at_least(0))?;

    let power = setup.tables.entry(&POWERS, inputs.word(&POWER));
    let [base, exceptional, self_made, seal_divisor] =
        setup.tables.constants(b, &CONSTANTS, ["base_successes", "exceptional", "self_made", "seal_divisor"])?;
    let needed = Sum::of(base, "base")
        .plus(power.number(b, &SUCCESSES)?, power.name())
        .minus(exceptional * inputs.number(&EXCEPTIONAL), "exceptional")
        .minus(self_made * inputs.number(&SELF_MADE), "self-made");
    let successes_needed = b.figure(&SUCCESSES_NEEDED, needed)?;
    let needed = b.at_start(successes_needed)?;
    if inputs.number(&PROGRESS) >= needed {
        let rule = format!("the work is already done: `progress` must be under the {needed} successes needed");
        return Err(PROGRESS.refused(rule, "lower `progress`"));
    }
    let seal_difficulty = b.figure(&SEAL_DIFFICULTY, (needed / seal_divisor).max(1))?;
    let components = power.cell(&COMPONENTS).to_string();
    if !components.is_empty() {
        b.note(format!("Unusual components: {components}."));
    }
    Ok(Sheet { dice, seal_dice, successes_needed, seal_difficulty })
}

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let sheet = sheet(setup, b)?;
    let will = Will::new(setup, b)?;
    let [years_each, rescue_difficulty] =
        setup.tables.constants(b, &CONSTANTS, ["years_per_success", "rescue_difficulty"])?;
    let [days, progress, failed_days] = b.names(["days", "progress", "failed_days"]);
    b.between_attempts(|b| [progress, failed_days].into_iter().for_each(|carried| b.set(carried, 0)));

    b.repeat(|b, done| {
        b.step(&DAY, |b| day(setup, b, &sheet, &will));
        b.leave_if(progress.reaches(sheet.successes_needed), done);
        b.when(failed_days.reaches(3), |b| {
            b.step(&RESCUE, |b| {
                let spent = will.spend(b, &ON_RESCUE, "Before a rescue", Vec::new());
                let (rolled, successes) = (b.roll("Wits + Occult", pool(sheet.seal_dice)), b.named("successes"));
                b.set(successes, rolled + spent);
                b.end_if(successes.reaches(rescue_difficulty), &ABANDONED);
                b.end(&DESTROYED);
            });
            // Only a house rule lets the work get this far, and then it starts a new run.
            b.set(failed_days, 0);
        });
        if let Some(available) = setup.inputs.optional(&DAYS_AVAILABLE) {
            b.end_if(days.reaches(available), &UNRAVELLED);
        }
        b.step(&MORNING, |b| will.regain(setup, b));
    });
    b.step(&SEAL, |b| seal(setup, b, &sheet, &will, years_each));
    Ok(())
}

/// The Willpower in hand, if there can be any.
struct Will(Option<Points>);

impl Will {
    fn new(setup: &Setup, b: &mut Builder) -> Result<Self> {
        let is_given = |field: &&Field| setup.inputs.number(field) > 0;
        if let Some(fixed) =
            [WILLPOWER_DAYS, SEAL_WILLPOWER].iter().find(is_given).filter(|_| is_given(&&WILLPOWER_POINTS))
        {
            let rule =
                format!("`willpower_points` are spent roll by roll, and `{}` fixes a plan in their place", fixed.name);
            return Err(WILLPOWER_POINTS.refused(rule, "keep one or the other"));
        }
        Ok(Self(b.points(&WILLPOWER_POINTS.name, "willpower")))
    }

    /// The points that go on one roll.
    fn spend(&self, b: &mut Builder, decision: &Decision, when: &str, mut sights: Vec<Sight>) -> Expr {
        let Some(points) = self.0 else { return 0.into() };
        sights.insert(0, Sight::of(points.left, ["Willpower left"; 2]));
        let (most, habit) = if decision.noun.is_some() {
            (points.left.into(), points.left.into())
        } else {
            (points.left.at_most(1), Expr::from(0))
        };
        let spent = b.choose(decision, &Occasion { name: when.into(), sights }, most, habit);
        points.spend(b, spent);
        spent.into()
    }

    fn regain(&self, setup: &Setup, b: &mut Builder) {
        let (dice, most) = (setup.inputs.number(&CONVICTION), setup.inputs.number(&WILLPOWER_POINTS));
        if let Some(points) = self.0.filter(|_| dice > 0) {
            let regained = b.roll("Conviction", pool(dice));
            b.set(points.left, (points.left + regained).at_most(most).at_least(points.left));
        }
    }
}

fn day(setup: &Setup, b: &mut Builder, sheet: &Sheet, will: &Will) {
    let (dice, willpower_days) = (sheet.dice, setup.inputs.number(&WILLPOWER_DAYS));
    let [days, willpower, quirks, progress, failed_days] =
        b.names(["days", "willpower", "quirks", "progress", "failed_days"]);
    let [successes, ones] = b.names(["successes", "ones"]);
    b.add(days, 1);
    let spent = b.hold(if willpower_days > 0 { days.is_under(willpower_days + 1) } else { false.into() });
    b.add(willpower, spent);
    let mut sights = vec![
        Sight::of(sheet.successes_needed - progress, ["success to go", "successes to go"]),
        Sight::of(failed_days, ["failed day in a row", "failed days in a row"]),
    ];
    sights.extend(
        setup
            .inputs
            .optional(&DAYS_AVAILABLE)
            .map(|days_in_all| Sight::of(Expr::from(days_in_all + 1) - days, ["day left", "days left"])),
    );
    let spent = will.spend(b, &ON_DAY, "Before a day's roll", sights) + spent;
    b.step(&ROLL, |b| {
        let [rolled, rolled_ones] = b.roll_reading("Intelligence + Occult", pool(dice), [Part::Total, Part::Ones]);
        b.set(successes, rolled + spent);
        b.set(ones, rolled_ones);
    });
    b.either(
        successes.is(0).and(ones.exceeds(0)),
        |b| b.step(&BOTCH, |b| b.end(&BOTCHED)),
        |b| {
            b.add(progress, successes);
            b.set(failed_days, successes.exceeds(0).pick(0, failed_days + 1));
            b.add(quirks, failed_days.is(2));
        },
    );
}

fn seal(setup: &Setup, b: &mut Builder, sheet: &Sheet, will: &Will, years_each: i32) {
    let [willpower, successes, seal_margin, seal_years] =
        b.names(["willpower", "successes", "seal_margin", "seal_years"]);
    let spent = setup.inputs.number(&SEAL_WILLPOWER);
    let chosen = will.spend(b, &ON_SEAL, "Before the seal", Vec::new());
    let rolled = b.roll("Wits + Occult", pool(sheet.seal_dice));
    b.set(successes, rolled + chosen + spent);
    b.add(willpower, spent);
    b.when(successes.is_under(sheet.seal_difficulty), |b| {
        b.set(seal_years, 1);
        b.end(&UNSEALED);
    });
    b.set(seal_margin, successes - sheet.seal_difficulty + (setup.rulings.word(&SEAL_COUNT) == "example"));
    b.set(seal_years, (seal_margin * years_each).at_least(1));
}
