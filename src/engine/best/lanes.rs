//! Moves many states at once from one station to the next, with a column for each variable.

use std::collections::BTreeMap;

use crate::engine::exact::plan::{Instruction, Plan};
use crate::engine::simulate::kernels::{self, Input};
use crate::engine::simulate::widely;
use crate::procedure::{Expr, Fault, SiteId, Var};

/// For each lane, -1 if it is active and 0 if it isn't.
type Mask = Vec<i32>;

/// What an expression comes to in every lane.
enum Worked {
    Const(i32),
    Var(Var),
    Own(Vec<i32>),
}

/// Turns a condition into the mask of the active lanes in which it is 0, and takes those from the active ones. Says
/// whether each mask has any.
#[inline(always)]
fn split(condition: &mut [i32], active: &mut [i32]) -> [i32; 2] {
    let (mut any_jumps, mut any_stays) = (0, 0);
    for (jumps, stays) in condition.iter_mut().zip(active) {
        *jumps = -i32::from(*jumps == 0) & *stays;
        *stays ^= *jumps;
        (any_jumps, any_stays) = (any_jumps | *jumps, any_stays | *stays);
    }
    [any_jumps, any_stays]
}

pub struct Lanes {
    pub columns: Vec<Vec<i32>>,
    /// How many are in use.
    pub count: usize,
    /// By variable, whether the last move set it.
    pub was_set: Vec<bool>,
    spare: Vec<Vec<i32>>,
    /// Whether a user's operation in the statement being run might have faulted.
    is_doubtful: bool,
}

impl Lanes {
    pub fn new(variables: usize) -> Self {
        Self {
            columns: vec![Vec::new(); variables],
            count: 0,
            was_set: vec![false; variables],
            spare: Vec::new(),
            is_doubtful: false,
        }
    }

    fn column(&mut self) -> Vec<i32> {
        let mut column = self.spare.pop().unwrap_or_default();
        column.resize(self.count, 0);
        column
    }

    fn input<'a>(&'a self, worked: &'a Worked) -> Input<'a> {
        match worked {
            Worked::Const(number) => Input::Const(*number),
            Worked::Var(var) => Input::Column(&self.columns[var.index()]),
            Worked::Own(column) => Input::Column(column),
        }
    }

    fn release(&mut self, worked: impl IntoIterator<Item = Worked>) {
        self.spare.extend(
            worked.into_iter().filter_map(|worked| if let Worked::Own(column) = worked { Some(column) } else { None }),
        );
    }

    fn owned(&mut self, worked: Worked) -> Vec<i32> {
        if let Worked::Own(column) = worked {
            return column;
        }
        let mut column = self.column();
        kernels::combine(self.input(&worked), Input::Const(0), &mut column, |number, _| number);
        column
    }

    /// Puts `yes` into the lanes of a column where the mask is set.
    fn blend(&self, mask: &[i32], yes: &Worked, into: &mut [i32]) {
        let pick = |to: &mut i32, is: i32, yes: i32| *to = yes & is | *to & !is;
        widely(
            #[inline(always)]
            || match self.input(yes) {
                Input::Const(yes) => {
                    for (to, &is) in into.iter_mut().zip(mask) {
                        pick(to, is, yes)
                    }
                }
                Input::Column(yes) => {
                    for ((to, &is), &yes) in into.iter_mut().zip(mask).zip(yes) {
                        pick(to, is, yes)
                    }
                }
            },
        )
    }

    fn work(&mut self, expr: &Expr) -> Worked {
        Worked::Own(match expr {
            Expr::Const(number) => return Worked::Const(*number),
            Expr::Var(var) => {
                self.columns[var.index()].resize(self.count, 0);
                return Worked::Var(*var);
            }
            Expr::Binary(op, pair, site) => {
                let (a, b, mut to) = (self.work(&pair[0]), self.work(&pair[1]), self.column());
                if site.is_some_and(|site| site != SiteId::BUILT_IN) {
                    self.is_doubtful |= kernels::might_fault(*op, self.input(&a), self.input(&b), &mut to);
                }
                widely(
                    #[inline(always)]
                    || kernels::binary(*op, self.input(&a), self.input(&b), &mut to),
                );
                self.release([a, b]);
                to
            }
            Expr::Select(parts) => {
                let [condition, yes, no] = parts.each_ref().map(|part| self.work(part));
                let (mut mask, mut to) = (self.owned(condition), self.owned(no));
                mask.iter_mut().for_each(|is| *is = -i32::from(*is != 0));
                self.blend(&mask, &yes, &mut to);
                self.release([Worked::Own(mask), yes]);
                to
            }
            Expr::Entry(list, position) => {
                let position = self.work(position);
                self.owned(position).into_iter().map(|position| list.at(position)).collect()
            }
        })
    }

    /// Works an expression out, and faults if any active lane does.
    fn checked(&mut self, expr: &Expr, active: &[i32]) -> Result<Worked, Fault> {
        let worked = self.work(expr);
        if std::mem::take(&mut self.is_doubtful) {
            let mut values = vec![0; self.columns.len()];
            for lane in (0..self.count).filter(|&lane| active[lane] != 0) {
                expr.each_var(&mut |var| values[var.index()] = self.columns[var.index()][lane]);
                expr.eval(&values)?;
            }
        }
        Ok(worked)
    }

    fn set(&mut self, var: Var, value: Worked, active: Option<&[i32]>) {
        let column = match active {
            None => self.owned(value),
            Some(_) if matches!(value, Worked::Var(same) if same == var) => return,
            Some(active) => {
                let mut column = std::mem::take(&mut self.columns[var.index()]);
                column.resize(self.count, 0);
                self.blend(active, &value, &mut column);
                self.release([value]);
                column
            }
        };
        let old = std::mem::replace(&mut self.columns[var.index()], column);
        self.spare.extend((old.capacity() > 0).then_some(old));
        self.was_set[var.index()] = true;
    }

    /// Runs the code from a position. `stop` hears of the lanes that come to each station.
    pub fn advance(
        &mut self,
        plan: &Plan,
        mut at: usize,
        mut stop: impl FnMut(usize, &mut Self, &[i32]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        // Code only jumps forward between stations, so the lanes that jump can wait for the others.
        let (mut active, mut waiting, mut are_all) = (self.column(), BTreeMap::<usize, Mask>::new(), true);
        active.fill(-1);
        self.was_set.fill(false);
        loop {
            let (jump, goes_on) = match &plan.code[at] {
                Instruction::Set(var, expr) => {
                    let value = self.checked(expr, &active)?;
                    self.set(*var, value, (!are_all).then_some(&active));
                    (None, true)
                }
                Instruction::Unless(condition, mark) => {
                    let holds = self.checked(condition, &active)?;
                    let mut jumping = self.owned(holds);
                    let any = widely(
                        #[inline(always)]
                        || split(&mut jumping, &mut active),
                    );
                    (
                        if any[0] != 0 {
                            Some((*mark, jumping))
                        } else {
                            self.spare.push(jumping);
                            None
                        },
                        any[1] != 0,
                    )
                }
                Instruction::Go(mark) => (Some((*mark, std::mem::take(&mut active))), false),
                Instruction::Stop(station) => stop(*station, self, &active).map(|()| (None, false))?,
            };
            if let Some((mark, lanes)) = jump {
                are_all &= !goes_on;
                match waiting.get_mut(&plan.marks[mark]) {
                    Some(others) => self.join(others, lanes),
                    None => drop(waiting.insert(plan.marks[mark], lanes)),
                }
            }
            at += 1;
            if !goes_on {
                self.spare.extend((active.capacity() > 0).then_some(active));
                let Some(next) = waiting.pop_first() else { return Ok(()) };
                (at, active) = next;
            } else if let Some(others) = waiting.remove(&at) {
                self.join(&mut active, others);
                are_all = waiting.is_empty() && active.iter().fold(-1, |all, is| all & is) != 0;
            }
        }
    }

    fn join(&mut self, lanes: &mut Mask, others: Mask) {
        lanes.iter_mut().zip(&others).for_each(|(is, other)| *is |= other);
        self.spare.push(others);
    }
}
