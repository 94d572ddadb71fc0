//! `bidir`: breadth-first search from the start and from every goal, until the two sides meet (Pohl, "Bi-directional
//! search", 1971).

use redcar::search::{Outcome, Stop, Verdict};
use redcar::strategy::Direction::{self, Backward, Forward};
use redcar::strategy::{BreadthFirst, BreadthFirstOptions, Core, Entry, OptionInfo, Searcher, with_core};

use super::bfs::{self, LOOKAHEAD, SPLIT};

pub(super) const BIDIR: Entry = Entry::new(
    "bidir",
    "Bidirectional breadth-first search, from the start and from the whole goal set.",
    |spec| {
        let side = match spec.text(&SIDE) {
            "alternate" => SideChoice::Alternate,
            "forward" => SideChoice::Only(Forward),
            "backward" => SideChoice::Only(Backward),
            _ => SideChoice::Narrower,
        };
        with_core(
            spec,
            Bidir { options: bfs::options(spec), may_sleep: spec.text(&OptionInfo::PRUNE) == "on", side },
        )
    },
)
.with_options(&[OptionInfo::PRUNE, LOOKAHEAD.only_with("side", &["narrower", "forward"]), SPLIT, SIDE]);

const SIDE: OptionInfo = OptionInfo::choice(
    "side",
    "narrower",
    "Which side grows next. `alternate` and `backward` list the whole goal set first, however large it is.",
    &["narrower", "alternate", "forward", "backward"],
);

#[derive(Clone, Copy, PartialEq)]
enum SideChoice {
    Narrower,
    Alternate,
    Only(Direction),
}

struct Bidir {
    options: BreadthFirstOptions,
    may_sleep: bool,
    side: SideChoice,
}

impl Searcher for Bidir {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        // A small board gains more from sleep sets than from threads.
        let split_from = self.options.split_from.filter(|_| !(self.may_sleep && core.is_small()));
        let mut search =
            core.breadth_first(BreadthFirstOptions { split_from, ..self.options }, core.control())?;
        Ok(self.solve(&mut *search, core.task().goal().is_some()))
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

impl Bidir {
    fn solve(&self, search: &mut (dyn BreadthFirst + '_), has_goal_board: bool) -> Outcome {
        let ending = self.meet(search, has_goal_board);
        let goal_states = search.widths(Backward).first().copied();
        let has_met = matches!(ending, Ok(Verdict::Solved(_))) && goal_states.is_some();
        let mut outcome = search.conclude(ending);
        outcome.layers = None;
        outcome
            .with_detail("expanded_forward", search.counters(Forward).expanded)
            .with_detail("expanded_backward", search.counters(Backward).expanded)
            .with_detail("goal_states", goal_states)
            .with_detail("meeting_depth", has_met.then(|| search.widths(Forward).len() - 1))
    }

    fn meet(&self, search: &mut (dyn BreadthFirst + '_), has_goal_board: bool) -> Result<Verdict, Stop> {
        if self.side == SideChoice::Only(Forward) {
            return search.run();
        }
        // It searches forward alone until the goal set proves smaller than the frontier. Goals are counted only as far
        // as the frontier is wide, so a set that is too large to list costs only a small share of the search.
        if self.side == SideChoice::Narrower
            && !has_goal_board
            && let Some(verdict) =
                search.run_while(|search| !search.count_goals(search.width(Forward).unwrap_or(0)))?
        {
            return Ok(verdict);
        }
        search.open_backward()?;
        let mut turns = [Forward, Backward];
        loop {
            let side = match self.side {
                SideChoice::Narrower => search.narrower(),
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
