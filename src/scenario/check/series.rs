//! Checks a scenario's `[series]`, and turns days of downtime into a time limit and rests.

use crate::games::{Attempt, SERIES, Tables, Value, Values};
use crate::language::Formula;
use crate::problem::{Problem, Result};
use crate::procedure::{Rest, Series};
use crate::scenario::read::{Entry, belongs_on_top, code, read_fields};
use crate::terms::{Clock, Metric, Role};

const HOURS_A_DAY: i32 = 12;

/// The series, and the keys that it was given.
pub fn read_series(entry: &Entry, attempt: &Attempt, metrics: &[Metric]) -> Result<(Series, Values)> {
    let in_series =
        |problem: Problem| Problem { input: problem.input.as_ref().map(|key| format!("series.{key}")), ..problem };
    let given = entry.value.table("series")?;
    let values = read_fields(&SERIES, given, &Tables::default(), "[series]", &entry.key, &belongs_on_top);
    let values = values.map_err(|error| error.map(in_series))?;
    let [attempts, days, hours_a_day, goal, _, time_limit, rest_every] =
        SERIES.each_ref().map(|field| values.get(field).and_then(Value::number));
    if attempts.or(days).or(time_limit).is_none() {
        let problem = Problem::new("this series has no end").about("series.attempts").at(&entry.key);
        return Err(problem.remedy("give it `attempts`, `days` or `time_limit`").into());
    }

    let is_time = |metric: &&Metric| metric.role == Some(Role::Time);
    let time = metrics.iter().find(is_time).or(attempt.metrics.iter().find(is_time));
    let (clock, name) = (time.and_then(|metric| metric.clock), &attempt.name);
    let rules = [
        (
            attempts.is_some() && goal > attempts,
            "goal",
            "a series' `goal` can't be more than its `attempts`".to_owned(),
            "lower `goal` or raise `attempts`",
        ),
        (
            days.is_some() && time_limit.or(rest_every).is_some(),
            "days",
            "`days` stands in place of `time_limit` and `rest_every`".to_owned(),
            "remove either `days` or those",
        ),
        (
            days.is_some() && clock.is_none(),
            "days",
            format!("{name} doesn't count its time in minutes, hours, days or weeks"),
            "use `attempts`, or give the metric in the time role one of those as its `unit`",
        ),
        (
            hours_a_day.is_some() && days.is_none(),
            "hours_a_day",
            "`hours_a_day` needs `days`".to_owned(),
            "add `days`, or remove `hours_a_day`",
        ),
        (
            time_limit.is_some() && time.is_none(),
            "time_limit",
            format!("{name} has no metric in the time role to limit"),
            "remove `time_limit`",
        ),
        (
            rest_every.is_some() && !attempt.rests,
            "rest_every",
            format!("a rest changes nothing in {name}"),
            "remove `rest_every`",
        ),
    ];
    if let Some((_, key, rule, remedy)) = rules.into_iter().find(|(is_broken, ..)| *is_broken) {
        return Err(Problem::refusal(&format!("series.{key}"), rule).remedy(remedy).into());
    }

    let in_days = |days: i32| clock.map(|clock: Clock| clock.in_days(days, hours_a_day.unwrap_or(HOURS_A_DAY)));
    let nightly = days.and(in_days(1)).filter(|_| attempt.rests).map(|day| Rest::Nightly(day.max(1)));
    let stop_when = given.get("stop_when").map(|entry| Formula::parse(code(&entry.value, "stop_when", "`stop_when`")?));
    let series = Series {
        attempts,
        goal,
        time_limit: time_limit.or(days.and_then(in_days)),
        days,
        rest: rest_every.map(Rest::Every).or(nightly),
        stop_when: stop_when.transpose()?,
    };
    Ok((series, values))
}
