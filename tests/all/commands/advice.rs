//! What `sensitivity` and `solve` advise.

use serde_json::json;

use crate::support::*;

#[test]
fn a_question_has_a_direction_only_where_one_is_declared() {
    let folder = Folder::with("a.toml", FIREBALL);
    for (question, better) in [
        ("P(knocked_out)", json!("less")),
        ("P(not glitch and potency >= 2)", json!("more")),
        ("P(3 > drain)", json!("more")),
        ("mean(0 - stun)", json!("more")),
        ("P(no_potency or glitch)", json!("less")),
        ("mean(cost) / P(success)", json!("less")),
        ("mean(potency + drain)", json!(null)),
        ("P(potency == 2)", json!(null)),
        ("mean(ones)", json!(null)),
    ] {
        let json = folder.run(&format!("run a.toml --exact --format json --ask '{question}'")).json();
        assert_eq!(json["results"][0]["answers"][0]["better"], better, "{question}");
    }
}

#[test]
fn sensitivity_calls_a_change_best_only_if_it_is_known_to_be() {
    let folder = Folder::with("a.toml", custom("x = d6 + k") + "inputs.k = 1\n");
    let unknown = folder.run("sensitivity a.toml --ask 'mean(x)'").ok();
    assert!(!unknown.contains("best") && !unknown.contains("worse"), "{unknown}");
    assert_says(&folder.run("sensitivity a.toml --minimize 'mean(x)'").ok(), &["best change is k: 1 → 0"]);
    folder.write("a.toml", folder.read("a.toml") + "metrics.x.better = 'more'");
    assert_says(&folder.run("sensitivity a.toml --ask 'mean(x)'").ok(), &["best change is k: 1 → 2"]);
}

#[test]
fn solve_searches_a_wide_range_and_says_what_it_tried() {
    let folder = Folder::with(
        "a.toml",
        custom("gain = price * (4000 - price); if d100 * 4 < price { end short }") + "inputs.price = 1500",
    );
    for (goal, words) in [
        ("--so-that 'P(success) >= 90%'", "with price 0 to 44, of the"),
        ("--so-that 'P(success) between 50% and 51%'", "with price 197 to 204, of the"),
        ("--maximize 'mean(gain)'", "with price 2000, of the"),
    ] {
        assert_says(&folder.run(&format!("solve a.toml --for price {goal}")).ok(), &[words]);
    }
    let never = folder.run("solve a.toml --for price --so-that 'mean(gain) > 4000000'").exits(1);
    assert_says(&never, &["None of the", "values tried, with price from -", "the nearest miss is price 2000"]);
}

#[test]
fn solve_takes_several_keys_and_two_aims() {
    let text = custom("cost = 3 * oil + 5 * salt; if d10 > 4 + oil + 2 * salt { end lost }")
        + "inputs = { oil = 0, salt = 0 }";
    let folder = Folder::with("a.toml", text);
    let values = |goal: &str| {
        folder.run(&format!("solve a.toml --for oil=0..2 --for salt=0..2 {goal} --format json")).json()["values"]
            .clone()
    };
    assert_eq!(values("--so-that 'P(success) >= 70%' --minimize 'mean(cost)'"), json!([{ "oil": 1, "salt": 1 }]));
    // Two oil cost more than one salt and do the same, so only the dearest choice has them.
    let unbeaten =
        [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 2)].map(|(oil, salt)| json!({ "oil": oil, "salt": salt }));
    assert_eq!(values("--maximize 'P(success)' --minimize 'mean(cost)' --chart a.svg"), json!(unbeaten));
    assert!(folder.read("a.svg").contains("2, 2"));
}
