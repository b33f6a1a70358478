//! `report`: what it writes, and what it leaves alone.

use crate::support::*;

fn reported() -> Folder {
    let folder = Folder::with("s/a.toml", FIREBALL);
    folder.write("s/more/b.toml", format!("{SWORD}[vary]\nwits = '2..4'"));
    assert_says(&folder.run("report s --out out --trials 200000").ok(), &["a 71%, about 5 in 7", "more/b", "out"]);
    folder
}

#[test]
fn each_scenario_gets_its_tables_and_charts() {
    let folder = reported();
    let files = files_in(&folder.path("out"));
    for name in ["results.json", "potency.svg", "duration.svg", "index.html"] {
        assert!(files.contains_key(&format!("a/{name}")) && files.contains_key(&format!("more/b/{name}")), "{name}");
    }
    for table in ["", "-outcomes", "-distributions", "-summary"] {
        assert!(files.contains_key(&format!("a/a{table}.csv")) && files.contains_key(&format!("more/b/b{table}.csv")));
    }
    for (name, bytes) in files.iter().filter(|(name, _)| name.ends_with(".svg")) {
        assert!(roxmltree::Document::parse(std::str::from_utf8(bytes).unwrap()).is_ok(), "{name}");
    }
    assert!(
        folder
            .read("out/more/b/b-outcomes.csv")
            .starts_with("\u{FEFF}title,attempt,wits,method,trials,outcome,kind,p,low,high,refused\n")
    );
    assert_eq!(folder.read("out/a/results.json"), folder.run("run s/a.toml --trials 200000 --format json").ok());

    let mut rows = csv::Reader::from_path(folder.path("out/a/a-distributions.csv")).unwrap();
    let drain = rows.records().flatten().filter(|row| &row[4] == "drain").map(|row| row[7].parse::<f64>().unwrap());
    assert_close(drain.sum(), 1.0, 1e-12);
}

#[test]
fn the_page_needs_no_other_file_and_the_markdown_finds_its_charts() {
    let folder = reported();
    let page = folder.read("out/index.html");
    assert!(![" src=", "<link", "@import", "url("].iter().any(|mark| page.contains(mark)));
    // The one script chooses what to print, and the page's policy lets no other run.
    assert_eq!([page.matches("<script").count(), page.matches("script-src 'sha256-").count()], [1, 1]);
    assert!(!folder.read("out/a/index.html").contains("<script"));
    assert_eq!(page.matches("<svg").count(), page.matches("role=\"img\" aria-label=\"").count());
    assert_says(
        &page,
        &[
            "Exalted",
            "Potency against drain",
            "The chance of at least so much",
            "6 spell + 1 contact = 7 drain",
            "craftodds run a.toml --trials 200000 --seed 1",
        ],
    );
    let markdown = folder.read("out/README.md");
    let charts: Vec<&str> = markdown
        .lines()
        .filter(|line| line.starts_with("!["))
        .filter_map(|line| line.rsplit_once("](")?.1.strip_suffix(')'))
        .collect();
    assert!(charts.len() >= 8 && charts.iter().all(|chart| folder.path("out").join(chart).is_file()), "{charts:?}");
}

#[test]
fn png_is_written_on_request() {
    let folder = Folder::with("a.toml", FIREBALL);
    folder.run("report a.toml --out out --exact --png").ok();
    assert!(std::fs::read(folder.path("out/a/potency.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_same_inputs_give_the_same_bytes() {
    let folder = reported();
    Output::of(
        folder.command("report ../s --out ../again --trials 200000 --threads 3").current_dir(folder.path("out")),
    )
    .ok();
    assert!(files_in(&folder.path("out")) == files_in(&folder.path("again")));
}

#[test]
fn stale_files_are_cleared_and_nobody_elses_are_touched() {
    let folder = reported();
    folder.write("out/notes.txt", "mine");
    folder.write("out/more/b/drain.svg", "edited by hand");
    std::fs::remove_dir_all(folder.path("s/more")).unwrap();
    folder.run("report s --out out --exact").ok();
    let left: Vec<String> = files_in(&folder.path("out")).into_keys().filter(|name| !name.starts_with("a/")).collect();
    assert_eq!(left, [".craftodds-files.json", "README.md", "index.html", "more/b/drain.svg", "notes.txt"]);
}

#[test]
fn a_file_in_the_way_is_replaced_only_when_asked() {
    let folder = Folder::with("a.toml", FIREBALL);
    folder.write("out/README.md", "mine");
    folder.run("report a.toml --out out --exact").is_refused(&["README.md is in the way", "--force"]);
    assert!(files_in(&folder.path("out")).into_iter().eq([("README.md".to_owned(), b"mine".to_vec())]));
    folder.run("report a.toml --out out --exact --force").ok();
    assert!(folder.read("out/README.md").starts_with("# Balance report"));
}

#[test]
fn a_doctored_list_of_files_removes_nothing_outside_the_folder() {
    let folder = reported();
    folder.write("precious", "");
    folder.write(
        "out/.craftodds-files.json",
        folder.read("out/.craftodds-files.json").replacen('{', "{\"../precious\": 0,", 1),
    );
    folder.run("report s --out out --exact").ok();
    assert!(folder.path("precious").exists());
}

#[cfg(unix)]
#[test]
fn files_get_ordinary_permissions() {
    let folder = reported();
    let mode = |name: &str| std::fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(mode("out/index.html"), mode("s/a.toml"));
}

#[test]
fn the_sample_report_is_current() {
    let folder = Folder::with_our_scenarios();
    let sources =
        "scenarios/shadowrun/fireball.toml scenarios/exalted/willpower.toml scenarios/homebrew/hair-trigger.toml";
    let out = if is_updating() { in_project("reports/sample") } else { folder.path("out") };
    Output::of(folder.command(&format!("report {sources} --exact --out")).arg(&out)).ok();
    assert!(
        files_in(&out) == files_in(&in_project("reports/sample")),
        "reports/sample is stale; run the tests with UPDATE=1"
    );
}
