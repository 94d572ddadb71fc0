//! `symbolic`: search on sets of states, held as binary decision diagrams (Burch and others, "Symbolic model checking:
//! 10^20 states and beyond", 1992). It first asks whether a goal can be reached, and then how soon.

mod chaining;
mod diagrams;

use crate::engine::contract::Entry;
use crate::engine::logic::prover::Prover;
use crate::engine::problem::without_search;
use crate::engine::search::Incumbent;
use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::Reach;
use crate::puzzle::{Metric, Move};
pub(crate) use chaining::Chaining;
use diagrams::{Diagrams, StateSet, contains};

pub(crate) const SYMBOLIC: Entry = Entry::new(
    "symbolic",
    "Reachability on decision diagrams: proves boards unsolvable, and counts billions of states.",
    |_| Box::new(Symbolic { is_counting: false }),
);

struct Symbolic {
    is_counting: bool,
}

impl Strategy for Symbolic {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        match without_search(task, &Reach::of(task.puzzle())) {
            Some(outcome) if !self.is_counting => return outcome,
            known => control.raise_bound(known.map_or(1, |outcome| outcome.lower_bound)),
        }
        let search = |mut chaining: Chaining<'_>| {
            let exhausted = if self.is_counting { chaining.exhaust() } else { Ok(()) };
            let outcome = match exhausted.and_then(|()| chaining.finish()) {
                Ok(Verdict::Solved(moves)) if !self.is_counting => shortest(&mut chaining.diagrams, moves),
                ending => control.conclude(ending),
            };
            chaining.describe(outcome)
        };
        Chaining::new(task, control).map_or_else(|stop| control.conclude(Err(stop)), search)
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn counting(&self) -> Option<Box<dyn Strategy>> {
        Some(Box::new(Self { is_counting: true }))
    }
}

/// Breadth-first search, until it meets a goal or proves the solution that is known.
fn shortest(diagrams: &mut Diagrams<'_>, known: Vec<Move>) -> Outcome {
    let (control, metric, mut best) =
        (diagrams.control, diagrams.encoding.task.metric(), Incumbent::default());
    let step = |slide: Move| {
        vec![Move { cells: slide.cells.signum(), ..slide }; slide.cells.unsigned_abs() as usize]
    };
    best.offer(
        if metric == Metric::Steps { known.into_iter().flat_map(step).collect() } else { known },
        control,
    );
    // For each distance, the states within it.
    let mut balls = vec![diagrams.start.clone()];
    let mut search = || {
        while (balls.len() as u32) < best.cost() {
            let ball = widen(diagrams, &balls[balls.len() - 1], metric)?;
            match diagrams.goal_in(&ball)? {
                Some(goal) => best.offer(way_back(diagrams, &balls, goal, metric), control),
                None => control.raise_bound(balls.len() as u32 + 1),
            }
            balls.push(ball);
        }
        Ok(())
    };
    let ending = search();
    best.conclude(ending, control)
}

fn widen(diagrams: &mut Diagrams<'_>, ball: &StateSet, metric: Metric) -> Result<StateSet, Stop> {
    let slides: Vec<Vec<usize>> = match metric {
        Metric::Steps => (0..diagrams.encoding.variables.len()).map(|variable| vec![variable]).collect(),
        Metric::Moves => (0..diagrams.encoding.ranges.len())
            .map(|piece| diagrams.encoding.of_piece(piece))
            .map(|variables| variables.clone().chain(variables.rev().skip(1)).collect())
            .collect(),
    };
    slides.into_iter().try_fold(ball.clone(), |wider, variables| {
        let moved = variables
            .into_iter()
            .try_fold(ball.clone(), |set, variable| diagrams.with_step(&set, variable))?;
        diagrams.union(&wider, &moved)
    })
}

/// The moves to a state that is one beyond the last ball.
fn way_back(diagrams: &Diagrams<'_>, balls: &[StateSet], mut state: Vec<bool>, metric: Metric) -> Vec<Move> {
    let (encoding, longest) = (&diagrams.encoding, if metric == Metric::Steps { 1 } else { usize::MAX });
    let mut moves = Vec::new();
    for ball in balls.iter().rev() {
        let slide_into = |(piece, value): (usize, bool)| {
            let mut variables: Vec<usize> =
                encoding.of_piece(piece).filter(|&variable| state[variable] == value).collect();
            if !value {
                variables.reverse();
            }
            let mut earlier = state.clone();
            for (variable, cells) in variables.into_iter().take(longest).zip(1..) {
                earlier[variable] = encoding.can_flip(&earlier, variable).then_some(!value)?;
                if contains(ball, &earlier) {
                    return Some((
                        Move { piece, cells: cells * encoding.step_to(variable, value).cells },
                        earlier,
                    ));
                }
            }
            None
        };
        let mut ways = (0..encoding.ranges.len()).flat_map(|piece| [(piece, true), (piece, false)]);
        let (slide, earlier) =
            ways.find_map(slide_into).expect("a state has a neighbour in the ball before its own");
        moves.push(slide);
        state = earlier;
    }
    moves.reverse();
    moves
}
