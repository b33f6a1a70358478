//! The JSON of `sensitivity`, `solve`, `balance`, `check` and `roll`.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Answered, Differs, FORMAT, Figure, Head, layout};
use crate::analysis::{Answer, Balance, BalanceRow, CheckResult, Checked, Gate, Sensitivity, Solution, Story};

/// One object with the fields of two.
fn joined(head: impl Serialize, rest: Json) -> Json {
    let fields = [json!(head), rest]
        .into_iter()
        .filter_map(|part| if let Json::Object(fields) = part { Some(fields) } else { None });
    Json::Object(fields.flatten().collect())
}

fn answers(answers: &[Answer]) -> Vec<Answered<'_>> {
    answers.iter().map(Answered::from).collect()
}

pub fn sensitivity(all: &[Sensitivity]) -> String {
    let result = |result: &Sensitivity| {
        let changes = result.changes.iter().map(|change| {
            let what = json!({ "key": change.key, "group": change.group, "from": change.from, "to": change.to });
            let answer = Figure::from(change.difference.answer.estimate());
            let effect =
                json!({ "difference": Differs::from(&change.difference), "more_is_worse": change.more_is_worse() });
            joined(what, joined(answer, effect))
        });
        let refused = result.refused.iter().map(|(key, to, reason)| json!({ "key": key, "to": to, "refused": reason }));
        let head = Head::new(&result.title, result.attempt, &result.label, Some(result.basis));
        joined(
            head,
            json!({ "base": Answered::from(&result.base), "changes": changes.collect::<Json>(), "refused": refused.collect::<Json>() }),
        )
    };
    layout::text(&json!({ "format": FORMAT, "results": all.iter().map(result).collect::<Json>() }))
}

pub fn solutions(all: &[Solution]) -> String {
    let result = |solution: &Solution| {
        let tried = solution.candidates.iter().map(|candidate| {
            let found = candidate.answers.as_ref().map_or(&[][..], Vec::as_slice);
            json!({ "value": candidate.value, "status": candidate.status, "answers": answers(found), "refused": candidate.answers.as_ref().err() })
        });
        let nearest = solution.nearest.map(|index| &solution.candidates[index].value);
        let head = Head::new(&solution.title, solution.attempt, &solution.label, Some(solution.basis));
        joined(
            head,
            json!({ "key": solution.key, "values": solution.values, "nearest_miss": nearest, "tried": tried.collect::<Json>() }),
        )
    };
    let first = all.first().map(|solution| &solution.values);
    layout::text(&json!({ "format": FORMAT, "values": first, "results": all.iter().map(result).collect::<Json>() }))
}

pub fn balance(all: &[Balance]) -> String {
    let row = |row: &BalanceRow| {
        let judgement = row.judgement.as_ref();
        json!({
            "row": row.row,
            "homebrew": row.is_homebrew,
            "price": row.price,
            "verdict": judgement.map(|judgement| judgement.verdict),
            "against": judgement.map(|judgement| &judgement.against),
            "fair_prices": judgement.map(|judgement| judgement.fair_prices()),
            "measures": answers(row.measures.as_ref().map_or(&[], Vec::as_slice)),
            "differences": judgement.iter().flat_map(|judgement| &judgement.differences).map(Differs::from).collect::<Vec<_>>(),
            "refused": row.measures.as_ref().err().map(|refusal| refusal.summary()),
        })
    };
    let result = |balance: &Balance| {
        let rows: Json = balance.rows.iter().map(row).collect();
        let head = Head::new(&balance.title, balance.attempt, &balance.label, Some(balance.basis));
        joined(
            head,
            json!({ "table": balance.table.name, "price_column": balance.table.columns[0].name, "rows": rows }),
        )
    };
    layout::text(&json!({ "format": FORMAT, "results": all.iter().map(result).collect::<Json>() }))
}

pub fn gate(gate: &Gate) -> String {
    let check = |check: &CheckResult| {
        let what = match &check.checked {
            Checked::Claim(claim, Ok(answer)) => joined(json!({ "claim": claim }), json!(Answered::from(answer))),
            Checked::Claim(claim, Err(reason)) => json!({ "claim": claim, "refused": reason }),
            Checked::Row(row, against, verdict) => json!({ "row": row, "against": against, "verdict": verdict }),
        };
        let at = json!({ "path": check.path, "file": check.place.source.name, "line": check.place.line(), "name": check.name, "status": check.status });
        joined(Head::new(&check.title, check.attempt, &check.label, Some(check.basis)), joined(at, what))
    };
    let drift = gate.drift.as_ref().map(|drift| {
        let drifted = drift.drifted.iter().map(|moved| {
            json!({ "result": moved.key, "question": moved.question, "was": Figure::from(Some(moved.was)), "now": Figure::from(moved.now) })
        });
        json!({ "compared": drift.compared.len(), "drifted": drifted.collect::<Json>(), "gone": drift.gone, "new": drift.new })
    });
    let errors = gate.problems().map(|problem| {
        let (file, line) = problem.place.as_ref().map(|place| (&place.source.name, place.line())).unzip();
        json!({ "file": file, "line": line, "message": problem.message, "remedy": problem.remedy })
    });
    let checks: Json = gate.checks.iter().map(check).collect();
    layout::text(
        &json!({ "format": FORMAT, "passed": gate.passes(), "checks": checks, "baseline": drift, "errors": errors.collect::<Json>() }),
    )
}

pub fn story(story: &Story) -> String {
    let metrics: serde_json::Map<_, _> =
        story.metrics.iter().map(|(metric, value)| (metric.name.to_string(), json!(value))).collect();
    layout::text(&json!({
        "format": FORMAT,
        "title": story.title,
        "seed": story.seed,
        "sheet": super::sheet(&story.sheet),
        "lines": story.lines.iter().map(|line| "  ".repeat(line.depth) + &line.text).collect::<Json>(),
        "outcome": story.outcome.name,
        "kind": story.outcome.kind,
        "metrics": metrics,
    }))
}
