//! The analyses of a scenario.

use crate::analysis::plan::{Plan, plan};
use crate::analysis::{Balance, Depth, Goal, Options, Sensitivity, Solution, balance, sensitivity, solve};
use crate::language::{Asked, Claim, Code};
use crate::problem::{Place, Problem, Result};
use crate::scenario::{Scenario, Terms};
use crate::terms::Better;

impl Scenario {
    /// Whether its homebrew is fairly priced, and what price would be: one [`Balance`] for each table that has any, and
    /// one for its house rules. Whatever `terms` leave out is taken from the scenario's own `balance`.
    pub fn balance(&self, terms: &Terms, options: &Options) -> Result<Vec<Balance>> {
        balance(self, &terms.clone().or(&self.balance), Depth::Everything, options)
    }

    /// How to spend its points, for each cell that the rules allow.
    pub fn plan(&self, options: &Options) -> Result<Vec<Plan>> {
        plan(self, options)
    }

    /// What each small change does to the answer to a question, or with none to the headline; for each cell that the
    /// rules allow.
    pub fn sensitivity(&self, question: Option<&str>, options: &Options) -> Result<Vec<Sensitivity>> {
        sensitivity(self, question.map(Asked::typed).transpose()?.as_ref(), options)
    }

    /// The values of some keys that achieve a goal, for each cell that differs in more than those. A key may have the
    /// values to try: `force=2..6`.
    pub fn solve(&self, keys: &[impl AsRef<str>], goal: &Goal, options: &Options) -> Result<Vec<Solution>> {
        if keys.is_empty() || goal.claim.is_none() && goal.aims.is_empty() {
            return Err(Problem::new("there is nothing to solve").remedy("give a key, and a claim or an aim").into());
        }
        solve(self, &keys.iter().map(|key| key.as_ref().to_owned()).collect::<Vec<_>>(), goal, options)
    }
}

impl Goal {
    /// The values must meet a claim, such as `P(success) >= 80%`.
    pub fn so_that(self, claim: &str) -> Result<Self> {
        let claim = Claim::parse(Code::new("the claim", claim, Some(Place::whole("the command line", claim))))?;
        Ok(Self { claim: Some(claim), ..self })
    }

    /// The best values have the highest answer to this question. There may be two aims in all.
    pub fn maximize(self, question: &str) -> Result<Self> {
        self.aiming(question, Better::More)
    }

    /// The best values have the lowest answer to this question.
    pub fn minimize(self, question: &str) -> Result<Self> {
        self.aiming(question, Better::Less)
    }

    fn aiming(mut self, question: &str, better: Better) -> Result<Self> {
        if self.aims.len() == 2 {
            let remedy = "make one of them a claim with `--so-that`, or combine two: `mean(cost) / P(success)`";
            return Err(Problem::new("`solve` takes at most two aims").remedy(remedy).into());
        }
        self.aims.push(Asked::typed(question)?.wanting(better));
        Ok(self)
    }
}

impl Terms {
    /// Weighs only the rows of this table, such as `triggers`.
    pub fn table(self, name: &str) -> Self {
        Self { table: Some(name.into()), ..self }
    }

    /// Holds every new or changed row against this one, and not its `like`.
    pub fn against(self, row: &str) -> Self {
        Self { against: Some(row.into()), ..self }
    }

    /// Says what is got for what is put in, such as `P(success) / mean(days)`.
    pub fn worth(self, question: &str) -> Result<Self> {
        Ok(Self { worth: Some(Asked::typed(question)?), ..self })
    }

    /// Says how far from its model's a fair row's worth may be, as a share.
    pub fn band(self, share: f64) -> Self {
        Self { band: Some(share), ..self }
    }
}
