//! What each column of a list of cars may mean, and the car that a row then gives.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::listing::axis_named;
use crate::format::text::integer;
use crate::puzzle::Axis;

/// Wider lists are read only with their header or `--columns`.
const MOST_UNKNOWN_COLUMNS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Label,
    /// A second name, which matters only if it is red.
    Colour,
    Row,
    Column,
    EndRow,
    EndColumn,
    /// The number of the first cell, row by row.
    Cell,
    /// The rest of the row lists every cell: by number, or as pairs.
    Cells,
    RowColumnPairs,
    ColumnRowPairs,
    Length,
    /// A word for the axis.
    Orientation,
    /// It is 1 or true for a piece of that axis, or for the target.
    Horizontal,
    Vertical,
    Target,
    Skip,
}

use Meaning::*;

/// The name that `--columns` shows, and others that headers and JSON keys use. Case and signs do not count.
const NAMES: [(Meaning, &str, &str); 16] = [
    (
        Label,
        "label",
        "id car cars vehicle piece letter block name carid carname vehicleid auto index number symbol",
    ),
    (Colour, "colour", "color"),
    (Row, "row", "y r rij posy ypos top startrow rowstart starty row1 y1 r1"),
    (Column, "col", "x c column kolom posx xpos left startcol colstart startcolumn startx col1 x1 c1"),
    (EndRow, "end-row", "rowend endy row2 y2 r2"),
    (EndColumn, "end-col", "colend endcolumn endx col2 x2 c2"),
    (Cell, "cell", "position pos location start"),
    (Cells, "cells", "positions squares"),
    (RowColumnPairs, "row-col-pairs", ""),
    (ColumnRowPairs, "col-row-pairs", ""),
    (Length, "length", "len size lengte l"),
    (Orientation, "orientation", "orient direction dir axis richting o"),
    (Horizontal, "horizontal", "ishorizontal horiz hor"),
    (Vertical, "vertical", "isvertical vert"),
    (
        Target,
        "target",
        "istarget player isplayer red isred redcar isredcar main ismain primary isprimary goal isgoal special hero",
    ),
    (Skip, "skip", ""),
];

impl Meaning {
    pub fn named(name: &str) -> Option<Self> {
        let bare = |name: &str| name.replace(|letter: char| !letter.is_alphanumeric(), "").to_lowercase();
        let name = Some(bare(name)).filter(|name| !name.is_empty())?;
        NAMES
            .iter()
            .find(|(_, own, others)| bare(own) == name || others.split(' ').any(|other| other == name))
            .map(|found| found.0)
    }

    fn takes_the_rest(self) -> bool {
        matches!(self, Cells | RowColumnPairs | ColumnRowPairs)
    }

    /// Whether a column whose name says nothing could mean this.
    fn suits(self, cells: &[&str]) -> bool {
        let all = |test: &dyn Fn(&str) -> bool| cells.iter().all(|cell| test(cell));
        let within =
            |least, most| all(&|cell| integer(cell).is_some_and(|number| (least..=most).contains(&number)));
        let is_words = all(&|cell| integer(cell).is_none());
        let is_distinct = || cells.iter().enumerate().all(|(index, cell)| !cells[..index].contains(cell));
        let is_coded =
            all(&|cell| axis_named(cell).is_some()) || all(&|cell| length_named(cell).is_some() && is_words);
        match self {
            Label => is_distinct() && (!is_coded || cells.len() < 3) && (cells.len() > 2 || is_words),
            Colour => is_words && !is_coded && all(&|cell| cell.chars().count() > 2 && flag(cell).is_none()),
            Row | Column | EndRow | EndColumn | RowColumnPairs | ColumnRowPairs => within(0, 16),
            Cell => within(0, 256) && !within(0, 12),
            Cells => within(0, 256),
            Length => within(2, 16) || (is_words && all(&|cell| length_named(cell).is_some())),
            Orientation => all(&|cell| axis_named(cell).is_some()),
            Horizontal | Vertical => {
                within(0, 1) || within(1, 2) || (is_words && all(&|cell| flag(cell).is_some()))
            }
            Target => {
                is_words
                    && all(&|cell| flag(cell).is_some())
                    && cells.iter().filter(|cell| flag(cell) == Some(true)).count() == 1
                    && cells.len() > 3
            }
            Skip => is_words && !is_coded && cells.len() > 1 && all(&|cell| cell == cells[0]),
        }
    }
}

fn flag(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" | "" => Some(false),
        number => integer(number).filter(|number| (0..=2).contains(number)).map(|number| number == 1),
    }
}

fn length_named(cell: &str) -> Option<i64> {
    match cell.to_lowercase().as_str() {
        "car" | "c" => Some(2),
        "truck" | "t" | "lorry" | "bus" => Some(3),
        number => integer(number),
    }
}

/// What each column of a list of cars means. It is parsed from their names, joined by commas: `label`, `row`, `col`,
/// `length`, `orientation` and others that `docs/formats.md` lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Columns(pub(super) Vec<Meaning>);

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown = |name| format!("{name:?} is not one of {}", NAMES.map(|entry| entry.1).join(", "));
        let meanings = text.split(',').map(|name| Meaning::named(name).ok_or_else(|| unknown(name)));
        let columns = Self(meanings.collect::<Result<_, _>>()?);
        let needs =
            "name each once: row, col and orientation; or row, col, end-row and end-col; or cells, last";
        if columns.is_whole() { Ok(columns) } else { Err(needs.to_owned()) }
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name =
            |meaning: &Meaning| NAMES.iter().find(|entry| entry.0 == *meaning).map_or("", |entry| entry.1);
        out.write_str(&self.0.iter().map(name).collect::<Vec<_>>().join(","))
    }
}

impl TryFrom<String> for Columns {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Columns> for String {
    fn from(columns: Columns) -> Self {
        columns.to_string()
    }
}

/// How the numbers of a list are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Counting {
    pub origin: i64,
    /// Whether an upright car is given by its bottom cell.
    pub by_bottom: bool,
    /// For cells that are given by number.
    pub width: i64,
}

/// A row's car, with its top-left cell as `[column, row]` from 0.
pub struct ListedCar<'a> {
    pub label: Option<&'a str>,
    pub is_red: bool,
    pub is_flagged: bool,
    pub axis: Axis,
    pub corner: [i64; 2],
    pub length: i64,
}

impl Columns {
    pub(super) fn has(&self, meaning: Meaning) -> bool {
        self.0.contains(&meaning)
    }

    /// Whether only its label can tell a car's length.
    pub(super) fn lacks_length(&self) -> bool {
        !self.0.iter().any(|meaning| matches!(meaning, Length | EndRow) || meaning.takes_the_rest())
    }

    fn has_clash(&self) -> bool {
        let count = |kinds: &[Meaning]| self.0.iter().filter(|meaning| kinds.contains(meaning)).count();
        let is_repeated = self.0.iter().any(|&meaning| meaning != Skip && count(&[meaning]) > 1);
        let places = count(&[Cell, Cells, RowColumnPairs, ColumnRowPairs])
            + count(&[Row, Column, EndRow, EndColumn]).min(1);
        is_repeated || places > 1 || count(&[Orientation, Horizontal, Vertical]) > 1
    }

    fn is_whole(&self) -> bool {
        let has_axis = self.has(Orientation) || self.has(Horizontal) || self.has(Vertical);
        let has_start = self.has(Cell) || (self.has(Row) && self.has(Column));
        let is_placed = match self.0.iter().position(|meaning| meaning.takes_the_rest()) {
            Some(at) => at + 1 == self.0.len(),
            None if self.has(EndRow) || self.has(EndColumn) => {
                has_start && self.has(EndRow) && self.has(EndColumn)
            }
            None => has_start && has_axis && (self.has(Length) || self.has(Label)),
        };
        is_placed && !self.has_clash()
    }

    /// Every assignment that gives each column of the rows a meaning. `named` has what a header says of the first ones.
    pub(super) fn candidates(rows: &[Vec<&str>], named: &[Option<Meaning>]) -> Vec<Self> {
        let (narrowest, widest) =
            (rows.iter().map(Vec::len).min().unwrap_or(0), rows.iter().map(Vec::len).max().unwrap_or(0));
        let (mut open, mut whole, mut unknown) = (vec![Self(Vec::new())], Vec::new(), 0);
        for at in 0..narrowest {
            let cells: Vec<&str> = rows.iter().map(|row| row[at]).collect();
            let meanings: Vec<Meaning> = match named.get(at).copied().flatten() {
                Some(Orientation) if !Orientation.suits(&cells) && Horizontal.suits(&cells) => {
                    vec![Horizontal, Vertical]
                }
                Some(Cells) => vec![Cells, RowColumnPairs, ColumnRowPairs],
                Some(meaning) => vec![meaning],
                None => {
                    unknown += 1;
                    NAMES
                        .iter()
                        .map(|entry| entry.0)
                        .filter(|meaning| unknown <= MOST_UNKNOWN_COLUMNS && meaning.suits(&cells))
                        .collect()
                }
            };
            let extended = open
                .iter()
                .flat_map(|start| meanings.iter().map(|&next| Self([&start.0[..], &[next]].concat())));
            let is_in_order = |columns: &Self| {
                let is_named = named.get(at).is_some_and(Option::is_some);
                is_named
                    || [(EndRow, Row), (EndColumn, Column)]
                        .iter()
                        .all(|&(end, start)| !columns.has(end) || columns.has(start))
            };
            let ended: Vec<Self>;
            (ended, open) = extended
                .filter(|columns| !columns.has_clash() && is_in_order(columns))
                .partition(|columns| columns.0[at].takes_the_rest());
            whole.extend(ended);
        }
        whole.extend(open.into_iter().filter(|_| narrowest == widest));
        whole.retain(Self::is_whole);
        whole
    }

    /// Facts that are given twice, such as two ends and a length, must agree.
    pub(super) fn car<'a>(&self, row: &[&'a str], counting: Counting) -> Result<ListedCar<'a>, String> {
        let cell =
            |meaning| self.0.iter().position(|&own| own == meaning).and_then(|at| row.get(at).copied());
        let place = |text: &str| {
            let number = integer(text).filter(|number| (-1000..1000).contains(number));
            number
                .map(|number| number - counting.origin)
                .ok_or_else(|| format!("`{text}` is not a place on a board"))
        };
        let pair =
            |column, row| cell(column).zip(cell(row)).map(|(x, y)| Ok::<_, String>([place(x)?, place(y)?]));
        let numbered =
            |text: &&str| place(text).map(|number| [number % counting.width, number / counting.width]);
        let rest = row.get(self.0.len() - 1..).unwrap_or_default();
        let pairs = |x: usize| {
            let both =
                |two: &[&str]| Ok([place(two.get(x).unwrap_or(&""))?, place(two.get(1 - x).unwrap_or(&""))?]);
            rest.chunks(2).map(both).collect::<Result<Vec<_>, String>>()
        };
        let mut cells = match self.0[self.0.len() - 1] {
            Cells => rest.iter().map(numbered).collect::<Result<_, _>>()?,
            RowColumnPairs => pairs(1)?,
            ColumnRowPairs => pairs(0)?,
            _ => [cell(Cell).as_ref().map(numbered), pair(Column, Row), pair(EndColumn, EndRow)]
                .into_iter()
                .flatten()
                .collect::<Result<_, _>>()?,
        };
        cells.sort_unstable();
        let (&first, &last) = cells.first().zip(cells.last()).ok_or("it has no cell")?;

        let coded =
            |meaning, axes: [Axis; 2]| cell(meaning).map(|text| flag(text).map(|is| axes[usize::from(is)]));
        let axis = (cell(Orientation).map(axis_named))
            .or(coded(Horizontal, [Axis::Vertical, Axis::Horizontal]))
            .or(coded(Vertical, [Axis::Horizontal, Axis::Vertical]))
            .map(|axis| axis.ok_or("its orientation is not H or V"))
            .transpose()?;
        let length = cell(Length).map(|text| length_named(text).filter(|length| (1..=256).contains(length)));
        let length =
            length.map(|length| length.ok_or("its length is not a number from 1 to 256")).transpose()?;
        let (label, is_listed) = (cell(Label), self.0.iter().any(|meaning| meaning.takes_the_rest()));
        let (axis, corner, length) = if is_listed || self.has(EndRow) {
            let own_axis = if first[1] == last[1] { Axis::Horizontal } else { Axis::Vertical };
            let (along, across) = (own_axis as usize, 1 - own_axis as usize);
            let own_length = last[along] - first[along] + 1;
            let is_run =
                cells.windows(2).all(|two| two[0][across] == two[1][across] && two[0][along] < two[1][along]);
            if !is_run || own_length < 2 || (is_listed && own_length != cells.len() as i64) {
                return Err("its cells are not one straight run".to_owned());
            } else if axis.is_some_and(|axis| axis != own_axis)
                || length.is_some_and(|length| length != own_length)
            {
                return Err("its cells contradict its orientation or its length".to_owned());
            }
            (own_axis, first, own_length)
        } else {
            let length = length.or(label.and_then(length_on_cards)).ok_or("it has no length")?;
            let axis = axis.ok_or("it has no orientation")?;
            let raised = if counting.by_bottom && axis == Axis::Vertical { length - 1 } else { 0 };
            (axis, [first[0], first[1] - raised], length)
        };
        let is_red = [label, cell(Colour)].iter().flatten().any(|name| {
            ["red", "redcar", "red_car", "target"].iter().any(|red| red.eq_ignore_ascii_case(name))
        });
        Ok(ListedCar {
            label,
            is_red,
            is_flagged: cell(Target).and_then(flag) == Some(true),
            axis,
            corner,
            length,
        })
    }
}

/// On ThinkFun's cards, the trucks are O to R.
fn length_on_cards(label: &str) -> Option<i64> {
    match label.to_ascii_uppercase().as_bytes() {
        [b'O'..=b'R'] => Some(3),
        [b'A'..=b'K' | b'X'] => Some(2),
        _ => None,
    }
}
