//! One scenario's part of a report.

use indexmap::{IndexMap, IndexSet};

use super::Recipe;
use crate::analysis::{Basis, CellOdds, Estimate, Method, Options, Results, Scope};
use crate::problem::Result;
use crate::report::chart::Chart;
use crate::report::view::glance::Glance;
use crate::report::view::judged::Judged;
use crate::report::view::whole::{self, SMALL_SWEEP};
use crate::report::view::{comparison, odds_charts};
use crate::report::{Block, Document, Link, Text, csv, figures, html, json, markdown};
use crate::scenario::Scenario;
use crate::words::printable;

pub struct Section {
    pub title: String,
    pub folder: String,
    pub anchor: String,
    /// Its chance of success, and how its checks and its homebrew fared.
    pub odds: String,
    pub status: Text,
    /// Each failed check and each piece of unfair homebrew, in a sentence.
    pub faults: Vec<Text>,
    /// The results that stand for it, and the one with the likeliest disaster.
    pub glances: Vec<Glance>,
    pub riskiest: Option<Glance>,
    pub html: String,
    pub markdown: String,
    pub files: Vec<(String, Vec<u8>)>,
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

impl Section {
    pub fn new(scenario: &Scenario, folder: &str, recipe: &Recipe) -> Result<Self> {
        let scope = if scenario.cells.len() <= SMALL_SWEEP { Scope::Everything } else { Scope::Metrics };
        let results = Results::find_within(std::slice::from_ref(scenario), recipe.questions, scope, recipe.options)?;
        let method = if recipe.options.method == Method::Simulate { Method::QUICKEST } else { recipe.options.method };
        let judged = Judged::of(scenario, &Options { method, precision: None, ..recipe.options.clone() })?;

        let members: Vec<&CellOdds> = results.cells.iter().collect();
        let mut document = Document::default();
        document.heading(2, &scenario.title);
        document.append(whole::scenario(scenario, &results, &judged));
        let mut reproduce = Document(vec![Block::Code(command(scenario, recipe, comparison::basis(&members)))]);
        reproduce.note(format!("From the scenarios' folder, with craftodds {}.", env!("CARGO_PKG_VERSION")));
        document.add(Block::Details("How to reproduce this".into(), reproduce));

        // The first result's own charts are files too, even where the page shows others in their place.
        let first = members.iter().find_map(|cell| Some((cell, cell.odds.as_ref().ok()?)));
        let own = first.map(|(cell, odds)| {
            odds_charts::charts(odds, &odds.roles().collect::<Vec<_>>(), &whole::subtitle(cell), 2)
        });
        let charts: IndexMap<&str, &Chart> =
            own.iter().flatten().chain(document.charts()).map(|chart| (chart.name.as_str(), chart)).collect();
        let mut files: Vec<(String, Vec<u8>)> =
            csv::files(&results).map(|(name, text)| (name.to_owned(), text.into_bytes())).into();
        files.push(("results.json".into(), json::results(&results).into_bytes()));
        for (name, chart) in charts {
            let svg = chart.svg();
            files.extend(recipe.png.map(|png| (format!("{name}.png"), png(&svg))));
            files.push((format!("{name}.svg"), svg.into_bytes()));
        }

        let riskiest = members.iter().copied().reduce(|a, b| if b.disaster() > a.disaster() { b } else { a });
        Ok(Self {
            title: scenario.title.chars().take(120).collect(),
            anchor: format!("s-{}", folder.to_lowercase().replace('/', "-")),
            odds: one_line(&results),
            status: judged.status,
            faults: judged.faults,
            glances: Glance::of_scenario(&members),
            riskiest: riskiest.and_then(Glance::of),
            html: html::render(&document),
            markdown: markdown::render(&document, Some(folder)),
            folder: folder.to_owned(),
            files,
        })
    }

    /// Links to its files, from the report's first page or from its own folder.
    pub fn links(&self, is_from_the_top: bool) -> Document {
        let folder = if is_from_the_top { format!("{}/", self.folder) } else { String::new() };
        let file = |name: &str, text: &str| Link::File(format!("{folder}{name}")).named(text);
        let mut links =
            vec![file("wide.csv", "CSV for a spreadsheet"), file("distributions.csv", "Every distribution")];
        links.extend(match is_from_the_top {
            true => {
                vec![file("index.html", "This alone, to print"), Link::Here("overview".into()).named("Back to the top")]
            }
            false => {
                vec![Link::File("../".repeat(self.folder.split('/').count()) + "index.html").named("The whole report")]
            }
        });
        Document(vec![Block::Links(links)])
    }

    /// Its Markdown as a file in its own folder.
    pub fn markdown_alone(&self) -> String {
        // Users' text has its brackets escaped, so this meets only the charts.
        self.markdown.replace(&format!("]({}/", self.folder), "](") + "\n" + &markdown::render(&self.links(false), None)
    }
}
