//! Chooses what a scenario's card has room for on one sheet of paper.
//!
//! Its sentences, its main tables and its rules always print. The room that is left goes to the charts of any verdicts,
//! then to the first two charts and small tables of the odds, and then to the others.
//!
//! The sizes here follow the rules for print in `templates/style.css`, in CSS pixels.

use crate::report::chart::{self, Chart, ems};
use crate::report::{Block, Document, Grid};
use crate::words::{counted, listed};

/// What can be printed of an A4 or a Letter sheet, whichever is smaller, less a little for estimates that run short.
const WIDTH: f64 = 700.0;
const HEIGHT: f64 = 950.0;

const TEXT: f64 = 12.0;
const SMALL_TEXT: f64 = 11.1;
const LEAD_TEXT: f64 = 14.4;
const HEADING_TEXT: f64 = 16.2;
const LINE_HEIGHT: f64 = 1.35;

/// How much wider text is in bold. It also allows for the ragged ends of lines.
const BOLD: f64 = 1.2;
const RAGGED: f64 = 1.05;

/// The space below a block, beside a small table and beside a cell.
const GAP: f64 = 5.0;
const TABLE_GAP: f64 = 14.0;
const CELL_GAP: f64 = 8.0;

const CHARTS_ABREAST: usize = 2;

fn text_height(text: &str, size: f64, stretch: f64) -> f64 {
    (ems(text) * size * stretch / WIDTH).ceil() * size * LINE_HEIGHT + GAP
}

/// A table's width and height. One that is too wide has its cells wrapped, each column in proportion.
fn table_size(grid: &Grid) -> (f64, f64) {
    let headings: Vec<&str> = grid.columns.iter().map(|column| &*column.heading).collect();
    let cells = grid.rows.iter().map(|row| row.iter().map(|cell| &*cell.text).collect::<Vec<_>>());
    let rows: Vec<Vec<&str>> = grid.has_headings().then_some(headings).into_iter().chain(cells).collect();
    let width_of = |text: &str| ems(text) * SMALL_TEXT + CELL_GAP;
    let widest = |column: usize| rows.iter().map(|row| width_of(row[column])).fold(0.0, f64::max);
    let widths: Vec<f64> = (0..grid.columns.len()).map(widest).collect();
    let width: f64 = widths.iter().sum();
    let squeeze = if width > WIDTH { WIDTH / width / RAGGED } else { 1.0 };
    let lines = |row: &Vec<&str>| {
        let of_cell =
            |(text, room): (&&str, &f64)| if text.contains(' ') { width_of(text) / room / squeeze } else { 1.0 };
        row.iter().zip(&widths).map(of_cell).fold(1.0, f64::max).ceil()
    };
    (width.min(WIDTH), rows.iter().map(|row| lines(row) * SMALL_TEXT * LINE_HEIGHT + 1.0).sum::<f64>() + GAP)
}

/// The height of a block that always prints. The heading of the small tables is counted even if they don't.
fn height(block: &Block) -> f64 {
    match block {
        Block::Heading(_, text) => text_height(text, HEADING_TEXT, BOLD),
        Block::Lead(text) => text_height(&text.text, LEAD_TEXT, BOLD),
        Block::Verdict(text) => text_height(&text.text, TEXT, BOLD),
        Block::Paragraph(text) => text_height(&text.text, TEXT, RAGGED),
        Block::Note(text) => text_height(text, SMALL_TEXT, RAGGED),
        Block::Facts(label, items) => text_height(&format!("{label}: {}", items.join("  · ")), SMALL_TEXT, RAGGED),
        Block::Table(grid) => table_size(grid).1,
        _ => 0.0,
    }
}

/// Charts or small tables, which stand side by side as far as they can. The first few of them print.
struct Group {
    /// The width and the height of each.
    sizes: Vec<(f64, f64)>,
    gap: f64,
    printed: usize,
}

impl Group {
    fn of(block: &Block) -> Self {
        let scale = WIDTH / CHARTS_ABREAST as f64 / f64::from(chart::WIDTH);
        let chart_size = |chart: &Chart| (WIDTH / CHARTS_ABREAST as f64, f64::from(chart.height()) * scale + GAP);
        match block {
            Block::Charts(charts) => Self { sizes: charts.iter().map(chart_size).collect(), gap: 0.0, printed: 0 },
            Block::Tables(grids) => Self { sizes: grids.iter().map(table_size).collect(), gap: TABLE_GAP, printed: 0 },
            _ => Self { sizes: Vec::new(), gap: 0.0, printed: 0 },
        }
    }

    /// The height of the first so many.
    fn height(&self, count: usize) -> f64 {
        let mut above = 0.0;
        let mut tallest = 0.0_f64;
        let mut used = 0.0;
        for &(width, height) in &self.sizes[..count] {
            if used + width > WIDTH {
                above += tallest;
                tallest = 0.0;
                used = 0.0;
            }
            tallest = tallest.max(height);
            used += width + self.gap;
        }
        above + tallest
    }

    /// Takes room to print more of them, up to `most` in all.
    fn grow(&mut self, most: usize, room: &mut f64) {
        while self.printed < most.min(self.sizes.len()) {
            let more = self.height(self.printed + 1) - self.height(self.printed);
            if more > *room {
                return;
            }
            *room -= more;
            self.printed += 1;
        }
    }
}

/// Marks the charts and small tables that one sheet has no room for, and says so on the sheet.
pub fn fit(card: &mut Document) {
    let room_for_the_note = SMALL_TEXT * LINE_HEIGHT + GAP;
    let mut room = HEIGHT - room_for_the_note - card.0.iter().map(height).sum::<f64>();
    let mut groups: Vec<Group> = card.0.iter().map(Group::of).collect();
    let lead = card.0.iter().position(|block| matches!(block, Block::Lead(_))).unwrap_or(0);
    let (of_verdicts, of_odds) = groups.split_at_mut(lead);
    of_verdicts.iter_mut().for_each(|group| group.grow(usize::MAX, &mut room));
    for most in [CHARTS_ABREAST, usize::MAX] {
        of_odds.iter_mut().for_each(|group| group.grow(most, &mut room));
    }

    let mut charts_left_off = 0;
    let mut tables_left_off = 0;
    for (block, group) in card.0.iter_mut().zip(groups) {
        let left_off = group.sizes.len() - group.printed;
        match block {
            Block::Charts(charts) => {
                charts[group.printed..].iter_mut().for_each(|chart| chart.is_screen_only = true);
                charts_left_off += left_off;
            }
            Block::Tables(grids) => {
                grids[group.printed..].iter_mut().for_each(|grid| grid.is_screen_only = true);
                tables_left_off += left_off;
            }
            _ => {}
        }
    }
    let left_off = [(charts_left_off, "more chart"), (tables_left_off, "more table")];
    let left_off = left_off.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun));
    if charts_left_off + tables_left_off > 0 {
        card.add(Block::PrintedNote(format!("On screen this card has {}.", listed(left_off, "and"))));
    }
}
