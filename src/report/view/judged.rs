//! How a scenario's homebrew and checks have fared.

use super::balance::price_charts;
use super::balance::verdicts::{conclusion, row_name};
use super::{balance, gate};
use crate::analysis::{Balance, CheckResult, Checked, Depth, Options, Weighed, check};
use crate::problem::Result;
use crate::report::units::unquoted;
use crate::report::{Block, Document, Text, Tone, figures};
use crate::scenario::Scenario;

#[derive(Default)]
pub struct Judged {
    /// What goes above the odds: the verdicts, and any failed checks.
    pub verdicts: Document,
    /// What goes below them.
    pub details: Document,
    /// All of it in a few words.
    pub status: Text,
    /// Each failed check and each piece of unfair homebrew, in a sentence.
    pub faults: Vec<Text>,
    /// All that was weighed.
    pub balances: Vec<Balance>,
}

fn tally(checks: &[CheckResult]) -> Text {
    match checks.iter().filter(|check| check.status.fails()).count() {
        _ if checks.is_empty() => Text::default(),
        0 => Text::toned("all pass", Tone::Good),
        failed => Text::toned(format!("{failed} of {} fail", checks.len()), Tone::Bad),
    }
}

impl Judged {
    pub fn of(scenario: &Scenario, options: &Options) -> Result<Self> {
        let weighed = Weighed::of(scenario, Depth::Everything, options)?;
        let checks = check(scenario, &weighed.gated, options)?;
        let mut judged = Self { status: tally(&checks), ..Self::default() };
        let failed = checks.iter().filter(|check| check.status.fails() && matches!(check.checked, Checked::Claim(..)));
        let failed = failed.map(|check| (&check.name, check)).rev().collect::<indexmap::IndexMap<_, _>>();
        for check in failed.values().rev() {
            let fault = Text::toned(
                format!(
                    "The check \"{}\" fails: {}.",
                    super::titled(&check.name, &check.label),
                    super::gate::findings::found(check)
                ),
                Tone::Bad,
            );
            judged.verdicts.add(Block::Verdict(fault.clone()));
            judged.faults.push(fault);
        }
        for each in weighed.all() {
            for row in each.conclusions().iter().filter(|row| !row.is_fair()) {
                let said = conclusion(row, each);
                if judged.status.tone != Tone::Bad {
                    let verdict = row
                        .judgements
                        .iter()
                        .map(|(_, judgement)| judgement.verdict)
                        .find(|verdict| !verdict.is_fair());
                    judged.status = Text::toned(
                        format!("{}: {}", row_name(row.row), verdict.map_or("unfair", |verdict| verdict.words())),
                        said.tone,
                    );
                }
                judged.faults.push(said);
            }
            judged.verdicts.append(balance::conclusions(each));
            let (leading, others) = price_charts::leading_and_others(each);
            judged.verdicts.add(Block::Charts(leading));
            judged.balances.push(each.clone());
            let mut detail = Document::default();
            detail.add(Block::Charts(others));
            detail.append(balance::detail(each).lowered(1));
            detail.note(figures::basis(each.basis()));
            judged.details.add(Block::Details("The prices, and what the verdicts rest on".into(), detail));
        }
        if let Err(error) = &weighed.others {
            judged.verdicts.note(format!("Not all of the homebrew is weighed here: {}.", unquoted(&error.summary())));
        }
        let mut table = Document::default();
        table.add(Block::Table(gate::checks_table(checks.iter(), false)));
        judged.details.add(Block::Details(format!("Checks: {}", tally(&checks).text), table));
        Ok(judged)
    }
}
