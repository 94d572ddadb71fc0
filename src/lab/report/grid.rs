//! One figure for each puzzle and entrant, from its repeats.

use super::runs::{RunResult, Runs, StoredRun};
use super::stats::median;

/// Times are raised to this, since a geometric mean cannot take a zero.
const SHORTEST: f64 = 1e-8;

#[derive(Clone, Debug)]
pub(super) struct Measurement {
    pub(super) puzzle: usize,
    pub(super) entrant: usize,
    pub(super) ending: RunResult,
    pub(super) cost: Option<u32>,
    pub(super) seconds: f64,
    pub(super) cpu_seconds: Option<f64>,
    pub(super) peak_memory: Option<f64>,
    pub(super) expanded: Option<f64>,
}

impl Measurement {
    /// The median repeat stands for all, with a failed one counted as endless. So a puzzle is solved if more
    /// than half of its repeats solved it. One wrong answer spoils them all.
    fn new(repeats: &[StoredRun]) -> Self {
        let mut ranked: Vec<&StoredRun> = repeats.iter().collect();
        ranked.sort_by(|a, b| {
            b.ending.is_solved().cmp(&a.ending.is_solved()).then(a.seconds.total_cmp(&b.seconds))
        });
        let middle = ranked[ranked.len() / 2];
        let typical = repeats.iter().find(|run| run.ending == RunResult::Wrong).unwrap_or(middle);
        let alike = || repeats.iter().filter(|run| run.ending.is_solved() == typical.ending.is_solved());
        let seconds = match typical.ending.is_solved() {
            true => (ranked[(ranked.len() - 1) / 2].seconds + middle.seconds) / 2.0,
            false => typical.seconds,
        };
        Self {
            puzzle: typical.puzzle,
            entrant: typical.entrant,
            ending: typical.ending,
            cost: typical.cost,
            seconds: seconds.max(SHORTEST),
            cpu_seconds: median(alike().filter_map(|run| run.cpu_seconds)).map(|time| time.max(SHORTEST)),
            peak_memory: median(alike().filter_map(|run| run.peak_memory)),
            expanded: median(alike().filter_map(|run| run.expanded)),
        }
    }

    /// The time, if it solved the puzzle.
    pub(super) fn time(&self) -> Option<f64> {
        self.ending.is_solved().then_some(self.seconds)
    }
}

pub(super) struct ResultGrid {
    /// By puzzle, then by entrant. A run that was never made has no cell.
    pub(super) cells: Vec<Measurement>,
    /// The median, over solved cells with repeats, of how much longer the slowest took than the fastest.
    pub(super) noise: Option<f64>,
}

impl ResultGrid {
    pub(super) fn new(runs: &Runs) -> Self {
        let groups = || runs.all.chunk_by(|a, b| (a.puzzle, a.entrant) == (b.puzzle, b.entrant));
        let spread = |repeats: &[StoredRun]| {
            let times = || repeats.iter().map(|run| run.seconds.max(SHORTEST));
            times().fold(0.0, f64::max) / times().fold(f64::INFINITY, f64::min) - 1.0
        };
        let repeated =
            groups().filter(|runs| runs.len() > 1 && runs.iter().all(|run| run.ending.is_solved()));
        Self { cells: groups().map(Measurement::new).collect(), noise: median(repeated.map(spread)) }
    }

    /// The cells of each puzzle in turn. Every puzzle has at least one.
    pub(super) fn rows(&self) -> impl Iterator<Item = &[Measurement]> {
        self.cells.chunk_by(|a, b| a.puzzle == b.puzzle)
    }

    pub(super) fn column(&self, entrant: usize) -> impl Iterator<Item = &Measurement> {
        self.rows().filter_map(move |row| find(row, entrant))
    }
}

pub(super) fn find(row: &[Measurement], entrant: usize) -> Option<&Measurement> {
    row.binary_search_by_key(&entrant, |cell| cell.entrant).ok().map(|index| &row[index])
}

/// The least cost that anyone found, wrong answers aside.
pub(super) fn best_cost(row: &[Measurement]) -> Option<u32> {
    row.iter().filter(|cell| cell.ending.is_solved()).filter_map(|cell| cell.cost).min()
}
