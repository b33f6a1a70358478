//! Has plotters draw a chart: its titles, legend, axes and grid, and then its plot.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::colour::{Colour, FAINT, INK, PAPER, RULE};
use super::extent::{Coordinate, Extent};
use super::frame::{Frame, TICK};
use super::legend::{self, SWATCH_ROOM, Swatch};
use super::lettering::{Face, LABEL, TITLE};
use super::placing::Label;
use super::{MARGIN, Pixel, Plot, WIDTH};

/// The most lines of a title, of a subtitle and of a note.
const MOST_LINES: usize = 3;

/// The size of most charts' SVG, to save growing into it.
const USUAL_BYTES: usize = 8 << 10;

/// The space between the parts of a chart.
const GAP: i32 = 6;

/// The corners of each marker but the first, which is a disc. With them, colour is never all that tells two apart.
const MARKERS: [&[Pixel]; 5] = [
    &[(0, -5), (5, 4), (-5, 4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(0, 5), (5, -4), (-5, -4)],
    &[(5, 0), (-4, 5), (-4, -5)],
];
const DISC: i32 = 4;

pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

#[derive(Debug, Clone)]
pub struct Picture {
    pub svg: String,
    pub height: i32,
}

/// A chart that is being drawn. Places in pixels are from the plot's top left corner.
pub struct Sheet<'a> {
    pub frame: &'a Frame,
    /// For series, in the units of the axes.
    pub chart: ChartContext<'a, SVGBackend<'a>, Cartesian2d<Coordinate, Coordinate>>,
    whole: DrawingArea<SVGBackend<'a>, Shift>,
    corner: Pixel,
}

pub fn draw(title: &str, subtitle: &str, plot: &dyn Plot) -> Picture {
    let frame = plot.frame();
    let room = WIDTH - 2 * MARGIN;
    let title = TITLE.wrapped(title, room, MOST_LINES);
    let subtitle = LABEL.wrapped(subtitle, room, MOST_LINES);
    let (entries, legend_height) = legend::laid_out(&frame.legend);
    let x_title = frame.x_title();
    let notes: Vec<String> = frame.notes.iter().flat_map(|note| LABEL.wrapped(note, room, MOST_LINES)).collect();

    let with_gap = |height: i32| if height == 0 { 0 } else { height + GAP };
    let subtitle_top = MARGIN + title.len() as i32 * TITLE.line;
    let legend_top = subtitle_top + subtitle.len() as i32 * LABEL.line + GAP;
    let plot_top = legend_top + with_gap(legend_height) + frame.above;
    let x_title_top = plot_top + frame.height + frame.below();
    let notes_top = x_title_top + x_title.len() as i32 * LABEL.line + GAP;
    let height = notes_top + with_gap(notes.len() as i32 * LABEL.line);

    let mut svg = String::with_capacity(USUAL_BYTES);
    let draw_all = |svg: &mut String| -> Drawn {
        let mut sheet = Sheet::new(svg, &frame, height, plot_top)?;
        let margin = MARGIN - frame.left;
        sheet.paragraph(&title, &TITLE, (margin, MARGIN - plot_top), INK)?;
        sheet.paragraph(&subtitle, &LABEL, (margin, subtitle_top - plot_top), FAINT)?;
        for entry in &entries {
            let left = entry.at.0 - frame.left;
            let top = entry.at.1 + legend_top - plot_top;
            sheet.swatch(entry.swatch, (left + SWATCH_ROOM / 3, top + LABEL.line / 2))?;
            sheet.paragraph(&entry.lines, &LABEL, (left + SWATCH_ROOM, top), INK)?;
        }
        sheet.axes(&x_title)?;
        plot.draw(&mut sheet)?;
        sheet.paragraph(&notes, &LABEL, (margin, notes_top - plot_top), FAINT)?;
        sheet.whole.present()
    };
    draw_all(&mut svg).expect("memory takes any write");
    Picture { svg, height }
}

/// The label of the tick at a value, if it is one that plotters can write: a single line that reads across.
fn plain_label(extent: &Extent, at: f64) -> String {
    match extent.ticks.iter().find(|tick| tick.at == at).map(|tick| &tick.lines[..]) {
        Some([only]) if !extent.is_upright => only.clone(),
        _ => String::new(),
    }
}

impl<'a> Sheet<'a> {
    fn new(
        svg: &'a mut String,
        frame: &'a Frame,
        height: i32,
        plot_top: i32,
    ) -> Result<Self, DrawingAreaErrorKind<std::io::Error>> {
        let whole = SVGBackend::with_string(svg, (WIDTH as u32, height as u32)).into_drawing_area();
        whole.fill(&PAPER)?;
        let chart = ChartBuilder::on(&whole)
            .margin_top(plot_top)
            .margin_right(MARGIN + frame.right)
            .y_label_area_size(frame.left)
            .x_label_area_size(height - plot_top - frame.height)
            .build_cartesian_2d(frame.x.coordinate(), frame.y.coordinate())?;
        Ok(Self { frame, chart, whole, corner: (frame.left, plot_top) })
    }

    fn axes(&mut self, x_title: &[String]) -> Drawn {
        let frame = self.frame;
        let x_label = |at: &f64| plain_label(&frame.x, *at);
        let y_label = |at: &f64| plain_label(&frame.y, *at);
        let mut mesh = self.chart.configure_mesh();
        mesh.disable_x_mesh().bold_line_style(RULE).axis_style(FAINT).set_all_tick_mark_size(TICK);
        mesh.label_style(LABEL.style(INK)).x_label_formatter(&x_label).y_label_formatter(&y_label);
        if !frame.has_grid {
            mesh.disable_y_mesh();
        }
        mesh.draw()?;

        for tick in frame.y.ticks.iter().filter(|tick| tick.lines.len() > 1) {
            let (_, y) = frame.place(0.0, tick.at);
            self.lines(&tick.lines, (-2 * TICK, y), HPos::Right, INK)?;
        }
        let labels_top = frame.height + 2 * TICK;
        for tick in &frame.x.ticks {
            let (x, _) = frame.place(tick.at, 0.0);
            if frame.x.is_upright {
                self.upright(&tick.lines, (x, labels_top), HPos::Right, LABEL.size, INK)?;
            } else if tick.lines.len() > 1 {
                let middle = labels_top + tick.lines.len() as i32 * LABEL.line / 2 - 2;
                self.lines(&tick.lines, (x, middle), HPos::Center, INK)?;
            }
        }

        // A title is centred on its axis, as far as the chart's edges allow.
        let half = LABEL.widest(x_title) / 2;
        let x = (frame.width() / 2).min(WIDTH - MARGIN - frame.left - half).max(MARGIN - frame.left + half);
        let y = frame.height + frame.below() + x_title.len() as i32 * LABEL.line / 2;
        self.lines(x_title, (x, y), HPos::Center, FAINT)?;
        let x = MARGIN - frame.left + frame.y_title.len() as i32 * LABEL.line / 2 - 2;
        self.upright(&frame.y_title, (x, frame.height / 2), HPos::Center, LABEL.line, FAINT)
    }

    fn on_the_whole(&self, (x, y): Pixel) -> Pixel {
        (self.corner.0 + x, self.corner.1 + y)
    }

    /// Lines of text, from their top left corner.
    fn paragraph(&self, lines: &[String], face: &Face, (left, top): Pixel, colour: RGBColor) -> Drawn {
        let style = face.style(colour).pos(Pos::new(HPos::Left, VPos::Center));
        for (line, row) in lines.iter().zip(0..) {
            self.whole.draw_text(line, &style, self.on_the_whole((left, top + row * face.line + face.line / 2)))?;
        }
        Ok(())
    }

    /// A label whose middle is at this height.
    pub fn text(&self, text: &str, at: Pixel, anchor: HPos, colour: RGBColor) -> Drawn {
        self.whole.draw_text(text, &LABEL.style(colour).pos(Pos::new(anchor, VPos::Center)), self.on_the_whole(at))
    }

    /// Lines whose middle is at this height.
    fn lines(&self, lines: &[String], (x, y): Pixel, anchor: HPos, colour: RGBColor) -> Drawn {
        let first = y - (lines.len() as i32 - 1) * LABEL.line / 2;
        lines.iter().zip(0..).try_for_each(|(line, row)| self.text(line, (x, first + row * LABEL.line), anchor, colour))
    }

    /// Lines that read upwards, so far apart.
    fn upright(&self, lines: &[String], (x, y): Pixel, anchor: HPos, apart: i32, colour: RGBColor) -> Drawn {
        let style = LABEL.style(colour).pos(Pos::new(anchor, VPos::Center)).transform(FontTransform::Rotate270);
        let first = x - (lines.len() as i32 - 1) * apart / 2;
        for (line, column) in lines.iter().zip(0..) {
            self.whole.draw_text(line, &style, self.on_the_whole((first + column * apart, y)))?;
        }
        Ok(())
    }

    /// A label on a patch of clean paper, so that no grid line runs through it.
    pub fn label(&self, Label { lines, patch, leader }: &Label) -> Drawn {
        if let Some(ends) = leader {
            self.whole.draw(&PathElement::new(ends.map(|end| self.on_the_whole(end)), FAINT))?;
        }
        self.rectangle((patch.left, patch.top), (patch.right, patch.bottom), PAPER.filled())?;
        let middle = ((patch.left + patch.right) / 2, (patch.top + patch.bottom) / 2 + 1);
        self.lines(lines, middle, HPos::Center, INK)
    }

    pub fn rectangle(&self, from: Pixel, to: Pixel, style: ShapeStyle) -> Drawn {
        self.whole.draw(&Rectangle::new([self.on_the_whole(from), self.on_the_whole(to)], style))
    }

    /// The marker of this number.
    pub fn marker(&self, at: Pixel, number: usize, colour: Colour) -> Drawn {
        let (x, y) = self.on_the_whole(at);
        let style = colour.rgb().filled();
        match (number % (MARKERS.len() + 1)).checked_sub(1) {
            None => self.whole.draw(&Circle::new((x, y), DISC, style)),
            Some(shape) => {
                let corners: Vec<Pixel> = MARKERS[shape].iter().map(|(across, down)| (x + across, y + down)).collect();
                self.whole.draw(&Polygon::new(corners, style))
            }
        }
    }

    fn swatch(&self, swatch: Swatch, (x, y): Pixel) -> Drawn {
        match swatch {
            Swatch::Marker(number, colour) => self.marker((x, y), number, colour),
            Swatch::Block(colour, opacity) => {
                self.rectangle((x - 5, y - 6), (x + 7, y + 6), colour.rgb().mix(opacity).filled())
            }
        }
    }
}
