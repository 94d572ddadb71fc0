//! Which run comes when.

/// One cell of the grid. The first two are indices, and repeats count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlannedRun {
    pub case: usize,
    pub entrant: usize,
    pub repeat: u32,
}

/// Each repeat takes the puzzles in a new order, and each puzzle the entrants. So the runs that are compared
/// lie close in time, and no entrant is always first or always after the same rival.
pub fn schedule(cases: usize, entrants: usize, repeats: u32, seed: u32) -> impl Iterator<Item = PlannedRun> {
    let shuffled = |count: usize, random: &mut fastrand::Rng| {
        let mut order: Vec<usize> = (0..count).collect();
        random.shuffle(&mut order);
        order
    };
    let mut random = fastrand::Rng::with_seed(seed.into());
    (1..=repeats).flat_map(move |repeat| {
        let mut random = random.fork();
        shuffled(cases, &mut random).into_iter().flat_map(move |case| {
            let order = shuffled(entrants, &mut random);
            order.into_iter().map(move |entrant| PlannedRun { case, entrant, repeat })
        })
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_order_is_seeded_interleaved_and_complete() {
        let order = |seed| schedule(20, 3, 2, seed).collect::<Vec<_>>();
        assert_eq!(order(1), order(1));
        assert_ne!(order(1), order(2));
        assert_eq!((order(1).len(), order(1).into_iter().collect::<HashSet<_>>().len()), (120, 120));
        assert!(order(1).chunks(3).all(|runs| runs.iter().all(|run| run.case == runs[0].case)));
        let leaders: HashSet<usize> = order(1).chunks(3).map(|runs| runs[0].entrant).collect();
        assert_eq!(leaders.len(), 3);
    }
}
