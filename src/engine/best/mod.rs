//! Best play, found exactly by backward induction.
//!
//! 1. The [`layout`] cuts the procedure into pieces: the whole, and each attempt, round or step that can be played
//!    without reading all that the player has to remember.
//! 2. [`explore`] finds every state that any play can reach. Each piece gets one [`graph`] of them, however many
//!    contexts it is played in: six attempts towards a goal of four share the graph of one attempt.
//! 3. The [`values`] of the states flow back from the end. A piece's graph is gone through once for each context, with
//!    other values at its exits.
//! 4. The [`policy`] that they give goes back into the procedure as tables.

mod effort;
mod explore;
mod failure;
mod graph;
mod layout;
mod policy;
mod values;

pub use effort::Effort;
pub use failure::{Failure, Limit, TooBig};
pub use policy::{Best, Record, Situation, Situations};
pub use values::Merit;

use crate::engine::stations::ENDED;
use crate::procedure::Aims;
use crate::program::passes::Range;
use crate::program::{StretchKind, Var};
use layout::Layout;

pub fn solve(aims: Aims, record: Record, effort: Effort) -> Result<Best, Failure> {
    let layout = Layout::of(&aims);
    let atlas = explore::explore(&layout, &aims, effort)?;
    Best::new(aims, layout, atlas, record, effort)
}

/// The most that a variable holds at the end of an attempt, under any play, but for a negligible chance.
///
/// None if the search doesn't keep that apart: the attempt has no graph of its own, or nothing later reads the variable.
pub fn most_after_an_attempt(var: Var, aims: &Aims, effort: Effort) -> Result<Option<i32>, Failure> {
    let layout = Layout::of(aims);
    let is_attempt = |piece: usize| layout.pieces[piece].stretch.is_some_and(|own| own.kind == StretchKind::Attempt);
    if aims.kept_within[var.index()] != Range::ANY || !(0..layout.pieces.len()).any(is_attempt) {
        return Ok(None);
    }
    let atlas = explore::explore(&layout, aims, effort)?;
    let attempts = atlas.graphs.iter().filter(|graph| is_attempt(graph.piece));
    Ok(attempts.filter_map(|graph| graph.stations[ENDED].roster.column(var)).flatten().copied().max())
}
