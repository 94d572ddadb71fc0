//! The numbers above a list of cars: a size, a count, the exit's cell, or the length of the solution.

/// One way to account for all of them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Preamble {
    /// The width and the height.
    pub size: Option<[i64; 2]>,
    /// The column and the row, counted as the cars' are.
    pub exit: Option<[i64; 2]>,
    pub has_count: bool,
}

const SIDES: std::ops::RangeInclusive<i64> = 3..=64;

impl Preamble {
    pub fn readings(lines: &[Vec<i64>], cars: usize) -> Vec<Self> {
        let cars = cars as i64;
        lines.iter().fold(vec![Self::default()], |readings, line| {
            readings.into_iter().flat_map(|reading| reading.with(line, cars)).collect()
        })
    }

    fn with(self, line: &[i64], cars: i64) -> Vec<Self> {
        let sized = |width: i64, height: i64| {
            (self.size.is_none() && SIDES.contains(&width) && SIDES.contains(&height))
                .then_some(Self { size: Some([width, height]), ..self })
        };
        // A count may leave out the target. A small one would then pass for the size too easily.
        let counted = |reading: Self, count: i64| {
            let fits = count == cars || (count == cars - 1 && (count > 9 || reading.size.is_some()));
            (fits && !reading.has_count).then_some(Self { has_count: true, ..reading })
        };
        let options = match *line {
            [number] => {
                let second_side =
                    self.size.filter(|size| *size == [number; 2] && !self.has_count).map(|_| self);
                let is_moves = self.exit.is_some() && number > 0;
                vec![counted(self, number), sized(number, number), second_side, is_moves.then_some(self)]
            }
            [first, second] => {
                let exit = |cell| self.exit.is_none().then_some(Self { exit: Some(cell), ..self });
                let side_and_count = sized(first, first).and_then(|reading| counted(reading, second));
                vec![
                    side_and_count,
                    sized(second, first),
                    sized(first, second),
                    exit([second, first]),
                    exit([first, second]),
                ]
            }
            [rows, columns, count] => vec![sized(columns, rows).and_then(|reading| counted(reading, count))],
            _ => Vec::new(),
        };
        options.into_iter().flatten().collect()
    }
}
