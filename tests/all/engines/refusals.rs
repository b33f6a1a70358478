//! Each choice that a game's rules don't allow is refused, with the rule and the place.

use crate::support::*;

/// Starts from each attempt's example, which runs.
#[track_caller]
fn assert_refusals(attempt: &str, refusals: &[(&str, &str)]) {
    let folder = Folder::new();
    folder.run(&format!("new {attempt} a.toml")).ok();
    for (changes, rule) in refusals {
        folder.run(&format!("run a.toml {changes}")).is_refused(&[rule, "-->", "help:"]);
    }
}

#[test]
fn shadowrun_refuses_illegal_preparations() {
    assert_refusals(
        "shadowrun/preparation",
        &[
            ("power_focus=7", "a focus can't be stronger than the crafter's Magic"),
            ("alchemical_focus=7", "a focus can't be stronger than the crafter's Magic"),
            ("stun=11", "monitor is full"),
            ("physical=10", "monitor is full"),
            ("health_spell=true", "a health spell can't go on the `contact` trigger"),
            ("trigger=time", "needs `timer_hours`"),
            ("trigger=location", "needs `assensing_dice`"),
            ("trigger=specific_aura", "needs `assensing_dice`"),
            ("edge=add_edge", "needs `edge_attribute`"),
            ("reagents=3", "from 0 to 2"),
            ("delay_rounds=0", "from 1 to"),
            ("similar_auras=-1", "from 0 to"),
        ],
    );
}

#[test]
fn shadowrun_refuses_illegal_foci() {
    assert_refusals(
        "shadowrun/focus",
        &[
            ("force=7", "above the crafter's Magic"),
            ("lodge_force=2", "above the lodge's Force"),
            ("min_force=4", "never stronger than its formula"),
        ],
    );
}

#[test]
fn exalted_refuses_work_that_is_done_or_has_no_dice() {
    assert_refusals(
        "exalted/enchantment",
        &[
            ("progress=35", "under the 35 successes needed"),
            ("bonus_dice=-8", "at least one die"),
            ("failed_days=3", "from 0 to 2"),
        ],
    );
}

#[test]
fn asmythe_refuses_more_than_the_skill_die_allows() {
    assert_refusals(
        "asmythe/imbue",
        &[
            ("series.attempts=5", "only 4 imbued objects"),
            ("series.attempts=9 series.goal=5", "only 4 imbued objects"),
            ("skill_die=7", "no such trait die"),
        ],
    );
    assert_refusals("asmythe/enchant", &[("charges=0", "from 1 to")]);
    assert_refusals("asmythe/delver-artifact", &[("max_charges=11", "no more charges than its maker's skill die")]);
    assert_refusals("asmythe/delver-use", &[("uses=5", "4 uses"), ("uses=9 power_source=large", "8 uses")]);
    assert_refusals("asmythe/delver-enchant", &[("modifiers=0", "from 1 to")]);
}

#[test]
fn mythmaster_refuses_spare_crystals_and_missing_figures() {
    assert_refusals("mythmaster/inscription", &[("power=4", "needs `scroll_price`"), ("power=9", "from 1 to 8")]);
    assert_refusals(
        "mythmaster/item",
        &[
            ("crystals=4,4", "no more crystals than it needs"),
            ("crystals=8,8,8", "no more crystals than it needs"),
            ("glyph_bonus=2", "needs `base_item_minutes`"),
            ("glyph_bonus=9 base_item_minutes=60", "no glyph of +9"),
        ],
    );
    Folder::new()
        .run("run mythmaster/item enchanting=9 spell_skill=9 power=2 crystals=2")
        .is_refused(&["needs `crafting`"]);
}

#[test]
fn burning_wheel_refuses_illegal_designs() {
    assert_refusals(
        "burning-wheel/enchantment",
        &[
            ("effects=[]", "at least one entry"),
            ("'effects={kind=tools, target=single}'", "always targets the item"),
            ("effects=weapon_shade,spirit_weapon", "comes free with any other weapon effect"),
            ("'effects={kind=grant_stat, opens_skills=true}'", "only a stat that `learns`"),
            ("'effects={kind=advantage, amount=6}'", "up to an `amount` of 5"),
            ("'effects={kind=armour, amount=6}'", "up to an `amount` of 5"),
            ("'effects={kind=armour, locations=5}'", "from 1 to 4"),
            ("'effects={kind=trait, learns=true}'", "takes no `learns`"),
            ("failure=puca", "only a homunculus"),
            ("identify_dice=4", "needs `extract_dice`"),
            ("vessel_dice=4", "needs `vessel_ob`"),
            ("wielder_ob=2", "needs `wielder_dice`"),
            ("persona=11", "from 0 to 10"),
        ],
    );
    assert_refusals("burning-wheel/imbuing", &[("effects=[]", "at least one entry")]);
}

#[test]
fn a_series_refuses_what_makes_no_sense() {
    assert_refusals(
        "asmythe/disenchant",
        &[
            ("series.attempts=2 series.goal=3", "can't be more than its `attempts`"),
            ("series.attempts=2 series.time_limit=3", "no metric in the time role"),
            ("series.attempts=2 series.rest_every=1", "a rest changes nothing"),
            ("series.goal=1", "this series has no end"),
        ],
    );
}
