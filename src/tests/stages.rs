//! One program at each stage on its way to the engines, so that a pass can be read by what it does.

use super::{assert_pinned, custom};
use crate::InstructionSet;
use crate::engine::simulate::Simulator;
use crate::engine::stations::fold::fold;
use crate::program::OUTCOME;
use crate::program::passes::measure::Measure;

const TEXT: &str = "\
unread = d12
price = 2 * 5
repeat 6 {
  days += 1
  gain = max(d8, d6)
  if gain == 1 { end ruined }
  progress += gain
} until progress >= price";

#[test]
fn each_stage_of_a_program_is_as_pinned() {
    let (_, procedure) = custom(TEXT).cells[0].build().unwrap();
    let (_, days) = procedure.metrics.iter().find(|(metric, _)| metric.name == "days").unwrap();
    let built = procedure.program(&[Measure::of(OUTCOME), Measure::of(*days)]);
    let optimised = built.optimised();
    let (folded, code) = (fold(&optimised, None), Simulator::new(&optimised, InstructionSet::Baseline).unwrap());
    let found = format!(
        "# As typed\n{TEXT}\n\n# As built\n{built}\n# Optimised\n{optimised}\n# Folded for the solver\n{folded}\n\
         # The simulator's code\n{code}"
    );
    assert_pinned(&found, "stages.txt");
}
