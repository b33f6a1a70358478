//! What both fuzz targets do with a scenario's text.

use std::sync::Arc;
use std::time::{Duration, Instant};

use craftodds::{Loader, Method, Options, Progress, Results};

/// Gives up on work that is legal but slow.
struct Deadline(Instant);

impl Progress for Deadline {
    fn expect(&self, _: usize) {}

    fn advance(&self, _: f64) {}

    fn should_stop(&self) -> bool {
        Instant::now() > self.0
    }
}

/// Loads it, and runs it through all three engines and each format. An error is fine, and a panic is not.
pub fn exercise(text: &str, questions: &[&str]) {
    // No file is inside a folder that doesn't exist, so `extends` reads nothing.
    let loader = Loader { files: Some(std::sync::Arc::new(std::collections::BTreeMap::new())), ..Loader::default() };
    let scenarios = match loader.text(text) {
        Ok(scenario) => [scenario],
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    for method in [Method::ExactWithin(5_000), Method::Simulate] {
        let progress: Arc<dyn Progress> = Arc::new(Deadline(Instant::now() + Duration::from_millis(50)));
        let options = Options { method, trials: 600, progress: Some(progress), ..Options::default() };
        match Results::find(&scenarios, questions, &options) {
            Err(error) => return assert!(!error.to_string().is_empty()),
            Ok(results) => {
                for odds in results.cells.iter().flat_map(|cell| &cell.odds) {
                    let sum: f64 = odds.outcomes.iter().map(|outcome| outcome.chance.value).sum();
                    assert!((sum - 1.0).abs() < 1e-9, "the outcomes' chances sum to {sum}");
                }
                drop((results.to_json(), results.to_csv(), results.to_markdown()));
            }
        }
    }
    scenarios[0].roll(1).ok();
}
