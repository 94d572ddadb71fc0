//! Finds the grids in a file, among the counts, sizes, titles and ruled lines around them.

use super::frame::{self};
use super::grid::{read, read_whole};
use super::row::{Row, is_frame_edge};
use crate::format::error::InputError;
use crate::format::lookahead::Lookahead;
use crate::format::options::ReadOptions;
use crate::format::scan::{FoundItems, Parser, Reading, Scan};
use crate::format::statement::contradiction;
use crate::format::text::{
    Line, integers, is_comment, is_prose, is_ruled_line, looks_drawn, quoted, size_in, without_comment,
};
use crate::puzzle::{MAX_CELLS, Puzzle};

/// A level's number, a size and a count.
const MOST_HEADERS: usize = 3;

#[derive(Default)]
pub struct GridParser {
    /// The numbers above the next board, with their lines.
    headers: Vec<(u64, Header)>,
    /// The latest lines of text above it.
    notes: Vec<Line>,
}

enum Header {
    /// The pieces, with or without the target, or else the side of the board or the number of the level.
    Count(i64),
    Size(i64, i64),
}

impl Parser for GridParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let Some(line) = scan.lines.next() else {
            // A closing 0 announces no board.
            let (line, _) = self.headers.drain(..).find(|header| !matches!(header.1, Header::Count(0)))?;
            scan.found.refuse(line, InputError::new("the input is cut off: no board follows this number"));
            return Some(());
        };
        if let Some(lines) = frame::starting_with(&line, &mut scan.lines)
            .or_else(|| arrow_rows(&line, &mut scan.lines, &scan.options))
        {
            // A frame shows where its board ends, so the numbers above it, which may count it, are not needed.
            *self = Self::default();
            let last = lines[lines.len() - 1].number;
            let is_its_own = |line: &Line| line.number <= last || (line.number == last + 1 && is_ruler(line));
            while scan.lines.next_if(is_its_own).is_some() {}
            scan.found.add(line.number, read_whole(&lines, &scan.options));
            return Some(());
        }
        if is_ruler(&line) || integers::<3>(&line.text).is_some() {
            let next = scan.lines.next();
            let is_above_frame =
                next.as_ref().is_some_and(|next| frame::starting_with(next, &mut scan.lines).is_some());
            scan.lines.unread(next);
            if is_above_frame {
                return Some(());
            }
        }
        let kind = kind_of(&line, &mut scan.lines);
        if matches!(kind, LineKind::Decoration | LineKind::Text) && !is_comment(&line.text) {
            self.notes.insert(0, line.clone());
            self.notes.truncate(MOST_HEADERS);
        }
        match kind {
            LineKind::Header(header) => {
                if self.headers.len() == MOST_HEADERS {
                    scan.found.warn(self.headers.remove(0).0, "skipped a number that has no board");
                }
                self.headers.push((line.number, header));
            }
            LineKind::Decoration => {}
            LineKind::Text => scan.found.skip(&line),
            LineKind::Comment { width_below } => warn_if_row(&line, width_below, &mut scan.found),
            LineKind::FirstRow => {
                scan.lines.unread([line]);
                self.read_board(scan);
            }
        }
        Some(())
    }
}

/// Whether it numbers or letters the columns.
fn is_ruler(line: &Line) -> bool {
    let marks: String = line.text.to_lowercase().split_whitespace().collect();
    marks.len() > 2
        && ["012345678910111213141516", "12345678910111213141516", "abcdefghijklmnop"]
            .iter()
            .any(|ruler| ruler.starts_with(&marks))
}

/// The lines of a board of arrows that starts here. Its `|` and `-` would pass for separators and empty cells.
pub fn arrow_rows(first: &Line, below: &mut Lookahead<'_>, options: &ReadOptions) -> Option<Vec<Line>> {
    let width = first.text.trim().len();
    let is_row = |line: &&Line| {
        line.text.trim().len() == width
            && !line.text.trim().contains(|mark: char| {
                mark.is_alphanumeric() && !"vXRA".contains(mark) || ", ".contains(mark)
            })
    };
    let mut lines = vec![Some(first).filter(|first| (4..=16).contains(&width) && is_row(first))?.clone()];
    while let Some(line) = below.peek(lines.len() - 1).filter(|line| lines.len() < width && is_row(line)) {
        lines.push(line.clone());
    }
    (lines.len() == width
        && lines.iter().any(|line| line.text.contains(['<', '^']))
        && read_whole(&lines, options).is_ok())
    .then_some(lines)
}

/// What a line outside any board is.
enum LineKind {
    Header(Header),
    /// A frame, a ruled line, padding, a remark or a board's title.
    Decoration,
    Text,
    /// It starts with `#`, but is not clearly words.
    Comment {
        width_below: usize,
    },
    FirstRow,
}

fn kind_of(line: &Line, below: &mut Lookahead<'_>) -> LineKind {
    let (text, row) = (line.text.as_str(), Row::new(&line.text));
    let width_below = below.peek(0).map(|next| Row::new(&next.text).cells.len());
    let is_like_next = width_below == Some(row.cells.len());
    let is_far_from_next = width_below.is_some_and(|width| width.abs_diff(row.cells.len()) > 1);
    let mut any_below =
        |count: usize, test: &dyn Fn(&Line) -> bool| below.find_ahead(count.min(MAX_CELLS), test).is_some();
    let is_padding = row.is_blank()
        && (width_below.is_none() || any_below(3, &|next| Row::new(&next.text).has_empty_mark()));
    let is_rule = ruled_with(text).is_some_and(|mark| !any_below(row.cells.len(), &|next| uses(next, mark)));
    let is_text = !row.is_plausible()
        || (is_far_from_next && !row.is_spaced && !looks_drawn(text))
        || (!is_like_next && is_prose(text) && !is_comment(text));

    match header(text).filter(|_| !(is_like_next && row.is_plausible())) {
        Some(header) => LineKind::Header(header),
        None if is_frame_edge(text) || row.is_surely_comment() || is_padding || is_rule => {
            LineKind::Decoration
        }
        None if is_text && row.is_title() && width_below.is_some() => LineKind::Decoration,
        None if is_text => LineKind::Text,
        None if is_comment(text) && !is_like_next => {
            LineKind::Comment { width_below: width_below.unwrap_or(0) }
        }
        None => LineKind::FirstRow,
    }
}

/// The mark of a line that may be a ruled line, or a whole row of empty cells or walls.
fn ruled_with(text: &str) -> Option<char> {
    ['-', '_', '#', '*'].into_iter().find(|&mark| text.trim().chars().all(|other| other == mark))
}

/// Whether a row has the mark among others, which shows that it stands for a cell.
fn uses(row: &Line, mark: char) -> bool {
    ruled_with(&row.text).is_none() && row.text.contains(mark) && !is_prose(&row.text)
}

fn header(text: &str) -> Option<Header> {
    let size = || size_in(text).filter(|_| text.trim().len() <= 5).map(|size| [size.0 as i64, size.1 as i64]);
    match (integers::<1>(text), integers::<2>(text).or_else(size)) {
        (Some([count]), _) if without_comment(text).trim().len() <= 3 || count > 0 => {
            Some(Header::Count(count))
        }
        (_, Some([first, second])) => Some(Header::Size(first, second)),
        _ => None,
    }
}

impl GridParser {
    fn read_board(&mut self, scan: &mut Scan<'_>) {
        let mut rows = take_rows(&mut scan.lines, &mut scan.found);
        let (start, end, reading) = find_board(&rows, &scan.options);
        scan.lines.unread(rows.drain(end..));
        rows[..start].iter().for_each(|title| scan.found.skip(title));
        let above = std::mem::take(self);
        let is_last = scan.lines.peek(1).is_none();
        let reading = reading.and_then(|reading| above.check(reading, is_last, scan));
        scan.found.add(rows[start].number, reading);
    }

    /// Checks a board against the lines above and below it.
    fn check(
        mut self,
        mut reading: Reading,
        is_last: bool,
        scan: &mut Scan<'_>,
    ) -> Result<Reading, InputError> {
        // Text that ends the file can only be about this board.
        self.notes.extend(scan.lines.peek(0).filter(|last| is_last && !is_comment(&last.text)).cloned());
        self.headers.iter().try_for_each(|header| check_header(header, &reading.puzzle, &mut scan.found))?;
        for note in &self.notes {
            if let Some(cause) = contradiction(&note.text, &reading.puzzle, &scan.options) {
                return Err(InputError::new(cause).at(note));
            }
        }
        let (width, height) = (reading.puzzle.width(), reading.puzzle.height());
        if self.headers.is_empty() && scan.options.size.is_none() && height < width {
            reading.warning.get_or_insert("the board is not square, so rows may be missing".to_owned());
            reading.inferred.push(format!("--size {width}x{height}"));
        }
        // Two numbers under the last board may be the exit's cell.
        if let Some(pair) = scan.lines.next_if(|next| is_last && integers::<2>(&next.text).is_some()) {
            if scan.options.exit.is_none() {
                let cause = "these numbers under the board are left over; --exit names the exit's side";
                return Err(InputError::new(cause).at(&pair));
            }
            scan.found.skip(&pair);
        }
        Ok(reading)
    }
}

fn check_header(
    (line, header): &(u64, Header),
    puzzle: &Puzzle,
    found: &mut FoundItems,
) -> Result<(), InputError> {
    let [width, height, pieces] = [puzzle.width(), puzzle.height(), puzzle.pieces().len()].map(|n| n as i64);
    let cause = match *header {
        Header::Size(first, second) if ![(width, height), (height, width)].contains(&(first, second)) => {
            format!("the header says {first} by {second}, but the board is {width}x{height}")
        }
        Header::Count(count) if count > pieces && height < width => {
            format!("the board is cut off: it has {height} rows of {width}, and {pieces} of {count} pieces")
        }
        Header::Count(count)
            if ![pieces, pieces - 1].contains(&count) && (count, count) != (width, height) =>
        {
            found.warn(*line, format!("the number above the board is {count}, but it has {pieces} pieces"));
            return Ok(());
        }
        _ => return Ok(()),
    };
    Err(InputError::new(cause).on_line(*line))
}

/// A comment that is about as wide as the board may be a damaged row that starts with a wall.
fn warn_if_row(comment: &Line, width: usize, found: &mut FoundItems) {
    let row = Row::new(&comment.text);
    if !row.is_surely_comment() && row.cells.len().abs_diff(width) <= 1 && !is_prose(&comment.text) {
        found.warn(comment.number, format_args!("{} is read as a comment, not a row", quoted(&comment.text)));
    }
}

/// Takes the rows that may belong to one board. A blank line ends it only once it could be complete.
pub fn take_rows(lines: &mut Lookahead<'_>, found: &mut FoundItems) -> Vec<Line> {
    let mut rows: Vec<Line> = lines.next().into_iter().collect();
    let Some(first) = rows.first().map(|first| Row::new(&first.text)) else { return rows };
    let (width, is_spaced) = (first.cells.len(), first.is_spaced);
    let (mut follows_blank, mut has_empty_mark) = (false, first.has_empty_mark());
    while rows.len() <= MAX_CELLS / width.max(1) + width.min(16) {
        let Some(mut line) = lines.next() else { break };
        let row = Row::new(&line.text);
        follows_blank |= line.follows_blank;
        let fits = row.cells.len() == width && row.is_spaced == is_spaced;
        let is_rule = ruled_with(&line.text).is_some_and(|mark| {
            !rows.iter().any(|above| above.text.contains(mark))
                && (rows.len() >= width || (mark != '#' && has_empty_mark))
        });
        let is_separators = row.is_blank() || is_rule;
        let is_comment = row.is_surely_comment() || (is_comment(&line.text) && !fits);
        if is_frame_edge(&line.text)
            || is_comment
            || (is_separators && (!fits || has_empty_mark || rows.len() >= width))
        {
            if is_comment && !follows_blank {
                warn_if_row(&line, width, found);
            }
            follows_blank |= is_separators && !is_comment;
            continue;
        }
        let is_row = match (fits, follows_blank) {
            (true, false) => !(row.is_spaced && row.is_title() && !row.is_plausible()),
            (true, true) => row.is_plausible() && rows.len() != width,
            (false, false) => is_damaged_row(&row, width, &line.text),
            (false, true) => false,
        };
        has_empty_mark |= row.has_empty_mark();
        line.follows_blank = std::mem::take(&mut follows_blank);
        if !is_row {
            lines.unread([line]);
            break;
        }
        rows.push(line);
    }
    rows
}

/// A line just under a board belongs to it, unless it is a title, a ruled line or the next board's count.
fn is_damaged_row(row: &Row<'_>, width: usize, text: &str) -> bool {
    let is_header = header(text).is_some() && row.cells.len() <= 2;
    let is_about_as_wide = row.cells.len().abs_diff(width) <= 1;
    !is_header && !row.is_title() && (!is_ruled_line(text) || (is_about_as_wide && row.is_plausible()))
}

/// Finds the board among the gathered rows. Returns where it starts and ends, and its reading.
pub fn find_board(rows: &[Line], options: &ReadOptions) -> (usize, usize, Result<Reading, InputError>) {
    let first = Row::new(&rows[0].text);
    let width = first.cells.len();
    let mut ends: Vec<usize> = (1..rows.len()).filter(|&row| rows[row].follows_blank).collect();
    ends.push(rows.len());
    let first_end = ends[0];
    // Two boards are never legal as one, so the longest legal run is a board with a stray blank line in it.
    ends.reverse();
    let mut spans: Vec<(usize, usize)> = ends.into_iter().map(|end| (0, end)).collect();
    if first_end == width + 1 && !first.is_spaced && is_prose(&rows[0].text) {
        spans.push((1, first_end));
    }
    if first_end > width
        && (first_end.is_multiple_of(width) || first_end * width > MAX_CELLS + width * width / 2)
    {
        let is_stacked = |below: &[Line]| below.len() >= width && read(&below[..width], options).is_ok();
        if is_stacked(rows) || is_stacked(&rows[width..]) {
            spans.push((0, width));
        }
    }
    let legal =
        spans.iter().find_map(|&(start, end)| Some((start, end, Ok(read(&rows[start..end], options).ok()?))));
    legal.unwrap_or_else(|| {
        let end = if spans.contains(&(0, width)) { width } else { first_end };
        (0, end, read(&rows[..end], options))
    })
}
