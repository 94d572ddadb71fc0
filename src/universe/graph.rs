//! A cluster's state graph, for Graphviz.

use std::fmt::Write;

use foldhash::HashMap;

use super::within;
use crate::engine::layers::{LayerOptions, LayerSearch, Trails};
use crate::engine::search::Settings;
use crate::engine::space::{Space, SpaceJob, with_space};
use crate::puzzle::{Metric, Puzzle};

/// The graph in the DOT language, unless it has more than `most_states` states.
///
/// States are numbered breadth-first from the start, and labelled with their distance from it. The start is red
/// and goals are green. An edge is labelled with the move from its lower-numbered end.
pub fn dot(puzzle: &Puzzle, metric: Metric, most_states: usize) -> Option<String> {
    with_space(puzzle, metric, 0, Dot { puzzle, most_states })
}

struct Dot<'d> {
    puzzle: &'d Puzzle,
    most_states: usize,
}

impl SpaceJob for Dot<'_> {
    type Output = Option<String>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Option<String> {
        // With no pruning, states are found in the order of their moves.
        let rule = Trails::new(space, 0);
        let states = within(&Settings::default(), |control| {
            let mut search = LayerSearch::new(space, &rule, LayerOptions::SEQUENTIAL, control).ok()?;
            search.start(&space.start()).ok()?;
            let mut states = Vec::new();
            while search.width() > 0 && search.counters().stored <= self.most_states as u64 {
                states.extend(search.frontier().flatten().map(|(key, _)| (rule.state(key), search.depth())));
                search.advance(&()).ok()?;
            }
            (search.width() == 0).then_some(states)
        })?;

        let numbers: HashMap<_, usize> = states.iter().map(|(state, _)| state.key).zip(0..).collect();
        let mut text = "graph states {\n  node [shape=circle, style=filled, fillcolor=white];\n".to_owned();
        for (number, (state, depth)) in states.iter().enumerate() {
            let is_goal = space.reach().allows_exit(self.puzzle) && space.is_at_exit(&state.board);
            let colour = match (number, is_goal) {
                (0, _) => ", fillcolor=tomato",
                (_, true) => ", fillcolor=palegreen",
                (_, false) => "",
            };
            let _ = writeln!(text, "  {number} [label={depth}{colour}];");
            for slide in space.slides(state.board) {
                let other = numbers[&space.key_after(&state.key, slide)];
                if other > number {
                    let label = escaped(&self.puzzle.notation(space.describe(slide)));
                    let _ = writeln!(text, "  {number} -- {other} [label=\"{label}\"];");
                }
            }
        }
        Some(text + "}\n")
    }
}

fn escaped(label: &str) -> String {
    label.replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;")
}
