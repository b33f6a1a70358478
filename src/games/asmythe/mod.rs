//! Asmythe, a setting for Savage Worlds Adventure Edition.

mod crafter;
mod delver;
mod one_roll;
mod ritual;
mod tables;
mod wielding;

use super::Game;

pub fn game() -> Game {
    Game::new(
        "asmythe",
        "Asmythe",
        [
            one_roll::imbue_attempt(),
            one_roll::enchant_attempt(),
            one_roll::disenchant_attempt(),
            ritual::artifact_attempt(),
            ritual::ritual_attempt(),
            delver::modify_attempt(),
            delver::wield_attempt(),
            delver::enchant_attempt(),
            delver::artifact_attempt(),
        ],
    )
}
