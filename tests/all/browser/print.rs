//! A report on paper.

use serde_json::json;

use super::driver::*;
use crate::support::*;

/// In inches.
const A4: [f64; 2] = [8.27, 11.69];
const LETTER: [f64; 2] = [8.5, 11.0];

/// Prints the page, and counts the sheets.
fn sheets(browser: &Browser, [width, height]: [f64; 2]) -> u64 {
    let pdf = browser.tell_chromium("Page.printToPDF", json!({ "paperWidth": width, "paperHeight": height }));
    browser.script(&format!(r"atob({}).match(/\/Type \/Page\b/g).length", pdf["data"])).as_u64().unwrap()
}

/// The words that print, with those of the charts.
fn printed(browser: &Browser) -> String {
    browser.tell_chromium("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    let text = browser.text("body");
    browser.tell_chromium("Emulation.setEmulatedMedia", json!({ "media": "" }));
    text
}

#[test]
#[ignore = "needs Chromium"]
fn every_card_of_ours_prints_on_one_sheet_with_the_charts_that_answer_it() {
    let browser = Browser::showing(Transport::Server);
    browser.folder.run("report scenarios --out out --exact").ok();
    let cards = files_in(&browser.folder.path("out")).into_keys().filter(|name| name.ends_with("/index.html"));
    let cards: Vec<String> = cards.collect();
    assert!(cards.len() >= 40);
    for card in cards {
        browser.open_file(&format!("out/{card}"));
        assert_eq!([sheets(&browser, A4), sheets(&browser, LETTER)], [1, 1], "{card}");
    }
    for (card, words) in [
        ("homebrew/hair-trigger", ["is fair against contact", "Hair, priced in drams", "On screen this card has"]),
        ("shadowrun/fireball", ["Success: 71%", "Potency, if it works", "If it works"]),
        ("exalted/willpower", ["Success runs from", "How it ends by willpower days", "Disaster"]),
    ] {
        browser.open_file(&format!("out/{card}/index.html"));
        assert_says(&printed(&browser), &words);
    }

    // The printable width of an A4 page, in CSS pixels.
    browser.tell_chromium("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    let page = json!({ "width": 703, "height": 2000, "deviceScaleFactor": 1, "mobile": false });
    browser.tell_chromium("Emulation.setDeviceMetricsOverride", page);
    let shown =
        "[...document.querySelectorAll('p, td, dd, text:not([transform])')].filter(each => each.checkVisibility())";
    let points = "parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1) * 0.75";
    let smallest = browser.script(&format!("Math.min(...{shown}.map(each => {points}))")).as_f64().unwrap();
    assert!(smallest >= 8.0, "{smallest} pt");
}

#[test]
#[ignore = "needs Chromium"]
fn printing_takes_the_scenario_that_is_in_view() {
    let browser = Browser::showing(Transport::Server);
    browser.folder.run("report scenarios/shadowrun --out out --exact").ok();
    browser.open_file("out/index.html#s-fireball");
    browser.script("document.getElementById('s-spell-focus').scrollIntoView()");
    assert_eq!(sheets(&browser, A4), 1);
    let text = printed(&browser);
    assert!(text.contains("A spell focus carved from oak") && !text.contains("Fireball"), "{text}");

    browser.script("scrollTo(0, 0)");
    assert!(sheets(&browser, A4) > 5, "from the top, all of it prints");

    // The live page prints its answer, under its title and without the form.
    browser.visit(&browser.url);
    assert_eq!(sheets(&browser, A4), 1);
    let text = printed(&browser);
    assert!(
        text.starts_with("Shadowrun preparation\n") && text.contains("Success: 71%") && !text.contains("Undo"),
        "{text}"
    );
}
