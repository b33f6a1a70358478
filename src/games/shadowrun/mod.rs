//! Shadowrun, sixth edition: alchemical preparations and foci.

mod crafter;
mod focus;
mod preparation;
mod preparation_steps;
mod tables;

use super::Game;

pub static GAME: Game =
    Game { name: "shadowrun", title: "Shadowrun", attempts: &[&preparation::ATTEMPT, &focus::ATTEMPT] };
