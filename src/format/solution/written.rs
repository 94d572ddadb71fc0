//! Reads solutions as people and programs write them.

use std::io::Read;

use serde::Deserialize;

use super::check::{Direction, Solution, WrittenMove};
use crate::format::decode::{TextError, text_lines};
use crate::format::error::InputError;
use crate::format::lines::Lookahead;
use crate::format::text::{Line, fields, integer, is_comment, quoted, without_comment, words};
use crate::puzzle::{Metric, Side};

const RECORD_SCHEMA: u32 = 1;
const LONGEST_RECORD: usize = 4 << 20;
const MOST_MOVES: usize = 1_000_000;

/// Streams the solutions in a text, which may be compressed. `name` is for messages.
///
/// The text is one solution, as moves (`B+2`, `BR2`, `B right 2`) or a `car,move` table, or else any number of
/// `solve` records, as JSON Lines or CSV.
pub fn read_solutions<'a, R: Read + Send + 'a>(
    bytes: R,
    name: &str,
) -> impl Iterator<Item = Result<Solution, InputError>> + use<'a, R> {
    let (mut lines, name) = (Lookahead::new(text_lines(bytes, None)), name.to_owned());
    let mut form = Some(Form::of(&mut lines));
    std::iter::from_fn(move || {
        lines.note_progress();
        let solution = match form.as_ref()? {
            Form::Moves => form.take().map(|_| moves(&mut lines)),
            Form::JsonRecords => json_record(&mut lines),
            Form::CsvRecords(header) => lines.next().map(|line| csv_record(header, &line)),
        };
        let solution = match lines.cut.take() {
            Some(TextError::Failed(error)) => Err(InputError::new(error)),
            Some(TextError::Refused(error)) => Err(error),
            None => solution?,
        };
        Some(
            solution
                .map(|solution| Solution { file: name.clone(), ..solution })
                .map_err(|e| e.in_file(&name)),
        )
    })
}

enum Form {
    Moves,
    JsonRecords,
    CsvRecords(Vec<String>),
}

impl Form {
    fn of(lines: &mut Lookahead<'_>) -> Self {
        let Some(first) = lines.peek(0) else { return Self::Moves };
        let header: Vec<String> = fields(&first.text, ',').into_iter().map(String::from).collect();
        if first.text.trim_start().starts_with('{') {
            Self::JsonRecords
        } else if ["status", "moves"].iter().all(|name| header.iter().any(|column| column == name)) {
            lines.next();
            Self::CsvRecords(header)
        } else {
            Self::Moves
        }
    }
}

/// The fields of a `solve` record that matter here.
#[derive(Deserialize)]
struct SolveRecord {
    schema: Option<u32>,
    id: Option<String>,
    status: Option<String>,
    cost: Option<u32>,
    metric: Option<Metric>,
    moves: Option<Vec<String>>,
}

fn json_record(lines: &mut Lookahead<'_>) -> Option<Result<Solution, InputError>> {
    let first = lines.next()?;
    let mut text = first.verbatim().to_owned();
    while !text.ends_with('}') || text.matches('{').count() > text.matches('}').count() {
        let continues = |line: &Line| !line.text.starts_with('{') && text.len() < LONGEST_RECORD / 64;
        let Some(line) = lines.next_if(continues) else { break };
        text += line.verbatim();
    }
    let record = serde_json::from_str(&text).map_err(|error| {
        let cause = error.to_string();
        InputError::new(format_args!(
            "this is not a record: {}",
            cause.split(" at line ").next().unwrap_or("")
        ))
    });
    Some(record.and_then(|record| from_record(record, first.number)).map_err(|error| error.at(&first)))
}

fn csv_record(header: &[String], line: &Line) -> Result<Solution, InputError> {
    let cells = fields(line.verbatim(), ',');
    let cell = |name: &str| {
        let cell = cells.get(header.iter().position(|column| column == name)?)?;
        // A leading quote keeps a spreadsheet from taking the cell for a formula.
        Some(cell.strip_prefix('\'').unwrap_or(cell))
    };
    let record = SolveRecord {
        schema: cell("schema").and_then(|schema| schema.parse().ok()),
        id: cell("id").map(str::to_owned),
        status: cell("status").map(str::to_owned),
        cost: cell("cost").and_then(|cost| cost.parse().ok()),
        metric: cell("metric").and_then(|metric| metric.parse().ok()),
        moves: cell("moves").map(|moves| moves.split_whitespace().map(str::to_owned).collect()),
    };
    from_record(record, line.number).map_err(|error| error.at(line))
}

fn from_record(record: SolveRecord, line: u64) -> Result<Solution, InputError> {
    if let Some(schema) = record.schema.filter(|&schema| schema > RECORD_SCHEMA) {
        let cause = format!("the record has schema {schema}, which needs a newer redcar");
        return Err(InputError::new(cause));
    }
    let status_without_moves = record.status.filter(|status| status != "solved");
    let texts = match (record.moves, &status_without_moves) {
        (None, None) => return Err(InputError::new("the record has no `moves`")),
        (moves, _) => moves.unwrap_or_default(),
    };
    let moves = texts.iter().map(|text| joined_move(text, line).ok_or_else(|| not_a_move(text)));
    Ok(Solution {
        id: record.id,
        metric: record.metric,
        claimed_cost: record.cost,
        moves: moves.collect::<Result<_, _>>()?,
        status_without_moves,
        ..Solution::default()
    })
}

fn not_a_move(text: &str) -> InputError {
    InputError::new(format_args!("{} is not a move such as B+2, BR2 or B,2", quoted(text)))
}

/// All the moves of a text. Lines with no move may stand above and below them, but not between.
fn moves(lines: &mut Lookahead<'_>) -> Result<Solution, InputError> {
    let mut solution = Solution::default();
    let mut columns: Option<Columns> = None;
    let mut between: Option<Line> = None;
    for line in lines {
        if let Some(header) = Columns::from_header(&line.text) {
            columns = Some(header);
            continue;
        }
        let found = match columns.as_ref().unwrap_or(&Columns::USUAL).row(&line, columns.is_some()) {
            Some(row) => vec![row],
            None => moves_on(&line)?,
        };
        if found.is_empty() {
            if words(without_comment(&line.text)).any(|word| word.contains(char::is_alphanumeric)) {
                if columns.is_some() && words(&line.text).count() <= 2 {
                    return Err(not_a_move(&line.text).at(&line));
                }
                between = between.or(Some(line)).filter(|_| !solution.moves.is_empty());
                solution.skipped_lines += 1;
            }
        } else if let Some(line) = between {
            return Err(not_a_move(&line.text).at(&line));
        } else if solution.moves.len() + found.len() > MOST_MOVES {
            return Err(InputError::new(format_args!(
                "the solution is past the limit of {MOST_MOVES} moves"
            )));
        }
        solution.moves.extend(found);
    }
    Ok(solution)
}

/// Where a table has the car and its signed distance.
struct Columns {
    car: usize,
    cells: usize,
}

impl Columns {
    const USUAL: Self = Self { car: 0, cells: 1 };
    const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

    fn from_header(text: &str) -> Option<Self> {
        Self::SEPARATORS.into_iter().find_map(|separator| {
            let names = fields(text, separator);
            let find =
                |wanted: &[&str]| names.iter().position(|name| wanted.contains(&&*name.to_lowercase()));
            let car = find(&["car", "vehicle", "piece", "auto"]).or_else(|| find(&["id"]))?;
            let cells = find(&["move"]).or_else(|| find(&["moves", "step", "steps", "distance", "zet"]))?;
            (separator != ' ' || names.len() == 2).then_some(Self { car, cells })
        })
    }

    /// Without a header, only a line of just a short label and a number is a row.
    fn row(&self, line: &Line, has_header: bool) -> Option<WrittenMove> {
        let is_row = |text: &&str| !is_comment(text) || text.trim_start()[1..].starts_with([',', ';', '\t']);
        let text = Some(line.text.as_str()).filter(is_row)?;
        Self::SEPARATORS.into_iter().find_map(|separator| {
            let row = fields(if is_comment(text) { text } else { without_comment(text) }, separator);
            let (label, cells) = (row.get(self.car)?, integer(row.get(self.cells)?)?);
            let is_bare = row.iter().skip(2).all(|cell| cell.is_empty())
                && (label.chars().count() <= 3 || (separator != ' ' && !label.contains([' ', ':'])));
            let direction = if cells < 0 { Direction::Back } else { Direction::Forward };
            let row = WrittenMove::new(text.trim(), label, direction, cells.unsigned_abs(), line.number);
            (!label.is_empty() && (has_header || is_bare)).then_some(row)
        })
    }
}

/// The moves on a line. It has none if it is other text, and is faulty if it mixes the two.
fn moves_on(line: &Line) -> Result<Vec<WrittenMove>, InputError> {
    let starts_with_move = words(&line.text).next().is_some_and(|word| signed_move(word, 0).is_some());
    let text = line.text.as_str();
    let is_move =
        |word: &str| word.starts_with('#') && joined_move(word, 0).is_some_and(|slide| slide.label == "#");
    let end = words(text).find(|word| is_comment(word) && !is_move(word));
    let text = &text[..end.map_or(text.len(), |word| word.as_ptr().addr() - text.as_ptr().addr())];
    let text = text.split_once(": ").filter(|_| !starts_with_move).map_or(text, |(_, moves)| moves);
    let is_numbering =
        |word: &str| word.strip_suffix(['.', ')', ':']).is_some_and(|number| integer(number).is_some());
    let words: Vec<&str> = words(text)
        .filter(|word| !is_numbering(word))
        .map(|word| word.trim_matches(['[', ']', '(', ')']))
        .filter(|word| !["", "->", "→", "-", "*"].contains(word))
        .collect();
    let (mut moves, mut stray, mut rest) = (Vec::new(), None, &words[..]);
    while let Some(&word) = rest.first() {
        let (slide, used) = match rest {
            _ if joined_move(word, 0).is_some_and(|slide| slide.has_distance) => {
                (joined_move(word, line.number), 1)
            }
            [label, way, cells, ..] if side_named(way).is_some() && cells.parse::<u64>().is_ok() => {
                let (way, text) = (side_named(way).map(Direction::Toward), rest[..3].join(" "));
                let slide = way.zip(cells.parse().ok());
                (slide.map(|(way, cells)| WrittenMove::new(&text, label, way, cells, line.number)), 3)
            }
            [label, cells, ..] if cells.starts_with(['+', '-']) && integer(cells).is_some() => {
                (signed_move(&format!("{label}{cells}"), line.number), 2)
            }
            _ => (joined_move(word, line.number), 1),
        };
        stray = stray.or(slide.is_none().then_some(word));
        moves.extend(slide);
        rest = &rest[used..];
    }
    match stray {
        // A word such as `FOR` or `Jam-1` in a title is no move.
        Some(_) if moves.len() * 2 < words.len() && !starts_with_move => Ok(Vec::new()),
        Some(word) => Err(not_a_move(word).at_part(line, word)),
        None => Ok(moves),
    }
}

/// `B+2`.
fn signed_move(word: &str, line: u64) -> Option<WrittenMove> {
    joined_move(word, line).filter(|slide| !matches!(slide.direction, Direction::Toward(_)))
}

/// `B+2`, `BR2`, or `BR` for one cell.
fn joined_move(word: &str, line: u64) -> Option<WrittenMove> {
    let head = word.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let (label, way) =
        head.split_at_checked(head.len().checked_sub(1)?).filter(|parts| !parts.0.is_empty())?;
    let has_distance = head.len() < word.len();
    let direction = match way {
        "+" if has_distance => Direction::Forward,
        "-" if has_distance => Direction::Back,
        _ if has_distance || (label.chars().count() == 1 && way != way.to_lowercase()) => {
            Direction::Toward(side_named(way)?)
        }
        _ => return None,
    };
    let cells = if has_distance { word[head.len()..].parse().unwrap_or(u64::MAX) } else { 1 };
    Some(WrittenMove { has_distance, ..WrittenMove::new(word, label, direction, cells, line) })
}

fn side_named(word: &str) -> Option<Side> {
    match word.to_ascii_lowercase().as_str() {
        "l" | "left" => Some(Side::Left),
        "r" | "right" => Some(Side::Right),
        "u" | "up" => Some(Side::Top),
        "d" | "down" => Some(Side::Bottom),
        _ => None,
    }
}
