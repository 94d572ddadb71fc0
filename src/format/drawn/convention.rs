//! Which marks of a line or a grid are empty cells, walls and the target.
//!
//! The conventions clash: `X` is a target, a wall or the 24th car, `o` is an empty cell or a truck, and `A` is
//! the target or the first car. The target's usual place, the middle row, decides most cases.

use super::drawing::{CellError, Drawing, Role};
use crate::format::options::{ReadOptions, option};
use crate::format::scan::Reading;
use crate::format::text::previous_letter;
use crate::puzzle::{Axis, Side};

/// Marks that are never labels.
pub const EMPTY_MARKS: [&str; 7] = [".", "-", "_", "-1", "·", "□", ""];
/// Marks that are walls, and so never the target.
const WALL_MARKS: [&str; 2] = ["#", "█"];
/// On a board of this size with no other empty cells, scattered `x` are not walls.
const LEAST_CELLS_FOR_EMPTY_X: usize = 25;

/// Where a drawing shows its exit: the side, and the row or the column.
pub type Opening = (Side, usize);

pub fn read<'a>(
    drawing: Drawing<'a>,
    opening: Option<Opening>,
    options: &ReadOptions,
) -> Result<Reading, CellError<'a>> {
    let exit = options.exit.or(opening.map(|opening| opening.0)).unwrap_or(Side::Right);
    let exit_line = opening.filter(|opening| opening.0 == exit).map(|opening| opening.1);
    let has_capitals = drawing.marks.iter().any(|mark| matches!(mark.text.as_bytes(), [b'A'..=b'Z']));
    let letters = if has_capitals { &CAPITALS } else { &SMALL_LETTERS };
    let axis = exit.axis();
    let mut board =
        MarkRoles { drawing, options, axis, exit_line, letters, o_is_empty: false, inferred: Vec::new() };
    board.drawing.assign_named(options);
    if options.empty.is_none() {
        board.find_empty_cells()?;
    }
    board.o_is_empty = board.drawing.find("o").is_some_and(|o| board.drawing.marks[o].role == Role::Empty);
    let target = match &options.target {
        Some(label) => board.drawing.target_named(label)?,
        None => board.find_target()?,
    };
    if options.walls.is_none() {
        board.find_walls(target)?;
    }
    Ok(Reading { inferred: board.inferred, ..board.drawing.puzzle(target, exit)?.into() })
}

/// The letters that have a meaning, in the case of the board's labels.
struct Letters {
    a: &'static str,
    x: &'static str,
    /// For red, and for the player or the primary piece.
    initials: [&'static str; 2],
}

const CAPITALS: Letters = Letters { a: "A", x: "X", initials: ["R", "P"] };
const SMALL_LETTERS: Letters = Letters { a: "a", x: "x", initials: ["r", "p"] };

struct MarkRoles<'a, 'o> {
    drawing: Drawing<'a>,
    options: &'o ReadOptions,
    /// The axis of the target.
    axis: Axis,
    exit_line: Option<usize>,
    letters: &'static Letters,
    /// In Fogleman's convention, `o` is the empty cell.
    o_is_empty: bool,
    inferred: Vec<String>,
}

impl<'a> MarkRoles<'a, '_> {
    /// A mark that has no other role yet.
    fn label(&self, text: &str) -> Option<usize> {
        self.drawing.find(text).filter(|&mark| self.drawing.marks[mark].role == Role::Piece)
    }

    /// The marks that have no other role yet, and whose text passes the test.
    fn labels(&self, test: impl Fn(&[u8]) -> bool) -> impl Iterator<Item = usize> {
        let marks = &self.drawing.marks;
        (0..marks.len())
            .filter(move |&mark| marks[mark].role == Role::Piece && test(marks[mark].text.as_bytes()))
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
        let marks = self.drawing.marks.iter().filter(|mark| !WALL_MARKS.contains(&mark.text));
        marks.filter_map(|mark| self.candidate(mark.text)).filter(|&mark| self.is_central(mark)).collect()
    }

    /// The labels that are signs, such as `@`, other than those that may be walls or empty cells.
    fn signs(&self) -> impl Iterator<Item = usize> {
        self.labels(|text| matches!(text, [sign] if sign.is_ascii_punctuation() && !b"#-_.".contains(sign)))
    }

    /// Whether the letter before this one is a label too, so that it may be just the next name.
    fn continues_alphabet(&self, mark: usize) -> bool {
        previous_letter(self.text(mark)).is_some_and(|before| self.label(before).is_some())
    }

    /// The pieces whose labels are unlike the others: the only sign, the only small letter, or r or z among those.
    fn distinctive(&self) -> Vec<usize> {
        let small = self.labels(|text| matches!(text, [b'a'..=b'w' | b'y' | b'z']));
        let only = |marks: Vec<usize>| marks.first().copied().filter(|_| marks.len() == 1);
        let by_letter = match self.letters.x {
            "X" => [only(small.collect()).filter(|_| self.label("Z").is_none()), None],
            _ => ["r", "z"].map(|text| self.label(text).filter(|&mark| !self.continues_alphabet(mark))),
        };
        let unlike = by_letter.into_iter().chain([only(self.signs().collect())]).flatten();
        unlike.filter(|&mark| self.is_straight(mark)).collect()
    }

    fn may_be_foglemans(&self) -> bool {
        self.o_is_empty || !(self.has_empty_cell() || self.label("x").is_some())
    }

    fn has_empty_cell(&self) -> bool {
        self.drawing.marks.iter().any(|mark| mark.role == Role::Empty)
    }

    fn find_empty_cells(&mut self) -> Result<(), CellError<'a>> {
        let mut usual = None;
        for text in EMPTY_MARKS {
            let Some(mark) = self.label(text) else { continue };
            // Where labels run on into signs, a straight run of dashes among dots is a piece.
            let may_be_piece = usual == Some(".") && ["-", "_"].contains(&text) && self.is_straight(mark);
            if !may_be_piece {
                self.drawing.marks[mark].role = Role::Empty;
                usual = Some(text);
            } else if self.signs().next().is_none() {
                return Err(self.piece_or_empty(mark, "."));
            }
        }
        let is_small_label =
            |text: &str| matches!(text.as_bytes(), [b'a'..=b'z']) && text != "o" && text != "x";
        let empty = match (usual, self.label("o")) {
            (None, Some(o)) => Some(o),
            (None, None) => self.label("0").or_else(|| {
                let may_be_x = self.drawing.width * self.drawing.height >= LEAST_CELLS_FOR_EMPTY_X;
                let marks = ["O", "*"].into_iter().chain(may_be_x.then_some("x"));
                let mark = marks.filter_map(|text| self.label(text)).find(|&mark| !self.is_straight(mark))?;
                self.inferred.push(option("empty", self.text(mark)));
                Some(mark)
            }),
            (Some(_), _) if self.drawing.marks.iter().any(|mark| is_small_label(mark.text)) => None,
            (Some(_), _) if self.options.target.as_deref() == Some("o") => None,
            (Some(usual), Some(o)) if self.is_straight(o) => return Err(self.piece_or_empty(o, usual)),
            (Some(_), o) => o,
        };
        if let Some(mark) = empty {
            self.drawing.marks[mark].role = Role::Empty;
        }
        Ok(())
    }

    fn piece_or_empty(&self, mark: usize, usual: &str) -> CellError<'a> {
        let text = self.text(mark);
        let choice = format!("--empty {usual} makes it a piece, and --empty {usual},{text} does not");
        CellError::at(text, format!("{text} may be a piece or empty cells; {choice}"))
    }

    /// If two pieces are likely, the user must choose.
    fn find_target(&mut self) -> Result<usize, CellError<'a>> {
        let Letters { a, x, .. } = *self.letters;
        let is_stored_so = self.options.is_stored && self.o_is_empty;
        let is_foglemans = |&a: &usize| {
            let is_other = |text: &str| matches!(text.as_bytes(), [b'A'..=b'O' | b'o' | b'x']);
            self.may_be_foglemans()
                && self.exit_line.is_none_or(|_| self.is_central(a))
                && (is_stored_so || self.drawing.marks.iter().all(|mark| is_other(mark.text)))
        };
        if let Some(a) = self.candidate("A").filter(is_foglemans) {
            return Ok(a);
        }
        let mut likely =
            if self.exit_line.is_some() { self.likely_at_opening() } else { self.likely_targets() };
        if self.options.is_stored {
            // A board whose target is A was written with `o`, if that was no label.
            likely.retain(|&mark| {
                self.text(mark) != "A" || self.label("o").is_some() || !self.has_empty_cell()
            });
            likely.truncate(1);
        }
        match likely[..] {
            [] if self.exit_line.is_some() => Err(CellError::new(
                "there is no target: no piece is in line with the exit; --target and --exit name them",
            )),
            [] => Err(self.no_target()),
            [only] => {
                let is_usual = [a, x, "R", "P", "0", "1"].contains(&self.text(only)) && self.is_central(only);
                let is_named = self.text(only) == x || (self.text(only) == a && self.may_be_foglemans());
                if !is_usual && !is_named && (self.exit_line.is_none() || self.in_line().len() > 1) {
                    self.check_is_ordinary(only)?;
                    self.inferred.push(option("target", self.text(only)));
                }
                Ok(only)
            }
            [first, ..] => {
                let labels: Vec<&str> = likely.iter().map(|&mark| self.text(mark)).collect();
                let choices = Vec::from_iter(labels.iter().map(|label| option("target", label))).join(" or ");
                let mut cause = format!("the target may be {}; give {choices}", labels.join(" or "));
                if labels.contains(&x) {
                    cause += &format!(", or --wall {x} if {x} is a wall");
                }
                Err(CellError::at(self.text(first), cause))
            }
        }
    }

    fn likely_at_opening(&self) -> Vec<usize> {
        let (in_line, distinctive) = (self.in_line(), self.distinctive());
        let is_marked = |&mark: &usize| {
            ["X", "x", "R", "r", "P"].contains(&self.text(mark)) || distinctive.contains(&mark)
        };
        let marked: Vec<usize> = in_line.iter().copied().filter(is_marked).collect();
        if marked.len() == 1 { marked } else { in_line }
    }

    /// The likeliest comes first.
    fn likely_targets(&self) -> Vec<usize> {
        let Letters { a, x, initials } = *self.letters;
        let (in_line, distinctive) = (self.in_line(), self.distinctive());
        let is_chosen = |mark: &usize| self.is_straight(*mark) && !self.continues_alphabet(*mark);
        let is_car = |mark: &usize| self.drawing.marks[*mark].count == 2;
        let among = |texts: &[&str]| Vec::from_iter(texts.iter().filter_map(|text| self.candidate(text)));
        let central =
            |marks: &[usize]| Vec::from_iter(marks.iter().copied().filter(|mark| in_line.contains(mark)));
        let distinct = |groups: &[&[usize]]| {
            let all = groups.concat();
            Vec::from_iter((0..all.len()).filter(|&at| !all[..at].contains(&all[at])).map(|at| all[at]))
        };
        let (a, any_x) = (among(&[a]), among(&[x]));
        let foglemans_a = if self.may_be_foglemans() { &a[..] } else { &[] };
        // These labels were chosen for a reason, wherever the piece lies and whichever way it slides.
        let marked_x = Vec::from_iter(self.label(x).filter(is_chosen));
        let by_initial =
            Vec::from_iter(initials.iter().filter_map(|text| self.label(text)).filter(is_chosen));
        let red = Vec::from_iter(by_initial.iter().copied().filter(is_car));
        let sliding_x = Vec::from_iter(any_x.iter().copied().filter(is_chosen));
        let marked_in_line = central(&distinct(&[&distinctive, &by_initial]));
        let small_x = if self.o_is_empty { Vec::new() } else { among(&["x"]) };
        let numbered = among(&["0", "1"]);
        let weak_in_line = central(&distinct(&[&among(&initials), &among(&["r", "z"]), &numbered, &small_x]));

        if !central(&any_x).is_empty() {
            distinct(&[&any_x, &central(&a), if marked_x.is_empty() { &marked_in_line } else { &[] }])
        } else if !central(&a).is_empty() && self.o_is_empty {
            distinct(&[&a, &central(&distinctive)])
        } else if !central(&a).is_empty() {
            distinct(&[&a, &sliding_x, &distinctive, &marked_in_line])
        } else if !marked_in_line.is_empty() {
            distinct(&[
                &central(&distinctive),
                &central(&among(&["R", "r", "z"])),
                &marked_in_line,
                &marked_x,
                foglemans_a,
            ])
        } else if !foglemans_a.is_empty() {
            distinct(&[&a, &sliding_x])
        } else if !weak_in_line.is_empty() {
            distinct(&[&sliding_x, &weak_in_line, &marked_x, &distinctive])
        } else if let [alone] = in_line[..] {
            let text = self.text(alone);
            let is_plain = text != "g" && (self.continues_alphabet(alone) || text.parse::<u32>().is_ok());
            let usual = if is_plain { distinct(&[&a, &numbered, &any_x, &small_x]) } else { Vec::new() };
            distinct(&[&sliding_x, &in_line, &marked_x, &distinctive, &red, &usual])
        } else if !sliding_x.is_empty() {
            sliding_x
        } else if marked_x.is_empty()
            && self.label(x).is_none_or(|x| self.is_straight(x) || self.letters.x == "x")
        {
            let usual = distinct(&[&any_x, &a, &small_x, &distinctive, &red, &numbered]);
            // On a board of even height, a target below the middle is still a usual one.
            let below = self.drawing.marks.iter().filter(|mark| 2 * mark.corner.row == self.drawing.height);
            let below =
                among(&Vec::from_iter(below.map(|mark| mark.text).filter(|text| !WALL_MARKS.contains(text))));
            match usual[..] {
                [] => in_line,
                [only] if below.contains(&only) => usual,
                _ => distinct(&[&usual, &in_line, &below]),
            }
        } else {
            Vec::new()
        }
    }

    /// Where no convention names the target, a board that is unlike any puzzle is more likely something else.
    fn check_is_ordinary(&self, target: usize) -> Result<(), CellError<'a>> {
        let is_lone = ![self.letters.a, "R", "P", "x"].contains(&self.text(target))
            && !self.distinctive().contains(&target);
        let pieces =
            || self.drawing.marks.iter().filter(|mark| mark.role == Role::Piece && mark.axis().is_some());
        let is_at_exit =
            self.options.exit.is_none() && self.drawing.marks[target].corner.column + 2 == self.drawing.width;
        let oddity = match () {
            () if self.options.is_stored => return Ok(()),
            () if !self.has_empty_cell() && self.label("x").is_none() => "no cell is empty (see --empty)",
            () if is_lone && pieces().count() == 1 => "it is the only piece",
            () if is_lone && self.drawing.marks[target].count > 2 => "it is longer than a car",
            () if is_lone && is_at_exit => "it starts at the exit",
            () => return Ok(()),
        };
        let label = self.text(target);
        let advice = format!("if that is meant, give {}", option("target", label));
        Err(CellError::at(label, format!("{label} may be the target, but {oddity}; {advice}")))
    }

    fn no_target(&self) -> CellError<'a> {
        let x = self.label(self.letters.x).filter(|_| !(self.o_is_empty && self.letters.x == "x"));
        let a = self.label(self.letters.a);
        if let Some(meant) = if self.o_is_empty { a.or(x) } else { x.or(a) } {
            let (label, advice) = (self.text(meant), "--target names another piece, and --exit another side");
            let cause = format!("there is no target: {label} cannot slide toward the exit; {advice}");
            return self
                .drawing
                .piece(&self.drawing.marks[meant])
                .err()
                .unwrap_or(CellError::at(label, cause));
        }
        // Scattered zeros are the empty cells, so a -1 beside them is a piece.
        if self.drawing.find("-1").is_some() && self.label("0").is_some_and(|zero| !self.is_straight(zero)) {
            return CellError::new(
                "both 0 and -1 may be the empty cell; if -1 is the target, give --empty 0 --target=-1",
            );
        }
        CellError::new("there is no target: no piece is labelled A or X; --target names it")
    }

    fn find_walls(&mut self, target: usize) -> Result<(), CellError<'a>> {
        let (mut walls, mut is_inferred) = (Vec::new(), false);
        for text in ["#", "█", "x", "X"] {
            let Some(mark) = self.label(text).filter(|&mark| mark != target) else { continue };
            let (is_wall, is_sure) = self.is_wall(mark, target)?;
            walls.extend(is_wall.then_some(text));
            is_inferred |= !is_sure;
        }
        if is_inferred {
            self.inferred
                .push(option("wall", &if walls.is_empty() { "none".to_owned() } else { walls.join(",") }));
        }
        walls.into_iter().for_each(|wall| self.drawing.assign(wall, Role::Wall));
        Ok(())
    }

    /// Whether no other mark need be the empty cell. Where labels run on into signs, a run of dots may be a piece.
    fn may_all_be_pieces(&self, x: usize) -> bool {
        let mut empties = self.drawing.marks.iter().filter(|mark| mark.role == Role::Empty);
        empties.all(|mark| {
            mark.axis().is_some() && mark.count < self.drawing.marks[x].count && self.signs().count() > 1
        })
    }

    /// Whether the mark is a wall, and whether a convention says so.
    fn is_wall(&self, mark: usize, target: usize) -> Result<(bool, bool), CellError<'a>> {
        let (text, is_straight, is_stored) =
            (self.text(mark), self.is_straight(mark), self.options.is_stored);
        let question = |other: &str, choice: &str| {
            let cause = format!("{text} may be walls or {other}; give {} or {choice}", option("wall", text));
            Err(CellError::at(text, cause))
        };
        let (follows_w, has_target_a) = (self.continues_alphabet(mark), self.text(target) == self.letters.a);
        match text {
            // Where labels run on into signs, a straight run of # is a piece.
            "#" if is_straight => match self.signs().filter(|&sign| sign != target).count() {
                0 => Ok((true, true)),
                1 => question("a piece", "--wall none"),
                _ => Ok((false, false)),
            },
            "#" | "█" => Ok((true, true)),
            _ if is_straight && follows_w => Ok((false, text == self.letters.x)),
            "x" if !is_stored && self.options.empty.is_none() && self.may_all_be_pieces(mark) => {
                question("the empty cells", "--empty x")
            }
            "x" if !is_straight || text != self.letters.x => Ok((true, !follows_w)),
            _ if !is_straight => Ok((has_target_a, !follows_w)),
            _ if !has_target_a || (self.candidate(text).is_some() && self.is_central(mark)) => {
                Ok((false, true))
            }
            _ if self.o_is_empty || (is_stored && text == "x") => Ok((true, text == "x")),
            _ if self.options.target.is_some() || is_stored => Ok((false, false)),
            _ => question("a piece", "--wall none"),
        }
    }
}
