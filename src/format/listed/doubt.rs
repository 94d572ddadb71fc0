//! The reasons to doubt a legal reading of a list of cars.

use super::candidate::{Candidate, ListInput, SizeSource, USUAL_SIDE};
use super::car::RowOrder;
use super::meaning::{Meaning, flag};
use super::target::TargetClue;
use crate::format::text::quoted;
use crate::puzzle::{Axis, Cell, Piece, Puzzle};

/// With fewer cars, a damaged list is often legal by chance under an unusual layout.
const CARS_FOR_AN_UNUSUAL_LAYOUT: usize = 8;
/// With fewer cars, bare numbers are often legal by chance under any layout.
const CARS_FOR_BARE_NUMBERS: usize = 4;

pub fn first_true<const N: usize>(signs: [(bool, &str); N]) -> Option<String> {
    signs.iter().find(|sign| sign.0).map(|sign| sign.1.to_owned())
}

impl Candidate<'_> {
    /// A sign that the layout is a wrong guess. What is stated is no guess.
    pub fn oddity(&self) -> Option<String> {
        let (ListInput { list, options, has_names }, puzzle) = (self.input, &self.puzzle);
        let [width, height] = self.size();
        let is_sparse = 4 * puzzle.empty_count() > 3 * puzzle.width() * puzzle.height();
        let is_large = width.max(height) > USUAL_SIDE && !self.is_dialect();
        let has_length = has_names || list.named.contains(&Some(Meaning::Length));
        let odd_piece = puzzle.pieces().iter().find(|piece| !(2..=3).contains(&piece.length));
        let is_numbered = self.size_source == SizeSource::NumberAbove && !has_names;
        let is_fitted = self.size_source == SizeSource::Cars;
        // A lone number may be the count of a list that was cut off.
        let is_lone = is_numbered && list.numbers_above.concat().len() == 1 && !self.is_named();
        let is_shifted = options.coordinates.from_zero.is_none() && self.touches_edges().contains(&false);
        let is_unused =
            (is_lone && self.reach[0] < width && self.reach[1] < height) || (is_fitted && is_shifted);
        let has_stray_numbers = self.layout.preamble.is_none() && options.size.is_none();
        if let Some(piece) = odd_piece.filter(|_| !has_length) {
            return Some(format!("car {} has length {}", piece.label, piece.length));
        }
        first_true([
            (is_large && (is_fitted || is_numbered) && is_sparse, "a large board is mostly empty"),
            (is_large && is_unused, "a large board has an unused edge"),
            (puzzle.empty_count() == 0 && !has_names, "no cell is empty"),
            (has_stray_numbers, "the numbers above the cars are not their count, a size or an exit"),
            (self.layout.is_unusual && !self.is_central(), "the target is off the middle row"),
        ])
    }

    /// Whether the same numbers give another legal puzzle if they place a car by its bottom cell, by its far end, or by
    /// its line and its offset. Many cars hardly ever do, so they confirm the top-left cell.
    pub fn fits_another_way(&self) -> bool {
        let (puzzle, columns) = (&self.puzzle, self.layout.columns);
        let back = |piece: &Piece| {
            Some(piece.axis.cell(piece.line(), piece.position().checked_sub(piece.length - 1)?))
        };
        let turned = |piece: &Piece| Some(piece.axis.cell(piece.position(), piece.line()));
        let fits = |moves_all: bool, corner: &dyn Fn(&Piece) -> Option<Cell>| {
            let moved = |piece: &Piece| match moves_all || piece.axis == Axis::Vertical {
                true => Some(Piece { corner: corner(piece)?, ..piece.clone() }),
                false => Some(piece.clone()),
            };
            let pieces: Option<Vec<Piece>> = puzzle.pieces().iter().map(moved).collect();
            pieces.filter(|pieces| pieces != puzzle.pieces()).is_some_and(|pieces| {
                let walls = puzzle.walls().to_vec();
                Puzzle::new(puzzle.width(), puzzle.height(), pieces, walls, puzzle.target(), puzzle.exit())
                    .is_ok()
            })
        };
        // Only the course's tables count upward, and their cell is known.
        let is_open = !self.input.has_names
            && self.input.list.named.is_empty()
            && self.layout.counting.rows != RowOrder::Up;
        let has_one_cell = !columns.lists_cells() && !columns.has(Meaning::EndRow);
        is_open && has_one_cell && (fits(false, &back) || fits(true, &back) || fits(false, &turned))
    }

    /// Whether a column of unknown meaning flags some cars, and not just the target, the trucks or those of one axis.
    pub fn has_unknown_flag(&self) -> bool {
        let (ListInput { list, options, .. }, pieces) = (self.input, self.puzzle.pieces());
        let target = self.puzzle.target_piece();
        let known: [&dyn Fn(&Piece) -> bool; 4] =
            [&|_| true, &|it| it == target, &|it| it.length == 3, &|it| it.axis == Axis::Vertical];
        let is_unknown = |at: usize| {
            let cells =
                list.records.iter().map(|record| flag(record.fields.get(at).map_or("", String::as_str)));
            cells.collect::<Option<Vec<bool>>>().is_some_and(|flags| {
                let agreeing = |test: &dyn Fn(&Piece) -> bool| {
                    pieces.iter().zip(&flags).filter(|(piece, flag)| test(piece) == **flag).count()
                };
                known.iter().all(|test| ![0, pieces.len()].contains(&agreeing(test)))
            })
        };
        let mut columns = self.layout.columns.0.iter().enumerate();
        options.columns.is_none() && columns.any(|(at, &meaning)| meaning == Meaning::Skip && is_unknown(at))
    }

    /// Why an ordinary puzzle is still not sure enough to be solved.
    pub fn doubt(&self) -> Option<String> {
        let (ListInput { list, options, has_names }, columns) = (self.input, self.layout.columns);
        let (pieces, target, clue) = (self.puzzle.pieces(), self.puzzle.target_piece(), self.target.clue);
        if let Some(rival) = self.target.rival.filter(|_| !self.is_padded_table()) {
            return Some(format!("the target is {}, but it may be {}", target.label, pieces[rival].label));
        }
        if let Some(line) = list.unexplained.as_ref().filter(|_| options.size.and(options.exit).is_none()) {
            return Some(format!("{} in line {} is left over", quoted(&line.text), line.number));
        }
        let is_name_larger =
            list.size_in_name.is_some_and(|(width, height)| width == height && width > self.puzzle.width());
        let is_size_sure = self.size_source != SizeSource::Cars
            || (!is_name_larger && (self.is_dialect() || self.reach == self.size()));
        let is_exit_guessed = options.exit.is_none() && !self.exit.is_stated && !self.is_dialect();
        let is_blocked = pieces.iter().any(|other| {
            (other.axis, other.line()) == (target.axis, target.line()) && other.position() > target.position()
        });
        let is_evident =
            clue > TargetClue::AloneOnItsRow && (columns.has(Meaning::Orientation) || !list.named.is_empty());
        let least_cars = match () {
            () if self.layout.is_unusual => CARS_FOR_AN_UNUSUAL_LAYOUT,
            () if has_names && self.is_named() => 1,
            () if has_names || is_evident => 2,
            () => CARS_FOR_BARE_NUMBERS,
        };
        // A table is more likely to have lost a column than to be of ThinkFun's cards and have no truck.
        let has_lost_lengths = columns.lacks_length()
            && (list.is_delimited || !list.named.is_empty())
            && options.columns.is_none()
            && pieces.iter().all(|piece| piece.length == 2);
        let misses_exit = self.exit.is_stated && !self.is_in_line() && options.target.is_none();
        let is_off_centre = !(self.is_central() || (is_size_sure && self.is_named()));
        let is_trapped = is_exit_guessed && is_blocked && !(has_names && self.is_named());
        // Without a word for the axis, rows and columns can change places, and any car may land on the middle row.
        let is_by_chance =
            clue == TargetClue::AloneOnItsRow && !has_names && !columns.has(Meaning::Orientation);
        first_true([
            (self.has_unknown_flag(), "an unknown field flags some cars, which may be fixed"),
            (has_lost_lengths, "no column gives the cars' lengths"),
            (misses_exit, "the target is not in line with the exit"),
            (is_off_centre, "the target is off the middle row"),
            (pieces.len() < least_cars, "there are too few cars to tell"),
            (!self.input.has_natural_order(columns), "a car's row and column stand apart"),
            (!self.is_named() && target.length > 2, "the target is an unmarked truck"),
            (is_exit_guessed && self.puzzle.is_solved(), "the target starts at the exit"),
            (is_trapped, "the target can never pass a car on its row"),
            (is_by_chance && !self.exit.is_stated, "nothing marks the target, and it is not the first car"),
        ])
    }
}
