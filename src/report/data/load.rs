//! Reads and merges files of records.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde_json::Value;

use super::paths::{tails, without_folders};
use super::quantity::Quantities;
use super::runs::{
    Competitor, PuzzleFacts, PuzzleKey, RecordFile, RunLimits, RunResult, Runs, ShardCopies, StoredRun,
};
use super::versions;
use crate::format::decode::{TextError, text_lines};
use crate::puzzle::Metric;
use crate::record::folder::{PROVENANCE, PUZZLES, Provenance, RUNS, StoredPuzzle};
use crate::record::words::printable;
use crate::record::{MoveList, Record, RecordError, Status};
use crate::report::error::ReportError;
use crate::strategies::registry;

const LARGEST_KEPT: usize = 4;

pub fn load(sources: &[impl AsRef<Path>]) -> Result<Runs, ReportError> {
    let (mut loader, mut seen) = (RecordLoader::default(), HashSet::new());
    for source in sources.iter().map(AsRef::as_ref) {
        let path = if source.is_dir() { source.join(RUNS) } else { source.to_owned() };
        if seen.insert(path.canonicalize().unwrap_or(path.clone())) {
            loader.read(path)?;
        }
    }
    loader.finish()
}

/// Each line that is not blank, with its number.
fn lines(path: &Path) -> Result<impl Iterator<Item = Result<(u64, String), ReportError>>, ReportError> {
    let file = File::open(path).map_err(ReportError::at(path))?;
    let lines = text_lines(file, None).zip(1..).map(move |(line, number)| match line {
        Ok(line) => Ok((number, line)),
        Err(TextError::Failed(error)) => Err(ReportError::at(path)(error)),
        Err(TextError::Refused(refusal)) => Err(ReportError::on_line(path, number, refusal.cause())),
    });
    Ok(lines.filter(|line| !matches!(line, Ok((_, text)) if text.trim().is_empty())))
}

/// The file of this name in the experiment's folder, if `runs` is in one.
fn beside(runs: &Path, name: &str) -> Option<PathBuf> {
    Some(runs.with_file_name(name)).filter(|path| runs.ends_with(RUNS) && path.exists())
}

fn read_provenance(path: PathBuf) -> Result<Provenance, ReportError> {
    let text = lines(&path)?.map(|line| Ok(line?.1 + "\n")).collect::<Result<String, ReportError>>()?;
    Provenance::from_json(&text).map_err(|error| ReportError::Invalid(format!("{}: {error}", path.display())))
}

#[derive(Default)]
pub struct RecordLoader {
    runs: Runs,
    by_id: HashMap<(String, PuzzleKey), usize>,
    first_asked: HashMap<PuzzleKey, usize>,
    /// For each puzzle: the index of the last file that had a run of it.
    last_named_in: Vec<usize>,
    entrants: HashMap<(String, usize), usize>,
}

impl RecordLoader {
    fn read(&mut self, path: PathBuf) -> Result<(), ReportError> {
        let provenance = beside(&path, PROVENANCE).map(read_provenance).transpose()?;
        let mut source = RecordFile { path: path.clone(), provenance, ..RecordFile::default() };
        let mut lines = lines(&path)?.peekable();
        while let Some((number, line)) = lines.next().transpose()? {
            let is_cut_off = || serde_json::from_str::<Value>(&line).is_err_and(|error| error.is_eof());
            match Record::from_json(&line) {
                Ok(record) => {
                    self.add(record, &mut source).map_err(|why| ReportError::on_line(&path, number, why))?;
                }
                Err(RecordError::Malformed(_)) if lines.peek().is_none() && is_cut_off() => {
                    source.is_torn = true
                }
                Err(error) => return Err(ReportError::on_line(&path, number, error)),
            }
        }
        self.end_source(source);
        beside(&path, PUZZLES).map_or(Ok(()), |path| self.read_boards(&path))
    }

    /// Records of version 0.1.0 have no boards of their own.
    fn read_boards(&mut self, path: &Path) -> Result<(), ReportError> {
        if self.runs.puzzles.iter().all(|facts| facts.board.is_some()) {
            return Ok(());
        }
        let mut boards = HashMap::default();
        for line in lines(path)? {
            let (number, line) = line?;
            let stored: StoredPuzzle =
                serde_json::from_str(&line).map_err(|error| ReportError::on_line(path, number, error))?;
            boards.insert(stored.puzzle_hash, serde_json::to_string(&stored.puzzle).ok());
        }
        for facts in self.runs.puzzles.iter_mut().filter(|facts| facts.board.is_none()) {
            facts.board = facts.hash.and_then(|hash| boards.get(&hash)?.clone());
        }
        Ok(())
    }

    pub fn end_source(&mut self, source: RecordFile) {
        self.runs.sources.push(source);
    }

    pub fn add(&mut self, mut record: Record, source: &mut RecordFile) -> Result<(), String> {
        if record.status == Status::Invalid {
            source.invalid += 1;
            return Ok(());
        }
        let times = [Some(record.seconds), record.cpu_seconds, record.search_seconds];
        if !times.iter().flatten().all(|time| (0.0..1e12).contains(time)) {
            return Err("its time is negative or absurd".into());
        }
        if (record.status == Status::Solved) != record.cost.is_some() {
            return Err("a record has a cost if its status is solved, and not otherwise".into());
        }
        source.runs += 1;
        let (puzzle, entrant) = (self.puzzle(&mut record), self.entrant(&mut record));
        let limits =
            RunLimits { seconds: record.time_limit, bytes: record.memory_limit, nodes: record.node_limit };
        if !source.limits.contains(&limits) {
            source.limits.push(limits);
        }
        if let Some(busy) = record.busy {
            source.watched_seconds += record.seconds;
            source.waiting_seconds += record.seconds * busy;
        }
        if let Some(shard) = record.shard.take() {
            let (name, run) = ((self.runs.entrants[entrant].label(), shard), (puzzle, record.repeat));
            match source.shards.iter_mut().rfind(|known| known.name == name) {
                Some(known) => known.copies += u32::from(known.first == run),
                None => source.shards.push(ShardCopies { name, first: run, copies: 1 }),
            }
        }
        let (quantities, improvements) = (Quantities::of(&record), improvements(&record));
        if let Some(layers) = record.layers.take() {
            self.note_layers(puzzle, layers);
        }

        let ending = RunResult::of(&record);
        // The folders that list their external programs are those whose claims were put to a built-in solver.
        let had_referee = source.provenance.as_ref().is_some_and(|it| !it.programs.is_empty());
        let moves = record.moves.filter(|moves| cost_of(moves, record.metric) == record.cost);
        let run = StoredRun {
            puzzle,
            entrant,
            source: self.runs.sources.len(),
            ending,
            cost: record.cost,
            bound: match ending {
                RunResult::Optimal => record.cost.unwrap_or_default(),
                RunResult::Unsolvable => u32::MAX,
                _ => record.lower_bound.unwrap_or_default(),
            },
            has_moves: moves.is_some(),
            is_unchecked: record.unchecked || (record.external && !had_referee),
            seconds: record.search_seconds.filter(|_| ending.is_solved()).unwrap_or(record.seconds),
            time_limit: record.time_limit.filter(|&limit| limit > 0.0),
            quantities,
            improvements,
            reason: record.reason.filter(|_| ending.is_mishap()).map(|why| without_folders(&why).into()),
            output: record.output.map(String::into_boxed_str),
        };
        self.runs.all.push(run);
        let facts = &mut self.runs.puzzles[puzzle];
        facts.expected = facts.expected.or(record.expected);
        facts.group = facts.group.take().or(record.group);
        facts.board = facts.board.take().or(record.board);
        let is_cheapest = |(cost, _): &(u32, _)| facts.solution.as_ref().is_none_or(|(best, _)| cost < best);
        if let Some(solution) = record.cost.zip(moves).filter(is_cheapest) {
            facts.solution = Some(solution);
        }
        Ok(())
    }

    fn puzzle(&mut self, record: &mut Record) -> usize {
        let question @ (hash, goal_hash, metric) = (record.puzzle_hash, record.goal_hash, record.metric);
        let (puzzles, file) = (&mut self.runs.puzzles, self.runs.sources.len());
        let index =
            *self.by_id.entry((std::mem::take(&mut record.id), question)).or_insert_with_key(|(id, _)| {
                // An earlier file may spell this puzzle's id differently. But two ids in one file, or in two
                // shards, are two puzzles even if they have the same board.
                let first = *self.first_asked.entry(question).or_insert(puzzles.len());
                let is_free = self.last_named_in.get(first).is_some_and(|&named_in| named_in < file);
                if is_free && hash.is_some() && record.shard.is_none() {
                    return first;
                }
                puzzles.push(PuzzleFacts {
                    id: id.clone(),
                    title: record.name.take(),
                    group: None,
                    hash,
                    goal_hash,
                    metric,
                    board: None,
                    expected: None,
                    solution: None,
                });
                puzzles.len() - 1
            });
        self.last_named_in.resize(puzzles.len(), file);
        self.last_named_in[index] = file;
        index
    }

    fn entrant(&mut self, record: &mut Record) -> usize {
        let entrants = &mut self.runs.entrants;
        let key = (std::mem::take(&mut record.strategy), record.threads);
        let index = *self.entrants.entry(key).or_insert_with_key(|(strategy, threads)| {
            entrants.push(Competitor {
                entered_as: strategy.clone(),
                strategy: printable(strategy).into_owned(),
                threads: *threads,
                spec: record.spec.take(),
                options: record.options.clone(),
                swept: std::mem::take(&mut record.swept),
                is_external: record.external,
                ..Competitor::default()
            });
            entrants.len() - 1
        });
        entrants[index].is_self_reported |= record.self_reported;
        entrants[index].has_heuristic |=
            ["heuristic", "start_estimate"].iter().any(|key| record.details.contains_key(*key));
        index
    }

    fn note_layers(&mut self, puzzle: usize, layers: Vec<u64>) {
        let size = |layers: &[u64]| layers.iter().fold(0u64, |sum, &layer| sum.saturating_add(layer));
        let largest = &mut self.runs.largest;
        let rival = largest.iter().find(|(known, _)| *known == puzzle).or(largest.get(LARGEST_KEPT - 1));
        if layers.len() > 1 && rival.is_none_or(|(_, known)| size(known) < size(&layers)) {
            largest.retain(|(known, _)| *known != puzzle);
            largest.push((puzzle, layers));
            largest.sort_by_key(|(_, layers)| std::cmp::Reverse(size(layers)));
            largest.truncate(LARGEST_KEPT);
        }
    }

    /// Runs are stored in a shuffled order, so everything is sorted here.
    pub fn finish(self) -> Result<Runs, ReportError> {
        let mut runs = self.runs;
        if runs.all.is_empty() {
            return Err(ReportError::Invalid("there is no run of a valid puzzle to report on".into()));
        }
        name_sources(&mut runs.sources);
        versions::keep_apart(&mut runs);
        let plans = runs.sources.iter().filter_map(|source| source.provenance.as_ref());
        let listed = plans.flat_map(|plan| plan.options["strategies"].as_array()).flatten();
        let listed: Vec<&str> = listed
            .filter_map(|name| name.as_str())
            .chain(registry().iter().map(|entry| entry.name))
            .collect();
        let rank = |entrant: &Competitor| {
            let place = listed.iter().position(|name| is_listed_as(entrant, name)).unwrap_or(usize::MAX);
            (entrant.is_external, place, entrant.strategy.clone(), entrant.threads)
        };
        let entrant_places = sort_tracking(&mut runs.entrants, |a, b| rank(a).cmp(&rank(b)));
        let puzzle_places = sort_tracking(&mut runs.puzzles, |a, b| natord::compare(&a.id, &b.id));
        for run in &mut runs.all {
            (run.puzzle, run.entrant) = (puzzle_places[run.puzzle], entrant_places[run.entrant]);
        }
        runs.largest.iter_mut().for_each(|(puzzle, _)| *puzzle = puzzle_places[*puzzle]);
        runs.all.sort_by_key(|run| (run.puzzle, run.entrant));
        Ok(runs)
    }
}

fn is_listed_as(entrant: &Competitor, listed: &str) -> bool {
    listed.strip_prefix(&entrant.entered_as).is_some_and(|rest| rest.is_empty() || rest.starts_with('='))
}

/// An experiment goes by its folder's name.
fn name_sources(sources: &mut [RecordFile]) {
    let place = |source: &RecordFile| {
        let path = source.path.canonicalize().unwrap_or(source.path.clone());
        path.parent().filter(|_| path.ends_with(RUNS)).unwrap_or(&path).to_string_lossy().into_owned()
    };
    let places: Vec<String> = sources.iter().map(place).collect();
    let names = tails(places.iter().map(String::as_str), 1);
    for (source, place) in sources.iter_mut().zip(&places) {
        source.name = printable(&names[place]).into_owned();
    }
}

/// Sorts, and gives the new index for each old one.
fn sort_tracking<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> std::cmp::Ordering) -> Vec<usize> {
    let mut numbered: Vec<(usize, T)> = items.drain(..).enumerate().collect();
    numbered.sort_by(|a, b| compare(&a.1, &b.1));
    let mut places = vec![0; numbered.len()];
    for (old, item) in numbered {
        places[old] = items.len();
        items.push(item);
    }
    places
}

fn improvements(record: &Record) -> Box<[(f64, u32)]> {
    let solutions = record.details.get("solutions").and_then(Value::as_array).into_iter().flatten();
    solutions
        .filter_map(|it| Some((it["seconds"].as_f64()?, it["cost"].as_u64()?.try_into().ok()?)))
        .collect()
}

fn cost_of(moves: &MoveList, metric: Metric) -> Option<u32> {
    let cost = |written: &str| match metric {
        Metric::Moves => Some(1),
        Metric::Steps => written.rsplit(['+', '-']).next()?.parse().ok(),
    };
    moves.iter().try_fold(0u32, |sum, written| sum.checked_add(cost(written)?))
}
