//! Reads and merges files of records, and replays their solutions.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde_json::Value;

use super::boards::StoredBoards;
use super::ending::Ending;
use super::entrant::Entrant;
use super::paths::short_folders;
use super::puzzle_facts::{BoardSize, PuzzleFacts, PuzzleKey};
use super::puzzle_text::PuzzleText;
use super::quantity::Quantity;
use super::runs::{RunExtra, Runs, StoredRun};
use super::source::{RecordSource, name_sources};
use super::text_file::{beside, lines};
use super::{heuristics, order, versions};
use crate::puzzle::{Metric, Puzzle};
use crate::record::folder::{PROVENANCE, Provenance, RUNS};
use crate::record::judge::{self, Claim};
use crate::record::words::counted;
use crate::record::{PuzzleHash, Record, RecordError, Status};
use crate::report::error::ReportError;
use crate::runtime::memory;

const LARGEST_KEPT: usize = 4;
/// Room is made, and memory is checked, for this many runs at a time.
const BATCH: usize = 4096;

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

fn read_provenance(path: PathBuf) -> Result<Provenance, ReportError> {
    let text = lines(&path)?.map(|line| Ok(line?.1 + "\n")).collect::<Result<String, ReportError>>()?;
    Provenance::from_json(&text).map_err(|error| ReportError::Invalid(format!("{}: {error}", path.display())))
}

#[derive(Default)]
pub struct RecordLoader {
    runs: Runs,
    /// The first puzzle with each board in each metric. Every other is known by its id too.
    first_with_hash: HashMap<Metric, HashMap<PuzzleHash, u32>>,
    by_id: HashMap<(String, PuzzleKey), u32>,
    /// For each puzzle: the index of the last file that had a run of it.
    last_named_in: Vec<u32>,
    entrants: HashMap<(String, usize), usize>,
    groups: HashMap<String, u32>,
    /// The last puzzle that was parsed, since the runs of one come together.
    last_parsed: Option<(usize, Option<Puzzle>)>,
}

impl RecordLoader {
    fn read(&mut self, path: PathBuf) -> Result<(), ReportError> {
        let provenance = beside(&path, PROVENANCE).map(read_provenance).transpose()?;
        let mut source = RecordSource { path: path.clone(), provenance, ..RecordSource::default() };
        let (mut lines, mut boards) = (lines(&path)?.peekable(), None);
        while let Some((number, line)) = lines.next().transpose()? {
            let is_cut_off = || serde_json::from_str::<Value>(&line).is_err_and(|error| error.is_eof());
            match Record::from_json(&line) {
                Ok(mut record) => {
                    if record.board.is_none() {
                        let known = boards.take().map_or_else(|| StoredBoards::beside(&path), Ok)?;
                        boards.insert(known).fill_in(&mut record);
                    }
                    self.add(record, &mut source).map_err(|why| ReportError::on_line(&path, number, why))?;
                    let refuse =
                        |error| ReportError::on_line(&path, number, format_args!("its heuristics: {error}"));
                    heuristics::add_line(&mut self.runs.heuristics, &line).map_err(refuse)?;
                }
                Err(RecordError::Malformed(_)) if lines.peek().is_none() && is_cut_off() => {
                    source.is_truncated = true
                }
                Err(error) => return Err(ReportError::on_line(&path, number, error)),
            }
        }
        self.end_source(source);
        Ok(())
    }

    pub fn end_source(&mut self, source: RecordSource) {
        self.runs.sources.push(source);
    }

    pub fn add(&mut self, mut record: Record, source: &mut RecordSource) -> Result<(), String> {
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
        self.make_room()?;
        let (puzzle, entrant) = (self.puzzle(&mut record), self.entrant(&record));
        source.note(&record, puzzle, || self.runs.label(entrant));
        self.note_puzzle(&mut record, puzzle);
        let replayed = self.replay(&mut record, puzzle)?;

        let (ending, quantities) = (Ending::of(&record), self.runs.quantity_names.read(&record));
        let details = quantities.iter().map(|(quantity, _)| quantity).filter(|it| it.is_detail());
        self.runs.entrants[entrant].details.extend(details);
        // The folders that list their external programs are those whose claims were put to a built-in solver.
        let had_referee = source.provenance.as_ref().is_some_and(|it| !it.programs.is_empty());
        let is_believed = ending.is_solved() || !(record.external || ending == Ending::Wrong);
        let mut run = StoredRun {
            puzzle: puzzle as u32,
            entrant: entrant as u32,
            source: self.runs.sources.len() as u32,
            repeat: record.repeat.unwrap_or(1),
            ending,
            claim: if is_believed { Claim::of(&record) } else { Claim::default() },
            is_unchecked: record.unchecked || (record.external && !had_referee),
            is_full_answer: false,
            seconds: quantities
                .get(Quantity::SEARCH_SECONDS)
                .filter(|_| ending.is_solved())
                .unwrap_or(record.seconds),
            time_limit: record.time_limit.unwrap_or(0.0).max(0.0),
            quantities,
            extra: run_extra(record, ending, source),
        };
        match replayed {
            Some(Ok(())) => {}
            Some(Err(why)) => run.mark_wrong(&why),
            None => source.unreplayed += u64::from(std::mem::take(&mut run.claim.is_replayed)),
        }
        self.runs.all.push(run);
        Ok(())
    }

    /// A failed allocation would abort, so what `ulimit -v` or a control group has no room for is refused first.
    fn make_room(&mut self) -> Result<(), String> {
        let Runs { all, puzzles, .. } = &mut self.runs;
        if all.len() < BATCH || !all.len().is_multiple_of(BATCH) {
            return Ok(());
        }
        // The tables that match puzzles double as they grow. Then come the statistics, and last the page.
        let page = 3000 * puzzles.len().min(20_000) + 100 * all.len().min(500_000);
        let needed = (page + 100 * puzzles.len() + 20 * all.len()) as u64;
        if all.len() > u32::MAX as usize - BATCH || memory::granted().is_some_and(|room| room < needed) {
            let runs = counted(all.len() as u64, "run");
            return Err(format!(
                "the memory that this process may have is full after {runs}; raise `ulimit -v` or the job's limit"
            ));
        }
        all.reserve_exact(BATCH);
        puzzles.reserve_exact(BATCH);
        Ok(())
    }

    /// Notes the layer sizes, the expected answer and the group.
    fn note_puzzle(&mut self, record: &mut Record, puzzle: usize) {
        if let Some(layers) = record.layers.take() {
            self.note_layers(puzzle, layers);
        }
        let (facts, names) = (&mut self.runs.puzzles[puzzle], &mut self.runs.group_names);
        facts.expected = facts.expected.or(record.expected);
        if let Some(group) = record.group.take().filter(|_| facts.group.is_none()) {
            facts.group = Some(*self.groups.entry(group).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() as u32 - 1
            }));
        }
    }

    /// Gives whether the record's moves solve its puzzle, or nothing if no board is stored.
    fn replay(&mut self, record: &mut Record, index: usize) -> Result<Option<Result<(), String>>, String> {
        let facts = &mut self.runs.puzzles[index];
        if facts.text.board().is_none()
            && record.board.is_some()
            && (record.goal.is_some() || record.goal_hash.is_none())
        {
            facts.text = PuzzleText::new(facts.text.id(), record.board.as_deref().unwrap_or_default(), &[]);
            if record.goal.is_some() {
                facts.extra.get_or_insert_default().goal = record.goal.take();
            }
            self.last_parsed = None;
        }
        self.last_parsed.take_if(|(held, _)| *held != index);
        let Some(puzzle) = &self.last_parsed.get_or_insert_with(|| (index, facts.puzzle())).1 else {
            return if facts.text.board().is_some() {
                Err("its board or its goal is no puzzle".into())
            } else {
                Ok(None)
            };
        };
        let (width, height) = (puzzle.width() as u16, puzzle.height() as u16);
        facts.size = Some(BoardSize { width, height, pieces: puzzle.pieces().len() as u8 });
        Ok(Some(judge::replay(record, puzzle).map(|moves| {
            let is_best = !facts.has_solution || record.cost < Some(facts.metric.cost(&facts.text.moves()));
            if let Some(moves) = moves.filter(|_| is_best) {
                facts.text = PuzzleText::new(facts.text.id(), facts.text.board().unwrap_or_default(), &moves);
                facts.has_solution = true;
            }
        })))
    }

    /// The index of the record's puzzle, which is added if it is new.
    fn puzzle(&mut self, record: &mut Record) -> usize {
        let key @ (hash, metric) =
            (record.puzzle_hash.map(|hash| hash.toward(record.goal_hash)), record.metric);
        let (puzzles, file) = (&mut self.runs.puzzles, self.runs.sources.len() as u32);
        let (id, next) = (std::mem::take(&mut record.id), puzzles.len() as u32);
        let first =
            hash.map(|hash| *self.first_with_hash.entry(metric).or_default().entry(hash).or_insert(next));
        let index = match first {
            Some(first) if puzzles.get(first as usize).is_none_or(|known| known.text.id() == id) => first,
            _ => *self.by_id.entry((id.clone(), key)).or_insert_with(|| {
                // An earlier file may spell this puzzle's id differently. But two ids in one file, or in two
                // shards, are two puzzles even if they have the same board.
                let is_free =
                    |&first: &u32| self.last_named_in[first as usize] < file && record.shard.is_none();
                first.filter(is_free).unwrap_or(next)
            }),
        } as usize;
        if index == puzzles.len() {
            puzzles.push(PuzzleFacts::new(&id, record.name.take(), key));
            self.last_named_in.push(file);
        }
        self.last_named_in[index] = file;
        index
    }

    fn entrant(&mut self, record: &Record) -> usize {
        let (entrants, source) = (&mut self.runs.entrants, self.runs.sources.len());
        let index = *self.entrants.entry((record.strategy.clone(), record.threads)).or_insert_with(|| {
            entrants.push(Entrant::of(record, source));
            entrants.len() - 1
        });
        entrants[index].is_self_reported |= record.self_reported;
        index
    }

    /// Keeps the layer sizes of the few puzzles with the most states.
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

    pub fn finish(mut self) -> Result<Runs, ReportError> {
        let mut runs = std::mem::take(&mut self.runs);
        drop(self);
        if runs.all.is_empty() {
            return Err(ReportError::Invalid("there is no run of a valid puzzle to report on".into()));
        }
        name_sources(&mut runs.sources);
        versions::keep_apart(&mut runs);
        order::sort(&mut runs);
        runs.short_folders = short_folders(runs.puzzles.iter().map(|facts| facts.text.id()));
        Ok(runs)
    }
}

fn run_extra(record: Record, ending: Ending, source: &RecordSource) -> Option<Box<RunExtra>> {
    let solutions = record.details.get("solutions").and_then(Value::as_array).filter(|all| all.len() > 1);
    let improvement = |it: &Value| Some((it["seconds"].as_f64()?, it["cost"].as_u64()?.try_into().ok()?));
    let extra = RunExtra {
        improvements: solutions.into_iter().flatten().filter_map(improvement).collect(),
        reason: record.reason.filter(|_| ending.is_abnormal()).map(|why| source.redacted(&why)),
        output: record.output,
    };
    (!extra.improvements.is_empty() || extra.reason.is_some() || extra.output.is_some())
        .then(|| Box::new(extra))
}
