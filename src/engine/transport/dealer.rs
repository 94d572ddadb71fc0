//! How many jobs each rank is dealt, so that none idles and none hoards.
//!
//! A rank holds a job for each thread, and as many more as it has lately finished in a moment. So quick jobs
//! travel in batches that hide the network, and slow ones go one at a time to whoever is free.

use std::time::{Duration, Instant};

/// About how much work waits at each rank.
const MOMENT: Duration = Duration::from_millis(25);

struct Player {
    threads: usize,
    /// Dealt, and neither finished nor handed back.
    held: usize,
    /// The jobs finished, each fading over a moment.
    pace: f64,
    heard: Instant,
}

pub(super) struct Dealer(Vec<Player>);

impl Dealer {
    pub(super) fn new(threads: &[usize]) -> Self {
        Self(
            threads
                .iter()
                .map(|&threads| Player { threads, held: 0, pace: 0.0, heard: Instant::now() })
                .collect(),
        )
    }

    pub(super) fn note(&mut self, rank: usize, finished: usize, handed_back: usize) {
        let player = &mut self.0[rank];
        let kept = (-player.heard.elapsed().div_duration_f64(MOMENT)).exp();
        player.pace = if handed_back > 0 { 0.0 } else { player.pace * kept + finished as f64 };
        (player.held, player.heard) = (player.held - finished - handed_back, Instant::now());
    }

    /// The new jobs of each rank. Idle threads are served before any rank gets spares.
    pub(super) fn deal<J>(&mut self, mut jobs: impl Iterator<Item = J>) -> Vec<Vec<J>> {
        let mut hands: Vec<Vec<J>> = self.0.iter().map(|_| Vec::new()).collect();
        for with_spares in [false, true] {
            for (player, hand) in self.0.iter_mut().zip(&mut hands) {
                let wanted = player.threads + if with_spares { player.pace.round() as usize } else { 0 };
                let before = hand.len();
                hand.extend(jobs.by_ref().take(wanted.saturating_sub(player.held)));
                player.held += hand.len() - before;
            }
        }
        hands
    }

    pub(super) fn is_idle(&self) -> bool {
        self.0.iter().all(|player| player.held == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_rank_gets_spares_and_a_stuck_one_loses_them() {
        let mut dealer = Dealer::new(&[1, 2]);
        assert_eq!(dealer.deal(0..), [vec![0], vec![1, 2]]);
        dealer.note(0, 1, 0);
        dealer.note(1, 1, 0);
        assert_eq!(dealer.deal(3..), [vec![3, 5], vec![4, 6]]);
        dealer.note(0, 0, 1);
        assert!(dealer.deal(5..6).concat().is_empty());
        dealer.note(1, 3, 0);
        assert_eq!(dealer.deal(5..6), [vec![], vec![5]]);
    }
}
