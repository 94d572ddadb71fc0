//! Other people's files give their known answers, with no options.

use std::path::{Path, PathBuf};

use redcar::format::{self, Entry, Item, ReadOptions};
use redcar::{Metric, Settings, Solver, Verdict};

use crate::support::Folder;

/// Larger boards are beyond breadth-first search, so they are read but not solved.
const MOST_CELLS_SOLVED: usize = 81;

fn corpora() -> PathBuf {
    std::env::var_os("REDCAR_CORPORA").expect("REDCAR_CORPORA names the folder of corpora").into()
}

fn entries(path: &Path) -> Vec<Entry> {
    let items = format::read(&[path.display().to_string()], &ReadOptions::default()).map(Result::unwrap);
    items.filter_map(|item| if let Item::Entry(entry) = item { Some(entry) } else { None }).collect()
}

/// The message names each label of the expected cause, and has three of its other words.
fn gives_cause(message: &str, expected: &str) -> bool {
    let said: Vec<&str> = message.split([' ', ',', ':']).collect();
    let (labels, words): (Vec<&str>, Vec<&str>) = expected
        .split([' ', ','])
        .filter(|word| !word.is_empty())
        .partition(|word| *word == word.to_uppercase());
    labels.iter().all(|label| said.contains(label))
        && words.iter().filter(|word| said.contains(word)).count() >= 3
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn every_expected_row_gives_its_answer_or_its_cause() {
    let table = std::fs::read_to_string(corpora().join("expected.tsv")).unwrap();
    let solver = Solver::new("auto", Settings::default()).unwrap();
    let mut answers = 0;
    for row in table.lines().skip(1) {
        let [file, number, moves, steps, cause] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let entry = entries(&corpora().join(file)).swap_remove(number.parse::<usize>().unwrap() - 1);
        let puzzle = match entry.puzzle {
            Err(error) => {
                assert!(moves == "invalid" && gives_cause(error.cause(), cause), "{row}: {error}");
                continue;
            }
            Ok(puzzle) => puzzle,
        };
        assert_ne!(moves, "invalid", "{row}");
        for (metric, expected) in [(Metric::Moves, moves), (Metric::Steps, steps)] {
            if !expected.is_empty() && puzzle.width() * puzzle.height() <= MOST_CELLS_SOLVED {
                let outcome = solver.solve(&puzzle, metric);
                let answer = match outcome.verdict {
                    Verdict::Solved(moves) => metric.cost(&moves).to_string(),
                    Verdict::Unsolvable => "unsolvable".to_owned(),
                    Verdict::Stopped(why) => why.to_string(),
                };
                assert_eq!(answer, expected, "{row} in {metric}");
                answers += 1;
            }
        }
    }
    assert!(answers > 0);
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn the_judges_samples_give_their_output() {
    for problem in ["hdu3900", "poj1817"] {
        let file =
            |extension: &str| std::fs::read(corpora().join(format!("judges/{problem}.{extension}"))).unwrap();
        assert_eq!(
            Folder::with(&[]).pipe(file("in"), &["judge", "--problem", problem]).out.as_bytes(),
            file("out")
        );
    }
}
