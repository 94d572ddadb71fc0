//! `summary.tex`: ASCII, with no package needed, and no wider than a plain article's text.

use std::ops::Range;

use crate::report::analysis::{Standings, Study};
use crate::report::prose::table::{TableCell, TableRow};
use crate::report::prose::tables::GroupTables;

/// In points.
const TEXT_WIDTH: f64 = 345.0;
const WIDEST_NAMES: f64 = 120.0;
const COLUMN_GAP: f64 = 6.0;
/// A bold digit at `\footnotesize`.
const LETTER_WIDTH: f64 = 4.9;
/// The lines that fit on a page under a caption.
const MOST_LINES: usize = 42;

const OPENING: &str = r"% Compile this file as it is, or \input it. It uses booktabs if that is loaded.
\ifdefined\section\def\redcarend{}\else
  \documentclass{article}\def\redcarend{\end{document}}\begin{document}
\fi
";

pub fn document(study: &Study) -> String {
    let tables: String = study.sections().map(|standings| floats(study, standings)).collect();
    format!("{OPENING}{tables}\\redcarend\n")
}

/// Columns that do not fit across go into a further block below, and rows that do not fit into a further float.
fn floats(study: &Study, standings: &Standings) -> String {
    let table = GroupTables { study, standings }.summary();
    let width = |text: &str| LETTER_WIDTH * escaped_length(text) as f64;
    let column_width = |column| table.column(column).map(width).fold(0.0, f64::max);
    let names = column_width(0).min(WIDEST_NAMES);
    let blocks = table.blocks(TEXT_WIDTH - names, |column| column_width(column) + COLUMN_GAP);

    let group =
        if study.is_overall(standings) { "All puzzles".into() } else { format!("Group {}", standings.name) };
    let alarm = if study.wrong.count > 0 { " Some answers were wrong." } else { "" };
    let caption = escaped(&format!("{group}.{alarm} {}", table.caption));
    let lines_in_a_row = (column_width(0) / names).ceil() as usize;
    let rows_in_a_float = (MOST_LINES / blocks.len().max(1)).saturating_sub(2) / lines_in_a_row;
    let float = |rows: &[TableRow]| {
        let blocks: Vec<String> =
            blocks.iter().map(|columns| tabular(&table.titles, rows, names, columns.clone())).collect();
        format!(
            "\\begin{{table*}}\n  \\centering\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n  \
             \\providecommand{{\\toprule}}{{\\hline}}\\providecommand{{\\midrule}}{{\\hline}}\\providecommand{{\\bottomrule}}{{\\hline}}\n  \
             \\caption{{{caption}}}\n{}\\end{{table*}}\n",
            blocks.join("  \\par\\medskip\n")
        )
    };
    table.rows.chunks(rows_in_a_float.max(1)).map(float).collect()
}

fn tabular(titles: &[String], rows: &[TableRow], names_width: f64, columns: Range<usize>) -> String {
    let line = |name: String, figures: Vec<String>| {
        format!("    \\raggedright {name} & {} \\\\\n", figures.join(" & "))
    };
    let figure = |cell: &TableCell| match cell.is_best {
        true => format!("\\textbf{{{}}}", escaped(&cell.text)),
        false => escaped(&cell.text),
    };
    let row = |row: &TableRow| {
        line(escaped(&row.cells[0].text), row.cells[columns.clone()].iter().map(figure).collect())
    };
    format!(
        "  \\begin{{tabular}}{{@{{}}p{{{names_width:.0}pt}}{}@{{}}}}\n    \\toprule\n{}    \\midrule\n{}    \\bottomrule\n  \\end{{tabular}}\n",
        "r".repeat(columns.len()),
        line(escaped(&titles[0]), titles[columns.clone()].iter().map(|title| escaped(title)).collect()),
        rows.iter().map(row).collect::<String>(),
    )
}

/// In letters of average width, with capitals as more.
fn escaped_length(text: &str) -> usize {
    let halves = |letter: char| match letter {
        'A'..='Z' | 'm' | 'w' | '%' | '=' => 3,
        ' ' | ',' | '.' | '-' | 'i' | 'l' => 1,
        '\0'..='~' | 'µ' => 2,
        _ => 16,
    };
    text.chars().map(halves).sum::<usize>().div_ceil(2)
}

/// A long word may break after every few letters, so that no name runs into the margin.
fn escaped(text: &str) -> String {
    let (mut latex, mut unbroken) = (String::new(), 0);
    for letter in text.chars() {
        latex += &match letter {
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
            ' '..='~' => letter.into(),
            _ => format!("U+{:04X}", u32::from(letter)),
        };
        unbroken = if letter == ' ' { 0 } else { unbroken + if letter.is_ascii() { 1 } else { 6 } };
        if unbroken >= 14 || letter == ':' {
            latex += "\\allowbreak{}";
            unbroken = 0;
        }
    }
    latex
}
