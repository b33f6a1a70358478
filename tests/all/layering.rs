//! Each folder of the source imports only those before it.

use crate::support::*;

const LAYERS: [&str; 14] = [
    "limits",
    "words",
    "problem",
    "dice",
    "procedure",
    "engine",
    "games",
    "scenario",
    "analysis",
    "report",
    "library",
    "page",
    "serve",
    "cli",
];

#[test]
fn each_folder_imports_only_those_before_it() {
    let mut imports = 0;
    for (name, bytes) in files_in(&in_project("src")) {
        let Some(own) = LAYERS.iter().position(|layer| name.starts_with(layer)) else { continue };
        for path in String::from_utf8(bytes).unwrap().split("crate::").skip(1) {
            assert!(
                LAYERS[..=own].iter().any(|layer| path.starts_with(layer)),
                "{name} imports {}",
                path.lines().next().unwrap()
            );
            imports += 1;
        }
    }
    assert!(imports > 100);
}
