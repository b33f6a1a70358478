//! Renders a document as GitHub's Markdown.

use crate::report::{Block, Document, Grid, Text};
use crate::words::{inert, printable};

/// Text that Markdown will show as it is, and that GitHub won't take for a mention, a link or an emoji.
pub fn escaped(text: &str) -> String {
    escaped_by(text, |letter| format!("\\{letter}"))
}

fn escaped_by(text: &str, escape: impl Fn(char) -> String) -> String {
    let letters: Vec<char> = printable(text.trim()).chars().collect();
    let is_word = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|letter| letter.is_alphanumeric());
    let mut out = String::with_capacity(text.len());
    for (at, &letter) in letters.iter().enumerate() {
        let (follows_word, word_follows, next) =
            (is_word(at.checked_sub(1)), is_word(Some(at + 1)), letters.get(at + 1));
        let starts_list = at < 10 && at > 0 && letters[..at].iter().all(char::is_ascii_digit) && !word_follows;
        match letter {
            '<' => out += "&lt;",
            '&' => out += "&amp;",
            '>' if at == 0 || follows_word => out += "&gt;",
            // A word joiner, which shows as nothing, breaks what a backslash doesn't.
            '@' | ':' if next.is_some_and(|next| next.is_alphabetic() || *next == '/') => {
                out.extend([letter, '\u{2060}'])
            }
            '_' if follows_word && word_follows => out.push(letter),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => out += &escape(letter),
            '-' | '+' | '=' if at == 0 && !word_follows => out += &escape(letter),
            '.' | ')' if starts_list => out += &escape(letter),
            _ => out.push(letter),
        }
    }
    inert(&out).into_owned()
}

fn text(text: &Text) -> String {
    match &text.link {
        Some(link) => format!("[{}]({})", escaped(&text.text), link.address()),
        None if text.is_prose => text.text.replace('|', "\\|"),
        None => escaped(&text.text),
    }
}

fn table(grid: &Grid) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let headings = grid.columns.iter().map(|column| escaped(&column.heading)).collect();
    let rule = grid.columns.iter().map(|column| if column.holds_figures { "--:" } else { "---" }.to_owned()).collect();
    let rows = grid.rows.iter().map(|row| row.iter().map(text).collect());
    [headings, rule].into_iter().chain(rows).map(line).collect::<Vec<_>>().join("\n")
}

fn fenced(code: &str) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    let lines: String = code.lines().map(|line| format!("{}\n", inert(&printable(line)))).collect();
    format!("{fence}text\n{lines}{fence}")
}

/// Charts are shown if the `folder` that their files are in is given, as a relative address.
pub fn render(document: &Document, folder: Option<&str>) -> String {
    let block = |block: &Block| match block {
        Block::Heading(level, heading) => format!("{} {}", "#".repeat(*level), escaped(heading)),
        Block::Lead(lead) | Block::Verdict(lead) => format!("**{}**", text(lead)),
        Block::Paragraph(paragraph) => text(paragraph),
        Block::Note(note) => format!("*{}*", escaped(note)),
        Block::PrintedNote(_) => String::new(),
        Block::Facts(label, items) => {
            format!("**{label}:** {}", items.iter().map(|item| escaped(item)).collect::<Vec<_>>().join(" · "))
        }
        Block::Outline(entries) => entries
            .iter()
            .map(|(depth, entry)| format!("{}- {}", "  ".repeat(*depth), text(entry)))
            .collect::<Vec<_>>()
            .join("\n"),
        Block::Table(grid) => table(grid),
        Block::Tables(grids) => grids.iter().map(table).collect::<Vec<_>>().join("\n\n"),
        Block::Key => crate::report::document::key_to_shades(),
        Block::Links(links) => links.iter().map(text).collect::<Vec<_>>().join(" · "),
        Block::Bars(charts) => {
            let chart = |chart: &crate::report::document::Bars| {
                let mut grid = Grid::default().figures([chart.title.as_str(), "Chance"]).words([""]);
                for (label, length, figure) in &chart.bars {
                    grid.row([label.clone(), figure.clone(), "█".repeat((length * 20.0).round() as usize)]);
                }
                format!("{}\n\n*{}*", table(&grid), escaped(&chart.footer))
            };
            charts.iter().map(chart).collect::<Vec<_>>().join("\n\n")
        }
        Block::Charts(charts) => {
            let images = folder.iter().flat_map(|folder| {
                charts
                    .iter()
                    .map(move |chart| format!("![{}]({folder}/{}.svg)", escaped(&chart.description()), chart.name))
            });
            images.collect::<Vec<_>>().join("\n")
        }
        Block::Code(code) => fenced(code),
        Block::Details(heading, inner) => {
            // A summary is HTML, in which Markdown's escapes would show.
            format!(
                "<details><summary>{}</summary>\n\n{}\n</details>",
                escaped_by(heading, |letter| format!("&#{};", u32::from(letter))),
                render(inner, folder)
            )
        }
    };
    let blocks: Vec<String> = document.0.iter().map(block).filter(|block| !block.is_empty()).collect();
    blocks.join("\n\n") + "\n"
}
