//! A heuristic at work on one task.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::stopwatch::Stopwatch;
use super::{Closure, Detours, Estimator, Heuristic, Preferred};
use crate::engine::search::{Control, Outcome, Stop, Task};
use crate::engine::space::Slide;
use crate::engine::states::StateSpace;

/// Larger estimates are cut down to this, which keeps an admissible one admissible.
const GREATEST_ESTIMATE: u32 = 10_000;
/// What rounding may have added to an estimate that is not whole.
const ROUNDING: f32 = 1e-3;
/// The estimates between checks of the limits.
const CHECK_EVERY: usize = 16;

/// Whether an estimate is above a bound by more than rounding explains.
pub(crate) fn is_above(estimate: f32, bound: f32) -> bool {
    estimate > bound + ROUNDING
}

/// Which heuristic an [`Evaluator`] is to use.
#[derive(Clone, Copy)]
pub(crate) enum Guide<'h> {
    Zero,
    Blockers,
    Closure,
    Other(&'h dyn Heuristic),
}

/// A heuristic that is ready for one task. It counts and times its estimates.
///
/// It has two parts. The *inline* part is read off the bitboards in a few instructions. The *costly* part calls an
/// [`Estimator`], so a search may put it off until it needs it.
pub struct Evaluator<'a> {
    name: String,
    counts_blockers: bool,
    estimator: Option<Box<dyn Estimator + 'a>>,
    is_admissible: bool,
    control: Control<'a>,
    build_nanoseconds: AtomicU64,
    stopwatch: Stopwatch,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(guide: Guide<'_>, task: &Task<'a>, control: &Control<'a>) -> Result<Self, Stop> {
        let is_inline = matches!((guide, task.goal()), (Guide::Zero, _) | (Guide::Blockers, None));
        let started = (!is_inline).then(Instant::now);
        let (name, estimator): (_, Option<Box<dyn Estimator>>) = match (guide, task.goal()) {
            (Guide::Zero, _) => ("zero", None),
            (Guide::Blockers, None) => ("blockers", None),
            // The closure starts from the exit lane, so toward a goal board `blockers` stands in for it.
            (Guide::Blockers | Guide::Closure, Some(goal)) => {
                ("blockers", Some(Box::new(Detours::new(task.puzzle(), goal, task.metric()))))
            }
            (Guide::Closure, None) => (Closure.name(), Some(Closure.prepare(task, control)?)),
            (Guide::Other(heuristic), _) => (heuristic.name(), Some(heuristic.prepare(task, control)?)),
        };
        Ok(Self {
            name: name.to_owned(),
            // The closure is never below the count of blockers, which therefore spares some of its calls.
            counts_blockers: matches!((guide, task.goal()), (Guide::Blockers | Guide::Closure, None)),
            estimator,
            is_admissible: !matches!(guide, Guide::Other(heuristic) if !heuristic.is_admissible()),
            control: *control,
            build_nanoseconds: started.map_or(0, |started| started.elapsed().as_nanos() as u64).into(),
            stopwatch: Stopwatch::default(),
        })
    }

    /// What records call the heuristic.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// See [`Heuristic::is_admissible`].
    pub fn is_admissible(&self) -> bool {
        self.is_admissible
    }

    /// Whether it has a costly part.
    #[inline(always)]
    pub fn is_costly(&self) -> bool {
        self.estimator.is_some()
    }

    pub(crate) fn counts_blockers(&self) -> bool {
        self.counts_blockers
    }

    /// Whether it is a [`BatchEstimator`](super::BatchEstimator).
    pub fn is_batched(&self) -> bool {
        self.estimator.as_ref().is_some_and(|estimator| estimator.as_batch().is_some())
    }

    /// Whether a search may put estimates off, and take a parent's estimate less 1 as a bound meanwhile.
    pub fn suits_lazy_evaluation(&self) -> bool {
        self.is_admissible && !self.is_batched()
    }

    /// The inline part of the estimate after `slide`. The caller [counts](Self::count_inline) these.
    #[inline(always)]
    pub fn inline_estimate<S: StateSpace>(&self, space: &S, state: &S::State, slide: Slide) -> u32 {
        if self.counts_blockers { space.blockers_after(state, slide) } else { 0 }
    }

    /// Counts inline estimates as evaluations, if they are the whole heuristic.
    #[inline]
    pub fn count_inline(&self, states: u64) {
        if !self.is_costly() && states > 0 {
            self.stopwatch.count(states);
        }
    }

    /// The whole estimate, as [`Estimator::estimate_between`] gives it. `None` proves that no goal can be reached.
    #[inline(always)]
    pub fn estimate_between<S: StateSpace>(
        &self,
        space: &S,
        state: &S::State,
        known: u32,
        enough: u32,
    ) -> Option<u32> {
        let known = known.max(self.inline_estimate(space, state, Slide::default()));
        if !self.is_costly() || known >= enough {
            Some(known)
        } else if !self.is_admissible && space.is_goal(state) {
            Some(0)
        } else {
            self.consult(&space.positions(state), known, enough, None)
        }
    }

    /// The costly part, as [`Estimator::estimate_preferring`] gives it.
    pub fn estimate_preferring(
        &self,
        positions: &[u8],
        known: u32,
        preferred: &mut Preferred,
    ) -> Option<u32> {
        self.consult(positions, known, known + 1, Some(preferred))
    }

    /// The costly part for many states, whose `positions` are joined end to end. Infinity proves a dead end.
    pub fn estimate_all(&self, positions: &[u8], estimates: &mut [f32]) -> Result<(), Stop> {
        let Some(estimator) = self.estimator.as_ref().filter(|_| !estimates.is_empty()) else {
            estimates.fill(0.0);
            return Ok(());
        };
        let count = estimates.len();
        self.stopwatch.time_all(count as u64, || match estimator.as_batch() {
            Some(estimator) => estimator.estimate_all(positions, estimates),
            None => (positions.chunks(positions.len() / count).zip(&mut *estimates).zip(1..)).try_for_each(
                |((positions, estimate), number)| {
                    *estimate = estimator.estimate(positions).map_or(f32::INFINITY, |whole| whole as f32);
                    if number % CHECK_EVERY == 0 { self.control.check() } else { Ok(()) }
                },
            ),
        })?;
        for estimate in estimates {
            if estimate.is_nan() {
                return Err(Stop::GaveUp(format!("the heuristic {} gave NaN", self.name)));
            } else if *estimate < f32::INFINITY || !self.is_admissible {
                *estimate = estimate.clamp(0.0, GREATEST_ESTIMATE as f32);
            }
        }
        Ok(())
    }

    /// The whole number that stands for an estimate. Costs are whole, so an admissible one may be rounded up.
    pub fn whole(&self, estimate: f32) -> Option<u32> {
        let rounded = if self.is_admissible { (estimate - ROUNDING).ceil() } else { estimate.round() };
        estimate.is_finite().then_some(rounded as u32)
    }

    pub(crate) fn consult(
        &self,
        positions: &[u8],
        known: u32,
        enough: u32,
        preferred: Option<&mut Preferred>,
    ) -> Option<u32> {
        let Some(estimator) = &self.estimator else { return Some(known) };
        if estimator.as_batch().is_some() {
            let mut estimate = [0.0];
            if let Err(stop) = self.control.check().and_then(|()| self.estimate_all(positions, &mut estimate))
            {
                self.control.fail(stop);
                return Some(known);
            }
            return self.whole(estimate[0]).map(|estimate| estimate.max(known));
        }
        let estimate = self.stopwatch.time_one(|| match preferred {
            Some(preferred) => estimator.estimate_preferring(positions, known, enough, preferred),
            None => estimator.estimate_between(positions, known, enough),
        });
        let estimate = estimate.or((!self.is_admissible).then_some(GREATEST_ESTIMATE))?;
        Some(estimate.min(GREATEST_ESTIMATE.max(known)))
    }

    /// Counts the work of a [second evaluator](crate::strategy::Core::heuristic_for) in this one's figures.
    pub fn absorb(&self, other: &Evaluator<'_>) {
        self.stopwatch.add(other.stopwatch.calls(), other.stopwatch.time());
        self.build_nanoseconds.fetch_add(other.build_nanoseconds.load(Relaxed), Relaxed);
    }

    /// Adds its figures to an outcome.
    pub(crate) fn describe(&self, outcome: Outcome) -> Outcome {
        outcome
            .with_detail("heuristic", self.name.as_str())
            .with_detail("evaluations", self.stopwatch.calls())
            .with_detail("heuristic_seconds", self.is_costly().then(|| self.stopwatch.time().as_secs_f64()))
            .with_detail("heuristic_build_seconds", self.build_nanoseconds.load(Relaxed) as f64 / 1e9)
    }
}
