//! Series: how they end, what they carry and what is said of them.

use crate::support::*;

/// Seven hours of work and exactly four boxes of Stun each time, from a monitor of eleven.
fn steady(series: &str) -> String {
    let rules =
        with_rule(&with_rule(FIREBALL, "instead_of", "resist", "drain = 4"), "after", "enchanting", "potency = d2 - 1");
    format!("{rules}[series]\n{series}")
}

#[test]
fn what_was_made_before_a_collapse_is_kept() {
    assert_answer(&steady("attempts = 5"), "P(attempts == 3 and knocked_out)", 1.0);
    assert_answer(&steady("attempts = 5"), "P(success)", 0.875);
    assert_answer(&steady("attempts = 5"), "P(outcome.knocked_out)", 0.125);
    assert_answer(&steady("attempts = 5\ngoal = 2"), "P(success and knocked_out)", 0.25);
}

#[test]
fn days_give_working_hours_and_a_rest_after_each_day() {
    // Rests follow the second and fourth attempts, and none follows the last.
    assert_answer(&steady("days = 3"), "P(attempts == 5 and hours == 35 and stun == 4)", 1.0);
    assert_answer(&steady("days = 3\nhours_a_day = 7"), "P(attempts == 3 and stun == 4)", 1.0);
    assert_answer(&steady("attempts = 2\nrest_every = 2"), "mean(stun)", 8.0);
    let crystals = "attempt = 'mythmaster/crystal'\ninputs = { enchanting = 9, bonus = 5 }\nseries.days = 2";
    assert_answer(crystals, "mean(attempts)", 4.0);
    assert_answer(
        "attempt = 'asmythe/enchant'\ninputs = { skill_die = 8, charges = 1 }\nseries.days = 20",
        "mean(attempts)",
        2.0,
    );
}

#[test]
fn days_are_refused_where_they_mean_nothing() {
    let ritual = "attempt = 'asmythe/ritual'\ninputs = { skill_die = 8, successes_needed = 3 }\nseries.days = 2";
    assert_says(&error_of(ritual), &["doesn't count its time in"]);
    assert_says(&error_of(&steady("days = 3\ntime_limit = 5")), &["in place of"]);
    assert_says(&error_of(&steady("goal = 2")), &["has no end"]);
}

#[test]
fn a_series_that_only_time_bounds_says_when_it_is_cut_short() {
    let text = custom("hours = 0") + "metrics.hours.role = 'time'\nseries.days = 1";
    assert_answer(&text, "P(unfinished)", 1.0);
}

#[test]
fn stop_when_reads_the_totals_and_what_is_carried() {
    assert_answer(&steady("attempts = 5\nstop_when = 'stun >= 6'"), "P(attempts == 2 and not knocked_out)", 1.0);
    assert_answer(&steady("attempts = 2\nstop_when = 'potency >= 1'"), "mean(attempts)", 1.5);
    assert_says(&error_of(&steady("attempts = 2\nstop_when = 'stunn > 1'")), &["did you mean `stun`?"]);
}

#[test]
fn any_metric_of_the_attempt_can_be_asked_for_as_a_total() {
    assert_answer(&steady("attempts = 2"), "mean(shelf_hours)", 2.0);
    assert_answer(&(custom("x = d6") + "series.attempts = 4"), "mean(x)", 14.0);
}

#[test]
fn a_game_declares_what_stops_a_series() {
    let text =
        custom("spent = d2 == 1; if d2 == 1 { end lost }") + "metrics.spent.stops_series = true\nseries.attempts = 2";
    assert_answer(&text, "mean(attempts)", 1.5);
    assert_answer(&text, "P(outcome.spent)", 0.25 + 0.25 * 0.25);
}

#[test]
fn a_series_with_no_goal_leads_with_its_items_and_tells_its_risks() {
    let folder = Folder::with("a.toml", steady("attempts = 5"));
    assert_says(
        &folder.run("run a.toml --exact").ok(),
        &["Expect 1.5 working items from 5 attempts. At least one: 88%", "Knocked out at all 100%"],
    );
    assert_says(&folder.run("run a.toml --exact --vary series.attempts=1,2").ok(), &["items to expect is 0.5"]);
    assert_says(&folder.run("sensitivity a.toml").ok(), &["Mean successes is 1.5"]);
    folder.write("b.toml", custom("if d2 == 1 { end blown as disaster }") + "series = { attempts = 2, goal = 2 }");
    assert_says(&folder.run("run b.toml --exact").ok(), &["Any disaster 75%"]);
}
