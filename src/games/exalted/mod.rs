//! Exalted, first edition: the mortal Path of Enchantment.

mod enchantment;
mod tables;

use super::Game;

pub fn game() -> Game {
    Game::new("exalted", "Exalted", [enchantment::attempt()])
}
