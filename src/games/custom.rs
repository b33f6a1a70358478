//! The attempt whose whole procedure a user writes.

use super::{Attempt, Setup};
use crate::problem::Result;
use crate::procedure::{Builder, Metric};

pub static CUSTOM: Attempt = Attempt {
    name: "custom",
    summary: "A game of your own, written as a `procedure` with any [inputs], [outcomes] and [metrics].",
    build,
    ..Attempt::PLAIN
};

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let Some(script) = &setup.script else { return Ok(()) };
    if setup.metrics.is_empty() {
        script.assigned().for_each(|name| b.metric(Metric::named(name)));
    }
    b.script(script);
    Ok(())
}
