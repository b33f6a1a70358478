//! The states met at one station, each packed into a word.

use foldhash::HashMap;

use crate::engine::simulate::widely;
use crate::procedure::passes::Range;
use crate::procedure::{Cause, Choice, Fault, SiteId, Var};

/// Keys of up to this many bits index a list, and longer ones a hash table.
const LISTED_BITS: u32 = 20;

/// One variable's part in a key.
#[derive(Clone, Copy)]
pub struct Axis {
    pub var: Var,
    low: i32,
    bits: u32,
    shift: u32,
}

impl Axis {
    fn bits_for(low: i32, high: i32) -> u32 {
        u32::BITS - high.abs_diff(low).leading_zeros()
    }

    pub fn mask(self) -> u64 {
        ((1u64 << self.bits) - 1).wrapping_shl(self.shift)
    }

    #[inline(always)]
    pub fn value(self, key: u64) -> i32 {
        self.low.wrapping_add((key & self.mask()).wrapping_shr(self.shift) as i32)
    }

    /// What a value adds to a key.
    #[inline(always)]
    pub fn part(self, value: i32) -> u64 {
        u64::from(value.wrapping_sub(self.low) as u32).wrapping_shl(self.shift)
    }
}

#[derive(Default)]
pub struct Station {
    pub axes: Vec<Axis>,
    /// Each state's key and node, in the order met.
    pub states: Vec<(u64, u32)>,
    /// The decision that is made here, if one is.
    pub choice: Option<Choice>,
    /// By key, one more than the node.
    listed: Vec<u32>,
    hashed: HashMap<u64, u32>,
}

impl Station {
    pub fn new(vars: impl Iterator<Item = Var>) -> Self {
        Self {
            axes: vars.map(|var| Axis { var, low: 0, bits: 0, shift: 0 }).collect(),
            listed: vec![0],
            ..Self::default()
        }
    }

    pub fn load(&self, key: u64, values: &mut [i32]) {
        self.axes.iter().for_each(|axis| values[axis.var.index()] = axis.value(key));
    }

    /// An axis for one more variable, in the bits that its keys leave free.
    pub fn further_axis(&self, var: Var, Range { low, high }: Range) -> Result<Axis, Fault> {
        let (bits, shift) = (Axis::bits_for(low, high), self.axes.iter().map(|axis| axis.bits).sum());
        (shift + bits <= u64::BITS).then_some(Axis { var, low, bits, shift }).ok_or(Cause::TooBig.at(SiteId::BUILT_IN))
    }

    /// The node of the state that the variables are in, if it has been met.
    pub fn find(&self, values: &[i32]) -> Option<u32> {
        let is_it = |key: u64| self.axes.iter().all(|axis| axis.value(key) == values[axis.var.index()]);
        self.states.iter().find(|(key, _)| is_it(*key)).map(|(_, node)| *node)
    }

    /// Writes each lane's key, and says whether all those that are `active` fit the axes.
    #[inline(always)]
    fn pack(&self, columns: &[Vec<i32>], active: &[i32], keys: &mut [u64]) -> bool {
        let mut overflow = 0;
        keys.fill(0);
        for axis in &self.axes {
            let (values, outside) = (&columns[axis.var.index()], !((1u64 << axis.bits) - 1) as u32);
            let mut any = 0;
            for ((key, &value), &is) in keys.iter_mut().zip(values).zip(active) {
                any |= (value.wrapping_sub(axis.low) & is) as u32;
                *key |= axis.part(value);
            }
            overflow |= any & outside;
        }
        overflow == 0
    }

    /// Widens the axes to take in the active lanes, with room to spare on the side that has grown.
    fn widen(&mut self, columns: &[Vec<i32>], active: &[i32]) -> Result<(), Fault> {
        let (old, mut shift) = (self.axes.clone(), 0);
        for axis in &mut self.axes {
            let new = columns[axis.var.index()].iter().zip(active).filter(|(_, is)| **is != 0).map(|(value, _)| *value);
            let values = new.chain(self.states.iter().map(|(key, _)| axis.value(*key)));
            let (low, high) = values.fold((i32::MAX, i32::MIN), |(low, high), value| (low.min(value), high.max(value)));
            let bits = Axis::bits_for(low, high);
            let lowest = high.saturating_sub_unsigned(((1u64 << bits) - 1) as u32);
            let has_fallen = low < axis.low || !self.states.is_empty() && lowest <= 0 && low >= 0;
            *axis = Axis {
                low: if has_fallen { lowest.max(low.min(0).saturating_mul(4)) } else { low },
                bits,
                shift,
                ..*axis
            };
            shift += bits;
        }
        if shift > u64::BITS {
            return Err(Cause::TooBig.at(SiteId::BUILT_IN));
        }
        self.listed = if shift <= LISTED_BITS { vec![0; 1 << shift] } else { Vec::new() };
        self.hashed.clear();
        for (key, node) in &mut self.states {
            *key = old.iter().zip(&self.axes).map(|(old, new)| new.part(old.value(*key))).sum();
            *self.listed.get_mut(*key as usize).unwrap_or_else(|| self.hashed.entry(*key).or_default()) = *node + 1;
        }
        Ok(())
    }

    /// Writes the node of each active lane's state. New states take the next of the `nodes`.
    pub fn admit(
        &mut self,
        columns: &[Vec<i32>],
        active: &[i32],
        keys: &mut [u64],
        nodes: &mut u32,
        to: &mut [u32],
    ) -> Result<(), Fault> {
        if self.axes.is_empty()
            && let [(_, node)] = self.states[..]
        {
            to.iter_mut().zip(active).for_each(|(to, &is)| *to |= node & is as u32);
            return Ok(());
        }
        if !widely(
            #[inline(always)]
            || self.pack(columns, active, keys),
        ) {
            self.widen(columns, active)?;
            self.pack(columns, active, keys);
        }
        for ((&key, to), _) in keys.iter().zip(to).zip(active).filter(|(_, is)| **is != 0) {
            let slot = self.listed.get_mut(key as usize).unwrap_or_else(|| self.hashed.entry(key).or_default());
            if *slot == 0 {
                self.states.push((key, *nodes));
                *nodes += 1;
                *slot = *nodes;
            }
            *to = *slot - 1;
        }
        Ok(())
    }
}
