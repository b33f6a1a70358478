//! Mythmaster: glyphs, spell inscriptions, focus crystals, and the item that joins them.

mod challenge;
mod crystal;
mod glyph;
mod inscription;
mod item;
mod tables;

use super::Game;

pub static GAME: Game = Game {
    name: "mythmaster",
    title: "Mythmaster",
    attempts: &[&glyph::ATTEMPT, &inscription::ATTEMPT, &crystal::ATTEMPT, &item::ATTEMPT],
};
