//! The Bandung course's form: `rows columns`, a piece count, and a grid with the exit `K` outside it.

use super::drawing::{CellError, Drawing, check_size};
use super::row::{Row, characters};
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::scan::{Parser, Scan};
use crate::format::text::{Line, counted, integers, is_comment, is_prose, without_comment};
use crate::puzzle::{Axis, MAX_CELLS, Puzzle, Side};

pub struct ItbParser;

/// The rows and columns, and the piece count if it stands on the same line.
pub fn header(text: &str) -> Option<([i64; 2], Option<i64>)> {
    let with_count = || integers(text).map(|[rows, columns, count]| ([rows, columns], Some(count)));
    integers(text).map(|size| (size, None)).or_else(with_count)
}

impl Parser for ItbParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let first = scan.lines.next()?;
        let size = header(&first.text);
        if size.is_none() && (is_comment(&first.text) || is_prose(&first.text) || scan.found.is_empty()) {
            scan.found.skip(&first);
            return Some(());
        }
        while scan.lines.next_if(|line| is_comment(&line.text)).is_some() {}
        let count_line = scan.lines.next_if(|line| integers::<1>(&line.text).is_some());
        let count = count_line.and_then(|line| integers(&line.text)).map(|[count]| count);
        let mut lines: Vec<Line> = Vec::new();
        let belongs =
            |line: &Line| header(&line.text).is_none() && (is_comment(&line.text) || !is_title(line));
        while let Some(line) = scan.lines.next_if(belongs) {
            if !is_comment(&line.text) && lines.len() <= MAX_CELLS + 2 {
                lines.push(line);
            }
        }
        let Some((size, count_beside)) = size else {
            let error =
                InputError::new("a puzzle must start with its numbers of rows and columns").at(&first);
            scan.found.refuse(first.number, error);
            return Some(());
        };
        let puzzle = read(size, &lines, &scan.options).map_err(|error| error.locate(&lines));
        if let (Ok(puzzle), Some(count)) = (&puzzle, count.or(count_beside)) {
            let others = puzzle.pieces().len() - 1;
            if others as i64 != count {
                let message =
                    format!("the header counts {count} pieces besides the target, but there are {others}");
                scan.found.warn(first.number, message);
            }
        }
        scan.found.add(first.number, puzzle);
        Some(())
    }
}

/// No row has a space inside it, except between all its cells.
fn is_title(line: &Line) -> bool {
    let row = Row::new(&line.text);
    row.is_title() && (line.follows_blank || row.is_spaced || !row.is_plausible())
}

/// A line's cells, each with its distance from the left margin.
fn placed_cells(line: &Line) -> Vec<(usize, &str)> {
    let cells = characters(without_comment(&line.text)).into_iter().enumerate();
    cells.filter(|(_, cell)| !cell.trim().is_empty()).collect()
}

/// Where the `K` stands.
struct ExitMark<'a> {
    side: Side,
    /// Its row, or its column if that can be told.
    line: Option<usize>,
    mark: &'a str,
}

fn read<'a>(
    [height, width]: [i64; 2],
    lines: &'a [Line],
    options: &ReadOptions,
) -> Result<Puzzle, CellError<'a>> {
    let (Ok(height @ 1..), Ok(width @ 1..)) = (usize::try_from(height), usize::try_from(width)) else {
        return Err(CellError::new(format!("the header gives a size of {height} rows and {width} columns")));
    };
    check_size((width, height), options)?;
    if lines.is_empty() {
        return Err(CellError::new("the puzzle is cut off: no grid follows its header"));
    }
    let mut rows: Vec<_> = lines.iter().map(placed_cells).collect();
    let has = |mark: &str| rows.iter().flatten().any(|cell| cell.1 == mark);
    let exit_mark = if has("K") || has("P") { "K" } else { "k" };
    let target_mark = if has("p") && !has("P") { "p" } else { "P" };

    let exit = take_exit(&mut rows, exit_mark, (width, height))?;
    if rows.len() != height {
        let cause = format!("the grid has {}, not {height}", counted(rows.len(), "row"));
        return Err(CellError::new(format!("the size differs from the header: {cause}")));
    }
    if let Some(index) = rows.iter().position(|row| row.len() != width) {
        let cause = format!("row {} has {}, not {width}", index + 1, counted(rows[index].len(), "cell"));
        let part = rows[index].first().map_or(exit.mark, |cell| cell.1);
        return Err(CellError::at(part, format!("the size differs from the header: {cause}")));
    }
    let cells = rows.iter().flatten().map(|cell| cell.1).collect();
    let mut drawing = Drawing::new((width, height), cells, options)?;
    let target = drawing.assign_fixed(target_mark, options)?;
    let piece = drawing.piece(&drawing.marks[target])?;
    if options.exit.is_none() && (piece.axis != exit.side.axis() || exit.line != Some(piece.line())) {
        let place = |axis: Axis, line: Option<usize>| match (axis, line) {
            (Axis::Horizontal, Some(row)) => format!("row {}", row + 1),
            (Axis::Vertical, Some(column)) => format!("column {}", column + 1),
            (_, None) => "no column of the grid".to_owned(),
        };
        let (exit_line, own_line) =
            (place(exit.side.axis(), exit.line), place(piece.axis, Some(piece.line())));
        let cause = format!(
            "the exit is not in line with the target: {exit_mark} is at the {} of {exit_line}, and {} slides \
             along {own_line}",
            exit.side, piece.label
        );
        return Err(CellError::at(exit.mark, cause));
    }
    drawing.puzzle(target, options.exit.unwrap_or(exit.side))
}

/// Removes the exit's mark, and its line if it has one to itself.
fn take_exit<'a>(
    rows: &mut Vec<Vec<(usize, &'a str)>>,
    exit_mark: &str,
    (width, height): (usize, usize),
) -> Result<ExitMark<'a>, CellError<'a>> {
    let places: Vec<(usize, usize)> = (rows.iter().enumerate())
        .flat_map(|(row, cells)| {
            (0..cells.len()).filter(|&at| cells[at].1 == exit_mark).map(move |at| (row, at))
        })
        .collect();
    let (row, at) = match places[..] {
        [] => return Err(CellError::new("there must be exactly one exit K, but there is none")),
        [only] => only,
        [_, (row, at), ..] => {
            let cause = format!("there must be exactly one exit {exit_mark}, but there are {}", places.len());
            return Err(CellError::at(rows[row][at].1, cause));
        }
    };
    let (indent, mark) = rows[row].remove(at);
    let is_alone =
        rows[row].is_empty() || (rows.len() > height && rows[row].iter().all(|cell| cell.1 == "."));
    if is_alone && (row == 0 || row == rows.len() - 1) {
        rows.remove(row);
        let column = rows.first().and_then(|cells| cells.iter().position(|cell| cell.0 == indent));
        return Ok(ExitMark { side: if row == 0 { Side::Top } else { Side::Bottom }, line: column, mark });
    }
    if (at != 0 && at != rows[row].len()) || rows[row].len() + 1 == width || is_alone {
        return Err(CellError::at(
            mark,
            format!("the exit {exit_mark} is inside the grid; it must stand outside it"),
        ));
    }
    Ok(ExitMark { side: if at == 0 { Side::Left } else { Side::Right }, line: Some(row), mark })
}

pub fn write(puzzle: &Puzzle) -> String {
    let line = puzzle.target_piece().line();
    let mut rows: Vec<String> = puzzle.rows(".", "").iter().map(|row| row.concat()).collect();
    match puzzle.exit() {
        Side::Right => rows[line].push('K'),
        Side::Left => {
            (0..).zip(&mut rows).for_each(|(row, text)| text.insert(0, if row == line { 'K' } else { ' ' }))
        }
        Side::Top => rows.insert(0, " ".repeat(line) + "K"),
        Side::Bottom => rows.push(" ".repeat(line) + "K"),
    }
    format!("{} {}\n{}\n{}\n", puzzle.height(), puzzle.width(), puzzle.pieces().len() - 1, rows.join("\n"))
}
