//! Lists the example scenarios for the module to hold.

use std::path::Path;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scenarios");
    println!("cargo::rerun-if-changed={}", root.display());
    let mut entries = String::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.expect("the scenarios can be listed").into_path();
        if path.extension().is_some_and(|end| end == "toml") {
            let name = path.strip_prefix(&root).expect("it is in the folder").to_string_lossy().replace('\\', "/");
            entries += &format!("({name:?}, include_str!({path:?})),\n");
        }
    }
    let out = std::env::var("OUT_DIR").expect("cargo runs this");
    std::fs::write(Path::new(&out).join("examples.rs"), format!("[{entries}]")).expect("the list can be written");
}
