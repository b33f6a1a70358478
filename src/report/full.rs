//! The full balance report: every scenario's odds, charts, verdicts and checks, as files.

use indexmap::{IndexMap, IndexSet};

use super::chart::{self, Chart};
use super::view::in_force::InForce;
use super::view::{balance, card, comparison, explain, gate, odds_charts, sweep_charts};
use super::{Block, Document, Grid, Text, Tone, csv, figures, html, json, markdown};
use crate::analysis::{Basis, CellOdds, CheckResult, Depth, Method, Options, Results, Scope, Weighed, check, each};
use crate::problem::Result;
use crate::procedure::language::Asked;
use crate::scenario::Scenario;
use crate::words::{counted, printable};

/// A sweep with more cells than this gets no heat map of potency against drain, and its table is folded away.
const SMALL_SWEEP: usize = 24;

/// One scenario's part of a report, rendered.
struct Section {
    game: &'static str,
    title: String,
    folder: String,
    anchor: String,
    /// Its chance of success, and how its checks went.
    odds: String,
    checks: Text,
    html: String,
    markdown: String,
    files: Vec<(String, Vec<u8>)>,
}

pub struct Report {
    sections: Vec<Section>,
}

/// What a report needs besides its scenarios.
pub struct Recipe<'a> {
    pub questions: &'a [Asked],
    pub options: &'a Options,
    /// The arguments, besides a source and the options, that reproduce a scenario's odds.
    pub arguments: &'a [String],
    pub with_png: bool,
}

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

/// One scenario's odds in full: what the report and the live page both show.
pub fn odds(results: &Results) -> Document {
    let members: Vec<&CellOdds> = results.cells.iter().collect();
    let mut document = Document::default();
    let Some((first, odds, setup)) =
        members.iter().find_map(|cell| Some((cell, cell.odds.as_ref().ok()?, cell.setup.as_ref()?)))
    else {
        return comparison::summary(&members, true);
    };
    document.note(format!("{} · {}", &first.attempt, figures::basis(comparison::basis(&members))));
    let charted = card::varying(odds);
    let subtitle = if members.len() > 1 { format!("{} · {}", first.label, first.title) } else { first.title.clone() };
    let charts = Block::Charts(odds_charts::charts(odds, &charted[..charted.len().min(6)], &subtitle));
    if members.len() == 1 {
        document.append(card::summary(odds));
        document.add(charts);
        document.add(Block::Facts("Also", card::amounts(odds, setup, &charted)));
        document.append(card::rules(odds, setup));
    } else {
        let mut summary = comparison::summary(&members, true).lowered(1);
        let grids = Document(summary.0.split_off(1));
        document.append(summary);
        let sweep = Block::Charts(sweep_charts::charts(&members));
        match members.len() {
            ..=SMALL_SWEEP => document.0.extend(grids.0.into_iter().chain([sweep])),
            _ => document.0.extend([sweep, Block::Details("Every cell".into(), grids)]),
        }
        document.append(InForce::of(setup, first.played()).document());
        let differences: Document =
            [comparison::differences(&members, true), comparison::refusals(&members)].into_iter().collect();
        document.add(Block::Details("Differences, and cells that are not allowed".into(), differences.lowered(1)));
        let mut detail = card::summary(odds);
        detail.add(charts);
        detail.append(card::rules(odds, setup));
        document.add(Block::Details(format!("In detail: {}", first.label), detail));
    }
    document.add(Block::Details("The chance of at least each value".into(), odds_charts::at_least_tables(odds)));
    document.add(Block::Details("Every metric".into(), odds_charts::all_metrics(odds)));
    document
}

/// A scenario's balance verdicts and checks, and how the checks went in a few words.
pub fn judgements(scenario: &Scenario, options: &Options) -> Result<(Document, Text)> {
    let weighed = Weighed::of(scenario, Depth::Everything, options)?;
    let checks = check(scenario, &weighed.gated, options)?;
    let mut document = Document::default();
    for each in weighed.all() {
        document.append(balance::conclusions(each));
        let mut detail = balance::detail(each).lowered(1);
        detail.note(figures::basis(each.basis()));
        document.add(Block::Details("The prices, and what the verdicts rest on".into(), detail));
    }
    if let Err(error) = &weighed.others {
        document.note(format!("Not all of the homebrew is weighed here: {}.", error.summary()));
    }
    let mut table = Document::default();
    table.add(Block::Table(gate::checks_table(checks.iter(), false)));
    document.add(Block::Details(format!("Checks: {}", tally(&checks).text), table));
    Ok((document, tally(&checks)))
}

fn tally(checks: &[CheckResult]) -> Text {
    match checks.iter().filter(|check| check.status.fails()).count() {
        _ if checks.is_empty() => Text::default(),
        0 => Text::toned("all pass", Tone::Good),
        failed => Text::toned(format!("{failed} of {} fail", checks.len()), Tone::Bad),
    }
}

fn one_line(results: &Results) -> String {
    let made = |cell: &CellOdds| cell.odds.as_ref().ok().map(|odds| Some(odds.items_made()?.all.mean()?.value));
    if let Some(means @ [_, ..]) = results.cells.iter().filter_map(made).collect::<Option<Vec<f64>>>().as_deref() {
        let ends = [f64::min, f64::max].map(|pick| figures::plain_amount(means.iter().copied().fold(means[0], pick)));
        return format!("{} working items", IndexSet::from(ends).into_iter().collect::<Vec<_>>().join(" to "));
    }
    let successes = results.cells.iter().filter_map(|cell| Some(cell.odds.as_ref().ok()?.success()));
    let order = |a: &crate::analysis::Estimate, b: &crate::analysis::Estimate| a.value.total_cmp(&b.value);
    match (successes.clone().min_by(order), successes.max_by(order)) {
        (Some(only), _) if results.cells.len() == 1 => figures::plain_chance(only),
        (Some(low), Some(high)) => format!(
            "{} to {} over {}",
            figures::short_percent(low),
            figures::short_percent(high),
            counted(results.cells.len(), "cell")
        ),
        _ => "not allowed".into(),
    }
}

impl Section {
    fn new(scenario: &Scenario, folder: &str, recipe: &Recipe) -> Result<Self> {
        let scope = if scenario.cells.len() <= SMALL_SWEEP { Scope::Everything } else { Scope::Metrics };
        let results = Results::find_within(std::slice::from_ref(scenario), recipe.questions, scope, recipe.options)?;
        let method = if recipe.options.method == Method::Simulate { Method::QUICKEST } else { recipe.options.method };
        let deciding = Options { method, precision: None, ..recipe.options.clone() };
        let (judgements, checks) = judgements(scenario, &deciding)?;

        let members: Vec<&CellOdds> = results.cells.iter().collect();
        let mut document = Document::default();
        document.heading(2, &scenario.title);
        document.append(odds(&results));
        document.append(judgements);
        let mut reproduce = Document::default();
        reproduce.add(Block::Facts(
            "Inputs",
            members.iter().find_map(|cell| cell.setup.as_ref()).map(explain::inputs).unwrap_or_default(),
        ));
        reproduce.append(
            members.iter().find_map(|cell| cell.setup.as_ref()).map(explain::scripts).unwrap_or_default().lowered(1),
        );
        reproduce.add(Block::Code(command(scenario, recipe, comparison::basis(&members))));
        reproduce.note(format!("From the scenarios' folder, with craftodds {}.", env!("CARGO_PKG_VERSION")));
        document.add(Block::Details("The inputs and rules, and how to reproduce this".into(), reproduce));

        // A role's chart is written even where it has one value, and so is left off the page.
        let first = members.iter().find_map(|cell| cell.odds.as_ref().ok());
        let steady = first
            .map(|odds| odds_charts::charts(odds, &odds.roles().collect::<Vec<_>>(), &scenario.title))
            .unwrap_or_default();
        let charts: IndexMap<&str, &Chart> =
            steady.iter().chain(document.charts()).map(|chart| (chart.name.as_str(), chart)).collect();
        let mut files: Vec<(String, Vec<u8>)> =
            csv::files(&results).map(|(name, text)| (name.to_owned(), text.into_bytes())).into();
        files.push(("results.json".into(), json::results(&results).into_bytes()));
        for (name, chart) in charts {
            let svg = chart.svg();
            files.extend(recipe.with_png.then(|| (format!("{name}.png"), chart::png(&svg))));
            files.push((format!("{name}.svg"), svg.into_bytes()));
        }

        let anchor = format!("s-{}", folder.to_lowercase().replace('/', "-"));
        Ok(Self {
            game: scenario.attempt.game().map_or("Custom games", |game| game.title),
            title: scenario.title.clone(),
            odds: one_line(&results),
            checks,
            html: html::render(&document),
            markdown: format!("<a id=\"{anchor}\"></a>\n\n{}", markdown::render(&document, Some(folder))),
            folder: folder.to_owned(),
            anchor,
            files,
        })
    }
}

impl Report {
    /// Finds and renders every scenario, on all cores.
    pub fn new(scenarios: &[Scenario], recipe: &Recipe) -> Result<Self> {
        let jobs: Vec<(&Scenario, String)> = scenarios.iter().zip(folders(scenarios)).collect();
        Ok(Self { sections: each(&jobs, |(scenario, folder)| Section::new(scenario, folder, recipe))? })
    }

    /// A line of odds for each scenario.
    pub fn summary(&self) -> Document {
        let mut grid = Grid::new(["Scenario", "Success", "Checks"]);
        self.sections.iter().for_each(|section| {
            grid.row([section.folder.clone().into(), section.odds.clone().into(), section.checks.clone()])
        });
        Document(vec![Block::Table(grid)])
    }

    fn overview(&self) -> Document {
        let mut games: IndexMap<&str, Grid> = IndexMap::new();
        for section in &self.sections {
            let link = Text { anchor: Some(section.anchor.clone()), ..section.title.clone().into() };
            let grid = games.entry(section.game).or_insert_with(|| Grid::new(["Scenario", "Success", "Checks"]));
            grid.row([link, section.odds.clone().into(), section.checks.clone()]);
        }
        let mut document = Document::default();
        document.heading(1, "Balance report");
        document.note(format!(
            "{} · craftodds {}",
            counted(self.sections.len(), "scenario"),
            env!("CARGO_PKG_VERSION")
        ));
        games.into_iter().for_each(|(game, grid)| document.table(2, game, grid));
        document
    }

    pub fn page(&self) -> String {
        let sections: Vec<(&str, &str)> =
            self.sections.iter().map(|section| (&*section.anchor, &*section.html)).collect();
        html::page(&html::render(&self.overview()), &sections)
    }

    /// Every file, by its path within the report's folder.
    pub fn into_files(self) -> Vec<(String, Vec<u8>)> {
        let sections = self.sections.iter().map(|section| section.markdown.clone());
        let markdown =
            std::iter::once(markdown::render(&self.overview(), None)).chain(sections).collect::<Vec<_>>().join("\n");
        let mut files =
            vec![("index.html".to_owned(), self.page().into_bytes()), ("README.md".to_owned(), markdown.into_bytes())];
        for Section { folder, files: own, .. } in self.sections {
            files.extend(own.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
        }
        files
    }
}
