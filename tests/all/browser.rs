//! The live page in real Chromium. These need `chromedriver` on the path: `cargo test -- --ignored`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::support::*;

/// A WebDriver session that shows the page, with our scenarios in its folder.
struct Browser {
    session: String,
    folder: Folder,
    server: Server,
    _driver: Process,
}

impl Browser {
    fn open() -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is installed");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()))
            .unwrap();
        std::thread::spawn(move || lines.count());

        let folder = Folder::with_our_scenarios();
        let mut arguments =
            vec!["--headless", "--window-size=1300,1000", "--disable-gpu", "--disable-quic", "--no-first-run"];
        arguments.extend([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
        ]);
        // Chromium's sandbox won't start as root, as in a container.
        #[cfg(unix)]
        arguments.extend(
            (std::os::unix::fs::MetadataExt::uid(&folder.path("").metadata().unwrap()) == 0).then_some("--no-sandbox"),
        );
        let options = json!({ "args": arguments, "prefs": { "download.default_directory": folder.path("downloads") } });

        let mut browser = Self {
            session: format!("http://127.0.0.1:{port}/session"),
            server: folder.serve("scenarios"),
            folder,
            _driver: Process(driver),
        };
        let session = browser.send("", json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options } } }));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.visit(&browser.server.url);
        browser
    }

    #[track_caller]
    fn send(&self, command: &str, body: Json) -> Json {
        let mut response = client().post(format!("{}{command}", self.session)).send_json(body).unwrap();
        let mut answer: Json = response.body_mut().read_json().unwrap();
        assert!(response.status().is_success(), "{command}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    #[track_caller]
    fn script(&self, expression: &str) -> Json {
        self.send("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    #[track_caller]
    fn wait_until(&self, is_done: impl Fn() -> bool) {
        let is_done_in_time = (0..1_200).any(|_| is_done() || (std::thread::sleep(Duration::from_millis(25)), false).1);
        assert!(is_done_in_time, "the page shows: {}", self.text("body"));
    }

    fn settle(&self) {
        self.wait_until(|| self.script("document.getElementById('answer').ariaBusy") == "false");
    }

    fn visit(&self, url: &str) {
        self.send("/url", json!({ "url": "about:blank" }));
        self.send("/url", json!({ "url": url }));
        self.settle();
    }

    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Json) {
        let element = self.send("/element", json!({ "using": "css selector", "value": selector }));
        self.script(&format!(
            "document.querySelector({}).closest(':not(option, optgroup)').scrollIntoView({{ block: 'center' }})",
            json!(selector)
        ));
        self.send(
            &format!("/element/{}/{action}", element.as_object().unwrap().values().next().unwrap().as_str().unwrap()),
            body,
        );
        self.settle();
    }

    #[track_caller]
    fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    #[track_caller]
    fn choose(&self, menu: &str, option: &str) {
        self.click(&format!("[id='{menu}'] [value='{option}']"));
    }

    /// Selects all that the box holds, with Ctrl-A, and types over it.
    #[track_caller]
    fn type_in(&self, id: &str, text: &str) {
        self.act(&format!("[id='{id}']"), "value", json!({ "text": format!("\u{E009}a\u{E000}{text}") }));
    }

    fn text(&self, selector: &str) -> String {
        self.script(&format!("document.querySelector({}).innerText", json!(selector))).as_str().unwrap().to_owned()
    }

    fn is_shown(&self, id: &str) -> bool {
        self.script(&format!("document.getElementById('{id}').checkVisibility()")) == true
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        client().delete(&self.session).call().ok();
    }
}

fn percent(ours: i32, theirs: i32) -> String {
    format!("({:.2}%)", 100.0 * opposed(ours, theirs, |ours, theirs| f64::from(ours > theirs)))
}

#[test]
#[ignore = "needs Chromium"]
fn the_odds_follow_the_form_by_keyboard_and_by_character() {
    let browser = Browser::open();
    assert_says(&browser.text("#answer"), &[&percent(12, 7)]);
    browser.click("#pin");
    browser.type_in("inputs/magic", "10");
    assert_says(&browser.text("#answer"), &[&percent(16, 7), "Against the pinned result", "magic = 10"]);
    browser.act("[id='inputs/magic']", "value", json!({ "text": "\u{E015}" }));
    assert_says(&browser.text("#answer"), &[&percent(15, 7)]);
    assert_eq!(browser.script("document.activeElement.id"), "inputs/magic");
    browser.choose("character", "crew/tam.toml");
    assert_says(&browser.text("#answer"), &[&percent(7, 7)]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_stale_answer_is_marked_the_moment_that_a_value_changes() {
    let browser = Browser::open();
    let change = "(box => (box.value = 3, box.dispatchEvent(new Event('input', { bubbles: true }))))(document.getElementById('inputs/magic'))";
    assert_eq!(browser.script(&format!("({change}, document.getElementById('answer').ariaBusy)")), "true");
    browser.settle();
    assert_says(&browser.text("#answer"), &[&percent(9, 7)]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_obstacle_adds_up_as_an_effect_list_is_built() {
    let browser = Browser::open();
    browser.choose("open", "burning-wheel/enchantment");
    browser.click("[data-add='inputs/effects']");
    assert!(!browser.is_shown("inputs/effects/1/locations"));
    browser.choose("inputs/effects/1/kind", "armour");
    browser.type_in("inputs/effects/1/locations", "4");
    assert_says(&browser.text("#sheet"), &["3 advantage + 4 armour + 1 die of fate duration = 8 Ob"]);
    browser.click("[data-remove='inputs/effects/0']");
    assert_says(&browser.text("#sheet"), &["4 armour + 1 die of fate duration = 5 Ob"]);
}

#[test]
#[ignore = "needs Chromium"]
fn an_error_is_shown_beside_its_field_and_in_place_in_the_text() {
    let browser = Browser::open();
    assert!(!browser.is_shown("inputs/timer_hours"));
    browser.choose("inputs/trigger", "time");
    assert_says(&browser.text("[id='inputs/timer_hours/about']"), &["The time trigger needs timer_hours"]);
    assert_eq!(browser.text("#answer"), "");
    browser.type_in("inputs/timer_hours", "1");
    assert_says(&browser.text("#answer"), &[&percent(12, 8)]);

    browser.click("[data-view=text]");
    browser.type_in("text", &with_rule(FIREBALL, "after", "drain", "cost = potancy"));
    assert_eq!(browser.text("#marks mark"), "potancy");
    assert_says(&browser.text("#slips"), &["Line 12", "did you mean potency?"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_restores_the_scenario() {
    let browser = Browser::open();
    browser.choose("open", "asmythe/disenchant");
    browser.choose("inputs/skill_die", "12");
    browser.click("#form details:last-of-type summary");
    browser.type_in("series/attempts", "2");
    browser.visit(browser.script("location.href").as_str().unwrap());
    assert_says(&browser.text("#answer"), &["from 2 attempts", "98.44%"]);
    assert_eq!(browser.script("document.getElementById('inputs/skill_die').value"), "12");
}

#[test]
#[ignore = "needs Chromium"]
fn a_downloaded_scenario_runs_with_the_same_result() {
    let browser = Browser::open();
    browser.choose("open", "shadowrun/fireball.toml");
    browser.type_in("inputs/reagents", "2");
    browser.click("[data-download=toml]");
    browser.wait_until(|| browser.folder.path("downloads/scenario.toml").exists());
    assert_says(
        &browser.folder.run("run downloads/scenario.toml --exact").ok(),
        &[&browser.text("#answer .lead"), &percent(12, 5)],
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_scenario_prints_as_one_card_that_can_be_read() {
    let browser = Browser::open();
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
        browser.send("/url", json!({ "url": format!("file://{}", browser.folder.path(&format!("out/{page}")).display()) }));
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
