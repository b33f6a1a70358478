//! The one look of all charts: their size and colours, and the few shapes that they are drawn with.

use std::cell::RefCell;

use askama::Template;

use super::lettering::{FAMILY, SMALL, TITLE, fitted, fitted_title};
use crate::report::Tone;
use crate::words::printable;

pub type Colour = &'static str;

pub const WIDTH: f64 = 440.0;
pub const MARGIN: f64 = 10.0;
/// The distance between lines of labels.
pub const LINE: f64 = 15.0;

// A page's style sheet finds these four by their values, to turn them over in dark mode.
pub const PAPER: Colour = "#FFFFFF";
pub const INK: Colour = "#222222";
pub const FAINT: Colour = "#5F6670";
pub const RULE: Colour = "#DDDDDD";

/// Stays in the background on both light and dark paper.
pub const GREY: Colour = "#A8ADB5";

/// Okabe and Ito's colours, which stay distinct with every common kind of colour blindness.
pub const PALETTE: [Colour; 6] = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7"];

pub fn colour(tone: Tone) -> Colour {
    match tone {
        Tone::Plain | Tone::Good => PALETTE[0],
        Tone::Warning => PALETTE[1],
        Tone::Bad => PALETTE[3],
        Tone::Faint => FAINT,
    }
}

pub type Point = (f64, f64);

/// The part of a label that lies at its point.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

type Pixel = (i32, i32);

enum Shape {
    Label(String, Pixel, Anchor),
    Upwards(String, Pixel),
    /// Its corner, its size and its opacity.
    Rectangle(Pixel, Pixel, f64),
    Line(Vec<Pixel>, u32),
    Dot(Pixel),
    Triangle(Pixel),
}

#[derive(Template)]
#[template(path = "chart.svg", escape = "html", whitespace = "suppress")]
struct Picture {
    title: String,
    subtitle: String,
    height: u32,
    shapes: Vec<(Shape, Colour)>,
}

/// The part of a chart below its titles.
pub struct Canvas {
    shapes: RefCell<Vec<(Shape, Colour)>>,
    pub height: f64,
}

/// The room for a chart's titles.
pub const TOP: f64 = 48.0;

fn pixel((x, y): Point) -> Pixel {
    (x.round() as i32, (y + TOP).round() as i32)
}

impl Canvas {
    pub fn svg(title: &str, subtitle: &str, height: f64, draw: impl FnOnce(&Canvas)) -> String {
        let (canvas, room) = (Self { shapes: RefCell::default(), height }, WIDTH - 2.0 * MARGIN);
        draw(&canvas);
        let (title, subtitle) = (fitted_title(title, room), fitted(subtitle, room));
        Picture { title, subtitle, height: (TOP + height) as u32, shapes: canvas.shapes.take() }.to_string()
    }

    fn add(&self, shape: Shape, colour: Colour) {
        self.shapes.borrow_mut().push((shape, colour));
    }

    /// A label whose middle is at this height.
    pub fn text(&self, text: &str, at: Point, anchor: Anchor, colour: Colour) {
        self.add(Shape::Label(printable(text).into(), pixel(at), anchor), colour);
    }

    /// A label that reads upwards, and ends at this point.
    pub fn text_upwards(&self, text: &str, at: Point, colour: Colour) {
        self.add(Shape::Upwards(printable(text).into(), pixel(at)), colour);
    }

    pub fn rectangle(&self, from: Point, to: Point, colour: Colour) {
        self.shade(from, to, colour, 1.0);
    }

    /// A tint that lets the paper and the grid show through, and so keeps its sense on dark paper.
    pub fn shade(&self, from: Point, to: Point, colour: Colour, strength: f64) {
        let (from, to) = (pixel(from), pixel(to));
        let (corner, size) = ((from.0.min(to.0), from.1.min(to.1)), ((to.0 - from.0).abs(), (to.1 - from.1).abs()));
        self.add(Shape::Rectangle(corner, size, (strength * 100.0).round() / 100.0), colour);
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, colour: Colour, thickness: u32) {
        self.add(Shape::Line(points.into_iter().map(pixel).collect(), thickness), colour);
    }

    /// One of three shapes, so that colour is never all that tells two things apart.
    pub fn marker(&self, at: Point, shape: usize, colour: Colour) {
        match shape % 3 {
            0 => self.add(Shape::Dot(pixel(at)), colour),
            1 => self.add(Shape::Triangle(pixel(at)), colour),
            _ => self.rectangle((at.0 - 4.0, at.1 - 4.0), (at.0 + 4.0, at.1 + 4.0), colour),
        }
    }
}
