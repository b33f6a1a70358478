//! A result in one row, and the games side by side.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::{CellOdds, Estimate, Odds};
use crate::procedure::{Kind, Role};
use crate::report::chart::{Chart, Curve, Mark, Plot, Scale};
use crate::report::{Block, Document, Grid, Text, Tone, figures, units};
use crate::words::{capitalised, listed, spoken};

/// A scenario with more results than this is stood for by its worst and its best.
const MOST_EACH: usize = 4;

/// The most rows that are put side by side.
const MOST_ROWS: usize = 30;

#[derive(Debug, Clone)]
pub struct Glance {
    pub game: String,
    pub title: String,
    pub label: String,
    /// The variant that it is, if nothing else tells it from the others of its scenario.
    rung: Option<String>,
    is_series: bool,
    /// The chance of each kind of ending.
    kinds: [f64; 4],
    pub success: String,
    pub disaster: f64,
    /// What the likeliest disaster means.
    pub worst: String,
    /// The median time, drain and duration.
    pub typical: [String; 3],
    hours_to_an_item: Option<f64>,
}

fn typical(odds: &Odds, role: Role) -> Option<String> {
    let each = odds.role(role)?;
    let median = each.shown().percentile(0.5)?.value;
    let is_none = median == 0.0 && (each.metric.zero_means.is_some() || role == Role::Drain);
    Some(if is_none {
        if role == Role::Drain { "none" } else { "" }.into()
    } else {
        units::amount(median, &each.metric)
    })
}

impl Glance {
    pub fn of(cell: &CellOdds) -> Option<Self> {
        let (odds, attempt) = (cell.odds.as_ref().ok()?, cell.attempt_declared());
        let worst = odds
            .failures()
            .into_iter()
            .find(|each| each.outcome.kind == Kind::Disaster)
            .filter(|_| odds.series.is_none());
        Some(Self {
            game: attempt.game().map_or_else(|| capitalised(&spoken(&attempt.name)), |game| game.title.into()),
            title: cell.title.chars().take(120).collect(),
            label: units::label_in_words(&cell.label).chars().take(80).collect(),
            rung: cell.label.variant.clone().filter(|_| cell.label.varied.is_empty() && cell.label.character.is_none()),
            is_series: odds.series.is_some(),
            kinds: Kind::ALL.map(|kind| odds.share_of(kind)),
            success: odds.items_made().and_then(|made| made.all.mean()).map_or_else(
                || {
                    if odds.success() == Estimate::exact(1.0) {
                        "always".into()
                    } else {
                        figures::short_percent(odds.success())
                    }
                },
                |mean| format!("{} items", figures::plain_amount(mean.value)),
            ),
            disaster: cell.disaster(),
            worst: worst
                .map_or(if odds.series.is_some() { "That is at any point in the series." } else { "" }, |each| {
                    &each.outcome.meaning
                })
                .chars()
                .take(200)
                .collect(),
            typical: [Role::Time, Role::Drain, Role::Duration].map(|role| typical(odds, role).unwrap_or_default()),
            hours_to_an_item: odds.hours_to_an_item(),
        })
    }

    /// The results that stand for a scenario.
    pub fn of_scenario(members: &[&CellOdds]) -> Vec<Self> {
        let allowed: Vec<&CellOdds> = members.iter().copied().filter(|cell| cell.odds.is_ok()).collect();
        if allowed.len() <= MOST_EACH {
            return allowed.into_iter().filter_map(Self::of).collect();
        }
        let success = |cell: &CellOdds| cell.odds.as_ref().map_or(0.0, |odds| odds.success().value);
        let order = |a: &&&CellOdds, b: &&&CellOdds| success(a).total_cmp(&success(b));
        [allowed.iter().min_by(order), allowed.iter().max_by(order)]
            .into_iter()
            .filter_map(|cell| Self::of(cell?))
            .collect()
    }

    pub fn bar(&self) -> Text {
        Text::split(self.kinds)
    }

    pub fn disaster_figure(&self) -> Text {
        match self.disaster {
            0.0 => Text::toned("none", Tone::Faint),
            chance => Text::toned(figures::rough_percent(chance), if chance >= 0.05 { Tone::Bad } else { Tone::Plain }),
        }
    }
}

/// The scenarios of the most games that have the same variants, such as Novice, Adept and Master: one of each game.
fn ladder<'a>(scenarios: &[&'a [Glance]]) -> Vec<&'a [Glance]> {
    let mut ladders: IndexMap<Vec<&String>, IndexMap<&str, &[Glance]>> = IndexMap::new();
    for &glances in scenarios.iter().filter(|glances| glances.len() > 1) {
        if let Some(rungs) = glances.iter().map(|glance| glance.rung.as_ref()).collect() {
            ladders.entry(rungs).or_default().entry(&glances[0].game).or_insert(glances);
        }
    }
    let longest = ladders.into_values().rev().max_by_key(IndexMap::len).filter(|games| games.len() > 1);
    longest.into_iter().flat_map(IndexMap::into_values).collect()
}

fn charts(rows: &[&Glance], ladder: &[&[Glance]]) -> Vec<Chart> {
    let point = |glance: &&Glance| {
        let label = if ladder.is_empty() { glance.title.clone() } else { glance.game.clone() };
        Some((
            glance.hours_to_an_item?.log10(),
            Mark { label, value: glance.disaster, figure: figures::rough_percent(glance.disaster), tone: Tone::Plain },
        ))
    };
    let middle: Vec<&Glance> = ladder.iter().map(|glances| &glances[glances.len() / 2]).collect();
    let points: Vec<_> = if ladder.is_empty() { rows } else { &middle }.iter().filter_map(point).collect();
    let risk = (points.len() > 1).then(|| Chart {
        name: "risk-and-time".into(),
        title: "Risk against time to a working item".into(),
        subtitle: middle
            .first()
            .map_or("Each scenario".into(), |glance| format!("For the {} of each game", glance.label)),
        plot: Plot::Scatter {
            x: Scale::time("Time to a working item, on a scale of multiples"),
            y: Scale::chance("Chance of disaster in one try"),
            points,
        },
    });
    let curve = |glances: &&[Glance]| Curve {
        name: glances[0].game.clone(),
        points: (0..).map(f64::from).zip(glances.iter().map(|glance| Some(glance.kinds[0]))).collect(),
    };
    let growth = ladder.first().map(|glances| Chart {
        name: "growth".into(),
        title: format!("Success from {} to {}", glances[0].label, glances[glances.len() - 1].label),
        subtitle: "One scenario of each game".into(),
        plot: Plot::Curves {
            x: Scale::named(glances.iter().map(|glance| glance.label.clone())),
            y: Scale::chance("Success"),
            curves: ladder.iter().map(curve).collect(),
            steps: false,
        },
    });
    risk.into_iter().chain(growth).collect()
}

/// Single attempts of several games, given the results that stand for each scenario. Of one game there is nothing.
pub fn side_by_side(scenarios: &[&[Glance]]) -> Document {
    let singles: Vec<&[Glance]> =
        scenarios.iter().copied().filter(|glances| glances.first().is_some_and(|glance| !glance.is_series)).collect();
    let (ladder, mut document) = (ladder(&singles), Document::default());
    let games: IndexSet<&str> = singles.iter().map(|glances| &*glances[0].game).collect();
    if games.len() < 2 {
        return document;
    }
    let of_game = |game: &&str| {
        singles
            .iter()
            .filter(|glances| glances[0].game == *game)
            .take((MOST_ROWS / games.len()).max(1))
            .map(|glances| &glances[0])
            .collect::<Vec<_>>()
    };
    let rows: Vec<&Glance> = if ladder.is_empty() {
        games.iter().flat_map(of_game).take(MOST_ROWS).collect()
    } else {
        ladder.iter().copied().flatten().collect()
    };
    let mut grid = Grid::new(["Game", "Item"]).figures(["Success", "Disaster", "Time to a working item"]);
    for (at, glance) in rows.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| rows[at]);
        let game = if before.is_some_and(|before| before.game == glance.game) { "" } else { &glance.game };
        let item = match before.is_some_and(|before| before.title == glance.title) {
            true => format!("… {}", glance.label),
            false => [&*glance.title, &glance.label]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" · "),
        };
        let time = glance.hours_to_an_item.map_or("–".into(), |hours| units::span(hours * 60.0));
        grid.row([game.into(), item.into(), glance.success.clone().into(), glance.disaster_figure(), time.into()]);
    }
    document.heading(2, "The games side by side");
    document.add(Block::Charts(charts(&rows, &ladder)));
    document.add(Block::Table(grid));
    let timeless: IndexSet<&str> =
        rows.iter().filter(|glance| glance.hours_to_an_item.is_none()).map(|glance| &*glance.title).take(3).collect();
    let timeless = if timeless.is_empty() {
        String::new()
    } else {
        format!(
            " A dash, as for {}, is work that never succeeds or isn't timed by a clock.",
            listed(timeless.iter().map(|title| format!("\"{title}\"")), "and")
        )
    };
    document.note(format!(
        "Time to a working item counts the failed tries before it, with a day as 24 hours.{timeless} The items are not \
         equally strong, a disaster is worse in some games than in others, and potency and drain are in each game's own \
         units, so those can't be compared."
    ));
    document
}
