//! Boards whose marks name the parts of a piece, such as `<->`, and not the piece.

use super::convention::EMPTY_MARKS;
use super::drawing::CellError;

/// For each axis, the ways to spell a piece: a start, a middle that may repeat, and what follows.
const ALPHABETS: [[Spelling; 2]; 2] = [
    [Spelling::Counted("abcd"), Spelling::Counted("xyzw")],
    [Spelling::Ends('<', '-', '>'), Spelling::Ends('^', '|', 'v')],
];
const LABELS: &str = "BCDEFGHIJKLMNOPQRSTUVWYZbcdefghijklmnpqrstuvwyz123456789";

#[derive(Clone, Copy)]
enum Spelling {
    Counted(&'static str),
    Ends(char, char, char),
}

impl Spelling {
    /// The length of the piece that these cells start with.
    fn length<'a>(self, cells: impl Iterator<Item = &'a str>) -> Option<usize> {
        let mut marks = cells.map(|cell| cell.parse().unwrap_or(' '));
        match self {
            Self::Counted(letters) => {
                Some(marks.zip(letters.chars()).take_while(|(mark, letter)| mark == letter).count())
                    .filter(|&length| length > 1)
            }
            Self::Ends(start, middle, end) => {
                marks.next().filter(|&mark| mark == start)?;
                let (between, last) = marks.enumerate().find(|&(_, mark)| mark != middle)?;
                (last == end).then_some(between + 2)
            }
        }
    }
}

/// The same board with a label for each piece and `X` for the target, if one alphabet accounts for every cell but
/// the empty ones, walls and one more piece. A board of arrows with a broken one is a fault.
pub fn relabelled<'a>(cells: &[&'a str], width: usize) -> Option<Result<Vec<&'a str>, CellError<'a>>> {
    ALPHABETS.iter().find_map(|[across, down]| {
        let (mut board, mut labels) = (vec![None; cells.len()], (0..LABELS.len()).map(|at| &LABELS[at..=at]));
        for at in 0..cells.len() {
            let along_row =
                across.length(cells[at..at - at % width + width].iter().copied()).map(|length| (length, 1));
            let along_column =
                || down.length(cells[at..].iter().copied().step_by(width)).map(|length| (length, width));
            if let Some((length, stride)) = along_row.or_else(along_column) {
                let label = labels.next()?;
                (0..length).for_each(|part| board[at + part * stride] = Some(label));
            }
        }
        // Outside a piece, a dash is an empty cell only if no other mark is.
        let has_other_empty = cells.iter().any(|cell| *cell != "-" && EMPTY_MARKS.contains(cell));
        let is_fixed =
            |cell: &str| cell == "#" || (EMPTY_MARKS.contains(&cell) && (cell != "-" || !has_other_empty));
        let loose = cells.iter().zip(&board).filter(|(cell, label)| label.is_none() && !is_fixed(cell));
        let rest: Vec<&str> = loose.map(|(&cell, _)| cell).collect();
        labels.next().filter(|&next| next > "C")?;
        if let Some(broken) =
            rest.iter().find(|cell| matches!(across, Spelling::Ends(..)) && "<->^|v".contains(**cell))
        {
            let cause = format!("this {broken} is no part of a whole arrow, such as <-> or ^|v");
            return Some(Err(CellError::at(broken, cause)));
        }
        let relabel = |(&cell, label): (&&'a str, Option<&'a str>)| {
            label.unwrap_or(if is_fixed(cell) { cell } else { "X" })
        };
        (rest.len() > 1 && rest.iter().all(|&cell| cell == rest[0]))
            .then(|| Ok(cells.iter().zip(board).map(relabel).collect()))
    })
}
