//! How wide a chart's text is, and breaking it into lines.

use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, TextStyle};
use unicode_width::UnicodeWidthChar;

use crate::words::printable;

/// Text is measured as the first of these, in which PNG files are drawn. The others are no wider.
const FAMILY: &str = "DejaVu Sans,Verdana,sans-serif";

/// Plotters divides a font's size by this when it writes SVG.
const PLOTTERS_SCALE: f64 = 1.24;

const ELLIPSIS: &str = "…";

/// What `build.rs` gives as the width of a letter that the font lacks.
const LACKING: u8 = u8::MAX;

/// A size and weight of text.
#[derive(Clone, Copy)]
pub struct Face {
    pub size: i32,
    /// The distance from one line to the next.
    pub line: i32,
    weight: FontStyle,
    /// The width of each letter in hundredths of the size, as `build.rs` read it from the font.
    widths: &'static [u8],
}

pub static LABEL: Face = Face {
    size: 12,
    line: 15,
    weight: FontStyle::Normal,
    widths: include_bytes!(concat!(env!("OUT_DIR"), "/regular.widths")),
};

pub static TITLE: Face = Face {
    size: 14,
    line: 18,
    weight: FontStyle::Bold,
    widths: include_bytes!(concat!(env!("OUT_DIR"), "/bold.widths")),
};

impl Face {
    pub fn style(&self, colour: RGBColor) -> TextStyle<'static> {
        FontDesc::new(FontFamily::Name(FAMILY), f64::from(self.size) * PLOTTERS_SCALE, self.weight).color(&colour)
    }

    /// Whether the font has this letter.
    #[cfg(feature = "png")]
    pub fn has(&self, letter: char) -> bool {
        self.widths.get(letter as usize).is_some_and(|&width| width != LACKING)
    }

    fn hundredths(&self, letter: char) -> usize {
        match self.widths.get(letter as usize) {
            Some(&width) if width != LACKING => width.into(),
            // Some other font will draw it. An emoji is the widest of the letters that take two columns.
            _ => match letter.width() {
                None | Some(0) => 0,
                Some(1) => 70,
                Some(_) if letter.len_utf16() == 1 => 100,
                Some(_) => 125,
            },
        }
    }

    fn pixels(&self, hundredths: usize) -> i32 {
        i32::try_from((hundredths * self.size as usize).div_ceil(100)).unwrap_or(i32::MAX)
    }

    pub fn width(&self, text: &str) -> i32 {
        self.pixels(text.chars().map(|letter| self.hundredths(letter)).sum())
    }

    pub fn widest<T: AsRef<str>>(&self, texts: impl IntoIterator<Item = T>) -> i32 {
        texts.into_iter().map(|text| self.width(text.as_ref())).max().unwrap_or(0)
    }

    /// Its words, each with the space after it. One that is wider than a whole line comes in pieces that aren't.
    fn pieces<'a>(&self, text: &'a str, room: i32) -> Vec<&'a str> {
        let mut pieces = Vec::new();
        for word in text.split_inclusive(' ') {
            let mut start = 0;
            let mut used = 0;
            for (at, letter) in word.trim_end().char_indices() {
                let own = self.hundredths(letter);
                if at > start && self.pixels(used + own) > room {
                    pieces.push(&word[start..at]);
                    start = at;
                    used = 0;
                }
                used += own;
            }
            pieces.push(&word[start..]);
        }
        pieces
    }

    /// The text in lines that are no wider than `room`, broken between words.
    ///
    /// If that takes more than `most_lines`, which is 2 or more, words are left out before the last line. The end of
    /// a name is kept because that is where it most often differs from the others.
    pub fn wrapped(&self, text: &str, room: i32, most_lines: usize) -> Vec<String> {
        let text = printable(text.trim());
        if self.width(&text) <= room {
            return if text.is_empty() { Vec::new() } else { vec![text.into_owned()] };
        }
        let mut lines: Vec<String> = Vec::new();
        for piece in self.pieces(&text, room) {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line}{}", piece.trim_end())) <= room => *line += piece,
                _ => lines.push(piece.to_owned()),
            }
        }
        if lines.len() > most_lines {
            lines.truncate(most_lines - 1);
            lines.push(self.ending(&text, room));
        }
        lines.iter().map(|line| line.trim_end().to_owned()).collect()
    }

    /// An ellipsis, and as many of the last words as fit after it.
    fn ending(&self, text: &str, room: i32) -> String {
        let room = room - self.width(ELLIPSIS);
        let mut kept = String::new();
        for piece in self.pieces(text, room).into_iter().rev() {
            let longer = format!("{piece}{kept}");
            if self.width(&longer) > room {
                break;
            }
            kept = longer;
        }
        format!("{ELLIPSIS}{kept}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_are_the_fonts() {
        // In DejaVu Sans a digit is 1,303 units of 2,048, and in its bold 1,425.
        assert_eq!(LABEL.width("0123456789"), (10.0 * 12.0 * 1303.0 / 2048.0_f64).ceil() as i32);
        assert_eq!(TITLE.width("0123456789"), (10.0 * 14.0 * 1425.0 / 2048.0_f64).ceil() as i32);
        assert!(LABEL.width("Щ") > 2 * LABEL.width("í"));
    }

    #[test]
    fn lines_break_between_words() {
        let room = LABEL.width("permanent backlash");
        assert_eq!(LABEL.wrapped("a permanent backlash of magic", room, 3), ["a permanent", "backlash of magic"]);
    }

    #[test]
    fn a_name_that_is_too_long_keeps_its_ends_and_whole_words() {
        let lines = LABEL.wrapped("alpha beta gamma delta epsilon zeta eta 2", LABEL.width("alpha beta"), 2);
        assert_eq!(lines, ["alpha beta", "…eta 2"]);
    }

    #[test]
    fn text_without_spaces_is_broken_to_fit() {
        assert_eq!(LABEL.wrapped("火の玉の呪文", 3 * LABEL.size, 3), ["火の玉", "の呪文"]);
    }
}
