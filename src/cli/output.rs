//! Prints results and complaints, in colour only on a terminal that wants it.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use clap::ValueEnum;

use crate::library::render::{MOST_CHARTS, Render};
use crate::problem::{Error, Problem, Result};
use crate::report::chart::Painter;
use crate::report::files::write_file;
use crate::report::{Document, terminal};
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
    /// Prints an analysis in this format, and draws it if a chart's file is named.
    pub fn print(self, analysis: &(impl Render + ?Sized), chart: Option<&Path>) -> Result<()> {
        match self {
            Self::Table => show(&analysis.document()),
            Self::Json => print(&analysis.to_json()),
            Self::Csv => print(&analysis.to_csv()),
            Self::Markdown => print(&analysis.to_markdown()),
        }?;
        chart.map_or(Ok(()), |path| write_charts(path, analysis))
    }
}

/// A reader that has had enough and closed the pipe is no error.
fn write(mut out: impl Write, text: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match text(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::new(format!("the output can't be written: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// Prints something as it is made.
pub fn stream(text: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write(io::stdout().lock(), text)
}

pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

pub fn show(document: &Document) -> Result<()> {
    let text = terminal::render(document);
    match anstream::AutoStream::choice(&std::io::stdout()) {
        anstream::ColorChoice::Never => print(&anstream::adapter::strip_str(&text).to_string()),
        _ => write(anstream::stdout().lock(), |out| out.write_all(text.as_bytes())),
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
fn write_charts(path: &Path, analysis: &(impl Render + ?Sized)) -> Result<()> {
    let Some(svg) = analysis.to_svg() else {
        tell(&format!("There is nothing to draw in {}.", path.display()));
        return Ok(());
    };
    let is_png = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png"));
    let painter = Painter::default();
    write_file(path, &if is_png { painter.png(&svg) } else { svg.into_bytes() })?;
    painter.complaint().iter().for_each(|complaint| tell(complaint));
    let cut = analysis
        .charts()
        .nth(MOST_CHARTS)
        .map(|_| format!(", with the first {MOST_CHARTS} charts"))
        .unwrap_or_default();
    tell(&format!("Wrote {}{cut}", path.display()));
    Ok(())
}
