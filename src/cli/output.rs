//! Prints results and complaints, in colour only on a terminal that wants it.

use std::io::{ErrorKind, Write};
use std::path::Path;

use clap::ValueEnum;

use crate::problem::{Error, Problem, Result};
use crate::report::chart::{Chart, png};
use crate::report::files::write_file;
use crate::report::{Document, markdown, terminal};
use crate::words::printable;

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

impl Format {
    /// Prints a result in this format, given how to make each.
    pub fn print<T: ?Sized>(
        self,
        result: &T,
        view: impl Fn(&T) -> Document,
        json: fn(&T) -> String,
        csv: fn(&T) -> String,
    ) -> Result<()> {
        match self {
            Self::Table => show(&view(result)),
            Self::Json => print(&json(result)),
            Self::Csv => print(&csv(result)),
            Self::Markdown => print(&markdown::render(&view(result), None)),
        }
    }
}

/// A reader that has had enough and closed the pipe is no error.
fn write(mut out: impl Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::new(format!("the output can't be written: {error}")).into())
        }
        _ => Ok(()),
    }
}

pub fn print(text: &str) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

pub fn show(document: &Document) -> Result<()> {
    let text = terminal::render(document);
    match anstream::AutoStream::choice(&std::io::stdout()) {
        anstream::ColorChoice::Never => print(&anstream::adapter::strip_str(&text).to_string()),
        _ => write(anstream::stdout().lock(), &text),
    }
}

/// Says something that is not a result.
pub fn tell(text: &str) {
    writeln!(std::io::stderr(), "{}", printable(text)).ok();
}

pub fn complain(error: &Error) {
    writeln!(anstream::stderr(), "{}", error.render(true)).ok();
}

/// Writes charts into one picture: SVG, or PNG if the file's name says so.
pub fn write_charts(path: Option<&Path>, mut charts: impl Iterator<Item = Chart>) -> Result<()> {
    const MOST: usize = 24;
    let Some(path) = path else { return Ok(()) };
    let first: Vec<Chart> = charts.by_ref().take(MOST).collect();
    if first.is_empty() {
        tell(&format!("There is nothing to draw in {}.", path.display()));
        return Ok(());
    }
    let svg = Chart::stacked(&first);
    let is_png = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png"));
    write_file(path, &if is_png { png(&svg) } else { svg.into_bytes() })?;
    let cut = if charts.next().is_some() { format!(", with the first {MOST} charts") } else { String::new() };
    tell(&format!("Wrote {}{cut}", path.display()));
    Ok(())
}
