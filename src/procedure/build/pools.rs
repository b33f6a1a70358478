//! Kept rolls: dice that are thrown once and read many times.
//!
//! Each throw and each reading first leaves a mark among the statements. Once all are written, each throw becomes one
//! draw of just the things that are read from it.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::marks::{Handful, Mark, Pools};
use crate::dice::{Dice, Faces, Hits, Modifier, Part};
use crate::language::Read;
use crate::limits;
use crate::problem::{Problem, Result};
use crate::procedure::Builder;
use crate::program::{Draw, Expr, Operand, Stmt, Var};

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Position {
    order: usize,
    is_in_loop: bool,
}

/// Where things happen, as far as that decides whether a reading's target is known when the dice are thrown.
#[derive(Default)]
struct Survey {
    order: usize,
    /// Of the last statement that sets each variable, and whether any that does is in a loop.
    last_set: HashMap<Var, Position>,
    /// For each pool, its throws' marks and the order of the first.
    throws: HashMap<usize, (Vec<Var>, usize)>,
    /// Each reading's mark, and whether a throw of its pool stands before it in an enclosing list.
    readings: Vec<(Var, bool)>,
}

impl Survey {
    fn list(&mut self, body: &[Stmt], pools: &Pools, thrown: &mut Vec<usize>, is_in_loop: bool) {
        let outer = thrown.len();
        for stmt in body {
            self.order += 1;
            for &var in stmt.targets() {
                let is_in_loop = is_in_loop || self.last_set.get(&var).is_some_and(|set| set.is_in_loop);
                self.last_set.insert(var, Position { order: self.order, is_in_loop });
                match pools.marks.get(&var) {
                    Some((pool, Mark::Throw(_))) => {
                        self.throws.entry(*pool).or_insert((Vec::new(), self.order)).0.push(var);
                        thrown.push(*pool);
                    }
                    Some((pool, Mark::Reading(..))) => self.readings.push((var, thrown.contains(pool))),
                    None => {}
                }
            }
            let is_in_loop = is_in_loop || matches!(stmt, Stmt::Loop(_));
            stmt.bodies().into_iter().for_each(|inner| self.list(inner, pools, thrown, is_in_loop));
        }
        thrown.truncate(outer);
    }

    /// Whether a target has the same value at the pool's throw as at a reading of it.
    fn is_settled(&self, hits: &Hits<Expr>, pool: usize, follows_a_throw: bool) -> bool {
        let (throws, first) = self.throws.get(&pool).map_or((0, 0), |(marks, first)| (marks.len(), *first));
        let mut is_settled = true;
        let mut look = |expr: &Expr| {
            expr.each_var(&mut |var| {
                is_settled &= self
                    .last_set
                    .get(&var)
                    .is_none_or(|set| set.order < first && (!set.is_in_loop || follows_a_throw && throws == 1));
            });
            Ok::<_, ()>(())
        };
        hits.try_map(&mut look).is_ok() && is_settled
    }
}

/// Every face that the dice can show, unless that isn't known or a count looks at more than faces.
fn faces_of(dice: &Dice<Expr>) -> Option<Vec<i32>> {
    let is_plain = |modifier: &Modifier<Expr>| match modifier {
        Modifier::Explode(explosion) => !dice.compounds() && !explosion.penetrates,
        Modifier::AtLeast(_) | Modifier::AtMost(_) => false,
        Modifier::Reroll { .. } | Modifier::Keep(_) => true,
    };
    let numbered = dice.sides.constant().map(|sides| (1..=sides.min(limits::SIDES)).collect());
    dice.faces.as_deref().map(<[i32]>::to_vec).or(numbered).filter(|_| dice.modifiers.iter().all(is_plain))
}

/// What is read from one pool, each with the variable that holds it.
type Readings = Vec<(Read<Expr>, Var)>;

impl Builder<'_> {
    pub(crate) fn new_pool(&mut self) -> usize {
        self.pools.count += 1;
        self.pools.count - 1
    }

    pub(crate) fn throw_pool(&mut self, pool: usize, handfuls: Vec<Handful>) {
        let mark = self.hold(0);
        self.pools.marks.insert(mark, (pool, Mark::Throw(handfuls)));
    }

    pub(crate) fn read_pool(&mut self, pool: usize, read: Read<Expr>, problem: Problem) -> Var {
        let mark = self.hold(0);
        self.pools.marks.insert(mark, (pool, Mark::Reading(read, problem)));
        mark
    }

    /// Replaces every mark.
    pub(super) fn resolve_pools(&mut self) -> Result<()> {
        let (pools, mut survey) = (std::mem::take(&mut self.pools), Survey::default());
        if pools.marks.is_empty() {
            return Ok(());
        }
        survey.list(&self.procedure.body, &pools, &mut Vec::new(), false);
        let handfuls =
            |mark: &Var| if let (_, Mark::Throw(handfuls)) = &pools.marks[mark] { &handfuls[..] } else { &[] };
        let (mut readings, mut replacements) = (HashMap::<usize, Readings>::default(), HashMap::default());
        for &(mark, follows_a_throw) in &survey.readings {
            let &(pool, Mark::Reading(ref read, ref problem)) = &pools.marks[&mark] else { continue };
            let refuse = |message: &str, remedy: &str| {
                Problem { message: format!("{}{message}", problem.message), ..problem.clone() }.remedy(remedy)
            };
            let throws = survey.throws.get(&pool).into_iter().flat_map(|(marks, _)| marks).flat_map(handfuls);
            if matches!(read, Read::Highest | Read::Lowest)
                && let Some(two_readings) = throws.clone().find_map(|handful| handful.if_ranked.clone())
            {
                return Err(two_readings.into());
            }
            let known = readings.entry(pool).or_default();
            let value = match read {
                // A target that comes later is met by counting every face.
                Read::Count(hits) if !survey.is_settled(hits, pool, follows_a_throw) => {
                    let faces = throws.map(|handful| faces_of(&handful.dice)).collect::<Option<Vec<_>>>();
                    let faces = faces
                        .map(|faces| IndexSet::<i32>::from_iter(faces.concat()))
                        .filter(|faces| faces.len() <= limits::GROUP);
                    let faces = faces.ok_or_else(|| {
                        refuse(
                            "this target changes after such dice are thrown",
                            "work the target out before the `pool`",
                        )
                    })?;
                    faces.into_iter().fold(Expr::from(0), |total, face| {
                        let only = Hits { faces: Faces { low: face.into(), high: face.into() }, doubled: None };
                        total + self.reading(known, Read::Count(only)) * hits.worth_of(&face.into())
                    })
                }
                _ => self.reading(known, read.clone()).into(),
            };
            if known.len() > limits::GROUP {
                return Err(refuse(
                    &format!("this is past the limit of {} readings of one roll", limits::GROUP),
                    "read it in fewer ways",
                )
                .into());
            }
            replacements.insert(mark, vec![Stmt::Set(mark, value)]);
        }
        let mut throws: Vec<_> = survey.throws.iter().collect();
        throws.sort_by_key(|(pool, _)| **pool);
        for (pool, mark) in throws.into_iter().flat_map(|(pool, (marks, _))| marks.iter().map(move |mark| (pool, mark)))
        {
            replacements.insert(
                *mark,
                self.nested(|b| b.draw_pool(handfuls(mark), readings.get(pool).map_or(&[], Vec::as_slice))),
            );
        }
        replace(&mut self.procedure.body, &mut replacements);
        Ok(())
    }

    fn reading(&mut self, known: &mut Readings, read: Read<Expr>) -> Var {
        known.iter().find(|(other, _)| *other == read).map(|(_, var)| *var).unwrap_or_else(|| {
            known.push((read, self.procedure.variable(None)));
            known[known.len() - 1].1
        })
    }

    fn draw_pool(&mut self, handfuls: &[Handful], readings: &[(Read<Expr>, Var)]) {
        let mut has_dice = Expr::from(false);
        for (at, Handful { dice, site, label, .. }) in handfuls.iter().enumerate() {
            let (mut dice, mut reads) = (dice.clone(), Vec::new());
            for (read, var) in readings {
                let part = match read {
                    Read::Sum => Part::Total,
                    Read::Highest => Part::Highest,
                    Read::Lowest => Part::Lowest,
                    Read::Count(hits) => {
                        dice.counts.push(hits.clone());
                        Part::Count(dice.counts.len() - 1)
                    }
                };
                reads.push((part, if at == 0 { *var } else { self.procedure.variable(None) }));
            }
            reads.extend(readings.is_empty().then(|| (Part::Total, self.procedure.variable(None))));
            self.push(Stmt::Draw(Box::new(Draw::roll(label.clone().into(), &dice, &reads, *site))));
            let are_thrown = dice.count.exceeds(0);
            for (&(part, own), &(_, all)) in reads.iter().zip(readings).filter(|_| at > 0) {
                let best = if part == Part::Highest { all.at_least(own) } else { all.at_most(own) };
                let extreme = are_thrown.clone().pick(has_dice.clone().pick(best, own), all);
                self.set(all, if matches!(part, Part::Highest | Part::Lowest) { extreme } else { all + own });
            }
            has_dice = if at + 1 < handfuls.len() { self.hold(has_dice.or(are_thrown)).into() } else { has_dice };
        }
    }
}

fn replace(body: &mut Vec<Stmt>, replacements: &mut HashMap<Var, Vec<Stmt>>) {
    for mut stmt in std::mem::take(body) {
        stmt.bodies_mut().into_iter().for_each(|inner| replace(inner, replacements));
        match stmt.targets().first().and_then(|var| replacements.remove(var)) {
            Some(statements) => body.extend(statements),
            None => body.push(stmt),
        }
    }
}
