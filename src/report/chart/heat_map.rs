//! Draws a heat map, in one hue from light to dark, with each figure in its cell or else a key to the colours.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::Mark;
use super::axes::{Axis, label_slots};
use super::bars::FOOT;
use super::canvas::{Canvas, FAINT, LINE, MARGIN, WIDTH, fitted, width_of};

const TOP: f64 = 22.0;

pub fn height(rows: usize) -> f64 {
    TOP + (rows as f64 * 22.0).clamp(44.0, 330.0) + FOOT
}

fn shade(share: f64) -> RGBColor {
    let mix = |light: f64, dark: f64| (light + (dark - light) * share).round() as u8;
    RGBColor(mix(232.0, 0.0), mix(242.0, 72.0), mix(250.0, 128.0))
}

pub fn draw(canvas: &Canvas, x: &str, y: &str, rows: &[(String, Vec<Mark>)]) {
    let Some((_, first)) = rows.first() else { return };
    let marks = || rows.iter().flat_map(|(_, marks)| marks).filter(|mark| !mark.value.is_nan());
    let depth = Axis::over(marks().map(|mark| mark.value), 0.0);
    let labels = rows.iter().map(|(label, _)| width_of(label)).fold(0.0, f64::max).min(110.0);
    let (left, floor) = (MARGIN + labels + 6.0, canvas.height - FOOT);
    let (wide, tall) = ((WIDTH - MARGIN - left) / first.len() as f64, (floor - TOP) / rows.len() as f64);
    let has_figures =
        tall >= LINE && marks().filter(|mark| mark.value >= 0.001).all(|mark| width_of(&mark.figure) < wide - 1.0);
    let gap = if has_figures { 1.0 } else { 0.0 };

    for (row, (label, marks)) in rows.iter().enumerate() {
        let bottom = floor - row as f64 * tall;
        for (column, mark) in marks.iter().enumerate() {
            let (from, share) = (left + column as f64 * wide, depth.at(mark.value));
            // Figures keep these two colours in dark mode, as their cells do.
            let mut ink = FAINT;
            if !mark.value.is_nan() {
                canvas.rectangle((from, bottom - tall + gap), (from + wide - gap, bottom), shade(share));
                ink = if share > 0.55 { RGBColor(254, 254, 254) } else { RGBColor(17, 17, 17) };
            }
            if has_figures {
                let figure = if width_of(&mark.figure) < wide - 1.0 { &mark.figure } else { "·" };
                canvas.text(figure, (from + wide / 2.0, bottom - tall / 2.0), HPos::Center, ink);
            }
        }
        if row % (LINE / tall).ceil() as usize == 0 {
            canvas.text(&fitted(label, labels), (left - 6.0, bottom - tall / 2.0), HPos::Right, FAINT);
        }
    }
    label_slots(canvas, first.iter().map(|mark| mark.label.as_str()), (left, floor), wide);
    depth.along(left, WIDTH - MARGIN).draw_title(canvas, x, floor);
    let has_dots = has_figures && marks().any(|mark| width_of(&mark.figure) >= wide - 1.0);
    let y = if has_dots { &format!("{y}; a dot is a tiny chance") } else { y };
    canvas.text(&fitted(y, if has_figures { WIDTH - 2.0 * MARGIN } else { 170.0 }), (MARGIN, 8.0), HPos::Left, FAINT);

    let order = |a: &&Mark, b: &&Mark| a.value.total_cmp(&b.value);
    if let Some((lowest, highest)) = marks().min_by(order).zip(marks().max_by(order)).filter(|_| !has_figures) {
        let end = WIDTH - MARGIN - width_of(&highest.figure) - 4.0;
        (0..10).for_each(|step| {
            canvas.rectangle(
                (end - 100.0 + f64::from(step) * 10.0, 3.0),
                (end - 90.0 + f64::from(step) * 10.0, 13.0),
                shade(f64::from(step) / 9.0),
            )
        });
        canvas.text(&lowest.figure, (end - 104.0, 8.0), HPos::Right, FAINT);
        canvas.text(&highest.figure, (end + 4.0, 8.0), HPos::Left, FAINT);
    }
}
