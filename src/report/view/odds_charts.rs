//! The charts and full tables of one cell's odds.

use super::card;
use crate::analysis::{Distribution, MetricOdds, Odds};
use crate::procedure::{Kind, Role};
use crate::report::chart::{Chart, Curve, Mark, Plot, Scale};
use crate::report::{Block, Document, Grid, Tone, figures, units};
use crate::words::{capitalised, grouped, spoken};

const MOST_COLUMNS: usize = 11;
const MOST_OUTCOMES: usize = 24;

/// Whether a metric's chart would say nothing new: it has next to one value, or only tells one ending from the rest.
fn says_nothing(odds: &Odds, each: &MetricOdds) -> bool {
    let chances: Vec<f64> = each.shown().chances().map(|(_, chance)| chance.value).collect();
    let is_an_ending = |chance: &f64| odds.outcomes.iter().any(|odds| (odds.chance.value - chance).abs() < 1e-9);
    chances.len() < 2
        || chances.iter().any(|&chance| chance > 0.995)
        || chances.len() == 2 && chances.iter().any(is_an_ending)
}

/// Charts of the outcomes if there are at least so many, of these metrics, and of potency against drain.
pub fn charts(odds: &Odds, metrics: &[&MetricOdds], subtitle: &str, least_outcomes: usize) -> Vec<Chart> {
    let chart = |name: &str, title: String, plot: Plot| Chart {
        name: name.to_owned(),
        title,
        subtitle: subtitle.to_owned(),
        plot,
    };
    let mut charts = Vec::from_iter(
        (odds.failures().len() + 1 >= least_outcomes).then(|| chart("outcomes", "How it ends".into(), outcomes(odds))),
    );
    for (index, each) in metrics.iter().enumerate().filter(|(_, each)| !says_nothing(odds, each)) {
        let name = each.metric.role.map_or_else(|| format!("metric-{}", index + 1), |role| role.name().to_owned());
        charts.push(match each.metric.role {
            Some(Role::Duration) => chart(
                &name,
                card::qualified("How long it holds".into(), each),
                at_least(each, vec![at_least_curve(String::new(), each.shown())]),
            ),
            _ => chart(&name, card::title(each), columns(each)),
        });
    }
    charts.extend(heat_map(odds).map(|(title, plot)| chart("potency-drain", title, plot)));
    charts
}

/// For each metric that varies, the distributions of some named results on one chart.
pub fn overlaid(named: &[(String, &Odds)], title: &str) -> Vec<Chart> {
    let is_telling = |like: &&MetricOdds| {
        named.iter().any(|(_, odds)| odds.metric(&like.metric.name).is_some_and(|each| !says_nothing(odds, each)))
    };
    let chart = |(index, like): (usize, &MetricOdds)| {
        let all = named
            .iter()
            .filter_map(|(name, odds)| Some((name.clone(), odds.metric(&like.metric.name)?.shown())))
            .filter(|(_, of)| !of.is_empty());
        let plot = at_least(like, all.map(|(name, of)| at_least_curve(name, of)).collect());
        Chart {
            name: format!("overlaid-{}", index + 1),
            title: card::qualified(units::metric_title(&like.metric), like),
            subtitle: title.to_owned(),
            plot,
        }
    };
    card::varying_in_any(named).into_iter().filter(is_telling).take(4).enumerate().map(chart).collect()
}

fn outcomes(odds: &Odds) -> Plot {
    let all = std::iter::once(&odds.outcomes[0]).chain(odds.failures()).take(MOST_OUTCOMES);
    let marks = all.map(|each| {
        let kind = if matches!(each.outcome.kind, Kind::Flawed | Kind::Disaster) {
            format!(" ({})", each.outcome.kind.name())
        } else {
            String::new()
        };
        let label = capitalised(&spoken(&each.outcome.name)) + &kind;
        Mark {
            label,
            value: each.chance.value,
            figure: figures::bare_percent(each.chance),
            tone: each.outcome.kind.into(),
        }
    });
    Plot::Bars { scale: Scale::chance("Chance"), marks: marks.collect() }
}

fn columns(each: &MetricOdds) -> Plot {
    let bins = each.shown().bins(MOST_COLUMNS, 0.005);
    let marks = bins.iter().map(|bin| {
        let at = if bin.tails.0 { bin.high } else { bin.low };
        (
            f64::from(at),
            Mark {
                label: units::bin(bin, each),
                value: bin.chance.value,
                figure: figures::short_percent(bin.chance),
                tone: Tone::Plain,
            },
        )
    });
    let mut marks: Vec<(f64, Mark)> = marks.collect();
    // Spans of one width stand evenly, whatever their tails take in.
    if bins.iter().any(|bin| bin.low < bin.high && bin.tails == (false, false)) {
        marks.iter_mut().zip(0..).for_each(|((at, _), place)| *at = f64::from(place));
    }
    let mean = each.shown().mean().map(|mean| format!("; mean {}", figures::mean_of(mean, &each.metric)));
    Plot::Columns(units::title(each) + &mean.unwrap_or_default(), marks)
}

/// Each value with the chance of at least that, as far as the chance can be seen.
fn at_least_curve(name: String, of: &Distribution) -> Curve {
    let all = of.at_least();
    let shown = all.iter().take_while(|(_, chance)| chance.value >= 0.002).count();
    let points = all[..shown]
        .iter()
        .step_by(shown.div_ceil(200).max(1))
        .map(|(value, chance)| (f64::from(*value), Some(chance.value)));
    Curve { name, points: points.collect() }
}

fn at_least(like: &MetricOdds, curves: Vec<Curve>) -> Plot {
    let y = Scale::chance(if like.metric.role == Some(Role::Duration) {
        "Chance that it lasts at least this long"
    } else {
        "Chance of at least this much"
    });
    Plot::Curves { x: Scale::amount(units::metric_title(&like.metric)), y, curves, steps: true }
}

fn heat_map(odds: &Odds) -> Option<(String, Plot)> {
    let pairs = odds.pairs.as_ref().filter(|pairs| pairs.potency.len() > 1 && pairs.drain.len() > 1)?;
    // One that is empty outside a row and a column says only what the two distributions do.
    let is_seen = |(row, column): (usize, usize)| pairs.chances[row][column].value >= 0.001;
    let places = || (0..pairs.drain.len()).flat_map(|row| (0..pairs.potency.len()).map(move |column| (row, column)));
    if places().any(|(row, column)| places().all(|other| other.0 == row || other.1 == column || !is_seen(other))) {
        return None;
    }
    let (across, up) = odds.role(Role::Potency).zip(odds.role(Role::Drain))?;
    let row = |(drain, chances): (&crate::analysis::Bin, &Vec<crate::analysis::Estimate>)| {
        let marks = pairs.potency.iter().zip(chances).map(|(potency, chance)| Mark {
            label: units::bin(potency, across),
            value: if chance.value > 0.0 { chance.value } else { f64::NAN },
            figure: if chance.value > 0.0 { figures::short_percent(*chance) } else { String::new() },
            tone: Tone::Plain,
        });
        (units::bin(drain, up), marks.collect())
    };
    let title =
        format!("{} against {}, in all tries", capitalised(&spoken(&across.metric.name)), spoken(&up.metric.name));
    let rows = pairs.drain.iter().zip(&pairs.chances).map(row).collect();
    Some((title, Plot::HeatMap { x: units::title(across), y: units::title(up), rows, is_whole: false }))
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
            each.metric.help.replace('`', ""),
        ]);
    }
    Document(vec![Block::Table(grid)])
}
