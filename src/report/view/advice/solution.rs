//! The values that meet a claim, or that are best.

use std::sync::Arc;

use crate::analysis::{Answer, Candidate, Found, Solution, Status};
use crate::games::Value;
use crate::report::chart::{Bars, Chart, Colour, Mark, Plot, Point, Scatter};
use crate::report::units::{key_in_words, setting_in_words, unquoted, value_in_words};
use crate::report::view::{heading, opening, scale_of, subject, titled};
use crate::report::{Block, Document, Grid, Text, Tone, figures};
use crate::terms::Better;
use crate::words::{capitalised, counted, grouped, listed};

/// Of the combinations of several keys, the table shows at least the first number and at most the second.
const BEST_FEW: usize = 6;
const MOST_ROWS: usize = 20;

fn said(value: &Value) -> String {
    value_in_words(value, false)
}

fn keys(solution: &Solution) -> Vec<String> {
    solution.keys.iter().map(|key| key_in_words(key)).collect()
}

/// "2, 4 to 7 or 9". Where only some values were tried, a run takes in those between.
fn runs(solution: &Solution, is_in: impl Fn(&Candidate) -> bool) -> String {
    let follows = |a: &Candidate, b: &Candidate| match (&a.values[0], &b.values[0]) {
        (Value::Number(a), Value::Number(b)) => solution.is_partial || a.checked_add(1) == Some(*b),
        _ => false,
    };
    let runs = solution.candidates.chunk_by(|a, b| is_in(a) == is_in(b) && follows(a, b)).filter(|run| is_in(&run[0]));
    let parts = runs.flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{} to {}", first.values[0], last.values[0])],
        short => short.iter().map(|each| said(&each.values[0])).collect(),
    });
    listed(parts, "or")
}

/// "reagents 1 and trigger: contact".
fn choice(solution: &Solution, candidate: &Candidate) -> String {
    listed(solution.keys.iter().zip(&candidate.values).map(|(key, value)| setting_in_words(key, value)), "and")
}

/// What was tried, where that was not every legal value.
fn scope(solution: &Solution) -> String {
    let ends = |at: usize| {
        let numbers = solution.candidates.iter().filter_map(|each| match each.values[at] {
            Value::Number(number) => Some(number),
            _ => None,
        });
        Some(format!(
            "{} from {} to {}",
            key_in_words(&solution.keys[at]),
            grouped(numbers.clone().min()?),
            grouped(numbers.max()?)
        ))
    };
    let tried = counted(solution.candidates.len(), if solution.keys.len() == 1 { "value" } else { "choice" });
    format!("the {tried} tried, with {}", listed((0..solution.keys.len()).filter_map(ends), "and"))
}

fn winners(solution: &Solution, (best, found): (&Candidate, &Found)) -> String {
    let (count, claim) = (solution.answers().count(), solution.goal.claim.as_ref().map(|claim| claim.text()));
    let chosen = match &solution.keys[..] {
        [key] => {
            let colon = if matches!(best.values[0], Value::Number(_)) { "" } else { ":" };
            format!("{}{colon} {}", key_in_words(key), runs(solution, |each| each.is_answer))
        }
        _ => choice(solution, best),
    };
    let others = counted(count - 1, "other choice");
    let (is_one_key, among) = (solution.keys.len() == 1, claim.map(|claim| format!(", among those for which {claim}")));
    let among = among.unwrap_or_default();
    match &found.aims[..] {
        [] if is_one_key || count == 1 => format!("{} with {chosen}", claim.unwrap_or_default()),
        [] => format!("{} with {chosen}, and with {others}", claim.unwrap_or_default()),
        [aim] => {
            let end = if aim.better == Some(Better::Less) { "lowest" } else { "highest" };
            let tie = match count {
                1 => String::new(),
                _ if is_one_key => ", which tie".into(),
                _ => format!(" (a tie with {others})"),
            };
            format!("{} is {end}, at {}, with {chosen}{tie}{among}", subject(aim), figures::answer(aim))
        }
        aims => {
            let both = listed(aims.iter().map(heading), "and");
            match count {
                1 => format!("{} is best on both {both}{among}", capitalised(&chosen)),
                _ => format!("{count} choices can't be beaten on both {both}{among}"),
            }
        }
    }
}

fn lead(solution: &Solution) -> Text {
    let left_out = solution.candidates.iter().filter(|each| each.is_left_out).count();
    let which = match &keys(solution)[..] {
        _ if left_out > 0 => "None of those whose odds were found".to_owned(),
        _ if solution.is_partial => format!("None of {},", scope(solution)),
        [key] => format!("No value of {key}"),
        keys => format!("No choice of {}", listed(keys, "and")),
    };
    let best = solution.ranked().into_iter().next().filter(|(best, _)| best.is_answer);
    let undecided = solution.allowed().filter(|(_, found)| found.status() == Some(Status::Undecided)).count();
    let mut text = match (best, &solution.goal.claim) {
        (Some(best), _) if solution.is_partial => format!("{}, of {}", winners(solution, best), scope(solution)),
        (Some(best), _) => winners(solution, best),
        (None, Some(claim)) => {
            let miss = solution.nearest_miss().and_then(|(near, found)| {
                let figure = figures::answer(&found.claim.as_ref()?.0);
                Some(format!("; the nearest miss is {}, at {figure}", choice(solution, near)))
            });
            let gives = if undecided > 0 { "is sure to give" } else { "gives" };
            format!("{which} {gives} {}{}", claim.text(), miss.unwrap_or_default())
        }
        (None, None) => format!("{which} gives the question an answer"),
    };
    if solution.basis.trials().is_some() {
        text += &if undecided > 0 { format!(" (simulated; {undecided} undecided)") } else { " (simulated)".into() };
    }
    if left_out > 0 {
        let noun = if solution.keys.len() == 1 { "value" } else { "choice" };
        text += &format!(". That leaves out {}, for which best play is too big to find", counted(left_out, noun));
    }
    Text::toned(text + ".", if best.is_some() { Tone::Good } else { Tone::Bad })
}

/// The values of one key in their order, or the best few combinations of several.
fn shown(solution: &Solution) -> Vec<(&Candidate, &Found)> {
    if solution.keys.len() == 1 {
        let all: Vec<_> = solution.allowed().collect();
        let nearest = solution.nearest_miss().map(|(nearest, _)| &nearest.values);
        let mark = |(candidate, found): &(&Candidate, &Found)| {
            (candidate.is_answer, found.status(), Some(&candidate.values) == nearest)
        };
        // Of a long search, only the ends and the values around each turning point tell anything.
        let tells = |at: usize| {
            let around = &all[at.saturating_sub(3)..all.len().min(at + 4)];
            at == 0 || at + 1 == all.len() || around.iter().any(|other| mark(other) != mark(&all[at]))
        };
        return (0..all.len()).filter(|&at| !solution.is_partial || tells(at)).map(|at| all[at]).collect();
    }
    let answers = solution.answers().count();
    let rows = if solution.goal.aims.len() > 1 && answers > 0 { answers } else { answers.max(BEST_FEW) };
    solution.ranked().into_iter().take(rows.min(MOST_ROWS)).collect()
}

pub fn solution(solution: &Solution) -> Document {
    let mut document =
        opening(&solution.title, &solution.label, &solution.attempt, solution.basis, solution.played.as_ref());
    document.add(Block::Lead(lead(solution)));
    let rows = shown(solution);
    let questions = rows.first().into_iter().flat_map(|(_, found)| found.answers()).map(heading);
    let mut grid = Grid::new(keys(solution)).figures(questions).words([""]);
    for (candidate, found) in &rows {
        let verdict = match found.status() {
            _ if candidate.is_answer => {
                Text::toned(["meets it", "best", "unbeaten"][found.aims.len().min(2)], Tone::Good)
            }
            Some(Status::Passed) => "meets it".into(),
            Some(Status::Undecided) => Text::toned("undecided", Tone::Warning),
            _ => Text::default(),
        };
        let cells = values(candidate).into_iter().chain(found.answers().map(figures::answer));
        grid.row(cells.map(Text::from).chain([verdict]));
    }
    document.add(Block::Table(grid));

    let allowed = solution.allowed().count();
    if rows.len() < allowed {
        document.note(format!("These are {} of {allowed}; --format csv has them all.", rows.len()));
    }
    without_figures(solution, "Not allowed", Candidate::why_refused).into_iter().for_each(|note| document.note(note));
    without_figures(solution, "Left out", Candidate::why_left_out).into_iter().for_each(|note| document.note(note));
    if solution.is_partial {
        document.note("--for KEY=LOW..HIGH tries every value in a range.");
    }
    document
}

/// Names the choices that have a reason of one kind for having no figures, and gives the first one's.
fn without_figures(solution: &Solution, kind: &str, why: fn(&Candidate) -> Option<&str>) -> Option<String> {
    let mut all = solution.candidates.iter().filter_map(|each| Some((each, why(each)?)));
    let (first, reason) = all.next()?;
    let reason = unquoted(reason);
    Some(if solution.keys.len() == 1 {
        format!("{kind}: {}. For {}, {reason}.", runs(solution, |each| why(each).is_some()), said(&first.values[0]))
    } else {
        format!("{kind}: {}. For the first, {reason}.", counted(all.count() + 1, "choice"))
    })
}

/// A choice's values, under keys that are named elsewhere.
fn values(candidate: &Candidate) -> Vec<String> {
    candidate.values.iter().map(said).collect()
}

/// One figure against the other, with the best choices named.
fn trade_offs(ranked: &[(&Candidate, &Found)]) -> Option<Scatter> {
    let last_two =
        |found: &Found| -> Option<[Answer; 2]> { found.answers().cloned().collect::<Vec<_>>().last_chunk().cloned() };
    let point = |(candidate, found): &(&Candidate, &Found)| {
        let [up, across] = last_two(found)?;
        let name = if candidate.is_answer { values(candidate).join(", ") } else { String::new() };
        Some(Point {
            x: across.estimate()?.value,
            y: up.estimate()?.value,
            name,
            group: usize::from(!candidate.is_answer),
        })
    };
    let [up, across] = last_two(ranked.first()?.1)?;
    Some(Scatter {
        x: scale_of(&across),
        y: scale_of(&up),
        points: ranked.iter().filter_map(point).collect(),
        groups: vec![("The best choices".into(), Colour::PLAIN), ("The others".into(), Colour::Tone(Tone::Faint))],
        notes: Vec::new(),
    })
}

/// The choices from the best down, with those that answer the question in colour.
fn ranking(ranked: &[(&Candidate, &Found)]) -> Option<Bars> {
    let mark = |(candidate, found): &(&Candidate, &Found)| {
        let answer = found.answers().last()?;
        Some(Mark {
            label: values(candidate).join(", "),
            value: answer.estimate()?.value,
            figure: figures::bare_answer(answer),
            colour: Colour::Tone(if candidate.is_answer { Tone::Good } else { Tone::Faint }),
        })
    };
    let scale = scale_of(ranked.first()?.1.answers().last()?);
    Some(Bars::new(scale, ranked.iter().filter_map(mark).collect()).at_most(MOST_ROWS, "first"))
}

/// One figure against the other where there are two, and otherwise the best few.
pub fn chart(solution: &Solution) -> Option<Chart> {
    let ranked = solution.ranked();
    let plot: Arc<dyn Plot> = match trade_offs(&ranked) {
        Some(scatter) => Arc::new(scatter),
        None => Arc::new(ranking(&ranked)?),
    };
    let title = format!("The choices of {}", listed(keys(solution), "and"));
    Some(Chart::new("solve", title, &titled(&solution.title, &solution.label), plot))
}
