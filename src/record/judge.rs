//! The one judge of claims: it finds the wrong answers to a puzzle, and says whose they are.
//!
//! A solution that replays beats any claim that there is none so cheap. A built-in strategy's bound beats a cost
//! that comes without such a solution. Two other claims that conflict are both wrong, since nothing decides.

use super::words::counted;
use super::{Record, Status};
use crate::puzzle::{Metric, Move, Puzzle, verify};

/// The bound of a claim that there is no solution.
const ENDLESS: u32 = u32::MAX;

/// What one run says about a puzzle's optimal cost. The default says nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Claim {
    /// There is a solution of this cost.
    pub(crate) cost: Option<u32>,
    /// No solution costs less.
    bound: u32,
    /// Whether `cost` comes with moves that replay.
    pub(crate) is_replayed: bool,
    /// Whether it is another program's word, and so no proof.
    is_external: bool,
}

impl Claim {
    /// The caller must have [replayed](replay) any moves.
    pub(crate) fn of(record: &Record) -> Self {
        let bound = match (record.status, record.cost) {
            (Status::Unsolvable, _) => ENDLESS,
            (_, Some(cost)) if record.optimal => cost,
            _ => record.lower_bound.unwrap_or(0),
        };
        Self { cost: record.cost, bound, is_replayed: record.moves.is_some(), is_external: record.external }
    }

    pub(crate) fn lower_bound(self) -> Option<u32> {
        Some(self.bound).filter(|&bound| bound != ENDLESS)
    }

    pub(crate) fn optimum(self) -> Option<u32> {
        self.cost.filter(|&cost| cost == self.bound)
    }

    /// Whether it says more than a replay shows.
    pub(crate) fn needs_evidence(self) -> bool {
        self.is_external && (self.bound > 0 || (self.cost.is_some() && !self.is_replayed))
    }

    pub(crate) fn is_confirmed_by(self, proof: Self) -> bool {
        self.bound <= proof.bound
    }

    fn words(self, metric: Metric) -> String {
        match self.cost.map(|cost| in_units(cost, metric)) {
            None if self.bound == ENDLESS => "there is no solution".into(),
            None => format!("it takes at least {}", in_units(self.bound, metric)),
            Some(cost) if self.optimum().is_some() => format!("the optimum is {cost}"),
            Some(cost) if self.bound == 0 => format!("there is a solution of {cost}"),
            Some(cost) => format!("the optimum is from {} to {cost}", self.bound),
        }
    }
}

fn in_units(cost: u32, metric: Metric) -> String {
    counted(cost.into(), metric.to_string().trim_end_matches('s'))
}

/// The record's moves, if it has any. The error says why they are not a solution of the cost that it states.
pub(crate) fn replay(record: &Record, puzzle: &Puzzle) -> Result<Option<Vec<Move>>, String> {
    let Some(written) = &record.moves else { return Ok(None) };
    let moves = written.on(puzzle).ok_or("one of its moves names no piece of this puzzle, or no distance")?;
    verify::replay(puzzle, &moves).map_err(|error| error.to_string())?;
    match record.metric.cost(&moves) {
        cost if record.cost == Some(cost) => Ok(Some(moves)),
        cost => Err(format!("its moves cost {cost}, which is not what it says")),
    }
}

/// Why each wrong answer is wrong, in words.
#[derive(Default)]
pub(crate) struct Ruling {
    /// By the index of the claim.
    pub(crate) wrong: Vec<(usize, String)>,
    /// Of the input's own answer.
    pub(crate) input: Option<String>,
}

/// Checks the claims about one puzzle against each other, and against the optimum that its input `expected`.
pub(crate) fn judge(
    claims: &[Claim],
    expected: Option<u32>,
    metric: Metric,
    name: &dyn Fn(usize) -> String,
) -> Ruling {
    let mut trial =
        Trial { claims, metric, standing: (0..claims.len()).collect(), ruling: Ruling::default() };
    let replayed = claims.iter().zip(0..).filter(|(claim, _)| claim.is_replayed);
    let shown = replayed.filter_map(|(claim, index)| Some((claim.cost?, index))).min();
    let solution_below = |bound: u32| {
        let (cost, finder) = shown.filter(|&(cost, _)| cost < bound)?;
        Some(format!("{} has a solution of {} that replays", name(finder), in_units(cost, metric)))
    };
    trial.ruling.input =
        expected.and_then(|cost| Some(format!("it says {cost}, but {}", solution_below(cost)?)));
    if let Some(expected) = expected.filter(|_| trial.ruling.input.is_none()) {
        let allows = |claim: Claim| (claim.bound..=claim.cost.unwrap_or(ENDLESS)).contains(&expected);
        trial.convict(|claim| (!allows(claim)).then(|| format!("the input says {expected}")));
    }
    trial.convict(|claim| solution_below(claim.bound));

    let is_below = |claim: Claim, witness: usize| claim.cost.is_some_and(|cost| cost < claims[witness].bound);
    let provers = trial.standing.iter().copied().filter(|&index| !claims[index].is_external);
    if let Some(prover) = provers.max_by_key(|&index| claims[index].bound) {
        let proof = || match claims[prover].lower_bound() {
            Some(bound) => {
                format!("{} proves that it takes at least {}", name(prover), in_units(bound, metric))
            }
            None => format!("{} proves that there is none", name(prover)),
        };
        trial.convict(|claim| is_below(claim, prover).then(proof));
    }

    let standing = || trial.standing.iter().copied();
    let lowest = standing().filter(|&index| claims[index].cost.is_some()).min_by_key(|&it| claims[it].cost);
    if let Some((lowest, highest)) = lowest.zip(standing().max_by_key(|&index| claims[index].bound)) {
        let says = |other: usize| format!("{} says {}", name(other), claims[other].words(metric));
        trial.convict(|claim| is_below(claim, highest).then(|| says(highest)));
        trial.convict(|claim| (Some(claim.bound) > claims[lowest].cost).then(|| says(lowest)));
    }
    trial.ruling
}

struct Trial<'a> {
    claims: &'a [Claim],
    metric: Metric,
    /// The claims that are not yet found wrong.
    standing: Vec<usize>,
    ruling: Ruling,
}

impl Trial<'_> {
    fn convict(&mut self, objection: impl Fn(Claim) -> Option<String>) {
        self.standing.retain(|&index| {
            let claim = self.claims[index];
            let Some(objection) = objection(claim) else { return true };
            self.ruling.wrong.push((index, format!("it says {}, but {objection}", claim.words(self.metric))));
            false
        });
    }
}
