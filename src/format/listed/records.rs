//! Cuts the lines of a list of cars into records, however it is laid out: a car a line, codes such as `X12H`, or a
//! field a line.

use super::inference::CarList;
use super::listing::axis_named;
use crate::format::lines::Lookahead;
use crate::format::text::{Line, integer, is_comment, is_prose, unguarded, without_comment};
use crate::puzzle::MAX_PIECES;

/// The lines that show how a list is laid out.
const SAMPLE: usize = 12;
const MOST_NUMBER_LINES: usize = 4;
const MOST_FIELDS: usize = 9;
/// Enough for the most cars with a field a line, and for telling that there are too many.
const MOST_LINES: usize = (MAX_PIECES + 1) * MOST_FIELDS;

/// The fields of a line, whatever parts them.
pub fn tokens(text: &str) -> Vec<&str> {
    let text = if is_hash_car(text) { text } else { without_comment(text) };
    let parts = text.split(|mark: char| mark.is_whitespace() || ",;|()[]{}:\"".contains(mark));
    parts.map(|part| unguarded(part).trim_matches('\'')).filter(|part| !part.is_empty()).take(600).collect()
}

/// A car or a wall that is called `#`, and so looks like a comment.
fn is_hash_car(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('#') else { return false };
    let fields = || rest.split([',', ';', '\t', ' ']).filter(|field| !field.is_empty());
    rest.starts_with([',', ';', '\t'])
        && fields().count() >= 2
        && fields().all(|field| integer(field).is_some() || axis_named(field).is_some())
}

/// The four fields of a word such as `X12H`.
fn code(word: &str) -> Option<[&str; 4]> {
    let [letter, b'0'..=b'9', b'0'..=b'9', b'H' | b'V' | b'h' | b'v'] = word.as_bytes() else { return None };
    letter.is_ascii_alphabetic().then(|| [0, 1, 2, 3].map(|at| &word[at..=at]))
}

pub fn numbers(line: &Line) -> Option<Vec<i64>> {
    tokens(&line.text)
        .into_iter()
        .map(integer)
        .collect::<Option<Vec<_>>>()
        .filter(|numbers| !numbers.is_empty())
}

/// What stands on one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListShape {
    Cars,
    /// Two or three numbers make a car, so only a lone number stands above the list.
    Cells,
    Fields,
}

impl ListShape {
    /// How the next lines would be laid out, if they are a list of cars at all.
    pub fn of(lines: &mut Lookahead<'_>) -> Option<Self> {
        let sample: Vec<Line> = (0..SAMPLE).filter_map(|skip| lines.peek(skip).cloned()).collect();
        let rows: Vec<Vec<&str>> =
            sample.iter().map(|line| tokens(&line.text)).filter(|row| !row.is_empty()).collect();
        let count = |test: &dyn Fn(&[&str]) -> bool| rows.iter().filter(|row| test(row)).count();
        let is_numbers = |row: &[&str]| row.iter().all(|cell| integer(cell).is_some());
        let cars = count(&|row| is_car(row));
        let pairs = count(&|row| is_numbers(row) && (2..=3).contains(&row.len()));
        let fields = count(&|row| row.len() <= 2 && row.iter().any(|cell| is_field_word(cell)));
        match () {
            () if fields >= 2 && fields >= cars => Some(Self::Fields),
            () if pairs > cars + 2 => Some(Self::Cells),
            () => (cars > 0).then_some(Self::Cars),
        }
    }

    /// Whether it is a size, a count or an exit.
    pub fn is_number_line(self, line: &Line) -> bool {
        numbers(line).is_some_and(|numbers| match numbers[..] {
            [_] => true,
            [first, second] if self == Self::Cells => first == second,
            _ => numbers.len() <= 3 && self == Self::Cars,
        })
    }

    pub fn is_row(self, line: &Line) -> bool {
        let row = tokens(&line.text);
        match self {
            Self::Cars => is_car(&row) || (is_hash_car(&line.text) && row.len() == 3),
            Self::Cells => {
                row.iter().filter(|cell| integer(cell).is_some()).count() >= 2 && !self.is_number_line(line)
            }
            Self::Fields => !row.is_empty() && (row.len() <= 2 && !is_title(&row) || !is_prose(&line.text)),
        }
    }
}

fn is_field_word(cell: &str) -> bool {
    axis_named(cell).is_some() || ["car", "truck", "red"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn is_title(row: &[&str]) -> bool {
    ["level", "puzzle", "board", "card"].iter().any(|word| word.eq_ignore_ascii_case(row[0]))
}

/// Sound or damaged.
fn is_car(row: &[&str]) -> bool {
    let numbers = row.iter().filter(|cell| integer(cell).is_some()).count();
    let is_brief =
        row.iter().filter(|cell| cell.len() > 2 && integer(cell).is_none() && !is_field_word(cell)).count()
            < 2;
    let has_axis = row.iter().any(|cell| axis_named(cell).is_some());
    let is_long = row.len() >= 4 && numbers >= 2 && (is_brief || has_axis);
    is_long || (row.len() == 3 && has_axis && numbers > 0) || row.iter().any(|word| code(word).is_some())
}

/// The lines of one list, or of several that only blank lines and titles set apart.
pub struct ListLines {
    pub shape: ListShape,
    pub numbers_above: Vec<Line>,
    /// `follows_blank` marks each place where another list could start.
    pub rows: Vec<Line>,
    /// The other text among them, which is not a comment.
    pub skipped: Vec<Line>,
}

impl ListLines {
    /// The next line is a number line or a row.
    pub fn take(lines: &mut Lookahead<'_>, shape: ListShape, starts_table: impl Fn(&Line) -> bool) -> Self {
        let mut list = Self { shape, numbers_above: Vec::new(), rows: Vec::new(), skipped: Vec::new() };
        let mut is_break = false;
        while list.rows.len() + list.skipped.len() < MOST_LINES
            && let Some(mut line) = lines.next()
        {
            is_break |= line.follows_blank;
            let is_number =
                shape.is_number_line(&line) && (shape != ListShape::Fields || list.rows.is_empty());
            if is_number && list.rows.is_empty() && list.numbers_above.len() < MOST_NUMBER_LINES {
                // A 0 closes the list before.
                list.numbers_above
                    .extend((shape == ListShape::Fields || numbers(&line) != Some(vec![0])).then_some(line));
            } else if is_number || starts_table(&line) {
                lines.unread([line].into_iter());
                break;
            } else if shape.is_row(&line)
                || !(is_comment(&line.text) || is_prose(&line.text) || tokens(&line.text).is_empty())
            {
                line.follows_blank = std::mem::take(&mut is_break);
                list.rows.push(line);
            } else if !is_comment(&line.text) {
                is_break = true;
                list.skipped.extend((!tokens(&line.text).is_empty()).then_some(line));
            }
        }
        list
    }

    /// Each way to cut some of its rows into records.
    pub fn cuts(&self, rows: &[Line]) -> Vec<CarList> {
        let above = |count: usize| self.numbers_above[..count].iter().filter_map(numbers).collect();
        if self.shape != ListShape::Fields {
            return vec![CarList { numbers_above: above(self.numbers_above.len()), ..a_car_a_line(rows) }];
        }
        // A record may start with its number, which was then taken for the count.
        let cuts = (0..=self.numbers_above.len()).rev().flat_map(|count| {
            let lines: Vec<&Line> = self.numbers_above[count..].iter().chain(rows).collect();
            let periods = (3..=MOST_FIELDS).filter(|&period| lines.len().is_multiple_of(period));
            let mut groupings: Vec<Vec<&[&Line]>> =
                periods.map(|period| lines.chunks(period).collect()).collect();
            groupings.push(lines.chunk_by(|_, next| !next.follows_blank).collect());
            let record = |lines: &&[&Line]| {
                (
                    lines[0].number,
                    lines.iter().flat_map(|line| tokens(&line.text)).map(str::to_owned).collect(),
                )
            };
            let list = |records: Vec<&[&Line]>| CarList {
                rows: records.iter().map(record).collect(),
                numbers_above: above(count),
                ..CarList::default()
            };
            groupings.into_iter().map(list).collect::<Vec<_>>()
        });
        cuts.collect()
    }
}

pub fn a_car_a_line(rows: &[Line]) -> CarList {
    let mut list = CarList {
        is_delimited: rows.iter().all(|line| line.text.contains([',', ';', '\t'])),
        ..CarList::default()
    };
    for line in rows {
        let cells = tokens(&line.text);
        let mut add = |cells: &[&str]| {
            list.rows.push((line.number, cells.iter().map(|&cell| cell.to_owned()).collect()))
        };
        match (&cells[..], cells.iter().map(|word| code(word)).collect::<Option<Vec<_>>>()) {
            (&["#", first, second], _) if integer(first).and(integer(second)).is_some() => {
                list.walls.push([first, second].map(|cell| integer(cell).unwrap_or(-1)))
            }
            (_, Some(codes)) => codes.iter().for_each(|code| add(code)),
            _ => add(&cells),
        }
    }
    list
}
