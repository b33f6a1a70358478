//! Parses questions, such as `p90(days given success)`, and claims about their answers.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, opt, preceded};
use winnow::token::one_of;

use super::Code;
use super::parse_expression::{Comparison, comparison, expression};
use super::syntax::{Asked, Bound, Claim, Statistic};
use super::tokens::{Input, Parsed, end, expected, keyword, mistake, parse_all, require, start, symbol, take};
use crate::problem::Result;

impl Asked {
    pub fn parse(code: Code) -> Result<Self> {
        Ok(parse_all(&code, |input| question(input, &code))?.0)
    }
}

impl Claim {
    pub fn parse(code: Code) -> Result<Self> {
        let claim = |input: &mut Input| {
            let question = question(input, &code)?;
            Ok(Self { bound: bound(input, question.statistic)?, question })
        };
        Ok(parse_all(&code, claim)?.0)
    }
}

fn decimal(input: &mut Input) -> Parsed<f64> {
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let digits = alt(((digit1, opt((".", digit1))).void(), (".", digit1).void()));
    let number = (opt(one_of(['+', '-'])), digits, opt(exponent)).take().parse_to();
    number.verify(|number: &f64| number.is_finite()).parse_next(input)
}

fn question(input: &mut Input, code: &Code) -> Parsed<Asked> {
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
        return expected(input, "a question", "ask `P(condition)`, `mean(…)`, `median(…)` or a percentile, `p90(…)`");
    };
    require(input, "(")?;
    let value = expression(input)?.into();
    let reads = input.state.reads.as_slice().into();
    let given = keyword(input, "given").then(|| expression(input)).transpose()?.map(Into::into);
    require(input, ")")?;
    Ok(Asked { code: code.clone(), span: at..end(input), statistic, value, given, reads })
}

fn bound(input: &mut Input, statistic: Statistic) -> Parsed<Bound> {
    let at = start(input);
    if keyword(input, "between") {
        let low = amount(input, statistic)?;
        if !keyword(input, "and") {
            return expected(input, "`and`", "write `between 40% and 60%`");
        }
        let high = amount(input, statistic)?;
        if low > high {
            return mistake(at..end(input), "nothing lies between these", "put the lower one first");
        }
        return Ok(Bound::Between(low, high));
    }
    let Some(how) = comparison(input) else {
        return expected(input, "a comparison", "finish the claim: `P(success) >= 40%`, `mean(drain) between 2 and 4`");
    };
    let amount = amount(input, statistic)?;
    Ok(match how {
        Comparison::AtLeast => Bound::AtLeast(amount),
        Comparison::Above => Bound::Above(amount),
        Comparison::AtMost => Bound::AtMost(amount),
        Comparison::Below => Bound::Below(amount),
        Comparison::Equal => Bound::Between(amount, amount),
        Comparison::Unequal => Bound::Not(amount),
    })
}

fn amount(input: &mut Input, statistic: Statistic) -> Parsed<f64> {
    let at = start(input);
    let Some(number) = take(input, decimal) else {
        return expected(input, "a number", "compare with a number or a percentage, such as `3.5` or `40%`");
    };
    let amount = if symbol(input, "%") { number / 100.0 } else { number };
    if statistic == Statistic::Chance && !(0.0..=1.0).contains(&amount) {
        return mistake(
            at..end(input),
            "a chance lies between 0 and 1, or 0% and 100%",
            "write a percentage with `%`: `40%`",
        );
    }
    Ok(amount)
}
