//! The search for best play, against trying every policy of tiny games.

use craftodds::Options;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

#[derive(Clone, Copy)]
struct State {
    x: i32,
    day: i32,
}

/// A line of a tiny game.
#[derive(Debug, Clone, Copy)]
enum Move {
    /// With what it makes of `x`, given an option and a d3 that is rolled after choosing.
    Blind(&'static str, fn(i32, i32, i32) -> i32),
    /// The same, with the die rolled first.
    Seeing(&'static str, fn(i32, i32, i32) -> i32),
    /// With what it makes of `x` on a day.
    Dated(&'static str, fn(i32, i32) -> i32),
    /// With how far it moves the day.
    Step(&'static str, i32),
}

const CHOICES: [Move; 6] = [
    Move::Blind("x += if choose(\"a\") { 2 * d3 - 3 } else { 1 }", |x, yes, die| {
        x + if yes == 1 { 2 * die - 3 } else { 1 }
    }),
    Move::Seeing(
        "r = d3; if choose(\"b\") { x = r } else { x -= 1 }",
        |x, yes, die| if yes == 1 { die } else { x - 1 },
    ),
    Move::Blind("x = choose(\"c\", 0, 1) * (d3 - 2) * 2 + x", |x, stake, die| x + stake * (die - 2) * 2),
    Move::Seeing(
        "r = d3; x = if choose(\"d\") { x * r } else { x + r }",
        |x, yes, die| if yes == 1 { x * die } else { x + die },
    ),
    Move::Blind("gain = if choose(\"e\") { 5 * (d3 / 3) } else { 1 }; x += gain", |x, yes, die| {
        x + if yes == 1 { 5 * (die / 3) } else { 1 }
    }),
    Move::Seeing(
        "r = d3; x = if choose(\"f\") { r } else { x + r / 2 }",
        |x, yes, die| if yes == 1 { die } else { x + die / 2 },
    ),
];

const CALENDAR: [Move; 6] = [
    Move::Step("day += 1", 1),
    Move::Step("day -= 3", -3),
    Move::Dated("if day % 2 == 0 { x = x / 2 }", |x, day| if day % 2 == 0 { x.div_euclid(2) } else { x }),
    Move::Dated("if day == 1 { x += 2 }", |x, day| x + 2 * i32::from(day == 1)),
    Move::Dated("x += day", |x, day| x + day),
    Move::Dated("if x < day { x = 0 }", |x, day| if x < day { 0 } else { x }),
];

type Payoff<'a> = &'a dyn Fn(i32) -> f64;

/// The most that any policy gets, by trying every option after every history.
fn by_brute_force(moves: &[Move], state @ State { x, day }: State, payoff: Payoff) -> f64 {
    let Some((first, later)) = moves.split_first() else { return payoff(x) };
    let from = |x| by_brute_force(later, State { x, ..state }, payoff);
    match *first {
        Move::Seeing(_, play) => (1..=3).map(|die| from(play(x, 0, die)).max(from(play(x, 1, die))) / 3.0).sum(),
        Move::Blind(_, play) => {
            let [no, yes] = [0, 1].map(|option| (1..=3).map(|die| from(play(x, option, die)) / 3.0).sum::<f64>());
            no.max(yes)
        }
        Move::Dated(_, play) => from(play(x, day)),
        Move::Step(_, step) => by_brute_force(later, State { x, day: day + step }, payoff),
    }
}

fn written(moves: &[Move]) -> String {
    let line = |(Move::Blind(line, _) | Move::Seeing(line, _) | Move::Dated(line, _) | Move::Step(line, _)): Move| line;
    moves.iter().map(|&one| format!("{}\n", line(one))).collect()
}

#[test]
fn tiny_games_match_brute_force_over_all_policies() {
    let test =
        |([before, after], choices, calendar, rounds, target): ([Vec<Move>; 2], Vec<Move>, Vec<Move>, usize, i32)| {
            let (early, late) = calendar.split_at(calendar.len() / 2);
            let (round, rounds) = ([early, &choices, late].concat(), rounds.min(4 / choices.len()));
            let lines = format!("{}repeat {rounds} {{\n{}}}\n{}", written(&before), written(&round), written(&after));
            let game = custom(&format!("x = 0; day = 0\n{lines}"));
            let aims: [(&str, String, Payoff); 4] = [
                ("maximize", format!("P(x == {target})"), &|x| f64::from(x == target)),
                ("maximize", format!("P(x > {target})"), &|x| f64::from(x > target)),
                ("maximize", format!("mean(2 * x - (x > {target}) * 9)"), &|x| {
                    f64::from(2 * x - i32::from(x > target) * 9)
                }),
                ("minimize", format!("mean(abs(x - {target}) - x)"), &|x| -f64::from((x - target).abs() - x)),
            ];
            let moves = [before, round.repeat(rounds), after].concat();
            for (key, aim, payoff) in aims {
                let most = by_brute_force(&moves, State { x: 0, day: 0 }, payoff);
                assert_answer(
                    &format!("{game}play.{key} = '{aim}'"),
                    &aim,
                    if key == "maximize" { most } else { -most },
                );
            }
            Ok(())
        };
    let some = |moves: &[Move], count| prop::collection::vec(select(moves.to_vec()), count);
    let games =
        ([some(&CHOICES, 0..2), some(&CHOICES, 0..2)], some(&CHOICES, 1..3), some(&CALENDAR, 0..4), 1..5_usize, 0..8);
    runner(150).run(&games, test).unwrap();
}

#[test]
fn a_fault_that_no_round_can_come_to_is_no_error() {
    // Only the first round divides, and only later ones can have emptied the purse.
    let game =
        "purse = 6\nrepeat 3 {\n day += 1\n x += d2 * choose(\"work\")\n if day == 1 { x += 6 / purse }\n purse = 0\n}";
    assert_answer(&(custom(game) + "play.maximize = 'mean(x)'"), "mean(x)", 5.5);
}

#[test]
fn a_plan_and_a_roll_know_which_round_it_is() {
    // Three throws of a d6, keeping one: with two to come it takes a 5, and with one a 4.
    let game = "repeat 3 {\n die = d6\n if choose(\"keep\") { break }\n}";
    let text = custom(game) + "play.maximize = 'mean(die)'";
    let plans = load(&text).plan(&Options::exact()).unwrap();
    assert_close(plans[0].score(craftodds::Way::Best).unwrap().estimate().unwrap().value, 14.0 / 3.0, 1e-12);
    let folder = Folder::with("a.toml", &text);
    let table = folder.run("plan a.toml --format csv").ok();
    let choice_at =
        |seen: &str| table.lines().find(|line| line.ends_with(seen)).unwrap().split(',').nth(6).unwrap().to_owned();
    assert_eq!([",3,4", ",3,5", ",2,3", ",2,4"].map(choice_at), ["0", "1", "0", "1"], "{table}");
    let told: String = (0..20).flat_map(|seed| load(&text).roll(seed).unwrap().lines).map(|line| line.text).collect();
    assert_says(&told, &["don't keep, making the mean die 4.25", "don't keep, making the mean die 3.50"]);
}
