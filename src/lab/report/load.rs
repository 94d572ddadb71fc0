//! Reads and merges files of records.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::error::ReportError;
use super::runs::{Competitor, PuzzleFacts, RecordFile, RunResult, Runs, ShardCopies, StoredRun};
use crate::lab::record::folder::{PROVENANCE, Provenance, RUNS};
use crate::lab::record::{MoveList, PuzzleHash, Record, RecordError, Status};
use crate::puzzle::Metric;
use crate::strategy::registry;

const LARGEST_KEPT: usize = 4;

/// A board, its goal and its metric: what makes two runs comparable.
type PuzzleKey = (Option<PuzzleHash>, Option<PuzzleHash>, Metric);

pub(super) fn load(sources: &[impl AsRef<Path>]) -> Result<Runs, ReportError> {
    let (mut loader, mut seen) = (RecordLoader::default(), HashSet::new());
    for source in sources.iter().map(AsRef::as_ref) {
        let path = if source.is_dir() { source.join(RUNS) } else { source.to_owned() };
        if seen.insert(path.canonicalize().unwrap_or(path.clone())) {
            loader.read(path)?;
        }
    }
    loader.finish()
}

fn provenance_beside(runs: &Path) -> Result<Option<Provenance>, ReportError> {
    if !runs.ends_with(RUNS) {
        return Ok(None);
    }
    let path = runs.with_file_name(PROVENANCE);
    match fs::read_to_string(&path) {
        Ok(text) => Provenance::from_json(&text)
            .map(Some)
            .map_err(|error| ReportError::Invalid(format!("{}: {error}", path.display()))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(ReportError::at(&path)(error)),
    }
}

#[derive(Default)]
pub(super) struct RecordLoader {
    runs: Runs,
    by_id: HashMap<(String, PuzzleKey), usize>,
    first_asked: HashMap<PuzzleKey, usize>,
    /// For each puzzle: the index of the last file that had a run of it.
    last_named_in: Vec<usize>,
    entrants: HashMap<(String, usize), usize>,
}

impl RecordLoader {
    fn read(&mut self, path: PathBuf) -> Result<(), ReportError> {
        let mut reader =
            BufReader::with_capacity(1 << 16, File::open(&path).map_err(ReportError::at(&path))?);
        let mut source = RecordFile { provenance: provenance_beside(&path)?, ..RecordFile::default() };
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            if reader.read_until(b'\n', &mut line).map_err(ReportError::at(&path))? == 0 {
                break;
            }
            let refuse = |why: String| ReportError::Invalid(format!("{}:{number}: {why}", path.display()));
            match Record::from_json(&String::from_utf8_lossy(&line)) {
                Ok(record) => self.add(record, &mut source).map_err(refuse)?,
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(RecordError::Malformed(_)) if line.starts_with(b"{") && !line.ends_with(b"\n") => {
                    source.is_torn = true;
                }
                Err(error) => return Err(refuse(error.to_string())),
            }
        }
        self.end_source(RecordFile { path, ..source });
        Ok(())
    }

    pub(super) fn end_source(&mut self, source: RecordFile) {
        self.runs.sources.push(source);
    }

    pub(super) fn add(&mut self, mut record: Record, source: &mut RecordFile) -> Result<(), String> {
        if record.status == Status::Invalid {
            source.invalid += 1;
            return Ok(());
        }
        if ![Some(record.seconds), record.cpu_seconds].iter().flatten().all(|time| (0.0..1e12).contains(time))
        {
            return Err("its time is negative or absurd".into());
        }
        if (record.status == Status::Solved) != record.cost.is_some() {
            return Err("a record has a cost if its status is solved, and not otherwise".into());
        }
        source.runs += 1;
        let (puzzle, entrant) = (self.puzzle(&mut record), self.entrant(&mut record));
        note_once(&mut source.limits, (record.time_limit, record.memory_limit));
        if let Some(shard) = record.shard.take() {
            let (name, run) = ((self.runs.entrants[entrant].label(), shard), (puzzle, record.repeat));
            match source.shards.iter_mut().rfind(|known| known.name == name) {
                Some(known) => known.copies += u32::from(known.first == run),
                None => source.shards.push(ShardCopies { name, first: run, copies: 1 }),
            }
        }
        if let Some(layers) = record.layers.take() {
            self.note_layers(puzzle, layers);
        }

        let ending = RunResult::of(&record);
        let moves = record.moves.filter(|moves| cost_of(moves, record.metric) == record.cost);
        let run = StoredRun {
            puzzle,
            entrant,
            ending,
            cost: record.cost,
            bound: match ending {
                RunResult::Optimal => record.cost.unwrap_or_default(),
                RunResult::Unsolvable => u32::MAX,
                _ => record.lower_bound.unwrap_or_default(),
            },
            has_moves: moves.is_some(),
            seconds: record.seconds,
            cpu_seconds: record.cpu_seconds,
            peak_memory: record.peak_memory.map(|bytes| bytes as f64),
            expanded: record.expanded.map(|count| count as f64),
            reason: record.reason.filter(|_| ending >= RunResult::GaveUp).map(String::into_boxed_str),
        };
        self.runs.all.push(run);
        let facts = &mut self.runs.puzzles[puzzle];
        facts.expected = facts.expected.or(record.expected);
        let is_cheapest = |(cost, _): &(u32, _)| facts.solution.as_ref().is_none_or(|(best, _)| cost < best);
        if let Some(solution) = record.cost.zip(moves).filter(is_cheapest) {
            facts.solution = Some(solution);
        }
        Ok(())
    }

    fn puzzle(&mut self, record: &mut Record) -> usize {
        let question @ (hash, goal, metric) = (record.puzzle_hash, record.goal_hash, record.metric);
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
                let (id, has_goal) = (id.clone(), goal.is_some());
                puzzles.push(PuzzleFacts { id, hash, metric, has_goal, expected: None, solution: None });
                puzzles.len() - 1
            });
        self.last_named_in.resize(puzzles.len(), file);
        self.last_named_in[index] = file;
        index
    }

    fn entrant(&mut self, record: &mut Record) -> usize {
        let entrants = &mut self.runs.entrants;
        let key = (std::mem::take(&mut record.strategy), record.threads);
        *self.entrants.entry(key).or_insert_with_key(|(strategy, threads)| {
            entrants.push(Competitor {
                strategy: strategy.clone(),
                threads: *threads,
                is_external: record.external,
            });
            entrants.len() - 1
        })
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
    pub(super) fn finish(self) -> Result<Runs, ReportError> {
        let mut runs = self.runs;
        if runs.all.is_empty() {
            return Err(ReportError::Invalid("there is no run of a valid puzzle to report on".into()));
        }
        let plans = runs.sources.iter().filter_map(|source| source.provenance.as_ref());
        let listed = plans.flat_map(|plan| plan.options["strategies"].as_array()).flatten();
        let listed: Vec<&str> = listed
            .filter_map(|name| name.as_str())
            .chain(registry().iter().map(|entry| entry.name))
            .collect();
        let rank = |entrant: &Competitor| {
            let place = listed.iter().position(|name| *name == entrant.strategy).unwrap_or(usize::MAX);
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

fn note_once<T: PartialEq>(known: &mut Vec<T>, value: T) {
    if !known.iter().rev().any(|old| *old == value) {
        known.push(value);
    }
}

fn cost_of(moves: &MoveList, metric: Metric) -> Option<u32> {
    let cost = |written: &str| match metric {
        Metric::Moves => Some(1),
        Metric::Steps => written.rsplit(['+', '-']).next()?.parse().ok(),
    };
    moves.iter().try_fold(0u32, |sum, written| sum.checked_add(cost(written)?))
}
