//! The full balance report: what needs attention, an overview, and every scenario's odds, charts and verdicts, as files.

mod overview;
mod section;

use indexmap::IndexSet;

use super::{Block, Document, Grid, Link, html, markdown};
use crate::analysis::{Options, each};
use crate::problem::Result;
use crate::procedure::language::Asked;
use crate::scenario::Scenario;
use section::Section;

/// The most that the scenarios may add to the first page, and to the first Markdown file, which GitHub shows only up
/// to 500 KiB. Past that, each is only on a page of its own.
const PAGE_BYTES: usize = 3 << 20;
const MARKDOWN_BYTES: usize = 300 << 10;

/// The scenarios in one part of the overview.
const PART: usize = 250;

pub struct Report {
    sections: Vec<Section>,
}

/// What a report needs besides its scenarios.
pub struct Recipe<'a> {
    pub questions: &'a [Asked],
    pub options: &'a Options,
    /// The arguments, besides a source and the options, that reproduce a scenario's odds.
    pub arguments: &'a [String],
    /// What makes a PNG of each chart, if those are wanted too.
    pub png: Option<fn(&str) -> Vec<u8>>,
}

/// One of the two forms that a report is read in.
struct Form {
    /// The stem and the ending of its first file's name.
    name: [&'static str; 2],
    room: usize,
    section: fn(&Section) -> &str,
    file: fn(&Document, &[&Section]) -> String,
}

const PAGE: Form = Form {
    name: ["index", "html"],
    room: PAGE_BYTES,
    section: |section| &section.html,
    file: |top, sections| {
        let sections: Vec<_> = sections
            .iter()
            .map(|section| (&*section.anchor, &*section.html, html::render(&section.links(true))))
            .collect();
        html::page("Balance report", &html::render(top), &sections)
    },
};

const MARKDOWN: Form = Form {
    name: ["README", "md"],
    room: MARKDOWN_BYTES,
    section: |section| &section.markdown,
    file: |top, sections| {
        let section = |section: &&Section| {
            format!(
                "\n<a id=\"{}\"></a>\n\n{}\n{}",
                section.anchor,
                section.markdown,
                markdown::render(&section.links(true), None)
            )
        };
        markdown::render(top, Some(".")) + &sections.iter().map(section).collect::<String>()
    },
};

/// A folder's name for each scenario, from its path; no two are alike on any file system.
fn folders(scenarios: &[Scenario]) -> Vec<String> {
    let mut taken = IndexSet::new();
    let folder = |scenario: &Scenario| {
        let stem = scenario
            .path
            .rsplit_once('.')
            .filter(|(_, end)| end.eq_ignore_ascii_case("toml"))
            .map_or(&*scenario.path, |(stem, _)| stem);
        let part = |part: &str| {
            part.chars()
                .take(60)
                .map(|letter| if letter.is_alphanumeric() || letter == '_' { letter } else { '-' })
                .collect::<String>()
        };
        let name = stem.split('/').filter(|part| !part.is_empty()).map(part).collect::<Vec<_>>().join("/");
        let name = if name.is_empty() { "scenario".to_owned() } else { name };
        let mut tries = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
        tries.find(|name| taken.insert(name.to_lowercase().replace('/', "-"))).unwrap_or_default()
    };
    scenarios.iter().map(folder).collect()
}

impl Report {
    /// Finds and renders every scenario, on all cores.
    pub fn new(scenarios: &[Scenario], recipe: &Recipe) -> Result<Self> {
        let jobs: Vec<(&Scenario, String)> = scenarios.iter().zip(folders(scenarios)).collect();
        let mut sections = each(&jobs, |(scenario, folder)| Section::new(scenario, folder, recipe))?;
        overview::put_in_order(&mut sections);
        Ok(Self { sections })
    }

    /// A line for each scenario.
    pub fn summary(&self) -> Document {
        let mut grid = Grid::new(["Scenario", "Success", "Checks"]);
        self.sections.iter().for_each(|section| {
            grid.row([section.folder.clone().into(), section.odds.clone().into(), section.status.clone()])
        });
        Document(vec![Block::Table(grid)])
    }

    /// One page that needs no other file.
    pub fn page(&self) -> String {
        let sections: Vec<_> =
            self.sections.iter().map(|section| (&*section.anchor, &*section.html, String::new())).collect();
        html::page("Balance report", "", &sections)
    }

    fn holds_all(&self, form: &Form) -> bool {
        self.sections.len() <= PART
            && self.sections.iter().map(|section| (form.section)(section).len()).sum::<usize>() <= form.room
    }

    /// The first file of one form, and any further parts of its overview.
    fn files_in(&self, form: &Form) -> Vec<(String, String)> {
        let ([stem, ending], holds_all) = (form.name, self.holds_all(form));
        let link = |section: &Section| match holds_all {
            true => Link::Here(section.anchor.clone()),
            false => Link::File(format!("{}/{stem}.{ending}", section.folder)),
        };
        let name =
            |part: usize| if part == 0 { format!("{stem}.{ending}") } else { format!("{stem}-{}.{ending}", part + 1) };
        let parts = self.sections.chunks(PART);
        let others = (0..parts.len())
            .filter(|_| parts.len() > 1)
            .map(|part| Link::File(name(part)).named(format!("Part {}", part + 1)));
        let others = Block::Links(others.collect());
        let file = |(part, sections): (usize, &[Section])| {
            let mut top = if part == 0 { overview::opening(&self.sections, &link) } else { Document::default() };
            top.append(overview::table(sections, &link, holds_all));
            top.add(others.clone());
            (name(part), (form.file)(&top, &sections.iter().filter(|_| holds_all).collect::<Vec<_>>()))
        };
        parts.clone().enumerate().map(file).collect()
    }

    /// Every file, by its path within the report's folder.
    pub fn into_files(self) -> Vec<(String, Vec<u8>)> {
        let charts = overview::opening(&self.sections, &|_| Link::Here(String::new()));
        let charts = charts.charts().into_iter().map(|chart| (format!("{}.svg", chart.name), chart.svg()));
        let texts = [PAGE, MARKDOWN].iter().flat_map(|form| self.files_in(form)).chain(charts).collect::<Vec<_>>();
        let mut files: Vec<_> = texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
        let needs_markdown = !self.holds_all(&MARKDOWN);
        for section in self.sections {
            let page = html::page(&section.title, "", &[("card", &section.html, html::render(&section.links(false)))]);
            let markdown = needs_markdown.then(|| ("README.md".to_owned(), section.markdown_alone().into_bytes()));
            let own = section.files.into_iter().chain([("index.html".to_owned(), page.into_bytes())]).chain(markdown);
            files.extend(own.map(|(name, bytes)| (format!("{}/{name}", section.folder), bytes)));
        }
        files
    }
}
