//! Asmythe, a setting for Savage Worlds Adventure Edition.

mod crafter;
mod delver_enchanting;
mod delver_fitting;
mod delver_use;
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
            delver_fitting::modify_attempt(),
            delver_use::attempt(),
            delver_enchanting::attempt(),
            delver_fitting::artifact_attempt(),
        ],
    )
}
