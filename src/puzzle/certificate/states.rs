//! A list of states as a proof. Each has a depth that is no more than its distance from the start.

use std::collections::HashMap;

use super::{Claim, MOST_ITEMS, NumberLine, Poll, Question, Unproved, require};
use crate::puzzle::{Metric, verify};

/// By induction on its distance, every state nearer than `cost - 1` is listed, and none nearer than `cost` is a goal.
/// For a claim of unsolvability, that is every state that can be reached.
pub(super) fn check(
    question: &Question,
    claim: &Claim,
    lines: impl Iterator<Item = Result<NumberLine, Unproved>>,
    poll: Poll<'_>,
) -> Result<(), Unproved> {
    let (puzzle, mut depths) = (question.puzzle(), HashMap::<Vec<u8>, u64>::new());
    for line in lines {
        let NumberLine { number, values, .. } = line?;
        let fits = |(piece, &position): (usize, &i32)| (0..=question.last(piece)).contains(&position);
        let is_state = values.len() == 1 + puzzle.pieces().len() && values[1..].iter().enumerate().all(fits);
        require(is_state && values[0] >= 0, format_args!("line {number} is not a depth and a state"))?;
        require(depths.len() < MOST_ITEMS, format_args!("it lists more than {MOST_ITEMS} states"))?;
        depths.insert(values[1..].iter().map(|&position| position as u8).collect(), values[0] as u64);
    }

    let (metric, cost) = match *claim {
        Claim::Optimal { metric, cost, .. } => (metric, cost.into()),
        Claim::Unsolvable => (Metric::Steps, u64::MAX),
    };
    let is_covered = |positions: &[usize], depth: u64| {
        let state: Vec<u8> = positions.iter().map(|&position| position as u8).collect();
        require(depth >= cost || !question.is_goal(positions), format_args!("a goal is at depth {depth}"))?;
        let is_listed = depths.get(&state).is_some_and(|&listed| listed <= depth);
        require(
            depth + 1 >= cost || is_listed,
            format_args!("the state {state:?} is missing at depth {depth}"),
        )
    };
    is_covered(&puzzle.positions(), 0)?;
    for (state, depth) in &depths {
        poll()?;
        let mut positions: Vec<usize> = state.iter().map(|&position| position.into()).collect();
        for slide in verify::legal_moves(puzzle, &positions) {
            if metric.cost(&[slide]) == 1 {
                positions[slide.piece] = (i32::from(state[slide.piece]) + slide.cells) as usize;
                is_covered(&positions, depth + 1)?;
                positions[slide.piece] = state[slide.piece].into();
            }
        }
    }
    Ok(())
}
