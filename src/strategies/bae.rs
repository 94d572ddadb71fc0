//! `bae`: bidirectional A* with error (Sadhukhan, "Bidirectional heuristic search based on error estimate", 2013), with
//! the bound and the choice of side of Alcázar, Riddle and Barley ("A unifying view on individual bounds and heuristic
//! inaccuracies in bidirectional search", 2020).
//!
//! A node's depth is known, so the error of the other side's estimate there is known too. With a consistent
//! heuristic that error never shrinks along a path, and so it can be added to the node's total.

use super::two_way::{TwoWay, TwoWayRule};
use crate::engine::contract::evaluator::{HeuristicChoice, PDB_BITS};
use crate::engine::contract::option::{Demand, OptionInfo};
use crate::engine::contract::problem::packed;
use crate::engine::contract::spec::Entry;

pub(super) const BAE: Entry = Entry {
    name: "bae",
    summary: "BAE*: bidirectional A*, in which each side adds the known error of the other's estimate.",
    options: &[OptionInfo::heuristic(Demand::Consistent), PDB_BITS],
    optimal: true,
    build: |spec| packed(TwoWay { rule: RULE, heuristic: HeuristicChoice::of(spec).consistent() }),
};

const RULE: TwoWayRule = TwoWayRule {
    priority: |depth, [onward, back]| depth + onward + depth.saturating_sub(back),
    bound: |[forward, backward]| (forward + backward).div_ceil(2),
    is_ordered: false,
    looks_back: true,
};
