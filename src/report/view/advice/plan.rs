//! What to do, in a few sentences that fit on a card.

use std::sync::Arc;

use crate::analysis::plan::{Amount, Choices, Condition, Plan, PointsWorth, Rule, Way};
use crate::analysis::{Answer, Estimate};
use crate::program::Wording;
use crate::report::chart::{Chart, Curve, Curves, Scale};
use crate::report::view::{heading, opening, scale_of, titled};
use crate::report::{Block, Document, Grid, Text, Tone, figures};
use crate::words::{capitalised, grouped, listed, spoken};

/// "1 or 2 hits short", "gold at most 19".
fn condition(choices: &Choices, &Condition { sight, least, most }: &Condition) -> String {
    let is_counted = matches!(choices.shown[sight].wording, Wording::Counted(_));
    let seen = || choices.table.iter().map(|met| met.seen[sight]).filter(|_| is_counted);
    // A stretch that holds only the first or the last value that comes up is that value.
    let (least, most) = (
        least.or(most.filter(|&most| seen().min() >= Some(most))),
        most.or(least.filter(|&least| seen().max() == Some(least))),
    );
    let span = match (least, most) {
        (Some(least), Some(most)) if least == most => grouped(least),
        (Some(least), Some(most)) => {
            format!("{} {} {}", grouped(least), if most == least + 1 { "or" } else { "to" }, grouped(most))
        }
        (Some(least), None) => format!("at least {}", grouped(least)),
        (None, most) => format!("at most {}", grouped(most.unwrap_or(i32::MAX))),
    };
    match &choices.shown[sight].wording {
        Wording::Counted([_, many]) if span == "0" => format!("no {many}"),
        Wording::Counted(noun) => format!("{span} {}", noun[usize::from(most.or(least) != Some(1))]),
        Wording::Named(name) => format!("{name} {span}"),
    }
}

/// "with 1 hit short and at least 3 Edge left: buy 1 hit."
pub fn rule(choices: &Choices, rule: &Rule) -> String {
    let decision = &choices.point.decision;
    let order = match (rule.amount, decision.noun) {
        (Amount::Lowest, None) => format!("don't {}", decision.verb),
        (Amount::Lowest, Some(["", _])) => format!("{} the least you can", decision.verb),
        (Amount::Lowest, Some([_, many])) => format!("{} no {many}", decision.verb),
        (Amount::Exactly(number), _) => decision.taking(number),
        (_, None) => decision.verb.to_string(),
        (Amount::UpTo(number), Some([_, many])) => format!("{} up to {number} {many}", decision.verb).trim_end().into(),
        (Amount::Highest, Some(["", _])) => format!("{} all you can", decision.verb),
        (Amount::Highest, Some([_, many])) => format!("{} as many {many} as you can", decision.verb),
        (Amount::Matching(sight), Some(["", _])) => {
            format!("{} as much as {}", decision.verb, choices.shown[sight].name())
        }
        (Amount::Matching(sight), Some([_, many])) => {
            format!("{} as many {many} as you have {}", decision.verb, choices.shown[sight].name())
        }
    };
    match listed(rule.conditions.iter().map(|each| condition(choices, each)), "and") {
        always if always.is_empty() => format!("{order}."),
        conditions => format!("with {conditions}: {order}."),
    }
}

fn card(plan: &Plan) -> Document {
    let mut lines: Vec<(usize, Text)> = Vec::new();
    for occasion in plan.decisions.chunk_by(|a, b| a.point.occasion == b.point.occasion) {
        let rules = occasion.iter().flat_map(|choices| {
            let said = move |(at, each): (usize, &Rule)| {
                if at == 0 { capitalised(&rule(choices, each)) } else { format!("Otherwise, {}", rule(choices, each)) }
            };
            choices.rules.iter().enumerate().map(said)
        });
        let rules: Vec<(usize, Text)> = rules.map(|rule| (1, rule.into())).collect();
        lines.extend((!rules.is_empty()).then(|| (0, Text::toned(&*occasion[0].point.occasion, Tone::Good))));
        lines.extend(rules);
    }
    let mut document = Document::default();
    let is_spent = plan.decisions.iter().any(|choices| !choices.point.decision.help.is_empty());
    let otherwise = match (lines.is_empty(), is_spent) {
        (true, _) => return document,
        (false, true) => "Go down each list in order. Spend nothing that it doesn't call for.",
        (false, false) => "Where no line fits, say no, or take the lowest number.",
    };
    document.add(Block::Outline(lines));
    document.note(otherwise);
    document
}

fn figure(like: &Answer, value: f64) -> String {
    (if like.is_chance() { figures::bare_percent } else { figures::bare_amount })(Estimate::exact(value))
}

fn lead(plan: &Plan) -> String {
    let (aim, said) =
        (heading(&plan.scores[0].1), |way| plan.score(way).map(figures::round_answer).unwrap_or_default());
    let Some(best) = plan.score(Way::Best) else {
        return format!("Best play is too big to find here. By habit, {aim} is {}.", said(Way::Habit));
    };
    let value = |answer: Option<&Answer>| answer.and_then(Answer::estimate).map_or(0.0, |estimate| estimate.value);
    let is_idle = (value(Some(best)) - value(plan.score(Way::Nothing))).abs() < 1e-9;
    if plan.decisions.iter().all(|choices| choices.rules.is_empty()) && is_idle {
        let why = if plan.worths.iter().any(|worth| worth.held == 0) && plan.decisions.is_empty() {
            "With no points in hand there is nothing to decide"
        } else {
            "No choice does better than taking nothing"
        };
        return format!("{why}: {aim} is {}.", said(Way::Best));
    } else if is_idle {
        return format!(
            "{} is {} however you play. This plan has the fewest disasters, and then takes the least time.",
            capitalised(&aim),
            said(Way::Best)
        );
    }
    format!("Play it like this, and {aim} is {}; it is {} if you take nothing.", said(Way::Plan), said(Way::Nothing))
}

fn scores(plan: &Plan) -> Grid {
    let best = plan.score(Way::Best).and_then(Answer::estimate);
    let mut grid = Grid::new([""]).figures([heading(&plan.scores[0].1)]).figures(best.map(|_| "against the best"));
    for (way, answer) in &plan.scores {
        let name = match way {
            Way::Nothing => "Taking nothing",
            Way::Habit => "By habit",
            Way::OwnRules => "By your rules",
            Way::Plan => "By this plan",
            Way::Best => "By best play",
        };
        let behind =
            answer.estimate().zip(best).filter(|_| *way != Way::Best).map(|(own, best)| match own.value - best.value {
                gap if gap.abs() < 1e-9 => "the same".to_owned(),
                gap => {
                    figures::change(Estimate::exact(gap), answer.is_chance())
                        + if answer.is_chance() { " points" } else { "" }
                }
            });
        grid.row([name.to_owned(), figures::answer(answer), behind.unwrap_or_default()]);
    }
    grid
}

fn worth(like: &Answer, PointsWorth { key, held, curve }: &PointsWorth) -> Grid {
    let mut grid = Grid::default().figures([spoken(key), heading(like), "that point adds".into()]).words([""]);
    for (at, &(points, value)) in curve.iter().enumerate() {
        let gain = at.checked_sub(1).map(|before| value - curve[before].1).map(|gain| {
            if gain.abs() < 1e-9 { "nothing".into() } else { figures::change(Estimate::exact(gain), like.is_chance()) }
        });
        grid.row([
            grouped(points),
            figure(like, value),
            gain.unwrap_or_default(),
            if points == *held { "in hand" } else { "" }.into(),
        ]);
    }
    grid
}

pub fn plan(plan: &Plan) -> Document {
    let mut document = opening(&plan.title, &plan.label, &plan.attempt, plan.basis, None);
    document.add(Block::Lead(lead(plan).into()));
    plan.why_too_big.iter().for_each(|why| document.paragraph(crate::report::view::in_force::too_big(why)));
    document.append(card(plan));
    if !plan.decisions.is_empty() || plan.score(Way::Best).is_none() {
        document.table(2, "How the ways of playing compare", scores(plan));
    }
    for each in &plan.worths {
        document.table(2, format!("What each point is worth: {}", spoken(&each.key)), worth(&plan.scores[0].1, each));
    }
    document.add(Block::Charts(chart(plan).into_iter().collect()));
    document
}

/// None unless more points are worth something.
pub fn chart(plan: &Plan) -> Option<Chart> {
    let curve = |worth: &PointsWorth| {
        let points = worth.curve.iter().map(|&(points, value)| (points.into(), Some(value)));
        Curve::new(capitalised(&spoken(&worth.key)), points.collect())
    };
    let does_move = |worth: &PointsWorth| worth.curve.windows(2).any(|pair| (pair[1].1 - pair[0].1).abs() > 1e-9);
    let curves = plan.worths.iter().map(curve).collect();
    let plot = Curves::joined(Scale::amount("Points in hand"), scale_of(&plan.scores[0].1), curves);
    let title = "What each point is worth, played at its best";
    let subtitle = titled(&plan.title, &plan.label);
    plan.worths.iter().any(does_move).then(|| Chart::new("points", title, &subtitle, Arc::new(plot)))
}
