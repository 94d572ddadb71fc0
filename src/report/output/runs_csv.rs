//! `runs.csv`: one flat row for each run, with its verdict after all checks.

use std::io::{self, Write};

use crate::record::words::inert;
use crate::report::analysis::Study;
use crate::report::csv_file::{number, text};
use crate::report::data::grid::best_cost;
use crate::report::data::{Ending, Entrant, Quantity, StoredRun};
use crate::report::prose::phrases::distinct;

const COLUMNS: [&str; 23] = [
    "id",
    "name",
    "group",
    "puzzle_hash",
    "width",
    "height",
    "pieces",
    "has_goal",
    "metric",
    "best_cost",
    "strategy",
    "algorithm",
    "threads",
    "external",
    "repeat",
    "verdict",
    "stop",
    "reason",
    "unchecked",
    "cost",
    "lower_bound",
    "seconds",
    "search_seconds",
];

pub fn write(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    let runs = &study.runs;
    let options = distinct(runs.entrants.iter().flat_map(|entrant| entrant.options.keys().cloned()));
    let (measured, details) = (Vec::from_iter(Quantity::fields()), runs.details_of(runs.entrants.iter()));
    let name = |quantity: &Quantity| text(runs.quantity_names.name(*quantity));
    let fixed: Vec<String> =
        COLUMNS.into_iter().map(str::to_owned).chain(measured.iter().map(name)).collect();
    let option_name = |key: &String| if fixed.contains(key) { format!("options.{key}") } else { text(key) };
    let mut out = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    out.write_record(
        fixed.iter().cloned().chain(options.iter().map(option_name)).chain(details.iter().map(name)),
    )?;

    let values = |entrant: &Entrant| options.iter().map(|key| option_field(entrant.option(key))).collect();
    let values: Vec<Vec<String>> = runs.entrants.iter().map(values).collect();
    let mut groups = vec![0u32; runs.puzzles.len()];
    for (standings, index) in study.standings.iter().zip(0..) {
        standings.puzzles.iter().for_each(|&puzzle| groups[puzzle] = index);
    }
    for (puzzle, facts) in runs.puzzles.iter().enumerate() {
        let group = Some(groups[puzzle] as usize).filter(|&it| it > 0).map(|it| &*study.standings[it].name);
        let of_puzzle = (
            (inert(facts.text.id()), facts.title().map(inert), group.map(inert), facts.hash),
            (facts.size.map(|it| it.width), facts.size.map(|it| it.height), facts.size.map(|it| it.pieces)),
            (facts.goal().is_some(), facts.metric, best_cost(runs.row(puzzle))),
        );
        let mut row: Vec<&StoredRun> = runs.row(puzzle).iter().collect();
        row.sort_by_key(|run| (run.entrant, run.source, run.repeat));
        for run in row {
            let entrant = &runs.entrants[run.entrant()];
            let search_seconds = run.quantities.get(Quantity::SEARCH_SECONDS);
            let of_entrant =
                (inert(&entrant.strategy), inert(entrant.algorithm()), entrant.threads, entrant.is_external);
            let of_run = (
                (run.repeat, verdict(run.ending), run.reason().map(inert), run.is_unchecked, run.cost()),
                run.claim.lower_bound().filter(|_| !run.ending.is_abnormal()),
                (run.seconds, if entrant.is_external { search_seconds } else { Some(run.seconds) }),
            );
            let [measured, details] = [&measured, &details].map(|quantities| {
                Vec::from_iter(quantities.iter().map(|&it| number(run.quantities.get(it))))
            });
            out.serialize((&of_puzzle, of_entrant, of_run, measured, &values[run.entrant()], details))?;
        }
    }
    out.flush()
}

/// The verdict, and for a run that was stopped or failed, how.
fn verdict(ending: Ending) -> (&'static str, Option<String>) {
    let how = || Some(ending.name().replace(' ', "_"));
    match ending {
        Ending::Optimal => ("optimal", None),
        Ending::Unproved => ("solved", None),
        Ending::Unsolvable => ("unsolvable", None),
        Ending::Wrong => ("wrong", None),
        _ if ending.has_failed() => ("failed", how()),
        _ => ("stopped", how()),
    }
}

/// A negative number stays a number, though text that starts so would be guarded as a formula.
fn option_field(value: Option<String>) -> String {
    let value = value.unwrap_or_default();
    if value.parse::<f64>().is_ok() { value } else { text(&value) }
}
