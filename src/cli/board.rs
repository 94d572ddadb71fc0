//! One puzzle and its result, for a person at a terminal.

use std::fmt::Write;

use console::{Alignment, Style, measure_text_width, pad_str};

use crate::corpus::{Facts, describe_result};
use crate::puzzle::Puzzle;
use crate::puzzle::{Cell, Side};
use crate::record::Record;
use crate::record::words::{counted, duration, grouped, printable};

/// Light backgrounds of the 256-colour palette, none of them red.
const COLOURS: [u8; 12] = [117, 150, 222, 183, 116, 215, 147, 187, 110, 157, 229, 250];
const LINE_WIDTH: usize = 78;

/// The board in a frame, with an arrow at the exit or else its goal board, and a legend for walls.
/// Styles apply only where `console` allows colour.
pub fn draw(puzzle: &Puzzle) -> String {
    let mut text = match puzzle.goal_board() {
        Some(goal) => format!("{}goal:\n{}", framed(puzzle, None), framed(goal, None)),
        None => framed(puzzle, Some(puzzle.exit())),
    };
    if !puzzle.walls().is_empty() {
        text += "# is a wall, which never moves\n";
    }
    text
}

fn framed(puzzle: &Puzzle, exit: Option<Side>) -> String {
    let widest = puzzle.pieces().iter().map(|piece| measure_text_width(&piece.label)).max().unwrap_or(1);
    let padded = |text: &str| pad_str(text, widest + 2, Alignment::Center, None).into_owned();
    let cell = |cell: Cell| match puzzle.piece_at(cell) {
        Some(index) => {
            let style = match index == puzzle.target() {
                true => Style::new().white().bold().on_color256(160),
                false => Style::new().color256(16).on_color256(COLOURS[index % COLOURS.len()]),
            };
            style.apply_to(padded(&puzzle.pieces()[index].label)).to_string()
        }
        None if puzzle.walls().contains(&cell) => Style::new().reverse().apply_to(padded("#")).to_string(),
        None => Style::new().dim().apply_to(padded(".")).to_string(),
    };
    let is_exit = |side, line| Some(side) == exit && line == puzzle.pieces()[puzzle.target()].line();
    let edge = |side, arrow| {
        let part = |column| if is_exit(side, column) { padded(arrow) } else { "-".repeat(widest + 2) };
        format!("+{}+\n", (0..puzzle.width()).map(part).collect::<String>())
    };
    let mut text = edge(Side::Top, "^");
    for row in 0..puzzle.height() {
        text.push(if is_exit(Side::Left, row) { '<' } else { '|' });
        text.extend((0..puzzle.width()).map(|column| cell(Cell { row, column })));
        text.push_str(if is_exit(Side::Right, row) { ">\n" } else { "|\n" });
    }
    text + &edge(Side::Bottom, "v")
}

/// The board, the verdict and the moves.
pub fn answer(record: &Record, puzzle: &Puzzle) -> String {
    let mut text = format!("{}\n{}\n", printable(&record.id), draw(puzzle));
    let proof = if record.optimal { ", proved optimal" } else { "" };
    let _ = writeln!(text, "{}{proof}", Style::new().bold().apply_to(describe_result(record)));

    let mut line = String::new();
    for written in record.moves.iter().flat_map(|moves| moves.iter()) {
        if !line.is_empty() && measure_text_width(&line) + measure_text_width(written) >= LINE_WIDTH {
            let _ = writeln!(text, "{}", std::mem::take(&mut line).trim_end());
        }
        let _ = write!(line, "{written} ");
    }
    if !line.is_empty() {
        let _ = writeln!(text, "{}", line.trim_end());
    }

    text
}

/// The [`answer`], and the counts.
pub fn present(record: &Record, _: &Facts, puzzle: &Puzzle) -> String {
    let mut text = answer(record, puzzle);
    let threads = counted(record.threads as u64, "thread");
    let _ = writeln!(text, "\n{:<12} {} on {threads}", "strategy", record.strategy);
    let _ = writeln!(text, "{:<12} {}", "time", duration(record.seconds));
    let counts = [("expanded", record.expanded), ("generated", record.generated), ("stored", record.stored)];
    for (name, count) in counts.into_iter().filter_map(|(name, count)| Some((name, count?))) {
        let _ = writeln!(text, "{name:<12} {}", grouped(count));
    }
    if let Some(path) = &record.certificate {
        let _ = writeln!(text, "{:<12} {}", "certificate", printable(path));
    }
    for (name, value) in &record.details {
        let value =
            value.as_str().map(str::to_owned).or(value.as_u64().map(grouped)).unwrap_or(value.to_string());
        let _ = writeln!(text, "{name:<12} {}", console::truncate_str(&value, LINE_WIDTH, "..."));
    }
    text
}
