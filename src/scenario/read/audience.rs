//! The `for` of a fragment: the games and attempts that it adds to.

use super::coerce;
use super::node::Node;
use crate::games::{Attempt, CUSTOM, GAMES, attempts};
use crate::problem::{Place, Problem, Result};
use crate::words::{canonical, lookalike};

/// An attempt's name in its one spelling.
pub fn attempt_key(name: &str) -> String {
    name.split(['/', '\\']).map(canonical).collect::<Vec<_>>().join("/")
}

/// The names of the built-in games and attempts.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|game| game.name).chain(attempts().chain([&*CUSTOM]).map(|attempt| &*attempt.name))
}

/// A game or an attempt. One that isn't built in is taken to be in some file.
#[derive(Debug, Clone)]
pub struct Audience {
    name: String,
    is_built_in: bool,
    place: Place,
}

impl Audience {
    pub(super) fn read(node: &Node) -> Result<Self> {
        let name = attempt_key(&coerce::text(node, "for")?);
        let is_built_in = built_in_names().any(|known| attempt_key(known) == name);
        let audience = Self { name, is_built_in, place: node.place.clone() };
        audience.require_no_slip_for(built_in_names()).map(|()| audience)
    }

    /// Refuses a name that is a slip for one of these, since the fragment would silently add nothing.
    pub(crate) fn require_no_slip_for<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Result<()> {
        let is_near = |known: &&str| {
            let key = attempt_key(known);
            let is_part =
                key.rsplit('/').next() == self.name.rsplit('/').next() || self.name.starts_with(&format!("{key}/"));
            key != self.name && (is_part || lookalike(&self.name, [key.as_str()].into_iter()).is_some())
        };
        let Some(meant) = names.find(is_near).filter(|_| !self.is_built_in) else { return Ok(()) };
        let problem = Problem::new(format!("\"{}\" is not a game or an attempt", self.name)).at(&self.place);
        Err(problem.remedy(format!("did you mean `{meant}`?")).into())
    }

    pub fn includes(&self, attempt: &Attempt) -> bool {
        attempt_key(&attempt.name) == self.name
            || attempt.game().is_some_and(|game| attempt_key(game.name) == self.name)
    }
}
