//! Finds which variables still matter at each statement, and drops the statements that don't.

use std::marker::PhantomData;

use foldhash::HashMap;

use super::address;
use crate::program::stmt::{Chance, Draw, Label, Roll, Stmt};

/// Variables, by index.
pub type VarSet = fixedbitset::FixedBitSet;

/// Whether a user's statement that might fault is kept even when nothing reads its result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Faults {
    Kept,
    Dropped,
}

#[derive(Default)]
struct Facts {
    before: VarSet,
    after: VarSet,
    matters: bool,
}

/// The variables whose values will be read, around each statement that matters.
pub struct Liveness<'a> {
    facts: HashMap<usize, Facts>,
    /// What is live at the start.
    pub entry: VarSet,
    /// Whether a statement matters only because it might fault.
    pub kept_for_faults: bool,
    faults: Faults,
    exits: Vec<(Label, VarSet)>,
    unsettled: bool,
    statements: PhantomData<&'a Stmt>,
}

impl<'a> Liveness<'a> {
    /// `end` is live after the body, and `exit` says what is live for those that leave it.
    pub fn of(body: &'a [Stmt], end: &VarSet, exit: (Label, &VarSet), faults: Faults) -> Self {
        let mut liveness = Self {
            facts: HashMap::default(),
            entry: VarSet::new(),
            kept_for_faults: false,
            faults,
            exits: vec![(exit.0, exit.1.clone())],
            unsettled: true,
            statements: PhantomData,
        };
        // Each pass starts every loop from what the last pass found, so nested loops settle together.
        while std::mem::take(&mut liveness.unsettled) {
            let mut live = end.clone();
            liveness.kept_for_faults = false;
            liveness.list(body, &mut live);
            liveness.entry = live;
        }
        liveness
    }

    pub fn matters(&self, stmt: &Stmt) -> bool {
        self.facts[&address(stmt)].matters
    }

    /// For a loop, what is live at the start of each round.
    pub fn before(&self, stmt: &Stmt) -> &VarSet {
        &self.facts[&address(stmt)].before
    }

    /// For a `Leave`, what is live where it goes.
    pub fn after(&self, stmt: &Stmt) -> &VarSet {
        &self.facts[&address(stmt)].after
    }

    fn list(&mut self, body: &[Stmt], live: &mut VarSet) -> bool {
        body.iter().rev().fold(false, |matters, stmt| matters | self.statement(stmt, live))
    }

    fn statement(&mut self, stmt: &Stmt, live: &mut VarSet) -> bool {
        let mut facts = self.facts.remove(&address(stmt)).unwrap_or_default();
        if let Stmt::Leave(label) = stmt
            && let Some((_, there)) = self.exits.iter().rfind(|(open, _)| open == label)
        {
            live.clone_from(there);
        }
        facts.after.clone_from(live);
        let has_effect = match stmt {
            Stmt::Set(..) | Stmt::Draw(_) | Stmt::Choose(_) => {
                let is_read = stmt.targets().iter().any(|var| live.contains(var.index()));
                stmt.targets().iter().for_each(|var| live.remove(var.index()));
                is_read
            }
            Stmt::If(_, yes, no) => {
                let mut otherwise = live.clone();
                let matters = self.list(yes, live) | self.list(no, &mut otherwise);
                live.union_with(&otherwise);
                matters
            }
            Stmt::Block(label, body) => {
                self.exits.push((*label, live.clone()));
                let matters = self.list(body, live);
                self.exits.pop();
                matters
            }
            Stmt::Leave(_) => true,
            Stmt::Loop(repeat) => {
                live.union_with(&facts.before);
                let head = live.clone();
                let matters = self.list(&repeat.body, live);
                self.unsettled |= !live.is_subset(&head);
                live.union_with(&head);
                matters
            }
            Stmt::Scene(_, body) => self.list(body, live),
        };
        let for_faults = !has_effect && self.faults == Faults::Kept && stmt.might_fault();
        self.kept_for_faults |= for_faults;
        facts.matters = has_effect || for_faults;
        if facts.matters {
            stmt.expressions().iter().for_each(|expr| expr.each_var(&mut |var| live.insert(var.index())));
        }
        facts.before.clone_from(live);
        let matters = facts.matters;
        self.facts.insert(address(stmt), facts);
        matters
    }

    /// The statements that matter.
    pub(super) fn prune(&self, body: &[Stmt]) -> Vec<Stmt> {
        let pruned = |stmt: &Stmt| match stmt {
            Stmt::Draw(draw) => Stmt::Draw(Box::new(without_unread_parts(draw, self.after(stmt)))),
            _ => stmt.with_bodies(|inner| self.prune(inner)),
        };
        body.iter().filter(|stmt| self.matters(stmt)).map(pruned).collect()
    }
}

fn without_unread_parts(draw: &Draw, live: &VarSet) -> Draw {
    let mut draw = draw.clone();
    if let Chance::Roll(Roll { parts, .. }) = &mut draw.chance {
        // A roll that is made only because it might fault keeps its first part.
        let is_unread = !draw.into.iter().any(|var| live.contains(var.index()));
        let read = parts.iter().zip(&draw.into).filter(|(_, var)| is_unread || live.contains(var.index()));
        (*parts, draw.into) = read.take(if is_unread { 1 } else { usize::MAX }).unzip();
    }
    draw
}
