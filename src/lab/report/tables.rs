//! The summary as plain text, CSV and LaTeX.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::columns::{MEASURES, SummaryTable, TableCell};
use super::headline;
use super::study::Study;
use crate::lab::record::words::inert;

const TERMINAL_FINDINGS: usize = 10;

pub(super) fn plain(report: &Study, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    if report.has_wrong_answers() {
        writeln!(out, "WRONG ANSWERS: {}", report.wrong.count)?;
        report.wrong.listed.iter().take(TERMINAL_FINDINGS).try_for_each(|line| writeln!(out, "  {line}"))?;
        writeln!(out)?;
    }
    let table = SummaryTable::new(report);
    let body = table.rows.iter().map(|row| row.iter().map(|entry| entry.text.as_str()).collect());
    let lines: Vec<Vec<&str>> = std::iter::once(table.titles.clone()).chain(body).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    for line in &lines {
        for (column, text) in line.iter().enumerate() {
            let gap = " ".repeat(width(column) - text.width());
            if column == 0 { write!(out, "{text}{gap}") } else { write!(out, "  {gap}{text}") }?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{}\n", table.caption)?;
    headline::sentences(report).iter().try_for_each(|sentence| writeln!(out, "{sentence}"))
}

/// A row for each entrant, in seconds and bytes. A figure that does not apply is empty.
pub(super) fn csv(report: &Study) -> String {
    let Study { runs, summary, .. } = report;
    let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
    let keys = ["strategy", "threads", "puzzles", "common_puzzles"]
        .into_iter()
        .chain(MEASURES.iter().map(|it| it.key));
    let mut rows =
        vec![keys.chain(["speedup_low", "speedup_high", "reference"]).map(str::to_owned).collect()];
    for (entrant, score) in runs.entrants.iter().zip(&summary.scores) {
        let mut row = vec![inert(&entrant.strategy).into_owned()];
        row.extend([entrant.threads, runs.puzzles.len(), summary.common].map(|count| count.to_string()));
        row.extend(MEASURES.iter().map(|measure| number((measure.value)(score))));
        let (low, high) = score.speed_up.and_then(|ratio| ratio.interval).unzip();
        row.extend([
            number(low),
            number(high),
            inert(&runs.entrants[summary.reference].label()).into_owned(),
        ]);
        rows.push(row);
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter()
        .try_for_each(|row: &Vec<String>| writer.write_record(row))
        .expect("the rows are equally long");
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written")).into_owned()
}

pub(super) fn latex(report: &Study) -> String {
    let table = SummaryTable::new(report);
    let line = |cells: Vec<String>| format!("    {} \\\\\n", cells.join(" & "));
    let cell = |entry: &TableCell| match entry.is_best {
        true => format!("\\textbf{{{}}}", latex_text(&entry.text)),
        false => latex_text(&entry.text),
    };
    let alarm = headline::alarm(report).map(|_| "Some answers were wrong. ").unwrap_or_default();
    format!(
        "% Needs \\usepackage{{booktabs}}.\n\\begin{{table*}}\n  \\centering\\footnotesize\n  \
         \\setlength{{\\tabcolsep}}{{4pt}}\n  \\caption{{{alarm}{}}}\n  \\begin{{tabular}}{{l{}}}\n    \
         \\toprule\n{}    \\midrule\n{}    \\bottomrule\n  \\end{{tabular}}\n\\end{{table*}}\n",
        latex_text(&table.caption),
        "r".repeat(table.titles.len() - 1),
        line(table.titles.iter().map(|title| latex_text(title)).collect()),
        table.rows.iter().map(|row| line(row.iter().map(cell).collect())).collect::<String>(),
    )
}

fn latex_text(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        // At the start of a row, the `\\` before would take these for its own arguments.
        '[' | ']' | '*' => format!("{{{letter}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        'µ' => "$\\mu$".into(),
        _ => letter.into(),
    };
    text.chars().map(escaped).collect()
}
