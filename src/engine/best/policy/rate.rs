//! Finds the best ratio of two means, by Dinkelbach's method.
//!
//! Some play beats a rate exactly if its top less that rate times its bottom is above 0, and that difference is a plain
//! aim. So the play that makes the most of it has a better rate, if any has. A few rounds of this reach the best.

use crate::engine::best::effort::Effort;
use crate::engine::best::failure::Failure;
use crate::engine::best::graph::Atlas;
use crate::engine::best::values::{Orders, Scoring, Valuer};
use crate::terms::Better;

/// Each round at least doubles the correct digits, so this is never reached. It only keeps rounding from looping.
const MOST_ROUNDS: usize = 50;

/// A rate has stopped improving once it moves by less than this share.
const SETTLED: f64 = 1e-13;

/// A bottom below this is 0 but for rounding.
const NO_BOTTOM: f64 = 1e-12;

/// At the best rate, best play comes to exactly 0, and so ties with doing nothing at all, which has no rate. Aiming at
/// a rate that is this share worse settles that tie for the play that has one.
const SHORTFALL: f64 = 1e-10;

/// The two means that one play comes to.
#[derive(Clone, Copy)]
pub struct Rate {
    top: f64,
    pub bottom: f64,
    /// The rate that this play was found by trying to beat.
    tried: f64,
}

impl Rate {
    pub fn best(atlas: &Atlas, orders: &Orders, better: Better, effort: Effort) -> Result<Self, Failure> {
        let against = |rate: f64| {
            let valued =
                Valuer::new(atlas, orders, Scoring::TryingRate { better, rate }, effort).value(atlas.whole())?;
            let merit = valued.merits[atlas.whole().start() as usize];
            let bottom = merit.safety;
            Ok::<_, Failure>(Self { top: better.sign() * merit.aim + rate * bottom, bottom, tried: rate })
        };
        let mut best = against(0.0)?;
        for _ in 0..MOST_ROUNDS {
            if !best.is_defined() {
                break;
            }
            let next = against(best.ratio())?;
            let gain = better.sign() * (next.top - best.ratio() * next.bottom);
            if gain <= SETTLED * best.top.abs().max(best.bottom) {
                break;
            }
            best = next;
        }
        Ok(best)
    }

    pub fn is_defined(self) -> bool {
        self.bottom > NO_BOTTOM
    }

    pub fn ratio(self) -> f64 {
        self.top / if self.bottom.abs() > NO_BOTTOM { self.bottom } else { 0.0 }
    }

    /// The plain aim whose best play has this rate.
    pub fn scoring(self, better: Better) -> Scoring {
        let rate =
            if self.is_defined() { self.ratio() - better.sign() * SHORTFALL * self.ratio().abs() } else { self.tried };
        Scoring::Aim { better, rate }
    }
}
