//! What the simulator promises: the same numbers everywhere, and honest intervals.

use craftodds::{Direction, InstructionSet, Options, Results};

use crate::support::*;

const WORKLOADS: [&str; 5] = ["shadowrun", "exalted", "asmythe", "mythmaster", "burning-wheel"];

fn workload(name: &str) -> String {
    std::fs::read_to_string(in_project(&format!("benches/workloads/{name}.toml"))).unwrap()
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let folder = Folder::with_our_scenarios();
    for method in ["--trials 70001", "--exact"] {
        let run = |threads: u32| folder.run(&format!("run scenarios {method} --format json --threads {threads}")).ok();
        let alone = run(1);
        assert!(alone == run(2) && alone == run(7), "{method}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    let mut scenarios: Vec<_> =
        craftodds::Loader::default().sources(&[in_project("scenarios")]).into_iter().flatten().collect();
    scenarios.extend([
        load(&custom("x = (d30)d(d4 + 2) * 1000 / (d6 - 7) + 40d6 % 7")),
        load(&format!("{SWORD}[series]\nattempts = 4")),
    ]);
    let run = |instructions| {
        Results::find(&scenarios, &["P(success)"], &Options { instructions, ..simulating(30_001) }).unwrap().to_json()
    };
    let baseline = run(InstructionSet::Baseline);
    InstructionSet::available().into_iter().for_each(|set| assert!(run(set) == baseline, "{set:?}"));
}

/// Not a reference figure: this changes whenever what a seed means does, which the changelog must then say.
#[test]
fn a_seed_keeps_its_meaning() {
    let successes = |name, seed| {
        (load(&workload(name)).odds(&Options { seed, ..simulating(100_000) }).unwrap().success().value * 1e5).round()
            as u32
    };
    assert_eq!(
        WORKLOADS.map(|name| [successes(name, 1), successes(name, 2)]),
        [[71476, 71260], [61879, 61648], [80674, 80635], [78768, 78988], [48823, 48769]]
    );
}

#[test]
fn a_question_changes_no_other_figure() {
    let text = custom("a = d6; b = d8; c = a + b; repeat { n += d4 } until d6 == 1") + "metrics.n = 'n'";
    let cases = [(text, ["mean(a)", "P(c > b + 2)"]), (FIREBALL.into(), ["P(drain > potency)", "mean(potency * 2)"])];
    let ours = WORKLOADS.map(|name| (workload(name), ["P(disaster)", "mean(success * 3)"]));
    for (text, [first, second]) in cases.into_iter().chain(ours) {
        let odds = |questions: &[&str]| {
            Results::find(&[load(&text)], questions, &simulating(20_000)).unwrap().cells.remove(0).odds.unwrap()
        };
        let (none, one, both) = (odds(&[]), odds(&[second]), odds(&[first, second]));
        assert!(none.metrics.iter().zip(&both.metrics).all(|(a, b)| a.all == b.all), "{text}");
        assert_eq!((none.success(), one.answers[0].estimate()), (both.success(), both.answers[1].estimate()));
    }
}

/// A slowdown shows here without a clock. When a change makes these smaller, lower them.
#[test]
fn the_workloads_take_no_more_work_than_they_did() {
    let work = |name, options: &Options| load(&workload(name)).odds(options).unwrap().work;
    let found = WORKLOADS.map(|name| (work(name, &simulating(1)), work(name, &Options::exact())));
    let most = [(3, 2928), (25, 44423), (21, 79259), (35, 42671), (4, 5859)];
    assert!(found.iter().zip(most).all(|(found, most)| found.0 <= most.0 && found.1 <= most.1), "{found:?}");
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let (scenario, truth) = (load(FIREBALL), opposed(12, 7, |ours, theirs| f64::from(ours > theirs)));
    let mean = opposed(12, 7, |ours, theirs| f64::from((ours - theirs).max(0)));
    let mut covered = [0, 0];
    for seed in 0..400 {
        let odds = scenario.odds(&Options { seed, ..simulating(2_000) }).unwrap();
        for (covered, (estimate, truth)) in covered
            .iter_mut()
            .zip([(odds.success(), truth), (odds.metric("potency").unwrap().all.mean().unwrap(), mean)])
        {
            *covered += i32::from((estimate.low..=estimate.high).contains(&truth));
        }
    }
    assert!(covered.iter().all(|covered| (365..=394).contains(covered)), "{covered:?}");
}

#[test]
fn identical_variants_are_seldom_called_different() {
    let scenarios =
        [load(&format!("{SWORD}[[variant]]\nname = 'a'\n[[variant]]\nname = 'b'\n[[variant]]\nname = 'c'"))];
    let (mut called_different, mut were_equal) = (0, 0);
    for seed in 0..200 {
        let results = Results::find(&scenarios, &["median(days)"], &Options { seed, ..simulating(4_000) }).unwrap();
        let differences = || results.cells.iter().flat_map(|cell| &cell.differences);
        called_different += i32::from(differences().any(|difference| difference.direction != Direction::Tie));
        were_equal += i32::from(results.cells[1].differences[0].change.unwrap().value == 0.0);
    }
    assert!(called_different <= 12 && were_equal < 20, "{called_different} different, {were_equal} from one stream");
}

#[test]
fn an_outcome_never_seen_gets_an_upper_bound() {
    let folder = Folder::with("a.toml", custom("if d1000 == 1 and d1000 == 1 and d1000 == 1 { end doom }"));
    assert_says(&folder.run("run a.toml --trials 1000").ok(), &["Doom under 0.4%", "over 99.6%"]);
    assert_says(&folder.run("run a.toml --exact").ok(), &["Doom 0.0000001%", "99.9999999%"]);
}

#[test]
fn an_answer_from_few_trials_says_so_and_one_from_none_is_undefined() {
    let folder = Folder::with("a.toml", custom("x = d1000"));
    assert_says(&folder.run("run a.toml --trials 5000 --ask 'mean(x given x < 3)'").ok(), &["(only "]);
    let never = folder.run("run a.toml --ask 'mean(x given x < 0)' --format json --trials 100").json();
    assert!(never["results"][0]["answers"][0]["value"].is_null());
    assert_says(
        &folder.run("run a.toml --ask 'mean(x given x < 0)' --format csv --exact").ok(),
        &["mean(x given x < 0),,answer,,,,"],
    );
}

#[test]
fn precision_stops_at_the_first_doubling_that_reaches_it() {
    // At 71%, a half-width of 0.1 points takes 786,000 trials.
    let odds = load(FIREBALL).odds(&Options { precision: Some(0.001), ..Options::default() }).unwrap();
    assert_eq!(odds.basis.trials(), Some(1 << 20));
    assert_eq!(odds.success(), load(FIREBALL).odds(&simulating(1 << 20)).unwrap().success());
}

#[test]
fn long_trials_are_not_lost_when_lanes_are_packed() {
    let text = custom("repeat { n += 1; a += d4; b -= a % 3 } until d20 == 1 or n + b > 9000");
    assert_answer(&text.replace("; a += d4; b -= a % 3", "").replace(" + b", ""), "mean(n)", 20.0);
    let odds = load(&text).odds(&simulating(400_000)).unwrap();
    let counts =
        odds.metric("n").unwrap().all.chances().map(|(n, seen)| (seen.value * 4e5, 0.05 * 0.95f64.powi(n - 1)));
    assert_fits("rounds", counts, 4e5);
}

#[test]
fn wide_totals_with_small_steps_on_branches_fit_the_exact_odds() {
    for start in [-40_000, 300, 32_760, 2_000_000_000] {
        let scenario = load(&custom(&format!(
            "x = {start} + 200 * d3
             repeat 4 {{
               a = d6
               if a > 4 {{ x += d4 - 130; if a == 6 {{ x += d2 + 100 }} }} else if a > 1 {{ x += 60 * a - 128 }}
               if a == 1 {{ end early }}
             }}"
        )));
        let exact = scenario.odds(&Options::exact()).unwrap();
        let unfolded = Options { optimise: false, ..simulating(200_000) };
        for options in [simulating(200_000), unfolded] {
            assert_simulation_fits(&start.to_string(), &scenario.odds(&options).unwrap(), &exact);
        }
    }
}
