//! The groups of puzzles that get results of their own.

use std::collections::HashMap;

use super::grid::best_cost;
use super::paths::{is_local, tails};
use super::runs::Runs;
use crate::record::GroupBy;
use crate::record::words::printable;

const WHOLE: &str = "all";
const UNGROUPED: &str = "other";

pub struct PuzzleGroup {
    pub name: String,
    pub puzzles: Vec<usize>,
}

/// All puzzles, then the groups that `by` makes, or else those that the records name.
pub fn groups(runs: &Runs, by: Option<GroupBy>) -> Vec<PuzzleGroup> {
    let mut groups: Vec<PuzzleGroup> = Vec::new();
    let mut places: HashMap<Option<String>, usize> = HashMap::new();
    for (puzzle, facts) in runs.puzzles.iter().enumerate() {
        let name = match by {
            Some(by) => {
                let size = facts.size.map(|size| (size.width.into(), size.height.into()));
                by.group_of(facts.text.id(), size, best_cost(runs.row(puzzle)))
            }
            None => facts.group.map(|group| runs.group_names[group as usize].clone()),
        };
        let place = *places.entry(name).or_insert_with_key(|name| {
            groups
                .push(PuzzleGroup { name: name.as_deref().unwrap_or(UNGROUPED).into(), puzzles: Vec::new() });
            groups.len() - 1
        });
        groups[place].puzzles.push(puzzle);
    }
    if places.keys().all(Option::is_none) {
        groups.clear();
    }
    let short = tails(groups.iter().map(|group| group.name.as_str()).filter(|name| is_local(name)), 1);
    for group in &mut groups {
        group.name = match short.get(&group.name).unwrap_or(&group.name).as_str() {
            WHOLE => format!("./{WHOLE}"),
            name => printable(name).into_owned(),
        };
    }
    // Sizes and lengths go in rising order; other groups stay in the order of their puzzles.
    let is_word = |group: &PuzzleGroup| !group.name.contains(|character: char| character.is_ascii_digit());
    groups.sort_by(|a, b| match (is_word(a), is_word(b)) {
        (false, false) => natord::compare(&a.name, &b.name),
        (a, b) => a.cmp(&b),
    });
    groups.insert(0, PuzzleGroup { name: WHOLE.into(), puzzles: (0..runs.puzzles.len()).collect() });
    groups
}
