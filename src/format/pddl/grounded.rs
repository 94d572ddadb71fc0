//! A puzzle as grounded STRIPS: an action with no parameters for each slide, in a domain of the puzzle's own.
//!
//! Every planner reads this. There is nothing left to ground, and no action costs: in either metric a plan costs
//! its length. The international planning competitions ship such versions of domains that are slow to ground.

use std::fmt::Write;

use super::{cell_name, free, free_at_start};
use crate::puzzle::{Metric, Move, Piece, Puzzle};

/// Starts the name of each action, such as `slide-p3-from-0-to-2`.
const ACTION: &str = "slide-p";

fn at(index: usize, position: usize) -> String {
    format!("(at p{} position{position})", index + 1)
}

pub(crate) fn domain(puzzle: &Puzzle, metric: Metric) -> String {
    let pieces: Vec<String> = (1..=puzzle.pieces().len()).map(|number| format!("p{number}")).collect();
    let positions: Vec<String> =
        (0..puzzle.width().max(puzzle.height())).map(|position| format!("position{position}")).collect();
    let mut text = format!(
        "(define (domain rush-hour-grounded-{metric})
  (:requirements :strips :typing)
  (:types piece position cell)
  (:constants
    {} - piece
    {} - position
    {} - cell)
  (:predicates (at ?piece - piece ?position - position) (free ?cell - cell))",
        pieces.join(" "),
        positions.join(" "),
        puzzle.cells().map(cell_name).collect::<Vec<_>>().join(" ")
    );
    for (index, piece) in puzzle.pieces().iter().enumerate() {
        let positions = 0..=puzzle.line_length(piece.axis) - piece.length;
        for from in positions.clone() {
            let is_one_action =
                |&to: &usize| to != from && (metric == Metric::Moves || to.abs_diff(from) == 1);
            for to in positions.clone().filter(is_one_action) {
                text += &action(index, piece, from, to);
            }
        }
    }
    text + ")\n"
}

fn action(index: usize, piece: &Piece, from: usize, to: usize) -> String {
    let (mut needs, mut effects) = (at(index, from), format!("(not {}) {}", at(index, from), at(index, to)));
    for position in from.min(to)..from.max(to) + piece.length {
        let free = free(piece.axis.cell(piece.line(), position));
        let [before, after] = [from, to].map(|start| (start..start + piece.length).contains(&position));
        if !before {
            let _ = write!(needs, " {free}");
        }
        if before && !after {
            let _ = write!(effects, " {free}");
        } else if after && !before {
            let _ = write!(effects, " (not {free})");
        }
    }
    format!(
        "
  (:action {ACTION}{}-from-{from}-to-{to}
    :parameters ()
    :precondition (and {needs})
    :effect (and {effects}))",
        index + 1
    )
}

pub(crate) fn problem(puzzle: &Puzzle, metric: Metric) -> String {
    let pieces = puzzle.pieces().iter().enumerate().map(|(index, piece)| at(index, piece.position()));
    let start: Vec<String> = pieces.chain(free_at_start(puzzle)).collect();
    let goal: Vec<String> = match puzzle.goal() {
        Some(positions) => {
            positions.iter().enumerate().map(|(index, &position)| at(index, position)).collect()
        }
        None => vec![at(puzzle.target(), puzzle.exit_position())],
    };
    format!(
        "(define (problem puzzle)
  (:domain rush-hour-grounded-{metric})
  (:objects)
  (:init
    {})
  (:goal (and {})))\n",
        start.join("\n    "),
        goal.join(" ")
    )
}

/// The last plan in a planner's output: its last lines in a row that each name actions.
///
/// Planners differ in letter case, brackets, numbering and costs, so only the names are read.
pub(crate) fn read_plan(text: &str) -> Vec<Move> {
    let slides = |line: &str| -> Vec<Move> {
        let words = line.split(|mark: char| !mark.is_ascii_alphanumeric() && mark != '-');
        words.filter_map(slide_named).collect()
    };
    let from_the_end = text.lines().rev().filter(|line| !line.trim().is_empty()).map(slides);
    let lines: Vec<Vec<Move>> =
        from_the_end.skip_while(Vec::is_empty).take_while(|slides| !slides.is_empty()).collect();
    lines.into_iter().rev().flatten().collect()
}

fn slide_named(word: &str) -> Option<Move> {
    let (start, rest) = word.split_at_checked(ACTION.len())?;
    let rest = start.eq_ignore_ascii_case(ACTION).then(|| rest.to_ascii_lowercase())?;
    let [piece, "from", from, "to", to] = rest.split('-').collect::<Vec<_>>()[..] else { return None };
    let cells = i32::from(to.parse::<u8>().ok()?) - i32::from(from.parse::<u8>().ok()?);
    Some(Move { piece: piece.parse::<usize>().ok()?.checked_sub(1)?, cells })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_slide_needs_the_cells_that_it_passes_and_leaves_them_free() {
        let text = domain(&crate::format::parse("...../AA.../.....").unwrap(), Metric::Moves);
        assert!(text.contains(
            "slide-p1-from-0-to-3
    :parameters ()
    :precondition (and (at p1 position0) (free r2c3) (free r2c4) (free r2c5))
    :effect (and (not (at p1 position0)) (at p1 position3) (free r2c1) (free r2c2) \
             (not (free r2c4)) (not (free r2c5))))"
        ));
    }

    #[test]
    fn plans_are_read_as_planners_print_them() {
        for text in [
            "(slide-p2-from-3-to-1 )\n(slide-p1-from-0-to-4 )\n; cost = 2 (unit cost)\n",
            "Solution found!\nslide-p2-from-3-to-1  (1)\nslide-p1-from-0-to-4  (1)\nPlan length: 2",
            "step    0: SLIDE-P2-FROM-3-TO-1\n\n        1: SLIDE-P1-FROM-0-TO-4",
            "(slide-p3-from-0-to-1)\na better plan:\n(slide-p2-from-3-to-1) (slide-p1-from-0-to-4)",
        ] {
            assert_eq!(
                read_plan(text),
                [Move { piece: 1, cells: -2 }, Move { piece: 0, cells: 4 }],
                "{text}"
            );
        }
    }
}
