//! The shape of `src`, as `docs/architecture.md` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each may use only those before it.
const LAYERS: [&str; 14] = [
    "puzzle",
    "format",
    "runtime",
    "engine",
    "strategies",
    "solver",
    "record",
    "universe",
    "dataset",
    "render",
    "corpus",
    "experiment",
    "report",
    "cli",
];

type ModulePath = Vec<String>;

/// Each file's code, without its comments and unit tests.
fn modules() -> BTreeMap<ModulePath, String> {
    fn walk(folder: &Path, module: &[String], found: &mut BTreeMap<ModulePath, String>) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let child = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
            if path.is_dir() {
                walk(&path, &child, found);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                let code = text.lines().take_while(|&line| line != "mod tests {");
                let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
                found.insert(child, code.join("\n"));
            }
        }
    }
    let mut found = BTreeMap::new();
    walk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut found);
    found.retain(|module, _| !["lib", "main"].contains(&module[0].as_str()));
    found
}

/// The full path of everything that a module names in a `use`, or by a path from `crate` or `super`.
fn imports(module: &ModulePath, code: &str) -> Vec<ModulePath> {
    let mut paths = Vec::new();
    let starts = ["use ", "crate::", "super::"].into_iter().flat_map(|word| code.match_indices(word));
    for (start, word) in starts.filter(|&(start, _)| !code[..start].ends_with([':', '_'])) {
        let text = &code[start + if word == "use " { word.len() } else { 0 }..];
        let is_in_path = |c: char| c.is_alphanumeric() || "_:".contains(c) || (word == "use " && c != ';');
        let text = &text[..text.find(|c| !is_in_path(c)).unwrap_or(text.len())];
        let (mut path, mut groups) = (module.clone(), vec![module.clone()]);
        for token in text.split_inclusive(['{', '}', ',', ':']) {
            match token.trim_end_matches(['{', '}', ',', ':']).split_whitespace().next() {
                Some("crate") => path.clear(),
                Some("super") => drop(path.pop()),
                Some("self") | None => {}
                Some(name) => path.push(name.to_owned()),
            }
            match token.chars().last() {
                Some(':') => continue,
                Some('{') => groups.push(path.clone()),
                _ if path != groups[groups.len() - 1] => paths.push(path.clone()),
                _ => {}
            }
            groups.truncate((groups.len() - usize::from(token.ends_with('}'))).max(1));
            path = groups[groups.len() - 1].clone();
        }
    }
    paths
}

/// For each file, the files that define what it imports.
fn dependencies() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let all: BTreeMap<_, _> =
        modules().iter().map(|(module, code)| (module.clone(), imports(module, code))).collect();
    let definer = |path: &ModulePath| {
        let mut path = path;
        loop {
            let Some(length) = (1..=path.len()).rev().find(|&length| all.contains_key(&path[..length]))
            else {
                panic!("{} is named through lib.rs: use its real path", path.join("::"));
            };
            let is_source = |other: &&ModulePath| *other != path && other.last() == path.get(length);
            match all[&path[..length]].iter().find(is_source) {
                Some(source) => path = source,
                None => return path[..length].to_vec(),
            }
        }
    };
    all.iter().map(|(module, paths)| (module.clone(), paths.iter().map(definer).collect())).collect()
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let level =
        |module: &ModulePath| LAYERS.iter().position(|layer| *layer == module[0]).expect("a known folder");
    let mut crossings = 0;
    for (module, used) in dependencies() {
        for other in used {
            assert!(level(&other) <= level(&module), "{} uses {}", module.join("::"), other.join("::"));
            crossings += usize::from(level(&other) < level(&module));
        }
    }
    assert!(crossings > 100, "only {crossings} imports were understood");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut graph = dependencies();
    // A folder's files may use what its mod.rs defines.
    graph.iter_mut().for_each(|(module, used)| used.retain(|other| !module.starts_with(other)));
    let on_a_circle = |start: &&ModulePath| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = open.pop() {
            open.extend(graph[module].iter().filter(|&other| reached.insert(other)));
        }
        reached.contains(start)
    };
    let circles: Vec<_> = graph.keys().filter(on_a_circle).map(|module| module.join("::")).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}
