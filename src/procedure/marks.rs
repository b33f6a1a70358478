//! The marks that kept rolls leave among the statements while those are being written.

use foldhash::HashMap;

use super::language::Read;
use super::{Expr, SiteId, Var};
use crate::dice::Dice;
use crate::problem::Problem;

/// The dice of one kind in a kept roll.
pub(super) struct Handful {
    pub dice: Dice<Expr>,
    pub site: SiteId,
    pub label: String,
    /// What is wrong with reading their highest or lowest, if anything is.
    pub if_ranked: Option<Problem>,
}

pub(super) enum Mark {
    Throw(Vec<Handful>),
    /// With a problem that has its place, and the start of a message.
    Reading(Read<Expr>, Problem),
}

#[derive(Default)]
pub(super) struct Pools {
    pub count: usize,
    /// Each with its pool, by the variable that stands in for it.
    pub marks: HashMap<Var, (usize, Mark)>,
}
