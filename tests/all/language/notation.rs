//! Each form of dice against a count of every way that they can fall.

use std::collections::BTreeMap;

use crate::support::*;

/// Throws dice by reading faces from a script, which is stepped through every sequence.
struct Throws {
    /// Each die thrown so far: its face, from 1, and its sides.
    script: Vec<(i32, i32)>,
    next: usize,
}

/// Sequences that are less likely than this are cut short, so that explosions end.
const NEGLIGIBLE: f64 = 1e-10;

impl Throws {
    fn chance(&self) -> f64 {
        self.script[..self.next].iter().map(|(_, sides)| 1.0 / f64::from(*sides)).product()
    }

    fn die(&mut self, sides: i32) -> i32 {
        if self.chance() < NEGLIGIBLE {
            return 2;
        }
        if self.next == self.script.len() {
            self.script.push((1, sides));
        }
        self.next += 1;
        self.script[self.next - 1].0
    }

    fn dice(&mut self, count: usize, sides: i32) -> Vec<i32> {
        sorted((0..count).map(|_| self.die(sides)))
    }

    /// A die and those that it calls for, from this face up.
    fn chain(&mut self, first: i32, sides: i32, from: i32) -> Vec<i32> {
        let mut faces = vec![first];
        while faces[faces.len() - 1] >= from {
            faces.push(self.die(sides));
        }
        faces
    }

    fn exploding(&mut self, count: usize, sides: i32, from: i32) -> Vec<Vec<i32>> {
        self.dice(count, sides).into_iter().map(|first| self.chain(first, sides, from)).collect()
    }
}

fn sorted(faces: impl IntoIterator<Item = i32>) -> Vec<i32> {
    let mut faces: Vec<i32> = faces.into_iter().collect();
    faces.sort_unstable_by(|a, b| b.cmp(a));
    faces
}

fn sum(faces: impl AsRef<[i32]>) -> i32 {
    faces.as_ref().iter().sum()
}

fn count(faces: impl IntoIterator<Item = i32>, test: impl Fn(i32) -> bool) -> i32 {
    faces.into_iter().map(|face| i32::from(test(face))).sum()
}

type Form = (&'static str, fn(&mut Throws) -> i32);

fn every_way(roll: fn(&mut Throws) -> i32) -> BTreeMap<i32, f64> {
    let (mut throws, mut chances) = (Throws { script: Vec::new(), next: 0 }, BTreeMap::new());
    loop {
        throws.next = 0;
        let value = roll(&mut throws);
        *chances.entry(value).or_default() += throws.chance();
        while throws.script.pop_if(|(face, sides)| face == sides).is_some() {}
        let Some((face, _)) = throws.script.last_mut() else { return chances };
        *face += 1;
    }
}

const FORMS: &[Form] = &[
    ("x = 4dF", |t| sum(t.dice(4, 3)) - 8),
    ("x = d%", |t| t.die(100)),
    ("x = 3d{0, 0, 1, 5}kh2", |t| t.dice(3, 4)[..2].iter().map(|&face| [0, 0, 1, 5][face as usize - 1]).sum()),
    ("x = d20!>=19", |t| sum(t.exploding(1, 20, 19).concat())),
    ("x = 3d4!o", |t| t.dice(3, 4).into_iter().map(|face| if face == 4 { 4 + t.die(4) } else { face }).sum()),
    ("x = 2d4!p", |t| t.exploding(2, 4, 4).iter().map(|chain| sum(chain) - chain.len() as i32 + 1).sum()),
    ("x = 3d4!!kh2", |t| sum(&sorted(t.exploding(3, 4, 4).iter().map(sum))[..2])),
    ("x = 3d4kh2!", |t| t.dice(3, 4)[..2].iter().map(|&face| sum(t.chain(face, 4, 4))).sum()),
    ("x = count(2d4!! >= 6)", |t| count(t.exploding(2, 4, 4).iter().map(sum), |die| die >= 6)),
    ("x = count(2d4! >= 3)", |t| count(t.exploding(2, 4, 4).concat(), |face| face >= 3)),
    ("x = 2d4ro1!", |t| {
        let first: Vec<i32> = t.dice(2, 4).into_iter().map(|face| if face == 1 { t.die(4) } else { face }).collect();
        first.into_iter().map(|face| sum(t.chain(face, 4, 4))).sum()
    }),
    ("x = 4d6min2d1", |t| t.dice(4, 6)[..3].iter().map(|&face| face.max(2)).sum()),
    ("x = 3d6max4", |t| t.dice(3, 6).iter().map(|&face| face.min(4)).sum()),
    ("x = 5d4dh1dl1", |t| sum(&t.dice(5, 4)[1..4])),
    ("x = 4d6cs>=5", |t| count(t.dice(4, 6), |face| face >= 5)),
    ("x = count(4d6kl2 >= 3)", |t| count(t.dice(4, 6)[2..].to_vec(), |face| face >= 3)),
    ("x = count(3d10 >= 7, double 9)", |t| {
        t.dice(3, 10).iter().map(|&face| i32::from(face >= 7) + i32::from(face >= 9)).sum()
    }),
    ("x = count(2d20 <= 12, double 2)", |t| {
        t.dice(2, 20).iter().map(|&face| i32::from(face <= 12) + i32::from(face <= 2)).sum()
    }),
    ("x = {d8!, d6!}kh1", |t| sum(t.exploding(1, 8, 8).concat()).max(sum(t.exploding(1, 6, 6).concat()))),
    ("x = {d4, d6, d8}kh2", |t| sum(&sorted([t.die(4), t.die(6), t.die(8)])[..2])),
    ("r = pool(4d6); x = 100 * count(r >= 5) + sum(r) - highest(r) * lowest(r)", |t| {
        let faces = t.dice(4, 6);
        100 * count(faces.clone(), |face| face >= 5) + sum(&faces) - faces[0] * faces[3]
    }),
    ("x = sum(2d6) >= 7", |t| (sum(t.dice(2, 6)) >= 7).into()),
    ("x = 1.5 * d6 + ceil(d6 / 4)", |t| t.die(6) * 3 / 2 + (t.die(6) + 3) / 4),
    ("def twice(n) { n + n }\nx = twice(d6)", |t| 2 * t.die(6)),
    ("x = match d6 { 1..2 => 0, 3 => d4, else => 9 }", |t| match t.die(6) {
        1 | 2 => 0,
        3 => t.die(4),
        _ => 9,
    }),
];

#[test]
fn every_form_agrees_between_brute_force_the_solver_the_simulator_and_the_narrator() {
    const STORIES: u64 = 3_000;
    for &(procedure, roll) in FORMS {
        let scenario = load(&(custom(procedure) + "metrics.x = 'x'"));
        let (odds, expected) = (scenario.odds(&craftodds::Options::exact()).unwrap(), every_way(roll));
        for (&value, &chance) in &expected {
            let found = odds.metrics[0].all.chance(|own| own == value).unwrap().value;
            assert!((found - chance).abs() < 1e-6, "{procedure}: {value} has chance {found}, not {chance}");
        }
        assert_simulation_fits(procedure, &scenario.odds(&simulating(100_000)).unwrap(), &odds);
        let told: Vec<i32> = (0..STORIES).map(|seed| scenario.roll(seed).unwrap().metrics[0].1).collect();
        let seen = |value: i32| f64::from(count(told.iter().copied(), |own| own == value));
        assert_fits(procedure, expected.iter().map(|(&value, &chance)| (seen(value), chance)), STORIES as f64);
    }
}

#[test]
fn a_refusal_offers_the_form_that_was_meant() {
    for (procedure, rewrites) in [
        ("x = min(12d6>=5, 5)", &["count(12d6", "sum(12d6"][..]),
        ("x = d66", &["d6"]),
        ("x = 2d6 // 2", &["/"]),
        ("x = 1/3 * d6", &["/ 3"]),
        ("if d6 == 1 or 2 { x = 1 }", &["=="]),
        ("x = 2d6!=5", &["2d6!5", "sum(2d6) != 5"]),
        ("x = 3d6x10", &["3d6 * 10"]),
    ] {
        assert_says(&error_of(&custom(procedure)), rewrites);
    }
}

#[test]
fn functions_and_kept_rolls_can_not_grow_without_limit() {
    let doubling: String =
        (1..40).map(|depth| format!("def f{depth}(n) {{ f{0}(n) + f{0}(n + 1) }}\n", depth - 1)).collect();
    assert_says(&error_of(&custom(&format!("def f0(n) {{ n + d6 }}\n{doubling}x = f39(1)"))), &["limit"]);
    assert_says(&error_of(&custom("def f(n) { f(n - 1) }\nx = f(3)")), &["itself"]);
    let readings: String = (1..=30).map(|face| format!("x += count(r == {face})\n")).collect();
    assert_says(&error_of(&custom(&format!("r = pool(9d30)\n{readings}"))), &["limit"]);
}
