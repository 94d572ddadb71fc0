//! The formula as a file, for other solvers.

use std::io::{self, BufWriter, Write};

use rustsat::types::Lit;

use super::clauses::{Clauses, FALSE, TRUE};
use super::formula::Formula;
use super::horizon::Travel;
use crate::engine::search::{Stop, Task};
use crate::puzzle::{Metric, Puzzle};

/// About 300 MB of text.
const MOST_CLAUSES: u64 = 10_000_000;
const LONGEST_HORIZON: u32 = super::LONGEST_HORIZON as u32;

/// Writes the `maxsat` strategy's formula, in the WCNF format of the MaxSAT Evaluations since 2022.
///
/// In one *turn* any pieces of one axis slide, and the axes alternate. The formula's optimum is the least cost
/// of a solution of at most `horizon` turns, and it has no model if there is none. A solution has no more turns
/// than moves, so an optimum of at most `horizon + 1` is the puzzle's least cost.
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
    let mut rehearsal = File::<io::Sink>::new(None);
    if horizon > LONGEST_HORIZON || rehearsal.fill(&task, horizon).is_err() {
        let message = format!(
            "a horizon of {horizon} is too long: the limits are {LONGEST_HORIZON} turns and {MOST_CLAUSES} clauses"
        );
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }

    let (mut out, proves) = (BufWriter::new(out), Travel::of(&task).least_cost_beyond(horizon));
    writeln!(out, "c Rush Hour: the fewest {metric} in at most {horizon} turns, each along one axis.")?;
    writeln!(out, "c An optimum of {proves} or less is the least cost of any solution.")?;
    writeln!(out, "c {} variables, {} clauses.", rehearsal.variables, rehearsal.clauses)?;
    let mut file = File::new(Some(&mut out));
    file.fill(&task, horizon).map_err(|stop| file.error.unwrap_or_else(|| io::Error::other(stop)))?;
    out.flush()
}

struct File<W> {
    /// `None` to count only.
    out: Option<W>,
    variables: u32,
    clauses: u64,
    error: Option<io::Error>,
}

impl<W: Write> File<W> {
    fn new(out: Option<W>) -> Self {
        Self { out, variables: 1, clauses: 0, error: None }
    }

    fn fill(&mut self, task: &Task<'_>, horizon: u32) -> Result<(), Stop> {
        self.push([TRUE].into_iter())?;
        for mut tally in Formula::encode(task, horizon, self)?.tallies(task.metric(), self)? {
            while let Some(spent) = tally.one_more(self)? {
                self.line("1", [!spent].into_iter())?;
            }
        }
        Ok(())
    }

    fn line(&mut self, weight: &str, mut clause: impl Iterator<Item = Lit>) -> Result<(), Stop> {
        self.clauses += 1;
        if let Some(out) = &mut self.out {
            // Some readers reject an empty clause.
            let first = clause.next().unwrap_or(FALSE).to_ipasir();
            self.error = write!(out, "{weight} {first}")
                .and_then(|()| clause.try_for_each(|literal| write!(out, " {}", literal.to_ipasir())))
                .and_then(|()| writeln!(out, " 0"))
                .err();
        }
        if self.clauses > MOST_CLAUSES || self.error.is_some() { Err(Stop::Interrupted) } else { Ok(()) }
    }
}

impl<W: Write> Clauses for File<W> {
    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }

    fn push(&mut self, clause: impl Iterator<Item = Lit>) -> Result<(), Stop> {
        self.line("h", clause)
    }
}
