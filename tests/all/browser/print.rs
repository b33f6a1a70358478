//! A report on paper.

use serde_json::{Value as Json, json};

use super::driver::*;
use crate::support::*;

#[test]
#[ignore = "needs Chromium"]
fn a_scenario_prints_as_one_card_that_can_be_read() {
    let browser = Browser::showing(Transport::Server);
    browser
        .folder
        .run("report scenarios/homebrew/hair-trigger.toml scenarios/shadowrun/fireball.toml --out out --exact")
        .ok();
    // The printable part of an A4 or a Letter page, whichever is smaller, in CSS pixels.
    let (width, height) = (703, 965.0);
    let emulate =
        |command: &str, with: Json| browser.send("/goog/cdp/execute", json!({ "cmd": command, "params": with }));
    emulate("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    emulate(
        "Emulation.setDeviceMetricsOverride",
        json!({ "width": width, "height": 2000, "deviceScaleFactor": 1, "mobile": false }),
    );
    for (page, words) in [
        ("homebrew/hair-trigger/index.html", ["is fair against contact", "39.8%"]),
        ("index.html#s-shadowrun-fireball", ["Success: 71%", "If it works"]),
    ] {
        browser.send(
            "/url",
            json!({ "url": format!("file://{}", browser.folder.path(&format!("out/{page}")).display()) }),
        );
        let text = browser.script("document.body.innerText");
        assert_says(text.as_str().unwrap(), &words);
        assert!(!text.as_str().unwrap().contains("What needs attention"));
        let shown = "[...document.querySelectorAll('main p, main td, main dd, main text')].filter(each => each.checkVisibility())";
        let size = "parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1) * 0.75";
        let smallest = browser.script(&format!("Math.min(...{shown}.map(each => {size}))")).as_f64().unwrap();
        let bottom = browser
            .script(&format!("Math.max(...{shown}.map(each => each.getBoundingClientRect().bottom + scrollY))"))
            .as_f64()
            .unwrap();
        assert!(smallest >= 8.0 && (0.7 * height..height).contains(&bottom), "{page}: {smallest} pt, {bottom} px");
    }
}
