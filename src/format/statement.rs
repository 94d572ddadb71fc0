//! What a file says beside its board, in words that no reader takes. It is not obeyed, but the puzzle must bear it out.

use super::options::ReadOptions;
use super::text::{integer, quoted};
use crate::puzzle::{Puzzle, Side};

const SIZE_WORDS: [&str; 7] = ["rows", "cols", "columns", "nrow", "ncol", "width", "height"];
const WALL_WORDS: [&str; 7] = ["wall", "obstacle", "blocked", "blocker", "barrier", "stone", "fixed"];
/// A longer line is a sentence about puzzles, and not a fact about this one.
const MOST_WORDS: usize = 6;

/// How a name and its value, such as `exit: left` or `"ncol": 8`, go against the puzzle.
pub fn contradiction(text: &str, puzzle: &Puzzle, options: &ReadOptions) -> Option<String> {
    let small = text.to_lowercase();
    let words = small.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
    let (name, numbers) = words.partition::<Vec<_>, _>(|word| integer(word).is_none());
    let numbers = Vec::from_iter(numbers.into_iter().filter_map(integer));
    let has = |part: &str| name.iter().any(|word| word.contains(part));
    let line = puzzle.target_piece().line() as i64;
    let [width, height] = [puzzle.width(), puzzle.height()].map(|side| side as i64);
    // Either number may be the row, from 0 or from 1.
    let is_row = |number: i64| (line..=line + 1).contains(&number);
    let is_right_of_target = match numbers[..] {
        _ if ["left", "top", "up", "bottom", "down"].iter().any(|side| name.contains(side)) => false,
        _ if !name.first().is_some_and(|first| first.starts_with("exit") || *first == "goal") => true,
        [number] => is_row(number) || (number >= width - 2 && !has("row")),
        [one, other] => is_row(one.min(other)) && one.max(other) >= width - 2,
        _ => true,
    };
    let is_exit_open = options.exit.is_none() && puzzle.exit() == Side::Right;
    let is_size = name.last().is_some_and(|last| SIZE_WORDS.iter().any(|word| last.ends_with(word)));
    let is_other_side = matches!(numbers[..], [side @ 3..=16] if side != width && side != height);
    let lists_cells = text.contains(['[', '(']) && !numbers.is_empty();
    let cause = match () {
        () if name.len() > MOST_WORDS => return None,
        () if (has("exit") || (name.first() == Some(&"goal") && numbers.len() == 2)) && is_exit_open => {
            (!is_right_of_target)
                .then_some("the exit is not on the right of the target; --exit names its side")?
        }
        () if is_size && is_other_side && options.size.is_none() => {
            "the board has another size; --size states it"
        }
        () if WALL_WORDS.into_iter().any(has) && lists_cells && puzzle.walls().is_empty() => {
            "the board has walls; draw them as #, or list them under `walls` beside the cars"
        }
        () => return None,
    };
    Some(format!("by {}, {cause}", quoted(text)))
}
