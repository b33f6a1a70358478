//! `craftodds new`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Exit, output};
use crate::games::Attempt;
use crate::problem::Result;
use crate::report::files::write_new_file;
use crate::report::starter;
use crate::scenario::{Loader, find_attempt};

#[derive(Args)]
pub struct New {
    /// Such as `shadowrun/preparation`, `custom`, or a game's file; `craftodds explain` lists the attempts
    attempt: String,
    /// The file to make, or `-` for standard output [default: the end of the attempt's name, with `.toml`]
    file: Option<PathBuf>,
}

/// The path of a game, as a file that extends it must give it.
fn path_from(file: &Path, game: &Path) -> String {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let relative =
        real(game).zip(file.parent().and_then(real)).and_then(|(game, folder)| pathdiff::diff_paths(game, folder));
    relative.as_deref().unwrap_or(game).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl New {
    pub fn run(self) -> Result<Exit> {
        let game = Some(Path::new(&self.attempt)).filter(|path| path.is_file());
        let attempt = match game {
            Some(path) => Attempt { template: None, ..Loader::default().game(path)? },
            None => Attempt::clone(find_attempt(&self.attempt)?),
        };
        let usual = format!("{}{}.toml", if game.is_some() { "my-" } else { "" }, attempt.short_name());
        let file = self.file.unwrap_or_else(|| usual.into());
        let text = starter::commented(&attempt, game.map(|game| path_from(&file, game)).as_deref());
        if file.as_os_str() == "-" {
            return output::print(&text).map(|()| Exit::Fine);
        }
        write_new_file(&file, text.as_bytes())?;
        output::tell(&format!("Wrote {0}. Edit it, or see its odds now: craftodds run {0}", file.display()));
        Ok(Exit::Fine)
    }
}
