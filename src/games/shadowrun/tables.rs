//! Shadowrun's triggers, foci and constants.

use std::borrow::Cow::Borrowed;

use crate::games::TableCell::{BuiltIn, Flag, Number};
use crate::games::parts::row;
use crate::games::{Column, Table};
use crate::terms::Better;

pub const DRAIN: Column = Column::number("drain", -100..=100, "Added to the spell's drain.").priced(Better::Less);
pub const DRAMS: Column =
    Column::number("drams", 0..=10_000, "Reagents that it uses up; they lower nothing.").priced(Better::Less);
pub const HEALTH: Column = Column::flag("health", "Whether it takes a health spell.");
pub const DICE: Column = Column::number("dice", -100..=100, "Added to the crafter's pool.");
pub const POTENCY: Column = Column::number("potency", -100..=100, "Added to the net hits that make the potency.");

pub static TRIGGERS: Table = Table {
    name: Borrowed("triggers"),
    help: Borrowed("What sets a preparation off."),
    columns: Borrowed(&[DRAIN, DRAMS, HEALTH, DICE, POTENCY]),
    is_open: true,
    rows: Borrowed(&[
        row!("command", [Number(2), Number(0), Flag(true)], ""),
        row!("contact", [Number(1)], ""),
        row!("time", [Number(2)], "Needs `timer_hours`, and a potency of at least that."),
        row!("light", [Number(1), Number(2), Flag(true)], ""),
        row!("darkness", [Number(1), Number(2), Flag(true)], ""),
        row!("specific_aura", [Number(1), Number(2), Flag(true)], "Needs `assensing_dice`; similar auras can fool it."),
        row!("location", [Number(1)], "Needs `assensing_dice`, and two hits on them."),
        row!("verbal", [Number(3), Number(2)], ""),
        row!("delayed_verbal", [BuiltIn("max(2, 5 - delay_rounds)"), Number(4)], ""),
        row!("material", [Number(2), Number(3), Flag(true)], ""),
        row!("somatic", [Number(2), Number(5), Flag(true)], ""),
    ]),
};

pub const PRICE: Column = Column::number("price", 0..=10_000_000, "Nuyen for each point of Force.");
pub const KARMA: Column = Column::number("karma", 0..=1_000, "Karma to bond each point of Force.");
pub const AVAILABILITY: Column = Column::number("availability", 0..=100, "Added to the Force for its availability.");

pub static FOCI: Table = Table {
    name: Borrowed("foci"),
    help: Borrowed("The types of focus."),
    columns: Borrowed(&[PRICE, KARMA, AVAILABILITY]),
    is_open: true,
    rows: Borrowed(&[
        row!("enchanting", [Number(5_000), Number(3)], "").also(&["alchemical", "disenchanting"]),
        row!("metamagic", [Number(9_000), Number(3)], "").also(&[
            "centering",
            "flexible_signature",
            "masking",
            "spell_shaping",
        ]),
        row!("power", [Number(18_000), Number(6), Number(3)], ""),
        row!("qi", [Number(3_000), Number(2)], "Holds a power that costs a quarter of its Force."),
        row!("spell", [Number(4_000), Number(2)], "").also(&[
            "counterspelling",
            "ritual_spellcasting",
            "spellcasting",
            "sustaining",
        ]),
        row!("spirit", [Number(4_000), Number(2)], "").also(&["summoning", "banishing"]),
        row!("weapon", [Number(7_000), Number(3), Number(3)], ""),
    ]),
};

pub static CONSTANTS: Table = Table::constants(
    const {
        &[
            row!("dram_price", [Number(50)], "Nuyen for a dram of reagents."),
            row!("monitor_boxes", [Number(8)], "Boxes of each monitor, before half the attribute.").at_least(1),
            row!("boxes_per_wound", [Number(3)], "Filled boxes that cost a die.").at_least(1),
            row!("amp_up_drain", [Number(2)], "Drain for each `amp_up`."),
            row!("area_drain", [Number(1)], "Drain for each `increase_area`."),
            row!("radius_step", [Number(2)], "Metres of radius at first, and for each `increase_area`."),
            row!("decay_hours", [Number(2)], "Hours for which a potency holds, for each of its points.").at_least(1),
            row!("spotting_hits", [Number(3)], "Hits with which an observer spots a preparation."),
            row!("bonded_force", [Number(5)], "Force that can be bonded, for each point of Magic."),
        ]
    },
);
