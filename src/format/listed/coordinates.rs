//! What the two numbers of a car mean: which is the row, which way rows count, and from where.

use super::listing::Listing;
use super::table::{Car, Naming, TableLayout};
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::puzzle::{Axis, Puzzle, Side};

/// With fewer cars than this, a damaged table is often legal by chance when its coordinates are swapped.
const CARS_TO_OVERRULE_A_HEADER: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Convention {
    row_first: bool,
    y_up: bool,
    from_zero: bool,
}

impl Convention {
    /// The `--coordinates` words for the ways in which it differs from `other`.
    fn unlike(self, other: Self) -> String {
        let words = [
            (self.row_first != other.row_first, if self.row_first { "row-col" } else { "col-row" }),
            (self.y_up != other.y_up, if self.y_up { "y-up" } else { "y-down" }),
            (self.from_zero != other.from_zero, if self.from_zero { "from-0" } else { "from-1" }),
        ];
        words.iter().filter(|word| word.0).map(|word| word.1).collect::<Vec<_>>().join(",")
    }
}

pub struct CarTable<'a> {
    pub layout: &'a TableLayout,
    pub cars: &'a [Car],
    /// From the user, the file's name or a title.
    pub size: Option<(usize, usize)>,
    pub options: &'a ReadOptions,
}

impl CarTable<'_> {
    /// The puzzle, and warnings about how it was read.
    pub fn read(&self) -> Result<(Puzzle, Vec<String>), InputError> {
        let stated = self.stated();
        let mut legal: Vec<(Convention, Puzzle)> = (0..8)
            .map(|flips| Convention {
                row_first: stated.row_first ^ (flips & 4 != 0),
                from_zero: stated.from_zero ^ (flips & 2 != 0),
                y_up: stated.y_up ^ (flips & 1 != 0),
            })
            .filter(|&convention| self.is_allowed(convention))
            .filter_map(|convention| Some((convention, self.puzzle(convention).ok()?)))
            .collect();
        let is_stated_legal = legal.first().is_some_and(|first| first.0 == stated);
        let overruled = legal.iter().map(|reading| reading.0).find(|other| other.y_up == stated.y_up);
        legal.retain(|(convention, puzzle)| self.is_credible(*convention, puzzle, is_stated_legal));
        if legal.iter().any(|reading| is_central(&reading.1)) {
            legal.retain(|reading| is_central(&reading.1));
        }
        let Some((chosen, puzzle)) = legal.first() else {
            let error = self.puzzle(stated).err().unwrap_or_else(|| InputError::new("no reading is legal"));
            return Err(match overruled {
                Some(other)
                    if self.cars.len() >= CARS_TO_OVERRULE_A_HEADER
                        || other.row_first == stated.row_first =>
                {
                    let cause =
                        format!("{}; it is legal with --coordinates {}", error.cause(), other.unlike(stated));
                    error.line().into_iter().fold(InputError::new(cause), InputError::on_line)
                }
                _ => error,
            });
        };
        // A board and its mirror image are always both legal, so there the dialect has the last word.
        let is_rival = |(other, board): &&(Convention, Puzzle)| {
            board != puzzle
                && ((other.row_first != chosen.row_first && self.may_be_swapped())
                    || (other.from_zero != chosen.from_zero && self.is_base_open()))
        };
        if let Some((rival, _)) = legal.iter().find(is_rival) {
            let (one, other) = (chosen.unlike(*rival), rival.unlike(*chosen));
            let choice = format!("--coordinates {one} or --coordinates {other} decides");
            return Err(InputError::new(format_args!("two readings give different legal boards; {choice}")));
        }
        Ok((puzzle.clone(), self.warnings(*chosen, puzzle)))
    }

    /// The convention that the user's options, the header and the dialect point to.
    fn stated(&self) -> Convention {
        let (layout, given) = (self.layout, self.options.coordinates);
        let is_zero_dialect = layout.has_place_before_axis || self.cars.iter().any(|car| car.label == "#");
        let from_zero = given.from_zero.unwrap_or(is_zero_dialect && layout.naming != Naming::ColumnAndRow);
        let is_upward_dialect = match layout.naming {
            Naming::ColumnAndRow => false,
            Naming::XAndY | Naming::NoHeader if from_zero || is_zero_dialect || self.has_zero() => false,
            Naming::XAndY => true,
            Naming::NoHeader => layout.is_paired(),
        };
        Convention {
            row_first: given.row_first.unwrap_or(layout.says_row_first),
            y_up: given.y_up.unwrap_or(is_upward_dialect),
            from_zero,
        }
    }

    fn has_zero(&self) -> bool {
        self.cars.iter().any(|car| car.place.contains(&0))
    }

    /// One dialect says `row,col` over data that is `col,row`.
    fn may_be_swapped(&self) -> bool {
        self.layout.says_row_first
            && self.layout.naming == Naming::ColumnAndRow
            && self.layout.is_in_course_order()
    }

    /// The dialect counts from 0, but nothing in this table shows that it does.
    fn is_base_open(&self) -> bool {
        self.layout.has_place_before_axis && !self.has_zero() && self.cars.iter().all(|car| car.label != "#")
    }

    fn is_allowed(&self, convention: Convention) -> bool {
        let given = self.options.coordinates;
        let is_downward = self.layout.naming == Naming::ColumnAndRow && given.y_up.is_none();
        given.row_first.is_none_or(|value| value == convention.row_first)
            && given.from_zero.is_none_or(|value| value == convention.from_zero)
            && given.y_up.is_none_or(|value| value == convention.y_up)
            && !(is_downward && convention.y_up)
    }

    /// A reading that no dialect uses needs more evidence than being legal, or damage would pass for it.
    fn is_credible(&self, convention: Convention, puzzle: &Puzzle, is_stated_legal: bool) -> bool {
        let stated = self.stated();
        let is_last_resort = !is_stated_legal && is_central(puzzle);
        let order_fits = convention.row_first == stated.row_first
            || self.may_be_swapped()
            || (is_last_resort && self.cars.len() >= CARS_TO_OVERRULE_A_HEADER);
        let base_fits = convention.from_zero == stated.from_zero || self.is_base_open() || is_last_resort;
        let direction_fits = convention.y_up == stated.y_up || is_central(puzzle);
        order_fits && base_fits && direction_fits
    }

    fn warnings(&self, chosen: Convention, puzzle: &Puzzle) -> Vec<String> {
        let (stated, mut warnings) = (self.stated(), Vec::new());
        if chosen != stated {
            let (used, usual) = (chosen.unlike(stated), stated.unlike(chosen));
            let source =
                if self.layout.naming == Naming::NoHeader { "is usual" } else { "the header suggests" };
            let why = match self.puzzle(stated) {
                Ok(_) => "puts the target on the middle row",
                Err(_) => "gives a legal board",
            };
            warnings.push(format!(
                "the coordinates are read as {used}, not {usual} as {source}, since only that {why}; \
                 --coordinates overrides this"
            ));
        }
        let side = puzzle.width();
        if self.size.is_none() && (side != 6 || !is_central(puzzle)) {
            warnings
                .push(format!("the size is taken as {side}x{side}, the smallest that fits; --size sets it"));
        }
        warnings
    }

    fn puzzle(&self, convention: Convention) -> Result<Puzzle, InputError> {
        let places = self.cars.iter().map(|car| {
            let [first, second] =
                car.place.map(|number| number.saturating_sub(i64::from(!convention.from_zero)));
            let extent = if car.axis == Axis::Horizontal { [car.length, 1] } else { [1, car.length] };
            (car, if convention.row_first { [second, first] } else { [first, second] }, extent)
        });
        let reach =
            places.clone().map(|(_, at, by)| at[0].saturating_add(by[0]).max(at[1].saturating_add(by[1])));
        let side = usize::try_from(reach.max().unwrap_or(0)).unwrap_or(0);
        let size = self.size.unwrap_or((side, side));
        let height = i64::try_from(size.1).unwrap_or(i64::MAX);
        let mut listing = Listing::default();
        for (car, [x, y], extent) in places {
            let row = if convention.y_up { height.saturating_sub(y).saturating_sub(extent[1]) } else { y };
            listing.add(car.line, car.label.clone(), car.axis, [x, row], car.length)?;
        }
        let has = |label: &&str| self.cars.iter().any(|car| car.label == *label);
        let label = ["#", "X", "x"].into_iter().filter(has).max_by_key(|&label| {
            // Where labels run on into signs, `#` is an ordinary car. The first of these on the middle row is the target.
            let is_central = listing.pieces.iter().any(|piece| {
                piece.label == label
                    && piece.axis == Axis::Horizontal
                    && piece.line() == size.1.saturating_sub(1) / 2
            });
            (is_central, label == "X" && !has(&"W"), std::cmp::Reverse(label))
        });
        let label = label.unwrap_or("X");
        listing.puzzle(
            size,
            listing.target(self.options.target.as_deref().unwrap_or(label))?,
            self.options.exit.unwrap_or(Side::Right),
        )
    }
}

pub fn is_central(puzzle: &Puzzle) -> bool {
    let target = &puzzle.pieces()[puzzle.target()];
    let lines = if target.axis == Axis::Horizontal { puzzle.height() } else { puzzle.width() };
    target.line() == (lines - 1) / 2
}
