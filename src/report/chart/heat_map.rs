//! Draws a heat map in tints of one hue, which grow stronger from 0, with a key and each figure that fits.

use super::Mark;
use super::axes::{Axis, label_below};
use super::bars::FOOT;
use super::canvas::{Anchor, Canvas, FAINT, INK, LINE, MARGIN, PALETTE, WIDTH};
use super::lettering::{fitted, fitted_apart, width_of};

const TOP: f64 = 22.0;

/// The closest that labels which read upwards can stand.
const CLOSEST: f64 = 10.5;

type Rows = [(String, Vec<Mark>)];

/// Where the cells start, the width of each, and the room for the columns' labels if those must read upwards.
fn layout(rows: &Rows) -> (f64, f64, Option<f64>) {
    let left = MARGIN + rows.iter().map(|(label, _)| width_of(label)).fold(0.0, f64::max).min(110.0) + 6.0;
    let columns = rows.first().map_or(&[][..], |(_, marks)| marks);
    let (wide, widest) = (
        (WIDTH - MARGIN - left) / columns.len().max(1) as f64,
        columns.iter().map(|mark| width_of(&mark.label)).fold(0.0, f64::max),
    );
    (left, wide, (widest + 3.0 > wide).then_some(widest.clamp(LINE, 100.0)))
}

pub fn height(rows: &Rows) -> f64 {
    TOP + (rows.len() as f64 * 22.0).clamp(44.0, 330.0) + FOOT + layout(rows).2.map_or(0.0, |room| room - LINE)
}

/// The strongest tint still lets ink be read over it, on light paper and on dark.
fn strength(share: f64) -> f64 {
    0.04 + 0.72 * share.clamp(0.0, 1.0)
}

pub fn draw(canvas: &Canvas, x: &str, y: &str, rows: &Rows, is_whole: bool) {
    let Some((_, first)) = rows.first() else { return };
    let marks = || rows.iter().flat_map(|(_, marks)| marks).filter(|mark| !mark.value.is_nan());
    let depth = Axis::over(marks().map(|mark| mark.value).chain([0.0, f64::from(is_whole)]), 0.0);
    let (left, wide, upwards) = layout(rows);
    let floor = canvas.height - FOOT - upwards.map_or(0.0, |room| room - LINE);
    let tall = (floor - TOP) / rows.len() as f64;
    let has_figures =
        tall >= LINE && marks().filter(|mark| mark.value >= 0.001).all(|mark| width_of(&mark.figure) < wide - 1.0);
    let (gap, names) =
        (f64::from(has_figures), fitted_apart(rows.iter().map(|(label, _)| &**label), left - MARGIN - 6.0));
    for (row, (_, marks)) in rows.iter().enumerate() {
        let bottom = floor - row as f64 * tall;
        for (column, mark) in marks.iter().enumerate() {
            let from = left + column as f64 * wide;
            if !mark.value.is_nan() {
                canvas.shade(
                    (from, bottom - tall + gap),
                    (from + wide - gap, bottom),
                    PALETTE[0],
                    strength(depth.at(mark.value)),
                );
            }
            if has_figures {
                let figure = if width_of(&mark.figure) < wide - 1.0 { &mark.figure } else { "·" };
                canvas.text(figure, (from + wide / 2.0, bottom - tall / 2.0), Anchor::Middle, INK);
            }
        }
        if row % (CLOSEST / tall).ceil() as usize == 0 {
            canvas.text(&names[row], (left - 6.0, bottom - tall / 2.0), Anchor::End, FAINT);
        }
    }
    let labels = fitted_apart(first.iter().map(|mark| &*mark.label), upwards.unwrap_or(wide));
    for (column, label) in labels.iter().enumerate().step_by((CLOSEST / wide).ceil() as usize) {
        let middle = left + (column as f64 + 0.5) * wide;
        if upwards.is_some() {
            canvas.text_upwards(label, (middle, floor + 4.0), FAINT)
        } else {
            label_below(canvas, label, (middle, floor))
        }
    }
    label_below(
        canvas,
        &fitted(x, WIDTH - 2.0 * MARGIN),
        ((left + WIDTH - MARGIN) / 2.0, canvas.height - FOOT + LINE + 2.0),
    );

    let order = |a: &&Mark, b: &&Mark| a.value.total_cmp(&b.value);
    let lowest = marks().min_by(order).filter(|mark| mark.value < 0.0).map_or("0", |mark| &mark.figure);
    let highest = marks().max_by(order).filter(|_| !is_whole).map_or("100%", |mark| &mark.figure);
    let start = WIDTH - MARGIN - width_of(highest) - 84.0;
    for step in (0..8).map(f64::from) {
        canvas.shade((start + step * 10.0, 3.0), (start + step * 10.0 + 10.0, 13.0), PALETTE[0], strength(step / 7.0));
    }
    canvas.text(lowest, (start - 4.0, 8.0), Anchor::End, FAINT);
    canvas.text(highest, (start + 84.0, 8.0), Anchor::Start, FAINT);
    let has_dots = has_figures && marks().any(|mark| width_of(&mark.figure) >= wide - 1.0);
    let y = if has_dots { &format!("{y}; a dot is a tiny chance") } else { y };
    canvas.text(&fitted(y, start - width_of(lowest) - 24.0), (MARGIN, 8.0), Anchor::Start, FAINT);
}
