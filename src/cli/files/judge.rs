//! `redcar judge`

use std::io::{self, IsTerminal};

use rayon::prelude::*;

use super::reading;
use crate::cli::exit::{Exit, Failure, tell};
use crate::engine::search::{Settings, Verdict};
use crate::format::{self, Entry, Format, InputError, Item, ReadOptions};
use crate::puzzle::Metric;
use crate::runtime::output::OutputFile;
use crate::solver::Solver;

const EXAMPLES: &str = "\
Examples:
  redcar judge < cases.in
  redcar judge --problem poj1817 < cases.in

Leaving the board is part of the last move, so a target that starts at the exit needs 1.
hdu3900 has no unsolvable cases; one is answered -1. An invalid case gets no line, an error and exit code 2.";

/// Enough cases to keep every core busy between two writes.
const BATCH: usize = 2048;

/// Answer standard input exactly as an online judge expects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct JudgeArgs {
    /// The judge's problem
    #[arg(long, default_value = "hdu3900", ignore_case = true)]
    problem: OnlineJudge,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OnlineJudge {
    /// HDU 3900, "Unblock Me"
    Hdu3900,
    /// POJ 1817, "Traffic Jam"
    Poj1817,
}

impl OnlineJudge {
    fn format(self) -> Format {
        match self {
            Self::Hdu3900 => Format::Hdu,
            Self::Poj1817 => Format::Poj,
        }
    }

    fn answer(self, case: u64, moves: Option<usize>) -> String {
        match (self, moves.map(|moves| moves.max(1))) {
            (Self::Hdu3900, Some(moves)) => format!("{moves}\n"),
            (Self::Hdu3900, None) => "-1\n".to_owned(),
            (Self::Poj1817, Some(moves)) => format!("Scenario #{case} requires {moves} moves.\n"),
            (Self::Poj1817, None) => format!("You are trapped in scenario #{case}.\n"),
        }
    }
}

pub fn run(args: &JudgeArgs) -> Result<Exit, Failure> {
    let options = ReadOptions { format: Some(args.problem.format()), ..ReadOptions::default() };
    let settings = Settings { threads: 1, ..Settings::default() };
    let solver = Solver::new("auto", settings).map_err(Failure::usage)?;
    let mut destination = OutputFile::open(None, false)?;
    let batch = if io::stdin().is_terminal() { 1 } else { BATCH };

    let (mut exit, mut case) = (Exit::Done, 0);
    let is_no_case = |item: &Item| matches!(item, Item::Entry(entry) if entry.puzzle.as_ref().is_err_and(InputError::is_empty_input));
    let mut items =
        format::read(&["-".to_owned()], &options).filter(|item| !item.as_ref().is_ok_and(is_no_case));
    loop {
        let entries = items.by_ref().filter_map(|item| reading::entry_of(item, &mut exit));
        let entries: Vec<Entry> = entries.take(batch).collect();
        let solve = |entry: &Entry| Some(solver.solve(entry.puzzle.as_ref().ok()?, Metric::Moves).verdict);
        let verdicts: Vec<Option<Verdict>> = match &entries[..] {
            [] => return Ok(exit),
            [only] => vec![solve(only)],
            _ => entries.par_iter().map(solve).collect(),
        };
        let mut answers = String::new();
        for (entry, verdict) in entries.iter().zip(verdicts) {
            case += 1;
            match verdict {
                Some(Verdict::Solved(moves)) => answers += &args.problem.answer(case, Some(moves.len())),
                Some(Verdict::Unsolvable) => answers += &args.problem.answer(case, None),
                Some(Verdict::Stopped(why)) => {
                    tell(format_args!("error: {}: stopped: {why}", entry.id));
                    exit = exit.max(Exit::Stopped);
                }
                None => {}
            }
        }
        let written = destination.write(answers).and_then(|()| destination.flush());
        written.map_err(|error| Failure::from(error).after(exit))?;
    }
}
