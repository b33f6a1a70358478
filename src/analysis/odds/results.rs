//! The odds of every cell of some scenarios, and how those of one attempt differ.

use indexmap::{IndexMap, IndexSet};

use super::evaluate::{Request, evaluate};
use super::outline::{Asking, KEPT_VALUES};
use super::readings::Scope;
use crate::analysis::statistics::Confidence;
use crate::analysis::{Answer, Difference, MetricOdds, Odds, Options, allowed, each};
use crate::games::{Attempt, Setup};
use crate::language::{Asked, Code};
use crate::problem::{Place, Result};
use crate::procedure::Subject;
use crate::scenario::{Cell, Label, Scenario};
use crate::terms::Kind;

/// Up to this many results are compared on every metric, and more only on the main ones.
pub const EVERY_METRIC: usize = 24;

/// The most cells, and values in them, that are written out at a time.
const BATCH: [usize; 2] = [256, 100_000];

/// What became of one cell.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CellOdds {
    /// Its scenario's title.
    pub title: String,
    /// Its scenario's description.
    pub description: Option<String>,
    /// Its scenario's path.
    pub path: String,
    /// Its attempt's name.
    pub attempt: String,
    /// What tells it from the other cells of its scenario.
    pub label: Label,
    /// Its odds, or why the rules don't allow it.
    pub odds: Result<Odds>,
    /// How it differs from the first of the cells that it is compared with.
    pub differences: Vec<Difference>,
    /// The position of that first cell in the results, unless this is it.
    pub compared_with: Option<usize>,
    cell: Cell,
    /// The values that its whole distributions have, and whether it holds only their outlines.
    size: usize,
    is_outline: bool,
}

/// Cells that belong side by side: those of one sweep, or lone scenarios of one attempt.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// Positions in the results.
    pub members: Vec<usize>,
    pub is_one_scenario: bool,
}

/// The odds of every cell of some scenarios.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Results {
    /// In the order of the scenarios, and of the cells in each.
    pub cells: Vec<CellOdds>,
    pub(crate) comparisons: Vec<Comparison>,
    asking: Asking,
}

impl Asked {
    pub(crate) fn typed(text: &str) -> Result<Self> {
        Self::parse(Code::new("the question", text, Some(Place::whole("the command line", text))))
    }
}

impl CellOdds {
    /// Its settings, if the rules allow them. They are worked out afresh, since a large sweep's would fill memory.
    pub(crate) fn setup(&self) -> Option<Setup> {
        self.odds.as_ref().ok().and_then(|_| self.cell.setup().ok())
    }

    pub(crate) fn attempt_declared(&self) -> &Attempt {
        self.cell.attempt()
    }

    pub(crate) fn disaster(&self) -> f64 {
        self.odds.as_ref().map_or(0.0, Odds::disaster)
    }

    /// The figures that it is compared on; none if it isn't allowed.
    pub(crate) fn compared(&self) -> Vec<Answer> {
        self.odds.as_ref().map(|odds| odds.compared(&[])).unwrap_or_default()
    }

    /// Its odds, unless they are by habit where best play was asked for, and so can't be held against any others.
    pub(crate) fn comparable(&self) -> Option<&Odds> {
        self.odds.as_ref().ok().filter(|odds| !odds.stands_in_for_best_play())
    }

    /// Whether it has odds by habit, where best play was asked for.
    pub(crate) fn stands_in_for_best_play(&self) -> bool {
        self.odds.as_ref().is_ok_and(Odds::stands_in_for_best_play)
    }

    /// How any decisions were made.
    pub fn played(&self) -> Option<&crate::procedure::Played> {
        self.odds.as_ref().ok()?.played.as_ref()
    }
}

impl Results {
    /// Finds the odds of every cell, on all cores, with the answers to questions such as `P(potency >= 3)`.
    pub fn find(scenarios: &[Scenario], questions: &[impl AsRef<str>], options: &Options) -> Result<Self> {
        let questions: Vec<Asked> = questions.iter().map(|text| Asked::typed(text.as_ref())).collect::<Result<_>>()?;
        Self::find_keeping(scenarios, &questions, Scope::Metrics, options, usize::MAX)
    }

    /// The same for a view or a file. Of many cells, only the first of each comparison is sure to be whole.
    pub(crate) fn find_within(
        scenarios: &[Scenario],
        questions: &[Asked],
        scope: Scope,
        options: &Options,
    ) -> Result<Self> {
        let cells: usize = scenarios.iter().map(|scenario| scenario.cells.len()).sum();
        Self::find_keeping(
            scenarios,
            questions,
            scope,
            options,
            if cells > EVERY_METRIC { KEPT_VALUES / cells } else { usize::MAX },
        )
    }

    fn find_keeping(
        scenarios: &[Scenario],
        questions: &[Asked],
        scope: Scope,
        options: &Options,
        most_values: usize,
    ) -> Result<Self> {
        let jobs: Vec<_> =
            scenarios.iter().flat_map(|scenario| scenario.cells.iter().map(move |cell| (scenario, cell))).collect();
        options.expect(jobs.len());
        let cells = each(&jobs, |(scenario, cell)| {
            let found = evaluate(cell, Request { questions, habit_will_do: true, ..Request::of(scope) }, options);
            let mut odds = allowed(found.map(|(_, odds)| odds))?;
            let size = odds.as_ref().map_or(0, Odds::size);
            odds.iter_mut().filter(|_| size > most_values).for_each(Odds::outline);
            let (title, path, attempt) = (scenario.title.clone(), scenario.path.clone(), scenario.attempt.name.clone());
            Ok(CellOdds {
                title,
                description: scenario.description.clone(),
                path,
                attempt,
                label: cell.label.clone(),
                odds,
                differences: Vec::new(),
                compared_with: None,
                cell: Cell::clone(cell),
                size,
                is_outline: size > most_values,
            })
        })?;

        let asking =
            Asking { scope, questions: questions.to_vec(), options: Options { progress: None, ..options.clone() } };
        let mut results = Self { comparisons: comparisons(scenarios, &cells), cells, asking };
        for comparison in results.comparisons.clone() {
            if let Some(&first) = comparison.members.iter().find(|&&member| results.cells[member].odds.is_ok())
                && let Some(whole) = results.whole(&results.cells[first])
            {
                (results.cells[first].odds, results.cells[first].is_outline) = (Ok(whole), false);
            }
            let crafters = like_with_like(&comparison.members, |&index| &results.cells[index].label);
            crafters.iter().for_each(|members| results.compare(members));
        }
        Ok(results)
    }

    /// A cell's odds with every value of every distribution, if it doesn't hold them itself.
    pub(crate) fn whole(&self, cell: &CellOdds) -> Option<Odds> {
        cell.is_outline.then(|| self.asking.again(&cell.cell))
    }

    /// The cells in runs that are small enough to hold whole.
    pub(crate) fn batches(&self) -> impl Iterator<Item = &[CellOdds]> {
        let (mut cells, mut values) = (0, 0);
        self.cells.chunk_by(move |cell, _| {
            (cells, values) = (cells + 1, values + cell.size);
            let goes_on = cells < BATCH[0] && values < BATCH[1];
            if !goes_on {
                (cells, values) = (0, 0);
            }
            goes_on
        })
    }

    /// The cells of a comparison.
    pub(crate) fn members(&self, comparison: &Comparison) -> Vec<&CellOdds> {
        comparison.members.iter().map(|&index| &self.cells[index]).collect()
    }

    fn compare(&mut self, members: &[usize]) {
        let allowed: Vec<(usize, &Odds)> =
            members.iter().filter_map(|&index| Some((index, self.cells[index].comparable()?))).collect();
        let [(reference, first), others @ ..] = &allowed[..] else { return };
        let failures = failures_among(allowed.iter().map(|(_, odds)| *odds));
        let figures = |odds: &Odds| {
            [odds.compared(&failures), if members.len() <= EVERY_METRIC { odds.other_means() } else { Vec::new() }]
                .concat()
        };
        let firsts = figures(first);
        let confidence = Confidence::for_all(firsts.len() * others.len());
        let differ = |(index, odds): &(usize, &Odds)| {
            let against = |answer: Answer| {
                let first = firsts.iter().find(|first| first.subject == answer.subject)?;
                Some(Difference::between(answer, first, confidence))
            };
            let mut differences: Vec<Difference> = figures(odds).into_iter().filter_map(against).collect();
            differences.shrink_to_fit();
            (*index, differences)
        };
        let reference = Some(*reference);
        for (index, differences) in others.iter().map(differ).collect::<Vec<_>>() {
            (self.cells[index].differences, self.cells[index].compared_with) = (differences, reference);
        }
    }
}

/// The cells of a comparison in groups that differ in the same way: each crafter's own sweep, or each character's own
/// variants, or else all of them.
pub(crate) fn like_with_like<'a, T: Clone>(members: &[T], label: impl Fn(&T) -> &'a Label) -> Vec<Vec<T>> {
    let is_sweep = members.iter().any(|member| !label(member).varied.is_empty());
    let crafter = |label: &'a Label| {
        let variant = label.variant.as_ref().filter(|_| is_sweep);
        (label.character.as_ref().filter(|_| is_sweep || label.variant.is_some()), variant)
    };
    members.chunk_by(|a, b| crafter(label(a)) == crafter(label(b))).map(<[T]>::to_vec).collect()
}

/// The ways to fail that any of these odds has, and that can be asked about by name.
fn failures_among<'a>(all: impl Iterator<Item = &'a Odds>) -> Vec<String> {
    let mut names = IndexSet::new();
    for odds in all {
        let own = odds.failures().into_iter().map(|each| each.outcome.name.into_owned());
        names.extend(own.filter(|name| odds.outcome(name).is_some()));
    }
    names.into_iter().collect()
}

impl Odds {
    /// The means of the metrics that [`Self::compared`] leaves out.
    fn other_means(&self) -> Vec<Answer> {
        let main: Vec<Subject> = self.compared(&[]).into_iter().map(|figure| figure.subject).collect();
        let others = self.metrics.iter().filter(|each| each.metric.risk.is_none() || self.series.is_none());
        others.map(MetricOdds::mean_shown).filter(|mean| !main.contains(&mean.subject)).collect()
    }

    /// How these differ from some others, on each of the main figures that both have.
    pub(crate) fn differences_from(&self, earlier: &Self) -> Vec<(Answer, Difference)> {
        let (ours, theirs) = (self.compared(&[]), earlier.compared(&[]));
        let confidence = Confidence::for_all(ours.len());
        let against = |answer: Answer| {
            let first = theirs.iter().find(|first| first.subject == answer.subject)?;
            Some((first.clone(), Difference::between(answer, first, confidence)))
        };
        ours.into_iter().filter_map(against).collect()
    }

    /// The one of the figures that results are compared on that has this subject.
    pub(crate) fn figure(&self, subject: &Subject) -> Option<Answer> {
        self.compared(&[]).into_iter().find(|figure| figure.subject == *subject)
    }

    /// The figures on which results are compared: the headline, success, disasters, these failures, a series' risks,
    /// each role's metric, the user's own, and each question.
    pub(crate) fn compared(&self, failures: &[String]) -> Vec<Answer> {
        let can_end_in_disaster =
            self.series.is_none() && self.outcomes.iter().any(|odds| odds.outcome.kind == Kind::Disaster);
        let users = self.metrics.iter().filter(|each| each.metric.is_users);
        let figures = [self.headline(), self.chance_of_kind(Kind::Success)]
            .into_iter()
            .chain(can_end_in_disaster.then(|| self.chance_of_kind(Kind::Disaster)))
            .chain(failures.iter().map(|name| self.chance_of_outcome(name)))
            .chain(self.risks().map(MetricOdds::chance_of_any))
            .chain(self.roles().chain(users).map(MetricOdds::mean_shown))
            .chain(self.answers.iter().cloned());
        let mut subjects = foldhash::HashSet::default();
        figures.filter(|figure| subjects.insert(figure.subject.clone())).collect()
    }
}

fn comparisons(scenarios: &[Scenario], cells: &[CellOdds]) -> Vec<Comparison> {
    let (mut groups, mut start) = (IndexMap::<_, Comparison>::new(), 0);
    for scenario in scenarios {
        // Lone scenarios go together if they have the same metrics, which tells a series or another custom game apart.
        let metrics =
            cells[start].odds.iter().flat_map(|odds| &odds.metrics).map(|odds| &odds.metric.name).collect::<Vec<_>>();
        let key = (&scenario.attempt.name, metrics, (scenario.cells.len() > 1).then_some(start));
        let group = groups.entry(key).and_modify(|group| group.is_one_scenario = false);
        let group = group.or_insert(Comparison { members: Vec::new(), is_one_scenario: true });
        group.members.extend(start..start + scenario.cells.len());
        start += scenario.cells.len();
    }
    groups.into_values().collect()
}

impl Scenario {
    /// Its odds. One with variants, characters or `[vary]` has several, and is an error here: use [`Results::find`].
    pub fn odds(&self, options: &Options) -> Result<Odds> {
        evaluate(self.only_cell()?, Request { habit_will_do: true, ..Request::of(Scope::Metrics) }, options)
            .map(|(_, odds)| odds)
    }
}
