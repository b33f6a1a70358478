//! Folds statements that stand alone into one draw from a table of their results.
//!
//! A run of statements stands alone when it reads little from outside, apart from totals that it only adds to.
//! Folding stays within one step, or one step that is retried until it works or a small supply runs out, and never
//! takes in all the dice of a trial. So a simulated trial still plays each of its steps in order, on fresh
//! random numbers.

use std::sync::Arc;

use smallvec::smallvec;

use crate::dice::Table;
use crate::program::passes::{Faults, KnownRanges, Liveness, Program, VarSet};
use crate::program::{Chance, Draw, Expr, Folded, Label, Labels, Op, Operand, Scene, SiteId, Stmt, Var, walk};

/// The most tables that the exact solver makes for one run of statements, other than a whole attempt.
const MOST_TABLES: u64 = 64;
/// The same for the simulator, which has to make them all beforehand.
const MOST_READY_TABLES: u64 = 16;
/// The most states that a retried step may pass from one try to the next, such as its spare gems.
const MOST_SUPPLY: u64 = 4;
/// The most statements in a run, which keeps the search linear.
const LONGEST_RUN: usize = 100;

/// The tables that would stand for a run of statements: one for each set of values of its parameters.
pub struct Wanted<'a> {
    pub folded: &'a Folded,
    pub cases: Vec<Vec<i32>>,
    pub variables: usize,
    /// Whether the run is so short that a large table would be slower.
    pub is_short: bool,
}

type Tabulate<'a> = &'a mut dyn FnMut(Wanted) -> Option<Vec<Arc<Table>>>;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Tables are made now, and only for statements that read little that varies, such as the points in hand.
    Simulation,
    /// Tables are made as they are needed, for each set of values read.
    Solving,
}

/// With `tabulate`, for simulation; without, for solving.
pub fn fold(program: &Program, tabulate: Option<Tabulate>) -> Program {
    let purpose = if tabulate.is_some() { Purpose::Simulation } else { Purpose::Solving };
    if !program.is_optimised {
        return program.clone();
    }
    let mut draws = 0;
    walk(&program.body, &mut |stmt| draws += usize::from(matches!(stmt, Stmt::Draw(_))));
    let mut folder = Folder {
        liveness: program.liveness(Faults::Kept),
        ranges: program.known_ranges(),
        original_variables: program.variables,
        variables: program.variables,
        labels: program.labels,
        draws,
        tabulate,
        has_decisions: program.body.iter().any(Stmt::is_open),
    };
    let body = folder.list(&program.body, Within { purpose, step: false, repeat: false });
    Program { body, variables: folder.variables, labels: folder.labels, measures: program.measures.clone(), ..*program }
}

/// What encloses a list of statements.
#[derive(Clone, Copy)]
struct Within {
    purpose: Purpose,
    step: bool,
    repeat: bool,
}

/// What a run of statements does with the world outside it.
#[derive(Clone)]
struct Usage {
    written: VarSet,
    /// Read or set in any way but being added to.
    used: VarSet,
    /// Read in any way but being added to.
    read: VarSet,
    /// The labels outside that it leaves.
    exits: Vec<Label>,
    live_at_exits: VarSet,
    overflow_site: Option<SiteId>,
    /// Whether a roll has dice that vary, or is read in several ways and so has many rows.
    has_slow_roll: bool,
    draws: usize,
    loops: usize,
    steps: usize,
}

struct Folder<'a, 't> {
    liveness: Liveness<'a>,
    ranges: KnownRanges<'a>,
    original_variables: usize,
    variables: usize,
    labels: Labels,
    draws: usize,
    tabulate: Option<Tabulate<'t>>,
    /// No table may take in a decision that is still to be made.
    has_decisions: bool,
}

impl Folder<'_, '_> {
    fn list(&mut self, body: &[Stmt], within: Within) -> Vec<Stmt> {
        let mut out = Vec::new();
        let mut rest = body;
        while let Some(first) = rest.first() {
            let folded = self
                .runs(rest, within)
                .into_iter()
                .find_map(|(length, usage)| Some((length, self.replacement(&rest[..length], &usage, within)?)));
            let (length, statements) = folded.unwrap_or_else(|| (1, vec![self.inside(first, within)]));
            out.extend(statements);
            rest = &rest[length..];
        }
        out
    }

    /// The statement with whatever is inside it folded.
    fn inside(&mut self, stmt: &Stmt, within: Within) -> Stmt {
        let within = match stmt {
            Stmt::Scene(Scene::Stretch(_), _) => within,
            Stmt::Scene(scene, _) => Within { step: *scene != Scene::Attempt, ..within },
            Stmt::Loop(_) => Within { repeat: true, ..within },
            _ => within,
        };
        stmt.with_bodies(|inner| self.list(inner, within))
    }

    /// The runs worth trying from the first of these statements: the longest, then the one with the fewest draws.
    fn runs(&self, rest: &[Stmt], within: Within) -> Vec<(usize, Usage)> {
        if !rest[0].draws() || self.has_decisions && rest[0].is_open() {
            return Vec::new();
        }
        let mut usage = self.no_usage();
        if within.purpose == Purpose::Solving && matches!(rest[0], Stmt::Scene(Scene::Attempt | Scene::Stretch(_), _)) {
            self.note(&rest[0], &mut usage, &mut Vec::new());
            return vec![(1, usage)];
        }
        let most_tables = match within.purpose {
            Purpose::Solving => MOST_TABLES,
            Purpose::Simulation if rest[0].loops() => MOST_SUPPLY,
            Purpose::Simulation => MOST_READY_TABLES,
        };
        let (mut runs, mut tables, mut fewest) = (Vec::<(usize, Usage)>::new(), u64::MAX, u64::MAX);
        for (length, stmt) in (1..=LONGEST_RUN).zip(rest) {
            if self.has_decisions && stmt.is_open() {
                break;
            }
            let steps_before = usage.steps;
            self.note(stmt, &mut usage, &mut Vec::new());
            let crosses_steps =
                !within.step && (usage.steps > 1 || length > 1 && (steps_before > 0 || usage.steps > 0));
            let has_every_die = usage.draws == self.draws && usage.draws + usage.loops > 1;
            let is_whole_trial = has_every_die && !within.repeat && !self.has_decisions;
            let sizes = self.parameters(&rest[0], &usage).map(|var| self.ranges.before(&rest[0], var).len());
            let tables_before = std::mem::replace(&mut tables, sizes.fold(1, u64::saturating_mul));
            // Taking in dice that need more tables would work out the earlier dice again for each of them.
            let repeats_work = within.purpose == Purpose::Solving && stmt.draws() && tables > tables_before;
            if crosses_steps
                || repeats_work
                || is_whole_trial
                || !within.step && self.has_loop_with_memory(stmt)
                || tables > most_tables
            {
                break;
            }

            // Picking among tables costs more than working out a statement or two, or than a few plain rolls.
            fewest = fewest.min(tables);
            let is_one_draw = usage.draws + usage.loops == 1;
            let is_plain = usage.loops == 0 && !usage.has_slow_roll;
            if within.purpose == Purpose::Simulation && (is_one_draw && tables > fewest || is_plain && tables > 1) {
                continue;
            }
            if runs.len() == 2 || !stmt.draws() {
                runs.pop();
            }
            runs.push((length, usage.clone()));
        }
        runs.reverse();
        runs
    }

    fn no_usage(&self) -> Usage {
        let none = || VarSet::with_capacity(self.original_variables);
        let (written, used, read, live_at_exits) = (none(), none(), none(), none());
        Usage {
            written,
            used,
            read,
            live_at_exits,
            exits: Vec::new(),
            overflow_site: None,
            has_slow_roll: false,
            draws: 0,
            loops: 0,
            steps: 0,
        }
    }

    /// Adds what a statement does to `usage`. `open` holds the blocks that the run itself opened.
    fn note(&self, stmt: &Stmt, usage: &mut Usage, open: &mut Vec<Label>) {
        let mut expressions = stmt.expressions();
        match stmt {
            Stmt::Set(var, sum @ Expr::Binary(_, _, site)) if let Some((_, step)) = sum.step_of(*var) => {
                expressions = smallvec![step];
                usage.overflow_site = usage.overflow_site.or(*site);
            }
            Stmt::Leave(label) if !open.contains(label) => {
                usage.live_at_exits.union_with(self.liveness.after(stmt));
                if !usage.exits.contains(label) {
                    usage.exits.push(*label);
                }
            }
            _ => usage.used.extend(stmt.targets().iter().map(|var| var.index())),
        }
        usage.written.extend(stmt.targets().iter().map(|var| var.index()));
        expressions.iter().for_each(|expr| expr.each_var(&mut |var| usage.read.insert(var.index())));
        usage.used.union_with(&usage.read);
        usage.draws += usize::from(matches!(stmt, Stmt::Draw(_)));
        let varies = |number: &Expr| number.constant().is_none();
        usage.has_slow_roll |=
            matches!(stmt, Stmt::Draw(draw) if draw.into.len() > 1 || draw.arguments.iter().any(varies));
        usage.loops += usize::from(matches!(stmt, Stmt::Loop(_)));
        usage.steps += usize::from(matches!(stmt, Stmt::Scene(Scene::Step(_) | Scene::Attempt, _)));

        let opened = open.len();
        if let Stmt::Block(label, _) = stmt {
            open.push(*label);
        }
        stmt.bodies().into_iter().flatten().for_each(|inner| self.note(inner, usage, open));
        open.truncate(opened);
    }

    /// Whether there is a loop outside any step whose rounds pass on more than a small supply.
    fn has_loop_with_memory(&self, stmt: &Stmt) -> bool {
        if let Stmt::Loop(_) = stmt {
            let mut usage = self.no_usage();
            self.note(stmt, &mut usage, &mut Vec::new());
            let remembered =
                usage.written.intersection(&usage.read).filter(|&var| self.liveness.before(stmt).contains(var));
            if remembered.map(|var| self.ranges.in_rounds_of(stmt, Var(var as u32)).len()).fold(1, u64::saturating_mul)
                > MOST_SUPPLY
            {
                return true;
            }
        }
        let is_step = matches!(stmt, Stmt::Scene(Scene::Step(_), _));
        !is_step && stmt.bodies().into_iter().flatten().any(|inner| self.has_loop_with_memory(inner))
    }

    /// The variables whose values on entry a run depends on.
    fn parameters<'b>(&'b self, first: &Stmt, usage: &'b Usage) -> impl Iterator<Item = Var> + use<'b> {
        usage.used.intersection(self.liveness.before(first)).map(|index| Var(index as u32))
    }

    fn variable(&mut self) -> Var {
        self.variables += 1;
        Var(self.variables as u32 - 1)
    }

    /// One draw that does what the run does, and the statements that apply its results.
    fn replacement(&mut self, run: &[Stmt], usage: &Usage, within: Within) -> Option<Vec<Stmt>> {
        let (mut parameters, mut body) = (Vec::new(), Vec::new());
        for var in self.parameters(&run[0], usage) {
            match self.ranges.before(&run[0], var).constant() {
                Some(value) => body.push(Stmt::Set(var, value.into())),
                None => parameters.push(var),
            }
        }
        let inner = Within { purpose: Purpose::Solving, ..within };
        // With three draws or more, it pays to fold the later ones before they meet the states of the first.
        if usage.draws > 2 || usage.loops > 0 {
            body.push(self.inside(&run[0], inner));
            body.extend(self.list(&run[1..], inner));
        } else {
            body.extend_from_slice(run);
        }

        let (mut results, mut into, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let live = self.liveness.after(run.last()?) | &usage.live_at_exits;
        for var in usage.written.intersection(&live).map(|index| Var(index as u32)) {
            results.push(var);
            if usage.used.contains(var.index()) {
                into.push(var);
            } else {
                let gain = self.variable();
                into.push(gain);
                after.push(Stmt::Set(
                    var,
                    Expr::Binary(Op::Add, Box::new([var.into(), gain.into()]), usage.overflow_site),
                ));
            }
        }
        if !usage.exits.is_empty() {
            let way_out = self.variable();
            let done = self.labels.fresh();
            for (code, &label) in (1..).zip(&usage.exits) {
                body.push(Stmt::Leave(done));
                body = vec![Stmt::Block(label, body), Stmt::Set(way_out, code.into())];
                after.push(Stmt::If(way_out.is(code), vec![Stmt::Leave(label)], Vec::new()));
            }
            body = vec![Stmt::Block(done, body)];
            results.push(way_out);
            into.push(way_out);
        }

        let might_fault = within.purpose == Purpose::Solving && run.iter().any(|stmt| stmt.holds(&Stmt::might_fault));
        let folded = Folded { parameters, body, results };
        let (chance, arguments) = match within.purpose {
            Purpose::Solving => {
                let arguments = folded.parameters.iter().map(|&var| var.into()).collect();
                (Chance::Folded(Arc::new(folded)), arguments)
            }
            Purpose::Simulation => self.tables(&folded, &run[0], usage)?,
        };
        after.insert(0, Stmt::Draw(Box::new(Draw { chance, arguments, into, site: SiteId::BUILT_IN, might_fault })));
        Some(after)
    }

    /// The run's tables and the number that picks one, if they are worth having.
    fn tables(&mut self, folded: &Folded, first: &Stmt, usage: &Usage) -> Option<(Chance, Vec<Expr>)> {
        let (mut cases, mut which) = (vec![Vec::new()], Expr::from(0));
        for &var in &folded.parameters {
            let range = self.ranges.before(first, var);
            let with = |case: Vec<i32>| (range.low..=range.high).map(move |value| [&case[..], &[value]].concat());
            cases = cases.into_iter().flat_map(with).collect();
            which = which * range.len() as i32 + (var - range.low);
        }
        let is_short = usage.loops == 0 && (usage.draws == 2 || usage.draws == 1 && cases.len() > 1);
        let tables = self.tabulate.as_mut()?(Wanted { folded, cases, variables: self.variables, is_short })?;
        Some((Chance::Tables(tables), vec![which]))
    }
}
