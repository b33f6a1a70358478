//! Every line of a report agrees with its figures, and is in words.

use crate::support::*;

/// A game of this name that takes so many days, and ends in disaster on so many faces of a d1000.
fn game(name: &str, title: &str, days: i32, faces: i32) -> String {
    format!(
        "game = '{name}'\ntitle = '{title}'\nprocedure = 'work = {days}; if d1000 <= {faces} {{ end bang as disaster }}'\n\
         metrics.work = {{ unit = 'days', role = 'time' }}\n"
    )
}

fn top_of(scenarios: &[String]) -> String {
    Folder::reporting(&scenarios.iter().map(String::as_str).collect::<Vec<_>>()).read("out/README.md")
}

#[test]
fn a_disaster_that_reads_as_5_percent_needs_attention() {
    for (faces, shown, is_named) in [(50, "5%", true), (46, "5%", true), (44, "4%", false)] {
        let page = top_of(&[game("forge", "Sword", 1, faces)]);
        assert_says(between(&page, "Every scenario", "Made with"), &[&format!("| {shown} |")]);
        assert_eq!(page.contains("Disaster in 5% of tries"), is_named);
        assert_eq!(page.contains("no disaster is as likely as 1 in 20"), !is_named);
    }
}

#[test]
fn a_disaster_in_the_middle_of_a_sweep_is_in_the_overview() {
    let sweep = custom("if d10 <= n { } else if n == 3 and d7 <= 4 { end bang as disaster } else { end lost }");
    let page = top_of(&[sweep + "vary.n = '1..9'"]);
    assert_says(
        between(&page, "Every scenario", "Made with"),
        &["n 3]", "| 30% | 40% |", "| 10% | none |", "| 90% | none |"],
    );
}

#[test]
fn a_disaster_that_the_trials_missed_is_not_called_none() {
    let folder = Folder::with("a.toml", custom("if d1000 == 1 and d1000 == 1 and d1000 == 1 { end bang as disaster }"));
    folder.run("report a.toml --out out --trials 1000").ok();
    assert_says(between(&folder.read("out/README.md"), "Every scenario", "Made with"), &["| unseen |"]);
}

#[test]
fn the_riskiest_comes_first() {
    let variants =
        custom("if d100 <= n { end bang as disaster }") + &variant("Safe", "n = 2") + &variant("Rash", "n = 60");
    let page = top_of(&[FIREBALL.into(), game("alchemy", "Potion", 1, 10), game("alchemy", "Bomb", 1, 300), variants]);
    let rows = between(&page, "the riskiest first", "Made with").lines().filter(|line| line.contains('█'));
    let disasters: Vec<&str> = rows.filter_map(|row| row.split(" | ").nth(3)).collect();
    assert_eq!(disasters, ["60%", "2%", "30%", "1%", "none"]);
}

#[test]
fn each_line_of_attention_names_its_game_and_the_rest_are_linked() {
    let scenarios: Vec<String> = (1..=7).map(|size| game("forge", &format!("Size {size}"), 1, 100 * size)).collect();
    assert_says(
        between(&top_of(&scenarios), "What needs attention", "Every scenario"),
        &[
            "| Forge | [Size 7](#s-g) | Disaster in 70% of tries.",
            "in 2 more scenarios:",
            "[Size 2 (Forge, 20%)](#s-b) · [Size 1 (Forge, 10%)](#s-a)",
        ],
    );
}

#[test]
fn side_by_side_says_that_a_game_is_one_item_and_which_is_riskiest_and_slowest() {
    let rungs = variant("Novice", "") + &variant("Adept", "") + &variant("Master", "");
    let page = top_of(&[
        game("forge", "Sword", 8, 200) + &rungs,
        game("loom", "Cloak", 20, 0) + &rungs,
        game("loom", "Shroud", 1, 610),
    ]);
    assert_says(
        between(&page, "side by side", "Every scenario"),
        &[
            "the riskiest is Forge, with disaster in 20% of tries; the slowest is Loom, at 20 days to a working item",
            "Each game is shown by one item",
            "In Loom, disaster reaches 61% with \"Shroud\"",
        ],
    );
}

fn two_triggers() -> String {
    let rows = "[tables.triggers]\necho = { like = 'contact', drams = 1 }\namber = { like = 'contact', drams = 2 }\n";
    format!("title = 'Two'\n{}{rows}", FIREBALL.replace("\"contact\"", "\"echo\""))
}

#[test]
fn odds_charts_and_csv_say_which_homebrew_row_they_are_for() {
    let folder = Folder::reporting(&[&two_triggers(), FIREBALL]);
    let sentence = "These odds are with echo, and none of the other triggers.";
    assert_says(&folder.read("out/README.md"), &[sentence, "[Two · with echo]"]);
    assert_says(&folder.run("run in/a.toml --exact").ok(), &[sentence]);
    assert_says(&folder.read("out/a/potency.svg"), &["Two, with echo"]);
    for table in ["a", "a-outcomes", "a-distributions", "a-summary"] {
        let table = folder.read(&format!("out/a/{table}.csv"));
        let (header, rows) = table.split_once('\n').unwrap();
        assert!(header.ends_with(",rows_used") && rows.lines().all(|row| row.ends_with(",triggers.echo")), "{table}");
    }
    assert!(
        !folder.read("out/b/b.csv").contains("rows_used") && !folder.read("out/b/README.md").contains("These odds")
    );
}

#[test]
fn json_and_csv_have_the_verdicts_and_prices_of_every_crafter() {
    let folder = Folder::reporting(&[&(two_triggers() + "[vary]\nmagic = '2..9'")]);
    assert_says(&folder.read("out/a/README.md"), &["first 6 of 8 crafters", "(a-balance.csv)", "(balance.json)"]);
    let json: serde_json::Value = serde_json::from_str(&folder.read("out/a/balance.json")).unwrap();
    assert_eq!(json["results"].as_array().unwrap().len(), 8);
    let amber = find(&json["results"][7]["rows"], "row", "amber");
    // It is contact with two more drams, so it is worse, and even with contact at no drams.
    let drams = find(&amber["prices"], "column", "drams");
    assert_eq!((&amber["verdict"], &drams["fair_prices"]), (&"too_weak".into(), &serde_json::json!([0])));

    let mut table = csv::Reader::from_path(folder.path("out/a/a-balance.csv")).unwrap();
    let mut rows = table.deserialize::<std::collections::HashMap<String, String>>().flatten();
    let row = rows.find(|row| row["magic"] == "9" && row["row"] == "amber").unwrap();
    let found = ["verdict", "table", "drams.present", "drams.fair_prices"].map(|name| &*row[name]);
    assert_eq!(found, ["too_weak", "triggers", "2", "[0]"]);
    assert_close(row["drams.break_even"].parse().unwrap(), 0.0, 1e-9);
}

#[test]
fn a_varied_ruling_is_not_listed_as_holding_throughout() {
    let folder = Folder::with("a.toml", format!("{FIREBALL}[vary]\n'rulings.decay' = ['stepwise', 'grace']"));
    let printed = folder.run("run a.toml --exact").ok();
    assert!(
        printed.contains("decay ruling: grace") && !between(&printed, "Rulings", "\0").contains("decay"),
        "{printed}"
    );
}

#[test]
fn our_own_report_and_its_terminal_output_have_no_keys_or_backticks() {
    let folder = Folder::with_our_scenarios();
    folder.run("report scenarios --out out --exact").ok();
    let page = folder.read("out/index.html");
    let without_code: String =
        between(&page, "<main", "</main>").split("<pre").map(|part| part.rsplit("</pre>").next().unwrap()).collect();
    let texts = without_code.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
    let printed = folder.run("run scenarios --exact").ok() + &folder.run("balance scenarios/homebrew").ok();
    let mut lines = 0;
    for line in texts.chain(printed.lines()) {
        // The sheet's sums and a formula that its author typed are not keys.
        let is_formula =
            line.contains("mean(") || line.contains("max(") || line.contains("P(") || line.contains("min(");
        let is_sum = |(_, after): (&str, &str)| {
            after
                .trim_start_matches('-')
                .split_once(' ')
                .is_none_or(|(number, _)| number.replace(',', "").parse::<i32>().is_ok())
        };
        let has_key = line.contains('_') || line.contains("= true") || !line.split_once(" = ").is_none_or(is_sum);
        assert!(!line.contains('`') && (is_formula || !has_key), "{line}");
        lines += 1;
    }
    assert!(lines > 10_000);
    assert_says(&printed, &["(carefully: no) and", "(carefully: yes), a change of +", "(delay rounds 1)"]);
}

#[test]
fn an_amount_names_its_unit_once() {
    let series = custom("mages_harmed = d100 / 100")
        + "metrics.mages_harmed = { unit = 'mages', role = 'drain' }\nseries.attempts = 20";
    assert_says(&Folder::with("a.toml", series).run("run a.toml --exact").ok(), &["0 mages harmed", "1 mage harmed"]);
}

#[test]
fn a_range_of_changes_is_all_in_one_unit() {
    let rule = "[[house_rule]]\nafter = 'roll'\ndo = 'soot += 2'\n";
    let game = custom("step roll { soot = n }\nif d6 == 1 { end lost }")
        + "metrics.soot.better = 'less'\nvary.n = [0, 1]\n"
        + rule;
    let printed = Folder::with("a.toml", game).run("balance a.toml").ok();
    assert_eq!(between(&printed, "mean soot ", "\n"), "+2", "{printed}");
}

#[test]
fn a_long_title_is_shortened_between_words() {
    let page = top_of(&[game("forge", &"thunderbolt ".repeat(10).replace(' ', "s "), 1, 500)]);
    assert_says(between(&page, "What needs attention", "Every scenario"), &[" thunderbolts…]"]);
}
