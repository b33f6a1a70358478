//! `craftodds schema`.

use std::path::PathBuf;

use clap::Args;

use super::{Exit, output};
use crate::problem::Result;
use crate::report::files::write_file;
use crate::report::schema::schema;
use crate::scenario::Loader;

#[derive(Args)]
pub struct Schema {
    /// A game's file, for a schema of that game's scenarios
    game: Option<PathBuf>,
    /// Write it to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Schema {
    pub fn run(self) -> Result<Exit> {
        let game = self.game.map(|file| Loader::default().game(&file)).transpose()?;
        let text = schema(game.as_ref());
        self.out.map_or_else(|| output::print(&text), |path| write_file(&path, text.as_bytes())).map(|()| Exit::Fine)
    }
}
