//! One scenario's part of a report.

use indexmap::{IndexMap, IndexSet};

use super::recipe::{Recipe, Shelf};
use crate::analysis::{Basis, CellOdds, Estimate, Method, Options, Results, Scope};
use crate::problem::Result;
use crate::report::chart::Chart;
use crate::report::units::title_in_words;
use crate::report::view::in_full;
use crate::report::view::in_full::SMALL_SWEEP;
use crate::report::view::judged::Judged;
use crate::report::view::odds::summary_row::{Glance, LONGEST_NAME, game_of};
use crate::report::view::odds::{charts, comparison};
use crate::report::{Block, Document, Link, Text, csv, figures, html, json, markdown, paper};
use crate::scenario::Scenario;
use crate::words::{printable, shortened};

/// The most bytes of a scenario's name in a file's, which leaves room for any suffix on any file system.
const LONGEST_STEM: usize = 200;

/// The suffix of the CSV of verdicts and prices, and the name of their JSON.
const BALANCE: &str = "-balance";
const BALANCE_JSON: &str = "balance.json";

pub struct Section {
    pub title: String,
    pub game: String,
    pub folder: String,
    pub anchor: String,
    /// Its chance of success, and how its checks and its homebrew fared.
    pub odds: String,
    pub status: Text,
    /// Each failed check and each piece of unfair homebrew, in a sentence.
    pub faults: Vec<Text>,
    /// The results that stand for it.
    pub glances: Vec<Glance>,
    has_verdicts: bool,
    /// What it adds to the report's first page and first Markdown file, while they have room.
    pub html: Option<String>,
    pub markdown: Option<String>,
}

fn command(scenario: &Scenario, recipe: &Recipe, basis: Basis) -> String {
    let options = recipe.options;
    let method = match (basis, options.precision) {
        (Basis::Exact, _) => "--exact".to_owned(),
        (_, Some(precision)) => format!("--precision {precision} --seed {}", options.seed),
        (Basis::Simulated { trials, seed }, None) => format!("--trials {trials} --seed {seed}"),
    };
    let words = [&scenario.path].into_iter().chain(recipe.arguments).map(|word| printable(word).into_owned());
    let quoted: Vec<String> =
        words.map(|word| shlex::try_quote(&word).map_or_else(|_| String::new(), Into::into)).collect();
    format!("craftodds run {} {method}", quoted.join(" "))
}

fn one_line(results: &Results) -> String {
    let made = |cell: &CellOdds| cell.odds.as_ref().ok().map(|odds| Some(odds.items_made()?.all.mean()?.value));
    if let Some(means @ [_, ..]) = results.cells.iter().filter_map(made).collect::<Option<Vec<f64>>>().as_deref() {
        let ends = [f64::min, f64::max].map(|pick| figures::plain_amount(means.iter().copied().fold(means[0], pick)));
        return format!("{} working items", IndexSet::from(ends).into_iter().collect::<Vec<_>>().join(" to "));
    }
    let successes = results.cells.iter().filter_map(|cell| Some(cell.odds.as_ref().ok()?.success()));
    let order = |a: &Estimate, b: &Estimate| a.value.total_cmp(&b.value);
    match (successes.clone().min_by(order), successes.max_by(order)) {
        (Some(only), _) if results.cells.len() == 1 => figures::plain_chance(only),
        (Some(low), Some(high)) => format!("{} to {}", figures::short_percent(low), figures::short_percent(high)),
        _ => "not allowed".into(),
    }
}

/// All that is found of one scenario, and what the report says of it.
pub struct Found {
    results: Results,
    judged: Judged,
    pub document: Document,
}

impl Found {
    pub fn new(scenario: &Scenario, recipe: &Recipe) -> Result<Self> {
        let scope = if scenario.cells.len() <= SMALL_SWEEP { Scope::Everything } else { Scope::Metrics };
        let results = Results::find_within(std::slice::from_ref(scenario), recipe.questions, scope, recipe.options)?;
        let method = if recipe.options.method == Method::Simulate { Method::QUICKEST } else { recipe.options.method };
        let judged = Judged::of(scenario, &Options { method, precision: None, ..recipe.options.clone() })?;

        let members: Vec<&CellOdds> = results.cells.iter().collect();
        let mut document = Document::default();
        document.heading(2, title_in_words(&scenario.title));
        document.append(in_full::scenario(scenario, &results, &judged));
        let mut reproduce = Document(vec![Block::Code(command(scenario, recipe, comparison::basis(&members)))]);
        reproduce.note(format!("From the scenarios' folder, with craftodds {}.", env!("CARGO_PKG_VERSION")));
        document.add(Block::Details("How to reproduce this".into(), reproduce));
        paper::fit(&mut document);

        Ok(Self { results, judged, document })
    }
}

/// A scenario's CSV files are named for it, so that they can be told apart once they are out of their folder.
fn csv_name(folder: &str, suffix: &str) -> String {
    let name = folder.rsplit('/').next().unwrap_or(folder);
    format!("{}{suffix}.csv", &name[..name.floor_char_boundary(LONGEST_STEM)])
}

impl Found {
    /// Writes its CSV, its JSON and its charts.
    fn write_data(&self, folder: &str, recipe: &Recipe, shelf: &dyn Shelf) -> Result<()> {
        let within = |name: &str| format!("{folder}/{name}");
        for (suffix, write) in csv::FILES {
            shelf.write(within(&csv_name(folder, suffix)), &|out| {
                out.write_all(csv::BYTE_ORDER_MARK.as_bytes()).and_then(|()| write(&self.results, out))
            })?;
        }
        shelf.write(within("results.json"), &|out| json::results(&self.results, out))?;
        let balances = &self.judged.balances;
        if !balances.is_empty() {
            let table = csv::BYTE_ORDER_MARK.to_owned() + &csv::balance(balances);
            shelf.put(within(&csv_name(folder, BALANCE)), table.as_bytes())?;
            shelf.put(within(BALANCE_JSON), json::balance(balances).as_bytes())?;
        }

        // The first of several results has its own charts as files, though the page shows others in their place.
        let first = self.results.cells.iter().find_map(|cell| Some((cell, cell.odds.as_ref().ok()?)));
        let own = first
            .filter(|_| self.results.cells.len() > 1)
            .map(|(cell, odds)| charts::charts(odds, &odds.roles().collect::<Vec<_>>(), &in_full::subtitle(cell)));
        let charts: IndexMap<&str, &Chart> =
            own.iter().flatten().chain(self.document.charts()).map(|chart| (chart.name.as_str(), chart)).collect();
        charts.values().try_for_each(|chart| recipe.put_chart(chart, &within(""), shelf))
    }
}

impl Section {
    /// Writes the files of a scenario's own folder.
    pub fn new(scenario: &Scenario, folder: &str, recipe: &Recipe, shelf: &dyn Shelf) -> Result<Self> {
        let found = Found::new(scenario, recipe)?;
        found.write_data(folder, recipe, shelf)?;
        let Found { results, judged, document } = found;
        let mut section = Self {
            title: shortened(&scenario.title, LONGEST_NAME),
            game: game_of(&scenario.attempt),
            folder: folder.to_owned(),
            anchor: format!("s-{}", folder.to_lowercase().replace('/', "-")),
            odds: one_line(&results),
            status: judged.status,
            faults: judged.faults,
            glances: Glance::of_scenario(&results.cells.iter().collect::<Vec<_>>()),
            has_verdicts: !judged.balances.is_empty(),
            html: None,
            markdown: None,
        };
        // A large sweep's results and its pages don't both fit in little memory.
        drop(results);

        let html = html::render(&document);
        let markdown = markdown::render(&document, Some(folder));
        let links = section.links_from_its_folder();
        let page = html::page(&section.title, "", &[("card", &html, html::render(&links))]);
        shelf.put(format!("{folder}/index.html"), page.as_bytes())?;
        // Users' text has its brackets escaped, so this meets only the charts.
        let alone = markdown.replace(&format!("]({folder}/"), "](") + "\n" + &markdown::render(&links, None);
        shelf.put(format!("{folder}/README.md"), alone.as_bytes())?;
        section.html = Some(html);
        section.markdown = Some(markdown);
        Ok(section)
    }

    /// Links to its files of figures, whose addresses have this start.
    fn links_to_data(&self, start: &str) -> Vec<Text> {
        let file = |name: &str, text: &str| Link::File(format!("{start}{name}")).named(text);
        let mut links = vec![
            file(&csv_name(&self.folder, csv::WIDE), "CSV for a spreadsheet"),
            file(&csv_name(&self.folder, csv::DISTRIBUTIONS), "Every distribution"),
        ];
        if self.has_verdicts {
            links.push(file(&csv_name(&self.folder, BALANCE), "Verdicts and prices as CSV"));
            links.push(file(BALANCE_JSON, "Verdicts and prices as JSON"));
        }
        links
    }

    pub fn links_from_the_top(&self) -> Document {
        let mut links = self.links_to_data(&format!("{}/", self.folder));
        links.push(Link::File(format!("{}/index.html", self.folder)).named("This alone, to print"));
        links.push(Link::Here("overview".into()).named("Back to the top"));
        Document(vec![Block::Links(links)])
    }

    fn links_from_its_folder(&self) -> Document {
        let mut links = self.links_to_data("");
        links.push(Link::File("../".repeat(self.folder.split('/').count()) + "index.html").named("The whole report"));
        Document(vec![Block::Links(links)])
    }
}
