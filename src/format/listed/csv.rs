//! Finds the lists of cars in a text: tables under a header, and bare lists.

use std::fmt::Write;

use super::bare::{BareList, ListShape};
use super::candidate::USUAL_SIDE;
use super::header::Header;
use super::list::CarList;
use super::tokens::{is_labelled_car, may_state_something, numbers};
use crate::format::error::InputError;
use crate::format::lookahead::Lookahead;
use crate::format::scan::{Parser, Reading, Scan};
use crate::format::table::{as_field, has_odd_quotes};
use crate::format::text::{Line, integer, is_comment, size_in, words};
use crate::puzzle::{Axis, MAX_PIECES, Puzzle};

const HEADER: &str = "car,orientation,col,row,length";
/// So many bare lists wait for their neighbours, at most.
const MOST_HELD: usize = 256;

#[derive(Default)]
pub struct CsvParser {
    /// What the lines above the next list say of it.
    above: CarList,
    /// The layout of the latest list, which holds for what follows it unless that shows another.
    shape: ListShape,
    /// Where a bare list ends is a guess, so each waits until the next is known to be sound.
    held: Vec<HeldList>,
}

struct HeldList {
    line: u64,
    reading: Result<Reading, InputError>,
    has_count: bool,
    /// Whether it stands next to a fault, and so may be only a part of a puzzle.
    may_be_part: bool,
}

impl Parser for CsvParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let Some(first) = scan.lines.peek(0).cloned() else {
            return (!self.held.is_empty()).then(|| self.release(0, scan));
        };
        if let Some(header) = Header::of(&first) {
            self.release(0, scan);
            scan.lines.next();
            self.table(header, first.number, scan);
            return Some(());
        }
        self.shape = ListShape::of(&mut scan.lines).unwrap_or(self.shape);
        if let Some(size) = stated_size(&first) {
            self.above.size = Some(size);
        } else if self.shape.is_number_line(&first) || self.shape.is_row(&first) {
            self.bare_list(scan);
            return Some(());
        } else if may_state_something(&first) {
            self.above.unexplained = Some(first);
        } else if words(&first.text).next().is_some() && !first.text.starts_with("sep=") {
            scan.found.skip(&first);
        }
        scan.lines.next().map(drop)
    }
}

impl CsvParser {
    /// Adds what the file's name and the lines above say.
    fn completed(&self, list: CarList, scan: &Scan<'_>) -> CarList {
        let above = self.above.unexplained.clone().filter(|_| list.dialect.is_none());
        CarList {
            numbers_above: [&self.above.numbers_above[..], &list.numbers_above].concat(),
            unexplained: list.unexplained.or(above),
            size: self.above.size,
            size_in_name: size_in(&scan.file_name),
            ..list
        }
    }

    fn table(&mut self, header: Header, start: u64, scan: &mut Scan<'_>) {
        let (mut rows, mut notes) = (Vec::new(), Vec::new());
        while let Some(line) = next_row(&mut scan.lines) {
            match numbers(&line).filter(|numbers| numbers.len() < 3 && rows.is_empty()) {
                Some(numbers) if self.above.numbers_above.len() < 4 => self.above.numbers_above.push(numbers),
                _ if header.is_blank(&line) || rows.len() + notes.len() > 8 * MAX_PIECES => {}
                _ if header.is_note(&line) => notes.push(line),
                _ => rows.push(line),
            }
        }
        let unexplained = notes.iter().find(|line| may_state_something(line)).cloned();
        let list = self.completed(CarList { unexplained, ..header.list(&rows) }, scan);
        self.above = CarList::default();
        scan.found.add(start, list.read(&scan.options));
        notes.iter().for_each(|line| scan.found.skip(line));
    }

    fn bare_list(&mut self, scan: &mut Scan<'_>) {
        let starts_table = |line: &Line| Header::of(line).is_some() || stated_size(line).is_some();
        let lines = BareList::take(&mut scan.lines, self.shape, starts_table);
        if lines.rows.is_empty() && scan.lines.peek(0).is_some_and(starts_table) {
            self.above.numbers_above = lines.numbers_above.iter().filter_map(numbers).collect();
            return;
        }
        let has_neighbour = !self.held.is_empty() || scan.lines.peek(0).is_some();
        let read = |lines: &BareList| {
            let line = lines.numbers_above.first().or(lines.rows.first())?.number;
            let list = self.completed(lines.list(), scan);
            let has_count = list.numbers_above.last() == Some(&vec![list.records.len() as i64]);
            let is_under_length = matches!(list.numbers_above.concat()[..], [.., 2 | 3]);
            let cause = "each car seems to stand under its length; put each on one line, and give --columns";
            let reading = match has_neighbour && is_under_length && list.records.len() == 1 {
                true => Err(InputError::new(cause)),
                false => list.read(&scan.options),
            };
            Some(HeldList { line, reading, has_count, may_be_part: false })
        };
        // Two lists are hardly ever legal as one, so a blank line ends a list only if the whole is not.
        let mut lists = Vec::from_iter(read(&lines));
        if lists.iter().any(|whole| whole.reading.is_err()) {
            let parts: Vec<HeldList> = lines.parts().iter().filter_map(read).collect();
            if parts.iter().filter(|part| part.reading.is_ok()).count() > 1 {
                lists = parts;
            }
        }
        for mut list in lists {
            if let Some(last) = self.held.last_mut() {
                last.may_be_part |= list.reading.is_err();
                list.may_be_part = last.reading.is_err();
            }
            self.held.push(list);
        }
        self.above = CarList::default();
        if self.held.len() > MOST_HELD {
            self.release(1, scan);
        }
        lines.skipped.iter().for_each(|line| scan.found.skip(line));
    }

    /// Reports all but the last `kept` lists.
    fn release(&mut self, kept: usize, scan: &mut Scan<'_>) {
        let faults = self.held.iter().filter(|list| list.reading.is_err()).count();
        // In a file that is mostly sound lists, a count shows that one is whole.
        let trusts_counts = 2 * faults < self.held.len();
        self.held.iter_mut().for_each(|list| list.may_be_part &= !(list.has_count && trusts_counts));
        let lists: Vec<HeldList> = self.held.drain(..self.held.len() - kept).collect();
        let first_fault = lists.iter().find_map(|list| list.reading.as_ref().err());
        if let Some(fault) =
            first_fault.filter(|_| lists.iter().all(|list| list.may_be_part || list.reading.is_err()))
        {
            return scan.found.refuse(lists[0].line, fault.clone());
        }
        for HeldList { line, reading, may_be_part, .. } in lists {
            let cause = "these cars may be only a part of a puzzle, since a list beside them cannot be read";
            scan.found
                .add(line, if may_be_part { reading.and(Err(InputError::new(cause))) } else { reading });
        }
    }
}

/// `# size 7x5`, or `size: 7`.
fn stated_size(line: &Line) -> Option<(usize, usize)> {
    let text = line.text.trim_start_matches(['#', ' ']);
    let rest = text.get(..4).filter(|word| word.eq_ignore_ascii_case("size")).map(|_| &text[4..])?;
    let rest = rest.trim_matches([' ', '\t', ':', '=', ',', ';']);
    let side = integer(rest).filter(|_| !is_comment(&line.text)).and_then(|side| side.try_into().ok());
    size_in(rest).or(side.map(|side| (side, side)))
}

/// The next line of this table. A new header starts another table.
fn next_row(lines: &mut Lookahead<'_>) -> Option<Line> {
    let is_next_size = lines.peek(0).and_then(numbers).is_some_and(|numbers| numbers.len() < 3)
        && lines.peek(1).and_then(Header::of).is_some();
    let mut row =
        lines.next_if(|line| !is_next_size && Header::of(line).is_none() && stated_size(line).is_none())?;
    // A quoted note may run over several lines.
    let is_open = |text: &str| has_odd_quotes(text) && !is_comment(text) && text.len() < 4096;
    while is_open(&row.text)
        && let Some(rest) = lines.next_if(|line| !is_labelled_car(line))
    {
        row.text = row.text + " " + &rest.text;
    }
    Some(row)
}

/// The size is stated only if the cars do not show it.
pub fn write(puzzle: &Puzzle) -> String {
    let reach =
        puzzle.pieces().iter().flat_map(|piece| piece.cells()).map(|cell| cell.row.max(cell.column) + 1);
    let side = reach.fold(USUAL_SIDE as usize, usize::max);
    let is_central = puzzle.target_piece().line() == (side - 1) / 2;
    let mut text = String::new();
    if (side, side) != (puzzle.width(), puzzle.height()) || (side > USUAL_SIDE as usize && !is_central) {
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
