//! `beam`: breadth-first search that keeps only the most promising states of each layer (Lowerre, "The
//! HARPY speech recognition system", 1976).
//!
//! Narrower beams go first (Zhang, "Complete anytime beam search", 1998). Each solution prunes the next beam, and one
//! that meets the lower bound ends the search.

mod novelty;
mod pass;

pub(super) use pass::BeamPass;

use crate::engine::contract::evaluator::{HeuristicChoice, PDB_BITS};
use crate::engine::contract::option::OptionInfo;
use crate::engine::contract::problem::{Algorithm, Incumbent, Problem, packed};
use crate::engine::contract::spec::Entry;
use crate::engine::search::{Outcome, Stop};

pub(super) const BEAM: Entry = Entry {
    name: "beam",
    summary: "Beam search: a quick answer, seldom a proof.",
    options: &[WIDTH, OptionInfo::HEURISTIC, PDB_BITS],
    optimal: false,
    build: |spec| packed(Beam { heuristic: HeuristicChoice::of(spec), width: spec.number(&WIDTH) }),
};

const WIDTH: OptionInfo =
    OptionInfo::whole("width", "1000", "The most states kept at each depth.", 1..=u32::MAX as u64);

/// The narrower beams, as fractions of the width.
const FIRST_PASSES: [usize; 3] = [216, 36, 6];

struct Beam {
    heuristic: HeuristicChoice,
    width: usize,
}

impl Algorithm for Beam {
    fn takes_goal(&self) -> bool {
        self.heuristic.takes_goal()
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let (evaluator, control, mut incumbent) =
            (self.heuristic.prepare(problem)?, problem.control, Incumbent::default());
        let start_estimate = evaluator.of_start(problem);
        let mut run = |estimate: u32| {
            let narrower = FIRST_PASSES.map(|fraction| self.width / fraction);
            for width in narrower.into_iter().filter(|&width| width > 1).chain([self.width]) {
                // A narrow beam that has lost its way is not worth following far.
                let patience = if width < self.width { 2 * estimate + 8 } else { u32::MAX };
                let mut pass = BeamPass::new(problem, &evaluator, width, incumbent.cost().min(patience))?;
                pass.run(estimate)?.into_iter().for_each(|path| incumbent.offer(path, control));
                if pass.least_dropped().max(control.lower_bound()) >= incumbent.cost() {
                    return Ok(());
                }
            }
            Err(Stop::GaveUp("the beam finds nothing new; try a larger width".to_owned()))
        };
        let ending = start_estimate.map_or(Ok(()), &mut run);
        Ok(incumbent
            .conclude(ending, control)
            .with_detail("heuristic", evaluator.name.as_str())
            .with_detail("start_estimate", start_estimate))
    }
}
