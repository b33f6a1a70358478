//! Finds a loop's totals: the variables that it only adds to, and so whose values make no difference to what it does.

use smallvec::smallvec;

use crate::program::passes::VarSet;
use crate::program::{Expr, Loop, SiteId, Stmt, Var, walk};

#[derive(Clone, Copy)]
pub struct Total {
    pub var: Var,
    /// What to blame if it overflows.
    pub site: SiteId,
}

/// Those among the variables that are live at the start of its rounds.
pub fn of(repeat: &Loop, live: &VarSet) -> Vec<Total> {
    let (mut totals, mut used) = (Vec::<Total>::new(), VarSet::with_capacity(live.len()));
    walk(&repeat.body, &mut |stmt| {
        let read = match stmt {
            Stmt::Set(var, sum @ Expr::Binary(_, _, site)) if let Some((_, step)) = sum.step_of(*var) => {
                let is_new = totals.iter().all(|total| total.var != *var);
                totals.extend(is_new.then_some(Total { var: *var, site: site.unwrap_or(SiteId::BUILT_IN) }));
                smallvec![step]
            }
            _ => {
                used.extend(stmt.targets().iter().map(|var| var.index()));
                stmt.expressions()
            }
        };
        read.iter().for_each(|expr| expr.each_var(&mut |var| used.grow_and_insert(var.index())));
    });
    totals.retain(|total| live.contains(total.var.index()) && !used.contains(total.var.index()));
    totals
}
