//! The one look of all charts: their size, type and colours, over plotters' drawing area.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontStyle, register_font};
use unicode_width::UnicodeWidthChar;

use crate::report::Tone;
use crate::words::printable;

pub const WIDTH: f64 = 440.0;
pub const MARGIN: f64 = 10.0;
/// The size of labels, and the distance between their lines.
pub const SMALL: f64 = 12.0;
pub const LINE: f64 = 15.0;
const TITLE: f64 = 15.0;

/// Text is measured in the first of these, which comes with the program. The others are no wider.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

// A page's style sheet finds these four by their values, to turn them over in dark mode.
pub const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);
pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub const FAINT: RGBColor = RGBColor(0x5F, 0x66, 0x70);
pub const RULE: RGBColor = RGBColor(0xDD, 0xDD, 0xDD);

/// Stays in the background on both light and dark paper.
pub const GREY: RGBColor = RGBColor(0xA8, 0xAD, 0xB5);

/// Okabe and Ito's colours, which stay distinct with every common kind of colour blindness.
pub const PALETTE: [RGBColor; 6] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x56, 0xB4, 0xE9),
    RGBColor(0xCC, 0x79, 0xA7),
];

pub fn colour(tone: Tone) -> RGBColor {
    match tone {
        Tone::Plain | Tone::Good => PALETTE[0],
        Tone::Warning => PALETTE[1],
        Tone::Bad => PALETTE[3],
        Tone::Faint => FAINT,
    }
}

pub type Point = (f64, f64);

fn font(size: f64, style: FontStyle) -> FontDesc<'static> {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        for (style, bytes) in [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())] {
            assert!(register_font(FAMILY, style, bytes).is_ok(), "the built-in font is sound");
        }
    });
    // plotters divides a size by this on the way to SVG.
    FontDesc::new(FontFamily::Name(FAMILY), size * 1.24, style)
}

fn measure(text: &str, size: f64, style: FontStyle) -> f64 {
    // The font lacks the wide letters of East Asia, and measures each as a narrow box.
    let wide = text.chars().filter(|letter| letter.width() == Some(2)).count();
    font(size, style).box_size(text).map_or(0.0, |(width, _)| f64::from(width) * 0.95) + wide as f64 * size * 0.45
}

pub fn width_of(text: &str) -> f64 {
    measure(text, SMALL, FontStyle::Normal)
}

/// The text, cut short with an ellipsis if it is wider than `room`.
fn shortened(text: &str, room: f64, size: f64, style: FontStyle) -> String {
    let text: String = printable(text).chars().take(200).collect();
    if measure(&text, size, style) <= room {
        return text;
    }
    let cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    let fitting = cuts.partition_point(|&cut| measure(&format!("{}…", &text[..cut]), size, style) <= room);
    format!("{}…", text[..cuts[fitting.saturating_sub(1)]].trim_end())
}

pub fn fitted(text: &str, room: f64) -> String {
    shortened(text, room, SMALL, FontStyle::Normal)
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

/// The part of a chart below its titles. Drawing into a string can't fail, so no method reports an error.
pub struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    pub height: f64,
}

fn pixel((x, y): Point) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}

/// The room for a chart's titles.
pub const TOP: f64 = 48.0;

impl Canvas<'_> {
    pub fn svg(title: &str, subtitle: &str, height: f64, draw: impl FnOnce(&Canvas)) -> String {
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, (TOP + height) as u32)).into_drawing_area();
            area.fill(&PAPER).ok();
            let whole = Canvas { area, height };
            let title = shortened(title, WIDTH - 2.0 * MARGIN, TITLE, FontStyle::Bold);
            whole.write(&title, (MARGIN, 16.0), HPos::Left, font(TITLE, FontStyle::Bold).color(&INK));
            whole.text(&fitted(subtitle, WIDTH - 2.0 * MARGIN), (MARGIN, 35.0), HPos::Left, FAINT);
            draw(&Canvas { area: whole.area.split_vertically(TOP as u32).1, height });
        }
        svg
    }

    fn write(&self, text: &str, at: Point, align: HPos, style: TextStyle) {
        self.area.draw(&Text::new(text, pixel(at), style.pos(Pos::new(align, VPos::Center)))).ok();
    }

    /// A label whose middle is at this height.
    pub fn text(&self, text: &str, at: Point, align: HPos, colour: RGBColor) {
        self.write(&printable(text), at, align, font(SMALL, FontStyle::Normal).color(&colour));
    }

    pub fn rectangle(&self, from: Point, to: Point, colour: RGBColor) {
        self.area.draw(&Rectangle::new([pixel(from), pixel(to)], colour.filled())).ok();
    }

    /// A tint that lets the paper and the grid show through, and so keeps its sense on dark paper.
    pub fn shade(&self, from: Point, to: Point, colour: RGBColor, strength: f64) {
        self.area
            .draw(&Rectangle::new([pixel(from), pixel(to)], colour.mix((strength * 100.0).round() / 100.0).filled()))
            .ok();
    }

    /// A label that reads upwards, and ends at this point.
    pub fn text_upwards(&self, text: &str, at: Point, colour: RGBColor) {
        self.write(
            &printable(text),
            at,
            HPos::Right,
            font(SMALL, FontStyle::Normal).transform(FontTransform::Rotate270).color(&colour),
        );
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, colour: RGBColor, thickness: u32) {
        self.area
            .draw(&PathElement::new(points.into_iter().map(pixel).collect::<Vec<_>>(), colour.stroke_width(thickness)))
            .ok();
    }

    /// One of three shapes, so that colour is never all that tells two things apart.
    pub fn marker(&self, at: Point, shape: usize, colour: RGBColor) {
        match shape % 3 {
            0 => drop(self.area.draw(&Circle::new(pixel(at), 4, colour.filled()))),
            1 => drop(self.area.draw(&TriangleMarker::new(pixel(at), 5, colour.filled()))),
            _ => self.rectangle((at.0 - 4.0, at.1 - 4.0), (at.0 + 4.0, at.1 + 4.0), colour),
        }
    }
}
