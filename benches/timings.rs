//! Times each engine, each command and the live page, on small and large inputs.

mod support;

use std::time::Duration;

use craftodds::{InstructionSet, Options};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use support::*;

const TRIALS: u64 = 20_000_000;

fn simulation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("simulation");
    group.throughput(Throughput::Elements(TRIALS)).sampling_mode(SamplingMode::Flat);
    for workload in WORKLOADS.into_iter().chain(["shadowrun-house-rule", "exalted-custom"]) {
        if WORKLOADS.contains(&workload) {
            group.bench_function(BenchmarkId::new(workload, "per_die"), |bencher| {
                bencher.iter_custom(|runs| (0..runs).map(|_| per_die(workload, TRIALS)).sum());
            });
        }
        for (name, instructions) in [("best", InstructionSet::Avx512), ("avx2", InstructionSet::Avx2)] {
            let (scenario, options) = (load(workload), Options { trials: TRIALS, instructions, ..Options::default() });
            group.bench_function(BenchmarkId::new(workload, name), |bencher| {
                bencher.iter(|| scenario.odds(&options).unwrap());
            });
        }
    }
}

fn exact(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("exact");
    for workload in WORKLOADS {
        let scenario = load(workload);
        group.bench_function(workload, |bencher| bencher.iter(|| scenario.odds(&Options::exact()).unwrap()));
    }
}

/// Each as a whole process, with cells as its throughput: a steady figure means that time grows with the cells.
fn commands(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("commands");
    group.sampling_mode(SamplingMode::Flat);
    let baseline = format!("--save-baseline '{}'", scratch("baseline.json").display());
    for (name, command, options) in [
        ("run", "run", ""),
        ("run-exact", "run", "--exact"),
        ("run-csv", "run", "--exact --format csv"),
        ("run-json", "run", "--exact --format json"),
        ("sensitivity", "sensitivity", ""),
        ("solve", "solve", "--for enchanting=1..12 --so-that 'P(success) >= 1%'"),
        ("balance", "balance", "--table triggers"),
        ("check", "check", &baseline),
    ] {
        for cells in [1, 10, 100] {
            let sweep = format!("--vary bonus_dice=1..{} --vary willpower=1..{}", cells.min(10), (cells / 10).max(1));
            group.throughput(Throughput::Elements(cells)).bench_function(BenchmarkId::new(name, cells), |bencher| {
                bencher.iter(|| craftodds(&format!("{command} shadowrun.toml {sweep} {options}")));
            });
        }
    }
}

fn report(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("report");
    group.sampling_mode(SamplingMode::Flat);
    for scenarios in [20, 200] {
        let folder = scratch(&format!("scenarios-{scenarios}"));
        std::fs::create_dir_all(&folder).unwrap();
        for (number, workload) in (0..scenarios).zip(WORKLOADS.into_iter().cycle()) {
            std::fs::write(folder.join(format!("{number}.toml")), text_of(workload)).unwrap();
        }
        let arguments = format!("report '{0}' --out '{0}-report' --exact", folder.display());
        group.throughput(Throughput::Elements(scenarios));
        for (name, threads) in [("all-cores", ""), ("one-core", "--threads 1")] {
            group.bench_function(BenchmarkId::new(name, scenarios), |bencher| {
                bencher.iter(|| craftodds(&format!("{arguments} {threads}")));
            });
        }
    }
}

fn page(criterion: &mut Criterion) {
    let (mut group, page) = (criterion.benchmark_group("page"), Page::start());
    for workload in WORKLOADS {
        let scenario = text_of(workload);
        group.bench_function(BenchmarkId::new(workload, "change"), |bencher| bencher.iter(|| page.change(&scenario)));
        group.bench_function(BenchmarkId::new(workload, "per_die-1M"), |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| per_die(workload, 1_000_000)).sum());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = simulation, exact, commands, report, page
}
criterion_main!(benches);
