//! `beam`: breadth-first search that keeps only the most promising states of each layer.
//!
//! A least solution either stays in the beam or is dropped at some depth. So the least depth plus estimate of
//! all that was dropped is a lower bound, and sometimes it proves the answer.

mod novelty;

use super::guide::{Choice, Guide, HEURISTIC, PDB_BITS};
use super::problem::{self, Problem, SpaceSearch, solved};
use super::spec::{Entry, OptionInfo, Values};
use crate::engine::cpu::accelerated;
use crate::engine::search::{Control, Counters, Lease, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::{Decoder, Key};
use crate::engine::store::{Depths, hash};
use novelty::Novelty;

pub(super) const BEAM: Entry = Entry {
    name: "beam",
    summary: "Beam search: a quick answer, seldom a proof.",
    options: &[WIDTH, HEURISTIC, PDB_BITS],
    optimal: false,
    build: |spec| Box::new(Beam { heuristic: Choice::of(spec), width: spec.number(&WIDTH) }),
};

const WIDTH: OptionInfo = OptionInfo {
    name: "width",
    default: "1000",
    help: "The states kept at each depth.",
    values: Values::Whole { least: 1, most: u32::MAX as u64 },
};

/// The states that one thread rates at a time.
const CHUNK: usize = 256;
const HOPELESS: u32 = u32::MAX;
/// After this many full layers in a row with nothing novel, the beam is going round in circles.
const MOST_STALE_LAYERS: u32 = 100;

struct Beam {
    heuristic: Choice,
    width: usize,
}

/// A state with a lower bound on its distance from the exit.
type Rated<const K: usize> = (u32, Key<K>);

impl Strategy for Beam {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        problem::search(self, task, control)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

impl SpaceSearch for Beam {
    fn search_space<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, '_, N, K>,
    ) -> Result<Outcome, Stop> {
        let mut search = Search {
            problem,
            guide: self.heuristic.prepare(problem)?,
            decoder: Decoder::new(problem.space),
            width: self.width,
            kept: Depths::new(problem.control)?,
            novelty: Novelty::new(problem.space.reach(), problem.space.pieces(), problem.control)?,
            stale_layers: 0,
            lease: problem.control.lease(0)?,
            counters: Counters::default(),
            least_dropped: HOPELESS,
            lower_bound: 1,
        };
        let verdict = search.run().unwrap_or_else(Verdict::Stopped);
        Ok(Outcome::new(verdict, search.lower_bound)
            .with_counters(search.counters)
            .with_detail("heuristic", search.guide.name))
    }
}

struct Search<'p, 'a, const N: usize, const K: usize> {
    problem: &'p Problem<'p, 'a, N, K>,
    guide: Guide<'p>,
    decoder: Decoder<N>,
    width: usize,
    /// Every state that has been in the beam.
    kept: Depths<'a, K>,
    novelty: Novelty<'a>,
    stale_layers: u32,
    lease: Lease<'a>,
    counters: Counters,
    least_dropped: u32,
    lower_bound: u32,
}

impl<const N: usize, const K: usize> Search<'_, '_, N, K> {
    fn run(&mut self) -> Result<Verdict, Stop> {
        let Problem { space, control, start, .. } = self.problem;
        let (mut layer, mut next) = (Vec::new(), Vec::new());
        self.lease.reserve(&mut layer, 1)?;
        layer.push((1, start.key));
        for depth in 0.. {
            self.narrow(&mut layer, depth)?;
            let Some(nearest) = layer.iter().map(|&(estimate, _)| estimate).min() else { break };
            self.lower_bound = self.lower_bound.max(self.least_dropped.min(depth + nearest.max(1)));
            control.progress().raise_bound(self.lower_bound);
            if let Some(goal) = self.expand(&layer, &mut next)? {
                self.kept.reserve(1, control)?;
                self.kept.lower(&goal, depth + 1);
                return Ok(solved(self.kept.way_to(space, self.decoder.state(&goal))));
            }
            if self.stale_layers == MOST_STALE_LAYERS {
                return Err(Stop::GaveUp("the beam finds nothing new; try a larger width".to_owned()));
            }
            std::mem::swap(&mut layer, &mut next);
        }
        match self.least_dropped {
            HOPELESS => Ok(Verdict::Unsolvable),
            _ => Err(Stop::GaveUp("the beam ran out of states; try a larger width".to_owned())),
        }
    }

    /// Fills `next` with the distinct successors that have never been in the beam, unless one is a goal.
    fn expand(&mut self, layer: &[Rated<K>], next: &mut Vec<Rated<K>>) -> Result<Option<Key<K>>, Stop> {
        let Problem { space, control, .. } = self.problem;
        let mut seen = Depths::new(control)?;
        next.clear();
        for (estimate, key) in layer {
            if self.counters.expanded.is_multiple_of(CHUNK as u64) {
                control.check()?;
            }
            self.counters.expanded += 1;
            let state = self.decoder.state(key);
            for child in space.slides(state.board).map(|slide| space.after(&state, slide)) {
                self.counters.generated += 1;
                if space.is_at_exit(&child.board) {
                    return Ok(Some(child.key));
                }
                seen.reserve(1, control)?;
                if seen.lower(&child.key, 0) && self.kept.depth(&child.key).is_none() {
                    self.lease.reserve(next, 1)?;
                    next.push((estimate.saturating_sub(1), child.key));
                }
            }
        }
        control.progress().add_states(layer.len() as u64);
        self.counters.stored = self.counters.stored.max(self.kept.count() + next.len() as u64);
        Ok(None)
    }

    /// Keeps a layer's best states: the novel ones by estimate, and then any others.
    ///
    /// The least estimates are worked out first, and once the beam is full the rest need not be known exactly.
    fn narrow(&mut self, layer: &mut Vec<Rated<K>>, depth: u32) -> Result<(), Stop> {
        let Problem { space, control, .. } = self.problem;
        let (mut chosen, mut rated) = (0, 0);
        while chosen < self.width {
            let count = self.rate_least(&mut layer[rated..])?;
            if count == 0 {
                break;
            }
            // Ties go by hash, which spreads the beam over many kinds of board.
            layer[rated..rated + count].sort_unstable_by_key(|(_, key)| hash(key));
            for index in rated..rated + count {
                if chosen == self.width {
                    break;
                }
                if index % CHUNK == 0 {
                    control.check()?;
                }
                let (estimate, key) = layer[index];
                let is_novel =
                    self.novelty.note(estimate, &space.positions(&self.decoder.state(&key).board))?;
                if is_novel {
                    layer.swap(chosen, index);
                    chosen += 1;
                }
            }
            rated += count;
        }

        layer.retain(|&(estimate, _)| estimate != HOPELESS);
        let is_full = layer.len() > self.width;
        self.stale_layers = if is_full && chosen == 0 { self.stale_layers + 1 } else { 0 };
        if is_full {
            let (_, &mut (best_dropped, _), _) = layer[chosen..]
                .select_nth_unstable_by_key(self.width - chosen, |(estimate, key)| (*estimate, hash(key)));
            self.least_dropped = self.least_dropped.min(depth + best_dropped);
            layer.truncate(self.width);
        }
        self.kept.reserve(layer.len(), control)?;
        for (_, key) in layer.iter() {
            self.kept.lower(key, depth);
        }
        self.counters.stored = self.counters.stored.max(self.kept.count());
        Ok(())
    }

    /// Moves the states with the least true estimate to the front, and returns how many they are.
    fn rate_least(&self, states: &mut [Rated<K>]) -> Result<usize, Stop> {
        let (Problem { space, control, .. }, guide, decoder) = (self.problem, &self.guide, &self.decoder);
        let mut count = 0;
        while count == 0 {
            let estimates = states.iter().map(|&(estimate, _)| estimate);
            let Some(level) = estimates.min().filter(|&least| least != HOPELESS) else { break };
            let rate = |chunk: &mut &mut [Rated<K>]| {
                for (estimate, key) in chunk.iter_mut().filter(|(estimate, _)| *estimate == level) {
                    if guide.estimator.is_some() && control.check().is_err() {
                        return;
                    }
                    *estimate = accelerated(
                        #[inline(always)]
                        || {
                            guide
                                .estimate(space, &decoder.state(key).board, level, level + 1)
                                .unwrap_or(HOPELESS)
                        },
                    );
                }
            };
            let mut chunks: Vec<_> = states.chunks_mut(CHUNK).collect();
            if guide.estimator.is_some() {
                control.workers.for_each(&mut chunks, rate)
            } else {
                chunks.iter_mut().for_each(rate)
            }
            control.check()?;
            for index in 0..states.len() {
                if states[index].0 == level {
                    states.swap(count, index);
                    count += 1;
                }
            }
        }
        Ok(count)
    }
}
