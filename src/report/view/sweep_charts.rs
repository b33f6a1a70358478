//! The charts of a scenario with several cells: curves for one varied key, heat maps for two, and otherwise bars.

use indexmap::IndexMap;

use super::comparison::{planes, rows_of, varied};
use super::heading;
use crate::analysis::{Answer, CellOdds};
use crate::games::Value;
use crate::procedure::language::Statistic;
use crate::report::chart::{Chart, Curve, Mark, Plot, Scale};
use crate::report::{Tone, figures};
use crate::words::capitalised;

const MOST_CURVES: usize = 6;
const MOST_MAPS: usize = 6;
const MOST_BARS: usize = 30;

fn mark(label: String, answer: Option<&Answer>) -> Mark {
    let estimate = answer.and_then(Answer::estimate);
    let is_chance = answer.is_some_and(|answer| answer.statistic == Statistic::Chance);
    let figure = estimate.map_or("–".into(), if is_chance { figures::bare_percent } else { figures::bare_amount });
    Mark { label, value: estimate.map_or(f64::NAN, |estimate| estimate.value), figure, tone: Tone::Plain }
}

fn first_of(shown: usize, all: usize, title: &str) -> String {
    if all > shown { format!("The first {shown} of {all} · {title}") } else { title.to_owned() }
}

pub fn charts(members: &[&CellOdds]) -> Vec<Chart> {
    if members.iter().all(|cell| cell.label.varied.len() >= 2) {
        return heat_maps(members);
    }
    let figures: Vec<Vec<Answer>> =
        members.iter().map(|cell| cell.odds.as_ref().map(|odds| odds.compared(&[])).unwrap_or_default()).collect();
    let moves = |question: &str| {
        let differences = members.iter().flat_map(|cell| &cell.differences);
        question == "P(success)"
            || differences.filter(|each| each.answer.question == question).any(|each| each.is_better().is_some())
    };
    let questions = figures
        .iter()
        .find(|answers| !answers.is_empty())
        .into_iter()
        .flatten()
        .filter(|answer| moves(&answer.question));
    let chart = |(index, like): (usize, &Answer)| {
        let answers = figures.iter().map(|answers| answers.iter().find(|answer| answer.question == like.question));
        let scale =
            Scale { title: capitalised(&heading(&like.question)), is_chance: like.statistic == Statistic::Chance };
        let (title, subtitle, plot) = plot(members, answers.collect(), scale);
        Chart { name: format!("sweep-{}", index + 1), title, subtitle, plot }
    };
    questions.enumerate().map(chart).collect()
}

fn plot(members: &[&CellOdds], answers: Vec<Option<&Answer>>, scale: Scale) -> (String, String, Plot) {
    let key = members[0].label.varied.first().map(|(key, _)| key);
    let number = |cell: &CellOdds| match &cell.label.varied[..] {
        [(own, Value::Number(number))] if Some(own) == key => Some(f64::from(*number)),
        _ => None,
    };
    let (Some(key), Some(numbers)) = (key, members.iter().map(|cell| number(cell)).collect::<Option<Vec<f64>>>())
    else {
        let label =
            |cell: &CellOdds| if cell.label.name().is_empty() { varied(cell, 0) } else { cell.label.to_string() };
        let marks =
            members.iter().zip(answers).take(MOST_BARS).map(|(cell, answer)| mark(label(cell), answer)).collect();
        let title = format!("{} by {}", scale.title, key.map_or("variant", String::as_str));
        return (
            title,
            first_of(MOST_BARS, members.len(), &members[0].title),
            Plot::Bars { scale, marks, is_logarithmic: false },
        );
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
        format!("{} by {key}", scale.title),
        subtitle,
        Plot::Curves { x: Scale::amount(key), y: scale, curves, steps: false },
    )
}

fn heat_maps(members: &[&CellOdds]) -> Vec<Chart> {
    let chart = |(index, (name, cells)): (usize, (&String, &Vec<&CellOdds>))| {
        let (down, across, rows) = rows_of(cells);
        let mark = |cell: &&CellOdds| {
            let success = cell.odds.as_ref().ok().map(|odds| odds.success());
            let (value, figure) =
                success.map_or((f64::NAN, "–".into()), |chance| (chance.value, figures::short_percent(chance)));
            Mark { label: varied(cell, 0), value, figure, tone: Tone::Plain }
        };
        let rows = rows.map(|row| (varied(row[0], 1), row.iter().map(mark).collect())).collect();
        Chart {
            name: format!("sweep-{}", index + 1),
            title: format!("Success by {down} and {across}"),
            subtitle: if name.is_empty() { cells[0].title.clone() } else { format!("{name} · {}", cells[0].title) },
            plot: Plot::HeatMap { x: across.to_owned(), y: down.to_owned(), rows },
        }
    };
    planes(members).iter().take(MOST_MAPS).enumerate().map(chart).collect()
}
