//! Breadth-first search on a grid that is drawn afresh for each state.

use foldhash::HashMap;

use crate::puzzle::{Metric, Puzzle, Side};

pub type PlainState = Vec<usize>;

pub fn start(puzzle: &Puzzle) -> PlainState {
    puzzle.pieces().iter().map(|piece| piece.position()).collect()
}

pub fn is_goal(puzzle: &Puzzle, at: &PlainState) -> bool {
    let (position, length) = (at[puzzle.target()], puzzle.pieces()[puzzle.target()].length);
    match puzzle.exit() {
        Side::Left | Side::Top => position == 0,
        Side::Right => position + length == puzzle.width(),
        Side::Bottom => position + length == puzzle.height(),
    }
}

pub fn neighbours(puzzle: &Puzzle, metric: Metric, at: &PlainState) -> Vec<PlainState> {
    let mut taken = [false; 256];
    for wall in puzzle.walls() {
        taken[wall.row * puzzle.width() + wall.column] = true;
    }
    let index = |piece: usize, along: usize| {
        let cell = puzzle.pieces()[piece].axis.cell(puzzle.pieces()[piece].line(), along);
        cell.row * puzzle.width() + cell.column
    };
    for (number, piece) in puzzle.pieces().iter().enumerate() {
        (0..piece.length).for_each(|offset| taken[index(number, at[number] + offset)] = true);
    }
    let most = if metric == Metric::Steps { 1 } else { usize::MAX };
    let mut found = Vec::new();
    for (number, piece) in puzzle.pieces().iter().enumerate() {
        let is_free = |along: &usize| !taken[index(number, *along)];
        let back = (0..at[number]).rev().take_while(is_free).take(most);
        let ahead =
            (at[number] + piece.length..puzzle.line_length(piece.axis)).take_while(is_free).take(most);
        for position in back.chain(ahead.map(|head| head + 1 - piece.length)) {
            let mut next = at.clone();
            next[number] = position;
            found.push(next);
        }
    }
    found
}

/// Each state's distance from the nearest source, unless there are more than `most` states.
pub fn distances(
    puzzle: &Puzzle,
    metric: Metric,
    sources: Vec<PlainState>,
    most: usize,
) -> Option<HashMap<PlainState, u32>> {
    let mut distances: HashMap<_, _> = sources.iter().map(|source| (source.clone(), 0)).collect();
    let mut queue = std::collections::VecDeque::from(sources);
    while let Some(at) = queue.pop_front() {
        let next = distances[&at] + 1;
        for neighbour in neighbours(puzzle, metric, &at) {
            distances.entry(neighbour.clone()).or_insert_with(|| {
                queue.push_back(neighbour);
                next
            });
        }
        if distances.len() > most {
            return None;
        }
    }
    Some(distances)
}

/// Everything about one puzzle's states.
pub struct Truth {
    pub from_start: HashMap<PlainState, u32>,
    pub to_goal: HashMap<PlainState, u32>,
    pub cost: Option<u32>,
    pub layers: Vec<u64>,
}

pub fn truth(puzzle: &Puzzle, metric: Metric, most: usize) -> Option<Truth> {
    let from_start = distances(puzzle, metric, vec![start(puzzle)], most)?;
    let goals = from_start.keys().filter(|at| is_goal(puzzle, at)).cloned().collect();
    let to_goal = distances(puzzle, metric, goals, most)?;
    let mut layers = vec![0; *from_start.values().max()? as usize + 1];
    from_start.values().for_each(|&depth| layers[depth as usize] += 1);
    Some(Truth { cost: to_goal.get(&start(puzzle)).copied(), from_start, to_goal, layers })
}
