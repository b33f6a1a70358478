//! Best play in loops that have no set end, against fixed rules that are written into the same programs.

use craftodds::{Options, Results};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

/// Lines of a loop. `ASK` stands for a decision, or for the rule that is played in its place.
const LINES: [&str; 10] = [
    "x = d6",
    "x = min(x + d2, 8)",
    "if ASK { x = d4 + 1 } else { x = max(x - 1, 0) }",
    "if ASK { x = min(x + 2, 8); if d4 == 1 { end failed } }",
    "if ASK { break }",
    "if d6 == 1 { break }",
    "if x == 0 and d2 == 1 { end failed }",
    "if ASK { fees += 1; x = max(x, d6) }",
    "fees += 1",
    "while ASK { x = d6; fees += 1 }",
];

const LOOPS: [&str; 5] = [
    "while ASK { BODY }",
    "repeat { BODY } until ASK",
    "repeat { BODY } until x >= 6 and ASK",
    "repeat { BODY } until d3 == 1 or ASK",
    "repeat 2 { while ASK { BODY } }",
];

const RULES: [&str; 7] = ["(x < 0)", "(x >= 0)", "(x < 3)", "(x < 5)", "(x >= 4)", "(x % 2 == 0)", "(d2 == 1)"];

/// With whether each is to be made large.
const AIMS: [(&str, bool); 5] = [
    ("P(success)", true),
    ("mean(prize)", true),
    ("mean(4 * prize - fees)", true),
    ("mean(bill + fees)", false),
    ("mean(prize) / mean(fees + 2)", true),
];

/// Puts something in place of each `ASK` in turn.
fn filled(program: &str, mut answer: impl FnMut(usize) -> String) -> String {
    let mut parts = program.split("ASK");
    let start = parts.next().unwrap().to_owned();
    parts.enumerate().fold(start, |text, (index, part)| text + &answer(index) + part)
}

/// The answer to a question, and the chance of running out of rounds. There is none for what is too big to solve.
fn solved(text: &str, question: &str) -> Option<(f64, f64)> {
    let results = Results::find(&[load(text)], &[question], &Options::exact()).ok()?;
    let odds = results.cells[0].odds.as_ref().ok()?;
    let unfinished = odds.outcome("unfinished").map_or(0.0, |chance| chance.value);
    Some((odds.answers[0].estimate()?.value, unfinished))
}

#[test]
fn no_fixed_rule_beats_best_play() {
    let compared = std::cell::Cell::new(0);
    type Game = (&'static str, Vec<&'static str>, (&'static str, bool), Vec<Vec<&'static str>>);
    let test = |(shape, lines, (aim, is_maximised), rule_sets): Game| {
        let looping = shape.replace("BODY", &lines.join("\n"));
        let program = format!("x = d6; fees = 0\n{looping}\nprize = x; bill = 9 - x\nif x < 4 {{ end failed }}");
        let key = if is_maximised { "maximize" } else { "minimize" };
        let deciding = custom(&filled(&program, |index| format!("choose(\"c{index}\")")));
        let found = solved(&format!("{deciding}play.{key} = '{aim}'"), aim);
        prop_assert!(found.is_some(), "no best play for {aim} in\n{program}");
        let (best, _) = found.unwrap();

        for rules in rule_sets {
            let fixed = filled(&program, |index| rules[index % rules.len()].to_owned());
            // Asking once whether it ends is far quicker than adding up the fees of a rule that never does.
            let Some((_, unfinished)) = solved(&custom(&fixed.replace("fees += 1", "fees = 1")), "P(success)") else {
                continue;
            };
            // A trial that never ends dodges its bill, which best play doesn't count as a way of playing.
            if unfinished > 1e-12 {
                continue;
            }
            let Some((by_rule, _)) = solved(&custom(&fixed), aim) else { continue };
            let lead = if is_maximised { by_rule - best } else { best - by_rule };
            prop_assert!(lead < 1e-8, "{aim} is {best} by best play, and {by_rule} by\n{fixed}");
            compared.set(compared.get() + 1);
        }
        Ok(())
    };
    let lines = prop::collection::vec(select(LINES.to_vec()), 1..4);
    let rule_sets = prop::collection::vec(prop::collection::vec(select(RULES.to_vec()), 3), 6);
    runner(60).run(&(select(LOOPS.to_vec()), lines, select(AIMS.to_vec()), rule_sets), test).unwrap();
    assert!(compared.get() > 150, "only {} rules were compared", compared.get());
}
