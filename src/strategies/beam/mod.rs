//! `beam`: breadth-first search that keeps only the most promising states of each layer (Lowerre, "The
//! HARPY speech recognition system", 1976).
//!
//! Narrower beams go first (Zhang, "Complete anytime beam search", 1998). Each solution prunes the next beam, and one
//! that meets the lower bound ends the search.

mod novelty;
mod pass;

pub(super) use pass::BeamPass;

use redcar::search::{Histogram, Incumbent, Outcome, Stop};
use redcar::strategy::{Core, Entry, OptionInfo, Searcher, with_core};

pub(super) const BEAM: Entry = Entry::new("beam", "Beam search: a quick answer, seldom a proof.", |spec| {
    with_core(spec, Beam { width: spec.number(&WIDTH) })
})
.with_options(&[WIDTH, OptionInfo::HEURISTIC, OptionInfo::PDB_BITS])
.inexact();

const WIDTH: OptionInfo =
    OptionInfo::whole("width", "1000", "The most states kept at each depth.", 1..=u32::MAX as u64);

/// The narrower beams, as fractions of the width.
const FIRST_PASSES: [usize; 3] = [216, 36, 6];

struct Beam {
    width: usize,
}

impl Searcher for Beam {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let (control, estimate) = (core.control(), core.start_estimate());
        let (mut incumbent, mut f_layers) = (Incumbent::default(), Histogram::default());
        let mut run = || {
            let narrower = FIRST_PASSES.map(|fraction| self.width / fraction);
            for width in narrower.into_iter().filter(|&width| width > 1).chain([self.width]) {
                // A narrow beam that has lost its way is not worth following far.
                let patience = if width < self.width { 2 * estimate + 8 } else { u32::MAX };
                let mut pass = BeamPass::new(core, width, incumbent.cost().min(patience))?;
                let path = pass.run(estimate);
                f_layers.merge(&pass.f_layers);
                path?.into_iter().for_each(|path| incumbent.offer(path, control));
                if pass.least_dropped.max(control.lower_bound()) >= incumbent.cost() {
                    return Ok(());
                }
            }
            Err(Stop::GaveUp("the beam finds nothing new; try a larger width".to_owned()))
        };
        let ending = run();
        Ok(incumbent.conclude(ending, control).with_detail("f_layers", &f_layers))
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
