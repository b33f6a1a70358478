//! Finds the odds of one cell: chooses what to measure and the engine, and decides when there are enough trials.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Answer, Basis, Bin, Distribution, Method, MetricOdds, Odds, Options, OutcomeOdds, Pairs};
use crate::engine::simulate::{BLOCK, Simulator};
use crate::engine::{Joint, exact};
use crate::games::Setup;
use crate::limits;
use crate::problem::Result;
use crate::procedure::language::Asked;
use crate::procedure::passes::Program;
use crate::procedure::{
    Cause, Chance, Expr, Fault, Kind, Measure, Metric, OUTCOME, Procedure, Question, Role, Scene, SiteId, Stmt,
    UNFINISHED, Var, walk,
};
use crate::scenario::Cell;

/// Where trials are added until there are enough, the first look comes after this many.
const FIRST_LOOK: u64 = 8 * BLOCK;

/// Which metrics to find. Fewer are quicker.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// None: only the outcomes and the answers.
    Outcomes,
    /// Those that have a role, or that a series adds up.
    Roles,
    /// All of them.
    Metrics,
    /// All of them, and potency against drain.
    Everything,
}

/// What is wanted of a cell.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub scope: Scope,
    pub questions: &'a [Asked],
    /// If given, a simulation doubles its trials until this says that they are enough.
    pub enough: Option<&'a (dyn Fn(&Odds) -> bool + Sync)>,
}

impl Request<'_> {
    pub fn of(scope: Scope) -> Self {
        Self { scope, questions: &[], enough: None }
    }
}

pub fn evaluate(cell: &Cell, request: Request, options: &Options) -> Result<(Setup, Odds)> {
    let built = cell.build();
    let (setup, mut procedure) = built.inspect_err(|_| options.advance(1.0))?;
    let questions: Vec<Question> =
        request.questions.iter().map(|asked| procedure.question(asked)).collect::<Result<_>>()?;
    let stream = stream(cell, &procedure);
    let find = |scope| Job::new(&procedure, &questions, scope, options).find(request, stream);
    let odds = match find(request.scope) {
        // The heat map is an extra, and never the reason that a scenario has no odds.
        Err(fault)
            if request.scope == Scope::Everything && matches!(fault.cause(), Cause::TooBig | Cause::TooManyValues) =>
        {
            find(Scope::Metrics)
        }
        odds => odds,
    };
    let in_cell = |fault: Fault| {
        let mut problem = procedure.explain(&fault);
        if cell.label != Default::default() {
            problem.message += &format!(" (with {})", cell.label);
        }
        problem.at(cell.place())
    };
    Ok((setup, odds.map_err(in_cell)?))
}

/// One procedure, and what is measured of it: the outcome, each metric, each question, and perhaps the pairs.
struct Job<'a> {
    procedure: &'a Procedure,
    metrics: Vec<&'a Metric>,
    questions: &'a [Question],
    program: Program,
    options: &'a Options,
}

impl<'a> Job<'a> {
    fn new(procedure: &'a Procedure, questions: &'a [Question], scope: Scope, options: &'a Options) -> Self {
        let is_wanted = |(metric, _): &&(Metric, Var)| {
            scope >= Scope::Metrics || scope == Scope::Roles && (metric.role.is_some() || metric.spent)
        };
        let wanted = || procedure.metrics.iter().filter(is_wanted);
        let mut measures = vec![Measure::of(OUTCOME)];
        measures.extend(wanted().map(|(metric, var)| match metric.given_success {
            true => Measure { value: (*var).into(), by: procedure.ended_as(Kind::Success) },
            false => Measure::of(*var),
        }));
        measures.extend(questions.iter().map(|question| question.measure.clone()));
        if let (Scope::Everything, Some((_, potency)), Some((_, drain))) =
            (scope, procedure.role(Role::Potency), procedure.role(Role::Drain))
        {
            measures.push(Measure { value: (*potency).into(), by: (*drain).into() });
        }
        let program = Program::new(procedure, &measures);
        let program = if options.optimise { program.optimised() } else { program };
        Self { procedure, metrics: wanted().map(|(metric, _)| metric).collect(), questions, program, options }
    }

    fn find(&self, request: Request, stream: u64) -> Result<Odds, Fault> {
        if self.options.should_stop() {
            return Err(Cause::Stopped.at(SiteId::BUILT_IN));
        }
        let budget = match self.options.method {
            Method::Simulate => return self.simulate(request, stream),
            Method::Exact => limits::EXACT_TRANSITIONS,
            Method::ExactWithin(budget) => budget,
        };
        match exact::solve(&self.program, budget) {
            Err(fault) if *fault.cause() == Cause::TooBig && self.options.method != Method::Exact => {
                self.simulate(request, stream)
            }
            solution => {
                self.options.advance(1.0);
                solution.map(|solution| self.odds(Basis::Exact, solution.joints, solution.transitions))
            }
        }
    }

    fn simulate(&self, request: Request, stream: u64) -> Result<Odds, Fault> {
        let Options { seed, precision, .. } = *self.options;
        let simulator = Simulator::new(&self.program, self.options.instructions)?;
        let affordable =
            self.options.most_operations.map(|most| (most / simulator.operations(BLOCK).max(1)).max(1) * BLOCK);
        let most = self.options.trials.clamp(1, limits::TRIALS).min(affordable.unwrap_or(u64::MAX));
        // The widest interval, that of a chance of a half, is within the precision by this many trials.
        let expected = precision.map_or(most as f64, |margin| (1.0 / (margin * margin)).min(most as f64));
        let played = AtomicU64::new(0);
        let share = |trials: u64| (trials as f64 / expected).min(1.0);
        let tell = |trials: u64| {
            let before = played.fetch_add(trials, Relaxed);
            self.options.advance(share(before + trials) - share(before));
            !self.options.should_stop()
        };

        let mut run = simulator.start(seed, stream);
        let mut trials = if precision.is_some() || request.enough.is_some() { FIRST_LOOK.min(most) } else { most };
        loop {
            run.play_to(trials, &tell)?;
            let odds = self.odds(Basis::Simulated { trials, seed }, run.joints()?, simulator.size() as u64);
            let is_precise =
                precision.is_none_or(|margin| odds.outcomes.iter().all(|odds| odds.chance.margin() <= margin));
            if trials == most || is_precise && request.enough.is_none_or(|enough| enough(&odds)) {
                self.options.advance(1.0 - share(trials));
                return Ok(odds);
            }
            trials = most.min(trials * 2);
        }
    }

    fn odds(&self, basis: Basis, joints: Vec<Joint>, work: u64) -> Odds {
        let distribution = |index: usize, only_by: Option<i32>| {
            let entries = joints[index].iter().filter(|entry| only_by.is_none_or(|by| entry.by == by));
            let is_counted = basis != Basis::Exact && self.program.measures[index].value.constant().is_none();
            Distribution::new(entries.map(|entry| (entry.value, entry.weight)), is_counted)
        };
        let metric = |(index, &metric): (usize, &&Metric)| MetricOdds {
            metric: metric.clone(),
            all: distribution(index, None),
            given_success: metric.given_success.then(|| distribution(index, Some(1))),
        };
        let answer = |(index, question): (usize, &Question)| Answer {
            question: question.text.clone(),
            statistic: question.statistic,
            is_unwanted: question.is_unwanted,
            distribution: distribution(index, Some(1)),
        };

        let mut set = Vec::new();
        endings_set(&self.program.body, &mut set);
        let (mut outcomes, mut endings) = (Vec::new(), Vec::new());
        let codes = distribution(0, None);
        for (code, outcome) in (1..).zip(&self.procedure.outcomes) {
            let weight = joints[0].iter().find(|entry| entry.value == code).map_or(0.0, |entry| entry.weight);
            let is_unfinished = outcome.name == UNFINISHED.name;
            if let Some(chance) = codes.chance(|ended| ended == code).filter(|_| weight > 0.0 || !is_unfinished) {
                endings.push((outcomes.len() as i32, weight));
                let is_possible = weight > 0.0 || basis != Basis::Exact && set.contains(&code);
                outcomes.push(OutcomeOdds { outcome: outcome.clone(), chance, is_possible });
            }
        }

        let after_questions = 1 + self.metrics.len() + self.questions.len();
        Odds {
            basis,
            sheet: self.procedure.sheet.clone(),
            outcomes,
            metrics: (1..).zip(&self.metrics).map(metric).collect(),
            answers: (1 + self.metrics.len()..).zip(self.questions).map(answer).collect(),
            work,
            pairs: joints.get(after_questions).map(|joint| pairs(joint, basis != Basis::Exact)),
            endings: Distribution::new(endings.into_iter(), basis != Basis::Exact),
        }
    }
}

/// The outcomes that are left in a program, outside any attempt of a series.
fn endings_set(body: &[Stmt], codes: &mut Vec<i32>) {
    for stmt in body {
        match stmt {
            Stmt::Set(OUTCOME, Expr::Const(code)) => codes.push(*code),
            Stmt::Scene(Scene::Attempt, _) => {}
            _ => stmt.bodies().into_iter().for_each(|inner| endings_set(inner, codes)),
        }
    }
}

fn pairs(joint: &Joint, is_counted: bool) -> Pairs {
    let bins = |pick: fn(&crate::engine::Weighted) -> i32| {
        let mut values: Vec<(i32, f64)> = joint.iter().map(|entry| (pick(entry), entry.weight)).collect();
        values.sort_by_key(|(value, _)| *value);
        Distribution::new(values.into_iter(), is_counted).bins(9, 0.003)
    };
    let (potency, drain) = (bins(|entry| entry.value), bins(|entry| entry.by));
    let position = |bins: &[Bin], value: i32| bins.partition_point(|bin| bin.high < value);
    let mut weights = vec![0.0; potency.len() * drain.len()];
    joint.iter().for_each(|entry| {
        weights[position(&drain, entry.by) * potency.len() + position(&potency, entry.value)] += entry.weight
    });
    let cells = Distribution::new((0..).zip(weights), is_counted);
    let row = |row: usize| {
        (0..potency.len())
            .filter_map(|column| cells.chance(|cell| cell as usize == row * potency.len() + column))
            .collect()
    };
    Pairs { chances: (0..drain.len()).map(row).collect(), potency, drain }
}

/// Gives cells that differ in anything but their file's name and title independent random numbers.
fn stream(cell: &Cell, procedure: &Procedure) -> u64 {
    let mut hasher = Portable(0);
    cell.label.to_string().hash(&mut hasher);
    walk(&procedure.body, &mut |stmt| {
        (stmt.targets(), stmt.expressions()).hash(&mut hasher);
        match stmt {
            Stmt::Draw(draw) if let Chance::Roll(roll) = &draw.chance => roll.dice.hash(&mut hasher),
            Stmt::Loop(repeat) => repeat.rounds.hash(&mut hasher),
            _ => {}
        }
    });
    hasher.finish()
}

/// A hash that is the same whatever the machine's word size and byte order, which no standard one promises.
struct Portable(u64);

impl Hasher for Portable {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = (self.0.rotate_left(23) ^ number).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }
}
