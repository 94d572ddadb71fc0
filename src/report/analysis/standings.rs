//! How the entrants did on one group of puzzles.

use std::borrow::Cow;

use super::contest::{self, Contest, advantage, is_answer, ranked_figure};
use super::effort::{Effort, Scaling};
use super::paired::Ratio;
use super::score::{Means, Score};
use crate::record::RankBy;
use crate::report::data::grid::{GridCell, GridRow, cells, column, find, is_solved_by_all, solved};
use crate::report::data::groups::PuzzleGroup;
use crate::report::data::{Ending, Runs};
use crate::report::stats::geometric_mean;

pub struct Standings {
    pub name: String,
    pub puzzles: Vec<usize>,
    /// How many of them every entrant solved, if it applies to them.
    pub solved_by_all: usize,
    /// For each entrant.
    pub scores: Vec<Score>,
    /// Of a solver that would always choose the best of `rated`, if there are several.
    pub virtual_best: Option<Score>,
    /// The entrants whose times are compared: those with a solved puzzle and no wrong answer.
    pub rated: Vec<usize>,
    /// The puzzles that all of `rated` solved, in rising order.
    pub common: Vec<usize>,
    pub reference: usize,
    pub best_sequential: Option<usize>,
    /// Absent if no entrant can be ranked.
    pub contest: Option<Contest>,
}

/// What holds for every group.
pub struct Rules {
    pub rank_by: RankBy,
    pub reference: Option<usize>,
    /// For each entrant: whether it gave no wrong answer, in any group.
    pub is_trusted: Vec<bool>,
}

impl Standings {
    pub fn new(runs: &Runs, PuzzleGroup { name, puzzles }: PuzzleGroup, rules: &Rules) -> Self {
        let (rows, by) = (runs.rows(&puzzles), rules.rank_by);
        let score = |entrant| Score {
            effort: Effort::new(runs, &rows, entrant),
            ..Score::new(&rows, &|row| find(row, entrant))
        };
        let scores: Vec<Score> = (0..runs.entrants.len()).map(score).collect();
        // One broken entrant must not empty the common set and take everyone's means with it.
        let trusted =
            (0..scores.len()).filter(|&entrant| rules.is_trusted[entrant] && scores[entrant].tried() > 0);
        let (mut rated, solved_nothing): (Vec<usize>, Vec<usize>) =
            trusted.partition(|&it| scores[it].solved > 0);
        let has_figure =
            |&entrant: &usize| column(&rows, entrant).any(|cell| ranked_figure(cell, by).is_some());
        let contenders: Vec<usize> = rated.iter().copied().filter(has_figure).collect();
        let contest = Contest::new(&rows, &contenders, by, runs.noise)
            .map(|contest| Contest { has_unranked_rivals: !solved_nothing.is_empty(), ..contest });
        let sequential = rated.iter().copied().filter(|&entrant| runs.entrants[entrant].threads == 1);
        let best_sequential = contest::leader(&rows, sequential, RankBy::Time);
        if rated.is_empty() {
            rated = (0..scores.len()).filter(|&entrant| scores[entrant].solved > 0).collect();
        }
        let is_common = |&puzzle: &usize| {
            !rated.is_empty() && rated.iter().all(|&entrant| solved(runs.row(puzzle), entrant).is_some())
        };
        let mut standings = Self {
            name,
            solved_by_all: rows.iter().filter(|row| is_solved_by_all(row, scores.len())).count(),
            common: puzzles.iter().copied().filter(is_common).collect(),
            reference: rules
                .reference
                .filter(|&it| scores[it].tried() > 0)
                .or(rated.first().copied())
                .unwrap_or(0),
            puzzles,
            scores,
            virtual_best: None,
            rated,
            best_sequential,
            contest,
        };
        standings.add_scaling(runs, &rows);
        standings.add_means(runs, &rows, by);
        standings
    }

    /// The run that the virtual best solver would choose.
    pub fn best_of<'a>(&self, row: GridRow<'a>, by: RankBy) -> Option<GridCell<'a>> {
        let order = |cell: &GridCell| {
            let figure = ranked_figure(*cell, by).unwrap_or(f64::INFINITY);
            // Neither is negative, so their bits sort as they do.
            (!is_answer(*cell, by), !cell.ending.is_solved(), figure.to_bits(), cell.seconds.to_bits())
        };
        let rated = cells(row).filter(|cell| self.rated.binary_search(&cell.entrant()).is_ok());
        rated.filter(|cell| cell.ending != Ending::NotApplicable).min_by_key(order)
    }

    fn add_means(&mut self, runs: &Runs, rows: &[GridRow], by: RankBy) {
        let common: Cow<[GridRow]> =
            if self.common.len() == rows.len() { rows.into() } else { runs.rows(&self.common).into() };
        for &entrant in &self.rated {
            let score = &mut self.scores[entrant];
            score.means = Means::new(&common, &|row| find(row, entrant), by);
            if entrant == self.reference {
                score.speedup = (!common.is_empty()).then(|| Ratio::one(common.len()));
            } else if self.rated.contains(&self.reference) {
                score.speedup = advantage(&common, [entrant, self.reference], RankBy::Time);
            }
        }
        self.add_intervals(&common, by);
        if self.rated.len() > 1 {
            let gain =
                |row: &GridRow| Some(solved(row, self.reference)?.seconds / self.best_of(row, by)?.seconds);
            self.virtual_best = Some(Score {
                means: Means::new(&common, &|row| self.best_of(row, by), by),
                speedup: Ratio::of(common.iter().filter_map(gain))
                    .filter(|_| self.rated.contains(&self.reference)),
                ..Score::new(rows, &|row| self.best_of(row, by))
            });
        }
    }

    /// Puzzles differ far more than entrants do, and every entrant has the same ones. So each figure is first divided
    /// by its puzzle's mean (Cousineau, 2005), and the interval is widened for the bias of that (Morey, 2008).
    fn add_intervals(&mut self, common: &[GridRow], by: RankBy) {
        let ranked: Vec<usize> =
            self.rated.iter().copied().filter(|&it| self.scores[it].means.ranked.is_some()).collect();
        let figure = |row, entrant| ranked_figure(find(row, entrant)?, by);
        let difficulty = |&row: &_| geometric_mean(ranked.iter().filter_map(|&entrant| figure(row, entrant)));
        let (difficulties, widening): (Vec<f64>, f64) = match ranked.len() as f64 {
            count @ 2.0.. => (common.iter().filter_map(difficulty).collect(), (count / (count - 1.0)).sqrt()),
            _ => (vec![1.0; common.len()], 1.0),
        };
        for &entrant in &ranked {
            let relative =
                common.iter().zip(&difficulties).filter_map(|(row, mean)| Some(figure(row, entrant)? / mean));
            let half_width =
                Ratio::of(relative).and_then(|it| Some((it.interval?.1 / it.value).powf(widening)));
            let means = &mut self.scores[entrant].means;
            means.ranked_interval =
                means.ranked.zip(half_width).map(|(mean, factor)| (mean / factor, mean * factor));
        }
    }

    fn add_scaling(&mut self, runs: &Runs, rows: &[GridRow]) {
        for thread_counts in runs.strategies().filter(|it| runs.entrants[it.end - 1].threads > 1) {
            let single = Some(thread_counts.start).filter(|&first| runs.entrants[first].threads == 1);
            for entrant in thread_counts.filter(|entrant| self.rated.contains(entrant)) {
                let (score, threads) = (&mut self.scores[entrant], runs.entrants[entrant].threads);
                score.scaling = single.and_then(|single| Scaling::new(rows, [entrant, single], threads));
                score.absolute_speedup =
                    self.best_sequential.and_then(|best| advantage(rows, [entrant, best], RankBy::Time));
            }
        }
    }
}
