//! Runs instructions over one batch of trials.

use std::sync::Arc;

use foldhash::HashMap;

use super::code::{Code, FixedDraw, Instruction, Operand, Register, Round, VariedRoll};
use super::kernels::{self, CHUNK, Column, Input, Lanes, WIDTH};
use super::key::Layout;
use super::random::Random;
use super::sampler::{Alias, slot};
use super::vectors::Vectors;
use crate::dice::Table;
use crate::limits;
use crate::procedure::{Cause, Fault, SiteId};

/// What moving one number to another lane costs, in operations on one lane.
const MOVE_COST: usize = 10;

/// A table for dice that have none in their roll's bank.
type Spare = (Arc<Table>, Alias);

/// A loop that is being run.
struct Running {
    /// The lanes in use around the loop.
    outer_lanes: usize,
    /// How many lanes hold trials, once they have been packed.
    packed: Option<usize>,
    round: u32,
    /// The work spent on finished lanes since they were last packed.
    waste: usize,
    site: SiteId,
}

/// How much looping a batch took.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effort {
    pub operations: u64,
    /// The innermost loop that last ran.
    pub last_loop: SiteId,
    /// The trials that ran out of rounds, and the last loop in which any did.
    pub unfinished: (u64, SiteId),
}

#[expect(clippy::vec_box, reason = "columns are swapped far more often than they are made")]
pub struct Machine {
    columns: Vec<Box<Column>>,
    /// Each result is written here and then swapped into place, so that an instruction may overwrite what it reads.
    result: Box<Column>,
    scratch: [Box<Column>; 3],
    /// The lanes in use; fewer than all in a loop that has packed them.
    lanes: usize,
    loops: Vec<Running>,
    /// By roll, and then by its arguments.
    pub spares: HashMap<usize, HashMap<Vec<i32>, Spare>>,
}

#[inline(always)]
fn input(columns: &[Box<Column>], operand: Operand, lanes: usize) -> Input<'_> {
    match operand {
        Operand::Column(register) => Input::Column(columns[register].first(lanes)),
        Operand::Const(number) => Input::Const(number),
    }
}

/// Writes the key of each lane's values.
#[inline(always)]
fn pack<'a>(layout: &Layout, values: impl Iterator<Item = Input<'a>>, keys: &mut [i32]) {
    keys.fill(0);
    for (&axis, values) in layout.axes.iter().zip(values) {
        let Input::Column(values) = values else { continue };
        let cells = layout.cells;
        for (key, &value) in keys.iter_mut().zip(values) {
            *key = axis.add(*key, value, cells);
        }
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

    /// An output of the last batch.
    #[inline(always)]
    pub fn output(&self, operand: Operand) -> Input<'_> {
        input(&self.columns, operand, WIDTH)
    }

    /// Writes the key of some outputs of the last batch.
    #[inline(always)]
    pub fn keys(&self, layout: &Layout, outputs: &[Operand], keys: &mut Column) {
        pack(layout, outputs.iter().map(|&operand| self.output(operand)), &mut keys.0);
    }

    #[inline(always)]
    pub fn run(&mut self, vectors: impl Vectors, code: &Code, random: &mut Random) -> Result<Effort, Fault> {
        let mut effort = Effort::default();
        let mut next = 0;
        while let Some(instruction) = code.instructions.get(next) {
            next += 1;
            let (columns, lanes) = (&self.columns, self.lanes);
            let result = self.result.first_mut(lanes);
            let to = match *instruction {
                Instruction::Copy { from, to } => {
                    match input(columns, from, lanes) {
                        Input::Column(from) => kernels::map(from, result, |number| number),
                        Input::Const(number) => result.fill(number),
                    }
                    to
                }
                Instruction::Binary { op, a, b, to } => {
                    kernels::binary(op, input(columns, a, lanes), input(columns, b, lanes), result);
                    to
                }
                Instruction::Select { condition, yes, no, to } => {
                    let (yes, no) = (input(columns, yes, lanes), input(columns, no, lanes));
                    kernels::select(columns[condition].first(lanes), yes, no, result);
                    to
                }
                Instruction::Field { from, shift, mask, low, to } => {
                    kernels::map(columns[from].first(lanes), result, |word| (word >> shift & mask).wrapping_add(low));
                    to
                }
                Instruction::Check { op, a, b, guard, site } => {
                    let (a, b, guard) =
                        (input(columns, a, lanes), input(columns, b, lanes), input(columns, guard, lanes));
                    if kernels::might_fault(op, a, b, result) {
                        for lane in (0..lanes).filter(|&lane| result[lane] != 0 && guard.at(lane) != 0) {
                            op.checked(a.at(lane), b.at(lane)).map_err(|cause| cause.at(site))?;
                        }
                    }
                    continue;
                }
                Instruction::Draw(ref draw) => {
                    self.draw(vectors, draw, random);
                    continue;
                }
                Instruction::Roll(ref roll) => {
                    self.roll(vectors, roll, random)?;
                    continue;
                }
                Instruction::Enter(site) => {
                    self.loops.push(Running { outer_lanes: lanes, packed: None, round: 0, waste: 0, site });
                    continue;
                }
                Instruction::Round(ref round) => {
                    let length = round.end - next;
                    if self.start_round(vectors, round, length, &mut effort)? {
                        effort.operations += length as u64;
                    } else {
                        next = round.end;
                    }
                    continue;
                }
                Instruction::Again { ref swaps, round } => {
                    swaps.iter().for_each(|&[carried, next]| self.columns.swap(carried, next));
                    next = round;
                    continue;
                }
            };
            std::mem::swap(&mut self.columns[to], &mut self.result);
        }
        Ok(effort)
    }

    #[inline(always)]
    fn draw(&mut self, vectors: impl Vectors, draw: &FixedDraw, random: &mut Random) {
        let (cells, lanes) = (&draw.sampler.likely.cells, self.lanes);
        let [words, slots, _] = &mut self.scratch;
        random.fill(words.first_mut(lanes));
        kernels::draw_slots(vectors, cells, words.first(lanes), slots.first_mut(lanes));
        for (table, to) in &draw.words {
            kernels::look_up(vectors, &table[..cells.len()], slots.first(lanes), self.columns[*to].first_mut(lanes));
        }
        if draw.sampler.rare.is_some() {
            for &lane in Lanes::holding(vectors, slots.first(lanes), cells.len() as i32 - 1).list(words) {
                let row = draw.sampler.last_row(random.word());
                draw.words.iter().for_each(|(table, to)| self.columns[*to].0[lane as usize] = table[row]);
            }
        }
    }

    #[inline(always)]
    fn roll(&mut self, vectors: impl Vectors, roll: &VariedRoll, random: &mut Random) -> Result<(), Fault> {
        let (bank, lanes) = (&roll.bank, self.lanes);
        let (mask, bits) = (bank.slots as i32 - 1, bank.slots.ilog2());
        let [words, keys, slots] = &mut self.scratch;
        let varied = roll.arguments.iter().filter(|argument| matches!(argument, Operand::Column(_)));
        pack(&bank.layout, varied.map(|&argument| input(&self.columns, argument, lanes)), slots.first_mut(lanes));
        let guard = input(&self.columns, roll.guard, lanes);
        kernels::combine(Input::Column(slots.first(lanes)), guard, keys.first_mut(lanes), |key, guard| {
            (key & -guard) << bits
        });

        let (keys, indices) = (keys.first(lanes), self.result.first_mut(lanes));
        random.fill(words.first_mut(lanes));
        kernels::map_pairs(keys, words.first(lanes), indices, |key, word| key | word & mask);
        kernels::look_up(vectors, &bank.cells, indices, slots.first_mut(lanes));
        for (((index, cell), &word), &key) in
            indices.iter_mut().zip(slots.first_mut(lanes)).zip(words.first(lanes)).zip(keys)
        {
            *cell = slot(word, *cell, mask);
            *index = key | *cell;
        }
        for &(part, to) in &roll.parts {
            kernels::look_up(vectors, &bank.values[part], indices, self.columns[to].first_mut(lanes));
        }

        let mut arguments = Vec::new();
        for &lane in Lanes::holding(vectors, slots.first(lanes), mask).list(words) {
            let lane = lane as usize;
            let row = match bank.tables.get((keys[lane] >> bits) as usize) {
                Some((table, sampler)) => table.row(sampler.last_row(random.word())),
                None if input(&self.columns, roll.guard, lanes).at(lane) == 0 => continue,
                None => {
                    arguments.clear();
                    arguments
                        .extend(roll.arguments.iter().map(|&argument| input(&self.columns, argument, lanes).at(lane)));
                    let (table, alias) = spare(self.spares.entry(roll.id).or_default(), roll, &arguments)?;
                    table.row(alias.draw(random.word()))
                }
            };
            roll.parts.iter().for_each(|&(part, to)| self.columns[to].0[lane] = row[part]);
        }
        Ok(())
    }

    /// Says whether there is another round. Lanes are packed together once the work wasted on finished ones has
    /// come to what packing costs, so that every trial is played to its end and the long ones cost little.
    #[inline(always)]
    fn start_round(
        &mut self,
        vectors: impl Vectors,
        round: &Round,
        length: usize,
        effort: &mut Effort,
    ) -> Result<bool, Fault> {
        let Some(mut state) = self.loops.pop() else { return Ok(false) };
        let running = self.columns[round.running].first(self.lanes).iter().sum::<i32>() as usize;
        if running == 0 || state.round == round.rounds {
            if running > 0 && round.rounds == limits::LOOP_ROUNDS {
                effort.unfinished = (effort.unfinished.0 + running as u64, state.site);
            }
            self.hand_back(round, state.packed);
            self.lanes = state.outer_lanes;
            return Ok(false);
        }
        if effort.operations > limits::BATCH_OPERATIONS {
            return Err(Cause::TooLong.at(self.loops.first().unwrap_or(&state).site));
        }

        let narrowed = running.next_multiple_of(CHUNK);
        state.waste += (self.lanes - narrowed) * length;
        let moves =
            running * (round.carried.len() + round.results.len() + 2) + state.packed.unwrap_or(0) * round.results.len();
        if narrowed < self.lanes && state.waste >= moves * MOVE_COST && state.round + 1 < round.rounds {
            self.pack_lanes(vectors, round, state.packed);
            (state.packed, state.waste, self.lanes) = (Some(running), 0, narrowed);
        }
        effort.last_loop = state.site;
        state.round += 1;
        self.loops.push(state);
        Ok(true)
    }

    /// Copies a loop's results to the lanes that its trials came from.
    #[inline(always)]
    fn hand_back(&mut self, round: &Round, packed: Option<usize>) {
        for &[from, to] in &round.results {
            let Some(count) = packed else {
                self.columns.swap(from, to);
                continue;
            };
            let Ok([home, from, to]) = self.columns.get_disjoint_mut([round.home, from, to]) else { continue };
            home.0[..count].iter().zip(&from.0).for_each(|(&lane, &number)| to.0[lane as usize % WIDTH] = number);
        }
    }

    #[inline(always)]
    fn pack_lanes(&mut self, vectors: impl Vectors, round: &Round, packed: Option<usize>) {
        let lanes = Lanes::holding(vectors, self.columns[round.running].first(self.lanes), 1);
        let count = lanes.list(&mut self.scratch[0]).len();
        self.hand_back(round, packed);
        let kept = &self.scratch[0].0[..count];
        let mut keep = |columns: &mut [Box<Column>], from: Register, to: Register| {
            kernels::gather(&columns[from].0, kept, &mut self.result.0[..count]);
            self.result.0[count..count.next_multiple_of(CHUNK)].fill(0);
            std::mem::swap(&mut columns[to], &mut self.result);
        };
        for &carried in &round.carried {
            // Before the first packing, handing back a result swaps its column away.
            let moved = round.results.iter().find(|[from, _]| packed.is_none() && *from == carried);
            keep(&mut self.columns, moved.map_or(carried, |[_, to]| *to), carried);
        }
        match packed {
            Some(_) => keep(&mut self.columns, round.home, round.home),
            None => self.columns[round.home].0[..count].copy_from_slice(kept),
        }
    }
}

#[inline(never)]
fn spare<'a>(
    spares: &'a mut HashMap<Vec<i32>, Spare>,
    roll: &VariedRoll,
    arguments: &[i32],
) -> Result<&'a Spare, Fault> {
    if !spares.contains_key(arguments) {
        let table = roll.roll.table(arguments, roll.site)?;
        spares.insert(arguments.to_vec(), (table.clone(), Alias::whole(table.chances())));
    }
    Ok(&spares[arguments])
}
