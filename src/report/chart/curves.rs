//! Draws curves and named points on two axes.

use super::axes::Axis;
use super::bars::FOOT;
use super::canvas::{Anchor, Canvas, FAINT, GREY, INK, LINE, MARGIN, PALETTE, Point, WIDTH, colour};
use super::lettering::{Taken, fitted, fitted_apart, width_of};
use super::{Curve, Mark, Scale};
use crate::report::Tone;

pub const HEIGHT: f64 = 236.0;

pub fn legend_height(curves: &[Curve]) -> f64 {
    if curves.len() > 1 { curves.len().div_ceil(2) as f64 * LINE + 6.0 } else { 0.0 }
}

pub fn curves(canvas: &Canvas, x: &Scale, y: &Scale, curves: &[Curve], steps: bool) {
    let (points, floor) = (|| curves.iter().flat_map(|curve| &curve.points), HEIGHT - FOOT);
    let up = Axis::over(points().filter_map(|(_, value)| *value).chain([0.0]), if steps { 0.08 } else { 0.04 })
        .along(floor, 24.0);
    let left = up.draw_up(canvas, y);
    let across = Axis::over(points().map(|(at, _)| *at), 0.07).along(left + 8.0, WIDTH - MARGIN);
    across.draw_across(canvas, x, floor, true);
    draw_curves(canvas, curves, (across, up), steps);
    if let ([only], true) = (curves, steps) {
        let (mut taken, mut last) = (Taken::default(), f64::NEG_INFINITY);
        for (at, chance) in only.points.iter().filter_map(|(at, chance)| Some((across.at(*at), (*chance)?))) {
            let figure = crate::report::figures::rough_percent(chance.min(1.0));
            let from = (at + 4.0).min(WIDTH - 1.0 - width_of(&figure));
            if at > last + 16.0 && taken.take(from, width_of(&figure), up.at(chance) - 8.0) {
                canvas.marker((at, up.at(chance)), 0, PALETTE[0]);
                canvas.text(&figure, (from, up.at(chance) - 8.0), Anchor::Start, INK);
                last = at;
            }
        }
    }
}

pub fn prices(canvas: &Canvas, x: &Scale, y: &Scale, curves: &[Curve], band: f64, present: Option<i32>) {
    let (points, floor) = (|| curves.iter().flat_map(|curve| &curve.points), HEIGHT - FOOT);
    let up = Axis::over(points().filter_map(|(_, value)| *value).chain([-band, band]), 0.1).along(floor, 24.0);
    let left = up.draw_up(canvas, y);
    let across = Axis::over(points().flat_map(|(at, _)| [at - 0.4, at + 0.4]), 0.0).along(left, WIDTH - MARGIN - 28.0);
    across.draw_across(canvas, x, floor, true);
    canvas.shade((left, up.at(band)), (WIDTH - MARGIN, up.at(-band)), PALETTE[2], 0.18);
    canvas.line([(left, up.at(0.0)), (across.to, up.at(0.0))], FAINT, 1);
    canvas.text("fair", (WIDTH - MARGIN - 3.0, up.at(0.0)), Anchor::End, INK);
    if let Some(at) = present.map(|price| across.at(price.into())) {
        canvas.line([(at, 24.0), (at, floor)], INK, 1);
        canvas.text("now", (at + 4.0, floor - 8.0), Anchor::Start, INK);
    }
    draw_curves(canvas, curves, (across, up), false);
}

fn draw_curves(canvas: &Canvas, curves: &[Curve], (across, up): (Axis, Axis), steps: bool) {
    let names = fitted_apart(curves.iter().map(|curve| &*curve.name), WIDTH / 2.0 - 34.0);
    for (index, curve) in curves.iter().enumerate() {
        let colour = PALETTE[index % PALETTE.len()];
        for run in curve.points.split(|(_, value)| value.is_none()) {
            let run: Vec<Point> =
                run.iter().filter_map(|(at, value)| Some((across.at(*at), up.at((*value)?)))).collect();
            if steps {
                // A chance of at least so much holds up to its own value, and drops just after.
                let start = run.first().map(|first| (across.from, first.1));
                canvas.line(
                    start
                        .into_iter()
                        .chain(run.first().copied())
                        .chain(run.windows(2).flat_map(|pair| [(pair[0].0, pair[1].1), pair[1]])),
                    colour,
                    2,
                );
                run.iter()
                    .step_by(run.len().div_ceil(12).max(1))
                    .filter(|_| curves.len() > 1)
                    .for_each(|&point| canvas.marker(point, index, colour));
            } else {
                canvas.line(run.iter().copied(), colour, 2);
                run.iter()
                    .step_by(curve.points.len().div_ceil(25))
                    .for_each(|&point| canvas.marker(point, index, colour));
            }
        }
        if curves.len() > 1 {
            let (x, y) = (MARGIN + (index % 2) as f64 * WIDTH / 2.0, HEIGHT + 6.0 + (index / 2) as f64 * LINE);
            canvas.marker((x + 5.0, y), index, colour);
            canvas.text(&names[index], (x + 16.0, y), Anchor::Start, INK);
        }
    }
}

/// Faint points have no label. Others in the same place share one, and each label goes to the nearest spot that is free.
pub fn scatter(canvas: &Canvas, x: &Scale, y: &Scale, points: &[(f64, Mark)]) {
    let floor = HEIGHT - FOOT;
    let up = Axis::over(points.iter().map(|(_, mark)| mark.value), 0.12).along(floor - 12.0, 24.0);
    let left = up.draw_up(canvas, y);
    let across = Axis::over(points.iter().map(|(at, _)| *at), 0.1).along(left, WIDTH - MARGIN);
    across.draw_across(canvas, x, floor, false);

    let mut spots: Vec<(Point, Vec<&str>)> = Vec::new();
    let (faint, named): (Vec<_>, Vec<_>) = points.iter().partition(|(_, mark)| mark.tone == Tone::Faint);
    faint.iter().for_each(|(at, mark)| canvas.marker((across.at(*at), up.at(mark.value)), 0, GREY));
    for (at, mark) in named {
        let point = (across.at(*at), up.at(mark.value));
        canvas.marker(point, 1, colour(mark.tone));
        match spots.iter_mut().find(|(other, _)| (other.0 - point.0).abs().max((other.1 - point.1).abs()) < 5.0) {
            Some((_, names)) => names.push(&mark.label),
            None => spots.push((point, vec![&mark.label])),
        }
    }
    let mut taken = Taken::default();
    points.iter().for_each(|(at, mark)| taken.reserve(across.at(*at) - 3.0, 6.0, up.at(mark.value)));
    for ((x, y), names) in spots.iter().rev() {
        let label = match names[..] {
            [first, second] => fitted(&format!("{first}, {second}"), 190.0),
            [first, _, ..] => format!("{} and {} more", fitted(first, 150.0), names.len() - 1),
            _ => fitted(names[0], 190.0),
        };
        let width = width_of(&label);
        let beside = |lift: f64| [(x + 9.0, y + lift), (x - 9.0 - width, y + lift)];
        let over = [-14.0, 14.0].map(|lift| ((x - width / 2.0).min(WIDTH - 3.0 - width), y + lift));
        let mut places = beside(0.0).into_iter().chain(over).chain([-13.0, 13.0].into_iter().flat_map(beside));
        let is_within =
            |(from, y): Point| from > left && from + width < WIDTH - 2.0 && (20.0..floor - 5.0).contains(&y);
        if let Some(place) = places.find(|&(from, y)| is_within((from, y)) && taken.take(from, width, y)) {
            canvas.text(&label, place, Anchor::Start, INK);
        }
    }
}
