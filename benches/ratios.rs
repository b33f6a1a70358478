//! Prints the tables in `docs/performance.md`: craftodds beside what people would use instead, all in one run.
//!
//! The Python peers need `pip install numpy numba icepool stormpy`. `CRAFTODDS_FIRST_RELEASE` is the path of a build of
//! version 0.1.0. Words after `--` choose sections.

mod support;

use std::process::Command;
use std::time::Instant;

use craftodds::{Assignment, Loader, Options};
use support::*;

const TRIALS: u64 = 200_000_000;
const PER_DIE_TRIALS: u64 = 20_000_000;

/// The least of each of some times. They take turns, so that a busy spell on the machine falls on all alike.
fn best<const N: usize>(rounds: u32, times: impl Fn() -> [f64; N]) -> [f64; N] {
    (0..rounds).fold([f64::INFINITY; N], |least, _| {
        let times = times();
        std::array::from_fn(|index| least[index].min(times[index]))
    })
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// The seconds for each million trials, whole process.
fn simulating(workload: &str, trials: u64, options: &str) -> f64 {
    seconds(|| craftodds(&format!("run {workload}.toml --trials {trials} {options}"))) * 1e6 / trials as f64
}

/// The same for the baseline.
fn throwing(workload: &str) -> f64 {
    per_die(workload, PER_DIE_TRIALS).as_secs_f64() * 1e6 / PER_DIE_TRIALS as f64
}

fn heading(title: &str) {
    println!("\n### {title}\n\n| craftodds | ms | Beside | ms | Times as fast |\n| --- | --: | --- | --: | --: |");
}

fn row(what: &str, beside: &str, [ours, theirs]: [f64; 2]) {
    println!("| {what} | {:.2} | {beside} | {:.2} | {:.2} |", ours * 1e3, theirs * 1e3, theirs / ours);
}

fn beside_per_die() {
    println!("### Simulation, whole process\n");
    println!("| Workload | Baseline, M trials/s | craftodds, M trials/s | Times as fast | On AVX2 | At 10M trials |");
    println!("| --- | --: | --: | --: | --: | --: |");
    let mut products = [1.0; 3];
    for workload in WORKLOADS {
        let [theirs, ours @ ..] = best(7, || {
            let [full, avx2] = ["", "--instructions avx2"].map(|options| simulating(workload, TRIALS, options));
            [throwing(workload), full, avx2, simulating(workload, 10_000_000, "")]
        });
        let ratios @ [full, avx2, short] = ours.map(|ours| theirs / ours);
        products.iter_mut().zip(ratios).for_each(|(product, ratio)| *product *= ratio);
        println!("| {workload} | {:.0} | {:.0} | {full:.1} | {avx2:.1} | {short:.1} |", 1.0 / theirs, 1.0 / ours[0]);
    }
    let [full, avx2, short] = products.map(|product: f64| product.powf(0.2));
    println!("| Geometric mean | | | {full:.1} | {avx2:.1} | {short:.1} |");
}

fn beside_python() {
    let printed = output_of(Command::new("python3").arg(in_benches("peers/peers.py")));
    let figure = |name: String| -> f64 {
        printed.lines().find_map(|line| line.strip_prefix(&name)?.split_whitespace().next()?.parse().ok()).unwrap()
    };
    heading("Beside Python");
    for workload in ["shadowrun", "exalted"] {
        let scenario = load(workload);
        let [simulated] = best(7, || [simulating(workload, TRIALS, "")]);
        let [solved] = best(50, || [seconds(|| scenario.odds(&Options::exact()).unwrap())]);
        let [numba, icepool] = ["numba", "icepool"].map(|peer| figure(format!("{peer}_{workload}")));
        row(&format!("1M trials of {workload}"), "numba", [simulated, 1.0 / numba]);
        row(&format!("Exact {workload}, in process"), "Icepool", [solved, icepool / 1e3]);
    }
}

fn beside_itself() {
    heading("Beside itself");
    for workload in ["shadowrun", "exalted"] {
        let times = best(9, || ["--threads 2", "--threads 1"].map(|threads| simulating(workload, TRIALS, threads)));
        row(&format!("1M trials of {workload}, two threads"), "one thread", times);
    }
    for (what, workloads) in [
        ("shadowrun with a house rule", ["shadowrun-house-rule", "shadowrun"]),
        ("exalted as a game in a file", ["exalted-custom", "exalted"]),
    ] {
        let times = best(9, || workloads.map(|workload| simulating(workload, TRIALS, "")));
        row(&format!("1M trials of {what}"), "the built-in", times);
    }

    let keys = ["magic", "enchanting", "spell_drain"];
    let single = |cell: i32| {
        let values = keys.iter().zip([cell % 10, cell / 10 % 10, cell / 100]);
        let overrides = values.map(|(key, value)| Assignment::new(&format!("{key}={}", value + 1)).unwrap()).collect();
        Loader { overrides, ..Loader::default() }.text(&text_of("shadowrun")).unwrap()
    };
    let singles: Vec<_> = (0..1_000).map(single).collect();
    let solve_each = || singles.iter().for_each(|each| drop(each.odds(&Options::exact()).unwrap()));
    let sweep = format!("run shadowrun.toml --exact {}", keys.map(|key| format!("--vary {key}=1..10")).join(" "));
    let times = best(9, || [seconds(|| craftodds(&sweep)), seconds(solve_each)]);
    row("A 1,000-cell exact sweep, whole process", "1,000 solves in process", times);

    let times = best(100, || ["run shadowrun.toml --exact", "--version"].map(|run| seconds(|| craftodds(run))));
    row("`run --exact` on shadowrun, whole process", "`--version`", times);
}

fn best_play() {
    heading("Best play");
    let printed = output_of(Command::new("python3").arg(in_benches("peers/storm.py")));
    let storm: f64 = printed.split_whitespace().nth(1).unwrap().parse().unwrap();
    let scenario = load("best-play");
    let [found] = best(30, || [seconds(|| scenario.roll(1).unwrap())]);
    row("Finding the policy of `best-play.toml`, in process", "Storm", [found, storm / 1e3]);
    for (workload, points) in [
        ("shadowrun", "edge_points=4"),
        ("shadowrun", "edge_points=7 series.attempts=6"),
        ("exalted", "willpower_points=5"),
        ("asmythe", "bennies=3"),
        ("burning-wheel", "persona=2 fate=1 deeds=1"),
    ] {
        // Finding the policy is the same work for any number of trials, and is taken off.
        let run = |trials: u64, style: &str| {
            simulating(workload, trials, &format!("{points} play.style={style}")) * trials as f64
        };
        let [best_play, few, habit, few_by_habit] =
            best(5, || [run(TRIALS / 4, "best"), run(1_000, "best"), run(TRIALS / 4, "habit"), run(1_000, "habit")]);
        let times = [best_play - few, habit - few_by_habit].map(|time| time / (TRIALS / 4) as f64);
        row(&format!("1M trials of {workload} with `{points}`"), "by habit", times);
    }
}

fn beside_first_release() {
    let Some(first) = std::env::var_os("CRAFTODDS_FIRST_RELEASE") else { return };
    heading("Beside version 0.1.0, whole process");
    for (what, arguments, rounds) in [
        ("`balance` of five triggers for three crafters", "balance five-triggers.toml", 20),
        (
            "`check` of the hair trigger, 50 attempts",
            "check ../../tests/released/0.1.0/scenarios/homebrew/hair-trigger.toml series.attempts=50 series.rest_every=2",
            1,
        ),
        (
            "`sensitivity` of 30 Exalted swords",
            "sensitivity ../../tests/released/0.1.0/scenarios/exalted/sword.toml series.attempts=30 --ask mean(days)",
            1,
        ),
        ("Exact weeks and cost of a long d20 craft", "run long-craft.toml --exact", 3),
        (
            "Exact, 50 Mythmaster staves, which 0.1.0 refuses",
            "run ../../tests/released/0.1.0/scenarios/mythmaster/staff.toml series.attempts=50 --exact",
            1,
        ),
    ] {
        let theirs = || {
            let output = command_of(first.as_ref(), arguments).output().unwrap();
            let complaint = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success() || complaint.contains("transitions"), "{complaint}");
        };
        row(what, "0.1.0", best(rounds, || [seconds(|| craftodds(arguments)), seconds(theirs)]));
    }
}

/// The narrator throws every die, and is the only baseline that all the attempts have.
fn beside_the_narrator() {
    const THROWN: u64 = 200_000;
    println!(
        "\n### Every attempt\n\n| Attempt | Throwing every die, M trials/s | Simulated | Times as fast | Exact, ms |"
    );
    println!("| --- | --: | --: | --: | --: |");
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for attempt in craftodds::attempts() {
        let (scenario, options) = (Loader::default().text(&attempt.example()).unwrap(), Options::default());
        let [thrown, simulated, solved] = best(3, || {
            [
                seconds(|| scenario.odds_by_rolling(THROWN, 1).unwrap()) * 1e6 / THROWN as f64,
                seconds(|| one_core.install(|| scenario.odds(&options).unwrap())) * 1e6 / options.trials as f64,
                seconds(|| scenario.odds(&Options::exact()).unwrap()),
            ]
        });
        let (name, ratio) = (attempt.name(), thrown / simulated);
        println!("| `{name}` | {:.1} | {:.0} | {ratio:.0} | {:.2} |", 1.0 / thrown, 1.0 / simulated, solved * 1e3);
    }
}

fn live_page() {
    heading("A change on the live page, request to response");
    let page = Page::start();
    for workload in WORKLOADS {
        let scenario = text_of(workload);
        row(
            workload,
            "1M trials of the baseline",
            best(5, || [seconds(|| page.change(&scenario)), throwing(workload)]),
        );
    }
}

fn main() {
    let sections: [(&str, fn()); 7] = [
        ("attempts", beside_the_narrator),
        ("play", best_play),
        ("per_die", beside_per_die),
        ("python", beside_python),
        ("itself", beside_itself),
        ("first_release", beside_first_release),
        ("page", live_page),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|word| word == name);
    sections.iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, section)| section());
}
