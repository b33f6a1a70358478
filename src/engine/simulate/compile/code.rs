//! The simulator's instructions. Each works on a whole column of trials.

use std::sync::Arc;

use super::listing::Listing;
use super::sampler::Sampler;
use crate::dice::Table;
use crate::engine::vector::column::Bits;
use crate::engine::vector::kernels::Test;
use crate::engine::vector::key::{Layout, Seen};
use crate::program::{Op, Roll, SiteId};

/// The most tables, and rows in all, that are kept ready for one roll.
const READY_TABLES: u32 = 1024;
const READY_ROWS: usize = 1 << 18;

/// The index of a column.
pub type Register = usize;

/// A column's lanes are as wide as its instruction says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operand {
    Column(Register),
    Const(i32),
}

/// An operand with all that is needed to read its numbers whole.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Held {
    pub operand: Operand,
    pub bits: Bits,
    /// The least that it can be.
    pub low: i32,
}

/// What is worked out for a column. Flags and conditions are always bytes.
#[derive(Debug)]
pub enum Formula {
    /// The same numbers, in lanes of this width.
    Copy(Held, Bits),
    Binary(Op, Operand, Operand, Bits),
    /// Adds a column of bytes, none below `low`, to a wider one.
    AddBytes {
        total: Register,
        step: Register,
        low: i32,
        bits: Bits,
    },
    Compare(Op, Register, Register, Bits),
    Test(Register, Test, Bits),
    Select {
        condition: Register,
        test: Test,
        yes: Operand,
        no: Operand,
        bits: Bits,
    },
    Entry(Listing, Register),
}

#[derive(Debug)]
pub enum Instruction {
    Set(Register, Formula),
    /// Its operands are whole numbers.
    Check {
        op: Op,
        a: Operand,
        b: Operand,
        guard: Held,
        site: SiteId,
    },
    /// Draws from the table that the column picks, if there are several.
    Draw(Box<Draw>, Option<Register>),
    Roll(Box<VariedRoll>),
    /// Starts a loop, whose `Round` comes next.
    Enter(SiteId),
    /// Starts a round if any lane needs one, and otherwise goes past the loop.
    Round(Box<Round>),
    /// Swaps each carried column with its next value, and goes back to the `Round`.
    Again {
        swaps: Vec<[Register; 2]>,
        round: usize,
    },
}

/// What a draw writes to one column.
#[derive(Debug)]
pub struct Output {
    pub by_row: Vec<i32>,
    pub by_slot: Listing,
    pub to: Register,
}

#[derive(Debug)]
pub struct Draw {
    pub sampler: Sampler,
    pub outputs: Vec<Output>,
}

/// A roll whose dice differ from lane to lane. It has tables ready for the dice that a pilot run met.
#[derive(Debug)]
pub struct VariedRoll {
    /// Tells this roll from the others, in the pilot run and after it.
    pub id: usize,
    pub roll: Roll,
    pub arguments: Vec<Held>,
    pub guard: Operand,
    pub site: SiteId,
    /// Picks a table from the arguments that are not constant.
    pub layout: Layout,
    pub draw: Draw,
    /// The column of the roll's table that each output is.
    pub parts: Vec<usize>,
}

#[derive(Debug)]
pub struct Round {
    pub running: Register,
    /// Every column that lives from round to round, and so must move when lanes are packed together.
    pub carried: Vec<(Register, Bits)>,
    /// Carried columns that are read afterwards, and where they go.
    pub results: Vec<([Register; 2], Bits)>,
    /// The lane that each packed lane came from.
    pub home: Register,
    pub rounds: u32,
    /// The position after the loop's `Again`.
    pub end: usize,
}

#[derive(Debug, Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub registers: usize,
    /// Where the values asked for are at the end.
    pub outputs: Vec<Held>,
}

impl Formula {
    /// The width of its result.
    pub fn bits(&self) -> Bits {
        match *self {
            Self::Compare(..) | Self::Test(..) => Bits::Eight,
            Self::Copy(_, bits) | Self::Binary(.., bits) | Self::AddBytes { bits, .. } | Self::Select { bits, .. } => {
                bits
            }
            Self::Entry(ref list, _) => list.bits,
        }
    }
}

impl Draw {
    /// Each output is a number for each row of the tables, and the column that is to get it.
    pub fn new(tables: &[Arc<Table>], has_blank: bool, outputs: Vec<(Vec<i32>, Register, Bits)>) -> Self {
        let sampler = Sampler::new(tables, has_blank, outputs.len());
        let output = |(by_row, to, bits): (Vec<i32>, _, _)| Output {
            by_slot: Listing::new(sampler.by_slot(&by_row), bits),
            by_row,
            to,
        };
        Self { outputs: outputs.into_iter().map(output).collect(), sampler }
    }
}

/// The tables to have ready for a roll that a pilot run made with the arguments in `met`, and how to pick one.
pub fn ready_tables(roll: &Roll, arguments: &[Held], met: &[Vec<i32>]) -> (Layout, Vec<Arc<Table>>) {
    let varied: Vec<usize> =
        (0..arguments.len()).filter(|&at| matches!(arguments[at].operand, Operand::Column(_))).collect();
    let seen: Option<Vec<Seen>> = varied.iter().map(|&at| Seen::of(met.iter().map(|one| one[at]))).collect();
    let ready = seen.zip(met.first()).and_then(|(seen, example)| {
        let (layout, mut rows) = (Layout::new(&seen, READY_TABLES), 0);
        let table = |key| {
            let mut arguments = example.clone();
            varied.iter().zip(&layout.axes).for_each(|(&at, axis)| arguments[at] = axis.value(key));
            let table = roll.table(&arguments, SiteId::BUILT_IN).ok()?;
            rows += table.len();
            (rows <= READY_ROWS).then_some(table)
        };
        let tables = (0..layout.cells).map(table).collect::<Option<_>>()?;
        Some((layout, tables))
    });
    ready.unwrap_or_else(|| (Layout::empty(), Vec::new()))
}
