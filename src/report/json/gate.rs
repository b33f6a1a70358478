//! The JSON of `check`.

use serde::Serialize;

use super::{Figure, Head, document};
use crate::analysis::{CheckResult, Checked, Drift, Drifted, Gate, Status, Verdict};
use crate::problem::Problem;
use crate::report::view::gate::drift::figure_name;

#[derive(Serialize)]
struct Judged<'a> {
    passed: bool,
    checks: Vec<Check<'a>>,
    baseline: Option<Compared<'a>>,
    errors: Vec<Broken<'a>>,
}

#[derive(Serialize)]
struct Check<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    path: &'a str,
    file: &'a str,
    line: usize,
    name: &'a str,
    status: Status,
    #[serde(flatten)]
    finding: Finding<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Finding<'a> {
    Answered {
        claim: &'a str,
        question: &'a str,
        #[serde(flatten)]
        answer: Figure,
    },
    Refused {
        claim: &'a str,
        refused: &'a str,
    },
    LeftOut {
        claim: &'a str,
        left_out: &'a str,
    },
    Row {
        row: &'a str,
        against: &'a str,
        verdict: Verdict,
        advantage: Option<f64>,
    },
}

#[derive(Serialize)]
struct Compared<'a> {
    compared: usize,
    drifted: Vec<Moved<'a>>,
    gone: Vec<&'a str>,
    new: Vec<&'a str>,
}

#[derive(Serialize)]
struct Moved<'a> {
    result: &'a str,
    question: String,
    was: Figure,
    now: Figure,
}

#[derive(Serialize)]
struct Broken<'a> {
    file: Option<&'a str>,
    line: Option<usize>,
    message: &'a str,
    remedy: Option<&'a str>,
}

impl<'a> From<&'a CheckResult> for Check<'a> {
    fn from(check: &'a CheckResult) -> Self {
        Self {
            head: Head::new(&check.title, &check.attempt, &check.label, Some(check.basis))
                .played(check.played.as_ref()),
            path: &check.path,
            file: &check.place.source.name,
            line: check.place.line(),
            name: &check.name,
            status: check.status,
            finding: match &check.checked {
                Checked::Claim(claim, Ok(answer)) => {
                    Finding::Answered { claim, question: &answer.question, answer: answer.estimate().into() }
                }
                Checked::Claim(claim, Err(left_out)) if check.status == Status::Undecided => {
                    Finding::LeftOut { claim, left_out }
                }
                Checked::Claim(claim, Err(refused)) => Finding::Refused { claim, refused },
                Checked::Row(row, judgement) => Finding::Row {
                    row,
                    against: &judgement.against,
                    verdict: judgement.verdict,
                    advantage: judgement.advantage.map(|advantage| advantage.value),
                },
            },
        }
    }
}

impl<'a> From<&'a Drift> for Compared<'a> {
    fn from(Drift { compared, drifted, gone, new, .. }: &'a Drift) -> Self {
        let [gone, new] = [gone, new].map(|keys| keys.iter().map(|key| key.name.as_str()).collect());
        Self { compared: compared.len(), drifted: drifted.iter().map(Moved::from).collect(), gone, new }
    }
}

impl<'a> From<&'a Drifted> for Moved<'a> {
    fn from(moved: &'a Drifted) -> Self {
        Self {
            result: &moved.key.name,
            question: figure_name(&moved.figure),
            was: Some(moved.was).into(),
            now: moved.now.into(),
        }
    }
}

impl<'a> From<&'a Problem> for Broken<'a> {
    fn from(problem: &'a Problem) -> Self {
        let (file, line) = problem.place.as_ref().map(|place| (&*place.source.name, place.line())).unzip();
        Self { file, line, message: &problem.message, remedy: problem.remedy.as_deref() }
    }
}

pub fn gate(gate: &Gate) -> String {
    document(Judged {
        passed: gate.passes(),
        checks: gate.checks.iter().map(Check::from).collect(),
        baseline: gate.drift.as_ref().map(Compared::from),
        errors: gate.problems().map(Broken::from).collect(),
    })
}
