//! A change in the form changes its own key and no other, and keeps every comment.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value as Json, json};
use toml::{Table, Value};

use super::answers::{edited, open, our_page, set};
use crate::support::*;

const LAYOUTS: [&str; 4] = [
    "attempt = 'burning-wheel/enchantment'\n[Inputs]\nEnchanting = 6\neffects = [\n  { kind = 'advantage', amount = 2 },\n  'armour',\n  { kind = 'armour', locations = 3 }\n]\nduration = 'die_of_fate'\n[series]\nattempts = 2\ngoal = 1",
    "attempt = 'burning-wheel/enchantment'\n[inputs]\nenchanting = 6\n[[inputs.effects]]\nkind = 'advantage'\namount = 2\n[[inputs.effects]]\nkind = 'armour'\n[rulings]",
    "attempt = 'asmythe/ritual'\ninputs.skill_die = 'd8'\ninputs.helpers = [\n  6,\n  8,\n]\ninputs.successes_needed = 5\nseries = { attempts = 2 }",
    "attempt = 'mythmaster/item'\n[inputs]\nenchanting = 16\nspell_skill = 15\ncrafting = 12\npower = 6\nscroll_price = 3000\ncrystals = [\n8,\n5]",
];
const TYPED: [&str; 12] =
    ["", "", "3", "1", "2.5", "-1", "true", "armour", "advantage", "full", "a \"b\" # c", "99999999999999999999"];

/// The settings, in one spelling and with no empty table.
fn settings(text: &str) -> Table {
    let mut table: Table = text.to_lowercase().parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    table.retain(|_, value| value.as_table().is_none_or(|table| !table.is_empty()));
    table
}

/// Takes out what a control stands for. An entry of a list goes whole, since its kind decides its other keys.
fn without(mut table: Table, path: &str) -> (Table, Option<Vec<Value>>) {
    let parts: Vec<&str> = path.split('/').collect();
    let own = table.get_mut(parts[0]).and_then(Value::as_table_mut).and_then(|section| section.remove(parts[1]));
    table.retain(|_, value| value.as_table().is_none_or(|table| !table.is_empty()));
    (table, own.and_then(|own| own.as_array().cloned()))
}

fn attributes<'a>(form: &'a str, name: &str) -> Vec<&'a str> {
    form.split(&format!(" {name}=\"")).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn comments(text: &str) -> Vec<&str> {
    let mut all: Vec<&str> = text.split("# note ").skip(1).map(|rest| rest.lines().next().unwrap()).collect();
    all.sort_unstable();
    all
}

#[test]
fn any_form_edit_changes_only_its_own_key_and_keeps_every_comment() {
    let page = our_page();
    let commented = |(number, line): (usize, &str)| format!("# note above {number}\n{line} # note beside {number}\n");
    let examples = attempts().into_iter().chain(
        ["shadowrun/fireball.toml", "games/ada-forges-a-blade.toml", "custom/weekly-progress.toml"].map(Into::into),
    );
    let layouts = LAYOUTS.iter().cycle().take(20).map(|text| json!({ "text": text }));
    let drafts = examples.map(|name| open(&page, &name)["draft"].take()).chain(layouts).map(|mut draft| {
        let text = draft["text"].as_str().unwrap();
        draft["text"] = match text.contains("\"\"\"") {
            true => format!("# note first\n{text}\n# note last\n"),
            false => text.lines().enumerate().map(commented).collect(),
        }
        .into();
        draft
    });
    let steps = proptest::collection::vec((any::<Index>(), proptest::sample::select(&TYPED[..]), any::<bool>()), 1..10);
    let property = |(draft, steps): (Json, Vec<(Index, &str, bool)>)| {
        let mut now = edited(&page, &draft, Json::Null);
        for (pick, typed, prefers_lists) in steps {
            let form = now["form"].as_str().unwrap_or_else(|| panic!("an edit has broken the form: {now}"));
            let paths = |name| attributes(form, name).into_iter();
            let mut edits: Vec<(&str, Json)> = paths("data-add").map(|path| (path, json!({ "add": path }))).collect();
            edits.extend(paths("data-remove").map(|path| (path, json!({ "remove": path }))));
            let is_wanted = |path: &&str| !prefers_lists || edits.is_empty() || path.matches('/').count() > 1;
            let sets: Vec<_> = paths("name").filter(is_wanted).map(|path| (path, set(path, typed))).collect();
            edits.extend(sets);
            let (path, edit) = pick.get(&edits);
            let next = edited(&page, &now["draft"], edit.clone());
            let [before, after] = [&now, &next].map(|reply| reply["draft"]["text"].as_str().unwrap());
            prop_assert_eq!(comments(before), comments(after), "{}\n{}", edit, after);
            let [(others, old), (others_now, new)] = [before, after].map(|text| without(settings(text), path));
            prop_assert_eq!(others, others_now, "{}", edit);
            let index = path.split('/').nth(2).map(|index| index.parse::<usize>().unwrap());
            if let (Some(mut old), Some(mut new)) = (old, new) {
                index.into_iter().for_each(|index| drop(old.remove(index)));
                let changed =
                    if edit["add"].is_string() { Some(old.len()) } else { index.filter(|_| edit["set"].is_object()) };
                changed.into_iter().for_each(|index| drop(new.remove(index)));
                prop_assert_eq!(old, new, "{}", edit);
            }
            if edit["set"].is_object() && typed == "3" {
                let value =
                    path.split('/').fold(json!(settings(after)), |mut value, part| match part.parse::<usize>() {
                        Ok(index) => value[index].take(),
                        Err(_) => value[part].take(),
                    });
                prop_assert!(value == 3 || value == "3", "{} gave {}", edit, after);
            }
            now = next;
        }
        Ok(())
    };
    runner(400).run(&(proptest::sample::select(drafts.collect::<Vec<_>>()), steps), property).unwrap();
}

#[test]
fn a_change_keeps_the_texts_layout_and_spellings() {
    let text = FIREBALL.replace("magic = 6", "Magic   = 6 # born with it");
    let now = edited(&our_page(), &json!({ "text": text }), set("inputs/magic", " +4 "));
    assert_eq!(now["draft"]["text"], text.replace("6 # born", "4 # born"));
}
