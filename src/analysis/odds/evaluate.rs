//! Finds the odds of one cell: chooses what to measure and the engine, and decides when there are enough trials.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::play::{Decided, decide};
use super::readings::{Readings, Scope};
use super::stream::stream;
use crate::analysis::{Answer, Basis, Method, Odds, Options};
use crate::engine::best::Record;
use crate::engine::exact;
use crate::engine::simulate::{BLOCK, Simulator};
use crate::games::Setup;
use crate::language::Asked;
use crate::limits;
use crate::problem::{Error, Result};
use crate::procedure::{Played, Procedure, Question};
use crate::program::passes::Program;
use crate::program::{Cause, Fault, SiteId};
use crate::scenario::Cell;

/// Where trials are added until there are enough, the first look comes after this many.
const FIRST_LOOK: u64 = 8 * BLOCK;

/// What is wanted of a cell.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub scope: Scope,
    pub questions: &'a [Asked],
    /// If given, a simulation doubles its trials until this says that they are enough.
    pub enough: Option<&'a (dyn Fn(&Odds) -> bool + Sync)>,
    /// Whether odds by habit will do where best play is too big to find. They may be shown, but never held against
    /// another figure.
    pub habit_will_do: bool,
}

impl Request<'_> {
    pub fn of(scope: Scope) -> Self {
        Self { scope, questions: &[], enough: None, habit_will_do: false }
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
    let in_cell = |error: Error| error.map(|problem| problem.at(cell.place()));
    let decided = decide(&mut procedure, setup, Record::Policy, options).map_err(in_cell)?;
    if !request.habit_will_do {
        decided.require_as_asked().map_err(in_cell).inspect_err(|_| options.advance(1.0))?;
    }
    Ok(Odds { played: decided.played, ..once_decided(cell, setup, &procedure, &questions, request, options)? })
}

/// The answer to one question, and how it was found.
pub struct Answered {
    pub answer: Answer,
    pub basis: Basis,
    pub played: Option<Played>,
}

pub fn answer(cell: &Cell, asked: &Asked, options: &Options) -> Result<Answered> {
    let (setup, mut procedure) = cell.build().inspect_err(|_| options.advance(1.0))?;
    let question = procedure.question(asked)?;
    // The search for best play finds the answer to its own aim on the way.
    let is_the_aim = procedure.subject_of(&setup.aim()?) == question.subject && options.method != Method::Simulate;
    let record = if is_the_aim { Record::Value } else { Record::Policy };
    let in_cell = |error: Error| error.map(|problem| problem.at(cell.place()));
    let decided = decide(&mut procedure, &setup, record, options).map_err(in_cell)?;
    decided.require_as_asked().map_err(in_cell).inspect_err(|_| options.advance(1.0))?;
    let Decided { played, best } = decided;
    if let Some(best) = best.filter(|_| is_the_aim) {
        options.advance(1.0);
        return Ok(Answered { answer: Answer::known(&question, best.value()), basis: Basis::Exact, played });
    }
    let mut odds = once_decided(cell, &setup, &procedure, &[question], Request::of(Scope::Outcomes), options)?;
    Ok(Answered { answer: odds.answers.remove(0), basis: odds.basis, played })
}

fn once_decided(
    cell: &Cell,
    setup: &Setup,
    procedure: &Procedure,
    questions: &[Question],
    request: Request,
    options: &Options,
) -> Result<Odds> {
    let stream = || stream(&cell.label, setup);
    let find = |scope| {
        let job = |questions: &[Question], scope| Job::new(procedure, questions, scope, options).find(request, &stream);
        // A question about something that no metric shows needs other dice thrown. It gets trials of its own, so that
        // asking it moves no other figure.
        let measured = (options.method == Method::Simulate && scope >= Scope::Metrics && request.enough.is_none())
            .then(|| Readings::new(procedure, &[], scope));
        let is_apart = |question: &Question| measured.as_ref().is_some_and(|measured| !measured.covers(question));
        let shared: Vec<Question> = questions.iter().filter(|question| !is_apart(question)).cloned().collect();
        let mut odds = job(&shared, scope)?;
        for (at, question) in questions.iter().enumerate().filter(|(_, question)| is_apart(question)) {
            options.expect(1);
            odds.answers.insert(at, job(std::slice::from_ref(question), Scope::Outcomes)?.answers.remove(0));
        }
        Ok::<_, Fault>(odds)
    };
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
    Ok(odds.map_err(in_cell)?)
}

fn is_too_big(odds: &Result<Odds, Fault>) -> bool {
    odds.as_ref().is_err_and(|fault| *fault.cause() == Cause::TooBig)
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
        let program = procedure.program(&readings.measures);
        Self { readings, program: if options.optimise { program.optimised() } else { program }, options }
    }

    fn find(&self, request: Request, stream: &dyn Fn() -> u64) -> Result<Odds, Fault> {
        if self.options.should_stop() {
            return Err(Cause::Stopped.at(SiteId::BUILT_IN));
        }
        let first = match self.options.method {
            Method::Simulate => None,
            Method::Exact => return self.solve(limits::EXACT_TRANSITIONS),
            Method::ExactWithin(budget) => Some(budget),
        };
        let try_solving = |budget| Some(self.solve(budget)).filter(|odds| !is_too_big(odds));
        if let Some(odds) = first.and_then(try_solving) {
            return odds;
        }
        let optimised = (!self.program.is_optimised).then(|| self.program.optimised());
        let optimised = optimised.as_ref().unwrap_or(&self.program);
        exact::find_fault(optimised, self.options.vectors())?;
        let simulator = Simulator::new(&self.program, self.options.instructions)?;
        // A simulation that must play all its trials is worth as long a try at solving. An operation on a column
        // takes about as long as a transition.
        let plays_all = request.enough.is_none() && self.options.precision.is_none();
        let longer = simulator.operations(self.most_trials(&simulator)).min(limits::EXACT_TRANSITIONS);
        let second = first.filter(|first| plays_all && *first > 0 && longer > 2 * first).and(Some(longer));
        second.and_then(try_solving).unwrap_or_else(|| self.simulate(&simulator, optimised, request, stream()))
    }

    fn solve(&self, budget: u64) -> Result<Odds, Fault> {
        let found = exact::solve(&self.program, budget, self.options.vectors())?;
        self.options.advance(1.0);
        Ok(self.readings.odds(&self.program, Basis::Exact, &found.joints, found.transitions))
    }

    fn most_trials(&self, simulator: &Simulator) -> u64 {
        let affordable =
            self.options.most_operations.map(|most| (most / simulator.operations(BLOCK).max(1)).max(1) * BLOCK);
        self.options.trials.clamp(1, limits::TRIALS).min(affordable.unwrap_or(u64::MAX))
    }

    fn simulate(
        &self,
        simulator: &Simulator,
        optimised: &Program,
        request: Request,
        stream: u64,
    ) -> Result<Odds, Fault> {
        let (&Options { seed, precision, .. }, most) = (self.options, self.most_trials(simulator));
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
            let basis = Basis::Simulated { trials, seed };
            let odds = self.readings.odds(optimised, basis, &run.joints()?, simulator.size() as u64);
            let is_precise =
                precision.is_none_or(|margin| odds.outcomes.iter().all(|odds| odds.chance.margin() <= margin));
            if trials == most || is_precise && request.enough.is_none_or(|enough| enough(&odds)) {
                self.options.advance(1.0 - share(trials));
                let is_certain = odds.outcomes.iter().any(|odds| odds.chance.value == 1.0)
                    && exact::has_one_value(optimised, 0, self.options.vectors());
                return Ok(if is_certain { odds.with_a_certain_outcome() } else { odds });
            }
            trials = most.min(trials * 2);
        }
    }
}
