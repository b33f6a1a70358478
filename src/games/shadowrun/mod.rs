//! Shadowrun, sixth edition: alchemical preparations and foci.

mod crafter;
mod edge;
mod focus;
mod preparation;
mod preparation_inputs;
mod preparation_steps;
mod tables;

use super::Game;

pub fn game() -> Game {
    Game::new("shadowrun", "Shadowrun", [preparation::attempt(), focus::attempt()])
}
