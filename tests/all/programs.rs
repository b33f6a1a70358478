//! Random programs in the language, over the variables `a`, `b` and `c`.

use proptest::prelude::*;
use proptest::sample::select;

fn variable() -> impl Strategy<Value = &'static str> {
    select(vec!["a", "b", "c"])
}

fn expression() -> BoxedStrategy<String> {
    let dice = select(vec![
        "d2",
        "d6",
        "sum(2d3)",
        "d4!",
        "sum(3d4kh2)",
        "count(4d6 >= 5)",
        "count(2d10 >= 7, double 10)",
        "d6ro1",
        "sum(2dF)",
        "d{0, 2, 2}",
        "sum(d4!3)",
        "sum(2d3!o)",
        "{d4, 2d3}kh1",
        "sum(3d4min2dl1)",
        "count(2d4!! >= 5)",
        "floor(1.5 * d3)",
        "sum((min(a, 4))d3)",
        "d(max(1, min(b, 5)))",
        "d(max(1, min(b, 5)) - (a == 3))",
    ]);
    let leaf = prop_oneof![3 => variable().prop_map(String::from), 2 => (-3..8).prop_map(|number: i32| number.to_string()), 2 => dice.prop_map(String::from)];
    let shapes = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "floor((A + b) / 3)",
        "(A % 4)",
        "(A < B)",
        "(A >= B)",
        "(A == B)",
        "(A != B)",
        "(A > 1 and B != 0)",
        "(A == 1 or B > 2)",
        "(not A > 0)",
        "min(A, B)",
        "max(A, B)",
        "abs(A)",
        "(if A > 1 { B } else { 2 })",
        "floor((A + c) / (2 * B + 1))",
        "(A % (B + 2))",
    ];
    leaf.prop_recursive(2, 6, 2, move |inner| {
        (select(shapes.to_vec()), inner.clone(), inner)
            .prop_map(|(shape, a, b)| shape.replace('A', &a).replace('B', &b))
    })
    .boxed()
}

pub fn statements() -> BoxedStrategy<String> {
    let leaf = prop_oneof![
        6 => (variable(), select(vec!["=", "+=", "-="]), expression()).prop_map(|(name, how, value)| format!("{name} {how} {value}")),
        2 => (expression(), variable(), select(vec!["one", "two", "success"])).prop_map(|(test, name, outcome)| format!("if {test} > 3 {{ {name} += d2; end {outcome} }}")),
        1 => Just("a, c = count(3d6 >= 4)".to_owned()),
        1 => Just("p = pool(3d4); a = highest(p); b += count(p == 1)".to_owned()),
    ];
    let shapes = [
        "X\nY",
        "X\nY",
        "if E > 1 { X }",
        "match E { 0..2 => { X }, 4.. => { Y }, else => { c += 1 } }",
        "repeat 3 { X; if E > 1 { break } }",
        "if E > 1 { X } else { Y }",
        "repeat 3 { X }",
        "repeat min(E, 3) { X }",
        "repeat { X } until d3 > 1",
        "repeat 4 { X } until E > 2",
        "while d3 == 1 { X }",
        "c = 0; repeat 6 { X; c += d3 } until c >= 6",
    ];
    let whole = leaf.prop_recursive(3, 10, 2, move |inner| {
        (select(shapes.to_vec()), inner.clone(), inner, expression())
            .prop_map(|(shape, x, y, test)| shape.replace('E', &test).replace('X', &x).replace('Y', &y))
    });
    prop::collection::vec(whole, 1..4).prop_map(|parts| format!("a = 0; b = 1; c = 2\n{}", parts.join("\n"))).boxed()
}
