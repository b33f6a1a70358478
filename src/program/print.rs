//! Prints statements, so that a pass can be read by what it does. Variables are `v0` and on, and `v0` is the outcome.

use std::fmt::{self, Display, Formatter};

use super::expr::{Expr, Op, Var};
use super::passes::Program;
use super::stmt::{Chance, Scene, Stmt};

impl Display for Var {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Distance => "from",
            Self::Min => "min",
            Self::Max => "max",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "==",
            Self::Unequal => "!=",
        })
    }
}

/// An operation that is still checked for faults has a `?`.
impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Const(number) => write!(f, "{number}"),
            Self::Var(var) => write!(f, "{var}"),
            Self::Binary(op, pair, site) => write!(f, "({} {op}{} {})", pair[0], site.map_or("", |_| "?"), pair[1]),
            Self::Select(parts) => write!(f, "(if {} then {} else {})", parts[0], parts[1], parts[2]),
            Self::Entry(list, position) => write!(f, "list of {}[{position}]", list.entries.len()),
        }
    }
}

/// Some things with commas between.
pub fn commas(all: impl IntoIterator<Item = impl Display>) -> String {
    all.into_iter().map(|each| each.to_string()).collect::<Vec<_>>().join(", ")
}

fn list(body: &[Stmt], depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    for stmt in body {
        write!(f, "{:1$}", "", depth * 2)?;
        let [first, second] = stmt.bodies();
        let mut inner = first;
        match stmt {
            Stmt::Set(var, expr) => writeln!(f, "{var} = {expr}")?,
            Stmt::Draw(draw) => {
                let (what, arguments) = match &draw.chance {
                    Chance::Roll(roll) => (format!("roll {:?}", roll.label), commas(&draw.arguments)),
                    Chance::Tables(tables) => (
                        format!("draw from {} rows", commas(tables.iter().map(|table| table.len()))),
                        commas(&draw.arguments),
                    ),
                    Chance::Folded(folded) => {
                        inner = &folded.body;
                        (format!("{} of a fold", commas(&folded.results)), commas(&draw.arguments))
                    }
                };
                writeln!(f, "{} = {what} ({arguments})", commas(&draw.into))?;
            }
            Stmt::Choose(choice) => writeln!(f, "{} = choose ({})", choice.into, commas(stmt.expressions()))?,
            Stmt::If(condition, ..) => writeln!(f, "if {condition}")?,
            Stmt::Block(label, _) => writeln!(f, "block {}", label.0)?,
            Stmt::Leave(label) => writeln!(f, "leave {}", label.0)?,
            Stmt::Loop(repeat) => writeln!(f, "loop {} times", repeat.rounds)?,
            Stmt::Scene(Scene::Step(name), _) => writeln!(f, "step {name}")?,
            Stmt::Scene(Scene::HouseRule { name, .. }, _) => writeln!(f, "rule {name}")?,
            Stmt::Scene(Scene::Attempt, _) => writeln!(f, "attempt")?,
            Stmt::Scene(Scene::Consequence, _) => writeln!(f, "consequence")?,
            Stmt::Scene(Scene::Stretch(stretch), _) => writeln!(f, "stretch, played as {} says", stretch.way)?,
        }
        list(inner, depth + 1, f)?;
        if !second.is_empty() {
            writeln!(f, "{:1$}else", "", depth * 2)?;
            list(second, depth + 1, f)?;
        }
    }
    Ok(())
}

impl Display for Stmt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        list(std::slice::from_ref(self), 0, f)
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        list(&self.body, 0, f)?;
        self.measures.iter().try_for_each(|measure| writeln!(f, "measure {} by {}", measure.value, measure.by))
    }
}
