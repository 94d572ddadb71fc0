//! Reads a list of cars by trying every meaning of its columns and of the numbers above it.
//!
//! A reading must account for every number and give a legal board. Of those, convention decides: the target is on the
//! middle row, it is named or comes first, and a car is given by its top cell. A tie between two puzzles is a refusal.

use super::columns::{Columns, Counting, ListedCar, Meaning};
use super::listing::Listing;
use super::preamble::Preamble;
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::text::{integer, quoted};
use crate::puzzle::canonical::Unlabelled;
use crate::puzzle::{Axis, Cell, MAX_PIECES, Puzzle, PuzzleError, Side};

const USUAL_SIDE: i64 = 6;

/// A list, cut into cells.
#[derive(Clone, Default)]
pub struct CarList {
    /// Each car's line and cells.
    pub rows: Vec<(u64, Vec<String>)>,
    /// What a header or the keys say of the first columns.
    pub named: Vec<Option<Meaning>>,
    pub numbers_above: Vec<Vec<i64>>,
    /// Each wall's two numbers, in the order and from the origin of the cars'.
    pub walls: Vec<[i64; 2]>,
    /// The width and the height, if the file states them by name.
    pub size: Option<(usize, usize)>,
    /// Whether its separator is a spreadsheet's.
    pub is_delimited: bool,
}

/// A puzzle, and what was inferred on the way to it.
pub struct Inferred {
    pub puzzle: Puzzle,
    pub note: Option<String>,
    pub is_central: bool,
    pub by_bottom: bool,
}

/// Why a piece is taken for the target, the weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TargetSign {
    AloneOnItsRow,
    ComesFirst,
    HasUsualLabel,
    IsNamed,
}

/// How well a reading follows convention. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Conventionality {
    is_central: bool,
    has_usual_origin: bool,
    by_top_cell: bool,
    sign: TargetSign,
    has_count: bool,
}

struct ListReading<'a> {
    rank: Conventionality,
    puzzle: Puzzle,
    columns: &'a Columns,
    counting: Counting,
    preamble: Preamble,
}

impl CarList {
    pub fn read(&self, options: &ReadOptions) -> Result<Inferred, InputError> {
        if self.rows.len() > MAX_PIECES {
            return Err(PuzzleError::TooManyPieces { count: self.rows.len() }.into());
        }
        let rows: Vec<Vec<&str>> =
            self.rows.iter().map(|row| row.1.iter().map(String::as_str).collect()).collect();
        let named: Vec<_> = options
            .columns
            .as_ref()
            .map_or(self.named.clone(), |given| given.0.iter().copied().map(Some).collect());
        let candidates = match &options.columns {
            Some(given) if !given.has(Meaning::Orientation) => vec![given.clone()],
            _ => Columns::candidates(&rows, &named),
        };
        let preambles = Preamble::readings(&self.numbers_above, rows.len());
        let (mut readings, mut furthest) = (Vec::new(), None::<(&Columns, InputError)>);
        for (columns, &preamble) in
            candidates.iter().flat_map(|columns| preambles.iter().map(move |preamble| (columns, preamble)))
        {
            for counting in self.countings(columns, preamble, options) {
                match self.reading(&rows, columns, counting, preamble, options) {
                    Ok(reading) => readings.extend(reading),
                    Err(error) => {
                        let progress = |error: &InputError| error.line().unwrap_or(u64::MAX);
                        if !counting.by_bottom
                            && furthest.as_ref().is_none_or(|best| progress(&best.1) < progress(&error))
                        {
                            furthest = Some((columns, error));
                        }
                    }
                }
            }
        }
        readings.sort_by_key(|reading| std::cmp::Reverse(reading.rank));
        let Some(best) = readings.first() else {
            return Err(self.refusal(&rows, furthest, preambles.is_empty()));
        };
        let is_rival = |other: &&ListReading<'_>| {
            let is_as_good =
                other.rank == best.rank || (!best.rank.is_central && other.rank.sign == best.rank.sign);
            (is_as_good || self.may_be_size(best, other))
                && Unlabelled::canonical(&other.puzzle) != Unlabelled::canonical(&best.puzzle)
        };
        if let Some(rival) = readings.iter().find(is_rival) {
            let (one, other) = (best.unlike(rival), rival.unlike(best));
            return Err(InputError::new(format_args!(
                "this list of cars gives two different puzzles; {one} or {other} decides"
            )));
        }
        let note = self.note(best, !named.is_empty() && named.iter().all(Option::is_some), options);
        Ok(Inferred {
            puzzle: best.puzzle.clone(),
            note,
            is_central: best.rank.is_central,
            by_bottom: best.counting.by_bottom,
        })
    }

    /// Above a spreadsheet's table, a lone number is usually the size, even if there are as many cars.
    fn may_be_size(&self, counted: &ListReading<'_>, sized: &ListReading<'_>) -> bool {
        let is_a_little_larger = sized.puzzle.width() == counted.puzzle.width() + 1;
        self.is_delimited
            && counted.preamble.size.is_none()
            && counted.counting.origin == sized.counting.origin
            && counted.columns == sized.columns
            && sized.preamble.size.is_some()
            && is_a_little_larger
    }

    fn stated_size(&self, preamble: Preamble, options: &ReadOptions) -> Option<(i64, i64)> {
        let clamped = |side: usize| side.min(1000) as i64;
        let [given, named] =
            [options.size, self.size].map(|size| size.map(|size| (clamped(size.0), clamped(size.1))));
        given.or(preamble.size).or(named)
    }

    fn countings(&self, columns: &Columns, preamble: Preamble, options: &ReadOptions) -> Vec<Counting> {
        let (given, width) = (
            options.coordinates,
            self.stated_size(preamble, options).map_or(USUAL_SIDE, |size| size.0.max(1)),
        );
        let has_one_cell = columns.has(Meaning::Row) && !columns.has(Meaning::EndRow);
        let all = [false, true]
            .into_iter()
            .flat_map(|by_bottom| [0, 1].map(|origin| Counting { origin, by_bottom, width }));
        all.filter(|counting| given.from_zero.is_none_or(|from_zero| from_zero == (counting.origin == 0)))
            .filter(|counting| {
                given
                    .by_bottom
                    .or(given.y_up)
                    .is_none_or(|by_bottom| !has_one_cell || by_bottom == counting.by_bottom)
            })
            .filter(|counting| has_one_cell || !counting.by_bottom)
            .collect()
    }

    /// `None` is a legal board that nobody would have written so.
    fn reading<'a>(
        &self,
        rows: &[Vec<&str>],
        columns: &'a Columns,
        counting: Counting,
        preamble: Preamble,
        options: &ReadOptions,
    ) -> Result<Option<ListReading<'a>>, InputError> {
        let given = options.coordinates;
        let is_row_first = columns
            .0
            .iter()
            .find(|meaning| {
                matches!(
                    meaning,
                    Meaning::Row | Meaning::Column | Meaning::RowColumnPairs | Meaning::ColumnRowPairs
                )
            })
            .map(|meaning| matches!(meaning, Meaning::Row | Meaning::RowColumnPairs));
        if given.row_first.zip(is_row_first).is_some_and(|(wanted, is)| wanted != is) {
            return Ok(None);
        }
        let is_upward = given.y_up == Some(true);
        let car = |(row, (line, _)): (&Vec<_>, &(u64, _))| {
            let counting = Counting { by_bottom: counting.by_bottom && !is_upward, ..counting };
            columns
                .car(row, counting)
                .map_err(|cause| InputError::new(format_args!("this is no car: {cause}")).on_line(*line))
        };
        let mut cars: Vec<ListedCar<'_>> = rows.iter().zip(&self.rows).map(car).collect::<Result<_, _>>()?;
        // A table is more likely to have lost a column than to be of ThinkFun's cards and have no truck.
        let is_table = self.is_delimited || !self.named.is_empty();
        if columns.lacks_length()
            && is_table
            && options.columns.is_none()
            && cars.iter().all(|car| car.length == 2)
        {
            return Err(InputError::new("no column gives the cars' lengths"));
        }
        if given.from_zero.is_none()
            && counting.origin == 1
            && cars.iter().any(|car| car.corner.contains(&-1))
        {
            return Ok(None);
        }
        let walls = self.walls.iter().map(|&[first, second]| {
            (if is_row_first == Some(true) { [second, first] } else { [first, second] })
                .map(|number| number.saturating_sub(counting.origin))
        });
        let extent = |car: &ListedCar<'_>, axis: Axis| if car.axis == axis { car.length } else { 1 };
        let far_end = |car: &ListedCar<'_>| {
            (car.corner[0] + extent(car, Axis::Horizontal)).max(car.corner[1] + extent(car, Axis::Vertical))
        };
        let reach = cars
            .iter()
            .map(far_end)
            .chain(walls.clone().flatten().map(|place| place.saturating_add(1)))
            .fold(USUAL_SIDE, i64::max);
        let stated = self.stated_size(preamble, options);
        let (width, height) = stated.unwrap_or((reach, reach));
        let mut listing = Listing::default();
        for (number, (car, (line, _))) in cars.iter_mut().zip(&self.rows).enumerate() {
            if is_upward {
                car.corner[1] = height - car.corner[1] - extent(car, Axis::Vertical);
            }
            listing.add(
                *line,
                car.label.map_or_else(|| number.to_string(), str::to_owned),
                car.axis,
                car.corner,
                car.length,
            )?;
        }
        for [column, row] in walls {
            let [column, row] = [column, if is_upward { (height - 1).saturating_sub(row) } else { row }]
                .map(|place| usize::try_from(place).unwrap_or(usize::MAX));
            listing.walls.push(Cell { row, column });
        }

        let exit = preamble
            .exit
            .map(|cell| exit_at(cell.map(|number| number.saturating_sub(counting.origin)), (width, height)));
        let (side, line) = match (options.exit, exit) {
            (_, Some(None)) => return Ok(None),
            (None, Some(Some(exit))) => exit,
            (side, _) => {
                let side = side.unwrap_or(Side::Right);
                (side, (if side.axis() == Axis::Horizontal { height - 1 } else { width - 1 }) / 2)
            }
        };
        let is_in_line =
            |car: &ListedCar<'_>| car.axis == side.axis() && car.corner[1 - side.axis() as usize] == line;
        let (target, sign) = match &options.target {
            Some(label) => (listing.target(label)?, TargetSign::IsNamed),
            None => find_target(&cars, side, is_in_line)?,
        };
        let puzzle = listing.puzzle((width as usize, height as usize), target, side)?;

        let is_central = is_in_line(&cars[target]);
        let is_cut_off = self.numbers_above.len() == 1
            && self.numbers_above[0].len() == 1
            && !preamble.has_count
            && options.size.is_none()
            && width > reach
            && !is_central
            && !(self.is_delimited && columns.has(Meaning::Label));
        let is_far_fetched = !is_central
            && (exit.is_some() || (counting.by_bottom && given.by_bottom.or(given.y_up).is_none()));
        let starts_at_an_edge = cars.iter().any(|car| car.corner.contains(&0));
        let has_usual_origin = match () {
            () if columns.has(Meaning::Cell) => counting.origin == 0,
            () if columns.has(Meaning::Cells) => counting.origin == 1,
            () => starts_at_an_edge || stated.is_some() || reach == USUAL_SIDE,
        };
        let rank = Conventionality {
            is_central,
            by_top_cell: !counting.by_bottom,
            sign,
            has_usual_origin,
            has_count: preamble.has_count,
        };
        Ok((!is_cut_off && !is_far_fetched).then_some(ListReading {
            rank,
            puzzle,
            columns,
            counting,
            preamble,
        }))
    }

    fn note(&self, best: &ListReading<'_>, are_columns_named: bool, options: &ReadOptions) -> Option<String> {
        let (puzzle, target) = (&best.puzzle, &best.puzzle.pieces()[best.puzzle.target()].label);
        let parts = [
            (!are_columns_named).then(|| format!("--columns {}", best.columns)),
            (options.coordinates.from_zero.is_none() && !are_columns_named || best.counting.by_bottom)
                .then(|| best.coordinates()),
            self.stated_size(best.preamble, options)
                .is_none()
                .then(|| format!("--size {}x{}", puzzle.width(), puzzle.height())),
            (best.rank.sign < TargetSign::IsNamed).then(|| format!("--target {target}")),
        ];
        let mut parts: Vec<String> = parts.into_iter().flatten().collect();
        if !parts.is_empty() && options.exit.is_none() && best.preamble.exit.is_none() {
            parts.push(format!("--exit {}", puzzle.exit()));
        }
        let notes = [
            (!parts.is_empty()).then(|| {
                format!("the list of cars is read as with {}; those options override this", parts.join(" "))
            }),
            (best.columns.lacks_length())
                .then(|| "no lengths are given, so O to R are trucks, as on ThinkFun's cards".to_owned()),
        ];
        notes.into_iter().flatten().reduce(|first, second| format!("{first}; {second}"))
    }

    fn refusal(
        &self,
        rows: &[Vec<&str>],
        furthest: Option<(&Columns, InputError)>,
        has_stray_number: bool,
    ) -> InputError {
        let widths = || rows.iter().map(Vec::len);
        let usual = widths().max_by_key(|&width| widths().filter(|&other| other == width).count());
        let odd = self
            .rows
            .iter()
            .find(|row| Some(row.1.len()) != usual)
            .filter(|_| furthest.as_ref().is_none_or(|best| best.1.line() <= Some(self.rows[0].0)));
        let seems = "this seems to be a list of cars, but";
        let (cause, line) = match (odd, furthest) {
            _ if has_stray_number => (
                format!(
                    "{seems} the numbers above it are not its size, its exit or its count of {}; --size sets the size",
                    rows.len()
                ),
                None,
            ),
            (Some((line, cells)), _) => (
                format!(
                    "{seems} {} has {} fields, and the others have {}",
                    quoted(&cells.join(" ")),
                    cells.len(),
                    usual.unwrap_or(0)
                ),
                Some(*line),
            ),
            (None, Some((columns, error))) => (
                format!(
                    "{seems} no reading is legal. As {columns}: {}; --columns says what each column means",
                    error.cause()
                ),
                error.line(),
            ),
            (None, None) => (
                format!(
                    "{seems} its columns and the numbers above them give no board; --columns and --size say what they mean"
                ),
                None,
            ),
        };
        line.into_iter().fold(InputError::new(cause), InputError::on_line)
    }
}

impl ListReading<'_> {
    fn coordinates(&self) -> String {
        format!(
            "--coordinates from-{}{}",
            self.counting.origin,
            if self.counting.by_bottom { ",bottom-cell" } else { "" }
        )
    }

    /// The option that gives this reading and not the other.
    fn unlike(&self, other: &Self) -> String {
        let size = |reading: &Self| (reading.puzzle.width(), reading.puzzle.height());
        match () {
            () if self.columns != other.columns => format!("--columns {}", self.columns),
            () if self.coordinates() != other.coordinates() => self.coordinates(),
            () if size(self) != size(other) => format!("--size {}x{}", size(self).0, size(self).1),
            () => format!("--exit {}", self.puzzle.exit()),
        }
    }
}

/// The side and the line of an exit at a cell, which may be on the edge or just past it.
fn exit_at([column, row]: [i64; 2], (width, height): (i64, i64)) -> Option<(Side, i64)> {
    let is_inside = |place: i64, side: i64| 0 < place && place < side - 1;
    match () {
        () if is_inside(row, height) && (width - 1..=width).contains(&column) => Some((Side::Right, row)),
        () if is_inside(row, height) && (-1..=0).contains(&column) => Some((Side::Left, row)),
        () if is_inside(column, width) && (height - 1..=height).contains(&row) => {
            Some((Side::Bottom, column))
        }
        () if is_inside(column, width) && (-1..=0).contains(&row) => Some((Side::Top, column)),
        () => None,
    }
}

fn find_target(
    cars: &[ListedCar<'_>],
    side: Side,
    is_in_line: impl Fn(&ListedCar<'_>) -> bool,
) -> Result<(usize, TargetSign), InputError> {
    let labelled = |labels: &[&str]| {
        labels.iter().find_map(|label| cars.iter().position(|car| car.label == Some(label)))
    };
    // After a W, an X may be just the next letter.
    let x = labelled(&["X"]).filter(|&x| labelled(&["W"]).is_none() || is_in_line(&cars[x]));
    let small_x = labelled(&["x"]).filter(|&x| labelled(&["w"]).is_none() || is_in_line(&cars[x]));
    let named = cars
        .iter()
        .position(|car| car.is_flagged)
        .or(cars.iter().position(|car| car.is_red))
        .or(x)
        .or(small_x);
    let lowest = cars
        .iter()
        .enumerate()
        .map(|(index, car)| Some((integer(car.label?)?, index)))
        .collect::<Option<Vec<_>>>();
    let first = lowest.and_then(|numbers| numbers.into_iter().min()).map_or(0, |lowest| lowest.1);
    let usual = ["#", "R", "r", "P"].map(|label| (labelled(&[label]), TargetSign::HasUsualLabel));
    let hints = || {
        usual
            .iter()
            .copied()
            .chain([(Some(first), TargetSign::ComesFirst)])
            .filter_map(|(index, sign)| Some((index?, sign)))
    };
    let in_line: Vec<usize> = (0..cars.len()).filter(|&index| is_in_line(&cars[index])).collect();
    let found = match (named, hints().find(|(index, _)| in_line.contains(index)), &in_line[..]) {
        (Some(index), ..) => Some((index, TargetSign::IsNamed)),
        (_, Some(hinted), _) => Some(hinted),
        (.., &[only]) => Some((only, TargetSign::AloneOnItsRow)),
        (.., []) => hints().find(|&(index, _)| cars[index].axis == side.axis()),
        _ => None,
    };
    found.ok_or_else(|| {
        InputError::new("no one car is marked as the target, or alone on the exit's row; --target names it")
    })
}
