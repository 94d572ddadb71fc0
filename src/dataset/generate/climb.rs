//! Seeded random puzzles that are made hard by hill climbing.
//!
//! A climb changes one piece or wall at a time. A *deep* climb keeps to boards whose whole cluster can be
//! explored, and jumps to the cluster's hardest state. A *wide* one climbs on the closure bound, which takes
//! microseconds on any board, and proves each gain with A*. Effort is counted in states, never in time, so a
//! climb's result depends on its seed alone.

use fastrand::Rng;
use foldhash::HashMap;

use super::draft::Draft;
use super::summit::Summit;
use crate::engine::contract::Spec;
use crate::engine::heuristic::{Closure, Heuristic};
use crate::engine::search::{Control, Settings, Task};
use crate::puzzle::{Axis, Cell, MAX_PIECES, Metric, Piece, Puzzle, PuzzleError, Side};
use crate::universe::{Found, label, within};

/// A climb is abandoned after this many boards in a row that are no harder, for each cell of the board.
const PATIENCE: usize = 40;
/// Boards drawn in search of a first one to climb from.
const FIRST_DRAWS: usize = 300;
/// The limit of [`Climber::max_states`].
const MOST_STATES: u64 = 10_000_000;
/// About what A* holds for each state, and what it needs for any.
const BYTES_PER_STATE: u64 = 64;
const BYTES_AT_LEAST: u64 = 1 << 20;

/// The kind of board to make, and how.
#[derive(Clone, Debug)]
pub struct Climber {
    /// The board's columns and rows.
    pub size: (usize, usize),
    /// The pieces, with the target. `None` lets the number vary.
    pub pieces: Option<usize>,
    /// The walls.
    pub walls: usize,
    /// Whether to climb wide even where a deep climb could start.
    pub wide: bool,
    /// About the most states to visit for any one board.
    pub max_states: u64,
    /// Whether a deep climb gives up sooner: on a changed board that has lost a third of the cost, though its cluster
    /// may hold a hard one elsewhere, and on a plateau. More climbs fail, but hard puzzles come about twice as fast.
    pub is_impatient: bool,
    /// With the climb's number, this decides everything.
    pub seed: u64,
}

impl Climber {
    /// Says why no such board can exist, if that is plain.
    pub fn check(&self) -> Result<(), String> {
        if !(1..=MOST_STATES).contains(&self.max_states) {
            return Err(format!("the states to visit for one board are from 1 to {MOST_STATES}"));
        }
        let (width, height) = self.size;
        if width < 3 {
            return Err("the target needs a board at least 3 cells wide".to_owned());
        }
        self.assemble(vec![self.target(0)], Vec::new()).map_err(|error| error.to_string())?;
        match self.pieces.unwrap_or(1) {
            pieces if !(1..=MAX_PIECES).contains(&pieces) => {
                Err(format!("a board has from 1 to {MAX_PIECES} pieces"))
            }
            pieces if self.walls.saturating_add(2 * pieces) >= width * height => Err(format!(
                "{pieces} pieces and {} walls leave no room to move on a {width}x{height} board",
                self.walls
            )),
            _ => Ok(()),
        }
    }

    /// Climb number `number`: its hardest puzzle, which ends it as soon as it costs `goal`.
    pub fn climb(&self, number: u64, goal: u32, metric: Metric, settings: &Settings) -> Option<Found> {
        let mut rng = self.rng(number);
        let deep = if self.wide { None } else { self.climb_deep(&mut rng, goal, metric, settings) };
        // This is what bounds each proof, in a way that does not depend on the machine.
        let for_proofs = Settings { memory_limit: self.proof_bytes(), ..settings.clone() };
        deep.or_else(|| within(&for_proofs, |control| self.climb_wide(&mut rng, goal, metric, control)))
    }

    /// The random numbers of one numbered piece of work.
    pub(super) fn rng(&self, number: u64) -> Rng {
        Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ number.wrapping_mul(0xD6E8_FEB8_6659_FD93))
    }

    /// `settings` with ample memory for a cluster of `max_states`, and the same on any machine.
    pub(super) fn bounded(&self, settings: &Settings) -> Settings {
        Settings { memory_limit: self.proof_bytes().saturating_mul(64), ..settings.clone() }
    }

    fn proof_bytes(&self) -> u64 {
        self.max_states.saturating_mul(BYTES_PER_STATE).saturating_add(BYTES_AT_LEAST)
    }

    fn climb_deep(&self, rng: &mut Rng, goal: u32, metric: Metric, settings: &Settings) -> Option<Found> {
        within(&self.bounded(settings), |control| {
            let most_states = &|_| self.max_states;
            let hardest = |puzzle: &Puzzle, least_cost| {
                Summit { puzzle, least_cost, most_states, explored: None, control }.find(metric)
            };
            let mut draws = (0..FIRST_DRAWS).take_while(|_| control.check().is_ok());
            let mut best = draws.find_map(|_| {
                hardest(&self.draw(rng, self.size.0 - 2)?, 0).filter(|found| found.moves > 0)
            })?;
            // A tight board has few neighbours, so most changes have been tried before.
            let mut tried: HashMap<Puzzle, Option<Found>> = HashMap::default();
            let (mut idle, patience) = (0, self.patience() / if self.is_impatient { 6 } else { 1 });
            while best.moves < goal && idle < patience && control.check().is_ok() {
                idle += 1;
                let Some(changed) = self.changed(rng, &best.puzzle) else { continue };
                let least_moves = if self.is_impatient { best.moves * 2 / 3 } else { 0 };
                match tried.entry(changed).or_insert_with_key(|puzzle| hardest(puzzle, least_moves)) {
                    Some(found) if found.moves > best.moves => {
                        (best, idle) = (found.clone(), 0);
                        tried.clear();
                    }
                    // Equal costs are taken too: most gains lie across a plateau.
                    Some(found) if found.moves == best.moves => best = found.clone(),
                    _ => {}
                }
            }
            Some(best)
        })
    }

    fn climb_wide(&self, rng: &mut Rng, goal: u32, metric: Metric, control: &Control<'_>) -> Option<Found> {
        let astar = "astar:heuristic=closure".parse::<Spec>().ok()?.build();
        let bound = |puzzle: Puzzle| {
            let positions: Vec<u8> = puzzle.pieces().iter().map(|piece| piece.position() as u8).collect();
            let bound = Closure.prepare(&Task::new(&puzzle, metric), control).ok()?.estimate(&positions)?;
            Some((bound, puzzle))
        };
        let prove = |puzzle: &Puzzle| {
            let moves = astar.search(&Task::new(puzzle, metric), control).cost(metric)?;
            Some(Found { puzzle: puzzle.clone(), moves, states: None })
        };
        let mut draws = (0..FIRST_DRAWS).take_while(|_| control.check().is_ok());
        let (mut current, mut best) = draws.find_map(|_| {
            let first = bound(self.draw(rng, 0)?)?;
            prove(&first.1).map(|found| (first, found))
        })?;
        let (mut proved, mut idle) = (current.clone(), 0);
        while best.moves < goal && idle < self.patience() && control.check().is_ok() {
            idle += 1;
            let Some(next) = self.changed(rng, &current.1).and_then(bound).filter(|next| next.0 >= current.0)
            else {
                continue;
            };
            current = next;
            if current.0 > proved.0 {
                match prove(&current.1) {
                    Some(found) => {
                        (proved, idle, best) =
                            (current.clone(), 0, std::cmp::max_by_key(best, found, |found| found.moves))
                    }
                    // A failed proof costs as much as thousands of bounds.
                    None => (current, idle) = (proved.clone(), idle + self.patience() / 16),
                }
            }
        }
        Some(best)
    }

    fn patience(&self) -> usize {
        PATIENCE * self.size.0 * self.size.1
    }

    pub(super) fn target(&self, column: usize) -> Piece {
        let corner = Cell { row: self.size.1.saturating_sub(1) / 2, column };
        Piece { label: label(0), axis: Axis::Horizontal, corner, length: 2 }
    }

    /// The target comes first among `pieces`.
    pub(super) fn assemble(&self, mut pieces: Vec<Piece>, walls: Vec<Cell>) -> Result<Puzzle, PuzzleError> {
        // One order and one naming, so that equal boards compare equal.
        pieces[1..].sort_by_key(|piece| piece.corner);
        pieces.iter_mut().enumerate().for_each(|(index, piece)| piece.label = label(index));
        Puzzle::new(self.size.0, self.size.1, pieces, walls, 0, Side::Right)
    }

    /// A random board with the target at `column`.
    fn draw(&self, rng: &mut Rng, column: usize) -> Option<Puzzle> {
        let cells = self.size.0 * self.size.1 - self.walls;
        let count = self.pieces.unwrap_or_else(|| rng.usize(cells / 4..=cells / 3).clamp(1, MAX_PIECES));
        let mut draft = Draft::new(self.size, vec![self.target(column)], Vec::new());
        (0..self.walls).try_for_each(|_| draft.add_wall(rng))?;
        let filled = (1..count).try_for_each(|_| draft.add_piece(rng));
        (filled.is_some() || self.pieces.is_none()).then(|| self.assemble(draft.pieces, draft.walls).ok())?
    }

    /// The board with a piece or two, or a wall, put somewhere else; or with one more piece or one fewer.
    fn changed(&self, rng: &mut Rng, puzzle: &Puzzle) -> Option<Puzzle> {
        let (mut pieces, mut walls) = (puzzle.pieces().to_vec(), puzzle.walls().to_vec());
        let moves_wall = rng.usize(..pieces.len() + walls.len()) < walls.len();
        let (removed, added) = match rng.usize(..6) {
            _ if moves_wall => (0, 0),
            0 if self.pieces.is_none() => (1, 0),
            1 if self.pieces.is_none() => (0, 1),
            2 => (2, 2),
            _ => (1, 1),
        };
        for _ in 0..removed {
            let others = Some(pieces.len() - 1).filter(|&others| others > 0)?;
            pieces.swap_remove(1 + rng.usize(..others));
        }
        if moves_wall {
            walls.swap_remove(rng.usize(..walls.len()));
        }
        let mut draft = Draft::new(self.size, pieces, walls);
        if moves_wall {
            draft.add_wall(rng)?;
        }
        (0..added).try_for_each(|_| draft.add_piece(rng))?;
        self.assemble(draft.pieces, draft.walls).ok()
    }
}
