//! Which tables a report has, and what each shows.

use super::columns::{
    Better, COST, COUNTS, CPU_TIME, EFFORT, EXPANDED, MEMORY, NOT_APPLICABLE, PAR_2, PARALLEL, PROCESS_TIME,
    SPEEDUP, ScoreColumn, TIME, TIME_FOR_EACH, TOTAL,
};
use super::phrases::{interval, signed};
use super::remarks::{Remark, remarks};
use super::table::{ReportTable, TableCell};
use crate::record::RankBy;
use crate::record::words::{counted, grouped, printable};
use crate::report::analysis::{Score, Standings, Study};
use crate::report::data::Runs;
use crate::report::data::heuristics::HeuristicQuality;

const SELF_REPORTED: &str = "*";
const MOST_DETAILS: usize = 12;

/// For a terminal. With several groups, it has a column for each.
pub fn brief(study: &Study) -> ReportTable {
    let overall = GroupTables { study, standings: study.overall() };
    if study.shown_groups().is_empty() {
        let speedup = ScoreColumn { ratio: |_| None, ..SPEEDUP };
        return overall.counts_and_means(&[TIME, PROCESS_TIME, EXPANDED, MEMORY, COST, speedup]);
    }
    let (column, figure) = match study.rank_by {
        RankBy::Time => (TIME, "time"),
        RankBy::Expanded => (EXPANDED, "expansions"),
        RankBy::Cost => (ScoreColumn { hidden_if_all: |_| None, ..COST }, "cost ratio"),
    };
    let mut table = overall.counts();
    table.explain(&format!(
        "Each group shows the geometric mean of the {figure}, over the puzzles that every row with a figure solved."
    ));
    for standings in study.shown_groups() {
        GroupTables { study, standings }.add(&mut table, &column, &standings.name);
    }
    table
}

/// Makes the tables of one group.
pub struct GroupTables<'a> {
    pub study: &'a Study,
    pub standings: &'a Standings,
}

impl GroupTables<'_> {
    /// The summary, and then each other table that has something to show.
    pub fn all(&self) -> Vec<ReportTable> {
        let others = [self.parallel(), self.effort(), self.details()];
        let others = others.into_iter().filter(|table| table.titles.len() > 1);
        std::iter::once(self.summary()).chain(others).collect()
    }

    pub fn summary(&self) -> ReportTable {
        self.counts_and_means(&[TIME, TOTAL, PROCESS_TIME, PAR_2, CPU_TIME, EXPANDED, MEMORY, COST, SPEEDUP])
    }

    /// Time as the expansions times the cost of each.
    pub fn time_breakdown(&self) -> Option<ReportTable> {
        let mut table = self.rows("Why", |_, score| score.means.expanded.is_some());
        table.rows.sort_by_key(|row| self.score(row.entrant)?.means.ranked.map(f64::to_bits));
        table.explain("Time is the expansions times the time for each.");
        self.add_all(&mut table, &[EXPANDED, TIME_FOR_EACH, ScoreColumn { title: "= Time", ..TIME }]);
        (table.rows.len() > 1).then_some(table)
    }

    fn counts(&self) -> ReportTable {
        let Self { study, standings } = self;
        let entrants =
            (0..standings.scores.len()).map(Some).chain(standings.virtual_best.as_ref().map(|_| None));
        let mut table = ReportTable::of_entrants("Summary", &study.runs, entrants);
        for row in &mut table.rows {
            row.remarks = row.entrant.map(|entrant| remarks(study, standings, entrant)).unwrap_or_default();
        }
        table.explain(&format!("Counts are out of {}.", counted(standings.puzzles.len() as u64, "puzzle")));
        self.add_all(&mut table, &[COUNTS, &[NOT_APPLICABLE]].concat());
        table
    }

    fn counts_and_means(&self, means: &[ScoreColumn]) -> ReportTable {
        let (Standings { common, scores, reference, .. }, mut table) = (self.standings, self.counts());
        if !common.is_empty() {
            let common = counted(common.len() as u64, "puzzle");
            table.explain(&format!(
                "Means are geometric, over the {common} that every row with a time solved."
            ));
        }
        self.add_all(&mut table, means);
        if scores.iter().any(|score| score.speedup.is_some()) {
            table.explain(&format!("Speed-up is over {}.", self.study.runs.label(*reference)));
        }
        table
    }

    fn parallel(&self) -> ReportTable {
        let (runs, rated) = (&self.study.runs, &self.standings.rated);
        let is_parallel = |entrant, _: &Score| rated.contains(&entrant) && runs.entrants[entrant].threads > 1;
        let mut table = self.rows("What threads gave", is_parallel);
        self.add_all(&mut table, PARALLEL);
        if let Some(best) = self.standings.best_sequential.map(|best| runs.label(best)) {
            table.explain(&format!("Absolute speed-up is over {best}, the leader on one thread."));
        }
        table
    }

    fn effort(&self) -> ReportTable {
        let has_figure = |_, score: &Score| EFFORT.iter().any(|column| (column.value)(score).is_some());
        let mut table = self.rows("Search effort", has_figure);
        table.explain("Means are over the puzzles that each solved.");
        self.add_all(&mut table, EFFORT);
        table
    }

    fn details(&self) -> ReportTable {
        let runs = &self.study.runs;
        let mut table =
            self.rows("What external solvers report", |_, score| !score.effort.details.is_empty());
        table.explain(
            "Each is the arithmetic mean over the puzzles that the solver solved. Nothing checks them.",
        );
        let entrants = table.entrants();
        for quantity in
            runs.external_details().into_iter().take(MOST_DETAILS).filter(|_| !entrants.is_empty())
        {
            let title = printable(runs.quantity_names.name(quantity).trim_start_matches("details."));
            let cell = |&entrant: &Option<usize>| self.score(entrant)?.effort.detail(quantity).map(signed);
            table.add_column(&title, entrants.iter().map(cell));
        }
        table
    }

    /// A table with a row for each entrant that passes the test.
    fn rows(&self, heading: &'static str, test: impl Fn(usize, &Score) -> bool) -> ReportTable {
        let scores = &self.standings.scores;
        let entrants = (0..scores.len()).filter(|&entrant| test(entrant, &scores[entrant]));
        ReportTable::of_entrants(heading, &self.study.runs, entrants.map(Some))
    }

    /// Of an entrant, or else of the virtual best solver.
    fn score(&self, entrant: Option<usize>) -> Option<&Score> {
        entrant.map_or(self.standings.virtual_best.as_ref(), |entrant| self.standings.scores.get(entrant))
    }

    fn add_all(&self, table: &mut ReportTable, columns: &[ScoreColumn]) {
        columns.iter().for_each(|column| self.add(table, column, column.title));
    }

    /// Adds the column, and the interval of its ratio, unless no row has anything to show in it.
    fn add(&self, table: &mut ReportTable, column: &ScoreColumn, title: &str) {
        let entrants = table.entrants();
        let value = |entrant| self.score(entrant).and_then(column.value);
        let hidden_value = |entrant| self.score(entrant).and_then(column.hidden_if_all);
        if entrants.iter().all(|&it| value(it).is_none() || value(it) == hidden_value(it)) {
            return;
        }

        // Values are compared as they are shown, and the virtual best solver does not compete.
        let competing = || entrants.iter().filter_map(|&entrant| entrant.and(value(entrant)));
        let [least, most] =
            [competing().fold(f64::INFINITY, f64::min), competing().fold(0.0, f64::max)].map(column.show);
        let best = match column.better {
            Better::Less if least != most => Some(least),
            Better::More if least != most => Some(most),
            _ => None,
        };
        let is_marked = |entrant: Option<usize>| {
            let is_self_reported = entrant.is_some_and(|it| self.study.runs.entrants[it].is_self_reported);
            is_self_reported && column.may_be_self_reported && value(entrant).is_some()
        };
        let cell = |&entrant: &Option<usize>| {
            let mut cell = TableCell::from(value(entrant).map(column.show));
            cell.is_best = entrant.is_some() && best.as_ref() == Some(&cell.text);
            cell.text.extend(is_marked(entrant).then_some(SELF_REPORTED));
            cell
        };
        table.add_column(title, entrants.iter().map(cell));
        table.explain(column.note);
        if entrants.iter().copied().any(is_marked) {
            table.explain(&format!("{SELF_REPORTED} marks what is self-reported."));
        }

        let interval =
            |&entrant: &Option<usize>| self.score(entrant).and_then(column.ratio).and_then(interval);
        if entrants.iter().find_map(interval).is_some() {
            table.add_column("95% interval", entrants.iter().map(interval));
        }
    }
}

/// Of the records of `analyze --heuristic`, if there are any.
pub fn heuristics(runs: &Runs) -> Option<ReportTable> {
    let all = &runs.heuristics;
    let mut table = ReportTable::new("Against the true distances", vec![None; all.len()]);
    table.add_column("Heuristic", all.iter().map(|it| Some(printable(&it.name).into_owned())));
    table.add_column("Puzzles", all.iter().map(|it| Some(grouped(it.puzzles))));
    table.add_column("Mean h / h*", all.iter().map(|it| it.mean_ratio().map(signed)));
    table.add_column("Overestimates", all.iter().map(|it| Some(grouped(it.overestimates))));
    table.add_column("Inconsistent edges", all.iter().map(|it| Some(grouped(it.inconsistent_edges))));
    table.rows.iter_mut().zip(all).for_each(|(row, quality)| row.remarks = counterexamples(quality));
    table.explain(
        "Each state of each puzzle's cluster counts once. The mean leaves out states where h* is 0.",
    );
    (!all.is_empty()).then_some(table)
}

/// A state that shows the heuristic to be inadmissible, and a move that shows it to be inconsistent.
fn counterexamples(quality: &HeuristicQuality) -> Vec<Remark> {
    let overestimate = quality.overestimate.as_ref();
    let overestimate = overestimate
        .map(|it| format!("gives h = {} where h* = {}, on {}", it.estimate, it.distance, it.board));
    let edge = quality.inconsistent_edge.as_ref().map(|it| {
        let [from, to] = it.estimates;
        format!("goes from h = {from} to {to} over the move {}, on {}", it.slide, it.board)
    });
    let remark = |text: String| Remark { text: printable(&text).into_owned(), is_warning: true, run: None };
    overestimate.into_iter().chain(edge).map(remark).collect()
}
