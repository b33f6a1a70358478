//! Draws distributions as columns, and named amounts as bars. Each carries its figure, so the smallest can be read.

use super::axes::{Axis, label_below};
use super::canvas::{Anchor, Canvas, FAINT, INK, MARGIN, WIDTH, colour};
use super::lettering::{Taken, fitted, fitted_apart, width_of};
use super::{Mark, Scale};

const ROW: f64 = 22.0;
/// The room below a plot, for its ticks and title.
pub const FOOT: f64 = 42.0;

pub fn height(marks: &[Mark]) -> f64 {
    marks.len().max(1) as f64 * ROW + 6.0 + FOOT
}

pub fn columns(canvas: &Canvas, title: &str, marks: &[(f64, Mark)]) {
    let floor = canvas.height - FOOT;
    let up = Axis::over(marks.iter().map(|(_, mark)| mark.value).chain([0.0]), 0.0).along(floor, 38.0);
    let left = up.draw_up(canvas, &Scale::chance("Chance"));
    let gap = marks.windows(2).map(|pair| pair[1].0 - pair[0].0).reduce(f64::min).unwrap_or(1.0);
    let spread = marks.first().zip(marks.last()).map_or(0.0, |(first, last)| last.0 - first.0);
    let edge = gap.max(spread / 12.0) / 2.0;
    let across = Axis::over(marks.iter().flat_map(|(at, _)| [at - edge, at + edge]), 0.0).along(left, WIDTH - MARGIN);
    let half = ((across.at(gap) - across.at(0.0)) * 0.42).clamp(1.5, 32.0);
    let top = |mark: &Mark| up.at(mark.value).min(floor - 2.0);
    marks.iter().for_each(|(at, mark)| {
        canvas.rectangle((across.at(*at) - half, top(mark)), (across.at(*at) + half, floor), colour(mark.tone))
    });
    // The likeliest get their words first, and any that would run into those go without.
    let mut likeliest: Vec<&(f64, Mark)> = marks.iter().collect();
    likeliest.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let mut taken = Taken::default();
    for (at, mark) in likeliest {
        let (middle, width) = (across.at(*at), width_of(&mark.figure));
        let from = (middle - width / 2.0).min(WIDTH - 1.0 - width);
        if let Some(y) = [9.0, 22.0].map(|lift| top(mark) - lift).into_iter().find(|&y| taken.take(from, width, y)) {
            canvas.text(&mark.figure, (from, y), Anchor::Start, INK);
        }
        if taken.take(middle - width_of(&mark.label) / 2.0, width_of(&mark.label), floor + 13.0) {
            label_below(canvas, &mark.label, (middle, floor));
        }
    }
    across.draw_title(canvas, title, floor);
}

pub fn rows(canvas: &Canvas, scale: &Scale, marks: &[Mark]) {
    let widest = |text: fn(&Mark) -> &str, most: f64| {
        marks.iter().map(|mark| width_of(text(mark))).fold(0.0, f64::max).min(most)
    };
    let (labels, figures) = (widest(|mark| &mark.label, 190.0), widest(|mark| &mark.figure, 130.0));
    let (left, right, floor) = (MARGIN + labels + 8.0, WIDTH - MARGIN - figures - 8.0, canvas.height - FOOT);
    let across = Axis::over(marks.iter().map(|mark| mark.value).filter(|value| value.is_finite()).chain([0.0]), 0.0)
        .along(left, right);
    let (start, names) = (across.at(0.0), fitted_apart(marks.iter().map(|mark| &*mark.label), labels));
    across.draw_across(canvas, scale, floor, false);
    for (index, mark) in marks.iter().enumerate() {
        let y = 3.0 + (index as f64 + 0.5) * ROW;
        if mark.value != 0.0 && mark.value.is_finite() {
            let end = across.at(mark.value);
            canvas.rectangle(
                (start.min(end), y - 7.0),
                (start.max(end).max(start.min(end) + 2.0), y + 7.0),
                colour(mark.tone),
            );
        }
        canvas.text(&names[index], (left - 8.0, y), Anchor::End, INK);
        canvas.text(&fitted(&mark.figure, figures), (WIDTH - MARGIN, y), Anchor::End, INK);
    }
    canvas.line([(start, 2.0), (start, floor)], FAINT, 1);
}
