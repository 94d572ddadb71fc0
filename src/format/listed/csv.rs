//! The Amsterdam course's table, `car,orientation,col,row,length`, and its dialects.

use std::fmt::Write;

use super::coordinates::CarTable;
use super::table::{Car, TableLayout};
use crate::format::error::InputError;
use crate::format::lines::Lookahead;
use crate::format::scan::{Parser, Scan};
use crate::format::text::{Line, as_field, integer, is_comment, quoted, size_in, words};
use crate::puzzle::{Axis, MAX_PIECES, Puzzle, PuzzleError};

const HEADER: &str = "car,orientation,col,row,length";

#[derive(Default)]
pub struct CsvParser {
    /// From a `# size 7x5` comment above the next table.
    size: Option<(usize, usize)>,
    /// Lines above a table that has no header, which may be its first cars, damaged.
    suspect: Option<Line>,
    /// The number of the line just above, if it may be a header with names that are not known.
    unknown_header: Option<u64>,
}

impl Parser for CsvParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let first = scan.lines.next()?;
        let (start, unknown_header) = (first.number, self.unknown_header.take());
        let layout = if let Some(layout) = header(&first) {
            self.suspect.take().inspect(|line| scan.found.skip(line));
            layout
        } else if let Some(layout) = first_car(&first) {
            let damaged = self.suspect.take().and_then(|line| layout.car(&line).err());
            if let Some(line) = unknown_header {
                scan.found
                    .warn(line, "these column names are not known, so the columns are found by their order");
            }
            scan.lines.unread([first].into_iter());
            damaged.map_or(Ok(layout), Err)
        } else {
            self.size = stated_size(&first).or(self.size);
            self.unknown_header =
                (first.text.split([',', ';', '\t']).filter(|name| !name.is_empty()).count() >= 4)
                    .then_some(start);
            if !is_comment(&first.text) && words(&first.text).filter_map(integer).count() >= 2 {
                self.suspect.replace(first).inspect(|line| scan.found.skip(line));
            } else if words(&first.text).next().is_some() && !first.text.starts_with("sep=") {
                scan.found.skip(&first);
            }
            return Some(());
        };
        let size = scan.options.size.or(self.size.take()).or_else(|| size_in(&scan.file_name));
        let puzzle = layout.and_then(|layout| {
            let cars = cars(&layout, scan)?;
            let (puzzle, warnings) =
                CarTable { layout: &layout, cars: &cars, size, options: &scan.options }.read()?;
            warnings.into_iter().for_each(|warning| scan.found.doubt(start, Some(warning)));
            Ok(puzzle)
        });
        while next_row(&mut scan.lines).is_some() {}
        scan.found.puzzle(start, puzzle);
        Some(())
    }
}

/// A header may stand in a comment, as NumPy writes it.
pub fn header(line: &Line) -> Option<Result<TableLayout, InputError>> {
    TableLayout::from_header(line).filter(|layout| layout.is_ok() || !is_comment(&line.text))
}

pub fn first_car(line: &Line) -> Option<TableLayout> {
    TableLayout::from_car(line).filter(|layout| !is_remark(layout, line))
}

/// One dialect calls its target `#`, so a comment is a line that starts so and is not that car.
fn is_remark(layout: &TableLayout, line: &Line) -> bool {
    is_comment(&line.text) && !layout.car(line).is_ok_and(|car| car.label == "#") && {
        let after = &line.text.trim_start()[1..];
        !after.trim_start_matches(' ').starts_with([',', ';'])
    }
}

fn stated_size(line: &Line) -> Option<(usize, usize)> {
    line.text.strip_prefix("# size ").and_then(size_in)
}

/// The next line of this table. A new header starts another table.
fn next_row(lines: &mut Lookahead<'_>) -> Option<Line> {
    let mut row = lines.next_if(|line| header(line).is_none() && stated_size(line).is_none())?;
    // A quoted note may run over several lines.
    let is_open = |text: &str| text.matches('"').count() % 2 == 1;
    if is_open(&row.text) && !is_comment(&row.text) {
        let is_plain = |line: &Line| TableLayout::from_car(line).is_none();
        while let Some(rest) =
            lines.next_if(|line| is_open(&row.text) && row.text.len() < 4096 && is_plain(line))
        {
            row.text = row.text + " " + &rest.text;
        }
    }
    Some(row)
}

fn cars(layout: &TableLayout, scan: &mut Scan<'_>) -> Result<Vec<Car>, InputError> {
    let (mut cars, mut count, mut notes) = (Vec::new(), 0, 0);
    while let Some(line) = next_row(&mut scan.lines) {
        if layout.is_blank(&line) || is_remark(layout, &line) {
            continue;
        }
        match layout.car(&line) {
            Ok(car) => {
                count += 1;
                cars.extend((count <= MAX_PIECES).then_some(car));
            }
            Err(_) if notes < MAX_PIECES && layout.is_note(&line) => {
                notes += 1;
                scan.found
                    .warn(line.number, format_args!("skipped {}, which is not a car", quoted(&line.text)));
            }
            Err(error) => return Err(error),
        }
    }
    match count {
        0 => Err(InputError::new("the table lists no cars")),
        1..=MAX_PIECES => Ok(cars),
        _ => Err(PuzzleError::TooManyPieces { count }.into()),
    }
}

/// The size is stated only if the cars do not show it.
pub fn write(puzzle: &Puzzle) -> String {
    let reach =
        puzzle.pieces().iter().flat_map(|piece| piece.cells()).map(|cell| cell.row.max(cell.column) + 1);
    let side = reach.max().unwrap_or(0);
    let mut text = String::new();
    if (side, side) != (puzzle.width(), puzzle.height()) {
        let _ = writeln!(text, "# size {}x{}", puzzle.width(), puzzle.height());
    }
    let _ = writeln!(text, "{HEADER}");
    for piece in puzzle.pieces() {
        let axis = if piece.axis == Axis::Horizontal { 'H' } else { 'V' };
        let (column, row) = (piece.corner.column + 1, piece.corner.row + 1);
        let _ = writeln!(text, "{},{axis},{column},{row},{}", as_field(&piece.label), piece.length);
    }
    text
}
