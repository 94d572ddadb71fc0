//! Makes the certificate for a proved answer. Each kind suits other boards, so they are tried by turns with a growing
//! effort. The proof is found anew, and so owes nothing to the strategy that gave the answer.

use std::fmt::Write;

use foldhash::HashSet;
use rustsat::types::Lit;

use crate::engine::logic::order_encoding::{OrderEncoding, variable_of};
use crate::engine::logic::prover::Prover;
use crate::engine::logic::sat::{Clauses, Sat, SatAnswer};
use crate::engine::problem::is_ruled_out;
use crate::engine::search::{Control, Stop, Task, Verdict};
use crate::engine::space::{Reach, Space, SpaceJob, with_space};
use crate::puzzle::Move;
use crate::puzzle::certificate::{
    self, Claim, MOST_BYTES, MOST_ITEMS, PlainCnf, ProofMethod, Question, Span,
};
use crate::strategies::pdr::{Cube, PdrSearch};
use crate::strategies::symbolic::Chaining;

/// The states that the first list may have. Each round allows `GROWTH` times as much.
const FIRST_LIST: u64 = 100_000;
const GROWTH: u64 = 4;
/// Listing a state takes about this much of a prover's effort.
const STATE_EFFORT: u64 = 20;

/// A kind of certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProofKind {
    /// A list of states, for either claim.
    States,
    /// That a formula for a cheaper solution has no model.
    Refutation,
    /// An invariant in clauses, for an unsolvable task.
    Clauses,
    /// The reachable set as a decision diagram, for an unsolvable task.
    Diagram,
}

type Proof = (ProofMethod, String);
/// Works for about the given effort. It is not called again after an error.
type ProofSearch<'a> = Box<dyn FnMut(u64) -> Result<Option<Proof>, Stop> + 'a>;

/// The certificate that `solution` is optimal or, without one, that the task is unsolvable.
pub(super) fn certify(
    task: &Task<'_>,
    solution: Option<&[Move]>,
    kinds: &[ProofKind],
    control: &Control<'_>,
) -> Result<String, Stop> {
    let (question, metric) = (&Question::new(task.puzzle()), task.metric());
    let cost = solution.map(|moves| metric.cost(moves));
    let search = |kind: &ProofKind| -> Option<ProofSearch<'_>> {
        match (kind, cost) {
            (ProofKind::States, _) => Some(Box::new(move |effort| {
                let job = StateList { question, control, cost, most: (effort / STATE_EFFORT) as usize };
                with_space(task.puzzle(), metric, task.least_tier(), job)
            })),
            (ProofKind::Refutation, Some(cost)) => Some(refutation(question, task, cost, control)),
            (ProofKind::Clauses, None) => Some(clauses(question, task, control)),
            (ProofKind::Diagram, None) => Some(diagram(question, task, control)),
            _ => None,
        }
    };
    let mut searches: Vec<_> = kinds.iter().filter_map(search).collect();
    let claim = solution.zip(cost).map_or(Claim::Unsolvable, |(moves, cost)| {
        let moves = moves.iter().map(|slide| (question.number_of(slide.piece), slide.cells)).collect();
        Claim::Optimal { metric, cost, moves }
    });

    let (mut effort, mut failure) = (FIRST_LIST * STATE_EFFORT, too_large());
    while !searches.is_empty() {
        for mut search in std::mem::take(&mut searches) {
            match search(effort) {
                Ok(Some((proof, body))) => {
                    let text = certificate::write(question, claim.clone(), proof, body);
                    if certificate::fits(&text) {
                        return Ok(text);
                    }
                }
                Ok(None) => searches.push(search),
                Err(stop @ (Stop::Memory | Stop::GaveUp(_))) => failure = stop,
                Err(stop) => return Err(stop),
            }
        }
        effort = effort.saturating_mul(GROWTH);
    }
    Err(failure)
}

fn too_large() -> Stop {
    Stop::GaveUp("the certificate would be too large to check".to_owned())
}

fn contradiction() -> Stop {
    Stop::WrongSolution("the search for a certificate contradicts it".to_owned())
}

/// The states that are nearer than `cost - 1`, or all of them, if they are at most `most`.
struct StateList<'a> {
    question: &'a Question,
    control: &'a Control<'a>,
    cost: Option<u32>,
    most: usize,
}

impl SpaceJob for StateList<'_> {
    type Output = Result<Option<Proof>, Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output {
        let Self { question, control, cost, most } = self;
        let mut order: Vec<usize> = (0..space.pieces()).collect();
        order.sort_by_key(|&piece| question.number_of(piece));
        let mut layer = vec![space.start()];
        let (mut seen, mut text, mut lease) =
            (HashSet::from_iter([space.start().key]), String::new(), control.lease(0)?);
        let depths = cost.map_or(u32::MAX, |cost| cost.saturating_sub(1));
        for depth in 0..depths {
            for state in std::mem::take(&mut layer) {
                control.check()?;
                lease.hold(
                    text.capacity()
                        + 3 * seen.capacity() * size_of_val(&space.start().key)
                        + 3 * size_of_val(&layer[..]),
                )?;
                if seen.len() > MOST_ITEMS || text.len() > MOST_BYTES {
                    return Err(too_large());
                } else if seen.len() > most {
                    return Ok(None);
                }
                let positions = space.positions(&state.board);
                let _ = write!(text, "{depth}");
                order.iter().for_each(|&piece| _ = write!(text, " {}", positions[piece]));
                text.push('\n');
                if depth + 1 < depths {
                    layer.extend(
                        space
                            .slides(state.board)
                            .map(|slide| space.after(&state, slide))
                            .filter(|next| seen.insert(next.key)),
                    );
                }
            }
            if layer.is_empty() {
                break;
            }
        }
        Ok(Some((ProofMethod::States, text)))
    }
}

/// A SAT solver at work on one of the checker's formulas.
struct Refuter<'a>(Sat<'a>);

impl<'a> Refuter<'a> {
    fn new(formula: Result<PlainCnf, certificate::Unproved>, control: &'a Control<'a>) -> Result<Self, Stop> {
        let (formula, mut sat) = (formula.map_err(|_| too_large())?, Sat::new(control, 0)?);
        sat.proof();
        (1..formula.variables).for_each(|_| _ = sat.fresh());
        for clause in formula.clauses {
            sat.push(clause.into_iter().map(|literal| Lit::new(literal.unsigned_abs() - 1, literal < 0)))?;
        }
        Ok(Self(sat))
    }

    fn advance(&mut self, effort: u64) -> Result<Option<String>, Stop> {
        const SLICE_CONFLICTS: u64 = 5000;
        let end = self.0.effort().saturating_add(effort);
        while self.0.effort() < end {
            match self.0.solve(&[], SLICE_CONFLICTS)? {
                SatAnswer::Core(_) => return Ok(Some(std::mem::take(self.0.proof()) + "0\n")),
                SatAnswer::Model => return Err(contradiction()),
                SatAnswer::Unknown if self.0.proof().len() > MOST_BYTES => return Err(too_large()),
                SatAnswer::Unknown => {}
            }
        }
        Ok(None)
    }
}

/// Makes what a search needs when it is first called, so that small boards never pay for it.
fn lazily<'a, T: 'a>(
    begin: impl Fn() -> Result<T, Stop> + 'a,
    advance: impl Fn(&mut T, u64) -> Result<Option<Proof>, Stop> + 'a,
) -> ProofSearch<'a> {
    let mut begun = None;
    Box::new(move |effort| {
        let search = begun.take().map_or_else(&begin, Ok)?;
        advance(begun.insert(search), effort)
    })
}

fn refutation<'a>(
    question: &'a Question,
    task: &Task<'_>,
    cost: u32,
    control: &'a Control<'a>,
) -> ProofSearch<'a> {
    let metric = task.metric();
    lazily(
        move || Refuter::new(PlainCnf::cheaper_solution(question, metric, cost), control),
        |refuter, effort| Ok(refuter.advance(effort)?.map(|proof| (ProofMethod::Refutation, proof))),
    )
}

fn is_unsolvable(prover: &mut impl Prover, effort: u64) -> Result<bool, Stop> {
    prover.advance(effort)?.map_or(Ok(false), |verdict| {
        (verdict == Verdict::Unsolvable).then_some(true).ok_or_else(contradiction)
    })
}

fn clauses<'a>(question: &'a Question, task: &'a Task<'a>, control: &'a Control<'a>) -> ProofSearch<'a> {
    let prove = move |encoding: &OrderEncoding<'_>, cubes: Vec<&Cube>| {
        let cubes = excluded(question, encoding, cubes);
        let proof = Refuter::new(PlainCnf::breach(question, &cubes), control)?.advance(u64::MAX)?;
        Ok(proof.map(|proof| (ProofMethod::Clauses(cubes), proof)))
    };
    if is_ruled_out(task, &Reach::of(task.puzzle())) {
        return Box::new(move |_| prove(&OrderEncoding::of(task)?, Vec::new()));
    }
    lazily(
        || PdrSearch::new(task, control),
        move |search, effort| match is_unsolvable(search, effort)? {
            true => prove(search.invariant().0, search.invariant().1.collect()),
            false => Ok(None),
        },
    )
}

/// The cubes as spans. The checker knows nothing of ranges, so what lies beyond each is a cube too.
fn excluded(question: &Question, encoding: &OrderEncoding<'_>, cubes: Vec<&Cube>) -> Vec<Vec<Span>> {
    let puzzle = encoding.task.puzzle();
    let whole = |index: usize| {
        let piece = &puzzle.pieces()[index];
        Span(question.number_of(index), 0, (puzzle.line_length(piece.axis) - piece.length) as i32)
    };
    let beyond = encoding.ranges.iter().enumerate().flat_map(|(piece, range)| {
        let Span(number, _, last) = whole(piece);
        [Span(number, 0, range.start() - 1), Span(number, range.end() + 1, last)]
    });
    let spans = |cube: &Cube| {
        let mut spans = std::collections::BTreeMap::new();
        for &literal in cube {
            let variable = &encoding.variables[variable_of(literal)];
            let Span(_, least, most) =
                spans.entry(question.number_of(variable.piece)).or_insert(whole(variable.piece));
            if literal.is_pos() { *most = variable.position } else { *least = variable.position + 1 }
        }
        spans.into_values().collect()
    };
    beyond
        .filter(|span| span.1 <= span.2)
        .map(|span| vec![span])
        .chain(cubes.into_iter().map(spans))
        .collect()
}

fn diagram<'a>(question: &'a Question, task: &'a Task<'a>, control: &'a Control<'a>) -> ProofSearch<'a> {
    lazily(
        || Chaining::new(task, control),
        |chaining, effort| {
            Ok(is_unsolvable(chaining, effort)?.then(|| {
                let (encoding, nodes) = chaining.invariant();
                let variables = encoding
                    .variables
                    .iter()
                    .map(|variable| (question.number_of(variable.piece), variable.position as usize));
                (ProofMethod::Diagram(variables.collect()), nodes)
            }))
        },
    )
}
