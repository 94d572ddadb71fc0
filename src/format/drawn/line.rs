//! One board a line, row by row: `[number] board [number]`.

use rayon::prelude::*;

use super::convention;
use super::drawing::{Drawing, Flaw, wall_mark};
use super::row::characters;
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::reading::Reading;
use crate::format::scan::{Parser, Scan};
use crate::format::text::{self, Line, counted, integer, is_prose, looks_drawn, may_be_board, quoted, words};
use crate::puzzle::Puzzle;

/// The reader of the rows under a line, if that is a header that names a column of boards.
pub type TableUnder = fn(&Line) -> Option<Box<dyn Parser>>;

pub struct LineParser {
    previous_width: usize,
    /// What the helpers have made of the next lines.
    ahead: std::vec::IntoIter<Result<Reading, InputError>>,
    table_under: TableUnder,
    /// Reads the rest, once there has been such a header.
    table: Option<Box<dyn Parser>>,
}

impl LineParser {
    pub fn new(table_under: TableUnder) -> Self {
        Self { previous_width: 0, ahead: Vec::new().into_iter(), table_under, table: None }
    }
}

impl Parser for LineParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        if let Some(table) = &mut self.table {
            return table.step(scan);
        }
        if let Some(helpers) = scan.helpers.as_ref().filter(|_| self.ahead.len() == 0) {
            let (lines, options) = (scan.lines.peek_many(), &scan.options);
            let readings = || lines.par_iter().map(|line| read(line, options)).collect::<Vec<_>>();
            self.ahead = helpers.install(readings).into_iter();
        }
        let line = scan.lines.next()?;
        match self.ahead.next().unwrap_or_else(|| read(&line, &scan.options)) {
            Ok(mut reading) => {
                let (puzzle, width) = (&reading.puzzle, reading.puzzle.width());
                let is_unusual = width < 4 || puzzle.target_piece().line() < (puzzle.height() - 1) / 2;
                if std::mem::replace(&mut self.previous_width, width) > width
                    && is_unusual
                    && !line.text.contains('/')
                {
                    reading.remark = Some(format!(
                        "this board is only {width}x{}; the line may be cut off",
                        puzzle.height()
                    ));
                }
                let first_number = words(&line.text).next().and_then(|word| word.parse().ok());
                scan.found.reading(line.number, Ok(reading));
                let entry = scan.found.latest_entry()?;
                (entry.claimed_moves, entry.source_line) = (first_number, Some(line.text));
            }
            Err(_) if text::is_comment(&line.text) || words(&line.text).next().is_none() => {}
            Err(_) if (self.table_under)(&line).is_some() => self.table = (self.table_under)(&line),
            Err(_) if is_prose(&line.text) => scan.found.skip(&line),
            Err(_) if scan.found.is_empty() && !words(&line.text).any(may_be_damaged) => {
                scan.found.skip(&line)
            }
            Err(error) => scan.found.puzzle(line.number, Err(error)),
        }
        Some(())
    }
}

/// Above the first board, a date or a version is no reason to fail.
fn may_be_damaged(word: &str) -> bool {
    may_be_board(word) || (looks_drawn(word) && word.contains(char::is_alphabetic))
}

pub fn read(line: &Line, options: &ReadOptions) -> Result<Reading, InputError> {
    // A `#` that touches the board may be its last wall, or the start of a comment.
    let before_comment = || {
        let (board, comment) = line.text.split_once('#')?;
        (!comment.contains(['.', '#']) && !may_be_board(comment)).then(|| read_text(board, options).ok())?
    };
    read_text(&line.text, options)
        .or_else(|flaw| before_comment().ok_or(flaw))
        .map_err(|flaw| flaw.among(std::slice::from_ref(line)))
}

fn read_text<'a>(text: &'a str, options: &ReadOptions) -> Result<Reading, Flaw<'a>> {
    // A `#` that starts the line may be a wall. If it is not, the board is illegal and the line a comment.
    let walls = text.len() - text.trim_start_matches('#').len();
    let text = match text[walls..].starts_with(char::is_whitespace) {
        true if walls > 0 => "",
        _ if text.starts_with("//") => "",
        _ => &text[..walls + text::without_comment(&text[walls..]).len()],
    };
    if let Some((size, cells)) = rows_with_spaces(text, options) {
        return convention::read(Drawing::new(size, cells, options)?, None, options);
    }
    let (mut board, mut others) = ("", Vec::new());
    for word in words(text) {
        let shorter = if word.len() > board.len() { std::mem::replace(&mut board, word) } else { word };
        if !shorter.bytes().all(|byte| byte.is_ascii_digit()) {
            others.push(shorter);
        }
    }
    if !others.is_empty() {
        if let Some(rows) = rows_as_words(text) {
            return read_rows(&rows, options);
        }
        // A name or a link beside the board may be the longer word.
        if let Some(drawn) = others.iter_mut().find(|word| may_be_board(word) && !may_be_board(board)) {
            std::mem::swap(drawn, &mut board);
        }
        check_other_words(&others, board)?;
    }
    if memchr::memchr2(b'/', b'|', board.as_bytes()).is_some() {
        let rows: Vec<&str> = board.trim_matches(['/', '|']).split(['/', '|']).collect();
        return read_rows(&rows, options);
    }
    let cells = characters(board);
    let (count, side) = (cells.len(), cells.len().isqrt());
    let (width, height) = options.size.unwrap_or((side, side));
    if count == 0 || width.checked_mul(height) != Some(count) {
        let cause = match options.size {
            Some(_) => format!("but --size says {width}x{height}"),
            None => {
                "which is not a square; for another shape, give --size or join the rows with /".to_owned()
            }
        };
        return Err(Flaw::at(board, format!("the board has {}, {cause}", counted(count, "cell"))));
    }
    convention::read(Drawing::new((width, height), cells, options)?, None, options)
}

/// A square board whose rows are joined by `|` or `/`, and whose empty cells are spaces. Those at its ends may be lost.
fn rows_with_spaces<'a>(text: &'a str, options: &ReadOptions) -> Option<((usize, usize), Vec<&'a str>)> {
    let joint = char::from(text.as_bytes()[memchr::memchr2(b'|', b'/', text.as_bytes())?]);
    let text = text.split(['"', '\'']).find(|part| part.contains(joint))?;
    let mut rows: Vec<Vec<&str>> = text.split(joint).map(characters).collect();
    let width = rows.get(1)?.len();
    let (last, is_blank) = (rows.len() - 1, |cells: &[&str]| cells.iter().all(|cell| cell.trim().is_empty()));
    let height = options.size.map_or(width, |size| size.1);
    // A joint may open and close the board too.
    if rows.len() == height + 2 && is_blank(&rows[0]) && is_blank(&rows[last]) {
        rows = rows[1..last].to_vec();
    }
    let extra = rows.first()?.len().saturating_sub(width);
    is_blank(&rows[0][..extra]).then_some(())?;
    let missing = width.saturating_sub(rows[0].len());
    rows[0].splice(..extra, std::iter::repeat_n(" ", missing));
    let end = rows.last_mut().filter(|end| is_blank(end.get(width..).unwrap_or_default()))?;
    end.resize(width, " ");
    let cells: Vec<&str> = rows.iter().flatten().map(|cell| cell.trim()).collect();
    let has_spaces = text.trim().contains(' ') && !text.contains('.');
    (has_spaces && width > 3 && rows.len() == height && rows.iter().all(|row| row.len() == width))
        .then_some(((width, height), cells))
}

/// The rows of a board written with a space or a comma after each.
fn rows_as_words(text: &str) -> Option<Vec<&str>> {
    let rows: Vec<&str> =
        words(text.trim().trim_matches(['[', ']'])).filter(|word| integer(word).is_none()).collect();
    let width = rows.first()?.chars().count();
    (rows.len() >= 3 && width >= 3 && rows.iter().all(|row| row.chars().count() == width)).then_some(rows)
}

fn check_other_words<'a>(others: &[&'a str], board: &str) -> Result<(), Flaw<'a>> {
    for &word in others {
        let is_fuel = word.as_ptr() > board.as_ptr()
            && matches!(word.as_bytes(), [letter, digits @ ..] if letter.is_ascii_alphabetic()
                && board.as_bytes().contains(letter)
                && !digits.is_empty()
                && digits.iter().all(u8::is_ascii_digit));
        if is_fuel {
            let cause = "is a fuel limit; fuel changes the puzzle and is not supported";
            return Err(Flaw::at(word, format!("{} {cause}", quoted(word))));
        }
        if word.contains('|') && board.contains('|') || may_be_board(word) && integer(word).is_none() {
            let cause = "may be part of the board or a second board; a line holds one, without spaces";
            return Err(Flaw::at(word, format!("{} {cause}", quoted(word))));
        }
    }
    Ok(())
}

fn read_rows<'a>(rows: &[&'a str], options: &ReadOptions) -> Result<Reading, Flaw<'a>> {
    let rows = Vec::from_iter(rows.iter().map(|row| characters(row)));
    convention::read(Drawing::of_rows(&rows, options)?, None, options)
}

pub fn write(puzzle: &Puzzle) -> String {
    let is_fogleman =
        puzzle.target_piece().label == "A" && puzzle.pieces().iter().all(|piece| piece.label != "o");
    let rows = puzzle.rows(if is_fogleman { "o" } else { "." }, wall_mark(puzzle));
    let rows: Vec<String> = rows.iter().map(|row| row.concat()).collect();
    match puzzle.height() {
        1 => format!("{}/\n", rows[0]),
        height if height == puzzle.width() => rows.concat() + "\n",
        _ => rows.join("/") + "\n",
    }
}
