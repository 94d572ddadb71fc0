//! How a report sorts puzzles into groups, and what decides the winner of each.

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Optima are grouped as 0 to 9, 10 to 19 and so on.
const LENGTHS_IN_A_GROUP: u32 = 10;

/// What the puzzles of one group have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GroupBy {
    /// The folder that holds their files.
    Folder,
    /// Their file, or built-in suite.
    File,
    /// The board's width and height.
    Size,
    /// The tens of the optimum.
    Length,
    /// There are no groups.
    None,
}

impl GroupBy {
    /// The group of the puzzle with this id, this width and height, and this optimal cost.
    pub fn group_of(self, id: &str, size: Option<(usize, usize)>, optimum: Option<u32>) -> Option<String> {
        let file = id.rsplit_once(':').map_or(id, |(file, _line)| file).trim_start_matches('@');
        Some(match (self, size, optimum) {
            (Self::None, ..) => return None,
            (Self::File, ..) => file.to_owned(),
            (Self::Folder, ..) => {
                let folder = Path::new(file).parent().and_then(Path::to_str);
                folder.filter(|folder| !folder.is_empty()).unwrap_or(".").to_owned()
            }
            (Self::Size, Some((width, height)), _) => format!("{width}x{height}"),
            (Self::Size, None, _) => "unknown size".to_owned(),
            (Self::Length, _, Some(optimum)) => {
                let least = optimum - optimum % LENGTHS_IN_A_GROUP;
                format!("length {least} to {}", least.saturating_add(LENGTHS_IN_A_GROUP - 1))
            }
            (Self::Length, _, None) => "no known optimum".to_owned(),
        })
    }
}

impl FromStr for GroupBy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        serde_json::from_value(text.trim().to_lowercase().into())
            .map_err(|_| "puzzles are grouped by folder, file, size, length or none".to_owned())
    }
}

/// What decides the winner, among the entrants that answered the most puzzles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RankBy {
    /// The least time.
    #[default]
    Time,
    /// The fewest expansions.
    Expanded,
    /// The cheapest solutions, whether or not they are proved optimal.
    Cost,
}

impl FromStr for RankBy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        serde_json::from_value(text.trim().to_lowercase().into())
            .map_err(|_| "entrants are ranked by time, expanded or cost".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_names_its_groups() {
        let group = |by: &str, id| by.parse::<GroupBy>().unwrap().group_of(id, Some((6, 7)), Some(20));
        let groups = ["folder", "file", "Size", "length"].map(|by| group(by, "a/b:c.txt:17.2#2").unwrap());
        assert_eq!(groups, ["a", "a/b:c.txt", "6x7", "length 20 to 29"]);
        assert_eq!(
            [group("file", "@large:2").unwrap(), group("folder", "in.txt:1").unwrap()],
            ["large", "."]
        );
        assert_eq!(group("none", "in.txt:1"), None);
    }
}
