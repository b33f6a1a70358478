//! Exalted's levels of power and constants.

use std::borrow::Cow::Borrowed;

use crate::games::TableCell::{self, Number};
use crate::games::parts::row;
use crate::games::{Column, Table};
use crate::terms::Better;

pub const SUCCESSES: Column =
    Column::number("successes", 0..=100_000, "Added to the successes needed.").priced(Better::Less);
pub const COMPONENTS: Column = Column::text("components", "", "The unusual components that it calls for.");

pub static POWERS: Table = Table {
    name: Borrowed("powers"),
    help: Borrowed("How strong the enchantment is."),
    columns: Borrowed(&[SUCCESSES, COMPONENTS]),
    is_open: true,
    rows: Borrowed(&[
        row!("low", [Number(10), TableCell::text("at most one")], ""),
        row!("moderate", [Number(20), TableCell::text("one or two")], "").also(&["medium"]),
        row!("high", [Number(40), TableCell::text("two to four")], ""),
    ]),
};

pub static CONSTANTS: Table = Table::constants(
    const {
        &[
            row!("base_successes", [Number(20)], "Successes that any enchantment needs."),
            row!("exceptional", [Number(5)], "Successes saved by an exceptional item."),
            row!("self_made", [Number(5)], "Successes saved by having made the item."),
            row!("seal_divisor", [Number(10)], "Successes needed for each point of the seal's difficulty.").at_least(1),
            row!("years_per_success", [Number(50)], "Years that each point of the seal's margin lasts."),
            row!("rescue_difficulty", [Number(3)], "Successes that save the item when the work collapses."),
        ]
    },
);
