//! A cluster's state graph, for Graphviz or as JSON.

use std::collections::VecDeque;
use std::io::{self, Write};

use foldhash::HashMap;
use serde_json::json;

use crate::format::board_text;
use crate::puzzle::verify::legal_moves;
use crate::puzzle::{Metric, Move, Puzzle};

/// Every state that a puzzle can reach, numbered breadth-first from the start.
pub struct StateGraph<'p> {
    puzzle: &'p Puzzle,
    metric: Metric,
    states: Vec<State>,
}

struct State {
    positions: Vec<u8>,
    /// From the start.
    depth: u32,
    /// To the nearest goal.
    distance: Option<u32>,
    /// The state that each move leads to, with its piece and its cells.
    edges: Vec<(u32, u8, i16)>,
}

impl State {
    fn positions(&self) -> Vec<usize> {
        self.positions.iter().map(|&position| position.into()).collect()
    }
}

impl<'p> StateGraph<'p> {
    /// `None` if there are more than `most_states`. In steps, an edge is a slide of one cell.
    pub fn of(puzzle: &'p Puzzle, metric: Metric, most_states: usize) -> Option<Self> {
        let state = |positions, depth| State { positions, depth, distance: None, edges: Vec::new() };
        let start: Vec<u8> = puzzle.positions().into_iter().map(|position| position as u8).collect();
        let (mut numbers, mut states) = (HashMap::from_iter([(start.clone(), 0)]), vec![state(start, 0)]);
        let mut next = 0;
        while next < states.len() {
            let moves = legal_moves(puzzle, &states[next].positions());
            for slide in moves.into_iter().filter(|&slide| metric.cost(&[slide]) == 1) {
                let mut positions = states[next].positions.clone();
                positions[slide.piece] = (i32::from(positions[slide.piece]) + slide.cells) as u8;
                let number = *numbers.entry(positions).or_insert_with_key(|positions| {
                    states.push(state(positions.clone(), states[next].depth + 1));
                    states.len() as u32 - 1
                });
                states[next].edges.push((number, slide.piece as u8, slide.cells as i16));
            }
            if states.len() > most_states {
                return None;
            }
            next += 1;
        }

        // Every move can be undone, so a search from the goals gives the distances to them.
        let goals = (0..states.len()).filter(|&number| puzzle.is_solved_at(&states[number].positions()));
        let mut queue: VecDeque<usize> = goals.collect();
        queue.iter().for_each(|&goal| states[goal].distance = Some(0));
        while let Some(number) = queue.pop_front() {
            for edge in 0..states[number].edges.len() {
                let neighbour = states[number].edges[edge].0 as usize;
                if states[neighbour].distance.is_none() {
                    states[neighbour].distance = states[number].distance.map(|distance| distance + 1);
                    queue.push_back(neighbour);
                }
            }
        }
        Some(Self { puzzle, metric, states })
    }

    /// In the DOT language. Each state is labelled with its depth, and has its `board` and its `distance` to the goal
    /// as attributes. The start is red and goals are green.
    pub fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        let escaped = |text: String| text.replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;");
        writeln!(out, "graph states {{\n  node [shape=circle, style=filled, fillcolor=white];")?;
        for (number, state) in self.states.iter().enumerate() {
            let colour = match (number, state.distance) {
                (0, _) => ", fillcolor=tomato",
                (_, Some(0)) => ", fillcolor=palegreen",
                _ => "",
            };
            let distance =
                state.distance.map(|distance| format!(", distance={distance}")).unwrap_or_default();
            writeln!(
                out,
                "  {number} [label={}{colour}, board=\"{}\"{distance}];",
                state.depth,
                escaped(self.board(state))
            )?;
            for (other, notation) in self.edges_from(number) {
                writeln!(out, "  {number} -- {other} [label=\"{}\"];", escaped(notation))?;
            }
        }
        writeln!(out, "}}")
    }

    /// In the node-link form of NetworkX, with the same facts.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let graph =
            json!({"schema": 1, "metric": self.metric, "goal": self.puzzle.goal_board().map(board_text)});
        write!(out, r#"{{"directed":false,"multigraph":false,"graph":{graph},"nodes":["#)?;
        for (number, state) in self.states.iter().enumerate() {
            let node = json!({"id": number, "board": self.board(state), "depth": state.depth, "distance": state.distance});
            write!(out, "{}\n{node}", if number == 0 { "" } else { "," })?;
        }
        write!(out, "\n],\"edges\":[")?;
        let edges =
            (0..self.states.len()).flat_map(|source| self.edges_from(source).map(move |edge| (source, edge)));
        for (count, (source, (target, notation))) in edges.enumerate() {
            let edge = json!({"source": source, "target": target, "move": notation});
            write!(out, "{}\n{edge}", if count == 0 { "" } else { "," })?;
        }
        writeln!(out, "\n]}}")
    }

    fn board(&self, state: &State) -> String {
        board_text(
            &self.puzzle.without_goal().rearranged(state.positions()).expect("every state is a legal board"),
        )
    }

    /// Each edge comes once, with the move from its lower-numbered end.
    fn edges_from(&self, number: usize) -> impl Iterator<Item = (u32, String)> {
        let later = self.states[number].edges.iter().filter(move |edge| edge.0 as usize > number);
        later.map(|&(other, piece, cells)| {
            (other, self.puzzle.notation(Move { piece: piece.into(), cells: cells.into() }))
        })
    }
}
