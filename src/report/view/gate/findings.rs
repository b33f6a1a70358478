//! What `check` found, as a flat list for CI formats.

use super::drift::{figure_name, movement};
use crate::analysis::{CheckResult, Checked, Gate, ResultKey, Status};
use crate::report::figures;
use crate::report::units::unquoted;
use crate::report::view::balance::verdicts;
use crate::words::counted;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Severity {
    Pass,
    Notice,
    Failure,
    Error,
}

#[derive(Clone)]
pub struct Finding {
    pub severity: Severity,
    /// The scenario and cell.
    pub subject: String,
    pub name: String,
    pub message: String,
    /// A file and a line.
    pub place: Option<(String, usize)>,
}

/// The claim, and what was found.
pub fn found(check: &CheckResult) -> String {
    let basis = check.basis.trials().map_or("exact".into(), |trials| counted(trials as usize, "simulated trial"));
    let basis = [vec![basis], crate::report::view::in_force::play(check.played.as_ref())].concat().join(", ");
    match &check.checked {
        Checked::Claim(claim, Ok(answer)) if check.status == Status::Undecided => {
            format!("{claim} is undecided: it is {}, and {basis} can't tell", figures::answer(answer))
        }
        Checked::Claim(claim, Ok(answer)) => {
            format!(
                "{claim}{} it is {} ({basis})",
                if check.status.fails() { ", but" } else { ":" },
                figures::answer(answer)
            )
        }
        Checked::Claim(claim, Err(reason)) if check.status == Status::Unchecked => {
            format!("{claim} could not be checked: {}", unquoted(reason))
        }
        Checked::Claim(claim, Err(reason)) if check.status == Status::Undecided => {
            format!("{claim} is undecided: {}", unquoted(reason))
        }
        Checked::Claim(_, Err(reason)) => format!("not allowed: {}", unquoted(reason)),
        Checked::Row(row, judgement) => format!("{} ({basis})", verdicts::of_one(row, judgement)),
    }
}

/// CI systems follow a test from run to run by its name, so this has the keys as they are typed, as a baseline does.
fn subject(check: &CheckResult) -> String {
    match check.label.to_string() {
        label if label.is_empty() => check.title.clone(),
        label => format!("{}: {label}", check.title),
    }
}

/// One for each problem in a file, and for each check on each result.
pub fn of_checks(gate: &Gate) -> Vec<Finding> {
    let place = |place: &crate::problem::Place| (place.source.name.clone(), place.line());
    let errors = gate.problems().map(|problem| Finding {
        severity: Severity::Error,
        subject: problem.place.as_ref().map_or("craftodds".into(), |place| place.source.name.clone()),
        name: "The scenario is sound".into(),
        message: [Some(&problem.message), problem.remedy.as_ref()]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join("; "),
        place: problem.place.as_ref().map(place),
    });
    let checks = gate.checks.iter().map(|check| Finding {
        severity: match check.status {
            Status::Passed => Severity::Pass,
            Status::NotAllowed => Severity::Notice,
            Status::Failed | Status::Undecided | Status::Unchecked => Severity::Failure,
        },
        subject: subject(check),
        name: check.name.clone(),
        message: found(check),
        place: Some(place(&check.place)),
    });
    errors.chain(checks).collect()
}

/// One for each figure that has drifted, and for each other result.
pub fn of_drift(gate: &Gate) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(drift) = &gate.drift else { return findings };
    let mut add = |severity, key: &ResultKey, name: &str, message: String| {
        let file = gate.files.get(&key.path);
        findings.push(Finding {
            severity,
            subject: key.name.clone(),
            name: name.into(),
            message,
            place: file.map(|file| (file.clone(), 1)),
        });
    };
    for moved in &drift.drifted {
        let ([was, now, change], name) = (movement(moved), figure_name(&moved.figure));
        add(
            Severity::Failure,
            &moved.key,
            &format!("{name} has not drifted"),
            format!("{name} was {was} and is {now} {change}").trim().into(),
        );
    }
    drift.gone.iter().for_each(|key| {
        add(Severity::Failure, key, "The result is still there", "this result is in the baseline, but has gone".into())
    });
    drift
        .new
        .iter()
        .for_each(|key| add(Severity::Notice, key, "A new result", "this result is not in the baseline".into()));
    let moved: foldhash::HashSet<&ResultKey> = drift.drifted.iter().map(|moved| &moved.key).collect();
    drift
        .compared
        .iter()
        .filter(|key| !moved.contains(key))
        .for_each(|key| add(Severity::Pass, key, "No drift", "as in the baseline".into()));
    findings
}
