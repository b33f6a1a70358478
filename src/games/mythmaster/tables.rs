//! Mythmaster's concentration, actions, prices and constants.

use std::borrow::Cow::Borrowed;

use crate::games::TableCell::Number;
use crate::games::parts::row;
use crate::games::{Column, Table};
use crate::terms::Better;

pub static CONCENTRATION: Table = Table {
    name: Borrowed("concentration"),
    help: Borrowed("The concentration for each Power or bonus."),
    columns: Borrowed(&[Column::number("points", 0..=800, "Concentration.").priced(Better::Less)]),
    is_open: true,
    rows: Borrowed(&[
        row!("1", [Number(1)], ""),
        row!("2", [Number(2)], "Assumed from the sequence.").assumed(),
        row!("3", [Number(3)], ""),
        row!("4", [Number(5)], "Assumed from the sequence.").assumed(),
        row!("5", [Number(8)], ""),
        row!("6", [Number(13)], "Assumed from the sequence.").assumed(),
        row!("7", [Number(21)], ""),
        row!("8", [Number(34)], ""),
    ]),
};

pub const UP_TO: Column = Column::number("up_to", 0..=10_000, "The highest casting cost that takes so few.");

pub static ACTIONS: Table = Table {
    name: Borrowed("actions"),
    help: Borrowed("The actions that casting takes. A cost past the last row takes one more."),
    columns: Borrowed(&[UP_TO]),
    is_open: true,
    rows: Borrowed(&[
        row!("0", [Number(0)], ""),
        row!("1", [Number(3)], ""),
        row!("2", [Number(13)], "Assumed; the rules give only a cost of 8.").assumed(),
    ]),
};

pub static SCROLL_PRICES: Table = Table {
    name: Borrowed("scroll_prices"),
    help: Borrowed("The price of a scroll of each Power, where the rules give one."),
    columns: Borrowed(&[Column::number("price", 1..=10_000_000, "The price.")]),
    is_open: true,
    rows: Borrowed(&[row!("2", [Number(300)], ""), row!("3", [Number(600)], "")]),
};

pub static CONSTANTS: Table = Table::constants(
    const {
        &[
            row!("target", [Number(21)], "The total on which a roll succeeds."),
            row!("glyph_divisor", [Number(4)], "A glyph takes the item's time, times its bonus, over this.")
                .at_least(1),
            row!("minutes_per_price", [Number(2)], "Minutes to inscribe each point of the list price."),
            row!("crystal_minutes", [Number(60)], "Minutes for each point of a crystal's bonus."),
            row!("effectiveness", [Number(21)], "An inscribed spell's effectiveness."),
            row!("critical_effectiveness", [Number(2)], "Added to it for each grade of critical."),
        ]
    },
);
