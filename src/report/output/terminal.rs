//! The report in plain text, for one screen: a short table, and a verdict for each group.

use std::fmt::{Formatter, Result};

use unicode_width::UnicodeWidthStr;

use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::study::Study;
use crate::report::prose::changes;
use crate::report::prose::headline::Headline;
use crate::report::prose::tables::ReportTable;

const WIDTH: usize = 100;
const MOST_WRONG_ANSWERS: usize = 10;

pub fn write(study: &Study, baseline: Option<&BaselineComparison>, out: &mut Formatter<'_>) -> Result {
    if study.wrong.count > 0 {
        writeln!(out, "WRONG ANSWERS: {}", study.wrong.count)?;
        study.wrong.listed.iter().take(MOST_WRONG_ANSWERS).try_for_each(|line| writeln!(out, "  {line}"))?;
        writeln!(out)?;
    }
    ReportTable::heuristics(&study.runs).iter().try_for_each(|table| write_table(table, out))?;
    if study.is_of_heuristics_alone() {
        return Ok(());
    }
    write_table(&ReportTable::brief(study), out)?;
    for standings in study.headlined() {
        let Headline { group, scope, verdict, grounds, threads } = Headline::new(study, standings);
        if study.is_overall(standings) {
            writeln!(out)?;
            write_wrapped(&format!("{verdict} {grounds}"), "", out)?;
            write_wrapped(&threads.unwrap_or_default(), "", out)?;
        } else {
            writeln!(out, "\n{group} ({scope})")?;
            write_wrapped(&format!("{verdict} {grounds}"), "  ", out)?;
        }
    }
    if let Some(baseline) = baseline {
        writeln!(out, "\nAgainst the baseline {}", baseline.before.sources[0].name)?;
        changes::findings(study, baseline).iter().try_for_each(|line| write_wrapped(line, "  ", out))?;
    }
    Ok(())
}

/// Columns that do not fit go into a further block below.
fn write_table(table: &ReportTable, out: &mut Formatter<'_>) -> Result {
    let body = table.rows.iter().map(|row| row.cells.iter().map(|cell| &cell.text).collect());
    let lines: Vec<Vec<&String>> = std::iter::once(table.titles.iter().collect()).chain(body).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table.titles.len()).map(width).collect();
    let mut first = 1;
    while first < widths.len() {
        let fits =
            |&end: &usize| widths[0] + widths[first..=end].iter().map(|it| it + 2).sum::<usize>() <= WIDTH;
        let last = (first..widths.len()).take_while(fits).last().unwrap_or(first);
        for line in &lines {
            let gap = |column: usize| " ".repeat(widths[column] - line[column].width());
            write!(out, "{}{}", line[0], gap(0))?;
            (first..=last).try_for_each(|column| write!(out, "  {}{}", gap(column), line[column]))?;
            writeln!(out)?;
        }
        first = last + 1;
    }
    write_wrapped(&table.caption, "", out)
}

/// A sentence that fits on a line is not broken.
fn write_wrapped(text: &str, indent: &str, out: &mut Formatter<'_>) -> Result {
    let (room, mut line) = (WIDTH - indent.len(), String::new());
    for sentence in text.split_inclusive(". ") {
        let parts =
            if sentence.width() > room { sentence.split_inclusive(' ').collect() } else { vec![sentence] };
        for part in parts {
            if !line.is_empty() && line.width() + part.trim_end().width() > room {
                writeln!(out, "{indent}{}", std::mem::take(&mut line).trim_end())?;
            }
            line += part;
        }
    }
    if line.trim().is_empty() { Ok(()) } else { writeln!(out, "{indent}{}", line.trim_end()) }
}
