//! Asmythe's times, prices and recharge periods.

use std::borrow::Cow::Borrowed;

use crate::games::TableCell::Number;
use crate::games::parts::row;
use crate::games::{Column, Table};
use crate::terms::Better;

pub static CONSTANTS: Table = Table::constants(
    const {
        &[
            row!("few_hours", [Number(4)], "Hours in \"several\" or \"a few\" (assumed).").assumed(),
            row!("week_days", [Number(7)], "Days in a week."),
            row!("month_days", [Number(30)], "Days in a month (assumed).").assumed(),
            row!("imbue_cost", [Number(250)], "The price of imbuing."),
            row!("enchant_cost", [Number(1_000)], "The price of enchanting."),
            row!("artifact_cost", [Number(5_000)], "The price of an artifact."),
            row!("artifact_successes", [Number(2)], "Successes that any artifact needs."),
            row!("most_support", [Number(4)], "The most that supporting helpers add."),
            row!("small_recharge_hours", [Number(1)], "Hours to recharge a single-use source."),
            row!("large_recharge_hours", [Number(24)], "Hours to recharge a large source."),
        ]
    },
);

pub static PERIODS: Table = Table {
    name: Borrowed("periods"),
    help: Borrowed("How often a Delver artifact recharges."),
    columns: Borrowed(&[Column::number("steps", -100..=100, "Taken off the source's penalty.").priced(Better::More)]),
    is_open: true,
    rows: Borrowed(&[
        row!("hour", [Number(0)], ""),
        row!("day", [Number(1)], ""),
        row!("week", [Number(2)], ""),
        row!("year", [Number(3)], ""),
    ]),
};
