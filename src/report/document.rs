//! A document in no particular format.

use super::Tone;
use super::chart::Chart;
use crate::terms::Kind;

/// A run of text. Its tone only repeats what its words say.
#[derive(Debug, Clone, Default)]
pub struct Text {
    pub text: String,
    pub tone: Tone,
    /// Whether it is ours alone, and may hold Markdown's `code` marks.
    pub is_prose: bool,
    pub link: Option<Link>,
    /// If it is a bar of how something ends, the chance of each kind of ending. Its text is then that bar in letters.
    pub split: Option<[f64; 4]>,
}

/// Where some text leads. It holds nothing of a user's but letters and digits.
#[derive(Debug, Clone)]
pub enum Link {
    /// A place in the same page.
    Here(String),
    File(String),
}

impl Link {
    pub fn named(self, text: impl Into<String>) -> Text {
        Text { link: Some(self), ..text.into().into() }
    }

    pub fn address(&self) -> String {
        match self {
            Self::Here(anchor) => format!("#{anchor}"),
            Self::File(path) => path.clone(),
        }
    }
}

/// The letter that stands for each kind of ending in a bar of text.
const SHADES: [&str; 4] = ["█", "▓", "░", "✖"];

/// What the letters of such a bar mean.
pub fn key_to_shades() -> String {
    SHADES.iter().zip(Kind::ALL).map(|(shade, kind)| format!("{shade} {}", kind.name())).collect::<Vec<_>>().join(" · ")
}

impl Text {
    pub fn toned(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone, ..Self::default() }
    }

    pub fn split(shares: [f64; 4]) -> Self {
        let end = |kinds: usize| (shares[..kinds].iter().sum::<f64>() * 10.0).round() as usize;
        Self {
            split: Some(shares),
            ..(0..4).map(|kind| SHADES[kind].repeat(end(kind + 1) - end(kind))).collect::<String>().into()
        }
    }

    pub fn prose(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_prose: true, ..Self::default() }
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::toned(text, Tone::Plain)
    }
}

#[derive(Debug, Clone)]
pub struct Column {
    pub heading: String,
    pub holds_figures: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Grid {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Text>>,
    /// Whether its first heading names both its rows and its columns, which mean nothing once they are pulled apart.
    pub is_matrix: bool,
    /// Whether a printed card has no room for it.
    pub is_screen_only: bool,
}

impl Grid {
    pub fn new<S: Into<String>>(headings: impl IntoIterator<Item = S>) -> Self {
        Self::default().words(headings)
    }

    pub fn words<S: Into<String>>(mut self, headings: impl IntoIterator<Item = S>) -> Self {
        self.columns
            .extend(headings.into_iter().map(|heading| Column { heading: heading.into(), holds_figures: false }));
        self
    }

    pub fn figures<S: Into<String>>(mut self, headings: impl IntoIterator<Item = S>) -> Self {
        self.columns
            .extend(headings.into_iter().map(|heading| Column { heading: heading.into(), holds_figures: true }));
        self
    }

    /// The same figures with its rows as columns.
    pub fn turned(&self) -> Self {
        let row = |(at, Column { heading, .. }): (usize, &Column)| {
            [heading.into()].into_iter().chain(self.rows.iter().map(|row| row[at].clone())).collect()
        };
        Self {
            rows: self.columns.iter().enumerate().skip(1).map(row).collect(),
            ..Self::new([""]).figures(self.rows.iter().map(|row| &row[0].text))
        }
    }

    pub fn has_headings(&self) -> bool {
        self.columns.iter().any(|column| !column.heading.is_empty())
    }

    /// Adds a row, with blanks for any cells that it lacks.
    pub fn row<T: Into<Text>>(&mut self, cells: impl IntoIterator<Item = T>) {
        let cells = cells.into_iter().map(Into::into).chain(std::iter::repeat_with(Text::default));
        self.rows.push(cells.take(self.columns.len()).collect());
    }
}

/// A small bar chart.
#[derive(Debug, Clone)]
pub struct Bars {
    pub title: String,
    /// Each bar's label, its length from 0 to 1, and its figure.
    pub bars: Vec<(String, f64, String)>,
    pub footer: String,
}

#[derive(Debug, Clone)]
pub enum Block {
    /// Its level, from 1.
    Heading(usize, String),
    /// The answer in one plain sentence.
    Lead(Text),
    /// One of several answers that stand together.
    Verdict(Text),
    Paragraph(Text),
    /// Small print that belongs to the block before it.
    Note(String),
    /// Small print that shows only on paper.
    PrintedNote(String),
    /// A label and short items.
    Facts(&'static str, Vec<String>),
    /// Lines that are indented by so many levels.
    Outline(Vec<(usize, Text)>),
    Table(Grid),
    /// Small tables, which may stand side by side.
    Tables(Vec<Grid>),
    /// What the parts of a bar of endings mean.
    Key,
    Links(Vec<Text>),
    Bars(Vec<Bars>),
    /// Shown only where pictures can be.
    Charts(Vec<Chart>),
    Code(String),
    /// What a page may fold away under a heading.
    Details(String, Document),
}

#[derive(Debug, Clone, Default)]
pub struct Document(pub Vec<Block>);

impl Document {
    /// Adds a block, unless there is nothing in it.
    pub fn add(&mut self, block: Block) {
        let is_empty = match &block {
            Block::Facts(_, items) => items.is_empty(),
            Block::Table(grid) => grid.rows.is_empty(),
            Block::Outline(entries) => entries.is_empty(),
            Block::Bars(charts) => charts.is_empty(),
            Block::Charts(charts) => charts.is_empty(),
            Block::Links(links) => links.is_empty(),
            Block::Details(_, inner) => inner.0.is_empty(),
            _ => false,
        };
        self.0.extend((!is_empty).then_some(block));
    }

    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.add(Block::Heading(level, text.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<Text>) {
        self.add(Block::Paragraph(text.into()));
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.add(Block::Note(text.into()));
    }

    /// A table whose columns from `first` on are moved to a note below it if they are the same in every row.
    pub fn compact_table(&mut self, mut grid: Grid, first: usize) {
        let mut same = Vec::new();
        for column in (first..grid.columns.len()).rev() {
            let mut texts = grid.rows.iter().map(|row| &row[column].text).filter(|text| !text.is_empty()).peekable();
            if let Some(text) = texts.next().filter(|&text| texts.peek().is_some() && texts.all(|other| other == text))
            {
                same.insert(0, format!("{} {text}", grid.columns.remove(column).heading));
                grid.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self.add(Block::Table(grid));
        if !same.is_empty() {
            self.note(format!("The same throughout: {}.", same.join("; ")));
        }
    }

    /// A table under its heading, if it has rows.
    pub fn table(&mut self, level: usize, heading: impl Into<String>, grid: Grid) {
        if !grid.rows.is_empty() {
            self.heading(level, heading);
            self.add(Block::Table(grid));
        }
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The same with every heading so many levels lower.
    pub fn lowered(mut self, levels: usize) -> Self {
        for block in &mut self.0 {
            if let Block::Heading(level, _) = block {
                *level += levels;
            }
        }
        self
    }

    pub fn charts(&self) -> Vec<&Chart> {
        let charts = self.0.iter().flat_map(|block| match block {
            Block::Charts(charts) => charts.iter().collect(),
            Block::Details(_, inner) => inner.charts(),
            _ => Vec::new(),
        });
        charts.collect()
    }
}

impl FromIterator<Document> for Document {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}
