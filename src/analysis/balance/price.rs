//! Finds the price at which a row breaks even, and those at which it is fair.

use std::collections::BTreeMap;

use super::measured::Measured;
use super::scales::{Detail, Scales};
use super::verdict::{Judgement, Pricing, Verdict};
use crate::games::{Column, Price, Setup, Table, TableCell};
use crate::problem::Result;
use crate::scenario::Cell;
use crate::terms::Better;

/// How far either way from the break-even the fair prices are followed.
const FURTHEST: usize = 16;

pub struct Pricer<'a> {
    pub scales: &'a Scales<'a>,
    pub cell: &'a Cell,
    pub setup: &'a Setup,
    pub table: &'a Table,
    pub row: usize,
    pub model: &'a Result<Measured>,
    /// At the present price.
    pub now: &'a Judgement,
}

/// The advantage and verdict at each price tried in one column, or none where the row can't be used.
struct Trials<'a> {
    pricer: &'a Pricer<'a>,
    column: &'a Column,
    known: BTreeMap<i32, Option<(f64, Verdict)>>,
}

impl Trials<'_> {
    fn judge(&self, price: i32) -> Result<Option<(f64, Verdict)>> {
        let Pricer { scales, cell, setup, table, row, model, .. } = *self.pricer;
        let mut setup = setup.clone();
        setup.tables.own(&table.name).rows.to_mut()[row].set(&table.columns, self.column, TableCell::Number(price));
        let own = match scales.measure(cell, &Ok(setup), Detail::Measures) {
            // A price that pushes the rules past a limit is as far as the search goes.
            Err(error) if !scales.options.should_stop() => Err(error),
            own => own?,
        };
        let judgement = Judgement::of(&own, model, "", scales.band);
        Ok(judgement.advantage.map(|advantage| (advantage.value, judgement.verdict)))
    }

    fn advantage(&mut self, price: i32) -> Result<Option<f64>> {
        if !self.known.contains_key(&price) {
            self.known.insert(price, self.judge(price)?);
        }
        Ok(self.known[&price].map(|(advantage, _)| advantage))
    }

    /// Which way from a price the advantage first rises; none if no price near it changes anything.
    fn cheaper_way(&mut self, from: i32, legal: std::ops::RangeInclusive<i32>) -> Result<Option<Better>> {
        let Some(here) = self.advantage(from)? else { return Ok(None) };
        for step in [1, -1, 3, -3, 10, -10, from, -from].into_iter().filter(|step| legal.contains(&(from + step))) {
            if let Some(there) = self.advantage(from + step)?.filter(|there| (there - here).abs() > 1e-12) {
                return Ok(Some(if (there > here) == (step > 0) { Better::More } else { Better::Less }));
            }
        }
        Ok(None)
    }

    /// Going from one price towards another, the last at which the advantage keeps its sign, and the break-even if
    /// that is just beyond it.
    fn cross(&mut self, from: i32, end: i32) -> Result<(i32, Option<f64>)> {
        let Some(first) = self.advantage(from)?.filter(|first| first.abs() > 1e-12) else {
            return Ok((from, self.advantage(from)?.map(|_| from.into())));
        };
        let (mut near, mut at_near, mut far, mut stride) = (from, first, None::<(i32, Option<f64>)>, 1_i32);
        loop {
            let next = match far {
                Some((far, at_far)) if far.abs_diff(near) == 1 => {
                    let share = |at_far: f64| if at_near.is_finite() { at_near / (at_near - at_far) } else { 1.0 };
                    return Ok((near, at_far.map(|at_far| f64::from(near) + f64::from(far - near) * share(at_far))));
                }
                Some((far, _)) => near.midpoint(far),
                None if near == end => return Ok((near, None)),
                None => near + (end - near).clamp(-stride, stride),
            };
            match self.advantage(next)? {
                Some(at_next) if at_next * first.signum() > 1e-12 => {
                    (near, at_near, stride) = (next, at_next, stride * 2)
                }
                at_next => far = Some((next, at_next)),
            }
        }
    }
}

impl Pricer<'_> {
    /// None if the column is no price, or changes nothing here.
    pub fn price(&self, column: &Column) -> Result<Option<Pricing>> {
        let Some(price) = column.price else { return Ok(None) };
        let row = &self.setup.tables.rows(&self.table.name)[self.row];
        let (low, high) = row.range(column).into_inner();
        let present = if let TableCell::Number(price) = row.cell(self.table, column) { Some(*price) } else { None };
        let now = self.now.advantage.map(|now| (now.value, self.now.verdict));
        let mut trials =
            Trials { pricer: self, column, known: present.map(|price| (price, now)).into_iter().collect() };

        let start = present.unwrap_or(0.clamp(low, high));
        let cheaper = match price {
            Price::Cheaper(way) => way,
            Price::Unknown if let Some(way) = trials.cheaper_way(start, low..=high)? => way,
            Price::Unknown => return Ok(None),
        };
        let is_strong = trials.advantage(start)?.is_some_and(|advantage| advantage > 0.0);
        let (near, break_even) =
            trials.cross(start, if is_strong == (cheaper == Better::Less) { high } else { low })?;
        // With no break-even, the search may have gone far along a stretch where the price changes nothing.
        let at_near = trials.advantage(near)?;
        let is_level = |found: &Option<(f64, _)>| {
            found.zip(at_near).is_some_and(|((other, _), at_near)| (other - at_near).abs() < 1e-3)
        };
        let level =
            trials.known.iter().filter(|(_, found)| break_even.is_none() && is_level(found)).map(|(price, _)| *price);
        let near = level.min_by_key(|price| price.abs_diff(start)).unwrap_or(near);

        let mut shown = std::collections::BTreeSet::from([start, near]);
        let (below, above) = ((low..near).rev().take(FURTHEST), (near..=high).skip(1).take(FURTHEST));
        for (prices, is_rising) in
            [(below.collect::<Vec<_>>(), cheaper == Better::Less), (above.collect(), cheaper == Better::More)]
        {
            let mut last = at_near;
            for price in prices {
                if last.is_none_or(|last| if is_rising { last } else { -last } > self.scales.band) {
                    break;
                }
                shown.insert(price);
                last = trials.advantage(price)?;
            }
        }
        let found = |price: &i32| Some((*price, (*trials.known.get(price)?)?));
        let curve: Vec<(i32, f64)> =
            shown.iter().filter_map(found).map(|(price, (advantage, _))| (price, advantage)).collect();
        let fair = shown.iter().filter_map(found).filter(|(_, (_, verdict))| verdict.is_fair());
        let advantages = || trials.known.values().flatten().map(|(advantage, _)| *advantage);
        let has_effect =
            advantages().count() == 1 || advantages().zip(advantages().skip(1)).any(|(a, b)| (a - b).abs() > 1e-12);
        let fair = fair.map(|(price, _)| price).collect();
        Ok(has_effect.then_some(Pricing { column: column.name.to_string(), present, break_even, curve, fair }))
    }
}
