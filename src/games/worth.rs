//! What an attempt is taken to be worth, unless a scenario says: what is got for what is put in, in the long run.

use super::{Setup, Weights};
use crate::terms::{Metric, Role};
use crate::words::{listed, spoken};

/// An attempt's usual worth.
#[derive(Debug, Clone)]
pub struct Worth {
    /// A question.
    gain: String,
    /// An expression.
    paid: Option<String>,
    pub assumption: String,
}

impl Worth {
    pub fn question(&self) -> String {
        self.paid.as_ref().map_or(self.gain.clone(), |paid| format!("{} / mean({paid})", self.gain))
    }

    /// The question, with this paid too.
    pub fn also_paying(&self, name: &str) -> String {
        format!("{} / mean({} + {name})", self.gain, self.paid.as_deref().unwrap_or("1"))
    }
}

impl Setup {
    pub fn usual_worth(&self) -> Worth {
        let successes = if self.series.is_some() { "mean(successes)" } else { "P(success)" };
        if let Some(Weights { gain, paid, assumption }) = self.attempt.worth {
            let gain = gain.map_or(successes.into(), |metric| format!("mean({metric})"));
            return Worth { gain, paid: Some(paid.into()), assumption: assumption.into() };
        }
        let playing = |role| {
            let is_it = |metric: &&Metric| metric.role == Some(role);
            self.metrics.iter().find(is_it).or(self.attempt.metrics.iter().find(is_it)).map(|metric| &*metric.name)
        };
        let potency = playing(Role::Potency).filter(|_| self.series.is_none());
        let gain = potency.map_or(successes.into(), |potency| format!("mean(success * (1 + {potency}))"));
        // Money is on a scale of its own, so it counts only where nothing else is paid.
        let mut paid: Vec<&str> = [Role::Time, Role::Drain].into_iter().filter_map(playing).collect();
        paid.extend(playing(Role::Cost).filter(|_| paid.is_empty()));
        let got = potency.map_or("only success is a gain".into(), |potency| {
            format!("each point of {} is as good as a success", spoken(potency))
        });
        let same =
            (paid.len() > 1).then(|| format!("{} count the same", listed(paid.iter().map(|name| spoken(name)), "and")));
        let assumption = [got].into_iter().chain(same).collect::<Vec<_>>().join(", and ");
        Worth { gain, paid: (!paid.is_empty()).then(|| paid.join(" + ")), assumption }
    }
}
