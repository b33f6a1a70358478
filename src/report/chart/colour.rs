//! The charts' colours. They are Okabe and Ito's, which stay distinct with every common kind of colour blindness.
//!
//! `templates/style.css` finds colours by their values, to turn them over in dark mode.

use plotters::style::RGBColor;

use crate::report::Tone;
use crate::terms::Kind;

pub const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);
pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub const FAINT: RGBColor = RGBColor(0x5F, 0x66, 0x70);
pub const RULE: RGBColor = RGBColor(0xDD, 0xDD, 0xDD);
/// For text on a light colour. It stays black in dark mode.
const BLACK: RGBColor = RGBColor(0x00, 0x00, 0x00);

pub const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xB2);
pub const GREEN: RGBColor = RGBColor(0x00, 0x9E, 0x73);
const AMBER: RGBColor = RGBColor(0xE6, 0x9F, 0x00);
const PINK: RGBColor = RGBColor(0xCC, 0x79, 0xA7);
const VERMILION: RGBColor = RGBColor(0xD5, 0x5E, 0x00);
const GREY: RGBColor = RGBColor(0xA8, 0xAD, 0xB5);

/// No two are shades of one hue.
const SERIES: [RGBColor; 6] = [BLUE, AMBER, GREEN, PINK, INK, VERMILION];

/// The most series that one chart can tell apart.
pub const MOST_SERIES: usize = SERIES.len();

/// What a colour stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Colour {
    /// One of several results, by its position among them.
    Series(usize),
    /// A kind of ending, which has the same colour wherever it is drawn.
    Ending(Kind),
    /// Whether something is for the better.
    Tone(Tone),
}

impl Colour {
    pub const PLAIN: Self = Self::Tone(Tone::Plain);

    pub(super) fn rgb(self) -> RGBColor {
        match self {
            Self::Series(position) => SERIES[position % MOST_SERIES],
            Self::Ending(Kind::Success) | Self::Tone(Tone::Plain | Tone::Good) => BLUE,
            Self::Ending(Kind::Flawed) | Self::Tone(Tone::Warning) => AMBER,
            Self::Ending(Kind::Failure) | Self::Tone(Tone::Faint) => GREY,
            Self::Ending(Kind::Disaster) | Self::Tone(Tone::Bad) => VERMILION,
        }
    }

    /// The colour of text that is written on this one.
    pub(super) fn lettering(self) -> RGBColor {
        if [BLUE, INK].contains(&self.rgb()) { PAPER } else { BLACK }
    }
}
