//! What each column of a list of cars may mean, and the car that a row then gives.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::list::Record;
use super::listing::axis_named;
use crate::format::error::InputError;
use crate::format::text::{integer, quoted};
use crate::puzzle::Axis;

/// Wider lists are read only with their header or `--columns`.
const MOST_UNKNOWN_COLUMNS: usize = 8;
/// So are lists whose columns could mean nearly anything.
const MOST_CANDIDATES: usize = 10_000;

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
    /// The columns and the rows that the car covers.
    Width,
    Height,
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
const NAMES: [(Meaning, &str, &str); 18] = [
    (
        Label,
        "label",
        "car cars vehicle piece letter block auto symbol id carid vehicleid name carname index number",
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
    (Width, "width", ""),
    (Height, "height", ""),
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

fn bare(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric(), "").to_lowercase()
}

impl Meaning {
    pub fn named(name: &str) -> Option<Self> {
        Self::ranked(name).map(|found| found.0)
    }

    /// With the name's place among those for the same meaning.
    fn ranked(name: &str) -> Option<(Self, usize)> {
        let name = Some(bare(name)).filter(|name| !name.is_empty())?;
        NAMES.iter().find_map(|&(meaning, own, others)| {
            let is_own = own.bytes().filter(|&letter| letter != b'-').eq(name.bytes());
            Some((meaning, if is_own { 0 } else { 1 + others.split(' ').position(|other| other == name)? }))
        })
    }

    /// The two meanings of a column such as `"x,y"`.
    pub fn pair_named(name: &str) -> Option<[Self; 2]> {
        match bare(name).as_str() {
            "xy" | "coordinates" | "colrow" => Some([Column, Row]),
            "yx" | "rowcol" => Some([Row, Column]),
            _ => None,
        }
    }

    /// Of two names for one thing, the plainer counts. A second label may still say which car is red.
    pub fn of_names(names: &[impl AsRef<str>]) -> Vec<Option<Self>> {
        let ranked: Vec<_> = names.iter().map(|name| Self::ranked(name.as_ref())).collect();
        let holders = |meaning| {
            let ranks = ranked
                .iter()
                .zip(0..)
                .filter_map(|(it, at)| it.filter(|it| it.0 == meaning).map(|it| (it.1, at)));
            let mut ranks: Vec<(usize, usize)> = ranks.collect();
            ranks.sort_unstable();
            ranks.into_iter().map(|rank| rank.1).collect::<Vec<_>>()
        };
        let settled = |at: usize| {
            let (meaning, _) = ranked[at]?;
            Some(match (meaning, holders(meaning).iter().position(|&holder| holder == at)?) {
                // Beside a length, these are sizes on a screen.
                (Width | Height, _) if !holders(Length).is_empty() => Skip,
                (_, 0) => meaning,
                (Label, 1) if holders(Colour).is_empty() => Colour,
                _ => Skip,
            })
        };
        (0..names.len()).map(settled).collect()
    }

    fn name(self) -> &'static str {
        NAMES.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }

    pub fn gives_shape(self) -> bool {
        matches!(self, Length | Width | Orientation | Horizontal | Vertical | EndRow | Cells)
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
            Length => {
                (within(1, 16) && !within(1, 1)) || (is_words && all(&|cell| length_named(cell).is_some()))
            }
            Width | Height => within(1, 4) && !within(1, 1) && !within(2, 4),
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
        out.write_str(&self.0.iter().map(|meaning| meaning.name()).collect::<Vec<_>>().join(","))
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

/// How rows are counted, and so which cell stands for an upright car.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    Down,
    /// They count down, but the car is given by its bottom cell.
    BottomCell,
    Up,
}

/// How the numbers of a list are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Counting {
    pub origin: i64,
    pub rows: Rows,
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

impl ListedCar<'_> {
    /// The row of a horizontal car, or the column of an upright one.
    pub fn line(&self) -> i64 {
        self.corner[1 - self.axis as usize]
    }

    pub fn cells(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let ([column, row], is_across) = (self.corner, self.axis == Axis::Horizontal);
        (0..self.length)
            .map(move |along| if is_across { [column + along, row] } else { [column, row + along] })
    }

    pub fn far_corner(&self) -> [i64; 2] {
        self.cells().last().unwrap_or(self.corner)
    }
}

impl Columns {
    fn place_of(&self, meaning: Meaning) -> Option<usize> {
        self.0.iter().position(|&own| own == meaning)
    }

    pub(super) fn lists_cells(&self) -> bool {
        self.0.iter().any(|meaning| meaning.takes_the_rest())
    }

    pub(super) fn is_row_first(&self) -> Option<bool> {
        let first = self
            .0
            .iter()
            .find(|meaning| matches!(meaning, Row | Column | RowColumnPairs | ColumnRowPairs))?;
        Some(matches!(first, Row | RowColumnPairs))
    }

    /// The same with rows for columns, if it has them.
    pub(super) fn swapped(&self) -> Option<Self> {
        const PAIRS: [[Meaning; 2]; 3] =
            [[Row, Column], [EndRow, EndColumn], [RowColumnPairs, ColumnRowPairs]];
        let other = |&own: &Meaning| {
            PAIRS
                .iter()
                .find(|pair| pair.contains(&own))
                .map_or(own, |pair| pair[usize::from(pair[0] == own)])
        };
        self.is_row_first().map(|_| Self(self.0.iter().map(other).collect()))
    }

    /// Whether what belongs together stands side by side, as in any list that a person designed.
    pub(super) fn keeps_pairs_together(&self) -> bool {
        let gap = |one, other| Some(self.place_of(other)? as isize - self.place_of(one)? as isize);
        let Some(order) = gap(Column, Row) else { return true };
        (order.abs() == 1 || gap(Row, EndRow) == Some(1))
            && gap(EndColumn, EndRow).is_none_or(|ends| ends == order)
            && gap(Width, Height).is_none_or(|extents| extents.abs() == 1)
    }

    pub(super) fn is_in_course_order(&self) -> bool {
        self.0 == [Label, Orientation, Column, Row, Length]
    }

    pub(super) fn has(&self, meaning: Meaning) -> bool {
        self.0.contains(&meaning)
    }

    /// Whether only its label can tell a car's length.
    pub(super) fn lacks_length(&self) -> bool {
        !self.0.iter().any(|meaning| matches!(meaning, Length | Width | EndRow) || meaning.takes_the_rest())
    }

    fn has_clash(&self) -> bool {
        let count = |kinds: &[Meaning]| self.0.iter().filter(|meaning| kinds.contains(meaning)).count();
        let is_repeated = self.0.iter().any(|&meaning| meaning != Skip && count(&[meaning]) > 1);
        let places = count(&[Cell, Cells, RowColumnPairs, ColumnRowPairs])
            + count(&[Row, Column, EndRow, EndColumn]).min(1);
        is_repeated || places > 1 || count(&[Orientation, Horizontal, Vertical]) > 1
    }

    /// Whether the columns give each car's cells, with no help from its label.
    pub(super) fn is_placed(&self) -> bool {
        self.is_whole() && !self.lacks_length()
    }

    fn is_whole(&self) -> bool {
        let has_axis = self.has(Orientation) || self.has(Horizontal) || self.has(Vertical);
        let has_start = self.has(Cell) || (self.has(Row) && self.has(Column));
        let has_pairs = self.has(EndRow) == self.has(EndColumn) && self.has(Width) == self.has(Height);
        let is_placed = match self.0.iter().position(|meaning| meaning.takes_the_rest()) {
            Some(at) => at + 1 == self.0.len(),
            None if self.has(EndRow) || self.has(Width) => has_start,
            None => has_start && has_axis && (self.has(Length) || self.has(Label)),
        };
        is_placed && has_pairs && !self.has_clash()
    }

    /// The columns, if the names leave nothing open. A name does not say what a code for the orientation means, nor
    /// in which order pairs are.
    pub(super) fn stated(named: &[Option<Meaning>], records: &[Record]) -> Option<Self> {
        let columns = Self(named.iter().copied().collect::<Option<_>>()?);
        let is_coded = columns.place_of(Orientation).is_some_and(|at| {
            records.iter().all(|record| record.cells.get(at).is_some_and(|cell| flag(cell).is_some()))
        });
        let has_pairs =
            columns.has(Cells) && records.iter().all(|record| record.cells.len() >= named.len() + 3);
        let has_more =
            columns.lacks_length() && records.iter().all(|record| record.cells.len() > named.len());
        (columns.is_whole() && !is_coded && !has_pairs && !has_more).then_some(columns)
    }

    /// Every assignment that gives each column a meaning. `named` has what a header says of the first ones.
    /// If `is_damaged`, a meaning need suit only half of the records.
    pub(super) fn candidates(records: &[Record], named: &[Option<Meaning>], is_damaged: bool) -> Vec<Self> {
        let widths = || records.iter().map(|record| record.cells.len());
        let (narrowest, widest) = (widths().min().unwrap_or(0), widths().max().unwrap_or(0));
        let (mut open, mut whole, mut unknown) = (vec![Self(Vec::new())], Vec::new(), 0);
        for at in 0..narrowest {
            let cells: Vec<&str> = records.iter().map(|record| record.cells[at].as_str()).collect();
            let (above, below) = cells.split_at(cells.len() / 2);
            let suits = |meaning: &Meaning| {
                meaning.suits(&cells)
                    || (is_damaged && above.len() > 1 && (meaning.suits(above) || meaning.suits(below)))
            };
            let name = named.get(at).copied().flatten();
            unknown += usize::from(name.is_none());
            let meanings: Vec<Meaning> = match name {
                Some(Orientation) if Horizontal.suits(&cells) => vec![Horizontal, Vertical],
                Some(Cells) => vec![Cells, RowColumnPairs, ColumnRowPairs],
                Some(meaning) => vec![meaning],
                None if unknown > MOST_UNKNOWN_COLUMNS => Vec::new(),
                None => NAMES.iter().map(|entry| entry.0).filter(suits).collect(),
            };
            let extended = open
                .iter()
                .flat_map(|start| meanings.iter().map(|&next| Self([&start.0[..], &[next]].concat())));
            let is_in_order = |columns: &Self| {
                let ends = [(EndRow, Row), (EndColumn, Column)];
                name.is_some() || ends.iter().all(|&(end, start)| !columns.has(end) || columns.has(start))
            };
            let ended: Vec<Self>;
            (ended, open) = (extended.filter(|columns| !columns.has_clash() && is_in_order(columns)))
                .take(MOST_CANDIDATES + 1)
                .partition(|columns| columns.0[at].takes_the_rest());
            if ended.len() + open.len() > MOST_CANDIDATES {
                return Vec::new();
            }
            whole.extend(ended);
        }
        whole.extend(open.into_iter().filter(|_| narrowest == widest));
        whole.retain(Self::is_whole);
        whole
    }

    /// Facts that are given twice, such as two ends and a length, must agree.
    pub(super) fn car<'a>(
        &self,
        record: &'a Record,
        counting: Counting,
    ) -> Result<ListedCar<'a>, InputError> {
        let text = |meaning| record.cells.get(self.place_of(meaning)?).map(String::as_str);
        let (label, name) = (text(Label), text(Label).unwrap_or("this car"));
        let value = |at: usize, wanted: &str, read: &dyn Fn(&str) -> Option<i64>| {
            let cell = record.cells.get(at).map_or("", String::as_str);
            read(cell).ok_or_else(|| {
                let column = self.0[at.min(self.0.len() - 1)].name();
                match cell {
                    "" => record.fault(usize::MAX, &format!("{name} has no {column}")),
                    _ => {
                        record.fault(at, &format!("the {column} of {name} is {}, not {wanted}", quoted(cell)))
                    }
                }
            })
        };
        let get = |meaning, wanted: &str, read: &dyn Fn(&str) -> Option<i64>| {
            self.place_of(meaning).map(|at| value(at, wanted, read)).transpose()
        };
        let place = |at: usize| {
            let read = |cell: &str| integer(cell).filter(|number| (-1000..1000).contains(number));
            value(at, "a place on a board", &read).map(|number| number - counting.origin)
        };
        let numbered = |at: usize| place(at).map(|number| [number % counting.width, number / counting.width]);
        let pair = |column: usize, row: usize| Ok::<_, InputError>([place(column)?, place(row)?]);
        let named_pair = |column, row| Some(pair(self.place_of(column)?, self.place_of(row)?));
        let rest = self.0.len() - 1..record.cells.len().max(self.0.len());
        let mut cells: Vec<[i64; 2]> = match self.0[self.0.len() - 1] {
            Cells => rest.map(numbered).collect::<Result<_, _>>()?,
            RowColumnPairs => rest.step_by(2).map(|at| pair(at + 1, at)).collect::<Result<_, _>>()?,
            ColumnRowPairs => rest.step_by(2).map(|at| pair(at, at + 1)).collect::<Result<_, _>>()?,
            _ => [self.place_of(Cell).map(numbered), named_pair(Column, Row), named_pair(EndColumn, EndRow)]
                .into_iter()
                .flatten()
                .collect::<Result<_, _>>()?,
        };
        let count = |meaning| {
            get(meaning, "a number from 1 to 256", &|cell| {
                length_named(cell).filter(|count| (1..=256).contains(count))
            })
        };
        let is_upright = [
            get(Orientation, "H or V", &|cell| axis_named(cell).map(|axis| axis as i64))?,
            get(Horizontal, "1 or 0", &|cell| flag(cell).map(|is| i64::from(!is)))?,
            get(Vertical, "1 or 0", &|cell| flag(cell).map(i64::from))?,
        ];
        let axis =
            is_upright.into_iter().flatten().next().map(|is| [Axis::Horizontal, Axis::Vertical][is as usize]);
        let length = count(Length)?;
        if let (Some(width), Some(height), [corner]) = (count(Width)?, count(Height)?, &cells[..]) {
            cells.push([corner[0] + width - 1, corner[1] + height - 1]);
        }
        cells.sort_unstable();
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let fault = |cause: &str| record.fault(usize::MAX, &format!("{name} {cause}"));
        let (axis, length) = match axis.filter(|_| cells.len() == 1 && !self.lists_cells()) {
            Some(axis) => {
                (axis, length.or(label.and_then(length_on_cards)).ok_or_else(|| fault("has no length"))?)
            }
            None => {
                let own_axis = if first[1] == last[1] { Axis::Horizontal } else { Axis::Vertical };
                let (along, across) = (own_axis as usize, 1 - own_axis as usize);
                let own_length = last[along] - first[along] + 1;
                let is_run = cells
                    .windows(2)
                    .all(|two| two[0][across] == two[1][across] && two[0][along] < two[1][along]);
                if !is_run || own_length < 2 || (self.lists_cells() && own_length != cells.len() as i64) {
                    return Err(fault("is not one straight run of cells"));
                } else if axis.is_some_and(|axis| axis != own_axis)
                    || length.is_some_and(|length| length != own_length)
                {
                    return Err(fault("has cells that contradict its orientation or its length"));
                }
                (own_axis, own_length)
            }
        };
        let is_raised = counting.rows == Rows::BottomCell && axis == Axis::Vertical;
        let corner = [first[0], first[1] - if is_raised { length - 1 } else { 0 }];
        let is_red = text(Colour) == Some("X")
            || [label, text(Colour)]
                .into_iter()
                .flatten()
                .any(|name| name.len() > 2 && ["red", "redcar", "target"].contains(&bare(name).as_str()));
        let is_flagged = text(Target).and_then(flag) == Some(true);
        Ok(ListedCar { label, is_red, is_flagged, axis, corner, length })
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
