//! The columns of a table of cars: found from its header, or else from its first row.

use std::borrow::Cow;

use super::listing::axis_named;
use crate::format::error::InputError;
use crate::format::text::{Line, SEPARATORS, fields, integer, quoted, without_comment, words};
use crate::puzzle::Axis;

/// What the header calls the two coordinates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    ColumnAndRow,
    XAndY,
    NoHeader,
}

/// Where each fact stands in a row.
#[derive(Clone)]
pub struct TableLayout {
    separator: char,
    label: usize,
    axis: usize,
    /// The two coordinates, in the file's order. They are equal if one cell holds both.
    place: [usize; 2],
    length: usize,
    pub naming: Naming,
    /// Whether the header names the row before the column.
    pub says_row_first: bool,
    /// Whether the columns come as `id,x,y,orientation`, the dialect that counts from 0.
    pub has_place_before_axis: bool,
}

/// One row, with its numbers as they are written.
pub struct Car {
    pub line: u64,
    pub label: String,
    pub axis: Axis,
    pub place: [i64; 2],
    pub length: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CarColumn {
    Label,
    Id,
    Axis,
    Across(Naming),
    Down(Naming),
    Both { row_first: bool, naming: Naming },
    Length,
}

fn column_named(name: &str) -> Option<CarColumn> {
    let name: String =
        name.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    let both = |row_first, naming| CarColumn::Both { row_first, naming };
    Some(match name.as_str() {
        "car" | "cars" | "vehicle" | "piece" | "label" | "letter" | "block" | "auto" => CarColumn::Label,
        "id" | "name" | "carid" | "carname" | "vehicleid" => CarColumn::Id,
        "orientation" | "orient" | "direction" | "dir" | "axis" | "richting" => CarColumn::Axis,
        "col" | "column" | "kolom" => CarColumn::Across(Naming::ColumnAndRow),
        "row" | "rij" => CarColumn::Down(Naming::ColumnAndRow),
        "x" | "posx" | "xpos" => CarColumn::Across(Naming::XAndY),
        "y" | "posy" | "ypos" => CarColumn::Down(Naming::XAndY),
        "xy" | "position" | "coordinates" => both(false, Naming::XAndY),
        "colrow" | "rowcol" => both(name == "rowcol", Naming::ColumnAndRow),
        "length" | "len" | "size" | "lengte" => CarColumn::Length,
        _ => return None,
    })
}

impl TableLayout {
    /// Reads a header. A line that names most of the columns is one, and is faulty if it lacks the rest.
    pub fn from_header(line: &Line) -> Option<Result<Self, InputError>> {
        let text = without_comment(line.text.strip_prefix("# ").unwrap_or(&line.text));
        let named = |separator: char| -> Vec<Option<CarColumn>> {
            fields(text, separator).iter().map(|name| column_named(name)).collect()
        };
        let (separator, columns) =
            SEPARATORS.into_iter().map(|mark| (mark, named(mark))).find(|(_, columns)| {
                let known = columns.iter().flatten().count();
                let has_axis_or_length =
                    columns.iter().any(|c| matches!(c, Some(CarColumn::Axis | CarColumn::Length)));
                known >= 3 && has_axis_or_length && (known >= 5 || known * 2 > columns.len())
            })?;
        let find = |wanted: CarColumn| columns.iter().position(|&column| column == Some(wanted));
        let pair = [Naming::ColumnAndRow, Naming::XAndY].into_iter().find_map(|naming| {
            let both =
                |row_first| find(CarColumn::Both { row_first, naming }).map(|at| ([at, at], row_first));
            let apart = find(CarColumn::Across(naming)).zip(find(CarColumn::Down(naming)));
            let apart = apart.map(|(across, down)| ([across.min(down), across.max(down)], down < across));
            Some((apart.or(both(false)).or(both(true))?, naming))
        });
        let need = |found: Option<usize>, name: &str| {
            let cause =
                format!("the header has no {name} column; it needs car, orientation, col, row and length");
            found.ok_or_else(|| InputError::new(cause).at(line))
        };
        let layout = || {
            let label = need(find(CarColumn::Label).or(find(CarColumn::Id)), "car")?;
            let (axis, length) =
                (need(find(CarColumn::Axis), "orientation")?, need(find(CarColumn::Length), "length")?);
            need(pair.map(|_| 0), "col or row")?;
            let ((place, says_row_first), naming) = pair.unwrap_or((([0, 0], false), Naming::NoHeader));
            let has_place_before_axis = naming == Naming::XAndY && find(CarColumn::Label).is_none();
            Ok(Self { separator, label, axis, place, length, naming, says_row_first, has_place_before_axis })
        };
        Some(layout())
    }

    /// Finds the columns from a car: its label, then an orientation and three numbers in any usual order.
    pub fn from_car(line: &Line) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let cells = fields(&line.text, separator);
            let is_axis = |at: usize| cells.get(at).is_some_and(|cell| axis_named(cell).is_some());
            let shapes = [(1, [2, 3], 4), (1, [2, 2], 3), (3, [1, 2], 4), (4, [1, 2], 3), (2, [1, 1], 3)];
            shapes.into_iter().filter(|shape| is_axis(shape.0)).find_map(|(axis, place, length)| {
                let (naming, has_place_before_axis) = (Naming::NoHeader, axis > 1);
                let layout = Self {
                    separator,
                    label: 0,
                    axis,
                    place,
                    length,
                    naming,
                    says_row_first: false,
                    has_place_before_axis,
                };
                let rest_is_words =
                    cells.iter().skip(axis.max(length) + 1).all(|cell| integer(cell).is_none());
                (rest_is_words && layout.car(line).is_ok()).then_some(layout)
            })
        })
    }

    /// Whether one cell holds both coordinates.
    pub fn is_paired(&self) -> bool {
        self.place[0] == self.place[1]
    }

    /// Whether the columns stand as the course has them, not as someone has rearranged them.
    pub fn is_in_course_order(&self) -> bool {
        self.label < self.axis && self.axis < self.place[0] && self.place[1] < self.length
    }

    /// Whether the row has only separators.
    pub fn is_blank(&self, line: &Line) -> bool {
        line.text.chars().all(|mark| mark == self.separator || "\" -:".contains(mark))
    }

    /// Whether the row is text, such as units or a total, and no part of it is a car's.
    pub fn is_note(&self, line: &Line) -> bool {
        let cells = fields(&line.text, self.separator);
        let has_axis = words(&line.text).any(|word| axis_named(word).is_some());
        let is_total = cells.iter().any(|cell| cell.to_lowercase().starts_with("total"));
        let numbers = words(&line.text).filter(|word| integer(word).is_some()).count();
        let is_sentence = cells.len() < 3 && words(&line.text).count() > 2 && numbers < 2;
        !has_axis && (is_total || is_sentence || (numbers == 0 && line.text.trim().len() > 4))
    }

    pub fn car(&self, line: &Line) -> Result<Car, InputError> {
        self.car_in(line, &line.text)
            .or_else(|error| self.car_in(line, without_comment(&line.text)).or(Err(error)))
    }

    fn car_in(&self, line: &Line, text: &str) -> Result<Car, InputError> {
        let cells = fields(text, self.separator);
        let cell = |at: usize, name: &str| match cells.get(at) {
            Some(cell) if !cell.is_empty() => Ok(cell),
            _ => Err(InputError::new(format_args!("this row has no {name}")).at(line)),
        };
        let label = cell(self.label, "car")?;
        let wrong = |cell: &Cow<'_, str>, name: &str, wanted: &str| {
            let cause = format!("the {name} of {label} is {}, not {wanted}", quoted(cell));
            InputError::new(cause).at_part(line, cell)
        };
        let number = |at: usize, name: &str| {
            // A spreadsheet splits ` "3,6"` in two and keeps a quote on each half.
            let cell = cell(at, name)?;
            integer(cell.trim_matches(['"', ' '])).ok_or_else(|| wrong(cell, name, "a whole number"))
        };
        let axis = cell(self.axis, "orientation")?;
        let axis = axis_named(axis).ok_or_else(|| wrong(axis, "orientation", "H or V"))?;
        let place = if self.is_paired() {
            let both = cell(self.place[0], "position")?;
            let numbers: Option<Vec<i64>> =
                words(both.trim_matches(['(', ')', '[', ']'])).map(integer).collect();
            let pair = numbers.and_then(|numbers| numbers.try_into().ok());
            pair.ok_or_else(|| wrong(both, "position", "two whole numbers"))?
        } else {
            let names = if self.says_row_first { ["row", "column"] } else { ["column", "row"] };
            [number(self.place[0], names[0])?, number(self.place[1], names[1])?]
        };
        Ok(Car {
            line: line.number,
            label: crate::format::text::unguarded(label).to_owned(),
            axis,
            place,
            length: number(self.length, "length")?,
        })
    }
}
