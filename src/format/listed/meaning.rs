//! What one column of a list of cars may mean: by its name, or by its fields.

use crate::format::text::integer;
use crate::puzzle::Axis;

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
pub const NAMES: [(Meaning, &str, &str); 18] = [
    (Label, "label", "car cars vehicle piece letter block auto symbol"),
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
    (Horizontal, "horizontal", "horiz hor"),
    (Vertical, "vertical", "vert"),
    (Target, "target", "player red redcar main primary goal special hero"),
    (Skip, "skip", ""),
];
/// These name the label too, unless another column does.
const IDS: [&str; 7] = ["id", "carid", "vehicleid", "name", "carname", "index", "number"];

/// A name in small letters, without signs or spaces.
pub fn normalised(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric(), "").to_lowercase()
}

impl Meaning {
    pub fn named(name: &str) -> Option<Self> {
        let name = normalised(name);
        let name = Some(name.strip_prefix("is").unwrap_or(&name)).filter(|name| !name.is_empty())?;
        let has =
            |own: &str, others: &str| own.replace('-', "") == name || others.split(' ').any(|it| it == name);
        NAMES.iter().find(|it| has(it.1, it.2)).map(|it| it.0).or(IDS.contains(&name).then_some(Label))
    }

    /// The two meanings of a column such as `"x,y"`.
    pub fn pair_named(name: &str) -> Option<[Self; 2]> {
        match normalised(name).as_str() {
            "xy" | "coordinates" | "colrow" => Some([Column, Row]),
            "yx" | "rowcol" => Some([Row, Column]),
            _ => None,
        }
    }

    /// Of two columns with one meaning, the first counts. A second label may still say which car is red.
    pub fn without_repeats(columns: &[(&str, Option<Self>)]) -> Vec<Option<Self>> {
        let mut order = Vec::from_iter(0..columns.len());
        order.sort_by_key(|&at| IDS.contains(&normalised(columns[at].0).as_str()));
        let has = |meaning| columns.iter().any(|column| column.1 == Some(meaning));
        let mut settled = vec![None; columns.len()];
        for at in order {
            settled[at] = columns[at].1.map(|meaning| match meaning {
                // Beside a length, these are sizes on a screen.
                Width | Height if has(Length) => Skip,
                _ if !settled.contains(&Some(meaning)) => meaning,
                Label if !has(Colour) && !settled.contains(&Some(Colour)) => Colour,
                _ => Skip,
            });
        }
        settled
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }

    pub fn gives_shape(self) -> bool {
        matches!(self, Length | Width | Orientation | Horizontal | Vertical | EndRow | Cells)
    }

    pub fn takes_the_rest(self) -> bool {
        matches!(self, Cells | RowColumnPairs | ColumnRowPairs)
    }

    /// Whether a column whose name says nothing could mean this.
    pub fn suits(self, fields: &[&str]) -> bool {
        let all = |test: &dyn Fn(&str) -> bool| fields.iter().all(|field| test(field));
        let within =
            |least, most| all(&|field| integer(field).is_some_and(|number| (least..=most).contains(&number)));
        let is_words = all(&|field| integer(field).is_none());
        let is_flags = is_words && all(&|field| flag(field).is_some());
        let is_distinct = || fields.iter().enumerate().all(|(index, field)| !fields[..index].contains(field));
        let is_coded = all(&is_axis) || all(&|field| length_named(field).is_some() && is_words);
        match self {
            Label => is_distinct() && (!is_coded || fields.len() < 3) && (fields.len() > 2 || is_words),
            Colour => {
                is_words && !is_coded && all(&|field| field.chars().count() > 2 && flag(field).is_none())
            }
            Row | Column | EndRow | EndColumn | RowColumnPairs | ColumnRowPairs => within(0, 16),
            Cell => within(0, 256) && !within(0, 12),
            Cells => within(0, 256),
            Length if is_words => all(&|field| length_named(field).is_some()),
            Length => within(1, 16) && !within(1, 1),
            Width | Height => within(1, 4) && !within(1, 1) && !within(2, 4),
            Orientation => all(&is_axis),
            Horizontal | Vertical => within(0, 1) || within(1, 2) || is_flags,
            Target => {
                is_flags && fields.len() > 3 && fields.iter().filter(|it| flag(it) == Some(true)).count() == 1
            }
            Skip => is_words && !is_coded && fields.len() > 1 && all(&|field| field == fields[0]),
        }
    }
}

/// A truth value. Of the codes 1 and 2, 1 is true.
pub fn flag(field: &str) -> Option<bool> {
    match field.to_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" | "" => Some(false),
        number => integer(number).filter(|number| (0..=2).contains(number)).map(|number| number == 1),
    }
}

pub fn length_named(field: &str) -> Option<i64> {
    match field.to_lowercase().as_str() {
        "car" | "c" => Some(2),
        "truck" | "t" | "lorry" | "bus" => Some(3),
        number => integer(number),
    }
}

/// `h`, `V`, `horizontal` and the like.
pub fn axis_named(field: &str) -> Option<Axis> {
    match field.to_ascii_lowercase().as_str() {
        "h" | "hor" | "horiz" | "horizontal" | "horizontaal" => Some(Axis::Horizontal),
        "v" | "ver" | "vert" | "vertical" | "verticaal" => Some(Axis::Vertical),
        _ => None,
    }
}

pub fn is_axis(field: &str) -> bool {
    axis_named(field).is_some()
}
