//! How many jobs each rank is dealt, so that none idles and none hoards.
//!
//! A rank holds a job for each thread, and as many more as it has finished in the last [`SPARE_WORK`]. So quick jobs
//! travel in batches that hide the network, and slow ones go one at a time to whoever is free.

use std::time::{Duration, Instant};

/// About how much work waits at each rank.
const SPARE_WORK: Duration = Duration::from_millis(25);

struct RankLoad {
    threads: usize,
    /// Dealt, and neither finished nor handed back.
    held: usize,
    /// The jobs finished, as a sum that decays exponentially over [`SPARE_WORK`].
    pace: f64,
    heard: Instant,
}

pub(super) struct LoadBalancer(Vec<RankLoad>);

impl LoadBalancer {
    pub(super) fn new(threads: &[usize]) -> Self {
        Self(
            threads
                .iter()
                .map(|&threads| RankLoad { threads, held: 0, pace: 0.0, heard: Instant::now() })
                .collect(),
        )
    }

    pub(super) fn note(&mut self, rank: usize, finished: usize, handed_back: usize) {
        let load = &mut self.0[rank];
        let kept = (-load.heard.elapsed().div_duration_f64(SPARE_WORK)).exp();
        load.pace = if handed_back > 0 { 0.0 } else { load.pace * kept + finished as f64 };
        (load.held, load.heard) = (load.held - finished - handed_back, Instant::now());
    }

    /// The new jobs of each rank. Idle threads are served before any rank gets spares.
    pub(super) fn deal<J>(&mut self, mut jobs: impl Iterator<Item = J>) -> Vec<Vec<J>> {
        let mut batches: Vec<Vec<J>> = self.0.iter().map(|_| Vec::new()).collect();
        for with_spares in [false, true] {
            for (load, batch) in self.0.iter_mut().zip(&mut batches) {
                let wanted = load.threads + if with_spares { load.pace.round() as usize } else { 0 };
                let before = batch.len();
                batch.extend(jobs.by_ref().take(wanted.saturating_sub(load.held)));
                load.held += batch.len() - before;
            }
        }
        batches
    }

    pub(super) fn is_idle(&self) -> bool {
        self.0.iter().all(|load| load.held == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_rank_gets_spares_and_a_stuck_one_loses_them() {
        let mut balancer = LoadBalancer::new(&[1, 2]);
        assert_eq!(balancer.deal(0..), [vec![0], vec![1, 2]]);
        balancer.note(0, 1, 0);
        balancer.note(1, 1, 0);
        assert_eq!(balancer.deal(3..), [vec![3, 5], vec![4, 6]]);
        balancer.note(0, 0, 1);
        assert!(balancer.deal(5..6).concat().is_empty());
        balancer.note(1, 3, 0);
        assert_eq!(balancer.deal(5..6), [vec![], vec![5]]);
    }
}
