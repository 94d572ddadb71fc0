//! The report in plain text, for one screen: a short table, and a verdict for each group.

use std::fmt::{Formatter, Result};

use unicode_width::UnicodeWidthStr;

use crate::report::analysis::Study;
use crate::report::analysis::baseline::BaselineComparison;
use crate::report::prose::headline::Headline;
use crate::report::prose::table::ReportTable;
use crate::report::prose::{changes, tables};

const WIDTH: usize = 100;
const MOST_WRONG_ANSWERS: usize = 10;

pub fn write(study: &Study, baseline: Option<&BaselineComparison>, out: &mut Formatter<'_>) -> Result {
    if study.wrong.count > 0 {
        writeln!(out, "WRONG ANSWERS: {}", study.wrong.count)?;
        study.wrong.listed.iter().take(MOST_WRONG_ANSWERS).try_for_each(|line| writeln!(out, "  {line}"))?;
        writeln!(out)?;
    }
    tables::heuristics(&study.runs).iter().try_for_each(|table| write_table(table, out))?;
    if study.is_of_heuristics_alone() {
        return Ok(());
    }
    write_table(&tables::brief(study), out)?;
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
    let columns: Vec<Vec<&str>> =
        (0..table.titles.len()).map(|column| table.column(column).collect()).collect();
    let widths: Vec<usize> =
        columns.iter().map(|texts| texts.iter().map(|it| it.width()).fold(0, usize::max)).collect();
    let padding = |column: usize, line: usize| " ".repeat(widths[column] - columns[column][line].width());
    for block in table.blocks(WIDTH as f64 - widths[0] as f64, |column| widths[column] as f64 + 2.0) {
        for (line, name) in columns[0].iter().enumerate() {
            write!(out, "{name}{}", padding(0, line))?;
            block
                .clone()
                .try_for_each(|column| write!(out, "  {}{}", padding(column, line), columns[column][line]))?;
            writeln!(out)?;
        }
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
