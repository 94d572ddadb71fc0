//! A table for people, which the page, the Markdown, the LaTeX and the terminal each lay out in their own way.

use std::ops::Range;

use super::remarks::Remark;
use crate::report::data::Runs;

pub const VIRTUAL_BEST: &str = "virtual best";
const ABSENT: &str = "n/a";

pub struct TableCell {
    pub text: String,
    pub is_best: bool,
}

impl From<Option<String>> for TableCell {
    fn from(text: Option<String>) -> Self {
        Self { text: text.unwrap_or_else(|| ABSENT.into()), is_best: false }
    }
}

pub struct TableRow {
    /// The virtual best solver has none, nor has a heuristic.
    pub entrant: Option<usize>,
    /// The first names the row.
    pub cells: Vec<TableCell>,
    pub remarks: Vec<Remark>,
}

pub struct ReportTable {
    pub heading: &'static str,
    pub titles: Vec<String>,
    pub rows: Vec<TableRow>,
    pub caption: String,
}

impl ReportTable {
    /// Empty rows, each for an entrant or for none.
    pub fn new(heading: &'static str, entrants: impl IntoIterator<Item = Option<usize>>) -> Self {
        let row = |entrant| TableRow { entrant, cells: Vec::new(), remarks: Vec::new() };
        Self {
            heading,
            titles: Vec::new(),
            rows: entrants.into_iter().map(row).collect(),
            caption: String::new(),
        }
    }

    /// A first column of names. The row without an entrant is that of the virtual best solver.
    pub fn of_entrants(
        heading: &'static str,
        runs: &Runs,
        entrants: impl Iterator<Item = Option<usize>>,
    ) -> Self {
        let mut table = Self::new(heading, entrants);
        let name = |entrant: Option<usize>| Some(entrant.map_or(VIRTUAL_BEST.into(), |it| runs.label(it)));
        table.add_column("Strategy", table.entrants().into_iter().map(name));
        table
    }

    pub fn entrants(&self) -> Vec<Option<usize>> {
        self.rows.iter().map(|row| row.entrant).collect()
    }

    /// There must be a cell for each row.
    pub fn add_column(&mut self, title: &str, cells: impl IntoIterator<Item = impl Into<TableCell>>) {
        self.titles.push(title.to_owned());
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.cells.push(cell.into()));
    }

    /// Adds a sentence to the caption, once.
    pub fn explain(&mut self, sentence: &str) {
        if !self.caption.contains(sentence) {
            self.caption = format!("{} {sentence}", self.caption).trim_start().to_owned();
        }
    }

    pub fn has_remarks(&self) -> bool {
        self.rows.iter().any(|row| !row.remarks.is_empty())
    }

    /// A column's title, and then its cells.
    pub fn column(&self, index: usize) -> impl Iterator<Item = &str> {
        [&*self.titles[index]].into_iter().chain(self.rows.iter().map(move |row| &*row.cells[index].text))
    }

    /// Splits the columns after the names into blocks that fit into `room`, to be set one below the other.
    pub fn blocks(&self, room: f64, width: impl Fn(usize) -> f64) -> Vec<Range<usize>> {
        let (mut blocks, mut left): (Vec<Range<usize>>, f64) = (Vec::new(), 0.0);
        for column in 1..self.titles.len() {
            match blocks.last_mut().filter(|_| width(column) <= left) {
                Some(block) => block.end += 1,
                None => {
                    blocks.push(column..column + 1);
                    left = room;
                }
            }
            left -= width(column);
        }
        blocks
    }
}
