//! Tells the format from the content: the first line that is surely data decides.

use std::collections::BTreeSet;

use serde_json::Value;

use super::drawn::row::{Row, is_frame_edge};
use super::drawn::{frame, grid_file, itb, line};
use super::kind::Format;
use super::line_file::board_header;
use super::listed::header::Header;
use super::listed::{hdu, jams, tokens};
use super::lookahead::Lookahead;
use super::options::ReadOptions;
use super::scan::{FoundItems, Scan};
use super::text::{Line, integer, integers, is_board_word, is_comment, is_prose, without_comment, words};
use crate::puzzle::MAX_PIECES;

/// The most lines of other text that may stand above the data. Comments above it all do not count.
const MOST_LINES_ABOVE: usize = 1000;
/// A line no longer than this may be a small board or one row of a large one.
const WIDEST_USUAL_ROW: usize = 16;

/// Leaves the lines as it found them, less the comments at the top.
pub fn format(scan: &mut Scan<'_>) -> Option<Format> {
    let Scan { lines, options, .. } = scan;
    let mut above: Vec<Line> = Vec::new();
    let mut format = None;
    while format.is_none() && above.len() < MOST_LINES_ABOVE {
        let Some(line) = lines.next() else { break };
        format = decided_by(&line, &above, lines, options);
        let is_leading_remark =
            above.is_empty() && line.text.starts_with("# ") && !line.text.starts_with("# size");
        if format.is_some() || !(is_leading_remark && is_prose(&line.text)) {
            above.push(line);
        }
    }
    let format = format.or_else(|| of_damaged(&above));
    lines.unread(above);
    format
}

/// Whether the format cannot be a list of cars that only looks like it. Those that may stream are not read ahead.
pub fn is_sure(format: Option<Format>, scan: &mut Scan<'_>) -> bool {
    let Scan { lines, options, .. } = scan;
    match format {
        Some(Format::Json | Format::Csv | Format::Poj) => true,
        Some(Format::Line) => lines
            .peek(0)
            .is_some_and(|first| line::read(first, options).is_ok() || board_header(first).is_some()),
        Some(Format::Jams) => lines
            .sample()
            .lines()
            .any(|line| words(line).eq(["."]) || line.trim_start().to_lowercase().starts_with("jam")),
        Some(Format::Hdu) => is_surely_hdu(lines, options),
        _ => false,
    }
}

/// Whether a sound case comes first, or else one number stands above rows of five that are mostly straight blocks.
fn is_surely_hdu(lines: &mut Lookahead<'_>, options: &ReadOptions) -> bool {
    let Some(first) = lines.next() else { return false };
    let is_sound =
        !matches!(count_of_numbers(&first.text), Some(2..=7)) && starts_hdu_case(&first, lines, options);
    lines.unread([first]);
    if is_sound {
        return true;
    }
    let sample = lines.sample();
    let blocks: Vec<[i64; 5]> = sample.lines().filter_map(integers).collect();
    let straight = blocks.iter().filter(|[_, x1, y1, x2, y2]| (x1 == x2 && y1 < y2) || (y1 == y2 && x1 < x2));
    let above = sample.lines().take_while(|line| integers::<5>(line).is_none()).filter_map(count_of_numbers);
    straight.count() * 4 > blocks.len() * 3
        && sample.lines().all(|line| count_of_numbers(line) != Some(7))
        && above.filter(|&count| count > 0).eq([1])
}

/// Whether text that no format can read gets its best message as a list of cars.
pub fn seems_a_list(format: Option<Format>, sample: &str) -> bool {
    let lines: Vec<Line> = Lookahead::of_text(sample).take(30).collect();
    if 2 * lines.iter().filter(|line| tokens::is_worded_car(line)).count() > lines.len() {
        return true;
    }
    let rows: Vec<Vec<&str>> =
        sample.lines().map(tokens::tokens).filter(|row| row.len() > 3).take(30).collect();
    let is_car = |row: &&Vec<&str>| row.len() < 8 && tokens::count_numbers(row) >= 3 && !row.contains(&".");
    let is_square = rows
        .first()
        .is_some_and(|first| first.len() == rows.len() || rows.iter().flatten().any(|&cell| cell == "-1"));
    rows.len() >= 3
        && rows.iter().filter(is_car).count() * 4 > rows.len() * 3
        && (format != Some(Format::Grid) || !is_square)
}

/// Whether a JSON list of rows, of cars or of boards starts here. A list of single cells is a row of a grid.
fn starts_json_list(line: &Line, below: &mut Lookahead<'_>) -> bool {
    let is_list = |text: &str| {
        let is_part = |item: &Value| item.is_array() || item.as_str().is_some_and(|text| text.len() > 3);
        let first = serde_json::Deserializer::from_str(text).into_iter::<Vec<Value>>().next();
        first.and_then(Result::ok).is_some_and(|items| !items.is_empty() && items.iter().all(is_part))
    };
    line.text.trim_start().starts_with('[')
        && (is_list(&line.text) || is_list(&format!("{}\n{}", line.text, below.sample())))
}

fn decided_by(
    line: &Line,
    above: &[Line],
    below: &mut Lookahead<'_>,
    options: &ReadOptions,
) -> Option<Format> {
    let text = line.text.trim_start();
    let object = text.trim_start_matches(['[', ' ']).strip_prefix('{').map(str::trim_start);
    let is_object =
        object.is_some_and(|rest| rest.is_empty() || (rest.starts_with('"') && rest.contains(':')));
    if is_object || starts_json_list(line, below) {
        return Some(Format::Json);
    }
    if frame::starting_with(line, below).is_some() {
        return Some(Format::Grid);
    }
    let row = Row::new(text);
    let is_board = line::read(line, options).is_ok();
    let is_whole_board =
        is_board && (row.cells.len() > WIDEST_USUAL_ROW || row.is_spaced || text.contains(['/', '|']));
    if is_whole_board || board_header(line).is_some() {
        return Some(Format::Line);
    }
    // Single letters may be a row of a grid.
    let has_word = words(text).any(|word| word.len() > 2);
    if (has_word && Header::of(line).is_some()) || tokens::is_labelled_car(line) {
        return Some(Format::Csv);
    }
    if jams::car(text).is_some() {
        return Some(Format::Jams);
    }
    let numbers_above = numbers_above(above);
    let next_width = below.peek(0).map(|next| Row::new(&next.text).cells.len());
    let is_like_next = next_width.is_some_and(|width| width.abs_diff(row.cells.len()) <= 1);
    if grid_file::arrow_rows(line, below, options).is_some() {
        return Some(Format::Grid);
    }
    let is_row = row.is_plausible()
        && !row.is_surely_comment()
        && !row.is_blank()
        && !is_frame_edge(text)
        && itb::header(text).is_none();
    let block = if is_row && is_like_next { block(line, below) } else { Vec::new() };
    // A short row may be legal as a tiny board by chance.
    let boards = block.iter().filter(|line| line::read(line, options).is_ok()).count();
    let is_square = block.len() == row.cells.len() && block.len() <= WIDEST_USUAL_ROW;
    let has_boards = if is_square { 2 * boards > block.len() } else { is_board || boards > 0 };
    let is_grid = block.len() > 1 && matches!(grid_file::find_board(&block, options), (0 | 1, 2.., Ok(_)));

    if !is_grid && (is_hdu(text, &numbers_above) || starts_hdu_case(line, below, options)) {
        Some(Format::Hdu)
    } else if is_itb(line, &numbers_above, below) {
        Some(Format::Itb)
    } else if !is_grid && has_boards {
        Some(Format::Line)
    } else if block.len() < 2 || (!is_grid && !is_damaged_grid(&block)) {
        None
    } else if numbers_above == [1] && is_poj(&block, above) {
        Some(Format::Poj)
    } else {
        Some(Format::Grid)
    }
}

/// Six rows of six small letters or dots, with the target `x`.
fn is_poj(block: &[Line], above: &[Line]) -> bool {
    let rows = block.iter().map(|line| without_comment(&line.text).trim());
    let marks: BTreeSet<char> = rows.clone().flat_map(str::chars).collect();
    // On a board with no dots, `o` is a piece only if the count says so.
    let counts_all = above.last().and_then(|line| integers(&line.text)) == Some([marks.len() as i64]);
    block.len() == 6
        && rows.clone().all(|row| row.len() == 6)
        && rows.clone().any(|row| row.contains("xx"))
        && marks.iter().all(|mark| matches!(mark, '.' | 'a'..='z'))
        && (marks.contains(&'.') || counts_all)
}

/// How many numbers stand on each of the lines of numbers just above, nearest first.
fn numbers_above(above: &[Line]) -> Vec<usize> {
    let lines = above.iter().rev().filter(|line| !is_comment(&line.text));
    lines.map_while(|line| count_of_numbers(&line.text)).take(8).collect()
}

fn count_of_numbers(text: &str) -> Option<usize> {
    words(without_comment(text)).try_fold(0, |count, word| integer(word).map(|_| count + 1))
}

/// A count above a first block, whether or not the case is sound.
fn is_hdu(text: &str, numbers_above: &[usize]) -> bool {
    matches!(numbers_above, [1, ..]) && count_of_numbers(text) == Some(5)
}

/// Whether a sound case starts here, however its lines are broken.
fn starts_hdu_case(first: &Line, below: &mut Lookahead<'_>, options: &ReadOptions) -> bool {
    let count =
        words(&first.text).next().and_then(integer).filter(|count| (1..=MAX_PIECES as i64).contains(count));
    let Some(length) = count.map(|count| 5 * count as usize + 2) else { return false };
    let mut numbers: Vec<String> = Vec::new();
    let mut add = |line: &Line| {
        numbers.extend(words(without_comment(&line.text)).take(length - numbers.len()).map(str::to_owned));
        numbers.len() < length
    };
    let (mut wants_more, mut skip) = (add(first), 0);
    while wants_more && let Some(line) = below.peek(skip) {
        (wants_more, skip) = (add(line), skip + 1);
    }
    hdu::is_case(&numbers, options)
}

/// A size and a count above, then a grid with the format's exit or target in it.
fn is_itb(line: &Line, numbers_above: &[usize], below: &mut Lookahead<'_>) -> bool {
    if !matches!(numbers_above, [1, 2, ..] | [2 | 3, ..]) || integers::<1>(&line.text).is_some() {
        return false;
    }
    let mut text = without_comment(&line.text).to_owned();
    for skip in 0..300 {
        let Some(next) = below.peek(skip).filter(|next| itb::header(&next.text).is_none()) else { break };
        if !Row::new(&next.text).is_title() && next.text.len() < 1024 {
            text += without_comment(&next.text);
        }
    }
    let count = |mark: char| text.matches(mark).count();
    let has_count = !matches!(numbers_above, [2, ..]);
    count('K') == 1
        || (count('k') == 1 && count('p') > 0)
        || (has_count && count('P') > 0 && count('X') == 0)
        || (has_count && count('K') > 0 && count('P') > 0)
}

/// The rows that the grid format would read from here.
fn block(first: &Line, below: &mut Lookahead<'_>) -> Vec<Line> {
    let text = format!("{}\n{}", first.text, below.text_ahead(300));
    grid_file::take_rows(&mut Lookahead::of_text(&text), &mut FoundItems::default())
}

/// Several rows that are mostly of one usual width, and not a list of words or of cars.
fn is_damaged_grid(block: &[Line]) -> bool {
    let rows: Vec<Row<'_>> = block.iter().map(|line| Row::new(&line.text)).collect();
    let width = rows[0].cells.len();
    let is_square_number = width.isqrt().pow(2) == width;
    let drawn =
        block.iter().zip(&rows).filter(|(line, row)| row.is_plausible() && !is_prose(&line.text)).count();
    let is_car = |line: &Line| tokens::is_labelled_car(line) || jams::car(&line.text).is_some();
    !block.iter().any(is_car)
        && drawn * 2 > rows.len()
        && (width <= WIDEST_USUAL_ROW || (rows.len() > 8 && !is_square_number && width < 32))
}

/// Nothing was legal, so the format is the one whose messages will help most.
fn of_damaged(lines: &[Line]) -> Option<Format> {
    let data = || lines.iter().filter(|line| !is_comment(&line.text));
    if data().any(|line| words(&line.text).any(is_board_word)) {
        Some(Format::Line)
    } else if let Some(first) = data().next()
        && data().all(|line| count_of_numbers(&line.text).is_some())
    {
        let starts_with_size = integers::<2>(&first.text).is_some();
        let is_one_column = data().count() < 7 && data().all(|line| integers::<1>(&line.text).is_some());
        let is_past_limit = integers(&first.text).is_some_and(|[count]| count > 999);
        (!is_one_column || is_past_limit).then_some(if starts_with_size { Format::Itb } else { Format::Hdu })
    } else {
        None
    }
}
