//! Turns rows of a policy into an expression that looks its number up.
//!
//! A row is the values of some terms, such as the hits and the Edge in hand, and the number that is wanted there. Any
//! number will do for values that no row has. That freedom is used to drop terms and to lay lists over one another,
//! since the simulator looks up a short list several times as fast as a long one.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::engine::best::failure::Limit;
use crate::engine::vector::SHORT_LIST;
use crate::limits;
use crate::program::passes::{Range, within};
use crate::program::{Expr, Listed, Op};

/// A number is looked up in stages, each a list of at most about this many entries.
const LONGEST_STAGE: usize = 1 << 15;

/// A term with more values than [`SHORT_LIST`] is looked up digit by digit, in this base.
const BASE: i32 = 64;

/// The entry for which any number will do. It is below every other.
const ANY: i32 = -1;

/// Laying lists over one another compares each with all that were kept. Past this much of that, only equal ones merge.
const MOST_COMPARISONS: usize = 50_000_000;

/// Lists of one width, one after another.
pub struct Grid {
    width: usize,
    entries: Vec<i32>,
}

impl Grid {
    pub fn new(rows: usize, width: usize) -> Result<Self, Limit> {
        if rows.saturating_mul(width) > limits::PLAY_TRANSITIONS {
            return Err(Limit::Work);
        }
        Ok(Self { width, entries: vec![ANY; rows * width] })
    }

    pub fn set(&mut self, row: usize, column: usize, number: i32) {
        self.entries[row * self.width + column] = number;
    }

    fn height(&self) -> usize {
        self.entries.len() / self.width
    }

    fn turned(&self) -> Self {
        let column = |column: usize| self.entries.iter().skip(column).step_by(self.width).copied();
        Self { width: self.height(), entries: (0..self.width).flat_map(column).collect() }
    }

    /// Lays its rows over one another wherever they agree. Gives what is left, and where in that each row went.
    fn overlaid(&self) -> (Self, Vec<i32>) {
        if self.entries.len().saturating_mul(self.height()) > MOST_COMPARISONS {
            return self.without_repeats();
        }
        let mut kept = Self { width: self.width, entries: Vec::new() };
        let mut places = Vec::new();
        for row in self.entries.chunks(self.width) {
            let agrees = |other: &[i32]| row.iter().zip(other).all(|(&a, &b)| a == b || a.min(b) == ANY);
            match kept.entries.chunks(self.width).position(agrees) {
                Some(place) => {
                    let other = &mut kept.entries[place * self.width..];
                    other.iter_mut().zip(row).for_each(|(other, &entry)| *other = entry.max(*other));
                    places.push(place as i32);
                }
                None => {
                    places.push(kept.height() as i32);
                    kept.entries.extend_from_slice(row);
                }
            }
        }
        (kept, places)
    }

    /// The same, but quickly: each row's free entries take one of its own numbers, and then equal rows merge.
    fn without_repeats(&self) -> (Self, Vec<i32>) {
        let mut kept = IndexSet::<Vec<i32>, RandomState>::default();
        let mut places = Vec::new();
        for row in self.entries.chunks(self.width) {
            let filler = row.iter().copied().find(|&entry| entry != ANY).unwrap_or(0);
            let filled = row.iter().map(|&entry| if entry == ANY { filler } else { entry }).collect();
            places.push(kept.insert_full(filled).0 as i32);
        }
        (Self { width: self.width, entries: kept.into_iter().flatten().collect() }, places)
    }
}

fn entry(entries: impl IntoIterator<Item = i32>, position: Expr) -> Expr {
    Expr::Entry(Listed::new(entries.into_iter().map(|entry| entry.max(0)).collect()), Box::new(position))
}

/// The position that goes on from another by a digit that has so many values.
fn then_digit(position: Expr, count: usize, digit: Expr) -> Expr {
    let start = match position {
        // Multiplying the list beforehand saves an operation on every trial.
        Expr::Entry(list, at) => entry(list.entries.iter().map(|entry| entry * count as i32), *at),
        _ => Expr::unchecked(Op::Mul, position, count as i32),
    };
    Expr::unchecked(Op::Add, start, digit)
}

/// One digit of a term that the number depends on.
struct Digit {
    expr: Expr,
    /// How many values it has, from 0.
    count: usize,
    by_row: Vec<i32>,
}

fn digits(term: &Expr, values: impl Iterator<Item = i32> + Clone) -> Vec<Digit> {
    let low = values.clone().min().unwrap_or(0);
    let mut rest: Vec<u32> = values.map(|value| value.abs_diff(low)).collect();
    let mut expr = Expr::unchecked(Op::Sub, term.clone(), low);
    let mut digits = Vec::new();
    while rest.iter().any(|&number| number >= SHORT_LIST as u32) {
        let by_row = rest.iter().map(|number| (number % BASE as u32) as i32).collect();
        digits.push(Digit { expr: Expr::unchecked(Op::Rem, expr.clone(), BASE), count: BASE as usize, by_row });
        rest.iter_mut().for_each(|number| *number /= BASE as u32);
        expr = Expr::unchecked(Op::Div, expr, BASE);
    }
    let count = rest.iter().max().map_or(1, |most| *most as usize + 1);
    digits.push(Digit { expr, count, by_row: rest.into_iter().map(|number| number as i32).collect() });
    digits
}

/// The positions of the terms that the number depends on. Each in turn is dropped if the rows agree without it.
fn needed_terms(terms: usize, rows: &[Vec<i32>], numbers: &[i32]) -> Vec<usize> {
    // Each row is packed into one key, from which a term's part is easily taken away.
    let mut keys = vec![0_u128; rows.len()];
    let mut parts: Vec<Vec<u128>> = Vec::new();
    let mut stride = Some(1_u128);
    for term in 0..terms {
        let range = Range::spanning(rows.iter().map(|row| row[term]));
        let next_stride = stride.and_then(|stride| stride.checked_mul(range.len().into()));
        let (Some(own_stride), Some(_)) = (stride, next_stride) else { return (0..terms).collect() };
        parts.push(rows.iter().map(|row| u128::from(row[term].abs_diff(range.low)) * own_stride).collect());
        keys.iter_mut().zip(&parts[term]).for_each(|(key, part)| *key += part);
        stride = next_stride;
    }
    let mut needed = Vec::new();
    let mut seen = HashMap::<u128, i32>::default();
    for (term, part) in parts.iter().enumerate() {
        let without: Vec<u128> = keys.iter().zip(part).map(|(key, part)| key - part).collect();
        seen.clear();
        if without.iter().zip(numbers).all(|(&key, &number)| *seen.entry(key).or_insert(number) == number) {
            keys = without;
        } else {
            needed.push(term);
        }
    }
    needed
}

/// The same lookup as one list over all these digits, in stages that are all short, if it is simple enough.
fn in_short_stages(mut entries: Vec<i32>, digits: &[Digit]) -> Option<Expr> {
    let mut position = Expr::from(0);
    let mut length = 1;
    for digit in digits {
        // A stage is ended early, since the rows that are left of it multiply the length of the next.
        if length > 1 && length * digit.count > SHORT_LIST / 4 {
            let (kept, places) = Grid { width: entries.len() / length, entries }.overlaid();
            position = entry(places, position);
            length = kept.height();
            entries = kept.entries;
        }
        let in_range = within(digit.expr.clone(), Range { low: 0, high: digit.count as i32 - 1 });
        position = then_digit(position, digit.count, in_range);
        length = Some(length * digit.count).filter(|&length| length <= SHORT_LIST)?;
    }
    Some(entry(entries, position))
}

/// An expression that gives each row's number where the terms have that row's values.
fn looked_up(terms: &[Expr], rows: &[Vec<i32>], numbers: &[i32]) -> Expr {
    let needed = needed_terms(terms.len(), rows, numbers);
    if needed.is_empty() {
        return numbers.first().map_or(0, |&number| number.max(0)).into();
    }
    let digits_of = |term: usize| digits(&terms[term], rows.iter().map(move |row| row[term]));
    let digits: Vec<Digit> = needed.into_iter().flat_map(digits_of).collect();
    // A stage's list numbers the combinations of digits so far that any row has, and the last gives the row's number.
    let mut position = Expr::from(0);
    let mut positions = vec![0; rows.len()];
    let mut length = 1;
    let mut is_staged = false;
    for digit in &digits {
        if length * digit.count > LONGEST_STAGE {
            let mut entries = vec![ANY; std::mem::take(&mut length)];
            for position in &mut positions {
                if entries[*position] == ANY {
                    entries[*position] = length as i32;
                    length += 1;
                }
                *position = entries[*position] as usize;
            }
            position = entry(entries, position);
            is_staged = true;
        }
        position = then_digit(position, digit.count, digit.expr.clone());
        positions.iter_mut().zip(&digit.by_row).for_each(|(at, &value)| *at = *at * digit.count + value as usize);
        length *= digit.count;
    }
    let mut entries = vec![ANY; length];
    positions.iter().zip(numbers).for_each(|(&position, &number)| entries[position] = number);
    let short = if is_staged { None } else { in_short_stages(entries.clone(), &digits) };
    short.unwrap_or_else(|| entry(entries, position))
}

/// An expression that gives the grid's entry for the row that the terms pick, and the column of the way that is played.
///
/// Rows that are treated alike in every way form a class, and so do ways that treat every class alike. One lookup finds
/// each class, and a small table of the classes gives the number.
pub fn looked_up_by_way(terms: &[Expr], rows: &[Vec<i32>], grid: Grid, way: Expr, column_of_way: &[i32]) -> Expr {
    if rows.is_empty() {
        return 0.into();
    }
    let (by_way, class_of_column) = grid.turned().overlaid();
    if by_way.height() == 1 {
        return looked_up(terms, rows, &by_way.entries);
    }
    let (classes, class_of_row) = by_way.turned().overlaid();
    let class_of_way = entry(column_of_way.iter().map(|&column| class_of_column[column as usize]), way);
    entry(classes.entries, then_digit(looked_up(terms, rows, &class_of_row), classes.width, class_of_way))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Var;

    const TERMS: [Expr; 2] = [Expr::Var(Var(0)), Expr::Var(Var(1))];

    fn rows(first: impl Iterator<Item = i32>, second: &[i32]) -> Vec<Vec<i32>> {
        first.flat_map(|first| second.iter().map(move |&second| vec![first, second])).collect()
    }

    fn assert_gives(rows: &[Vec<i32>], rule: impl Fn(i32, i32) -> i32) -> Expr {
        let numbers: Vec<i32> = rows.iter().map(|row| rule(row[0], row[1])).collect();
        let expr = looked_up(&TERMS, rows, &numbers);
        rows.iter().zip(numbers).for_each(|(row, number)| assert_eq!(expr.eval(row), Ok(number), "{row:?}"));
        expr
    }

    #[test]
    fn a_term_that_makes_no_difference_is_not_read() {
        let expr = assert_gives(&rows(-3..9, &[0, 1, 7]), |hits, _| i32::from(hits > 2));
        assert!(!expr.reads(Var(1)));
        assert_eq!(assert_gives(&rows(0..4, &[5]), |_, _| 3), Expr::Const(3));
    }

    #[test]
    fn a_simple_rule_over_many_rows_is_looked_up_in_short_lists() {
        let second: Vec<i32> = (0..40).collect();
        let expr = assert_gives(&rows(0..40, &second), |hits, points| i32::from(hits > 20 && points > 3));
        expr.visit(&mut |part| assert!(!matches!(part, Expr::Entry(list, _) if list.entries.len() > SHORT_LIST)));
    }

    #[test]
    fn values_that_lie_far_apart_are_looked_up_digit_by_digit() {
        let far_apart = (0..3_000).map(|step| step * 1_000_003 % 2_000_000_011 - 1_000_000_000);
        assert_gives(&rows(far_apart.map(|value: i64| value as i32), &[-5, 70_000]), |a, b| (a ^ b).rem_euclid(7));
    }

    #[test]
    fn each_way_has_its_own_column() {
        let rows = rows(0..30, &[0, 1]);
        let column_of_way = [2, 0, 1, 2];
        let wanted = |row: &[i32], column: i32| i32::from(row[0] > 10 * column) + row[1];
        let mut grid = Grid::new(rows.len(), 3).unwrap();
        for (at, row) in rows.iter().enumerate() {
            (0..3).for_each(|column| grid.set(at, column as usize, wanted(row, column)));
        }
        let expr = looked_up_by_way(&TERMS, &rows, grid, Var(2).into(), &column_of_way);
        for (row, way) in rows.iter().flat_map(|row| (0..4).map(move |way| (row, way))) {
            assert_eq!(expr.eval(&[row[0], row[1], way]), Ok(wanted(row, column_of_way[way as usize])));
        }
    }
}
