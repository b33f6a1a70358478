//! How wide a chart's text is, cutting it to fit, and keeping it clear of other text.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use crate::words::printable;

/// The size of labels, and that of titles.
pub const SMALL: f64 = 12.0;
pub const TITLE: f64 = 15.0;

/// Text is measured as the first of these, in which PNG files are drawn. The others are no wider.
pub const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// The width of each printable ASCII character in that font, in hundredths of its size.
const WIDTHS: [u8; 95] = [
    32, 40, 46, 84, 64, 95, 78, 27, 39, 39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 34, 34, 84,
    84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 77, 75, 29, 29, 66, 56, 86, 75, 79, 60, 79, 69, 63, 61, 73, 68, 99, 69,
    61, 69, 39, 34, 39, 84, 50, 50, 61, 63, 55, 63, 62, 35, 63, 63, 28, 28, 58, 28, 97, 63, 61, 63, 63, 41, 52, 39, 63,
    59, 82, 59, 59, 52, 64, 34, 64, 84,
];

/// How much wider its bold is.
const BOLD: f64 = 1.14;

fn ems(text: &str) -> f64 {
    let width = |letter: char| match letter {
        ' '..='~' => WIDTHS[letter as usize - 32].into(),
        '…' | '—' | '→' => 100,
        _ => [0, 70, 105][letter.width().unwrap_or(0).min(2)],
    };
    f64::from(text.chars().map(width).sum::<u32>()) / 100.0
}

pub fn fitted_title(text: &str, room: f64) -> String {
    shortened(text, room, TITLE * BOLD)
}

pub fn width_of(text: &str) -> f64 {
    ems(text) * SMALL
}

/// The text, cut short with an ellipsis if it is wider than `room`.
fn shortened(text: &str, room: f64, size: f64) -> String {
    let text: String = printable(text).chars().take(200).collect();
    // Room that was made for this very text can come back from the layout's sums a hair short.
    if ems(&text) * size <= room + 1e-6 {
        return text;
    }
    let cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    let fitting = cuts.partition_point(|&cut| ems(&format!("{}…", &text[..cut])) * size <= room);
    format!("{}…", text[..cuts[fitting.saturating_sub(1)]].trim_end())
}

pub fn fitted(text: &str, room: f64) -> String {
    shortened(text, room, SMALL)
}

/// Names cut to fit. Any that would then read alike lose their middles, in place of the parts that tell them apart.
pub fn fitted_apart<'a>(names: impl Iterator<Item = &'a str>, room: f64) -> Vec<String> {
    let names: Vec<(&str, String)> = names.map(|name| (name, fitted(name, room))).collect();
    let apart = |(name, short): &(&str, String)| {
        let twins = names.iter().filter(|(other, other_short)| other != name && other_short == short);
        let shared = twins
            .map(|(other, _)| {
                name.char_indices()
                    .zip(other.chars())
                    .find(|((_, own), theirs)| own != theirs)
                    .map_or(name.len(), |((at, _), _)| at)
            })
            .min();
        let Some(shared) = shared else { return short.clone() };
        let word = name[..shared]
            .rfind(' ')
            .filter(|space| shared - space < 12)
            .map_or(name.floor_char_boundary(shared.saturating_sub(3)), |space| space + 1);
        fitted(&format!("{}{}", fitted(&format!("{}…", &name[..word]), room / 3.0), &name[word..]), room)
    };
    names.iter().map(apart).collect()
}

/// The places on a chart that already hold words: each a stretch of one line.
#[derive(Default)]
pub struct Taken(Vec<(Range<f64>, f64)>);

impl Taken {
    /// Keeps words off a place, whatever is there already.
    pub fn reserve(&mut self, from: f64, width: f64, y: f64) {
        self.0.push((from..from + width, y));
    }

    /// Takes a place, if it is free.
    pub fn take(&mut self, from: f64, width: f64, y: f64) -> bool {
        let is_clear = |(other, line): &(Range<f64>, f64)| {
            from > other.end + 3.0 || from + width < other.start - 3.0 || (y - line).abs() > 11.5
        };
        let is_free = self.0.iter().all(is_clear);
        if is_free {
            self.reserve(from, width, y);
        }
        is_free
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_whole_in_the_room_that_was_made_for_it() {
        for (number, margin) in (0..200).flat_map(|number| (1..20).map(move |margin| (number, f64::from(margin)))) {
            let label = format!("{number}+");
            assert_eq!(fitted(&label, (margin + width_of(&label) + 6.0) - margin - 6.0), label);
        }
    }
}
