//! Parses what follows the sides of dice: `!`, `kh3`, `ro<=2`, `min2`, `cs>=7` and the other tools' names for them.

use winnow::ascii::Caseless;

use super::expression::{Comparison, tight_comparison, tight_number};
use super::hints;
use super::tokens::{Input, Parsed, Wanted, adjoining, end, expected, is_letter, mistake, rest, rest_of_line, typed};
use crate::dice::{Added, Dice, Explosion, Faces, Hits, Keep, Modifier};
use crate::language::syntax::{Span, Term, UNSAID_ADDITIONS};
use crate::limits;
use crate::program::Op;

const MODIFIERS: &str = "after the sides come such as `!`, `kh3`, `dl1`, `ro1`, `min2` and `cs>=7`";

#[derive(Clone, Copy)]
enum Mark {
    Explode {
        once: bool,
        added: Added,
        penetrates: bool,
    },
    Keep {
        highest: bool,
        drops: bool,
    },
    Reroll {
        once: bool,
    },
    Floor,
    Ceiling,
    Count,
    /// It changes no result.
    Sort,
}

const EXPLODE: Mark = Mark::Explode { once: false, added: Added::Unsaid, penetrates: false };
const EXPLODE_ONCE: Mark = Mark::Explode { once: true, added: Added::Unsaid, penetrates: false };
const DROP_LOWEST: Mark = Mark::Keep { highest: false, drops: true };
const DROP_HIGHEST: Mark = Mark::Keep { highest: true, drops: true };

/// Each comes before any that it starts with.
const MARKS: [(&str, Mark); 31] = [
    ("!!p", Mark::Explode { once: false, added: Added::Compounded, penetrates: true }),
    ("!!o", Mark::Explode { once: true, added: Added::Compounded, penetrates: false }),
    ("!!", Mark::Explode { once: false, added: Added::Compounded, penetrates: false }),
    ("!sp", Mark::Explode { once: false, added: Added::Separate, penetrates: true }),
    ("!so", Mark::Explode { once: true, added: Added::Separate, penetrates: false }),
    ("!s", Mark::Explode { once: false, added: Added::Separate, penetrates: false }),
    ("!p", Mark::Explode { once: false, added: Added::Unsaid, penetrates: true }),
    ("!o", EXPLODE_ONCE),
    ("!", EXPLODE),
    ("xo", EXPLODE_ONCE),
    ("x", EXPLODE),
    ("e", EXPLODE),
    ("kl", Mark::Keep { highest: false, drops: false }),
    ("kh", Mark::Keep { highest: true, drops: false }),
    ("k", Mark::Keep { highest: true, drops: false }),
    ("dh", DROP_HIGHEST),
    ("dl", DROP_LOWEST),
    ("d", DROP_LOWEST),
    ("ph", DROP_HIGHEST),
    ("pl", DROP_LOWEST),
    ("ro", Mark::Reroll { once: true }),
    ("rr", Mark::Reroll { once: false }),
    ("r", Mark::Reroll { once: false }),
    ("min", Mark::Floor),
    ("mi", Mark::Floor),
    ("max", Mark::Ceiling),
    ("ma", Mark::Ceiling),
    ("cs", Mark::Count),
    ("sa", Mark::Sort),
    ("sd", Mark::Sort),
    ("s", Mark::Sort),
];

/// Reads all the modifiers of dice that start at `first`. If they explode without saying what the added throws are,
/// gives the ways to say so.
pub fn modifiers(input: &mut Input, dice: &mut Dice<Term>, first: usize) -> Parsed<Option<String>> {
    let mut exploding_mark = None;
    read_modifiers(input, dice, first, &mut exploding_mark)?;
    let unsaid = dice.explosion().filter(|explosion| explosion.added == Added::Unsaid);
    let Some((explosion, mark)) = unsaid.zip(exploding_mark) else { return Ok(None) };
    let before = typed(input, &(first..mark.start));
    let after = typed(input, &(mark.end..end(input)));
    let kind = match explosion {
        Explosion { once: true, .. } => "o",
        Explosion { penetrates: true, .. } => "p",
        _ => "",
    };
    let rewrites = format!(
        "write `{before}!s{kind}{after}` for dice that stand alone, or `{before}!!{kind}{after}` to add them on"
    );
    let mut from_the_explosion = dice.modifiers.iter().skip_while(|modifier| !matches!(modifier, Modifier::Explode(_)));
    if from_the_explosion.any(Modifier::keeps) {
        return mistake(first..end(input), UNSAID_ADDITIONS, rewrites);
    }
    Ok(Some(rewrites))
}

/// The mark that comes next, which is consumed.
fn next_mark(input: &mut Input) -> Option<(&'static str, Mark)> {
    // In `d6!sa` and `d6!sd` the `s` sorts. In `4d6!sd1` it doesn't, since nothing could follow a sort in that way.
    let line = rest_of_line(input).to_lowercase();
    let drops = line.strip_prefix("!sd").is_some_and(|after| after.starts_with(|next| "lh(0123456789".contains(next)));
    let sorts = line.starts_with("!sa") || line.starts_with("!sd") && !drops;
    let mut marks = MARKS.into_iter().filter(|(name, _)| !(sorts && *name == "!s"));
    marks.find(|(name, _)| adjoining(input, Caseless(*name)).is_some())
}

fn read_modifiers(
    input: &mut Input,
    dice: &mut Dice<Term>,
    first: usize,
    exploding_mark: &mut Option<Span>,
) -> Parsed<()> {
    loop {
        let (at, line) = (end(input), rest(input));
        let letters = line.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default();
        if let Some(hint) = hints::for_modifier(&letters.to_lowercase()) {
            return mistake(at..at + letters.len(), format!("there is no modifier `{letters}`"), hint);
        }
        if line.starts_with("!=") && !line.starts_with("!==") && is_inequality(input, first)? {
            return Ok(());
        }
        let Some((name, mark)) = next_mark(input) else {
            return if line.starts_with(is_letter) {
                expected(input, "the end of the dice", MODIFIERS)
            } else {
                Ok(())
            };
        };
        if dice.hits.is_some() && !matches!(mark, Mark::Sort) {
            return mistake(at..end(input), "these dice have already been counted", "put `cs` last");
        }
        let modifier = match mark {
            Mark::Explode { once, added, penetrates } => {
                *exploding_mark = Some(at..end(input));
                let on = exploding_faces(input, name, dice, first..at)?;
                Modifier::Explode(Explosion { on, once, added, penetrates })
            }
            Mark::Keep { highest, drops } => {
                Modifier::Keep(Keep { count: kept(input, name, dice, first..at)?, highest, drops })
            }
            Mark::Reroll { once } => {
                let ones = || Faces { low: Term::number(1, &(at..at)), high: Term::number(1, &(at..at)) };
                Modifier::Reroll { faces: tight_faces(input)?.unwrap_or_else(ones), once }
            }
            Mark::Floor => Modifier::AtLeast(number(input)?),
            Mark::Ceiling => Modifier::AtMost(number(input)?),
            Mark::Count => {
                let Some(faces) = tight_faces(input)? else {
                    return expected(input, "a comparison", "write `8d10cs>=7`");
                };
                dice.hits = Some(Hits { faces, doubled: None });
                continue;
            }
            Mark::Sort => continue,
        };
        if dice.modifiers.len() >= limits::MODIFIERS {
            let message = format!("this is past the limit of {} modifiers", limits::MODIFIERS);
            return mistake(at..end(input), message, "use fewer");
        }
        if let Some(reason) = clash(&dice.modifiers, &modifier) {
            return mistake(
                at..end(input),
                reason,
                "put the modifiers in another order, or roll the dice one at a time",
            );
        }
        dice.modifiers.push(modifier);
    }
}

/// Why a modifier can't follow these.
fn clash(earlier: &[Modifier<Term>], next: &Modifier<Term>) -> Option<&'static str> {
    let explosion = earlier.iter().position(|modifier| matches!(modifier, Modifier::Explode(_)));
    let keep = earlier.iter().position(Modifier::keeps);
    let is_summed = |at: usize| {
        keep > Some(at)
            || matches!(
                earlier[at],
                Modifier::Explode(Explosion { added: Added::Compounded, .. } | Explosion { penetrates: true, .. })
            )
    };
    let stands_alone = |at: usize| matches!(earlier[at], Modifier::Explode(Explosion { added: Added::Separate, .. }));
    match next {
        Modifier::Explode(_) if explosion.is_some() => Some("these dice already have such a modifier"),
        Modifier::Keep(_) if keep.is_some() && !earlier[earlier.len() - 1].keeps() => {
            Some("dice are kept or dropped all at one point")
        }
        Modifier::Keep(_) if keep > explosion && explosion.is_some_and(stands_alone) => {
            Some("among dice that stand alone, there can be one keep or one drop")
        }
        Modifier::Keep(_) => None,
        _ => explosion.is_some_and(is_summed).then_some("by now a die's throws are one value, which is no face"),
    }
}

/// Whether the comparison that comes next is the one that a condition or a count needs, as no other follows it.
fn is_the_test(input: &Input) -> bool {
    let line = rest_of_line(input).trim_start_matches(['!', '<', '>', '=', '≥', '≤']).to_lowercase();
    let (wanted, mut depth) = (input.state.wanted, 0);
    for (at, letter) in line.char_indices() {
        let starts = |word: &str| {
            !line[..at].ends_with(is_letter)
                && line[at..].strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_letter))
        };
        match letter {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            ')' if wanted == Wanted::Condition => {}
            ')' | ',' | ';' | '{' | '}' | '#' => break,
            _ if line[at..].starts_with("//") => break,
            _ if starts("and") || starts("or") => return true,
            '<' | '>' | '≥' | '≤' | '≠' => return false,
            '=' | '!' if line[at + 1..].starts_with('=') => return false,
            _ => {}
        }
    }
    wanted != Wanted::Value
}

/// In `if d6!=3` the mark belongs to the comparison. As a value it could as well be dice that explode on 3.
fn is_inequality(input: &Input, first: usize) -> Parsed<bool> {
    let (at, after) = (end(input), &rest(input)[2..]);
    let face: String = after.chars().take_while(char::is_ascii_digit).collect();
    match input.state.wanted {
        _ if is_the_test(input) || face.is_empty() => Ok(true),
        Wanted::Value => {
            let dice = typed(input, &(first..at));
            let remedy = format!("write `{dice}!{face}` to explode, or `sum({dice}) != {face}` to compare");
            mistake(
                at..at + 2 + face.len(),
                format!("this could explode on {face}, or test for any total but {face}"),
                remedy,
            )
        }
        _ => Ok(false),
    }
}

fn exploding_faces(input: &mut Input, mark: &str, dice: &Dice<Term>, before: Span) -> Parsed<Option<Faces<Term>>> {
    if rest(input).starts_with(['<', '>', '=', '≥', '≤']) && is_the_test(input) {
        return Ok(None);
    }
    let (at, is_bare) = (end(input), rest(input).starts_with(|next: char| next.is_ascii_digit() || next == '('));
    let Some(faces) = tight_faces(input)? else { return Ok(None) };
    let (plain, which) = (typed(input, &before), typed(input, &(at..end(input))));
    if mark == "x" && is_bare {
        let remedy = format!("write `{plain} * {which}` to multiply, or `{plain}!{which}` to explode");
        return mistake(before.start..end(input), "this could multiply the dice, or make them explode", remedy);
    }
    let is_too_high = faces.low.literal().zip(dice.sides.literal()).is_some_and(|(low, sides)| low > sides);
    if is_too_high && dice.faces.is_none() {
        let remedy = format!("to compare the total, write `sum({plain}{mark}) {which}`");
        return mistake(before.start..end(input), "these dice have no such face to explode on", remedy);
    }
    Ok(Some(faces))
}

/// How many dice are kept or dropped.
fn kept(input: &mut Input, mark: &str, dice: &Dice<Term>, before: Span) -> Parsed<Term> {
    if mark.len() == 1 && rest(input).starts_with(['<', '>']) {
        let remedy = "write `kh1` and a comparison to test the best die, or `count(4d6 > 3)` to count faces";
        return mistake(
            before.start..end(input) + 1,
            "this could keep one die and compare it, or keep some faces",
            remedy,
        );
    }
    let count = tight_number(input)?.unwrap_or_else(|| Term::number(1, &(before.end..before.end)));
    if mark == "d" && dice.count.literal().zip(count.literal()).is_some_and(|(dice, dropped)| dropped >= dice) {
        let remedy = format!(
            "to roll as many dice as these show, write `({}){}`",
            typed(input, &before),
            typed(input, &(before.end..end(input)))
        );
        return mistake(before.start..end(input), "this would drop every die", remedy);
    }
    Ok(count)
}

pub fn number(input: &mut Input) -> Parsed<Term> {
    match tight_number(input)? {
        Some(term) => Ok(term),
        None => expected(input, "a number", "put anything but digits in brackets: `(skill)d(sides)`"),
    }
}

/// `1`, `=1` or `<=2`, with no spaces.
fn tight_faces(input: &mut Input) -> Parsed<Option<Faces<Term>>> {
    let at = end(input);
    let (how, face) = match tight_comparison(input).or_else(|| adjoining(input, "=").map(|_| Comparison::Equal)) {
        Some(how) => (how, Some(number(input)?)),
        None => (Comparison::Equal, tight_number(input)?),
    };
    face.map(|face| faces(how, face, at..end(input))).transpose()
}

/// The numbers that meet a comparison.
pub fn faces(how: Comparison, face: Term, span: Span) -> Parsed<Faces<Term>> {
    let number = |value| Term::number(value, &span);
    let beside = |op: Op, face: Term| match face.literal().and_then(|face| op.checked(face, 1).ok()) {
        Some(next) => number(next),
        None => Term::binary(op, face, number(1)),
    };
    let (low, high) = match how {
        Comparison::AtLeast => (face, number(i32::MAX)),
        Comparison::Above => (beside(Op::Add, face), number(i32::MAX)),
        Comparison::AtMost => (number(i32::MIN), face),
        Comparison::Below => (number(i32::MIN), beside(Op::Sub, face)),
        Comparison::Equal if face.rolls() => {
            return mistake(face.span, "dice can't be used here", "roll them into a variable first");
        }
        Comparison::Equal => (face.clone(), face),
        Comparison::Unequal => return mistake(span, "faces can't be picked with `!=`", "use `==`, `>=` or `<=`"),
    };
    Ok(Faces { low, high })
}
