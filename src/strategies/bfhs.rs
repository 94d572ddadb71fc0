//! `bfhs`: breadth-first heuristic search (Zhou and Hansen, 2006). It is the parallel layer search, without the
//! states whose f-value is past a threshold.
//!
//! Thresholds rise, as in their breadth-first iterative deepening. The last iteration is by far the largest, and it is
//! skipped if a solution of that cost is already known. So a share of the work goes to a beam, and to trying each next
//! threshold from the deepest layers alone (Bu and Korf, "A*+BFHS", 2022).

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use redcar::search::{Histogram, Incumbent, Outcome, Stop};
use redcar::strategy::{BreadthFirstOptions, Core, Entry, Layers, OptionInfo, Searcher, Slide, with_core};

use super::beam::BeamPass;

pub(super) const BFHS: Entry = Entry::new(
    "bfhs",
    "Breadth-first heuristic search: parallel breadth-first search that prunes f-values above a rising threshold.",
    |spec| with_core(spec, Bfhs),
)
.with_options(&[OptionInfo::HEURISTIC, OptionInfo::PRUNE, OptionInfo::PDB_BITS]);

/// With a costly heuristic, even a layer this narrow repays waking the workers.
const COSTLY_SPLIT: u64 = 16;
/// A beam expands about one state for every so many of the search before it.
const BEAM_SHARE: u64 = 16;
/// The next threshold is tried from the first layer that is this many times smaller than those before it together.
const PROBE_SHARE: u64 = 32;
const FIRST_WIDTH: u64 = 4;

struct Bfhs;

impl Searcher for Bfhs {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let (incumbent, f_layers) = (Incumbent::default(), Histogram::default());
        let mut search = BfhsSearch { core, incumbent, thresholds: Vec::new(), f_layers, layers: None };
        let ending = search.run();
        let mut outcome = search.incumbent.conclude(ending, core.control());
        outcome.layers = search.layers;
        Ok(outcome.with_detail("thresholds", search.thresholds).with_detail("f_layers", &search.f_layers))
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

struct BfhsSearch<'c, C> {
    core: &'c C,
    incumbent: Incumbent,
    thresholds: Vec<u32>,
    /// The expansions under each threshold.
    f_layers: Histogram,
    /// Of the last threshold that was searched to its end.
    layers: Option<Vec<u64>>,
}

/// How one breadth-first search ended.
struct Sweep<C: Core> {
    goal: Option<C::State>,
    /// The goal's depth, or else the smallest f-value that was pruned.
    bound: u32,
    /// One of the last layers, after its depth.
    tail: Option<(u32, Vec<C::Node>)>,
}

impl<C: Core> BfhsSearch<'_, C> {
    /// Goes on until nothing can beat the incumbent.
    fn run(&mut self) -> Result<(), Stop> {
        let (control, mut bound) = (self.core.control(), self.core.start_estimate());
        let (mut stride, mut states, mut width) = (1, 0, 0);
        while bound < self.incumbent.cost() {
            control.raise_bound(bound);
            let (affordable, expanded) =
                ((states / BEAM_SHARE / u64::from(bound)).max(FIRST_WIDTH), control.counters().expanded);
            let is_beams_turn = affordable >= 2 * width;
            let threshold =
                if is_beams_turn { bound } else { (bound + stride - 1).min(self.incumbent.cost() - 1) };
            let next =
                if is_beams_turn { self.try_beam(affordable, bound) } else { self.search_within(threshold) };
            self.f_layers.add(threshold, control.counters().expanded - expanded);
            bound = next?;
            if is_beams_turn {
                width = affordable;
            } else {
                // Searches that barely grow would repeat the same work many times over.
                let before = std::mem::replace(&mut states, self.layers.iter().flatten().sum());
                stride = if states < 2 * before && before > 1000 { 2 * stride } else { 1 };
            }
        }
        Ok(())
    }

    /// Looks for a better incumbent, and leaves the lower bound as it is.
    fn try_beam(&mut self, width: u64, bound: u32) -> Result<u32, Stop> {
        let ceiling = self.incumbent.cost().min(2 * bound + 8);
        let path = BeamPass::new(self.core, width as usize, ceiling)?.run(bound)?;
        path.into_iter().for_each(|path| self.incumbent.offer(path, self.core.control()));
        Ok(bound)
    }

    /// Gives the next lower bound: the cost of its solution, or the smallest f-value that it pruned.
    fn search_within(&mut self, threshold: u32) -> Result<u32, Stop> {
        let (core, control) = (self.core, self.core.control());
        let split_from = if core.heuristic().is_costly() {
            Some(COSTLY_SPLIT)
        } else {
            BreadthFirstOptions::PARALLEL.split_from
        };
        self.thresholds.push(threshold);
        let mut whole = core.layers(vec![core.node(&core.start())], split_from)?;
        let Sweep { goal, bound, tail } = sweep(core, &mut whole, 0, threshold)?;
        self.layers = Some(whole.widths().to_vec());
        let mut path =
            goal.and_then(|goal| core.retrace(&goal, bound, |key, depth| whole.may_be_at(key, depth)));
        if let Some((first, roots)) = tail.filter(|_| path.is_none() && bound < self.incumbent.cost()) {
            control.raise_bound(bound);
            let mut probe = core.layers(roots, split_from)?;
            let Sweep { goal, bound: cost, .. } = sweep(core, &mut probe, first, bound)?;
            let may_be_at = |key: &C::Key, depth: u32| match depth.checked_sub(first) {
                Some(own) => probe.may_be_at(key, own),
                None => whole.may_be_at(key, depth),
            };
            path = goal.and_then(|goal| core.retrace(&goal, cost, may_be_at));
        }
        path.into_iter().for_each(|path| self.incumbent.offer(path, control));
        Ok(bound)
    }
}

/// Runs a breadth-first search, whose roots lie at depth `first`, over the states within the threshold.
fn sweep<C: Core>(
    core: &C,
    layers: &mut impl Layers<C>,
    first: u32,
    threshold: u32,
) -> Result<Sweep<C>, Stop> {
    let (heuristic, mut bound, mut tail, mut goal) = (core.heuristic(), u32::MAX, None, None);
    while let (None, Some(&width @ 1..)) = (goal, layers.widths().last()) {
        let depth = first + layers.widths().len() as u32;
        if tail.is_none() && width * PROBE_SHARE < layers.widths().iter().sum() {
            tail = Some((depth - 1, layers.frontier()));
        }
        // Only whether a state fits matters, so its estimate need not be sought from below.
        let (known, enough) = threshold.checked_sub(depth).map_or((0, 0), |slack| (slack, slack + 1));
        let least_pruned = AtomicU32::new(u32::MAX);
        goal = layers.advance(
            #[inline(always)]
            |state| {
                let mut h = heuristic.inline_estimate(core, state, Slide::default());
                if heuristic.is_costly() && h < enough && core.control().check().is_ok() {
                    h = heuristic.estimate_between(core, state, known, enough).unwrap_or(u32::MAX);
                }
                if (if h < enough { u32::MAX } else { h }) < least_pruned.load(Relaxed) {
                    least_pruned.fetch_min(h, Relaxed);
                }
                h < enough
            },
        )?;
        bound =
            if goal.is_some() { depth } else { bound.min(least_pruned.into_inner().saturating_add(depth)) };
    }
    heuristic.count_inline(layers.generated());
    Ok(Sweep { goal, bound, tail })
}
