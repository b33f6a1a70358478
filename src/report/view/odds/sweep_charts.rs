//! The charts of a scenario with several cells: curves for one varied number, heat maps for two keys, and otherwise bars.

use std::sync::Arc;

use indexmap::IndexMap;

use super::charts::LEAST_BARS;
use super::comparison::{figures_of, kind_of, planes, rows_of, varied};
use crate::analysis::{Answer, CellOdds, Odds};
use crate::games::Value;
use crate::report::chart::{Bars, Chart, Colour, Curve, Curves, Endings, HeatMap, Mark, Scale};
use crate::report::units::{key_in_words, label_in_words};
use crate::report::view::{scale_of, subject};
use crate::report::{Block, Document, figures};
use crate::terms::Kind;
use crate::words::{capitalised, counted, some_of};

const MOST_CHARTS: usize = 5;
const MOST_MAPS: usize = 24;
const MOST_BARS: usize = 30;

/// A chance that moves by less than this, or is never more, makes no chart.
const LEAST_CHANCE: f64 = 0.005;

/// Bars that differ by less than this share of the longest look alike.
const LEAST_DIFFERENCE: f64 = 0.1;

/// The charts that have something to show, with a note of any that there is no room for.
pub fn charts(members: &[&CellOdds], subtitle: &str) -> (Vec<Chart>, Document) {
    let mut note = Document::default();
    let charts = if members.iter().all(|cell| cell.label.varied.len() >= 2) {
        let mut maps = heat_maps(members, subtitle);
        if maps.len() > MOST_MAPS {
            let all = counted(maps.len(), "heat map");
            note.add(Block::Note(format!("These are the first {MOST_MAPS} of {all}. The tables have every result.")));
            maps.truncate(MOST_MAPS);
        }
        maps
    } else {
        let sweep = Sweep::new(members, subtitle);
        let charts = if sweep.numbers.is_some() { sweep.curves() } else { sweep.bars() };
        Chart::without_copies(charts).into_iter().take(MOST_CHARTS).collect()
    };
    if !charts.is_empty() && members.iter().any(|cell| cell.stands_in_for_best_play()) {
        note.note("The charts leave out the results for which best play is too big to find.");
    }
    (Chart::numbered("sweep", charts), note)
}

/// Results that differ in their variant, or in one key.
struct Sweep<'a> {
    members: &'a [&'a CellOdds],
    subtitle: &'a str,
    /// Each member's figures.
    figures: Vec<Vec<Answer>>,
    /// What they differ in, in words.
    key: String,
    /// Each member's value of the key, if they are all numbers.
    numbers: Option<Vec<f64>>,
}

fn value_of(answer: Option<&Answer>) -> Option<f64> {
    Some(answer?.estimate()?.value)
}

impl<'a> Sweep<'a> {
    fn new(members: &'a [&'a CellOdds], subtitle: &'a str) -> Self {
        let key = members[0].label.varied.first().map(|(key, _)| key);
        let number = |cell: &&CellOdds| match &cell.label.varied[..] {
            [(own, Value::Number(number))] if Some(own) == key => Some(f64::from(*number)),
            _ => None,
        };
        let mut figures = figures_of(members);
        for (_, own) in members.iter().zip(&mut figures).filter(|(cell, _)| cell.stands_in_for_best_play()) {
            own.clear();
        }
        Self {
            members,
            subtitle,
            figures,
            key: key.map_or("variant".into(), |key| key_in_words(key)),
            numbers: members.iter().map(number).collect(),
        }
    }

    /// One answer on each subject.
    fn subjects(&self) -> impl Iterator<Item = &Answer> {
        self.figures.iter().find(|answers| !answers.is_empty()).into_iter().flatten()
    }

    /// Each member's answer on the subject of this one.
    fn answers(&self, like: &Answer) -> impl Iterator<Item = Option<&Answer>> {
        self.figures.iter().map(|answers| answers.iter().find(|answer| answer.subject == like.subject))
    }

    /// The least and the greatest of those.
    fn ends(&self, like: &Answer) -> (f64, f64) {
        let values = self.answers(like).filter_map(value_of);
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
    }

    /// Whether the members differ on a subject by more than noise, and by enough to see.
    fn differ_on(&self, like: &Answer) -> bool {
        let (low, high) = self.ends(like);
        let least = if like.is_chance() { LEAST_CHANCE } else { 0.0 };
        let mut differences = self.members.iter().flat_map(|cell| &cell.differences);
        // Flawed results are compared outcome by outcome, so their total has no difference of its own.
        let is_real = kind_of(&like.subject) == Some(Kind::Flawed)
            || differences.any(|each| each.answer.subject == like.subject && each.has_moved());
        is_real && high - low > least.max(LEAST_DIFFERENCE * high.abs().max(low.abs()))
    }

    /// A curve for each crafter.
    fn curves_of(&self, like: &Answer) -> Vec<Curve> {
        let mut curves: IndexMap<String, Vec<(f64, Option<f64>)>> = IndexMap::new();
        for ((cell, answer), at) in self.members.iter().zip(self.answers(like)).zip(self.numbers.iter().flatten()) {
            curves.entry(cell.label.name()).or_default().push((*at, value_of(answer)));
        }
        curves.values_mut().for_each(|points| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        curves.into_iter().map(|(name, points)| Curve::new(name, points)).collect()
    }

    fn chart_of_curves(&self, what: &str, y: Scale, curves: Vec<Curve>) -> Option<Chart> {
        let plot = Curves::joined(Scale::amount(capitalised(&self.key)), y, curves);
        let title = format!("{what} by {}", self.key);
        (!plot.are_flat()).then(|| Chart::new("", title, self.subtitle, Arc::new(plot)))
    }

    /// Success, flawed results and disasters on one chart, if there is one crafter and more than success to show.
    fn curves_of_endings(&self) -> Option<Chart> {
        let mut curves = Vec::new();
        for like in self.subjects().filter(|like| self.ends(like).1 >= LEAST_CHANCE) {
            let Some(kind) = kind_of(&like.subject) else { continue };
            let [only] = <[Curve; 1]>::try_from(self.curves_of(like)).ok()?;
            curves.push(Curve { name: capitalised(kind.name()), colour: Some(Colour::Ending(kind)), ..only });
        }
        self.chart_of_curves("How it ends", Scale::chance("Chance"), Some(curves).filter(|curves| curves.len() > 1)?)
    }

    fn curves(&self) -> Vec<Chart> {
        if self.members.len() < LEAST_BARS {
            return self.bars();
        }
        let mut charts = Vec::from_iter(self.curves_of_endings());
        let has_endings = !charts.is_empty();
        for like in self.subjects().filter(|like| self.differ_on(like)) {
            let is_drawn = has_endings && kind_of(&like.subject).is_some();
            if !is_drawn {
                charts.extend(self.chart_of_curves(&subject(like), scale_of(like), self.curves_of(like)));
            }
        }
        charts
    }

    /// What a member's bar is called: the value alone, where the title names the key.
    fn name(cell: &CellOdds) -> String {
        if cell.label.name().is_empty() { capitalised(&varied(cell, 0)) } else { label_in_words(&cell.label) }
    }

    /// A divided bar for each member, unless that would be two bars of two parts, or bars that are all alike.
    fn bars_of_endings(&self) -> Option<Chart> {
        let shares = |cell: &&CellOdds| {
            let odds = cell.comparable()?;
            Some((Self::name(cell), Kind::ALL.map(|kind| odds.share_of(kind))))
        };
        let mut results: Vec<(String, [f64; 4])> = self.members.iter().filter_map(shares).collect();
        let kinds_seen = (0..Kind::ALL.len()).filter(|&kind| results.iter().any(|(_, own)| own[kind] >= LEAST_CHANCE));
        let has_three_kinds = kinds_seen.count() >= LEAST_BARS;
        let do_differ = self.subjects().any(|like| kind_of(&like.subject).is_some() && self.differ_on(like));
        if !(has_three_kinds || do_differ && results.len() >= LEAST_BARS) {
            return None;
        }
        let mut notes = Vec::new();
        if results.len() > MOST_BARS {
            notes.push(format!("These are the first {MOST_BARS} of {}.", results.len()));
            results.truncate(MOST_BARS);
        }
        let title = format!("How it ends by {}", self.key);
        Some(Chart::new("", title, self.subtitle, Arc::new(Endings { results, notes })))
    }

    fn bars(&self) -> Vec<Chart> {
        let mark = |(cell, answer): (&&CellOdds, Option<&Answer>)| Mark {
            label: Self::name(cell),
            value: value_of(answer).unwrap_or(f64::NAN),
            figure: match answer {
                Some(answer) => figures::bare_answer(answer),
                None if cell.stands_in_for_best_play() => "left out".into(),
                None => "not allowed".into(),
            },
            colour: Colour::PLAIN,
        };
        let chart = |like: &Answer| {
            let marks = self.members.iter().zip(self.answers(like)).map(mark).collect();
            let title = format!("{} by {}", subject(like), self.key);
            Chart::new("", title, self.subtitle, Arc::new(Bars::new(scale_of(like), marks).at_most(MOST_BARS, "first")))
        };
        // Three means say no more as bars than in the table above them.
        let are_many = self.members.len() > LEAST_BARS;
        let others =
            self.subjects().filter(|like| are_many && kind_of(&like.subject).is_none() && self.differ_on(like));
        self.bars_of_endings().into_iter().chain(others.map(chart)).collect()
    }
}

/// The headline figure of each cell of a plane, by row and then by column.
fn headlines(cells: &[&CellOdds], like: &Answer) -> Vec<Vec<Option<(f64, String)>>> {
    let cell = |cell: &&CellOdds| {
        let estimate = cell.comparable()?.figure(&like.subject)?.estimate()?;
        let figure =
            if like.is_chance() { figures::short_percent(estimate) } else { figures::plain_amount(estimate.value) };
        Some((estimate.value, figure))
    };
    rows_of(cells).2.map(|row| row.iter().map(cell).collect()).collect()
}

/// A map for each plane. Those that would be the same share one, and all have one scale of tints.
fn heat_maps(members: &[&CellOdds], subtitle: &str) -> Vec<Chart> {
    let Some(like) = members.iter().find_map(|cell| cell.odds.as_ref().ok()).map(Odds::headline) else {
        return Vec::new();
    };
    let mut maps: IndexMap<Vec<Option<String>>, (Vec<String>, HeatMap)> = IndexMap::new();
    for (name, cells) in planes(members) {
        let (down, across, rows) = rows_of(&cells);
        let rows: Vec<&[&CellOdds]> = rows.collect();
        let map = HeatMap {
            x_title: capitalised(&key_in_words(across)),
            y_title: capitalised(&key_in_words(down)),
            columns: rows[0].iter().map(|cell| varied(cell, 0)).collect(),
            rows: rows.iter().map(|row| varied(row[0], 1)).collect(),
            cells: headlines(&cells, &like),
            scale: scale_of(&like),
            also_spans: Vec::new(),
            notes: Vec::new(),
        };
        let shown = map.cells.iter().flatten().map(|cell| cell.as_ref().map(|(_, figure)| figure.clone()));
        let words = shown.chain(map.columns.iter().chain(&map.rows).cloned().map(Some)).collect();
        maps.entry(words).or_insert((Vec::new(), map)).0.push(name);
    }

    let values = || maps.values().flat_map(|(_, map)| map.cells.iter().flatten().flatten()).map(|(value, _)| *value);
    let highest = values().fold(f64::NEG_INFINITY, f64::max);
    let lowest = values().fold(f64::INFINITY, f64::min);
    if highest - lowest < LEAST_CHANCE {
        return Vec::new();
    }
    let chart = |(names, mut map): (Vec<String>, HeatMap)| {
        map.also_spans = vec![lowest, highest];
        if map.cells.iter().flatten().any(Option::is_none) {
            let is_any_left_out = members.iter().any(|cell| cell.stands_in_for_best_play());
            let or_else = if is_any_left_out { ", or is too big for best play" } else { "" };
            map.notes.push(format!("A blank is not allowed by the rules{or_else}."));
        }
        let axes = [&map.y_title, &map.x_title].map(|title| title.to_lowercase()).join(" and ");
        if names.len() > 1 {
            let others: Vec<String> = names[1..].iter().map(|name| format!("\"{name}\"")).collect();
            map.notes.push(format!("It is the same for {}.", some_of(&others, LEAST_BARS)));
        }
        let subtitle = match &*names[0] {
            "" => subtitle.to_owned(),
            name => format!("{} · {subtitle}", capitalised(name)),
        };
        Chart::new("", format!("{} by {axes}", subject(&like)), &subtitle, Arc::new(map))
    };
    maps.into_values().map(chart).collect()
}
