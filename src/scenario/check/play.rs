//! Checks a scenario's `[play]`.

use crate::language::{Asked, Formula};
use crate::problem::{Problem, Result};
use crate::procedure::{Play, Style};
use crate::scenario::read::{Item, Map, Node, belongs_on_top, code, coerce, unknown_keys};
use crate::terms::Better;

/// The keys that give an aim, of which a later one replaces any earlier.
pub const AIMS: [(&str, Better); 4] =
    [("maximize", Better::More), ("maximise", Better::More), ("minimize", Better::Less), ("minimise", Better::Less)];

fn rule(name: &str, node: &Node) -> Result<(String, Formula)> {
    let written = coerce::as_flag(node).map(|yes| Node { item: Item::Text(u8::from(yes).to_string()), ..node.clone() });
    Ok((
        name.to_owned(),
        Formula::parse(code(written.as_ref().unwrap_or(node), name, format!("the rule for `{name}`"))?)?,
    ))
}

pub fn read_play(keys: &Map) -> Result<Play> {
    let known: Vec<&str> = ["style", "rules"].into_iter().chain(AIMS.map(|(key, _)| key)).collect();
    unknown_keys(keys, &known, "[play]", &belongs_on_top)?;
    let mut play = Play::default();
    if let Some(style) = keys.get("style") {
        play.style = Style::ALL[coerce::choice(&style.value, "style", Style::ALL.map(Style::name))?];
    }
    for (key, better, entry) in AIMS.into_iter().filter_map(|(key, better)| Some((key, better, keys.get(key)?))) {
        let aim = Asked::parse(code(&entry.value, key, "the aim")?)?;
        let (problem, remedy) = match play.aim {
            Some(_) => ("best play has one aim", "keep either `maximize` or `minimize`"),
            None if !aim.can_be_an_aim() => (
                "an aim is a chance, a mean, a sum of those or one such sum over another, with no `given`",
                "write one such as `mean(100 * success - days)`, or a rate such as `mean(gold) / mean(days)`",
            ),
            None => {
                play.aim = Some(aim.wanting(better));
                continue;
            }
        };
        return Err(Problem::new(problem).at(&entry.value.place).remedy(remedy).into());
    }
    if let Some(rules) = keys.get("rules") {
        play.rules = rules
            .value
            .table("play.rules")?
            .iter()
            .map(|(name, entry)| rule(name, &entry.value))
            .collect::<Result<_>>()?;
    }
    Ok(play)
}
