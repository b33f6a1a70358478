//! Errors for users: what is wrong, where it was typed, and what to do about it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::words::{inert, printable};

/// Text that a user wrote: a file, or a piece of a command line.
#[derive(Debug, PartialEq)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// All of it.
    pub text: String,
}

/// A stretch of a [`Source`].
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    /// The text that it lies in.
    pub source: Arc<Source>,
    /// Its bytes.
    pub span: Range<usize>,
}

impl Place {
    /// All of a new source.
    pub fn whole(name: impl Into<String>, text: impl Into<String>) -> Self {
        let source = Source { name: name.into(), text: text.into() };
        Self { span: 0..source.text.len(), source: Arc::new(source) }
    }

    /// Another stretch of the same source.
    pub fn at(&self, span: Range<usize>) -> Self {
        let text = &self.source.text;
        let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end.max(span.start));
        Self { source: self.source.clone(), span }
    }

    /// The text here.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> usize {
        1 + self.source.text[..self.span.start].matches('\n').count()
    }
}

/// One thing that is wrong.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub remedy: Option<String>,
    /// Where it was typed.
    pub place: Option<Place>,
    /// The input that it concerns, if it is about one.
    pub input: Option<String>,
    /// Whether the scenario is well written but its game doesn't allow it. A sweep carries on past these.
    pub is_refusal: bool,
    /// Set where nothing is wrong with the scenario, but no answer was found for it.
    pub(crate) setback: Option<Setback>,
    /// What the live page says in place of a cause and a remedy that speak of files or commands.
    pub(crate) on_the_page: Option<Box<str>>,
}

/// Why a sound scenario has no answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Setback {
    /// Best play is too big to find, and a figure by habit wouldn't do.
    NoBestPlay,
    /// Whoever asked gave up waiting.
    OutOfTime,
}

impl Problem {
    /// A problem with no place or remedy yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            remedy: None,
            place: None,
            input: None,
            is_refusal: false,
            setback: None,
            on_the_page: None,
        }
    }

    /// A choice for this input that the game's rules don't allow.
    pub fn refusal(input: &str, message: impl Into<String>) -> Self {
        Self { is_refusal: true, ..Self::new(message).about(input) }
    }

    /// Adds the remedy.
    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    pub(crate) fn on_the_page(self, words: impl Into<Box<str>>) -> Self {
        Self { on_the_page: Some(words.into()), ..self }
    }

    /// Adds the place, unless a closer one is known.
    pub fn at<'a>(self, place: impl Into<Option<&'a Place>>) -> Self {
        Self { place: self.place.or_else(|| place.into().cloned()), ..self }
    }

    /// Names the input that it concerns.
    pub fn about(self, input: &str) -> Self {
        Self { input: Some(input.to_owned()), ..self }
    }

    fn group(&self) -> Group<'_> {
        let title = Level::ERROR.primary_title(printable(&self.message));
        let snippet = self.place.as_ref().map(|place| {
            Snippet::source(&place.source.text)
                .path(printable(&place.source.name))
                .annotation(AnnotationKind::Primary.span(place.span.clone()))
        });
        let help = self.remedy.as_deref().map(|remedy| Level::HELP.message(printable(remedy)));
        Group::with_title(title).elements(snippet).elements(help)
    }
}

/// Everything found wrong in one go; never empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    problems: Vec<Problem>,
}

/// A value, or what is wrong with the user's input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The problems, in the order found.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Fails with the given problems, if there are any.
    pub fn unless_empty(problems: Vec<Problem>) -> Result<()> {
        if problems.is_empty() { Ok(()) } else { Err(Self { problems }) }
    }

    /// Whether every problem is a refusal by the game's rules.
    pub fn is_refusal(&self) -> bool {
        self.problems.iter().all(|problem| problem.is_refusal)
    }

    /// Why there is no answer, if that is no fault of the scenario's.
    pub(crate) fn setback(&self) -> Option<Setback> {
        self.problems[0].setback
    }

    /// Changes each problem.
    pub fn map(self, change: impl FnMut(Problem) -> Problem) -> Self {
        Self { problems: self.problems.into_iter().map(change).collect() }
    }

    /// The causes alone, on one line.
    pub fn summary(&self) -> String {
        self.problems.iter().map(|problem| printable(&problem.message)).collect::<Vec<_>>().join("; ")
    }

    /// The problems as a compiler shows them, in ANSI colours or without.
    pub fn render(&self, coloured: bool) -> String {
        const SHOWN: usize = 20;
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        let render = |problem: &Problem| renderer.render(&[problem.group()]);
        let mut parts: Vec<String> = self.problems.iter().take(SHOWN).map(render).collect();
        if self.problems.len() > SHOWN {
            parts.push(format!("… and {} more", self.problems.len() - SHOWN));
        }
        // The renderer makes ASCII controls visible, but leaves the 8-bit ones in a quoted line.
        inert(&parts.join("\n\n").replace(|c| ('\u{80}'..='\u{9F}').contains(&c), "\u{FFFD}")).into_owned()
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}

/// Collects problems, so that a user sees them all at once.
#[derive(Default)]
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    pub fn add(&mut self, error: impl Into<Error>) {
        const KEPT: usize = 200;
        for problem in error.into().problems {
            if self.0.len() < KEPT && !self.0.contains(&problem) {
                self.0.push(problem);
            }
        }
    }

    /// The value, or `None` with its problems noted.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Fails if anything has been noted.
    pub fn check(&mut self) -> Result<()> {
        Error::unless_empty(std::mem::take(&mut self.0))
    }
}
