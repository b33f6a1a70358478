//! Whole-number expressions: their meaning, and the operators that games write them with.

use std::ops::{Add, Div, Mul, Sub};
use std::sync::Arc;

use super::fault::{Cause, Fault, SiteId};

/// One of a procedure's variables.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

/// Holds how the trial ended: 0 while it runs, then one more than the outcome's position in its procedure's list.
pub const OUTCOME: Var = Var(0);

impl Var {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operation on two numbers. Conditions are 0 or 1, so `Min` is also "and" and `Max` is "or".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Rounds down, also below zero.
    Div,
    /// What [`Op::Div`] leaves over; it has the divisor's sign.
    Rem,
    /// How far apart they are.
    Distance,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
}

impl Op {
    /// The true result, which may be too big to keep. Dividing by zero gives 0.
    #[inline(always)]
    pub fn wide(self, a: i32, b: i32) -> i64 {
        let (a, b) = (i64::from(a), i64::from(b));
        let quotient = || if b < 0 { (-a).div_euclid(-b) } else { a.div_euclid(b) };
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div | Self::Rem if b == 0 => 0,
            Self::Div => quotient(),
            Self::Rem => a - b * quotient(),
            Self::Distance => (a - b).abs(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => i64::from(a < b),
            Self::AtMost => i64::from(a <= b),
            Self::Equal => i64::from(a == b),
            Self::Unequal => i64::from(a != b),
        }
    }

    /// The result, for operands that are known to be safe or whose result nobody reads.
    #[inline(always)]
    pub fn wrapping(self, a: i32, b: i32) -> i32 {
        self.wide(a, b) as i32
    }

    #[inline(always)]
    pub fn checked(self, a: i32, b: i32) -> Result<i32, Cause> {
        if b == 0 && matches!(self, Self::Div | Self::Rem) {
            return Err(Cause::DivisionByZero);
        }
        i32::try_from(self.wide(a, b)).map_err(|_| Cause::Overflow)
    }

    pub fn can_fault(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Rem | Self::Distance)
    }
}

/// A number worked out from variables. It rolls no dice and changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Expr {
    Const(i32),
    Var(Var),
    /// The site to blame is there for as long as the operation might fault.
    Binary(Op, Box<[Expr; 2]>, Option<SiteId>),
    /// The second if the first is not 0, else the third. Only the chosen one can fault.
    Select(Box<[Expr; 3]>),
    /// The entry at this position of a list, as a policy is looked up.
    Entry(Arc<Listed>, Box<Expr>),
}

/// The longest step that both are multiples of. That of 0 and another is the other.
pub fn common_step(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Numbers to look up. There is a power of two of them, and a position past the end wraps round.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Listed {
    pub entries: Vec<i32>,
    pub ends: [i32; 2],
}

impl Listed {
    pub fn new(mut entries: Vec<i32>) -> Arc<Self> {
        entries.resize(entries.len().next_power_of_two(), entries.first().copied().unwrap_or(0));
        let ends = entries.iter().fold([i32::MAX, i32::MIN], |[low, high], &entry| [low.min(entry), high.max(entry)]);
        Arc::new(Self { entries, ends })
    }

    pub fn at(&self, position: i32) -> i32 {
        self.entries[position as u32 as usize & (self.entries.len() - 1)]
    }
}

impl Expr {
    /// Applies `op`, at once if both numbers are known.
    pub fn binary(op: Op, a: Expr, b: Expr, site: SiteId) -> Self {
        match (a.constant(), b.constant()) {
            (Some(a), Some(b)) if let Ok(value) = op.checked(a, b) => Self::Const(value),
            (_, Some(0)) if matches!(op, Op::Add | Op::Sub) => a,
            (Some(0), _) if op == Op::Add => b,
            (_, Some(1)) if matches!(op, Op::Mul | Op::Div) => a,
            (Some(1), _) if op == Op::Mul => b,
            _ => Self::Binary(op, Box::new([a, b]), op.can_fault().then_some(site)),
        }
    }

    /// `op` on numbers that are known to be safe, or whose result doesn't matter if they aren't.
    pub fn unchecked(op: Op, a: impl Into<Expr>, b: impl Into<Expr>) -> Self {
        Self::Binary(op, Box::new([a.into(), b.into()]), None)
    }

    /// Whether any of these conditions holds, nested no deeper than need be.
    pub fn any(mut conditions: Vec<Expr>) -> Self {
        match conditions.len() {
            0 | 1 => conditions.pop().unwrap_or(false.into()),
            count => {
                let later = conditions.split_off(count / 2);
                Self::any(conditions).or(Self::any(later))
            }
        }
    }

    /// Whether it is from `low` to `high`, both included.
    pub fn lies_within(self, low: Expr, high: Expr) -> Self {
        match (low.constant(), high.constant()) {
            _ if low == high => self.is(low),
            (Some(i32::MIN), _) => high.reaches(self),
            (_, Some(i32::MAX)) => self.reaches(low),
            _ => self.clone().reaches(low).and(high.reaches(self)),
        }
    }

    pub fn constant(&self) -> Option<i32> {
        match self {
            Self::Const(value) => Some(*value),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn eval(&self, values: &[i32]) -> Result<i32, Fault> {
        match self {
            Self::Const(value) => Ok(*value),
            Self::Var(var) => Ok(values[var.index()]),
            _ => self.eval_branch(values),
        }
    }

    fn eval_branch(&self, values: &[i32]) -> Result<i32, Fault> {
        match self {
            Self::Binary(op, operands, site) => {
                let (a, b) = (operands[0].eval(values)?, operands[1].eval(values)?);
                match *site {
                    None => Ok(op.wrapping(a, b)),
                    Some(site) => op.checked(a, b).map_err(|cause| cause.at(site)),
                }
            }
            Self::Select(parts) => parts[if parts[0].eval(values)? != 0 { 1 } else { 2 }].eval(values),
            Self::Entry(list, position) => position.eval(values).map(|position| list.at(position)),
            leaf => leaf.eval(values),
        }
    }

    /// The expressions directly inside this one.
    pub fn parts(&self) -> &[Expr] {
        match self {
            Self::Binary(_, operands, _) => &operands[..],
            Self::Select(parts) => &parts[..],
            Self::Entry(_, position) => std::slice::from_ref(position),
            _ => &[],
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Binary(_, operands, _) => &mut operands[..],
            Self::Select(parts) => &mut parts[..],
            Self::Entry(_, position) => std::slice::from_mut(position),
            _ => &mut [],
        }
    }

    /// Visits this expression and all within it.
    pub fn visit(&self, see: &mut impl FnMut(&Expr)) {
        see(self);
        self.parts().iter().for_each(|part| part.visit(see));
    }

    /// The terms and operations in it.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        size
    }

    pub fn each_var(&self, see: &mut impl FnMut(Var)) {
        self.visit(&mut |expr| {
            if let Self::Var(var) = expr {
                see(*var);
            }
        });
    }

    pub fn reads(&self, var: Var) -> bool {
        *self == Self::Var(var) || self.parts().iter().any(|part| part.reads(var))
    }

    /// Whether it is the same as another, wherever each was written.
    pub fn is_like(&self, other: &Self) -> bool {
        let has_same_top = match (self, other) {
            (Self::Binary(own, ..), Self::Binary(others, ..)) => own == others,
            (Self::Select(_), Self::Select(_)) => true,
            _ => return self == other,
        };
        has_same_top && self.parts().iter().zip(other.parts()).all(|(own, others)| own.is_like(others))
    }

    /// Whether it has an operation that might fault, at a site that `counts`.
    pub fn might_fault(&self, counts: impl Fn(SiteId) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |expr| found |= matches!(expr, Self::Binary(_, _, Some(site)) if counts(*site)));
        found
    }

    /// Blames this site for the operations that are the game's own.
    pub(super) fn blame(&mut self, blamed: SiteId) {
        match self {
            Self::Binary(_, operands, site) => {
                *site = site.map(|site| if site == SiteId::BUILT_IN { blamed } else { site });
                operands.iter_mut().for_each(|operand| operand.blame(blamed));
            }
            Self::Select(parts) => parts.iter_mut().for_each(|part| part.blame(blamed)),
            _ => {}
        }
    }

    /// If this is `var + step` or `var - step`, that operation and step.
    pub fn step_of(&self, var: Var) -> Option<(Op, &Expr)> {
        match self {
            Self::Binary(op @ (Op::Add | Op::Sub), operands, _) if operands[0] == Self::Var(var) => {
                Some((*op, &operands[1]))
            }
            _ => None,
        }
    }
}

impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        Self::Const(value)
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        Self::Const(value.into())
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}

fn built_in(op: Op, a: impl Into<Expr>, b: impl Into<Expr>) -> Expr {
    Expr::binary(op, a.into(), b.into(), SiteId::BUILT_IN)
}

/// The words with which games build expressions. Conditions must be 0 or 1.
#[expect(clippy::wrong_self_convention, reason = "these build an expression; they don't test one")]
pub trait Operand: Into<Expr> {
    fn at_least(self, floor: impl Into<Expr>) -> Expr {
        built_in(Op::Max, self, floor)
    }

    fn at_most(self, ceiling: impl Into<Expr>) -> Expr {
        built_in(Op::Min, self, ceiling)
    }

    fn is(self, other: impl Into<Expr>) -> Expr {
        built_in(Op::Equal, self, other)
    }

    fn is_not(self, other: impl Into<Expr>) -> Expr {
        built_in(Op::Unequal, self, other)
    }

    fn is_under(self, other: impl Into<Expr>) -> Expr {
        built_in(Op::Less, self, other)
    }

    fn exceeds(self, other: impl Into<Expr>) -> Expr {
        built_in(Op::Less, other, self)
    }

    fn reaches(self, other: impl Into<Expr>) -> Expr {
        built_in(Op::AtMost, other, self)
    }

    fn and(self, other: impl Into<Expr>) -> Expr {
        self.at_most(other)
    }

    fn or(self, other: impl Into<Expr>) -> Expr {
        self.at_least(other)
    }

    fn not(self) -> Expr {
        self.is(0)
    }

    fn modulo(self, divisor: impl Into<Expr>) -> Expr {
        built_in(Op::Rem, self, divisor)
    }

    /// `yes` where this is not 0, else `no`.
    fn pick(self, yes: impl Into<Expr>, no: impl Into<Expr>) -> Expr {
        match self.into() {
            Expr::Const(0) => no.into(),
            Expr::Const(_) => yes.into(),
            condition => Expr::Select(Box::new([condition, yes.into(), no.into()])),
        }
    }
}

impl Operand for Expr {}
impl Operand for Var {}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),*) => {$(
        arithmetic!($trait $method for Expr);
        arithmetic!($trait $method for Var);
    )*};
    ($trait:ident $method:ident for $type:ty) => {
        impl<T: Into<Expr>> $trait<T> for $type {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                built_in(Op::$trait, self, other)
            }
        }
    };
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);
