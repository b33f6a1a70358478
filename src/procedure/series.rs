//! Repeats any attempt: one wrapper around its finished procedure, house rules included.

use super::{
    Binding, Builder, Expr, Kind, Metric, OUTCOME, Operand, Outcome, Role, SUCCESS, Scene, Stmt, UNFINISHED, Var,
};

/// The `[series]` of a scenario.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Series {
    pub attempts: i32,
    pub goal: Option<i32>,
    pub time_limit: Option<i32>,
    pub rest_every: Option<i32>,
}

const SHORT: Outcome = Outcome::new("short", Kind::Failure, "Attempts or time run out with too few successes.");
const KNOCKED_OUT: Outcome = Outcome::new("knocked_out", Kind::Disaster, "The crafter collapses before it is done.");

const ATTEMPTS: Metric = Metric::new("attempts", "attempts", "Attempts made.").spent();
const SUCCESSES: Metric =
    Metric::new("successes", "successes", "Attempts that succeeded in time.").playing(Role::Potency).over_all_trials();
const DISASTERS: Metric = Metric::new("disasters", "attempts", "Attempts that ended in a disaster.");

/// What passes from each attempt to the next.
#[derive(Default)]
pub(super) struct Carry {
    pub inputs: Vec<(Var, i32)>,
    between: Vec<Stmt>,
    rest: Vec<Stmt>,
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

    pub(super) fn start_carried(&mut self) {
        let starts = self.carry.inputs.iter().map(|&(var, start)| Stmt::Set(var, start.into()));
        self.procedure.body.splice(0..0, starts);
    }

    pub(super) fn wrap_in(&mut self, series: &Series) {
        let attempt = self.one_attempt();
        let succeeded = self.procedure.ended_as(Kind::Success);
        let disaster = self.procedure.ended_as(Kind::Disaster);
        let unfinished = OUTCOME.is(self.procedure.code_of(&UNFINISHED.name).unwrap_or_default());
        let time_taken = self.procedure.role(Role::Time).map(|(_, var)| *var);
        let metrics = std::mem::take(&mut self.procedure.metrics);
        let knocked_out = metrics.iter().find(|(metric, _)| metric.name == KNOCKED_OUT.name).map(|(_, var)| *var);

        self.forget_attempt_names();
        self.procedure.exit = self.procedure.label();
        self.ending = self.procedure.exit;
        let success = Outcome { meaning: success_meaning(series).into(), ..SUCCESS };
        self.procedure.outcomes = vec![success, UNFINISHED, SHORT];
        self.procedure.outcomes.extend(knocked_out.map(|_| KNOCKED_OUT));
        let [attempts, successes, disasters] = [ATTEMPTS, SUCCESSES, DISASTERS].map(|metric| self.total(metric));
        let spent = metrics.into_iter().filter(|(metric, _)| metric.spent);
        let totals: Vec<(Var, Var)> = spent.map(|(metric, var)| (self.total(metric), var)).collect();
        let clock = series.time_limit.zip(totals.iter().find(|(_, var)| Some(*var) == time_taken).copied());

        self.start_carried();
        self.repeat_times(series.attempts, |b, stop| {
            b.push(attempt);
            b.add(attempts, 1);
            totals.iter().for_each(|&(total, var)| b.add(total, var));
            let in_time = clock.map_or(Expr::from(true), |(limit, (total, _))| Expr::from(limit).reaches(total));
            b.add(successes, succeeded.and(in_time));
            b.add(disasters, disaster);

            b.end_if(unfinished, &UNFINISHED);
            series.goal.inspect(|&goal| b.end_if(successes.reaches(goal), &SUCCESS));
            knocked_out.inspect(|flag| b.end_if(flag.is_not(0), &KNOCKED_OUT));
            clock.inspect(|&(limit, (total, last))| b.leave_if((total + last).exceeds(limit), stop));

            b.procedure.body.append(&mut b.carry.between);
            if let Some(every) = series.rest_every {
                b.when(attempts.modulo(every).is(0), |b| b.procedure.body.append(&mut b.carry.rest));
            }
        });
        if series.goal.is_none() {
            self.end_if(successes.exceeds(0), &SUCCESS);
        }
        self.end(&SHORT);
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
        self.procedure.names.retain(|_, binding| match binding {
            Binding::Variable(var) | Binding::ReadOnly(var) => carried.iter().any(|(input, _)| input == var),
            _ => true,
        });
        for line in &self.procedure.sheet.lines {
            self.procedure.names.insert(line.name.to_owned(), Binding::Number(line.value));
        }
    }

    fn total(&mut self, mut metric: Metric) -> Var {
        if self.procedure.metrics.iter().any(|(other, _)| other.name == metric.name) {
            metric.name = format!("total_{}", metric.name).into();
        }
        let var = self.procedure.variable(Some(&format!("{} so far", metric.name)));
        self.bind(&metric.name, Binding::ReadOnly(var));
        self.procedure.metrics.push((metric, var));
        var
    }
}

fn success_meaning(series: &Series) -> String {
    match series.goal {
        Some(goal) if goal > 1 => format!("{goal} attempts succeed."),
        _ => "At least one attempt succeeds.".into(),
    }
}
