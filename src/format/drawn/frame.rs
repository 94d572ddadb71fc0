//! A board inside a frame: a ring of one mark, or a box of lines. A gap or a mark in the frame is the exit.
//!
//! ```text
//! ########      +------+
//! #..B...#      |  B   |
//! #AAB....      |AAB    =>
//! ########      +------+
//! ```

use super::convention::Opening;
use super::drawing::CellError;
use super::row::{Row, characters, is_empty_mark};
use crate::format::lookahead::Lookahead;
use crate::format::text::{Line, is_comment, is_prose};
use crate::puzzle::Side;

const MOST_ROWS: usize = 66;
const LONGEST_ROW: usize = 300;
const RING_MARKS: &str = "#@0*%=█XxW";

/// The cells inside a frame.
pub struct Framed<'a> {
    pub rows: Vec<Vec<&'a str>>,
    pub exit: Option<Opening>,
}

pub fn may_open(line: &Line) -> bool {
    line.text.len() < LONGEST_ROW && (is_box_edge(&line.text) || ring_mark(&ring_cells(&line.text)).is_some())
}

/// The lines of the frame that `first` opens, if it does.
pub fn starting_with(first: &Line, below: &mut Lookahead<'_>) -> Option<Vec<Line>> {
    let is_box = may_open(first).then(|| is_box_edge(&first.text))?;
    let ring = ring_mark(&ring_cells(&first.text));
    let mut lines = vec![first.clone()];
    for skip in 0..4 * MOST_ROWS {
        let line = below.peek(skip).filter(|line| line.text.len() < LONGEST_ROW)?.clone();
        let text = line.text.trim_start();
        let is_as_wide = text.chars().count().abs_diff(first.text.trim().chars().count()) < 3;
        if is_comment(text)
            && is_prose(text)
            && text.contains(' ')
            && text.contains(char::is_alphabetic)
            && !is_as_wide
            && !text.ends_with('#')
        {
            continue;
        }
        let closes = if is_box { is_box_edge(text) } else { ring_mark(&ring_cells(text)) == ring };
        let is_inside = |text: &str| {
            text.contains(
                |mark| if is_box { is_bar(mark) } else { ring.is_some_and(|ring| ring.starts_with(mark)) },
            )
        };
        if !closes && !is_inside(text) {
            return None;
        }
        // Lines may be ruled between the rows of a box too.
        let goes_on = is_box
            && below.peek(skip + 1).is_some_and(|next| next.text.contains(is_bar) && !next.follows_blank);
        lines.push(line);
        if closes && !goes_on && lines.len() > 3 && inside(&lines).is_some() {
            return Some(lines);
        } else if closes && is_box && !goes_on {
            return None;
        }
    }
    None
}

/// `None` if the lines are no frame after all.
pub fn inside(lines: &[Line]) -> Option<Result<Framed<'_>, CellError<'_>>> {
    if is_box_edge(&lines[0].text) { inside_box(lines) } else { inside_ring(lines) }
}

fn ring_cells(text: &str) -> Vec<&str> {
    let words: Vec<&str> = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect();
    if words.len() > 2 { words } else { characters(text.trim().trim_matches(['"', ','])) }
}

/// The one mark of a line that may be the top or the bottom of a ring.
fn ring_mark<'a>(cells: &[&'a str]) -> Option<&'a str> {
    let mark = *cells.first().filter(|mark| mark.chars().count() == 1 && RING_MARKS.contains(**mark))?;
    let others = cells.iter().filter(|&&cell| cell != mark).count();
    (cells.len() >= 5 && cells.last() == Some(&mark) && others <= 1).then_some(mark)
}

fn inside_ring<'a>(lines: &'a [Line]) -> Option<Result<Framed<'a>, CellError<'a>>> {
    let top = ring_cells(&lines[0].text);
    let (ring, indent) = (ring_mark(&top)?, lines[0].text.len() - lines[0].text.trim_start().len());
    let is_spaced = top.concat().len() + 1 < lines[0].text.trim().trim_matches(['"', ',']).len();
    let cells_of = |Line { text, .. }: &'a Line| -> Option<Vec<&'a str>> {
        let mut cells = if is_spaced {
            ring_cells(text)
        } else {
            characters(text.get(indent..)?.trim_end_matches(',').trim_matches('"'))
        };
        // A gap that is a space is lost at the end of a line, and between spaced cells.
        if is_spaced && cells.len() + 1 == top.len() && cells[0] != ring {
            cells.insert(0, "");
        }
        let is_open = cells.len() < top.len() && (cells.last() != Some(&ring) || cells.len() == 1);
        cells.resize(if is_open { top.len() } else { cells.len() }, "");
        Some(cells.into_iter().map(str::trim).collect())
    };
    let cells: Vec<Vec<&str>> = lines.iter().map(cells_of).collect::<Option<_>>()?;
    let (width, height) = (top.len() - 2, cells.len() - 2);
    let rows: Vec<Vec<&str>> = cells[1..=height]
        .iter()
        .map(|row| row.get(1..row.len().saturating_sub(1)).unwrap_or_default().to_vec())
        .collect();
    let is_inside = |mark: &str| rows.iter().flatten().any(|&cell| cell == mark);
    let sides = (0..height).flat_map(|row| {
        [(Side::Left, row, cells[row + 1].first()), (Side::Right, row, cells[row + 1].last())]
    });
    let ends = (0..width).flat_map(|column| {
        [
            (Side::Top, column, cells[0].get(column + 1)),
            (Side::Bottom, column, cells[height + 1].get(column + 1)),
        ]
    });
    let gaps: Vec<_> = sides.chain(ends).filter(|gap| gap.2 != Some(&ring)).collect();
    // Other marks than # may be the board's own empty cells, and a piece that reaches the edge shows that it is no frame.
    let is_piece = |mark: &&str| is_inside(mark) && !mark.is_empty() && !is_empty_mark(mark) && *mark != "o";
    if (ring != "#" && is_inside(ring))
        || gaps.len() > 2
        || gaps.iter().any(|gap| gap.2.is_some_and(is_piece))
    {
        return None;
    }
    Some(match cells.iter().zip(lines).find(|(row, _)| row.len() != top.len()) {
        Some((_, line)) => Err(CellError::at(&line.text, "this row is not as wide as its frame")),
        None => with_exit(rows, gaps.iter().map(|gap| (gap.0, gap.1)).collect()),
    })
}

fn with_exit(rows: Vec<Vec<&str>>, gaps: Vec<Opening>) -> Result<Framed<'_>, CellError<'_>> {
    match gaps[..] {
        [] | [_] => Ok(Framed { rows, exit: gaps.first().copied() }),
        _ => Err(CellError::new(format!(
            "the frame has {} openings, and only the exit may be one",
            gaps.len()
        ))),
    }
}

fn is_bar(mark: char) -> bool {
    "|│║┃".contains(mark)
}

fn is_rule(mark: char) -> bool {
    "+-=_".contains(mark) || ('─'..='╿').contains(&mark)
}

fn is_box_edge(text: &str) -> bool {
    let text = text.trim();
    let is_corner = |end: Option<char>| end.is_some_and(|mark| is_rule(mark) && !is_bar(mark));
    let rules = text.chars().filter(|&mark| is_rule(mark) && !is_bar(mark)).count();
    rules >= 4
        && is_corner(text.chars().next())
        && is_corner(text.chars().last())
        && text.chars().all(|mark| is_rule(mark) || " ^v".contains(mark))
        && text.contains(|mark| mark != '=')
}

fn inside_box(lines: &[Line]) -> Option<Result<Framed<'_>, CellError<'_>>> {
    let body: Vec<&Line> = lines.iter().filter(|line| !is_box_edge(&line.text)).collect();
    let marks: Vec<Vec<&str>> = body.iter().map(|line| characters(&line.text)).collect();
    let bars = |row: &Vec<&str>| Vec::from_iter((0..row.len()).filter(|&at| row[at].starts_with(is_bar)));
    let commonest = |places: Vec<usize>| {
        places.iter().copied().max_by_key(|place| places.iter().filter(|other| *other == place).count())
    };
    let left = commonest(marks.iter().filter_map(|row| bars(row).first().copied()).collect())?;
    let right = commonest(marks.iter().filter_map(|row| bars(row).last().copied()).collect())
        .filter(|&right| right > left + 2)?;
    let mark = |row: usize, at: usize| {
        marks[row]
            .get(at)
            .map_or("", |mark| mark.trim_matches(|mark: char| mark.is_whitespace() || is_bar(mark)))
    };
    let has_bar = |row: usize, at: usize| marks[row].get(at).is_some_and(|mark| mark.starts_with(is_bar));
    let all_rows = || 0..marks.len();

    // The columns are set apart by the crosses of the top edge, by marks for the empty cells, or by an even pitch.
    let used: Vec<usize> =
        (left + 1..right).filter(|&at| all_rows().any(|row| !mark(row, at).is_empty())).collect();
    let text = |row: usize, from: usize, to: usize| {
        let offset = |at: usize| marks[row].iter().take(at).map(|mark| mark.len()).sum::<usize>();
        &body[row].text[offset(from)..offset(to)]
    };
    let between = |row: usize| Row::new(text(row, left + 1, right)).cells;
    let top = characters(&lines[0].text);
    let crosses: Vec<usize> = (left..=right).filter(|&at| top.get(at) == Some(&"+")).collect();
    let (rows, places): (Vec<Vec<&str>>, Vec<usize>) = if crosses.len() > 3
        && crosses.windows(2).all(|two| two[1] > two[0] + 1)
    {
        let cells = |row| crosses.windows(2).map(|two| text(row, two[0] + 1, two[1]).trim()).collect();
        (all_rows().map(cells).collect(), crosses.windows(2).map(|two| two[0].midpoint(two[1])).collect())
    } else if all_rows().any(|row| between(row).iter().any(|cell| is_empty_mark(cell))) {
        let width = between(0).len().max(1);
        (
            all_rows().map(between).collect(),
            (0..width).map(|column| left + 1 + (2 * column + 1) * (right - left - 1) / (2 * width)).collect(),
        )
    } else {
        let pitch = (2..=4)
            .rev()
            .find(|pitch| used.len() > 1 && used.iter().all(|at| (at - used[0]).is_multiple_of(*pitch)))
            .unwrap_or(1);
        let mut places: Vec<usize> =
            (left + 1 + (used.first()? - left - 1) % pitch..right).step_by(pitch).collect();
        if pitch == 1
            && places.len() == marks.len() + 2
            && !used.contains(&(left + 1))
            && !used.contains(&(right - 1))
        {
            places = places[1..places.len() - 1].to_vec();
        }
        (all_rows().map(|row| places.iter().map(|&at| mark(row, at)).collect()).collect(), places)
    };

    let sides = all_rows().flat_map(|row| {
        [(Side::Left, left), (Side::Right, right)]
            .map(|(side, at)| (!has_bar(row, at)).then_some((side, row)))
    });
    let ends = [(Side::Top, &lines[0]), (Side::Bottom, &lines[lines.len() - 1])].map(|(side, line)| {
        let edge = characters(&line.text);
        let open: Vec<usize> = (left + 1..right)
            .filter(|&at| edge.get(at).is_some_and(|mark| !mark.starts_with(is_rule)))
            .collect();
        let middle = open.first()? + open.last()?;
        (0..places.len())
            .min_by_key(|&column| middle.abs_diff(2 * places[column]))
            .map(|column| (side, column))
    });
    // A row that is longer or shorter than the others would pass for an opening.
    let is_shifted = |&row: &usize| {
        !has_bar(row, right)
            && bars(&marks[row]).last().is_some_and(|&last| {
                last > right || (last > left && last + 1 == right && bars(&marks[row]).len() == 2)
            })
    };
    if let Some(row) = all_rows().find(is_shifted) {
        return Some(Err(CellError::at(&body[row].text, "this row is not as wide as its frame")));
    }
    Some(with_exit(rows, sides.chain(ends).flatten().collect()))
}
