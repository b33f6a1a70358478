//! Several results of one attempt: a grid of them, and how each differs from the first.

use indexmap::{IndexMap, IndexSet};

use super::chosen;
use crate::analysis::{Answer, Basis, CellOdds, Odds, like_with_like};
use crate::procedure::Subject;
use crate::report::units::{attempt_in_words, key_in_words, label_in_words, unquoted, value_in_words};
use crate::report::view::in_force::InForce;
use crate::report::view::{difference, heading, subject};
use crate::report::{Block, Document, Grid, Text, Tone, figures};
use crate::terms::Kind;
use crate::words::{counted, listed};

/// A lead names the change of each result, up to this many.
const NAMED: usize = 3;

/// What tells a cell from the others that it is shown with.
fn name(cell: &CellOdds, members: &[&CellOdds], is_one_scenario: bool) -> String {
    if is_one_scenario {
        return label_in_words(&cell.label);
    }
    let is_unique = members.iter().filter(|other| other.title == cell.title).count() == 1;
    if is_unique { cell.title.clone() } else { cell.path.clone() }
}

fn allowed<'a>(members: &[&'a CellOdds]) -> impl Iterator<Item = (&'a CellOdds, &'a Odds)> + Clone {
    members.iter().filter_map(|cell| Some((*cell, cell.odds.as_ref().ok()?)))
}

/// Those that were played as was asked. One by habit, where best play is too big to find, is held against none.
fn comparable<'a>(members: &[&'a CellOdds]) -> impl Iterator<Item = (&'a CellOdds, &'a Odds)> + Clone {
    members.iter().filter_map(|cell| Some((*cell, cell.comparable()?)))
}

/// A figure or a name, with a mark if habit has stood in for best play.
pub fn marked(cell: &CellOdds, text: String) -> String {
    if cell.stands_in_for_best_play() { text + " (by habit)" } else { text }
}

pub fn basis(members: &[&CellOdds]) -> Basis {
    allowed(members).fold(Basis::Exact, |basis, (_, odds)| basis.with(odds.basis))
}

pub fn comparison(members: &[&CellOdds], is_one_scenario: bool) -> Document {
    let first = members[0];
    let title = if is_one_scenario {
        first.title.clone()
    } else {
        format!("{} of {}", counted(members.len(), "scenario"), attempt_in_words(&first.attempt))
    };
    let mut document = crate::report::view::opening(&title, &Default::default(), &first.attempt, basis(members), None);
    first.description.iter().filter(|_| is_one_scenario).for_each(|description| document.paragraph(description));
    chosen::sentence(members).into_iter().filter(|_| is_one_scenario).for_each(|sentence| document.paragraph(sentence));
    document.append(summary(members, is_one_scenario));
    document.append(differences(members, is_one_scenario));
    document.append(refusals(members));
    document.append(shared_rules(members, is_one_scenario));
    document
}

/// The rules in force in the first result, and any that are different in the others.
pub fn shared_rules(members: &[&CellOdds], is_one_scenario: bool) -> Document {
    let rules = |cell: &CellOdds| {
        cell.setup().map(|setup| InForce::of_sweep(&setup, cell.played(), &cell.label.varied)).unwrap_or_default()
    };
    let Some((first, _)) = allowed(members).next() else { return Document::default() };
    let (usual, mut named) = (rules(first), IndexSet::new());
    let mut document = usual.document();
    let too_big = members.iter().filter_map(|cell| {
        let why = cell.played()?.why_too_big.as_ref()?;
        Some(format!("{}, where best play is too big to find: {why}", name(cell, members, is_one_scenario)))
    });
    document.add(Block::Facts("By habit", too_big.collect()));
    if allowed(members).next().is_some_and(|(cell, _)| cell.played().is_none()) && is_one_scenario {
        document.add(Block::Facts(
            "Play",
            crate::report::view::in_force::play(members.iter().find_map(|cell| cell.played())),
        ));
    }
    // What [vary] changes is in each cell's name already, so one cell speaks for each variant or scenario.
    let others = allowed(members).filter(|(cell, _)| named.insert((&cell.path, cell.label.name()))).skip(1).filter_map(
        |(cell, _)| {
            let changes = rules(cell).changes_from(&usual);
            let name = if is_one_scenario { cell.label.name() } else { name(cell, members, false) };
            (!changes.is_empty()).then(|| format!("{name}: {}", changes.join("; ")))
        },
    );
    document.add(Block::Facts("But in", others.collect()));
    document
}

/// A sentence for each crafter, if they are few and have few results each.
fn lead(members: &[&CellOdds], is_one_scenario: bool) -> String {
    let by_habit = members.iter().filter(|cell| cell.stands_in_for_best_play()).count();
    if by_habit > 0 && comparable(members).count() == 0 {
        return "Best play is too big to find for any of these, so they are shown by habit and not compared.".into();
    }
    let crafters = like_with_like(members, |cell| &cell.label);
    let mut sentences: Vec<String> =
        if crafters.len() <= NAMED && crafters.iter().all(|cells| cells.len() > 1 && comparable(cells).count() > 0) {
            crafters.iter().map(|cells| sentence(cells, is_one_scenario, true)).collect()
        } else {
            vec![sentence(members, is_one_scenario, false)]
        };
    if by_habit > 0 {
        sentences.push(format!("That leaves out {}, where best play is too big to find.", counted(by_habit, "result")));
    }
    sentences.join(" ")
}

fn sentence(members: &[&CellOdds], is_one_scenario: bool, are_alike: bool) -> String {
    let name = |cell: &CellOdds| name(cell, members, is_one_scenario);
    // What each series makes leads only if none has a goal.
    let counts_items = allowed(members).all(|(_, odds)| odds.items_made().is_some());
    let headline = |odds: &Odds| if counts_items { odds.headline() } else { odds.chance_of_kind(Kind::Success) };
    let all: Vec<(&CellOdds, Answer)> = comparable(members).map(|(cell, odds)| (cell, headline(odds))).collect();
    let (what, unit) =
        if counts_items { ("The number of working items to expect", "") } else { ("Success", " points") };
    let said = |(cell, answer): &(&CellOdds, Answer)| format!("{} ({})", figures::bare_answer(answer), name(cell));
    let change = |(cell, answer): &(&CellOdds, Answer)| {
        cell.differences.iter().find(|each| each.answer.subject == answer.subject && each.has_moved())?.change
    };
    let moved = |each: &(&CellOdds, Answer)| match change(each) {
        Some(change) => format!("{}{unit}", figures::change(change, !counts_items)),
        None => "a tie".to_owned(),
    };
    let value = |(_, answer): &(&CellOdds, Answer)| answer.estimate().map_or(0.0, |estimate| estimate.value);
    let order = |a: &&(&CellOdds, Answer), b: &&(&CellOdds, Answer)| value(a).total_cmp(&value(b));
    let Some((first, others)) = all.split_first() else { return "The rules allow none of these.".into() };
    let are_compared = are_alike && others.iter().all(|(cell, _)| !cell.differences.is_empty());
    // Where the headline ties, what doesn't is the news.
    let elsewhere = || {
        let moved: IndexSet<String> = others
            .iter()
            .flat_map(|(cell, _)| &cell.differences)
            .filter(|each| each.has_moved())
            .map(|each| heading(&each.answer))
            .collect();
        let is_tie = are_compared && others.iter().all(|each| change(each).is_none()) && !moved.is_empty();
        if is_tie { format!(" They differ in {}.", listed(moved.iter().take(4), "and")) } else { String::new() }
    };
    if others.is_empty() && allowed(members).count() > 1 {
        format!("{what} is {}.", said(first))
    } else if others.is_empty() {
        format!("Only one of these is allowed. {what} is {}.", said(first))
    } else if are_compared && others.iter().all(|each| change(each).is_none()) {
        let rest = if let [(only, _)] = others { format!("{} ties", name(only)) } else { "all the others tie".into() };
        format!("{what} is {}, and {rest} with it on that.", said(first)) + &elsewhere()
    } else if are_compared && let [second] = others {
        format!("{what} is {} and {}, a change of {}.", said(first), said(second), moved(second))
    } else if are_compared && all.len() <= NAMED {
        let changes = listed(others.iter().map(moved), "and");
        format!("{what} is {}. Against the first, that is {changes}.", listed(all.iter().map(said), "and"))
    } else {
        let (lowest, highest) = (all.iter().min_by(order), all.iter().rev().max_by(order));
        format!("{what} runs from {} to {}.", said(lowest.unwrap_or(first)), said(highest.unwrap_or(first)))
    }
}

/// The first answer on each subject.
fn by_subject<'a>(answers: impl Iterator<Item = &'a Answer>) -> Vec<&'a Answer> {
    let mut subjects = IndexSet::new();
    answers.filter(|answer| subjects.insert(&answer.subject)).collect()
}

fn can_be_flawed(members: &[&CellOdds]) -> bool {
    allowed(members)
        .flat_map(|(_, odds)| &odds.outcomes)
        .any(|each| each.is_possible && each.outcome.kind == Kind::Flawed)
}

/// The kind of ending whose chance this is, if it is one's.
pub fn kind_of(subject: &Subject) -> Option<Kind> {
    Kind::ALL.into_iter().find(|kind| matches!(subject, Subject::Ending(name) if name == kind.name()))
}

fn figure(odds: &Odds, subject: &Subject) -> Option<Answer> {
    if kind_of(subject) == Some(Kind::Flawed) { Some(odds.chance_of_kind(Kind::Flawed)) } else { odds.figure(subject) }
}

/// The figures that each result is compared on, with flawed results after success if any can have them.
pub fn figures_of(members: &[&CellOdds]) -> Vec<Vec<Answer>> {
    let can_be_flawed = can_be_flawed(members);
    let of_cell = |cell: &&CellOdds| {
        let mut answers = cell.compared();
        if can_be_flawed && let Ok(odds) = &cell.odds {
            answers.retain(|answer| kind_of(&answer.subject) != Some(Kind::Flawed));
            let after = answers
                .iter()
                .position(|answer| kind_of(&answer.subject) == Some(Kind::Success))
                .map_or(0, |at| at + 1);
            answers.insert(after, odds.chance_of_kind(Kind::Flawed));
        }
        answers
    };
    members.iter().map(of_cell).collect()
}

pub fn in_peoples_units(cell: &CellOdds, answer: &Answer) -> String {
    let Subject::Mean { name, .. } = &answer.subject else { return figures::answer(answer) };
    let metric = cell.odds.as_ref().ok().and_then(|odds| odds.metric(name));
    metric
        .zip(answer.estimate())
        .map_or_else(|| figures::answer(answer), |(each, mean)| figures::mean_of(mean, &each.metric))
}

/// The plain sentence, and the results side by side.
pub fn summary(members: &[&CellOdds], is_one_scenario: bool) -> Document {
    let mut document = Document::default();
    document.add(Block::Lead(lead(members, is_one_scenario).into()));
    let Some((_, first)) = allowed(members).next() else { return document };
    if members.iter().all(|cell| cell.label.varied.len() >= 2) {
        let disaster = members.iter().any(|cell| cell.disaster() > 0.0).then(|| {
            first
                .figure(&Subject::Ending(Kind::Disaster.name().into()))
                .or(first.risks().next().map(|risk| risk.chance_of_any()))
        });
        let flawed = can_be_flawed(members).then(|| first.chance_of_kind(Kind::Flawed));
        for like in by_subject(
            [&first.headline()].into_iter().chain(&flawed).chain(disaster.iter().flatten()).chain(&first.answers),
        ) {
            for (name, cells) in planes(members) {
                let caption = [subject(like), name].into_iter().filter(|part| !part.is_empty());
                document.table(2, caption.collect::<Vec<_>>().join(": "), matrix(&cells, &like.subject));
            }
        }
        return document;
    }

    let rows: Vec<Vec<Answer>> = figures_of(members);
    let questions = by_subject(rows.iter().flatten());
    let mut grid = Grid::new([""]).figures(questions.iter().map(|like| heading(like)));
    for (cell, answers) in members.iter().zip(&rows) {
        let figure = |like: &&Answer| {
            answers
                .iter()
                .find(|answer| answer.subject == like.subject)
                .map(|answer| in_peoples_units(cell, answer))
                .unwrap_or_default()
                .into()
        };
        let figures: Vec<Text> = if answers.is_empty() {
            vec![Text::toned("not allowed", Tone::Faint)]
        } else {
            questions.iter().map(figure).collect()
        };
        grid.row([marked(cell, name(cell, members, is_one_scenario)).into()].into_iter().chain(figures));
    }
    document.compact_table(grid, 2);
    document
}

/// The cells in groups that differ only in their last two varied keys, each with what sets it apart.
pub fn planes<'a>(members: &[&'a CellOdds]) -> IndexMap<String, Vec<&'a CellOdds>> {
    let mut planes: IndexMap<String, Vec<&CellOdds>> = IndexMap::new();
    for cell in members {
        let mut label = cell.label.clone();
        label.varied.truncate(label.varied.len().saturating_sub(2));
        planes.entry(label_in_words(&label)).or_default().push(cell);
    }
    planes
}

/// A plane's cells as rows, with the key of the rows and that of the columns.
pub fn rows_of<'a, 'b>(cells: &'b [&'a CellOdds]) -> (&'a str, &'a str, impl Iterator<Item = &'b [&'a CellOdds]>) {
    let at = cells[0].label.varied.len() - 2;
    let keys = &cells[0].label.varied[at..];
    (&keys[0].0, &keys[1].0, cells.chunk_by(move |a, b| a.label.varied[at] == b.label.varied[at]))
}

/// A cell's value of the last varied key, or of the one so many before it.
pub fn varied(cell: &CellOdds, from_last: usize) -> String {
    cell.label.varied.iter().nth_back(from_last).map(|(_, value)| value_in_words(value, false)).unwrap_or_default()
}

fn matrix(cells: &[&CellOdds], subject: &Subject) -> Grid {
    let (down, across, rows) = rows_of(cells);
    let rows: Vec<_> = rows.collect();
    let headed = Grid::new([format!("{} ↓  {} →", key_in_words(down), key_in_words(across))])
        .figures(rows[0].iter().map(|cell| varied(cell, 0)));
    let mut grid = Grid { is_matrix: true, ..headed };
    for row in rows {
        let text = |cell: &&CellOdds| match &cell.odds {
            Ok(odds) => marked(cell, figure(odds, subject).as_ref().map(figures::answer).unwrap_or_default()).into(),
            Err(_) => Text::toned("not allowed", Tone::Faint),
        };
        grid.row([varied(row[0], 1).into()].into_iter().chain(row.iter().map(text)));
    }
    grid
}

/// A table for each crafter.
pub fn differences(members: &[&CellOdds], is_one_scenario: bool) -> Document {
    like_with_like(members, |cell| &cell.label).iter().map(|cells| differences_among(cells, is_one_scenario)).collect()
}

fn differences_among(members: &[&CellOdds], is_one_scenario: bool) -> Document {
    let mut document = Document::default();
    let (Some((first, _)), others) =
        (comparable(members).next(), || members.iter().filter(|cell| !cell.differences.is_empty()))
    else {
        return document;
    };
    let all = || others().flat_map(|cell| &cell.differences);
    let moves: IndexSet<&Subject> = all().filter(|each| each.has_moved()).map(|each| &each.answer.subject).collect();
    let questions = by_subject(all().map(|each| &each.answer));
    let (shown, tied): (Vec<&Answer>, Vec<&Answer>) =
        questions.iter().partition(|like| moves.contains(&like.subject) || like.subject == questions[0].subject);

    let mut grid = Grid::new([""]).figures(shown.iter().map(|like| heading(like)));
    for cell in others() {
        let moved = |like: &&Answer| {
            cell.differences.iter().find(|each| each.answer.subject == like.subject).map(difference).unwrap_or_default()
        };
        grid.row([name(cell, members, is_one_scenario).into()].into_iter().chain(shown.iter().map(moved)));
    }
    if grid.columns.len() > 7 && grid.rows.len() < 6 {
        grid = grid.turned();
    }
    document.table(2, format!("Difference from {} (chances in points)", name(first, members, is_one_scenario)), grid);
    let main: Vec<Subject> = first.compared().into_iter().map(|figure| figure.subject).collect();
    let tied: Vec<&Answer> = tied
        .into_iter()
        .filter(|like| main.contains(&like.subject) || matches!(like.subject, Subject::Ending(_)))
        .collect();
    if !tied.is_empty() {
        document.note(format!(
            "A tie throughout: {}.",
            tied.iter().map(|like| heading(like)).collect::<Vec<_>>().join(", ")
        ));
    }
    document
}

/// Why cells are not allowed, each reason once.
pub fn refusals(members: &[&CellOdds]) -> Document {
    let mut reasons: IndexMap<String, Vec<&CellOdds>> = IndexMap::new();
    for (cell, refusal) in members.iter().filter_map(|cell| Some((cell, cell.odds.as_ref().err()?))) {
        reasons.entry(unquoted(&refusal.summary())).or_default().push(cell);
    }
    let mut grid = Grid::new(["", ""]);
    for (reason, cells) in reasons {
        let more = if cells.len() > 1 { format!(" and {} more", cells.len() - 1) } else { String::new() };
        grid.row([format!("{}{more}", label_in_words(&cells[0].label)), reason]);
    }
    let mut document = Document::default();
    document.table(2, "Not allowed", grid);
    document
}
