//! The commands that the README, the manual and the results show.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{EASY, Folder, HARDER, Ran};

/// Options that the pages name, and that are not the command's: those of cargo, pip, Slurm, planners, example solvers,
/// the scripts and the wheel.
const OF_OTHER_PROGRAMS: &str = "release locked path open test lib ignored nocapture features no-deps wheel-dir array exclusive \
    rounds sanitizer skip-unit-deletions plan-file search board weight python-heuristic python-admissible python-path";

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["docs", "docs/strategies", "results"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let files = files.map(|file| file.unwrap().path()).chain([root.join("README.md")]);
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\\\n", ""))).collect()
}

fn options_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    words.filter_map(|word| word.strip_prefix("--")).filter(|name| name.starts_with(char::is_alphabetic))
}

/// Each command's options, by its help.
fn grammar() -> BTreeMap<String, BTreeSet<String>> {
    let folder = Folder::with(&[]);
    let help = folder.run("--help").exits(0).out;
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands =
        listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|name| !name.is_empty());
    let options_of = |command: &str| {
        let help = folder.run(&format!("help {command}")).out;
        let headings =
            help.lines().filter(|line| line.starts_with("  ") && line.trim_start().starts_with('-'));
        headings.filter_map(|line| options_in(line).next()).map(str::to_owned).collect()
    };
    commands.map(|command| (command.to_owned(), options_of(command))).collect()
}

#[test]
fn every_option_that_a_page_names_exists() {
    let (grammar, mut checked) = (grammar(), 0);
    for (path, text) in pages() {
        for option in options_in(&text) {
            let is_known = grammar.values().any(|options| options.contains(option));
            assert!(
                is_known || OF_OTHER_PROGRAMS.split(' ').any(|name| name == option),
                "{path:?}: --{option}"
            );
        }
        // After the name of a command, an option must be that command's. A quote starts another program's.
        for code in text.split(['`', '\n']).flat_map(|code| code.split("redcar ")) {
            let own = code.split(['\'', '"', '|', '&', ';']).next().unwrap_or_default();
            let Some(options) = own.split(' ').next().and_then(|command| grammar.get(command)) else {
                continue;
            };
            for option in options_in(own) {
                assert!(options.contains(option), "{path:?}: {own}: --{option}");
                checked += 1;
            }
        }
    }
    assert!(checked > 100, "only {checked} options were found");
}

/// What follows `redcar` on each line of shell, which is indented or in a fence that names no other language.
fn commands_in(text: &str) -> impl Iterator<Item = &str> {
    let mut fence = None;
    text.lines().filter_map(move |line| {
        if let Some(language) = line.strip_prefix("```") {
            fence = fence.xor(Some(language));
        }
        let code = if matches!(fence, Some("" | "sh")) { line } else { line.strip_prefix("    ")? };
        code.strip_prefix("redcar ")
    })
}

/// A page's commands run in turn in one folder. One that is still at work after a second has been accepted, and is long.
#[test]
fn every_command_of_the_manual_runs() {
    let (levels, mut finished) = (format!("{EASY}\n{HARDER}\n"), 0);
    let mut failures = Vec::new();
    for (path, text) in pages().into_iter().filter(|(path, _)| !path.parent().unwrap().ends_with("results")) {
        let folder = Folder::with(&[("board.txt", EASY), ("levels.txt", &levels), ("levels/a.txt", &levels)]);
        let mut has_long = false;
        // The options that start with `--python` need the wheel's command.
        for line in commands_in(&text).filter(|line| !line.starts_with("--python")) {
            let script = format!(
                "redcar() {{ timeout --kill-after 2 1 \"$0\" \"$@\"; }}; exec </dev/null; redcar {line}"
            );
            let ran = Ran::of(&mut folder.shell(&script));
            has_long |= matches!(ran.code, Some(124 | 137));
            finished += usize::from(ran.code == Some(0));
            // It may need a file or a program of the reader's own, or what a long command would have written. It
            // may also be a page's second example with the same output.
            let lacks_input = ["exists; --force", "No such file", "cannot open", "not found"]
                .iter()
                .any(|cause| ran.err.contains(cause));
            let is_misspelt =
                ["Usage:", "For more information", "It takes:", "There are:", "It has:", "would ignore"];
            let is_excused = matches!(ran.code, Some(0 | 3)) || lacks_input || has_long;
            if is_misspelt.iter().any(|cause| ran.err.contains(cause)) || !is_excused {
                failures.push(format!("{path:?}: {line}: {:?}: {}", ran.code, ran.err));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(finished >= 20, "only {finished} commands ran to their end");
}
