//! Runs instructions over one batch of trials.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use foldhash::HashMap;

use super::random::Random;
use super::rounds::Running;
use crate::dice::Table;
use crate::engine::simulate::compile::{
    Alias, Code, Draw, Formula, Held, Instruction, Operand, Register, Round, VariedRoll,
};
use crate::engine::vector::column::{Bits, Column, Lane, Marks, WIDTH, with_lanes};
use crate::engine::vector::kernels::{self, Input};
use crate::engine::vector::key::Layout;
use crate::limits;
use crate::program::{Cause, Fault, SiteId};

/// A table for dice that have none in their roll's bank.
type Spare = (Arc<Table>, Alias);

/// How much looping a batch took.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effort {
    pub operations: u64,
    /// The innermost loop that last ran.
    pub last_loop: SiteId,
    /// The trials that ran out of rounds, and the last loop in which any did.
    pub unfinished: (u64, SiteId),
}

pub struct Machine {
    columns: Vec<Box<Column>>,
    /// The column that is being written is lent to this place, so no instruction may also read it.
    result: Box<Column>,
    /// Which table each lane draws from, and two columns for the draw's own use.
    scratch: [Box<Column>; 3],
    /// The lanes in use; fewer than all in a loop that has packed them.
    lanes: usize,
    loops: Vec<Running>,
    /// By roll, and then by its arguments.
    pub spares: HashMap<usize, HashMap<Vec<i32>, Spare>>,
}

#[inline(always)]
fn input<T: Lane>(columns: &[Box<Column>], operand: Operand, lanes: usize) -> Input<'_, T> {
    match operand {
        Operand::Column(register) => Input::Column(columns[register].first(lanes)),
        Operand::Const(number) => Input::Const(T::cut(number)),
    }
}

/// Writes the key of each lane's values.
#[inline(always)]
fn pack<K: Lane>(layout: &Layout, columns: &[Box<Column>], values: impl Iterator<Item = Held>, keys: &mut [K]) {
    keys.fill(K::cut(0));
    for (&axis, value) in layout.axes.iter().zip(values) {
        if let Operand::Column(register) = value.operand {
            with_lanes!(value.bits, T => axis.add(columns[register].first::<T>(keys.len()), keys));
        }
    }
}

#[inline(always)]
fn work_out<S: Simd>(simd: S, formula: &Formula, columns: &[Box<Column>], lanes: usize, to: &mut Column) {
    match *formula {
        Formula::Copy(Held { operand: Operand::Const(number), .. }, bits) => {
            with_lanes!(bits, T => to.first_mut(lanes).fill(T::cut(number)))
        }
        Formula::Copy(Held { operand: Operand::Column(from), bits: own, low }, bits) => with_lanes!(own, A => {
            with_lanes!(bits, T => kernels::resize::<A, T>(columns[from].first(lanes), low, to.first_mut(lanes)))
        }),
        Formula::Binary(op, a, b, Bits::ThirtyTwo) => {
            kernels::binary(op, input(columns, a, lanes), input(columns, b, lanes), to.first_mut(lanes))
        }
        Formula::Binary(op, a, b, Bits::Sixteen) => {
            kernels::arithmetic::<i16>(op, input(columns, a, lanes), input(columns, b, lanes), to.first_mut(lanes))
        }
        Formula::Binary(op, a, b, Bits::Eight) => {
            kernels::arithmetic::<i8>(op, input(columns, a, lanes), input(columns, b, lanes), to.first_mut(lanes))
        }
        Formula::AddBytes { total, step, low, bits } => with_lanes!(bits, T => {
            kernels::add_bytes::<T>(columns[total].first(lanes), columns[step].first(lanes), low, to.first_mut(lanes))
        }),
        Formula::Compare(op, a, b, bits) => with_lanes!(bits, T => {
            kernels::compare::<T>(op, columns[a].first(lanes), columns[b].first(lanes), to.first_mut(lanes))
        }),
        Formula::Test(number, test, bits) => {
            with_lanes!(bits, T => kernels::test::<T>(test, columns[number].first(lanes), to.first_mut(lanes)))
        }
        Formula::Select { condition, test, yes, no, bits } => with_lanes!(bits, T => {
            let (yes, no) = (input::<T>(columns, yes, lanes), input(columns, no, lanes));
            kernels::select(columns[condition].first(lanes), test, yes, no, to.first_mut(lanes))
        }),
        Formula::Entry(ref list, position) => list.look_up(simd, &columns[position], lanes, to),
    }
}

impl Machine {
    pub fn new(code: &Code) -> Self {
        Self {
            columns: vec![Column::boxed(); code.registers],
            result: Column::boxed(),
            scratch: std::array::from_fn(|_| Column::boxed()),
            lanes: WIDTH,
            loops: Vec::new(),
            spares: HashMap::default(),
        }
    }

    /// One lane's number, as it is now.
    #[inline(always)]
    pub fn number(&self, held: Held, lane: usize) -> i32 {
        match held.operand {
            Operand::Column(register) => self.columns[register].number(lane, held.bits, held.low),
            Operand::Const(number) => number,
        }
    }

    /// Writes the key of some outputs of the last batch.
    #[inline(always)]
    pub fn keys<K: Lane>(&self, layout: &Layout, outputs: &[Held], keys: &mut [K]) {
        pack(layout, &self.columns, outputs.iter().copied(), keys);
    }

    /// Plays one batch of trials.
    pub fn play(&mut self, level: Level, code: &Code, random: &mut Random) -> Result<Effort, Fault> {
        dispatch!(level, simd => self.run(simd, code, random))
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, code: &Code, random: &mut Random) -> Result<Effort, Fault> {
        let mut effort = Effort::default();
        let mut next = 0;
        while let Some(instruction) = code.instructions.get(next) {
            next += 1;
            let (columns, lanes) = (&self.columns, self.lanes);
            match *instruction {
                Instruction::Set(to, ref formula) => {
                    std::mem::swap(&mut self.columns[to], &mut self.result);
                    work_out(simd, formula, &self.columns, lanes, &mut self.result);
                    std::mem::swap(&mut self.columns[to], &mut self.result);
                }
                Instruction::Check { op, a, b, guard, site } => {
                    let (left, right) = (input(columns, a, lanes), input(columns, b, lanes));
                    if kernels::might_fault(op, left, right, self.result.first_mut(lanes)) {
                        let whole = |operand, lane| self.number(Held { operand, bits: Bits::ThirtyTwo, low: 0 }, lane);
                        let doubts = self.result.first::<i32>(lanes);
                        for lane in (0..lanes).filter(|&lane| doubts[lane] != 0 && self.number(guard, lane) != 0) {
                            op.checked(whole(a, lane), whole(b, lane)).map_err(|cause| cause.at(site))?;
                        }
                    }
                }
                Instruction::Draw(ref draw, tables) => {
                    self.swap_with_scratch(tables);
                    self.draw(simd, draw, tables.is_some(), random);
                    self.swap_with_scratch(tables);
                }
                Instruction::Roll(ref roll) => self.roll(simd, roll, random)?,
                Instruction::Enter(site) => self.loops.push(Running::new(lanes, site)),
                Instruction::Round(ref round) => {
                    if !self.start_round(simd, round, round.end - next, &mut effort)? {
                        next = round.end;
                    }
                }
                Instruction::Again { ref swaps, round } => {
                    swaps.iter().for_each(|&[carried, next]| self.columns.swap(carried, next));
                    next = round;
                }
            }
        }
        Ok(effort)
    }

    /// Lends a draw the column that picks its tables, if it has one, or takes that back.
    #[inline(always)]
    fn swap_with_scratch(&mut self, tables: Option<Register>) {
        if let Some(tables) = tables {
            std::mem::swap(&mut self.columns[tables], &mut self.scratch[0]);
        }
    }

    /// If the draw `is_keyed`, the first scratch column says which table each lane draws from. Gives the lanes whose
    /// table is past the last.
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, draw: &Draw, is_keyed: bool, random: &mut Random) -> Vec<usize> {
        simd.vectorize(
            #[inline(always)]
            || {
                let (Draw { sampler, outputs }, lanes) = (draw, self.lanes);
                let [tables, places, list] = &mut self.scratch;
                let tables = is_keyed.then_some(&**tables);
                let mut again = Marks::default();
                sampler.draw(simd, tables, random.words(simd, lanes), [places, list], &mut again);
                for output in outputs {
                    output.by_slot.look_up(simd, places, lanes, &mut self.columns[output.to]);
                }
                let (mut strays, mut count) = (Vec::new(), 0);
                let (lanes, rows) = (self.result.first_mut::<i16>(WIDTH), places.first_mut::<i32>(WIDTH));
                for &lane in again.list(list) {
                    let table = tables.map_or(0, |tables| tables.number(lane as usize, sampler.cells.positions(), 0));
                    match sampler.draw_again(table as usize, random.long_word()) {
                        Some(row) => (lanes[count], rows[count], count) = (lane, row as i32, count + 1),
                        None => strays.push(lane as usize),
                    }
                }
                for output in outputs {
                    with_lanes!(output.by_slot.bits, T => {
                        let to = self.columns[output.to].first_mut::<T>(WIDTH);
                        for (&lane, &row) in lanes[..count].iter().zip(&*rows) {
                            to[lane as usize % WIDTH] = T::cut(output.by_row[row as usize]);
                        }
                    });
                }
                strays
            },
        )
    }

    #[inline(always)]
    fn roll<S: Simd>(&mut self, simd: S, roll: &VariedRoll, random: &mut Random) -> Result<(), Fault> {
        let ([tables, keys, _], lanes) = (&mut self.scratch, self.lanes);
        let varied = roll.arguments.iter().filter(|argument| matches!(argument.operand, Operand::Column(_)));
        pack::<i16>(&roll.layout, &self.columns, varied.copied(), keys.first_mut(lanes));
        let (keys, guard) = (Input::Column(keys.first::<i16>(lanes)), input::<i8>(&self.columns, roll.guard, lanes));
        let table = |key: i16, guard: i8| key.cast_unsigned().min(roll.layout.cells as u16) as i16 & -i16::from(guard);
        match roll.draw.sampler.cells.positions() {
            Bits::Eight => kernels::combine(keys, guard, tables.first_mut(lanes), |key, guard| table(key, guard) as i8),
            _ => kernels::combine(keys, guard, tables.first_mut(lanes), |key, guard| i32::from(table(key, guard))),
        }
        let strays = self.draw(simd, &roll.draw, true, random);
        if strays.is_empty() { Ok(()) } else { self.roll_singly(roll, strays, random) }
    }

    /// Makes the rolls that have no table ready.
    fn roll_singly(&mut self, roll: &VariedRoll, lanes: Vec<usize>, random: &mut Random) -> Result<(), Fault> {
        let mut arguments = Vec::new();
        for lane in lanes {
            if self.number(Held { operand: roll.guard, bits: Bits::Eight, low: 0 }, lane) != 0 {
                arguments.clear();
                arguments.extend(roll.arguments.iter().map(|&argument| self.number(argument, lane)));
                let (table, alias) = spare(self.spares.entry(roll.id).or_default(), roll, &arguments)?;
                let row = alias.draw(random.long_word());
                for (output, &part) in roll.draw.outputs.iter().zip(&roll.parts) {
                    self.columns[output.to].set(lane, output.by_slot.bits, table.column(part)[row]);
                }
            }
        }
        Ok(())
    }

    /// Says whether there is another round.
    #[inline(always)]
    fn start_round<S: Simd>(
        &mut self,
        simd: S,
        round: &Round,
        length: usize,
        effort: &mut Effort,
    ) -> Result<bool, Fault> {
        let Some(mut state) = self.loops.pop() else { return Ok(false) };
        let mut running = Marks::default();
        running.mark_flagged(simd, self.columns[round.running].first(self.lanes));
        if running.count == 0 || state.round == round.rounds {
            if running.count > 0 && round.rounds == limits::LOOP_ROUNDS {
                effort.unfinished = (effort.unfinished.0 + running.count as u64, state.site);
            }
            state.hand_back(round, &mut self.columns);
            self.lanes = state.outer_lanes;
            return Ok(false);
        }
        if effort.operations > limits::BATCH_OPERATIONS {
            return Err(Cause::TooLong.at(self.loops.first().unwrap_or(&state).site));
        }
        let spare = [&mut *self.scratch[0], &mut self.result];
        self.lanes = state.next((round, length), (&running, self.lanes), &mut self.columns, spare);
        (effort.last_loop, effort.operations) = (state.site, effort.operations + length as u64);
        self.loops.push(state);
        Ok(true)
    }
}

fn spare<'a>(
    spares: &'a mut HashMap<Vec<i32>, Spare>,
    roll: &VariedRoll,
    arguments: &[i32],
) -> Result<&'a Spare, Fault> {
    if !spares.contains_key(arguments) {
        let table = roll.roll.table(arguments, roll.site)?;
        if table.work > limits::TABLE_WORK / 10_000
            && spares.values().map(|(table, _)| table.work).sum::<u64>() > 3 * limits::TABLE_WORK
        {
            return Err(Cause::Dice(roll.roll.dice.map(|&at| arguments[at]).too_big()).at(roll.site));
        }
        spares.insert(arguments.to_vec(), (table.clone(), Alias::new(table.chances())));
    }
    Ok(&spares[arguments])
}
