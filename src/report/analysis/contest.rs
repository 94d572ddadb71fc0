//! Who won: the leader, held against every rival in turn.

use super::paired::{self, Ratio, SIGNIFICANCE, log_gain};
use crate::report::data::grid::{GridRow, Measurement, both_solved, find};
use crate::report::data::quantity::Quantity;
use crate::report::data::runs::RunResult;

/// One entrant against another, on the puzzles that both were run on and apply to.
pub struct Duel {
    pub rival: usize,
    pub puzzles: usize,
    /// The full answers of ours and of the rival.
    pub answers: (usize, usize),
    /// How many times as fast ours is, on the puzzles that both solved.
    pub speed: Option<Ratio>,
    /// Of the claim that ours is better.
    pub p: f64,
    total_gain: f64,
}

impl Duel {
    pub fn new(rows: &[GridRow], ours: usize, rival: usize, noise: Option<f64>) -> Self {
        let (mut gains, mut puzzles, mut answers, mut has_penalty) = (Vec::new(), 0, (0, 0), false);
        for row in rows {
            let tried = |entrant| find(row, entrant).filter(|cell| cell.ending != RunResult::NotApplicable);
            let (Some(own), Some(other)) = (tried(ours), tried(rival)) else { continue };
            puzzles += 1;
            answers.0 += usize::from(own.is_full_answer);
            answers.1 += usize::from(other.is_full_answer);
            has_penalty |= own.is_full_answer != other.is_full_answer;
            gains.extend(gain(own, other));
        }
        let p = if has_penalty { paired::signed_rank_test(&gains) } else { paired::t_test(&gains, noise) };
        let pairs = both_solved(rows, [ours, rival]);
        let speed = Ratio::of(pairs.iter().map(|[own, other]| other.seconds / own.seconds));
        Self { rival, puzzles, answers, speed, p, total_gain: gains.iter().sum() }
    }

    pub fn is_won(&self) -> bool {
        self.p < SIGNIFICANCE
    }

    fn is_behind(&self) -> bool {
        let by_answers = self.answers.0.cmp(&self.answers.1);
        by_answers.is_lt() || (by_answers.is_eq() && self.total_gain < 0.0)
    }
}

/// Without a full answer a run takes twice the time limit, as in PAR-2, or twice the longer of the two times.
fn gain(own: &Measurement, other: &Measurement) -> Option<f64> {
    let longest =
        [own, other].iter().map(|it| it.time_limit.unwrap_or(0.0).max(it.seconds)).fold(0.0, f64::max);
    let time = |cell: &Measurement| if cell.is_full_answer { cell.seconds } else { 2.0 * longest };
    // A solver that reports no time at all has a coarser clock than ours, and may be the slower.
    let is_untimed = |cell: &Measurement| cell.get(Quantity::OwnSeconds) == Some(0.0);
    match (own.is_full_answer, other.is_full_answer) {
        (false, false) => None,
        (true, true) if is_untimed(own) || is_untimed(other) => Some(0.0),
        _ => Some(log_gain(time(own), time(other))),
    }
}

/// The entrant with the most full answers, and then the least time.
pub fn leader(rows: &[GridRow], entrants: impl Iterator<Item = usize>) -> Option<usize> {
    entrants.reduce(|best, next| if Duel::new(rows, best, next, None).is_behind() { next } else { best })
}

pub struct Contest {
    pub leader: usize,
    /// The leader against each other entrant, the closest first. Their p-values are corrected together.
    pub duels: Vec<Duel>,
}

impl Contest {
    pub fn new(rows: &[GridRow], entrants: &[usize], noise: Option<f64>) -> Option<Self> {
        let leader = leader(rows, entrants.iter().copied())?;
        let rivals = entrants.iter().filter(|&&entrant| entrant != leader);
        let mut duels: Vec<Duel> = rivals.map(|&rival| Duel::new(rows, leader, rival, noise)).collect();
        paired::holm(duels.iter_mut().map(|duel| &mut duel.p));
        let mean_gain = |duel: &Duel| duel.total_gain / duel.puzzles.max(1) as f64;
        duels.sort_by(|a, b| mean_gain(a).total_cmp(&mean_gain(b)));
        Some(Self { leader, duels })
    }

    /// The leader, if it has rivals and beats them all.
    pub fn winner(&self) -> Option<usize> {
        (!self.duels.is_empty() && self.duels.iter().all(Duel::is_won)).then_some(self.leader)
    }

    /// The leader, and then the rivals that it does not beat.
    pub fn front(&self) -> Vec<usize> {
        let unbeaten = self.duels.iter().filter(|duel| !duel.is_won()).map(|duel| duel.rival);
        std::iter::once(self.leader).chain(unbeaten).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRIALS: u32 = 2000;
    /// The time limit that stops no run.
    const ENDLESS: f64 = 1e9;

    fn normal(random: &mut fastrand::Rng) -> f64 {
        (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
    }

    fn measurement(entrant: usize, seconds: f64, limit: f64) -> Measurement {
        let is_solved = seconds < limit;
        Measurement {
            entrant,
            ending: if is_solved { RunResult::Optimal } else { RunResult::OutOfTime },
            cost: is_solved.then_some(1),
            seconds: seconds.min(limit),
            time_limit: Some(limit),
            quantities: Default::default(),
            is_full_answer: is_solved,
            is_unchecked: false,
            repeats: 0..0,
            typical: 0,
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
                entrants.iter().map(|&entrant| measurement(entrant, time(entrant), limit)).collect()
            };
            let rows: Vec<Vec<Measurement>> = (0..puzzles).map(row).collect();
            Contest::new(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>(), &entrants, None)?.winner()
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
