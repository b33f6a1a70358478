//! A parsed house rule or procedure, and what can be told of it before it is compiled.

use std::sync::Arc;

use super::{Function, Mentions, Name, Statement, walk};
use crate::language::Code;
use crate::problem::{Place, Problem};
use crate::terms::{Kind, Outcome, Step};
use crate::words::canonical;

/// The statements of a house rule or a custom procedure.
#[derive(Debug, Clone)]
pub struct Script {
    pub(crate) code: Code,
    pub(crate) statements: Arc<[Statement]>,
    pub(crate) functions: Arc<[Arc<Function>]>,
    pub(crate) mentions: Arc<Mentions>,
    /// Each name that it sets, wherever it does, in order.
    pub(crate) targets: Arc<[Name]>,
    pub(crate) size: usize,
}

/// The names that these statements set, but for a function's own parameters.
pub(crate) fn targets(statements: &[Statement], parameters: &[String]) -> Vec<Name> {
    let mut targets = Vec::new();
    walk(statements, &mut |statement| match statement {
        Statement::Assign(name, ..) => targets.push(name),
        Statement::Read(names, ..) => targets.extend(names),
        _ => {}
    });
    targets.into_iter().filter(|name| !parameters.contains(&name.text)).cloned().collect()
}

fn add_steps(statements: &[Statement], repeats: bool, steps: &mut Vec<Step>) {
    for statement in statements {
        if let Statement::Step(name, help, _) = statement {
            match steps.iter_mut().find(|step| step.name == name.text) {
                Some(again) => again.repeats = true,
                None => steps.push(Step { repeats, ..Step::written(&name.text, help) }),
            }
        }
        let repeats = repeats || matches!(statement, Statement::Repeat(..));
        statement.bodies().into_iter().for_each(|body| add_steps(body, repeats, steps));
    }
}

impl Script {
    /// Visits every statement, its functions' too.
    pub(crate) fn walk<'a>(&'a self, mut see: impl FnMut(&'a Statement)) {
        walk(&self.statements, &mut see);
        self.functions.iter().for_each(|function| walk(&function.body, &mut see));
    }

    /// Those that give a kind come first, since it needs giving only once.
    pub(crate) fn endings(&self) -> Vec<(&Name, Option<&Name>)> {
        let mut endings = Vec::new();
        self.walk(|statement| {
            if let Statement::End(outcome, kind) = statement {
                endings.push((outcome, kind.as_ref()));
            }
        });
        endings.sort_by_key(|(_, kind)| kind.is_none());
        endings
    }

    /// The outcomes that it ends with, as it describes them, with repeats.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.endings().into_iter().map(|(name, kind)| Outcome {
            name: name.text.clone().into(),
            kind: Kind::named(&kind.unwrap_or(name).text).unwrap_or(Kind::Failure),
            meaning: "".into(),
        })
    }

    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        add_steps(&self.statements, false, &mut steps);
        steps
    }

    /// A problem with one of the statements that set a name, counted from 0.
    pub(crate) fn problem_setting(&self, name: &str, ordinal: usize, message: String) -> Problem {
        let target = self.targets.iter().filter(|target| target.text == name).nth(ordinal);
        self.code.problem(&target.map_or(0..0, |target| target.span.clone()), message)
    }

    /// The names that it sets, in order, with repeats.
    pub fn assigned(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|name| name.text.as_str())
    }

    /// Those of them that hold numbers, each once.
    pub fn numbers_set(&self) -> impl Iterator<Item = &str> {
        self.assigned().collect::<indexmap::IndexSet<_>>().into_iter()
    }

    pub fn names_read(&self) -> impl Iterator<Item = &str> {
        self.mentions.reads.iter().map(String::as_str)
    }

    pub fn reads(&self, name: &str) -> bool {
        self.names_read().any(|read| read == name)
    }

    pub fn tables_read(&self) -> impl Iterator<Item = &str> {
        self.mentions.tables.iter().map(String::as_str)
    }

    /// All its quoted text.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.mentions.words.iter().map(String::as_str)
    }

    /// A checksum of its text, which comments and the way that names are typed don't change.
    pub fn fingerprint(&self) -> u32 {
        let code = self.text().lines().flat_map(|line| line.split('#').next()?.split("//").next());
        let pieces = code.flat_map(|line| line.split(['"', '\'']).enumerate());
        let letters: String =
            pieces.map(|(at, piece)| if at % 2 == 1 { canonical(piece) } else { piece.into() }).collect();
        crc32fast::hash(letters.to_lowercase().replace(|c: char| c.is_whitespace() || c == '_', "").as_bytes())
    }

    pub fn place(&self) -> Option<&Place> {
        self.code.place()
    }

    pub fn text(&self) -> &str {
        self.code.text()
    }
}
