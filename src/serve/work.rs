//! Caps the work of a request, and keeps it off the thread that answers the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use crate::analysis::{Method, Options, Progress};
use crate::limits;
use crate::problem::{Problem, Result};
use crate::scenario::Scenario;
use crate::words::grouped;

/// What all the results of one request share: the solver's transitions, and the simulator's operations.
const TRANSITIONS: u64 = 4_000_000;
const OPERATIONS: u64 = 40_000_000;
const TRIALS: u64 = 1_000_000;

/// Requests for odds that are worked on at once. The form never waits for these.
static HEAVY: Semaphore = Semaphore::const_new(4);

/// Stops a request that has run too long, or that the browser has given up on.
pub struct Leash {
    deadline: Instant,
    is_dropped: AtomicBool,
}

impl Progress for Leash {
    fn expect(&self, _: usize) {}

    fn advance(&self, _: f64) {}

    fn should_stop(&self) -> bool {
        self.is_dropped.load(Ordering::Relaxed) || Instant::now() > self.deadline
    }
}

impl Leash {
    /// Options for a request that finds about `per_cell` results for each of a scenario's cells.
    pub fn options(self: &Arc<Self>, scenario: &Scenario, per_cell: usize) -> Result<Options> {
        if scenario.cells.len() > limits::PAGE_CELLS {
            let message = format!("this sweep is past the page's limit of {} results", grouped(limits::PAGE_CELLS));
            return Err(Problem::new(message).remedy("download it and use `craftodds report`").into());
        }
        let results = (scenario.cells.len() * per_cell) as u64;
        Ok(Options {
            method: Method::ExactWithin((TRANSITIONS / results).max(TRANSITIONS / 20)),
            trials: TRIALS,
            most_operations: Some(OPERATIONS / results),
            progress: Some(self.clone()),
            ..Options::default()
        })
    }
}

struct Holder(Arc<Leash>);

impl Drop for Holder {
    fn drop(&mut self) {
        self.0.is_dropped.store(true, Ordering::Relaxed);
    }
}

/// Does work that is bounded by the size of the request.
pub async fn light<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| {
        Err(Problem::new("craftodds has failed on this scenario, which is a fault of its own").into())
    })
}

/// Does work that must be told when to stop.
pub async fn heavy<T: Send + 'static>(work: impl FnOnce(&Arc<Leash>) -> Result<T> + Send + 'static) -> Result<T> {
    let permit = HEAVY.acquire().await;
    let deadline = Instant::now() + Duration::from_secs(limits::PAGE_SECONDS);
    let holder = Holder(Arc::new(Leash { deadline, is_dropped: AtomicBool::new(false) }));
    let leash = holder.0.clone();
    light(move || {
        let _permit = permit;
        work(&leash)
    })
    .await
}
