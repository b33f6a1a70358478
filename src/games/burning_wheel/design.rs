//! The design of an enchanted item: its effects and options, added up into an obstacle and a pool.

use super::artha::Artha;
use super::effect::*;
use super::enchantment_inputs::{
    ANTECEDENT, DURATION, EFFECT_LIST, EXTERNAL_DURATION, ITEM_TARGET_DICE, MODULAR, NAMED_VESSEL, QUANTITY,
    RECHARGEABLE, TRIGGER,
};
use super::tables::{
    self, ANTECEDENTS, CONSTANTS, DURATIONS, EFFECTS, EXTERNAL_DURATIONS, QUANTITIES, TARGETS, TRIGGERS,
};
use super::test::BONUS_DICE;
use crate::games::parts::Entry;
use crate::games::{Setup, TableCell, Value, Values};
use crate::problem::Result;
use crate::procedure::{Builder, Sum};
use crate::words::{canonical, suggestion};

struct Effect<'a> {
    keys: &'a Values,
    kind: Entry<'a>,
    target: Entry<'a>,
    trigger: Entry<'a>,
}

pub struct Design<'a> {
    effects: Vec<Effect<'a>>,
    pub is_homunculus: bool,
    pub duration: Entry<'a>,
    pub antecedent: Entry<'a>,
    pub quantity: Entry<'a>,
}

/// The obstacle and the pool, as they are added up.
struct Bill {
    obstacle: Sum,
    dice: Sum,
}

impl Bill {
    fn add(&mut self, b: &mut Builder, entry: Entry, label: String, with_dice: bool) -> Result<i32> {
        let (obstacle, dice) = (entry.number(b, &tables::OB)?, entry.number(b, &tables::DICE)?);
        self.obstacle = std::mem::take(&mut self.obstacle).plus(obstacle, label.clone());
        self.dice = std::mem::take(&mut self.dice).plus(if with_dice { dice } else { 0 }, label);
        Ok(obstacle)
    }
}

impl<'a> Effect<'a> {
    fn new(setup: &'a Setup, b: &mut Builder, keys: &'a Values) -> Result<Self> {
        let tables = &setup.tables;
        let kind = tables.entry(&EFFECTS, keys.word(&KIND));
        let refuse = |rule: String, remedy: String| Err(EFFECT_LIST.refused(rule, remedy));
        let name = kind.name();
        if let Some(key) =
            PRICED_BY.iter().find(|key| keys.get(key) != key.default().as_ref() && !kind.row.reads(&key.name))
        {
            return refuse(
                format!("the effect `{name}` takes no `{}`", key.name),
                format!("remove `{}` from it", key.name),
            );
        }
        if keys.flag(&OPENS_SKILLS) && !keys.flag(&LEARNS) {
            return refuse("only a stat that `learns` can have `opens_skills`".into(), "add `learns = true`".into());
        }
        let priced = if let TableCell::ByAmount(prices) = kind.cell(&tables::OB) { prices.len() as i32 } else { 0 };
        let most = [priced, kind.number(b, &tables::MOST)?].into_iter().filter(|&most| most > 0).min();
        if let Some(most) = most.filter(|&most| keys.number(&AMOUNT) > most) {
            return refuse(
                format!("the effect `{name}` goes up to an `amount` of {most}"),
                format!("use {most} or less"),
            );
        }

        let usual = canonical(&kind.cell(&tables::TARGET).to_string());
        let target = keys.get(&TARGET).and_then(Value::word).unwrap_or(&usual);
        if kind.flag(b, &tables::DEVICE)? && target != usual {
            return refuse(
                format!("the device effect `{name}` always targets the {usual}"),
                "remove its `target`".into(),
            );
        }
        let Some(target) = tables.find(&TARGETS, target) else {
            let remedy = suggestion(target, tables.entries(&TARGETS).map(Entry::name));
            return refuse(
                format!("the table `effects` gives `{name}` the target `{target}`, which is not one"),
                remedy,
            );
        };
        let trigger = keys.get(&OWN_TRIGGER).and_then(Value::word).unwrap_or(setup.inputs.word(&TRIGGER));
        Ok(Self { keys, kind, target, trigger: tables.entry(&TRIGGERS, trigger) })
    }

    fn is_for_a_weapon(&self) -> bool {
        self.kind.row.behaviour.starts_with("weapon_") || self.kind.is("spirit_weapon")
    }
}

impl<'a> Design<'a> {
    pub fn new(setup: &'a Setup, b: &mut Builder) -> Result<Self> {
        let Setup { inputs, tables, .. } = setup;
        let records = inputs.some_of(&EFFECT_LIST)?.iter().filter_map(Value::record);
        let effects: Vec<Effect> = records.map(|keys| Effect::new(setup, b, keys)).collect::<Result<_>>()?;
        let has = |kind: &str| effects.iter().any(|effect| effect.kind.is(kind));
        if has("weapon_shade")
            && effects.iter().any(|effect| effect.is_for_a_weapon() && !effect.kind.is("weapon_shade"))
        {
            return Err(
                EFFECT_LIST.refused("`weapon_shade` comes free with any other weapon effect", "remove `weapon_shade`")
            );
        }
        let is_homunculus = has("vitality") && has("mobility");
        let usual_duration = if is_homunculus { "condition" } else { "first_failure" };
        Ok(Self {
            effects,
            is_homunculus,
            duration: tables.entry(&DURATIONS, inputs.get(&DURATION).and_then(Value::word).unwrap_or(usual_duration)),
            antecedent: tables.entry(&ANTECEDENTS, inputs.word(&ANTECEDENT)),
            quantity: tables.entry(&QUANTITIES, inputs.word(&QUANTITY)),
        })
    }

    pub fn makes_magic(&self) -> bool {
        self.effects.iter().any(|effect| effect.kind.is("make_magic"))
    }

    /// The dice that the item's largest `advantage` gives its wielder.
    pub fn wielders_advantage(&self) -> i32 {
        let advantages =
            self.effects.iter().filter(|effect| effect.kind.is("advantage") && effect.target.is("wielder"));
        advantages.map(|effect| effect.keys.number(&AMOUNT)).max().unwrap_or(0)
    }

    pub fn has_ritual_trigger(&self) -> bool {
        self.effects.iter().any(|effect| effect.trigger.is("ritual"))
    }

    /// The obstacle and the pool, item by item.
    pub fn add_up(&self, setup: &Setup, b: &mut Builder, artha: Artha) -> Result<(Sum, Sum)> {
        let Setup { inputs, tables, .. } = setup;
        let dice = artha.pool(inputs.number(&BONUS_DICE));
        let mut bill = Bill { obstacle: Sum::default(), dice };

        let (mut item_paid, mut touches_others) = (false, false);
        for effect in &self.effects {
            let keys = PRICED_BY.each_ref().map(|key| (&*key.name, effect.keys.number(key)));
            bill.add(b, effect.kind.with(&keys), effect.kind.name(), true)?;
            let is_repeat = effect.target.is("item") && std::mem::replace(&mut item_paid, true);
            let with_dice = !is_repeat || setup.rulings.word(&ITEM_TARGET_DICE) == "each";
            touches_others |= bill.add(b, effect.target, format!("{} target", effect.target.name()), with_dice)? > 0;
        }
        let mut options = vec![(self.duration, "duration")];
        if touches_others {
            options.push((tables.entry(&EXTERNAL_DURATIONS, inputs.word(&EXTERNAL_DURATION)), "on others"));
        }
        let in_use = |trigger: &Entry| self.effects.iter().any(|effect| effect.trigger.row.name == trigger.row.name);
        options.extend(tables.entries(&TRIGGERS).filter(in_use).map(|trigger| (trigger, "trigger")));
        options.extend([(self.antecedent, "antecedent"), (self.quantity, "quantity")]);
        for (entry, what) in options {
            bill.add(b, entry, format!("{} {what}", entry.name()), true)?;
        }

        let [named, rechargeable, modular] =
            tables.constants(b, &CONSTANTS, ["named_vessel_dice", "rechargeable_ob", "modular_ob"])?;
        let obstacle = bill.obstacle.plus(rechargeable * inputs.number(&RECHARGEABLE), "rechargeable");
        let obstacle = obstacle.plus(modular * inputs.number(&MODULAR), "modular");
        Ok((obstacle.at_least(1), bill.dice.plus(named * inputs.number(&NAMED_VESSEL), "named vessel").at_least(0)))
    }
}
