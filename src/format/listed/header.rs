//! The header of a table of cars, and the rows under it.

use super::columns::{Columns, Meaning};
use super::list::{CarList, Dialect, Record};
use super::listing::axis_named;
use super::records::{cells, is_hash_car, tokens, wall};
use crate::format::text::{Line, SEPARATORS, fields, integer, is_comment, unguarded, without_comment, words};

pub struct Header {
    separator: char,
    /// For each field: one meaning, or two if it is a pair such as `"x,y"`.
    names: Vec<Vec<Option<Meaning>>>,
    says_row: bool,
}

impl Header {
    /// A line that names most of its columns. It may stand in a comment, as NumPy writes it.
    pub fn of(line: &Line) -> Option<Self> {
        let text = without_comment(line.text.strip_prefix("# ").unwrap_or(&line.text));
        if text.len() > 1000 || words(text).any(|word| word.parse::<i64>().is_ok()) {
            return None;
        }
        SEPARATORS.into_iter().find_map(|separator| {
            let fields = fields(text, separator);
            let singles = Meaning::of_names(&fields);
            let names: Vec<Vec<Option<Meaning>>> = (fields.iter().zip(singles))
                .map(|(field, single)| {
                    Meaning::pair_named(field).map_or(vec![single], |pair| pair.map(Some).to_vec())
                })
                .collect();
            let known = names.iter().flatten().flatten().filter(|&&name| name != Meaning::Skip).count();
            let has_shape = names.iter().flatten().flatten().any(|name| name.gives_shape());
            let filled = fields.iter().filter(|field| !field.is_empty()).count();
            let says_row = ["row", "rij"].iter().any(|word| text.to_lowercase().contains(word));
            (known >= 3 && has_shape && (known >= 5 || 2 * known > filled)).then_some(Self {
                separator,
                names,
                says_row,
            })
        })
    }

    /// Whether the row is text, such as units or a total, and no part of it is a car's.
    pub fn is_note(&self, line: &Line) -> bool {
        let cells = fields(&line.text, self.separator);
        let has_axis = words(&line.text).any(|word| axis_named(word).is_some());
        let is_total = cells.iter().any(|cell| cell.to_lowercase().starts_with("total"));
        let numbers = tokens(&line.text).into_iter().filter(|word| integer(word).is_some()).count();
        let is_sentence = cells.len() < 3 && words(&line.text).count() > 2 && numbers < 2;
        !has_axis && (is_total || is_sentence || (numbers == 0 && line.text.trim().len() > 4))
    }

    /// Whether the row is a comment, or has only separators.
    pub fn is_blank(&self, line: &Line) -> bool {
        line.text.chars().all(|mark| mark == self.separator || "\" -:".contains(mark))
            || (is_comment(&line.text) && !is_hash_car(&line.text))
    }

    pub fn list(mut self, rows: &[Line]) -> CarList {
        let is_whole = Columns(self.names.iter().flatten().flatten().copied().collect()).is_placed();
        let first = rows.first().map(|row| fields(&row.text, self.separator)).unwrap_or_default();
        for (at, names) in self.names.iter_mut().enumerate() {
            match names[..] {
                [None] if is_whole => *names = vec![Some(Meaning::Skip)],
                [Some(Meaning::Cell)] if first.get(at).is_some_and(|cell| tokens(cell).len() == 2) => {
                    *names = vec![None; 2]
                }
                _ => {}
            }
        }
        let named = self.names.concat();
        let mut list = CarList { is_delimited: self.separator != ' ', named, ..CarList::default() };
        for line in rows {
            match wall(&cells(&line.text)) {
                Some(wall) => list.walls.push(wall),
                None => list.records.push(Record { line: line.clone(), cells: self.cells(line) }),
            }
        }
        CarList { dialect: self.dialect(&list), ..list }
    }

    fn cells(&self, line: &Line) -> Vec<String> {
        let is_quoted = line.text.contains('"');
        let text = if is_comment(&line.text) || is_quoted { &line.text } else { without_comment(&line.text) };
        let fields = fields(text, self.separator);
        if fields.len() == 1 {
            return cells(text);
        }
        let split = |(at, field): (usize, &str)| match self.names.get(at).map(Vec::as_slice) {
            Some([Some(Meaning::Label | Meaning::Colour | Meaning::Skip)]) => {
                vec![unguarded(field).to_owned()]
            }
            Some([_]) if tokens(field).is_empty() => vec![String::new()],
            Some([Some(name)]) if *name != Meaning::Cells => {
                vec![without_comment(field).trim_matches(['"', ' ', '(', ')', '[', ']']).to_owned()]
            }
            _ => tokens(field).into_iter().map(str::to_owned).collect(),
        };
        fields.iter().map(AsRef::as_ref).enumerate().flat_map(split).collect()
    }

    fn dialect(&self, list: &CarList) -> Option<Dialect> {
        use Meaning::{Colour, Column, Label, Length, Orientation, Row, Skip};
        let order: Vec<Option<Meaning>> =
            list.named.iter().copied().filter(|name| !matches!(name, Some(Skip | Colour))).collect();
        let has = |text: &str| list.records.iter().any(|record| record.cells.iter().any(|cell| cell == text));
        let course = Dialect { origin: 1, is_upward: false, may_be_swapped: false };
        match order.into_iter().collect::<Option<Vec<_>>>()?[..] {
            [Label, Orientation, Column, Row, Length] if self.says_row => Some(course),
            [Label, Orientation, Row, Column, Length] if self.says_row => {
                Some(Dialect { may_be_swapped: true, ..course })
            }
            [Label, Orientation, Column, Row, Length] if !has("0") => {
                Some(Dialect { is_upward: true, ..course })
            }
            [Label, Column, Row, Orientation, Length] if has("#") => Some(Dialect { origin: 0, ..course }),
            _ => None,
        }
    }
}
