//! Repeats any attempt: one wrapper around its finished procedure, house rules included.

use crate::limits;
use crate::problem::Result;
use crate::procedure::series::{Rest, Room, SHORT, SUCCESSES, Series};
use crate::procedure::{Binding, Builder};
use crate::program::{Expr, Label, OUTCOME, Operand, Scene, Sight, SiteId, Stmt, Var, Wording, each_choice};
use crate::terms::{Kind, Metric, Outcome, Risk, Role, SUCCESS, UNFINISHED};
use crate::words::{grouped, measured};

const ATTEMPTS: Metric = Metric::new("attempts", "attempts", "Attempts made.").spent();
const DISASTERS: Metric =
    Metric::new("disasters", "attempts", "Attempts that ended in a disaster.").risking(Risk::Disasters);

/// How a series keeps to its time limit.
#[derive(Clone, Copy)]
struct Schedule {
    limit: i32,
    /// The time that one attempt takes.
    own: Var,
    /// The time that has gone by, with any that was lost.
    elapsed: Var,
    /// Whether that is a variable of its own, since time can be lost. If not, it is the total of the time worked.
    can_lose_time: bool,
    /// If an attempt may have to be cut off.
    room: Option<Room>,
    /// Whether the first attempt is known not to fit.
    is_too_short: bool,
}

/// A metric that says that the crafter can't go on.
struct Collapse {
    flag: Var,
    /// How the series ends if that stops it with too little made.
    outcome: Outcome,
    /// If a night's rest mends it, the condition under which even that doesn't.
    lasts_if: Option<Expr>,
}

/// One attempt's ending, as the series reads it.
struct Ending {
    is_success: Expr,
    is_disaster: Expr,
    is_unfinished: Expr,
}

/// All that the loop of a series is written from.
struct Repetition<'a> {
    series: &'a Series,
    ending: Ending,
    schedule: Option<Schedule>,
    collapses: Vec<Collapse>,
    stop_when: Option<Expr>,
    /// The statements that add one attempt's metrics to their totals.
    totalling: Vec<Stmt>,
    attempts: Var,
    successes: Var,
    disasters: Var,
    /// With no goal, nothing else reads the successes, so the solver need not tell states apart by them.
    has_made: Var,
}

impl Builder<'_> {
    /// Says what happens to the carried inputs after every attempt of a series.
    pub fn between_attempts(&mut self, write: impl FnOnce(&mut Self)) {
        self.carry.between = self.nested(write);
    }

    /// Says what a night's rest does to the carried inputs.
    pub fn on_rest(&mut self, write: impl FnOnce(&mut Self)) {
        self.carry.rest = self.nested(write);
    }

    /// Says that in days of downtime the collapse in this metric costs only the rest of the day, unless `lasts_if`.
    pub fn sleep_off(&mut self, collapse: Var, lasts_if: Expr) {
        self.carry.slept_off = Some((collapse, lasts_if));
    }

    pub(in crate::procedure) fn start_carried(&mut self) {
        let starts = self.carry.inputs.iter().map(|&(var, start)| Stmt::Set(var, start.into()));
        self.procedure.body.splice(0..0, starts);
    }

    /// Takes the body so far as one attempt, and repeats it.
    pub(in crate::procedure) fn wrap_in(&mut self, series: &Series) -> Result<()> {
        let ending = Ending {
            is_success: self.procedure.ended_as(Kind::Success),
            is_disaster: self.procedure.ended_as(Kind::Disaster),
            is_unfinished: self.procedure.ended_unfinished(),
        };
        if !matches!(series.rest, Some(Rest::Nightly(_))) {
            self.carry.slept_off = None;
        }
        let metrics = self.take_metrics();
        let resets = self.resets();
        let mut schedule = series.time_limit.and_then(|limit| self.schedule(limit, &metrics));
        let own_steps = Stmt::Block(self.procedure.exit, std::mem::take(&mut self.procedure.body));
        let mut attempt = Stmt::Scene(Scene::Attempt, [resets, vec![own_steps]].concat());

        self.forget_attempt_names();
        self.procedure.exit = self.procedure.labels.fresh();
        self.ending = self.procedure.exit;
        self.procedure.outcomes = outcomes(series);
        let collapses = self.collapses(&metrics);
        let [attempts, successes, disasters] = [ATTEMPTS, SUCCESSES, DISASTERS].map(|metric| self.total(metric, true));
        let totalling = self.totalling(metrics, disasters, &mut schedule);

        let sights = sights(series, successes, schedule);
        each_choice(std::slice::from_mut(&mut attempt), &mut |choice| choice.sights.extend_from_slice(&sights));
        let stop_when = series.stop_when.as_ref().map(|test| self.condition(test)).transpose()?;
        let has_made = self.procedure.variable(None);
        let repetition = Repetition {
            series,
            ending,
            schedule,
            collapses,
            stop_when,
            totalling,
            attempts,
            successes,
            disasters,
            has_made,
        };
        repetition.write(self, attempt);
        Ok(())
    }

    /// The attempt's metrics, listed or not, but for those of carried inputs.
    fn take_metrics(&mut self) -> Vec<(Metric, Var)> {
        let mut metrics = std::mem::take(&mut self.procedure.metrics);
        for (metric, var) in self.procedure.unlisted.extract_if(.., |(_, var)| !self.carry.holds(*var)) {
            if metrics.iter().all(|(_, listed)| *listed != var) {
                metrics.push((metric, var));
            }
        }
        metrics
    }

    /// The statements by which everything but the carried inputs starts afresh.
    fn resets(&self) -> Vec<Stmt> {
        let variables = (0..self.procedure.variables.len() as u32).map(Var);
        variables.filter(|&var| !self.carry.holds(var)).map(|var| Stmt::Set(var, 0.into())).collect()
    }

    /// Fits the attempt to a time limit. None if it has no time to limit.
    fn schedule(&mut self, limit: i32, metrics: &[(Metric, Var)]) -> Option<Schedule> {
        let (time, own) = metrics.iter().find(|(metric, _)| metric.role == Some(Role::Time))?;
        let length = self.length_of_attempt(*own);
        let mut schedule = Schedule {
            limit,
            own: *own,
            elapsed: self.procedure.variable(None),
            can_lose_time: self.carry.slept_off.is_some(),
            room: None,
            is_too_short: false,
        };
        match length.constant() {
            Some(known) if known > limit => {
                let [takes, has] = [known, limit].map(|amount| measured(&grouped(amount), &time.unit));
                let why = format!("One attempt takes {takes} and the series allows {has}, so none is started.");
                self.procedure.sheet.why_none_is_started = Some(why);
                schedule.is_too_short = true;
            }
            // No attempt is started unless one as long as the last would fit.
            Some(_) => {}
            None => {
                let is_lost = |metric: &Metric| metric.risk.is_some() || metric.role.is_some_and(Role::is_gain);
                let lost: Vec<Var> =
                    metrics.iter().filter(|(metric, _)| is_lost(metric)).map(|(_, var)| *var).collect();
                let room = self.procedure.variable(None);
                self.cut_off_at(*own, room, &lost);
                schedule.room = Some(Room { left: room, taken: *own, most: length.high.min(limit) });
                self.procedure.room = schedule.room;
            }
        }
        Some(schedule)
    }

    fn collapses(&mut self, metrics: &[(Metric, Var)]) -> Vec<Collapse> {
        let mut collapses = Vec::new();
        for (metric, flag) in metrics.iter().filter(|(metric, _)| metric.risk == Some(Risk::StopsSeries)) {
            let meaning = "The crafter can't go on, with too little made.".into();
            let outcome = Outcome { name: metric.name.clone(), kind: Kind::Disaster, meaning };
            if self.procedure.code_of(&outcome.name).is_none() {
                self.outcome(outcome.clone());
            }
            let lasts_if = self.carry.slept_off.clone().filter(|(own, _)| own == flag).map(|(_, lasts_if)| lasts_if);
            collapses.push(Collapse { flag: *flag, outcome, lasts_if });
        }
        collapses
    }

    /// Makes a total of each metric, and gives the statements that add one attempt to them.
    fn totalling(&mut self, metrics: Vec<(Metric, Var)>, disasters: Var, schedule: &mut Option<Schedule>) -> Vec<Stmt> {
        let mut totalling = Vec::new();
        let mut harm = Expr::from(disasters);
        for (metric, own) in metrics {
            let is_risk = metric.risk.is_some();
            let is_listed = metric.spent || is_risk;
            let mut total = self.total(Metric { is_users: metric.is_users && is_listed, ..metric }, is_listed);
            if self.carry.slept_off.as_ref().is_some_and(|(collapse, _)| *collapse == own) {
                // The metric says whether there was any collapse. Best play's ties go by how many there were.
                totalling.push(Stmt::Set(total, total.or(own.is_not(0))));
                total = self.procedure.variable(None);
            }
            totalling.push(Stmt::Set(total, total + own));
            if is_risk {
                harm = harm + total;
            }
            if !self.carry.holds(own) {
                self.procedure.totals.push((total, own));
            }
            match schedule.as_mut().filter(|schedule| schedule.own == own) {
                Some(Schedule { elapsed, can_lose_time: true, .. }) => {
                    totalling.push(Stmt::Set(*elapsed, *elapsed + own))
                }
                Some(schedule) => schedule.elapsed = total,
                None => {}
            }
        }
        self.procedure.harm = Some(harm);
        totalling
    }

    /// Leaves questions the inputs, the first attempt's sheet and what is carried.
    fn forget_attempt_names(&mut self) {
        self.procedure.scope.retain_variables(|var| self.carry.holds(var));
        for line in &self.procedure.sheet.lines {
            self.procedure.scope.bind(&line.name, Binding::Number(line.value));
        }
    }

    /// A sum that questions can read. One that isn't listed costs nothing until they do.
    fn total(&mut self, mut metric: Metric, is_listed: bool) -> Var {
        if self.procedure.metrics.iter().any(|(other, _)| other.name == metric.name) {
            metric.name = format!("total_{}", metric.name).into();
        }
        let var = self.procedure.variable(is_listed.then(|| format!("{} so far", metric.name)).as_deref());
        self.procedure.scope.bind(&metric.name, Binding::ReadOnly(var));
        if is_listed {
            self.procedure.metrics.push((metric, var));
        } else {
            self.procedure.unlisted.push((metric, var));
        }
        var
    }
}

impl Repetition<'_> {
    fn write(&self, b: &mut Builder, attempt: Stmt) {
        const ATTEMPTS_LEFT: [&str; 2] = ["attempt left", "attempts left"];
        b.start_carried();
        let round = |b: &mut Builder, stop: Label| self.round(b, attempt, stop);
        let is_too_short = self.schedule.is_some_and(|schedule| schedule.is_too_short);
        match if is_too_short { Some(0) } else { self.series.attempts } {
            Some(attempts) => b.repeat_counting(SiteId::BUILT_IN, attempts.into(), ATTEMPTS_LEFT, round),
            None => b.repeat_until_left(SiteId::BUILT_IN, limits::SERIES_ATTEMPTS as u32, round),
        }
        if self.series.goal.is_none() {
            b.end_if(self.has_made, &SUCCESS);
        }
        b.end(&SHORT);
    }

    /// One attempt, and all that happens before the next.
    fn round(&self, b: &mut Builder, attempt: Stmt, stop: Label) {
        if let Some(Schedule { limit, elapsed, room: Some(room), .. }) = self.schedule {
            // More time than an attempt can use would only tell states apart.
            b.set(room.left, (Expr::from(limit) - elapsed).at_most(room.most));
        }
        b.push(attempt);
        b.add(self.attempts, 1);
        b.procedure.body.extend_from_slice(&self.totalling);
        b.add(self.successes, self.ending.is_success.clone());
        b.set(self.has_made, self.has_made.or(self.ending.is_success.clone()));
        b.add(self.disasters, self.ending.is_disaster.clone());
        b.procedure.body.append(&mut b.carry.between);

        b.end_if(self.ending.is_unfinished.clone(), &UNFINISHED);
        if let Some(goal) = self.series.goal {
            b.end_if(self.successes.reaches(goal), &SUCCESS);
        }
        for collapse in &self.collapses {
            b.when(collapse.flag.is_not(0), |b| self.collapse(b, collapse));
        }
        if let Some(Schedule { limit, own, elapsed, room, .. }) = self.schedule {
            let was_cut_off = OUTCOME.is(0).and(room.is_some());
            b.leave_if((elapsed + own).exceeds(limit).or(was_cut_off), stop);
        }
        if let Some(holds) = &self.stop_when {
            b.leave_if(holds.clone(), stop);
        }
        if let Some(is_bedtime) = self.is_bedtime() {
            let goes_on = self.series.attempts.map_or(Expr::from(true), |most| self.attempts.is_under(most));
            b.when(is_bedtime.and(goes_on), |b| b.procedure.body.append(&mut b.carry.rest));
        }
    }

    fn collapse(&self, b: &mut Builder, collapse: &Collapse) {
        b.when(collapse.lasts_if.clone().unwrap_or(true.into()), |b| {
            // What was made is kept.
            b.end_if(self.has_made.and(self.series.goal.is_none()), &SUCCESS);
            b.end(&collapse.outcome);
        });
        if let (Some(Rest::Nightly(day)), Some(Schedule { elapsed, can_lose_time: true, .. })) =
            (self.series.rest, self.schedule)
        {
            let next_morning = (elapsed + (day - 1)) / day * day;
            b.set(elapsed, next_morning);
        }
    }

    /// The condition that a night's rest follows the attempt, if one ever does.
    fn is_bedtime(&self) -> Option<Expr> {
        match self.series.rest? {
            Rest::Every(every) => Some(self.attempts.modulo(every).is(0)),
            Rest::Nightly(day) => {
                let Schedule { own, elapsed, .. } = self.schedule?;
                let day_has_ended = (elapsed / day).exceeds((elapsed - own) / day);
                let flags = self.collapses.iter().filter(|collapse| collapse.lasts_if.is_some());
                Some(flags.fold(day_has_ended, |any, collapse| any.or(collapse.flag.is_not(0))))
            }
        }
    }
}

/// What a player looks at in any decision of a series, besides the attempts that are left.
fn sights(series: &Series, successes: Var, schedule: Option<Schedule>) -> Vec<Sight> {
    let mut sights = Vec::new();
    if let Some(goal) = series.goal {
        sights.push(Sight::of(Expr::from(goal) - successes, ["more item to make", "more items to make"]));
    }
    if let Some(Schedule { limit, own, elapsed, .. }) = schedule {
        sights.push(Sight { wording: Wording::Named("time left".into()), value: Expr::from(limit) - elapsed - own });
    }
    sights
}

fn outcomes(series: &Series) -> Vec<Outcome> {
    let success = match series.goal {
        Some(goal) if goal > 1 => format!("{goal} attempts succeed."),
        _ => "At least one attempt succeeds.".into(),
    };
    let unfinished = match series.attempts {
        Some(_) => UNFINISHED.meaning,
        None => {
            format!("Time was left after {} attempts, or a loop never ended.", grouped(limits::SERIES_ATTEMPTS)).into()
        }
    };
    vec![Outcome { meaning: success.into(), ..SUCCESS }, Outcome { meaning: unfinished, ..UNFINISHED }, SHORT]
}
