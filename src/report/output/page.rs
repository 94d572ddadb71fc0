//! `report.html` and `report.md`: the same content through two templates.

use std::fmt;

use askama::Template;

use super::links::OutputLinks;
use super::puzzle_table::PuzzleTable;
use crate::record::words::grouped;
use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::{Standings, Study};
use crate::report::plots::style::SeriesStyle;
use crate::report::plots::{self, Picture, Plot};
use crate::report::prose::headline::{self, Headline};
use crate::report::prose::remarks::Remark;
use crate::report::prose::table::{ReportTable, TableRow};
use crate::report::prose::tables::{self, GroupTables};
use crate::report::prose::{changes, method, provenance, warnings};

pub struct PageContent<'a> {
    study: &'a Study,
    extent: String,
    alarm: Option<String>,
    warnings: Vec<String>,
    /// Against the baseline.
    changes: Vec<String>,
    cards: Vec<GroupCard>,
    sections: Vec<PageSection>,
    method: Vec<String>,
    provenance: Vec<(&'static str, String)>,
    links: OutputLinks,
    /// For each entrant.
    colours: Vec<String>,
}

/// What a reader sees first of a group.
struct GroupCard {
    ranking: Option<Picture>,
    headline: Headline,
    time_breakdown: Option<ReportTable>,
}

struct PageSection {
    anchor: String,
    heading: String,
    /// Unless it is on the first screen.
    card: Option<GroupCard>,
    tables: Vec<ReportTable>,
    plots: Vec<Plot>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct HtmlPage<'a> {
    page: &'a PageContent<'a>,
    puzzles: PuzzleTable,
}

#[derive(Template)]
#[template(path = "report.md")]
struct MarkdownPage<'a> {
    page: &'a PageContent<'a>,
}

impl GroupCard {
    fn new(study: &Study, standings: &Standings) -> Self {
        Self {
            ranking: plots::ranking(study, standings),
            headline: Headline::new(study, standings),
            time_breakdown: GroupTables { study, standings }.time_breakdown(),
        }
    }
}

impl<'a> PageContent<'a> {
    pub fn new(study: &'a Study, baseline: Option<&BaselineComparison>, links: OutputLinks) -> Self {
        // A study of heuristics alone has no contest to lead with.
        let headlined = if study.is_of_heuristics_alone() { &[] } else { study.headlined() };
        let cards = headlined.iter().map(|standings| GroupCard::new(study, standings)).collect();
        let (shown, groups) = (study.shown_groups().len(), study.standings.len() - 1);
        let mut sections = Vec::from_iter(baseline.map(|baseline| PageSection {
            anchor: "baseline".into(),
            heading: "Baseline".into(),
            card: None,
            tables: vec![changes::table(study, baseline)],
            plots: Vec::from_iter(plots::of_baseline(study, baseline)),
        }));
        sections.extend(tables::heuristics(&study.runs).map(|table| PageSection {
            anchor: "heuristics".into(),
            heading: "Heuristics".into(),
            card: None,
            tables: vec![table],
            plots: Vec::from_iter(plots::of_heuristics(study)),
        }));
        for (index, standings) in study.sections().enumerate() {
            let is_overall = study.is_overall(standings);
            sections.push(PageSection {
                anchor: format!("group-{index}"),
                heading: if is_overall { "All puzzles".into() } else { format!("Group: {}", standings.name) },
                card: (is_overall && shown > 0).then(|| GroupCard::new(study, standings)),
                tables: GroupTables { study, standings }.all(),
                plots: plots::of_group(study, standings),
            });
        }
        let mut warnings = warnings::warnings(&study.runs, baseline.map(|it| &it.before));
        if 0 < shown && shown < groups {
            let groups = grouped(groups as u64);
            warnings
                .push(format!("This page shows the first {shown} of {groups} groups; groups.csv has all."));
        }
        Self {
            study,
            extent: provenance::extent(&study.runs),
            alarm: headline::alarm(study),
            warnings,
            changes: baseline.map(|baseline| changes::findings(study, baseline)).unwrap_or_default(),
            cards,
            sections,
            method: method::paragraphs(study),
            provenance: provenance::facts(&study.runs),
            links,
            colours: SeriesStyle::of_entrants(&study.runs).into_iter().map(SeriesStyle::css).collect(),
        }
    }

    /// In the order of the page.
    pub fn pictures(&mut self) -> Vec<&mut Picture> {
        let mut pictures: Vec<_> = self.cards.iter_mut().flat_map(|card| &mut card.ranking).collect();
        for PageSection { card, plots, .. } in &mut self.sections {
            pictures.extend(card.iter_mut().flat_map(|card| &mut card.ranking));
            pictures.extend(plots.iter_mut().flat_map(|plot| &mut plot.pictures));
        }
        pictures
    }

    pub fn html(&self) -> String {
        HtmlPage { page: self, puzzles: PuzzleTable::new(self.study, &self.links, &self.colours) }.to_string()
            + "\n"
    }

    pub fn markdown(&self) -> String {
        MarkdownPage { page: self }.to_string() + "\n"
    }

    fn link(&self, remark: &Remark) -> Option<&String> {
        self.links.of(remark.run.as_ref()?)
    }

    fn colour(&self, row: &TableRow) -> &str {
        row.entrant.map_or("currentColor", |entrant| &self.colours[entrant])
    }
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
