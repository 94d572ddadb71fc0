//! `bfs` and `par-bfs`: breadth-first search from the start (Moore, "The shortest path through a maze", 1959), on one
//! thread, or level-synchronous on many (Agarwal, Petrini, Pasetto and Bader, "Scalable graph exploration on multicore
//! processors", 2010).

use redcar::search::{Outcome, Stop};
use redcar::strategy::{BreadthFirstOptions, Core, Entry, OptionInfo, Searcher, Spec, Storage, with_core};

pub(super) const BFS: Entry = Entry::new("bfs", "Breadth-first search on one thread.", |spec| {
    with_core(spec, Bfs(BreadthFirstOptions { split_from: None, ..options(spec) }))
})
.with_options(&[OptionInfo::PRUNE_IN_ORDER, LOOKAHEAD, OptionInfo::POSITIONS]);

pub(super) const PAR_BFS: Entry = Entry::new(
    "par-bfs",
    "Level-synchronous breadth-first search: workers split each layer and share a visited map.",
    |spec| with_core(spec, Bfs(options(spec))),
)
.with_options(&[STORE, OptionInfo::PRUNE, LOOKAHEAD, SPLIT, OptionInfo::POSITIONS]);

pub(super) const LOOKAHEAD: OptionInfo = OptionInfo::whole(
    "lookahead",
    "2",
    "How many moves the goal test looks ahead. That many last layers are never generated.",
    0..=2,
);

const STORE: OptionInfo = OptionInfo::choice(
    "store",
    "table",
    "The visited states: in the tuned table or the dashmap crate, or as sorted layers in memory or on disk.",
    &["table", "dashmap", "compact", "disk"],
);

pub(super) const SPLIT: OptionInfo = OptionInfo::whole(
    "split",
    "4096",
    "The narrowest layer that is split across workers. Narrower ones stay on one thread.",
    1..=u64::MAX,
);

/// What the options `store`, `split` and `lookahead` say.
pub(super) fn options(spec: &Spec) -> BreadthFirstOptions {
    let storage = match spec.text(&STORE) {
        "dashmap" => Storage::DashMap,
        "compact" => Storage::Compact,
        "disk" => Storage::Disk,
        _ => Storage::Table,
    };
    BreadthFirstOptions { storage, split_from: Some(spec.number(&SPLIT)), lookahead: spec.number(&LOOKAHEAD) }
}

struct Bfs(BreadthFirstOptions);

impl Searcher for Bfs {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let mut search = core.breadth_first(self.0, core.control())?;
        let ending = search.run();
        Ok(search.conclude(ending))
    }

    fn count<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        Ok(core.breadth_first(self.0, core.control())?.exhaust())
    }

    fn can_count(&self) -> bool {
        true
    }

    fn has_layers(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        self.0.split_from.is_some()
    }
}
