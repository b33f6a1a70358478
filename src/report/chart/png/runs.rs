//! Splits lines of text into runs of one script.
//!
//! Where resvg falls back to another font it takes that font for a whole line, and gives up if the two fonts make
//! different numbers of glyphs of it, as a ligature or a Thai vowel does. A run has one script, and so one font.

use resvg::usvg::{Node, Tree};
use unicode_script::{Script, UnicodeScript};
use unicode_width::UnicodeWidthChar;

use crate::report::chart::lettering::LABEL;

/// What stands between the parts of an emoji that is made of several.
const JOINER: char = '\u{200D}';

fn runs(line: &str) -> Vec<&str> {
    // None for all that our own font has.
    let font_for = |letter: char| (!LABEL.has(letter)).then(|| letter.script());
    let mut starts = vec![0];
    let mut last: Option<char> = None;
    let mut is_joined = false;
    for (at, letter) in line.char_indices() {
        let is_a_mark = letter.width() == Some(0);
        if !is_a_mark && !is_joined {
            // Our font has only part of some scripts, and a word mustn't be split.
            let goes_on = |last: char| last.script() == letter.script() && letter.script() != Script::Common;
            if last.is_some_and(|last| font_for(last) != font_for(letter) && !goes_on(last)) {
                starts.push(at);
            }
            last = Some(letter);
        }
        is_joined = letter == JOINER;
    }
    starts.push(line.len());
    starts.windows(2).map(|ends| &line[ends[0]..ends[1]]).collect()
}

fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    let value = tag.split_once(&format!(" {name}=\"")).and_then(|(_, rest)| rest.split('"').next());
    value.unwrap_or_default()
}

/// Plotters' SVG, which has each text on the line after its tag, with the texts of several scripts in runs.
///
/// Runs can follow each other only from the left. So a text that is centred, or ends at its place, is moved by its
/// width in `measured`, which is this same SVG laid out unmoved.
pub fn in_runs(svg: &str, measured: Option<&Tree>) -> String {
    let mut out = String::new();
    let mut lines = svg.lines().enumerate();
    while let Some((number, line)) = lines.next() {
        let Some((_, text)) = line.starts_with("<text ").then(|| lines.next()).flatten() else {
            out += &format!("{line}\n");
            continue;
        };
        let runs = runs(text);
        if runs.len() == 1 {
            out += &format!("{line}\n{text}\n");
            continue;
        }
        let id = format!("line-{number}");
        let width = match measured.and_then(|tree| tree.node_by_id(&id)) {
            Some(Node::Text(text)) => text.bounding_box().width(),
            _ => 0.0,
        };
        let anchor = attribute(line, "text-anchor");
        let shift = match anchor {
            "middle" => -width / 2.0,
            "end" => -width,
            _ => 0.0,
        };
        out += &line.replace(&format!("text-anchor=\"{anchor}\""), &format!("id=\"{id}\" dx=\"{shift}\""));
        // Giving a run its own `y` is what has it shaped by itself.
        let y = attribute(line, "y");
        let dy = attribute(line, "dy");
        runs.iter().for_each(|run| out += &format!("<tspan y=\"{y}\" dy=\"{dy}\">{run}</tspan>"));
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_script_has_a_run_and_an_emoji_stays_whole() {
        assert_eq!(runs("first 火🔥ลูกไฟ Ωμέγα 👩‍🔬"), ["first ", "火", "🔥", "ลูกไฟ", " Ωμέγα ", "👩‍🔬"]);
    }
}
