//! Facts about a puzzle's whole state space.

use foldhash::{HashMap, HashMapExt};
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::cluster::Cluster;
use super::heuristics::NamedHeuristics;
use super::minimal::is_minimal;
use crate::engine::contract::Spec;
use crate::engine::layers::{LayerOptions, LayerSearch, PruningRule, Siblings};
use crate::engine::search::{Control, Counters, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::{Decoder, Key, Space, SpaceJob, joined, with_space};
use crate::engine::store::Store;
use crate::format::board_text;
use crate::puzzle::Move;

/// Runs as a strategy, so that it has the same limits, replay and corpus pipeline. Its facts are the outcome's
/// details, with `optimal_solutions` as a string of digits, since it can pass any fixed width.
pub struct Analysis {
    optimal: Box<dyn Strategy>,
    heuristics: NamedHeuristics,
}

impl Analysis {
    /// An analysis that also checks these heuristics, and gives their figures as the detail `heuristics`.
    pub fn with_heuristics(heuristics: NamedHeuristics) -> Self {
        Self { optimal: "astar".parse::<Spec>().expect("astar is built in").build(), heuristics }
    }
}

impl Default for Analysis {
    fn default() -> Self {
        Self::with_heuristics(NamedHeuristics::default())
    }
}

impl Strategy for Analysis {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        let analysed = with_space(task.puzzle(), task.metric(), task.least_tier(), Analyse { task, control });
        let completed = analysed.and_then(|outcome| {
            let minimal =
                outcome.moves().map(|moves| is_minimal(task, moves, self.optimal.as_ref(), control));
            let mut outcome = outcome.with_detail("minimal", minimal.transpose()?);
            let heuristics = self.heuristics.check(task, control)?;
            outcome.details.extend(heuristics.map(|figures| ("heuristics".to_owned(), figures)));
            Ok(outcome)
        });
        completed.unwrap_or_else(|stop| Outcome::new(Verdict::Stopped(stop), 0))
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

struct Analyse<'j, 'a> {
    task: &'j Task<'j>,
    control: &'j Control<'a>,
}

impl SpaceJob for Analyse<'_, '_> {
    type Output = Result<Outcome, Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output {
        let (puzzle, control) = (self.task.puzzle(), self.control);
        if const { N == 1 } {
            analyse(&Cluster::sequential(puzzle, space, control))
        } else {
            let options = LayerOptions::PARALLEL;
            analyse(&Cluster { puzzle, space, rule: &Siblings::new(space), options, control })
        }
    }
}

fn analyse<const N: usize, const K: usize, R: PruningRule<N, K>>(
    cluster: &Cluster<'_, '_, N, K, R>,
) -> Result<Outcome, Stop> {
    let reachable = cluster.reachable(u64::MAX)?;
    let (first, layers, cost) =
        (reachable.counters(), reachable.search.layers().to_vec(), reachable.nearest_goal);
    let mut outcome = match cluster.distances(reachable)?.zip(cost) {
        None => Outcome::new(Verdict::Unsolvable, 0)
            .with_counters(first)
            .with_detail("states", first.stored)
            .with_detail("by_distance", json!([]))
            .with_detail("hardest_cost", Value::Null)
            .with_detail("hardest_board", Value::Null)
            .with_detail("optimal_solutions", "0"),
        Some((distances, cost)) => {
            let (search, mut counters) = (&distances.search, first);
            counters += Counters { stored: 0, ..search.counters() };
            let solution: Vec<Move> = search.way_back_from(cluster.space.start(), cost)?;
            Outcome::new(Verdict::Solved(joined(solution)), cost)
                .with_counters(counters)
                .with_detail("states", first.stored)
                .with_detail("by_distance", search.layers())
                .with_detail("hardest_cost", search.layers().len() - 1)
                .with_detail("hardest_board", board_text(&cluster.board(&distances.hardest)))
                .with_detail("optimal_solutions", count_solutions(cluster, search, cost)?.to_string())
        }
    };
    outcome.layers = Some(layers);
    Ok(outcome)
}

/// Adds up the paths from the start, one layer at a time, through the states that are one nearer to a goal.
fn count_solutions<const N: usize, const K: usize, R: PruningRule<N, K>>(
    cluster: &Cluster<'_, '_, N, K, R>,
    search: &LayerSearch<'_, '_, N, K, R>,
    cost: u32,
) -> Result<BigUint, Stop> {
    let (space, decoder, mut lease) = (cluster.space, Decoder::new(cluster.space), cluster.control.lease(0)?);
    let mut paths = HashMap::from_iter([(space.start().key, BigUint::from(1_u8))]);
    for distance in (1..=cost).rev() {
        let mut nearer: HashMap<Key<K>, BigUint> = HashMap::new();
        for (index, (key, count)) in paths.iter().enumerate() {
            if index % 256 == 0 {
                cluster.control.check()?;
                // A map's buckets may be mostly empty while it doubles, and each number has an allocation.
                let each = 3 * size_of::<(Key<K>, BigUint)>() + 32 + count.bits() as usize / 8;
                lease.resize((paths.len() + nearer.len()) * each)?;
            }
            let neighbours = space.slides(decoder.state(key).board).map(|slide| space.key_after(key, slide));
            neighbours
                .filter(|next| search.store().is_at(next, distance - 1))
                .for_each(|next| *nearer.entry(next).or_default() += count);
        }
        paths = nearer;
    }
    Ok(paths.into_values().sum())
}
