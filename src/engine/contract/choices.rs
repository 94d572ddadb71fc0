//! The options that many strategies share, and what they choose.

use std::sync::Arc;

use super::option::{Condition, Demand, OptionInfo, Values};
use super::spec::Spec;
use crate::engine::best_first::{BestFirstOptions, Reopen, Tie};
use crate::engine::heuristic::{Guide, Heuristic, Pdb};
use crate::engine::layers::TRAIL_LENGTH;
use crate::engine::packed::Pruning;

/// [`with_core`](super::with_core) follows `heuristic`, `pdb-bits`, `prune` and `positions`, if a strategy lists them.
/// [`BestFirstOptions::of`] reads `tie`, `batch` and `reopen`.
impl OptionInfo {
    /// `heuristic`: any in the registry.
    pub const HEURISTIC: Self = Self::heuristic(Demand::Any);
    /// `heuristic`, for a search that needs estimates toward the start too. Here `auto` is `blockers`.
    pub const TWO_WAY_HEURISTIC: Self = Self::heuristic(Demand::TowardGoal);
    /// The same, for a search that needs them to be consistent.
    pub const CONSISTENT_HEURISTIC: Self = Self::heuristic(Demand::Consistent);

    /// `pdb-bits`: the size of the pattern databases.
    pub const PDB_BITS: Self = Self::whole_or_auto(
        "pdb-bits",
        "With heuristic=pdb: each database holds at most two to this power entries, of one byte each.",
        0..=30,
    )
    .only_with("heuristic", &["pdb"]);

    /// `prune`: which moves are skipped because they only reorder others.
    pub const PRUNE: Self = Self::choice(
        "prune",
        "on",
        "Skip a move that commutes with an earlier one and gives a duplicate. `trail` looks at two earlier moves, and \
         `last` at one. `on` picks the fastest sound rule.",
        &["on", "trail", "last", "off"],
    );
    /// `prune`, for a search that runs [`Core::breadth_first`](super::Core::breadth_first), and so can use sleep sets.
    pub const PRUNE_IN_ORDER: Self = Self::choice(
        "prune",
        "on",
        "Skip a move that commutes with an earlier one and gives a duplicate. `on` and `sleep` use sleep sets, `trail` \
         looks at two earlier moves, and `last` at one.",
        &["on", "sleep", "trail", "last", "off"],
    );
    /// `prune`, for a search that has [`REOPEN`](Self::REOPEN) too. It is off where states are not reopened.
    pub const PRUNE_IF_REOPENING: Self = Self {
        condition: Some(Condition { option: "reopen", values: &["on"], otherwise: Some("off") }),
        ..Self::PRUNE
    };

    /// `positions`: whether pieces stop only where an optimal solution may need them.
    pub const POSITIONS: Self = Self::choice(
        "positions",
        "all",
        "Where pieces may stop: anywhere, or only where an optimal solution may need them. `relevant` leaves fewer \
         states, and `layers` counts only those.",
        &["all", "relevant"],
    );

    /// `tie`: see [`Tie`].
    pub const TIE: Self = Self::choice(
        "tie",
        "low-h",
        "Which of the nodes with the same f-value goes first: that with the least or the greatest h, the oldest or the newest.",
        &["low-h", "high-h", "fifo", "lifo"],
    );
    /// `batch`: see [`BestFirstOptions::batch`].
    pub const BATCH: Self = Self::whole_or_auto(
        "batch",
        "The nodes that are expanded at once, and whose successors are evaluated in one call. 1 is the textbook's \
         search. With any number, prune=on prunes nothing. `auto` is the fastest, and evaluates an admissible \
         heuristic lazily.",
        1..=1 << 20,
    );
    /// `reopen`: see [`Reopen`].
    pub const REOPEN: Self = Self::choice(
        "reopen",
        "on",
        "Whether a closed state is expanded again when a shorter path to it is found. With `off`, no move is pruned.",
        &["on", "off"],
    );

    const fn heuristic(demand: Demand) -> Self {
        Self::new("heuristic", "auto", "The estimate that guides the search.", Values::Heuristic(demand))
    }
}

impl BestFirstOptions {
    /// What the options `tie`, `batch` and `reopen` say. One that the strategy does not list has its default.
    pub fn of(spec: &Spec) -> Self {
        let tie = match spec.text(&OptionInfo::TIE) {
            "high-h" => Tie::HighH,
            "fifo" => Tie::Fifo,
            "lifo" => Tie::Lifo,
            _ => Tie::LowH,
        };
        let reopen = if spec.text(&OptionInfo::REOPEN) == "off" { Reopen::Off } else { Reopen::On };
        Self { tie, batch: spec.number_unless_auto(&OptionInfo::BATCH), reopen }
    }
}

impl Pruning {
    pub(crate) fn of(spec: &Spec) -> Self {
        match spec.text(&OptionInfo::PRUNE) {
            "trail" => Self::Trail(TRAIL_LENGTH),
            "last" => Self::Trail(1),
            "off" => Self::Trail(0),
            _ => Self::On,
        }
    }
}

/// A heuristic as chosen, before there is a puzzle.
#[derive(Clone, Debug)]
pub(crate) enum HeuristicChoice {
    Auto,
    Zero,
    Blockers,
    Closure,
    Other(Arc<dyn Heuristic>),
}

impl HeuristicChoice {
    /// `None` if the strategy has no such option.
    pub(crate) fn of(spec: &Spec) -> Option<Self> {
        let demand = spec.demand()?;
        Some(match (&spec.own_heuristic, spec.text(&OptionInfo::HEURISTIC)) {
            (Some(own), _) => Self::Other(Arc::clone(own)),
            (None, "zero") => Self::Zero,
            (None, "closure") => Self::Closure,
            (None, "pdb") => {
                Self::Other(Arc::new(Pdb { bits: spec.number_unless_auto(&OptionInfo::PDB_BITS) }))
            }
            (None, "auto") if demand == Demand::Any => Self::Auto,
            (None, _) => Self::Blockers,
        })
    }

    pub(crate) fn takes_goal(&self) -> bool {
        !matches!(self, Self::Other(heuristic) if !heuristic.takes_goal())
    }

    pub(crate) fn guide(&self, is_small: bool) -> Guide<'_> {
        match self {
            Self::Zero => Guide::Zero,
            Self::Blockers => Guide::Blockers,
            // A small board's states are so cheap that a stronger bound costs more than it saves.
            Self::Auto if is_small => Guide::Blockers,
            Self::Auto | Self::Closure => Guide::Closure,
            Self::Other(heuristic) => Guide::Other(heuristic.as_ref()),
        }
    }
}
