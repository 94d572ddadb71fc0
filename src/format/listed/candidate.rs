//! The puzzle that a list of cars gives under one layout.

use super::builder::PuzzleBuilder;
use super::car::{Counting, ListedCar, RowOrder};
use super::columns::Columns;
use super::list::CarList;
use super::meaning::Meaning;
use super::preamble::Preamble;
use super::target::{self, ExitLine, Target, TargetClue};
use crate::format::error::InputError;
use crate::format::options::{ReadOptions, option};
use crate::puzzle::{Axis, Cell, Puzzle, Side};

pub const USUAL_SIDE: i64 = 6;

/// One meaning for every number of a list.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub columns: &'a Columns,
    /// Whether the row and the column are the other way round than the header says.
    pub is_swapped: bool,
    /// Whether it goes against the header or all custom, and no option asked for that.
    pub is_unusual: bool,
    pub counting: Counting,
    /// `None` leaves the numbers above the list unexplained.
    pub preamble: Option<Preamble>,
}

/// A list and the user's options.
#[derive(Clone, Copy)]
pub struct ListInput<'a> {
    pub list: &'a CarList,
    pub options: &'a ReadOptions,
    /// Whether a header or an option names every column.
    pub has_names: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeSource {
    Stated,
    NumberAbove,
    Cars,
}

/// A legal puzzle that the list may mean.
pub struct Candidate<'a> {
    pub input: ListInput<'a>,
    pub layout: Layout<'a>,
    pub puzzle: Puzzle,
    pub target: Target,
    pub exit: ExitLine,
    pub size_source: SizeSource,
    /// The columns and rows that the cars and walls need.
    pub reach: [i64; 2],
}

impl<'a> ListInput<'a> {
    pub fn stated_size(self) -> Option<[i64; 2]> {
        self.options.size.or(self.list.size).map(sides)
    }

    /// Whether the columns are named, or stand as a person would put them.
    pub fn has_natural_order(self, columns: &Columns) -> bool {
        self.has_names || self.list.named.contains(&Some(Meaning::Row)) || columns.keeps_pairs_together()
    }

    pub fn candidate(self, layout: Layout<'a>) -> Result<Candidate<'a>, InputError> {
        let (Self { list, options, .. }, Layout { columns, counting, .. }) = (self, layout);
        let cars = list.records.iter().map(|record| ListedCar::of(record, columns, counting));
        let mut cars: Vec<ListedCar<'_>> = cars.collect::<Result<_, _>>()?;
        let from_zero = |cell: [i64; 2]| cell.map(|number| number.clamp(-1000, 1000) - counting.origin);
        let placed = |[one, other]: [i64; 2]| {
            from_zero(if columns.is_row_first() == Some(true) { [other, one] } else { [one, other] })
        };
        let walls = || list.walls.iter().copied().map(placed);
        let ends = || cars.iter().map(ListedCar::far_corner).chain(walls());
        let reach = [0, 1].map(|axis| ends().map(|end| end[axis] + 1).max().unwrap_or(0));
        let ([width, height], size_source) = self.size(layout, &cars, reach);
        let turned = |[column, row]: [i64; 2]| {
            [column, if counting.rows == RowOrder::Up { height - 1 - row } else { row }]
        };

        let mut builder = PuzzleBuilder::default();
        for (number, (car, record)) in cars.iter_mut().zip(&list.records).enumerate() {
            car.corner[1] = turned(car.corner)[1].min(turned(car.far_corner())[1]);
            let label = car.label.map_or_else(|| number.to_string(), str::to_owned);
            builder.add(record.line.number, label, car.axis, car.corner, car.length)?;
        }
        for wall in walls() {
            let [column, row] = turned(wall).map(|place| usize::try_from(place).unwrap_or(usize::MAX));
            builder.walls.push(Cell { row, column });
        }

        // Two bare numbers are taken for the exit only in its usual place.
        let bare_exit = layout.preamble.and_then(|preamble| preamble.exit).map(from_zero);
        let drawn = list.exit.map(placed).or(bare_exit).map(|cell| {
            exit_at(turned(cell), [width, height]).filter(|exit| list.exit.is_some() || exit.0 == Side::Right)
        });
        if drawn == Some(None) && options.exit.is_none() {
            return Err(InputError::new("the exit is not at an edge of the board; --exit names its side"));
        }
        let side = options.exit.or(drawn.flatten().map(|exit| exit.0)).unwrap_or(Side::Right);
        let drawn = drawn.flatten().filter(|exit| exit.0 == side).map(|exit| exit.1);
        let lines = if side.axis() == Axis::Horizontal { height } else { width };
        let exit = ExitLine {
            axis: side.axis(),
            line: drawn.unwrap_or((lines - 1) / 2),
            other_middle: drawn.is_none().then_some(lines / 2),
            is_stated: drawn.is_some(),
        };
        let none = "there is no target: no car is called X, or is in line with the exit; --target names it";
        let target = match &options.target {
            Some(label) => Target { car: builder.target(label)?, clue: TargetClue::Stated, rival: None },
            None => {
                target::find(&cars, &exit, list.dialect.is_some()).ok_or_else(|| InputError::new(none))?
            }
        };
        let puzzle = builder.build((width as usize, height as usize), target.car, side)?;
        Ok(Candidate { input: self, layout, puzzle, target, exit, size_source, reach })
    }

    fn size(self, layout: Layout<'_>, cars: &[ListedCar<'_>], reach: [i64; 2]) -> ([i64; 2], SizeSource) {
        let side = smallest_side(reach);
        let is_centred_only_on = |named: i64| {
            let row = cars[target::by_label(cars)].line();
            let middle =
                |side: i64| if layout.counting.rows == RowOrder::Up { side / 2 } else { (side - 1) / 2 };
            row == middle(named) && row != middle(side)
        };
        let above = layout.preamble.and_then(|preamble| preamble.size);
        match (self.stated_size(), above, self.list.size_in_name.map(sides)) {
            (Some(size), ..) => (size, SizeSource::Stated),
            (_, Some(size), _) => (size, SizeSource::NumberAbove),
            (.., Some(size)) if size == reach || size == [side; 2] => (size, SizeSource::Stated),
            (.., Some([width, height])) if width == height && width > side && is_centred_only_on(width) => {
                ([width; 2], SizeSource::Cars)
            }
            _ => ([side; 2], SizeSource::Cars),
        }
    }
}

/// The side of the smallest square board that holds so many columns and rows, and is not smaller than usual.
fn smallest_side([columns, rows]: [i64; 2]) -> i64 {
    columns.max(rows).max(USUAL_SIDE)
}

fn sides((width, height): (usize, usize)) -> [i64; 2] {
    [width, height].map(|side| side.min(1000) as i64)
}

/// The side and the line of an exit at a cell: just past the edge, on it, or where the target's corner ends.
fn exit_at([column, row]: [i64; 2], [width, height]: [i64; 2]) -> Option<(Side, i64)> {
    let is_inside = |place: i64, side: i64| 0 < place && place < side - 1;
    let exits = [
        (Side::Right, row, is_inside(row, height) && (width - 1..=width).contains(&column)),
        (Side::Left, row, is_inside(row, height) && (-1..=0).contains(&column)),
        (Side::Bottom, column, is_inside(column, width) && (height - 1..=height).contains(&row)),
        (Side::Top, column, is_inside(column, width) && (-1..=0).contains(&row)),
        (Side::Right, row, row == (height - 1) / 2 && column == width - 2),
    ];
    exits.into_iter().find(|exit| exit.2).map(|exit| (exit.0, exit.1))
}

impl Candidate<'_> {
    pub fn size(&self) -> [i64; 2] {
        sides((self.puzzle.width(), self.puzzle.height()))
    }

    pub fn is_named(&self) -> bool {
        self.target.clue >= TargetClue::Named
    }

    pub fn is_in_line(&self) -> bool {
        self.puzzle.target_piece().line() as i64 == self.exit.line
    }

    /// One table's size line may add an unused row and column to a board whose `X` is on the middle row.
    pub fn is_padded_table(&self) -> bool {
        let side = smallest_side(self.reach);
        self.input.list.is_delimited
            && self.size_source == SizeSource::NumberAbove
            && self.target.clue == TargetClue::Named
            && self.size() == [side + 1; 2]
            && self.puzzle.target_piece().line() as i64 == (side - 1) / 2
    }

    /// Whether the target is where puzzles have it.
    pub fn is_central(&self) -> bool {
        self.is_in_line()
            || self.exit.other_middle == Some(self.puzzle.target_piece().line() as i64)
            || self.is_padded_table()
    }

    pub fn is_dialect(&self) -> bool {
        self.input.list.dialect.is_some() && !self.layout.is_unusual
    }

    /// Whether a car lies in the first column, and in the first row.
    pub fn touches_edges(&self) -> [bool; 2] {
        let corners = || self.puzzle.pieces().iter().map(|piece| piece.corner);
        [corners().any(|cell| cell.column == 0), corners().any(|cell| cell.row == 0)]
    }

    /// The conventions that it follows. Earlier ones count for more.
    pub fn conventions(&self) -> [u8; 11] {
        let (Layout { columns, counting, preamble, .. }, list) = (self.layout, self.input.list);
        let has_count = preamble.is_some_and(|preamble| preamble.has_count);
        [
            u8::from(self.is_in_line() || self.is_padded_table()),
            self.target.clue as u8,
            u8::from(!self.layout.is_unusual),
            u8::from(!self.layout.is_swapped || self.is_dialect()),
            u8::from(self.input.has_natural_order(columns)),
            u8::from(self.is_central() && self.touches_edges().contains(&true)),
            u8::from(!columns.has([Meaning::Cells, Meaning::Cell][counting.origin as usize])),
            u8::from((counting.rows == RowOrder::Up) == list.is_upward()),
            u8::from(preamble.is_some()),
            // Above such a table, a number is as likely to be the size as the count.
            u8::from(has_count || self.is_padded_table()),
            u8::from(self.puzzle.width() == self.puzzle.height() || self.reach == self.size()),
        ]
    }

    /// The options that give this puzzle: `all` of them, or those that say more than the file and the user did.
    pub fn options(&self, all: bool) -> Vec<String> {
        let (ListInput { list, options, has_names }, Layout { columns, counting, .. }) =
            (self.input, self.layout);
        let is_open_order = has_names
            && (self.layout.is_swapped || (all && options.columns.is_none()))
            && !self.has_unknown_flag();
        let order = columns.is_row_first().filter(|_| is_open_order);
        let words = [
            Some(if counting.origin == 0 { "from-0" } else { "from-1" }),
            order.map(|is_row_first| if is_row_first { "row-col" } else { "col-row" }),
            match counting.rows {
                RowOrder::Down => list.is_upward().then_some("y-down"),
                RowOrder::BottomCell => Some("bottom-cell"),
                RowOrder::Up => Some("y-up"),
            },
        ];
        let is_turned =
            (counting.rows == RowOrder::Up) != list.is_upward() && options.coordinates.y_up.is_none();
        let is_origin_open = list.dialect.is_none() && options.coordinates.from_zero.is_none();
        let is_size_open = self.size_source == SizeSource::Cars
            && !(self.is_dialect() && self.reach == [USUAL_SIDE; 2] && self.is_in_line());
        let is_target_open = self.target.clue < TargetClue::Stated
            && !(self.is_dialect() && self.target.clue == TargetClue::Named);
        let [width, height] = self.size();
        let parts = [
            (!has_names || self.has_unknown_flag()).then(|| format!("--columns {columns}")),
            (all || is_origin_open || is_turned || self.layout.is_unusual || order.is_some())
                .then(|| format!("--coordinates {}", Vec::from_iter(words.into_iter().flatten()).join(","))),
            (all || is_size_open || (self.size_source == SizeSource::NumberAbove && !has_names))
                .then(|| format!("--size {width}x{height}")),
            (all || is_target_open).then(|| option("target", &self.puzzle.target_piece().label)),
            all.then(|| format!("--exit {}", self.puzzle.exit())),
        ];
        parts.into_iter().flatten().collect()
    }
}
