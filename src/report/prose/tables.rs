//! A group's tables as people read them, whatever the medium.

use super::columns::{self, Better, COUNTS, EFFORT, NOT_APPLICABLE, PARALLEL, ScoreColumn};
use super::phrases::{interval, signed};
use super::remarks::{Remark, remarks};
use crate::record::RankBy;
use crate::record::words::{counted, grouped, printable};
use crate::report::analysis::score::Score;
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;
use crate::report::data::heuristics::HeuristicQuality;
use crate::report::data::runs::Runs;

pub const ABSENT: &str = "n/a";
pub const VIRTUAL_BEST: &str = "virtual best";
const SELF_REPORTED: &str = "*";
const MOST_DETAILS: usize = 12;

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
    /// The virtual best solver has none, nor has a heuristic.
    pub entrant: Option<usize>,
    /// The first names the entrant.
    pub cells: Vec<TableCell>,
    pub remarks: Vec<Remark>,
}

impl TableRow {
    pub fn new(runs: &Runs, entrant: Option<usize>) -> Self {
        let label = entrant.map_or(VIRTUAL_BEST.into(), |entrant| runs.label(entrant));
        Self { entrant, cells: vec![label.into()], remarks: Vec::new() }
    }

    fn score<'a>(&self, standings: &'a Standings) -> Option<&'a Score> {
        self.entrant.map_or(standings.virtual_best.as_ref(), |entrant| Some(&standings.scores[entrant]))
    }
}

pub struct ReportTable {
    pub heading: &'static str,
    pub titles: Vec<String>,
    pub rows: Vec<TableRow>,
    pub caption: String,
}

impl ReportTable {
    /// The summary, and then each other table that has something to show.
    pub fn all(study: &Study, standings: &Standings) -> Vec<Self> {
        let others = [
            Self::parallel(study, standings),
            Self::effort(study, standings),
            Self::details(study, standings),
        ];
        let others = others.into_iter().filter(|table| table.titles.len() > 1);
        std::iter::once(Self::summary(study, standings)).chain(others).collect()
    }

    pub fn summary(study: &Study, standings: &Standings) -> Self {
        use columns::{COST, CPU_TIME, EXPANDED, MEMORY, PAR_2, PROCESS_TIME, SPEED_UP, TIME, TOTAL};
        let means = [TIME, TOTAL, PROCESS_TIME, PAR_2, CPU_TIME, EXPANDED, MEMORY, COST, SPEED_UP];
        Self::counts(study, standings).with_means(study, standings, &means)
    }

    /// For a terminal. With several groups, it has a column for each.
    pub fn brief(study: &Study) -> Self {
        use columns::{COST, EXPANDED, MEMORY, PROCESS_TIME, SPEED_UP, TIME};
        let mut table = Self::counts(study, study.overall());
        if study.shown_groups().is_empty() {
            let speed_up = ScoreColumn { ratio: |_| None, ..SPEED_UP };
            return table.with_means(
                study,
                study.overall(),
                &[TIME, PROCESS_TIME, EXPANDED, MEMORY, COST, speed_up],
            );
        }
        let (column, figure) = match study.rank_by {
            RankBy::Time => (TIME, "time"),
            RankBy::Expanded => (EXPANDED, "expansions"),
            RankBy::Cost => (COST, "cost ratio"),
        };
        table.explain(&format!("Each group shows the geometric mean of the {figure}, over the puzzles that every row with a figure solved."));
        for group in study.shown_groups() {
            table.add(study, group, &ScoreColumn { dull: |_| None, ..column }, &group.name);
        }
        table
    }

    /// Time as the expansions times the cost of each.
    pub fn why(study: &Study, standings: &Standings) -> Option<Self> {
        let mut entrants: Vec<usize> =
            standings.rated.iter().copied().filter(|&it| standings.scores[it].expanded().is_some()).collect();
        entrants.sort_by_key(|&entrant| standings.scores[entrant].ranked().map(f64::to_bits));
        let mut table = Self::new("Why", study, entrants.into_iter().map(Some));
        table.explain("Time is the expansions times the time for each.");
        table.add_all(study, standings, &[columns::EXPANDED, columns::TIME_FOR_EACH]);
        table.add(study, standings, &columns::TIME, "= Time");
        (table.rows.len() > 1).then_some(table)
    }

    fn counts(study: &Study, standings: &Standings) -> Self {
        let entrants = (0..standings.scores.len()).map(Some);
        let mut table =
            Self::new("Summary", study, entrants.chain(standings.virtual_best.as_ref().map(|_| None)));
        for row in &mut table.rows {
            row.remarks = row.entrant.map(|entrant| remarks(study, standings, entrant)).unwrap_or_default();
        }
        table.explain(&format!("Counts are out of {}.", counted(standings.puzzles.len() as u64, "puzzle")));
        table.add_all(study, standings, &[COUNTS, &[NOT_APPLICABLE]].concat());
        table
    }

    fn with_means(mut self, study: &Study, standings: &Standings, columns: &[ScoreColumn]) -> Self {
        if !standings.common.is_empty() {
            let common = counted(standings.common.len() as u64, "puzzle");
            self.explain(&format!(
                "Means are geometric, over the {common} that every row with a time solved."
            ));
        }
        self.add_all(study, standings, columns);
        if standings.scores.iter().any(|score| score.speed_up.is_some()) {
            self.explain(&format!("Speed-up is over {}.", study.runs.label(standings.reference)));
        }
        self
    }

    fn parallel(study: &Study, standings: &Standings) -> Self {
        let entrants = standings.rated.iter().filter(|&&entrant| study.runs.entrants[entrant].threads > 1);
        let mut table = Self::new("What threads gave", study, entrants.copied().map(Some));
        table.add_all(study, standings, PARALLEL);
        if let Some(best) = standings.best_sequential {
            table.explain(&format!(
                "Absolute speed-up is over {}, the leader on one thread.",
                study.runs.label(best)
            ));
        }
        table
    }

    fn effort(study: &Study, standings: &Standings) -> Self {
        let has_figure =
            |&entrant: &usize| EFFORT.iter().any(|it| (it.value)(&standings.scores[entrant]).is_some());
        let mut table =
            Self::new("Search effort", study, (0..standings.scores.len()).filter(has_figure).map(Some));
        table.explain("Means are over the puzzles that each solved.");
        table.add_all(study, standings, EFFORT);
        table
    }

    fn details(study: &Study, standings: &Standings) -> Self {
        let effort = |entrant: usize| &standings.scores[entrant].effort;
        let entrants: Vec<usize> =
            (0..standings.scores.len()).filter(|&it| !effort(it).details.is_empty()).collect();
        let mut table = Self::new("What external solvers report", study, entrants.iter().copied().map(Some));
        table.explain(
            "Each is the arithmetic mean over the puzzles that the solver solved. Nothing checks them.",
        );
        for quantity in
            study.runs.external_details().into_iter().take(MOST_DETAILS).filter(|_| !entrants.is_empty())
        {
            let name = study.runs.quantity_names.name(quantity);
            table.titles.push(printable(name.trim_start_matches("details.")).into_owned());
            for (row, &entrant) in table.rows.iter_mut().zip(&entrants) {
                row.cells.push(effort(entrant).detail(quantity).map_or(ABSENT.into(), signed).into());
            }
        }
        table
    }

    /// Of the records of `analyze --heuristic`, if there are any.
    pub fn heuristics(runs: &Runs) -> Option<Self> {
        let row = |quality: &HeuristicQuality| {
            let counts = [quality.puzzles, quality.overestimates, quality.inconsistent_edges];
            let [puzzles, overestimates, edges] = counts.map(grouped);
            let ratio = quality.mean_ratio().map_or(ABSENT.into(), signed);
            let faults = [
                quality.overestimate.as_ref().map(|it| {
                    format!("gives h = {} where h* = {}, on {}", it.estimate, it.distance, it.board)
                }),
                quality.inconsistent_edge.as_ref().map(|it| {
                    format!(
                        "goes from h = {} to {} over the move {}, on {}",
                        it.estimates[0], it.estimates[1], it.slide, it.board
                    )
                }),
            ];
            let remark =
                |text: String| Remark { text: printable(&text).into_owned(), is_warning: true, run: None };
            TableRow {
                entrant: None,
                cells: [printable(&quality.name).into_owned(), puzzles, ratio, overestimates, edges]
                    .map(Into::into)
                    .into(),
                remarks: faults.into_iter().flatten().map(remark).collect(),
            }
        };
        (!runs.heuristics.is_empty()).then(|| Self {
            heading: "Against the true distances",
            titles: ["Heuristic", "Puzzles", "Mean h / h*", "Overestimates", "Inconsistent edges"]
                .map(Into::into)
                .into(),
            rows: runs.heuristics.iter().map(row).collect(),
            caption:
                "Each state of each puzzle's cluster counts once. The mean leaves out states where h* is 0."
                    .into(),
        })
    }

    pub fn has_remarks(&self) -> bool {
        self.rows.iter().any(|row| !row.remarks.is_empty())
    }

    fn new(heading: &'static str, study: &Study, entrants: impl Iterator<Item = Option<usize>>) -> Self {
        let rows = entrants.map(|entrant| TableRow::new(&study.runs, entrant)).collect();
        Self { heading, titles: vec!["Strategy".into()], rows, caption: String::new() }
    }

    fn add_all(&mut self, study: &Study, standings: &Standings, columns: &[ScoreColumn]) {
        columns.iter().for_each(|column| self.add(study, standings, column, column.title));
    }

    /// Adds the column, and the interval of its ratio, if it tells something.
    fn add(&mut self, study: &Study, standings: &Standings, column: &ScoreColumn, title: &str) {
        let scores: Vec<Option<&Score>> = self.rows.iter().map(|row| row.score(standings)).collect();
        let values: Vec<Option<f64>> = scores.iter().map(|score| score.and_then(column.value)).collect();
        if values
            .iter()
            .zip(&scores)
            .all(|(value, score)| value.is_none() || *value == score.and_then(column.dull))
        {
            return;
        }
        let known = values.iter().zip(&self.rows).filter_map(|(value, row)| row.entrant.and(*value));
        let ends = [known.clone().fold(f64::INFINITY, f64::min), known.fold(0.0, f64::max)].map(column.show);
        let best = (column.better != Better::Neither && ends[0] != ends[1])
            .then(|| &ends[usize::from(column.better == Better::More)]);
        self.titles.push(title.to_owned());
        let mut is_marked = false;
        for (row, value) in self.rows.iter_mut().zip(values) {
            let mut text = value.map_or(ABSENT.to_owned(), column.show);
            let is_best = row.entrant.is_some() && Some(&text) == best;
            let is_self_reported = row.entrant.is_some_and(|it| study.runs.entrants[it].is_self_reported);
            if is_self_reported && column.may_be_self_reported && value.is_some() {
                text += SELF_REPORTED;
                is_marked = true;
            }
            row.cells.push(TableCell { text, is_best });
        }
        self.explain(column.note);
        if is_marked {
            self.explain(&format!("{SELF_REPORTED} marks what is self-reported."));
        }

        let intervals: Vec<Option<String>> =
            scores.iter().map(|it| it.and_then(column.ratio).and_then(interval)).collect();
        if intervals.iter().any(Option::is_some) {
            self.titles.push("95% interval".into());
            for (row, text) in self.rows.iter_mut().zip(intervals) {
                row.cells.push(text.unwrap_or(ABSENT.into()).into());
            }
        }
    }

    /// Adds a sentence to the caption, once.
    fn explain(&mut self, sentence: &str) {
        if !self.caption.contains(sentence) {
            self.caption = format!("{} {sentence}", self.caption).trim_start().to_owned();
        }
    }
}
