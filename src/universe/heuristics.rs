//! Checks heuristics against the true distances of a whole cluster.

use foldhash::HashMap;
use serde_json::{Map, Value, json};

use super::cluster::Cluster;
use crate::engine::contract::{HeuristicChoice, SpecError};
use crate::engine::heuristic::{Evaluator, is_above};
use crate::engine::search::{Control, Stop, Task};
use crate::engine::space::{Decoder, Key, Slide, Space, SpaceJob, with_space};
use crate::format::board_text;
use crate::strategies::Registry;

/// The states of one call of a heuristic.
const AT_ONCE: usize = 4096;

/// Heuristics, each under the name that it was asked for by.
#[derive(Clone, Debug, Default)]
pub struct NamedHeuristics(Vec<(String, HeuristicChoice)>);

impl NamedHeuristics {
    /// From names in the registry. `pdb` may be followed by its option, as in `pdb:pdb-bits=10`.
    pub fn parse(registry: &Registry, names: &[String]) -> Result<Self, SpecError> {
        let mut named = Vec::new();
        for name in names.iter().map(|name| name.trim()) {
            let reworded = |error: SpecError| SpecError(error.0.replace("astar:heuristic", "the heuristic"));
            let spec = registry.parse(&format!("astar:heuristic={name}")).map_err(reworded)?;
            if named.iter().any(|(earlier, _)| earlier == name) {
                return Err(SpecError(format!("the heuristic {name} is named twice")));
            }
            named.extend(HeuristicChoice::of(&spec).map(|choice| (name.to_owned(), choice)));
        }
        Ok(Self(named))
    }

    /// The names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// An object with the figures of each, or `None` if there are none to check. A heuristic has `null` if the cluster
    /// has no goal, or if the puzzle has a goal board and it takes none.
    pub(super) fn check(&self, task: &Task<'_>, control: &Control<'_>) -> Result<Option<Value>, Stop> {
        let job = Check { heuristics: self, task, control };
        (!self.0.is_empty())
            .then(|| with_space(task.puzzle(), task.metric(), task.least_tier(), job))
            .transpose()
    }
}

struct Check<'c> {
    heuristics: &'c NamedHeuristics,
    task: &'c Task<'c>,
    control: &'c Control<'c>,
}

impl SpaceJob for Check<'_> {
    type Output = Result<Value, Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output {
        let (Self { heuristics, task, control }, mut layers) = (self, Vec::new());
        let cluster = Cluster::sequential(task.puzzle(), space, control);
        let reachable = cluster.reachable(u64::MAX)?;
        // Each state is in a layer, and in a map whose buckets may be half empty.
        let _memory = control.lease(reachable.counters().stored as usize * (3 * size_of::<Key<K>>() + 20))?;
        drop(cluster.distances_with(reachable, &mut |_, keys| layers.push(keys.to_vec()))?);
        let states = States { task, control, space, decoder: Decoder::new(space), layers };
        let mut figures = Map::new();
        for (name, choice) in &heuristics.0 {
            let applies = !states.layers.is_empty() && (task.goal().is_none() || choice.takes_goal());
            let evaluator = applies.then(|| Evaluator::new(choice.guide(space.is_small()), task, control));
            let own =
                evaluator.map(|evaluator| states.figures(&states.estimates(&evaluator?)?)).transpose()?;
            figures.insert(name.clone(), own.into());
        }
        Ok(figures.into())
    }
}

struct States<'s, const N: usize, const K: usize> {
    task: &'s Task<'s>,
    control: &'s Control<'s>,
    space: &'s Space<N, K>,
    decoder: Decoder<N>,
    /// By distance from a goal.
    layers: Vec<Vec<Key<K>>>,
}

impl<const N: usize, const K: usize> States<'_, N, K> {
    fn estimates(&self, evaluator: &Evaluator<'_>) -> Result<HashMap<Key<K>, f32>, Stop> {
        let (space, mut all) = (self.space, HashMap::default());
        all.try_reserve(self.layers.iter().map(Vec::len).sum()).map_err(|_| Stop::Memory)?;
        for keys in self.layers.iter().flat_map(|layer| layer.chunks(AT_ONCE)) {
            self.control.check()?;
            let boards = keys.iter().map(|key| self.decoder.state(key).board);
            let (mut positions, mut estimates) = (Vec::new(), vec![0.0; keys.len()]);
            boards.clone().for_each(|board| positions.extend(&space.positions(&board)[..space.pieces()]));
            evaluator.estimate_all(&positions, &mut estimates)?;
            for ((key, board), estimate) in keys.iter().zip(boards).zip(estimates) {
                let inline = if evaluator.counts_blockers() {
                    space.blockers_after(&board, Slide::default())
                } else {
                    0
                };
                all.insert(*key, estimate.max(inline as f32));
            }
        }
        Ok(all)
    }

    /// The example of each fault is one nearest a goal, where it is the easiest to see.
    fn figures(&self, estimates: &HashMap<Key<K>, f32>) -> Result<Value, Stop> {
        let (mut by_distance, mut ratios, mut rated) = (Vec::new(), 0.0, 0);
        let (mut overestimates, mut overestimate) = (0_u64, None);
        let (mut inconsistent_edges, mut inconsistent_edge) = (0_u64, None);
        for (distance, layer) in self.layers.iter().enumerate() {
            let mut sum = 0.0;
            for (index, key) in layer.iter().enumerate() {
                if index % AT_ONCE == 0 {
                    self.control.check()?;
                }
                let estimate = estimates[key];
                sum += f64::from(estimate);
                if is_above(estimate, distance as f32) {
                    overestimates += 1;
                    overestimate.get_or_insert_with(
                        || json!({ "board": self.board(key), "estimate": estimate, "distance": distance }),
                    );
                }
                for slide in self.space.slides(self.decoder.state(key).board) {
                    let after = estimates[&self.space.key_after(key, slide)];
                    if is_above(estimate, after + 1.0) {
                        inconsistent_edges += 1;
                        inconsistent_edge.get_or_insert_with(|| {
                            let notation = self.task.puzzle().notation(self.space.describe(slide));
                            json!({ "board": self.board(key), "move": notation, "estimates": [estimate, after] })
                        });
                    }
                }
            }
            let (states, mean) = (layer.len(), sum / layer.len() as f64);
            let ratio = (distance > 0).then(|| mean / distance as f64);
            if let Some(ratio) = ratio {
                (ratios, rated) = (ratios + ratio * states as f64, rated + states);
            }
            by_distance.push(
                json!({ "distance": distance, "states": states, "mean_estimate": mean, "mean_ratio": ratio }),
            );
        }
        Ok(json!({
            "mean_ratio": (rated > 0).then(|| ratios / rated as f64),
            "overestimates": overestimates,
            "inconsistent_edges": inconsistent_edges,
            "by_distance": by_distance,
            "overestimate": overestimate,
            "inconsistent_edge": inconsistent_edge,
        }))
    }

    fn board(&self, key: &Key<K>) -> String {
        let positions = self.space.positions(&self.decoder.state(key).board).map(usize::from);
        board_text(
            &self.task.puzzle().without_goal().rearranged(positions).expect("every state is a legal board"),
        )
    }
}
