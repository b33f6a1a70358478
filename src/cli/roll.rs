//! `craftodds roll`.

use clap::{Args, ValueEnum};

use super::arguments::Sources;
use super::{Exit, output};
use crate::analysis::{Roller, fresh_seed};
use crate::limits;
use crate::problem::{Problem, Result};
use crate::report::view::advice::narration::Story;
use crate::report::{json, markdown, view};
use crate::words::grouped;

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
    Markdown,
}

#[derive(Args)]
pub struct Roll {
    #[command(flatten)]
    sources: Sources,
    /// Play this seed's attempt again [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// Find an attempt with this outcome or kind of outcome, in up to a million tries
    #[arg(long, value_name = "OUTCOME")]
    until: Option<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

impl Roll {
    pub fn run(self) -> Result<Exit> {
        let [scenario] = &self.sources.all(false)?[..] else {
            return Err(Problem::new("`roll` plays one scenario, and there are several here")
                .remedy("name one file")
                .into());
        };
        let (roller, seed) = (Roller::new(scenario)?, self.seed.unwrap_or_else(fresh_seed));
        let Some(seed) = self.until.as_ref().map_or(Ok(Some(seed)), |wanted| roller.seed_that_ends(wanted, seed))?
        else {
            let (wanted, most) = (self.until.unwrap_or_default(), grouped(limits::ROLLS_SEARCHED));
            output::tell(&format!(
                "No attempt ended as `{wanted}` within the limit of {most} tries (fewer if they are long)."
            ));
            output::tell("`craftodds run --exact` shows how rare it is.");
            return Ok(Exit::Unmet);
        };
        let story = Story::of(&roller, seed)?;
        match self.format {
            Format::Table => output::show(&view::advice::story::story(&story))?,
            Format::Json => output::print(&json::story(&story))?,
            Format::Markdown => output::print(&markdown::render(&view::advice::story::story(&story), None))?,
        }
        Ok(Exit::Fine)
    }
}
