//! Asmythe, a setting for Savage Worlds Adventure Edition.

mod crafter;
mod delver;
mod one_roll;
mod ritual;
mod tables;
mod wielding;

use super::Game;

pub static GAME: Game = Game {
    name: "asmythe",
    title: "Asmythe",
    attempts: &[
        &one_roll::IMBUE,
        &one_roll::ENCHANT,
        &one_roll::DISENCHANT,
        &ritual::ARTIFACT,
        &ritual::RITUAL,
        &delver::MODIFY,
        &delver::USE,
        &delver::ENCHANT,
        &delver::ARTIFACT,
    ],
};
