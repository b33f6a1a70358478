//! Stretches: the parts of a procedure for which best play may be worked out apart from the rest.
//!
//! How an attempt of a series is best played depends on the attempts that are left, though nothing within the attempt
//! reads that count. So a policy has two parts. On the way into a stretch, what lies outside picks one of the ways to
//! play it, and puts its number in a variable. Each decision within then reads that number, and what is at hand.

use foldhash::HashMap;

use crate::procedure::Procedure;
use crate::program::{
    Choice, Expr, Label, Length, Loop, Operand, ROUNDS, Scene, Sight, Stmt, Stretch, StretchKind, Var, each_choice,
};

/// How every open decision is made, as it follows from the variables.
#[derive(Clone, Default)]
pub struct Policy {
    /// By point, the option that is wanted. A point that has none takes its lowest.
    pub options: HashMap<usize, Expr>,
    /// For each stretch that is played in more ways than one, the number of the way.
    pub ways: HashMap<Stretch, Expr>,
}

impl Procedure {
    /// Marks each step, attempt and round that holds an open decision.
    pub fn mark_stretches(&mut self) {
        let body = std::mem::take(&mut self.body);
        self.body = self.marked(&body);
    }

    fn marked(&mut self, body: &[Stmt]) -> Vec<Stmt> {
        let mut out = Vec::new();
        for stmt in body {
            if !stmt.is_open() {
                out.push(stmt.clone());
                continue;
            }
            out.push(match stmt.with_bodies(|inner| self.marked(inner)) {
                step @ Stmt::Scene(Scene::Step(_), _) => self.stretch(StretchKind::Step, vec![step]),
                attempt @ Stmt::Scene(Scene::Attempt, _) => self.stretch(StretchKind::Attempt, vec![attempt]),
                Stmt::Loop(repeat) => {
                    let round = self.stretch(StretchKind::Round, repeat.body);
                    Stmt::Loop(Loop { body: vec![round], ..repeat })
                }
                other => other,
            });
        }
        out
    }

    fn stretch(&mut self, kind: StretchKind, body: Vec<Stmt>) -> Stmt {
        let way = self.variable(None);
        Stmt::Scene(Scene::Stretch(Stretch { kind, way }), body)
    }

    /// Closes every open decision.
    pub fn follow(&mut self, mut policy: Policy) {
        each_choice(&mut self.body, &mut |choice| {
            if choice.is_open {
                choice.is_open = false;
                choice.wanted = policy.options.remove(&choice.point).unwrap_or_else(|| choice.lowest.clone());
            }
        });
        self.body = with_ways_picked(&self.body, &mut policy);
    }

    /// Gives a loop without a set length a count of its rounds, so that best play can tell when the last is near.
    pub fn count_rounds_of(&mut self, wanted: Label) {
        let left = self.variable(None);
        let mut look_at_it = |choice: &mut Choice| choice.sights.push(Sight::of(left, ROUNDS));
        each_loop(&mut self.body, wanted, &mut |repeat| each_choice(&mut repeat.body, &mut look_at_it));
        let out_of_rounds = self.labels.fresh();
        self.body = with_rounds_counted(&self.body, wanted, left, out_of_rounds);
    }
}

/// Puts the choice of a way before each stretch that has several, and takes the marks away. Only such a step keeps its
/// mark, which tells the exact solver that the step is worth a table for each way.
fn with_ways_picked(body: &[Stmt], policy: &mut Policy) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body {
        match stmt.with_bodies(|inner| with_ways_picked(inner, policy)) {
            Stmt::Scene(Scene::Stretch(stretch), inner) => {
                let way = policy.ways.remove(&stretch);
                let keeps_its_mark = way.is_some() && stretch.kind == StretchKind::Step;
                out.extend(way.map(|way| Stmt::Set(stretch.way, way)));
                if keeps_its_mark {
                    out.push(Stmt::Scene(Scene::Stretch(stretch), inner));
                } else {
                    out.extend(inner);
                }
            }
            other => out.push(other),
        }
    }
    out
}

fn each_loop(body: &mut [Stmt], wanted: Label, see: &mut impl FnMut(&mut Loop)) {
    for stmt in body {
        match stmt {
            Stmt::Loop(repeat) if repeat.length == Length::Open(wanted) => see(repeat),
            _ => stmt.bodies_mut().into_iter().for_each(|inner| each_loop(inner, wanted, see)),
        }
    }
}

fn with_rounds_counted(body: &[Stmt], wanted: Label, left: Var, out_of_rounds: Label) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body {
        match stmt.with_bodies(|inner| with_rounds_counted(inner, wanted, left, out_of_rounds)) {
            Stmt::Loop(repeat) if repeat.length == Length::Open(wanted) => {
                out.extend(repeat.counted_in(left, out_of_rounds));
            }
            other => out.push(other),
        }
    }
    out
}

impl Loop {
    /// Statements that do what it does, with the rounds that are left kept in a variable. The label must be a new one.
    pub fn counted_in(mut self, left: Var, out_of_rounds: Label) -> [Stmt; 2] {
        let start = Stmt::Set(left, (self.rounds as i32).into());
        self.body.push(Stmt::Set(left, left - 1));
        self.body.push(Stmt::If(left.is_under(1), vec![Stmt::Leave(out_of_rounds)], Vec::new()));
        self.length = Length::Counted;
        [start, Stmt::Block(out_of_rounds, vec![Stmt::Loop(self)])]
    }
}
