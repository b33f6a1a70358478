//! What the live page is told, with no browser and no server.

use std::collections::BTreeMap;
use std::sync::Arc;

use craftodds::Page;
use serde_json::{Value as Json, json};

use crate::support::*;

pub fn our_page() -> Page {
    Page::new(Arc::new(craftodds::Folder::new(in_project("scenarios")).unwrap()))
}

pub fn reply(page: &Page, action: Json) -> Json {
    serde_json::from_str(&page.respond(json!({ "action": action }).to_string().as_bytes())).unwrap()
}

pub fn open(page: &Page, name: &str) -> Json {
    reply(page, json!({ "open": { "name": name } }))
}

pub fn edited(page: &Page, draft: &Json, edit: Json) -> Json {
    reply(page, json!({ "edit": { "draft": draft, "edit": edit } }))
}

pub fn set(path: &str, value: &str) -> Json {
    json!({ "set": { "path": path, "value": value } })
}

#[track_caller]
fn answer(page: &Page, draft: &Json, want: Json) -> String {
    let reply = reply(page, json!({ "answer": { "draft": draft, "want": want } }));
    reply["html"].as_str().or(reply["text"].as_str()).unwrap_or_else(|| panic!("{reply}")).into()
}

fn words_of(html: &str) -> String {
    html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_attempt_opens_as_a_working_example_in_the_tables_words() {
    let page = our_page();
    for attempt in attempts().into_iter().chain(["custom".into()]) {
        let opened = open(&page, &attempt);
        assert_eq!(opened["problems"], json!([]), "{attempt}");
        let mut shown = words_of(opened["form"].as_str().unwrap());
        for (want, words) in
            [(json!({ "odds": null }), "Success"), (json!("spend"), "Success is"), (json!({ "roll": 1 }), "lead")]
        {
            let html = answer(&page, &opened["draft"], want);
            assert_says(&html, &[words]);
            shown += &words_of(&html);
        }
        for jargon in ["[inputs]", "P(success)", "[1]", "--", "craftodds "] {
            assert!(!shown.contains(jargon), "{attempt} says {jargon}: {shown}");
        }
        assert_says(&answer(&page, &opened["draft"], json!("csv")), &["\u{FEFF}title,", "success,outcome"]);
        assert_says(&answer(&page, &opened["draft"], json!("report")), &["<!doctype html>"]);
        assert_says(&answer(&page, &opened["draft"], json!("help")), &["Scenario files", "house_rule"]);
    }
}

#[test]
fn what_to_spend_opens_with_the_plan() {
    let page = our_page();
    let advice = words_of(&answer(&page, &open(&page, "shadowrun/edge.toml")["draft"], json!("spend")));
    assert!(advice.find("Play it like this, and success is 81%").unwrap() < advice.find("What you can spend").unwrap());
}

#[test]
fn a_download_needs_no_other_file_and_keeps_its_comments() {
    let (page, folder) = (our_page(), Folder::with_our_scenarios());
    for path in ["shadowrun/magic-and-reagents.toml", "homebrew/gentle-trigger.toml", "games/ada-forges-a-blade.toml"] {
        let mut draft = open(&page, path)["draft"].take();
        let comments = |(number, line): (usize, &str)| format!("# above {number}\n{line}\n");
        let text = draft["text"].as_str().unwrap().to_owned();
        let plain = text.split("\n\n").enumerate().map(comments).collect::<String>();
        draft["text"] = plain.clone().into();
        let file = answer(&page, &draft, json!("scenario"));
        plain
            .lines()
            .filter(|line| line.starts_with('#'))
            .for_each(|comment| assert!(file.contains(comment), "{file}"));
        assert_eq!(
            Folder::with("a.toml", file).run("run a.toml --trials 999 --format csv").ok(),
            folder.run(&format!("run scenarios/{path} --trials 999 --format csv")).ok()
        );
    }
}

#[test]
fn a_link_keeps_the_character_that_it_was_made_with_until_told_otherwise() {
    let mut draft = open(&our_page(), "shadowrun/fireball.toml")["draft"].take();
    let mara = draft["files"]["crew/mara.toml"].as_str().unwrap().replace("magic = 6", "magic = 2");
    let page = Page::new(Arc::new(BTreeMap::from([("crew/mara.toml".to_owned(), mara)])));
    let dice = |draft: &Json| answer(&page, draft, json!({ "odds": null }));
    assert_says(&dice(&draft), &["= 12 dice"]);
    assert!(edited(&page, &draft, Json::Null)["form"].as_str().unwrap().starts_with("<p class=\"note\">"));
    assert_says(&dice(&edited(&page, &draft, json!("renew"))["draft"]), &["= 8 dice"]);
    // The first release's links hold no files.
    draft.as_object_mut().unwrap().retain(|key, _| key == "text" || key == "folder");
    assert_says(&dice(&draft), &["= 8 dice"]);
}

#[test]
fn a_field_takes_edits_only_for_the_variants_that_it_has_a_say_in() {
    let variants = "[[variant]]\nname = 'A'\ninputs = { magic = 2, enchanting = 3 }\n[[variant]]\nname = 'B'\ninputs.enchanting = 3";
    let (page, draft) = (our_page(), json!({ "text": format!("{FIREBALL}{variants}") }));
    let form = edited(&page, &draft, Json::Null)["form"].take();
    assert_says(form.as_str().unwrap(), &["<output id=\"inputs/enchanting\">3<", "Not for A."]);

    let now = edited(&page, &draft, set("inputs/magic", "9"))["draft"].take();
    let chance = |dice| format!("{:.2}%", 100.0 * opposed(dice, 7, |ours, theirs| f64::from(ours > theirs)));
    let rows = [format!("A: success {0} {0}", chance(5)), format!("B: success {} {}", chance(9), chance(12))];
    assert_says(&words_of(&answer(&page, &now, json!({ "odds": draft }))), &[&rows[0], &rows[1]]);
}

#[test]
fn a_series_is_held_against_a_pinned_attempt_in_whole_sentences() {
    let (page, draft) = (our_page(), json!({ "text": FIREBALL }));
    let series = edited(&page, &draft, set("series/attempts", "2"))["draft"].take();
    assert_says(
        &words_of(&answer(&page, &series, json!({ "odds": draft }))),
        &["Success: 71%, about 5 in 7 (71.33%) Expect", "from 2 attempts"],
    );
}

#[test]
fn users_text_stays_text_on_the_page() {
    let text =
        "title = '<b>x'\nattempt = 'asmythe/artifact'\n[inputs]\nskill_die = 6\ncharges = 1\npurpose = '\"><b>y'";
    let page = Page::new(Arc::new(BTreeMap::from([("<b>/a.toml".to_owned(), text.to_owned())])));
    let opened = open(&page, "<b>/a.toml");
    let odds = answer(&page, &opened["draft"], json!({ "odds": opened["draft"] }));
    for html in [reply(&page, json!("menu"))["options"].as_str().unwrap(), &odds, opened["form"].as_str().unwrap()] {
        assert!(!html.contains("<b>") && html.contains("&#60;b&#62;"), "{html}");
    }
}
