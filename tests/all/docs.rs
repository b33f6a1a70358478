//! The manual is true: its commands run and print what it shows, and its reference tables are current.
//!
//! With `UPDATE=1` these tests write the manual's output and tables again.

use crate::support::*;

const GENERATED: &str =
    "<!-- The rest of this page is what `craftodds explain` prints; UPDATE=1 cargo test writes it. -->\n";

fn pages() -> Vec<String> {
    let docs = files_in(&in_project("docs")).into_keys().filter(|name| name.ends_with(".md"));
    docs.map(|name| format!("docs/{name}")).chain(["README.md".into()]).collect()
}

/// What a command prints, with its exit code if that is not 0.
fn transcript(folder: &Folder, command: &str) -> String {
    let arguments = command.strip_prefix("craftodds ").unwrap_or_else(|| panic!("{command} is not ours"));
    if let Some(arguments) = arguments.strip_prefix("serve") {
        assert!(folder.serve(arguments).url.starts_with("http://127.0.0.1:"));
        return String::new();
    }
    let redirected = arguments.rsplit_once(" > ").filter(|(_, file)| !file.contains(['"', ' ']));
    let (arguments, file) = redirected.map_or((arguments, None), |(arguments, file)| (arguments, Some(file)));
    let Output { code, out, err } = folder.run(arguments);
    file.into_iter().for_each(|file| folder.write(file, &out));
    let exit = code.filter(|&code| code != 0).map(|code| format!("[exit {code}]\n"));
    [if file.is_some() { "" } else { &out }, &err, &exit.unwrap_or_default()]
        .concat()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// A `console` block with today's output. A command shown with none must succeed, and one whose output ends in `…`
/// shows only so many lines.
fn current(folder: &Folder, block: &str) -> String {
    let entry = |entry: &str| {
        let (command, shown) = entry.split_once('\n').unwrap_or((entry, ""));
        let printed = transcript(folder, command);
        let kept = match shown.trim_end().strip_suffix('…') {
            _ if shown.is_empty() && !printed.contains("[exit") => String::new(),
            Some(start) => printed.split_inclusive('\n').take(start.lines().count()).chain(["…\n"]).collect(),
            None => printed,
        };
        format!("$ {command}\n{kept}")
    };
    format!("\n{}", block.trim_end()).split("\n$ ").skip(1).map(entry).collect()
}

#[test]
fn every_command_in_the_manual_prints_what_it_shows() {
    for page in pages() {
        let (text, folder) = (std::fs::read_to_string(in_project(&page)).unwrap(), Folder::with_our_scenarios());
        let part = |(index, part): (usize, &str)| match part.split_once('\n').filter(|_| index % 2 == 1) {
            Some(("console", block)) => format!("console\n{}", current(&folder, block)),
            // A TOML block that starts with a file's name is that file.
            Some(("toml", block))
                if let Some(name) = block
                    .lines()
                    .next()
                    .and_then(|line| line.strip_prefix("# "))
                    .filter(|name| name.ends_with(".toml")) =>
            {
                folder.write(name, block);
                part.to_owned()
            }
            _ => part.to_owned(),
        };
        let mut fresh = text.split("```").enumerate().map(part).collect::<Vec<_>>().join("```");
        if let Some((written, _)) = fresh.split_once(GENERATED) {
            let game = page.trim_start_matches("docs/games/").trim_end_matches(".md");
            fresh = format!("{written}{GENERATED}\n{}", folder.run(&format!("explain {game} --format markdown")).ok());
        }
        if is_updating() {
            std::fs::write(in_project(&page), &fresh).unwrap();
        } else {
            assert_eq!(
                text.lines().zip(fresh.lines()).find(|(old, new)| old != new),
                None,
                "{page} is stale; run with UPDATE=1"
            );
            assert_eq!(text.len(), fresh.len(), "{page} is stale; run with UPDATE=1");
        }
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_every_page_is_in_the_readme() {
    let readme = std::fs::read_to_string(in_project("README.md")).unwrap();
    for page in pages() {
        assert!(page == "README.md" || readme.contains(&format!("]({page})")), "{page}");
        let text = std::fs::read_to_string(in_project(&page)).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|link| !link.is_empty() && !link.starts_with("http"))
        {
            assert!(in_project(&page).with_file_name(link).exists(), "{page}: {link}");
        }
    }
}
