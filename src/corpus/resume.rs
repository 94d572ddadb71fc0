//! Checks stored results against the input, before anything is added to them.

use super::backlog::{Backlog, BacklogIndex};
use super::certificates::DueCertificate;
use super::config::CorpusConfig;
use super::encoding::{Recalled, StoredPuzzle};
use super::feed::{Feed, Note};
use super::observer::Observer;
use super::sink::ResultSink;
use super::tally::Tally;
use super::worker::{NOT_PROVED, PuzzleResult};
use crate::format::{Entry, board_text};
use crate::record::PuzzleHash;
use crate::record::words::printable;
use crate::runtime::error::RunError;
use crate::runtime::journal::cannot_resume;
use crate::runtime::wire_puzzle::WirePuzzle;

/// The results that an earlier run into the same file left in the backlog.
#[derive(Default)]
pub(super) struct EarlierRun {
    waiting: BacklogIndex,
    /// The first of them, which is already read.
    first_waiting: Option<(u64, Vec<u8>)>,
}

/// What the file itself holds.
#[derive(Default)]
pub(super) struct StoredResults {
    pub(super) tally: Tally,
    pub(super) due: Vec<DueCertificate>,
}

impl EarlierRun {
    /// Takes from `feed` the puzzles that `sink` has records of, and opens its backlog. A new sink gets the header.
    /// An old one gives its columns to `config`.
    pub(super) fn take_up(
        config: &mut CorpusConfig,
        sink: &mut ResultSink,
        feed: &mut Feed,
        observer: &mut dyn Observer,
    ) -> Result<(Self, StoredResults, Backlog), RunError> {
        let (facts, mut stored) = (config.method.fact_names(), StoredResults::default());
        let header = &config.encoding.header(&config.blank, facts, &config.settings)[..];
        let Some(journal) = sink.journal() else {
            return sink.write(header).map(|()| Default::default());
        };
        let mut at_header = !header.is_empty();
        journal.replay(if at_header { header } else { b"{\"schema\":" }, |line| {
            if std::mem::take(&mut at_header) {
                config.encoding = config.encoding.of_header(line, header, facts, &config.settings)?;
                return Ok(());
            }
            let recalled = config.encoding.recall(line, facts, &config.settings)?;
            let entry = feed.find_map(|item| item.map_err(|note| observer.note(note)).ok());
            let entry = entry.ok_or("it has more records than the input has puzzles")?;
            let result = result_of(config, recalled, &entry)?;
            let invalid = entry.puzzle.err().map(Note::Invalid);
            result.notes.into_iter().chain(invalid).for_each(|note| observer.note(note));
            stored.tally += result.tally;
            stored.due.extend(result.due.map(|due| *due));
            Ok(())
        })?;

        let path = Backlog::path_for(journal.path());
        let (backlog, waiting) = Backlog::at(path.clone())?;
        let mut earlier = Self { waiting, first_waiting: None };
        earlier.read_waiting();
        if let Some((_, line)) = &earlier.first_waiting {
            config.encoding.recall(line, facts, &config.settings).map_err(|why| cannot_resume(&path, why))?;
        }
        if journal.length() == 0 {
            journal.append(header)?;
        }
        Ok((earlier, stored, backlog))
    }

    /// A line that cannot be read back only means that puzzles are solved again.
    fn read_waiting(&mut self) {
        self.first_waiting = self.waiting.first().and_then(|number| Some((number, self.waiting.pop().ok()?)));
    }

    /// The result of this puzzle, if it was left waiting. Numbers must be asked for in rising order.
    pub(super) fn recall(
        &mut self,
        config: &CorpusConfig,
        number: u64,
        entry: &Entry,
    ) -> Option<PuzzleResult> {
        while self.first_waiting.as_ref()?.0 < number {
            self.read_waiting();
        }
        let (_, line) = self.first_waiting.as_ref().filter(|(stored, _)| *stored == number)?;
        let recalled = config.encoding.recall(line, config.method.fact_names(), &config.settings).ok()?;
        Some(PuzzleResult { number, line: Some(line.clone()), ..result_of(config, recalled, entry).ok()? })
    }
}

/// Checks that a stored line is about this entry, and finds out whether it still lacks its certificate.
fn result_of(config: &CorpusConfig, stored: Recalled, entry: &Entry) -> Result<PuzzleResult, String> {
    let id = printable(&entry.id);
    if stored.id != config.encoding.written(&entry.id) {
        let stored = printable(&stored.id);
        return Err(format!("it was made from other input: it has {stored}, where the input has {id}"));
    }
    let board = entry.puzzle.as_ref().ok();
    let searched =
        || board.and_then(|board| Some(config.changed(board).ok()?.unwrap_or_else(|| board.clone())));
    let other_puzzle = || Err(format!("it was made from other input: {id} is now a different puzzle"));
    match stored.puzzle {
        StoredPuzzle::Hashes { start, goal } => {
            let hashes = board.map(PuzzleHash::of_boards);
            if start != hashes.map(|hashes| hashes.0) {
                return other_puzzle();
            } else if config.goal.is_none() && goal != hashes.and_then(|hashes| hashes.1) {
                return Err(format!("it was made with another goal for {id}"));
            }
        }
        StoredPuzzle::Board(text) => {
            if text != config.encoding.written(&searched().as_ref().map(board_text).unwrap_or_default()) {
                return other_puzzle();
            }
        }
    }
    let mut result = PuzzleResult { tally: stored.tally, ..PuzzleResult::default() };
    let Some(folder) = &config.certificates else { return Ok(result) };
    match searched() {
        Some(puzzle) if stored.tally.is_proved() && !folder.file(&puzzle, config.blank.metric).exists() => {
            let moves = Some(stored.moves).filter(|_| stored.tally.solved > 0);
            result.due =
                Some(Box::new(DueCertificate { id: entry.id.clone(), puzzle: WirePuzzle(puzzle), moves }));
        }
        _ if stored.tally.unproved > 0 => result.notes.push(Note::no_certificate(&entry.id, NOT_PROVED)),
        _ => {}
    }
    Ok(result)
}
