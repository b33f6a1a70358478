//! Compiles a call, by writing its function out in place.

use super::{Compiler, Powers, Setting};
use crate::language::parse::BUILT_IN;
use crate::language::syntax::{Form, Name, Span, Statement, Term, targets};
use crate::problem::Result;
use crate::procedure::{Binding, Decision, Occasion};
use crate::program::{Expr, Stmt};
use crate::words::{counted, spoken, suggestion};

/// Whether every path through the statements comes to a value, or never reaches their end.
fn gives_a_value(statements: &[Statement]) -> bool {
    match statements.last() {
        Some(Statement::Value(_) | Statement::Return(_) | Statement::End(..) | Statement::Refuse(..)) => true,
        Some(Statement::If(_, yes, no)) => gives_a_value(yes) && gives_a_value(no),
        Some(last @ Statement::Match(_)) => last.bodies().into_iter().all(gives_a_value),
        _ => false,
    }
}

impl Compiler<'_, '_> {
    /// What a parameter stands for. One that the function sets is a copy.
    fn argument(&mut self, term: &Term, is_set: bool) -> Result<Binding> {
        if let Some(choice) = self.choice(term)? {
            return Ok(choice);
        }
        if let Form::Name(name) = &term.form
            && let Some(pool @ Binding::Pool(_)) = self.meaning(name)
        {
            return Ok(pool.clone());
        }
        Ok(match self.value(term)? {
            Expr::Const(number) if !is_set => Binding::Number(number),
            value => Binding::Variable(self.b.hold(value)),
        })
    }

    pub fn call(&mut self, Name { text: name, span }: &Name, arguments: &[Term], needs_value: bool) -> Result<Expr> {
        let scope = &self.b.procedure.scope;
        let Some(function) = scope.function(name) else {
            if name == "choose" {
                return self.choose(arguments, span);
            }
            return self.refuse(
                span,
                format!("there is no function `{name}`"),
                suggestion(name, scope.functions().chain(BUILT_IN)),
            );
        };
        if !matches!(self.at.powers, Powers::Play(_)) {
            return self.refuse(
                span,
                "a `def` can't be called here",
                "call it in a house rule or the procedure, and set a variable",
            );
        } else if self.at.calls.contains(name) {
            let remedy =
                "count what is left to do in a variable: `rolls = 1; while rolls > 0 { rolls -= 1; … rolls += 2 … }`";
            return self.refuse(span, format!("`{name}` calls itself, which a function can't"), remedy);
        } else if arguments.len() != function.parameters.len() {
            let message =
                format!("`{name}` takes {}, not {}", counted(function.parameters.len(), "value"), arguments.len());
            return self.refuse(span, message, format!("call it as `{name}({})`", function.parameters.join(", ")));
        } else if needs_value && !gives_a_value(&function.body) {
            return self.refuse(
                span,
                format!("`{name}` doesn't always give a value"),
                "end each of its branches with one, an `else` too",
            );
        }
        let set = targets(&function.body, &[]);
        let mut locals = Vec::new();
        for (parameter, term) in function.parameters.iter().zip(arguments) {
            locals.push((parameter.clone(), self.argument(term, set.iter().any(|name| name.text == *parameter))?));
        }
        let (result, done) = (self.b.hold(0), self.b.procedure.labels.fresh());
        let calls = [&self.at.calls[..], std::slice::from_ref(name)].concat();
        let setting = Setting {
            code: &function.code,
            locals,
            way_out: None,
            result: Some((result, done)),
            calls,
            is_expanded: true,
            ..*self.at
        };
        let (written, body) = self.within(&setting).apart(|this| {
            this.counted(&function.name.span, 10, |this| this.ending_in_a_value(&function.body, needs_value))
        });
        self.b.push(Stmt::Block(done, body));
        written.map(|()| result.into())
    }

    /// `choose("push")` or `choose("stake", 0, gold)`.
    fn choose(&mut self, arguments: &[Term], span: &Span) -> Result<Expr> {
        let (name, ends) = match arguments {
            _ if !matches!(self.at.powers, Powers::Play(_)) => {
                return self.refuse(
                    span,
                    "nothing can be chosen here",
                    "choose in a house rule or the procedure, and set a variable",
                );
            }
            [Term { form: Form::Word(name), .. }] => (name, None),
            [Term { form: Form::Word(name), .. }, low, high] => {
                let low = self.value(low)?;
                let (low, high) = self.then_value(low, high)?;
                (name, Some([low, high]))
            }
            _ => {
                return self.refuse(
                    span,
                    "`choose` takes a name in quotes, and for a number its lowest and highest",
                    "write `choose(\"push\")` or `choose(\"stake\", 0, gold)`",
                );
            }
        };
        let decision = Decision {
            name: name.clone().into(),
            help: "",
            verb: spoken(name).into(),
            noun: ends.as_ref().map(|_| ["", ""]),
        };
        let earlier = self.b.procedure.points.iter().filter(|point| point.decision.name == decision.name).count();
        let again = if earlier > 0 { format!(", in place {}", earlier + 1) } else { String::new() };
        let occasion = Occasion { name: format!("At \"{}\"{again}", spoken(name)), sights: Vec::new() };
        let [low, high] = ends.unwrap_or([0.into(), 1.into()]);
        Ok(self.b.choose_within(&decision, &occasion, low.clone()..=high, low).into())
    }

    /// Statements whose last gives the function's value.
    fn ending_in_a_value(&mut self, statements: &[Statement], is_needed: bool) -> Result<()> {
        let Some((last, earlier)) = statements.split_last() else { return Ok(()) };
        earlier.iter().try_for_each(|statement| self.statement(statement))?;
        match (last, self.at.result) {
            (Statement::Value(term), Some((result, _))) if is_needed || !matches!(term.form, Form::Call(..)) => {
                self.value(term).map(|value| self.b.set(result, value))
            }
            (Statement::If(condition, yes, no), _) => {
                self.branch(condition, yes, no, |this, body| this.ending_in_a_value(body, is_needed))
            }
            (Statement::Match(choice), _) => {
                self.arms(choice, is_needed, |this, body| this.ending_in_a_value(body, is_needed))
            }
            _ => self.statement(last),
        }
    }
}
