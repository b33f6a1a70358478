//! Tests that reach between the layers, where the library's API doesn't.

mod best;
#[path = "../../tests/all/programs.rs"]
mod programs;
mod ranges;
mod scripted;
mod stages;

use crate::{Loader, Scenario};

fn load(text: &str) -> Scenario {
    Loader::default().text(text).unwrap_or_else(|error| panic!("{error}"))
}

/// Holds some text to a file in this folder. `UPDATE=1` writes the file again.
fn assert_pinned(found: &str, file: &str) {
    let path = format!("{}/src/tests/{file}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, found).unwrap();
    }
    assert_eq!(found, std::fs::read_to_string(path).unwrap());
}

fn custom(procedure: &str) -> Scenario {
    load(&format!("attempt = 'custom'\nprocedure = '''\n{procedure}\n'''"))
}
