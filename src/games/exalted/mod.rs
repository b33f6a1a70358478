//! Exalted, first edition: the mortal Path of Enchantment.

mod enchantment;
mod tables;

use super::Game;

pub static GAME: Game = Game { name: "exalted", title: "Exalted", attempts: &[&enchantment::ATTEMPT] };
