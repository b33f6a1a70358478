//! The charts and full tables of one cell's odds.

use super::card;
use crate::analysis::{MetricOdds, Odds};
use crate::procedure::{Kind, Role};
use crate::report::chart::{Chart, Curve, Mark, Plot, Scale};
use crate::report::{Block, Document, Grid, Tone, figures};
use crate::words::{capitalised, grouped, spoken};

const MOST_COLUMNS: usize = 11;
const MOST_OUTCOMES: usize = 24;
const MOST_ROWS: usize = 14;

/// Charts of the outcomes, of these metrics, and of potency against drain.
pub fn charts(odds: &Odds, metrics: &[&MetricOdds], subtitle: &str) -> Vec<Chart> {
    let chart = |name: &str, title: String, plot: Plot| Chart {
        name: name.to_owned(),
        title,
        subtitle: subtitle.to_owned(),
        plot,
    };
    let mut charts = vec![chart("outcomes", "How it ends".into(), outcomes(odds))];
    for (index, each) in metrics.iter().enumerate().filter(|(_, each)| !each.shown().is_empty()) {
        let name = each.metric.role.map_or_else(|| format!("metric-{}", index + 1), |role| role.name().to_owned());
        charts.push(match each.metric.role {
            Some(Role::Duration) => chart(
                &name,
                "How long it holds".to_owned() + if each.given_success.is_some() { ", if it works" } else { "" },
                survival(each),
            ),
            _ => chart(&name, card::title(each), columns(each)),
        });
    }
    charts.extend(
        heat_map(odds).map(|plot| chart("potency-drain", "Potency against drain, over all trials".into(), plot)),
    );
    charts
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
    let marks: Vec<Mark> = marks.collect();
    let is_logarithmic = marks.iter().any(|mark| mark.value > 0.0 && mark.value < 0.005);
    Plot::Bars {
        scale: Scale::chance(if is_logarithmic { "Chance, on a logarithmic scale" } else { "Chance" }),
        marks,
        is_logarithmic,
    }
}

fn columns(each: &MetricOdds) -> Plot {
    let marks = each.shown().bins(MOST_COLUMNS, 0.005).into_iter().map(|bin| Mark {
        label: figures::bin(&bin),
        value: bin.chance.value,
        figure: figures::short_percent(bin.chance),
        tone: Tone::Plain,
    });
    let mean = each.shown().mean().map(|mean| format!("; mean {}", figures::amount(mean)));
    Plot::Columns(figures::metric_title(&each.metric) + &mean.unwrap_or_default(), marks.collect())
}

/// The chance that it still holds after so long.
fn survival(each: &MetricOdds) -> Plot {
    let at_least = each.shown().at_least();
    let shown = at_least.iter().take_while(|(_, chance)| chance.value >= 0.002).count();
    let start = f64::from(at_least[0].0.min(0));
    let drop =
        |at: usize| (f64::from(at_least[at].0), Some(at_least.get(at + 1).map_or(0.0, |(_, chance)| chance.value)));
    let drops = (0..shown).rev().step_by(shown.div_ceil(400).max(1)).rev().map(drop);
    let mut points: Vec<_> = std::iter::once((start, Some(1.0))).chain(drops).collect();
    points.extend(points.last().map(|&(last, left)| (last + ((last - start) * 0.05).max(0.5), left)));
    let meaning = each.metric.zero_means.filter(|_| each.shown().only_value() == Some(0));
    let x = Scale::amount(meaning.map_or_else(|| figures::metric_title(&each.metric), capitalised));
    Plot::Curves {
        x,
        y: Scale::chance("Chance that it lasts longer"),
        curves: vec![Curve { name: String::new(), points }],
        steps: true,
    }
}

fn heat_map(odds: &Odds) -> Option<Plot> {
    let pairs = odds.pairs.as_ref().filter(|pairs| pairs.potency.len() > 1 && pairs.drain.len() > 1)?;
    let row = |(drain, chances): (&crate::analysis::Bin, &Vec<crate::analysis::Estimate>)| {
        let marks = pairs.potency.iter().zip(chances).map(|(potency, chance)| Mark {
            label: figures::bin(potency),
            value: if chance.value > 0.0 { chance.value } else { f64::NAN },
            figure: if chance.value > 0.0 { figures::short_percent(*chance) } else { String::new() },
            tone: Tone::Plain,
        });
        (figures::bin(drain), marks.collect())
    };
    let [x, y] =
        [Role::Potency, Role::Drain].map(|role| odds.role(role).map(|each| figures::metric_title(&each.metric)));
    Some(Plot::HeatMap { x: x?, y: y?, rows: pairs.drain.iter().zip(&pairs.chances).map(row).collect() })
}

/// For each metric with a chart, the chance of each value and of at least that.
pub fn at_least_tables(odds: &Odds) -> Document {
    let mut document = Document::default();
    for each in card::varying(odds) {
        let mut grid = Grid::default().figures([card::title(each), "Chance".into(), "At least".into()]);
        for bin in each.shown().bins(MOST_ROWS, 0.001) {
            let at_least = each.shown().chance(|value| value >= bin.low).map(figures::percent);
            grid.row([figures::bin(&bin), figures::percent(bin.chance), at_least.unwrap_or_default()]);
        }
        document.add(Block::Table(grid));
    }
    document
}

/// Every metric in a line.
pub fn all_metrics(odds: &Odds) -> Document {
    let mut grid = Grid::new(["Metric"]).figures(["Mean", "Median", "90th percentile"]).words(["Meaning"]);
    for each in &odds.metrics {
        let of = each.shown();
        let mean = of.only_value().map(grouped).or(of.mean().map(figures::amount));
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
