//! The full balance report: what needs attention, an overview, and every scenario's odds, charts and verdicts, as files.

mod overview;
mod recipe;
mod section;

pub use recipe::{Recipe, Shelf, ToPng};

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexSet;

use super::{Block, Document, Grid, Link, html, markdown};
use crate::analysis::each;
use crate::problem::Result;
use crate::scenario::Scenario;
use section::{Found, Section};

/// The most that the scenarios may add to the first page, and to the first Markdown file, which GitHub shows only up
/// to 500 KiB. Past that, each is only on a page of its own.
const PAGE_BYTES: usize = 3 << 20;
const MARKDOWN_BYTES: usize = 300 << 10;

/// The scenarios in one part of the overview.
const PART: usize = 250;

/// One of the two forms that a report is read in.
struct Form {
    /// The stem and the ending of its first file's name.
    name: [&'static str; 2],
    section: fn(&Section) -> Option<&str>,
    file: fn(&Document, &[(&Section, &str)]) -> String,
}

const PAGE: Form = Form {
    name: ["index", "html"],
    section: |section| section.html.as_deref(),
    file: |top, sections| {
        let sections: Vec<_> = sections
            .iter()
            .map(|(section, html)| (&*section.anchor, *html, html::render(&section.links_from_the_top())))
            .collect();
        html::page("Balance report", &html::render(top), &sections)
    },
};

const MARKDOWN: Form = Form {
    name: ["README", "md"],
    section: |section| section.markdown.as_deref(),
    file: |top, sections| {
        let section = |(section, text): &(&Section, &str)| {
            let links = markdown::render(&section.links_from_the_top(), None);
            format!("\n<a id=\"{}\"></a>\n\n{text}\n{links}", section.anchor)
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

/// Finds and writes every scenario, on all cores, and gives a line for each.
pub fn write(scenarios: &[Scenario], recipe: &Recipe, shelf: &dyn Shelf) -> Result<Document> {
    let jobs: Vec<(&Scenario, String)> = scenarios.iter().zip(folders(scenarios)).collect();
    let used = [AtomicUsize::new(0), AtomicUsize::new(0)];
    let mut sections = each(&jobs, |(scenario, folder)| {
        let mut section = Section::new(scenario, folder, recipe, shelf)?;
        let texts = [(&mut section.html, PAGE_BYTES), (&mut section.markdown, MARKDOWN_BYTES)];
        for ((text, room), used) in texts.into_iter().zip(&used) {
            text.take_if(|text| jobs.len() > PART || used.fetch_add(text.len(), Relaxed) + text.len() > room);
        }
        Ok(section)
    })?;
    overview::put_in_order(&mut sections);
    [PAGE, MARKDOWN].iter().try_for_each(|form| write_overview(&sections, form, shelf))?;
    for chart in overview::opening(&sections, &|_| Link::Here(String::new())).charts() {
        recipe.put_chart(chart, "", shelf)?;
    }
    let mut grid = Grid::new(["Scenario", "Success", "Checks"]);
    sections.into_iter().for_each(|section| grid.row([section.folder.into(), section.odds.into(), section.status]));
    Ok(Document(vec![Block::Table(grid)]))
}

/// One scenario, as a page that needs no other file.
pub fn page(scenario: &Scenario, recipe: &Recipe) -> Result<String> {
    let card = html::render(&Found::new(scenario, recipe)?.document);
    Ok(html::page("Balance report", "", &[("card", &card, String::new())]))
}

/// The first file of one form, and any further parts of its overview.
fn write_overview(sections: &[Section], form: &Form, shelf: &dyn Shelf) -> Result<()> {
    let held: Option<Vec<_>> = sections.iter().map(|section| Some((section, (form.section)(section)?))).collect();
    let [stem, ending] = form.name;
    let link = |section: &Section| match held {
        Some(_) => Link::Here(section.anchor.clone()),
        None => Link::File(format!("{}/{stem}.{ending}", section.folder)),
    };
    let name =
        |part: usize| if part == 0 { format!("{stem}.{ending}") } else { format!("{stem}-{}.{ending}", part + 1) };
    let parts = sections.chunks(PART);
    let others = (0..parts.len()).filter(|_| parts.len() > 1);
    let others = Block::Links(others.map(|part| Link::File(name(part)).named(format!("Part {}", part + 1))).collect());
    parts.enumerate().try_for_each(|(part, own)| {
        let mut top = if part == 0 { overview::opening(sections, &link) } else { Document::default() };
        top.append(overview::table(own, &link, held.is_some()));
        top.add(others.clone());
        shelf.put(name(part), (form.file)(&top, held.as_deref().unwrap_or_default()).as_bytes())
    })
}
