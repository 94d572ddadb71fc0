//! Verdicts and pass@k, by optimal length.
//!
//! pass@k is the chance that at least one of k samples for a puzzle is correct. With n samples of which c are, its
//! unbiased estimate is 1 - C(n - c, k) / C(n, k) (Chen et al., "Evaluating Large Language Models Trained on Code",
//! 2021). That is averaged over puzzles, so each puzzle weighs the same however many samples it has.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Map, Value};

use super::grade::{AnswerVerdict, Grade};
use crate::record::PuzzleHash;

/// The verdicts of a reply in the order of their enum, and then the lack of one.
const COLUMNS: [&str; 9] = [
    "optimal",
    "suboptimal",
    "illegal",
    "incomplete",
    "unreadable",
    "missing",
    "truncated",
    "wrong-claim",
    "undecided",
];
const UNDECIDED: usize = COLUMNS.len() - 1;
/// The columns that a table has even if they are empty.
const USUAL_COLUMNS: usize = 6;

/// What the samples of one puzzle have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PuzzleKey {
    Posed(usize),
    /// Of a board that only the answers have.
    Own(PuzzleHash),
}

#[derive(Clone, Copy, Debug, Default)]
struct Samples {
    optimum: Option<u32>,
    count: u32,
    correct: u32,
    optimal: u32,
}

/// The grades of one group of answers.
#[derive(Debug, Default)]
pub(crate) struct ScoreSummary {
    verdicts: BTreeMap<Option<u32>, [u64; COLUMNS.len()]>,
    puzzles: HashMap<PuzzleKey, Samples>,
}

impl ScoreSummary {
    /// Counts a grade. A puzzle that nobody answered has no sample, and fails at every k.
    pub fn add(&mut self, grade: &Grade, puzzle: Option<PuzzleKey>, is_sample: bool) {
        let column = grade.verdict.map_or(UNDECIDED, |verdict| verdict as usize);
        self.verdicts.entry(grade.optimum).or_default()[column] += 1;
        if let Some(samples) = puzzle.map(|key| self.puzzles.entry(key).or_default()) {
            samples.optimum = samples.optimum.or(grade.optimum);
            samples.count += u32::from(is_sample);
            samples.correct += u32::from(grade.is_correct());
            samples.optimal += u32::from(grade.verdict == Some(AnswerVerdict::Optimal));
        }
    }

    pub fn has(&self, puzzle: PuzzleKey) -> bool {
        self.puzzles.contains_key(&puzzle)
    }

    /// About the most memory that it takes until one more puzzle has been added.
    pub fn bytes(&self) -> u64 {
        // A table that doubles holds its old buckets and its new ones at once.
        let copies = if self.puzzles.len() == self.puzzles.capacity() { 3 } else { 1 };
        (copies * self.puzzles.capacity() * 8 / 7 * (size_of::<(PuzzleKey, Samples)>() + 1)
            + 200 * self.verdicts.len()) as u64
    }

    pub fn table(&self) -> ScoreTable {
        // The estimate needs k samples of every puzzle.
        let fewest =
            self.puzzles.values().map(|samples| samples.count).filter(|&count| count > 0).min().unwrap_or(1);
        // In a fixed order, so that the sums do not depend on that of a hash table.
        let mut kinds: BTreeMap<Option<u32>, BTreeMap<[u32; 3], u64>> = BTreeMap::new();
        for &Samples { optimum, count, correct, optimal } in self.puzzles.values() {
            *kinds.entry(optimum).or_default().entry([count, correct, optimal]).or_default() += 1;
        }
        let row = |wanted: Option<Option<u32>>| {
            let is_wanted = |optimum: &Option<u32>| wanted.is_none_or(|wanted| wanted == *optimum);
            let kinds = || kinds.iter().filter(|entry| is_wanted(entry.0)).flat_map(|entry| entry.1);
            let count = |column: usize| {
                self.verdicts.iter().filter(|it| is_wanted(it.0)).map(|it| it.1[column]).sum::<u64>()
            };
            let puzzles: u64 = kinds().map(|(_, puzzles)| puzzles).sum();
            let at_each_k = |which: usize| -> BTreeMap<u32, f64> {
                let sum = |k| {
                    kinds()
                        .map(|(kind, &puzzles)| puzzles as f64 * pass_at(k, kind[0], kind[which]))
                        .sum::<f64>()
                };
                (0..=fewest.ilog2())
                    .map(|power| (1 << power, sum(1 << power) / puzzles as f64))
                    .filter(|_| puzzles > 0)
                    .collect()
            };
            let pass_at = at_each_k(1);
            ScoreRow {
                optimum: wanted,
                puzzles,
                answers: (0..COLUMNS.len()).map(count).sum(),
                verdicts: COLUMNS
                    .iter()
                    .zip(0..)
                    .map(|(&name, column)| (name.to_owned(), count(column).into()))
                    .collect(),
                pass_at_interval: pass_at
                    .iter()
                    .map(|(&k, &mean)| (k, wilson_interval(mean, puzzles)))
                    .collect(),
                pass_at,
                optimal_at: at_each_k(2),
            }
        };
        ScoreTable {
            all: row(None),
            by_optimum: self.verdicts.keys().map(|&optimum| row(Some(optimum))).collect(),
        }
    }
}

fn pass_at(k: u32, samples: u32, correct: u32) -> f64 {
    let wrong = samples - correct;
    match correct {
        0 => 0.0,
        _ if wrong < k => 1.0,
        _ => 1.0 - (0..k).map(|drawn| f64::from(wrong - drawn) / f64::from(samples - drawn)).product::<f64>(),
    }
}

/// The 95% interval of Wilson (1927) for a mean over puzzles. It takes each estimate as 0 or 1, which has the largest
/// variance, so with several samples of a puzzle it errs on the wide side.
fn wilson_interval(mean: f64, puzzles: u64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let weight = Z * Z / puzzles as f64;
    let reach = (weight * (mean * (1.0 - mean) + weight / 4.0)).sqrt();
    [-reach, reach].map(|offset| ((mean + weight / 2.0 + offset) / (1.0 + weight)).clamp(0.0, 1.0))
}

#[derive(Serialize)]
struct ScoreRow {
    /// `None` for all lengths together.
    #[serde(skip_serializing_if = "Option::is_none")]
    optimum: Option<Option<u32>>,
    puzzles: u64,
    answers: u64,
    verdicts: Map<String, Value>,
    pass_at: BTreeMap<u32, f64>,
    pass_at_interval: BTreeMap<u32, [f64; 2]>,
    optimal_at: BTreeMap<u32, f64>,
}

/// It is displayed with a row for each optimum.
#[derive(Serialize)]
pub(crate) struct ScoreTable {
    #[serde(flatten)]
    all: ScoreRow,
    by_optimum: Vec<ScoreRow>,
}

impl ScoreTable {
    /// Whether a limit left some answer without a verdict.
    pub fn has_undecided(&self) -> bool {
        self.all.verdicts[COLUMNS[UNDECIDED]] != 0
    }
}

impl fmt::Display for ScoreTable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_shown = |(at, name): &(usize, &str)| *at < USUAL_COLUMNS || self.all.verdicts[*name] != 0;
        let columns: Vec<&str> =
            COLUMNS.into_iter().enumerate().filter(is_shown).map(|(_, name)| name).collect();
        write!(out, "optimum  puzzles  answers  pass@1  {}", columns.join("  "))?;
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        for row in self.by_optimum.iter().chain([&self.all]) {
            let name = row
                .optimum
                .map_or("all".to_owned(), |it| it.map_or("none".to_owned(), |cost| cost.to_string()));
            let pass = row.pass_at.get(&1).map_or("-".to_owned(), |&share| percent(share));
            write!(out, "\n{name:>7}  {:>7}  {:>7}  {pass:>6}", row.puzzles, row.answers)?;
            for &column in &columns {
                write!(out, "  {:>1$}", row.verdicts[column].to_string(), column.len())?;
            }
        }
        for (k, &share) in &self.all.pass_at {
            let [low, high] = self.all.pass_at_interval[k].map(percent);
            write!(out, "\npass@{k} is {}, with a 95% interval of {low} to {high}", percent(share))?;
        }
        Ok(())
    }
}
