//! Writes an attempt's steps with the house rules spliced in, and finishes it.

use crate::problem::Result;
use crate::procedure::{Builder, Procedure, Site, Timing};
use crate::program::{Label, OUTCOME, Operand, Scene, Stmt};
use crate::terms::{START, SUCCESS, Step};

impl Builder<'_> {
    /// Writes one pass of a step, with the house rules that attach to it.
    pub fn step(&mut self, step: &Step, write: impl FnOnce(&mut Self)) {
        let outer = self.ending;
        let has = |timing| self.rules.iter().any(|rule| rule.fires(timing, step));
        let (is_replaced, is_followed) = (has(Timing::InsteadOf), has(Timing::After));
        let own = |b: &mut Self, ending: Label| {
            b.ending = ending;
            if is_replaced {
                b.splice(step, Timing::InsteadOf, ending)
            } else {
                write(b)
            }
            b.ending = outer;
        };
        let scene = self.nested(|b| {
            b.splice(step, Timing::Before, b.procedure.exit);
            if !is_followed {
                return own(b, outer);
            }
            b.block(own);
            b.splice(step, Timing::After, b.procedure.exit);
            b.leave_if(OUTCOME.is_not(0), outer);
        });
        self.push(Stmt::Scene(Scene::Step(step.name.clone()), scene));
    }

    fn splice(&mut self, step: &Step, timing: Timing, ending: Label) {
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.fires(timing, step) {
                self.spliced[index] = true;
                let body = self.nested(|b| b.house_rule(rule, ending));
                self.push(Stmt::Scene(Scene::HouseRule { name: rule.name.clone(), index }, body));
            }
        }
    }

    /// Ends the attempt with `success` if it gets this far, and repeats it if there is a series.
    pub fn finish(mut self) -> Result<Procedure> {
        self.write_start();
        // A rule on a step that these inputs skip never fires, but a slip in it is still an error.
        for (rule, spliced) in self.rules.iter().zip(self.spliced.clone()) {
            if !spliced {
                self.nested(|b| b.house_rule(rule, b.ending));
            }
        }
        self.problems.check()?;
        self.resolve_pools()?;
        if !self.rules.is_empty() {
            // With some suspended, what the others do may go unread.
            if !self.rules.iter().any(|rule| rule.is_suspended) {
                self.refuse_idle_rules();
            }
            self.problems.check()?;
            let site =
                self.procedure.site(Site::UnderHouseRules(self.rules.iter().map(|rule| rule.name.clone()).collect()));
            self.procedure.body.iter_mut().for_each(|stmt| stmt.blame(site));
        }
        self.end(&SUCCESS);
        self.procedure.body.splice(0..0, std::mem::take(&mut self.starts));
        match self.procedure.series.clone() {
            Some(series) => self.wrap_in(&series)?,
            None => self.start_carried(),
        }
        self.procedure.require_legal_opening().map(|()| self.procedure)
    }

    /// Writes the step `start`, once the sheet is filled in.
    pub(crate) fn start(&mut self) {
        self.has_started = true;
        self.step(&START, |_| ());
    }

    /// Puts the rules for the start between the sheet and the first step, unless they have a place already.
    fn write_start(&mut self) {
        if !self.has_started && self.rules.iter().any(|rule| rule.step == START.name) {
            let has_step = |stmt: &Stmt| stmt.holds(&|inner| matches!(inner, Stmt::Scene(Scene::Step(_), _)));
            let at = self.procedure.body.iter().position(has_step).unwrap_or(0);
            let start = self.nested(Self::start);
            self.procedure.body.splice(at..at, start);
        }
    }
}
