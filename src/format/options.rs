//! What the user can say about an input, in place of what is detected.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::kind::Format;
use super::listed::columns::Columns;
use crate::puzzle::Side;

/// Overrides for what is detected. Start from the default and set the fields that matter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format of every input.
    pub format: Option<Format>,
    /// The target's label.
    pub target: Option<String>,
    /// The board's width and height.
    pub size: Option<(usize, usize)>,
    /// The side that the target must reach.
    pub exit: Option<Side>,
    /// In a drawn board, all the marks for an empty cell.
    pub empty: Option<Vec<String>>,
    /// In a drawn board, all the marks for a wall.
    pub walls: Option<Vec<String>>,
    /// In a table of cars, how the numbers are meant.
    pub coordinates: Coordinates,
    /// In a list of cars, what each column means.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Columns>,
    /// The encoding of every file, as a WHATWG label such as `windows-1251`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The text is a board that some release wrote into a record, so its marks follow that writer's rules.
    #[serde(skip)]
    pub(crate) is_stored: bool,
}

/// How a table of cars gives a cell. What is `None` is detected.
///
/// It is parsed from any of `col-row` or `row-col`, `y-down` or `y-up`, `from-0` or `from-1`, and
/// `top-cell` or `bottom-cell`, joined by commas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Coordinates {
    /// Whether the first of the two numbers is the row.
    pub row_first: Option<bool>,
    /// Whether rows count up from the bottom, and a vertical car is given by its bottom cell.
    pub y_up: Option<bool>,
    /// Whether counting starts at 0.
    pub from_zero: Option<bool>,
    /// Whether a vertical car is given by its bottom cell, though rows count down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_bottom: Option<bool>,
}

impl FromStr for Coordinates {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parsed = Self::default();
        for word in text.split(',').map(str::trim) {
            let (field, value) = match word {
                "col-row" | "row-col" => (&mut parsed.row_first, word == "row-col"),
                "y-down" | "y-up" => (&mut parsed.y_up, word == "y-up"),
                "from-0" | "from-1" => (&mut parsed.from_zero, word == "from-0"),
                "top-cell" | "bottom-cell" => (&mut parsed.by_bottom, word == "bottom-cell"),
                _ => {
                    return Err(format!(
                        "{word:?} is not col-row, row-col, y-down, y-up, from-0, from-1, top-cell or bottom-cell"
                    ));
                }
            };
            if field.replace(value) == Some(!value) {
                return Err(format!("{word} contradicts an earlier word"));
            }
        }
        Ok(parsed)
    }
}

/// An option with the user's own text as its value, ready to paste into a shell.
pub(crate) fn option(name: &str, value: &str) -> String {
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{name}{joint}{}", shlex::try_quote(value).unwrap_or(value.into()))
}
