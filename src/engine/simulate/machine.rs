//! Runs instructions over one batch of trials.

use std::sync::Arc;

use foldhash::HashMap;

use super::code::{Code, Draw, Instruction, Operand, Register, Round, VariedRoll};
use super::kernels::{self, CHUNK, Column, Input, Lanes, WIDTH};
use super::key::Layout;
use super::random::Random;
use super::sampler::Alias;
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
        if let Input::Column(values) = values {
            axis.add(values, keys, layout.cells);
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
                Instruction::Select { condition, test, yes, no, to } => {
                    let (yes, no) = (input(columns, yes, lanes), input(columns, no, lanes));
                    kernels::select(columns[condition].first(lanes), test, yes, no, result);
                    to
                }
                Instruction::Entry { ref list, position, to } => {
                    kernels::gather(&list.entries, columns[position].first(lanes), result);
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
                Instruction::Draw(ref draw, which) => {
                    let [keys, ..] = &mut self.scratch;
                    if let Operand::Column(which) = which {
                        keys.first_mut(lanes).copy_from_slice(columns[which].first(lanes));
                    }
                    self.draw(vectors, draw, matches!(which, Operand::Column(_)), random);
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

    /// If the draw `is_keyed`, the first scratch column says which table each lane draws from. Gives the lanes whose
    /// table is past the last.
    #[inline(always)]
    fn draw(&mut self, vectors: impl Vectors, draw: &Draw, is_keyed: bool, random: &mut Random) -> Vec<usize> {
        let (Draw { sampler, outputs }, lanes) = (draw, self.lanes);
        let [keys, places, list] = &mut self.scratch;
        let keys = is_keyed.then(|| keys.first(lanes));
        let mut strays = Vec::new();
        let Some((first, others)) = outputs.split_first() else { return strays };

        let to = self.columns[first.to].first_mut(lanes);
        let again =
            kernels::draw(vectors, sampler, &first.by_slot, (keys, random.words(lanes)), to, places.first_mut(lanes));
        for output in others {
            kernels::gather(&output.by_slot, places.first(lanes), self.columns[output.to].first_mut(lanes));
        }
        for lane in again.list(list).iter().map(|&lane| lane as usize) {
            match sampler.draw_again(keys.map_or(0, |keys| keys[lane] as usize), random.long_word()) {
                Some(row) => outputs.iter().for_each(|output| self.columns[output.to].0[lane] = output.by_row[row]),
                None => strays.push(lane),
            }
        }
        strays
    }

    #[inline(always)]
    fn roll(&mut self, vectors: impl Vectors, roll: &VariedRoll, random: &mut Random) -> Result<(), Fault> {
        let ([keys, unguarded, _], lanes) = (&mut self.scratch, self.lanes);
        let varied = roll.arguments.iter().filter(|argument| matches!(argument, Operand::Column(_)));
        pack(&roll.layout, varied.map(|&argument| input(&self.columns, argument, lanes)), unguarded.first_mut(lanes));
        let guard = input(&self.columns, roll.guard, lanes);
        kernels::combine(Input::Column(unguarded.first(lanes)), guard, keys.first_mut(lanes), |key, guard| {
            key & -guard
        });

        let mut arguments = Vec::new();
        for lane in self.draw(vectors, &roll.draw, true, random) {
            if input(&self.columns, roll.guard, lanes).at(lane) != 0 {
                arguments.clear();
                arguments.extend(roll.arguments.iter().map(|&argument| input(&self.columns, argument, lanes).at(lane)));
                let (table, alias) = spare(self.spares.entry(roll.id).or_default(), roll, &arguments)?;
                let row = table.row(alias.draw(random.long_word()));
                roll.draw
                    .outputs
                    .iter()
                    .zip(&roll.parts)
                    .for_each(|(output, &part)| self.columns[output.to].0[lane] = row[part]);
            }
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
        let running = self.columns[round.running].first(self.lanes);
        let count = Lanes::holding(vectors, running, 1).list(&mut self.scratch[0]).len();
        // The last chunk is filled up with copies of a finished lane, which stay finished.
        let (width, finished) = (count.next_multiple_of(CHUNK), running.iter().position(|&flag| flag == 0));
        self.scratch[0].0[count..width].fill(finished.unwrap_or(0) as i32);
        self.hand_back(round, packed);
        let kept = &self.scratch[0].0[..width];
        let mut keep = |columns: &mut [Box<Column>], from: Register, to: Register| {
            kernels::gather(&columns[from].0, kept, &mut self.result.0[..width]);
            std::mem::swap(&mut columns[to], &mut self.result);
        };
        for &carried in &round.carried {
            // Before the first packing, handing back a result swaps its column away.
            let moved = round.results.iter().find(|[from, _]| packed.is_none() && *from == carried);
            keep(&mut self.columns, moved.map_or(carried, |[_, to]| *to), carried);
        }
        match packed {
            Some(_) => keep(&mut self.columns, round.home, round.home),
            None => self.columns[round.home].0[..width].copy_from_slice(kept),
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
        if table.work > limits::TABLE_WORK / 10_000
            && spares.values().map(|(table, _)| table.work).sum::<u64>() > 3 * limits::TABLE_WORK
        {
            return Err(Cause::Dice(roll.roll.dice.map(|&at| arguments[at]).too_big()).at(roll.site));
        }
        spares.insert(arguments.to_vec(), (table.clone(), Alias::new(table.chances())));
    }
    Ok(&spares[arguments])
}
