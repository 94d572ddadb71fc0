//! What a run does with each puzzle.

use super::certificates::CertificateFolder;
use super::encoding::Encoding;
use super::facts::{self, Facts};
use crate::dataset::BestMoves;
use crate::engine::contract::Spec;
use crate::engine::search::Strategy;
use crate::format::solution::Solution;
use crate::puzzle::verify::board_after;
use crate::puzzle::{Metric, Puzzle};
use crate::record::{Record, RunSettings};
use crate::solver::Solver;
use crate::universe::{Analysis, NamedHeuristics};

/// Writes a valid puzzle's result in a form of the caller's own.
pub type Render = Box<dyn Fn(&Record, &Facts, &Puzzle) -> String + Send + Sync>;

/// What is found out about each puzzle.
pub enum Method {
    Search(Spec),
    Analysis(NamedHeuristics),
    /// The number of states, by a strategy that [can count](Strategy::counting).
    Count(Spec),
    /// Every move that starts an optimal solution, `after` some moves have been played.
    Hint {
        strategy: Spec,
        after: Option<String>,
    },
}

impl Method {
    pub fn command(&self) -> &'static str {
        match self {
            Self::Search(_) => "solve",
            Self::Analysis(_) | Self::Count(_) => "analyze",
            Self::Hint { .. } => "hint",
        }
    }

    pub fn build(&self) -> Box<dyn Strategy> {
        match self {
            Self::Search(spec) => spec.build(),
            Self::Count(spec) => spec.build().counting().expect("the strategy can count"),
            Self::Analysis(heuristics) => Box::new(Analysis::with_heuristics(heuristics.clone())),
            Self::Hint { strategy, .. } => Box::new(BestMoves(strategy.build())),
        }
    }

    /// A record with no puzzle and no result.
    pub fn blank_record(&self, metric: Metric) -> Record {
        match self {
            Self::Search(spec) | Self::Hint { strategy: spec, .. } => Record::blank_for(spec, metric, 1),
            Self::Analysis(heuristics) => {
                // They are part of the run's settings, as a strategy's options are.
                let names =
                    heuristics.names().map(|name| name.replace(':', " ")).collect::<Vec<_>>().join(",");
                let option = if names.is_empty() { "" } else { ":heuristics=" };
                Record::blank(format!("analyze{option}{names}"), metric, 1)
            }
            Self::Count(spec) => {
                Record { strategy: format!("count {spec}"), ..Record::blank_for(spec, metric, 1) }
            }
        }
    }

    /// The [`Facts`] that it finds beside each record.
    pub(super) fn fact_names(&self) -> &'static [&'static str] {
        match self {
            Self::Search(_) => &[],
            Self::Analysis(heuristics) if heuristics.names().next().is_some() => facts::WITH_HEURISTICS,
            Self::Analysis(_) => facts::OF_ANALYSIS,
            Self::Count(_) => facts::OF_COUNT,
            Self::Hint { .. } => &[BestMoves::DETAIL],
        }
    }

    /// Whether a search that ran out of memory was breadth-first, with its states in a hash table.
    pub(super) fn has_smaller_stores(&self, record: &Record) -> bool {
        let (Self::Search(spec) | Self::Count(spec)) = self else { return false };
        record.layers.is_some()
            && !spec.options().any(|option| matches!(option, ("store", "compact" | "disk")))
    }
}

pub struct CorpusConfig {
    pub solver: Solver,
    /// What `solver` was built from.
    pub method: Method,
    /// What all records have in common.
    pub blank: Record,
    /// Those of `blank`, and whether there are certificates.
    pub settings: RunSettings,
    /// It takes the place of each puzzle's own goal.
    pub goal: Option<Puzzle>,
    pub certificates: Option<CertificateFolder>,
    pub encoding: Encoding,
    /// It takes the place of the encoding, for a single puzzle.
    pub render: Option<Render>,
    /// Whether anyone looks at the running searches.
    pub watched: bool,
}

impl CorpusConfig {
    /// The puzzle that is searched for a board of the input, if the options make it another. An error says why it
    /// cannot be made.
    pub(super) fn changed(&self, board: &Puzzle) -> Result<Option<Puzzle>, String> {
        let toward_goal =
            self.goal.as_ref().map(|goal| board.with_goal(goal).map_err(|error| error.to_string()));
        let toward_goal = toward_goal.transpose()?;
        let Method::Hint { after: Some(after), .. } = &self.method else { return Ok(toward_goal) };
        let puzzle = toward_goal.as_ref().unwrap_or(board);
        let moves = Solution::of_text(after).opening(puzzle);
        let moves = moves.map_err(|fault| format!("--after: {}", fault.error.cause()))?;
        board_after(puzzle, &moves).map(Some).map_err(|fault| fault.to_string())
    }
}
