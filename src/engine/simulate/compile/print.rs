//! Prints the simulator's code. Columns are `c0` and on, and `/8` is the width of the lanes worked in.

use std::fmt::{self, Display, Formatter};

use super::code::{Code, Draw, Formula, Instruction, Operand};
use crate::engine::vector::kernels::Test;
use crate::program::print::commas;

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Column(register) => write!(f, "c{register}"),
            Self::Const(number) => write!(f, "{number}"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if *self == Self::NOT_ZERO { Ok(()) } else { write!(f, " in {}..{}", self.first, self.last) }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Copy(from, bits) => write!(f, "{} /{}", from.operand, *bits as u8),
            Self::Binary(op, a, b, bits) => write!(f, "{a} {op} {b} /{}", *bits as u8),
            Self::AddBytes { total, step, bits, .. } => write!(f, "c{total} + bytes c{step} /{}", *bits as u8),
            Self::Compare(op, a, b, bits) => write!(f, "c{a} {op} c{b} /{}", *bits as u8),
            Self::Test(number, test, bits) => write!(f, "whether c{number}{test} /{}", *bits as u8),
            Self::Select { condition, test, yes, no, bits } => {
                write!(f, "if c{condition}{test} then {yes} else {no} /{}", *bits as u8)
            }
            Self::Entry(list, position) => write!(f, "list of {}[c{position}] /{}", list.len(), list.bits as u8),
        }
    }
}

impl Display for Draw {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let outputs = self.outputs.iter().map(|output| format!("c{}/{}", output.to, output.by_slot.bits as u8));
        write!(f, "{} = draw from {} slots", commas(outputs), self.sampler.slots)
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let moves =
            |pairs: &mut dyn Iterator<Item = [usize; 2]>| commas(pairs.map(|[to, from]| format!("c{to} = c{from}")));
        match self {
            Self::Set(to, formula) => write!(f, "c{to} = {formula}"),
            Self::Check { op, a, b, guard, .. } => write!(f, "check {a} {op} {b} where {}", guard.operand),
            Self::Draw(draw, None) => write!(f, "{draw}"),
            Self::Draw(draw, Some(table)) => write!(f, "{draw} of table c{table}"),
            Self::Roll(roll) => {
                let arguments = commas(roll.arguments.iter().map(|argument| argument.operand));
                write!(f, "{} of {} rolls ({arguments}) where {}", roll.draw, roll.layout.cells, roll.guard)
            }
            Self::Enter(_) => write!(f, "enter"),
            Self::Round(round) => {
                let results = moves(&mut round.results.iter().map(|&([from, to], _)| [to, from]));
                write!(f, "round while c{}, then {results}", round.running)
            }
            Self::Again { swaps, .. } => write!(f, "again with {}", moves(&mut swaps.iter().copied())),
        }
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.instructions.iter().try_for_each(|instruction| writeln!(f, "{instruction}"))?;
        writeln!(f, "count {}", commas(self.outputs.iter().map(|output| output.operand)))
    }
}
