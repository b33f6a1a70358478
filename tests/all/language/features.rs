//! Each feature of the language, against odds worked out by hand or by brute force.

use crate::support::*;

#[track_caller]
fn assert_mean(procedure: &str, expected: f64) {
    assert_answer(&custom(procedure), "mean(x)", expected);
}

#[test]
fn arithmetic_is_on_whole_numbers_and_rounds_down() {
    for (expression, value) in [
        ("2 + 3 * 4 - 1", 13),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("7 / 2", 3),
        ("-7 / 2", -4),
        ("7 / -2", -4),
        ("-7 % 3", 2),
        ("min(3, 1, 2) + max(4, 9) + abs(-5)", 15),
        ("(3 > 2) + (3 >= 4) + (2 == 2) + (2 != 2) + (1 < 2) + (2 <= 1)", 3),
        ("(5 > 0 and 7 > 0) + (0 > 0 or 9 > 0) + (not 3) + (not 1 > 2 and true)", 3),
        ("if 1 > 2 { 5 } else if true { 6 } else { 7 }", 6),
        ("1_000 # a comment", 1000),
    ] {
        assert_mean(&format!("x = {expression}"), value.into());
    }
    // The faces less 4 are -3 to 2, whose halves round down to -2, -1, -1, 0, 0 and 1.
    assert_mean("x = (d6 - 4) / 2", -0.5);
    assert_mean("x = 20; x -= 2; x *= 3; x /= 4; x += 1", 14.0);
}

#[test]
fn dice_are_written_as_players_write_them() {
    for (dice, mean) in [
        ("3d6", 10.5),
        ("D20", 10.5),
        ("d6!", 4.2),
        ("4d6kh3", 15869.0 / 1296.0),
        ("4d6dl1", 15869.0 / 1296.0),
        ("2d20kl1", 7.175),
        ("2d20dh1", 7.175),
        ("d6r1", 4.0),
        ("2d6ro<=2", 25.0 / 3.0),
        ("(d4)d6", 2.5 * 3.5),
        ("d(d2 * 4)", 3.5),
        ("(0 - 2)d6", 0.0),
        ("count(9d6 >= 5)", 3.0),
        ("count(9d6 > 5)", 1.5),
        ("count(6d6 < 3)", 2.0),
        ("count(6d6 == 3)", 1.0),
        ("count(4d6! >= 4)", 2.4),
        ("count(8d10 >= 7, double 10)", 4.0),
        ("count(6d6 >= d2 + 4)", 1.5),
        ("(2d6 >= 4)", 11.0 / 12.0),
        ("d6 != 3", 5.0 / 6.0),
    ] {
        assert_mean(&format!("x = {dice}"), mean);
    }
}

#[test]
fn successes_and_ones_are_read_from_the_same_roll() {
    assert_answer(&custom("hits, ones = count(2d10 >= 7)"), "P(hits == 0 and ones > 0)", 0.11);
}

#[test]
fn each_mention_of_a_die_is_a_roll_and_a_variable_is_not() {
    assert_answer(&custom("x = d6 - d6"), "P(x == 0)", 1.0 / 6.0);
    assert_answer(&custom("y = d6; x = y - y"), "P(x == 0)", 1.0);
}

#[test]
fn branches_and_loops_run_as_written() {
    assert_mean("y = d6; if y == 1 { x = 12 } else if y <= 3 { x = 6 } else { x = 2 }", 5.0);
    assert_mean("repeat { x += 1 } until d4 == 1", 4.0);
    assert_mean("while d4 != 1 { x += 1 }", 3.0);
    assert_mean("repeat 5 { x += d2 }", 7.5);
    assert_mean("repeat d4 - 2 { x += 4 }", 3.0);
    assert_mean("repeat 2 { x += 1 } until d2 == 1", 1.5);
    assert_mean("repeat 3 { repeat 4 { x += 1 } }", 12.0);
    assert_mean("repeat 10000 { x += 1 }", 10000.0);
}

#[test]
fn an_ending_skips_the_rest_and_has_a_kind() {
    let text = custom("y = d4; if y == 1 { end boom as disaster } if y == 2 { end dud } x = 8");
    assert_answer(&text, "P(disaster) ", 0.25);
    assert_answer(&text, "P(failure and dud and outcome == \"dud\")", 0.25);
    assert_answer(&text, "mean(x)", 4.0);
    assert_answer(&format!("{text}[outcomes]\ndud = 'flawed'"), "P(flawed)", 0.25);
}

#[test]
fn a_metric_and_an_outcome_may_share_a_name() {
    let text = custom("burnt = d4; if burnt == 4 { end burnt }");
    assert_answer(&text, "mean(burnt)", 2.5);
    assert_answer(&text, "P(outcome.burnt)", 0.25);
}

#[test]
fn inputs_can_be_numbers_dice_flags_and_words() {
    let inputs = "[inputs]\nn = 2\nsides = 'd8'\nlucky = 'yes'\nmetal = 'Cold Iron'";
    assert_answer(&(custom("x = (n)d(sides) + lucky; if metal == 'cold iron' { x += 10 }") + inputs), "mean(x)", 20.0);
}

#[test]
fn questions_take_medians_and_percentiles() {
    let text = custom("x = d20");
    for (question, answer) in
        [("p92(x)", 19.0), ("median(x given x > 5)", 13.0), ("P(x > 15 given x > 10)", 0.5), ("mean(x * x)", 143.5)]
    {
        assert_answer(&text, question, answer);
    }
    // The ten lowest faces' chances sum to a hair under a half.
    assert_eq!(exact(&text).metric("x").unwrap().all.percentile(0.5).unwrap().value, 10.0);
}

#[test]
fn a_guarded_division_never_faults() {
    assert_mean("y = d3 - 1; if y != 0 { x = 6 / y }", 3.0);
    assert_mean("y = d3 - 1; x = if y == 0 { 0 } else { 6 / y }", 3.0);
    assert_mean("y = d3 - 1; x = y != 0 and 6 / y == 3", 1.0 / 3.0);
    assert_mean("y = d3 - 1; if y == 0 { end zero } x = 6 / y", 3.0);
    assert_answer(&custom("y = d3 - 1"), "mean(6 / y given y > 0)", 4.5);
    assert_mean("y = 4; repeat { x += 12 / y; y -= d2 } until y <= 0", 3.0 + 4.0 / 2.0 + 6.0 * 0.75 + 12.0 * 0.625);
}

#[test]
fn faults_name_the_rule_and_the_place() {
    assert_says(&error_of(&custom("y = d3 - 1\nx = 6 / y")), &["division by zero", "scenario:4:5"]);
    assert_says(&error_of(&custom("x = d6; repeat 40 { x *= 2 }")), &["overflows", "scenario:3:21"]);
    let unread = "attempt = 'custom'\nprocedure = 'x = d2; y = 6 / (x - 1)'\nmetrics = { x = 'points' }";
    assert_says(&error_of(unread), &["division by zero"]);
    let rule =
        format!("{FIREBALL}[[house_rule]]\nname = 'Huge'\nafter = 'enchanting'\ndo = 'cost = potency * 2000000000'");
    assert_says(&error_of(&rule), &["house rule \"Huge\"", "overflows"]);
}

#[test]
fn slips_are_found_before_anything_runs() {
    for (procedure, words) in [
        ("progress = 1\nx = progres", ["nothing sets `progres`", "did you mean `progress`?", "scenario:4:5"]),
        ("if x = 1 { }", ["found `=`", "compare with `==`", "scenario:3:6"]),
        ("x = 1.5", ["whole numbers", "it can multiply", "scenario:3:5"]),
        ("x = mx(1, 2)", ["no function `mx`", "did you mean `max`?", "scenario:3:5"]),
        ("if true { x = 1", ["never closed", "add a `}`", "scenario:3:9"]),
        ("repaet { x = 1 }", ["expected `=`", "did you mean `repeat`?", "scenario:3:1"]),
        ("if false { x = d1! }", ["for ever", "leave a face", "scenario:3:16"]),
        ("x = 8d10 >= 7", ["or compare their sum", "count(8d10 >= 7)", "scenario:3:5"]),
        ("n = 2; x = n d6", ["after `d6`", "`(skill)d6`", "scenario:3:14"]),
        ("end sucess", ["no outcome `sucess`", "did you mean `success`?", "scenario:3:5"]),
    ] {
        assert_says(&error_of(&custom(procedure)), &words);
    }
}

#[test]
fn a_place_is_found_through_escapes() {
    assert_says(&error_of("attempt = \"custom\"\nprocedure = \"x = 1\\n\\u0079 = zz\""), &["scenario:2:30"]);
}

#[test]
fn the_shrinking_test_reaches_ten_hits_as_often_as_34_dice_do() {
    let text = std::fs::read_to_string(in_project("scenarios/custom/shrinking-test.toml")).unwrap();
    assert_answer(&text, "P(success)", (10..=34).map(|count| hits(34, 1.0 / 3.0, count)).sum());
    assert_close(exact(&text).success().value, 0.74359, 5e-6);
}
