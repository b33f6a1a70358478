//! Refuses a house rule that sets something to no purpose, and finds the step where it would work.
//!
//! There are two such slips: the game overwrites the value before anything has read it, or the game has already
//! acted on it, so that only the figure reported would change. Drain that comes too late to fill a box is the worst of
//! these, since it is a price that nobody pays. It stands only if the rule fills as many boxes itself.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::problem::Problem;
use crate::procedure::{Binding, Builder, HouseRule, Timing};
use crate::program::{Label, Op, Scene, Stmt, Var};
use crate::terms::{Kind, Role};
use crate::words::listed;

/// What can become of a variable's value, on the paths from some point.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Fate<'a> {
    /// Something reads it, or a rule replaces it, which is the rule's own business.
    is_read: bool,
    /// The game itself reads it, or a rule replaces it.
    is_acted_on: bool,
    /// It lasts until the attempt succeeds.
    is_kept: bool,
    /// It lasts until the game ends the attempt early.
    ends_early: bool,
    /// It lasts until a house rule ends the attempt.
    ends_by_rule: bool,
    /// The game overwrites it, in this step if in any.
    lost_in: Option<Option<&'a str>>,
}

impl Fate<'_> {
    fn or(self, other: Self) -> Self {
        Self {
            is_read: self.is_read || other.is_read,
            is_acted_on: self.is_acted_on || other.is_acted_on,
            is_kept: self.is_kept || other.is_kept,
            ends_early: self.ends_early || other.ends_early,
            ends_by_rule: self.ends_by_rule || other.ends_by_rule,
            lost_in: self.lost_in.or(other.lost_in),
        }
    }
}

/// Whose statements these are.
#[derive(Clone, Copy)]
enum Author<'a> {
    /// The game's, in this step.
    Game(Option<&'a str>),
    /// The house rule's at this position in the list.
    Rule(usize),
    /// The game's, but following from a rule's change.
    Consequence,
}

/// A point at which the variable's fate is noted.
#[derive(Clone, Copy)]
enum Point<'a> {
    Hook(Timing, &'a str),
    /// The start of one firing of a rule.
    Firing,
    /// Just after the rule at this position sets the variable, with whether it changes a monitor by as much.
    Setting {
        rule: usize,
        fills_boxes: bool,
    },
}

/// Follows one variable backwards through an attempt.
struct Tracer<'a> {
    var: Var,
    /// What the game fills by that much, if the variable is a harm that the crafter takes.
    monitors: &'a [Var],
    exit: Label,
    open: Vec<(Label, Fate<'a>)>,
    /// The fate at the start of each loop's round, by the loop's address, as the last pass found it.
    rounds: HashMap<usize, Fate<'a>>,
    is_settled: bool,
    points: Vec<(Point<'a>, Fate<'a>)>,
}

fn reads(stmt: &Stmt, test: impl Fn(Var) -> bool) -> bool {
    let mut found = false;
    stmt.expressions().iter().for_each(|expr| expr.each_var(&mut |var| found |= test(var)));
    found
}

impl<'a> Tracer<'a> {
    /// The points in the order that they are written.
    fn trace(var: Var, monitors: &'a [Var], body: &'a [Stmt], exit: Label) -> Vec<(Point<'a>, Fate<'a>)> {
        let (open, rounds, points) = Default::default();
        let mut tracer = Self { var, monitors, exit, open, rounds, is_settled: false, points };
        while !std::mem::replace(&mut tracer.is_settled, true) {
            tracer.points.clear();
            tracer.list(body, Fate { is_kept: true, ..Fate::default() }, Author::Game(None));
        }
        tracer.points.reverse();
        tracer.points
    }

    fn list(&mut self, body: &'a [Stmt], after: Fate<'a>, author: Author<'a>) -> Fate<'a> {
        body.iter().rev().fold(after, |after, stmt| self.statement(stmt, body, after, author))
    }

    fn statement(&mut self, stmt: &'a Stmt, beside: &[Stmt], after: Fate<'a>, author: Author<'a>) -> Fate<'a> {
        let is_read = reads(stmt, |var| var == self.var);
        let before = match stmt {
            Stmt::Set(..) | Stmt::Draw(_) | Stmt::Choose(_) if stmt.targets().contains(&self.var) => {
                if let Author::Rule(rule) = author {
                    let fills_boxes = changes_alike(beside, self.monitors, stmt);
                    self.points.push((Point::Setting { rule, fills_boxes }, after));
                }
                return match author {
                    // Adding to a value passes it on.
                    _ if is_read => after,
                    Author::Game(step) => Fate { lost_in: Some(step), ..Fate::default() },
                    _ => Fate { is_read: true, is_acted_on: true, ..Fate::default() },
                };
            }
            Stmt::If(_, yes, no) => self.list(no, after, author).or(self.list(yes, after, author)),
            Stmt::Block(label, body) => {
                self.open.push((*label, after));
                let before = self.list(body, after, author);
                self.open.pop();
                before
            }
            Stmt::Leave(label) if *label == self.exit => {
                let ends_by_rule = matches!(author, Author::Rule(_));
                Fate { ends_by_rule, ends_early: !ends_by_rule, ..Fate::default() }
            }
            Stmt::Leave(label) => self.open.iter().rfind(|(open, _)| open == label).map_or(after, |(_, fate)| *fate),
            Stmt::Loop(repeat) => {
                let address = std::ptr::from_ref(stmt).addr();
                let known = self.rounds.get(&address).copied().unwrap_or_default();
                let head = known.or(self.list(&repeat.body, known.or(after), author));
                self.is_settled &= head == known;
                self.rounds.insert(address, head);
                head
            }
            Stmt::Scene(Scene::Step(step), body) => {
                self.points.push((Point::Hook(Timing::After, step), after));
                let before = self.list(body, after, Author::Game(Some(step)));
                self.points.push((Point::Hook(Timing::Before, step), before));
                before
            }
            Stmt::Scene(Scene::HouseRule { index, .. }, body) => {
                let before = self.list(body, after, Author::Rule(*index));
                self.points.push((Point::Firing, before));
                before
            }
            Stmt::Scene(_, body) => self.list(body, after, Author::Consequence),
            _ => after,
        };
        let is_read_by_the_game = is_read && matches!(author, Author::Game(_));
        Fate { is_read: before.is_read || is_read, is_acted_on: before.is_acted_on || is_read_by_the_game, ..before }
    }
}

/// Whether every path through some statements changes one of these variables just as `model` changes its own.
fn changes_alike(body: &[Stmt], vars: &[Var], model: &Stmt) -> bool {
    let Stmt::Set(own, own_value) = model else { return false };
    // Setting a figure afresh goes with adding that much, or with setting another to the same.
    let (own_op, own_amount) = own_value.step_of(*own).unwrap_or((Op::Add, own_value));
    body.iter().any(|stmt| match stmt {
        Stmt::Set(var, value) if vars.contains(var) => {
            let is_same_step =
                value.step_of(*var).is_some_and(|(op, amount)| op == own_op && amount.is_like(own_amount));
            is_same_step || value.is_like(own_value)
        }
        Stmt::If(_, yes, no) => changes_alike(yes, vars, model) && changes_alike(no, vars, model),
        _ => false,
    })
}

/// The game's own statements, without those of house rules.
fn games_own<'a>(body: &'a [Stmt], found: &mut Vec<&'a Stmt>) {
    for stmt in body.iter().filter(|stmt| !matches!(stmt, Stmt::Scene(Scene::HouseRule { .. }, _))) {
        found.push(stmt);
        stmt.bodies().into_iter().for_each(|inner| games_own(inner, found));
    }
}

/// What the game does with a variable that a rule sets.
struct Use<'a> {
    name: &'a str,
    /// Whether other things depend on it, so that changing it afterwards leaves them behind.
    is_acted_on: bool,
    /// Whether the steps set it, or only read it as they do a pool.
    is_set_by_steps: bool,
    /// The other names that are worked out from it.
    followers: Vec<&'a str>,
    /// If it is the drain, those of them that are carried: the monitors that it fills.
    monitors: Vec<(&'a str, Var)>,
}

impl Use<'_> {
    /// Whether a change counts where the variable has this fate.
    fn counts_with(&self, fate: &Fate) -> bool {
        if self.monitors.is_empty() { fate.is_read || fate.is_kept && !self.is_acted_on } else { fate.is_acted_on }
    }
}

impl Builder<'_> {
    /// Notes a problem for each statement of a house rule that can't do what it says.
    pub(super) fn refuse_idle_rules(&mut self) {
        let mut game = Vec::new();
        games_own(&self.procedure.body, &mut game);
        let mut problems = Vec::new();
        let assigned: indexmap::IndexSet<&str> = self.rules.iter().flat_map(|rule| rule.script.assigned()).collect();
        for &name in &assigned {
            let Some(&Binding::Variable(var)) = self.procedure.scope.get(name) else { continue };
            if !game.iter().any(|stmt| stmt.targets().contains(&var) || reads(stmt, |read| read == var)) {
                continue;
            }
            let usage = self.use_of(name, var, &game);
            let monitors: Vec<Var> = usage.monitors.iter().map(|(_, monitor)| *monitor).collect();
            let points = Tracer::trace(var, &monitors, &self.procedure.body, self.procedure.exit);
            // A statement is idle only if it is so in every pass of its step.
            let (mut verdicts, mut ordinal) = (IndexMap::<(usize, usize), Option<Problem>>::new(), 0);
            for (at, &(point, fate)) in points.iter().enumerate() {
                match point {
                    Point::Firing => ordinal = 0,
                    Point::Setting { rule, fills_boxes } => {
                        let problem = self.fault_with(&self.rules[rule], &usage, fate, fills_boxes).map(|message| {
                            let problem = self.rules[rule].script.problem_setting(name, ordinal, message);
                            problem.remedy(remedy(&usage, &points, at))
                        });
                        let verdict = verdicts.entry((rule, ordinal)).or_insert(problem.clone());
                        *verdict = verdict.take().filter(|_| problem.is_some());
                        ordinal += 1;
                    }
                    Point::Hook(..) => {}
                }
            }
            problems.extend(verdicts.into_values().flatten());
        }
        problems.into_iter().for_each(|problem| self.problems.add(problem));
    }

    fn use_of<'a>(&'a self, name: &'a str, var: Var, game: &[&Stmt]) -> Use<'a> {
        let mut following = HashSet::from_iter([var]);
        while let Some(stmt) = game.iter().find(|stmt| {
            reads(stmt, |read| following.contains(&read)) && stmt.targets().iter().any(|set| !following.contains(set))
        }) {
            following.extend(stmt.targets());
        }
        let followers =
            self.procedure.scope.variables().filter(|(_, other)| *other != var && following.contains(other));
        let followers: Vec<(&str, Var)> = followers.collect();
        let is_drain = self.procedure.role(Role::Drain).is_some_and(|(metric, own)| *own == var && !metric.is_points);
        let is_a_monitor = |(name, var): &(&str, Var)| {
            is_drain && self.carry.holds(*var) && self.procedure.unlisted().any(|metric| metric.name == *name)
        };
        let monitors = followers.iter().copied().filter(is_a_monitor).collect();
        let followers: Vec<&str> = followers.into_iter().map(|(name, _)| name).collect();
        let is_acted_on = match self.procedure.metrics.iter().find(|(_, own)| *own == var) {
            // More time can be spent at any point.
            Some((metric, _)) => !followers.is_empty() && metric.role != Some(Role::Time),
            None => !self.carry.passes_on(var) && game.iter().any(|stmt| reads(stmt, |read| read == var)),
        };
        let sets = |stmt: &Stmt| stmt.targets().contains(&var);
        let mut steps = Vec::new();
        for stmt in game.iter().filter(|stmt| matches!(stmt, Stmt::Scene(Scene::Step(_), _))) {
            games_own(std::slice::from_ref(stmt), &mut steps);
        }
        Use { name, is_acted_on, is_set_by_steps: steps.into_iter().any(sets), followers, monitors }
    }

    /// Why it is no use for this rule to set a variable that has this fate.
    fn fault_with(&self, rule: &HouseRule, usage: &Use, fate: Fate, fills_boxes: bool) -> Option<String> {
        let Use { name, .. } = usage;
        let is_overwritten = fate.lost_in.is_some() && !fate.is_kept;
        if !usage.monitors.is_empty() && !fate.is_acted_on && !is_overwritten {
            return (!fills_boxes)
                .then(|| format!("this changes the figure for `{name}`, but no box is filled or cleared"));
        }
        let is_part_of_an_ending = fate == Fate { ends_by_rule: true, ..Fate::default() };
        if fate.is_read || is_part_of_an_ending {
            return None;
        }
        let endings = self.procedure.outcomes.iter().map(|outcome| &*outcome.name);
        let mut endings = endings.chain(Kind::ALL.map(Kind::name)).chain(["outcome"]);
        let is_for_an_ending = fate.ends_early && endings.any(|ending| rule.script.reads(ending));
        // With other inputs, a step that repeats would read its pool again.
        let may_come_again =
            !usage.is_set_by_steps && self.steps.iter().any(|step| step.name == rule.step && step.repeats);
        // A rule may correct a metric if it sees to what follows from it too.
        let is_a_correction = self.procedure.metrics.iter().any(|(metric, _)| metric.name == *name)
            && rule.script.assigned().any(|other| usage.followers.contains(&other));
        match fate.lost_in {
            Some(step) if !fate.is_kept => (!is_for_an_ending).then(|| {
                let culprit = step.map_or("the procedure".into(), |step| format!("the step `{step}`"));
                format!("this has no effect, because {culprit} sets `{name}` afresh later on")
            }),
            _ => (usage.is_acted_on && !may_come_again && !is_a_correction).then(|| {
                format!("the game has acted on `{name}` by now, so this would change only the figure reported")
            }),
        }
    }
}

/// Names the nearest hook at which a change would count, for the statement at this one of the points.
fn remedy(usage: &Use, points: &[(Point, Fate)], at: usize) -> String {
    let ((earlier, later), (_, fate)) = (points.split_at(at), points[at]);
    let works = |(point, fate): &(Point, Fate)| match point {
        Point::Hook(timing, step) if usage.counts_with(fate) => Some(format!("{} = \"{step}\"", timing.key())),
        _ => None,
    };
    let later =
        later.iter().filter(|(point, _)| fate.lost_in.is_some() && matches!(point, Point::Hook(Timing::After, _)));
    let followers = listed(usage.followers.iter().map(|name| format!("`{name}`")), "or");
    let alternative = format!("change what follows from it: {followers}");
    let monitors = listed(usage.monitors.iter().map(|(name, _)| format!("`{name}`")), "or");
    match later.chain(earlier.iter().rev()).find_map(works) {
        Some(hook) if !monitors.is_empty() => {
            format!("attach the rule with `{hook}`, or change {monitors} by the same amount beside it")
        }
        Some(hook) => format!("attach the rule with `{hook}`"),
        None if usage.followers.is_empty() => "replace the step, with `instead_of`".into(),
        None => format!("one step both sets and uses it, so {alternative}"),
    }
}
