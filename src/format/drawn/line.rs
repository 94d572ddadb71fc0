//! A board on one line, row by row: `[number] board [number]`.

use super::convention;
use super::drawing::{CellError, Drawing, wall_mark};
use super::row::characters;
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::scan::Reading;
use crate::format::text::{
    Line, counted, integer, is_board_word, may_be_board, quoted, without_comment, words,
};
use crate::puzzle::Puzzle;

pub fn read(line: &Line, options: &ReadOptions) -> Result<Reading, InputError> {
    // A `#` that touches the board may be its last wall, or the start of a comment.
    let before_comment = || {
        let (board, comment) = line.text.split_once('#')?;
        (!comment.contains(['.', '#']) && !may_be_board(comment)).then(|| read_text(board, options).ok())?
    };
    read_text(&line.text, options)
        .or_else(|error| before_comment().ok_or(error))
        .map_err(|error| error.locate(std::slice::from_ref(line)))
}

fn read_text<'a>(text: &'a str, options: &ReadOptions) -> Result<Reading, CellError<'a>> {
    // A `#` that starts the line may be a wall. If it is not, the board is illegal and the line a comment.
    let walls = text.len() - text.trim_start_matches('#').len();
    let text = match text[walls..].starts_with(char::is_whitespace) {
        true if walls > 0 => "",
        _ if text.starts_with("//") => "",
        _ => &text[..walls + without_comment(&text[walls..]).len()],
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
        return Err(CellError::at(board, format!("the board has {}, {cause}", counted(count, "cell"))));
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

fn check_other_words<'a>(others: &[&'a str], board: &str) -> Result<(), CellError<'a>> {
    for &word in others {
        let is_fuel = word.as_ptr() > board.as_ptr()
            && matches!(word.as_bytes(), [letter, digits @ ..] if letter.is_ascii_alphabetic()
                && board.as_bytes().contains(letter)
                && !digits.is_empty()
                && digits.iter().all(u8::is_ascii_digit));
        if is_fuel {
            let cause = "is a fuel limit; fuel changes the puzzle and is not supported";
            return Err(CellError::at(word, format!("{} {cause}", quoted(word))));
        }
        if (word.contains('|') && board.contains('|')) || is_board_word(word) {
            let cause = "may be part of the board or a second board; a line holds one, without spaces";
            return Err(CellError::at(word, format!("{} {cause}", quoted(word))));
        }
    }
    Ok(())
}

fn read_rows<'a>(rows: &[&'a str], options: &ReadOptions) -> Result<Reading, CellError<'a>> {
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
