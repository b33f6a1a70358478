//! Burning Wheel: enchanting and imbuing with the Abjuration rules.

mod design;
mod enchantment;
mod enchantment_steps;
mod imbuing;
mod tables;
mod test;

use super::Game;

pub static GAME: Game =
    Game { name: "burning-wheel", title: "Burning Wheel", attempts: &[&enchantment::ATTEMPT, &imbuing::ATTEMPT] };
