//! Cuts a list of cars that has no header into records, however it is laid out: a car a line, codes such as `X12H`, or a
//! field a line.

use super::list::{CarList, Record};
use super::meaning::is_axis;
use super::tokens::{
    codes, count_numbers, is_car, is_field_word, is_hash_car, loose_fields, may_state_something, numbers,
    tokens, wall,
};
use crate::format::lookahead::Lookahead;
use crate::format::text::{Line, is_comment, is_prose};
use crate::puzzle::MAX_PIECES;

/// The lines that show how a list is laid out.
const SAMPLE: usize = 12;
const MOST_NUMBER_LINES: usize = 4;
/// Enough for the most cars with a field a line, and for telling that there are too many.
const MOST_LINES: usize = (MAX_PIECES + 1) * 9;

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
        let cars = count(&|row| is_car(row));
        let pairs = count(&|row| count_numbers(row) == row.len() && (2..=3).contains(&row.len()));
        let fields = count(&|row| row.len() <= 2 && row.iter().any(|word| is_field_word(word)));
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
            Self::Cells => count_numbers(&row) >= 2 && !self.is_number_line(line),
            Self::Fields => !row.is_empty() && (row.len() <= 3 && !is_title(&row) || !is_prose(&line.text)),
        }
    }
}

fn is_title(row: &[&str]) -> bool {
    ["level", "puzzle", "board", "card"].iter().any(|word| word.eq_ignore_ascii_case(row[0]))
}

/// The lines of one list, or of several that only blank lines and titles set apart.
#[derive(Default)]
pub struct BareList {
    pub shape: ListShape,
    pub numbers_above: Vec<Line>,
    /// `follows_blank` marks each place where another list could start.
    pub rows: Vec<Line>,
    /// The other text among them, which is not a comment.
    pub skipped: Vec<Line>,
    unexplained: Option<Line>,
}

impl BareList {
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
                fields: lines.iter().flat_map(|line| loose_fields(&line.text)).collect(),
            };
            list.records = lines.chunks(lines.len().div_ceil(cars).max(1)).map(record).collect();
        } else {
            list.is_delimited = self.rows.iter().all(|line| line.text.contains([',', ';', '\t']));
            for line in &self.rows {
                let (fields, record) =
                    (loose_fields(&line.text), |fields| Record { line: line.clone(), fields });
                match wall(&fields) {
                    Some(wall) => list.walls.push(wall),
                    None => list.records.extend(codes(line).unwrap_or(vec![fields]).into_iter().map(record)),
                }
            }
        }
        CarList { numbers_above: above.iter().filter_map(numbers).collect(), ..list }
    }
}
