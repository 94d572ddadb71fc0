//! The report in plain text: each group's tables and findings, and then those of all puzzles.

use std::fmt::{Formatter, Result};

use unicode_width::UnicodeWidthStr;

use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::study::Study;
use crate::report::prose::changes;
use crate::report::prose::headline::Headline;
use crate::report::prose::tables::ReportTable;

const MOST_WRONG_ANSWERS: usize = 10;

pub fn write(study: &Study, baseline: Option<&BaselineComparison>, out: &mut Formatter<'_>) -> Result {
    if study.wrong.count > 0 {
        writeln!(out, "WRONG ANSWERS: {}", study.wrong.count)?;
        study.wrong.listed.iter().take(MOST_WRONG_ANSWERS).try_for_each(|line| writeln!(out, "  {line}"))?;
        writeln!(out)?;
    }
    let summary = ReportTable::summary(study, study.overall());
    write_table(&summary, out)?;
    for row in &summary.rows {
        let mut notes = row.remarks.iter().filter(|remark| !remark.is_warning);
        notes.try_for_each(|note| writeln!(out, "  {} {}", study.runs.label(row.entrant), note.text))?;
    }
    for standings in study.sections() {
        let headline = Headline::new(study, standings);
        writeln!(out)?;
        if !study.shown_groups().is_empty() {
            writeln!(out, "{} ({})", headline.group, headline.scope)?;
        }
        let explanations = headline.explanations.into_iter().map(|(_, text)| text);
        let explanations =
            explanations.filter(|_| study.shown_groups().is_empty() || !study.is_overall(standings));
        let lines =
            [headline.verdict, headline.grounds].into_iter().chain(headline.threads).chain(explanations);
        lines.filter(|line| !line.is_empty()).try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    if let Some(baseline) = baseline {
        writeln!(out)?;
        write_table(&changes::table(study, baseline), out)?;
        writeln!(out, "\n{}", changes::verdict(study, baseline))?;
    }
    Ok(())
}

fn write_table(table: &ReportTable, out: &mut Formatter<'_>) -> Result {
    let body = table.rows.iter().map(|row| row.cells.iter().map(|cell| cell.text.as_str()).collect());
    let lines: Vec<Vec<&str>> = std::iter::once(table.titles.clone()).chain(body).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table.titles.len()).map(width).collect();
    for line in &lines {
        for (column, text) in line.iter().enumerate() {
            let gap = " ".repeat(widths[column] - text.width());
            if column == 0 { write!(out, "{text}{gap}") } else { write!(out, "  {gap}{text}") }?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{}", table.caption)
}
