//! Checks the runs of each puzzle against each other with the [judge], and lists the wrong answers.

use super::ending::Ending;
use super::runs::Runs;
use crate::record::judge::{Claim, judge};

const MOST_LISTED: usize = 50;

#[derive(Default)]
pub struct WrongAnswers {
    /// Pairs of a puzzle and an entrant, or an input file, with a wrong answer.
    pub count: u64,
    /// The first of them, in words.
    pub listed: Vec<String>,
}

impl WrongAnswers {
    /// Changes the ending of each wrong run to [`Ending::Wrong`].
    pub fn find(runs: &mut Runs) -> Self {
        let mut found = Self::default();
        for (puzzle, facts) in runs.puzzles.iter().enumerate() {
            let (row, first) = (runs.row(puzzle), runs.row_starts[puzzle] as usize);
            let claims: Vec<Claim> = row.iter().map(|run| run.claim).collect();
            let ruling = judge(&claims, facts.expected, facts.metric, &|run| runs.label(row[run].entrant()));
            for (run, why) in ruling.wrong {
                runs.all[first + run].mark_wrong(&why);
            }

            let name = || runs.puzzle_name(puzzle);
            if let Some(why) = ruling.input {
                found.add(|| format!("The input file is wrong on {}: {why}.", name()));
            }
            for repeats in runs.row(puzzle).chunk_by(|a, b| a.entrant == b.entrant) {
                let Some(run) = repeats.iter().find(|run| run.ending == Ending::Wrong) else { continue };
                let why = run.reason().unwrap_or("its solution is wrong");
                found.add(|| format!("{} on {}: {why}.", runs.label(run.entrant()), name()));
            }
        }
        found
    }

    fn add(&mut self, words: impl FnOnce() -> String) {
        self.count += 1;
        if self.listed.len() < MOST_LISTED {
            self.listed.push(words());
        }
    }
}
