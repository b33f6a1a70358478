//! The simulator's instructions. Each works on a whole column of trials.

use std::sync::Arc;

use super::key::{Layout, Seen};
use super::sampler::{Alias, Sampler, slots_for};
use crate::dice::Table;
use crate::procedure::{Op, Roll, SiteId};

/// The most tables, and slots in all, that are laid side by side for one roll.
const BANK_TABLES: u32 = 4096;
const BANK_SLOTS: usize = 1 << 18;

/// The index of a column.
pub type Register = usize;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operand {
    Column(Register),
    Const(i32),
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
        yes: Operand,
        no: Operand,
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
    Draw(Box<FixedDraw>),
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

#[derive(Debug)]
pub struct FixedDraw {
    pub sampler: Sampler,
    /// A word for each row of the table, padded to the sampler's slots, and the column that gets it.
    pub words: Vec<(Vec<i32>, Register)>,
}

#[derive(Debug)]
pub struct VariedRoll {
    /// Tells this roll from the others, in the pilot run and after it.
    pub id: usize,
    pub roll: Roll,
    pub arguments: Vec<Operand>,
    pub guard: Operand,
    pub site: SiteId,
    pub bank: Bank,
    /// The parts that are read: a column of the roll's table, and the column that gets it.
    pub parts: Vec<(usize, Register)>,
}

/// The tables of one roll for the dice that it usually has, side by side.
///
/// After them stands one that always draws its last slot, for the lanes whose dice have no table here.
#[derive(Debug)]
pub struct Bank {
    /// Over the arguments that are not constant.
    pub layout: Layout,
    pub slots: usize,
    pub cells: Vec<i32>,
    /// For each column of the roll's table, its value in each slot.
    pub values: Vec<Vec<i32>>,
    pub tables: Vec<(Arc<Table>, Sampler)>,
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

impl Bank {
    /// `met` holds the arguments with which the pilot run made the roll.
    pub fn new(roll: &Roll, arguments: &[Operand], met: &[Vec<i32>]) -> Self {
        let varied: Vec<usize> =
            (0..arguments.len()).filter(|&at| matches!(arguments[at], Operand::Column(_))).collect();
        let seen: Option<Vec<Seen>> = varied.iter().map(|&at| Seen::of(met.iter().map(|one| one[at]))).collect();
        let filled = seen.zip(met.first()).and_then(|(seen, example)| {
            let layout = Layout::new(&seen, BANK_TABLES);
            let table = |key| {
                let mut arguments = example.clone();
                varied.iter().zip(&layout.axes).for_each(|(&at, axis)| arguments[at] = axis.value(key));
                roll.table(&arguments, SiteId::BUILT_IN).ok()
            };
            let tables: Vec<Arc<Table>> = (0..layout.cells).map(table).collect::<Option<_>>()?;
            let slots = tables.iter().map(|table| slots_for(table)).max()?;
            (slots * tables.len() <= BANK_SLOTS).then(|| Self::of(roll, layout, tables, slots))
        });
        filled.unwrap_or_else(|| Self::of(roll, Layout::empty(), Vec::new(), 8))
    }

    fn of(roll: &Roll, layout: Layout, tables: Vec<Arc<Table>>, slots: usize) -> Self {
        let size = ((tables.len() + 1) * slots).next_power_of_two();
        let values = (0..roll.parts.len()).map(|column| {
            let padded =
                |table: &Arc<Table>| table.column(column).chain(std::iter::repeat(0)).take(slots).collect::<Vec<_>>();
            tables.iter().flat_map(padded).chain(std::iter::repeat(0)).take(size).collect()
        });
        let values = values.collect();
        let tables: Vec<_> = tables.into_iter().map(|table| (table.clone(), Sampler::new(&table, slots))).collect();
        let mut cells: Vec<i32> =
            tables.iter().flat_map(|(_, Sampler { likely: Alias { cells }, .. })| cells).copied().collect();
        cells.resize(size, slots as i32 - 1);
        Self { layout, slots, cells, values, tables }
    }
}
