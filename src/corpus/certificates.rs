//! The certificates of a run.
//!
//! A certificate can take far longer than its answer, and no answer waits for that. One that is not found at once is
//! deferred: its record goes out with the path that it will have, and it is made when all answers are written.

use std::fs::{self, File};
use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::feed::Note;
use crate::engine::search::{Outcome, Stop, Task, Verdict};
use crate::puzzle::{Metric, Puzzle, verify};
use crate::record::{MoveList, PuzzleHash, Record};
use crate::runtime::error::RunError;
use crate::runtime::output::OutputFile;
use crate::runtime::wire_puzzle::WirePuzzle;
use crate::solver::{ProofKind, Solver};

/// The longest that an answer waits for its certificate.
const FIRST_TRY: Duration = Duration::from_secs(1);
const FIRST_WORDS: &[u8; 20] = b"c redcar certificate";

/// In a record's `details`.
pub(super) const NO_CERTIFICATE: &str = "no_certificate";
const DEFERRED: &str = "certificate_deferred";

pub struct CertificateFolder {
    pub path: PathBuf,
    /// Whether a file that is no certificate may be replaced.
    pub force: bool,
}

/// A proved answer that has no certificate yet.
#[derive(Serialize, Deserialize)]
pub(super) struct DueCertificate {
    pub(super) id: String,
    pub(super) puzzle: WirePuzzle,
    /// As a line of results has them. There are none if the puzzle is unsolvable.
    pub(super) moves: Option<String>,
}

impl CertificateFolder {
    pub(super) fn file(&self, puzzle: &Puzzle, metric: Metric) -> PathBuf {
        let (start, goal) = PuzzleHash::of_boards(puzzle);
        let goal = goal.map(|goal| format!("{goal}-")).unwrap_or_default();
        self.path.join(format!("{start}-{goal}{metric}.cert"))
    }

    /// Tries briefly, and says in `record`, which holds the answer, what came of it.
    pub(super) fn try_now(
        &self,
        solver: &Solver,
        puzzle: &Puzzle,
        record: &mut Record,
        notes: &mut Vec<Note>,
    ) -> Option<DueCertificate> {
        let has_more_time = solver.settings().time_limit.is_none_or(|limit| limit > FIRST_TRY);
        let time_limit = if has_more_time { Some(FIRST_TRY) } else { solver.settings().time_limit };
        let moves = record.moves.as_ref().map(MoveList::to_string);
        let due = DueCertificate { id: record.id.clone(), puzzle: WirePuzzle(puzzle.clone()), moves };
        let path = self.file(puzzle, record.metric).display().to_string();
        match self.write(solver, &due, record.metric, time_limit) {
            Ok(()) => record.certificate = Some(path),
            Err(Missing::Search(stop))
                if stop == Stop::Interrupted || (stop == Stop::Time && has_more_time) =>
            {
                record.certificate = Some(path);
                record.details.insert(DEFERRED.to_owned(), true.into());
                return Some(due);
            }
            Err(missing) => {
                record.details.insert(NO_CERTIFICATE.to_owned(), missing.to_string().into());
                notes.push(missing.note(&due.id));
            }
        }
        None
    }

    /// Takes the solver's whole time limit.
    pub(super) fn make(&self, solver: &Solver, due: &DueCertificate, metric: Metric) -> Result<(), Note> {
        self.write(solver, due, metric, solver.settings().time_limit).map_err(|missing| missing.note(&due.id))
    }

    fn write(
        &self,
        solver: &Solver,
        DueCertificate { puzzle: WirePuzzle(puzzle), moves, .. }: &DueCertificate,
        metric: Metric,
        time_limit: Option<Duration>,
    ) -> Result<(), Missing> {
        let outcome = match moves.as_deref().map(|moves| MoveList::of_text(moves).on(puzzle)) {
            None => Outcome::new(Verdict::Unsolvable, 0),
            Some(Some(moves)) if verify::replay(puzzle, &moves).is_ok() => {
                let cost = metric.cost(&moves);
                Outcome::new(Verdict::Solved(moves), cost)
            }
            Some(_) => return Err(Stop::GaveUp("the stored moves do not solve it".into()).into()),
        };
        let certify =
            || solver.certify_within(time_limit, &Task::new(puzzle, metric), &outcome, &ProofKind::ALL);
        let text = panic::catch_unwind(AssertUnwindSafe(certify)).map_err(|_| Missing::Crash)??;

        fs::create_dir_all(&self.path).map_err(RunError::at(self.path.display()))?;
        let (path, mut start) = (self.file(puzzle, metric), [0; FIRST_WORDS.len()]);
        // A corpus may hold a puzzle twice, so another thread may take a free name meanwhile.
        let is_own = path.symlink_metadata().is_err()
            || File::open(&path)
                .and_then(|mut file| file.read_exact(&mut start))
                .is_ok_and(|()| start == *FIRST_WORDS);
        Ok(OutputFile::save(&path, text, self.force || is_own)?)
    }
}

#[derive(Debug, thiserror::Error)]
enum Missing {
    #[error(transparent)]
    Search(#[from] Stop),
    #[error("the search for a certificate crashed")]
    Crash,
    #[error(transparent)]
    File(#[from] RunError),
}

impl Missing {
    fn note(&self, id: &str) -> Note {
        match self {
            Self::Search(Stop::WrongSolution(_)) | Self::Crash => Note::Bug(format!("{id}: {self}")),
            Self::Search(stop) => Note::no_certificate(id, stop),
            Self::File(error) => Note::Unreadable(error.to_string()),
        }
    }
}
