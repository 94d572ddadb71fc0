//! HDU problem 3900: a block count, `index x1 y1 x2 y2` for each block, and the red block's index.

use std::collections::VecDeque;
use std::fmt::Write;

use super::builder::PuzzleBuilder;
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::scan::{Parser, Scan};
use crate::format::text::{counted, integer, is_prose, quoted, without_comment, words};
use crate::puzzle::{Axis, MAX_PIECES, Puzzle, Side};

pub const SIZE: (usize, usize) = (6, 6);
pub const EXIT_ROW: usize = 2;
const NUMBERS_IN_A_BLOCK: usize = 5;

/// Line ends mean nothing in this format, but where a file has the usual ones they show where a damaged case
/// ends.
#[derive(Default)]
pub struct HduParser {
    numbers: VecDeque<Number>,
}

struct Number {
    /// Or the word that stands in its place.
    value: Result<i64, Box<str>>,
    line: u64,
    /// How many numbers its line holds.
    on_line: usize,
}

impl Parser for HduParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        if self.numbers.is_empty() {
            return self.read_line(scan);
        }
        let line = self.numbers[0].line;
        // Some files close with a 0, as other judges' do.
        if self.numbers[0].value == Ok(0) && !self.fill(2, scan) {
            return None;
        }
        let count = self.count();
        let length = count.as_ref().map_or(1, |count| count * NUMBERS_IN_A_BLOCK + 2);
        self.fill(length, scan);
        let mut puzzle = count.clone().and_then(|count| self.case(count, &scan.options));
        let mut taken = length.min(self.numbers.len());
        if puzzle.is_err() || self.numbers[taken - 1].on_line != 1 {
            match self.by_lines(scan) {
                Some((length, fault)) if puzzle.is_err() => {
                    taken = length;
                    puzzle = fault.filter(|_| count.is_ok()).map_or(puzzle, Err);
                }
                Some((length, Some(fault)))
                    if self.numbers[1].on_line == NUMBERS_IN_A_BLOCK && length < taken =>
                {
                    (taken, puzzle) = (length, Err(fault));
                }
                None if count.is_err() => {
                    let cause = puzzle.err()?.cause().to_owned() + ", so the rest is not read";
                    scan.lines.give_up(InputError::new(cause).on_line(line));
                    return None;
                }
                _ => {}
            }
        }
        self.numbers.drain(..taken);
        scan.found.add(line, puzzle);
        Some(())
    }
}

impl HduParser {
    fn read_line(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let line = scan.lines.next()?;
        let text = without_comment(&line.text);
        let starts_with_number = words(text).next().and_then(integer).is_some();
        if !starts_with_number && (is_prose(text) || (scan.found.is_empty() && self.numbers.is_empty())) {
            scan.found.skip(&line);
            return Some(());
        }
        let on_line = words(text).count();
        let value = |word: &str| integer(word).ok_or_else(|| quoted(word).into());
        self.numbers.extend(words(text).map(|word| Number {
            value: value(word),
            line: line.number,
            on_line,
        }));
        Some(())
    }

    fn fill(&mut self, count: usize, scan: &mut Scan<'_>) -> bool {
        while self.numbers.len() < count && self.read_line(scan).is_some() {}
        self.numbers.len() >= count
    }

    fn value(&self, index: usize) -> Result<i64, InputError> {
        let Some(Number { value, line, .. }) = self.numbers.get(index) else {
            return Err(InputError::new("the case is cut off: the input ends before the red block's index"));
        };
        value
            .clone()
            .map_err(|word| InputError::new(format_args!("{word} is not a whole number")).on_line(*line))
    }

    fn count(&self) -> Result<usize, InputError> {
        let count = self.value(0)?;
        match usize::try_from(count) {
            Ok(count @ 1..=MAX_PIECES) => Ok(count),
            _ if count < 1 => Err(InputError::new(format_args!("the block count is {count}"))),
            _ => {
                Err(InputError::new(format_args!("{count} blocks are past the limit of {MAX_PIECES} pieces")))
            }
        }
    }

    fn case(&self, count: usize, options: &ReadOptions) -> Result<Puzzle, InputError> {
        let red_at = count * NUMBERS_IN_A_BLOCK + 1;
        let red = self.value(red_at)?;
        let mut builder = PuzzleBuilder::default();
        for at in (1..red_at).step_by(NUMBERS_IN_A_BLOCK) {
            let [index, x1, y1, x2, y2] = [0, 1, 2, 3, 4].map(|offset| self.value(at + offset));
            let (index, x1, y1, x2, y2, line) = (index?, x1?, y1?, x2?, y2?, self.numbers[at].line);
            let fault =
                |cause: &str| Err(InputError::new(format_args!("block {index} {cause}")).on_line(line));
            let (axis, span) = match (x1.abs_diff(x2), y1.abs_diff(y2)) {
                (0, 0) => return fault("covers only one cell, so it has no direction"),
                (span, 0) => (Axis::Horizontal, span),
                (0, span) => (Axis::Vertical, span),
                _ => return fault(&format!("is not straight: its corners are {x1} {y1} and {x2} {y2}")),
            };
            let length = 1i64.saturating_add_unsigned(span);
            builder.add(line, index.to_string(), axis, [x1.min(x2), y1.min(y2)], length)?;
        }
        let on_red_line = |error: InputError| error.on_line(self.numbers[red_at].line);
        let target =
            builder.target(options.target.as_deref().unwrap_or(&red.to_string())).map_err(on_red_line)?;
        let puzzle =
            builder.build(options.size.unwrap_or(SIZE), target, options.exit.unwrap_or(Side::Right))?;
        let row = puzzle.pieces()[target].line();
        if row != EXIT_ROW && options.size.is_none() && options.exit.is_none() {
            let cause = format!(
                "the exit is not in line with the target: block {} is at y={row}, and the exit at y={EXIT_ROW}; \
                 --exit right puts it on the block's own row",
                puzzle.pieces()[target].label
            );
            return Err(on_red_line(InputError::new(cause)));
        }
        Ok(puzzle)
    }

    /// If the case is laid out as a count, lines of blocks and an index: its length, and any fault in that layout.
    fn by_lines(&mut self, scan: &mut Scan<'_>) -> Option<(usize, Option<InputError>)> {
        let (mut at, mut blocks, mut fault) = (1, 0, None);
        while self.numbers[0].on_line == 1 && self.fill(at + 1, scan) && self.numbers[at].on_line > 1 {
            let Number { line, on_line, .. } = self.numbers[at];
            if on_line > 2 * NUMBERS_IN_A_BLOCK || blocks > 100 * MAX_PIECES {
                return None;
            }
            if on_line != NUMBERS_IN_A_BLOCK {
                let cause = format!("this block has {on_line} numbers, not the five of `index x1 y1 x2 y2`");
                fault.get_or_insert(InputError::new(cause).on_line(line));
            }
            (at, blocks) = (at + on_line, blocks + 1);
        }
        let count = self.value(0).unwrap_or_default();
        let listed = counted(blocks, "block");
        // A lone number with blocks after it is the next case's count.
        let has_index =
            self.fill(at + 1, scan) && !(self.fill(at + 2, scan) && self.numbers[at + 1].on_line > 1);
        if !has_index {
            let cause = format!(
                "the case is cut off after {listed} of {count}, before the red block's index; --format csv reads a list that has none"
            );
            fault = fault.filter(|_| at < self.numbers.len()).or(Some(InputError::new(cause)));
        } else if blocks as i64 != count {
            fault.get_or_insert(InputError::new(format_args!(
                "the count is {count}, but the case lists {listed}"
            )));
        }
        (blocks > 0).then_some((at + usize::from(has_index), fault))
    }
}

/// Whether the words start with a sound case.
pub fn is_case(words: &[String], options: &ReadOptions) -> bool {
    let number = |word: &String| Number { value: integer(word).ok_or(Box::default()), line: 0, on_line: 0 };
    let parser = HduParser { numbers: words.iter().map(number).collect() };
    parser.count().and_then(|count| parser.case(count, options)).is_ok()
}

/// The labels must be numbers.
pub fn write(puzzle: &Puzzle) -> String {
    let mut text = format!("{}\n", puzzle.pieces().len());
    for piece in puzzle.pieces() {
        let (first, last) = (piece.corner, piece.cells().last().unwrap_or(piece.corner));
        let _ = writeln!(text, "{} {} {} {} {}", piece.label, first.column, first.row, last.column, last.row);
    }
    text + &puzzle.target_piece().label + "\n"
}
