//! Moves with named fields: a table with a header, such as the Amsterdam course's `car,move`, or JSON objects.

use std::fmt::Write;

use super::notation::Notation;
use super::words::{DIRECTION_KEYS, is_any};
use super::written::WrittenMove;
use crate::format::table::{SEPARATORS, as_field, fields, unguarded};
use crate::format::text::{Line, integer, is_comment, without_comment};
use crate::puzzle::{Move, Puzzle};

const PIECES: [&str; 2] = ["car vehicle piece auto block truck", "label letter name id"];
const DISTANCES: &str = "distance dist steps cells spaces squares amount units tiles count delta offset by n";
/// Beside a direction, these come first and number the rows. Otherwise they hold the motion.
const MOVES: [&str; 2] = ["move action zet", "moves step"];
/// Words that say nothing in a name such as `car_id` or `Number of cells`.
const PADDING: &str = "num number no of in moved to id name label letter";

/// Which columns have the piece and its motion.
pub struct MoveTable {
    separator: char,
    piece: usize,
    /// A direction, a distance or both, in that order.
    motion: Vec<usize>,
    /// If no distance is named, the columns that might hold one.
    unexplained: Vec<usize>,
}

impl MoveTable {
    pub fn from_header(text: &str) -> Option<Self> {
        let is_header =
            text.len() < 200 && !text.contains(|mark: char| mark.is_numeric() || "{:".contains(mark));
        SEPARATORS.into_iter().filter(|&separator| is_header && text.contains(separator)).find_map(
            |separator| {
                let names = fields(text, separator);
                let table = Self::of(&Vec::from_iter(names.iter().map(|name| &**name)), separator)?;
                let is_sentence = separator == ' ' && names.len() > table.motion.len() + 1;
                (!table.motion.is_empty() && !is_sentence).then_some(table)
            },
        )
    }

    fn of(names: &[&str], separator: char) -> Option<Self> {
        let names: Vec<&str> = names.iter().map(|name| key_word(name)).collect();
        let find = |wanted: &str| names.iter().position(|name| is_any(name, wanted));
        let piece = PIECES.into_iter().find_map(find)?;
        let direction = find(DIRECTION_KEYS);
        let in_move =
            MOVES.into_iter().filter_map(find).find(|&at| direction.is_none_or(|direction| at > direction));
        let motion = match (direction, find(DISTANCES)) {
            (None, Some(distance)) => {
                [find(MOVES[0]).filter(|&at| at > piece && at < distance), Some(distance)]
            }
            (_, distance) => [direction, distance.or(in_move)],
        };
        let is_unexplained =
            |&at: &usize| motion[1].is_none() && at > piece && !is_any(names[at], "move step index order");
        let unexplained = (0..names.len()).filter(is_unexplained).collect();
        Some(Self { separator, piece, motion: motion.into_iter().flatten().collect(), unexplained })
    }

    /// The move of a row, or `None` within if it should have one. A line that is no row gives `None`.
    pub fn row(&self, line: &Line, notation: &Notation<'_>) -> Option<Option<WrittenMove>> {
        let move_in = |text: &str| {
            let cells = fields(text, self.separator);
            let cells: Vec<&str> = cells.iter().map(|cell| &**cell).collect();
            let label = unguarded(cells.get(self.piece)?);
            let is_ruled = self.separator == '|' && cells.len() > self.piece + 1;
            let is_meant =
                notation.is_label(label) || (is_ruled && cells.iter().any(|cell| integer(cell).is_some()));
            let is_row = is_meant || (!is_comment(text) && label.chars().all(char::is_alphanumeric));
            let slide = is_row.then(|| self.move_in(&cells, text, line.number, notation))?;
            (slide.is_some() || (is_meant && self.motion.iter().all(|&at| at < cells.len()))).then_some(slide)
        };
        let whole = move_in(&line.text);
        if matches!(whole, Some(Some(_))) { whole } else { move_in(without_comment(&line.text)).or(whole) }
    }

    fn move_in(&self, cells: &[&str], text: &str, line: u64, notation: &Notation<'_>) -> Option<WrittenMove> {
        if self.unexplained.iter().any(|&at| cells.get(at).is_some_and(|cell| integer(cell).is_some())) {
            return None;
        }
        let label = Some(unguarded(cells.get(self.piece)?)).filter(|label| !label.is_empty())?;
        let parts = self.motion.iter().map(|&at| cells.get(at).copied()).collect::<Option<Vec<&str>>>()?;
        let motion = parts.join(" ");
        if let Some(cells) =
            integer(&motion).filter(|_| notation.is_label(label) || !label.contains(['*', ' ']))
        {
            return Some(notation.signed(text, line, label, cells));
        }
        let whole_move = |text: &str| {
            let (slide, rest) = notation.move_at(text.trim_start_matches(['*', '`', ' ']), line)?;
            (!rest.contains(char::is_numeric)).then_some(slide)
        };
        // Beside a direction, a distance may have its sign too.
        let agrees = |slide: &WrittenMove| slide.direction.sign() < 0;
        whole_move(&format!("{label} {motion}"))
            .or_else(|| whole_move(&format!("{label} {}", motion.replacen(" -", " ", 1))).filter(agrees))
            .or_else(|| whole_move(parts.first()?))
    }
}

/// The one word that matters in a column's name, or else the whole name.
fn key_word(name: &str) -> &str {
    let words = || name.split(|mark: char| !mark.is_alphabetic()).filter(|word| !word.is_empty());
    let telling: Vec<&str> = words().filter(|word| !is_any(word, PADDING)).collect();
    match telling[..] {
        [] => words().next().unwrap_or(name),
        [word] => word.strip_suffix("Id").or(word.strip_prefix("num")).unwrap_or(word),
        [first, second] if is_any(first, DISTANCES) && is_any(second, DISTANCES) => first,
        _ => name,
    }
}

/// The move of `{"car": "B", "direction": "up", "steps": 2}`, as [`MoveTable::row`] gives it. The quotes may be
/// Python's, or missing.
pub fn move_of_object(object: &str, line: u64, notation: &Notation<'_>) -> Option<Option<WrittenMove>> {
    fn bare(text: &str) -> &str {
        text.trim().trim_matches(['"', '\''])
    }
    let pairs = fields(&object[1..object.len() - 1], ',');
    let (names, cells): (Vec<&str>, Vec<&str>) = pairs
        .iter()
        .filter_map(|pair| pair.split_once(':'))
        .map(|(name, cell)| (bare(name), bare(cell)))
        .unzip();
    let whole = names.iter().zip(&cells).filter(|pair| is_any(pair.0, MOVES[0])).find_map(|(_, cell)| {
        notation.move_at(cell, line).filter(|(slide, rest)| slide.is_certain && rest.is_empty())
    });
    if let Some((slide, _)) = whole {
        return Some(Some(slide));
    }
    let Some(table) = MoveTable::of(&names, ',') else {
        return names.iter().any(|name| is_any(name, DIRECTION_KEYS)).then_some(None);
    };
    let is_move = !table.motion.is_empty() || notation.is_label(cells[table.piece]);
    is_move.then(|| table.move_in(&cells, object, line, notation))
}

/// A solution as the Amsterdam course wants it: a `car,move` table of signed cells.
///
/// A label that a spreadsheet would take for a formula gets a leading `'`, which reading takes off again.
pub fn write_car_moves(puzzle: &Puzzle, moves: &[Move]) -> String {
    let mut text = "car,move\n".to_owned();
    for slide in moves {
        let _ = writeln!(text, "{},{}", as_field(&puzzle.pieces()[slide.piece].label), slide.cells);
    }
    text
}
