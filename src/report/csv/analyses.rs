//! The CSV of `sensitivity`, `solve`, `balance` and `plan`.

use indexmap::IndexSet;

use super::sheet::{Field, Sheet, figure, word};
use crate::analysis::plan::Plan;
use crate::analysis::{Answer, Balance, Basis, Difference, Pricing, Sensitivity, Solution};
use crate::games::Value;

fn answer(answer: Option<&Answer>) -> impl Iterator<Item = Field> + use<> {
    let question = answer.map_or("", |answer| &answer.question).into();
    std::iter::once(question).chain(figure(answer.and_then(Answer::estimate)))
}

fn difference(difference: Option<&Difference>) -> impl Iterator<Item = Field> + use<> {
    figure(difference.and_then(|difference| difference.change))
        .into_iter()
        .chain([word(difference.map(|difference| difference.direction))])
}

const ANSWER: [&str; 4] = ["question", "value", "low", "high"];
const DIFFERENCE: [&str; 4] = ["difference", "difference_low", "difference_high", "direction"];

pub fn sensitivity(all: &[Sensitivity]) -> String {
    let columns = [&["key", "group", "from", "to"][..], &ANSWER, &DIFFERENCE, &["left_out"]].concat();
    let mut sheet = Sheet::new(all.iter().map(|each| &each.label), &columns);
    for result in all {
        sheet.start(&result.title, &result.attempt, &result.label, Some(result.basis));
        sheet.end_with([Field::default()]);
        sheet.row(vec![Field::default(); 4].into_iter().chain(answer(Some(&result.base))).chain(difference(None)));
        for change in &result.changes {
            let what = [
                change.key.to_string().as_str().into(),
                word(change.group),
                (&change.from).into(),
                (&change.to).into(),
            ];
            sheet.row(
                what.into_iter()
                    .chain(answer(Some(&change.difference.answer)))
                    .chain(difference(Some(&change.difference))),
            );
        }
        for change in &result.left_out {
            let key = change.key.to_string();
            let what = [key.as_str().into(), word(change.group), Field::default(), (&change.to).into()];
            sheet.end_with([change.reason.as_str().into()]);
            sheet.row(what.into_iter().chain(answer(None)).chain(difference(None)));
        }
    }
    sheet.text()
}

pub fn solutions(all: &[Solution]) -> String {
    // Of several keys, each has a column of its own too.
    let keys = all.first().map(|first| &first.keys[..]).filter(|keys| keys.len() > 1).unwrap_or_default();
    let own: Vec<String> = keys.iter().map(|key| format!("tried.{key}")).collect();
    let own: Vec<&str> = own.iter().map(String::as_str).collect();
    let columns = [&["key", "tried"][..], &own, &["is_answer"], &ANSWER, &["refused", "left_out"]].concat();
    let mut sheet = Sheet::new(all.iter().map(|each| &each.label), &columns);
    for solution in all {
        sheet.start(&solution.title, &solution.attempt, &solution.label, Some(solution.basis));
        for candidate in &solution.candidates {
            let mut what: Vec<Field> = vec![solution.keys.join(",").as_str().into()];
            what.extend((!keys.is_empty()).then(|| (&Value::List(candidate.values.clone())).into()));
            what.extend(candidate.values.iter().chain([&Value::Flag(candidate.is_answer)]).map(Field::from));
            let what = || what.iter().cloned();
            let reasons = [candidate.why_refused(), candidate.why_left_out()];
            sheet.end_with(reasons.map(|reason| reason.unwrap_or_default().into()));
            match &candidate.found {
                Ok(found) => found.answers().for_each(|each| sheet.row(what().chain(answer(Some(each))))),
                Err(_) => sheet.row(what().chain(answer(None))),
            }
        }
    }
    sheet.text()
}

/// What is given of each column that can be a price, as in `drams.break_even`.
const OF_A_PRICE: [&str; 3] = ["present", "break_even", "fair_prices"];

fn price(pricing: Option<&Pricing>) -> [Field; 3] {
    let Some(pricing) = pricing else { return Default::default() };
    let fair = Value::List(pricing.fair.iter().copied().map(Value::Number).collect());
    [pricing.present.map(f64::from).into(), pricing.break_even.into(), (&fair).into()]
}

pub fn balance(all: &[Balance]) -> String {
    let rows = all.iter().flat_map(|balance| &balance.crafters).flat_map(|crafter| &crafter.rows);
    let pricings = rows.flat_map(|row| &row.judgement).flat_map(|judgement| &judgement.prices);
    let prices: IndexSet<&str> = pricings.map(|pricing| &*pricing.column).collect();
    let of_prices: Vec<String> =
        prices.iter().flat_map(|name| OF_A_PRICE.map(|part| format!("{name}.{part}"))).collect();
    let of_prices: Vec<&str> = of_prices.iter().map(String::as_str).collect();
    let last = ["refused", "advantage", "break_even", "table"];
    let columns = [&["row", "price", "verdict", "against"][..], &ANSWER, &DIFFERENCE, &last, &of_prices].concat();
    let crafters = || all.iter().flat_map(|balance| balance.crafters.iter().map(move |crafter| (balance, crafter)));
    let mut sheet = Sheet::new(crafters().map(|(_, crafter)| &crafter.label), &columns);
    for (balance, crafter) in crafters() {
        sheet.start(&balance.title, &balance.attempt, &crafter.label, Some(crafter.basis));
        for row in &crafter.rows {
            let judgement = row.judgement.as_ref();
            let against = judgement.map_or("", |judgement| &judgement.against).into();
            let present = row.price.as_ref().map(Field::from).unwrap_or_default();
            let what = [row.row.as_str().into(), present, word(judgement.map(|judgement| judgement.verdict)), against];
            let is_first = |pricing: &&Pricing| {
                balance.table.as_ref().is_some_and(|table| table.columns[0].name == pricing.column)
            };
            let break_even = judgement.and_then(|judgement| judgement.prices.iter().find(is_first)?.break_even);
            let advantage = judgement.and_then(|judgement| judgement.advantage).map(|over| over.value);
            let table = balance.table.as_ref().map_or("", |table| &table.name);
            let pricing = |name: &&str| judgement?.prices.iter().find(|pricing| pricing.column == *name);
            let each_price = prices.iter().map(pricing).flat_map(price);
            sheet.end_with([advantage.into(), break_even.into(), table.into()].into_iter().chain(each_price));
            match &row.measures {
                Err(refusal) => sheet.row(
                    what.into_iter()
                        .chain(answer(None))
                        .chain(difference(None))
                        .chain([refusal.summary().as_str().into()]),
                ),
                Ok(measures) => {
                    for (index, measure) in measures.iter().enumerate() {
                        let moved = difference(judgement.and_then(|judgement| judgement.differences.get(index)));
                        sheet.row(
                            what.clone()
                                .into_iter()
                                .chain(answer(Some(measure)))
                                .chain(moved)
                                .chain([Field::default()]),
                        );
                    }
                }
            }
        }
    }
    sheet.text()
}

/// The full table of best play: a row for each situation that it comes to.
pub fn plans(all: &[Plan]) -> String {
    let sights = all.iter().flat_map(|plan| &plan.decisions).flat_map(|choices| &choices.shown);
    let names: IndexSet<&str> = sights.map(|sight| sight.name()).collect();
    let columns: Vec<&str> =
        ["occasion", "decision", "choice", "visits", "gain"].into_iter().chain(names.iter().copied()).collect();
    let mut sheet = Sheet::new(all.iter().map(|plan| &plan.label), &columns);
    for plan in all {
        sheet.start(&plan.title, &plan.attempt, &plan.label, Some(Basis::Exact));
        for choices in &plan.decisions {
            let at = |name: &&str| choices.shown.iter().position(|sight| sight.name() == *name);
            let positions: Vec<Option<usize>> = names.iter().map(at).collect();
            for met in &choices.table {
                let what = [choices.point.occasion.as_str().into(), (&*choices.point.decision.name).into()];
                let numbers = [Some(met.taken.into()), Some(met.visits), Some(met.gain)]
                    .into_iter()
                    .chain(positions.iter().map(|at| Some(met.seen[(*at)?].into())));
                sheet.row(what.into_iter().chain(numbers.map(Field::from)));
            }
        }
    }
    sheet.text()
}
