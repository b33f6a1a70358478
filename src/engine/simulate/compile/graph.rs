//! A procedure without branches: a graph of values, each worked out for every trial whatever path it takes.
//!
//! Equal values are made once, constants fold, and a value is placed outside every loop that doesn't change it.

use std::sync::Arc;

use foldhash::HashMap;

use crate::dice::Table;
use crate::engine::vector::column::Bits;
use crate::engine::vector::kernels::Test;
use crate::program::passes::Range;
use crate::program::{Listed, Op, Roll, SiteId};

/// Arithmetic on the columns of a table with more rows than this is left to run time.
const MAPPED_ROWS: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub usize);

/// A value that follows from others, and so can be worked out at any time.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Pure {
    Const(i32),
    Binary(Op, Value, Value),
    Select(Value, Value, Value),
    /// A number for each row that a [`Node::Row`] may draw.
    Column(Value, Arc<[i32]>),
    Entry(Value, Arc<Listed>),
}

#[derive(Debug, Clone)]
pub enum Node {
    Pure(Pure),
    /// A row drawn from the table that the value picks. The tables' rows are numbered straight through.
    Row(Vec<Arc<Table>>, Value),
    /// A roll whose dice differ from trial to trial. It is made only where `guard` holds.
    Roll {
        roll: Roll,
        arguments: Vec<Value>,
        guard: Value,
        site: SiteId,
        might_fault: bool,
    },
    /// Faults if the operation does, where `guard` holds.
    Check {
        op: Op,
        a: Value,
        b: Value,
        guard: Value,
        site: SiteId,
    },
    /// The first carried value says which trials are still in the loop.
    Loop {
        carried: Vec<Value>,
        body: Vec<Value>,
        rounds: u32,
        site: SiteId,
    },
    /// A value that passes from each round of a loop to the next.
    Carried {
        start: Value,
        next: Value,
    },
    /// One of the things read from a roll, or the last of one of a loop's carried values.
    Part(Value, usize),
}

impl Pure {
    pub fn operands(&self) -> Vec<Value> {
        match *self {
            Self::Const(_) => vec![],
            Self::Binary(_, a, b) => vec![a, b],
            Self::Select(condition, yes, no) => vec![condition, yes, no],
            Self::Column(position, _) | Self::Entry(position, _) => vec![position],
        }
    }

    pub fn eval(&self, values: &[i32]) -> i32 {
        match self {
            Self::Const(value) => *value,
            Self::Binary(op, a, b) => op.wrapping(values[a.0], values[b.0]),
            Self::Select(condition, yes, no) => values[if values[condition.0] != 0 { yes.0 } else { no.0 }],
            Self::Column(row, column) => column[values[row.0] as usize],
            Self::Entry(position, list) => list.at(values[position.0]),
        }
    }
}

pub struct Graph {
    pub nodes: Vec<Node>,
    /// What is sure of each value, in the lanes whose trials have a use for it. Guards are flags in every lane.
    ranges: Vec<Range>,
    /// How many loops enclose each value.
    depths: Vec<usize>,
    /// The values of the top level and of each loop being written, in order.
    open: Vec<Vec<Value>>,
    known: HashMap<Pure, Value>,
}

impl Graph {
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            ranges: Vec::new(),
            depths: Vec::new(),
            open: vec![Vec::new()],
            known: HashMap::default(),
        }
    }

    /// The values outside every loop, in order.
    pub fn top(&self) -> &[Value] {
        &self.open[0]
    }

    pub fn range(&self, value: Value) -> Range {
        self.ranges[value.0]
    }

    pub fn pure(&self, value: Value) -> Option<&Pure> {
        match &self.nodes[value.0] {
            Node::Pure(pure) => Some(pure),
            _ => None,
        }
    }

    pub fn constant(&self, value: Value) -> Option<i32> {
        match self.pure(value)? {
            Pure::Const(number) => Some(*number),
            _ => None,
        }
    }

    fn place(&mut self, node: Node, range: Range, depth: usize) -> Value {
        let value = Value(self.nodes.len());
        self.nodes.push(node);
        self.ranges.push(range);
        self.depths.push(depth);
        self.open[depth].push(value);
        value
    }

    /// Adds a node that happens here and now.
    pub fn push(&mut self, node: Node, range: Range) -> Value {
        self.place(node, range, self.open.len() - 1)
    }

    pub fn open_loop(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn close_loop(&mut self, carried: Vec<Value>, rounds: u32, site: SiteId) -> Value {
        let body = self.open.pop().unwrap_or_default();
        self.push(Node::Loop { carried, body, rounds, site }, Range::ANY)
    }

    fn intern(&mut self, pure: Pure, range: Range) -> Value {
        let pure = range.constant().map_or(pure, Pure::Const);
        if let Some(&value) = self.known.get(&pure) {
            return value;
        }
        let depth = pure.operands().iter().map(|operand| self.depths[operand.0]).max().unwrap_or(0);
        let value = self.place(Node::Pure(pure.clone()), range, depth);
        self.known.insert(pure, value);
        value
    }

    pub fn number(&mut self, number: i32) -> Value {
        self.intern(Pure::Const(number), Range::only(number))
    }

    pub fn column(&mut self, row: Value, column: Arc<[i32]>) -> Value {
        let range = Range::spanning(column.iter().copied());
        self.intern(Pure::Column(row, column), range)
    }

    pub fn entry(&mut self, list: &Arc<Listed>, position: Value) -> Value {
        if let Some(position) = self.constant(position) {
            return self.number(list.at(position));
        }
        let mapped = self.mapped([position], |[position]| list.at(position));
        mapped.unwrap_or_else(|| self.intern(Pure::Entry(position, list.clone()), Range::spanning(list.ends)))
    }

    /// If the operands are constants and columns of one draw, `result` of them as another column of it.
    fn mapped<const N: usize>(&mut self, operands: [Value; N], result: impl Fn([i32; N]) -> i32) -> Option<Value> {
        let operands = operands.map(|operand| self.pure(operand));
        let (row, rows) = operands.iter().find_map(|operand| match operand {
            Some(Pure::Column(row, column)) if column.len() <= MAPPED_ROWS => Some((*row, column.len())),
            _ => None,
        })?;
        let cell = |operand: Option<&Pure>, index: usize| match operand {
            Some(Pure::Const(number)) => Some(*number),
            Some(Pure::Column(other, column)) if *other == row => Some(column[index]),
            _ => None,
        };
        operands.iter().try_for_each(|&operand| cell(operand, 0).map(drop))?;
        let column = (0..rows).map(|index| result(operands.map(|operand| cell(operand, index).unwrap_or(0)))).collect();
        Some(self.column(row, column))
    }

    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        let (left, right) = (self.range(a), self.range(b));
        let commutes = matches!(op, Op::Add | Op::Mul | Op::Min | Op::Max | Op::Equal | Op::Unequal);
        match (op, left.constant(), right.constant()) {
            (_, Some(a), Some(b)) => return self.number(op.wrapping(a, b)),
            (_, Some(_), None) if commutes => return self.binary(op, b, a),
            (Op::Add | Op::Sub, _, Some(0)) | (Op::Mul | Op::Div, _, Some(1)) => return a,
            (Op::Unequal, _, Some(0)) | (Op::Equal, _, Some(1)) if left.is_flag() => return a,
            (Op::Less, Some(0), _) if right.is_flag() => return b,
            (Op::Equal | Op::AtMost, ..) if a == b => return self.number(1),
            (Op::Min, ..) if left.high <= right.low || a == b => return a,
            (Op::Max, ..) if left.low >= right.high || a == b => return a,
            (Op::Min, ..) if right.high <= left.low => return b,
            (Op::Max, ..) if right.low >= left.high => return b,
            (Op::Equal, _, Some(0)) => match self.pure(a) {
                Some(&Pure::Binary(Op::Less, x, y)) => return self.binary(Op::AtMost, y, x),
                Some(&Pure::Binary(Op::AtMost, x, y)) => return self.binary(Op::Less, y, x),
                Some(&Pure::Binary(Op::Equal, x, y)) => return self.binary(Op::Unequal, x, y),
                Some(&Pure::Binary(Op::Unequal, x, y)) => return self.binary(Op::Equal, x, y),
                _ => {}
            },
            _ => {}
        }
        self.mapped([a, b], |[a, b]| op.wrapping(a, b)).unwrap_or_else(|| {
            let (range, might_wrap) = Range::of(op, left, right);
            self.intern(Pure::Binary(op, a, b), if might_wrap { Range::ANY } else { range })
        })
    }

    /// `yes` where the flag `condition` is 1, else `no`.
    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let (yes, no) = (self.given(yes, condition, true), self.given(no, condition, false));
        match (self.constant(condition), self.constant(yes), self.constant(no)) {
            (Some(0), ..) => return no,
            (Some(_), ..) => return yes,
            _ if yes == no => return yes,
            (_, Some(1), Some(0)) => return condition,
            _ => {}
        }
        if let Some(value) =
            self.mapped([condition, yes, no], |[condition, yes, no]| if condition != 0 { yes } else { no })
        {
            return value;
        }
        // Adding to a total on one branch only is adding 0 on the other, which is often known already.
        if let Some((total, step)) = self.as_sum(yes)
            && total == no
        {
            let zero = self.number(0);
            let step = self.select(condition, step, zero);
            return self.binary(Op::Add, total, step);
        }
        // A wide total's steps are selected in narrow lanes, and then added to it once.
        let totals: Vec<Value> = self.totals(no).collect();
        let shared = self.totals(yes).find(|total| totals.contains(total));
        if let Some(total) = shared.filter(|&total| Bits::telling(self.range(total)) > Bits::Eight) {
            let (yes, no) = (self.added_to(total, yes), self.added_to(total, no));
            if Bits::telling(self.range(yes).join(self.range(no))) == Bits::Eight {
                let step = self.select(condition, yes, no);
                return self.binary(Op::Add, total, step);
            }
        }
        self.intern(Pure::Select(condition, yes, no), self.range(yes).join(self.range(no)))
    }

    /// A value, and the last few that it was added up from.
    fn totals(&self, value: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(value), |&sum| self.as_sum(sum).map(|(total, _)| total)).take(4)
    }

    fn as_sum(&self, value: Value) -> Option<(Value, Value)> {
        match *self.pure(value)? {
            Pure::Binary(Op::Add, total, step) => Some((total, step)),
            _ => None,
        }
    }

    /// All that has been added to one of a value's totals to make it.
    fn added_to(&mut self, total: Value, value: Value) -> Value {
        let Some((before, step)) = self.as_sum(value).filter(|_| value != total) else { return self.number(0) };
        let added = self.added_to(total, before);
        self.binary(Op::Add, added, step)
    }

    /// A value as it is where a condition is known, if it is itself selected by that.
    fn given(&self, value: Value, condition: Value, holds: bool) -> Value {
        match self.pure(value) {
            Some(&Pure::Select(own, yes, no)) if own == condition => {
                if holds {
                    yes
                } else {
                    no
                }
            }
            _ => value,
        }
    }

    /// 1 where the value is not 0.
    pub fn flag(&mut self, value: Value) -> Value {
        let zero = self.number(0);
        self.binary(Op::Unequal, value, zero)
    }

    pub fn not(&mut self, flag: Value) -> Value {
        let zero = self.number(0);
        self.binary(Op::Equal, flag, zero)
    }

    /// In this and the next two, where `a` is a flag so is the result, whatever `b` holds.
    pub fn and(&mut self, a: Value, b: Value) -> Value {
        let zero = self.number(0);
        if a == b { a } else { self.select(b, a, zero) }
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        let one = self.number(1);
        if a == b { a } else { self.select(b, one, a) }
    }

    /// The flag `a` where `b` is 0.
    pub fn and_not(&mut self, a: Value, b: Value) -> Value {
        let zero = self.number(0);
        if self.constant(a) == Some(1) { self.not(b) } else { self.select(b, zero, a) }
    }

    /// The value that a selection looks at and its test of it, which takes in any comparison with a constant.
    pub fn tested(&self, condition: Value) -> (Value, Test) {
        let compared = match self.pure(condition) {
            Some(&Pure::Binary(op, a, b)) if let Some(number) = self.constant(b) => {
                Test::of(op, number, false, self.range(a)).map(|test| (a, test))
            }
            Some(&Pure::Binary(op, a, b)) if let Some(number) = self.constant(a) => {
                Test::of(op, number, true, self.range(b)).map(|test| (b, test))
            }
            _ => None,
        };
        compared.unwrap_or((condition, Test::NOT_ZERO))
    }

    /// The values that a node reads. A loop's others are reached through its parts.
    pub fn inputs(&self, value: Value) -> Vec<Value> {
        match &self.nodes[value.0] {
            &Node::Pure(Pure::Select(condition, yes, no)) => vec![self.tested(condition).0, yes, no],
            Node::Pure(pure) => pure.operands(),
            Node::Row(_, which) => vec![*which],
            Node::Roll { arguments, guard, .. } => arguments.iter().chain([guard]).copied().collect(),
            Node::Check { a, b, guard, .. } => vec![*a, *b, *guard],
            Node::Loop { carried, .. } => vec![carried[0]],
            Node::Carried { start, next } => vec![*start, *next],
            Node::Part(whole, index) => match &self.nodes[whole.0] {
                Node::Loop { carried, .. } => vec![*whole, carried[*index]],
                _ => vec![*whole],
            },
        }
    }

    /// Which values must be worked out to have `outputs` and to make every check.
    pub fn needed_for(&self, outputs: &[Value]) -> Vec<bool> {
        let mut needed = vec![false; self.nodes.len()];
        let mut waiting = outputs.to_vec();
        waiting.extend((0..self.nodes.len()).map(Value).filter(|&value| self.checks(value)));
        while let Some(value) = waiting.pop() {
            if !std::mem::replace(&mut needed[value.0], true) {
                waiting.extend(self.inputs(value));
            }
        }
        needed
    }

    fn checks(&self, value: Value) -> bool {
        match &self.nodes[value.0] {
            Node::Check { .. } => true,
            Node::Part(whole, 0) => matches!(self.nodes[whole.0], Node::Roll { might_fault: true, .. }),
            Node::Loop { body, .. } => body.iter().any(|&inner| self.checks(inner)),
            _ => false,
        }
    }
}
