//! Finds the odds of one cell: chooses what to measure and the engine, and decides when there are enough trials.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::play::decide;
use super::readings::Readings;
use super::stream::stream;
use super::{Basis, Method, Odds, Options};
use crate::engine::exact;
use crate::engine::simulate::{BLOCK, Simulator};
use crate::games::Setup;
use crate::limits;
use crate::problem::Result;
use crate::procedure::language::Asked;
use crate::procedure::passes::Program;
use crate::procedure::{Cause, Fault, Procedure, Question, SiteId};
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
    let (setup, procedure) = cell.build().inspect_err(|_| options.advance(1.0))?;
    odds_of(cell, &setup, procedure, request, options).map(|odds| (setup, odds))
}

/// The odds of the procedure of a cell's settings, or of some that were made from them.
pub fn odds_of(
    cell: &Cell,
    setup: &Setup,
    mut procedure: Procedure,
    request: Request,
    options: &Options,
) -> Result<Odds> {
    let questions: Vec<Question> =
        request.questions.iter().map(|asked| procedure.question(asked)).collect::<Result<_>>()?;
    let (played, _) =
        decide(&mut procedure, setup, options).map_err(|error| error.map(|problem| problem.at(cell.place())))?;
    let stream = || stream(&cell.label, setup);
    let find = |scope| Job::new(&procedure, &questions, scope, options).find(request, &stream);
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
    Ok(Odds { played, ..odds.map_err(in_cell)? })
}

/// One procedure, and what is measured of it.
struct Job<'a> {
    readings: Readings<'a>,
    program: Program,
    options: &'a Options,
}

impl<'a> Job<'a> {
    fn new(procedure: &'a Procedure, questions: &'a [Question], scope: Scope, options: &'a Options) -> Self {
        let readings = Readings::new(procedure, questions, scope);
        let program = Program::new(procedure, &readings.measures);
        Self { readings, program: if options.optimise { program.optimised() } else { program }, options }
    }

    fn find(&self, request: Request, stream: &dyn Fn() -> u64) -> Result<Odds, Fault> {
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
                solution.map(|found| self.readings.odds(&self.program, Basis::Exact, &found.joints, found.transitions))
            }
        }
    }

    fn simulate(&self, request: Request, stream: &dyn Fn() -> u64) -> Result<Odds, Fault> {
        let Options { seed, precision, .. } = *self.options;
        let optimised = (!self.program.is_optimised).then(|| self.program.optimised());
        let optimised = optimised.as_ref().unwrap_or(&self.program);
        exact::find_fault(optimised)?;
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

        let mut run = simulator.start(seed, stream());
        let mut trials = if precision.is_some() || request.enough.is_some() { FIRST_LOOK.min(most) } else { most };
        loop {
            run.play_to(trials, &tell)?;
            let basis = Basis::Simulated { trials, seed };
            let odds = self.readings.odds(optimised, basis, &run.joints()?, simulator.size() as u64);
            let is_precise =
                precision.is_none_or(|margin| odds.outcomes.iter().all(|odds| odds.chance.margin() <= margin));
            if trials == most || is_precise && request.enough.is_none_or(|enough| enough(&odds)) {
                self.options.advance(1.0 - share(trials));
                let is_certain =
                    odds.outcomes.iter().any(|odds| odds.chance.value == 1.0) && exact::has_one_value(optimised, 0);
                return Ok(if is_certain { odds.with_a_certain_outcome() } else { odds });
            }
            trials = most.min(trials * 2);
        }
    }
}
