//! Draws distributions as columns, and named amounts as bars. Each carries its figure, so the smallest can be read.

use plotters::style::text_anchor::HPos;

use super::axes::{Axis, label_below, label_slots};
use super::canvas::{Canvas, FAINT, INK, MARGIN, RULE, WIDTH, colour, fitted, width_of};
use super::{Mark, Scale};

const ROW: f64 = 22.0;
/// The room below a plot, for its ticks and title.
pub const FOOT: f64 = 42.0;

pub fn height(marks: &[Mark]) -> f64 {
    marks.len().max(1) as f64 * ROW + 6.0 + FOOT
}

pub fn columns(canvas: &Canvas, title: &str, marks: &[Mark]) {
    let floor = canvas.height - FOOT;
    let up = Axis::over(marks.iter().map(|mark| mark.value).chain([0.0]), 0.0).along(floor, 38.0);
    let left = up.draw_up(canvas, &Scale::chance("Chance"));
    let slot = (WIDTH - MARGIN - left) / marks.len().max(1) as f64;
    for (index, mark) in marks.iter().enumerate() {
        let (middle, half, top) =
            (left + (index as f64 + 0.5) * slot, (slot * 0.42).min(32.0), up.at(mark.value).min(floor - 2.0));
        canvas.rectangle((middle - half, top), (middle + half, floor), colour(mark.tone));
    }
    // A figure that would run into the last one is lifted clear of it.
    let mut last = (f64::NEG_INFINITY, 0.0);
    for (index, mark) in marks.iter().enumerate() {
        let half = width_of(&mark.figure) / 2.0;
        let middle = (left + (index as f64 + 0.5) * slot).min(WIDTH - 1.0 - half);
        let mut y = up.at(mark.value).min(floor - 2.0) - 9.0;
        if middle - half < last.0 + 3.0 && (y - last.1).abs() < 13.0 {
            y = last.1 - 13.0;
        }
        canvas.text(&mark.figure, (middle, y), HPos::Center, INK);
        last = (middle + half, y);
    }
    label_slots(canvas, marks.iter().map(|mark| mark.label.as_str()), (left, floor), slot);
    up.along(left, WIDTH - MARGIN).draw_title(canvas, title, floor);
}

pub fn rows(canvas: &Canvas, scale: &Scale, marks: &[Mark], is_logarithmic: bool) {
    let widest = |text: fn(&Mark) -> &str, most: f64| {
        marks.iter().map(|mark| width_of(text(mark))).fold(0.0, f64::max).min(most)
    };
    let (labels, figures) = (widest(|mark| &mark.label, 190.0), widest(|mark| &mark.figure, 130.0));
    let (left, right, floor) = (MARGIN + labels + 8.0, WIDTH - MARGIN - figures - 8.0, canvas.height - FOOT);

    let values = || marks.iter().map(|mark| mark.value).filter(|value| value.is_finite());
    let least = values().filter(|&value| value > 0.0).fold(0.1, f64::min).log10().floor().max(-12.0);
    let place = |value: f64| if is_logarithmic { value.log10().max(least) } else { value };
    let across = if is_logarithmic {
        Axis::over([least - 0.3, 0.0].into_iter(), 0.0)
    } else {
        Axis::over(values().chain([0.0]), 0.0)
    };
    let across = across.along(left, right);
    let start = across.at(if is_logarithmic { across.low } else { 0.0 });
    if is_logarithmic {
        let label = |power: i32| if power < -8 { format!("1e{}%", power + 2) } else { scale.label(10f64.powi(power)) };
        let every = ((width_of(&label(least as i32)).max(40.0) + 10.0) / (across.at(0.0) - across.at(-1.0))).ceil();
        for power in (least as i32..=0).rev().step_by(every as usize) {
            canvas.line([(across.at(power.into()), 2.0), (across.at(power.into()), floor)], RULE, 1);
            label_below(canvas, &label(power), (across.at(power.into()), floor));
        }
        across.draw_title(canvas, &scale.title, floor);
    } else {
        across.draw_across(canvas, scale, floor, false);
    }

    for (index, mark) in marks.iter().enumerate() {
        let y = 3.0 + (index as f64 + 0.5) * ROW;
        if mark.value != 0.0 && mark.value.is_finite() {
            let end = across.at(place(mark.value));
            canvas.rectangle(
                (start.min(end), y - 7.0),
                (start.max(end).max(start.min(end) + 2.0), y + 7.0),
                colour(mark.tone),
            );
        }
        canvas.text(&fitted(&mark.label, labels), (left - 8.0, y), HPos::Right, INK);
        canvas.text(&fitted(&mark.figure, figures), (WIDTH - MARGIN, y), HPos::Right, INK);
    }
    canvas.line([(start, 2.0), (start, floor)], FAINT, 1);
}
