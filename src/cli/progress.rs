//! A progress bar on standard error, which appears only on a terminal and only once a run has proved long.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::analysis::Progress;

const DELAY: Duration = Duration::from_millis(400);
/// The steps of one result, fine enough for a block of the longest run.
const STEPS: f64 = 1e10;

/// It clears itself when it is dropped.
struct Bar(ProgressBar);

pub fn bar() -> Option<Arc<dyn Progress>> {
    let style = std::io::stderr()
        .is_terminal()
        .then(|| ProgressStyle::with_template("{bar:50} {percent:>3}%, {eta} left"))?
        .ok()?;
    let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style);
    Some(Arc::new(Bar(bar.with_finish(ProgressFinish::AndClear))))
}

impl Progress for Bar {
    fn expect(&self, results: usize) {
        self.0.inc_length(results as u64 * STEPS as u64);
    }

    fn advance(&self, share: f64) {
        self.0.inc((share * STEPS) as u64);
        if self.0.is_hidden() && self.0.elapsed() > DELAY {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}

struct Until(Arc<AtomicBool>, Option<Arc<dyn Progress>>);

/// Tells `bar`, and gives up once `stop` is set.
pub fn until(stop: Arc<AtomicBool>, bar: Option<Arc<dyn Progress>>) -> Arc<dyn Progress> {
    Arc::new(Until(stop, bar))
}

impl Progress for Until {
    fn expect(&self, results: usize) {
        self.1.iter().for_each(|bar| bar.expect(results));
    }

    fn advance(&self, share: f64) {
        self.1.iter().for_each(|bar| bar.advance(share));
    }

    fn should_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
