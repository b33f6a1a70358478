//! The attempt whose whole procedure a file gives.

use std::sync::{Arc, LazyLock};

use super::{Attempt, Rules};

/// What a game in a file starts from.
pub static CUSTOM: LazyLock<Arc<Attempt>> = LazyLock::new(|| {
    Arc::new(Attempt {
        name: "custom".into(),
        summary: "A game of your own, written as a `procedure` with its own inputs, tables and steps.".into(),
        template: Some(include_str!("scripted.toml")),
        rules: Rules::Scripted(None),
        ..Attempt::default()
    })
});
