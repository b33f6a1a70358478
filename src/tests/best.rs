//! The search for best play on one small program, so that its graph and its values can be read.

use super::{assert_pinned, load};
use crate::Options;
use crate::engine::best::{self, Best, Effort, Record};
use crate::procedure::{Aim, Sights};

/// Two rounds. In each, a d3 may be thrown again, once in the whole game.
const TEXT: &str = "\
attempt = 'custom'
play.maximize = 'mean(total)'
procedure = '''
luck = 1
repeat 2 {
  die = d3
  if luck > 0 and choose(\"again\") { luck = 0; die = d3 }
  total += die
}
'''";

fn best_play() -> Best {
    let (setup, mut procedure) = load(TEXT).cells[0].build().unwrap();
    let question = procedure.question(&setup.aim().unwrap()).unwrap();
    procedure.mark_stretches();
    let aims = procedure.aims(&Aim::of(&question).unwrap(), Sights::Dropped);
    let effort = Effort { vectors: Options::default().vectors(), go_on: &|| true };
    best::solve(aims, Record::Policy, effort).ok().unwrap()
}

#[test]
fn the_graph_of_a_small_program_is_as_pinned() {
    assert_pinned(&format!("{TEXT}\n\n{}", best_play()), "best.txt");
}

#[test]
fn values_flow_back_from_the_last_round() {
    // A last round is worth 2, or 7/3 with the luck still in hand, which is then spent on a 1.
    // So the first round spends it on a 1, for 2 + 2, and keeps a 2 or a 3, for that and 7/3.
    let expected = (4.0 + (2.0 + 7.0 / 3.0) + (3.0 + 7.0 / 3.0)) / 3.0;
    assert!((best_play().value() - expected).abs() < 1e-12);
}

#[test]
fn a_player_meets_each_situation_as_often_as_the_policy_leads_there() {
    let best = best_play();
    let [again] = &best.situations(0.0)[..] else { panic!("there is one decision") };
    let visits = |option: usize| again.met.iter().filter(move |met| met.best == option).map(|met| met.visits);
    // A 1 in the first round, or in the second after none in the first.
    assert!((visits(1).sum::<f64>() - (1.0 / 3.0 + 2.0 / 9.0)).abs() < 1e-12);
    assert!((visits(0).sum::<f64>() - (2.0 / 3.0 + 4.0 / 9.0)).abs() < 1e-12);
}
