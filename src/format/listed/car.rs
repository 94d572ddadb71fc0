//! The car that one record gives, once its columns have meanings.

use super::columns::Columns;
use super::list::Record;
use super::meaning::Meaning::{self, *};
use super::meaning::{axis_named, flag, length_named, normalised};
use crate::format::error::InputError;
use crate::format::text::{integer, quoted};
use crate::puzzle::Axis;

/// How rows are counted, and so which cell stands for an upright car.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowOrder {
    Down,
    /// They count down, but the car is given by its bottom cell.
    BottomCell,
    Up,
}

/// How the numbers of a list are meant.
#[derive(Clone, Copy)]
pub struct Counting {
    pub origin: i64,
    pub rows: RowOrder,
    /// For cells that are given by number.
    pub width: i64,
}

pub struct ListedCar<'a> {
    pub label: Option<&'a str>,
    pub is_red: bool,
    pub is_flagged: bool,
    pub axis: Axis,
    /// The top-left cell, as `[column, row]` from 0.
    pub corner: [i64; 2],
    pub length: i64,
}

impl<'a> ListedCar<'a> {
    /// Facts that are given twice, such as two ends and a length, must agree.
    pub fn of(record: &'a Record, columns: &Columns, counting: Counting) -> Result<Self, InputError> {
        let reader = RecordReader { record, columns, counting };
        let (label, cells, length) = (reader.text(Label), reader.cells()?, reader.count(Length)?);
        let coded = |axes: [Axis; 2]| move |field: &str| flag(field).map(|is| axes[usize::from(is)]);
        let axis = (reader.named(Orientation, "H or V", axis_named)?)
            .or(reader.named(Horizontal, "1 or 0", coded([Axis::Vertical, Axis::Horizontal]))?)
            .or(reader.named(Vertical, "1 or 0", coded([Axis::Horizontal, Axis::Vertical]))?);
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let span = (last[0] - first[0]).max(last[1] - first[1]) + 1;
        let is_one_cell = cells.len() == 1 && !columns.lists_cells();
        let length = length.or(if is_one_cell { label.and_then(length_on_cards) } else { Some(span) });
        let length = length.ok_or_else(|| reader.error("has no length"))?;
        let axis = axis.unwrap_or(if first[1] == last[1] { Axis::Horizontal } else { Axis::Vertical });
        let is_raised = counting.rows == RowOrder::BottomCell && axis == Axis::Vertical;
        let corner = [first[0], first[1] - if is_raised { length - 1 } else { 0 }];
        let says_red =
            |name: &str| name.len() > 2 && ["red", "redcar", "target"].contains(&&*normalised(name));
        let is_red =
            label.is_some_and(says_red) || reader.text(Colour).is_some_and(|it| it == "X" || says_red(it));
        let is_flagged = reader.text(Target).and_then(flag) == Some(true);
        let car = Self { label, is_red, is_flagged, axis, corner, length };
        let is_run = if columns.lists_cells() { car.cells().eq(cells) } else { car.far_corner() == last };
        if is_one_cell || (is_run && length > 1) {
            Ok(car)
        } else {
            Err(reader.error("is not one straight run"))
        }
    }

    /// The row of a horizontal car, or the column of an upright one.
    pub fn line(&self) -> i64 {
        self.corner[1 - self.axis as usize]
    }

    pub fn cells(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let ([x, y], is_across) = (self.corner, self.axis == Axis::Horizontal);
        (0..self.length).map(move |along| if is_across { [x + along, y] } else { [x, y + along] })
    }

    pub fn far_corner(&self) -> [i64; 2] {
        self.cells().last().unwrap_or(self.corner)
    }
}

/// A record's fields, read so that a message can say which one is wrong.
struct RecordReader<'a, 'c> {
    record: &'a Record,
    columns: &'c Columns,
    counting: Counting,
}

impl<'a> RecordReader<'a, '_> {
    fn text(&self, meaning: Meaning) -> Option<&'a str> {
        self.record.fields.get(self.columns.index_of(meaning)?).map(String::as_str)
    }

    fn name(&self) -> &str {
        self.text(Label).unwrap_or("this car")
    }

    fn error(&self, cause: &str) -> InputError {
        InputError::new(format_args!("{} {cause}", self.name())).at(&self.record.line)
    }

    fn at<T>(&self, at: usize, wanted: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, InputError> {
        let (field, columns) = (self.record.fields.get(at).map_or("", String::as_str), &self.columns.0);
        let (column, car) = (columns[at.min(columns.len() - 1)].name(), self.name());
        read(field).ok_or_else(|| match field {
            "" => self.error(&format!("has no {column}")),
            _ => self.record.error(at, &format!("the {column} of {car} is {}, not {wanted}", quoted(field))),
        })
    }

    fn named<T>(&self, name: Meaning, wanted: &str, read: impl Fn(&str) -> Option<T>) -> Given<T> {
        self.columns.index_of(name).map(|at| self.at(at, wanted, read)).transpose()
    }

    fn count(&self, name: Meaning) -> Given<i64> {
        self.named(name, "a number from 1 to 256", |field| {
            length_named(field).filter(|it| (1..=256).contains(it))
        })
    }

    /// The cells that the record gives, in order: the first, both ends, or all.
    fn cells(&self) -> Result<Vec<[i64; 2]>, InputError> {
        let (Counting { origin, width, .. }, columns) = (self.counting, self.columns);
        let number =
            |field: &str| integer(field).filter(|it| (-1000..1000).contains(it)).map(|it| it - origin);
        let place = |at| self.at(at, "a place on a board", number);
        let numbered = |at| place(at).map(|number| [number % width, number / width]);
        let pair = |column, row| Ok::<_, InputError>([place(column)?, place(row)?]);
        let named = |column, row| Some(pair(columns.index_of(column)?, columns.index_of(row)?));
        let rest = columns.0.len() - 1..self.record.fields.len().max(columns.0.len());
        let cells: Result<Vec<_>, _> = match columns.0[rest.start] {
            Cells => rest.map(numbered).collect(),
            RowColumnPairs => rest.step_by(2).map(|at| pair(at + 1, at)).collect(),
            ColumnRowPairs => rest.step_by(2).map(|at| pair(at, at + 1)).collect(),
            _ => {
                let ends =
                    [columns.index_of(Cell).map(numbered), named(Column, Row), named(EndColumn, EndRow)];
                ends.into_iter().flatten().collect()
            }
        };
        let mut cells = cells?;
        if let (Some(width), Some(height), &[[x, y]]) = (self.count(Width)?, self.count(Height)?, &cells[..])
        {
            cells.push([x + width - 1, y + height - 1]);
        }
        cells.sort_unstable();
        Ok(cells)
    }
}

/// `None` if the list has no such column.
type Given<T> = Result<Option<T>, InputError>;

/// On ThinkFun's cards, the trucks are O to R.
fn length_on_cards(label: &str) -> Option<i64> {
    match label.to_ascii_uppercase().as_bytes() {
        [b'O'..=b'R'] => Some(3),
        [b'A'..=b'K' | b'X'] => Some(2),
        _ => None,
    }
}
