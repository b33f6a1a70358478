//! One scenario's part of a report.

use indexmap::{IndexMap, IndexSet};

use super::recipe::{Recipe, Shelf};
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
        document.heading(2, &scenario.title);
        document.append(whole::scenario(scenario, &results, &judged));
        let mut reproduce = Document(vec![Block::Code(command(scenario, recipe, comparison::basis(&members)))]);
        reproduce.note(format!("From the scenarios' folder, with craftodds {}.", env!("CARGO_PKG_VERSION")));
        document.add(Block::Details("How to reproduce this".into(), reproduce));

        Ok(Self { results, judged, document })
    }
}

impl Section {
    /// Writes the files of a scenario's own folder.
    pub fn new(scenario: &Scenario, folder: &str, recipe: &Recipe, shelf: &dyn Shelf) -> Result<Self> {
        let Found { results, judged, document } = Found::new(scenario, recipe)?;
        let members: Vec<&CellOdds> = results.cells.iter().collect();
        let within = |name: &str| format!("{folder}/{name}");
        // The first result's own charts are files too, even where the page shows others in their place.
        let first = members.iter().find_map(|cell| Some((cell, cell.odds.as_ref().ok()?)));
        let own = first.map(|(cell, odds)| {
            odds_charts::charts(odds, &odds.roles().collect::<Vec<_>>(), &whole::subtitle(cell), 2)
        });
        let charts: IndexMap<&str, &Chart> =
            own.iter().flatten().chain(document.charts()).map(|chart| (chart.name.as_str(), chart)).collect();
        for (name, write) in csv::FILES {
            shelf.write(within(name), &|out| {
                out.write_all(csv::BYTE_ORDER_MARK.as_bytes()).and_then(|()| write(&results, out))
            })?;
        }
        shelf.write(within("results.json"), &|out| json::results(&results, out))?;
        for (name, chart) in charts {
            let svg = chart.svg();
            recipe.png.iter().try_for_each(|png| shelf.put(within(&format!("{name}.png")), &png(&svg)))?;
            shelf.put(within(&format!("{name}.svg")), svg.as_bytes())?;
        }
        let riskiest = members.iter().copied().reduce(|a, b| if b.disaster() > a.disaster() { b } else { a });
        let (odds, glances, riskiest) =
            (one_line(&results), Glance::of_scenario(&members), riskiest.and_then(Glance::of));
        // A large sweep's results and its pages don't both fit in little memory.
        drop(results);
        let (title, html): (String, _) = (scenario.title.chars().take(120).collect(), html::render(&document));
        let (markdown, own_links) = (markdown::render(&document, Some(folder)), links(folder, false));
        shelf.put(
            within("index.html"),
            html::page(&title, "", &[("card", &html, html::render(&own_links))]).as_bytes(),
        )?;
        // Users' text has its brackets escaped, so this meets only the charts.
        let alone = markdown.replace(&format!("]({folder}/"), "](") + "\n" + &markdown::render(&own_links, None);
        shelf.put(within("README.md"), alone.as_bytes())?;
        Ok(Self {
            title,
            anchor: format!("s-{}", folder.to_lowercase().replace('/', "-")),
            odds,
            status: judged.status,
            faults: judged.faults,
            glances,
            riskiest,
            html: Some(html),
            markdown: Some(markdown),
            folder: folder.to_owned(),
        })
    }
}

/// Links to the files in a scenario's folder, from the report's first page or from that folder.
pub fn links(folder: &str, is_from_the_top: bool) -> Document {
    let start = if is_from_the_top { format!("{folder}/") } else { String::new() };
    let file = |name: &str, text: &str| Link::File(format!("{start}{name}")).named(text);
    let mut links = vec![file("wide.csv", "CSV for a spreadsheet"), file("distributions.csv", "Every distribution")];
    links.extend(match is_from_the_top {
        true => {
            vec![file("index.html", "This alone, to print"), Link::Here("overview".into()).named("Back to the top")]
        }
        false => vec![Link::File("../".repeat(folder.split('/').count()) + "index.html").named("The whole report")],
    });
    Document(vec![Block::Links(links)])
}
