//! `craftodds schema`.

use std::path::PathBuf;

use clap::Args;

use super::{Exit, output};
use crate::problem::Result;
use crate::report::schema::schema;
use crate::scenario::Loader;

#[derive(Args)]
pub struct Schema {
    /// A game's file, for a schema of that game's scenarios
    game: Option<PathBuf>,
}

impl Schema {
    pub fn run(self) -> Result<Exit> {
        let game = self.game.map(|file| Loader::default().game(&file)).transpose()?;
        output::print(&schema(game.as_ref())).map(|()| Exit::Fine)
    }
}
