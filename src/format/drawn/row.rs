//! One row of a drawn board.

use std::sync::LazyLock;

use unicode_segmentation::UnicodeSegmentation;

use super::convention::EMPTY_MARKS;
use crate::format::text::{integer, is_comment, is_prose, looks_drawn, may_be_board};

/// The characters of a text as a reader sees them, so that an accent stays with its letter.
pub fn characters(text: &str) -> Vec<&str> {
    if text.is_ascii() {
        (0..text.len()).map(|at| &text[at..=at]).collect()
    } else {
        text.graphemes(true).collect()
    }
}

/// What may stand just after a row, as the exit.
pub const EXIT_MARKS: [&str; 6] = ["e", "E", "!", "*", ">", "<"];

/// The cells of a line.
pub struct Row<'a> {
    pub cells: Vec<&'a str>,
    /// Whether the cells are set apart, not run together.
    pub is_spaced: bool,
    /// Whether an arrow or a word after it shows the exit.
    pub has_exit_mark: bool,
    text: &'a str,
}

impl<'a> Row<'a> {
    /// Cuts a line into cells. A frame, the brackets of a list and a comment are left out.
    pub fn new(line: &'a str) -> Self {
        let whole = without_row_comment(line).trim();
        let text = without_exit_mark(whole);
        let has_exit_mark = text.len() < whole.len();
        let text = match text.strip_suffix([',', ';']) {
            Some(listed) if listed.ends_with([']', '}', ')']) => listed,
            _ => text,
        };
        let text = text.trim_matches(['[', ']', '{', '}', '(', ')', '|', '│', ' ']);
        let unquoted = |cell: &'a str| cell.trim().trim_matches(['"', '\'']).trim();
        let mut cells: Vec<&str> = if text.contains([',', ';', '|', '│']) {
            text.split([',', ';', '|', '│']).map(unquoted).collect()
        } else {
            text.split_whitespace().map(unquoted).collect()
        };
        // A spreadsheet pads a title, or a row typed into one cell, with separators.
        if let [only, ref rest @ ..] = cells[..]
            && rest.iter().all(|cell| cell.is_empty())
            && (rest.len() <= 1 || only.chars().count() > 3)
        {
            if only.contains(char::is_whitespace) && only.len() < text.len() && text.len() < 1024 {
                return Self::new(only);
            }
            return Self { cells: characters(only), is_spaced: false, has_exit_mark, text: only };
        }
        cells.iter_mut().for_each(|cell| *cell = plain_number(cell));
        if cells.iter().any(|cell| is_empty_mark(cell)) {
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        }
        Self { cells, is_spaced: true, has_exit_mark, text }
    }

    /// Whether it could be a row, judged alone.
    pub fn is_plausible(&self) -> bool {
        let is_empty = |cell: &&str| EMPTY_MARKS.contains(cell);
        if self.cells.len() < 2 {
            false
        } else if self.is_spaced {
            let is_short = |cell: &&str| cell.chars().count() <= 2;
            let repeats = self.cells.windows(2).any(|pair| pair[0] == pair[1] && !pair[0].is_empty());
            let has_dot = self.cells.contains(&".");
            let has_word = is_prose(self.text) && self.text.contains(char::is_alphabetic);
            !self.cells.iter().any(|cell| may_be_board(cell))
                && (self.cells.iter().all(is_short) || has_dot || (repeats && !has_word))
        } else {
            let is_cell = |cell: &&str| {
                is_empty(cell)
                    || !cell.starts_with(|mark: char| mark.is_ascii_punctuation())
                    || "#*@$%&!?=+~^".contains(*cell)
            };
            let has_letter = self.text.contains(char::is_alphanumeric);
            self.cells.iter().all(is_cell)
                && (has_letter || self.cells.iter().any(is_empty) || self.text.contains(['#', '█']))
                && (integer(self.text).is_none() || self.cells.len() > 2)
                && (!has_letter || looks_drawn(self.text) || !self.is_title())
        }
    }

    /// Whether it reads as a word or a name, such as `Puzzle` or `Level-1`.
    pub fn is_title(&self) -> bool {
        let mut letters = self.text.chars().filter(|letter| letter.is_alphabetic()).skip(1);
        is_prose(self.text)
            && self.text.contains(char::is_alphabetic)
            && (self.is_spaced
                || (self.text.starts_with(char::is_uppercase) && letters.all(char::is_lowercase)))
    }

    /// Whether it has separators and nothing else.
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_empty())
    }

    pub fn has_empty_mark(&self) -> bool {
        self.cells.iter().any(|cell| is_empty_mark(cell))
    }

    /// Whether it starts with `#` and is surely a comment, not a row that starts with a wall.
    pub fn is_surely_comment(&self) -> bool {
        let after = self.text.trim_start_matches('#').trim_start();
        self.text.is_empty()
            || (is_comment(self.text)
                && (!self.is_plausible()
                    || (after.contains(char::is_alphabetic) && is_prose(after) && self.is_spaced)))
    }
}

/// `XX..B. < EXIT`, `XX..B. =>` or `XX..B. e` without its end.
fn without_exit_mark(row: &str) -> &str {
    let worded = ["EXIT", "Exit", "exit"]
        .iter()
        .find_map(|word| row.strip_suffix(word))
        .filter(|rest| rest.ends_with([' ', '<', '>', '-', '\t']));
    let rest = worded.unwrap_or(row).trim_end();
    let arrows = ["<--", "-->", "<==", "==>", "<-", "->", "<=", "=>", "←", "→", "\t<", " <", " >"];
    let rest = arrows.iter().find_map(|arrow| rest.strip_suffix(arrow)).unwrap_or(rest).trim_end();
    let lettered = rest
        .split_once([' ', '\t'])
        .filter(|(cells, mark)| cells.len() > 3 && looks_drawn(cells) && EXIT_MARKS.contains(&mark.trim()));
    Some(lettered.map_or(rest, |parts| parts.0)).filter(|rest| rest.len() > 1).unwrap_or(row)
}

/// Whether the cell has a mark that means empty. A blank cell has none.
pub fn is_empty_mark(cell: &str) -> bool {
    !cell.is_empty() && EMPTY_MARKS.contains(&cell)
}

/// `12` for `12.0` or `1.2e+01`, as spreadsheets and NumPy write a board of numbers.
fn plain_number(cell: &str) -> &str {
    static NUMERALS: LazyLock<Vec<String>> = LazyLock::new(|| (-1..=256).map(|n| n.to_string()).collect());
    let number = integer(cell).filter(|_| cell.contains(['.', 'e', 'E']));
    number
        .and_then(|number| NUMERALS.get(usize::try_from(number.checked_add(1)?).ok()?))
        .map_or(cell, String::as_str)
}

/// Whether the line is the top or bottom of a frame, such as `+------+`.
pub fn is_frame_edge(line: &str) -> bool {
    let line = line.trim();
    line.starts_with(['+', '=', '┌', '└', '├'])
        && line.chars().all(|mark| "+-= ".contains(mark) || ('─'..='╿').contains(&mark))
}

/// Cuts off a comment. After a row of spaced cells, a `#` that no words follow is a wall.
fn without_row_comment(line: &str) -> &str {
    if line.trim_start().starts_with("//") {
        return "";
    }
    let Some(at) = [" #", "\t#", " //", "\t//"].iter().filter_map(|start| line.rfind(start)).max() else {
        return line;
    };
    let (row, comment) = line.split_at(at);
    let is_run_together = row.trim().chars().count() > 3 && !row.trim().contains([' ', '\t', ',', ';']);
    let is_words = comment.contains(char::is_alphabetic) && is_prose(comment) && !comment.contains(" . ");
    if !row.trim().is_empty() && (is_run_together || is_words || comment.contains("//")) { row } else { line }
}
