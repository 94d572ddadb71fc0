//! A group's tables as people read them, whatever the medium.

use super::columns::{BESIDE_TIME, BOUNDS, Better, EFFORT, NOT_APPLICABLE, PARALLEL, SUMMARY, ScoreColumn};
use super::phrases::{interval, whole};
use super::remarks::{Remark, remarks};
use crate::record::words::counted;
use crate::report::analysis::effort::FEWEST_STATES_WEIGHED;
use crate::report::analysis::paired::Ratio;
use crate::report::analysis::standings::{Score, Standings};
use crate::report::analysis::study::Study;
use crate::report::data::runs::Runs;

pub const ABSENT: &str = "n/a";
const SELF_REPORTED: &str = "*";

pub struct TableCell {
    pub text: String,
    pub is_best: bool,
}

impl From<String> for TableCell {
    fn from(text: String) -> Self {
        Self { text, is_best: false }
    }
}

pub struct TableRow {
    pub entrant: usize,
    /// The first names the strategy.
    pub cells: Vec<TableCell>,
    pub remarks: Vec<Remark>,
}

impl TableRow {
    pub fn new(runs: &Runs, entrant: usize) -> Self {
        let competitor = &runs.entrants[entrant];
        let threads = if competitor.is_external { ABSENT.into() } else { competitor.threads.to_string() };
        Self { entrant, cells: vec![competitor.strategy.clone().into(), threads.into()], remarks: Vec::new() }
    }
}

pub struct ReportTable {
    pub heading: &'static str,
    pub titles: Vec<&'static str>,
    pub rows: Vec<TableRow>,
    pub caption: String,
}

impl ReportTable {
    /// The summary, and then each other table that has something to show.
    pub fn all(study: &Study, standings: &Standings) -> Vec<Self> {
        let others = [
            Self::parallel(study, standings),
            Self::effort(study, standings),
            Self::bounds(study, standings),
        ];
        let others = others.into_iter().filter(|table| !table.rows.is_empty());
        std::iter::once(Self::summary(study, standings)).chain(others).collect()
    }

    pub fn summary(study: &Study, standings: &Standings) -> Self {
        let (counts, means) = SUMMARY.split_at(SUMMARY.iter().take_while(|it| it.title != "Time").count());
        let columns = [counts, &[NOT_APPLICABLE], &means[..1], BESIDE_TIME, &means[1..]].concat();
        let mut table = Self::new("Summary", study, standings, &columns, |_| true);
        table.add_intervals(table.titles.len(), standings, |score| score.speed_up);
        for row in &mut table.rows {
            row.remarks = remarks(study, standings, row.entrant);
        }
        let aside =
            if standings.rated.len() == table.rows.len() { "" } else { " (rows without a time aside)" };
        let common = counted(standings.common.len() as u64, "puzzle");
        table.caption.insert_str(
            0,
            &format!("Counts are out of {}.", counted(standings.puzzles.len() as u64, "puzzle")),
        );
        table.explain("Time", &format!("Time is the search's. It and the like are geometric means over the {common} that all solved{aside}; Total is the sum of those times."));
        table.explain(
            "PAR-2",
            "PAR-2 is the mean time over all puzzles, with twice the time limit for an unsolved one.",
        );
        table.explain("Process time", "Process time is an external solver's whole run, start-up included.");
        table.explain("Speed-up", &format!("Speed-up is over {}.", study.runs.label(standings.reference)));
        table.mark_self_reported(study, &["Time", "PAR-2", "Total", "Expanded", "Speed-up"]);
        table
    }

    pub fn parallel(study: &Study, standings: &Standings) -> Self {
        let is_parallel = |entrant: usize| study.runs.entrants[entrant].threads > 1;
        let mut table = Self::new("What threads gave", study, standings, PARALLEL, is_parallel);
        table.add_intervals(3, standings, |score| Some(score.scaling.as_ref()?.self_speedup));
        table.explain("Self speed-up", "Self speed-up is over the same strategy on one thread, on the puzzles that both solved. Efficiency is that for each thread.");
        table.explain("Search overhead", "Search overhead is the states expanded in excess.");
        if let Some(best) = standings.best_sequential {
            let best = study.runs.label(best);
            table.explain(
                "Absolute speed-up",
                &format!("Absolute speed-up is over {best}, the best on one thread."),
            );
        }
        table
    }

    fn effort(study: &Study, standings: &Standings) -> Self {
        let mut table = Self::new("Search effort", study, standings, EFFORT, |_| true);
        table.caption += "Means over the puzzles that each solved.";
        let fewest = whole(FEWEST_STATES_WEIGHED);
        table.explain(
            "Bytes a state",
            &format!("Bytes a state is the whole process's, on its fullest run of {fewest} states or more."),
        );
        table.explain("Estimate / optimum", "Estimate is the heuristic's value at the start: 1 is perfect.");
        table.explain("Expanded below the optimum", "Expansions below the optimum do not depend on how ties are broken; they are over the puzzles that all solved.");
        table.explain("Sent", "Sent is the share of generated states that went to another owner.");
        table.mark_self_reported(study, &["States a second", "Bytes a state"]);
        table
    }

    fn bounds(study: &Study, standings: &Standings) -> Self {
        // The layers are the same on any number of threads, so one row a strategy is enough.
        let is_widest = |entrant: usize| study.runs.strategies().any(|counts| counts.end == entrant + 1);
        let mut table = Self::new("What more cores could give", study, standings, BOUNDS, is_widest);
        table.caption += "These are bounds from the layer sizes, not measurements. Work is the states in all layers. \
            Span is what endless cores would leave: 1 for each layer that is shared out, and every state of the others.";
        table
    }

    pub fn has_remarks(&self) -> bool {
        self.rows.iter().any(|row| !row.remarks.is_empty())
    }

    /// A row for each entrant that passes `has_row` and has a figure, and each column that tells something.
    fn new(
        heading: &'static str,
        study: &Study,
        standings: &Standings,
        columns: &[ScoreColumn],
        has_row: impl Fn(usize) -> bool,
    ) -> Self {
        let scores = &standings.scores;
        let has_figure =
            |entrant: usize| columns.iter().any(|column| (column.value)(&scores[entrant]).is_some());
        let entrants = (0..scores.len()).filter(|&entrant| has_figure(entrant) && has_row(entrant));
        let mut rows: Vec<TableRow> = entrants.map(|entrant| TableRow::new(&study.runs, entrant)).collect();
        let mut titles = vec!["Strategy", "Threads"];
        for column in columns {
            let values: Vec<Option<f64>> =
                rows.iter().map(|row| (column.value)(&scores[row.entrant])).collect();
            let is_dull = |(value, row): (&Option<f64>, &TableRow)| {
                value.is_none() || *value == (column.dull)(&scores[row.entrant])
            };
            if values.iter().zip(&rows).all(is_dull) {
                continue;
            }
            let known = values.iter().flatten().copied();
            let ends =
                [known.clone().fold(f64::INFINITY, f64::min), known.fold(0.0, f64::max)].map(column.show);
            let best = (column.better != Better::Neither && ends[0] != ends[1])
                .then(|| &ends[usize::from(column.better == Better::More)]);
            titles.push(column.title);
            for (row, value) in rows.iter_mut().zip(values) {
                let text = value.map_or(ABSENT.to_owned(), column.show);
                row.cells.push(TableCell { is_best: Some(&text) == best, text });
            }
        }
        Self { heading, titles, rows, caption: String::new() }
    }

    fn add_intervals(&mut self, place: usize, standings: &Standings, ratio: fn(&Score) -> Option<Ratio>) {
        let ratio = |row: &TableRow| ratio(&standings.scores[row.entrant]);
        if self.rows.iter().any(|row| ratio(row).is_some_and(|it| it.interval.is_some())) {
            self.titles.insert(place, "95% interval");
            for row in &mut self.rows {
                let otherwise = if ratio(row) == Some(Ratio::ONE) { "reference" } else { ABSENT };
                let text = ratio(row).and_then(interval).unwrap_or(otherwise.into());
                row.cells.insert(place, text.into());
            }
        }
    }

    /// Adds to the caption, if the table has that column.
    fn explain(&mut self, title: &str, sentence: &str) {
        if self.titles.contains(&title) {
            self.caption = format!("{} {sentence}", self.caption).trim_start().to_owned();
        }
    }

    fn mark_self_reported(&mut self, study: &Study, titles: &[&str]) {
        let rows = self.rows.iter_mut().filter(|row| study.runs.entrants[row.entrant].is_self_reported);
        let cells = rows.flat_map(|row| row.cells.iter_mut().zip(&self.titles));
        let mut is_marked = false;
        for (cell, _) in cells.filter(|(cell, title)| titles.contains(title) && cell.text != ABSENT) {
            cell.text += SELF_REPORTED;
            is_marked = true;
        }
        if is_marked {
            self.caption += &format!(" {SELF_REPORTED} marks what is self-reported.");
        }
    }
}
