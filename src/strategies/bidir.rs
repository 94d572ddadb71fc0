//! `bidir`: breadth-first search from the start and from every goal, until the two sides meet (Pohl, "Bi-directional
//! search", 1971).

use super::bfs::{LOOKAHEAD, SPLIT};
use super::breadth_first::{BreadthFirst, SearchSide};
use crate::engine::contract::option::{OptionInfo, Values};
use crate::engine::contract::problem::{Algorithm, Problem, packed};
use crate::engine::contract::pruning::{Pruning, WithRule};
use crate::engine::contract::spec::Entry;
use crate::engine::layers::{LayerOptions, LayerSearch, PruningRule};
use crate::engine::search::{Counters, Outcome, Stop, Verdict};
use crate::engine::space::Goals;

pub(super) const BIDIR: Entry = Entry {
    name: "bidir",
    summary: "Bidirectional breadth-first search, from the start and from the whole goal set.",
    options: &[PRUNE, LOOKAHEAD, SPLIT, SIDE],
    optimal: true,
    build: |spec| {
        let options = LayerOptions { split_from: Some(spec.number(&SPLIT)), ..LayerOptions::PARALLEL };
        let side = match spec.text(&SIDE) {
            "alternate" => SideChoice::Alternate,
            "forward" => SideChoice::Only(SearchSide::Forward),
            "backward" => SideChoice::Only(SearchSide::Backward),
            _ => SideChoice::Narrower,
        };
        packed(Bidir { options, pruning: Pruning::of(spec), lookahead: spec.number(&LOOKAHEAD), side })
    },
};

const PRUNE: OptionInfo = OptionInfo {
    help: "Skip reordered moves: by a trail of two moves or by the last move. `on` uses sleep sets on a small board.",
    ..OptionInfo::PRUNE
};

const SIDE: OptionInfo = OptionInfo {
    name: "side",
    default: "narrower",
    help: "Which side grows next. `alternate` and `backward` list the whole goal set first, however large it is.",
    values: Values::OneOf(&["narrower", "alternate", "forward", "backward"]),
};

/// Counting goals may take this many placements for each state of the forward frontier.
const TRIES_PER_STATE: u64 = 8;
/// The placements between checks of the limits.
const TRIES_PER_CHECK: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum SideChoice {
    Narrower,
    Alternate,
    Only(SearchSide),
}

#[derive(Clone, Copy)]
struct Bidir {
    options: LayerOptions,
    pruning: Pruning,
    lookahead: u32,
    side: SideChoice,
}

impl Algorithm for Bidir {
    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        // A small board gains more from sleep sets than from threads.
        let is_sequential = self.pruning == Pruning::On && problem.space.is_small();
        let options = if is_sequential { LayerOptions::SEQUENTIAL } else { self.options };
        self.pruning.apply(&Self { options, ..*self }, problem, options)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

impl WithRule for Bidir {
    fn search_with<const N: usize, const K: usize, R: PruningRule<N, K>>(
        &self,
        problem: &Problem<'_, N, K>,
        rule: &R,
    ) -> Result<Outcome, Stop> {
        let mut search = BreadthFirst::new(problem, rule, self.options, self.lookahead)?;
        let ending = self.meet(&mut search, problem, rule);
        let (forward, backward) = (&search.forward, search.backward.as_ref());
        let has_met = matches!(ending, Ok(Verdict::Solved(_))) && backward.is_some();
        let mut outcome = search.conclude(ending);
        outcome.layers = None;
        Ok(outcome
            .with_detail("expanded_forward", forward.counters().expanded)
            .with_detail("expanded_backward", backward.map_or(0, |side| side.counters().expanded))
            .with_detail("goal_states", backward.and_then(|side| side.layers().first().copied()))
            .with_detail("meeting_depth", has_met.then(|| forward.depth())))
    }
}

impl Bidir {
    fn meet<const N: usize, const K: usize, R: PruningRule<N, K>>(
        &self,
        search: &mut BreadthFirst<'_, N, K, R>,
        problem: &Problem<'_, N, K>,
        rule: &R,
    ) -> Result<Verdict, Stop> {
        if self.side == SideChoice::Only(SearchSide::Forward) {
            return search.run();
        }
        if self.side == SideChoice::Narrower
            && problem.goal.is_none()
            && let Some(verdict) = forward_while_narrower(search, problem)?
        {
            return Ok(verdict);
        }
        search.open_backward(|backward| add_goals(backward, problem, rule))?;
        let mut turns = [SearchSide::Forward, SearchSide::Backward];
        loop {
            let side = match self.side {
                SideChoice::Narrower => search.narrower().0,
                SideChoice::Alternate => turns[0],
                SideChoice::Only(side) => side,
            };
            if let Some(verdict) = search.advance(side)? {
                return Ok(verdict);
            }
            turns.reverse();
        }
    }
}

/// Searches forward alone until the goal set proves smaller than the frontier. Goals are counted only as far as the
/// frontier is wide, so a set too large to list never costs more than a small share of the search.
fn forward_while_narrower<const N: usize, const K: usize, R: PruningRule<N, K>>(
    search: &mut BreadthFirst<'_, N, K, R>,
    Problem { task, space, control, .. }: &Problem<'_, N, K>,
) -> Result<Option<Verdict>, Stop> {
    let (mut goals, mut counted) = (Goals::new(space, task.puzzle()), 0);
    search.run_while(|search| {
        let (width, before) = (search.forward.width(), counted);
        let most_tries = width * TRIES_PER_STATE;
        while counted < width && goals.tries() < most_tries && !goals.is_done() && control.check().is_ok() {
            let pause = (goals.tries() + TRIES_PER_CHECK).min(most_tries);
            while counted < width && goals.next_within(pause).is_some() {
                counted += 1;
            }
        }
        control.count(Counters { generated: counted - before, ..Counters::default() });
        !goals.is_done()
    })
}

fn add_goals<const N: usize, const K: usize, R: PruningRule<N, K>>(
    backward: &mut LayerSearch<'_, '_, N, K, R>,
    Problem { task, space, control, goal, .. }: &Problem<'_, N, K>,
    rule: &R,
) -> Result<(), Stop> {
    if let Some(goal) = goal {
        return backward.add(&[rule.root(space, goal)]);
    }
    Goals::new(space, task.puzzle()).for_each_batch(|goals| {
        control.check()?;
        control.count(Counters { generated: goals.len() as u64, ..Counters::default() });
        backward.add(&Vec::from_iter(goals.iter().map(|goal| rule.goal_root(space, goal))))
    })
}
