//! Turns statements into a [`Graph`]: both sides of each branch are worked out, and then one is selected.
//!
//! A lane that is finished, or on the other branch, computes numbers that nobody reads. Whatever could fault
//! or run for ever there is told by a guard which lanes are real.

use std::collections::BTreeMap;

use super::graph::{Graph, Node, Value};
use crate::program::passes::{Faults, KnownRanges, Liveness, Program, Range};
use crate::program::{Chance, Draw, Expr, Label, Loop, Op, Stmt, walk};

/// The graph of a program, and each measure's pair of values in it.
pub fn lower(program: &Program) -> (Graph, Vec<[Value; 2]>) {
    let mut lowering =
        Lowering { graph: Graph::new(), liveness: program.liveness(Faults::Kept), known: program.known_ranges() };
    let (zero, all) = (lowering.graph.number(0), lowering.graph.number(1));
    let flow = lowering.list(&program.body, vec![zero; program.variables], all);
    let vars = lowering.close(flow, program.exit).onward.unwrap_or_else(|| vec![zero; program.variables]);
    let measures =
        program.measures.iter().map(|measure| measure.expressions().map(|expr| lowering.expr(expr, &vars, all)));
    let measures = measures.collect();
    (lowering.graph, measures)
}

/// The value of each variable.
type Vars = Vec<Value>;

/// One way out of some statements. Of several whose `taken` holds, the first is the real one.
struct Exit {
    label: Label,
    taken: Value,
    vars: Vars,
}

/// Where the lanes go after some statements.
struct Flow {
    /// For those that take no exit, if there can be any.
    onward: Option<Vars>,
    exits: Vec<Exit>,
}

struct Lowering<'a> {
    graph: Graph,
    liveness: Liveness<'a>,
    known: KnownRanges<'a>,
}

impl Lowering<'_> {
    fn expr(&mut self, expr: &Expr, vars: &Vars, guard: Value) -> Value {
        match expr {
            Expr::Const(number) => self.graph.number(*number),
            Expr::Var(var) => vars[var.index()],
            Expr::Binary(op, operands, site) => {
                let (a, b) = (self.expr(&operands[0], vars, guard), self.expr(&operands[1], vars, guard));
                if let Some(site) = *site
                    && self.graph.constant(guard) != Some(0)
                    && Range::of(*op, self.graph.range(a), self.graph.range(b)).1
                {
                    self.graph.push(Node::Check { op: *op, a, b, guard, site }, Range::ANY);
                }
                self.graph.binary(*op, a, b)
            }
            Expr::Entry(list, position) => {
                let position = self.expr(position, vars, guard);
                self.graph.entry(list, position)
            }
            Expr::Select(parts) => {
                let (condition, [if_yes, if_no]) = self.branch(&parts[0], vars, guard);
                let (yes, no) = (self.expr(&parts[1], vars, if_yes), self.expr(&parts[2], vars, if_no));
                self.graph.select(condition, yes, no)
            }
        }
    }

    /// A condition as a flag, and the guards of its two sides.
    fn branch(&mut self, condition: &Expr, vars: &Vars, guard: Value) -> (Value, [Value; 2]) {
        let condition = self.expr(condition, vars, guard);
        let condition = self.graph.flag(condition);
        (condition, [self.graph.and(guard, condition), self.graph.and_not(guard, condition)])
    }

    fn select(&mut self, condition: Value, yes: Option<Vars>, no: Option<Vars>) -> Option<Vars> {
        match (yes, no) {
            (Some(yes), Some(no)) => {
                Some(yes.iter().zip(no).map(|(&yes, no)| self.graph.select(condition, yes, no)).collect())
            }
            (yes, no) => yes.or(no),
        }
    }

    fn list(&mut self, body: &[Stmt], vars: Vars, mut guard: Value) -> Flow {
        let mut flow = Flow { onward: Some(vars), exits: Vec::new() };
        for stmt in body {
            let Some(vars) = flow.onward.take() else { break };
            let Flow { onward, exits } = self.statement(stmt, vars, guard);
            flow.onward = onward;
            for exit in exits {
                match self.graph.constant(exit.taken) {
                    Some(0) => continue,
                    _ => guard = self.graph.and_not(guard, exit.taken),
                }
                flow.exits.push(exit);
            }
        }
        flow
    }

    fn statement(&mut self, stmt: &Stmt, mut vars: Vars, guard: Value) -> Flow {
        match stmt {
            Stmt::Set(var, expr) => vars[var.index()] = self.expr(expr, &vars, guard),
            Stmt::Draw(draw) => self.draw(draw, &mut vars, guard),
            Stmt::Choose(_) => unreachable!("decisions are made before a program is run"),
            Stmt::If(condition, yes, no) => {
                let (condition, [if_yes, if_no]) = self.branch(condition, &vars, guard);
                if let Some(known) = self.graph.constant(condition) {
                    return self.list(if known == 1 { yes } else { no }, vars, guard);
                }
                let (mut yes, mut no) = (self.list(yes, vars.clone(), if_yes), self.list(no, vars, if_no));
                yes.exits.iter_mut().for_each(|exit| exit.taken = self.graph.and(exit.taken, condition));
                no.exits.iter_mut().for_each(|exit| exit.taken = self.graph.and_not(exit.taken, condition));
                yes.exits.append(&mut no.exits);
                return Flow { onward: self.select(condition, yes.onward, no.onward), exits: yes.exits };
            }
            Stmt::Block(label, body) => {
                let flow = self.list(body, vars, guard);
                return self.close(flow, *label);
            }
            Stmt::Leave(label) => {
                return Flow { onward: None, exits: vec![Exit { label: *label, taken: self.graph.number(1), vars }] };
            }
            Stmt::Loop(repeat) => return self.repeat(stmt, repeat, vars, guard),
            Stmt::Scene(_, body) => return self.list(body, vars, guard),
        }
        Flow { onward: Some(vars), exits: Vec::new() }
    }

    /// Brings the lanes that left a block back together with those that reached its end.
    fn close(&mut self, flow: Flow, label: Label) -> Flow {
        let (mut here, mut exits, mut came_here) = (Vec::new(), Vec::new(), self.graph.number(0));
        for exit in flow.exits {
            if exit.label == label {
                came_here = self.graph.or(came_here, exit.taken);
                here.push(exit);
            } else {
                exits.push(Exit { taken: self.graph.and_not(exit.taken, came_here), ..exit });
            }
        }
        Flow { onward: self.merge(here, flow.onward), exits }
    }

    fn merge(&mut self, exits: Vec<Exit>, onward: Option<Vars>) -> Option<Vars> {
        exits.into_iter().rev().fold(onward, |later, exit| self.select(exit.taken, Some(exit.vars), later))
    }

    fn draw(&mut self, draw: &Draw, vars: &mut Vars, guard: Value) {
        let arguments: Vec<Value> = draw.arguments.iter().map(|expr| self.expr(expr, vars, guard)).collect();
        let zero = self.graph.number(0);
        let (tables, which) = match &draw.chance {
            Chance::Tables(tables) => {
                let last = self.graph.number(tables.len() as i32 - 1);
                let which = self.graph.binary(Op::Max, arguments[0], zero);
                (tables.clone(), self.graph.binary(Op::Min, which, last))
            }
            Chance::Folded(_) => unreachable!("the simulator's folds are made into tables"),
            Chance::Roll(roll) => {
                let known: Option<Vec<i32>> = arguments.iter().map(|&value| self.graph.constant(value)).collect();
                // A roll that can't be made is left to run time, which knows whether any trial tries it.
                let Some(Ok(table)) = known.map(|known| roll.table(&known, draw.site)) else {
                    let dice = roll.dice.map(|&at| self.graph.range(arguments[at]));
                    let (site, might_fault) = (draw.site, draw.might_fault);
                    let node = Node::Roll { roll: roll.clone(), arguments, guard, site, might_fault };
                    let whole = self.graph.push(node, Range::ANY);
                    for (index, (var, &part)) in draw.into.iter().zip(&roll.parts).enumerate() {
                        // Unguarded lanes get the result of some other roll, or 0.
                        let range = Range::of_roll(&dice, part).join(Range::only(0));
                        vars[var.index()] = self.graph.push(Node::Part(whole, index), range);
                    }
                    return;
                };
                (vec![table], zero)
            }
        };
        let (tables, which) = match self.graph.constant(which) {
            Some(only) => (vec![tables[only as usize].clone()], zero),
            None => (tables, which),
        };
        let rows = tables.iter().map(|table| table.len() as i32).sum::<i32>();
        let row = self.graph.push(Node::Row(tables.clone(), which), Range { low: 0, high: rows - 1 });
        for (index, var) in draw.into.iter().enumerate() {
            vars[var.index()] =
                self.graph.column(row, tables.iter().flat_map(|table| table.column(index)).copied().collect());
        }
    }

    fn carry(&mut self, start: Value, range: Range) -> Value {
        self.graph.push(Node::Carried { start, next: start }, range)
    }

    fn pass_on(&mut self, carried: Value, value: Value) {
        if let Node::Carried { next, .. } = &mut self.graph.nodes[carried.0] {
            *next = value;
        }
    }

    fn repeat(&mut self, stmt: &Stmt, repeat: &Loop, mut vars: Vars, guard: Value) -> Flow {
        let (mut changed, mut read_later) = (BTreeMap::<usize, Range>::new(), self.liveness.after(stmt).clone());
        let mut inner_blocks = Vec::new();
        walk(&repeat.body, &mut |inner| match inner {
            Stmt::Block(label, _) => inner_blocks.push(*label),
            Stmt::Leave(label) if !inner_blocks.contains(label) => read_later.union_with(self.liveness.after(inner)),
            _ => {
                for &var in inner.targets() {
                    let start = self.graph.range(vars[var.index()]);
                    let start = start.meet(self.known.in_rounds_of(stmt, var)).unwrap_or(start);
                    let range = changed.entry(var.index()).or_insert(start);
                    *range = self.known.given_by(inner, var).into_iter().fold(*range, Range::join);
                }
            }
        });
        let mut ways = 0;
        walk(&repeat.body, &mut |inner| ways += i32::from(matches!(inner, Stmt::Leave(_))));

        let (zero, minus_one) = (self.graph.number(0), self.graph.number(-1));
        let not_entered = self.graph.select(guard, zero, minus_one);
        self.graph.open_loop();
        let (running, way_out) =
            (self.carry(guard, Range::FLAG), self.carry(not_entered, Range { low: -1, high: ways }));
        let mut carried = vec![running, way_out];
        for (&var, &range) in &changed {
            vars[var] = self.carry(vars[var], range);
            carried.push(vars[var]);
        }
        let Flow { onward, exits } = self.list(&repeat.body, vars.clone(), running);

        let mut labels: Vec<Label> = Vec::new();
        let (mut code, mut leaves) = (zero, zero);
        for exit in exits.iter().rev() {
            if !labels.contains(&exit.label) {
                labels.push(exit.label);
            }
            let number = self.graph.number(labels.iter().take_while(|&&label| label != exit.label).count() as i32 + 1);
            code = self.graph.select(exit.taken, number, code);
            leaves = self.graph.or(leaves, exit.taken);
        }
        // With one way out, no lane needs to remember which it took.
        let only_way = labels.len() == 1;
        let code = self.graph.select(running, code, way_out);
        let stays = if only_way { self.graph.and_not(running, leaves) } else { self.graph.not(code) };
        self.pass_on(running, stays);
        self.pass_on(way_out, code);
        let (next, merged) = (onward.clone(), self.merge(exits, onward));
        for &var in changed.keys() {
            // Only what is read after the loop must be kept as it was in the lanes that have left.
            let value = match (&merged, &next) {
                (Some(merged), _) if read_later.contains(var) => self.graph.select(running, merged[var], vars[var]),
                (_, Some(next)) => next[var],
                _ => vars[var],
            };
            self.pass_on(vars[var], value);
        }

        let whole = self.graph.close_loop(carried, repeat.rounds, repeat.site);
        let still_running = self.graph.push(Node::Part(whole, 0), Range::FLAG);
        let way_out = self.graph.push(Node::Part(whole, 1), Range { low: -1, high: labels.len() as i32 });
        for (index, (&var, &range)) in (2..).zip(&changed) {
            vars[var] = self.graph.push(Node::Part(whole, index), range);
        }
        let exits = (1..).zip(labels).map(|(code, label)| {
            let code = self.graph.number(code);
            let taken =
                if only_way { self.graph.not(still_running) } else { self.graph.binary(Op::Equal, way_out, code) };
            Exit { label, taken, vars: vars.clone() }
        });
        Flow { exits: exits.collect(), onward: Some(vars) }
    }
}
