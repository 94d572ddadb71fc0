//! The header of a table of cars, and the rows under it.

use super::columns::Columns;
use super::list::{CarList, Dialect, Record};
use super::meaning::Meaning::{self, Cell, Cells, Colour, Column, Label, Length, Orientation, Row, Skip};
use super::meaning::is_axis;
use super::tokens::{count_numbers, is_hash_car, loose_fields, tokens, wall};
use crate::format::table::{SEPARATORS, fields, unguarded};
use crate::format::text::{Line, is_comment, without_comment, words};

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
            let singles = Meaning::without_repeats(&Vec::from_iter(
                fields.iter().map(|it| (&**it, Meaning::named(it))),
            ));
            let pair = |field: &str| Meaning::pair_named(field).map(|pair| pair.map(Some).to_vec());
            let names = Vec::from_iter(fields.iter().zip(singles).map(|it| pair(it.0).unwrap_or(vec![it.1])));
            let known = Vec::from_iter(names.concat().into_iter().flatten().filter(|&name| name != Skip));
            let filled = fields.iter().filter(|field| !field.is_empty()).count();
            let is_mostly_known = known.len() >= 5 || (known.len() >= 3 && 2 * known.len() > filled);
            let says_row = ["row", "rij"].iter().any(|word| text.to_lowercase().contains(word));
            let header = Self { separator, names, says_row };
            (is_mostly_known && known.iter().any(|name| name.gives_shape())).then_some(header)
        })
    }

    /// Whether the row is text, such as units or a total, and no part of it is a car's.
    pub fn is_note(&self, line: &Line) -> bool {
        let fields = fields(&line.text, self.separator);
        let has_axis = words(&line.text).any(is_axis);
        let is_total = fields.iter().any(|field| field.to_lowercase().starts_with("total"));
        let numbers = count_numbers(&tokens(&line.text));
        let is_sentence = fields.len() < 3 && words(&line.text).count() > 2 && numbers < 2;
        !has_axis && (is_total || is_sentence || (numbers == 0 && line.text.trim().len() > 4))
    }

    /// Whether the row is a comment, or has only separators.
    pub fn is_blank(&self, line: &Line) -> bool {
        line.text.chars().all(|mark| mark == self.separator || "\" -:".contains(mark))
            || (is_comment(&line.text) && !is_hash_car(&line.text))
    }

    pub fn list(mut self, rows: &[Line]) -> CarList {
        let known = Columns(self.names.concat().into_iter().flatten().collect());
        let first = rows.first().map(|row| fields(&row.text, self.separator)).unwrap_or_default();
        for (at, names) in self.names.iter_mut().enumerate() {
            match names[..] {
                [None] if known.is_complete() && !known.lacks_length() => *names = vec![Some(Skip)],
                [Some(Cell)] if first.get(at).is_some_and(|it| tokens(it).len() == 2) => {
                    *names = vec![None; 2]
                }
                _ => {}
            }
        }
        let named = self.names.concat();
        let mut list = CarList { is_delimited: self.separator != ' ', named, ..CarList::default() };
        for line in rows {
            match wall(&loose_fields(&line.text)) {
                Some(wall) => list.walls.push(wall),
                None => list.records.push(Record { line: line.clone(), fields: self.fields(line) }),
            }
        }
        CarList { dialect: self.dialect(&list), ..list }
    }

    fn fields(&self, line: &Line) -> Vec<String> {
        let is_quoted = line.text.contains('"');
        let text = if is_comment(&line.text) || is_quoted { &line.text } else { without_comment(&line.text) };
        let fields = fields(text, self.separator);
        if fields.len() == 1 {
            return loose_fields(text);
        }
        let split = |(at, field): (usize, &str)| match self.names.get(at).map(Vec::as_slice) {
            Some([Some(Label | Colour | Skip)]) => vec![unguarded(field).to_owned()],
            Some([_]) if tokens(field).is_empty() => vec![String::new()],
            Some([Some(name)]) if *name != Cells => {
                let value = field.split_once(" #").map_or(field, |(value, _comment)| value);
                vec![value.trim_matches(['"', ' ', '(', ')', '[', ']']).to_owned()]
            }
            _ => tokens(field).into_iter().map(str::to_owned).collect(),
        };
        fields.iter().map(AsRef::as_ref).enumerate().flat_map(split).collect()
    }

    fn dialect(&self, list: &CarList) -> Option<Dialect> {
        let order = list.named.iter().copied().filter(|name| !matches!(name, Some(Skip | Colour)));
        let has =
            |text: &str| list.records.iter().any(|record| record.fields.iter().any(|field| field == text));
        let (origin, is_upward, may_be_swapped) = match order.collect::<Option<Vec<_>>>()?[..] {
            [Label, Orientation, Column, Row, Length] if self.says_row => (1, false, false),
            [Label, Orientation, Row, Column, Length] if self.says_row => (1, false, true),
            [Label, Orientation, Column, Row, Length] if !has("0") => (1, true, false),
            [Label, Column, Row, Orientation, Length] if has("#") => (0, false, false),
            _ => return None,
        };
        Some(Dialect { origin, is_upward, may_be_swapped })
    }
}
