//! Long loops whose totals the solver carries beside its states, held to closed forms.

use crate::support::*;

#[track_caller]
fn assert_distribution(text: &str, metric: &str, expected: impl Iterator<Item = (i32, f64)>) {
    let odds = exact(text);
    let found: std::collections::HashMap<i32, f64> =
        odds.metric(metric).unwrap().all.chances().map(|(value, chance)| (value, chance.value)).collect();
    let mut total = 0.0;
    for (value, chance) in expected {
        assert_close(found.get(&value).copied().unwrap_or(0.0), chance, 1e-13);
        total += chance;
    }
    assert_close(total, 1.0, 1e-9);
}

#[test]
fn a_total_is_binomial_whatever_its_start_step_and_direction() {
    for (start, step) in [(0, 1), (7, 250), (1_000, -3), (-5, 1_000_000)] {
        let text = custom(&format!("x = {start}; repeat 300 {{ if d3 == 1 {{ x += {step} }} }}; y = 2 * x"));
        let expected = |times: i32| (0..=300).map(move |k| (times * (start + step * k), hits(300, 1.0 / 3.0, k)));
        assert_distribution(&text, "x", expected(1));
        assert_distribution(&text, "y", expected(2));
    }
}

#[test]
fn a_total_whose_values_lie_far_apart_is_still_solved() {
    let text = custom("repeat 150 { n += 1; x += d2 - 1; if n > 140 and d2 == 1 { x += 10000001 } }");
    let far =
        |far: i32| (0..=150).map(move |near| (far * 10_000_001 + near, hits(10, 0.5, far) * hits(150, 0.5, near)));
    assert_distribution(&text, "x", (0..=10).flat_map(far));
}

#[test]
fn a_total_that_falls_apart_within_one_round_is_still_solved() {
    // Steps of 200 are carried densely, until the last round moves half of each state's weight by 1.
    let text = custom(
        "repeat 3 { n += 1; x += 200 * d30; s += d1000 * (n == 3); if n == 3 and s >= 0 { x += d2 } }\ny = x + s",
    );
    let y = exact(&text).metric("y").unwrap().all.mean().unwrap();
    assert_close(y.value, 3.0 * 200.0 * 15.5 + 1.5 + 500.5, 1e-7);
}

#[test]
fn a_total_leaves_nested_loops_by_every_way_out() {
    // Each of the 5 outer rounds ends all with a chance of 0.1, after an inner loop that adds 3.5 in each of 20 rounds
    // on average.
    let text = custom("repeat 5 { repeat { x += d6 } until d20 == 1; if d10 == 1 { end ruined } }");
    assert_answer(&text, "mean(x)", 70.0 * (1.0 - 0.9f64.powi(5)) / 0.1);
    assert_answer(&text, "mean(x given success)", 350.0);
    // Here the inner loop leaves both, at any of its 60 rounds in all.
    let text = custom("repeat 20 { repeat 3 { k = d100; x += k; y += 1; if d50 == 1 { end ruined } }; z += y % 2 }");
    assert_answer(&text, "mean(x)", 50.5 * (1.0 - 0.98f64.powi(60)) / 0.02);
}

#[test]
fn a_total_that_overflows_only_at_its_highest_is_a_fault() {
    let text = custom("x = 2147483400; repeat 400 { x += d2 - 1 }");
    assert_says(&load(&text).odds(&craftodds::Options::exact()).unwrap_err().to_string(), &["x += d2 - 1"]);
}

#[test]
fn a_long_craft_costs_what_its_weeks_imply() {
    // Wald's identity: 9 faces in 20 lose 250 silver, in each of however many weeks.
    let odds = exact(&std::fs::read_to_string(in_project("benches/workloads/long-craft.toml")).unwrap());
    let mean = |name| odds.metric(name).unwrap().all.mean().unwrap().value;
    assert_close(mean("cost"), mean("weeks") * 250.0 * 0.45, 1e-7);
    assert!(odds.work < 8_000_000, "{}", odds.work);
}

#[test]
fn fifty_staves_take_fifty_times_as_long_as_one() {
    let one = std::fs::read_to_string(in_project("scenarios/mythmaster/staff.toml")).unwrap();
    let one = one.replace("spare_gems = 1", "");
    let time = |text: &str| {
        let time = exact(text).role(craftodds::Role::Time).unwrap().all.clone();
        [time.mean().unwrap().value, time.deviation().unwrap().powi(2)]
    };
    for (many, one) in time(&format!("{one}[series]\nattempts = 50")).into_iter().zip(time(&one)) {
        assert_close(many / one, 50.0, 1e-8);
    }
}
