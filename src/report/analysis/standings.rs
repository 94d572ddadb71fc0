//! How the entrants did on one group of puzzles.

use super::contest::{self, Contest, Duel};
use super::effort::{Effort, Scaling};
use super::paired::{self, Ratio};
use crate::report::data::grid::{GridRow, Measurement, ResultGrid, SHORTEST, best_cost, column, find};
use crate::report::data::groups::PuzzleGroup;
use crate::report::data::quantity::Quantity;
use crate::report::data::runs::{RunResult, Runs};
use crate::report::stats::{geometric_mean, mean};

/// Counts are of all the group's puzzles.
#[derive(Default)]
pub struct Score {
    pub solved: u64,
    pub proved: u64,
    /// Reached a limit, or gave up.
    pub stopped: u64,
    /// Crashed, hung or printed no answer.
    pub failed: u64,
    pub wrong: u64,
    pub missing: u64,
    pub not_applicable: u64,
    /// The mean time, with twice the time limit for each puzzle that it did not solve.
    pub par2: Option<f64>,
    /// Absent unless the entrant is rated, and there are common puzzles.
    pub means: Option<Means>,
    /// Over the reference, on the common puzzles.
    pub speed_up: Option<Ratio>,
    /// For a strategy that ran on one thread and on more.
    pub scaling: Option<Scaling>,
    /// Of a parallel run over the best sequential one, on the puzzles that both solved.
    pub absolute_speedup: Option<Ratio>,
    pub effort: Effort,
}

impl Score {
    fn new(rows: &[GridRow], entrant: usize) -> Self {
        let mut score = Self { effort: Effort::new(rows, entrant), ..Self::default() };
        for ending in rows.iter().map(|row| find(row, entrant).map(|cell| cell.ending)) {
            score.proved += u64::from(ending.is_some_and(RunResult::is_proved));
            *match ending {
                None => &mut score.missing,
                Some(RunResult::NotApplicable) => &mut score.not_applicable,
                Some(RunResult::Wrong) => &mut score.wrong,
                Some(RunResult::Hung | RunResult::Crashed | RunResult::Unreadable) => &mut score.failed,
                Some(ending) if ending.is_solved() => &mut score.solved,
                Some(_) => &mut score.stopped,
            } += 1;
        }
        // A mean over fewer puzzles than the others' could not be compared with theirs.
        if score.missing + score.not_applicable == 0 {
            let penalised =
                column(rows, entrant).map(|cell| cell.time().or(cell.time_limit.map(|it| 2.0 * it)));
            score.par2 = penalised.collect::<Option<Vec<f64>>>().and_then(mean);
        }
        score
    }

    pub fn tried(&self) -> u64 {
        self.solved + self.stopped + self.failed + self.wrong
    }

    pub fn seconds(&self) -> Option<f64> {
        Some(self.means.as_ref()?.seconds)
    }

    pub fn expanded(&self) -> Option<f64> {
        self.means.as_ref()?.expanded
    }
}

/// Over the common puzzles. A measure that a run lacks is absent, never zero.
pub struct Means {
    pub seconds: f64,
    pub total_seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub process_seconds: Option<f64>,
    pub expanded: Option<f64>,
    pub expanded_below_bound: Option<f64>,
    pub peak_memory: Option<f64>,
    /// Relative to the least cost that anyone found.
    pub cost: Option<f64>,
}

impl Means {
    fn new(common: &[GridRow], entrant: usize) -> Option<Self> {
        let cells: Vec<&Measurement> = column(common, entrant).collect();
        let mean = |quantity, least: f64| {
            let values = cells.iter().map(|cell| Some(cell.get(quantity)?.max(least)));
            geometric_mean(values.collect::<Option<Vec<f64>>>()?)
        };
        let costs = cells.iter().zip(common).filter_map(|(cell, row)| cell.cost.zip(best_cost(row)));
        // A puzzle with no solution has no optimal bound.
        let below_bound =
            cells.iter().filter_map(|cell| cell.cost.and(cell.get(Quantity::ExpandedBelowBound)));
        Some(Self {
            seconds: geometric_mean(cells.iter().map(|cell| cell.seconds))?,
            total_seconds: cells.iter().map(|cell| cell.seconds).sum(),
            cpu_seconds: mean(Quantity::CpuSeconds, SHORTEST),
            process_seconds: mean(Quantity::ProcessSeconds, SHORTEST),
            expanded: mean(Quantity::Expanded, 1.0),
            expanded_below_bound: geometric_mean(below_bound.map(|states| states.max(1.0))),
            peak_memory: mean(Quantity::PeakMemory, 1.0),
            cost: geometric_mean(costs.map(|(own, best)| f64::from(own.max(1)) / f64::from(best.max(1)))),
        })
    }
}

pub struct Standings {
    pub name: String,
    pub puzzles: Vec<usize>,
    /// For each entrant.
    pub scores: Vec<Score>,
    /// The entrants whose times are compared: those with a solved puzzle and no wrong answer.
    pub rated: Vec<usize>,
    /// The puzzles that all of `rated` solved, in rising order.
    pub common: Vec<usize>,
    pub reference: usize,
    pub best_sequential: Option<usize>,
    /// Absent if nobody who can be trusted solved anything.
    pub contest: Option<Contest>,
}

impl Standings {
    /// `is_trusted` says of each entrant that it gave no wrong answer, in any group.
    pub fn new(
        runs: &Runs,
        grid: &ResultGrid,
        group: PuzzleGroup,
        is_trusted: &[bool],
        reference: Option<usize>,
    ) -> Self {
        let rows = grid.rows(&group.puzzles);
        let mut scores: Vec<Score> =
            (0..runs.entrants.len()).map(|entrant| Score::new(&rows, entrant)).collect();
        let contenders: Vec<usize> =
            (0..scores.len()).filter(|&entrant| is_trusted[entrant] && scores[entrant].tried() > 0).collect();
        // One broken entrant must not empty the common set and take everyone's means with it.
        let mut rated: Vec<usize> = contenders.iter().copied().filter(|&it| scores[it].solved > 0).collect();
        let contest = Contest::new(&rows, &contenders, grid.noise).filter(|_| !rated.is_empty());
        let sequential = rated.iter().copied().filter(|&entrant| runs.entrants[entrant].threads == 1);
        let best_sequential = contest::leader(&rows, sequential);
        if rated.is_empty() {
            rated = (0..scores.len()).filter(|&entrant| scores[entrant].solved > 0).collect();
        }

        let is_common = |&puzzle: &usize| {
            let is_solved_by =
                |&entrant: &usize| find(grid.row(puzzle), entrant).and_then(Measurement::time).is_some();
            !rated.is_empty() && rated.iter().all(is_solved_by)
        };
        let common: Vec<usize> = group.puzzles.iter().copied().filter(is_common).collect();
        let common_rows = grid.rows(&common);
        let reference =
            reference.filter(|&it| scores[it].tried() > 0).or(rated.first().copied()).unwrap_or(0);
        for &entrant in &rated {
            let score = &mut scores[entrant];
            score.means = Means::new(&common_rows, entrant);
            if entrant == reference {
                score.speed_up = score.means.as_ref().map(|_| Ratio::ONE);
            } else if rated.contains(&reference) {
                score.speed_up = Duel::new(&common_rows, entrant, reference, None).speed;
            }
        }

        for thread_counts in runs.strategies().filter(|it| runs.entrants[it.end - 1].threads > 1) {
            let single = Some(thread_counts.start).filter(|&first| runs.entrants[first].threads == 1);
            for entrant in thread_counts.filter(|entrant| rated.contains(entrant)) {
                let (score, threads) = (&mut scores[entrant], runs.entrants[entrant].threads);
                score.scaling =
                    single.and_then(|single| Scaling::new(&rows, entrant, threads, single, grid.noise));
                score.absolute_speedup =
                    best_sequential.and_then(|best| Duel::new(&rows, entrant, best, None).speed);
            }
        }
        let parallel = scores.iter_mut().zip(&runs.entrants).filter(|(_, entrant)| entrant.threads > 1);
        paired::holm(parallel.filter_map(|(score, _)| Some(&mut score.scaling.as_mut()?.p)));

        Self {
            name: group.name,
            puzzles: group.puzzles,
            scores,
            rated,
            common,
            reference,
            best_sequential,
            contest,
        }
    }

    /// The quickest of `entrants` on the common puzzles.
    pub fn quickest(&self, entrants: impl Iterator<Item = usize>) -> Option<usize> {
        let timed = entrants.filter_map(|entrant| Some((entrant, self.scores[entrant].seconds()?)));
        timed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(entrant, _)| entrant)
    }
}
