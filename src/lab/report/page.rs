//! `report.html` and `report.md`: the same content through two templates.

use std::fmt;

use askama::Template;

use super::columns::SummaryTable;
use super::error::ReportError;
use super::plots::{self, Plot};
use super::puzzle_table::PuzzleTable;
use super::stats::RESAMPLES;
use super::study::Study;
use super::{caveats, headline};
use crate::lab::record::words::grouped;

struct PageContent<'a> {
    alarm: Option<String>,
    findings: &'a [String],
    verdict: String,
    grounds: String,
    warnings: Vec<String>,
    table: SummaryTable,
    plots: &'a [Plot],
    method: [String; 4],
    provenance: Vec<(&'static str, String)>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Html<'a> {
    page: &'a PageContent<'a>,
    /// For each entrant.
    colours: Vec<String>,
    puzzles: PuzzleTable,
}

#[derive(Template)]
#[template(path = "report.md")]
struct Markdown<'a> {
    page: &'a PageContent<'a>,
}

/// Keeps users' text from becoming markup or links. `askama.toml` applies it to every value in `report.md`.
#[derive(Clone, Copy)]
struct MarkdownText;

impl askama::filters::Escaper for MarkdownText {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, text: &str) -> fmt::Result {
        let first_word = text.split(' ').next().unwrap_or_default();
        for (at, letter) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
            let starts_list = at < first_word.len()
                && before.bytes().all(|byte| byte.is_ascii_digit())
                && after.starts_with(' ');
            match letter {
                '<' => out.write_str("&lt;"),
                '>' => out.write_str("&gt;"),
                '&' => out.write_str("&amp;"),
                '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '!' => write!(out, "\\{letter}"),
                '-' | '+' | '.' | ')' if starts_list => write!(out, "\\{letter}"),
                ':' if after.starts_with("//") => out.write_str("\\:"),
                '.' if before.ends_with("www") => out.write_str("\\."),
                _ => out.write_char(letter),
            }?;
        }
        Ok(())
    }
}

fn method() -> [String; 4] {
    [
        "Solved counts solutions and proofs that there is none. Proved leaves out solutions that are not known to be \
         least. Stopped runs reached a limit or gave up. Failed ones crashed, hung or printed no answer."
            .into(),
        "A puzzle's figure is the median of its repeats, with a failed repeat counted as endless. One wrong repeat \
         makes it wrong. In the means, a count of 0 is taken as 1, and n/a marks what a strategy does not measure."
            .into(),
        "The winner has the most proved answers, then the most solved puzzles, then the least mean time. Memory is the \
         peak of the whole process. Cost ratio is a solution's cost over the least that anyone found."
            .into(),
        format!(
            "An interval holds the middle 95% of the geometric mean of the time ratios over {} resamplings of the \
             puzzles. It shows how much the result depends on the choice of puzzles, and says nothing of other machines.",
            grouped(RESAMPLES as u64)
        ),
    ]
}

/// The HTML and the Markdown.
pub(super) fn render(report: &Study, plots: &[Plot]) -> Result<(String, String), ReportError> {
    let mut sentences = headline::sentences(report);
    let page = &PageContent {
        alarm: headline::alarm(report),
        findings: &report.wrong.listed,
        verdict: sentences.remove(0),
        grounds: sentences.join(" "),
        warnings: caveats::warnings(report),
        table: SummaryTable::new(report),
        plots,
        method: method(),
        provenance: caveats::provenance(report),
    };
    let colours = plots::pens(report).into_iter().map(|pen| pen.css()).collect();
    let html = Html { page, colours, puzzles: PuzzleTable::new(report)? };
    Ok((html.to_string() + "\n", Markdown { page }.to_string() + "\n"))
}
