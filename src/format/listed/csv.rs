//! A list of cars. The Amsterdam course's table, `car,orientation,col,row,length`, and its dialects have conventions of
//! their own, which come first. What they do not settle is [inferred](super::inference).

use std::fmt::Write;

use super::columns::Meaning;
use super::coordinates::{CarTable, is_central};
use super::inference::CarList;
use super::records::{ListLines, ListShape, a_car_a_line, numbers, tokens};
use super::table::{Car, TableLayout};
use crate::format::error::InputError;
use crate::format::lines::Lookahead;
use crate::format::options::ReadOptions;
use crate::format::scan::{Parser, Scan};
use crate::format::text::{Line, as_field, is_comment, quoted, size_in, words};
use crate::puzzle::{Axis, MAX_PIECES, Puzzle, PuzzleError};

const HEADER: &str = "car,orientation,col,row,length";

/// A puzzle, the warnings about it, and what was inferred.
type Explained = Result<(Puzzle, Vec<String>, Option<String>), InputError>;

#[derive(Default)]
pub struct CsvParser {
    /// From a `# size 7x5` comment above the next table.
    size: Option<(usize, usize)>,
    /// Numbers that stand above a header.
    numbers_above: Vec<Line>,
    /// What the line just above says of each column, if it may be a header.
    names: Vec<Option<Meaning>>,
    /// The layout of the latest list, which holds for what follows it unless that shows another.
    shape: Option<ListShape>,
}

impl Parser for CsvParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let first = scan.lines.peek(0)?.clone();
        if let Some(layout) = header(&first) {
            scan.lines.next();
            self.table(layout, &first, scan);
            return Some(());
        }
        self.shape = ListShape::of(&mut scan.lines).or(self.shape);
        let shape = self.shape.unwrap_or(ListShape::Cars);
        if names_in(&first).is_none() && (shape.is_number_line(&first) || shape.is_row(&first)) {
            self.list(shape, scan);
        } else {
            scan.lines.next();
            self.size = stated_size(&first).or(self.size);
            self.names = names_in(&first).unwrap_or_default();
            if self.names.is_empty() && words(&first.text).next().is_some() && !first.text.starts_with("sep=")
            {
                scan.found.skip(&first);
            }
        }
        Some(())
    }
}

impl CsvParser {
    /// The size that a comment or the file's name gives.
    fn take_size(&mut self, scan: &Scan<'_>) -> Option<(usize, usize)> {
        scan.options.size.or(self.size.take()).or_else(|| size_in(&scan.file_name))
    }

    fn table(&mut self, layout: Result<TableLayout, InputError>, head: &Line, scan: &mut Scan<'_>) {
        let rows: Vec<Line> = std::iter::from_fn(|| next_row(&mut scan.lines)).take(4 * MAX_PIECES).collect();
        while next_row(&mut scan.lines).is_some() {}
        let (size, above) = (self.take_size(scan), std::mem::take(&mut self.numbers_above));
        let cars: Vec<Line> = rows
            .iter()
            .filter(|line| {
                !layout.as_ref().map_or(tokens(&line.text).is_empty(), |layout| is_no_car(layout, line))
            })
            .cloned()
            .collect();
        let named = names_in(head).unwrap_or_default();
        let list = CarList {
            named,
            size,
            numbers_above: above.iter().filter_map(numbers).collect(),
            ..a_car_a_line(&cars)
        };
        let has_layout = layout.is_ok();
        let known = layout.and_then(|layout| by_dialect(&layout, &rows, size, &scan.options));
        let is_aligned = list.rows.iter().all(|row| row.1.len() == list.named.len());
        let read = if is_aligned { settle(Some(known), has_layout, &[list], &scan.options) } else { known };
        if !is_aligned {
            above.iter().for_each(|line| scan.found.skip(line));
        }
        report(head.number, read, scan);
    }

    fn list(&mut self, shape: ListShape, scan: &mut Scan<'_>) {
        let starts_table =
            |line: &Line| header(line).is_some() || stated_size(line).is_some() || names_in(line).is_some();
        let mut list = ListLines::take(&mut scan.lines, shape, starts_table);
        let Some(start) = list.numbers_above.first().or(list.rows.first()).map(|line| line.number) else {
            return;
        };
        if list.rows.is_empty() {
            if scan.lines.peek(0).is_some_and(starts_table) {
                self.numbers_above = list.numbers_above;
            } else {
                scan.found.puzzle(start, Err(InputError::new("no cars follow this number")));
            }
            return;
        }
        list.numbers_above.splice(..0, self.numbers_above.drain(..));
        let size = self.take_size(scan);
        let read = |list: &ListLines, rows: &[Line]| {
            let layout =
                first_car(&rows[0]).or_else(|| first_car(rows.get(1)?)).filter(|_| shape == ListShape::Cars);
            let cuts: Vec<CarList> = list
                .cuts(rows)
                .into_iter()
                .map(|cut| CarList { size, named: self.names.clone(), ..cut })
                .collect();
            settle(
                layout.map(|layout| by_dialect(&layout, rows, size, &scan.options)),
                false,
                &cuts,
                &scan.options,
            )
        };
        // Two lists are hardly ever legal as one, so a blank line ends a list only if the whole is not.
        let mut result = read(&list, &list.rows);
        let breaks: Vec<usize> = (1..list.rows.len())
            .filter(|&row| list.rows[row].follows_blank)
            .chain([list.rows.len()])
            .collect();
        if let (Err(_), &[end, next_end, ..]) = (&result, &breaks[..])
            && let Ok(first) = read(&list, &list.rows[..end])
            && read(
                &ListLines { numbers_above: Vec::new(), rows: Vec::new(), skipped: Vec::new(), shape },
                &list.rows[end..next_end],
            )
            .is_ok()
        {
            list.skipped.retain(|line| line.number < list.rows[end].number);
            scan.lines.unread(list.rows.drain(end..));
            result = Ok(first);
        }
        report(start, result, scan);
        list.skipped.iter().for_each(|line| scan.found.skip(line));
    }
}

fn report(line: u64, read: Explained, scan: &mut Scan<'_>) {
    let puzzle = read.map(|(puzzle, warnings, note)| {
        warnings.into_iter().for_each(|warning| scan.found.doubt(line, Some(warning)));
        scan.found.note(line, note);
        puzzle
    });
    scan.found.puzzle(line, puzzle);
}

/// A dialect's own reading stands if its target is on the middle row, or if no other reading's is. Under its header,
/// it yields only on what no dialect has: another name for the target, or cars that are given by their bottom cells.
fn settle(known: Option<Explained>, has_header: bool, cuts: &[CarList], options: &ReadOptions) -> Explained {
    let is_overruled = |cut: &CarList| !cut.numbers_above.is_empty() || !cut.walls.is_empty();
    let is_spelt_out = options.columns.is_some() || options.coordinates.by_bottom == Some(true);
    let known = known.filter(|_| !is_spelt_out && !cuts.iter().any(is_overruled));
    if let Some(Ok(read)) = &known
        && is_central(&read.0)
    {
        return Ok(read.clone());
    }
    let mut readings = cuts.iter().map(|cut| cut.read(options));
    let first = readings.next().unwrap_or_else(|| Err(InputError::new("the list has no cars")));
    let inferred = first.or_else(|error| readings.find(Result::is_ok).unwrap_or(Err(error)));
    match (known, inferred) {
        (Some(known), Ok(inferred)) if !inferred.is_central => known,
        (Some(Ok(known)), Ok(inferred))
            if has_header && !(inferred.by_bottom && inferred.puzzle.width() < known.0.width()) =>
        {
            Ok(known)
        }
        (Some(Err(error)), Ok(inferred))
            if has_header
                && !inferred.by_bottom
                && inferred.puzzle.pieces().iter().any(|piece| piece.label == "X") =>
        {
            Err(error)
        }
        (_, Ok(inferred)) => Ok((inferred.puzzle, Vec::new(), inferred.note)),
        (Some(known), Err(_)) => known,
        (None, Err(error)) => Err(error),
    }
}

/// What each column means, if the line names enough of them to be a header.
pub fn names_in(line: &Line) -> Option<Vec<Option<Meaning>>> {
    let mut names: Vec<Option<Meaning>> =
        tokens(line.text.strip_prefix("# ").unwrap_or(&line.text)).into_iter().map(Meaning::named).collect();
    for at in 0..names.len() {
        names[at] = names[at].filter(|&name| !names[..at].contains(&Some(name)));
    }
    let known = names.iter().flatten().count();
    let has_number = words(&line.text).any(|word| word.parse::<i64>().is_ok());
    (known >= 3
        && 2 * known > names.len()
        && !has_number
        && (line.text.len() > 2 * names.len() + 2 || names.contains(&Some(Meaning::Length))))
    .then_some(names)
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
    let is_next_size = lines.peek(0).and_then(numbers).is_some_and(|numbers| numbers.len() < 3)
        && lines.peek(1).and_then(header).is_some();
    let mut row =
        lines.next_if(|line| !is_next_size && header(line).is_none() && stated_size(line).is_none())?;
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

fn is_no_car(layout: &TableLayout, line: &Line) -> bool {
    layout.is_blank(line) || is_remark(layout, line) || (layout.car(line).is_err() && layout.is_note(line))
}

fn by_dialect(
    layout: &TableLayout,
    rows: &[Line],
    size: Option<(usize, usize)>,
    options: &ReadOptions,
) -> Explained {
    let (others, rows): (Vec<&Line>, Vec<&Line>) = rows.iter().partition(|line| is_no_car(layout, line));
    let cars: Vec<Car> = rows.into_iter().map(|line| layout.car(line)).collect::<Result<_, _>>()?;
    let (puzzle, mut warnings) = match cars.len() {
        0 => Err(InputError::new("the table lists no cars")),
        1..=MAX_PIECES => CarTable { layout, cars: &cars, size, options }.read(),
        count => Err(PuzzleError::TooManyPieces { count }.into()),
    }?;
    let notes = others.into_iter().filter(|line| !layout.is_blank(line) && !is_remark(layout, line));
    warnings.extend(
        notes.map(|line| {
            format!("skipped {} in line {}, which is not a car", quoted(&line.text), line.number)
        }),
    );
    Ok((puzzle, warnings, None))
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
