//! Reads a list of cars by trying every meaning of its columns and of the numbers above it.
//!
//! A layout must give an ordinary puzzle, and those that put the target on the middle row come first. One of them must
//! then follow every convention that another follows, and more. Otherwise the list is refused.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::candidate::{Candidate, Layout, ListInput, USUAL_SIDE};
use super::car::{Counting, ListedCar, RowOrder};
use super::columns::Columns;
use super::doubt::first_true;
use super::list::CarList;
use super::meaning::Meaning::{self, Column, EndRow, Label, Length, Orientation, Row};
use super::preamble::Preamble;
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::scan::Reading;
use crate::format::text::counted;
use crate::puzzle::canonical::Unlabelled;
use crate::puzzle::{MAX_PIECES, PuzzleError};

impl CarList {
    pub fn read(&self, options: &ReadOptions) -> Result<Reading, InputError> {
        match self.records.len() {
            0 => return Err(InputError::new("the list has no cars")),
            1..=MAX_PIECES => {}
            count => return Err(PuzzleError::TooManyPieces { count }.into()),
        }
        let given = options.columns.as_ref().map(|given| given.0.iter().copied().map(Some).collect());
        let named: Vec<Option<Meaning>> = given.unwrap_or_else(|| self.named.clone());
        let stated = Columns::stated(&named, &self.records);
        let input = ListInput { list: self, options, has_names: stated.is_some() };
        let columns = |is_damaged| match &stated {
            Some(only) => vec![only.clone()],
            None => Columns::candidates(&self.records, &named, is_damaged),
        };
        let literal = columns(false);
        let may_swap = named.contains(&Some(Row))
            && (options.columns.is_none() || options.coordinates.row_first.is_some());
        let swapped = Vec::from_iter(literal.iter().filter(|_| may_swap).map(Columns::swapped));
        let all = layouts(input, &literal, false).into_iter().chain(layouts(input, &swapped, true));
        let mut candidates = Vec::from_iter(all.filter_map(|layout| input.candidate(layout).ok()));
        // A known header stands, unless upright cars are given by their bottom cells and so make the board too large.
        if let Some(usual) = candidates.iter().find(|it| self.dialect.is_some() && !it.layout.is_unusual) {
            let width = usual.puzzle.width();
            let is_raised = |layout: Layout<'_>| layout.counting.rows == RowOrder::BottomCell;
            candidates
                .retain(|it| !it.layout.is_unusual || (is_raised(it.layout) && it.puzzle.width() < width));
        }
        candidates
            .sort_by_cached_key(|it| Reverse((it.oddity().is_none(), it.is_central(), it.conventions())));

        let diagnose = || diagnosis(input, &columns(true));
        let Some(best) = candidates.first() else { return Err(diagnose().1) };
        let rival = candidates[1..].iter().find(|other| is_rival(best, other));
        let is_loose = rival.is_none() && best.fits_another_way();
        let loose = is_loose
            .then(|| "each is given by its top-left cell, but they fit in another way too".to_owned());
        if let Some(doubt) = best.oddity().or_else(|| best.doubt()).or(loose) {
            let advice = format!("to confirm that reading, give {}", best.options(true).join(" "));
            let is_far_fetched = best.oddity().is_some() || best.layout.is_unusual;
            return Err(match is_far_fetched.then(diagnose) {
                Some((1, damage)) if self.records.len() > 3 => damage,
                _ => InputError::new(format!("in the likeliest reading of these cars, {doubt}; {advice}")),
            });
        }
        if let Some(rival) = rival {
            let [one, other] = [best, rival].map(|it| it.options(true).join(" "));
            let cause =
                format!("these cars give two different puzzles; give {one} for the likelier, or {other}");
            return Err(InputError::new(cause));
        }
        let Layout { columns, is_swapped, is_unusual, preamble, .. } = best.layout;
        let warning = first_true([
            (preamble.is_none() || self.unexplained.is_some(), "a line that is no car is left out"),
            (columns.lacks_length(), "no lengths are given, so O to R are trucks, as on ThinkFun's cards"),
            (input.has_names && (is_swapped || is_unusual), "the cars do not fit their header"),
        ]);
        Ok(Reading { puzzle: best.puzzle.clone(), inferred: best.options(false), warning })
    }
}

/// Whether `other` is another puzzle that convention does not rule out.
fn is_rival(best: &Candidate<'_>, other: &Candidate<'_>) -> bool {
    let (own, its) = (best.conventions(), other.conventions());
    let is_dominated = own != its && own.iter().zip(its).all(|(&own, its)| own >= its);
    other.oddity().is_none()
        && other.is_central() == best.is_central()
        && !is_dominated
        && Unlabelled::canonical(&other.puzzle) != Unlabelled::canonical(&best.puzzle)
}

/// Those that the options allow, the most usual first.
fn layouts<'a>(input: ListInput<'a>, all: &'a [Columns], is_swapped: bool) -> Vec<Layout<'a>> {
    let (ListInput { list, options, has_names }, given) = (input, input.options.coordinates);
    let usual_origin = given.from_zero.map(|is| i64::from(!is)).or(list.dialect.map(|it| it.origin));
    let origins = usual_origin.map_or([0, 1], |origin| [origin, 1 - origin]);
    let origins = &origins[..if given.from_zero.is_some() { 1 } else { 2 }];
    // Where a code gives the orientation, both orders are always legal, and `x` is often the row.
    let is_order_open =
        !has_names || given.row_first.is_some() || list.dialect.is_some_and(|it| it.may_be_swapped);
    let mut preambles =
        Vec::from_iter(Preamble::readings(&list.numbers_above, list.records.len()).into_iter().map(Some));
    preambles.extend((!list.numbers_above.is_empty()).then_some(None));
    let is_in_order =
        |it: &&Columns| given.row_first.zip(it.is_row_first()).is_none_or(|(wanted, is)| wanted == is);
    let mut layouts = Vec::new();
    for columns in all.iter().filter(is_in_order) {
        // A mirror image is always legal too, so it is tried only for the tables that are known to count upward.
        let is_course = list.is_delimited && columns.0 == [Label, Orientation, Column, Row, Length];
        let may_be_upward = list.dialect.map_or(is_course, |it| it.is_upward) && given.y_up.is_none();
        let is_allowed = |rows: &RowOrder| match (rows, given.y_up, given.by_bottom) {
            (_, Some(true), _) => *rows == RowOrder::Up,
            (_, _, Some(by_bottom)) => *rows == if by_bottom { RowOrder::BottomCell } else { RowOrder::Down },
            (RowOrder::Down, ..) => true,
            _ if options.columns.is_some() => false,
            (RowOrder::Up, ..) => may_be_upward,
            (RowOrder::BottomCell, ..) => {
                columns.has(Row) && !columns.has(EndRow) && !columns.has(Meaning::Width)
            }
        };
        for rows in [RowOrder::Down, RowOrder::Up, RowOrder::BottomCell].into_iter().filter(is_allowed) {
            for (&preamble, &origin) in
                preambles.iter().flat_map(|it| origins.iter().map(move |origin| (it, origin)))
            {
                let size = input.stated_size().or(preamble.and_then(|it| it.size));
                let counting =
                    Counting { origin, rows, width: size.map_or(USUAL_SIDE, |size| size[0].max(1)) };
                let is_unusual = (is_swapped && !is_order_open)
                    || (rows == RowOrder::BottomCell && given.by_bottom.is_none())
                    || usual_origin.is_some_and(|usual| usual != origin);
                layouts.push(Layout { columns, is_swapped, is_unusual, counting, preamble });
            }
        }
    }
    layouts
}

/// The fault of the layout under which the fewest cars are wrong, and their number.
fn diagnosis<'a>(input: ListInput<'a>, all: &'a [Columns]) -> (usize, InputError) {
    let ListInput { list: CarList { records, .. }, has_names, .. } = input;
    let with_wrong_cars = |layout: Layout<'a>| {
        let mut taken = HashSet::new();
        let mut fits = |car: ListedCar<'_>| {
            let is_ordinary = has_names || (2..=3).contains(&car.length);
            is_ordinary && car.cells().all(|cell| cell[0].min(cell[1]) >= 0 && taken.insert(cell))
        };
        let cars = records.iter().map(|record| ListedCar::of(record, layout.columns, layout.counting));
        (cars.map(|car| usize::from(!car.is_ok_and(&mut fits))).sum::<usize>(), layout)
    };
    let layouts = layouts(input, all, false)
        .into_iter()
        .filter(|it| !it.is_unusual && input.has_natural_order(it.columns));
    let best = layouts
        .map(with_wrong_cars)
        .min_by_key(|it| it.0)
        .filter(|it| has_names || 4 * it.0 <= records.len());
    if let Some((wrong, layout)) = best
        && let Err(error) = input.candidate(layout)
    {
        let read_as = format!("{}, if the list is read as with --columns {}", error.cause(), layout.columns);
        return (wrong, if has_names { error } else { error.with_cause(read_as) });
    }
    let refusal = |cause: &str| {
        InputError::new(format!("this seems to be a list of cars, but {cause}; --columns names its columns"))
    };
    let like = |width: usize| records.iter().filter(|record| record.fields.len() == width).count();
    match records.iter().min_by_key(|record| like(record.fields.len())).map(|it| (it, it.fields.len())) {
        Some((odd, width)) if like(width) < records.len() => {
            (like(width), refusal(&format!("this one has {}", counted(width, "field"))).at(&odd.line))
        }
        _ => (0, refusal("no reading gives a board")),
    }
}
