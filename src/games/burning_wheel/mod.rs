//! Burning Wheel: enchanting and imbuing with the Abjuration rules.

mod artha;
mod design;
mod effect;
mod enchantment;
mod enchantment_inputs;
mod enchantment_steps;
mod imbuing;
mod tables;
mod test;

use super::Game;

pub fn game() -> Game {
    Game::new("burning-wheel", "Burning Wheel", [enchantment::attempt(), imbuing::attempt()])
}
