//! `craftodds report`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::Args;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::arguments::{Engine, Sources, questions};
use super::{Exit, output, progress};
use crate::analysis::{Method, Options};
use crate::problem::Result;
use crate::report::chart::Painter;
use crate::report::files::write_report;
use crate::report::full::{self, Recipe, ToPng};
use crate::words::counted;

#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    sources: Sources,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write each chart as PNG
    #[arg(long)]
    png: bool,
    /// Replace files that are in the way, even if craftodds didn't write them
    #[arg(long)]
    force: bool,
    /// Also answer this question; repeat it for several
    #[arg(long, value_name = "QUESTION")]
    ask: Vec<String>,
    #[command(flatten)]
    engine: Engine,
}

/// From now on Ctrl-C or a closed terminal only sets a flag, and can't stop the program between one file and the next.
pub fn defer_interruption() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [
        SIGINT,
        SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ] {
        signal_hook::flag::register(signal, interrupted.clone()).ok();
    }
    interrupted
}

impl Report {
    pub fn run(self) -> Result<Exit> {
        let (options, questions) = (self.engine.options(Method::Simulate)?, questions(&self.ask)?);
        let (scenarios, stop) = (self.sources.all(false)?, defer_interruption());
        let options = Options { progress: Some(progress::until(stop.clone(), options.progress)), ..options };
        let asks = self.ask.iter().flat_map(|question| ["--ask".to_owned(), question.clone()]);
        let arguments: Vec<String> = self.sources.changes().into_iter().chain(asks).collect();
        let painter = Painter::default();
        let png: &ToPng = &|svg| painter.png(svg);
        let recipe =
            Recipe { questions: &questions, options: &options, arguments: &arguments, png: self.png.then_some(png) };
        let (mut summary, files) =
            write_report(&self.out, self.force, &stop, |shelf| full::write(&scenarios, &recipe, shelf))?;
        drop(options);
        painter.complaint().iter().for_each(|complaint| output::tell(complaint));
        summary.paragraph(format!("Wrote {} to {}", counted(files, "file"), self.out.display()));
        summary.note(format!("Open {}", self.out.join("index.html").display()));
        output::show(&summary).map(|()| Exit::Fine)
    }
}
