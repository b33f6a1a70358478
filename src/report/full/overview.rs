//! The top of a report, which answers a reader's first questions.

use indexmap::{IndexMap, IndexSet};

use super::section::Section;
use crate::games::GAMES;
use crate::report::view::odds::side_by_side::side_by_side;
use crate::report::view::odds::summary_row::{Glance, is_notable};
use crate::report::{Block, Document, Grid, Link, Text, Tone};
use crate::words::{counted, listed};

/// The most faults, and the most disasters, that get a line each at the top. Of the rest, so many get a link.
const MOST_FAULTS: usize = 20;
const MOST_DISASTERS: usize = 5;
const MOST_LINKS: usize = 40;

/// The most games that the first sentence names.
const MOST_GAMES: usize = 3;

type Linker<'a> = &'a dyn Fn(&Section) -> Link;

/// The first of a scenario's results with the likeliest disaster.
fn riskiest(section: &Section) -> Option<&Glance> {
    section.glances.iter().rev().max_by(|a, b| a.disaster.total_cmp(&b.disaster))
}

fn risk(section: &Section) -> f64 {
    riskiest(section).map_or(0.0, |glance| glance.disaster)
}

/// By game. The game with the riskiest scenario comes first, and within each game its riskiest scenario.
pub fn put_in_order(sections: &mut [Section]) {
    let mut worst: IndexMap<String, f64> = IndexMap::new();
    for section in &*sections {
        let so_far = worst.entry(section.game.clone()).or_default();
        *so_far = so_far.max(risk(section));
    }
    let rank = |section: &Section| GAMES.iter().position(|known| known.title == section.game).unwrap_or(GAMES.len());
    sections.sort_by(|a, b| {
        let by_game = worst[&b.game].total_cmp(&worst[&a.game]).then((rank(a), &a.game).cmp(&(rank(b), &b.game)));
        by_game.then(risk(b).total_cmp(&risk(a)))
    });
}

fn disaster_in_words(glance: &Glance) -> Text {
    let chance = glance.disaster_figure().text;
    let whose = if glance.label.is_empty() { String::new() } else { format!(" ({})", glance.label) };
    let said = match glance.is_series {
        true => format!("Disaster at some point in {chance} of series{whose}."),
        false => format!("Disaster in {chance} of tries{whose}. {}", glance.worst),
    };
    Text::toned(said.trim_end(), Tone::Bad)
}

/// A sentence about scenarios that got no line of their own, and a link to each.
fn the_rest(sentence: String, mut links: Vec<Text>) -> Document {
    let mut document = Document::default();
    if !links.is_empty() {
        document.note(sentence);
    }
    if links.len() > MOST_LINKS {
        let unlinked = links.split_off(MOST_LINKS).len();
        links.push(format!("and {unlinked} more, which the tables below mark").into());
    }
    document.add(Block::Links(links));
    document
}

fn attention(sections: &[Section], link: Linker) -> Document {
    let mut faults: Vec<(&Section, &Text)> =
        sections.iter().flat_map(|section| section.faults.iter().map(move |fault| (section, fault))).collect();
    faults.sort_by_key(|(_, fault)| fault.tone != Tone::Bad);
    let more_faults = faults.split_off(faults.len().min(MOST_FAULTS));

    let mut risks: Vec<(&Section, &Glance)> =
        sections.iter().filter_map(|section| Some((section, riskiest(section)?))).collect();
    risks.retain(|(_, glance)| is_notable(glance.disaster));
    risks.sort_by(|a, b| b.1.disaster.total_cmp(&a.1.disaster));
    let more_risks = risks.split_off(risks.len().min(MOST_DISASTERS));

    let mut grid = Grid::new(["", "", ""]);
    let faults = faults.into_iter().map(|(section, fault)| (section, fault.clone()));
    for (section, said) in faults.chain(risks.into_iter().map(|(section, glance)| (section, disaster_in_words(glance))))
    {
        grid.row([(&section.game).into(), link(section).named(&section.title), said]);
    }
    let mut document = Document::default();
    document.heading(2, "What needs attention");
    if grid.rows.is_empty() {
        document.paragraph(
            "Nothing: no check fails, no homebrew is judged unfair, and no disaster is as likely as 1 in 20.",
        );
    }
    document.add(Block::Table(grid));

    let faulty: IndexMap<&str, &Section> =
        more_faults.iter().map(|(section, _)| (&*section.anchor, *section)).collect();
    document.append(the_rest(
        format!("More checks fail or more homebrew is unfair in {}:", counted(faulty.len(), "scenario")),
        faulty.values().map(|section| link(section).named(format!("{} ({})", section.title, section.game))).collect(),
    ));
    let risky = |(section, glance): &(&Section, &Glance)| {
        link(section).named(format!("{} ({}, {})", section.title, section.game, glance.disaster_figure().text))
    };
    document.append(the_rest(
        format!("A disaster is also about 1 in 20 or likelier in {}:", counted(more_risks.len(), "more scenario")),
        more_risks.iter().map(risky).collect(),
    ));
    document
}

/// What this is, what needs attention, and the games side by side.
pub fn opening(sections: &[Section], link: Linker) -> Document {
    let games: IndexSet<&str> = sections.iter().map(|section| &*section.game).collect();
    let games = if games.len() > MOST_GAMES { counted(games.len(), "game") } else { listed(games, "and") };
    let mut document = Document::default();
    document.heading(1, "Balance report");
    document.paragraph(format!(
        "These are the odds of crafting magic items in {games}: for {}, how often the work succeeds, what it costs the \
         crafter and how it goes wrong.",
        counted(sections.len(), "scenario")
    ));
    document.append(attention(sections, link));
    document.append(side_by_side(&sections.iter().map(|section| &section.glances[..]).collect::<Vec<_>>()));
    document
}

/// A row for each result that stands for a scenario; or unless the report `is_small`, for its extremes alone.
pub fn table(sections: &[Section], link: Linker, is_small: bool) -> Document {
    let mut document = Document::default();
    document.heading(2, "Every scenario by game, the riskiest first");
    document.add(Block::Key);
    document.note(
        "Time and drain are typical (the median) of all tries, and duration of those that work. A series' disaster is \
         one at any point. Of many variations, the riskiest is shown, with the least and the most likely to succeed.",
    );
    for sections in sections.chunk_by(|a, b| a.game == b.game) {
        let mut grid = Grid::new(["Scenario", "How it ends"])
            .figures(["Success", "Disaster"])
            .words(["Time", "Drain", "Duration", "Checks"]);
        for section in sections {
            let mut glances =
                if is_small { section.glances.iter().collect() } else { Glance::fewest(&section.glances) };
            glances.sort_by(|a, b| b.disaster.total_cmp(&a.disaster));
            for (at, glance) in glances.into_iter().enumerate() {
                let name =
                    if at == 0 { link(section).named(glance.name()) } else { format!("… {}", glance.label).into() };
                let figures = [glance.bar(), glance.success.clone().into(), glance.disaster_figure()];
                let status = if at == 0 { section.status.clone() } else { Text::default() };
                grid.row(
                    [name].into_iter().chain(figures).chain(glance.typical.clone().map(Text::from)).chain([status]),
                );
            }
            if section.glances.is_empty() {
                grid.row([link(section).named(&section.title), Text::toned("not allowed", Tone::Faint)]);
            }
        }
        document.table(3, &sections[0].game, grid);
    }
    document.note(format!("Made with craftodds {}.", env!("CARGO_PKG_VERSION")));
    document
}
