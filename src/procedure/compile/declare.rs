//! Makes the variables and outcomes that users' scripts bring with them, before any of them is compiled.
//!
//! A new name that looks like a slip for an old one is an error, since it would otherwise silently do nothing.

use crate::language::Script;
use crate::language::syntax::{Name, Statement};
use crate::limits;
use crate::problem::{Problem, Result};
use crate::procedure::{Binding, Builder};
use crate::terms::{Kind, Metric, Outcome};
use crate::words::{grouped, lookalike, suggestion};

impl Builder<'_> {
    /// Declares what the scripts set and end with. `reserved` are the sheet's figures, which are bound later,
    /// and `reported` the scenario's own metrics.
    pub fn declare(&mut self, scripts: &[&Script], reserved: &[&str], reported: &[&str]) -> Result<()> {
        if scripts.iter().map(|script| script.size).sum::<usize>() > limits::STATEMENTS {
            let message = format!("the house rules are past the limit of {} statements", grouped(limits::STATEMENTS));
            return Err(Problem::new(message).remedy("use fewer rules").into());
        }
        scripts.iter().try_for_each(|script| self.declare_functions_and_pools(script, reserved))?;
        let known = self.procedure.scope.names().count();
        let is_read = |name: &str| reported.contains(&name) || scripts.iter().any(|script| script.reads(name));
        for script in scripts {
            for Name { text, span } in &*script.targets {
                if self.procedure.scope.get(text).is_some() || reserved.contains(&text.as_str()) {
                    continue;
                }
                if text == "outcome"
                    || self.procedure.code_of(text).is_some() && !self.steps.iter().all(|step| step.names.is_empty())
                {
                    let problem =
                        script.code.problem(span, format!("`{text}` tells how the attempt ended, and can't be set"));
                    return Err(problem.remedy("end it with `end NAME`, or cancel an ending with `carry_on`").into());
                }
                let old = self.procedure.scope.names().take(known).chain(reserved.iter().copied());
                if let Some(meant) = (!is_read(text)).then(|| lookalike(text, old)).flatten() {
                    let problem = script.code.problem(span, format!("this sets `{text}`, which nothing reads"));
                    self.problems
                        .add(problem.remedy(format!("did you mean `{meant}`? If not, list it under [metrics]")));
                }
                self.within_name_limit(script, span)?;
                let var = self.procedure.variable(Some(text));
                self.procedure.scope.bind(text, Binding::Variable(var));
                self.procedure.unlisted.push((Metric::named(text), var));
            }
        }

        let known = self.procedure.outcomes.len();
        let mut endings: Vec<_> = scripts
            .iter()
            .flat_map(|script| script.endings().into_iter().map(move |ending| (*script, ending)))
            .collect();
        // A kind needs giving only once, on any of an outcome's endings.
        endings.sort_by_key(|(_, (_, kind))| kind.is_none());
        for (script, (outcome, kind)) in endings {
            self.declare_outcome(script, outcome, kind, known)?;
        }
        self.problems.check()
    }

    fn declare_functions_and_pools(&mut self, script: &Script, reserved: &[&str]) -> Result<()> {
        for function in &*script.functions {
            let Name { text: name, span } = &function.name;
            if !self.procedure.scope.define(name, function.clone()) {
                return Err(script
                    .code
                    .problem(span, format!("there are two functions named `{name}`"))
                    .remedy("rename one")
                    .into());
            }
        }
        let mut pools = Vec::new();
        script.walk(|statement| pools.extend(if let Statement::Pool(name, _) = statement { Some(name) } else { None }));
        for Name { text: name, span } in pools {
            if self.procedure.scope.get(name).is_none() && !reserved.contains(&name.as_str()) {
                self.within_name_limit(script, span)?;
                let pool = self.new_pool();
                self.procedure.scope.bind(name, Binding::Pool(pool));
            }
        }
        Ok(())
    }

    fn within_name_limit(&self, script: &Script, span: &std::ops::Range<usize>) -> Result<()> {
        if self.procedure.scope.names().len() + self.procedure.outcomes.len() < limits::NAMES {
            return Ok(());
        }
        let message = format!("this is past the limit of {} names", grouped(limits::NAMES));
        Err(script.code.problem(span, message).remedy("use variables again once they have served").into())
    }

    fn declare_outcome(&mut self, script: &Script, outcome: &Name, kind: Option<&Name>, known: usize) -> Result<()> {
        let Name { text: name, span } = outcome;
        let given = kind.map(|kind| {
            let kinds = Kind::ALL.map(Kind::name);
            Kind::named(&kind.text).ok_or_else(|| {
                let problem =
                    script.code.problem(&kind.span, format!("`{}` is not a kind of ending to give", kind.text));
                problem.remedy(suggestion(&kind.text, kinds))
            })
        });
        let given = given.transpose()?;
        let outcomes = &self.procedure.outcomes;
        if let Some(old) = outcomes.iter().find(|old| old.name == *name) {
            if given.is_some_and(|kind| kind != old.kind) {
                let problem =
                    script.code.problem(span, format!("`{name}` is already of the kind `{}`", old.kind.name()));
                return Err(problem.remedy("give this ending another name, or set its kind under [outcomes]").into());
            }
            return Ok(());
        }
        if let Some(meant) = lookalike(name, outcomes[..known].iter().map(|old| &*old.name)).filter(|_| given.is_none())
        {
            let problem = script.code.problem(span, format!("there is no outcome `{name}`"));
            return Err(problem
                .remedy(format!("did you mean `{meant}`? For a new one, write `end {name} as failure`"))
                .into());
        }
        self.within_name_limit(script, span)?;
        let kind = given.or(Kind::named(name)).unwrap_or(Kind::Failure);
        self.outcome(Outcome { name: name.clone().into(), kind, meaning: "".into() });
        Ok(())
    }
}
