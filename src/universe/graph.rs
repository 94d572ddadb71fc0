//! A cluster's state graph, for Graphviz.

use std::fmt::Write;

use foldhash::HashMap;

use crate::engine::space::{Job, Space, with_space};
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

impl Job for Dot<'_> {
    type Output = Option<String>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Option<String> {
        let mut text = "graph states {\n  node [shape=circle, style=filled, fillcolor=white];\n".to_owned();
        let mut states = vec![(space.start(), 0_u32)];
        let mut numbers = HashMap::from_iter([(space.start().key, 0)]);
        let mut number = 0;
        while let Some(&(state, depth)) = states.get(number) {
            let is_goal = space.reach().allows_exit(self.puzzle) && space.is_at_exit(&state.board);
            let colour = if number == 0 {
                ", fillcolor=tomato"
            } else if is_goal {
                ", fillcolor=palegreen"
            } else {
                ""
            };
            let _ = writeln!(text, "  {number} [label={depth}{colour}];");
            for slide in space.slides(state.board) {
                let next = space.after(&state, slide);
                let other = *numbers.entry(next.key).or_insert_with(|| {
                    states.push((next, depth + 1));
                    states.len() - 1
                });
                if other > number {
                    let label = self
                        .puzzle
                        .notation(space.describe(slide))
                        .replace('\\', r"\\")
                        .replace('"', r#"\""#)
                        .replace('&', "&amp;");
                    let _ = writeln!(text, "  {number} -- {other} [label=\"{label}\"];");
                }
            }
            if states.len() > self.most_states {
                return None;
            }
            number += 1;
        }
        Some(text + "}\n")
    }
}
