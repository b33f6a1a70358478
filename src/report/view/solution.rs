//! The values that meet a claim, or that are best.

use super::opening;
use crate::analysis::{Aim, Candidate, Solution, Status};
use crate::games::Value;
use crate::report::{Block, Document, Grid, Text, Tone, figures};
use crate::words::listed;

/// "2, 4 to 7 or 9".
pub fn runs(values: &[Value]) -> String {
    let follows =
        |a: &Value, b: &Value| matches!((a, b), (Value::Number(a), Value::Number(b)) if a.checked_add(1) == Some(*b));
    let parts = values.chunk_by(follows).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        short => short.iter().map(Value::to_string).collect(),
    });
    listed(parts, "or")
}

fn lead(solution: &Solution) -> Text {
    let (key, values, claim) =
        (&solution.key, runs(&solution.values), solution.goal.claim.as_ref().map(|claim| claim.text()));
    let answer_of = |candidate: &Candidate, first: bool| {
        let answers = candidate.answers.as_ref().ok()?;
        (if first { answers.first() } else { answers.last() }).map(figures::answer)
    };
    let winner = solution.candidates.iter().find(|candidate| solution.values.first() == Some(&candidate.value));
    let text = match (winner, &solution.goal.best, claim) {
        (Some(winner), Some((aim, asked)), claim) => {
            let among = claim.map(|claim| format!(", among the values for which {claim}")).unwrap_or_default();
            let (end, figure) =
                (if *aim == Aim::Most { "highest" } else { "lowest" }, answer_of(winner, false).unwrap_or_default());
            let tie = if solution.values.len() > 1 { ", which tie" } else { "" };
            format!("{} is {end}, at {figure}, with {key} = {values}{tie}{among}.", asked.text())
        }
        (Some(_), None, claim) => format!("{} with {key} = {values}.", claim.unwrap_or_default()),
        (None, _, Some(claim)) => {
            let nearest = solution.nearest.map(|index| &solution.candidates[index]);
            let miss = nearest.and_then(|near| {
                Some(format!("; the nearest miss is {key} = {}, at {}", near.value, answer_of(near, true)?))
            });
            format!("No value of {key} gives {claim}{}.", miss.unwrap_or_default())
        }
        (None, _, None) => format!("The question is undefined for every value of {key}."),
    };
    Text::toned(text, if winner.is_some() { Tone::Good } else { Tone::Bad })
}

pub fn solution(solution: &Solution) -> Document {
    let mut document = opening(&solution.title, &solution.label, solution.attempt, solution.basis);
    document.add(Block::Lead(lead(solution)));
    let allowed =
        || solution.candidates.iter().filter_map(|candidate| Some((candidate, candidate.answers.as_ref().ok()?)));
    let questions =
        allowed().next().into_iter().flat_map(|(_, answers)| answers).map(|answer| answer.question.as_str());
    let mut grid = Grid::new([solution.key.as_str()]).figures(questions).words([""]);
    for (candidate, answers) in allowed() {
        let verdict = match candidate.status {
            _ if solution.values.contains(&candidate.value) => {
                Text::toned(if solution.goal.best.is_some() { "best" } else { "meets it" }, Tone::Good)
            }
            Some(Status::Passed) => "meets it".into(),
            Some(Status::Undecided) => Text::toned("too close to tell", Tone::Warning),
            _ => Text::default(),
        };
        grid.row(
            [candidate.value.to_string().into()]
                .into_iter()
                .chain(answers.iter().map(|answer| figures::answer(answer).into()))
                .chain([verdict]),
        );
    }
    document.add(Block::Table(grid));

    let refused: Vec<(&Value, &String)> =
        solution.candidates.iter().filter_map(|each| Some((&each.value, each.answers.as_ref().err()?))).collect();
    if let Some((first, reason)) = refused.first() {
        let values: Vec<Value> = refused.iter().map(|(value, _)| (*value).clone()).collect();
        document.note(format!("Not allowed: {}. For {first}, {reason}.", runs(&values)));
    }
    if let (true, [first, .., last]) = (solution.is_partial, &solution.candidates[..]) {
        document
            .note(format!("Tried {} to {}; `--for {}=LOW..HIGH` tries others.", first.value, last.value, solution.key));
    }
    document
}
