//! Verdicts counted by optimal length.

use std::collections::BTreeMap;
use std::fmt;

use super::grade::Grade;

/// The verdicts in the order of their enum, and then the lack of one.
const COLUMNS: [&str; 7] =
    ["optimal", "suboptimal", "illegal", "incomplete", "unreadable", "missing", "undecided"];
const UNDECIDED: usize = COLUMNS.len() - 1;

type VerdictCounts = [u64; COLUMNS.len()];

/// It is displayed as a table with a row for each optimum.
#[derive(Debug, Default)]
pub struct ScoreSummary {
    by_optimum: BTreeMap<Option<u32>, VerdictCounts>,
    all: VerdictCounts,
}

impl ScoreSummary {
    /// Counts one answer.
    pub fn add(&mut self, grade: &Grade) {
        let column = grade.verdict.map_or(UNDECIDED, |verdict| verdict as usize);
        self.by_optimum.entry(grade.optimum).or_default()[column] += 1;
        self.all[column] += 1;
    }

    /// Whether a limit left some solution without a verdict.
    pub fn has_undecided(&self) -> bool {
        self.all[UNDECIDED] > 0
    }
}

impl fmt::Display for ScoreSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = &COLUMNS[..UNDECIDED + usize::from(self.has_undecided())];
        write!(out, "optimum  answers  solved  {}", columns.join("  "))?;
        let name = |optimum: &Option<u32>| optimum.map_or("none".to_owned(), |cost| cost.to_string());
        let rows = self.by_optimum.iter().map(|(optimum, counts)| (name(optimum), counts));
        for (name, counts) in rows.chain([("all".to_owned(), &self.all)]) {
            let [optimal, suboptimal, .., undecided] = counts;
            let answers: u64 = counts.iter().sum();
            let solved = 100.0 * (optimal + suboptimal + undecided) as f64 / answers.max(1) as f64;
            write!(out, "\n{name:>7}  {answers:>7}  {solved:>5.1}%")?;
            for (column, count) in columns.iter().zip(counts) {
                write!(out, "  {count:>0$}", column.len())?;
            }
        }
        Ok(())
    }
}
