//! Cuts the lines of a list of cars into records, however it is laid out: a car a line, codes such as `X12H`, or a
//! field a line.

use super::list::{CarList, Record};
use super::listing::axis_named;
use crate::format::lookahead::Lookahead;
use crate::format::table::{fields, unguarded};
use crate::format::text::{Line, integer, is_comment, is_prose, without_comment};
use crate::puzzle::MAX_PIECES;

/// The lines that show how a list is laid out.
const SAMPLE: usize = 12;
const MOST_NUMBER_LINES: usize = 4;
/// Enough for the most cars with a field a line, and for telling that there are too many.
const MOST_LINES: usize = (MAX_PIECES + 1) * 9;

/// The words of a line, whatever parts them.
pub fn tokens(text: &str) -> Vec<&str> {
    let text = if is_hash_car(text) { text } else { without_comment(text) };
    let parts = text.split(|mark: char| mark.is_whitespace() || ",;|()[]{}:\"".contains(mark));
    parts.map(|part| unguarded(part).trim_matches('\'')).filter(|part| !part.is_empty()).take(600).collect()
}

/// As [`tokens`], but between a spreadsheet's separators a name may have spaces, and a label may be any sign.
pub fn cells(text: &str) -> Vec<String> {
    let text = if is_hash_car(text) { text } else { without_comment(text) };
    let separator = [',', ';', '\t'].into_iter().find(|&mark| text.contains(mark)).unwrap_or('\n');
    let mut cells = Vec::new();
    for (at, field) in fields(text, separator).iter().take(600).enumerate() {
        let words = tokens(field);
        let is_name = words.len() > 1 && !words.iter().any(|word| is_number_or_axis(word));
        if is_name || (at == 0 && field.len() == 1 && separator != '\n') {
            cells.push(field.to_string());
        } else {
            cells.extend(words.into_iter().map(str::to_owned));
        }
    }
    cells
}

fn is_axis(word: &str) -> bool {
    axis_named(word).is_some()
}

fn is_number_or_axis(word: &str) -> bool {
    integer(word).is_some() || is_axis(word)
}

/// A car or a wall that is called `#`, and so looks like a comment.
pub fn is_hash_car(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('#') else { return false };
    let fields = without_comment(rest).split([',', ';', '\t', ' ', '"']).filter(|field| !field.is_empty());
    let (count, is_data) = (fields.clone().count(), fields.clone().all(is_number_or_axis));
    match rest.trim_start_matches(' ').chars().next() {
        Some(',' | ';') => count >= 2,
        Some('\t') => count >= 2 && is_data,
        _ => count == 4 && is_data && rest.starts_with(' ') && fields.clone().any(is_axis),
    }
}

/// The two numbers of a row `#,x,y`.
pub fn wall(cells: &[String]) -> Option<[i64; 2]> {
    let [mark, first, second] = cells else { return None };
    Some([integer(first)?, integer(second)?]).filter(|_| mark == "#")
}

/// The four fields of a word such as `X12H` or `XH12`.
fn code(word: &str) -> Option<Vec<String>> {
    let [letter, rest @ ..] = word.as_bytes() else { return None };
    let ([x, y, b'H' | b'V' | b'h' | b'v'] | [b'H' | b'V' | b'h' | b'v', x, y]) = rest else { return None };
    let is_code = letter.is_ascii_alphabetic() && x.is_ascii_digit() && y.is_ascii_digit();
    is_code.then(|| word.chars().map(String::from).collect())
}

/// The cars of a line that has nothing but codes.
fn codes(line: &Line) -> Option<Vec<Vec<String>>> {
    tokens(&line.text).into_iter().map(code).collect()
}

/// Whether it is a label, then an orientation and three numbers in any order, as no other format has.
pub fn is_labelled_car(line: &Line) -> bool {
    let row = tokens(&line.text);
    let count = |test: fn(&&&str) -> bool| row.iter().skip(1).filter(test).count();
    row.len() >= 5
        && row[1..5].iter().all(|cell| is_number_or_axis(cell))
        && count(|cell| integer(cell).is_some()) == 3
        && count(|cell| is_axis(cell)) == 1
        && !row.contains(&".")
}

/// Whether it is a car that spells out its orientation, unlike a row of a grid.
pub fn is_worded_car(line: &Line) -> bool {
    let row = tokens(&line.text);
    let has_axis = row.iter().filter(|cell| is_axis(cell)).count() == 1;
    is_car(&row) && (has_axis || codes(line).is_some())
}

/// Whether a line that is no car may still be a part of the puzzle, such as `exit 2 0`, and not a title.
pub fn may_state_something(line: &Line) -> bool {
    const TOPICS: [&str; 8] = ["exit", "goal", "target", "wall", "width", "height", "size", "dimension"];
    let row = tokens(&line.text);
    let has_topic = row.iter().any(|word| TOPICS.iter().any(|topic| word.to_lowercase().starts_with(topic)));
    let has_numbers = row.iter().filter(|word| integer(word).is_some()).count() >= 2;
    row.len() <= 4 && (has_topic || (has_numbers && !is_total(&row)))
}

pub fn numbers(line: &Line) -> Option<Vec<i64>> {
    let numbers: Vec<i64> = tokens(&line.text).into_iter().map(integer).collect::<Option<_>>()?;
    (!numbers.is_empty()).then_some(numbers)
}

/// What stands on one line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ListShape {
    #[default]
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
            Self::Fields => !row.is_empty() && (row.len() <= 3 && !is_title(&row) || !is_prose(&line.text)),
        }
    }
}

fn is_field_word(cell: &str) -> bool {
    is_axis(cell) || ["car", "truck", "red"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn is_total(row: &[&str]) -> bool {
    row[0].eq_ignore_ascii_case("total")
}

fn is_title(row: &[&str]) -> bool {
    ["level", "puzzle", "board", "card"].iter().any(|word| word.eq_ignore_ascii_case(row[0]))
}

/// Sound or damaged.
fn is_car(row: &[&str]) -> bool {
    let numbers = row.iter().filter(|cell| integer(cell).is_some()).count();
    let is_word = |cell: &&&str| cell.len() > 2 && integer(cell).is_none() && !is_field_word(cell);
    let is_brief = row.iter().filter(is_word).count() < 2;
    let has_axis = row.iter().any(|cell| is_axis(cell));
    let is_long = row.len() >= 4 && numbers >= 2 && (has_axis || (is_brief && !is_total(row)));
    is_long || (row.len() == 3 && has_axis && numbers > 0) || row.iter().any(|word| code(word).is_some())
}

/// The lines of one list, or of several that only blank lines and titles set apart.
#[derive(Default)]
pub struct ListLines {
    pub shape: ListShape,
    pub numbers_above: Vec<Line>,
    /// `follows_blank` marks each place where another list could start.
    pub rows: Vec<Line>,
    /// The other text among them, which is not a comment.
    pub skipped: Vec<Line>,
    unexplained: Option<Line>,
}

impl ListLines {
    /// The next line is a number line or a row.
    pub fn take(lines: &mut Lookahead<'_>, shape: ListShape, starts_table: impl Fn(&Line) -> bool) -> Self {
        let mut list = Self { shape, ..Self::default() };
        let mut is_break = false;
        while let Some(mut line) = lines.next() {
            is_break |= line.follows_blank || codes(&line).is_some_and(|codes| codes.len() > 1);
            let is_number =
                shape.is_number_line(&line) && (shape != ListShape::Fields || list.rows.is_empty());
            // A 0 closes a list.
            let is_end = shape != ListShape::Fields && numbers(&line) == Some(vec![0]);
            let starts_list = |next: &Line| shape.is_row(next) || starts_table(next);
            let mut is_above_list = || lines.find_ahead(MOST_NUMBER_LINES + 1, starts_list).is_some();
            let is_full = list.rows.len() + list.skipped.len() > MOST_LINES * if is_break { 1 } else { 2 };
            let words = tokens(&line.text);
            let is_text = is_comment(&line.text) || is_prose(&line.text) || words.is_empty();
            if is_number && list.rows.is_empty() && list.numbers_above.len() < MOST_NUMBER_LINES {
                list.numbers_above.extend((!is_end).then_some(line));
            } else if is_number && !is_end && !list.rows.is_empty() && !is_above_list() {
                list.unexplained = Some(line);
            } else if is_number || starts_table(&line) || is_full {
                lines.unread([line]);
                break;
            } else if shape.is_row(&line) || !is_text {
                line.follows_blank = std::mem::take(&mut is_break);
                list.rows.push(line);
            } else if may_state_something(&line) || words.iter().any(|word| is_axis(word)) {
                list.unexplained = Some(line);
            } else if !is_comment(&line.text) {
                is_break = true;
                list.skipped.extend((!words.is_empty()).then_some(line));
            }
        }
        list
    }

    /// The lists that it is, if each blank line or title starts one.
    pub fn parts(&self) -> Vec<Self> {
        let part = |(at, rows): (usize, &[Line])| Self {
            numbers_above: if at == 0 { self.numbers_above.clone() } else { Vec::new() },
            unexplained: self.unexplained.clone(),
            rows: rows.to_vec(),
            skipped: Vec::new(),
            ..*self
        };
        self.rows.chunk_by(|_, next| !next.follows_blank).enumerate().map(part).collect()
    }

    pub fn list(&self) -> CarList {
        let mut list = CarList { unexplained: self.unexplained.clone(), ..CarList::default() };
        let mut above = &self.numbers_above[..];
        if self.shape == ListShape::Fields {
            // Each car has one word for its axis, or else a block to itself.
            let cars = self.rows.iter().filter(|line| tokens(&line.text).into_iter().any(is_axis)).count();
            let blocks = 1 + self.rows.iter().skip(1).filter(|line| line.follows_blank).count();
            let cars = if cars > 0 { cars } else { blocks };
            // A record may start with its number, which was then taken for a count.
            let own = (0..=above.len()).find(|own| (own + self.rows.len()).is_multiple_of(cars)).unwrap_or(0);
            let first;
            (above, first) = above.split_at(above.len() - own);
            let lines = [first, &self.rows].concat();
            let record = |lines: &[Line]| Record {
                line: lines[0].clone(),
                fields: lines.iter().flat_map(|line| cells(&line.text)).collect(),
            };
            list.records = lines.chunks(lines.len().div_ceil(cars).max(1)).map(record).collect();
        } else {
            list.is_delimited = self.rows.iter().all(|line| line.text.contains([',', ';', '\t']));
            for line in &self.rows {
                let (cells, record) = (cells(&line.text), |fields| Record { line: line.clone(), fields });
                match wall(&cells) {
                    Some(wall) => list.walls.push(wall),
                    None => list.records.extend(codes(line).unwrap_or(vec![cells]).into_iter().map(record)),
                }
            }
        }
        CarList { numbers_above: above.iter().filter_map(numbers).collect(), ..list }
    }
}
