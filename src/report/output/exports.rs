//! The figures for other programs, in seconds and bytes. In a CSV file, one that does not apply is empty.

use serde_json::{Value, json};

use crate::record::words::inert;
use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;
use crate::report::prose::changes;
use crate::report::prose::columns::{
    BESIDE_TIME, BOUNDS, EFFORT, NOT_APPLICABLE, PARALLEL, SUMMARY, ScoreColumn,
};

const FINDINGS_SCHEMA: u32 = 1;

/// Each field under its column's name.
type NamedFields = Vec<(&'static str, String)>;

pub fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).expect("the rows are equally long");
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written")).into_owned()
}

fn with_heading(rows: impl Iterator<Item = NamedFields>) -> String {
    let mut rows = rows.peekable();
    let heading = rows.peek().map(|first| first.iter().map(|(name, _)| (*name).to_owned()).collect());
    csv_text(heading.into_iter().chain(rows.map(|row| row.into_iter().map(|(_, field)| field).collect())))
}

fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn figures(columns: &[ScoreColumn], standings: &Standings, entrant: usize) -> NamedFields {
    columns.iter().map(|column| (column.key, number((column.value)(&standings.scores[entrant])))).collect()
}

fn identity(study: &Study, entrant: usize) -> NamedFields {
    let entrant = &study.runs.entrants[entrant];
    vec![("strategy", inert(&entrant.strategy).into_owned()), ("threads", entrant.threads.to_string())]
}

fn summary_row(study: &Study, standings: &Standings, entrant: usize) -> NamedFields {
    let (low, high) = standings.scores[entrant].speed_up.and_then(|ratio| ratio.interval).unzip();
    let reference = inert(&study.runs.label(standings.reference)).into_owned();
    [
        identity(study, entrant),
        vec![
            ("puzzles", standings.puzzles.len().to_string()),
            ("common_puzzles", standings.common.len().to_string()),
        ],
        figures(SUMMARY, standings, entrant),
        vec![("speedup_low", number(low)), ("speedup_high", number(high)), ("reference", reference)],
        figures(BESIDE_TIME, standings, entrant),
        figures(&[NOT_APPLICABLE], standings, entrant),
        vec![("self_reported", study.runs.entrants[entrant].is_self_reported.to_string())],
    ]
    .concat()
}

pub fn summary_csv(study: &Study) -> String {
    with_heading((0..study.runs.entrants.len()).map(|entrant| summary_row(study, study.overall(), entrant)))
}

pub fn groups_csv(study: &Study) -> String {
    let columns = [PARALLEL, EFFORT, BOUNDS].concat();
    let row = |standings: &Standings, entrant| {
        let group = vec![("group", inert(&standings.name).into_owned())];
        [group, summary_row(study, standings, entrant), figures(&columns, standings, entrant)].concat()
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
            ("change", changes::outcome(change).to_owned()),
            ("puzzles", change.times.len().to_string()),
            ("time_ratio", number(change.time.map(|ratio| ratio.value))),
            ("time_ratio_low", number(low)),
            ("time_ratio_high", number(high)),
            ("p", change.p.to_string()),
            ("expanded_ratio", number(change.expanded)),
            ("lost", change.lost.to_string()),
            ("gained", change.gained.to_string()),
        ];
        let group = vec![("group", inert(&study.standings[change.group].name).into_owned())];
        [group, identity(study, change.entrant), figures].concat()
    }))
}

pub fn findings_json(study: &Study) -> String {
    let label = |entrant: usize| study.runs.label(entrant);
    let group = |standings: &Standings| {
        let contest = standings.contest.as_ref();
        let front = contest.map(|contest| contest.front()).filter(|front| front.len() > 1);
        let duels = contest.iter().flat_map(|contest| &contest.duels).map(|duel| {
            let (speedup, interval) = (duel.speed.map(|it| it.value), duel.speed.and_then(|it| it.interval));
            json!({"rival": label(duel.rival), "speedup": speedup, "interval": interval, "p": duel.p})
        });
        json!({
            "name": standings.name,
            "puzzles": standings.puzzles.len(),
            "winner": contest.and_then(|contest| contest.winner()).map(label),
            "tied": front.into_iter().flatten().map(label).collect::<Value>(),
            "leader": contest.map(|contest| label(contest.leader)),
            "comparisons": duels.collect::<Value>(),
        })
    };
    format!(
        "{:#}\n",
        json!({"schema": FINDINGS_SCHEMA, "groups": study.standings.iter().map(group).collect::<Value>()})
    )
}
