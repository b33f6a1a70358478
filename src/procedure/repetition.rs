//! Repeats any attempt: one wrapper around its finished procedure, house rules included.

use super::stmt::each_choice;
use super::{
    Binding, Builder, Expr, Kind, Metric, OUTCOME, Operand, Outcome, Rest, Risk, Role, SUCCESS, SUCCESSES, Scene,
    Series, Sight, Stmt, UNFINISHED, Var, Wording,
};
use crate::limits;
use crate::problem::Result;
use crate::words::grouped;

const SHORT: Outcome = Outcome::new("short", Kind::Failure, "The series stops with too few successes.");

const ATTEMPTS: Metric = Metric::new("attempts", "attempts", "Attempts made.").spent();
const DISASTERS: Metric =
    Metric::new("disasters", "attempts", "Attempts that ended in a disaster.").risking(Risk::Disasters);

impl Builder<'_> {
    /// Says what happens to the carried inputs after every attempt of a series.
    pub fn between_attempts(&mut self, write: impl FnOnce(&mut Self)) {
        self.carry.between = self.nested(write);
    }

    /// Says what a night's rest does to the carried inputs.
    pub fn on_rest(&mut self, write: impl FnOnce(&mut Self)) {
        self.carry.rest = self.nested(write);
    }

    pub(super) fn start_carried(&mut self) {
        let starts = self.carry.inputs.iter().map(|&(var, start)| Stmt::Set(var, start.into()));
        self.procedure.body.splice(0..0, starts);
    }

    pub(super) fn wrap_in(&mut self, series: &Series) -> Result<()> {
        let mut attempt = self.one_attempt();
        let succeeded = self.procedure.ended_as(Kind::Success);
        let disaster = self.procedure.ended_as(Kind::Disaster);
        let unfinished = OUTCOME.is(self.procedure.code_of(&UNFINISHED.name).unwrap_or_default());
        let time_taken = self.procedure.role(Role::Time).map(|(_, var)| *var);
        let mut metrics = std::mem::take(&mut self.procedure.metrics);
        let is_carried = |var: Var| self.carry.inputs.iter().any(|(input, _)| *input == var);
        let others: Vec<_> = self.procedure.unlisted.extract_if(.., |(_, var)| !is_carried(*var)).collect();
        let others: Vec<_> =
            others.into_iter().filter(|(_, var)| metrics.iter().all(|(_, listed)| listed != var)).collect();
        metrics.extend(others);

        self.forget_attempt_names();
        self.procedure.exit = self.procedure.label();
        self.ending = self.procedure.exit;
        self.procedure.outcomes = outcomes(series);
        let collapses = metrics.iter().filter(|(metric, _)| metric.risk == Some(Risk::StopsSeries));
        let collapses: Vec<(Outcome, Var)> = collapses.map(|(metric, var)| (self.collapse(metric), *var)).collect();
        let [attempts, successes, disasters] = [ATTEMPTS, SUCCESSES, DISASTERS].map(|metric| self.total(metric, true));
        let total = |(metric, var): (Metric, Var)| {
            let is_listed = metric.spent || metric.risk.is_some();
            (self.total(Metric { is_users: metric.is_users && is_listed, ..metric }, is_listed), var)
        };
        let totals: Vec<(Var, Var)> = metrics.into_iter().map(total).collect();
        let clock = totals.iter().find(|(_, var)| Some(*var) == time_taken).copied();
        let limit = series.time_limit.zip(clock);
        let is_fresh = |(_, var): &&(Var, Var)| self.carry.inputs.iter().all(|(input, _)| input != var);
        self.procedure.totals = totals.iter().filter(is_fresh).copied().collect();
        let needed = series
            .goal
            .map(|goal| Sight::of(Expr::from(goal) - successes, ["more item to make", "more items to make"]));
        let time_left = limit.map(|(limit, (total, own))| Sight {
            wording: Wording::Named("time left".into()),
            value: Expr::from(limit) - total - own,
        });
        each_choice(std::slice::from_mut(&mut attempt), &mut |choice| {
            choice.sights.extend(needed.iter().chain(&time_left).cloned())
        });
        let stop_when = series.stop_when.as_ref().map(|test| self.condition(test)).transpose()?;

        // With no goal, nothing else reads the successes, so the solver need not tell states apart by them.
        let has_made = self.procedure.variable(None);
        self.start_carried();
        let rounds = series.attempts.map(|_| ["attempt left", "attempts left"]);
        self.repeat_at(
            super::SiteId::BUILT_IN,
            Some(series.attempts.unwrap_or(limits::SERIES_ATTEMPTS).into()),
            rounds,
            |b, stop| {
                b.push(attempt);
                b.add(attempts, 1);
                totals.iter().for_each(|&(total, var)| b.add(total, var));
                let in_time = limit.map_or(Expr::from(true), |(limit, (total, _))| Expr::from(limit).reaches(total));
                b.add(successes, succeeded.clone().and(in_time.clone()));
                b.push(Stmt::Set(has_made, has_made.or(succeeded.and(in_time))));
                b.add(disasters, disaster);
                b.procedure.body.append(&mut b.carry.between);
                b.end_if(unfinished, &UNFINISHED);
                series.goal.inspect(|&goal| b.end_if(successes.reaches(goal), &SUCCESS));
                for (outcome, flag) in &collapses {
                    b.when(flag.is_not(0), |b| {
                        // What was made is kept.
                        b.end_if(has_made.and(series.goal.is_none()), &SUCCESS);
                        b.end(outcome);
                    });
                }
                limit.inspect(|&(limit, (total, last))| b.leave_if((total + last).exceeds(limit), stop));
                stop_when.into_iter().for_each(|holds| b.leave_if(holds, stop));
                if series.attempts.is_none() {
                    b.end_if(attempts.reaches(limits::SERIES_ATTEMPTS), &UNFINISHED);
                }
                let is_bedtime = match (series.rest, clock) {
                    (Some(Rest::Every(every)), _) => attempts.modulo(every).is(0),
                    (Some(Rest::Nightly(day)), Some((total, last))) => (total / day).exceeds((total - last) / day),
                    _ => return,
                };
                let goes_on = series.attempts.map_or(Expr::from(true), |most| attempts.is_under(most));
                b.when(is_bedtime.and(goes_on), |b| b.procedure.body.append(&mut b.carry.rest));
            },
        );
        if series.goal.is_none() {
            self.end_if(has_made, &SUCCESS);
        }
        self.end(&SHORT);
        Ok(())
    }

    /// The ending of a series that this metric has stopped short.
    fn collapse(&mut self, metric: &Metric) -> Outcome {
        let meaning = "The crafter can't go on, with too little made.".into();
        let outcome = Outcome { name: metric.name.clone(), kind: Kind::Disaster, meaning };
        if self.procedure.code_of(&outcome.name).is_none() {
            self.outcome(outcome.clone());
        }
        outcome
    }

    /// Takes the body so far as one attempt, in which everything but the carried inputs starts afresh.
    fn one_attempt(&mut self) -> Stmt {
        let carried = |var: &Var| self.carry.inputs.iter().any(|(input, _)| input == var);
        let fresh = (0..self.procedure.variables.len() as u32).map(Var).filter(|var| !carried(var));
        let mut attempt: Vec<Stmt> = fresh.map(|var| Stmt::Set(var, 0.into())).collect();
        attempt.push(Stmt::Block(self.procedure.exit, std::mem::take(&mut self.procedure.body)));
        Stmt::Scene(Scene::Attempt, attempt)
    }

    /// Leaves questions the inputs, the first attempt's sheet and what is carried.
    fn forget_attempt_names(&mut self) {
        let carried = &self.carry.inputs;
        self.procedure.scope.retain_variables(|var| carried.iter().any(|(input, _)| *input == var));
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
        if is_listed { &mut self.procedure.metrics } else { &mut self.procedure.unlisted }.push((metric, var));
        var
    }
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
