//! What can go wrong while a procedure runs, and where.

use crate::dice::DiceError;

/// A position in a procedure's list of the places that can fault.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SiteId(pub u32);

impl SiteId {
    /// Anywhere in a game's own rules. Only a figure that is asked for can fault there.
    pub const BUILT_IN: Self = Self(0);
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    Overflow,
    DivisionByZero,
    Dice(DiceError),
    /// The loops of one batch of trials ran past their budget.
    TooLong,
    /// The loops of all the trials asked for would run past their budget; this many trials would fit.
    TooSlow(u64),
    /// So many trials never finish that playing them all out would take minutes.
    Endless,
    /// The exact solver ran past its budget.
    TooBig,
    TooManyValues,
    /// Whoever asked for the run has given up on it.
    Stopped,
}

/// A cause and its site. It is boxed so that results which rarely hold one stay small.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault(pub Box<(Cause, SiteId)>);

impl Cause {
    #[cold]
    pub fn at(self, site: SiteId) -> Fault {
        Fault(Box::new((self, site)))
    }
}

impl Fault {
    pub fn cause(&self) -> &Cause {
        &self.0.0
    }
}
