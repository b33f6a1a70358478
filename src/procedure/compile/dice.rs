//! Compiles rolls, groups of dice, and the throwing and reading of kept rolls.

use super::{Compiler, Powers};
use crate::dice::{Dice, Hits, Modifier, Part};
use crate::language::syntax::{Group, Name, Read, Roll, Source, Span, Term, UNSAID_ADDITIONS};
use crate::problem::Result;
use crate::procedure::Binding;
use crate::procedure::build::Handful;
use crate::program::{Cause, Draw, Expr, Op, Operand, Stmt, Var};

impl Hits<Expr> {
    /// The successes that a face is worth.
    pub(in crate::procedure) fn worth_of(&self, face: &Expr) -> Expr {
        let is_hit = face.clone().lies_within(self.faces.low.clone(), self.faces.high.clone());
        match &self.doubled {
            Some(doubled) => is_hit.pick(face.clone().lies_within(doubled.low.clone(), doubled.high.clone()) + 1, 0),
            None => is_hit,
        }
    }
}

impl Compiler<'_, '_> {
    fn require_dice(&self, span: &Span) -> Result<()> {
        match self.at.powers {
            Powers::Play(_) => Ok(()),
            _ => self.refuse(span, "dice can't be rolled here", "roll or read them in a house rule or the procedure"),
        }
    }

    fn handful(&mut self, roll: &Roll) -> Result<Handful> {
        self.require_dice(&roll.span)?;
        let mut terms = Vec::new();
        let positions = roll.dice.map(|term| {
            terms.push(term.clone());
            terms.len() - 1
        });
        let numbers = self.counted(&roll.span, 10, |this| this.values_in_order(&terms))?;
        let dice = positions.map(|&at| numbers[at].clone());
        let site = self.site(&roll.span);
        // Dice that are written out in full are refused at once, whether or not a trial would reach them.
        if let Ok(Err(error)) = dice.try_map(|number| number.constant().ok_or(())).map(Dice::checked) {
            return Err(self.b.procedure.explain(&Cause::Dice(error).at(site)).into());
        }
        self.refuse_unreachable_target(roll, &dice)?;
        let label = roll.label.clone().unwrap_or_else(|| self.typed(&roll.span).to_owned());
        let if_ranked =
            roll.if_ranked.as_ref().map(|rewrites| self.at.code.problem(&roll.span, UNSAID_ADDITIONS).remedy(rewrites));
        Ok(Handful { dice, site, label, if_ranked })
    }

    /// A count looks at single faces, so a target above them all means that a sum was wanted.
    fn refuse_unreachable_target(&self, roll: &Roll, dice: &Dice<Expr>) -> Result<()> {
        let top = dice.faces.as_ref().and_then(|faces| faces.last().copied()).or(dice.sides.constant());
        let Some((top, target)) = top.zip(dice.hits.as_ref().and_then(|hits| hits.faces.low.constant())) else {
            return Ok(());
        };
        let is_written_out =
            roll.dice.sides.literal().and(roll.dice.hits.as_ref().and_then(|hits| hits.faces.low.literal())).is_some();
        let remedy = match dice.explosion() {
            _ if target <= top || dice.modifiers.iter().any(|modifier| matches!(modifier, Modifier::AtLeast(_))) => {
                return Ok(());
            }
            Some(_) if !dice.compounds() => "to add each die's throws up before counting, write `!!`".to_owned(),
            None if is_written_out => {
                format!("to compare the total, write `sum({}) >= {target}`", self.typed(&roll.span))
            }
            _ => return Ok(()),
        };
        self.refuse(&roll.span, format!("no face reaches {target}, so this count is always 0"), remedy)
    }

    pub fn roll(&mut self, roll: &Roll, reads: &[(Part, Var)]) -> Result<()> {
        let Handful { dice, site, label, .. } = self.handful(roll)?;
        self.b.push(Stmt::Draw(Box::new(Draw::roll(label.into(), &dice, reads, site))));
        Ok(())
    }

    pub fn total(&mut self, roll: &Roll) -> Result<Expr> {
        let total = self.b.procedure.variable(None);
        self.roll(roll, &[(Part::Total, total)]).map(|()| total.into())
    }

    pub fn group(&mut self, group: &Group, span: &Span) -> Result<Expr> {
        self.require_dice(span)?;
        let count = group.members.len();
        let mut kept = group.keeps.iter().fold(0..count, |ranks, keep| keep.leaves(ranks));
        // Members are ranked from whichever end the kept ones are nearer, and only as far as the last of those.
        let (mut first, mut second) = (Op::Max, Op::Min);
        if count - kept.start < kept.end {
            (first, second, kept) = (second, first, count - kept.end..count - kept.start);
        }
        let mut ranked: Vec<Expr> = Vec::new();
        for member in &group.members {
            let mut next = self.value(member).map(|value| self.held(value))?;
            for place in ranked.iter_mut().filter(|_| kept.len() < count) {
                let [ahead, behind] = [first, second].map(|op| self.operation(op, place.clone(), next.clone(), span));
                (*place, next) = self.counted(span, 20, |this| Ok((this.held(ahead), this.held(behind))))?;
            }
            ranked.push(next);
            ranked.truncate(kept.end);
        }
        let hits = group
            .hits
            .as_ref()
            .map(|hits| hits.try_map(&mut |term| self.value(term).map(|value| self.held(value))))
            .transpose()?;
        let scores =
            ranked[kept].iter().map(|member| hits.as_ref().map_or(member.clone(), |hits| hits.worth_of(member)));
        Ok(scores.fold(0.into(), |total, score| self.operation(Op::Add, total, score, span)))
    }

    fn pool_named(&self, name: &Name) -> Option<usize> {
        if let Some(Binding::Pool(pool)) = self.meaning(&name.text) { Some(*pool) } else { None }
    }

    fn throw(&mut self, pool: usize, rolls: &[Roll]) -> Result<()> {
        let handfuls = rolls.iter().map(|roll| self.handful(roll)).collect::<Result<_>>()?;
        self.b.throw_pool(pool, handfuls);
        Ok(())
    }

    /// `name = pool(…)`.
    pub fn keep(&mut self, name: &Name, rolls: &[Roll]) -> Result<()> {
        match self.pool_named(name) {
            Some(pool) => self.throw(pool, rolls),
            None => self.refuse(
                &name.span,
                format!("`{}` is already a number", name.text),
                "give the kept roll a name of its own",
            ),
        }
    }

    pub fn read(&mut self, source: &Source, read: &Read<Term>, span: &Span) -> Result<Expr> {
        self.require_dice(span)?;
        // The target comes first, so that fresh dice are thrown knowing it.
        let wanted = match read {
            Read::Sum => Read::Sum,
            Read::Highest => Read::Highest,
            Read::Lowest => Read::Lowest,
            Read::Count(hits) => Read::Count(hits.try_map(&mut |term| self.value(term))?),
        };
        let pool = match source {
            Source::Pool(name) if let Some(pool) = self.pool_named(name) => pool,
            Source::Pool(name) if name.text == "df" && wanted == Read::Sum => return self.name(&name.text, &name.span),
            Source::Pool(Name { text, span }) => {
                self.name(text, span)?;
                return self.refuse(
                    span,
                    format!("`{text}` is a number, not a kept roll"),
                    format!("keep the dice with `{text} = pool(4d6)`"),
                );
            }
            Source::Fresh(rolls) => {
                let pool = self.b.new_pool();
                self.throw(pool, rolls).map(|()| pool)?
            }
        };
        let problem = self.at.code.problem(span, "");
        self.counted(span, 10, |this| Ok(this.b.read_pool(pool, wanted, problem).into()))
    }
}
