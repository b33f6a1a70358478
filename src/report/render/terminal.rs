//! Renders a document for a terminal of 80 columns. The colours are stripped on the way to anything else.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::report::document::Bars;
use crate::report::{Block, Document, Grid, Text, Tone};
use crate::words::{inert, printable};

const WIDTH: usize = 80;
const GAP: usize = 2;
/// A column of words is wrapped to no less than this, and the first to no more than half the screen.
const NARROWEST: usize = 16;

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Warning => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
        Tone::Faint => Style::new().dimmed(),
    }
}

fn painted(text: &str, style: Style) -> String {
    if text.is_empty() { String::new() } else { format!("{style}{text}{style:#}") }
}

fn wrapped(text: &str, width: usize, indent: &str) -> Vec<String> {
    let options = textwrap::Options::new(width.max(1))
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(|line| inert(&line).into_owned()).collect()
}

fn padded(text: &str, style: Style, width: usize, to_the_right: bool) -> String {
    let (text, space) = (painted(text, style), " ".repeat(width.saturating_sub(text.width())));
    if to_the_right { space + &text } else { text + &space }
}

pub fn render(document: &Document) -> String {
    let mut lines = Vec::new();
    blocks(document, &mut lines);
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn blocks(document: &Document, lines: &mut Vec<String>) {
    let mut previous: Option<&Block> = None;
    for block in document.0.iter().filter(|block| !matches!(block, Block::Charts(_))) {
        let follows_on = matches!(
            (previous, block),
            (_, Block::Note(_))
                | (Some(Block::Facts(..)), Block::Facts(..))
                | (Some(Block::Verdict(_)), Block::Verdict(_))
                | (Some(Block::Heading(2.., _) | Block::Lead(_)), Block::Table(_))
        );
        if previous.replace(block).is_some() && !follows_on {
            lines.push(String::new());
        }
        let mut say =
            |text: &str, style: Style| lines.extend(wrapped(text, WIDTH, "").iter().map(|line| painted(line, style)));
        match block {
            Block::Heading(_, text) => say(text, Style::new().bold()),
            Block::Lead(text) => say(&text.text, style(text.tone).bold()),
            Block::Verdict(text) => {
                lines.extend(wrapped(&text.text, WIDTH, "  ").iter().map(|line| painted(line, style(text.tone))))
            }
            Block::Paragraph(text) => say(&text.text, style(text.tone)),
            Block::Note(text) => say(text, style(Tone::Faint)),
            Block::Facts(label, items) => lines.extend(facts(label, items)),
            Block::Outline(entries) => {
                for (depth, text) in entries {
                    let indent = " ".repeat(GAP * depth);
                    let entry = wrapped(&text.text, WIDTH - indent.len().min(WIDTH / 2), "    ");
                    lines.extend(entry.iter().map(|line| indent.clone() + &painted(line, style(text.tone))));
                }
            }
            Block::Table(grid) => table(grid, lines),
            Block::Tables(grids) => grids.iter().for_each(|grid| table(grid, lines)),
            Block::Key => say(&crate::report::document::key_to_shades(), style(Tone::Faint)),
            Block::Links(_) => {}
            Block::Bars(charts) => bars(charts, lines),
            Block::Code(code) => lines.extend(code.lines().map(|line| format!("    {}", inert(&printable(line))))),
            Block::Details(heading, inner) => {
                say(heading, Style::new().bold());
                blocks(inner, lines);
            }
            Block::Charts(_) | Block::PrintedNote(_) => {}
        }
    }
}

/// Items side by side after their label, none of them broken unless it is longer than a line.
fn facts(label: &str, items: &[String]) -> Vec<String> {
    const MARGIN: usize = 9;
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        let mut item = wrapped(item, WIDTH - MARGIN, "  ");
        match lines.last_mut().filter(|last| item.len() == 1 && MARGIN + last.width() + 3 + item[0].width() <= WIDTH) {
            Some(last) => *last += &format!(" · {}", item[0]),
            None => lines.append(&mut item),
        }
    }
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels.zip(lines).map(|(label, line)| padded(label, Style::new().bold(), MARGIN, false) + &line).collect()
}

/// The least width in which a heading takes no more than so many lines.
fn narrowest(heading: &str, lines: usize) -> usize {
    (heading.width() / lines..WIDTH).find(|&width| wrapped(heading, width, "").len() <= lines).unwrap_or(WIDTH)
}

/// A table that is too wide even with its words wrapped comes in parts, each with the first column.
fn table(grid: &Grid, lines: &mut Vec<String>) {
    let natural = |column: usize| {
        let longest_word =
            grid.columns[column].heading.split(' ').map(|word| word.width().min(WIDTH / 3)).max().unwrap_or(0);
        grid.rows.iter().map(|row| row[column].text.width()).max().unwrap_or(0).max(longest_word)
    };
    let natural: Vec<usize> = (0..grid.columns.len()).map(natural).collect();
    let least = |column: usize| match (grid.columns[column].holds_figures, column) {
        (true, _) => natural[column].min(WIDTH / 2),
        (false, 0) => natural[column].min(WIDTH / 3),
        (false, _) => natural[column].min(NARROWEST),
    };
    let fits = |gap: usize| (0..natural.len()).map(|column| least(column) + gap).sum::<usize>() <= WIDTH + gap;
    let gap = if fits(1) && !fits(GAP) { 1 } else { GAP };
    let mut next = 1;
    loop {
        let mut part = vec![0];
        let mut used = least(0);
        while next < natural.len() && (part.len() == 1 || used + gap + least(next) <= WIDTH) {
            used += gap + least(next);
            part.push(next);
            next += 1;
        }
        // Spare room goes to the cells that would wrap, those that need least first, and then to the headings.
        let mut widths: Vec<usize> = part.iter().map(|&column| least(column)).collect();
        for heading_lines in [usize::MAX, 3, 2, 1] {
            let wanted = |column: usize| natural[column].max(narrowest(&grid.columns[column].heading, heading_lines));
            let mut order: Vec<usize> = (0..part.len()).collect();
            order.sort_by_key(|&at| wanted(part[at]).saturating_sub(widths[at]));
            for at in order {
                let more = wanted(part[at]).saturating_sub(widths[at]).min(WIDTH.saturating_sub(used));
                (widths[at], used) = (widths[at] + more, used + more);
            }
        }

        let headings: Vec<Text> = grid.columns.iter().map(|column| Text::toned(&column.heading, Tone::Faint)).collect();
        for row in grid.has_headings().then_some(&headings).into_iter().chain(&grid.rows) {
            let cells: Vec<Vec<String>> =
                part.iter().zip(&widths).map(|(&column, &width)| wrapped(&row[column].text, width, "")).collect();
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let cell = |at: usize| {
                    padded(
                        cells[at].get(line).map_or("", String::as_str),
                        style(row[part[at]].tone),
                        widths[at],
                        grid.columns[part[at]].holds_figures,
                    )
                };
                lines.push((0..part.len()).map(cell).collect::<Vec<_>>().join(&" ".repeat(gap)));
            }
        }
        if next >= natural.len() {
            return;
        }
        lines.push(String::new());
    }
}

fn bars(charts: &[Bars], lines: &mut Vec<String>) {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let width = ((WIDTH + GAP) / charts.len() - GAP).min(WIDTH / 2);
    let titles: Vec<Vec<String>> = charts.iter().map(|chart| wrapped(&chart.title, width, "")).collect();
    let (title_lines, most_bars) = (
        titles.iter().map(Vec::len).max().unwrap_or(0),
        charts.iter().map(|chart| chart.bars.len()).max().unwrap_or(0),
    );
    let column = |(chart, mut title): (&Bars, Vec<String>)| {
        let labels = chart.bars.iter().map(|(label, ..)| label.width()).max().unwrap_or(0);
        let figures = chart.bars.iter().map(|(.., figure)| figure.width()).max().unwrap_or(0);
        let room = width.saturating_sub(labels + figures + 3);
        title.resize(title_lines, String::new());
        let mut column: Vec<String> =
            title.iter().map(|line| padded(line, Style::new().bold(), width, false)).collect();
        for (label, length, figure) in &chart.bars {
            let eighths = ((length * room as f64 * 8.0).round() as usize).max(usize::from(room > 0));
            let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
            let rest = width.saturating_sub(labels + bar.width() + 2);
            let (label, figure) =
                (padded(label, Style::new(), labels, true), padded(figure, Style::new(), rest, false));
            column.push(format!("{label} {} {figure}", painted(&bar, AnsiColor::Blue.on_default())));
        }
        column.resize(title_lines + most_bars, " ".repeat(width));
        column.extend(
            wrapped(&chart.footer, width, "").iter().map(|line| padded(line, style(Tone::Faint), width, false)),
        );
        column
    };
    let columns: Vec<Vec<String>> = charts.iter().zip(titles).map(column).collect();
    for line in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        let cells = columns.iter().map(|column| column.get(line).cloned().unwrap_or_else(|| " ".repeat(width)));
        lines.push(cells.collect::<Vec<_>>().join(&" ".repeat(GAP)));
    }
}
