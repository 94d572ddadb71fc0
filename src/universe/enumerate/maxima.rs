//! The few states of a set of pieces that may be a puzzle under some wall set.
//!
//! Such a state is the hardest of its cluster, so it is a *local maximum*: no state near it is farther from a goal, or
//! as far and ahead in the [tie-break](super::ties). Its distance needs each of its walls, and each of its pieces. The
//! cheapest of these tests come first.

use super::bystanders::Shapes;
use super::goals::goals;
use super::masked::{MaskedSearch, Visit};
use super::mirror::{Images, mirrored};
use super::ties::tie_break;
use super::wall_sets::{WallSets, cells_of};
use super::walled_space::WalledSpace;
use crate::engine::layers::{LayerOptions, LayerSearch, Sleep};
use crate::engine::search::{Control, Stop, Strategy, Task};
use crate::engine::space::{Bits, Positions, Slide, Space, SpaceJob, State};
use crate::puzzle::{Axis, Metric, Move, Puzzle, Side};
use crate::runtime::cpu::accelerated;
use crate::universe::minimal::is_minimal;

/// How many equally hard states around a candidate are looked at. More would cost more than the test of its pieces.
const PLATEAU: usize = 16;

/// Gives minimal boards, among which is the puzzle of each cluster that has one.
pub(super) struct LocalMaxima<'s, 'a, const L: usize> {
    pub(super) pieces: &'s Puzzle,
    pub(super) seeds: &'s [Positions],
    pub(super) wall_sets: &'s WallSets<L>,
    pub(super) images: Images,
    pub(super) solver: &'s dyn Strategy,
    pub(super) control: &'s Control<'a>,
}

impl<const L: usize> SpaceJob for LocalMaxima<'_, '_, L> {
    type Output = Result<Vec<Puzzle>, Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output {
        if const { K > 1 } {
            unreachable!("the keys of a 7x7 fit one word");
        }
        let Self { pieces, seeds, wall_sets, images, solver, control } = self;
        let from_seeds = LayerSearch::new(space, &Sleep, LayerOptions::SEQUENTIAL, control)?;
        let goals = goals(space, seeds.iter().map(|seed| space.state_at(seed)), from_seeds, u64::MAX)?;
        let vertical = (0..space.pieces()).filter(|&piece| pieces.pieces()[piece].axis == Axis::Vertical);
        let vertical = vertical.fold(Bits::default(), |slots, piece| slots | space.slots_of_piece(piece));

        let (walled, mut candidates) = (WalledSpace::new(pieces, space, wall_sets), Vec::new());
        let search = MaskedSearch::run(
            &walled,
            &goals,
            control,
            #[inline(always)]
            |visit: Visit<'_, N, K, L>| {
                // A move up or left gains in the tie-break.
                let (forward, back) = space.moves_each_way(&visit.state.board);
                add_candidates(&walled, &visit, back, false, &mut candidates);
                if images == Images::Both {
                    add_candidates(
                        &walled,
                        &visit,
                        back & !vertical | forward & vertical,
                        true,
                        &mut candidates,
                    );
                }
            },
        )?;

        let (mut boards, shapes) = (Vec::new(), Shapes::of(pieces));
        for candidate in candidates {
            let (positions, walls) =
                (space.positions(&candidate.state.board), wall_sets.walls(candidate.wall_set));
            if !accelerated(
                #[inline(always)]
                || {
                    !shapes.has_bystander(&positions, walls)
                        && candidate.tops_its_plateau(pieces, &walled, &search)
                },
            ) {
                continue;
            }
            let moved = pieces.pieces().iter().zip(positions);
            let moved = moved.map(|(piece, position)| piece.at(position.into())).collect();
            let walls = cells_of(walls).collect();
            let board = Puzzle::new(pieces.width(), pieces.height(), moved, walls, 0, Side::Right)
                .expect("every state is a legal board");
            let solution = candidate.solution(&walled, &search);
            if is_minimal(&Task::new(&board, Metric::Moves), &solution, solver, control)? {
                boards.push(if candidate.is_mirrored { mirrored(&board) } else { board });
            }
        }
        Ok(boards)
    }
}

/// A state under one wall set, or the mirror image of that.
struct Candidate<const N: usize, const K: usize> {
    state: State<N, K>,
    depth: u32,
    wall_set: usize,
    is_mirrored: bool,
}

/// Adds a visit under each wall set that it needs all of, and that blocks each `gaining` move but the ways back.
#[inline(always)]
fn add_candidates<const N: usize, const K: usize, const L: usize>(
    walled: &WalledSpace<'_, N, K, L>,
    &Visit { state, depth, wall_sets, ways_back }: &Visit<'_, N, K, L>,
    gaining: Bits<N>,
    is_mirrored: bool,
    candidates: &mut Vec<Candidate<N, K>>,
) {
    let (to_block, mut left) = (gaining & !ways_back, wall_sets);
    // At a state's first visit no wall is needed, so none can block.
    if wall_sets.contains(0) & !to_block.is_empty() {
        return;
    }
    for slot in to_block {
        left = left & !*walled.allowing(walled.space.slide(&state.board, slot));
        if left.is_empty() {
            return;
        }
    }
    let needed = left & walled.wall_sets.minimal(wall_sets);
    candidates.extend(needed.into_iter().map(|wall_set| Candidate {
        state: *state,
        depth,
        wall_set,
        is_mirrored,
    }));
}

impl<const N: usize, const K: usize> Candidate<N, K> {
    /// The move of a slot and the visit that it leads to, unless a wall blocks it or it leads to a goal.
    #[inline(always)]
    fn neighbour<const L: usize>(
        &self,
        state: &State<N, K>,
        slot: usize,
        walled: &WalledSpace<'_, N, K, L>,
        search: &MaskedSearch<'_, N, K, L>,
    ) -> Option<(Slide, u32)> {
        let slide = walled.space.slide(&state.board, slot);
        if !walled.allowing(slide).contains(self.wall_set) {
            return None;
        }
        Some((slide, search.visit(walled.space.key_after(&state.key, slide)[0], self.wall_set)?))
    }

    #[inline(always)]
    fn tops_its_plateau<const L: usize>(
        &self,
        pieces: &Puzzle,
        walled: &WalledSpace<'_, N, K, L>,
        search: &MaskedSearch<'_, N, K, L>,
    ) -> bool {
        let order =
            |state: &State<N, K>| tie_break(pieces, &walled.space.positions(&state.board), self.is_mirrored);
        let (layer, own) = (search.layer(self.depth), order(&self.state));
        let (mut plateau, mut seen, mut next) = ([self.state; PLATEAU], 1, 0);
        while next < seen {
            for slot in walled.space.moves(&plateau[next].board) {
                let Some((slide, visit)) = self.neighbour(&plateau[next], slot, walled, search) else {
                    continue;
                };
                if visit >= layer.end {
                    return false;
                }
                if visit >= layer.start && seen < PLATEAU {
                    let state = walled.space.after(&plateau[next], slide);
                    if plateau[..seen].iter().all(|other| other.key != state.key) {
                        if order(&state) < own {
                            return false;
                        }
                        (plateau[seen], seen) = (state, seen + 1);
                    }
                }
            }
            next += 1;
        }
        true
    }

    fn solution<const L: usize>(
        &self,
        walled: &WalledSpace<'_, N, K, L>,
        search: &MaskedSearch<'_, N, K, L>,
    ) -> Vec<Move> {
        let (mut solution, mut state) = (Vec::with_capacity(self.depth as usize), self.state);
        for depth in (1..self.depth).rev() {
            let slots = walled.space.moves(&state.board).into_iter();
            let mut neighbours = slots.filter_map(|slot| self.neighbour(&state, slot, walled, search));
            let down = neighbours.find(|&(_, visit)| visit < search.layer(depth).end);
            let (slide, _) = down.expect("every state has a parent");
            solution.push(walled.space.describe(slide));
            state = walled.space.after(&state, slide);
        }
        // The search holds no goals. Only the pieces that move and the number of moves matter.
        solution.push(Move { piece: 0, cells: 1 });
        solution
    }
}
