//! A piece of the language, and the way back from a position in it to the file that it came from.

use std::ops::Range;
use std::sync::Arc;

use crate::problem::{Place, Problem};

#[derive(Debug)]
struct Inner {
    owner: String,
    text: String,
    place: Option<Place>,
}

/// Text in the language. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Code(Arc<Inner>);

impl Code {
    /// `owner` is what messages call it. `place` is the text itself, or the TOML string that holds it.
    pub fn new(owner: impl Into<String>, text: impl Into<String>, place: Option<Place>) -> Self {
        Self(Arc::new(Inner { owner: owner.into(), text: text.into(), place }))
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub fn problem(&self, span: &Range<usize>, message: impl AsRef<str>) -> Problem {
        let place = self.place().map(|place| {
            let in_source = |offset| place.span.start + self.typed_offset(place.text(), offset);
            place.at(in_source(span.start)..in_source(span.end))
        });
        Problem::new(format!("in {}: {}", self.0.owner, message.as_ref())).at(&place)
    }

    /// Where the byte at `offset` was typed, allowing for quotes and escapes.
    fn typed_offset(&self, typed: &str, offset: usize) -> usize {
        if let Some(start) = typed.rfind(self.text()) {
            return start + offset;
        }
        let mut rest = typed.strip_prefix("\"\"\"\n").or(typed.strip_prefix("\"\"\"")).or(typed.get(1..)).unwrap_or("");
        for (at, letter) in self.text().char_indices() {
            // A backslash at the end of a line swallows the white space after it.
            while rest.starts_with('\\') && rest[1..].starts_with(char::is_whitespace) {
                rest = rest[1..].trim_start();
            }
            if at >= offset {
                break;
            }
            let length = match rest.as_bytes() {
                [b'\\', b'U', ..] => 10,
                [b'\\', b'u', ..] => 6,
                [b'\\', b'x', ..] => 4,
                [b'\\', ..] => 2,
                _ => letter.len_utf8(),
            };
            rest = rest.get(length..).unwrap_or("");
        }
        typed.len() - rest.len()
    }
}
