//! From a rectangle of marks to pieces and walls.

use crate::format::error::{InputError, no_such_target};
use crate::format::options::{ReadOptions, option};
use crate::format::text::{Line, counted};
use crate::puzzle::{Axis, Cell, MAX_CELLS, Piece, Puzzle, PuzzleError, Side};

/// What a mark stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Empty,
    Wall,
    Piece,
}

/// All the cells that bear one text.
pub struct MarkedCells<'a> {
    /// As it stands in the first cell.
    pub text: &'a str,
    pub role: Role,
    pub corner: Cell,
    pub count: usize,
    axis: Option<Axis>,
    /// The index of the first cell that does not continue the straight run from the corner.
    stray: Option<usize>,
}

impl MarkedCells<'_> {
    /// The axis, if the cells are one straight run of two or more.
    pub fn axis(&self) -> Option<Axis> {
        self.axis.filter(|_| self.stray.is_none())
    }

    fn add(&mut self, cell: Cell, index: usize) {
        // Most cells are empty ones, which soon stray.
        if self.stray.is_some() {
            self.count += 1;
            return;
        }
        let Cell { row, column } = self.corner;
        let axis = *self.axis.get_or_insert(if cell.row == row { Axis::Horizontal } else { Axis::Vertical });
        let expected = match axis {
            Axis::Horizontal => Cell { row, column: column + self.count },
            Axis::Vertical => Cell { row: row + self.count, column },
        };
        if cell != expected {
            self.stray = Some(index);
        }
        self.count += 1;
    }
}

/// An error in a drawing, with the text of the cell that shows it. That text is a slice of its line, which gives the place.
pub struct CellError<'a> {
    cause: String,
    part: Option<&'a str>,
}

impl<'a> CellError<'a> {
    pub fn new(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), part: None }
    }

    pub fn at(part: &'a str, cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), part: Some(part) }
    }

    /// Finds the place among the lines that the cells were cut from.
    pub fn locate(self, lines: &[Line]) -> InputError {
        let error = InputError::new(self.cause);
        let holds = |line: &Line, part: &str| line.text.as_bytes().as_ptr_range().contains(&part.as_ptr());
        let place = self.part.and_then(|part| Some((lines.iter().find(|line| holds(line, part))?, part)));
        match (place, lines) {
            (Some((line, part)), _) => error.at_part(line, part),
            (None, [line]) => error.at(line),
            (None, _) => error,
        }
    }
}

/// A board's cells, grouped by mark. Every mark starts as a piece.
pub struct Drawing<'a> {
    pub width: usize,
    pub height: usize,
    pub marks: Vec<MarkedCells<'a>>,
    cells: Vec<&'a str>,
    /// For each one-byte mark, its index plus one: a corpus has millions of boards.
    ascii_marks: [u16; 128],
    /// The indices of the rest. Most boards have none.
    other_marks: Vec<usize>,
}

impl<'a> Drawing<'a> {
    /// `cells` are `width` times `height` marks, row by row.
    pub fn new(
        (width, height): (usize, usize),
        cells: Vec<&'a str>,
        options: &ReadOptions,
    ) -> Result<Self, CellError<'a>> {
        check_size((width, height), options)?;
        let marks = Vec::with_capacity(20);
        let mut drawing =
            Self { width, height, marks, cells, ascii_marks: [0; 128], other_marks: Vec::new() };
        for row in 0..height {
            for column in 0..width {
                drawing.add(Cell { row, column });
            }
        }
        // Two labels that were lost in decoding would look alike, and could join two pieces into one.
        let mut others = drawing.other_marks.iter().map(|&mark| drawing.marks[mark].text);
        match others.find(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            Some(lost) => Err(CellError::at(
                lost,
                "this mark is not in the encoding of the file's start; --encoding names it",
            )),
            None => Ok(drawing),
        }
    }

    /// Rows of the width that most of them have.
    pub fn of_rows(rows: &[Vec<&'a str>], options: &ReadOptions) -> Result<Self, CellError<'a>> {
        let count_of = |width: usize| rows.iter().filter(|row| row.len() == width).count();
        let width =
            rows.iter().take(MAX_CELLS).rev().map(Vec::len).max_by_key(|&it| count_of(it)).unwrap_or(0);
        check_widths(rows, width, "but the others have")?;
        Self::new((width, rows.len()), rows.concat(), options)
    }

    fn add(&mut self, cell: Cell) {
        let index = cell.row * self.width + cell.column;
        let text = self.cells[index];
        if let Some(known) = self.find(text) {
            return self.marks[known].add(cell, index);
        }
        self.marks.push(MarkedCells {
            text,
            role: Role::Piece,
            corner: cell,
            count: 1,
            axis: None,
            stray: None,
        });
        match text.as_bytes() {
            &[byte] => self.ascii_marks[usize::from(byte)] = self.marks.len() as u16,
            _ => self.other_marks.push(self.marks.len() - 1),
        }
    }

    /// The index of a mark.
    pub fn find(&self, text: &str) -> Option<usize> {
        match text.as_bytes() {
            &[byte] => usize::from(self.ascii_marks[usize::from(byte)]).checked_sub(1),
            _ => self.other_marks.iter().copied().find(|&mark| self.marks[mark].text == text),
        }
    }

    /// Gives a mark its role, if the board has that mark.
    pub fn assign(&mut self, text: &str, role: Role) {
        if let Some(mark) = self.find(text) {
            self.marks[mark].role = role;
        }
    }

    /// Gives the roles in a format whose empty cell is always a dot. Returns the target, which is usually labelled `usual`.
    pub fn assign_fixed(&mut self, usual: &str, options: &ReadOptions) -> Result<usize, CellError<'a>> {
        self.assign(".", Role::Empty);
        self.assign_named(options);
        self.target_named(options.target.as_deref().unwrap_or(usual))
    }

    /// Gives the roles that the user named.
    pub fn assign_named(&mut self, options: &ReadOptions) {
        for (marks, role) in [(&options.empty, Role::Empty), (&options.walls, Role::Wall)] {
            for text in marks.iter().flatten() {
                self.assign(text, role);
            }
        }
    }

    /// The mark with the target's label.
    pub fn target_named(&self, label: &str) -> Result<usize, CellError<'a>> {
        self.find(label).ok_or_else(|| CellError::new(no_such_target(label)))
    }

    pub fn piece(&self, mark: &MarkedCells<'a>) -> Result<Piece, CellError<'a>> {
        let (label, corner) = (mark.text, mark.corner);
        if let Some(index) = mark.stray {
            let stray = Cell { row: index / self.width, column: index % self.width };
            let cause = match mark.count > 3 && self.marks.iter().all(|other| other.role != Role::Empty) {
                true => format!(
                    "no cell is empty, and {label} is no piece; give {} if it marks the empty cells",
                    option("empty", label)
                ),
                false => format!("{label} is bent or split: it starts at {corner} and also covers {stray}"),
            };
            return Err(CellError::at(self.cells[index], cause));
        }
        let axis = mark.axis.ok_or_else(|| {
            let hint = "--wall makes it a wall, and the json format can give it a direction";
            CellError::at(
                label,
                format!("{label} covers only one cell, at {corner}, so it has no direction; {hint}"),
            )
        })?;
        Ok(Piece { label: label.to_owned(), axis, corner, length: mark.count })
    }

    pub fn puzzle(&mut self, target: usize, exit: Side) -> Result<Puzzle, CellError<'a>> {
        self.marks[target].role = Role::Piece;
        let (mut pieces, mut walls) = (Vec::with_capacity(self.marks.len()), Vec::new());
        for mark in &self.marks {
            match mark.role {
                Role::Empty => {}
                Role::Piece => pieces.push(self.piece(mark)?),
                Role::Wall => walls.extend(
                    (mark.corner.row * self.width + mark.corner.column..self.cells.len())
                        .filter(|&index| self.cells[index] == mark.text)
                        .take(mark.count)
                        .map(|index| Cell { row: index / self.width, column: index % self.width }),
                ),
            }
        }
        let label = self.marks[target].text;
        let target = self.marks[..target].iter().filter(|mark| mark.role == Role::Piece).count();
        Puzzle::new(self.width, self.height, pieces, walls, target, exit).map_err(|error| match error {
            PuzzleError::ExitNotInLine { .. } => {
                CellError::at(label, format!("{error}; --exit names the side"))
            }
            _ => CellError::new(error),
        })
    }
}

/// `versus` leads up to the width in the message.
pub fn check_widths<'a>(rows: &[Vec<&'a str>], width: usize, versus: &str) -> Result<(), CellError<'a>> {
    let Some((row, number)) = rows.iter().zip(1..).find(|it| it.0.len() != width) else { return Ok(()) };
    let cause = format!("row {number} has {}, {versus} {width}", counted(row.len(), "cell"));
    Err(CellError::at(row.first().unwrap_or(&""), cause))
}

/// Checks a size against the limit and against `--size`.
pub fn check_size((width, height): (usize, usize), options: &ReadOptions) -> Result<(), CellError<'static>> {
    match options.size {
        _ if width.saturating_mul(height) > MAX_CELLS => {
            Err(CellError::new(PuzzleError::TooManyCells { width, height }))
        }
        Some((columns, rows)) if (columns, rows) != (width, height) => {
            Err(CellError::new(format!("the board is {width}x{height}, but --size says {columns}x{rows}")))
        }
        _ => Ok(()),
    }
}

/// On a board with no empty cell, an `x` could be taken for one, and a `#` for a comment.
pub fn wall_mark(puzzle: &Puzzle) -> &'static str {
    if puzzle.empty_count() > 0 { "x" } else { "█" }
}
