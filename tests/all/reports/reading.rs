//! What someone who is sent a report, and has never used craftodds, can read from it.

use crate::support::*;

#[test]
fn each_variants_own_figures_and_rules_are_under_its_name() {
    let variant = |name: &str, sides: i32| format!("[[variant]]\nname = '{name}'\ninputs.sides = {sides}\n");
    let game = custom("step roll { gold = d(sides) }\nif gold == 1 { end burnt as disaster }")
        + "metrics.gold.role = 'potency'\n";
    let rule = "[[variant.house_rule]]\nname = 'Lucky'\nafter = 'roll'\ndo = 'gold += 1'\n";
    let folder = Folder::with(
        "a.toml",
        format!("{game}{}{}{}{rule}", variant("Small", 4), variant("Large", 8), variant("Blessed", 5)),
    );
    folder.run("report a.toml --out out --exact").ok();
    let page = folder.read("out/README.md");
    assert_says(
        &page,
        &[
            "| Gold, all tries | Small | Large | Blessed |",
            "| 3+ | 50% | 75% | 80% |",
            "| 3+ | 66.7% | 85.7% | 80% |",
            "Blessed: Lucky",
        ],
    );
    assert_says(
        between(&page, "In detail: Large", "In detail: Blessed"),
        &["| 3+ | 75% | 85.7% |", "12.5%", "sides 8"],
    );
    assert_says(between(&page, "In detail: Blessed", "How to reproduce"), &["Success: always", "gold += 1"]);
    assert_says(between(&page, "What needs attention", "Every scenario"), &["Disaster in 25% of tries (Small)"]);
}

#[test]
fn the_top_names_failed_checks_and_homebrew_that_is_too_weak() {
    let weak = FIREBALL.replace("\"contact\"", "\"dull\"") + "[tables.triggers.dull]\nlike = 'contact'\ndrain = 4\n";
    let folder = Folder::with("a.toml", format!("description = 'Is it dull?'\nbalance = 'triggers'\n{weak}"));
    folder.write("b.toml", format!("{FIREBALL}[[check]]\nname = 'Sure'\nthat = 'P(success) > 90%'"));
    folder.run("report a.toml b.toml --out out --exact").ok();
    let page = folder.read("out/index.html");
    assert_says(between(&page, "What needs attention", "Every scenario"), &["Dull is too weak", "Sure", "fails"]);
    assert!(!between(&page, "Every scenario", "</section>").contains("all pass"));
    assert_says(&page, &["Is it dull?", "href=\"a/a.csv\""]);
}

#[test]
fn games_are_side_by_side_in_one_unit_of_time() {
    let game = |name: &str, unit: &str| {
        format!(
            "game = '{name}'\nprocedure = 'work = 3; if d4 == 1 {{ end bang as disaster }}'\nmetrics.work = {{ unit = '{unit}', role = 'time' }}"
        )
    };
    let folder = Folder::with("a.toml", game("slow", "weeks"));
    folder.write("b.toml", game("quick", "hours"));
    folder.write("c.toml", game("odd", "turns"));
    // Three units a try, and three tries in four work.
    assert_says(
        between(&folder.run("run . --exact").ok(), "side by side", "\0"),
        &["28 days", "4 hours", "25%", "isn't timed by a clock"],
    );
}

#[test]
fn a_comparison_tells_of_disasters_and_of_any_metric_that_differs() {
    let folder = Folder::with_our_scenarios();
    assert_says(&folder.run("run scenarios/exalted/willpower.toml --exact").ok(), &["disaster"]);
    folder.write("a.toml", custom("gold = 200 * n + d6") + "vary.n = '1..12'");
    assert_says(&folder.run("run a.toml --exact").ok(), &["They differ in mean gold", "+2,200"]);
}

#[test]
fn figures_are_in_peoples_units_and_words() {
    let folder =
        Folder::with("a.toml", custom("minutes = 36690") + "metrics.minutes = { unit = 'minutes', role = 'time' }");
    assert_says(&folder.run("run a.toml").ok(), &["25 days 12 hours"]);
    folder.write("b.toml", custom("x = d6\nif x + x == 7 { end odd }"));
    assert_says(&folder.run("run b.toml --trials 1000").ok(), &["Success: always"]);
}

#[test]
fn wide_csv_has_a_row_for_each_result() {
    let folder = Folder::with("a.toml", custom("x = d(n)\nif x == 1 { end low }") + "vary.n = [2, 4]");
    let table = folder.run("run a.toml --exact --format csv --wide").ok();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    let column = |name: &str| {
        rows[1..].iter().map(|row| row[rows[0].iter().position(|own| *own == name).unwrap()]).collect::<Vec<_>>()
    };
    assert_eq!([column("n"), column("P(success)"), column("mean(x)")], [["2", "4"], ["0.5", "0.75"], ["1.5", "2.5"]]);
}

#[test]
fn a_large_report_opens_with_a_small_page_that_leads_to_every_scenario() {
    let folder = Folder::new();
    (0..600).for_each(|number| folder.write(&format!("in/s{number}.toml"), custom("x = d20")));
    folder.run("report in --out out --exact").ok();
    assert!(folder.read("out/index.html").len() < 300 << 10 && folder.read("out/README.md").len() < 100 << 10);
    let parts = ["index", "index-2", "index-3"].map(|part| folder.read(&format!("out/{part}.html"))).concat();
    assert!((0..600).all(|number| parts.contains(&format!("href=\"s{number}/index.html\""))));
    assert_says(&folder.read("out/s599/README.md"), &["](metric-1.svg)"]);
}

#[test]
fn no_chart_is_drawn_that_says_nothing() {
    let game = "a = d4; b = 0; if a == 1 { b = d4; a = 0; end lost }\nsame = 3";
    let folder = Folder::with("a.toml", custom(game) + "metrics = { a = 'potency', b = 'drain', same = 'time' }");
    folder.run("report a.toml --out out --exact").ok();
    let charts: Vec<String> =
        files_in(&folder.path("out/a")).into_keys().filter(|name| name.ends_with(".svg")).collect();
    assert_eq!(charts, ["drain.svg", "potency.svg"]);
}
