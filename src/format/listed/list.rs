//! A list of cars, cut into fields that have no meaning yet.

use super::meaning::Meaning;
use crate::format::error::InputError;
use crate::format::text::Line;

/// One car.
#[derive(Clone)]
pub struct Record {
    /// The first of its lines.
    pub line: Line,
    pub fields: Vec<String>,
}

impl Record {
    /// Points at a field, or at the whole line if it has no such field.
    pub fn error(&self, at: usize, cause: &str) -> InputError {
        let text = &self.line.text;
        let end = self.fields.get(..=at).and_then(|fields| {
            fields.iter().try_fold(0, |from, cell| Some(from + text[from..].find(cell)? + cell.len()))
        });
        match end {
            Some(end) => InputError::new(cause).at_part(&self.line, &text[end - self.fields[at].len()..]),
            None => InputError::new(cause).at(&self.line),
        }
    }
}

/// What a header of the Amsterdam course states beyond its columns. Its target is `X` or `#`, on any row.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub origin: i64,
    /// Whether `y` counts up from the bottom.
    pub is_upward: bool,
    /// Whether the header is the one that is known to say `row,col` over data that is `col,row`.
    pub may_be_swapped: bool,
}

/// All that a file says of one puzzle.
#[derive(Clone, Default)]
pub struct CarList {
    pub records: Vec<Record>,
    /// What a header or the keys say of the first columns.
    pub named: Vec<Option<Meaning>>,
    pub dialect: Option<Dialect>,
    /// Whether its separator is a spreadsheet's.
    pub is_delimited: bool,
    pub numbers_above: Vec<Vec<i64>>,
    /// A line that may say something about the puzzle, and is no car.
    pub unexplained: Option<Line>,
    /// Each wall's two numbers, in the order and from the origin of the cars'.
    pub walls: Vec<[i64; 2]>,
    /// The exit's two numbers, likewise.
    pub exit: Option<[i64; 2]>,
    /// The width and the height, if the text states them by name.
    pub size: Option<(usize, usize)>,
    /// A size in the file's name, which may be about something else.
    pub size_in_name: Option<(usize, usize)>,
}

impl CarList {
    /// Whether its header is one under which `y` counts up from the bottom.
    pub fn is_upward(&self) -> bool {
        self.dialect.is_some_and(|dialect| dialect.is_upward)
    }
}
