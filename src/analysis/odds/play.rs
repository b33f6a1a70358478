//! Makes a procedure's decisions, before its odds are found or its story told.

use crate::analysis::Options;
use crate::engine::best::{self, Best, Effort, Failure, Limit, Record, TooBig};
use crate::engine::exact;
use crate::games::Setup;
use crate::language::Asked;
use crate::limits;
use crate::problem::{Problem, Result, Setback};
use crate::procedure::{Aim, Played, Policy, Procedure, Sights, Style};
use crate::program::Operand;
use crate::program::passes::measure::Measure;
use crate::words::{grouped, listed, spoken};

/// A policy that leaves fewer trials unfinished than this is as good as one that leaves none.
const NEVER_UNFINISHED: f64 = 1e-12;

/// With more time than this for an attempt, it is worth finding out how much of that it can use.
const LONG_ROOM: i32 = 40;

/// The variables that a message about a search that is too big names.
const WIDEST_NAMED: usize = 3;

/// Best play, and the procedure that it is for.
pub struct BestPlay {
    pub best: Best,
    /// It is still open. Its stretches are marked, and it counts the rounds of any loop that needs that.
    pub procedure: Procedure,
}

impl BestPlay {
    /// The procedure with every decision made. The policy must have been asked for.
    pub fn decided(&self) -> Procedure {
        self.following(self.best.policy.clone().unwrap_or_default())
    }

    pub fn following(&self, policy: Policy) -> Procedure {
        let mut procedure = self.procedure.clone();
        procedure.follow(policy);
        procedure
    }

    /// Whether more than a negligible share of trials run out of rounds under the policy.
    fn leaves_trials_unfinished(&self, options: &Options) -> Result<bool, Failure> {
        let decided = self.decided();
        let program = decided.program(&[Measure::of(decided.ended_unfinished())]).optimised();
        let found = exact::solve(&program, limits::EXACT_TRANSITIONS, options.vectors())?;
        Ok(found.joints[0].iter().any(|entry| entry.value == 1 && entry.weight > NEVER_UNFINISHED))
    }
}

/// What a search is for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub aim: &'a Asked,
    pub sights: Sights,
    pub record: Record,
}

/// Best play, or else what makes it too big to find.
pub(crate) fn best_play(procedure: &Procedure, search: Search, options: &Options) -> Result<Result<BestPlay, String>> {
    let mut procedure = procedure.clone();
    let question = procedure.question(search.aim)?;
    let aim = Aim::of(&question).ok_or_else(|| Problem::new("best play can't aim at this").at(search.aim.place()))?;
    let found = shorten_room(&mut procedure, &aim, options)
        .and_then(|()| finishing_play(&mut procedure, &aim, search, options));
    match found {
        Ok(found) => Ok(Ok(found)),
        Err(Failure::TooBig(too_big)) => Ok(Err(why(&procedure, &too_big))),
        Err(Failure::Fault(fault)) => Err(procedure.explain(&fault).into()),
    }
}

/// Lets the attempts of a long series share one graph for as long as more time is left than any of them takes.
///
/// An attempt with an open loop could take any time at all, so each amount of time left would need a graph of its own.
fn shorten_room(procedure: &mut Procedure, aim: &Aim, options: &Options) -> Result<(), Failure> {
    let Some(room) = procedure.room.filter(|room| room.most > LONG_ROOM) else { return Ok(()) };
    let mut unhurried = procedure.clone();
    unhurried.change_room(|_| room.most.into());
    unhurried.mark_stretches();
    let effort = Effort { vectors: options.vectors(), go_on: &|| !options.should_stop() };
    match best::most_after_an_attempt(room.taken, &unhurried.aims(aim, Sights::Dropped), effort) {
        Ok(Some(longest)) => procedure.change_room(|left| left.at_most(longest)),
        Err(too_big @ Failure::TooBig(_)) => return Err(too_big),
        // A fault may be one that only an unhurried attempt comes to.
        Ok(None) | Err(Failure::Fault(_)) => {}
    }
    Ok(())
}

/// Searches as if no loop had a limit on its rounds, and then again with a count for each loop whose limit matters.
fn finishing_play(
    procedure: &mut Procedure,
    aim: &Aim,
    search: Search,
    options: &Options,
) -> Result<BestPlay, Failure> {
    loop {
        let mut marked = procedure.clone();
        marked.mark_stretches();
        let effort = Effort { vectors: options.vectors(), go_on: &|| !options.should_stop() };
        let best = best::solve(marked.aims(aim, search.sights), search.record, effort)?;
        let found = BestPlay { best, procedure: marked };
        let to_count = match &found.best {
            Best { unsound, .. } if !unsound.is_empty() => unsound,
            Best { doubtful, .. } if !doubtful.is_empty() && found.leaves_trials_unfinished(options)? => doubtful,
            _ => return Ok(found),
        };
        to_count.iter().for_each(|&label| procedure.count_rounds_of(label));
    }
}

/// What makes best play too big to find, as a clause.
fn why(procedure: &Procedure, too_big: &TooBig) -> String {
    let what = match too_big.limit {
        Limit::Options { point, options } => {
            let name = spoken(&procedure.points[point].decision.name);
            let limit = grouped(limits::OPTIONS);
            return format!("\"{name}\" has {} options, and the limit is {limit}", grouped(options));
        }
        Limit::States => "there are too many positions to tell apart",
        Limit::Work => "there are too many positions to weigh",
    };
    let named =
        too_big.widest.iter().filter(|(_, values)| *values > 1).filter_map(|&(var, values)| {
            Some(format!("{} ({} values or more)", procedure.name_of(var)?, grouped(values)))
        });
    match listed(named.take(WIDEST_NAMED), "and") {
        names if names.is_empty() => what.to_owned(),
        names => format!("{what}, chiefly by {names}"),
    }
}

/// How a procedure's decisions were made.
pub struct Decided {
    /// None if it has no decisions.
    pub played: Option<Played>,
    /// If best play made any of them.
    pub best: Option<Best>,
}

impl Decided {
    /// Fails if habit has stood in for best play, whose figure is then not to be compared with anything.
    pub fn require_as_asked(&self) -> Result<()> {
        self.played.as_ref().and_then(Played::missing_best_play).map_or(Ok(()), |problem| Err(problem.into()))
    }
}

impl Played {
    /// What is wrong, if best play was asked for and is too big to find.
    pub(crate) fn missing_best_play(&self) -> Option<Problem> {
        let problem = Problem::new(format!("best play is too big to find: {}", self.why_too_big.as_ref()?));
        let remedy = "use fewer attempts, points or options; fix a decision under `[play] rules`; or set \
                      `play.style = \"habit\"`";
        Some(Problem { setback: Some(Setback::NoBestPlay), ..problem.remedy(remedy) })
    }
}

/// Makes a procedure's open decisions by best play, or else by habit. With [`Record::Value`] they are left open.
pub(super) fn decide(procedure: &mut Procedure, setup: &Setup, record: Record, options: &Options) -> Result<Decided> {
    if procedure.points.is_empty() {
        return Ok(Decided { played: None, best: None });
    }
    let aim = setup.aim()?;
    let played = procedure.played(&aim);
    if !procedure.is_open() {
        return Ok(Decided { played, best: None });
    }
    match best_play(procedure, Search { aim: &aim, sights: Sights::Dropped, record }, options)? {
        Ok(found) => {
            require_a_rate(&found.best, setup)?;
            if record == Record::Policy {
                *procedure = found.decided();
            }
            Ok(Decided { played, best: Some(found.best) })
        }
        Err(why) => {
            let by_habit = |played| Played {
                style: Some(Style::Habit),
                aim: None,
                is_too_big: true,
                why_too_big: Some(why),
                ..played
            };
            Ok(Decided { played: played.map(by_habit), best: None })
        }
    }
}

/// Refuses a scenario's own aim if it is a rate that best play leaves with nothing below the line.
pub(crate) fn require_a_rate(best: &Best, setup: &Setup) -> Result<()> {
    if !best.has_no_rate() {
        return Ok(());
    }
    let problem =
        Problem::new("this rate has no best, since some play keeps what is below the line from being above 0");
    let remedy = "count something there that every attempt takes, as in `mean(gold) / mean(days + 1)`";
    Err(problem.at(setup.play.aim.as_ref().and_then(Asked::place)).remedy(remedy).into())
}
