//! The Princeton course's form: a name, the size, `x y h|v length` for each car, and a full stop.

use std::fmt::Write;

use super::builder::PuzzleBuilder;
use super::meaning::axis_named;
use super::tokens::is_number_or_axis;
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::scan::{Parser, Scan};
use crate::format::text::{Line, integer, integers, is_comment, quoted, without_comment, words};
use crate::puzzle::{Axis, MAX_PIECES, Puzzle, PuzzleError, Side};

pub struct JamsParser;

/// The corner, axis and length on a car's line.
pub fn car(text: &str) -> Option<([i64; 2], Axis, i64)> {
    let words: Vec<&str> = words(without_comment(text)).take(5).collect();
    let [x, y, axis, length] = words[..] else { return None };
    Some(([integer(x)?, integer(y)?], axis_named(axis)?, integer(length)?))
}

fn is_full_stop(line: &Line) -> bool {
    words(without_comment(&line.text)).eq(["."])
}

/// Whether it is a car's line, sound or damaged.
fn may_be_car(text: &str) -> bool {
    let words = || words(without_comment(text));
    words().filter(|word| is_number_or_axis(word)).count() >= 2
        && words().count() <= 6
        && words().all(|word| word.len() <= 3 || is_number_or_axis(word))
}

impl Parser for JamsParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        // Any text may name a puzzle, so the name is known only by the size and the cars that follow it.
        let mut above: Vec<Line> = Vec::new();
        while let Some(line) = scan.lines.next_if(|line| !may_be_car(&line.text) && !is_full_stop(line)) {
            above.extend((!is_comment(&line.text)).then_some(line));
            if above.len() > 2 {
                scan.found.skip(&above.remove(0));
                scan.lines.unread(above);
                return Some(());
            }
        }
        let size = above.last().and_then(|line| integers(&line.text)).map(|[size]| size);
        let start = above.first().or(scan.lines.peek(0))?.number;
        if size.is_none() && scan.lines.peek(0).is_none() {
            above.iter().for_each(|line| scan.found.skip(line));
            return None;
        }
        let (mut cars, mut count) = (Vec::new(), 0);
        let is_closed = loop {
            let is_next_size = scan.lines.peek(1).is_some_and(|line| integers::<1>(&line.text).is_some());
            let belongs = |line: &Line| !is_next_size || is_full_stop(line) || may_be_car(&line.text);
            match scan.lines.next_if(belongs) {
                None => break false,
                Some(line) if is_full_stop(&line) => break true,
                Some(line) if is_comment(&line.text) => {}
                Some(line) => {
                    count += 1;
                    cars.extend((count <= MAX_PIECES).then_some(line));
                }
            }
        };
        let puzzle = match size {
            None => Err(InputError::new("the board's size must stand on a line of its own above the cars")),
            _ if count > MAX_PIECES => Err(PuzzleError::TooManyPieces { count }.into()),
            _ if !is_closed => Err(InputError::new("the puzzle is cut off: no line with `.` closes it")),
            Some(size) => read(size, &cars, &scan.options),
        };
        let entry = scan.found.add(start, puzzle);
        if let [name, _] = &above[..] {
            entry.name = Some(name.text.trim().to_owned());
        }
        Some(())
    }
}

fn read(size: i64, cars: &[Line], options: &ReadOptions) -> Result<Puzzle, InputError> {
    let mut builder = PuzzleBuilder::default();
    for (number, line) in cars.iter().enumerate() {
        let not_a_car =
            || InputError::new(format_args!("{} is not `x y h|v length`", quoted(&line.text))).at(line);
        let (corner, axis, length) = car(&line.text).ok_or_else(not_a_car)?;
        builder.add(line.number, number.to_string(), axis, corner, length)?;
    }
    let target = builder.target(options.target.as_deref().unwrap_or("0"))?;
    let exit = options.exit.unwrap_or(match builder.pieces[target].axis {
        Axis::Horizontal => Side::Right,
        Axis::Vertical => Side::Bottom,
    });
    let side = usize::try_from(size).unwrap_or(0);
    builder.build(options.size.unwrap_or((side, side)), target, exit)
}

/// The target must be the first piece.
pub fn write(puzzle: &Puzzle) -> String {
    let mut text = format!("Jam\n{}\n", puzzle.width());
    for piece in puzzle.pieces() {
        let axis = if piece.axis == Axis::Horizontal { 'h' } else { 'v' };
        let _ = writeln!(text, "{} {} {axis} {}", piece.corner.column, piece.corner.row, piece.length);
    }
    text + ".\n"
}
