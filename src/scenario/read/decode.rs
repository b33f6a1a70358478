//! From bytes to text, and the causes of text that isn't TOML.

use std::io::Read;

use crate::limits;
use crate::problem::{Place, Problem, Result};

/// Reads UTF-8, or UTF-16 with a byte-order mark, with any line endings.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Place> {
    if bytes.len() > limits::FILE_BYTES {
        let message = format!("{name} is past the size limit of {} MiB for a file", limits::FILE_BYTES >> 20);
        return Err(Problem::new(message)
            .remedy("check that it is a scenario; split a large one with `extends`")
            .into());
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let place = Place::whole(name, text.replace("\r\n", "\n").replace('\r', "\n"));
    match place.text().find(|letter| letter == '\0' || is_malformed && letter == char::REPLACEMENT_CHARACTER) {
        None => Ok(place),
        Some(at) => Err(Problem::new("this text is in a legacy encoding, not UTF-8 or UTF-16 with a byte-order mark")
            .at(&place.at(at..at + 1))
            .remedy("save the file again with UTF-8 as its encoding")
            .into()),
    }
}

/// A TOML error, with the slip that most likely caused it.
pub fn explain_syntax(error: &toml::de::Error, whole: &Place) -> Problem {
    let place = whole.at(error.span().unwrap_or(0..0));
    let line = whole.text().split('\n').nth(place.line() - 1).unwrap_or_default();
    let code = line.split('#').next().unwrap_or_default();
    let (key, value) = code.split_once('=').map_or((code.trim(), ""), |(key, value)| (key.trim(), value.trim()));
    let unquoted: String = code.split('"').step_by(2).collect();
    let is_bare = |text: &str| !text.is_empty() && !text.starts_with(['"', '\'', '[', '{']);

    let (cause, remedy): (String, String) = if error.message().contains("duplicate") {
        ("this key is given twice".into(), "remove one, or use `[[double brackets]]` for a table that repeats".into())
    } else if error.message().contains("recurs") {
        (
            format!("this is past the nesting limit of {} levels", limits::NESTING),
            "no key takes more than a list of tables".into(),
        )
    } else if line.trim_start().starts_with("```") {
        ("this is a Markdown code fence, copied along with the scenario".into(), "delete the line".into())
    } else if unquoted.contains(['“', '”', '‘', '’', '„', '«', '»']) {
        ("these are curly quotes, as a word processor types them".into(), "use straight quotes: \"like this\"".into())
    } else if unquoted.contains(|c: char| c.is_whitespace() && !c.is_ascii() || c == '\u{200B}' || c == '\u{FEFF}') {
        (
            "this line has a no-break or invisible space, as text pasted from a page does".into(),
            "type its spaces again".into(),
        )
    } else if unquoted.contains(['−', '–', '—']) {
        ("this is a typographic dash, as a word processor types it".into(), "use the plain `-` of the keyboard".into())
    } else if error.message().contains("escape") {
        (
            "a backslash in double quotes starts an escape".into(),
            "write a path with `/`, or put it in 'single quotes'".into(),
        )
    } else if is_bare(key) && key.contains(' ') && !value.is_empty() {
        (
            format!("the key `{key}` has a space in it"),
            format!("write `{}`, or put it in quotes", key.replace(' ', "_")),
        )
    } else if is_bare(value) && value.contains(',') {
        (
            format!("`{value}` has a comma in it"),
            "write a number without commas, a list as `[6, 8]` and text in quotes".into(),
        )
    } else if is_bare(value) && value.contains(|c: char| c.is_alphabetic() || c == '.') {
        (format!("`{value}` is an unquoted word"), format!("put text in quotes: {key} = \"{value}\""))
    } else {
        (
            format!("this is not valid TOML: {}", error.message()),
            "each line is `key = value` or a `[table]`; text goes in quotes".into(),
        )
    };
    Problem::new(cause).at(&place).remedy(remedy)
}

/// All of a file or stream, up to the limit on a file's size.
pub fn read_text(name: &str, reader: std::io::Result<impl Read>) -> Result<Place> {
    let mut bytes = Vec::new();
    let read = reader.and_then(|reader| reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| {
        Problem::new(format!("{name} can't be read: {error}")).remedy("check the path and its permissions")
    })?;
    decode(name, &bytes)
}
