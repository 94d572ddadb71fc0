//! A table with a column of boards, as `solve` and `generate` write. Each row is read as its line of JSON would be.

use serde_json::{Map, Value};

use super::error::InputError;
use super::json;
use super::scan::{Parser, Scan};
use super::text::{Line, fields, is_comment, unguarded};

/// A quoted cell that runs over more lines than this has lost its closing quote.
const MOST_LINES_IN_A_ROW: usize = 1000;

pub(crate) struct BoardTable {
    separator: char,
    names: Vec<String>,
}

impl BoardTable {
    /// Rows that have only numbers beside the board need no header, and are read faster without it.
    pub fn of(header: &Line) -> Option<Self> {
        [',', ';', '\t'].into_iter().find_map(|separator| {
            let names: Vec<String> =
                fields(&header.text, separator).iter().map(|name| name.to_lowercase()).collect();
            let has = |wanted: &str| names.iter().any(|name| name == wanted);
            (has("board") && ["id", "name", "goal", "optimum", "solution"].into_iter().any(has))
                .then_some(Self { separator, names })
        })
    }
}

impl Parser for BoardTable {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let first = scan.lines.next()?;
        // Files that were joined repeat their header.
        if let Some(table) = Self::of(&first) {
            *self = table;
            return Some(());
        }
        let toggles = |line: &Line| line.verbatim().matches('"').count() % 2 == 1;
        let mut text = first.verbatim().to_owned();
        if toggles(&first) {
            let Some(last) =
                (0..MOST_LINES_IN_A_ROW).find(|&skip| scan.lines.peek(skip).is_some_and(toggles))
            else {
                scan.found.puzzle(
                    first.number,
                    Err(InputError::new("a quote in this row is not closed").at(&first)),
                );
                return Some(());
            };
            scan.lines.by_ref().take(last + 1).for_each(|line| text.extend(["\n", line.verbatim()]));
        }
        let cells = fields(&text, self.separator);
        let filled = self.names.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty());
        let row: Map<String, Value> =
            filled.map(|(name, cell)| (name.clone(), unguarded(cell).into())).collect();
        if row.contains_key("board") || (row.len() > 1 && !is_comment(&text)) {
            json::report(first.number, Ok(&row.into()), scan);
        } else if !row.is_empty() {
            scan.found.skip(&first);
        }
        Some(())
    }
}
