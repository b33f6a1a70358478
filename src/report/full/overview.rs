//! The top of a report, which answers a reader's first questions.

use super::section::Section;
use crate::games::GAMES;
use crate::report::view::glance::{self, Glance};
use crate::report::{Block, Document, Grid, Link, Text, Tone, figures};
use crate::words::{counted, listed};

/// The most faults, and the most disasters, that are named at the top.
const MOST_FAULTS: usize = 20;
const MOST_DISASTERS: usize = 5;

/// A disaster that is less likely than this needs no attention.
const NOTABLE: f64 = 0.05;

type Linker<'a> = &'a dyn Fn(&Section) -> Link;

fn risk(section: &Section) -> f64 {
    section.riskiest.as_ref().map_or(0.0, |glance| glance.disaster)
}

fn game(section: &Section) -> &str {
    section.glances.first().map_or("Not allowed", |glance| &glance.game)
}

/// By game, and within each the riskiest first.
pub fn put_in_order(sections: &mut [Section]) {
    let rank = |section: &Section| GAMES.iter().position(|known| known.title == game(section)).unwrap_or(GAMES.len());
    sections.sort_by(|a, b| (rank(a), game(a)).cmp(&(rank(b), game(b))).then(risk(b).total_cmp(&risk(a))));
}

fn attention(sections: &[Section], link: Linker) -> Document {
    let mut grid = Grid::new(["", ""]);
    let mut faults: Vec<_> =
        sections.iter().flat_map(|section| section.faults.iter().map(move |fault| (section, fault))).collect();
    faults.sort_by_key(|(_, fault)| fault.tone != Tone::Bad);
    faults
        .iter()
        .take(MOST_FAULTS)
        .for_each(|(section, fault)| grid.row([link(section).named(&section.title), (*fault).clone()]));
    let mut risks: Vec<(&Section, &Glance)> =
        sections.iter().filter_map(|section| Some((section, section.riskiest.as_ref()?))).collect();
    risks.retain(|(_, glance)| glance.disaster >= NOTABLE);
    risks.sort_by(|a, b| b.1.disaster.total_cmp(&a.1.disaster));
    for (section, glance) in risks.iter().take(MOST_DISASTERS) {
        let whose = if glance.label.is_empty() { String::new() } else { format!(" ({})", glance.label) };
        let said = format!("Disaster in {} of tries{whose}. {}", figures::rough_percent(glance.disaster), glance.worst);
        grid.row([link(section).named(&section.title), Text::toned(said.trim_end(), Tone::Bad)]);
    }
    let mut document = Document::default();
    document.heading(2, "What needs attention");
    let (more_faults, more_risks) =
        (faults.len().saturating_sub(MOST_FAULTS), risks.len().saturating_sub(MOST_DISASTERS));
    if grid.rows.is_empty() {
        document.paragraph(
            "Nothing: no check fails, no homebrew is judged unfair, and no disaster is as likely as 1 in 20.",
        );
    }
    document.add(Block::Table(grid));
    if more_faults > 0 {
        document.note(format!("And {} more failed checks or unfair rules, which the overview marks.", more_faults));
    }
    if more_risks > 0 {
        document.note(format!("A disaster is also 1 in 20 or likelier in {}.", counted(more_risks, "more scenario")));
    }
    document
}

/// What this is, what needs attention, and the games side by side.
pub fn opening(sections: &[Section], link: Linker) -> Document {
    let games: indexmap::IndexSet<&str> = sections.iter().map(game).collect();
    let games = if games.len() > 3 { counted(games.len(), "game") } else { listed(games, "and") };
    let mut document = Document::default();
    document.heading(1, "Balance report");
    document.paragraph(format!(
        "These are the odds of crafting magic items in {games}: for {}, how often the work succeeds, what it costs the \
         crafter and how it goes wrong.",
        counted(sections.len(), "scenario")
    ));
    document.append(attention(sections, link));
    document.append(glance::side_by_side(&sections.iter().map(|section| &section.glances[..]).collect::<Vec<_>>()));
    document
}

/// A row for each result that stands for a scenario; or unless the report `is_small`, for two at most.
pub fn table(sections: &[Section], link: Linker, is_small: bool) -> Document {
    let mut document = Document::default();
    document.heading(2, "Every scenario, the riskiest first");
    document.add(Block::Key);
    document.note(
        "Time and drain are typical (the median) of all tries, and duration of those that work. A series' disaster is \
         one at any point. Of many variations, the least and the most likely to succeed are shown.",
    );
    for sections in sections.chunk_by(|a, b| game(a) == game(b)) {
        let mut grid = Grid::new(["Scenario", "How it ends"])
            .figures(["Success", "Disaster"])
            .words(["Time", "Drain", "Duration", "Checks"]);
        for section in sections {
            let ends = [0, section.glances.len().saturating_sub(1)];
            for (at, glance) in section.glances.iter().enumerate().filter(|(at, _)| is_small || ends.contains(at)) {
                let name = match (at, &*glance.label) {
                    (0, "") => link(section).named(&section.title),
                    (0, label) => link(section).named(format!("{} · {label}", section.title)),
                    (_, label) => format!("… {label}").into(),
                };
                let figures = [glance.bar(), glance.success.clone().into(), glance.disaster_figure()];
                let status = if at == 0 { section.status.clone() } else { Text::default() };
                grid.row(
                    [name].into_iter().chain(figures).chain(glance.typical.clone().map(Text::from)).chain([status]),
                );
            }
            if section.glances.is_empty() {
                grid.row([link(section).named(&section.title)]);
            }
        }
        document.table(3, game(&sections[0]), grid);
    }
    document.note(format!("Made with craftodds {}.", env!("CARGO_PKG_VERSION")));
    document
}
