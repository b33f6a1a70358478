//! The charts of a scenario with several cells: curves for one varied key, heat maps for two, and otherwise bars.

use indexmap::IndexMap;

use super::comparison::{planes, rows_of, varied};
use super::heading;
use crate::analysis::{Answer, CellOdds, Odds};
use crate::games::Value;

use crate::report::chart::{Chart, Curve, Mark, Plot, Scale};
use crate::report::units::{key_in_words, label_in_words};
use crate::report::{Tone, figures};
use crate::words::capitalised;

const MOST_CURVES: usize = 6;
const MOST_MAPS: usize = 6;
const MOST_BARS: usize = 30;

fn mark(label: String, answer: Option<&Answer>) -> Mark {
    let estimate = answer.and_then(Answer::estimate);
    let figure = answer.filter(|_| estimate.is_some()).map_or("–".into(), figures::bare_answer);
    Mark { label, value: estimate.map_or(f64::NAN, |estimate| estimate.value), figure, tone: Tone::Plain }
}

fn first_of(shown: usize, all: usize, title: &str) -> String {
    if all > shown { format!("The first {shown} of {all} · {title}") } else { title.to_owned() }
}

pub fn charts(members: &[&CellOdds]) -> Vec<Chart> {
    if members.iter().all(|cell| cell.label.varied.len() >= 2) {
        return heat_maps(members);
    }
    let figures: Vec<Vec<Answer>> = members.iter().map(|cell| cell.compared()).collect();
    let moves = |(index, answer): &(usize, &Answer)| {
        let mut differences = members.iter().flat_map(|cell| &cell.differences);
        *index == 0 || differences.any(|each| each.answer.subject == answer.subject && each.has_moved())
    };
    let varies = |(_, like): &(usize, &Answer)| {
        let values =
            figures.iter().flatten().filter(|answer| answer.subject == like.subject).filter_map(Answer::estimate);
        let (low, high) = values
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), each| (low.min(each.value), high.max(each.value)));
        high - low > 0.02 * high.abs().max(if like.is_chance() { 0.25 } else { 0.0 })
    };
    // Two or three bars say no more than the table above them.
    let is_worth_drawing = members.len() > 3 || !members[0].label.varied.is_empty() && members.len() > 2;
    let questions = figures
        .iter()
        .find(|answers| !answers.is_empty() && is_worth_drawing)
        .into_iter()
        .flatten()
        .enumerate()
        .filter(moves)
        .filter(varies)
        .take(4);
    let chart = |(index, like): (usize, &Answer)| {
        let answers = figures.iter().map(|answers| answers.iter().find(|answer| answer.subject == like.subject));
        let scale = super::scale_of(like);
        let (title, subtitle, plot) = plot(members, answers.collect(), scale);
        Chart { name: format!("sweep-{}", index + 1), title, subtitle, plot }
    };
    questions.map(|(_, answer)| answer).enumerate().map(chart).collect()
}

fn plot(members: &[&CellOdds], answers: Vec<Option<&Answer>>, scale: Scale) -> (String, String, Plot) {
    let key = members[0].label.varied.first().map(|(key, _)| key);
    let number = |cell: &CellOdds| match &cell.label.varied[..] {
        [(own, Value::Number(number))] if Some(own) == key => Some(f64::from(*number)),
        _ => None,
    };
    let (Some(key), Some(numbers)) = (key, members.iter().map(|cell| number(cell)).collect::<Option<Vec<f64>>>())
    else {
        let label = |cell: &CellOdds| {
            if cell.label.name().is_empty() {
                crate::words::spoken(&varied(cell, 0))
            } else {
                label_in_words(&cell.label)
            }
        };
        let marks =
            members.iter().zip(answers).take(MOST_BARS).map(|(cell, answer)| mark(label(cell), answer)).collect();
        let title = format!("{} by {}", scale.title, key.map_or("variant".into(), |key| key_in_words(key)));
        return (title, first_of(MOST_BARS, members.len(), &members[0].title), Plot::Bars { scale, marks });
    };
    let mut curves: IndexMap<String, Vec<(f64, Option<f64>)>> = IndexMap::new();
    for ((cell, answer), at) in members.iter().zip(answers).zip(numbers) {
        curves
            .entry(cell.label.name())
            .or_default()
            .push((at, answer.and_then(Answer::estimate).map(|estimate| estimate.value)));
    }
    curves.values_mut().for_each(|points| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let subtitle = first_of(MOST_CURVES, curves.len(), &members[0].title);
    let curves = curves.into_iter().take(MOST_CURVES).map(|(name, points)| Curve { name, points }).collect();
    (
        format!("{} by {}", scale.title, key_in_words(key)),
        subtitle,
        Plot::Curves { x: Scale::amount(capitalised(&key_in_words(key))), y: scale, curves, steps: false },
    )
}

fn heat_maps(members: &[&CellOdds]) -> Vec<Chart> {
    let chart = |(index, (name, cells)): (usize, (&String, &Vec<&CellOdds>))| {
        let (down, across, rows) = rows_of(cells);
        let [down, across] = [down, across].map(key_in_words);
        let like = cells.iter().find_map(|cell| cell.odds.as_ref().ok()).map(Odds::headline);
        let mark = |cell: &&CellOdds| {
            let headline = cell.odds.as_ref().ok().and_then(|odds| odds.figure(&like.as_ref()?.subject));
            let (value, figure) = match headline.and_then(|answer| Some((answer.estimate()?, answer.is_chance()))) {
                Some((chance, true)) => (chance.value, figures::short_percent(chance)),
                Some((amount, false)) => (amount.value, figures::plain_amount(amount.value)),
                None => (f64::NAN, "–".into()),
            };
            Mark { label: varied(cell, 0), value, figure, tone: Tone::Plain }
        };
        let rows = rows.map(|row| (varied(row[0], 1), row.iter().map(mark).collect())).collect();
        Chart {
            name: format!("sweep-{}", index + 1),
            title: format!("{} by {down} and {across}", capitalised(&like.as_ref().map_or("success".into(), heading))),
            subtitle: if name.is_empty() { cells[0].title.clone() } else { format!("{name} · {}", cells[0].title) },
            plot: Plot::HeatMap {
                x: capitalised(&across),
                y: capitalised(&down),
                rows,
                is_whole: like.as_ref().is_none_or(Answer::is_chance),
            },
        }
    };
    planes(members).iter().take(MOST_MAPS).enumerate().map(chart).collect()
}
