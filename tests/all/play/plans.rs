//! Best play, plans and rules of thumb.

use craftodds::{Options, Style};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

const RITUAL: &str = "attempt = 'asmythe/ritual'\ninputs = { skill_die = 8, successes_needed = 6, bennies = 3 }\n";
const PUSH: &str = "repeat {\n die = d6\n if die == 1 { gold = 0; end bust }\n gold += die\n} until gold >= 60 or not choose(\"push\")";

/// A scenario with `N` points in hand, the metric of those spent, a decision, and a number that a rule may look at.
const SPENDERS: [[&str; 4]; 6] = [
    [
        "attempt = 'shadowrun/preparation'\ninputs = { magic = A, enchanting = 2, willpower = 2, tradition_attribute = 2, spell_drain = B, trigger = 'contact', edge_attribute = 3, edge_points = N }",
        "edge_spent",
        "reroll_misses",
        "hits",
    ],
    [
        "attempt = 'shadowrun/focus'\ninputs = { magic = 6, enchanting = A, willpower = 2, tradition_attribute = 2, force = B, object_resistance = 3, focus_type = 'spell', edge_points = N }",
        "edge_spent",
        "drain_buy_hits",
        "resisted",
    ],
    [
        "attempt = 'exalted/enchantment'\ninputs = { intelligence = A, wits = B, occult = 2, power = 'low', self_made = true, willpower_points = N }",
        "willpower",
        "willpower_on_day",
        "failed_days",
    ],
    [
        "attempt = 'asmythe/ritual'\ninputs = { skill_die = 6, successes_needed = A, turns_allowed = B, helpers = [6], bennies = N }",
        "bennies_spent",
        "reroll",
        "successes",
    ],
    [
        "attempt = 'burning-wheel/imbuing'\ninputs = { enchanting = A, complementary_dice = B, effects = ['advantage'], persona = N }",
        "persona_spent",
        "add_dice",
        "persona",
    ],
    [
        "attempt = 'burning-wheel/enchantment'\ninputs = { enchanting = A, extract_dice = B, effects = ['make_magic'], fate = 1, deeds = N }",
        "deeds_spent",
        "reroll_failed",
        "successes",
    ],
];

#[test]
fn best_play_beats_habit_and_any_rule_gains_from_every_point_and_spends_only_what_is_held() {
    let test =
        |([scenario, spent, decision, seen], a, b, held, bound, is_series): ([&str; 4], i32, i32, i32, i32, bool)| {
            let odds = |points: i32, play: &str| {
                let inputs = [("= A", a), ("= B", b), ("= N", points)]
                    .iter()
                    .fold(scenario.to_owned(), |text, (mark, number)| text.replace(mark, &format!("= {number}")));
                exact(&format!(
                    "{inputs}\n{play}\n{}",
                    if is_series { "series = { attempts = 2, goal = 2 }" } else { "" }
                ))
            };
            let best = odds(held, "");
            let rules = [format!("{seen} < {bound}"), format!("{bound} - {seen}")]
                .map(|rule| format!("play.rules.{decision} = '{rule}'"));
            for other in
                [odds(held, "play.style = 'habit'"), odds(held, &rules[0]), odds(held, &rules[1]), odds(held - 1, "")]
            {
                assert!(best.success().value >= other.success().value - 1e-11, "{scenario}");
                assert!(other.metric(spent).unwrap().all.chances().all(|(points, _)| (0..=held).contains(&points)));
            }
            assert!(best.metric(spent).unwrap().all.chances().all(|(points, _)| (0..=held).contains(&points)));
            Ok(())
        };
    runner(40).run(&(select(SPENDERS.to_vec()), 2..6, 2..6, 1..6, 0..4, any::<bool>()), test).unwrap();
}

#[test]
fn the_simulator_and_the_narrator_follow_the_same_policy() {
    let scenario = load(&format!("{RITUAL}series = {{ attempts = 2 }}"));
    let odds = scenario.odds(&Options::exact()).unwrap();
    assert_simulation_fits("the ritual", &scenario.odds(&simulating(300_000)).unwrap(), &odds);
    let scenario = load(&(custom(PUSH) + "play.maximize = 'mean(gold)'"));
    for story in (0..40).map(|seed| scenario.roll(seed).unwrap()).filter(|story| story.outcome.name == "success") {
        // A push gains 20/6 and risks a sixth of the gold, so the two tie at 20.
        assert!((20..=25).contains(&story.metrics[1].1), "{story:?}");
        assert!(story.lines.iter().any(|line| line.text.starts_with("Choice: push, making the mean gold ")));
    }
}

#[test]
fn a_tie_is_never_settled_by_going_round_for_ever() {
    assert_answer(&custom("repeat { x = d2 } until choose(\"stop\")"), "P(success)", 1.0);
    assert_answer(&custom("repeat { x = d6 } until choose(\"stop\")\nif x < 6 { end low }"), "P(success)", 1.0);
}

#[test]
fn sensitivity_under_best_play_starts_from_the_figure_that_the_solver_gives() {
    for series in ["", "[series]\nattempts = 2"] {
        let text = format!("attempt = 'asmythe/imbue'\ninputs = {{ skill_die = 4, bennies = 1 }}\n{series}");
        let (base, odds) =
            (load(&text).sensitivity(None, &craftodds::Options::exact()).unwrap().remove(0).base, exact(&text));
        let expected = odds.metric("successes").map_or(odds.success(), |made| made.all.mean().unwrap());
        assert_close(base.estimate().unwrap().value, expected.value, 1e-12);
    }
}

#[test]
fn where_every_play_succeeds_points_go_on_saving_time() {
    let device = |play: &str| {
        exact(&format!(
            "attempt = 'asmythe/delver-enchant'\ninputs = {{ skill_die = 6, modifiers = 4, bennies = 2 }}\n{play}"
        ))
    };
    let weeks = |play: &str| device(play).metric("weeks").unwrap().all.mean().unwrap().value;
    assert!(weeks("") < weeks("play.style = 'habit'") && weeks("play.style = 'habit'") < weeks("play.style = 'never'"));
    // Weeks are then counted without end, and the search must know when to stop.
    assert_eq!(device("series.days = 70").played.unwrap().style, Some(Style::Best));
}

#[test]
fn a_sure_success_is_100_percent_with_any_number_of_points() {
    let plan = Folder::new().run("plan asmythe/delver-enchant skill_die=4 modifiers=4 bennies=3").ok();
    assert_says(&plan, &["Success is 100% however you play", "What each point is worth"]);
    assert!(!plan.contains("99.9"), "{plan}");
}

#[test]
fn a_result_says_how_points_were_spent() {
    let folder = Folder::with("a.toml", RITUAL);
    assert_says(&folder.run("run a.toml --exact").ok(), &["Success, with best play: 62%", "highest chance of success"]);
    assert_says(&folder.run("run a.toml --exact play.style=habit").ok(), &["Success, by habit: 48%"]);
    assert_says(&folder.run("sensitivity a.toml").ok(), &["best play", "bennies: 3 → 4"]);
    assert_eq!(folder.run("run a.toml --exact --format json").json()["results"][0]["play"]["style"], "best");
    folder.write("big.toml", custom("x = choose(\"n\", 0, 1000000)\nif x < d6 { end low }"));
    assert_says(&folder.run("run big.toml --exact").ok(), &["Success, by habit, since best play is too big to find"]);
}

#[test]
fn the_plan_for_push_or_bank_is_to_stop_at_twenty() {
    let folder = Folder::with("a.toml", custom(PUSH) + "play = { maximize = 'mean(gold)', rules.push = 'gold < 10' }");
    assert_says(
        &folder.run("plan a.toml --chart c.svg").ok(),
        &["With gold at most 19: push.", "By your rules", "6.874", "8.142"],
    );
    let table = folder.run("plan a.toml --format csv").ok();
    let choice_at =
        |gold: &str| table.lines().find(|line| line.ends_with(gold)).unwrap().split(',').nth(6).unwrap().to_owned();
    assert_eq!([choice_at(",19"), choice_at(",20")], ["1", "0"]);
}

#[test]
fn a_plan_is_scored_by_its_own_rules_and_values_each_point() {
    let folder = Folder::with("a.toml", RITUAL);
    let plan = &folder.run("plan a.toml --format json --chart c.svg").json()["results"][0];
    let score = |way: &str| find(&plan["scores"], "way", way)["value"].as_f64().unwrap();
    assert_close(score("best"), 0.618_231_537_493, 1e-9);
    assert!(score("nothing") < score("habit") && score("habit") + 0.1 < score("plan") && score("plan") < score("best"));
    assert_close(plan["worths"]["bennies"][0]["value"].as_f64().unwrap(), score("nothing"), 1e-9);
    assert_says(&folder.read("c.svg"), &["Points in hand"]);
}

#[test]
fn slips_in_play_are_refused() {
    for (play, said) in [
        ("rules.rerol = 'true'", "did you mean `reroll`"),
        ("rules.reroll = 'sucesses == 0'", "did you mean `successes`"),
        ("maximize = 'mean(progress given success)'", "no `given`"),
        ("style = 'bset'", "did you mean `best`"),
    ] {
        assert_says(&error_of(&format!("{RITUAL}play.{play}")), &[said]);
    }
    assert_says(
        &error_of(&FIREBALL.replace("magic = 6", "magic = 6\nedge_points = 2\nedge = 'buy_hit'")),
        &["keep one or the other"],
    );
}
