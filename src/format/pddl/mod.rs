//! PDDL, so that a planner can enter a comparison. An optimal plan costs what an optimal solution does.

pub(crate) mod grounded;

use std::fmt::Write;

use crate::format::text::printable;
use crate::puzzle::{Cell, Metric, Piece, Puzzle};

const STEPS_DOMAIN: &str = "\
(define (domain rush-hour-steps)
  (:requirements :strips :typing)
  (:types piece cell)
  (:predicates
    (at ?piece - piece ?corner - cell)
    (free ?cell - cell)
    (track ?piece - piece ?from ?to ?enters ?leaves - cell))
  (:action step
    :parameters (?piece - piece ?from ?to ?enters ?leaves - cell)
    :precondition (and (at ?piece ?from) (track ?piece ?from ?to ?enters ?leaves) (free ?enters))
    :effect (and (not (at ?piece ?from)) (at ?piece ?to) (not (free ?enters)) (free ?leaves))))
";

/// Taking hold of a piece costs 1 and its steps are then free, so a slide of any length costs 1.
const MOVES_DOMAIN: &str = "\
(define (domain rush-hour-moves)
  (:requirements :strips :typing :action-costs)
  (:types piece cell)
  (:predicates
    (at ?piece - piece ?corner - cell)
    (free ?cell - cell)
    (held ?piece - piece)
    (track ?piece - piece ?from ?to ?enters ?leaves - cell))
  (:functions (total-cost) - number)
  (:action take
    :parameters (?old ?new - piece)
    :precondition (held ?old)
    :effect (and (not (held ?old)) (held ?new) (increase (total-cost) 1)))
  (:action step
    :parameters (?piece - piece ?from ?to ?enters ?leaves - cell)
    :precondition
      (and (held ?piece) (at ?piece ?from) (track ?piece ?from ?to ?enters ?leaves) (free ?enters))
    :effect (and (not (at ?piece ?from)) (at ?piece ?to) (not (free ?enters)) (free ?leaves))))
";

/// The domain, which is the same for every puzzle.
pub fn domain(metric: Metric) -> &'static str {
    match metric {
        Metric::Moves => MOVES_DOMAIN,
        Metric::Steps => STEPS_DOMAIN,
    }
}

/// The problem for one puzzle. `id` goes into its name.
pub fn problem(puzzle: &Puzzle, metric: Metric, id: &str) -> String {
    // PDDL ignores case and allows few characters, so a number keeps the names apart.
    let name = |index: usize| format!("p{}-{}", index + 1, identifier(&puzzle.pieces()[index].label));

    let mut text = format!("; {}\n", printable(id));
    puzzle.to_string().lines().for_each(|row| text += &format!("; {}\n", printable(row)));
    let _ = write!(
        text,
        "(define (problem puzzle-{})\n  (:domain rush-hour-{metric})\n  (:objects",
        identifier(id)
    );
    let pieces: Vec<String> = (0..puzzle.pieces().len()).map(name).collect();
    let none = if metric == Metric::Moves { " none" } else { "" };
    let _ = write!(text, "\n    {}{none} - piece", pieces.join(" "));
    for row in Vec::from_iter(puzzle.cells().map(cell_name)).chunks(puzzle.width()) {
        let _ = write!(text, "\n    {} - cell", row.join(" "));
    }
    text += ")\n  (:init";
    if metric == Metric::Moves {
        text += "\n    (held none)\n    (= (total-cost) 0)";
    }
    for fact in free_at_start(puzzle) {
        let _ = write!(text, "\n    {fact}");
    }
    for (piece @ &Piece { axis, corner, length, .. }, name) in puzzle.pieces().iter().zip(&pieces) {
        let _ = write!(text, "\n    (at {name} {})", cell_name(corner));
        for position in 0..puzzle.line_length(axis) - length {
            let [near, far, ahead] =
                [0, 1, length].map(|offset| cell_name(axis.cell(piece.line(), position + offset)));
            let _ = write!(text, "\n    (track {name} {near} {far} {ahead} {near})");
            let _ = write!(text, "\n    (track {name} {far} {near} {near} {ahead})");
        }
    }
    let at = |(index, position): (usize, usize)| {
        format!("(at {} {})", pieces[index], cell_name(puzzle.pieces()[index].at(position).corner))
    };
    let goal: Vec<String> = puzzle.destinations().into_iter().map(at).collect();
    let _ = write!(text, ")\n  (:goal (and {}))", goal.join(" "));
    text + if metric == Metric::Moves { "\n  (:metric minimize (total-cost)))\n" } else { ")\n" }
}

fn identifier(text: &str) -> String {
    text.chars()
        .map(|mark| if mark.is_ascii_alphanumeric() { mark.to_ascii_lowercase() } else { '_' })
        .collect()
}

fn cell_name(cell: Cell) -> String {
    format!("r{}c{}", cell.row + 1, cell.column + 1)
}

fn free(cell: Cell) -> String {
    format!("(free {})", cell_name(cell))
}

/// The fact that each empty cell is free.
fn free_at_start(puzzle: &Puzzle) -> impl Iterator<Item = String> {
    puzzle.cells().filter(|cell| puzzle.piece_at(*cell).is_none() && !puzzle.walls().contains(cell)).map(free)
}
