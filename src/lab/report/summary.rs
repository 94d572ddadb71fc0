//! Each entrant's coverage, means and speed-up.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::grid::{Measurement, ResultGrid, best_cost, find};
use super::runs::{RunResult, Runs};
use super::stats::{Ratio, geometric_mean};

/// Counts are of all puzzles.
#[derive(Clone, Debug, Default)]
pub(super) struct Score {
    pub(super) solved: u64,
    pub(super) proved: u64,
    /// Reached a limit, or gave up.
    pub(super) stopped: u64,
    /// Crashed, hung or printed no answer.
    pub(super) failed: u64,
    pub(super) wrong: u64,
    pub(super) missing: u64,
    /// Absent unless the entrant is rated, and there are common puzzles.
    pub(super) means: Option<Means>,
    pub(super) speed_up: Option<Ratio>,
}

/// Over the common puzzles. A measure that a run lacks is absent, never zero.
#[derive(Clone, Debug)]
pub(super) struct Means {
    /// For each common puzzle.
    times: Vec<f64>,
    pub(super) seconds: f64,
    pub(super) total_seconds: f64,
    pub(super) cpu_seconds: Option<f64>,
    pub(super) expanded: Option<f64>,
    pub(super) peak_memory: Option<f64>,
    /// Relative to the least cost that anyone found.
    pub(super) cost: Option<f64>,
}

impl Means {
    fn new(common: &[&[Measurement]], entrant: usize) -> Option<Self> {
        let cells: Vec<&Measurement> = common.iter().map(|row| find(row, entrant)).collect::<Option<_>>()?;
        let mean = |measure: fn(&Measurement) -> Option<f64>| {
            geometric_mean(cells.iter().map(|cell| measure(cell)).collect::<Option<Vec<f64>>>()?)
        };
        let costs = cells.iter().zip(common).filter_map(|(cell, row)| cell.cost.zip(best_cost(row)));
        Some(Self {
            times: cells.iter().map(|cell| cell.seconds).collect(),
            seconds: mean(|cell| Some(cell.seconds))?,
            total_seconds: cells.iter().map(|cell| cell.seconds).sum(),
            cpu_seconds: mean(|cell| cell.cpu_seconds),
            expanded: mean(|cell| Some(cell.expanded?.max(1.0))),
            peak_memory: mean(|cell| Some(cell.peak_memory?.max(1.0))),
            cost: geometric_mean(costs.map(|(own, best)| f64::from(own.max(1)) / f64::from(best.max(1)))),
        })
    }

    /// How many times as fast as `other` it is.
    pub(super) fn speed_over(&self, other: &Self) -> Option<Ratio> {
        Ratio::bootstrap(
            &other.times.iter().zip(&self.times).map(|(theirs, ours)| theirs / ours).collect::<Vec<_>>(),
        )
    }
}

pub(super) struct Summary {
    /// For each entrant.
    pub(super) scores: Vec<Score>,
    /// The entrants whose times are compared, best first: by answers proved, then solved, then time.
    pub(super) ranking: Vec<usize>,
    /// The number of puzzles that all of `ranking` solved.
    pub(super) common: usize,
    pub(super) reference: usize,
    /// How many times as fast the winner is as the best entrant with another strategy.
    pub(super) lead: Option<Ratio>,
    pub(super) runner_up: Option<usize>,
}

impl Summary {
    pub(super) fn new(runs: &Runs, grid: &ResultGrid, reference: Option<&str>) -> Result<Self, String> {
        let mut scores = coverage(runs, grid);
        // One broken entrant must not empty the common set and take everyone's means with it.
        let among =
            |test: fn(&Score) -> bool| (0..scores.len()).filter(|&index| test(&scores[index])).collect();
        let mut ranking: Vec<usize> = among(|score| score.solved > 0 && score.wrong == 0);
        if ranking.is_empty() {
            ranking = among(|score| score.solved > 0);
        }
        let is_common = |row: &&[Measurement]| {
            ranking.iter().all(|&entrant| find(row, entrant).and_then(Measurement::time).is_some())
        };
        let common: Vec<&[Measurement]> =
            grid.rows().filter(|_| !ranking.is_empty()).filter(is_common).collect();
        for &entrant in &ranking {
            scores[entrant].means = Means::new(&common, entrant);
        }

        let reference = choose_reference(runs, reference)?.or(ranking.first().copied()).unwrap_or(0);
        if let Some(base) = scores[reference].means.clone() {
            let speed_up = |(index, score): (usize, &mut Score)| {
                score.speed_up = match index == reference {
                    true => Some(Ratio { value: 1.0, interval: None }),
                    false => score.means.as_ref().and_then(|means| means.speed_over(&base)),
                };
            };
            scores.par_iter_mut().enumerate().for_each(speed_up);
        }

        let key = |&entrant: &usize| {
            let Score { proved, solved, means, .. } = &scores[entrant];
            (Reverse((*proved, *solved)), means.as_ref().map(|means| means.seconds.to_bits()))
        };
        ranking.sort_by_key(key);
        let is_rival =
            |entrant: &&usize| runs.entrants[**entrant].strategy != runs.entrants[ranking[0]].strategy;
        let runner_up = ranking.iter().find(is_rival).or(ranking.get(1)).copied();
        let lead = runner_up
            .and_then(|second| scores[ranking[0]].means.as_ref()?.speed_over(scores[second].means.as_ref()?));
        Ok(Self { scores, ranking, common: common.len(), reference, lead, runner_up })
    }
}

fn coverage(runs: &Runs, grid: &ResultGrid) -> Vec<Score> {
    let mut scores =
        vec![Score { missing: runs.puzzles.len() as u64, ..Score::default() }; runs.entrants.len()];
    for cell in &grid.cells {
        let score = &mut scores[cell.entrant];
        score.missing -= 1;
        score.proved += u64::from(cell.ending.is_proved());
        *match cell.ending {
            RunResult::Optimal | RunResult::Unsolvable | RunResult::Unproved => &mut score.solved,
            RunResult::OutOfTime | RunResult::OutOfMemory | RunResult::GaveUp => &mut score.stopped,
            RunResult::Hung | RunResult::Crashed | RunResult::Unreadable => &mut score.failed,
            RunResult::Wrong => &mut score.wrong,
        } += 1;
    }
    scores
}

/// A strategy's name alone means its fewest threads.
fn choose_reference(runs: &Runs, asked: Option<&str>) -> Result<Option<usize>, String> {
    let find = |name: &str| {
        runs.entrants.iter().position(|entrant| entrant.label() == name || entrant.strategy == name)
    };
    if let Some(name) = asked {
        let labels: Vec<String> = runs.entrants.iter().map(|entrant| entrant.label()).collect();
        return find(name)
            .map(Some)
            .ok_or_else(|| format!("the reference {name:?} is not one of: {}", labels.join(", ")));
    }
    Ok(runs
        .sources
        .iter()
        .find_map(|source| find(source.provenance.as_ref()?.options["reference"].as_str()?)))
}
