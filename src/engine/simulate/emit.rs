//! Turns a graph into instructions, reusing columns so that the live ones stay in the processor's nearest cache.

use std::sync::Arc;

use foldhash::HashMap;

use super::code::{Code, Draw, Instruction, Operand, Register, Round, VariedRoll, ready_tables};
use super::graph::{Graph, Node, Pure, Value};
use crate::dice::Table;
use crate::procedure::SiteId;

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
    let mut emitter = Emitter { graph, needed, parts, met, outputs, places, free: Vec::new(), code: Code::default() };
    emitter.list(graph.top(), outputs);
    let outputs = outputs.iter().map(|&value| emitter.operand(value)).collect();
    Code { outputs, ..emitter.code }
}

struct Emitter<'a> {
    graph: &'a Graph,
    needed: Vec<bool>,
    /// The needed values that come out of each draw, roll and loop.
    parts: HashMap<Value, Vec<Value>>,
    met: &'a RollsMet,
    outputs: &'a [Value],
    places: Vec<Option<Register>>,
    free: Vec<Register>,
    code: Code,
}

impl Emitter<'_> {
    fn register(&mut self) -> Register {
        self.free.pop().unwrap_or_else(|| {
            self.code.registers += 1;
            self.code.registers - 1
        })
    }

    fn define(&mut self, value: Value) -> Register {
        let register = self.register();
        *self.places[value.0].insert(register)
    }

    fn operand(&self, value: Value) -> Operand {
        match self.graph.constant(value) {
            Some(number) => Operand::Const(number),
            None => Operand::Column(self.column(value)),
        }
    }

    fn column(&self, value: Value) -> Register {
        self.places[value.0].expect("a value is worked out before it is read")
    }

    fn push(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
    }

    fn copy(&mut self, value: Value) -> Register {
        let (from, to) = (self.operand(value), self.register());
        self.push(Instruction::Copy { from, to });
        to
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
            for read in self.reads(value) {
                if values.binary_search(&read).is_ok_and(|index| last_reader[index] == Some(value)) {
                    self.free.extend(self.places[read.0].take());
                }
            }
        }
    }

    fn value(&mut self, value: Value) {
        let instruction = match &self.graph.nodes[value.0] {
            &Node::Pure(Pure::Binary(op, a, b)) => {
                Instruction::Binary { op, a: self.operand(a), b: self.operand(b), to: self.define(value) }
            }
            &Node::Pure(Pure::Select(condition, yes, no)) => {
                let (condition, test) = self.graph.tested(condition);
                let (condition, yes, no) = (self.column(condition), self.operand(yes), self.operand(no));
                Instruction::Select { condition, test, yes, no, to: self.define(value) }
            }
            Node::Pure(Pure::Entry(position, list)) => {
                Instruction::Entry { list: list.clone(), position: self.column(*position), to: self.define(value) }
            }
            &Node::Check { op, a, b, guard, site } => {
                Instruction::Check { op, a: self.operand(a), b: self.operand(b), guard: self.operand(guard), site }
            }
            Node::Roll { roll, arguments, guard, site, .. } => {
                let arguments: Vec<Operand> = arguments.iter().map(|&argument| self.operand(argument)).collect();
                let (layout, tables) =
                    ready_tables(roll, &arguments, self.met.get(&value.0).map_or(&[], Vec::as_slice));
                let by_row = |part: usize| tables.iter().flat_map(|table| table.column(part)).collect();
                let parts: Vec<usize> = self.parts(value).into_iter().map(|part| self.index_of(part)).collect();
                let outputs =
                    self.parts(value).into_iter().zip(&parts).map(|(part, &index)| (by_row(index), self.define(part)));
                let draw = Draw::new(&tables, true, outputs.collect());
                let (id, roll, guard, site) = (value.0, roll.clone(), self.operand(*guard), *site);
                Instruction::Roll(Box::new(VariedRoll { id, roll, arguments, guard, site, layout, draw, parts }))
            }
            Node::Row(tables, which) => return self.draw(value, tables, self.operand(*which)),
            Node::Loop { carried, body, rounds, site } => return self.repeat(value, carried, body, *rounds, *site),
            Node::Pure(Pure::Const(_) | Pure::Column(..)) | Node::Carried { .. } | Node::Part(..) => return,
        };
        self.push(instruction);
    }

    fn index_of(&self, part: Value) -> usize {
        match self.graph.nodes[part.0] {
            Node::Part(_, index) => index,
            _ => unreachable!("only parts come out of rolls and loops"),
        }
    }

    /// Draws a row, with all the numbers wanted of it packed into as few words as will hold them.
    fn draw(&mut self, row: Value, tables: &[Arc<Table>], which: Operand) {
        let bits = |value: Value| self.graph.range(value).len().next_power_of_two().ilog2();
        let mut packs: Vec<Vec<Value>> = Vec::new();
        for value in self.parts(row).into_iter().chain(self.outputs.contains(&row).then_some(row)) {
            match packs.last_mut().filter(|pack| pack.iter().map(|&other| bits(other)).sum::<u32>() + bits(value) < 32)
            {
                Some(pack) => pack.push(value),
                None => packs.push(vec![value]),
            }
        }
        let cell = |value: Value, index: usize| match self.graph.pure(value) {
            Some(Pure::Column(_, column)) => column[index],
            _ => index as i32,
        };

        let rows = self.graph.range(row).len() as usize;
        let (mut words, mut fields, mut packed) = (Vec::new(), Vec::new(), Vec::new());
        for pack in packs {
            let mut word = vec![0; rows];
            if let [only] = pack[..] {
                (0..rows).for_each(|index| word[index] = cell(only, index));
                words.push((word, self.define(only)));
                continue;
            }
            let (from, mut shift) = (self.register(), 0);
            for value in pack {
                let (low, mask) = (self.graph.range(value).low, ((1u32 << bits(value)) - 1) as i32);
                (0..rows).for_each(|index| word[index] |= (cell(value, index) - low) << shift);
                fields.push(Instruction::Field { from, shift, mask, low, to: self.define(value) });
                shift += bits(value);
            }
            words.push((word, from));
            packed.push(from);
        }
        self.push(Instruction::Draw(Box::new(Draw::new(tables, false, words)), which));
        self.code.instructions.append(&mut fields);
        self.free.append(&mut packed);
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

        let mut own = Vec::new();
        for &(value, start, _) in &links {
            own.push(self.copy(start));
            self.places[value.0] = own.last().copied();
        }
        let outside: Vec<Option<Register>> = captured.iter().map(|value| self.places[value.0]).collect();
        for &value in &captured {
            own.push(self.copy(value));
            self.places[value.0] = own.last().copied();
        }
        let parts = self.parts(whole).into_iter();
        let results = parts.map(|part| [self.column(carried[self.index_of(part)]), self.define(part)]).collect();
        let home = self.register();
        self.push(Instruction::Enter(site));
        let round = self.code.instructions.len();
        self.push(Instruction::Enter(site));

        self.list(body, &nexts);
        let mut swaps: Vec<[Register; 2]> = Vec::new();
        for &(value, _, next) in links.iter().filter(|(value, _, next)| value != next) {
            let is_spare =
                |register: &Register| !own.contains(register) && swaps.iter().all(|[_, taken]| taken != register);
            let next = self.places[next.0].filter(is_spare).unwrap_or_else(|| self.copy(next));
            swaps.push([self.column(value), next]);
        }
        self.free.extend(swaps.iter().map(|[_, next]| *next).chain(own.iter().copied()).chain([home]));
        self.push(Instruction::Again { swaps, round });

        let (running, end) = (own[0], self.code.instructions.len());
        let layout = Round { running, carried: own, results, home, rounds, end };
        self.code.instructions[round] = Instruction::Round(Box::new(layout));
        captured.iter().zip(outside).for_each(|(value, place)| self.places[value.0] = place);
    }
}
