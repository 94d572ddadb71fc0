//! The figures for other programs, in seconds and bytes. In a CSV file, one that does not apply is empty.

use serde_json::{Value, json};

use crate::record::RankBy;
use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::{Score, Standings, Study};
use crate::report::csv_file::{self, number, text};
use crate::report::prose::changes;
use crate::report::prose::columns::{
    COST, COUNTS, CPU_TIME, EFFORT, EXPANDED, MEMORY, NOT_APPLICABLE, PAR_2, PARALLEL, PROCESS_TIME, SPEEDUP,
    ScoreColumn, TIME, TIME_FOR_EACH, TOTAL,
};

const FINDINGS_SCHEMA: u32 = 1;

/// Each field under its column's name.
type NamedFields<'a> = Vec<(&'a str, String)>;

/// The first row gives the columns their names.
fn with_heading<'a>(rows: impl Iterator<Item = NamedFields<'a>>) -> String {
    let mut rows = rows.peekable();
    let columns: Vec<&str> = rows.peek().into_iter().flatten().map(|&(name, _)| name).collect();
    csv_file::content(&columns, rows.map(|row| row.into_iter().map(|(_, field)| field).collect()))
}

fn figures(columns: &[ScoreColumn], standings: &Standings, entrant: usize) -> NamedFields<'static> {
    columns.iter().map(|column| (column.key, number((column.value)(&standings.scores[entrant])))).collect()
}

fn identity(study: &Study, entrant: usize) -> NamedFields<'static> {
    let entrant = &study.runs.entrants[entrant];
    vec![("strategy", text(&entrant.strategy)), ("threads", entrant.threads.to_string())]
}

fn summary_row(study: &Study, standings: &Standings, entrant: usize) -> NamedFields<'static> {
    let (low, high) = standings.scores[entrant].speedup.and_then(|ratio| ratio.interval).unzip();
    let reference = text(&study.runs.label(standings.reference));
    [
        identity(study, entrant),
        vec![
            ("puzzles", standings.puzzles.len().to_string()),
            ("common_puzzles", standings.common.len().to_string()),
        ],
        figures(COUNTS, standings, entrant),
        figures(&[TIME, TOTAL, CPU_TIME, EXPANDED, MEMORY, COST, SPEEDUP], standings, entrant),
        vec![("speedup_low", number(low)), ("speedup_high", number(high)), ("reference", reference)],
        figures(&[PROCESS_TIME, PAR_2, NOT_APPLICABLE], standings, entrant),
        vec![("self_reported", study.runs.entrants[entrant].is_self_reported.to_string())],
    ]
    .concat()
}

pub fn summary_csv(study: &Study) -> String {
    with_heading((0..study.runs.entrants.len()).map(|entrant| summary_row(study, study.overall(), entrant)))
}

pub fn groups_csv(study: &Study) -> String {
    let (columns, details) = ([PARALLEL, EFFORT, &[TIME_FOR_EACH]].concat(), study.runs.external_details());
    let row = |standings: &Standings, entrant: usize| {
        let group = vec![("group", text(&standings.name))];
        let detail =
            |&it| (study.runs.quantity_names.name(it), number(standings.scores[entrant].effort.detail(it)));
        let details = details.iter().map(detail).collect();
        [group, summary_row(study, standings, entrant), figures(&columns, standings, entrant), details]
            .concat()
    };
    let entrants = 0..study.runs.entrants.len();
    with_heading(
        study.standings.iter().flat_map(|standings| entrants.clone().map(|entrant| row(standings, entrant))),
    )
}

pub fn baseline_csv(study: &Study, baseline: &BaselineComparison) -> String {
    with_heading(baseline.changes.iter().map(|change| {
        let (low, high) = change.time.and_then(|ratio| ratio.interval).unzip();
        let figures = vec![
            ("change", changes::time_change(change).to_owned()),
            ("puzzles", change.times.len().to_string()),
            ("time_ratio", number(change.time.map(|ratio| ratio.value))),
            ("time_ratio_low", number(low)),
            ("time_ratio_high", number(high)),
            ("expanded_ratio", number(change.expanded)),
            ("lost", change.lost.to_string()),
            ("gained", change.gained.to_string()),
            ("longer", change.longer.to_string()),
            ("shorter", change.shorter.to_string()),
            ("far_slower", change.far_slower.len().to_string()),
            ("absent", change.absent.to_string()),
        ];
        let group = vec![("group", text(&study.standings[change.group].name))];
        [group, identity(study, change.entrant), figures].concat()
    }))
}

pub fn findings_json(study: &Study) -> String {
    let label = |entrant: usize| study.runs.label(entrant);
    let group = |standings: &Standings| {
        let contest = standings.contest.as_ref();
        let tied = contest.map(|contest| contest.tied()).filter(|tied| tied.len() > 1);
        let ratio_name = if study.rank_by == RankBy::Time { "speedup" } else { "advantage" };
        let comparisons = contest.iter().flat_map(|contest| &contest.comparisons).map(|comparison| {
            json!({
                "rival": label(comparison.rival),
                ratio_name: comparison.advantage.map(|it| it.value),
                "interval": comparison.advantage.and_then(|it| it.interval),
                "p": comparison.p,
                "answers": comparison.answers,
            })
        });
        let virtual_best = standings.virtual_best.as_ref().map(|Score { solved, means, .. }| {
            json!({"solved": solved, "geomean_seconds": means.seconds, "geomean_expanded": means.expanded})
        });
        json!({
            "name": standings.name,
            "puzzles": standings.puzzles.len(),
            "winner": contest.and_then(|contest| contest.winner()).map(label),
            "tied": tied.into_iter().flatten().map(label).collect::<Value>(),
            "leader": contest.map(|contest| label(contest.leader)),
            "comparisons": comparisons.collect::<Value>(),
            "solved_by_all": standings.solved_by_all,
            "virtual_best": virtual_best,
        })
    };
    let groups: Value = study.standings.iter().map(group).collect();
    format!("{:#}\n", json!({"schema": FINDINGS_SCHEMA, "rank_by": study.rank_by, "groups": groups}))
}
