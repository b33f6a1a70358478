//! Users' text is never taken for markup, a formula or a command.

use crate::support::*;

const TITLE: &str = "=1+1 <b>|::x";

fn hostile(title: &str) -> Folder {
    let title = serde_json::Value::from(title);
    let rest = format!(
        "[[variant]]\nname = {title}\n[[variant]]\nname = 'other'\n[[check]]\nname = {title}\nthat = 'P(success) > 99%'"
    );
    Folder::with("a.toml", format!("title = {title}\n{FIREBALL}{rest}"))
}

#[test]
fn a_title_stays_text_in_a_report() {
    let folder = hostile(TITLE);
    folder.run("report a.toml --exact --out out").ok();
    for (name, bytes) in files_in(&folder.path("out")) {
        let text = String::from_utf8(bytes).unwrap();
        match name.rsplit('.').next().unwrap() {
            "html" => assert!(!text.contains("<b>") && text.contains("=1+1 &#60;b&#62;|::x")),
            "svg" => assert!(
                roxmltree::Document::parse(&text)
                    .unwrap()
                    .descendants()
                    .any(|node| node.text().is_some_and(|text| text.contains(TITLE))),
                "{name}"
            ),
            "md" => assert!(
                !text.contains("<b>") && !text.replace("\\|", "").contains("|:") && text.contains("1+1 &lt;b&gt;\\|")
            ),
            "csv" => {
                assert!(text.lines().skip(1).all(|line| line.starts_with("'=1+1") && !line.contains(",=")), "{name}")
            }
            _ => assert!(serde_json::from_str::<serde_json::Value>(&text).is_ok()),
        }
    }
}

#[test]
fn a_title_stays_text_in_junit_and_annotations() {
    let folder = hostile(TITLE);
    let junit = folder.run("check a.toml --format junit").exits(1);
    assert!(
        roxmltree::Document::parse(&junit).unwrap().descendants().any(|node| node.attribute("name") == Some(TITLE))
    );
    assert_says(&folder.run("check a.toml --format github").exits(1), &["title==1+1 <b>|%3A%3Ax::=1+1"]);
}

#[test]
fn a_title_steers_no_terminal_and_commands_no_runner() {
    let folder = hostile("::error::a\n::warning::b \u{1b}[2J\u{7}\u{9b}1m\u{202e} ##[error]c");
    for command in [
        "run a.toml --exact",
        "roll a.toml",
        "explain a.toml",
        "check a.toml",
        "sensitivity a.toml",
        "run a.toml --exact --format markdown",
        "run a.toml --exact --format csv",
        "run a.toml --exact --format json",
        "check a.toml --format junit",
        "run a.toml 'magic=\u{1b}[2J'",
    ] {
        let Output { out, err, .. } = folder.run(command);
        let all = out + &err;
        assert!(
            all.len() > 50 && !all.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']) && !all.contains("##["),
            "{command}: {all}"
        );
        assert!(!all.lines().any(|line| line.trim_start().starts_with("::")), "{command}: {all}");
    }
    assert_eq!(
        folder.run("check a.toml --format github").exits(1).lines().filter(|line| line.starts_with("::")).count(),
        1
    );
}
