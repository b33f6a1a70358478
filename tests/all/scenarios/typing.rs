//! Files as people save and type them give the same result as a clean one, or a message that names the cause.

use crate::support::*;

const CLEAN: &str = "title = \"Épée du 竜\"\nattempt = \"shadowrun/preparation\"\n[inputs]\nmagic = 6\nenchanting = 6\nwillpower = 5\n\
    tradition_attribute = 5\nspell_drain = 6\ntrigger = \"delayed_verbal\"\nhealth_spell = false\nbonus_dice = 2\n\
    [[house_rule]]\nafter = \"drain\"\ndo = \"\"\"\nif trigger == \"delayed_verbal\" {\n  cost += spell_drain\n}\n\"\"\"\n";

#[track_caller]
fn result(bytes: impl AsRef<[u8]>, arguments: &str) -> String {
    Folder::with("дом/é.toml", bytes).run(&format!("run дом/é.toml {arguments} --trials 2000 --format json")).ok()
}

#[test]
fn the_way_that_a_file_is_saved_makes_no_difference() {
    let (clean, windows) = (result(CLEAN, ""), CLEAN.replace('\n', "\r\n"));
    assert!(clean.contains("Épée du 竜"));
    let marked = format!("\u{FEFF}{windows}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [
        windows.clone().into(),
        marked.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        CLEAN.trim_end().into(),
        CLEAN.replace('\n', "\r").into(),
    ] {
        assert_eq!(result(bytes, ""), clean);
    }
}

#[test]
fn the_way_that_names_and_numbers_are_typed_makes_no_difference() {
    let clean = result(CLEAN, "");
    for (usual, typed) in [
        ("trigger = \"delayed_verbal\"", "Trigger = \" Delayed Verbal \""),
        ("== \"delayed_verbal\"", "== \"Delayed-Verbal\""),
        ("spell_drain =", "spell-drain ="),
        ("spell_drain =", "\"Spell Drain\" ="),
        ("cost += spell_drain", "COST += Spell_Drain"),
        ("[inputs]", "[Inputs]"),
        ("[[house_rule]]", "[House-Rule]"),
        ("shadowrun/preparation", " Shadowrun / Preparation"),
        ("magic = 6", "magic = \" 6 \""),
        ("magic = 6", "magic = 6.0"),
        ("bonus_dice = 2", "bonus_dice = +2"),
        ("bonus_dice = 2", "bonus_dice = \"+2\""),
        ("= false", "= \"No\""),
    ] {
        assert_eq!(result(CLEAN.replace(usual, typed), ""), clean, "{typed}");
    }
    assert_eq!(
        result(
            CLEAN,
            "Magic=6.0 'Bonus Dice = +2' 'trigger=Delayed Verbal' health-spell=no rulings.decay=\"'Stepwise'\""
        ),
        clean
    );
}

#[test]
fn dice_lists_and_spellings_can_be_typed_loosely() {
    let ritual =
        |inputs: &str| result(format!("attempt = 'asmythe/ritual'\n[inputs]\nsuccesses_needed = 3\n{inputs}"), "");
    let clean = ritual("skill_die = 8\nhelpers = [6]\nwild_card = true");
    assert_eq!(ritual("skill_die = 'D8'\nhelpers = 'd6'\nwild_card = 'yes'"), clean);
    assert_eq!(ritual("skill_die = '8'\nhelpers = 6"), clean);

    let blade = "attempt = 'Burning Wheel/enchantment'\ninputs.enchanting = 5\n";
    let clean =
        result(format!("{blade}inputs.shade = 'grey'\ninputs.effects = [{{ kind = 'armour', amount = 1 }}]"), "");
    assert_eq!(result(format!("{blade}inputs.shade = 'Gray'\ninputs.effects = {{ Kind = 'Armor' }}"), ""), clean);
    assert_eq!(result(blade, "shade=gray 'effects=[{kind=armor, amount=1}]'"), clean);
    assert_eq!(result(blade, "shade=grey effects=armour"), clean);
}

#[test]
fn what_is_ambiguous_gets_a_message_that_names_the_cause() {
    for (usual, typed, words) in [
        ("magic = 6", "magic = 6.5", &["must be a whole number, not `6.5`", "a.toml:4:9"][..]),
        ("magic = 6", "magic = nan", &["must be a whole number, not `nan`"]),
        ("magic = 6", "magic = inf", &["must be a whole number, not `inf`"]),
        ("magic = 6", "magic = 1.000", &["must be a whole number, not \"1.000\""]),
        ("magic = 6", "magic = 6,5", &["has a comma"]),
        ("magic = 6", "magic = 'six'", &["must be a whole number"]),
        ("magic = 6", "magic = 6\nMagic = 7", &["two spellings of the key `magic`", "line 4"]),
        ("magic = 6", "magic = 6\nmagic = 7", &["given twice"]),
        ("magic = 6", "magic\u{A0}= 6", &["no-break"]),
        ("magic = 6", "magik = 6", &["`magik` is not a key", "did you mean `magic`?"]),
        ("magic = 6", "magic = 6\ndecay = 'grace'", &["belongs under [rulings]"]),
        ("magic = 6", "magic = 6\nbalance = 'triggers'", &["belongs at the top of the file"]),
        ("bonus_dice = 2", "bonus_dice = –2", &["typographic dash"]),
        ("spell_drain =", "spell drain =", &["has a space in it"]),
        ("trigger = \"delayed_verbal\"", "trigger = “contact”", &["curly quotes"]),
        ("trigger = \"delayed_verbal\"", "trigger = contact", &["unquoted word", "trigger = \"contact\""]),
        ("[inputs]\nmagic = 6", "magic = 6\n[inputs]", &["belongs below the line `[inputs]`"]),
        ("title =", "```toml\ntitle =", &["Markdown code fence", "a.toml:1"]),
        ("= false", "= 'maybe'", &["must be true or false"]),
    ] {
        Folder::with("a.toml", CLEAN.replace(usual, typed)).run("run a.toml").is_refused(words);
    }
    Folder::with("a.toml", b"attempt = 'custom'\ntitle = '\xC9p\xE9e'")
        .run("run a.toml")
        .is_refused(&["legacy encoding", "a.toml:2"]);
}

#[test]
fn everything_that_is_missing_or_wrong_is_reported_at_once() {
    let output = Folder::new().run("run shadowrun/preparation magic=x reagents=9");
    output.is_refused(&[
        "`magic` must be",
        "`reagents` is outside",
        "`enchanting`, `willpower`, `tradition_attribute`, `spell_drain` and `trigger` are missing",
    ]);
}
