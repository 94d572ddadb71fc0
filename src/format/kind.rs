//! The list of formats.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A kind of puzzle file. Each can be read and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// HDU problem 3900.
    Hdu,
    /// One board a line.
    Line,
    /// One row a line.
    Grid,
    /// A list of cars. It is written as the Amsterdam course's table.
    Csv,
    /// The Princeton course's list of cars.
    Jams,
    /// The Bandung course's grid, with the exit marked.
    Itb,
    /// POJ problem 1817.
    Poj,
    /// This project's own form, which holds any puzzle.
    Json,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::Hdu, Self::Line, Self::Grid, Self::Csv, Self::Jams, Self::Itb, Self::Poj, Self::Json];

    /// The name that `--format` takes.
    pub fn name(self) -> &'static str {
        self.description().0
    }

    /// What its files look like, in one line.
    pub fn summary(self) -> &'static str {
        self.description().1
    }

    /// What stands between two [written](super::write) puzzles in one file.
    pub fn separator(self) -> &'static str {
        if matches!(self, Self::Grid | Self::Csv | Self::Itb) { "\n" } else { "" }
    }

    /// What closes a file of [written](super::write) puzzles.
    pub fn ending(self) -> &'static str {
        if self == Self::Poj { "0\n" } else { "" }
    }

    fn description(self) -> (&'static str, &'static str) {
        match self {
            Self::Hdu => ("hdu", "HDU 3900: a count, `index x1 y1 x2 y2` for each block, and the red block"),
            Self::Line => {
                ("line", "One board a line: Fogleman's database, the Aveiro course, ThinkFun lists")
            }
            Self::Grid => ("grid", "One row a line, with cells run together or set apart, in a frame or not"),
            Self::Csv => {
                ("csv", "A list of cars in any order of columns, such as `car,orientation,col,row,length`")
            }
            Self::Jams => ("jams", "Princeton COS 402: a name, the size, and `x y h|v length` for each car"),
            Self::Itb => ("itb", "Institut Teknologi Bandung: a grid with target P and exit K on any side"),
            Self::Poj => ("poj", "POJ 1817: a count and six rows with target x, until 0"),
            Self::Json => {
                ("json", "This project's own form, which holds any puzzle; and others' cars or rows")
            }
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|format| format.name()).collect();
            format!("{text:?} is not a format; the formats are {}", names.join(", "))
        })
    }
}
