//! Verdicts in words.

use indexmap::IndexMap;

use crate::analysis::{Balance, Conclusion, Doubt, Judgement, Verdict};
use crate::report::units::{label_in_words, unquoted};
use crate::report::{Text, Tone, figures};
use crate::scenario::Label;
use crate::words::{capitalised, listed, measured, spoken};

/// A sentence names each crafter, up to this many.
const NAMED: usize = 4;

impl Verdict {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::TooStrong => "too strong",
            Self::TooWeak => "too weak",
            Self::Even => "even",
            Self::TradeOff => "fair",
            Self::Unjudged => "unjudged",
        }
    }
}

pub fn row_name(row: &str) -> String {
    capitalised(&spoken(row))
}

pub fn crafter(label: &Label) -> String {
    if *label == Label::default() { "worth".into() } else { label_in_words(label) }
}

/// "+22%".
pub fn advantage(judgement: &Judgement) -> String {
    match judgement.advantage {
        Some(over) if over.margin() >= 0.005 && over.margin().is_finite() => {
            format!("{} ±{:.0}", figures::signed_share(over.value), (over.margin() * 100.0).ceil())
        }
        Some(over) => figures::signed_share(over.value),
        None => "undefined".into(),
    }
}

fn doubt(judgement: &Judgement) -> Option<String> {
    Some(match judgement.doubt.as_ref()? {
        Doubt::Refused(reason) | Doubt::NoBestPlay(reason) => unquoted(reason),
        Doubt::ModelRefused(reason) => {
            format!("its model, {}, can't be used, since {}", spoken(&judgement.against), unquoted(reason))
        }
        Doubt::Undefined => "the worth is undefined for it or its model".into(),
        Doubt::Noise => format!("{} is too near the edge of the band for the trials to tell", advantage(judgement)),
    })
}

/// Why a row is unfair although its advantage is within the band, if it is.
fn catch(judgement: &Judgement, band: f64) -> Option<String> {
    let is_within = judgement.advantage.is_some_and(|over| over.value.abs() <= band);
    match (&judgement.creep, judgement.verdict) {
        (Some((root, over)), _) => Some(format!(
            "its model is homebrew too, and against {} it is {}",
            spoken(root),
            figures::signed_share(over.value)
        )),
        (_, Verdict::TooStrong) if is_within => Some("it is better on one measure and worse on none".into()),
        (_, Verdict::TooWeak) if is_within => Some("it is worse on one measure and better on none".into()),
        _ => None,
    }
}

/// "echo is too strong against contact: +22%".
pub fn of_one(row: &str, judgement: &Judgement) -> String {
    let row = spoken(row);
    let verdict = judgement.verdict.words();
    let against = spoken(&judgement.against);
    let creep = catch(judgement, 0.0).filter(|_| judgement.creep.is_some()).map(|creep| format!("; but {creep}"));
    match doubt(judgement) {
        Some(doubt) => format!("{row} is {verdict}: {doubt}"),
        None => format!("{row} is {verdict} against {against}: {}{}", advantage(judgement), creep.unwrap_or_default()),
    }
}

/// "+22% for Novice and +32% for Master"; of many crafters, only the two extremes.
fn advantages(group: &Conclusion) -> String {
    let said = |(label, judgement): &(&Label, &Judgement)| match **label == Label::default() {
        true => advantage(judgement),
        false => format!("{} for {}", advantage(judgement), label_in_words(label)),
    };
    let (first_label, first) = group.judgements[0];
    match (doubt(first), group.extremes()) {
        (Some(doubt), _) if *first_label == Label::default() => doubt,
        (Some(doubt), _) => {
            format!(
                "for {}, {doubt}",
                listed(group.judgements.iter().take(NAMED).map(|(label, _)| label_in_words(label)), "and")
            )
        }
        (_, Some([least, most])) if group.judgements.len() > NAMED => {
            format!("from {} to {}", said(&least), said(&most))
        }
        _ => group.judgements.iter().map(said).collect::<Vec<_>>().join(", "),
    }
}

/// "3 drain", "2 to 4 drams".
fn prices(fair: &[i32], column: &str) -> String {
    let runs = fair.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        short => short.iter().map(i32::to_string).collect(),
    });
    measured(&listed(runs, "or"), &spoken(column))
}

/// What would make it fair, or that nothing would.
fn advice(row: &Conclusion) -> Option<String> {
    let columns = row.columns();
    let has_verdicts =
        row.judgements.iter().all(|(_, judgement)| judgement.advantage.is_some() && judgement.creep.is_none());
    if columns.is_empty() || !has_verdicts || row.is_fair() {
        return None;
    }
    let fair = columns.iter().map(|column| (row.fair_for_all(column), column)).filter(|(fair, _)| !fair.is_empty());
    let fair: Vec<String> = fair.map(|(fair, column)| format!("at {}", prices(&fair, column))).collect();
    let (columns, [least, most]) = (listed(columns.into_iter().map(spoken), "or"), row.extremes()?);
    let suits_someone =
        row.judgements.iter().flat_map(|(_, judgement)| &judgement.prices).any(|pricing| !pricing.fair.is_empty());
    Some(match (fair.is_empty(), row.judgements.len()) {
        (false, 1) => format!("It is fair {}", listed(fair, "or")),
        (false, _) => format!("It is fair for all of them {}", listed(fair, "or")),
        (true, 2..) if suits_someone && advantage(least.1) != advantage(most.1) => {
            format!("No price in {columns} suits them all: it favours {}", label_in_words(most.0))
        }
        (true, _) => format!("No price in {columns} alone makes it fair"),
    })
}

/// "Echo is too strong against contact: +22% for Novice, +32% for Master. It is fair for all of them at 3 drain."
pub fn conclusion(row: &Conclusion, balance: &Balance) -> Text {
    let mut groups: IndexMap<(Verdict, &str), Conclusion> = IndexMap::new();
    for &(label, judgement) in &row.judgements {
        let blank = || Conclusion { row: row.row, judgements: Vec::new() };
        groups.entry((judgement.verdict, &judgement.against)).or_insert_with(blank).judgements.push((label, judgement));
    }
    let mut last_model = "";
    let clauses = groups.iter().map(|((verdict, model), group)| {
        let is_new = *verdict != Verdict::Unjudged && std::mem::replace(&mut last_model, model) != *model;
        let word = if *verdict == Verdict::Even { "with" } else { "against" };
        let against = if is_new { format!(" {word} {}", spoken(model)) } else { String::new() };
        if *verdict == Verdict::Even && group.judgements.len() == row.judgements.len() {
            return format!("even{against}");
        }
        format!("{}{against}: {}", verdict.words(), advantages(group))
    });
    let clauses = clauses.collect::<Vec<_>>().join("; ");
    let verb = if balance.table.is_some() { "is" } else { "are" };
    let catches: Vec<_> =
        row.judgements.iter().filter_map(|(label, judgement)| Some((label, catch(judgement, balance.band)?))).collect();
    let catch = catches.first().map(|(label, first)| {
        let is_everyones = catches.iter().filter(|(_, catch)| catch == first).count() == row.judgements.len();
        if is_everyones { capitalised(first) } else { format!("For {}, {first}", label_in_words(label)) }
    });
    let sentences = [Some(format!("{} {verb} {clauses}", row_name(row.row))), catch, advice(row)];
    let tone = match (row.is_fair(), row.passes()) {
        (true, _) => Tone::Good,
        (_, true) => Tone::Warning,
        _ => Tone::Bad,
    };
    Text::toned(sentences.into_iter().flatten().collect::<Vec<_>>().join(". ") + ".", tone)
}
