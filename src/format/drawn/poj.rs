//! POJ problem 1817: a piece count and six rows, repeated until `0`.

use super::drawing::{CellError, Drawing, check_widths};
use super::row::{Row, characters};
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::scan::{Parser, Scan};
use crate::format::text::{Line, counted, integers, is_comment, is_prose, without_comment, words};
use crate::puzzle::{Puzzle, Side};

const SIDE: usize = 6;

pub struct PojParser;

impl Parser for PojParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let first = scan.lines.next()?;
        let count = words(&first.text).next().and_then(integers::<1>);
        let rows_on_first = words(without_comment(&first.text)).skip(1).count();
        let Some([count]) = count.filter(|_| rows_on_first == 0 || rows_on_first == SIDE) else {
            let is_row = |line: &Line| {
                Row::new(&line.text).cells.len() == SIDE && !is_comment(&line.text) && !is_prose(&line.text)
            };
            if is_row(&first) && (!scan.found.is_empty() || scan.lines.peek(0).is_some_and(is_row)) {
                while scan.lines.next_if(|line| integers::<1>(&line.text).is_none()).is_some() {}
                let error = InputError::new("these rows have no piece count above them").at(&first);
                scan.found.refuse(first.number, error);
            } else {
                scan.found.skip(&first);
            }
            return Some(());
        };
        if count == 0 {
            if let Some(after) = scan.lines.find(|line| !is_comment(&line.text)) {
                scan.found.warn(after.number, "the rest is not read, since a count of 0 closes the input");
            }
            return None;
        }
        let mut lines = vec![first];
        while rows_on_first == 0 && lines.len() <= 4 * SIDE {
            let is_complete = lines.len() > SIDE;
            let is_row = |line: &Line| {
                let row = Row::new(&line.text);
                integers::<1>(&line.text).is_none()
                    && !(is_complete && (row.is_title() || !row.is_plausible()))
            };
            let Some(line) = scan.lines.next_if(is_row) else { break };
            lines.extend((!is_comment(&line.text)).then_some(line));
        }
        let puzzle = read(&lines, &scan.options).map_err(|error| error.locate(&lines));
        if let Ok(pieces) = puzzle.as_ref().map(|puzzle| puzzle.pieces().len())
            && pieces as i64 != count
        {
            let warning = format!("the count is {count}, but the board has {pieces} pieces");
            scan.found.warn(lines[0].number, warning);
        }
        scan.found.add(lines[0].number, puzzle);
        Some(())
    }
}

fn read<'a>(lines: &'a [Line], options: &ReadOptions) -> Result<Puzzle, CellError<'a>> {
    let beside_count = words(without_comment(&lines[0].text)).skip(1).map(characters);
    let rows: Vec<Vec<&str>> =
        beside_count.chain(lines[1..].iter().map(|line| Row::new(&line.text).cells)).collect();
    check_widths(&rows, SIDE, "not")?;
    if rows.len() != SIDE {
        let fault = if rows.len() < SIDE { "is cut off" } else { "is too long" };
        let rows = counted(rows.len(), "row");
        return Err(CellError::new(format!("the case {fault}: it has {rows}, not {SIDE}")));
    }
    let mut drawing = Drawing::new((SIDE, SIDE), rows.concat(), options)?;
    let usual = if drawing.find("x").is_none() && drawing.find("X").is_some() { "X" } else { "x" };
    let target = drawing.assign_fixed(usual, options)?;
    drawing.puzzle(target, options.exit.unwrap_or(Side::Right))
}

/// One case, without the `0` that closes a file.
pub fn write(puzzle: &Puzzle) -> String {
    let rows: String = puzzle.rows(".", "").iter().map(|row| row.concat() + "\n").collect();
    format!("{}\n{rows}", puzzle.pieces().len())
}
