//! The meanings of all the columns of a list of cars.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::list::Record;
use super::meaning::Meaning::{self, *};
use super::meaning::{NAMES, flag};

/// Wider lists are read only with their header or `--columns`, and so are those that could mean nearly anything.
const MOST_UNKNOWN_COLUMNS: usize = 8;
const MOST_CANDIDATES: usize = 10_000;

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
        if columns.is_complete() { Ok(columns) } else { Err(needs.to_owned()) }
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

impl Columns {
    pub(super) fn index_of(&self, meaning: Meaning) -> Option<usize> {
        self.0.iter().position(|&own| own == meaning)
    }

    pub(super) fn lists_cells(&self) -> bool {
        self.0.iter().any(|meaning| meaning.takes_the_rest())
    }

    pub(super) fn is_row_first(&self) -> Option<bool> {
        self.0.iter().find_map(|meaning| match meaning {
            Row | RowColumnPairs => Some(true),
            Column | ColumnRowPairs => Some(false),
            _ => None,
        })
    }

    /// The same with rows for columns.
    pub(super) fn swapped(&self) -> Self {
        let pairs = [(Row, Column), (Column, Row), (EndRow, EndColumn), (EndColumn, EndRow)];
        Self(self.0.iter().map(|&own| pairs.iter().find(|it| it.0 == own).map_or(own, |it| it.1)).collect())
    }

    /// Whether what belongs together stands side by side, as in any list that a person designed.
    pub(super) fn keeps_pairs_together(&self) -> bool {
        let gap = |one, other| Some(self.index_of(other)? as isize - self.index_of(one)? as isize);
        let Some(order) = gap(Column, Row) else { return true };
        (order.abs() == 1 || gap(Row, EndRow) == Some(1))
            && gap(EndColumn, EndRow).is_none_or(|ends| ends == order)
            && gap(Width, Height).is_none_or(|extents| extents.abs() == 1)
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

    /// Whether the columns say where each car is, and say nothing twice.
    pub(super) fn is_complete(&self) -> bool {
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
        let is_flag =
            |at: usize| move |it: &Record| it.fields.get(at).is_some_and(|field| flag(field).is_some());
        let is_coded = columns.index_of(Orientation).is_some_and(|at| records.iter().all(is_flag(at)));
        let extra = records.iter().map(|record| record.fields.len().saturating_sub(named.len())).min()?;
        let (has_pairs, has_more) = (columns.has(Cells) && extra >= 3, columns.lacks_length() && extra > 0);
        (columns.is_complete() && !is_coded && !has_pairs && !has_more).then_some(columns)
    }

    /// Every assignment that gives each column a meaning. `named` has what a header says of the first ones.
    /// If `is_damaged`, a meaning need suit only half of the records, since one bad field would rule it out.
    pub(super) fn candidates(records: &[Record], named: &[Option<Meaning>], is_damaged: bool) -> Vec<Self> {
        let widths = || records.iter().map(|record| record.fields.len());
        let (narrowest, widest) = (widths().min().unwrap_or(0), widths().max().unwrap_or(0));
        let (mut open, mut complete, mut unknown) = (vec![Self(Vec::new())], Vec::new(), 0);
        for at in 0..narrowest {
            let fields: Vec<&str> = records.iter().map(|record| record.fields[at].as_str()).collect();
            let (above, below) = fields.split_at(fields.len() / 2);
            let suits = |meaning: &Meaning| {
                meaning.suits(&fields)
                    || (is_damaged && above.len() > 1 && (meaning.suits(above) || meaning.suits(below)))
            };
            let name = named.get(at).copied().flatten();
            unknown += usize::from(name.is_none());
            let meanings: Vec<Meaning> = match name {
                Some(Orientation) if Horizontal.suits(&fields) => vec![Horizontal, Vertical],
                Some(Cells) => vec![Cells, RowColumnPairs, ColumnRowPairs],
                Some(meaning) => vec![meaning],
                None if unknown > MOST_UNKNOWN_COLUMNS => Vec::new(),
                None => NAMES.iter().map(|entry| entry.0).filter(suits).collect(),
            };
            let ends = [(EndRow, Row), (EndColumn, Column)];
            let follows =
                |start: &Self, next| ends.iter().all(|&(end, first)| next != end || start.has(first));
            for start in std::mem::take(&mut open) {
                for &next in meanings.iter().filter(|&&next| name.is_some() || follows(&start, next)) {
                    let columns = Some(Self([&start.0[..], &[next]].concat())).filter(|it| !it.has_clash());
                    if next.takes_the_rest() { &mut complete } else { &mut open }.extend(columns);
                }
            }
            if open.len() > MOST_CANDIDATES {
                return Vec::new();
            }
        }
        complete.extend(open.into_iter().filter(|_| narrowest == widest));
        complete.retain(Self::is_complete);
        complete
    }
}
