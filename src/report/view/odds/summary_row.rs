//! A result in one row.

use super::chosen;
use super::comparison::marked;
use crate::analysis::{CellOdds, Estimate, Odds};
use crate::games::Attempt;
use crate::report::{Text, Tone, figures, units};
use crate::terms::{Kind, Role};
use crate::words::{capitalised, measured, shortened, spoken};

/// A scenario with more results than this is stood for by its extremes.
const MOST_EACH: usize = 4;

/// The most letters of a title or a label, and of what an outcome means.
pub const LONGEST_NAME: usize = 120;
const LONGEST_MEANING: usize = 200;

/// A disaster needs attention from this many points up, which is 1 in 20.
const NOTABLE_POINTS: f64 = 5.0;

/// Whether a disaster needs attention. It goes by the figure as it is shown, so that the words never contradict that.
pub fn is_notable(disaster: f64) -> bool {
    figures::whole_points(disaster) >= NOTABLE_POINTS
}

/// The title of an attempt's game.
pub fn game_of(attempt: &Attempt) -> String {
    attempt.game().map_or_else(|| capitalised(&spoken(&attempt.name)), |game| game.title.into())
}

#[derive(Debug, Clone)]
pub struct Glance {
    pub game: String,
    pub title: String,
    pub label: String,
    /// The variant that it is, if nothing else tells it from the others of its scenario.
    pub rung: Option<String>,
    pub is_series: bool,
    /// The chance of each kind of ending.
    kinds: [f64; 4],
    pub success: String,
    /// The chance of success, or the items to expect from a series with no goal.
    headline: f64,
    pub disaster: f64,
    /// Whether the rules allow a disaster, which a simulation may have missed.
    can_be_a_disaster: bool,
    /// What the likeliest disaster means.
    pub worst: String,
    /// The median time, drain and duration.
    pub typical: [String; 3],
    pub hours_to_an_item: Option<f64>,
}

fn typical(odds: &Odds, role: Role) -> Option<String> {
    let each = odds.role(role)?;
    let median = each.shown().percentile(0.5)?.value;
    match role {
        Role::Drain if median == 0.0 => Some("none".into()),
        _ if median == 0.0 && each.metric.zero_means.is_some() => None,
        _ => Some(units::amount(median, &each.metric)),
    }
}

fn headline(odds: &Odds) -> f64 {
    odds.headline().estimate().map_or(0.0, |estimate| estimate.value)
}

fn success(odds: &Odds) -> String {
    match odds.items_made() {
        Some(_) => measured(&figures::plain_amount(headline(odds)), "items"),
        None if odds.success() == Estimate::exact(1.0) => "always".into(),
        None => figures::short_percent(odds.success()),
    }
}

/// The results with the likeliest disaster, the least success and the most, each once and in their own order.
fn extremes<T>(all: &[T], disaster: impl Fn(&T) -> f64, headline: impl Fn(&T) -> f64) -> Vec<&T> {
    let first_with_most = |size: &dyn Fn(&T) -> f64| {
        (0..all.len()).reduce(|best, at| if size(&all[at]) > size(&all[best]) { at } else { best })
    };
    let riskiest = first_with_most(&disaster).filter(|&at| disaster(&all[at]) > 0.0);
    let wanted = [riskiest, first_with_most(&|each| -headline(each)), first_with_most(&headline)];
    all.iter().enumerate().filter(|(at, _)| wanted.contains(&Some(*at))).map(|(_, each)| each).collect()
}

impl Glance {
    fn of(cell: &CellOdds, odds: &Odds) -> Self {
        let disasters: Vec<_> =
            odds.failures().into_iter().filter(|each| each.outcome.kind == Kind::Disaster).collect();
        let worst = match &disasters[..] {
            [likeliest, ..] if odds.series.is_none() && !likeliest.outcome.meaning.is_empty() => {
                let meaning = shortened(&units::unquoted(&likeliest.outcome.meaning), LONGEST_MEANING);
                if disasters.len() > 1 { format!("The likeliest: {meaning}") } else { meaning }
            }
            _ => String::new(),
        };
        let mut label = units::label_in_words(&cell.label);
        let rows = chosen::rows(cell);
        if !rows.is_empty() {
            label += &format!("{}with {}", if label.is_empty() { "" } else { ", " }, chosen::in_words(&rows));
        }
        Self {
            game: game_of(cell.attempt_declared()),
            title: shortened(&cell.title, LONGEST_NAME),
            label: marked(cell, shortened(&label, LONGEST_NAME)).trim_start().to_owned(),
            rung: cell.label.variant.clone().filter(|_| cell.label.varied.is_empty() && cell.label.character.is_none()),
            is_series: odds.series.is_some(),
            kinds: Kind::ALL.map(|kind| odds.share_of(kind)),
            success: success(odds),
            headline: headline(odds),
            disaster: odds.disaster(),
            can_be_a_disaster: !disasters.is_empty() && odds.basis.trials().is_some(),
            worst,
            typical: [Role::Time, Role::Drain, Role::Duration].map(|role| typical(odds, role).unwrap_or_default()),
            hours_to_an_item: odds.hours_to_an_item(),
        }
    }

    /// The results that stand for a scenario. Its riskiest is always among them.
    pub fn of_scenario(members: &[&CellOdds]) -> Vec<Self> {
        let allowed: Vec<(&CellOdds, &Odds)> =
            members.iter().filter_map(|cell| Some((*cell, cell.odds.as_ref().ok()?))).collect();
        let shown = if allowed.len() <= MOST_EACH {
            allowed.iter().collect()
        } else {
            extremes(&allowed, |(_, odds)| odds.disaster(), |(_, odds)| headline(odds))
        };
        shown.into_iter().map(|(cell, odds)| Self::of(cell, odds)).collect()
    }

    /// Those of some results that stand for them all, where there is little room.
    pub fn fewest(glances: &[Self]) -> Vec<&Self> {
        extremes(glances, |glance| glance.disaster, |glance| glance.headline)
    }

    /// Its title and its label.
    pub fn name(&self) -> String {
        if self.label.is_empty() { self.title.clone() } else { format!("{} · {}", self.title, self.label) }
    }

    pub fn chance_of_success(&self) -> f64 {
        self.kinds[0]
    }

    pub fn bar(&self) -> Text {
        Text::split(self.kinds)
    }

    pub fn disaster_figure(&self) -> Text {
        match self.disaster {
            0.0 if self.can_be_a_disaster => Text::toned("unseen", Tone::Faint),
            0.0 => Text::toned("none", Tone::Faint),
            chance if is_notable(chance) => Text::toned(figures::rough_percent(chance), Tone::Bad),
            chance => figures::rough_percent(chance).into(),
        }
    }
}
