//! `report.html` and `report.md`: the same content through two templates.

use std::collections::HashMap;
use std::fmt;

use askama::Template;

use super::figures::{DrawnPlot, PlotFolder};
use super::puzzle_table::PuzzleTable;
use crate::record::words::{duration, grouped};
use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;
use crate::report::error::ReportError;
use crate::report::plots;
use crate::report::plots::style::SeriesStyle;
use crate::report::prose::advice::{Advice, advice};
use crate::report::prose::headline::{self, Headline};
use crate::report::prose::remarks::Remark;
use crate::report::prose::tables::ReportTable;
use crate::report::prose::{caveats, changes, method};

const MOST_BARS: usize = 12;

pub struct PageContent<'a> {
    study: &'a Study,
    extent: String,
    alarm: Option<String>,
    warnings: Vec<String>,
    /// The verdict against the baseline.
    change: Option<String>,
    cards: Vec<GroupCard>,
    /// Of all puzzles, if the cards are of groups.
    overall: Option<Headline>,
    advice: Vec<Advice>,
    sections: Vec<PageSection>,
    method: Vec<String>,
    provenance: Vec<(&'static str, String)>,
    /// The address of each run's kept output.
    links: HashMap<usize, String>,
}

/// A group on the first screen.
struct GroupCard {
    headline: Headline,
    bars: Vec<TimeBar>,
}

struct TimeBar {
    entrant: usize,
    label: String,
    time: String,
    /// Of the longest bar.
    percent: String,
    /// Whether it cannot be told from the best.
    is_in_front: bool,
}

struct PageSection {
    anchor: String,
    heading: String,
    tables: Vec<ReportTable>,
    plots: Vec<DrawnPlot>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct HtmlPage<'a> {
    page: &'a PageContent<'a>,
    /// For each entrant.
    colours: Vec<String>,
    puzzles: PuzzleTable,
}

#[derive(Template)]
#[template(path = "report.md")]
struct MarkdownPage<'a> {
    page: &'a PageContent<'a>,
}

impl<'a> PageContent<'a> {
    /// Also writes the plots.
    pub fn new(
        study: &'a Study,
        baseline: Option<&BaselineComparison>,
        links: HashMap<usize, String>,
        folder: &mut PlotFolder,
    ) -> Result<Self, ReportError> {
        let mut sections = Vec::new();
        if let Some(baseline) = baseline {
            let (tables, plots) =
                (vec![changes::table(study, baseline)], folder.write(plots::of_baseline(study, baseline))?);
            sections.push(PageSection {
                anchor: "baseline".into(),
                heading: "Baseline".into(),
                tables,
                plots,
            });
        }
        for (index, standings) in study.sections().enumerate() {
            sections.push(PageSection {
                anchor: format!("group-{index}"),
                heading: if study.is_overall(standings) {
                    "All puzzles".into()
                } else {
                    format!("Group: {}", standings.name)
                },
                tables: ReportTable::all(study, standings),
                plots: folder.write(plots::of_group(study, standings))?,
            });
        }
        let mut warnings = caveats::warnings(&study.runs, baseline.map(|it| &it.before));
        let (shown, groups) = (study.shown_groups().len(), study.standings.len() - 1);
        if 0 < shown && shown < groups {
            warnings.push(format!(
                "This page shows the first {shown} of {} groups; groups.csv has all.",
                grouped(groups as u64)
            ));
        }
        let card =
            |standings| GroupCard { headline: Headline::new(study, standings), bars: bars(study, standings) };
        Ok(Self {
            study,
            extent: caveats::extent(&study.runs),
            alarm: headline::alarm(study),
            warnings,
            change: baseline.map(|baseline| changes::verdict(study, baseline)),
            cards: study.headlined().iter().map(card).collect(),
            overall: (shown > 0).then(|| Headline::new(study, study.overall())),
            advice: advice(study),
            sections,
            method: method::paragraphs(study),
            provenance: caveats::provenance(&study.runs),
            links,
        })
    }

    pub fn html(&self) -> String {
        let colours: Vec<String> =
            SeriesStyle::of_entrants(&self.study.runs).into_iter().map(SeriesStyle::css).collect();
        HtmlPage { page: self, puzzles: PuzzleTable::new(self.study, &self.links, &colours), colours }
            .to_string()
            + "\n"
    }

    pub fn markdown(&self) -> String {
        MarkdownPage { page: self }.to_string() + "\n"
    }

    fn link(&self, remark: &Remark) -> Option<&String> {
        self.links.get(&remark.run?)
    }
}

/// The quickest entrants, the quickest first.
fn bars(study: &Study, standings: &Standings) -> Vec<TimeBar> {
    let timed =
        standings.rated.iter().filter_map(|&entrant| Some((entrant, standings.scores[entrant].seconds()?)));
    let mut timed: Vec<(usize, f64)> = timed.collect();
    timed.sort_by(|a, b| a.1.total_cmp(&b.1));
    timed.truncate(MOST_BARS);
    let [_, .., (_, longest)] = timed[..] else { return Vec::new() };
    let front = standings.contest.as_ref().map(|contest| contest.front()).unwrap_or_default();
    let bar = |(entrant, seconds): (usize, f64)| TimeBar {
        entrant,
        label: study.runs.label(entrant),
        time: duration(seconds),
        percent: format!("{:.1}", 100.0 * seconds / longest),
        is_in_front: front.contains(&entrant),
    };
    timed.into_iter().map(bar).collect()
}

/// Keeps users' text from becoming markup or links. `askama.toml` applies it to every value in `report.md`.
#[derive(Clone, Copy)]
pub struct MarkdownText;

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
