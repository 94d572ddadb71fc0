//! Finds the answer in what an external solver printed.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::answer::{BadAnswer, PrintedAnswer, SelfReport};
use crate::engine::search::{Stop, Task};
use crate::format::solution::{Accepted, Rejection, Solution, SolutionFault, read_solutions};
use crate::format::text::quoted;
use crate::record::Fault;

const JSON_FIELDS: [&str; 8] =
    ["status", "moves", "cost", "optimal", "expanded", "generated", "stored", "seconds"];
const LONGEST_CLAIM: usize = 60;
/// These keep a record well within the longest line that a report reads.
const MOST_DETAILS: usize = 100;
const LONGEST_DETAIL: usize = 4000;

/// Moves in any form that `verify` reads, a claim in words, a line of JSON, or several of these, amid any log.
pub fn read(output: &str, task: &Task<'_>) -> Result<(PrintedAnswer, SelfReport), BadAnswer> {
    let mut lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let no_answer = match lines.last() {
        Some(last) => format!("its output, which ends {}, is neither a cost nor moves", quoted(last)),
        None => "it printed nothing".to_owned(),
    };
    let last = lines.last().and_then(|line| serde_json::from_str::<Map<_, _>>(line).ok()).unwrap_or_default();
    let json = take_json(&mut lines).unwrap_or_default();
    let is_detail = |(key, value): &(String, Value)| {
        !JSON_FIELDS.contains(&key.as_str()) && key.len() + value.to_string().len() <= LONGEST_DETAIL
    };
    let details = json.0.clone().into_iter().chain(last).filter(is_detail).take(MOST_DETAILS).collect();
    let (report, json_claim) = (SelfReport { details, ..json.report()? }, json.claim()?);
    // Where many lines look like claims, as a log of depths does, none of them is checked against the moves.
    let is_binding = json_claim.is_some() || lines.iter().filter_map(|line| claim_in(line)).count() == 1;
    let claim = json_claim.or_else(|| take_claim(&mut lines));
    let moves = match json.moves()? {
        Some(moves) => replayed(&moves, task)?,
        None => find_moves(&lines, task, claim.is_some())?,
    };
    let answer = match (moves, claim) {
        (Some(Accepted { moves, drives_off }), claim) => {
            let cost = task.metric().cost(&moves);
            let agrees = match claim {
                Some(PrintedAnswer::Cost(claimed)) => claimed == cost || drives_off,
                Some(PrintedAnswer::Unsolvable) => false,
                _ => true,
            };
            if is_binding && !agrees {
                return Err((Fault::Wrong, format!("its moves cost {cost}, which is not what it says")));
            }
            PrintedAnswer::Moves(moves)
        }
        (None, None | Some(PrintedAnswer::Cost(0))) if task.puzzle().is_solved() => {
            PrintedAnswer::Moves(Vec::new())
        }
        (None, Some(claim)) => claim,
        (None, None) => return Err((Fault::Unreadable, no_answer)),
    };
    Ok((answer, report))
}

/// The fields of a solver's line of JSON.
#[derive(Default)]
struct JsonLine(Map<String, Value>);

/// The last line of JSON with an answer, or else the last with any field of ours. Others are part of the log.
fn take_json(lines: &mut Vec<&str>) -> Option<JsonLine> {
    let last_with = |fields: &[&str]| {
        let objects = lines.iter().enumerate().rev().filter(|(_, line)| line.trim_start().starts_with('{'));
        objects
            .filter_map(|(index, line)| Some((index, serde_json::from_str::<Map<_, _>>(line).ok()?)))
            .find(|(_, object)| fields.iter().any(|&field| object.contains_key(field)))
    };
    let closing = last_with(&JSON_FIELDS)?;
    let is_last = closing.0 + 1 == lines.len();
    let (index, object) = if is_last { closing } else { last_with(&["moves", "cost"]).unwrap_or(closing) };
    lines.remove(index);
    Some(JsonLine(object))
}

impl JsonLine {
    fn get<T>(
        &self,
        name: &str,
        wanted: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>, BadAnswer> {
        let Some(value) = self.0.get(name).filter(|value| !value.is_null()) else { return Ok(None) };
        let why = || format!("the `{name}` of its JSON line is {}, not {wanted}", quoted(&value.to_string()));
        read(value).map(Some).ok_or_else(|| (Fault::Unreadable, why()))
    }

    /// Many languages write a whole number as `12.0` or `1e6`.
    fn count(&self, name: &str, most: f64) -> Result<Option<u64>, BadAnswer> {
        let is_count = |number: &f64| number.fract() == 0.0 && (0.0..most).contains(number);
        self.get(name, "a whole number from 0", |value| Some(value.as_f64().filter(is_count)? as u64))
    }

    fn report(&self) -> Result<SelfReport, BadAnswer> {
        let seconds = |value: &Value| value.as_f64().filter(|seconds| (0.0..1e9).contains(seconds));
        let has_stopped = matches!(self.status()?, Some(PrintedAnswer::Stopped(_)));
        Ok(SelfReport {
            is_unproved: has_stopped || self.get("optimal", "true or false", Value::as_bool)? == Some(false),
            expanded: self.count("expanded", 1e19)?,
            generated: self.count("generated", 1e19)?,
            stored: self.count("stored", 1e19)?,
            seconds: self.get("seconds", "a number of seconds", seconds)?,
            details: Map::new(),
        })
    }

    /// Nothing for a solved puzzle, whose answer is its cost or its moves.
    fn status(&self) -> Result<Option<PrintedAnswer>, BadAnswer> {
        let status = self.get("status", "text", |value| Some(value.as_str()?.to_lowercase()))?;
        Ok(match status.as_deref() {
            None | Some("solved" | "optimal") => None,
            Some("unsolvable") => Some(PrintedAnswer::Unsolvable),
            Some(other) => {
                Some(PrintedAnswer::Stopped(Stop::GaveUp(format!("its status is {}", quoted(other)))))
            }
        })
    }

    fn claim(&self) -> Result<Option<PrintedAnswer>, BadAnswer> {
        match self.status()? {
            None => Ok(self.count("cost", u32::MAX.into())?.map(|cost| PrintedAnswer::Cost(cost as u32))),
            ending => Ok(ending),
        }
    }

    fn moves(&self) -> Result<Option<String>, BadAnswer> {
        self.get("moves", "a list of moves such as \"B+2\"", |value| match value {
            Value::Array(moves) => {
                Some(moves.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join("\n"))
            }
            other => other.as_str().map(str::to_owned),
        })
    }
}

/// A bare number is a claim only on the last or first line.
fn take_claim(lines: &mut Vec<&str>) -> Option<PrintedAnswer> {
    let is_explicit = |&index: &usize| {
        let line = lines[index];
        line.len() <= LONGEST_CLAIM && ["cost", "sol"].iter().any(|word| line.to_lowercase().contains(word))
    };
    let mut places =
        [lines.len().checked_sub(1)?, 0].into_iter().chain((0..lines.len()).rev().filter(is_explicit));
    let (index, claim) = places.find_map(|index| Some((index, claim_in(lines[index])?)))?;
    lines.remove(index);
    Some(claim)
}

fn claim_in(line: &str) -> Option<PrintedAnswer> {
    const FILLERS: [&str; 9] = ["", "cost", "solved", "in", "move", "moves", "step", "steps", "optimal"];
    let line =
        Some(line.trim()).filter(|line| line.len() <= LONGEST_CLAIM)?.trim_end_matches('.').to_lowercase();
    match line.split([' ', '\t', ':', '=']).filter(|word| !FILLERS.contains(word)).collect::<Vec<_>>()[..] {
        ["-1" | "unsolvable"] | ["no", "solution"] => Some(PrintedAnswer::Unsolvable),
        [number] => number.parse().ok().filter(|&cost| cost < u32::MAX).map(PrintedAnswer::Cost),
        _ => None,
    }
}

/// The cheapest solution in the output: the whole of it, all its lines of moves, those in a row, or one alone,
/// as when a solver prints each better solution that it finds.
fn find_moves(lines: &[&str], task: &Task<'_>, has_claim: bool) -> Result<Option<Accepted>, BadAnswer> {
    let whole = replayed(&lines.join("\n"), task);
    let labels: HashSet<&str> = task.puzzle().pieces().iter().map(|piece| piece.label.as_str()).collect();
    let holds_moves = |line: &str| {
        let has_moves = || {
            let opening = Solution::of_text(line).in_log().opening(task.puzzle());
            opening.map_or_else(
                |rejection| rejection.fault != SolutionFault::Unreadable,
                |moves| !moves.is_empty(),
            )
        };
        names_a_piece(line, &labels) && has_moves()
    };
    let blocks: Vec<&[&str]> =
        lines.split(|line| !holds_moves(line)).filter(|block| !block.is_empty()).collect();
    if blocks.is_empty() {
        return if has_claim { whole.or(Ok(None)) } else { whole };
    }
    let all = blocks.concat();
    let parts = blocks.into_iter().chain(all.chunks(1)).map(|part| replayed(&part.join("\n"), task));
    let together = replayed(&all.join("\n"), task);
    let solutions = parts.chain([together.clone(), whole]).filter_map(|solution| solution.ok()?);
    solutions
        .min_by_key(|solution| task.metric().cost(&solution.moves))
        .map_or(together, |best| Ok(Some(best)))
}

/// A quick test that passes over most lines of a log: some word is a label, or a label, a direction and digits.
fn names_a_piece(line: &str, labels: &HashSet<&str>) -> bool {
    line.split(|character: char| !character.is_alphanumeric()).any(|word| {
        let mut letters = word.trim_end_matches(|character: char| character.is_ascii_digit()).chars();
        letters.next_back();
        labels.contains(word) || labels.contains(letters.as_str())
    })
}

/// Nothing if the text holds no move.
fn replayed(text: &str, task: &Task<'_>) -> Result<Option<Accepted>, BadAnswer> {
    let Some(solution) = read_solutions(text.as_bytes(), "").last() else { return Ok(None) };
    let solution = solution.map_err(|error| (Fault::Unreadable, error.cause().to_owned()))?.in_log();
    let wrong = |rejection: Rejection| (Fault::Wrong, rejection.error.cause().to_owned());
    match solution.opening(task.puzzle()) {
        Ok(moves) if moves.is_empty() => Ok(None),
        // Only a fault in the moves themselves has a line.
        Err(rejection) if rejection.error.line().is_none() => Ok(None),
        Err(Rejection { fault: SolutionFault::Unreadable, error }) => {
            Err((Fault::Unreadable, error.cause().to_owned()))
        }
        _ => solution.grade(task.puzzle()).map(Some).map_err(wrong),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Metric;

    fn printed(output: &str) -> Result<(PrintedAnswer, SelfReport), Fault> {
        let puzzle = crate::format::parse("..B.\nAAB.\n....\n....");
        read(output, &Task::new(&puzzle.unwrap(), Metric::Moves)).map_err(|(fault, _)| fault)
    }

    fn answer(output: &str) -> Result<PrintedAnswer, Fault> {
        printed(output).map(|(answer, _)| answer)
    }

    #[test]
    fn costs_and_moves_are_read_in_their_usual_forms() {
        for output in ["2", "\n2\r\n", "cost: 2", "thinking hard\nSolved in 2 moves.", r#"{"cost": 2.0}"#] {
            assert_eq!(answer(output), Ok(PrintedAnswer::Cost(2)), "{output}");
        }
        for output in
            ["-1", "Unsolvable", "no solution", r#"{"status": "unsolvable", "moves": [], "cost": -1}"#]
        {
            assert_eq!(answer(output), Ok(PrintedAnswer::Unsolvable), "{output}");
        }
        for output in
            ["B+2 A+2", "2\nB+2\nA+2", "car,move\nB,2\nA,2\n", "BD2 AR2\n2 moves", r#"{"moves": "B+2 A+2"}"#]
        {
            assert!(
                matches!(answer(output), Ok(PrintedAnswer::Moves(moves)) if moves.len() == 2),
                "{output}"
            );
        }
    }

    #[test]
    fn an_answer_is_found_amid_a_log() {
        for output in [
            "it 1\nstarting\nB+2 A+2\nit 2\ndone",
            "B+2\nchecking\nA+2\ndone",
            "trying B+1 first\n1\n2\nB+2\nA+2\n3\n4",
            "B+2 A+2\nand another\nB+1 B+1 A+2",
            "best: B+1 B+1 A+2\nbest: B+2 A+2\nbest: B+",
            "{\"expanded\": 5}\n{\"moves\": [\"B+2\", \"A+2\"]}\n{\"expanded\": 7}\nbye",
        ] {
            assert!(
                matches!(answer(output), Ok(PrintedAnswer::Moves(moves)) if moves.len() == 2),
                "{output}"
            );
        }
        assert_eq!(answer("it 1\ncost: 2\nit 2\nbye"), Ok(PrintedAnswer::Cost(2)));
    }

    #[test]
    fn a_closing_line_of_json_gives_the_solvers_own_figures() {
        let (answer, report) =
            printed("B+2 A+2\n{\"expanded\": 1e3, \"seconds\": 0.5, \"optimal\": false}").unwrap();
        assert!(matches!(answer, PrintedAnswer::Moves(_)));
        let figures =
            SelfReport { is_unproved: true, expanded: Some(1000), seconds: Some(0.5), ..Default::default() };
        assert_eq!(report, figures);
        assert!(matches!(printed(r#"{"status": "timeout"}"#), Ok((PrintedAnswer::Stopped(_), _))));
    }

    #[test]
    fn rubbish_is_unreadable_and_bad_moves_are_wrong() {
        for output in [
            "",
            "hello world",
            "2.5",
            "-7",
            "99999999999",
            r#"{"cost": 2, "seconds": -1}"#,
            r#"{"moves": 2}"#,
        ] {
            assert_eq!(answer(output), Err(Fault::Unreadable), "{output}");
        }
        for output in [
            "A+2",
            "B+2",
            "Z+1",
            "B+2 A+2\n1",
            "B+2 A+2\nunsolvable",
            r#"{"moves": ["B+2", "A+2"], "cost": 1}"#,
        ] {
            assert_eq!(answer(output), Err(Fault::Wrong), "{output}");
        }
    }
}
