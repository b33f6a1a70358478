//! Parses questions, such as `p90(days given success)`, and claims about their answers.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, opt, preceded};
use winnow::token::one_of;

use super::expression::{Comparison, additive, comparison, count_term, expression};
use super::product::multiplicative;
use super::tokens::{
    Input, LEVEL, Parsed, deeper, end, expected, keyword, mistake, parse_all, require, start, symbol, take,
};
use crate::language::Code;
use crate::language::syntax::{Arithmetic, Asked, Bound, Claim, Combination, Part, Statistic};
use crate::problem::Result;
use crate::program::Op;

const QUESTIONS: &str = "ask `P(condition)`, `mean(…)`, `median(…)` or a percentile, `p90(…)`";

impl Asked {
    pub fn parse(code: Code) -> Result<Self> {
        let question = |input: &mut Input| {
            let (at, mut parts) = (start(input), Vec::new());
            let combination = sum(input, &mut parts)?;
            Self::new(input, &code, code.text()[at..end(input)].to_owned(), parts, combination)
        };
        Ok(parse_all(&code, question)?.0)
    }

    fn new(input: &Input, code: &Code, text: String, parts: Vec<Part>, combination: Combination) -> Parsed<Self> {
        if parts.is_empty() {
            return mistake(0..end(input), "there is no question here", QUESTIONS);
        }

        let reads = input.state.mentions.reads.as_slice().into();
        Ok(Self { code: code.clone(), text, parts: parts.into(), combination, reads, better: None })
    }
}

impl Claim {
    pub fn parse(code: Code) -> Result<Self> {
        Ok(parse_all(&code, |input| claim(input, &code))?.0)
    }
}

fn decimal(input: &mut Input) -> Parsed<f64> {
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let digits = alt(((digit1, opt((".", digit1))).void(), (".", digit1).void()));
    let number = (opt(one_of(['+', '-'])), digits, opt(exponent)).take().parse_to();
    number.verify(|number: &f64| number.is_finite()).parse_next(input)
}

fn sum(input: &mut Input, parts: &mut Vec<Part>) -> Parsed<Combination> {
    let mut whole = product(input, parts)?;
    while let Some(op) = take(input, additive) {
        let how = if op == Op::Add { Arithmetic::Add } else { Arithmetic::Subtract };
        whole = Combination::of(how, whole, product(input, parts)?);
    }
    Ok(whole)
}

fn product(input: &mut Input, parts: &mut Vec<Part>) -> Parsed<Combination> {
    let at = start(input);
    let mut whole = factor(input, parts)?;
    while let Some(op) = take(input, multiplicative.verify(|op| *op != Op::Rem)) {
        let (how, next) =
            (if op == Op::Mul { Arithmetic::Multiply } else { Arithmetic::Divide }, factor(input, parts)?);
        if how == Arithmetic::Divide && next == Combination::Number(0.0) {
            return mistake(at..end(input), "division by zero", "divide by another number");
        }
        whole = Combination::of(how, whole, next);
    }
    Ok(whole)
}

fn factor(input: &mut Input, parts: &mut Vec<Part>) -> Parsed<Combination> {
    count_term(input)?;
    if let Some(number) = take(input, decimal) {
        return Ok(Combination::Number(if symbol(input, "%") { number / 100.0 } else { number }));
    }
    if let Some(op) = take(input, additive) {
        let sign = Combination::Number(if op == Op::Add { 1.0 } else { -1.0 });
        return Ok(Combination::of(Arithmetic::Multiply, sign, deeper(input, LEVEL, |input| factor(input, parts))?));
    }
    if symbol(input, "(") {
        let inner = deeper(input, LEVEL, |input| sum(input, parts))?;
        return require(input, ")").map(|()| inner);
    }
    parts.push(part(input)?);
    Ok(Combination::Part(parts.len() - 1))
}

fn part(input: &mut Input) -> Parsed<Part> {
    let at = start(input);
    let statistic = if keyword(input, "p") {
        Statistic::Chance
    } else if keyword(input, "mean") {
        Statistic::Mean
    } else if keyword(input, "median") {
        Statistic::Percentile(0.5)
    } else if let Some(percent) = take(input, preceded(Caseless("p"), decimal)) {
        if percent <= 0.0 || percent >= 100.0 {
            return mistake(at..end(input), "a percentile lies between 0 and 100", "use one such as `p10` or `p99.9`");
        }
        Statistic::Percentile(percent / 100.0)
    } else {
        return expected(input, "a question", QUESTIONS);
    };
    require(input, "(")?;
    input.state.is_in_mean = statistic == Statistic::Mean;
    let value = expression(input)?;
    input.state.is_in_mean = false;
    let given = keyword(input, "given").then(|| expression(input)).transpose()?;
    require(input, ")").map(|()| Part { statistic, value, given })
}

fn claim(input: &mut Input, code: &Code) -> Parsed<Claim> {
    let (at, mut parts) = (start(input), Vec::new());
    let mut combination = sum(input, &mut parts)?;
    let mut text = code.text()[at..end(input)].to_owned();
    let is_chance = matches!(combination, Combination::Part(0)) && parts[0].statistic == Statistic::Chance;
    let bound = if keyword(input, "between") {
        between(input, is_chance)?
    } else {
        let Some(how) = comparison(input) else {
            let remedy = "finish the claim: `P(success) >= 40%`, `mean(drain) between 2 and 4`";
            return expected(input, "a comparison", remedy);
        };
        let at = start(input);
        let amount = match sum(input, &mut parts)? {
            Combination::Number(amount) => possible(amount, is_chance, at..end(input))?,
            other => {
                text = format!("{text} against {}", &code.text()[at..end(input)]);
                combination = Combination::of(Arithmetic::Against, combination, other);
                0.0
            }
        };
        match how {
            Comparison::AtLeast => Bound::AtLeast(amount),
            Comparison::Above => Bound::Above(amount),
            Comparison::AtMost => Bound::AtMost(amount),
            Comparison::Below => Bound::Below(amount),
            Comparison::Equal => Bound::Between(amount, amount),
            Comparison::Unequal => Bound::Not(amount),
        }
    };
    Ok(Claim { question: Asked::new(input, code, text, parts, combination)?, bound })
}

fn between(input: &mut Input, is_chance: bool) -> Parsed<Bound> {
    let amount = |input: &mut Input| {
        let at = start(input);
        match sum(input, &mut Vec::new())? {
            Combination::Number(amount) => possible(amount, is_chance, at..end(input)),
            _ => mistake(at..end(input), "`between` takes two numbers", "make two claims, with `>=` and `<=`"),
        }
    };
    let (at, low) = (start(input), amount(input)?);
    if !keyword(input, "and") {
        return expected(input, "`and`", "write `between 40% and 60%`");
    }
    match amount(input)? {
        high if low > high => mistake(at..end(input), "nothing lies between these", "put the lower one first"),
        high => Ok(Bound::Between(low, high)),
    }
}

fn possible(amount: f64, is_chance: bool, span: std::ops::Range<usize>) -> Parsed<f64> {
    if is_chance && !(0.0..=1.0).contains(&amount) {
        return mistake(span, "a chance lies between 0 and 1, or 0% and 100%", "write a percentage with `%`: `40%`");
    }
    Ok(amount)
}
