//! Every row of a table side by side, with a verdict on the homebrew ones.

use super::{heading, opening};
use crate::analysis::{Balance, BalanceRow, Judgement, Verdict};
use crate::games::Value;

use crate::report::chart::{Chart, Mark, Plot, Scale};
use crate::report::{Block, Document, Grid, Text, Tone, figures};
use crate::words::{capitalised, listed};

pub const CONVENIENCE: &str =
    "Convenience in play is not in these numbers: a row that is handier may be worth a higher price.";

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::TooStrong => "too strong",
            Self::TooWeak => "too weak",
            Self::Even => "even",
            Self::TradeOff => "a trade-off",
        }
    }

    fn tone(self) -> Tone {
        match self {
            Self::TooStrong => Tone::Bad,
            Self::TooWeak => Tone::Warning,
            Self::Even | Self::TradeOff => Tone::Good,
        }
    }
}

fn judged(balance: &Balance) -> impl Iterator<Item = (&BalanceRow, &Judgement)> {
    balance.rows.iter().filter_map(|row| Some((row, row.judgement.as_ref()?)))
}

/// What a row gains and loses against its model, and the prices at which it would be fair.
fn reasons(balance: &Balance, row: &BalanceRow, judgement: &Judgement) -> String {
    let side = |is_better: bool, word: &str| {
        let moves = judgement.differences.iter().filter(|each| each.is_better() == Some(is_better)).map(|each| {
            let unit = if each.answer.is_chance() { " points" } else { "" };
            format!("{} ({}{unit})", heading(&each.answer), figures::difference(each))
        });
        Some(listed(moves, "and")).filter(|moves| !moves.is_empty()).map(|moves| format!("{word} on {moves}"))
    };
    let sides: Vec<String> = [side(true, "better"), side(false, "worse")].into_iter().flatten().collect();
    let sides = if sides.is_empty() { "the same on every measure".to_owned() } else { sides.join("; ") };

    let (price, fair) = (balance.table.columns[0].name, judgement.fair_prices());
    let last_strong = judgement.prices.iter().rfind(|(_, verdict)| *verdict == Verdict::TooStrong);
    let first_weak = judgement.prices.iter().find(|(_, verdict)| *verdict == Verdict::TooWeak);
    let prices = match (&judgement.prices[..], last_strong, first_weak) {
        ([], ..) => String::new(),
        (all, ..) if fair.len() == all.len() => {
            format!(" Fair at every {price} tried, {} to {}.", all[0].0, all[all.len() - 1].0)
        }
        (all, ..) if !fair.is_empty() => {
            let is_open = fair.last() == all.last().map(|(price, _)| price);
            let fair: Vec<Value> = fair.into_iter().map(Value::Number).collect();
            format!(" Fair with {price} = {}{}.", listed(&fair, "or"), if is_open { ", the highest tried" } else { "" })
        }
        (_, Some((strong, _)), Some((weak, _))) => {
            format!(" No price in {price} is fair: too strong at {strong}, too weak at {weak}.")
        }
        (all, ..) => format!(" No {price} from {} to {} makes it fair.", all[0].0, all[all.len() - 1].0),
    };
    format!("{} against {}: {sides}.{prices}", row.row, judgement.against)
}

pub fn lead(balance: &Balance) -> String {
    let verdicts = judged(balance)
        .map(|(row, judgement)| format!("{} is {} against {}", row.row, judgement.verdict.words(), judgement.against));
    match listed(verdicts, "and") {
        none if none.is_empty() && balance.rows.iter().any(|row| row.is_homebrew) => {
            "No homebrew row could be judged; each needs a `like` row, or `--against`, that is allowed here.".into()
        }
        none if none.is_empty() => format!("The table `{}` has no homebrew row to judge.", balance.table.name),
        verdicts => format!("The row {verdicts}."),
    }
}

pub fn balances(all: &[Balance]) -> Document {
    let mut document = Document::default();
    for (number, balance) in (1..).zip(all) {
        document.append(opening(&balance.title, &balance.label, balance.attempt, balance.basis));
        document.add(Block::Lead(lead(balance).into()));
        document.append(verdicts(balance, number));
    }
    document.paragraph(CONVENIENCE);
    document
}

/// `number` tells its chart from those of the scenario's other variants.
pub fn verdicts(balance: &Balance, number: usize) -> Document {
    let mut document = Document::default();
    let usable = || balance.rows.iter().filter_map(|row| Some((row, row.measures.as_ref().ok()?)));
    let headings = usable().next().into_iter().flat_map(|(_, measures)| measures).map(heading);
    let mut grid =
        Grid::new(["row", "verdict"]).figures([format!("price ({})", balance.table.columns[0].name)]).figures(headings);
    for (row, measures) in usable() {
        let verdict = row
            .judgement
            .as_ref()
            .map(|judgement| Text::toned(judgement.verdict.words().trim_start_matches("a "), judgement.verdict.tone()));
        let price = if row.price.number().is_some() { row.price.to_string() } else { "varies".into() };
        let figures = measures.iter().map(|measure| figures::answer(measure).into());
        grid.row([row.row.clone().into(), verdict.unwrap_or_default(), price.into()].into_iter().chain(figures));
    }
    document.compact_table(grid, 4);
    document.note("Means are over all trials.");
    document.add(Block::Charts(vec![chart(balance, number)]));
    judged(balance).for_each(|(row, judgement)| document.paragraph(reasons(balance, row, judgement)));
    let left_out =
        balance.rows.iter().filter_map(|row| Some(format!("{}: {}", row.row, row.measures.as_ref().err()?.summary())));
    document.add(Block::Facts("Left out", left_out.collect()));
    document
}

/// Gain against price; or gain alone, where no row pays more than another.
pub fn chart(balance: &Balance, number: usize) -> Chart {
    let (gain, paid) = balance.axes;
    let usable: Vec<_> = balance.rows.iter().filter_map(|row| Some((row, row.measures.as_ref().ok()?))).collect();
    let scale = |at: usize| {
        let title = usable.first().map(|(_, measures)| capitalised(&heading(&measures[at])));
        Scale { title: title.unwrap_or_default(), is_chance: at < 2 }
    };
    let points = usable.iter().filter_map(|(row, measures)| {
        let estimate = measures[gain].estimate()?;
        let figure = if gain < 2 { figures::bare_percent(estimate) } else { figures::bare_amount(estimate) };
        let tone = if row.is_homebrew { Tone::Bad } else { Tone::Plain };
        Some((
            measures[paid.unwrap_or(gain)].estimate()?.value,
            Mark { label: row.row.clone(), value: estimate.value, figure, tone },
        ))
    });
    let (title, plot) = match paid {
        Some(paid) => (
            "Gain against price; ▲ is homebrew",
            Plot::Scatter { x: scale(paid), y: scale(gain), points: points.collect() },
        ),
        None => (
            "What each row gains",
            Plot::Bars {
                scale: scale(gain),
                marks: points.map(|(_, mark)| mark).take(40).collect(),
                is_logarithmic: false,
            },
        ),
    };
    let subtitle = if balance.label == Default::default() {
        balance.title.clone()
    } else {
        format!("{} · {}", balance.label, balance.title)
    };
    Chart { name: format!("balance-{number}"), title: title.into(), subtitle, plot }
}
