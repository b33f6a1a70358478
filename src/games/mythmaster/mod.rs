//! Mythmaster: glyphs, spell inscriptions, focus crystals, and the item that joins them.

mod challenge;
mod crystal;
mod glyph;
mod inscription;
mod item;
mod tables;

use super::Game;

pub fn game() -> Game {
    Game::new(
        "mythmaster",
        "Mythmaster",
        [glyph::attempt(), inscription::attempt(), crystal::attempt(), item::attempt()],
    )
}
