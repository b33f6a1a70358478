//! Puts what happened in one attempt into words, step by step.

use crate::analysis::Roller;
use crate::dice::{Dice, Part, Reading, Thrown};
use crate::engine::best::Best;
use crate::engine::narrate::{Event, MOST_EVENTS, Trial, seeded_dice};
use crate::language::Asked;
use crate::problem::Result;
use crate::procedure::{Decision, Procedure, Sheet};
use crate::program::Scene;
use crate::scenario::{Label, Scenario};
use crate::terms::{Better, Metric, Outcome};
use crate::words::{capitalised, grouped, measured, spoken};

/// A line of a story.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// How many steps and rules it lies within.
    pub depth: usize,
    /// Whether it names a step, a house rule or an attempt of a series.
    pub is_heading: bool,
    /// What happened.
    pub text: String,
}

/// One attempt, die by die.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Story {
    /// Its scenario's title.
    pub title: String,
    /// The cell that was played.
    pub label: Label,
    /// The seed that plays it again.
    pub seed: u64,
    /// The figures that it started from.
    pub sheet: Sheet,
    /// What happened, in order.
    pub lines: Vec<Line>,
    /// How it ended.
    pub outcome: Outcome,
    /// Each metric's value at the end.
    pub metrics: Vec<(Metric, i32)>,
}

fn roll_line(label: &str, dice: &Dice, thrown: &[Thrown], reading: &Reading, parts: &[Part]) -> String {
    let mut thrown: Vec<&Thrown> = thrown.iter().collect();
    thrown
        .sort_by_key(|die| std::cmp::Reverse(die.faces.iter().filter(|face| !face.1).map(|face| face.0).sum::<i32>()));
    let die = |die: &&Thrown| {
        let throws =
            die.faces.iter().map(|(face, is_replaced)| format!("{face}{}", if *is_replaced { '→' } else { '+' }));
        let throws = throws.collect::<String>().trim_end_matches('+').to_owned();
        if die.is_dropped { format!("({throws})") } else { throws }
    };
    let shown = thrown.iter().map(die).collect::<Vec<_>>().join(" ");
    let counted = |count: i32, unit: &str| measured(&grouped(count), unit);
    let read = |wanted: Part| parts.iter().position(|&part| part == wanted).map(|at| reading.0[at]);
    let (total, ones) = (read(Part::Total), read(Part::Ones).filter(|&ones| ones > 0));
    let what = match dice.count {
        count if dice.hits.is_some() || dice.faces.is_some() => counted(count, "dice"),
        1 => format!("d{}", dice.sides),
        count => format!("{count}d{}", dice.sides),
    };
    let result = match (total, ones) {
        (Some(0), Some(ones)) if dice.hits.is_some() => format!(", 0 hits, {}", counted(ones, "ones")),
        (Some(hits), _) if dice.hits.is_some() => format!(", {}", counted(hits, "hits")),
        (Some(total), _) if shown != total.to_string() => format!(", total {}", grouped(total)),
        _ => String::new(),
    };
    let label = if label.eq_ignore_ascii_case(&what) { what } else { format!("{label}, {what}") };
    format!("{label}: {shown}{result}")
}

/// One decision among more options than one.
struct Made<'a> {
    decision: &'a Decision,
    lowest: i32,
    taken: i32,
    /// Under best play, the answer to the aim after each option.
    prospects: Vec<f64>,
}

/// Tells the decisions that are made between one roll and the next: each that took something, or that none did.
fn choice_lines(made: &[Made], aim: Option<&Asked>, procedure: &Procedure) -> Vec<String> {
    let sign = if aim.is_some_and(|aim| aim.better == Some(Better::Less)) { -1.0 } else { 1.0 };
    let odds = |made: &Made, instead: i32| {
        let (aim, after) = (aim?, |option: i32| made.prospects.get((option - made.lowest) as usize));
        let said =
            |value: &f64| if aim.is_a_chance() { format!("{:.1}%", value * 100.0) } else { format!("{value:.2}") };
        Some(format!(
            ", making the {} {} ({}: {})",
            procedure.subject_of(aim),
            said(after(made.taken)?),
            made.decision.taking(instead),
            said(after(instead)?)
        ))
    };
    let told =
        |made: &Made, what: String, instead: i32| format!("Choice: {what}{}", odds(made, instead).unwrap_or_default());
    let taken: Vec<String> = made
        .iter()
        .filter(|made| made.taken > made.lowest)
        .map(|made| told(made, made.decision.taking(made.taken), made.lowest))
        .collect();
    let others = made.iter().flat_map(|made| {
        (made.lowest..).zip(&made.prospects).skip(1).map(move |(option, value)| (made, option, sign * value))
    });
    let nearest = others.reduce(|a, b| if b.2 > a.2 + 1e-12 { b } else { a }).map(|(made, option, _)| (made, option));
    let passed =
        nearest.or(made.first().map(|made| (made, made.lowest))).filter(|_| taken.is_empty()).map(|(one, instead)| {
            told(one, if made.len() > 1 { "take nothing".into() } else { one.decision.taking(one.lowest) }, instead)
        });
    taken.into_iter().chain(passed).collect()
}

fn lines(procedure: &Procedure, best: Option<&(Best, Asked)>, trial: &Trial) -> Vec<Line> {
    let (mut lines, mut attempts) = (Vec::<Line>::new(), 0);
    // The scenes that are open, and whether each has a heading. A step inside a step needs none.
    let mut open: Vec<(&Scene, bool)> = Vec::new();
    let (mut changes, mut has_started): (Vec<(&str, i32, bool)>, bool) = (Vec::new(), false);
    let (mut made, mut has_rolled) = (Vec::<Made>::new(), false);
    for event in trial.events.iter().map(Some).chain([None]) {
        if let Some(Event::Chose { point, options, taken, values }) = event {
            let prospects = best.and_then(|(best, _)| best.prospects(*point, values)).unwrap_or_default();
            made.push(Made {
                decision: &procedure.points[*point].decision,
                lowest: *options.start(),
                taken: *taken,
                prospects,
            });
            if made.len() > 1 {
                continue;
            }
        }
        if let Some(Event::Set { var, value, is_idle }) = event {
            if let Some(name) = procedure.variables[var.index()].as_deref().filter(|_| has_started) {
                let was_told = changes.extract_if(.., |(earlier, ..)| *earlier == name).any(|(.., was_idle)| !was_idle);
                changes.push((name, *value, *is_idle && !was_told));
            }
            continue;
        }
        let depth = open.iter().filter(|(_, has_heading)| *has_heading).count();
        let mut say = |text: String, is_heading: bool| lines.push(Line { depth, is_heading, text });
        if !matches!(event, Some(Event::Chose { .. })) {
            choice_lines(&std::mem::take(&mut made), best.map(|(_, aim)| aim), procedure)
                .into_iter()
                .for_each(|line| say(line, false));
        }
        // What didn't happen is told only where nothing else comes of a roll.
        if !has_rolled || changes.iter().any(|(.., is_idle)| !is_idle) {
            changes.retain(|(.., is_idle)| !is_idle);
        }
        has_rolled = matches!(event, Some(Event::Rolled { .. }));
        if !changes.is_empty() {
            say(
                changes
                    .drain(..)
                    .map(|(name, value, _)| format!("{} {}", spoken(name), grouped(value)))
                    .collect::<Vec<_>>()
                    .join(", "),
                false,
            );
        }
        match event {
            Some(Event::Enter(scene)) => {
                let heading = match scene {
                    Scene::Attempt => Some(format!("Attempt {}", attempts + 1)),
                    Scene::Step(_) if matches!(open.last(), Some((Scene::Step(_), _))) => None,
                    Scene::Step(name) => Some(capitalised(&spoken(name))),
                    Scene::HouseRule { name, .. } => Some(format!("House rule: {name}")),
                    Scene::Consequence | Scene::Stretch(_) => None,
                };
                attempts += usize::from(**scene == Scene::Attempt);
                // What is set before an attempt's first step is its sheet, and is told apart from the story.
                has_started = **scene != Scene::Attempt;
                open.push((scene, heading.is_some()));
                heading.into_iter().for_each(|heading| say(heading, true));
            }
            Some(Event::Exit) => {
                let is_empty = open.pop().is_some_and(|(_, has_heading)| has_heading)
                    && lines.last().is_some_and(|line| line.is_heading && line.depth + 1 == depth);
                lines.truncate(lines.len() - usize::from(is_empty));
            }
            Some(Event::Rolled { label, dice, thrown, reading, parts }) if dice.count > 0 => {
                say(roll_line(label, dice, thrown, reading, parts), false)
            }

            None if trial.events.len() == MOST_EVENTS => {
                say("… and so on, at more length than can be told".into(), false)
            }
            _ => {}
        }
    }
    lines
}

impl Story {
    pub(crate) fn of(roller: &Roller, seed: u64) -> Result<Self> {
        let (Roller { scenario, cell, procedure, best, .. }, trial) =
            (roller, roller.play(&mut seeded_dice(seed), true)?);
        Ok(Self {
            title: scenario.title.clone(),
            label: cell.label.clone(),
            seed,
            sheet: procedure.sheet.clone(),
            lines: lines(procedure, best.as_ref(), &trial),
            outcome: procedure.outcomes[trial.outcome()].clone(),
            metrics: procedure.metrics.iter().map(|(metric, var)| (metric.clone(), trial.value(*var))).collect(),
        })
    }
}

impl Scenario {
    /// Plays one attempt with real faces on real dice; of a sweep, the first that the rules allow. The same seed plays
    /// the same attempt.
    pub fn roll(&self, seed: u64) -> Result<Story> {
        Story::of(&Roller::new(self)?, seed)
    }
}
