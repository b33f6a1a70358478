//! The odds of one cell, as a GM wants them: on one screen.

use super::chosen;
use crate::analysis::{CellOdds, MetricOdds, Odds};
use crate::games::Setup;
use crate::procedure::Series;
use crate::report::document::Bars;
use crate::report::view::in_force::{InForce, manner, too_big};
use crate::report::view::{heading, opening};
use crate::report::{Block, Document, Grid, Text, Tone, figures, units};
use crate::terms::{Kind, Risk, Role};
use crate::words::{capitalised, counted, grouped, measured, spoken};

const MOST_BARS: usize = 7;

pub fn card(cell: &CellOdds) -> Document {
    let (Ok(odds), Some(setup)) = (&cell.odds, &cell.setup()) else { return Document::default() };
    let mut document = opening(&cell.title, &cell.label, &cell.attempt, odds.basis, None);
    cell.description.iter().for_each(|description| document.paragraph(description));
    chosen::sentence(&[cell]).into_iter().for_each(|sentence| document.paragraph(sentence));
    document.append(summary(odds));
    let charted: Vec<&MetricOdds> = varying(odds).into_iter().take(3).collect();
    document.add(Block::Bars(charted.iter().map(|metric| bars(metric)).collect()));
    document.add(Block::Facts("Also", amounts(odds, setup, &charted)));
    document.append(rules(odds, setup));
    document
}

/// The metrics worth a chart: those with a role and then the user's own, that take more than one value.
pub fn varying(odds: &Odds) -> Vec<&MetricOdds> {
    let users = odds.metrics.iter().filter(|each| each.metric.is_users && each.metric.role.is_none());
    odds.roles()
        .chain(users)
        .filter(|metric| !metric.shown().is_empty() && metric.shown().only_value().is_none())
        .collect()
}

/// The same of several results, each metric once.
pub fn varying_in_any<'a>(named: &[(String, &'a Odds)]) -> Vec<&'a MetricOdds> {
    let all = named.iter().flat_map(|(_, odds)| varying(odds)).map(|each| (&each.metric.name, each));
    all.collect::<indexmap::IndexMap<_, _>>().into_values().collect()
}

/// "5 attempts", "3 days", "4 attempts and 26 hours".
fn allowance(series: &Series, odds: &Odds) -> String {
    let time = series
        .time_limit
        .zip(odds.role(Role::Time))
        .map(|(limit, time)| amount_in_words(limit.into(), &grouped(limit), time));
    let time = series.days.map(|days| counted(days as usize, "day")).or(time);
    crate::words::listed(series.attempts.map(|most| counted(most as usize, "attempt")).into_iter().chain(time), "and")
}

pub fn lead(odds: &Odds) -> String {
    let (plain, precise) = (figures::plain_chance(odds.success()), figures::percent(odds.success()));
    let chance = if plain.starts_with(&format!("{precise},")) || !plain.contains('%') {
        plain
    } else {
        format!("{plain} ({precise})")
    };
    let how = odds.played.as_ref().map(|played| format!(", {}", manner(played))).unwrap_or_default();
    let Some(series) = &odds.series else { return format!("Success{how}: {chance}") };
    let allowance = allowance(series, odds) + &how;
    match (odds.items_made().and_then(|made| made.all.mean()), series.goal) {
        (Some(mean), _) => {
            let items = measured(&figures::plain_amount(mean.value), "items");
            format!("Expect {} from {allowance}. At least one: {chance}", items.replacen(' ', " working ", 1))
        }
        (_, Some(goal @ 2..)) => format!("{goal} successes within {allowance}: {chance}"),
        _ => format!("A success within {allowance}: {chance}"),
    }
}

/// The headline, each way to fail, what a series risks and comes to, and the answers.
pub fn summary(odds: &Odds) -> Document {
    let tone = match (odds.success().value, odds.disaster()) {
        (success, disaster) if disaster > success => Tone::Bad,
        (0.5.., ..0.1) => Tone::Good,
        (0.25.., _) => Tone::Plain,
        _ => Tone::Warning,
    };
    let mut document = Document::default();
    document.add(Block::Lead(Text::toned(lead(odds), tone)));
    if let Some(why) = odds.played.as_ref().and_then(|played| played.why_too_big.as_ref()) {
        document.paragraph(too_big(why));
    }
    odds.sheet.why_none_is_started.iter().for_each(|why| document.paragraph(why));

    let mut failures = Grid::new([""]).figures([""]).words([""]);
    for each in odds.failures() {
        let name = Text::toned(capitalised(&spoken(&each.outcome.name)), each.outcome.kind.into());
        let kind = if each.outcome.kind == Kind::Failure {
            String::new()
        } else if each.outcome.kind == Kind::Success {
            "Counted in success. ".into()
        } else {
            capitalised(each.outcome.kind.name()) + ". "
        };
        failures.row([
            name,
            figures::percent(each.chance).into(),
            (kind + &units::unquoted(&each.outcome.meaning)).into(),
        ]);
    }
    for each in odds.risks() {
        let (name, meaning) = match each.metric.risk {
            Some(Risk::Disasters) => ("Any disaster".into(), "At least one of the attempts ends in a disaster."),
            _ => (capitalised(&heading(&each.chance_of_any())), "It happens, whether or not enough is made."),
        };
        failures.row([Text::toned(name, Tone::Bad), figures::answer(&each.chance_of_any()).into(), meaning.into()]);
    }
    document.add(Block::Table(failures));
    if odds.series.is_some() {
        document.paragraph(series_in_words(odds));
    }
    let mut answers = Grid::new([""]).figures([""]);
    odds.answers.iter().for_each(|answer| answers.row([answer.question.clone(), figures::answer(answer)]));
    document.add(Block::Table(answers));
    document
}

/// What a series takes, typically and in a bad case.
fn series_in_words(odds: &Odds) -> String {
    let spent = || odds.metrics.iter().filter(|each| each.metric.spent && each.all.only_value() != Some(0));
    let at = |share: f64| {
        let said = |each: &MetricOdds| {
            each.all.percentile(share).map(|amount| amount_in_words(amount.value, &figures::percentile(amount), each))
        };
        crate::words::listed(spent().filter_map(said), "and")
    };
    format!("Typically (the median) it takes {}. A bad case (the 90th percentile of each) is {}.", at(0.5), at(0.9))
}

/// "7 hours", "4 boxes of drain", "1 mage harmed", "250 cost".
fn amount_in_words(amount: f64, number: &str, each: &MetricOdds) -> String {
    let (metric, name) = (&each.metric, spoken(&each.metric.name));
    match metric.zero_means {
        Some(meaning) if number == "0" => meaning.to_owned(),
        _ if metric.unit.is_empty() => format!("{number} {name}"),
        _ if metric.is_points
            || metric.role == Some(Role::Cost)
            || name.to_lowercase() == metric.unit.to_lowercase() =>
        {
            figures::with_unit(amount, number, metric)
        }
        // "mages harmed" and "shelf hours" name their own units.
        _ if name.split(' ').any(|word| word == metric.unit) => {
            let unit = measured(number, &metric.unit);
            format!("{number} {}", name.replacen(&*metric.unit, unit[number.len()..].trim_start(), 1))
        }
        _ => format!("{} of {name}", figures::with_unit(amount, number, metric)),
    }
}

/// The metrics of the roles, and the user's own, that have no chart here.
pub fn amounts(odds: &Odds, setup: &Setup, charted: &[&MetricOdds]) -> Vec<String> {
    let is_told = |each: &MetricOdds| {
        setup.series.is_some() && each.metric.spent || charted.iter().any(|other| other.metric.name == each.metric.name)
    };
    let said = |each: &MetricOdds| {
        let role = each
            .metric
            .role
            .filter(|_| !each.metric.is_users)
            .map_or_else(|| spoken(&each.metric.name), |role| role.name().into());
        let always = if each.metric.is_users { "always " } else { "" };
        let when = if each.given_success.is_some() { " if it works" } else { "" };
        Some(match each.shown().only_value() {
            Some(0) if let Some(meaning) = each.metric.zero_means => format!("{role} {meaning}"),
            Some(value) if role == each.metric.unit => {
                format!("{always}{}{when}", figures::with_unit(value.into(), &grouped(value), &each.metric))
            }
            Some(value) => {
                format!("{role} {always}{}{when}", figures::with_unit(value.into(), &grouped(value), &each.metric))
            }
            None => format!(
                "mean {role} {}{when}",
                figures::with_unit(each.shown().mean()?.value, &figures::amount(each.shown().mean()?), &each.metric)
            ),
        })
    };
    let users = odds.metrics.iter().filter(|each| each.metric.is_users && each.metric.role.is_none());
    odds.roles().chain(users).filter(|each| !is_told(each)).filter_map(said).collect()
}

/// A title, with whether what is shown of this metric leaves the failures out.
pub fn qualified(title: String, each: &MetricOdds) -> String {
    title + if each.given_success.is_some() { ", if it works" } else { "" }
}

pub fn title(each: &MetricOdds) -> String {
    qualified(units::title(each), each)
}

fn bars(each: &MetricOdds) -> Bars {
    let bins = each.shown().bins(MOST_BARS, 0.02);
    let longest = bins.iter().map(|bin| bin.chance.value).fold(0.0, f64::max);
    let bars =
        bins.iter().map(|bin| (units::bin(bin, each), bin.chance.value / longest, figures::short_percent(bin.chance)));
    let footer = each.shown().mean().map(|mean| format!("mean {}", figures::mean_of(mean, &each.metric)));
    Bars { title: title(each), bars: bars.collect(), footer: footer.unwrap_or_default() }
}

/// The sheet's working, and the rules in force.
pub fn rules(odds: &Odds, setup: &Setup) -> Document {
    let mut document = Document::default();
    let working = odds.sheet.lines.iter().map(|line| line.working());
    document
        .add(Block::Facts("Sheet", working.chain(odds.sheet.notes.iter().map(|note| units::unquoted(note))).collect()));
    document.append(InForce::of(setup, odds.played.as_ref()).document());
    document
}
