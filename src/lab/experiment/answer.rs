//! What an external solver printed.

use crate::format::solution::{SolutionFault, read_solutions};
use crate::format::text::quoted;
use crate::puzzle::{Metric, Move, Puzzle};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum PrintedAnswer {
    Cost(u32),
    /// They have been replayed.
    Moves(Vec<Move>),
    Unsolvable,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum BadAnswer {
    Unreadable(String),
    Wrong(String),
}

/// Moves in any form that `verify` reads, or a claim on the first or last line, or both.
pub(super) fn read(output: &str, puzzle: &Puzzle, metric: Metric) -> Result<PrintedAnswer, BadAnswer> {
    let mut lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let unreadable = match lines.last() {
        Some(last) => BadAnswer::Unreadable(format!(
            "its output, which ends {}, is neither a cost nor moves",
            quoted(last)
        )),
        None if puzzle.is_solved() => return Ok(PrintedAnswer::Moves(Vec::new())),
        None => return Err(BadAnswer::Unreadable("it printed nothing".into())),
    };
    let claim = [lines.len() - 1, 0].into_iter().find_map(|index| Some((index, claim_in(lines[index])?)));
    if let Some((index, _)) = claim {
        lines.remove(index);
    }
    let (claim, rest) = (claim.map(|(_, claim)| claim), lines.join("\n"));
    let solution = match read_solutions(rest.as_bytes(), "").last() {
        Some(Ok(solution)) => solution,
        Some(Err(error)) => return Err(BadAnswer::Unreadable(error.cause().to_owned())),
        None => return claim.ok_or(unreadable),
    };
    if solution.status_without_moves.as_deref() == Some("unsolvable") {
        return Ok(PrintedAnswer::Unsolvable);
    }
    match (solution.grade(puzzle), claim) {
        (Ok(accepted), claim) if accepted.moves.is_empty() => {
            claim.ok_or(unreadable).or(Ok(PrintedAnswer::Moves(Vec::new())))
        }
        (Ok(accepted), Some(claim))
            if claim != PrintedAnswer::Cost(metric.cost(&accepted.moves)) && !accepted.drives_off =>
        {
            Err(BadAnswer::Wrong(format!(
                "its moves cost {}, which is not what it says",
                metric.cost(&accepted.moves)
            )))
        }
        (Ok(accepted), _) => Ok(PrintedAnswer::Moves(accepted.moves)),
        // Only a fault in the moves themselves has a line.
        (Err(rejection), claim) if rejection.error.line().is_none() => claim.ok_or(unreadable),
        (Err(rejection), _) => {
            let cause = rejection.error.cause().to_owned();
            let is_unreadable = rejection.fault == SolutionFault::Unreadable;
            Err(if is_unreadable { BadAnswer::Unreadable(cause) } else { BadAnswer::Wrong(cause) })
        }
    }
}

fn claim_in(line: &str) -> Option<PrintedAnswer> {
    const FILLERS: [&str; 9] = ["", "cost", "solved", "in", "move", "moves", "step", "steps", "optimal"];
    let line = line.trim().trim_end_matches('.').to_lowercase();
    match line.split([' ', '\t', ':', '=']).filter(|word| !FILLERS.contains(word)).collect::<Vec<_>>()[..] {
        ["-1" | "unsolvable"] | ["no", "solution"] => Some(PrintedAnswer::Unsolvable),
        [number] => number.parse().ok().filter(|&cost| cost < u32::MAX).map(PrintedAnswer::Cost),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(output: &str) -> Result<PrintedAnswer, BadAnswer> {
        let puzzle = crate::format::parse_grid(
            "..B.
             AAB.
             ....
             ....",
        );
        read(output, &puzzle.unwrap(), Metric::Moves)
    }

    #[test]
    fn costs_and_moves_are_read_in_their_usual_forms() {
        for output in ["2", "\n2\r\n", "cost: 2", "thinking hard\nSolved in 2 moves."] {
            assert_eq!(answer(output), Ok(PrintedAnswer::Cost(2)), "{output}");
        }
        for output in ["-1", "Unsolvable", "no solution"] {
            assert_eq!(answer(output), Ok(PrintedAnswer::Unsolvable), "{output}");
        }
        for output in ["B+2 A+2", "2\nB+2\nA+2", "car,move\nB,2\nA,2\n", "BD2 AR2\n2 moves"] {
            assert!(
                matches!(answer(output), Ok(PrintedAnswer::Moves(moves)) if moves.len() == 2),
                "{output}"
            );
        }
    }

    #[test]
    fn rubbish_is_unreadable_and_bad_moves_are_wrong() {
        for output in ["", "hello world", "2.5", "-7", "99999999999"] {
            assert!(matches!(answer(output), Err(BadAnswer::Unreadable(_))), "{output}");
        }
        for output in ["A+2", "B+2", "Z+1", "B+2 A+2\n1", "B+2 A+2\nunsolvable"] {
            assert!(matches!(answer(output), Err(BadAnswer::Wrong(_))), "{output}");
        }
    }
}
