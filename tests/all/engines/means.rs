//! A simulated mean is no surer than it has earned, and no less.

use craftodds::{Estimate, Options, Results};

use crate::support::*;

fn simulated(text: &str, question: &str, options: &Options) -> Estimate {
    let results = Results::find(&[load(text)], &[question], options).unwrap();
    results.cells[0].odds.as_ref().unwrap().answers[0].estimate().unwrap()
}

#[test]
fn a_rare_large_amount_is_allowed_for_however_it_is_written() {
    // Each adds 2 to the mean, from one trial in a million.
    for rare in [
        "if d1000 == 1 and d1000 == 777 { cost += 2000000 }",
        "cost += 2000000 * (d1000 == 1) * (d1000 == 1)",
        "cost += 2000000 * max(0, d1000 + d1000 - 1999)",
        "cost += 2000000 * ((d1000 + d1000) / 2000)",
        "n = 0; if d1000 == 1 and d1000 == 1 { n = 5000 }; repeat n { cost += 400 }",
        "repeat { if d1000 == 1 and d1000 == 1 { cost += 1000000 } } until d2 == 1",
    ] {
        for seed in 1..6 {
            let options = Options { seed, ..simulating(65_536) };
            let mean = simulated(&custom(&format!("cost = d6; {rare}")), "mean(cost)", &options);
            assert!(mean.high > 5.5, "{rare}: {mean:?}");
            let mean = simulated(&custom(&format!("cost = d6; {rare}")), "mean(0 - cost)", &options);
            assert!(mean.low < -5.5, "{rare}: {mean:?}");
        }
    }
}

#[test]
fn ordinary_means_keep_their_normal_intervals() {
    for name in ["shadowrun", "exalted", "asmythe", "mythmaster", "burning-wheel"] {
        let text = std::fs::read_to_string(in_project(&format!("benches/workloads/{name}.toml"))).unwrap();
        let odds = load(&text).odds(&simulating(1_000_000)).unwrap();
        for each in odds.metrics.iter().filter(|each| each.metric.role.is_some() && each.all.only_value().is_none()) {
            let normal = 1.96 * each.all.deviation().unwrap() / 1_000.0;
            let ratio = each.all.mean().unwrap().margin() / normal;
            assert!((0.999..1.15).contains(&ratio), "{name}, {}: {ratio}", each.metric.name);
        }
    }
}

#[test]
fn solve_plays_on_or_says_undecided_and_a_verdict_says_that_it_was_simulated() {
    let text = custom("cost = d6 + k; if d1000 == 1 and d1000 == 1 { cost += 2000000 }") + "inputs.k = 0\n";
    let folder = Folder::with("a.toml", text + "check = [{ that = 'P(cost > 3) > 40%' }]");
    let output = folder.run("solve a.toml --for k=0 --so-that 'mean(cost) < 4.5' --simulate --trials 100k");
    assert_says(&output.exits(1), &["No value of k is sure to give", "(simulated; 1 undecided)"]);
    assert_says(&folder.run("check a.toml --simulate").ok(), &["1 check passed (1 simulated)"]);
}

#[test]
fn combined_questions_are_worked_out_in_real_numbers_and_their_intervals_cover_the_truth() {
    let text = custom("cost = d6; if d3 > 1 { end failed }");
    assert_answer(&text, "(mean(cost) + 0.5) / P(success) - 2 * median(cost > 0)", 10.0);
    assert_answer(&text, "-P(failed) * 150%", -1.0);
    let covers = |seed: &u64| {
        let ratio = simulated(&text, "mean(cost) / P(success)", &Options { seed: *seed, ..simulating(5_000) });
        assert!(ratio.margin() < 0.8);
        (ratio.low..ratio.high).contains(&10.5)
    };
    assert!((0..100).filter(covers).count() >= 92);
}
