//! What a search is made with.

use super::failure::Failure;
use crate::engine::vector::Vectors;
use crate::program::{Cause, SiteId};

#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub vectors: Vectors,
    /// It is asked now and then whether the search is still wanted.
    pub go_on: &'a dyn Fn() -> bool,
}

impl Effort<'_> {
    /// Fails if whoever asked has given up.
    pub fn unless_stopped(self) -> Result<(), Failure> {
        if (self.go_on)() { Ok(()) } else { Err(Failure::Fault(Cause::Stopped.at(SiteId::BUILT_IN))) }
    }
}
