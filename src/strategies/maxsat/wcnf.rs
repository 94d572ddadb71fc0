//! The formula as a file, for other solvers.

use std::io::{self, BufWriter, Write};

use rustsat::types::Lit;

use super::formula::Formula;
use super::horizon::Travel;
use crate::engine::logic::sat::{Clauses, FALSE, TRUE};
use crate::engine::search::Task;
use crate::puzzle::{Metric, Puzzle};

/// About 300 MB of text.
const MOST_CLAUSES: u64 = 10_000_000;
const LONGEST_HORIZON: u32 = super::LONGEST_HORIZON as u32;

/// Writes the `maxsat` strategy's formula, in the WCNF format of the MaxSAT Evaluations since 2022.
///
/// In one *turn* any pieces of one axis slide, and the axes alternate. The formula's optimum is the optimal cost
/// of a solution of at most `horizon` turns, and it has no model if there is none. A solution has no more turns
/// than moves, so an optimum of at most `horizon + 1` is the puzzle's optimal cost.
///
/// # Errors
/// [`InvalidInput`](io::ErrorKind::InvalidInput), with nothing written, if `horizon` is above 10,000 or the
/// formula has more than ten million clauses; and any error from `out`.
///
/// ```
/// use redcar::{Metric, format, strategy};
///
/// let puzzle = format::parse("...B/AA.B/..../....")?;
/// let mut file = Vec::new();
/// strategy::write_wcnf(&puzzle, Metric::Moves, 4, &mut file)?;
/// assert!(String::from_utf8(file)?.lines().any(|line| line.starts_with("h ")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_wcnf(puzzle: &Puzzle, metric: Metric, horizon: u32, out: impl Write) -> io::Result<()> {
    let task = Task::new(puzzle, metric);
    if horizon > LONGEST_HORIZON {
        return Err(too_long(horizon));
    }
    let mut rehearsal = WcnfWriter { out: None, horizon, variables: 1, clauses: 0 };
    rehearsal.fill(&task)?;

    let (mut out, proves) = (BufWriter::new(out), Travel::of(&task).least_cost_beyond(horizon));
    writeln!(out, "c Rush Hour: the fewest {metric} in at most {horizon} turns, each along one axis.")?;
    writeln!(out, "c An optimum of {proves} or less is the least cost of any solution.")?;
    writeln!(out, "c {} variables, {} clauses.", rehearsal.variables, rehearsal.clauses)?;
    WcnfWriter { out: Some(&mut out), horizon, variables: 1, clauses: 0 }.fill(&task)?;
    out.flush()
}

fn too_long(horizon: u32) -> io::Error {
    let message = format!(
        "a horizon of {horizon} is too long: the limits are {LONGEST_HORIZON} turns and {MOST_CLAUSES} clauses"
    );
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

struct WcnfWriter<'w> {
    /// `None` to count only.
    out: Option<&'w mut dyn Write>,
    horizon: u32,
    variables: u32,
    clauses: u64,
}

impl WcnfWriter<'_> {
    fn fill(&mut self, task: &Task<'_>) -> io::Result<()> {
        self.push([TRUE].into_iter())?;
        for mut counter in Formula::encode(task, self.horizon, self)?.counters(task.metric(), self)? {
            while let Some(spent) = counter.one_more(self)? {
                self.line("1", [!spent].into_iter())?;
            }
        }
        Ok(())
    }

    fn line(&mut self, weight: &str, mut clause: impl Iterator<Item = Lit>) -> io::Result<()> {
        self.clauses += 1;
        if self.clauses > MOST_CLAUSES {
            return Err(too_long(self.horizon));
        }
        let Some(out) = &mut self.out else { return Ok(()) };
        // Some readers reject an empty clause.
        write!(out, "{weight} {}", clause.next().unwrap_or(FALSE).to_ipasir())?;
        clause.try_for_each(|literal| write!(out, " {}", literal.to_ipasir()))?;
        writeln!(out, " 0")
    }
}

impl Clauses for WcnfWriter<'_> {
    type Error = io::Error;

    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }

    fn push(&mut self, clause: impl Iterator<Item = Lit>) -> io::Result<()> {
        self.line("h", clause)
    }
}
