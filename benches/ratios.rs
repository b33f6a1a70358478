//! Prints the table in `docs/performance.md`: craftodds beside what people would use instead, all in one run.
//!
//! Each time is the best of several. The Python peers need `pip install numpy numba icepool`.

mod support;

use std::process::Command;
use std::time::{Duration, Instant};

use craftodds::{Assignment, Loader, Options};
use support::*;

const TRIALS: u64 = 200_000_000;
const PER_DIE_TRIALS: u64 = 20_000_000;

/// The least of some times, in seconds.
fn least(runs: u32, time: impl Fn() -> Duration) -> f64 {
    (0..runs).map(|_| time()).min().unwrap().as_secs_f64()
}

fn best(runs: u32, work: impl Fn()) -> f64 {
    least(runs, || {
        let start = Instant::now();
        work();
        start.elapsed()
    })
}

/// The seconds for a million trials, whole process.
fn simulating(workload: &str, trials: u64, options: &str) -> f64 {
    best(5, || craftodds(&format!("run {workload}.toml --trials {trials} {options}"))) * 1e6 / trials as f64
}

fn row(what: &str, ours: f64, beside: &str, theirs: f64) {
    println!("| {what} | {:.2} | {beside} | {:.2} | {:.2} |", ours * 1e3, theirs * 1e3, theirs / ours);
}

fn heading(title: &str) {
    println!("\n### {title}\n\n| craftodds | ms | Beside | ms | Times as fast |\n| --- | --: | --- | --: | --: |");
}

fn beside_per_die(per_die: [f64; 5]) {
    println!("### Simulation, whole process\n");
    println!(
        "| Workload | Every die thrown, M trials/s | craftodds, M trials/s | Times as fast | Held to AVX2 | At 10M trials |"
    );
    println!("| --- | --: | --: | --: | --: | --: |");
    let mut products = [1.0; 3];
    for (workload, theirs) in WORKLOADS.into_iter().zip(per_die) {
        let ours = [(TRIALS, ""), (TRIALS, "--instructions avx2"), (10_000_000, "")]
            .map(|(trials, options)| simulating(workload, trials, options));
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
        let numba = 1.0 / figure(format!("numba_{workload}"));
        row(&format!("A million trials of {workload}"), simulating(workload, TRIALS, ""), "numba", numba);
        let scenario = load(workload);
        let solving = best(50, || drop(scenario.odds(&Options::exact()).unwrap()));
        row(&format!("Exact {workload}, in process"), solving, "Icepool", figure(format!("icepool_{workload}")) / 1e3);
    }
}

fn beside_itself() {
    heading("Beside itself");
    for workload in ["shadowrun", "exalted"] {
        let [two, one] = ["--threads 2", "--threads 1"].map(|threads| simulating(workload, TRIALS, threads));
        row(&format!("A million trials of {workload}, two threads"), two, "one thread", one);
    }
    for (what, homebrew, built_in) in [
        ("shadowrun with a house rule", "shadowrun-house-rule", "shadowrun"),
        ("exalted as a custom procedure", "exalted-custom", "exalted"),
    ] {
        let [ours, theirs] = [homebrew, built_in].map(|workload| simulating(workload, TRIALS, ""));
        row(&format!("A million trials of {what}"), ours, "the built-in", theirs);
    }

    let keys = ["magic", "enchanting", "spell_drain"];
    let single = |cell: i32| {
        let values = keys.iter().zip([cell % 10, cell / 10 % 10, cell / 100]);
        let overrides = values.map(|(key, value)| Assignment::new(&format!("{key}={}", value + 1)).unwrap()).collect();
        Loader { overrides, ..Loader::default() }.text(&text_of("shadowrun")).unwrap()
    };
    let singles: Vec<_> = (0..1_000).map(single).collect();
    let singly = best(5, || singles.iter().for_each(|each| drop(each.odds(&Options::exact()).unwrap())));
    let sweep = format!("run shadowrun.toml --exact {}", keys.map(|key| format!("--vary {key}=1..10")).join(" "));
    row("A 1,000-cell exact sweep, whole process", best(5, || craftodds(&sweep)), "1,000 solves in process", singly);

    let [exact, version] = ["run shadowrun.toml --exact", "--version"].map(|run| best(100, || craftodds(run)));
    row("`run --exact` on shadowrun, whole process", exact, "`--version`", version);
}

fn main() {
    let per_die = WORKLOADS.map(|name| least(5, || per_die(name, PER_DIE_TRIALS)) * 1e6 / PER_DIE_TRIALS as f64);
    beside_per_die(per_die);
    beside_itself();
    heading("A change on the live page, request to response");
    let page = Page::start();
    for (workload, theirs) in WORKLOADS.into_iter().zip(per_die) {
        let scenario = text_of(workload);
        row(workload, best(20, || page.change(&scenario)), "a million trials, every die thrown", theirs);
    }
    beside_python();
}
