//! `mm`: bidirectional search that meets in the middle (Holte, Felner, Sharon, Sturtevant and Chen, "MM: A
//! bidirectional search algorithm that is guaranteed to meet in the middle", 2017), with their ε of 1.

use redcar::strategy::{Entry, OptionInfo, with_core};

use super::search::TwoWay;

pub(in crate::strategies) const MM: Entry =
    Entry::new("mm", "Bidirectional heuristic search in which neither side goes past the middle.", |spec| {
        with_core(spec, RULE)
    })
    .with_options(&[OptionInfo::TWO_WAY_HEURISTIC, OptionInfo::PDB_BITS]);

const RULE: TwoWay = TwoWay {
    priority: |g, [onward, _]| (g + onward).max(2 * g + 1),
    bound: |[forward, backward]| forward.min(backward),
    is_ordered: true,
    looks_back: false,
};
