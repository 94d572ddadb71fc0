//! `mm`: bidirectional search that meets in the middle (Holte, Felner, Sharon, Sturtevant and Chen, "MM: A
//! bidirectional search algorithm that is guaranteed to meet in the middle", 2017), with their ε of 1.

use super::two_way::{TwoWay, TwoWayRule};
use crate::engine::contract::evaluator::{HeuristicChoice, PDB_BITS};
use crate::engine::contract::option::{Demand, OptionInfo};
use crate::engine::contract::problem::packed;
use crate::engine::contract::spec::Entry;

pub(super) const MM: Entry = Entry {
    name: "mm",
    summary: "Bidirectional heuristic search in which neither side goes past the middle.",
    options: &[OptionInfo::heuristic(Demand::TowardGoal), PDB_BITS],
    optimal: true,
    build: |spec| packed(TwoWay { rule: RULE, heuristic: HeuristicChoice::of(spec).consistent() }),
};

const RULE: TwoWayRule = TwoWayRule {
    priority: |depth, [onward, _]| (depth + onward).max(2 * depth + 1),
    bound: |[forward, backward]| forward.min(backward),
    is_ordered: true,
    looks_back: false,
};
