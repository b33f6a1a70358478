//! Caps the time of a request, and keeps it off the thread that answers the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use crate::analysis::Progress;
use crate::limits;
use crate::problem::{Problem, Result};

/// Requests for odds that are worked on at once. The form never waits for these.
static HEAVY: Semaphore = Semaphore::const_new(4);

/// Stops a request that has run too long, or that the browser has given up on.
struct Leash {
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

struct Holder(Arc<Leash>);

impl Drop for Holder {
    fn drop(&mut self) {
        self.0.is_dropped.store(true, Ordering::Relaxed);
    }
}

/// Does work that is bounded by the size of the request.
pub async fn light<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let failed = |_| Problem::new("craftodds has failed on this scenario, which is a fault of its own").into();
    tokio::task::spawn_blocking(work).await.map_err(failed)
}

/// Does work that must be told when to stop.
pub async fn heavy<T: Send + 'static>(work: impl FnOnce(Arc<dyn Progress>) -> T + Send + 'static) -> Result<T> {
    let permit = HEAVY.acquire().await;
    let deadline = Instant::now() + Duration::from_secs(limits::PAGE_SECONDS);
    let holder = Holder(Arc::new(Leash { deadline, is_dropped: AtomicBool::new(false) }));
    let leash = holder.0.clone();
    light(move || {
        let _permit = permit;
        work(leash)
    })
    .await
}
