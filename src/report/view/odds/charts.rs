//! The charts and full tables of one cell's odds.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::card;
use crate::analysis::{Bin, Distribution, MetricOdds, Odds, OutcomeOdds};
use crate::report::chart::{Bars, Chart, Colour, Columns, Curve, Curves, HeatMap, Mark, Plot, Scale};
use crate::report::{Block, Document, Grid, figures, units};
use crate::terms::{Kind, Role};
use crate::words::{capitalised, grouped, spoken};

/// Fewer bars than this say no more than a sentence does.
pub const LEAST_BARS: usize = 3;

const MOST_OUTCOMES: usize = 24;
const MOST_OVERLAID: usize = 4;

/// A histogram has as many columns as have room for their words, within this range.
const COLUMNS: std::ops::RangeInclusive<usize> = 7..=11;

/// A histogram may gather tails of this chance into its end columns.
const THIN_TAIL: f64 = 0.005;

/// A chance under this can't be seen in a chart.
const UNSEEN: f64 = 0.001;

/// A curve of the chance of at least so much stops below this chance, and has no steps that are smaller.
const LEAST_STEP: f64 = 0.004;

/// Whether a metric's chart would be no more than two bars.
fn says_nothing(each: &MetricOdds) -> bool {
    let mut chances: Vec<f64> = each.shown().chances().map(|(_, chance)| chance.value).collect();
    chances.sort_by(|a, b| b.total_cmp(a));
    chances.iter().skip(LEAST_BARS - 1).sum::<f64>() < THIN_TAIL
}

/// Charts of the outcomes, of these metrics, and of potency against drain, where each has something to show.
pub fn charts(odds: &Odds, metrics: &[&MetricOdds], subtitle: &str) -> Vec<Chart> {
    let mut charts = Vec::new();
    charts.extend(outcomes(odds).map(|bars| Chart::new("outcomes", "How it ends", subtitle, Arc::new(bars))));
    for (index, each) in metrics.iter().enumerate().filter(|(_, each)| !says_nothing(each)) {
        let name = each.metric.role.map_or_else(|| format!("metric-{}", index + 1), |role| role.name().to_owned());
        charts.push(if each.metric.role == Some(Role::Duration) {
            let title = card::qualified("How long it holds".into(), each);
            Chart::new(name, title, subtitle, Arc::new(at_least(each, &[(String::new(), each.shown())])))
        } else {
            let mean = each.shown().mean().map(|mean| format!("Mean {} · ", figures::mean_of(mean, &each.metric)));
            Chart::new(name, card::title(each), &(mean.unwrap_or_default() + subtitle), histogram(each))
        });
    }
    charts.extend(potency_against_drain(odds, subtitle));
    Chart::without_copies(charts)
}

/// For each metric that varies, the distributions of some named results on one chart.
pub fn overlaid(named: &[(String, &Odds)], subtitle: &str) -> Vec<Chart> {
    let is_telling = |like: &&MetricOdds| {
        named.iter().any(|(_, odds)| odds.metric(&like.metric.name).is_some_and(|each| !says_nothing(each)))
    };
    let chart = |like: &MetricOdds| {
        let all = named.iter().filter_map(|(name, odds)| Some((name.clone(), odds.metric(&like.metric.name)?.shown())));
        let all: Vec<_> = all.filter(|(_, of)| !of.is_empty()).collect();
        Chart::new("", card::title(like), subtitle, Arc::new(at_least(like, &all)))
    };
    let charts = Chart::without_copies(card::varying_in_any(named).into_iter().filter(is_telling).map(chart));
    Chart::numbered("overlaid", charts.into_iter().take(MOST_OVERLAID))
}

/// Success is the headline's figure, with each special way to succeed as a part of it.
fn outcomes(odds: &Odds) -> Option<Bars> {
    let success = Mark {
        label: "Success".into(),
        value: odds.success().value,
        figure: figures::bare_percent(odds.success()),
        colour: Colour::Ending(Kind::Success),
    };
    let mark = |each: &OutcomeOdds| {
        let name = spoken(&each.outcome.name);
        let label = match each.outcome.kind {
            Kind::Success => format!("of which {name}"),
            kind if kind == Kind::Failure || kind.name() == name => capitalised(&name),
            kind => format!("{} ({})", capitalised(&name), kind.name()),
        };
        let figure = figures::bare_percent(each.chance);
        Mark { label, value: each.chance.value, figure, colour: Colour::Ending(each.outcome.kind) }
    };
    let mut others = odds.failures();
    others.sort_by_key(|each| each.outcome.kind != Kind::Success);
    let marks: Vec<Mark> = std::iter::once(success).chain(others.iter().map(mark)).collect();
    let bars = marks.iter().filter(|mark| mark.value > 0.0).count();
    (bars >= LEAST_BARS).then(|| Bars::new(Scale::chance("Chance"), marks).at_most(MOST_OUTCOMES, "first"))
}

/// At most so many bins, of which neither end is too thin to see.
fn visible_bins(of: &Distribution, most: usize) -> Vec<Bin> {
    let joined = |low: &Bin, high: &Bin, tails| {
        let chance = of.chance(|value| (low.low..=high.high).contains(&value)).unwrap_or(low.chance);
        Bin { low: low.low, high: high.high, tails, chance }
    };
    let mut bins = of.bins(most, THIN_TAIL);
    while let [_, _, .., before, last] = bins[..]
        && last.chance.value < UNSEEN
    {
        bins.splice(bins.len() - 2.., [joined(&before, &last, (false, true))]);
    }
    while let [first, second, _, _, ..] = bins[..]
        && first.chance.value < UNSEEN
    {
        bins.splice(..2, [joined(&first, &second, (true, false))]);
    }
    bins
}

/// Whether the bins are runs of values, and not single ones.
fn are_spans(bins: &[Bin]) -> bool {
    bins.iter().any(|bin| bin.low < bin.high && bin.tails == (false, false))
}

fn are_evenly_spaced(bins: &[Bin]) -> bool {
    let place = |bin: &Bin| i64::from(if bin.tails.0 { bin.high } else { bin.low });
    let gaps: BTreeSet<i64> = bins.windows(2).map(|pair| place(&pair[1]) - place(&pair[0])).collect();
    are_spans(bins) || gaps.len() == 1
}

/// Columns where they can stand as on a number line, each with room for its words, and otherwise a list of bars.
fn histogram(each: &MetricOdds) -> Arc<dyn Plot> {
    let marks = |bins: &[Bin]| -> Vec<Mark> {
        let mark = |bin: &Bin| Mark {
            label: units::bin(bin, each),
            value: bin.chance.value,
            figure: figures::short_percent(bin.chance),
            colour: Colour::PLAIN,
        };
        bins.iter().map(mark).collect()
    };
    let title = units::title(each);
    let finest = visible_bins(each.shown(), *COLUMNS.end());
    for most in COLUMNS.rev().filter(|_| are_evenly_spaced(&finest)) {
        let bins = visible_bins(each.shown(), most);
        if are_spans(&bins) && !are_spans(&finest) {
            break;
        }
        if let Some(columns) = Columns::if_they_fit(&title, marks(&bins)) {
            return Arc::new(columns);
        }
    }
    Arc::new(Bars::new(Scale::chance("Chance"), marks(&finest)).of(&title))
}

/// The values at which any of these chances of at least so much takes a step that can be seen.
fn steps(tails: &[Vec<(i32, f64)>]) -> BTreeSet<i32> {
    let mut values = BTreeSet::new();
    for tail in tails {
        let mut level = f64::INFINITY;
        for (at, &(value, chance)) in tail.iter().enumerate().take_while(|(_, (_, chance))| *chance >= LEAST_STEP) {
            let after = tail.get(at + 1).map_or(0.0, |(_, next)| *next);
            if level - after >= LEAST_STEP || after < LEAST_STEP {
                values.insert(value);
                level = after.min(chance);
            }
        }
    }
    values
}

/// A curve for each named distribution. All are given at the same values, so that equal ones are seen to be equal.
fn at_least(like: &MetricOdds, named: &[(String, &Distribution)]) -> Curves {
    let tail_of = |of: &Distribution| of.at_least().into_iter().map(|(value, chance)| (value, chance.value)).collect();
    let tails: Vec<Vec<(i32, f64)>> = named.iter().map(|(_, of)| tail_of(of)).collect();
    let values = steps(&tails);
    let (title, unit) = units::axis(like);
    let curve = |((name, _), tail): (&(String, &Distribution), &Vec<(i32, f64)>)| {
        let chance_at = |value: i32| tail.get(tail.partition_point(|(own, _)| *own < value)).map_or(0.0, |own| own.1);
        Curve::new(name, values.iter().map(|&value| (f64::from(value) / unit, Some(chance_at(value)))).collect())
    };
    let curves = named.iter().zip(&tails).map(curve).collect();

    let is_duration = like.metric.role == Some(Role::Duration);
    let x = Scale::amount(title);
    let y = Scale::chance(if is_duration { "Chance of at least this long" } else { "Chance of at least this much" });
    // Steps that drop at the same values hide each other, and where no value is skipped nothing lies between points.
    let are_consecutive = values.iter().zip(values.iter().skip(1)).all(|(value, next)| value + 1 == *next);
    if named.len() > 1 && are_consecutive { Curves::joined(x, y, curves) } else { Curves::steps(x, y, curves) }
}

fn potency_against_drain(odds: &Odds, subtitle: &str) -> Option<Chart> {
    let pairs = odds.pairs.as_ref()?;
    let (across, up) = odds.role(Role::Potency).zip(odds.role(Role::Drain))?;
    let places = (0..pairs.drain.len()).flat_map(|row| (0..pairs.potency.len()).map(move |column| (row, column)));
    let seen: Vec<(usize, usize)> =
        places.filter(|&(row, column)| pairs.chances[row][column].value >= UNSEEN).collect();
    let rows = seen.iter().map(|(row, _)| *row).min()?..=seen.iter().map(|(row, _)| *row).max()?;
    let columns = seen.iter().map(|(_, column)| *column).min()?..=seen.iter().map(|(_, column)| *column).max()?;

    // One that is empty outside a row and a column says only what the two distributions do.
    let is_a_cross_at = |row: usize, column: usize| seen.iter().all(|other| other.0 == row || other.1 == column);
    let is_a_cross = rows.clone().any(|row| columns.clone().any(|column| is_a_cross_at(row, column)));
    if is_a_cross || rows.clone().count().min(columns.clone().count()) < LEAST_BARS {
        return None;
    }

    let cell = |row: usize, column: usize| {
        let chance = pairs.chances[row][column];
        (chance.value >= UNSEEN).then(|| (chance.value, figures::short_percent(chance)))
    };
    let has_blanks = seen.len() < rows.clone().count() * columns.clone().count();
    let map = HeatMap {
        x_title: units::title(across),
        y_title: units::title(up),
        columns: columns.clone().map(|column| units::bin(&pairs.potency[column], across)).collect(),
        rows: rows.clone().map(|row| units::bin(&pairs.drain[row], up)).collect(),
        cells: rows.map(|row| columns.clone().map(|column| cell(row, column)).collect()).collect(),
        scale: Scale::chance("Chance"),
        also_spans: vec![0.0],
        notes: has_blanks
            .then(|| format!("A blank is a chance under {}.", figures::share(UNSEEN)))
            .into_iter()
            .collect(),
    };
    let title = format!("{} against {}", capitalised(&spoken(&across.metric.name)), spoken(&up.metric.name));
    Some(Chart::new("potency-drain", title, &format!("In all tries · {subtitle}"), Arc::new(map)))
}

/// Every metric in a line.
pub fn all_metrics(odds: &Odds) -> Document {
    let mut grid = Grid::new(["Metric"]).figures(["Mean", "Median", "90th percentile"]).words(["Meaning"]);
    for each in &odds.metrics {
        let of = each.shown();
        let mean = of.mean().map(|mean| of.only_value().map_or_else(|| figures::mean_of(mean, &each.metric), grouped));
        let [median, bad] = [0.5, 0.9].map(|share| of.percentile(share).map(figures::percentile).unwrap_or_default());
        grid.row([
            card::title(each),
            mean.unwrap_or_else(|| "undefined".into()),
            median,
            bad,
            units::unquoted(&each.metric.help),
        ]);
    }
    Document(vec![Block::Table(grid)])
}
