//! Reads the width of every letter from the charts' font.
//!
//! This is done while building because the font itself would add a megabyte to the one-file page.

use std::path::Path;

use ttf_parser::Face;

/// The font has nothing past this but emoticons and mathematical alphabets.
const LAST_LETTER: u32 = 0xFFFF;

/// A byte for each letter: its width in hundredths of the font's size, or 255 if the font lacks it.
fn widths(font: &[u8]) -> Vec<u8> {
    let face = Face::parse(font, 0).expect("the font is sound");
    let width_of = |code: u32| {
        let glyph = face.glyph_index(char::from_u32(code)?)?;
        let share = f64::from(face.glyph_hor_advance(glyph)?) / f64::from(face.units_per_em());
        Some((share * 100.0).round() as u8)
    };
    (0..=LAST_LETTER).map(|code| width_of(code).unwrap_or(u8::MAX)).collect()
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::env::var_os("OUT_DIR").expect("Cargo runs this");
    for (name, font) in [("regular.widths", dejavu::sans::regular()), ("bold.widths", dejavu::sans::bold())] {
        std::fs::write(Path::new(&folder).join(name), widths(font)).expect("Cargo's folder takes a file");
    }
}
