//! A figure and how well it is known.

use std::sync::LazyLock;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// Exact figures that differ by no more than this, relative to the larger of them and 1, are equal.
pub const EXACT_SLACK: f64 = 1e-12;

/// The trials that must lie at or beyond a value for it to count as well seen.
pub const WELL_SEEN: f64 = 30.0;

/// How sure an interval is, as the normal quantile of its upper end.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Confidence(pub f64);

impl Confidence {
    /// 95% for one figure.
    pub fn usual() -> Self {
        static USUAL: LazyLock<Confidence> = LazyLock::new(|| Confidence::for_all(1));
        *USUAL
    }

    /// 95% for so many figures at once (Bonferroni).
    pub fn for_all(figures: usize) -> Self {
        Self::erring(0.05 / figures.max(1) as f64)
    }

    /// Wrong with this chance.
    pub fn erring(chance: f64) -> Self {
        Self(portable(-Normal::standard().inverse_cdf(chance / 2.0)))
    }

    /// The quantile for a mean of so few trials that their spread is itself uncertain.
    pub(super) fn for_mean_of(self, trials: f64) -> f64 {
        // Student's t in statrs is unreliable for large samples, where it is the normal anyway.
        let few = StudentsT::new(0.0, 1.0, trials - 1.0).ok().filter(|_| trials < 1_000.0);
        few.map_or(self.0, |t| portable(t.inverse_cdf(Normal::standard().cdf(self.0))))
    }
}

/// A figure, with an interval that is the figure itself if it is exact.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The lower end of its interval; minus infinity if the trials set none.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The trials that it rests on, unless it is exact.
    pub trials: Option<u64>,
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, low: value, high: value, trials: None }
    }

    /// Wilson's score interval, which stays honest for an outcome that was never or always seen.
    pub(super) fn wilson(seen: f64, trials: f64, Confidence(z): Confidence) -> Self {
        let middle = (seen + z * z / 2.0) / (trials + z * z);
        let reach = z / (trials + z * z) * (seen * (trials - seen) / trials + z * z / 4.0).sqrt();
        let low = if seen == 0.0 { 0.0 } else { middle - reach };
        let high = if seen == trials { 1.0 } else { middle + reach };
        Self { value: seen / trials, low, high, trials: Some(trials as u64) }
    }

    /// The normal interval, stretched on each side as Wilson's is, by how far `beyond` the values that have been well
    /// seen the number can go. So a rare, large value that the trials have missed, or met by luck, is allowed for.
    pub(super) fn simulated_mean(
        value: f64,
        deviation: Option<f64>,
        trials: f64,
        beyond: [f64; 2],
        confidence: Confidence,
    ) -> Self {
        let error = deviation.map_or(f64::INFINITY, |deviation| deviation / trials.sqrt());
        let usual = error * confidence.for_mean_of(trials);
        let [below, above] = beyond.map(|beyond| {
            let half = Self::wilson(0.0, trials, confidence).high * beyond / 2.0;
            half + together(half, usual)
        });
        Self { value, low: value - below, high: value + above, trials: Some(trials as u64) }
    }

    /// Half the width of its interval.
    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether it rests on under 30 trials, too few to trust its interval.
    pub fn is_rough(&self) -> bool {
        self.trials.is_some_and(|trials| trials < 30)
    }
}

/// Two independent margins as one. `hypot` would round differently from one platform to the next.
pub fn together(a: f64, b: f64) -> f64 {
    (a * a + b * b).sqrt()
}

/// A quantile without its last digits, which depend on the platform's logarithm.
fn portable(quantile: f64) -> f64 {
    f64::from(quantile as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_intervals_match_newcombes_published_examples() {
        for (seen, trials, low, high) in
            [(81.0, 263.0, 0.2553, 0.3662), (0.0, 20.0, 0.0, 0.1611), (1.0, 29.0, 0.0061, 0.1718)]
        {
            let estimate = Estimate::wilson(seen, trials, Confidence::usual());
            assert!((estimate.low - low).abs() < 5e-5 && (estimate.high - high).abs() < 5e-5, "{estimate:?}");
        }
    }

    #[test]
    fn a_mean_of_few_trials_uses_students_t() {
        assert!((Confidence::usual().for_mean_of(11.0) - 2.228).abs() < 1e-3);
        assert!((Confidence::usual().for_mean_of(1e8) - 1.960).abs() < 1e-3);
    }
}
