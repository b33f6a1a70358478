//! The marks that kept rolls leave among the statements while those are being written.

use foldhash::HashMap;

use crate::dice::Dice;
use crate::language::Read;
use crate::problem::Problem;
use crate::program::{Expr, SiteId, Var};

/// The dice of one kind in a kept roll.
pub(crate) struct Handful {
    pub dice: Dice<Expr>,
    pub site: SiteId,
    pub label: String,
    /// What is wrong with reading their highest or lowest, if anything is.
    pub if_ranked: Option<Problem>,
}

pub(crate) enum Mark {
    Throw(Vec<Handful>),
    /// With a problem that has its place, and the start of a message.
    Reading(Read<Expr>, Problem),
}

#[derive(Default)]
pub(crate) struct Pools {
    pub count: usize,
    /// Each with its pool, by the variable that stands in for it.
    pub marks: HashMap<Var, (usize, Mark)>,
}
