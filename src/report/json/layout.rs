//! How JSON is laid out: indented, but with each row of a result on one line.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter};

use crate::words::steers;

pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let (mut out, layout) =
        (BufWriter::new(out), Layout { pretty: PrettyFormatter::new(), open: Vec::new(), arrays: 0 });
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, layout))?;
    writeln!(out).and_then(|()| out.flush())
}

/// Also escapes whatever could steer a terminal or a CI log.
struct Layout {
    pretty: PrettyFormatter<'static>,
    /// Whether each open array or object is indented.
    open: Vec<bool>,
    arrays: usize,
}

impl Layout {
    fn is_pretty(&self) -> bool {
        self.open.last() == Some(&true)
    }

    fn separate(writer: &mut (impl ?Sized + io::Write), first: bool) -> io::Result<()> {
        writer.write_all(if first { b"" } else { b", " })
    }
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open.push(self.is_pretty());
        self.arrays += 1;
        if self.is_pretty() { self.pretty.begin_array(writer) } else { writer.write_all(b"[") }
    }

    fn end_array<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.arrays -= 1;
        if self.open.pop() == Some(true) { self.pretty.end_array(writer) } else { writer.write_all(b"]") }
    }

    fn begin_array_value<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        if self.is_pretty() { self.pretty.begin_array_value(writer, first) } else { Self::separate(writer, first) }
    }

    fn end_array_value<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.pretty.end_array_value(writer)
    }

    fn begin_object<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open.push(self.arrays < 2);
        if self.is_pretty() { self.pretty.begin_object(writer) } else { writer.write_all(b"{") }
    }

    fn end_object<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        if self.open.pop() == Some(true) { self.pretty.end_object(writer) } else { writer.write_all(b"}") }
    }

    fn begin_object_key<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        if self.is_pretty() { self.pretty.begin_object_key(writer, first) } else { Self::separate(writer, first) }
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    fn end_object_value<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.pretty.end_object_value(writer)
    }

    fn write_string_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        let is_suspect = |letter: char| letter == '#' || steers(letter);
        for piece in fragment.split_inclusive(is_suspect) {
            match piece
                .chars()
                .next_back()
                .filter(|&last| is_suspect(last) && (last != '#' || fragment.contains("##[")))
            {
                Some(last) => write!(writer, "{}\\u{:04x}", &piece[..piece.len() - last.len_utf8()], u32::from(last))?,
                None => writer.write_all(piece.as_bytes())?,
            }
        }
        Ok(())
    }
}
