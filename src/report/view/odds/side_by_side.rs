//! Single attempts of several games, side by side.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::summary_row::{Glance, is_notable};
use crate::report::chart::{Chart, Colour, Curve, Curves, MOST_SERIES, Point, Scale, Scatter};
use crate::report::{Block, Document, Grid, units};
use crate::words::{capitalised, counted, listed, some_of};

const MOST_ROWS: usize = 30;

/// The most games or items that a sentence names.
const MOST_NAMED: usize = 3;

/// Fewer points than this say no more than the sentence above them.
const LEAST_POINTS: usize = 3;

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

/// The results that are put side by side.
struct Lineup<'a> {
    /// A scenario of each game with the same variants, if there are such.
    ladder: Vec<&'a [Glance]>,
    /// Those in the table, and those of them that are held against each other: a ladder's middle rung, or else all.
    rows: Vec<&'a Glance>,
    compared: Vec<&'a Glance>,
    games: IndexSet<&'a str>,
}

impl<'a> Lineup<'a> {
    /// None unless there are several games.
    fn of(singles: &[&'a [Glance]]) -> Option<Self> {
        let ladder = ladder(singles);
        let mut by_game: IndexMap<&str, Vec<&Glance>> = IndexMap::new();
        singles.iter().for_each(|glances| by_game.entry(&glances[0].game).or_default().push(&glances[0]));
        let mut rows: Vec<&Glance> = ladder.iter().copied().flatten().collect();
        let mut compared: Vec<&Glance> = ladder.iter().map(|glances| &glances[glances.len() / 2]).collect();
        if ladder.is_empty() {
            let most_each = (MOST_ROWS / by_game.len().max(1)).max(1);
            rows = by_game.values().flat_map(|own| own.iter().take(most_each)).take(MOST_ROWS).copied().collect();
            compared = rows.clone();
        }
        let games = rows.iter().map(|glance| &*glance.game).collect();
        (by_game.len() > 1).then_some(Self { ladder, rows, compared, games })
    }

    fn is_one_item_each(&self) -> bool {
        self.compared.len() == self.games.len()
    }

    /// "the Adept", if it is a ladder's rung that is compared.
    fn rung(&self) -> Option<&str> {
        self.compared[0].rung.as_deref().filter(|_| !self.ladder.is_empty())
    }

    fn name(&self, glance: &Glance) -> String {
        if self.is_one_item_each() { glance.game.clone() } else { format!("{} ({})", glance.name(), glance.game) }
    }

    /// "the riskiest is Exalted", with its figure. Any that show the same figure are named with it.
    fn most(&self, word: &str, size: impl Fn(&Glance) -> Option<(f64, String)>) -> Option<(String, String)> {
        let sized: Vec<_> = self.compared.iter().filter_map(|glance| Some((glance, size(glance)?))).collect();
        let (_, (_, figure)) = sized.iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        let equals = sized.iter().filter(|(_, (_, own))| own == figure);
        let names: Vec<String> = equals.map(|(glance, _)| self.name(glance)).collect();
        let verb = if names.len() == 1 { "is" } else { "are" };
        Some((format!("the {word} {verb} {}", some_of(&names, MOST_NAMED)), figure.clone()))
    }

    /// Which is the riskiest, and which the slowest.
    fn lead(&self) -> String {
        let risk = |glance: &Glance| (glance.disaster > 0.0).then(|| (glance.disaster, glance.disaster_figure().text));
        let time = |glance: &Glance| glance.hours_to_an_item.map(|hours| (hours, units::span(hours * 60.0)));
        let riskiest = match self.most("riskiest", risk) {
            Some((which, chance)) => format!("{which}, with disaster in {chance} of tries"),
            None => "none of these ends in disaster".into(),
        };
        let slowest = self.most("slowest", time).map(|(which, time)| format!("; {which}, at {time} to a working item"));
        let whom = self.rung().map(|rung| format!("for {rung}, ")).unwrap_or_default();
        capitalised(&format!("{whom}{riskiest}{}.", slowest.unwrap_or_default()))
    }

    /// That these items don't speak for their games, with each game's riskiest item if that is worse than any here.
    fn caution(&self, scenarios: &[&[Glance]]) -> String {
        let mut said = if self.is_one_item_each() {
            "Each game is shown by one item, and its other items may fare differently.".to_owned()
        } else {
            "Each row is one item, and doesn't speak for its whole game.".to_owned()
        };
        for game in &self.games {
            let by_risk = |a: &&Glance, b: &&Glance| a.disaster.total_cmp(&b.disaster);
            let here = self.rows.iter().copied().filter(|glance| glance.game == *game).max_by(by_risk);
            let anywhere = scenarios.iter().copied().flatten().filter(|glance| glance.game == *game).max_by(by_risk);
            if let Some((here, worst)) = here.zip(anywhere)
                && is_notable(worst.disaster)
                && worst.disaster_figure().text != here.disaster_figure().text
            {
                said +=
                    &format!(" In {game}, disaster reaches {} with \"{}\".", worst.disaster_figure().text, worst.title);
            }
        }
        said
    }

    fn risk_against_time(&self) -> Option<Chart> {
        // With too many games for a colour each, the names alone tell them apart.
        let has_colours = self.games.len() <= MOST_SERIES;
        let point = |glance: &&Glance| {
            let name = if self.is_one_item_each() { &glance.game } else { &glance.title };
            let group = self.games.get_index_of(&*glance.game).filter(|_| has_colours).unwrap_or(0);
            Some(Point { x: glance.hours_to_an_item?.log10(), y: glance.disaster, name: name.clone(), group })
        };
        let points: Vec<Point> = self.compared.iter().filter_map(point).collect();
        if points.len() < LEAST_POINTS || points.iter().all(|point| point.y == 0.0) {
            return None;
        }
        let group = |(position, game): (usize, &&str)| {
            let needs_a_legend =
                has_colours && !self.is_one_item_each() && points.iter().any(|own| own.group == position);
            (if needs_a_legend { game.to_string() } else { String::new() }, Colour::Series(position))
        };
        let groups = self.games.iter().enumerate().map(group).collect();
        let untimed = self.compared.len() - points.len();
        let scatter = Scatter {
            x: Scale::time("Time to a working item (logarithmic scale)"),
            y: Scale::chance("Disaster in one try"),
            points,
            groups,
            notes: Vec::from_iter(
                (untimed > 0).then(|| format!("Left out, with no time: {}.", counted(untimed, "item"))),
            ),
        };
        let subtitle = match (self.rung(), self.is_one_item_each()) {
            (Some(rung), _) => format!("One item of each game, for {rung}"),
            (None, true) => "One item of each game".into(),
            (None, false) => "Each point is one item".into(),
        };
        Some(Chart::new("risk-and-time", "Risk against time to a working item", &subtitle, Arc::new(scatter)))
    }

    fn growth(&self) -> Option<Chart> {
        let rungs: Vec<String> = self.ladder.first()?.iter().filter_map(|glance| glance.rung.clone()).collect();
        let curve = |glances: &&[Glance]| {
            let points = (0..).map(f64::from).zip(glances.iter().map(|glance| Some(glance.chance_of_success())));
            Curve::new(&glances[0].game, points.collect())
        };
        let title = format!("Success from {} to {}", rungs.first()?, rungs.last()?);
        let curves = self.ladder.iter().map(curve).collect();
        let plot = Curves::joined(Scale::named("", rungs), Scale::chance("Success"), curves);
        (!plot.are_flat()).then(|| Chart::new("growth", title, "One item of each game", Arc::new(plot)))
    }

    fn table(&self) -> Grid {
        let mut grid = Grid::new(["Game", "Item"]).figures(["Success", "Disaster", "Time to a working item"]);
        for (at, glance) in self.rows.iter().enumerate() {
            let before = at.checked_sub(1).map(|at| self.rows[at]).filter(|before| before.game == glance.game);
            let game = if before.is_some() { "" } else { &glance.game };
            let goes_on = before.is_some() && !self.ladder.is_empty();
            let item = if goes_on { format!("… {}", glance.label) } else { glance.name() };
            let time = glance.hours_to_an_item.map_or("–".into(), |hours| units::span(hours * 60.0));
            grid.row([game.into(), item.into(), glance.success.clone().into(), glance.disaster_figure(), time.into()]);
        }
        grid
    }

    fn small_print(&self, scenarios: usize) -> String {
        let mut said = String::new();
        if self.ladder.is_empty() && self.rows.len() < scenarios {
            said += &format!("These are {} of {}. ", self.rows.len(), counted(scenarios, "scenario"));
        }
        said += "Time to a working item counts the failed tries before it, with a day as 24 hours.";
        let timeless = self.rows.iter().filter(|glance| glance.hours_to_an_item.is_none());
        let timeless: IndexSet<String> = timeless.map(|glance| format!("\"{}\"", glance.title)).collect();
        if !timeless.is_empty() {
            let examples = listed(timeless.iter().take(MOST_NAMED), "and");
            said += &format!(" A dash, as for {examples}, is work that never succeeds or isn't timed by a clock.");
        }
        said + " The items are not equally strong, a disaster is worse in some games than in others, and potency and \
                drain are in each game's own units, so those can't be compared."
    }
}

/// Takes the results that stand for each scenario. Of one game there is nothing to show.
pub fn side_by_side(scenarios: &[&[Glance]]) -> Document {
    let is_single = |glances: &&[Glance]| glances.first().is_some_and(|glance| !glance.is_series);
    let singles: Vec<&[Glance]> = scenarios.iter().copied().filter(is_single).collect();
    let mut document = Document::default();
    let Some(lineup) = Lineup::of(&singles) else { return document };
    document.heading(2, "The games side by side");
    document.add(Block::Verdict(lineup.lead().into()));
    document.paragraph(lineup.caution(scenarios));
    document.add(Block::Charts(lineup.risk_against_time().into_iter().chain(lineup.growth()).collect()));
    document.add(Block::Table(lineup.table()));
    document.note(lineup.small_print(singles.len()));
    document
}
