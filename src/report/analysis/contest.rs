//! Who won: the leader is tested against every rival in turn.

use super::paired::{self, MACHINE_RESOLUTION, Ratio, SIGNIFICANCE, log_gain};
use crate::record::RankBy;
use crate::report::data::Quantity;
use crate::report::data::grid::{GridCell, GridRow, both_solved, tried};

/// The gain of an answer over none, where there is no limit to double. It is above any gain between two answers.
const GAIN_OF_AN_ANSWER: f64 = 50.0;
/// Costs differ by a few percent where times differ by a factor.
const LEAST_DEVIATION_OF_COSTS: f64 = 0.01;

/// What is ranked, of a solved puzzle. It is above 0.
pub fn ranked_figure(cell: GridCell, by: RankBy) -> Option<f64> {
    match by {
        RankBy::Time => Some(cell.seconds),
        RankBy::Expanded => cell.expanded(),
        RankBy::Cost => Some(cell.cost().unwrap_or(1).max(1).into()),
    }
}

/// Whether the ranking counts it as an answer. One that is quick only because it is worse does not count.
pub fn is_answer(cell: GridCell, by: RankBy) -> bool {
    if by == RankBy::Cost { cell.ending.is_solved() } else { cell.is_full_answer }
}

/// The second entrant's figure over the first's, on the puzzles that both solved. Above 1, the first is better.
pub fn advantage(rows: &[GridRow], entrants: [usize; 2], by: RankBy) -> Option<Ratio> {
    let ratio = |[own, other]: [GridCell; 2]| Some(ranked_figure(other, by)? / ranked_figure(own, by)?);
    Ratio::of(both_solved(rows, entrants).filter_map(ratio))
}

/// One entrant against another, on the puzzles that both were run on and apply to.
pub struct Comparison {
    pub rival: usize,
    pub puzzles: usize,
    /// The answers of ours and of the rival.
    pub answers: (usize, usize),
    pub advantage: Option<Ratio>,
    /// The p-value of the claim that ours is better.
    pub p: f64,
    /// The sum of the logarithms of the ratios, with penalties for missing answers.
    total_gain: f64,
}

impl Comparison {
    /// `noise` is the share by which the slowest repeat of a run typically exceeds the fastest.
    fn new(rows: &[GridRow], [ours, rival]: [usize; 2], by: RankBy, noise: Option<f64>) -> Self {
        let (mut gains, mut puzzles, mut answers, mut has_penalty) = (Vec::new(), 0, (0, 0), false);
        for row in rows {
            let (Some(own), Some(other)) = (tried(row, ours), tried(row, rival)) else { continue };
            puzzles += 1;
            answers.0 += usize::from(is_answer(own, by));
            answers.1 += usize::from(is_answer(other, by));
            has_penalty |= is_answer(own, by) != is_answer(other, by);
            gains.extend(gain(own, other, by));
        }
        let (margin, least_deviation) = match by {
            RankBy::Time => {
                (MACHINE_RESOLUTION.ln_1p(), MACHINE_RESOLUTION.max(noise.unwrap_or(0.0).ln_1p() / 2.0))
            }
            RankBy::Expanded => (0.0, MACHINE_RESOLUTION),
            RankBy::Cost => (0.0, LEAST_DEVIATION_OF_COSTS),
        };
        let p = match has_penalty {
            true => paired::signed_rank_test(&gains, margin),
            false => paired::t_test(&gains, margin, least_deviation),
        };
        let advantage = advantage(rows, [ours, rival], by);
        Self { rival, puzzles, answers, advantage, p, total_gain: gains.iter().sum() }
    }

    pub fn is_won(&self) -> bool {
        self.p < SIGNIFICANCE
    }

    fn is_behind(&self) -> bool {
        let by_answers = self.answers.0.cmp(&self.answers.1);
        by_answers.is_lt() || (by_answers.is_eq() && self.total_gain < 0.0)
    }
}

/// Without an answer a run takes twice the time limit, as in PAR-2, or twice the longer of the two times.
fn gain(own: GridCell, other: GridCell, by: RankBy) -> Option<f64> {
    let longest = [own, other].iter().map(|it| it.time_limit.max(it.seconds)).fold(0.0, f64::max);
    let time = |cell: GridCell| if cell.is_full_answer { cell.seconds } else { 2.0 * longest };
    // A solver that reports no time at all has a coarser clock than ours, and may be the slower.
    let is_untimed = |cell: GridCell| cell.get(Quantity::SEARCH_SECONDS) == Some(0.0);
    match (by, is_answer(own, by), is_answer(other, by)) {
        (_, false, false) => None,
        (RankBy::Time, true, true) if is_untimed(own) || is_untimed(other) => Some(0.0),
        (RankBy::Time, ..) => Some(log_gain(time(own), time(other))),
        (_, true, true) => Some((ranked_figure(other, by)? / ranked_figure(own, by)?).ln()),
        (_, true, false) => Some(GAIN_OF_AN_ANSWER),
        (_, false, true) => Some(-GAIN_OF_AN_ANSWER),
    }
}

/// The entrant with the most answers, and then the least of what is ranked.
pub fn leader(rows: &[GridRow], entrants: impl Iterator<Item = usize>, by: RankBy) -> Option<usize> {
    entrants.reduce(
        |best, next| if Comparison::new(rows, [best, next], by, None).is_behind() { next } else { best },
    )
}

pub struct Contest {
    pub leader: usize,
    /// The leader against each other entrant, the closest first. Their p-values are corrected together.
    pub comparisons: Vec<Comparison>,
    /// Whether some entrant takes no part because it solved nothing.
    pub has_unranked_rivals: bool,
}

impl Contest {
    pub fn new(rows: &[GridRow], entrants: &[usize], by: RankBy, noise: Option<f64>) -> Option<Self> {
        let leader = leader(rows, entrants.iter().copied(), by)?;
        let rivals = entrants.iter().filter(|&&entrant| entrant != leader);
        let mut comparisons: Vec<Comparison> =
            rivals.map(|&rival| Comparison::new(rows, [leader, rival], by, noise)).collect();
        paired::holm(comparisons.iter_mut().map(|comparison| &mut comparison.p));
        let mean_gain = |comparison: &Comparison| comparison.total_gain / comparison.puzzles.max(1) as f64;
        comparisons.sort_by(|a, b| mean_gain(a).total_cmp(&mean_gain(b)));
        Some(Self { leader, comparisons, has_unranked_rivals: false })
    }

    /// The leader, if it has rivals and beats them all.
    pub fn winner(&self) -> Option<usize> {
        let has_rivals = self.has_unranked_rivals || !self.comparisons.is_empty();
        (has_rivals && self.comparisons.iter().all(Comparison::is_won)).then_some(self.leader)
    }

    /// The leader, and then the rivals that it does not beat.
    pub fn tied(&self) -> Vec<usize> {
        let unbeaten = self
            .comparisons
            .iter()
            .filter(|comparison| !comparison.is_won())
            .map(|comparison| comparison.rival);
        std::iter::once(self.leader).chain(unbeaten).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::data::{Ending, StoredRun};

    const TRIALS: u32 = 2000;
    /// The time limit that stops no run.
    const ENDLESS: f64 = 1e9;

    fn normal(random: &mut fastrand::Rng) -> f64 {
        (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
    }

    fn run(entrant: usize, seconds: f64, limit: f64) -> StoredRun {
        let is_solved = seconds < limit;
        StoredRun {
            entrant: entrant as u32,
            ending: if is_solved { Ending::Optimal } else { Ending::OutOfTime },
            seconds: seconds.min(limit),
            time_limit: limit,
            is_full_answer: is_solved,
            ..StoredRun::default()
        }
    }

    /// The winner of each of many seeded experiments. Puzzles take about a second, and each time has log-normal noise.
    fn winners(puzzles: usize, speeds: &[f64], noise: f64, limit: f64) -> impl Iterator<Item = usize> {
        let mut random = fastrand::Rng::with_seed(1);
        let entrants: Vec<usize> = (0..speeds.len()).collect();
        (0..TRIALS).filter_map(move |_| {
            let row = |_| {
                let difficulty = normal(&mut random);
                let mut time =
                    |entrant: usize| (difficulty + noise * normal(&mut random)).exp() / speeds[entrant];
                entrants.iter().map(|&entrant| run(entrant, time(entrant), limit)).collect()
            };
            let rows: Vec<Vec<StoredRun>> = (0..puzzles).map(row).collect();
            Contest::new(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>(), &entrants, RankBy::Time, None)?
                .winner()
        })
    }

    #[test]
    fn among_equals_a_winner_is_named_at_most_one_time_in_twenty() {
        for puzzles in [2, 3, 5, 10] {
            // The last has two equals and a slow third, which must not make either of them look sure.
            for speeds in [&[1.0; 2][..], &[1.0; 3], &[1.0; 8], &[1.0, 1.0, 0.1]] {
                for (noise, limit) in [(0.05, ENDLESS), (0.5, ENDLESS), (0.5, 2.0)] {
                    let rate = winners(puzzles, speeds, noise, limit).count() as f64 / f64::from(TRIALS);
                    println!("{puzzles} puzzles, {speeds:?}, noise {noise}, limit {limit}: {rate}");
                    assert!(rate <= 0.05, "{rate} on {puzzles} puzzles with {speeds:?}, {noise}, {limit}");
                }
            }
        }
    }

    #[test]
    fn a_twofold_gain_on_ten_puzzles_is_found_nine_times_in_ten() {
        for (speeds, noise) in [(&[1.0, 2.0][..], 0.3), (&[1.0, 2.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 0.25)] {
            let found = winners(10, speeds, noise, ENDLESS).filter(|&winner| winner == 1).count();
            println!("{speeds:?}, noise {noise}: {found} of {TRIALS}");
            assert!(found as f64 >= 0.9 * f64::from(TRIALS), "{found} of {TRIALS} with {speeds:?}");
        }
    }
}
