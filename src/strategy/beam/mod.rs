//! `beam`: breadth-first search that keeps only the most promising states of each layer (Lowerre, "The
//! HARPY speech recognition system", 1976).
//!
//! A least solution either stays in the beam or is dropped at some depth. So the least depth plus estimate of
//! all that was dropped is a lower bound, and sometimes it proves the answer.

mod novelty;

use super::evaluator::{Evaluator, HEURISTIC, HeuristicChoice, PDB_BITS};
use super::problem::{Algorithm, Problem, packed, solved};
use super::spec::{Entry, OptionInfo, Values};
use crate::engine::cpu::accelerated;
use crate::engine::search::{Counters, Lease, Outcome, Stop, Verdict};
use crate::engine::space::{Decoder, Key};
use crate::engine::store::{DepthMap, hash};
use novelty::Novelty;

pub(super) const BEAM: Entry = Entry {
    name: "beam",
    summary: "Beam search: a quick answer, seldom a proof.",
    options: &[WIDTH, HEURISTIC, PDB_BITS],
    optimal: false,
    build: |spec| packed(Beam { heuristic: HeuristicChoice::of(spec), width: spec.number(&WIDTH) }),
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
    heuristic: HeuristicChoice,
    width: usize,
}

/// A state with a lower bound on its distance from the exit.
type Rated<const K: usize> = (u32, Key<K>);

impl Algorithm for Beam {
    fn takes_goal(&self) -> bool {
        false
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let mut search = BeamSearch {
            problem,
            evaluator: self.heuristic.prepare(problem)?,
            decoder: Decoder::new(problem.space),
            width: self.width,
            kept: DepthMap::new(problem.control)?,
            novelty: Novelty::new(problem.space.reach(), problem.space.pieces(), problem.control)?,
            stale_layers: 0,
            lease: problem.control.lease(0)?,
            least_dropped: HOPELESS,
        };
        Ok(problem.control.conclude(search.run()).with_detail("heuristic", search.evaluator.name))
    }
}

struct BeamSearch<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    evaluator: Evaluator<'p>,
    decoder: Decoder<N>,
    width: usize,
    /// Every state that has been in the beam.
    kept: DepthMap<'p, K>,
    novelty: Novelty<'p>,
    stale_layers: u32,
    lease: Lease<'p>,
    least_dropped: u32,
}

impl<const N: usize, const K: usize> BeamSearch<'_, N, K> {
    fn run(&mut self) -> Result<Verdict, Stop> {
        let Problem { space, control, start, .. } = self.problem;
        let (mut layer, mut next) = (Vec::new(), Vec::new());
        self.lease.reserve(&mut layer, 1)?;
        layer.push((1, start.key));
        control.count(Counters { stored: 1, ..Counters::default() });
        for depth in 0.. {
            self.narrow(&mut layer, depth)?;
            let Some(nearest) = layer.iter().map(|&(estimate, _)| estimate).min() else { break };
            control.raise_bound(self.least_dropped.min(depth + nearest.max(1)));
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
        let mut seen = DepthMap::new(control)?;
        next.clear();
        let mut work = Counters::default();
        for (estimate, key) in layer {
            if work.expanded == CHUNK as u64 {
                control.count(std::mem::take(&mut work));
                control.check()?;
            }
            work.expanded += 1;
            let state = self.decoder.state(key);
            for child in space.slides(state.board).map(|slide| space.after(&state, slide)) {
                work.generated += 1;
                if space.is_at_exit(&child.board) {
                    control.count(work);
                    return Ok(Some(child.key));
                }
                seen.reserve(1, control)?;
                if seen.lower(&child.key, 0) && self.kept.depth(&child.key).is_none() {
                    self.lease.reserve(next, 1)?;
                    next.push((estimate.saturating_sub(1), child.key));
                }
            }
        }
        control.count(Counters { stored: next.len() as u64, ..work });
        Ok(None)
    }

    /// Keeps a layer's best states: the novel ones by estimate, and then any others.
    ///
    /// The least estimates are worked out first, and once the beam is full the rest need not be known exactly.
    fn narrow(&mut self, layer: &mut Vec<Rated<K>>, depth: u32) -> Result<(), Stop> {
        let Problem { space, control, .. } = self.problem;
        let (mut chosen, mut rated, candidates) = (0, 0, layer.len());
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
        control.forget((candidates - layer.len()) as u64);
        Ok(())
    }

    /// Moves the states with the least true estimate to the front, and returns how many they are.
    fn rate_least(&self, states: &mut [Rated<K>]) -> Result<usize, Stop> {
        let (Problem { space, control, .. }, evaluator, decoder) =
            (self.problem, &self.evaluator, &self.decoder);
        let mut count = 0;
        while count == 0 {
            let estimates = states.iter().map(|&(estimate, _)| estimate);
            let Some(level) = estimates.min().filter(|&least| least != HOPELESS) else { break };
            let rate = |chunk: &mut &mut [Rated<K>]| {
                for (estimate, key) in chunk.iter_mut().filter(|(estimate, _)| *estimate == level) {
                    if evaluator.estimator.is_some() && control.check().is_err() {
                        return;
                    }
                    *estimate = accelerated(
                        #[inline(always)]
                        || {
                            evaluator
                                .estimate(space, &decoder.state(key).board, level, level + 1)
                                .unwrap_or(HOPELESS)
                        },
                    );
                }
            };
            let mut chunks: Vec<_> = states.chunks_mut(CHUNK).collect();
            if evaluator.estimator.is_some() {
                control.for_each(&mut chunks, rate)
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
