//! Turns the rows of a policy into an expression that looks its option up.

use super::station::Axis;
use crate::engine::simulate::SHORT;
use crate::procedure::passes::{Range, within};
use crate::procedure::{Expr, Listed, Op};

/// A policy is looked up in stages, each a list of at most about this many entries.
const LONGEST_STAGE: usize = 1 << 15;

/// A variable with more values than this is looked up digit by digit.
const BASE: i32 = 64;

/// The entry of a state that best play never comes to. It is below every option.
const UNREACHED: i32 = -1;

/// The rows with one variable left out, unless the option depends on it.
fn without(axis: Axis, rows: &[(u64, i32)]) -> Option<Vec<(u64, i32)>> {
    let mut merged = indexmap::IndexMap::<u64, i32, foldhash::fast::RandomState>::default();
    let agree = rows.iter().all(|&(key, option)| *merged.entry(key & !axis.mask()).or_insert(option) == option);
    agree.then(|| merged.into_iter().collect())
}

/// One digit of a variable that the option depends on.
struct Digit {
    expr: Expr,
    /// How many values it has, from 0.
    count: usize,
    by_row: Vec<i32>,
}

impl Digit {
    /// The position that goes on from that of the digits before it.
    fn after(&self, position: Expr, digit: Expr) -> Expr {
        let start = match position {
            Expr::Entry(list, at) => entry(list.entries.iter().map(|entry| entry * self.count as i32).collect(), *at),
            _ => Expr::unchecked(Op::Mul, position, self.count as i32),
        };
        Expr::unchecked(Op::Add, start, digit)
    }
}

fn digits(axis: Axis, kept_within: Range, rows: &[(u64, i32)]) -> Vec<Digit> {
    let low = rows.iter().map(|(key, _)| axis.value(*key)).min().unwrap_or(0);
    let mut rest: Vec<i32> = rows.iter().map(|(key, _)| axis.value(*key).saturating_sub(low)).collect();
    let (mut expr, mut digits) = (Expr::unchecked(Op::Sub, within(axis.var.into(), kept_within), low), Vec::new());
    while rest.iter().any(|&number| number >= 4 * BASE) {
        let by_row = rest.iter().map(|number| number.rem_euclid(BASE)).collect();
        digits.push(Digit { expr: Expr::unchecked(Op::Rem, expr.clone(), BASE), count: BASE as usize, by_row });
        rest.iter_mut().for_each(|number| *number = number.div_euclid(BASE));
        expr = Expr::unchecked(Op::Div, expr, BASE);
    }
    digits.push(Digit { expr, count: rest.iter().max().map_or(1, |most| *most as usize + 1), by_row: rest });
    digits
}

fn entry(entries: Vec<i32>, position: Expr) -> Expr {
    Expr::Entry(Listed::new(entries.into_iter().map(|entry| entry.max(0)).collect()), Box::new(position))
}

/// Lays parts of this width over one another wherever they agree. Gives what is left, and where in it each part went.
fn overlaid(entries: &[i32], width: usize) -> (Vec<i32>, Vec<i32>) {
    let mut kept = Vec::new();
    let place = |part: &[i32]| {
        let agrees = |other: &[i32]| part.iter().zip(other).all(|(&a, &b)| a == b || a.min(b) == UNREACHED);
        let at = kept.chunks(width).position(agrees).unwrap_or(kept.len() / width);
        kept.resize(kept.len().max((at + 1) * width), UNREACHED);
        kept[at * width..].iter_mut().zip(part).for_each(|(kept, &entry)| *kept = entry.max(*kept));
        at as i32
    };
    let places = entries.chunks(width).map(place).collect();
    (kept, places)
}

/// The same lookup in stages that are all short, if the policy is simple enough.
fn in_short_stages(mut entries: Vec<i32>, digits: &[Digit]) -> Option<Expr> {
    let (mut position, mut length) = (Expr::from(0), 1);
    for digit in digits {
        if length > 1 && length * digit.count > SHORT / 4 {
            let width = entries.len() / length;
            let (kept, places) = overlaid(&entries, width);
            (position, length, entries) = (entry(places, position), kept.len() / width, kept);
        }
        position = digit.after(position, within(digit.expr.clone(), Range { low: 0, high: digit.count as i32 - 1 }));
        length = Some(length * digit.count).filter(|&length| length <= SHORT)?;
    }
    Some(entry(entries, position))
}

/// An expression that gives each row's option in that row's state, and some option in any other.
pub fn looked_up(axes: &[Axis], kept_within: &[Range], mut rows: Vec<(u64, i32)>) -> Expr {
    let mut needed = Vec::new();
    for &axis in axes.iter().filter(|axis| axis.mask() != 0) {
        match without(axis, &rows) {
            Some(fewer) => rows = fewer,
            None => needed.push(axis),
        }
    }
    if needed.is_empty() {
        return rows.first().map_or(0, |(_, option)| *option).into();
    }
    let digits: Vec<Digit> =
        needed.iter().flat_map(|&axis| digits(axis, kept_within[axis.var.index()], &rows)).collect();
    // A stage's list gives a number to each combination of digits so far, and the last one gives the option.
    let (mut position, mut positions, mut length, mut is_staged) = (Expr::from(0), vec![0; rows.len()], 1, false);
    for digit in &digits {
        if length * digit.count > LONGEST_STAGE {
            let mut entries = vec![UNREACHED; std::mem::take(&mut length)];
            for position in &mut positions {
                if entries[*position] == UNREACHED {
                    entries[*position] = length as i32;
                    length += 1;
                }
                *position = entries[*position] as usize;
            }
            (position, is_staged) = (entry(entries, position), true);
        }
        position = digit.after(position, digit.expr.clone());
        positions.iter_mut().zip(&digit.by_row).for_each(|(at, &value)| *at = *at * digit.count + value as usize);
        length *= digit.count;
    }
    let mut entries = vec![UNREACHED; length];
    positions.iter().zip(&rows).for_each(|(&position, (_, option))| entries[position] = *option);
    let short = if is_staged { None } else { in_short_stages(entries.clone(), &digits) };
    short.unwrap_or_else(|| entry(entries, position))
}
