//! Certificates of optimality and of unsolvability, and their checker. It uses nothing but the puzzle, so it shares no
//! code with any search. `docs/certificates.md` has the format.

mod diagram;
mod drup;
mod formula;
mod question;
mod states;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use thiserror::Error;

pub use formula::PlainCnf;
pub use question::{Question, Span};

use super::{Metric, Move, verify};

/// The version of the format.
pub const VERSION: u32 = 1;
/// The most bytes that a certificate may have.
pub const MOST_BYTES: usize = 500_000_000;
/// The most states in a list, and the most clauses in a formula or a proof.
pub const MOST_ITEMS: usize = 10_000_000;
const LONGEST_LINE: usize = 1_000_000;

/// Both lines are comments to a DRAT checker.
const OPENING: &str = "c redcar certificate ";
const SEAL: &str = "c sha256 ";

/// Why a certificate was not accepted.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unproved {
    /// It is damaged, too large, for another puzzle, or no proof.
    #[error("{0}")]
    Flaw(String),
    /// The caller stopped the check.
    #[error("the check was stopped")]
    Stopped,
}

fn require(holds: bool, flaw: impl fmt::Display) -> Result<(), Unproved> {
    if holds { Ok(()) } else { Err(Unproved::Flaw(flaw.to_string())) }
}

/// Fails when the check must stop.
type Poll<'p> = &'p dyn Fn() -> Result<(), Unproved>;

/// What a certificate says of its puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Claim {
    /// No moves solve it.
    Unsolvable,
    /// These moves solve it, and no solution costs less.
    Optimal {
        /// What the cost counts.
        metric: Metric,
        /// The least cost.
        cost: u32,
        /// Each move's piece, as its [`Question`] numbers them, and its cells.
        moves: Vec<(usize, i32)>,
    },
}

/// How the lines after the header prove the claim.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProofMethod {
    /// They list states, each with its distance from the start.
    States,
    /// They refute the formula that a cheaper solution would satisfy.
    Refutation,
    /// No reachable state lies in all the spans of one of these lists. The lines refute that a step leads into one.
    Clauses(Vec<Vec<Span>>),
    /// They are the nodes of a decision diagram, whose variables say that a piece is at or before a position.
    Diagram(Vec<(usize, usize)>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CertificateHeader {
    schema: u32,
    claim: Claim,
    puzzle: Value,
    proof: ProofMethod,
}

/// A certificate's text. Each line of `body` ends with a line feed.
pub fn write(question: &Question, claim: Claim, proof: ProofMethod, mut body: String) -> String {
    let header = CertificateHeader { schema: VERSION, claim, puzzle: question.description(), proof };
    body.insert_str(0, &format!("{OPENING}{}\n", serde_json::json!(header)));
    sealed(body)
}

/// Whether a text is within the checker's limits of size.
pub fn fits(text: &str) -> bool {
    text.len() <= MOST_BYTES && text.lines().all(|line| line.len() <= LONGEST_LINE)
}

/// Adds the last line, which is the checksum of the others.
pub fn sealed(text: String) -> String {
    let checksum = checksum(&text);
    text + SEAL + &checksum + "\n"
}

fn checksum(text: &str) -> String {
    let hash = text.lines().fold(Sha256::new(), |hash, line| hash.chain_update(line).chain_update("\n"));
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A certificate that is whole and is about a certain question, but has yet to be [checked](Self::check).
pub struct Certificate<'c> {
    question: &'c Question,
    header: CertificateHeader,
    body: &'c str,
}

impl<'c> Certificate<'c> {
    /// Reads its header and its checksum.
    pub fn open(question: &'c Question, text: &'c str) -> Result<Self, Unproved> {
        require(
            fits(text),
            format_args!("it has over {MOST_BYTES} bytes, or a line of over {LONGEST_LINE}"),
        )?;
        require(text.starts_with(OPENING), "it is not a redcar certificate")?;
        let (content, seal) = text.rsplit_once(SEAL).unwrap_or_default();
        require(seal.trim_end() == checksum(content), "it is damaged or cut short: its checksum is wrong")?;
        let (line, body) = content[OPENING.len()..].split_once('\n').unwrap_or_default();
        let malformed = |error| Unproved::Flaw(format!("line 1: {error}"));
        let header: Value = serde_json::from_str(line).map_err(malformed)?;
        let schema = &header["schema"];
        require(*schema == VERSION, format_args!("it has schema {schema}, and this redcar reads {VERSION}"))?;
        let header: CertificateHeader = serde_json::from_value(header).map_err(malformed)?;
        require(header.puzzle == question.description(), "it is for another puzzle or goal")?;
        Ok(Self { question, header, body })
    }

    /// What it says.
    pub fn claim(&self) -> &Claim {
        &self.header.claim
    }

    /// The formula that it refutes, if it is that kind of proof.
    pub fn formula(&self) -> Result<Option<PlainCnf>, Unproved> {
        match (&self.header.proof, self.claim()) {
            (ProofMethod::Refutation, &Claim::Optimal { metric, cost, .. }) => {
                PlainCnf::cheaper_solution(self.question, metric, cost).map(Some)
            }
            (ProofMethod::Clauses(cubes), Claim::Unsolvable) => {
                PlainCnf::breach(self.question, cubes).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Whether it proves its claim. It asks `may_go_on` many times a second.
    pub fn check(&self, may_go_on: impl Fn() -> bool) -> Result<(), Unproved> {
        let poll: Poll<'_> = &|| if may_go_on() { Ok(()) } else { Err(Unproved::Stopped) };
        let (question, lines) = (self.question, number_lines(self.body, poll));
        if let Claim::Optimal { metric, cost, moves } = self.claim() {
            let moves: Vec<Move> = moves.iter().map(|&(piece, cells)| Move { piece, cells }).collect();
            let end =
                verify::play(question.puzzle(), &moves).map_err(|fault| Unproved::Flaw(fault.to_string()))?;
            require(question.is_goal(&end), "its moves do not solve the puzzle")?;
            require(metric.cost(&moves) == *cost, format_args!("its moves do not cost {cost} {metric}"))?;
        }
        match (self.formula()?, &self.header.proof, self.claim()) {
            (Some(formula), ..) => drup::check(formula, lines),
            (_, ProofMethod::States, claim) => states::check(question, claim, lines, poll),
            (_, ProofMethod::Diagram(variables), Claim::Unsolvable) => {
                diagram::check(question, variables, lines, poll)
            }
            _ => require(false, "that kind of proof cannot show its claim"),
        }
    }
}

/// A line of whole numbers.
struct NumberLine {
    number: usize,
    /// Whether it starts with `d`.
    is_deletion: bool,
    values: Vec<i32>,
}

fn number_lines<'t>(
    body: &'t str,
    poll: Poll<'t>,
) -> impl Iterator<Item = Result<NumberLine, Unproved>> + 't {
    body.lines().zip(2..).map(move |(line, number)| {
        poll()?;
        let words = line.strip_prefix("d ").unwrap_or(line).split_ascii_whitespace();
        let values = words.map(str::parse).collect::<Result<_, _>>();
        let values =
            values.map_err(|_| Unproved::Flaw(format!("line {number} is not a list of whole numbers")))?;
        Ok(NumberLine { number, is_deletion: line.starts_with('d'), values })
    })
}
