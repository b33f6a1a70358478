//! Makes a procedure's decisions, before its odds are found or its story told.

use super::Options;
use crate::engine::best::{Best, solve};
use crate::games::Setup;
use crate::problem::Result;
use crate::procedure::language::Asked;
use crate::procedure::{Better, Cause, Played, Procedure, Sights, Style};

/// Best play for an aim, unless that is too big to find.
pub(super) fn best_play(
    procedure: &mut Procedure,
    aim: &Asked,
    sights: Sights,
    options: &Options,
) -> Result<Option<Best>> {
    let question = procedure.question(aim)?;
    let aims = procedure.aims(&question.parts[0].1.value, aim.better.unwrap_or(Better::More), sights);
    match solve(&aims, &|| !options.should_stop()) {
        Err(fault) if *fault.cause() == Cause::TooBig => Ok(None),
        solved => Ok(Some(solved.map_err(|fault| procedure.explain(&fault))?)),
    }
}

/// Says how the decisions were made, if there are any, and gives best play if that made some.
pub(super) fn decide(
    procedure: &mut Procedure,
    setup: &Setup,
    options: &Options,
) -> Result<(Option<Played>, Option<Best>)> {
    if procedure.points.is_empty() {
        return Ok((None, None));
    }
    let aim = setup.aim()?;
    let played = procedure.played(&aim);
    if !procedure.is_open() {
        return Ok((played, None));
    }
    let Some(best) = best_play(procedure, &aim, Sights::Dropped, options)? else {
        return Ok((
            played.map(|played| Played { style: Some(Style::Habit), aim: None, is_too_big: true, ..played }),
            None,
        ));
    };
    let mut tables = best.tables();
    procedure.decide(|point| tables.remove(&point));
    Ok((played, Some(best)))
}
