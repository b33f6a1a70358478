//! The source is in layers. Each top folder imports only those before it, and within a folder nothing imports in a circle.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::support::*;

const LAYERS: [&str; 17] = [
    "limits",
    "words",
    "problem",
    "terms",
    "dice",
    "program",
    "language",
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

/// A grammar is recursive, and so are the files that parse it.
const MAY_BE_A_CIRCLE: &str = "language::parse";

/// A module or an item, by its names from the crate's root.
type Path = Vec<String>;

/// What each module imports from this crate.
struct Imports(BTreeMap<Path, Vec<Path>>);

/// Each path in a tree such as `a::{b, c::{d, e}}`.
fn paths_in(tree: &str) -> Vec<Path> {
    let mut paths = Vec::new();
    let mut prefixes: Vec<Path> = vec![Vec::new()];
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let names =
            piece.trim_end_matches(['{', '}', ',']).split("::").filter_map(|name| name.split_whitespace().next());
        let prefix = prefixes.last().unwrap();
        let path: Path = prefix.iter().cloned().chain(names.map(String::from)).collect();
        if piece.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        if path.len() > prefix.len() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// The trees of a file's `use` lines, and the paths from the root or the parent that it writes out in its code.
fn written_paths(source: &str) -> Vec<Path> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut paths = Vec::new();
    let mut lines = code.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    while let Some(line) = lines.next() {
        let bare =
            ["pub ", "pub(crate) ", "pub(super) "].iter().find_map(|word| line.strip_prefix(word)).unwrap_or(line);
        if let Some(tree) = bare.strip_prefix("use ").filter(|tree| tree.contains("::")) {
            let mut tree = tree.to_owned();
            while !tree.ends_with(';') {
                tree += lines.next().unwrap();
            }
            paths.extend(paths_in(tree.trim_end_matches(';')));
        } else {
            let words = line.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
            paths.extend(
                words.filter(|word| word.starts_with("crate::") || word.starts_with("super::")).flat_map(paths_in),
            );
        }
    }
    paths
}

/// A path as it is from the crate's root, if it is this crate's at all.
fn from_the_root(module: &Path, written: &[String]) -> Path {
    let steps_up = written.iter().take_while(|name| *name == "super").count();
    let names = written[steps_up..].iter().filter(|name| *name != "self").cloned();
    match written[0].as_str() {
        "crate" => names.skip(1).collect(),
        _ => module[..module.len() - steps_up].iter().cloned().chain(names).collect(),
    }
}

impl Imports {
    fn of_the_source() -> Self {
        let mut imports = BTreeMap::new();
        for (name, bytes) in files_in(&in_project("src")) {
            let Some(stem) = name.strip_suffix(".rs").filter(|stem| *stem != "main") else { continue };
            let module: Path =
                stem.split('/').filter(|name| !["mod", "lib"].contains(name)).map(String::from).collect();
            let written = written_paths(&String::from_utf8(bytes).unwrap());
            let paths = written.iter().map(|path| from_the_root(&module, path)).collect();
            imports.insert(module, paths);
        }
        Self(imports)
    }

    /// The module that defines what a path names, past any that only pass it on.
    fn home(&self, path: &[String]) -> Path {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let (module, rest) = path.split_at(depth);
        let passed_on = self.0[module].iter().find(|import| import.last() == rest.first() && *import != path);
        match passed_on {
            Some(import) if !import.starts_with(&path[..=depth]) => self.home(import),
            _ => module.to_vec(),
        }
    }

    /// For each folder, which of the files and folders in it import which.
    fn between_siblings(&self) -> BTreeMap<String, BTreeSet<(String, String)>> {
        let mut folders: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
        for (module, paths) in &self.0 {
            for home in paths.iter().map(|path| self.home(path)) {
                let shared = module.iter().zip(&home).take_while(|(one, other)| one == other).count();
                if let (Some(importer), Some(imported)) = (module.get(shared), home.get(shared)) {
                    folders
                        .entry(module[..shared].join("::"))
                        .or_default()
                        .insert((importer.clone(), imported.clone()));
                }
            }
        }
        folders
    }
}

#[test]
fn each_top_folder_imports_only_those_before_it() {
    let folders = Imports::of_the_source().between_siblings();
    let layer =
        |name: &str| LAYERS.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("{name} has no layer"));
    for (importer, imported) in folders[""].iter().filter(|(importer, _)| importer != "tests") {
        assert!(layer(importer) > layer(imported), "{importer} imports {imported}");
    }
    assert!(folders[""].len() > 50);
}

#[test]
fn only_the_parser_imports_in_a_circle() {
    let mut circles = Vec::new();
    for (folder, imports) in Imports::of_the_source().between_siblings() {
        let graph: DiGraphMap<&str, ()> =
            imports.iter().map(|(importer, imported)| (&**importer, &**imported)).collect();
        let found = tarjan_scc(&graph).into_iter().filter(|members| members.len() > 1);
        circles.extend(found.map(|members| (folder.clone(), members.join(", "))));
    }
    let folders: Vec<&str> = circles.iter().map(|(folder, _)| folder.as_str()).collect();
    assert_eq!(folders, [MAY_BE_A_CIRCLE], "{circles:?}");
}

#[test]
fn no_engine_imports_another() {
    const ENGINES: [&str; 4] = ["simulate", "exact", "best", "narrate"];
    let within = &Imports::of_the_source().between_siblings()["engine"];
    assert!(within.contains(&("exact".into(), "stations".into())));
    for (importer, imported) in within {
        assert!(!ENGINES.contains(&imported.as_str()), "{importer} imports {imported}");
    }
}
