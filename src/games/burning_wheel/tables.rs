//! Burning Wheel's price lists.

use std::borrow::Cow::Borrowed;

use crate::games::TableCell::{self, BuiltIn, Flag, Number};
use crate::games::parts::row;
use crate::games::{Column, Table};
use crate::terms::Better;

pub const OB: Column = Column::number("ob", -100..=1_000, "Added to the obstacle.").priced(Better::Less);
pub const DICE: Column = Column::number("dice", -100..=100, "Added to the pool.").priced(Better::More);
pub const TARGET: Column = Column::text("target", "wielder", "Its target, unless the effect gives one.");
pub const DEVICE: Column = Column::flag("device", "Whether it can have no other target.");
pub const MOST: Column = Column::number("most", 0..=100, "The highest `amount`; 0 for no limit of its own.");
pub const IDENTIFY_OB: Column = Column::number("identify_ob", 1..=100, "The obstacle to identify it.");
pub const ITEMS: Column = Column::number("items", 0..=1_000_000, "The items made.");
pub const ITEM_DICE: Column = Column::number("item_dice", 0..=1_000, "Six-sided dice added to that.");

const NONE: TableCell = Number(0);
const ITEM: TableCell = TableCell::text("item");
const FIXED: TableCell = Flag(true);

pub static EFFECTS: Table = Table {
    name: Borrowed("effects"),
    help: Borrowed(
        "What the item does. A formula here can also read the effect's own keys; a list gives a price for each `amount`.",
    ),
    columns: Borrowed(&[OB, DICE, TARGET, DEVICE, MOST]),
    is_open: true,
    rows: Borrowed(&[
        row!("make_magic", [Number(1), NONE, ITEM], "Makes the wielder's tests open-ended."),
        row!("advantage", [TableCell::by_amount(&[2, 3, 4, 6, 10])], ""),
        row!("obstacle", [TableCell::by_amount(&[1, 2, 3, 5, 9])], ""),
        row!("double_obstacle", [Number(4)], ""),
        row!("negate_penalty", [BuiltIn("2 * amount")], ""),
        row!("grant_skill", [BuiltIn("amount + learns")], ""),
        row!("grant_stat", [BuiltIn("amount + learns + opens_skills")], ""),
        row!("trait", [BuiltIn("amount")], "`amount` is its point cost."),
        row!("test_tweak", [Number(2)], ""),
        row!("weapon_va", [BuiltIn("1 + amount"), NONE, ITEM], "`amount` is the new value."),
        row!("weapon_power", [BuiltIn("1 + amount"), NONE, ITEM], "`amount` is the new value."),
        row!("weapon_speed", [BuiltIn("1 + amount"), NONE, ITEM], "`amount` is the change."),
        row!("weapon_add", [BuiltIn("4 * amount"), NONE, ITEM], ""),
        row!("weapon_shorten", [BuiltIn("amount"), NONE, ITEM], ""),
        row!("weapon_lengthen", [BuiltIn("2 * amount"), NONE, ITEM], ""),
        row!("spirit_weapon", [Number(3), NONE, ITEM], ""),
        row!("weapon_shade", [Number(1), NONE, ITEM], "Comes free with any other weapon effect."),
        row!(
            "armour",
            [BuiltIn("amount * locations"), BuiltIn("breakable"), TableCell::text("wielder"), Flag(false), Number(5)],
            ""
        ),
        row!("tools", [Number(2), NONE, ITEM, FIXED], ""),
        row!("mobility", [TableCell::by_amount(&[2, 3, 5]), NONE, ITEM, FIXED], "With `vitality`, a homunculus."),
        row!("vitality", [Number(2), NONE, ITEM, FIXED], "With `mobility`, a homunculus."),
        row!("empathy", [TableCell::by_amount(&[2, 3, 5]), NONE, ITEM, FIXED], ""),
        row!("psychic", [TableCell::by_amount(&[1, 2, 3]), NONE, ITEM, FIXED], ""),
    ]),
};

pub static TARGETS: Table = Table {
    name: Borrowed("targets"),
    help: Borrowed("Whom an effect touches; paid for each effect."),
    columns: Borrowed(&[OB, DICE]),
    is_open: true,
    rows: Borrowed(&[
        row!("item", [NONE, Number(1)], ""),
        row!("wielder", [NONE], ""),
        row!("single", [Number(1)], ""),
        row!("group", [Number(2)], ""),
        row!("crowd", [Number(4)], ""),
        row!("village", [Number(5)], ""),
        row!("town", [Number(6)], ""),
        row!("city", [Number(7)], ""),
        row!("mountain", [Number(8)], ""),
        row!("biome", [Number(9)], ""),
        row!("continent", [Number(10)], ""),
    ]),
};

pub static DURATIONS: Table = Table {
    name: Borrowed("durations"),
    help: Borrowed("How long the item keeps its magic."),
    columns: Borrowed(&[OB, DICE]),
    is_open: true,
    rows: Borrowed(&[
        row!("condition", [NONE, Number(2)], ""),
        row!("session", [NONE, Number(2)], ""),
        row!("first_use", [NONE, Number(1)], "One use."),
        row!("first_failure", [NONE], "Until the wielder fails a test."),
        row!("die_of_fate", [Number(1)], "Until a d6 shows 1, thrown after each use but the first."),
        row!("arc", [Number(2)], ""),
        row!("campaign", [Number(3)], ""),
        row!("forever", [Number(4)], ""),
    ]),
};

pub static EXTERNAL_DURATIONS: Table = Table {
    name: Borrowed("external_durations"),
    help: Borrowed("How long an effect on others lasts; paid once, and only if some target adds Ob."),
    columns: Borrowed(&[OB, DICE]),
    is_open: true,
    rows: Borrowed(&[
        row!("instant", [NONE, Number(1)], ""),
        row!("scene", [NONE], ""),
        row!("session", [Number(1)], ""),
        row!("arc", [Number(2)], ""),
        row!("campaign", [Number(3)], ""),
        row!("forever", [Number(4)], ""),
    ]),
};

pub static TRIGGERS: Table = Table {
    name: Borrowed("triggers"),
    help: Borrowed("What sets an effect off; each one in use is paid once."),
    columns: Borrowed(&[OB, DICE]),
    is_open: true,
    rows: Borrowed(&[
        row!("ritual", [NONE, Number(2)], "The wielder tests `ritual_dice`."),
        row!("condition", [NONE, Number(1)], "").also(&["somatic", "verbal", "material"]),
        row!("none", [NONE], ""),
        row!("thought", [Number(1)], ""),
    ]),
};

pub static ANTECEDENTS: Table = Table {
    name: Borrowed("antecedents"),
    help: Borrowed("The kind of trait that the magic is drawn from."),
    columns: Borrowed(&[OB, DICE, IDENTIFY_OB]),
    is_open: true,
    rows: Borrowed(&[
        row!("cosmetic", [NONE, NONE, Number(1)], ""),
        row!("call_on", [NONE, Number(1), Number(2)], ""),
        row!("die", [Number(-1), NONE, Number(3)], ""),
    ]),
};

pub static QUANTITIES: Table = Table {
    name: Borrowed("quantities"),
    help: Borrowed("How many items are made at once."),
    columns: Borrowed(&[OB, DICE, ITEMS, ITEM_DICE]),
    is_open: true,
    rows: Borrowed(&[
        row!("unique", [NONE, NONE, Number(1)], ""),
        row!("numbered", [Number(3), NONE, NONE, Number(2)], "The number is assumed.").assumed(),
        row!("horde", [Number(5), NONE, Number(50)], ""),
        row!("hundreds", [Number(7), NONE, Number(200)], "The number is assumed.").assumed(),
    ]),
};

pub static IMBUINGS: Table = Table {
    name: Borrowed("imbuings"),
    help: Borrowed("What can be imbued."),
    columns: Borrowed(&[Column::number("ob", 1..=100, "The obstacle.").priced(Better::Less)]),
    is_open: true,
    rows: Borrowed(&[
        row!("advantage", [Number(3)], ""),
        row!("open_ended", [Number(4)], ""),
        row!("penalty_1", [Number(3)], ""),
        row!("penalty_2", [Number(4)], ""),
        row!("penalty_3", [Number(5)], ""),
    ]),
};

pub static CONSTANTS: Table = Table::constants(
    const {
        &[
            row!("named_vessel_dice", [Number(1)], "Dice for a named vessel."),
            row!("rechargeable_ob", [Number(1)], "Ob for a rechargeable item."),
            row!("modular_ob", [Number(1)], "Ob for a modular item."),
            row!("abandon_margin", [Number(5)], "The margin of failure at which the work is abandoned."),
            row!("abandon_days", [Number(3)], "Days spent on abandoned work (assumed).").assumed(),
            row!("ritual_ob", [Number(2)], "The obstacle of a ritual trigger."),
            row!("most_uses", [Number(100)], "Where counting uses stops.").at_least(1),
            row!("imbuing_hours", [Number(4)], "Hours to imbue one effect (assumed).").assumed(),
            row!("careful_hours", [Number(6)], "Hours to imbue one effect carefully."),
        ]
    },
);
