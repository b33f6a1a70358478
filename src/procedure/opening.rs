//! Plays a procedure as far as its first roll, so that a choice which its game refuses is known before any odds are.

use super::{Procedure, Site};
use crate::problem::Result;
use crate::program::{Fault, Label, Stmt};

/// Why the opening went no further.
enum Halt {
    /// It came to dice, a decision or a loop.
    Unknown,
    Left(Label),
    Fault(Fault),
}

fn play(body: &[Stmt], values: &mut [i32]) -> Result<(), Halt> {
    body.iter().try_for_each(|stmt| match stmt {
        Stmt::Set(var, expr) => expr.eval(values).map(|value| values[var.index()] = value).map_err(Halt::Fault),
        Stmt::If(condition, yes, no) => {
            play(if condition.eval(values).map_err(Halt::Fault)? != 0 { yes } else { no }, values)
        }
        Stmt::Block(label, body) => match play(body, values) {
            Err(Halt::Left(left)) if left == *label => Ok(()),
            played => played,
        },
        Stmt::Scene(_, body) => play(body, values),
        Stmt::Leave(label) => Err(Halt::Left(*label)),
        Stmt::Draw(_) | Stmt::Choose(_) | Stmt::Loop(_) => Err(Halt::Unknown),
    })
}

impl Procedure {
    pub(super) fn require_legal_opening(&self) -> Result<()> {
        let can_refuse = self.sites.iter().any(|site| matches!(site, Site::Reached(problem) if problem.is_refusal));
        match can_refuse.then(|| play(&self.body, &mut vec![0; self.variables.len()])) {
            Some(Err(Halt::Fault(fault))) => Err(self.explain(&fault).into()),
            _ => Ok(()),
        }
    }
}
