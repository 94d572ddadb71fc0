//! `bae`: bidirectional A* with error (Sadhukhan, "Bidirectional heuristic search based on error estimate", 2013), with
//! the bound and the choice of side of Alcázar, Riddle and Barley ("A unifying view on individual bounds and heuristic
//! inaccuracies in bidirectional search", 2020).
//!
//! A node's g-value is known, so the error of the other side's estimate there is known too. With a consistent
//! heuristic that error never shrinks along a path, and so it can be added to its f-value.

use redcar::strategy::{Entry, OptionInfo, with_core};

use super::search::TwoWay;

pub(in crate::strategies) const BAE: Entry = Entry::new(
    "bae",
    "BAE*: bidirectional A*, in which each side adds the known error of the other's estimate.",
    |spec| with_core(spec, RULE),
)
.with_options(&[OptionInfo::CONSISTENT_HEURISTIC, OptionInfo::PDB_BITS]);

const RULE: TwoWay = TwoWay {
    priority: |g, [onward, back]| g + onward + g.saturating_sub(back),
    bound: |[forward, backward]| (forward + backward).div_ceil(2),
    is_ordered: false,
    looks_back: true,
};
