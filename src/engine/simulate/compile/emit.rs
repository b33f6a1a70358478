//! Turns a graph into instructions, reusing columns so that the live ones stay in the processor's nearest cache.

use std::sync::Arc;

use foldhash::HashMap;

use super::code::{Code, Draw, Formula, Held, Instruction, Operand, Register, Round, VariedRoll, ready_tables};
use super::graph::{Graph, Node, Pure, Value};
use super::listing::{Listing, SHORT};
use crate::dice::Table;
use crate::engine::vector::column::Bits;
use crate::engine::vector::kernels::Test;
use crate::program::passes::Range;
use crate::program::{Op, SiteId};

/// The arguments with which a pilot run made each varied roll.
pub type RollsMet = HashMap<usize, Vec<Vec<i32>>>;

/// Code that works out `outputs` and makes every check.
pub fn emit(graph: &Graph, outputs: &[Value], met: &RollsMet) -> Code {
    let needed = graph.needed_for(outputs);
    let mut parts: HashMap<Value, Vec<Value>> = HashMap::default();
    for value in (0..needed.len()).map(Value).filter(|value| needed[value.0]) {
        if let Node::Part(whole, _) | Node::Pure(Pure::Column(whole, _)) = graph.nodes[value.0] {
            parts.entry(whole).or_default().push(value);
        }
    }
    let places = vec![None; needed.len()];
    let (widths, free, temporaries, code) = Default::default();
    let mut emitter = Emitter { graph, needed, parts, met, outputs, places, widths, free, temporaries, code };
    emitter.list(graph.top(), outputs);
    let outputs = outputs.iter().map(|&value| emitter.held(value)).collect();
    Code { outputs, registers: emitter.widths.len(), ..emitter.code }
}

struct Emitter<'a> {
    graph: &'a Graph,
    needed: Vec<bool>,
    /// The needed values that come out of each draw, roll and loop.
    parts: HashMap<Value, Vec<Value>>,
    met: &'a RollsMet,
    outputs: &'a [Value],
    places: Vec<Option<(Register, Bits)>>,
    /// Each column keeps to one width, so that the narrow ones take up little of the cache.
    widths: Vec<Bits>,
    free: Vec<Register>,
    /// The columns that only the value being emitted needs.
    temporaries: Vec<Register>,
    code: Code,
}

impl Emitter<'_> {
    fn register(&mut self, bits: Bits) -> Register {
        match self.free.iter().rposition(|&register| self.widths[register] == bits) {
            Some(at) => self.free.remove(at),
            None => {
                self.widths.push(bits);
                self.widths.len() - 1
            }
        }
    }

    /// The narrowest lanes that a value fits.
    fn bits(&self, value: Value) -> Bits {
        Bits::telling(self.graph.range(value))
    }

    fn define(&mut self, value: Value, bits: Bits) -> Register {
        let register = self.register(bits);
        self.places[value.0].insert((register, bits)).0
    }

    fn place(&self, value: Value) -> (Register, Bits) {
        self.places[value.0].expect("a value is worked out before it is read")
    }

    fn held(&self, value: Value) -> Held {
        let low = self.graph.range(value).low;
        match self.graph.constant(value) {
            Some(number) => Held { operand: Operand::Const(number), bits: Bits::Eight, low },
            None => Held { operand: Operand::Column(self.place(value).0), bits: self.place(value).1, low },
        }
    }

    fn push(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
    }

    fn set(&mut self, formula: Formula) -> Register {
        let to = self.register(formula.bits());
        self.push(Instruction::Set(to, formula));
        to
    }

    fn temporary(&mut self, formula: Formula) -> Register {
        let register = self.set(formula);
        self.temporaries.push(register);
        register
    }

    /// The value's column, or a copy of it in lanes of this width.
    fn column(&mut self, value: Value, bits: Bits) -> Register {
        match self.places[value.0] {
            Some((register, own)) if own == bits => register,
            _ => self.temporary(Formula::Copy(self.held(value), bits)),
        }
    }

    fn operand(&mut self, value: Value, bits: Bits) -> Operand {
        self.graph.constant(value).map_or_else(|| Operand::Column(self.column(value, bits)), Operand::Const)
    }

    fn parts(&self, whole: Value) -> Vec<Value> {
        self.parts.get(&whole).cloned().unwrap_or_default()
    }

    /// The columns that a value's instructions read. For a loop these are the values from outside it.
    fn reads(&self, value: Value) -> Vec<Value> {
        let mut reads = match &self.graph.nodes[value.0] {
            Node::Part(..) | Node::Pure(Pure::Column(..)) => Vec::new(),
            Node::Loop { body, .. } => {
                let inside = body.iter().filter(|inner| self.needed[inner.0]).flat_map(|&inner| self.reads(inner));
                inside.filter(|read| body.binary_search(read).is_err()).collect()
            }
            _ => self.graph.inputs(value),
        };
        reads.retain(|&read| self.graph.constant(read).is_none());
        reads.sort_unstable();
        reads.dedup();
        reads
    }

    /// Emits values in order. Each of them but those in `kept` gives up its column after its last use.
    fn list(&mut self, values: &[Value], kept: &[Value]) {
        let is_emitted =
            |value: &Value| self.needed[value.0] && !matches!(self.graph.nodes[value.0], Node::Carried { .. });
        let values: Vec<Value> = values.iter().copied().filter(is_emitted).collect();
        let mut last_reader: Vec<Option<Value>> = vec![None; values.len()];
        for &value in &values {
            for read in self.reads(value) {
                if let Ok(index) = values.binary_search(&read) {
                    last_reader[index] = Some(value);
                }
            }
        }
        kept.iter().filter_map(|value| values.binary_search(value).ok()).for_each(|index| last_reader[index] = None);
        for &value in &values {
            self.value(value);
            self.free.append(&mut self.temporaries);
            for read in self.reads(value) {
                if values.binary_search(&read).is_ok_and(|index| last_reader[index] == Some(value)) {
                    self.free.extend(self.places[read.0].take().map(|(register, _)| register));
                }
            }
        }
    }

    /// Looks up `result` of a value that has few values.
    fn looked_up(&mut self, of: Value, bits: Bits, result: impl Fn(i32) -> i32) -> Formula {
        let (Range { low, high }, mut position) = (self.graph.range(of), self.column(of, Bits::Eight));
        if low != 0 {
            position =
                self.temporary(Formula::Binary(Op::Sub, Operand::Column(position), Operand::Const(low), Bits::Eight));
        }
        Formula::Entry(Listing::new((low..=high).map(result).collect(), bits), position)
    }

    fn formula(&mut self, value: Value, pure: &Pure) -> Option<Formula> {
        let (graph, own) = (self.graph, self.bits(value));
        let is_short = |value: Value| graph.range(value).len() <= SHORT as u64;
        Some(match *pure {
            Pure::Binary(..)
                if let (tested, test) = graph.tested(value)
                    && tested != value =>
            {
                Formula::Test(self.place(tested).0, test, self.place(tested).1)
            }
            Pure::Binary(op @ (Op::Div | Op::Rem), a, b)
                if let Some(divisor) = graph.constant(b)
                    && is_short(a) =>
            {
                self.looked_up(a, own, |number| op.wrapping(number, divisor))
            }
            Pure::Binary(Op::Add, a, b)
                if own > Bits::Eight
                    && let Some((total, step)) = [(a, b), (b, a)].into_iter().find(|(total, step)| {
                        graph.constant(*total).is_none() && matches!(self.places[step.0], Some((_, Bits::Eight)))
                    }) =>
            {
                let (total, low) = (self.column(total, own), graph.range(step).low);
                Formula::AddBytes { total, step: self.place(step).0, low, bits: own }
            }
            Pure::Binary(op, a, b) => {
                let ordered = Bits::ordering(graph.range(a).join(graph.range(b)));
                let bits = match op {
                    Op::Add | Op::Sub | Op::Mul => own,
                    Op::Min | Op::Max => ordered,
                    Op::Div | Op::Rem | Op::Distance => Bits::ThirtyTwo,
                    Op::Less | Op::AtMost | Op::Equal | Op::Unequal => {
                        return Some(Formula::Compare(op, self.column(a, ordered), self.column(b, ordered), ordered));
                    }
                };
                Formula::Binary(op, self.operand(a, bits), self.operand(b, bits), bits)
            }
            Pure::Select(condition, yes, no) => {
                let (condition, test) = match graph.tested(condition) {
                    (tested, test) if self.bits(tested) == Bits::Eight => (self.column(tested, Bits::Eight), test),
                    (tested, test) => {
                        let (number, bits) = self.place(tested);
                        (self.temporary(Formula::Test(number, test, bits)), Test::NOT_ZERO)
                    }
                };
                Formula::Select { condition, test, yes: self.operand(yes, own), no: self.operand(no, own), bits: own }
            }
            Pure::Entry(position, ref list) if is_short(position) => self.looked_up(position, own, |at| list.at(at)),
            Pure::Entry(position, ref list) => {
                // A short list's positions don't wrap round, so it is written out as long as any byte can reach.
                let entries = list.entries.iter().copied().cycle().take(list.entries.len().max(SHORT));
                let list = Listing::new(entries.collect(), own);
                let position = self.column(position, list.positions());
                Formula::Entry(list, position)
            }
            Pure::Const(_) | Pure::Column(..) => return None,
        })
    }

    fn value(&mut self, value: Value) {
        let instruction = match &self.graph.nodes[value.0] {
            Node::Pure(pure) => {
                let Some(formula) = self.formula(value, pure) else { return };
                Instruction::Set(self.define(value, formula.bits()), formula)
            }
            &Node::Check { op, a, b, guard, site } => {
                let [a, b] = [a, b].map(|operand| self.operand(operand, Bits::ThirtyTwo));
                Instruction::Check { op, a, b, guard: self.held(guard), site }
            }
            Node::Roll { roll, arguments, guard, site, .. } => {
                let (arguments, guard): (Vec<Held>, _) = (
                    arguments.iter().map(|&argument| self.held(argument)).collect(),
                    self.operand(*guard, Bits::Eight),
                );
                let (layout, tables) =
                    ready_tables(roll, &arguments, self.met.get(&value.0).map_or(&[], Vec::as_slice));
                let by_row = |part: usize| tables.iter().flat_map(|table| table.column(part)).copied().collect();
                let parts: Vec<usize> = self.parts(value).into_iter().map(|part| self.index_of(part)).collect();
                let outputs =
                    self.parts(value).into_iter().zip(&parts).map(|(part, &index)| self.output(part, by_row(index)));
                let draw = Draw::new(&tables, true, outputs.collect());
                let (id, roll, site) = (value.0, roll.clone(), *site);
                Instruction::Roll(Box::new(VariedRoll { id, roll, arguments, guard, site, layout, draw, parts }))
            }
            Node::Row(tables, which) => self.draw(value, tables, *which),
            Node::Loop { carried, body, rounds, site } => return self.repeat(value, carried, body, *rounds, *site),
            Node::Carried { .. } | Node::Part(..) => return,
        };
        self.push(instruction);
    }

    fn output(&mut self, value: Value, by_row: Vec<i32>) -> (Vec<i32>, Register, Bits) {
        (by_row, self.define(value, self.bits(value)), self.bits(value))
    }

    fn index_of(&self, part: Value) -> usize {
        match self.graph.nodes[part.0] {
            Node::Part(_, index) => index,
            _ => unreachable!("only parts come out of rolls and loops"),
        }
    }

    fn draw(&mut self, row: Value, tables: &[Arc<Table>], which: Value) -> Instruction {
        let graph = self.graph;
        let by_row = |value: Value| match graph.pure(value) {
            Some(Pure::Column(_, column)) => column.to_vec(),
            _ => (0..=graph.range(row).high).collect(),
        };
        let values = self.parts(row).into_iter().chain(self.outputs.contains(&row).then_some(row));
        let draw = Draw::new(tables, false, values.map(|value| self.output(value, by_row(value))).collect());
        let which = (tables.len() > 1).then(|| self.column(which, draw.sampler.cells.positions()));
        Instruction::Draw(Box::new(draw), which)
    }

    /// A loop works on its own copy of all that it reads, so that it can pack its lanes without disturbing others.
    fn repeat(&mut self, whole: Value, carried: &[Value], body: &[Value], rounds: u32, site: SiteId) {
        let links = carried.iter().filter(|value| self.needed[value.0]).map(|&value| match self.graph.nodes[value.0] {
            Node::Carried { start, next } => (value, start, next),
            _ => unreachable!("a loop carries only carried values"),
        });
        let links: Vec<(Value, Value, Value)> = links.collect();
        let nexts: Vec<Value> = links.iter().map(|&(_, _, next)| next).collect();
        let is_carried = |value: &Value| carried.contains(value);
        let inner = body.iter().filter(|value| self.needed[value.0] && !is_carried(value));
        let mut captured: Vec<Value> =
            inner.flat_map(|&value| self.reads(value)).chain(nexts.iter().copied()).collect();
        captured.retain(|value| body.binary_search(value).is_err() && self.graph.constant(*value).is_none());
        captured.sort_unstable();
        captured.dedup();

        let (mut own, parts) = (Vec::<(Register, Bits)>::new(), self.parts(whole));
        let outside: Vec<_> = captured.iter().map(|value| self.places[value.0]).collect();
        let starts = links.iter().map(|&(value, start, _)| (value, start));
        for (value, start) in starts.chain(captured.iter().map(|&value| (value, value))) {
            own.push((self.set(Formula::Copy(self.held(start), self.bits(value))), self.bits(value)));
            self.places[value.0] = own.last().copied();
        }
        let result = |part: Value| {
            let (from, bits) = self.place(carried[self.index_of(part)]);
            ([from, self.define(part, bits)], bits)
        };
        let results = parts.into_iter().map(result).collect();
        let home = self.register(Bits::Sixteen);
        self.push(Instruction::Enter(site));
        let round = self.code.instructions.len();
        self.push(Instruction::Enter(site));

        self.list(body, &nexts);
        let mut swaps: Vec<[Register; 2]> = Vec::new();
        for &(value, _, next) in links.iter().filter(|(value, _, next)| value != next) {
            let (register, bits) = self.place(value);
            let is_spare = |place: &(Register, Bits)| {
                place.1 == bits && !own.contains(place) && swaps.iter().all(|[_, taken]| *taken != place.0)
            };
            let spare = self.places[next.0].filter(is_spare).map(|(register, _)| register);
            swaps.push([register, spare.unwrap_or_else(|| self.set(Formula::Copy(self.held(next), bits)))]);
        }
        self.free
            .extend(swaps.iter().map(|[_, next]| *next).chain(own.iter().map(|(register, _)| *register)).chain([home]));
        self.push(Instruction::Again { swaps, round });

        let (running, end) = (own[0].0, self.code.instructions.len());
        let layout = Round { running, carried: own, results, home, rounds, end };
        self.code.instructions[round] = Instruction::Round(Box::new(layout));
        captured.iter().zip(outside).for_each(|(value, place)| self.places[value.0] = place);
    }
}
