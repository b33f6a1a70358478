//! The simulator's instructions. Each works on a whole column of trials.

use std::sync::Arc;

use super::key::{Layout, Seen};
use super::sampler::Sampler;
use crate::dice::Table;
use crate::procedure::{Listed, Op, Roll, SiteId};

/// The most tables, and rows in all, that are kept ready for one roll.
const READY_TABLES: u32 = 1024;
const READY_ROWS: usize = 1 << 18;

/// The index of a column.
pub type Register = usize;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operand {
    Column(Register),
    Const(i32),
}

/// Whether a number is in a range that may wrap round, as any comparison with a constant can be put.
#[derive(Debug, Clone, Copy)]
pub struct Test {
    first: i32,
    last: i32,
}

impl Test {
    pub const NOT_ZERO: Self = Self { first: 1, last: -1 };

    /// `number op constant`, or `constant op number`. The graph has folded those that always or never hold.
    pub fn of(op: Op, constant: i32, is_constant_first: bool) -> Option<Self> {
        let (above, below) = (constant.wrapping_add(1), constant.wrapping_sub(1));
        let (first, last) = match (op, is_constant_first) {
            (Op::Less, false) => (i32::MIN, below),
            (Op::AtMost, false) => (i32::MIN, constant),
            (Op::Less, true) => (above, i32::MAX),
            (Op::AtMost, true) => (constant, i32::MAX),
            (Op::Equal, _) => (constant, constant),
            (Op::Unequal, _) => (above, below),
            _ => return None,
        };
        Some(Self { first, last })
    }

    #[inline(always)]
    pub fn passes(self, number: i32) -> bool {
        // Turned round so that one signed comparison does it, which every instruction set has.
        let turn = i32::MIN.wrapping_sub(self.first);
        number.wrapping_add(turn) <= self.last.wrapping_add(turn)
    }
}

#[derive(Debug)]
pub enum Instruction {
    Copy {
        from: Operand,
        to: Register,
    },
    Binary {
        op: Op,
        a: Operand,
        b: Operand,
        to: Register,
    },
    Select {
        condition: Register,
        test: Test,
        yes: Operand,
        no: Operand,
        to: Register,
    },
    Entry {
        list: Arc<Listed>,
        position: Register,
        to: Register,
    },
    /// Unpacks one of the numbers that a draw gave in one word.
    Field {
        from: Register,
        shift: u32,
        mask: i32,
        low: i32,
        to: Register,
    },
    Check {
        op: Op,
        a: Operand,
        b: Operand,
        guard: Operand,
        site: SiteId,
    },
    /// Draws from the table that the operand picks.
    Draw(Box<Draw>, Operand),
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
    pub by_slot: Vec<i32>,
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
    pub arguments: Vec<Operand>,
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
    pub carried: Vec<Register>,
    /// Carried columns that are read afterwards, and where they go.
    pub results: Vec<[Register; 2]>,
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
    pub outputs: Vec<Operand>,
}

impl Draw {
    /// `outputs` pairs a number for each row of the tables with the column that is to get it.
    pub fn new(tables: &[Arc<Table>], has_blank: bool, outputs: Vec<(Vec<i32>, Register)>) -> Self {
        let sampler = Sampler::new(tables, has_blank);
        let outputs = outputs.into_iter().map(|(by_row, to)| Output { by_slot: sampler.by_slot(&by_row), by_row, to });
        Self { outputs: outputs.collect(), sampler }
    }
}

/// The tables to have ready for a roll that a pilot run made with the arguments in `met`, and how to pick one.
pub fn ready_tables(roll: &Roll, arguments: &[Operand], met: &[Vec<i32>]) -> (Layout, Vec<Arc<Table>>) {
    let varied: Vec<usize> = (0..arguments.len()).filter(|&at| matches!(arguments[at], Operand::Column(_))).collect();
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
