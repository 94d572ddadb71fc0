//! Which marks of a line or a grid are empty cells, walls and the target.
//!
//! The conventions clash: `X` is a target, a wall or the 24th car, `o` is an empty cell or a truck, and `A` is
//! the target or the first car. The target's usual place, the middle row, decides most cases.

use super::drawing::{Drawing, Flaw, LEAST_CELLS_FOR_EMPTY_X, Role};
use crate::format::options::ReadOptions;
use crate::puzzle::{Axis, Puzzle, Side};

/// Marks that are never labels.
pub const EMPTY_MARKS: [&str; 7] = [".", "-", "_", "-1", "·", "□", ""];

/// The kind of file that a drawing comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DrawnAs {
    Line,
    Grid,
}

/// A puzzle, and a warning if another reading was possible.
pub type Reading = (Puzzle, Option<String>);

/// Where a drawing shows its exit: the side, and the row or the column.
pub type Opening = (Side, usize);

pub fn read<'a>(
    drawing: Drawing<'a>,
    family: DrawnAs,
    opening: Option<Opening>,
    options: &ReadOptions,
) -> Result<Reading, Flaw<'a>> {
    let exit = options.exit.or(opening.map(|opening| opening.0)).unwrap_or(Side::Right);
    let exit_line = opening.filter(|opening| opening.0 == exit).map(|opening| opening.1);
    let has_capitals = drawing.marks.iter().any(|mark| matches!(mark.text.as_bytes(), [b'A'..=b'Z']));
    let letters = if has_capitals { &CAPITALS } else { &SMALL_LETTERS };
    let mut board = MarkRoles {
        drawing,
        family,
        options,
        axis: exit.axis(),
        exit_line,
        letters,
        o_is_empty: false,
        doubt: None,
    };
    board.drawing.assign_named(options);
    if options.empty.is_none() {
        board.find_empty_cells()?;
    }
    board.o_is_empty = board.drawing.find("o").is_some_and(|o| board.drawing.marks[o].role == Role::Empty);
    let target = match &options.target {
        Some(label) => board.drawing.target_named(label)?,
        None if exit_line.is_some() => board.find_target_at_opening()?,
        None => board.find_target()?,
    };
    if options.walls.is_none() {
        board.find_walls(target)?;
    }
    Ok((board.drawing.puzzle(target, exit)?, board.doubt))
}

/// The letters that have a meaning, in the case of the board's labels.
struct Letters {
    a: &'static str,
    /// If it is a label, the alphabet has run as far as X.
    w: &'static str,
    x: &'static str,
    rarer_targets: [&'static str; 4],
}

const CAPITALS: Letters = Letters { a: "A", w: "W", x: "X", rarer_targets: ["R", "P", "0", "1"] };
const SMALL_LETTERS: Letters = Letters { a: "a", w: "w", x: "x", rarer_targets: ["r", "p", "0", "1"] };

struct MarkRoles<'a, 'o> {
    drawing: Drawing<'a>,
    family: DrawnAs,
    options: &'o ReadOptions,
    /// The target's.
    axis: Axis,
    exit_line: Option<usize>,
    letters: &'static Letters,
    /// The sign of Fogleman's convention.
    o_is_empty: bool,
    doubt: Option<String>,
}

impl<'a> MarkRoles<'a, '_> {
    /// A mark that has no other role yet.
    fn label(&self, text: &str) -> Option<usize> {
        self.drawing.find(text).filter(|&mark| self.drawing.marks[mark].role == Role::Piece)
    }

    fn text(&self, mark: usize) -> &'a str {
        self.drawing.marks[mark].text
    }

    fn is_straight(&self, mark: usize) -> bool {
        self.drawing.marks[mark].axis().is_some()
    }

    /// A piece that could slide to the exit.
    fn candidate(&self, text: &str) -> Option<usize> {
        self.label(text).filter(|&mark| self.drawing.marks[mark].axis() == Some(self.axis))
    }

    /// Larger boards of even size put the target on either side of the middle.
    fn is_central(&self, mark: usize) -> bool {
        let corner = self.drawing.marks[mark].corner;
        let (line, lines) = match self.axis {
            Axis::Horizontal => (corner.row, self.drawing.height),
            Axis::Vertical => (corner.column, self.drawing.width),
        };
        self.exit_line
            .map_or(line == (lines - 1) / 2 || (lines > 6 && line == lines / 2), |exit| line == exit)
    }

    /// The pieces that could leave by the exit, if it is in its usual place or where it is drawn.
    fn in_line(&self) -> Vec<usize> {
        let marks = self.drawing.marks.iter().filter(|mark| !["#", "█"].contains(&mark.text));
        marks.filter_map(|mark| self.candidate(mark.text)).filter(|&mark| self.is_central(mark)).collect()
    }

    /// The labels that are signs, such as `@`, other than those that may be walls or empty cells.
    fn signs(&self) -> impl Iterator<Item = usize> {
        let is_sign = |text: &&str| matches!(text.as_bytes(), [sign] if sign.is_ascii_punctuation() && !b"#-_.".contains(sign));
        self.drawing.marks.iter().map(|mark| mark.text).filter(is_sign).filter_map(|text| self.label(text))
    }

    /// Whether its label was chosen to be unlike the others: the only sign, the only small letter, or r or z among
    /// small letters.
    fn stands_out(&self, mark: usize) -> bool {
        let is_small =
            |text: &str| matches!(text.as_bytes(), [b'a'..=b'w' | b'y' | b'z']) && self.label(text).is_some();
        let small = self.drawing.marks.iter().filter(|other| is_small(other.text)).count();
        (is_small(self.text(mark)) && small == 1 && self.letters.x == "X" && self.label("Z").is_none())
            || self.signs().eq([mark])
            || (["r", "z"].contains(&self.text(mark)) && self.letters.x == "x")
    }

    fn find_target_at_opening(&mut self) -> Result<usize, Flaw<'a>> {
        let in_line = self.in_line();
        let marked = in_line
            .iter()
            .copied()
            .filter(|&mark| ["X", "x", "R", "r", "P"].contains(&self.text(mark)) || self.stands_out(mark));
        match (&in_line[..], &marked.collect::<Vec<_>>()[..]) {
            ([], _) => Err(Flaw::new(
                "there is no target: no piece is in line with the exit; --target and --exit name them",
            )),
            (&[only], _) => Ok(only),
            (_, &[marked]) => Ok(self.guess(marked)),
            _ => Err(self.undecided(&in_line)),
        }
    }

    /// Whether the letter before this one is a label too, so that it may be just the next name.
    fn continues_alphabet(&self, mark: usize) -> bool {
        let &[letter @ (b'B'..=b'Z' | b'b'..=b'z')] = self.text(mark).as_bytes() else { return false };
        str::from_utf8(&[letter - 1]).is_ok_and(|before| self.label(before).is_some())
    }

    fn find_empty_cells(&mut self) -> Result<(), Flaw<'a>> {
        let mut usual = None;
        for text in EMPTY_MARKS {
            // Where labels run on into signs, a straight run of dashes among dots is a piece.
            if let Some(mark) = self
                .label(text)
                .filter(|&mark| usual == Some(".") && ["-", "_"].contains(&text) && self.is_straight(mark))
            {
                if self.signs().next().is_none() {
                    let choice = format!("--empty . makes it a piece, and --empty .,{text} does not");
                    return Err(Flaw::at(
                        self.text(mark),
                        format!("{text} may be a piece or empty cells; {choice}"),
                    ));
                }
            } else if self.label(text).is_some() && self.drawing.assign(text, Role::Empty) {
                usual = Some(text);
            }
        }
        let is_small_label =
            |text: &str| matches!(text.as_bytes(), [b'a'..=b'z']) && text != "o" && text != "x";
        let empty = match (usual, self.label("o")) {
            (None, Some(o)) => Some(o),
            (None, None) => self.label("0").or_else(|| {
                let may_be_x = self.drawing.width * self.drawing.height >= LEAST_CELLS_FOR_EMPTY_X;
                let marks = ["O", "*"].into_iter().chain(may_be_x.then_some("x"));
                marks.filter_map(|text| self.label(text)).find(|&mark| !self.is_straight(mark))
            }),
            (Some(_), _) if self.drawing.marks.iter().any(|mark| is_small_label(mark.text)) => None,
            (Some(_), _) if self.options.target.as_deref() == Some("o") => None,
            (Some(usual), Some(o)) if self.is_straight(o) => {
                let choice = format!("--empty {usual} makes it a piece, and --empty {usual},o does not");
                return Err(Flaw::at(self.text(o), format!("o may be a piece or empty cells; {choice}")));
            }
            (Some(_), o) => o,
        };
        if let Some(mark) = empty {
            self.drawing.marks[mark].role = Role::Empty;
        }
        Ok(())
    }

    fn find_target(&mut self) -> Result<usize, Flaw<'a>> {
        let (x, a) = (self.candidate(self.letters.x), self.candidate(self.letters.a));
        // An X with no W before it was chosen to stand out.
        let marked_x = x.filter(|&x| !self.continues_alphabet(x));
        let may_be_fogleman = self.o_is_empty || self.family == DrawnAs::Line;
        let is_plain = self
            .drawing
            .marks
            .iter()
            .all(|mark| matches!(mark.text.as_bytes(), [b'A'..=b'Z' | b'o' | b'x' | b'.']));
        let odd =
            if is_plain { None } else { self.in_line().into_iter().find(|&mark| self.stands_out(mark)) };
        match (x.filter(|&x| self.is_central(x)), a.filter(|&a| self.is_central(a))) {
            (None, central_a) if odd.is_some() => match (Vec::from_iter(
                central_a.or(marked_x).or(a.filter(|_| self.o_is_empty)).into_iter().chain(odd),
            ))
            .as_slice()
            {
                &[odd] => Ok(self.guess(odd)),
                both => Err(self.undecided(both)),
            },
            (Some(x), Some(a)) => Err(self.undecided(&[a, x])),
            (Some(x), None) if self.o_is_empty && a.is_some() && marked_x.is_none() => Ok(self.guess(x)),
            (Some(x), None) => Ok(x),
            (None, Some(a)) if may_be_fogleman => Ok(a),
            (None, Some(a)) => {
                let stands_out = |&mark: &usize| self.is_central(mark) && !self.continues_alphabet(mark);
                let rarer = self.letters.rarer_targets[..2].iter().filter_map(|text| self.candidate(text));
                match marked_x.or_else(|| rarer.into_iter().find(stands_out)) {
                    Some(rival) => Err(self.undecided(&[a, rival])),
                    None => Ok(a),
                }
            }
            (None, None) => match (a, marked_x) {
                (Some(a), None) if self.o_is_empty => Ok(a),
                (Some(a), Some(x)) if self.o_is_empty => Err(self.undecided(&[a, x])),
                _ => self.find_unusual_target([x, a], marked_x),
            },
        }
    }

    /// Neither X nor A is on the middle row.
    fn find_unusual_target(
        &mut self,
        usual: [Option<usize>; 2],
        marked_x: Option<usize>,
    ) -> Result<usize, Flaw<'a>> {
        let mut pool: Vec<usize> = usual.into_iter().flatten().collect();
        let is_grid = self.family == DrawnAs::Grid && !self.o_is_empty;
        let mut rarer: Vec<usize> =
            self.letters.rarer_targets.iter().filter_map(|t| self.candidate(t)).collect();
        rarer.retain(|&mark| is_grid || (self.is_central(mark) && !self.continues_alphabet(mark)));
        rarer.extend(self.candidate("x").filter(|&x| {
            self.letters.x != "x"
                && !self.o_is_empty
                && (is_grid || pool.is_empty())
                && marked_x.is_none()
                && { self.is_central(x) || pool.is_empty() }
        }));
        let foreign = self.drawing.marks.iter().filter(|mark| !mark.text.is_ascii() && mark.text != "█");
        let foreign = foreign.filter_map(|mark| self.candidate(mark.text));
        let central: Vec<usize> =
            rarer.iter().copied().chain(foreign).filter(|&m| self.is_central(m)).collect();

        // A lone piece on the middle row is the target, unless its label is just the next after a likelier one's.
        let is_x_labelled =
            self.label(self.letters.x).is_some_and(|x| !self.continues_alphabet(x) && self.letters.x == "X");
        if let (&[only], [], false) = (&self.in_line()[..], &central[..], is_x_labelled) {
            let is_next_capital =
                self.continues_alphabet(only) && self.text(only).starts_with(char::is_uppercase);
            match pool[..] {
                [_, ..] if is_next_capital && self.family == DrawnAs::Line => {}
                [usual, ..] if is_next_capital => return Err(self.undecided(&[usual, only])),
                _ if marked_x.is_none() && self.text(only) != "x" => return Ok(self.guess(only)),
                _ => {}
            }
        }
        match (&central[..], marked_x) {
            ([], Some(x)) => return Ok(x),
            ([], None) => pool.extend(rarer),
            (&[only], None) if is_grid || pool.is_empty() => {
                let is_usual = self.text(only).is_ascii() && !self.continues_alphabet(only);
                self.check_x_is_no_target(only)?;
                return Ok(if is_usual && self.text(only) != "x" { only } else { self.guess(only) });
            }
            _ => pool.extend(central),
        }
        match pool[..] {
            [] => Err(self.no_target()),
            [only] => self.check_x_is_no_target(only).map(|()| self.guess(only)),
            _ => Err(self.undecided(&pool)),
        }
    }

    /// An X that cannot reach the exit was more likely meant as the target than a piece off the middle row.
    fn check_x_is_no_target(&self, chosen: usize) -> Result<(), Flaw<'a>> {
        match self.label(self.letters.x) {
            Some(x) if x != chosen && !self.is_central(chosen) && !self.continues_alphabet(x) => {
                Err(self.no_target())
            }
            _ => Ok(()),
        }
    }

    fn guess(&mut self, mark: usize) -> usize {
        self.doubt = Some(format!("{} is taken for the target; --target names another", self.text(mark)));
        mark
    }

    fn undecided(&self, marks: &[usize]) -> Flaw<'a> {
        let labels: Vec<&str> = marks.iter().map(|&mark| self.text(mark)).collect();
        let x = self.letters.x;
        let or_wall =
            if labels.contains(&x) { format!(", or --wall {x} if {x} is a wall") } else { String::new() };
        Flaw::at(labels[0], format!("the target may be {}; --target decides{or_wall}", labels.join(" or ")))
    }

    fn no_target(&self) -> Flaw<'a> {
        let x = self.label(self.letters.x).filter(|_| !(self.o_is_empty && self.letters.x == "x"));
        let meant = [x, self.label(self.letters.a)];
        let mut meant = if self.o_is_empty { [meant[1], meant[0]] } else { meant }.into_iter().flatten();
        match meant.next().map(|mark| self.drawing.piece(&self.drawing.marks[mark]).map(|_| self.text(mark)))
        {
            Some(Err(flaw)) => flaw,
            Some(Ok(label)) => Flaw::at(
                label,
                format!(
                    "there is no target: {label} cannot slide toward the exit; --target names another piece, \
                     and --exit another side"
                ),
            ),
            None => Flaw::new("there is no target: no piece is labelled A or X; --target names it"),
        }
    }

    fn find_walls(&mut self, target: usize) -> Result<(), Flaw<'a>> {
        let mut walls = [self.label("#"), self.label("█"), None, None];
        // Where labels run on into signs, a straight run of # is a piece.
        if let Some(hashes) = walls[0].filter(|&mark| self.is_straight(mark)) {
            match self.signs().filter(|&sign| sign != target).count() {
                0 => {}
                1 => {
                    return Err(Flaw::at(
                        self.text(hashes),
                        "# may be a piece or walls; --wall none or --wall # decides",
                    ));
                }
                _ => {
                    (walls[0], self.doubt) = (
                        None,
                        Some(
                            "# is read as a piece, like the other signs; --wall # makes it a wall".to_owned(),
                        ),
                    )
                }
            }
        }
        if self.letters.x != "x" {
            walls[2] = self.label("x");
            if walls[2].take_if(|&mut x| self.is_straight(x) && self.continues_alphabet(x)).is_some() {
                self.doubt =
                    Some("x is read as a piece, since w is one; --wall x makes it a wall".to_owned());
            }
        }
        walls[3] = self.label(self.letters.x).filter(|&x| x != target && self.is_x_a_wall(x, target));
        for wall in walls.into_iter().flatten().filter(|&wall| wall != target) {
            self.drawing.marks[wall].role = Role::Wall;
            if !self.drawing.marks.iter().any(|mark| mark.role == Role::Empty) {
                let text = self.text(wall);
                self.doubt = Some(format!("{text} is read as a wall and no cell is empty; see --empty"));
            }
        }
        Ok(())
    }

    fn is_x_a_wall(&mut self, x: usize, target: usize) -> bool {
        let Letters { a, w, x: text, .. } = *self.letters;
        let is_fogleman = self.text(target) == a && (self.o_is_empty || self.is_central(target));
        let (is_wall, is_sure) = match (self.is_straight(x), self.label(w).is_some()) {
            (false, follows_w) => (is_fogleman || text == "x", !follows_w),
            (true, true) => (false, true),
            (true, false) if !is_fogleman || (self.candidate(text).is_some() && self.is_central(x)) => {
                (false, true)
            }
            (true, false) => {
                (self.o_is_empty || self.family == DrawnAs::Line, self.o_is_empty && text == "x")
            }
        };
        if !is_sure {
            self.doubt = Some(match is_wall {
                true => format!("{text} is read as a wall; --wall none makes it a piece"),
                false => format!("{text} is read as a piece; --wall {text} makes it a wall"),
            });
        }
        is_wall
    }
}
