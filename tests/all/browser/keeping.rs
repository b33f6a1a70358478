//! Nothing that is typed is lost.

use serde_json::json;

use super::driver::*;
use crate::support::*;

pub const CHECKS: &[fn(&Browser)] = &[
    another_entry_of_the_menu_keeps_the_crafter_and_can_be_gone_back_from,
    emptying_one_key_of_a_series_leaves_the_others,
    a_slip_in_one_effect_leaves_the_others,
    a_double_click_removes_one_helper,
    full_puts_the_crystals_aside,
    anything_can_be_downloaded_with_its_comments,
    the_page_outlives_a_refusal_to_change_the_address,
    own_files_are_kept_and_a_link_holds_them,
    a_link_from_the_first_release_still_finds_its_character,
];

fn another_entry_of_the_menu_keeps_the_crafter_and_can_be_gone_back_from(browser: &Browser) {
    browser.type_in("inputs/magic", "9");
    browser.type_in("inputs/spell_drain", "4");
    let is_back = || browser.comes_to_say("#answer", &percent(15, 5));
    browser.press("open", DOWN);
    browser.comes_to_say("#answer", "Shadowrun focus");
    assert_eq!(browser.value("inputs/magic"), "9");
    browser.send("/back", json!({}));
    is_back();
    browser.choose("open", "exalted/enchantment");
    browser.click("#undo");
    is_back();
    browser.click("#redo");
    assert_eq!(browser.value("open"), "exalted/enchantment");
    browser.choose("open", "shadowrun/preparation");
    is_back();
    browser.click("[data-do=afresh]");
    assert_says(&browser.text("#answer"), &[&percent(12, 7)]);
    browser.click("#undo");
    is_back();
    browser.send("/refresh", json!({}));
    is_back();
}

fn emptying_one_key_of_a_series_leaves_the_others(browser: &Browser) {
    browser.choose("open", "shadowrun/downtime.toml");
    browser.click("#form details:last-of-type summary");
    browser.type_in("series/attempts", BACKSPACE);
    assert_eq!(
        ["goal", "time_limit", "rest_every"].map(|key| browser.value(&format!("series/{key}"))),
        ["3", "30", "2"]
    );
}

fn a_slip_in_one_effect_leaves_the_others(browser: &Browser) {
    browser.choose("open", "burning-wheel/enchantment");
    browser.type_in("inputs/effects/0/amount", "2.5");
    assert_says(&browser.text("#problems"), &["whole number"]);
    browser.click("[data-add='inputs/effects']");
    assert_eq!(browser.value("inputs/effects/0/amount"), "2.5");
    browser.type_in("inputs/effects/0/amount", "2");
    assert!(!browser.is_shown("inputs/effects/1/locations"));
    browser.choose("inputs/effects/1/kind", "armour");
    browser.type_in("inputs/effects/1/locations", "4");
    browser.choose("inputs/effects/0/kind", "armour");
    browser.choose("inputs/effects/0/kind", "advantage");
    assert_says(&browser.text("#sheet"), &["3 advantage + 4 armour + 1 die of fate duration = 8 Ob"]);
}

fn a_double_click_removes_one_helper(browser: &Browser) {
    browser.load("attempt = 'asmythe/ritual'\ninputs = { skill_die = 8, successes_needed = 5, helpers = [4, 6, 8] }");
    let click = [json!({ "type": "pointerDown", "button": 0 }), json!({ "type": "pointerUp", "button": 0 })];
    let to =
        json!({ "type": "pointerMove", "origin": browser.find("[data-remove='inputs/helpers/0']"), "x": 0, "y": 0 });
    let actions = [&[to][..], &click, &[json!({ "type": "pause", "duration": 120 })], &click].concat();
    browser.send("/actions", json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }));
    browser.settle();
    assert_says(&browser.value("text"), &["helpers = [6, 8]"]);
}

fn full_puts_the_crystals_aside(browser: &Browser) {
    browser.choose("open", "mythmaster/item");
    for crystals in ["crystals = \"full\"", "crystals = [8, 5]"] {
        browser.click("[name='inputs/crystals']");
        assert_says(&browser.value("text"), &[crystals]);
    }
}

fn anything_can_be_downloaded_with_its_comments(browser: &Browser) {
    let sweep = format!("# It extends nothing.\n{FIREBALL}[vary]\nmagic = '1..25' # all\nbody = '1..20'\n");
    for text in [&sweep, "# half done\nattempt = shadowrun"] {
        browser.load(text);
        let name = if *text == sweep { "shadowrun-preparation.toml" } else { "scenario.toml" };
        assert_eq!(browser.download("scenario", name), text);
    }
    // A download that fails after the scenario has changed leaves the new answer be.
    browser.script(
        "(document.querySelector('[data-download=csv]').click(), document.querySelector('[data-do=afresh]').click())",
    );
    browser.comes_to_say("#notice", "That file can't be made.");
    assert_says(&browser.text("#answer"), &[&percent(12, 7)]);
}

fn the_page_outlives_a_refusal_to_change_the_address(browser: &Browser) {
    browser.script("void (history.replaceState = () => { throw new DOMException('too often', 'SecurityError') })");
    for (magic, dice) in [("7", 13), ("8", 14)] {
        browser.type_in("inputs/magic", magic);
        assert_says(&browser.text("#answer"), &[&percent(dice, 7)]);
    }
    browser.script("delete history.replaceState");
    browser.wait_until(|| browser.script("location.hash").as_str().unwrap().contains("magic+%3D+8"));
}

fn own_files_are_kept_and_a_link_holds_them(browser: &Browser) {
    // This Mara is not the one among the examples, and is saved as Notepad's "Unicode".
    let mara = "\u{FEFF}title = 'Mára'\r\nfor = 'shadowrun'\r\n[inputs]\r\nmagic = 2\r\nenchanting = 3\r\nwillpower = 5\r\ntradition_attribute = 5";
    browser.folder.write("mine/mara.toml", mara.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let pick = |path: &str| {
        browser.script("document.getElementById('picker').hidden = false");
        browser.press("picker", &browser.folder.path(path).to_string_lossy());
    };
    pick("scenarios/shadowrun/fireball.toml");
    browser.comes_to_say("#problems", "needs the file mara.toml");
    pick("mine/mara.toml");
    browser.comes_to_say("#answer", &percent(5, 7));

    let link = browser.script("location.href");
    browser.visit(&browser.url);
    browser.choose("character", "my files/mara.toml");
    browser.type_in("inputs/magic", "4");
    browser.script("void (window.prompt = () => 'Old Wen')");
    browser.click("[data-do=keep]");
    browser.wait_until(|| browser.value("character") == "my files/old-wen.toml");
    browser.comes_to_say("#answer", &percent(7, 7));

    browser.script("localStorage.clear()");
    browser.visit(link.as_str().unwrap());
    assert_says(&browser.text("#answer"), &[&percent(5, 7), "Mára"]);
    browser.folder.write("elsewhere/a.toml", browser.download("scenario", "fireball-on-a-contact-trigger.toml"));
    assert_says(&browser.folder.run("run elsewhere/a.toml --exact").ok(), &[&percent(5, 7)]);

    browser.choose("open", "games/ada-forges-a-blade.toml");
    let (hash, lead) = (browser.script("location.hash"), browser.text("#answer .lead"));
    let empty = Folder::new();
    let other = empty.serve(".");
    browser.visit(&format!("{}{}", other.url, hash.as_str().unwrap()));
    assert_eq!(browser.text("#answer .lead"), lead);
}

fn a_link_from_the_first_release_still_finds_its_character(browser: &Browser) {
    let text = std::fs::read_to_string(in_project("tests/released/0.1.0/scenarios/shadowrun/fireball.toml")).unwrap();
    let hash =
        browser.script(&format!("`${{new URLSearchParams({})}}`", json!({ "text": text, "folder": "shadowrun" })));
    browser.visit(&format!("{}#{}", browser.url, hash.as_str().unwrap()));
    assert_says(&browser.text("#answer"), &[&percent(12, 7), "Mara"]);
}

pub fn a_stopped_server_loses_nothing(browser: &mut Browser) {
    browser.visit(&browser.url);
    let Some(server) = browser.server.take() else { return };
    drop(server);
    browser.press("inputs/magic", &format!("{BACKSPACE}9"));
    browser.press("inputs/spell_drain", &format!("{BACKSPACE}4"));
    browser.wait_until(|| browser.is_shown("offline"));
    let port = browser.url.trim_end_matches('/').rsplit(':').next().unwrap();
    browser.server = Some(browser.folder.serve_on("scenarios", port));
    browser.comes_to_say("#answer", &percent(15, 5));
    assert!(!browser.is_shown("offline"));
}
