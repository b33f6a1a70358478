//! What is shown is what is used.

use serde_json::json;

use super::driver::*;
use crate::support::*;

pub const CHECKS: &[fn(&Browser)] = &[
    the_odds_follow_the_form_by_keyboard_and_by_character,
    a_stale_answer_is_marked_the_moment_that_a_value_changes,
    an_error_is_shown_beside_its_field_and_in_place_in_the_text,
    a_roll_stays_and_is_the_commands,
    figures_and_counts_are_the_commands,
    heavy_work_can_be_stopped,
];

fn the_odds_follow_the_form_by_keyboard_and_by_character(browser: &Browser) {
    assert_says(&browser.text("#answer"), &[&percent(12, 7), "Potency against drain", "decay: stepwise"]);
    browser.click("#pin");
    browser.type_in("inputs/magic", "10");
    assert_says(&browser.text("#answer"), &[&percent(16, 7), "Against the pinned result", "magic 10"]);
    assert_says(&browser.text("#glance"), &[&percent(16, 7)]);
    browser.press("inputs/magic", DOWN);
    browser.comes_to_say("#answer", &percent(15, 7));
    assert_eq!(browser.script("document.activeElement.id"), "inputs/magic");
    browser.choose("character", "crew/mara.toml");
    assert_says(&browser.text("#answer"), &[&percent(12, 7)]);
    browser.type_in("inputs/magic", "3");
    assert_eq!(browser.script("document.querySelector('#character :checked').text"), "Mara, with changes");
    browser.type_in("inputs/magic", BACKSPACE);
    assert_eq!(browser.script("document.activeElement.placeholder"), "6");
    browser.press("inputs/magic", TAB);
    assert_eq!([browser.value("inputs/magic"), browser.value("character")], ["6", "crew/mara.toml"]);
}

fn a_stale_answer_is_marked_the_moment_that_a_value_changes(browser: &Browser) {
    let change = "(box => (box.value = 3, box.dispatchEvent(new Event('input', { bubbles: true }))))(document.getElementById('inputs/magic'))";
    assert_eq!(browser.script(&format!("({change}, document.getElementById('answer').ariaBusy)")), "true");
    browser.comes_to_say("#answer", &percent(9, 7));
}

fn an_error_is_shown_beside_its_field_and_in_place_in_the_text(browser: &Browser) {
    assert!(!browser.is_shown("inputs/timer_hours"));
    browser.choose("inputs/trigger", "time");
    assert_says(&browser.text("[id='inputs/timer_hours/about']"), &["The time trigger needs timer hours."]);
    assert_eq!(browser.text("#answer"), "");
    browser.type_in("inputs/timer_hours", "1");
    assert_says(&browser.text("#answer"), &[&percent(12, 8)]);

    browser.load(&with_rule(&format!("{FIREBALL}{}", "\n".repeat(200)), "after", "drain", "cost = potancy"));
    browser.click("#problems button");
    assert_eq!(browser.text("#marks div:nth-child(212) mark"), "potancy");
    assert_says(&browser.text("#slips"), &["Line 212", "did you mean potency?"]);
    let top = browser.script("document.querySelector('mark').getBoundingClientRect().top / innerHeight");
    assert!((0.0..1.0).contains(&top.as_f64().unwrap()), "it is scrolled to");
    browser.press("text", "]]");
    browser.comes_to_say("#slips", "Line 21");
    browser.type_in("text", "attempt =");
    browser.click(".tabs [data-view=form]");
    assert!(browser.is_shown("broken") && browser.script("document.getElementById('form').inert") == true);
}

fn a_roll_stays_and_is_the_commands(browser: &Browser) {
    browser.click("[data-tab=roll]");
    let (story, seed) = (browser.text("#story"), browser.value("seed"));
    browser.folder.write("a.toml", FIREBALL);
    let told = browser.folder.run(&format!("roll a.toml --seed {seed}")).ok();
    assert_says(&story, &[told.lines().find(|line| line.contains("12 dice:")).unwrap().trim()]);
    browser.type_in("inputs/magic", "1");
    browser.click("[data-tab=odds]");
    browser.click("[data-tab=roll]");
    assert!(browser.text("#story") == story && browser.is_shown("stale"));
    browser.type_in("inputs/magic", "6");
    browser.click("[data-do=roll]");
    assert_ne!(browser.value("seed"), seed);
    browser.type_in("seed", &format!("{seed}{ENTER}"));
    browser.wait_until(|| browser.text("#story") == story);
}

fn figures_and_counts_are_the_commands(browser: &Browser) {
    let table = |text: &str| -> Vec<csv::StringRecord> {
        csv::Reader::from_reader(text.as_bytes()).records().flatten().collect()
    };
    let too_big = custom("repeat 60 { x += d1000; if x % 7 == 0 { y += d6! } }\nif x > 30000 + y { end spoiled }");
    let workloads = ["shadowrun", "exalted", "asmythe", "mythmaster", "burning-wheel"];
    let workloads =
        workloads.map(|name| std::fs::read_to_string(in_project(&format!("benches/workloads/{name}.toml"))).unwrap());
    for text in workloads.iter().chain([&too_big]) {
        let text = format!("title = 'x'\n{}", text.replace("title =", "# title ="));
        browser.load(&text);
        browser.folder.write("a.toml", &text);
        let ours = table(&browser.download("csv", "x.csv"));
        assert_eq!(ours[0][3].is_empty(), !text.contains("spoiled"), "only that one is simulated");
        let method = if ours[0][3].is_empty() { "--exact".into() } else { format!("--trials {}", &ours[0][3]) };
        let theirs = table(&browser.folder.run(&format!("run a.toml {method} --format csv")).ok());
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().flatten().zip(theirs.iter().flatten()).filter(|(ours, theirs)| ours != theirs)
        {
            assert_close(ours.parse::<f64>().unwrap() / theirs.parse::<f64>().unwrap(), 1.0, 1e-11);
        }
    }
}

fn heavy_work_can_be_stopped(browser: &Browser) {
    let heavy = custom("repeat 999 { repeat 999 { x = (x * 3 + d2) % 9999 + k } }") + "inputs.k = 0\nvary.k = '1..300'";
    browser.script(&format!("location.hash = new URLSearchParams({})", json!({ "text": heavy })));
    browser
        .wait_until(|| browser.script("getComputedStyle(document.getElementById('working')).visibility") == "visible");
    browser.click("[data-do=cancel]");
    assert_says(&browser.text("#answer"), &["Stopped."]);
    browser.click("#undo");
    assert_says(&browser.text("#answer"), &[&percent(12, 7)]);
}
