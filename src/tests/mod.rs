//! Tests that reach between the layers, where the library's API doesn't.

#[path = "../../tests/all/programs.rs"]
mod programs;
mod ranges;
mod scripted;
mod stages;

use crate::{Loader, Scenario};

fn load(text: &str) -> Scenario {
    Loader::default().text(text).unwrap_or_else(|error| panic!("{error}"))
}

fn custom(procedure: &str) -> Scenario {
    load(&format!("attempt = 'custom'\nprocedure = '''\n{procedure}\n'''"))
}
