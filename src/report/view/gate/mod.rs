//! What `check` found, for people.

pub mod drift;
pub mod findings;

use super::titled;
use crate::analysis::{CheckResult, Drift, Gate, ResultKey, Status};
use crate::report::units::label_in_words;
use crate::report::{Block, Document, Grid, Text, Tone};
use crate::words::{counted, listed};
use drift::{figure_name, movement, stories};
use findings::{Severity, found, of_checks};

/// The most rows in a table of a pull request's comment, which has a limit on its length.
const MOST_COMMENTED: usize = 50;

/// One sentence, with no text of the user's in it.
pub fn summary(gate: &Gate) -> String {
    let decided = gate.checks.iter().filter(|check| check.status != Status::NotAllowed).count();
    // Each with whether it is a reason to fail.
    let mut parts: Vec<(bool, String)> = Vec::new();
    let simulated = match gate.checks.iter().filter(|check| check.basis.trials().is_some()).count() {
        0 => String::new(),
        some => format!(" ({some} simulated)"),
    };
    match gate.checks.iter().filter(|check| check.status.fails()).count() {
        _ if decided == 0 => {}
        0 => parts.push((false, format!("{} passed{simulated}", counted(decided, "check")))),
        failed => parts.push((true, format!("{failed} of {} failed{simulated}", counted(decided, "check")))),
    }
    let skipped = gate.checks.len() - decided;
    parts.extend((skipped > 0).then(|| (false, format!("{skipped} skipped as not allowed"))));
    if let Some(drift) = &gate.drift {
        parts.push(match drift.drifted.len() {
            0 => (false, format!("nothing drifted in {}", counted(drift.compared.len(), "result"))),
            figures => (true, format!("{} drifted", counted(figures, "figure"))),
        });
        parts.extend((!drift.gone.is_empty()).then(|| (true, format!("{} gone", counted(drift.gone.len(), "result")))));
        parts.extend((!drift.new.is_empty()).then(|| (false, counted(drift.new.len(), "new result"))));
    }
    parts.extend(
        (!gate.errors.is_empty())
            .then(|| (true, format!("{} could not be checked", counted(gate.errors.len(), "file")))),
    );
    let [reasons, rest] =
        [true, false].map(|fails| listed(parts.iter().filter(|part| part.0 == fails).map(|part| &part.1), "and"));
    match (gate.passes(), rest.is_empty()) {
        (true, true) => "Passed: there were no claims to check.".into(),
        (true, false) => format!("Passed: {rest}."),
        (false, true) => format!("Failed: {reasons}."),
        (false, false) => format!("Failed: {reasons}. Apart from that, {rest}."),
    }
}

pub fn checks_table<'a>(checks: impl Iterator<Item = &'a CheckResult>, with_titles: bool) -> Grid {
    let mut grid = Grid::new(["", "Check", "Found"]);
    for check in checks {
        let status = match check.status {
            Status::Passed => Text::toned("passed", Tone::Good),
            Status::Failed => Text::toned("FAILED", Tone::Bad),
            Status::Undecided => Text::toned("UNDECIDED", Tone::Bad),
            Status::Unchecked => Text::toned("UNCHECKED", Tone::Bad),
            Status::NotAllowed => Text::toned("skipped", Tone::Faint),
        };
        let cell = if with_titles { titled(&check.title, &check.label) } else { label_in_words(&check.label) };
        let at =
            if with_titles { format!(" at {}:{}", check.place.source.name, check.place.line()) } else { String::new() };
        let name = if cell.is_empty() { check.name.clone() } else { format!("{} ({cell}){at}", check.name) };
        grid.row([status, name.into(), found(check).into()]);
    }
    grid
}

fn drifted(drift: &Drift) -> Grid {
    let mut drifted = Grid::new(["Result", "Figure"]).figures(["Was", "Now", "Change"]);
    drift.drifted.iter().for_each(|moved| {
        drifted.row([moved.key.name.clone(), figure_name(&moved.figure)].into_iter().chain(movement(moved)))
    });
    drifted
}

fn results(keys: &[ResultKey]) -> Grid {
    Grid { rows: keys.iter().map(|key| vec![(&key.name).into()]).collect(), ..Grid::new(["Result"]) }
}

/// Only what failed or changed. As a comment, it also holds the errors, and its tables are cut short.
pub fn gate(gate: &Gate, as_comment: bool) -> Document {
    let mut document = Document::default();
    document.add(Block::Lead(Text::toned(summary(gate), if gate.passes() { Tone::Good } else { Tone::Bad })));
    let stories = gate.drift.iter().flat_map(stories).take(if as_comment { MOST_COMMENTED } else { usize::MAX });
    document.add(Block::Outline(stories.map(|(path, story)| (0, format!("{story} ({path})").into())).collect()));
    let mut errors = Grid::new(["File", "Problem"]);
    for error in of_checks(gate).into_iter().filter(|finding| as_comment && finding.severity == Severity::Error) {
        errors.row([error.place.map(|(file, line)| format!("{file}:{line}")).unwrap_or_default(), error.message]);
    }
    let failed = checks_table(gate.checks.iter().filter(|check| check.status.fails()), true);
    let cut_short = |mut grid: Grid| {
        let more = if as_comment { grid.rows.len().saturating_sub(MOST_COMMENTED) } else { 0 };
        grid.rows.truncate(grid.rows.len() - more);
        let mut part = Document::default();
        part.add(Block::Table(grid));
        if more > 0 {
            part.note(format!("And {more} more."));
        }
        part
    };
    let results = gate.drift.iter().flat_map(|drift| [("Gone", results(&drift.gone)), ("New", results(&drift.new))]);
    for (heading, grid) in [("Errors", errors), ("Failed checks", failed)].into_iter().chain(results) {
        if !grid.rows.is_empty() {
            document.heading(3, heading);
            document.append(cut_short(grid));
        }
    }
    if let Some(drift) = &gate.drift {
        document.add(Block::Details("Every figure that drifted, largest first".into(), cut_short(drifted(drift))));
    }
    document
}
