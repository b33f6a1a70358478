//! What a state is worth, and how two options are compared.

use crate::procedure::Payoff;
use crate::terms::Better;

/// Two options tie on the aim if they are this close, or for large amounts this share of them.
pub const AIM_TIE: f64 = 1e-12;
/// The same for what settles the aim's ties, which has been through more sums of larger numbers.
const LESSER_TIE: f64 = 1e-9;

/// One number, or one for each of several contexts that are worked out side by side.
pub trait Number: Copy + Default + 'static {
    const LANES: usize;
    fn lanes(&self) -> &[f64];
    fn lanes_mut(&mut self) -> &mut [f64];
}

impl Number for f64 {
    const LANES: usize = 1;

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        std::slice::from_mut(self)
    }
}

/// As many numbers as the widest vector registers hold, on one line of the cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Eight([f64; 8]);

impl Number for Eight {
    const LANES: usize = 8;

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        &self.0
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }
}

/// What is still to come of the aim, and of each thing that settles its ties, in that order. More is better in each.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Merit<N = f64> {
    pub aim: N,
    /// The disasters, negated.
    pub safety: N,
    /// The time, negated.
    pub speed: N,
    /// The points spent, negated.
    pub thrift: N,
}

/// Whether one number is clearly above another, and whether it is clearly below.
#[inline(always)]
fn compared(one: f64, other: f64, tie: f64) -> (bool, bool) {
    let size = other.abs();
    let margin = tie * if size > 1.0 { size } else { 1.0 };
    (one - other > margin, other - one > margin)
}

impl Merit {
    pub const fn all(value: f64) -> Self {
        Self { aim: value, safety: value, speed: value, thrift: value }
    }

    /// Whether it wins on the first thing in which the two don't tie. It has no branches, so that it vectorises.
    #[inline(always)]
    pub fn beats(&self, other: &Self) -> bool {
        let (gains_more, gains_less) = compared(self.aim, other.aim, AIM_TIE);
        let (is_safer, is_riskier) = compared(self.safety, other.safety, LESSER_TIE);
        let (is_quicker, is_slower) = compared(self.speed, other.speed, LESSER_TIE);
        let (is_cheaper, _) = compared(self.thrift, other.thrift, LESSER_TIE);
        gains_more | !gains_less & (is_safer | !is_riskier & (is_quicker | !is_slower & is_cheaper))
    }
}

impl<N: Number> Merit<N> {
    /// The same merit in every lane.
    #[inline(always)]
    pub fn everywhere(merit: Merit) -> Self {
        let mut all = Self::default();
        (0..N::LANES).for_each(|lane| all.set_lane(lane, merit));
        all
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Merit {
        Merit {
            aim: self.aim.lanes()[lane],
            safety: self.safety.lanes()[lane],
            speed: self.speed.lanes()[lane],
            thrift: self.thrift.lanes()[lane],
        }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, merit: Merit) {
        self.aim.lanes_mut()[lane] = merit.aim;
        self.safety.lanes_mut()[lane] = merit.safety;
        self.speed.lanes_mut()[lane] = merit.speed;
        self.thrift.lanes_mut()[lane] = merit.thrift;
    }

    /// Adds so many times another.
    #[inline(always)]
    pub fn add(&mut self, times: f64, other: &Self) {
        let add = |sum: &mut N, more: &N| {
            sum.lanes_mut().iter_mut().zip(more.lanes()).for_each(|(sum, more)| *sum += times * more);
        };
        add(&mut self.aim, &other.aim);
        add(&mut self.safety, &other.safety);
        add(&mut self.speed, &other.speed);
        add(&mut self.thrift, &other.thrift);
    }

    /// Takes an option's merit in each lane where it is better, and notes the option there.
    #[inline(always)]
    pub fn keep_better(&mut self, merit: &Self, option: u32, chosen: &mut [u32]) {
        let mut is_better = [false; Eight::LANES];
        for (lane, is_better) in is_better[..N::LANES].iter_mut().enumerate() {
            *is_better = merit.lane(lane).beats(&self.lane(lane));
        }
        let keep = |best: &mut N, new: &N| {
            for ((best, &new), &is_better) in best.lanes_mut().iter_mut().zip(new.lanes()).zip(&is_better) {
                *best = std::hint::select_unpredictable(is_better, new, *best);
            }
        };
        keep(&mut self.aim, &merit.aim);
        keep(&mut self.safety, &merit.safety);
        keep(&mut self.speed, &merit.speed);
        keep(&mut self.thrift, &merit.thrift);
        for (chosen, &is_better) in chosen[..N::LANES].iter_mut().zip(&is_better) {
            *chosen = std::hint::select_unpredictable(is_better, option, *chosen);
        }
    }
}

/// The nodes whose chance of being reached is wanted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    /// The unexplored ones of the graph that is asked about.
    Waiting,
    /// Those of the fault at this position.
    Fault(u32),
}

/// How payoffs are turned into merits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scoring {
    /// By the aim and its ties. A rate is aimed at as its top less `rate` times its bottom.
    Aim { better: Better, rate: f64 },
    /// The same, but `safety` holds the bottom, so that the rate which is reached can be read off.
    TryingRate { better: Better, rate: f64 },
    /// Nothing counts but coming to the target.
    Reaching(Target),
}

impl Better {
    /// What turns a figure so that more of it is better.
    pub(in crate::engine::best) fn sign(self) -> f64 {
        if self == Self::More { 1.0 } else { -1.0 }
    }
}

impl Scoring {
    pub fn merit(self, payoff: &Payoff) -> Merit {
        let aim = |better: Better, rate: f64| better.sign() * (payoff.top - rate * payoff.bottom);
        let thrift = -payoff.points_spent;
        match self {
            Self::Aim { better, rate } => {
                Merit { aim: aim(better, rate), safety: -payoff.disasters, speed: -payoff.time, thrift }
            }
            Self::TryingRate { better, rate } => {
                Merit { aim: aim(better, rate), safety: payoff.bottom, speed: 0.0, thrift }
            }
            Self::Reaching(_) => Merit::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_goes_to_safety_then_speed_then_thrift() {
        let plain = Merit { aim: 0.5, safety: -0.1, speed: -7.0, thrift: -2.0 };
        let reckless = Merit { aim: 0.5 + 1e-10, ..Merit::all(-100.0) };
        let safe = Merit { aim: 0.5 - 1e-13, safety: 0.0, ..Merit::all(-100.0) };
        let quick = Merit { speed: -6.0, thrift: -100.0, ..plain };
        let cheap = Merit { thrift: -1.0, ..plain };
        for pair in [reckless, safe, quick, cheap, plain].windows(2) {
            assert!(pair[0].beats(&pair[1]), "{pair:?}");
            assert!(!pair[1].beats(&pair[0]), "{pair:?}");
        }
        assert!(!plain.beats(&plain));
    }

    #[test]
    fn each_lane_keeps_its_own_best_option() {
        let mut best = Merit::<Eight>::everywhere(Merit::all(3.0));
        let mut other = best;
        (0..8).for_each(|lane| other.set_lane(lane, Merit::all(lane as f64)));
        let mut chosen = [0; 8];
        best.keep_better(&other, 5, &mut chosen);
        assert_eq!(chosen, [0, 0, 0, 0, 5, 5, 5, 5]);
        assert_eq!([2, 6].map(|lane| best.lane(lane)), [Merit::all(3.0), Merit::all(6.0)]);
    }
}
