//! The simulator's lanes are only as wide as the predicted ranges, so no value may ever fall outside them.

use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{custom, programs};
use crate::Loader;
use crate::engine::narrate::{Event, play, seeded_dice};
use crate::procedure::Procedure;
use crate::program::passes::Range;
use crate::program::passes::measure::Measure;
use crate::program::{Var, walk};

/// Gives how many values it held to a range that rules anything out.
fn check(what: &str, procedure: &Procedure) -> usize {
    let vars = || (0..procedure.variables.len() as u32).map(Var);
    let program = procedure.program(&vars().map(Measure::of).collect::<Vec<_>>());
    let (known, mut ever) = (program.known_ranges(), vec![None; program.variables]);
    walk(&program.body, &mut |stmt| {
        for &var in stmt.targets() {
            ever[var.index()] = ever[var.index()].into_iter().chain(known.given_by(stmt, var)).reduce(Range::join);
        }
    });
    let (at_the_end, mut dice, mut held) = (program.optimised().measures, seeded_dice(1), 0);
    for trial in (0..40).filter_map(|_| play(procedure, &mut dice, true).ok()) {
        let told = trial.events.iter().filter_map(|event| match *event {
            Event::Set { var, value, .. } => Some((var, value, ever[var.index()].expect(what))),
            _ => None,
        });
        for (var, value, range) in told.chain(vars().map(|var| (var, trial.value(var), at_the_end[var.index()].range)))
        {
            assert!((range.low..=range.high).contains(&value), "{var} is {value}, outside {range:?}, in {what}");
            held += usize::from(range != Range::ANY);
        }
    }
    held
}

#[test]
fn every_value_in_our_scenarios_lies_in_its_predicted_range() {
    let scenarios = Loader::default().sources(&[concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")]);
    for scenario in scenarios.into_iter().map(Result::unwrap) {
        let built = scenario.cells.iter().filter_map(|cell| cell.build().ok());
        assert!(built.take(4).map(|(_, procedure)| check(&scenario.path, &procedure)).sum::<usize>() > 40);
    }
}

#[test]
fn every_value_in_a_random_program_lies_in_its_predicted_range() {
    let config = Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let held = std::cell::Cell::new(0);
    let test = |text: String| {
        held.set(held.get() + check(&text, &custom(&text).cells[0].build().unwrap().1));
        Ok(())
    };
    TestRunner::new(config).run(&programs::statements(), test).unwrap();
    assert!(held.get() > 50_000, "{held:?}");
}
