//! Reads a list of cars by trying every meaning of its columns and of the numbers above it.
//!
//! A layout must give an ordinary puzzle, and those that put the target on the middle row come first. One of them must
//! then follow every convention that another follows, and more. Otherwise the list is refused.

use std::collections::HashSet;

use super::candidate::{Candidate, Input, Layout, USUAL_SIDE};
use super::columns::{Columns, Counting, Meaning, Rows};
use super::list::CarList;
use super::preamble::Preamble;
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::reading::Reading;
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
        let input = Input { list: self, options, has_names: stated.is_some() };
        let literal =
            stated.map_or_else(|| Columns::candidates(&self.records, &named, false), |only| vec![only]);
        let is_order_named = input.has_names || named.contains(&Some(Meaning::Row));
        let may_swap =
            is_order_named && (options.columns.is_none() || options.coordinates.row_first.is_some());
        let swapped: Vec<Columns> =
            literal.iter().filter(|_| may_swap).filter_map(Columns::swapped).collect();

        let all = literal
            .iter()
            .map(|columns| (columns, false))
            .chain(swapped.iter().map(|columns| (columns, true)));
        let layouts = all.flat_map(|(columns, is_swapped)| layouts(input, columns, is_swapped));
        let mut candidates: Vec<Candidate<'_>> =
            layouts.filter_map(|layout| input.candidate(layout).ok()).collect();
        // A known header stands, unless upright cars are given by their bottom cells and so make the board too large.
        let as_stated = candidates
            .iter()
            .find(|it| self.dialect.is_some() && it.is_literal())
            .map(|it| it.puzzle.width());
        if let Some(width) = as_stated {
            let is_smaller =
                |it: &Candidate<'_>| it.layout.counting.rows == Rows::BottomCell && it.puzzle.width() < width;
            candidates.retain(|it| it.is_literal() || it.is_known_swap() || is_smaller(it));
        }
        candidates.sort_by_cached_key(|it| {
            std::cmp::Reverse((it.oddity().is_none(), it.is_central(), it.conventions()))
        });

        let Some(best) = candidates.first() else { return Err(diagnosis(input, &named).1) };
        if let Some(doubt) = best.oddity().or_else(|| best.doubt()) {
            let advice = format!("to confirm that reading, give {}", best.options(true).join(" "));
            let is_far_fetched = best.oddity().is_some() || !best.is_literal();
            return Err(match is_far_fetched.then(|| diagnosis(input, &named)) {
                Some((1, damage)) if self.records.len() > 3 => damage,
                _ => InputError::new(format_args!(
                    "in the likeliest reading of this list of cars, {doubt}; {advice}"
                )),
            });
        }
        if let Some(rival) = candidates[1..].iter().find(|other| is_rival(best, other)) {
            let [one, other] = [best, rival].map(|it| it.options(true).join(" "));
            return Err(InputError::new(format_args!(
                "this list of cars gives two different puzzles; give {one} for the likelier, or {other}"
            )));
        }
        let remark = if best.layout.preamble.is_none() {
            Some("the numbers above the cars are left out".to_owned())
        } else if let Some(line) = &self.unexplained {
            Some(format!("line {} is left out", line.number))
        } else if best.layout.columns.lacks_length() {
            Some("no lengths are given, so O to R are trucks, as on ThinkFun's cards".to_owned())
        } else {
            (input.has_names && !best.is_literal()).then(|| "the cars do not fit their header".to_owned())
        };
        Ok(Reading { puzzle: best.puzzle.clone(), inferred: best.options(false), remark })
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
fn layouts<'a>(input: Input<'a>, columns: &'a Columns, is_swapped: bool) -> Vec<Layout<'a>> {
    let (Input { list, options, .. }, given) = (input, input.options.coordinates);
    if given.row_first.zip(columns.is_row_first()).is_some_and(|(wanted, is)| wanted != is) {
        return Vec::new();
    }
    let origins = match (given.from_zero, list.dialect) {
        (Some(from_zero), _) => vec![i64::from(!from_zero)],
        (_, Some(dialect)) => vec![dialect.origin, 1 - dialect.origin],
        _ => vec![0, 1],
    };
    // A mirror image is always legal too, so it is tried only for the course's tables, which are known to count upward.
    let may_be_upward =
        list.dialect.map_or(list.is_delimited && columns.is_in_course_order(), |it| it.is_upward);
    let rows = [Rows::Down, Rows::Up, Rows::BottomCell].into_iter().filter(|rows| {
        match (rows, given.y_up, given.by_bottom) {
            (_, Some(true), _) => *rows == Rows::Up,
            (_, _, Some(by_bottom)) => *rows == if by_bottom { Rows::BottomCell } else { Rows::Down },
            (Rows::Down, ..) => true,
            _ if options.columns.is_some() => false,
            (Rows::Up, y_up, _) => may_be_upward && y_up.is_none(),
            (Rows::BottomCell, ..) => columns.has(Meaning::Row) && !columns.has(Meaning::EndRow),
        }
    });
    let explained = Preamble::readings(&list.numbers_above, list.records.len()).into_iter().map(Some);
    let mut layouts = Vec::new();
    for preamble in explained.chain((!list.numbers_above.is_empty()).then_some(None)) {
        let width =
            input.stated_size().or(preamble.and_then(|it| it.size)).map_or(USUAL_SIDE, |size| size[0].max(1));
        for (rows, &origin) in rows.clone().flat_map(|rows| origins.iter().map(move |origin| (rows, origin)))
        {
            layouts.push(Layout {
                columns,
                is_swapped,
                counting: Counting { origin, rows, width },
                preamble,
            });
        }
    }
    layouts
}

/// The fault of the layout under which the fewest cars are wrong, and their number. One bad cell rules out the true
/// meaning of its column, so here half of the cells will do.
fn diagnosis(input: Input<'_>, named: &[Option<Meaning>]) -> (usize, InputError) {
    let records = &input.list.records;
    let widths = || records.iter().map(|record| record.cells.len());
    let usual = widths().max_by_key(|&width| widths().filter(|&other| other == width).count()).unwrap_or(0);
    let stated = Columns::stated(named, records);
    let all = stated.map_or_else(|| Columns::candidates(records, named, true), |only| vec![only]);
    let wrong_cars = |layout: &Layout<'_>| {
        let mut taken = HashSet::new();
        let is_wrong = |record: &&_| {
            let Ok(car) = layout.columns.car(record, layout.counting) else { return true };
            let is_odd = !input.has_names && !(2..=3).contains(&car.length);
            is_odd || car.corner.iter().any(|&place| place < 0) || !car.cells().all(|cell| taken.insert(cell))
        };
        records.iter().filter(is_wrong).count()
    };
    let plain = all.iter().flat_map(|columns| layouts(input, columns, false));
    let best = plain.filter(|layout| {
        layout.counting.rows != Rows::BottomCell || input.options.coordinates.by_bottom.is_some()
    });
    let best = best
        .map(|layout| (wrong_cars(&layout), layout))
        .min_by_key(|(wrong, layout)| (*wrong, !input.is_tidy(layout.columns)));

    let seems = "this seems to be a list of cars, but";
    let is_ragged =
        !input.has_names && best.is_none_or(|(wrong, layout)| wrong > 1 || !layout.columns.lists_cells());
    if let Some(odd) = records.iter().find(|record| is_ragged && record.cells.len() != usual) {
        let fields = counted(odd.cells.len(), "field");
        let cause =
            format!("{seems} this one has {fields} and most have {usual}; --columns says what each means");
        return (
            records.len() - widths().filter(|&width| width == usual).count(),
            InputError::new(cause).at(&odd.line),
        );
    }
    let is_likely = |(wrong, layout): &(usize, Layout<'_>)| {
        input.has_names || (4 * wrong <= records.len() && input.is_tidy(layout.columns))
    };
    let fault = |(wrong, layout)| Some((wrong, layout, input.candidate(layout).err()?));
    let Some((wrong, layout, error)) = best.filter(is_likely).and_then(fault) else {
        let needs = "no meaning of its columns gives a board; --columns says what each means";
        return (0, InputError::new(format_args!("{seems} {needs}")));
    };
    let read_as =
        format!("{}, if the list of cars is read as with --columns {}", error.cause(), layout.columns);
    (wrong, if input.has_names { error } else { error.with_cause(read_as) })
}
