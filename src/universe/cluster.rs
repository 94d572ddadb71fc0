//! A cluster: every state that is reachable from one, through goals too.
//!
//! One search from any state finds the cluster's goals, and a second from all of those finds every distance.

use crate::engine::layers::{LayerOptions, LayerSearch, PruningRule, Sleep};
use crate::engine::search::{Control, Counters, Lease, Stop};
use crate::engine::space::{Key, Positions, Space, State};
use crate::puzzle::{Axis, MAX_CELLS, Puzzle};
use crate::runtime::memory::Recycled;

/// A list that counts toward the memory limit, and whose first few thousand items need no allocation.
struct LeasedList<'a, T: 'static> {
    items: Recycled<Vec<T>>,
    lease: Lease<'a>,
}

impl<'a, T> LeasedList<'a, T> {
    const KEPT_BYTES: usize = 1 << 20;

    fn new(control: &Control<'a>) -> Result<Self, Stop> {
        Ok(Self { items: Recycled::take(), lease: control.lease(0)? })
    }

    fn reserve(&mut self, more: usize) -> Result<&mut Vec<T>, Stop> {
        self.lease.reserve(&mut self.items, more)?;
        Ok(&mut self.items)
    }
}

impl<T> Drop for LeasedList<'_, T> {
    fn drop(&mut self) {
        self.items.clear();
        self.items.shrink_to(Self::KEPT_BYTES / size_of::<T>());
    }
}

/// The first search's findings.
pub(crate) struct Reachable<'w, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> {
    pub(crate) search: LayerSearch<'w, 'a, N, K, R>,
    /// The first state's distance from a goal.
    pub(crate) nearest_goal: Option<u32>,
    goals: LeasedList<'a, R::Node>,
}

/// The second search's findings.
pub(crate) struct Distances<'w, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> {
    /// Its layers are the states by distance from a goal.
    pub(crate) search: LayerSearch<'w, 'a, N, K, R>,
    /// The state farthest from any goal. Ties go to the smallest horizontal mask, then vertical mask.
    pub(crate) hardest: State<N, K>,
}

/// What both searches work with.
pub(crate) struct Cluster<'w, 'a, const N: usize, const K: usize, R> {
    pub(crate) puzzle: &'w Puzzle,
    pub(crate) space: &'w Space<N, K>,
    pub(crate) rule: &'w R,
    pub(crate) options: LayerOptions,
    pub(crate) control: &'w Control<'a>,
}

impl<'w, 'a, const N: usize, const K: usize> Cluster<'w, 'a, N, K, Sleep> {
    /// One that the calling thread explores alone.
    pub(crate) fn sequential(puzzle: &'w Puzzle, space: &'w Space<N, K>, control: &'w Control<'a>) -> Self {
        Self { puzzle, space, rule: &Sleep, options: LayerOptions::SEQUENTIAL, control }
    }
}

impl<'w, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> Cluster<'w, 'a, N, K, R> {
    /// Visits every state. Past `most_states` it stops as for memory.
    pub(crate) fn reachable(&self, most_states: u64) -> Result<Reachable<'w, 'a, N, K, R>, Stop> {
        self.reachable_while(&mut |search, _| search.counters().stored <= most_states)?.ok_or(Stop::Memory)
    }

    /// Shows `goes_on` each layer and the start's distance from a goal, once known. `None` if it says no.
    pub(crate) fn reachable_while(
        &self,
        goes_on: &mut impl FnMut(&LayerSearch<'w, 'a, N, K, R>, Option<u32>) -> bool,
    ) -> Result<Option<Reachable<'w, 'a, N, K, R>>, Stop> {
        let Self { puzzle, space, rule, options, control } = *self;
        let (mut search, mut goals) =
            (LayerSearch::new(space, rule, options, control)?, LeasedList::new(control)?);
        search.start(&space.start())?;
        let goal_board =
            puzzle.goal().map(|goal| Vec::from_iter(goal.iter().map(|&position| position as u8)));
        let goal =
            goal_board.as_ref().filter(|goal| space.reach().allows(goal)).map(|goal| space.state_at(goal));
        let (has_exit, mut nearest_goal) = (goal_board.is_none() && space.reach().allows_exit(puzzle), None);
        while search.width() > 0 {
            if !goes_on(&search, nearest_goal) {
                return Ok(None);
            }
            for nodes in search.frontier().filter(|_| has_exit).flat_map(|stretch| stretch.chunks(64)) {
                control.check()?;
                let is_goal = |node| u64::from(rule.is_at_exit(space, node));
                let mut marks = nodes.iter().rev().fold(0, |marks, node| marks << 1 | is_goal(node));
                let goals = goals.reserve(nodes.len())?;
                while marks != 0 {
                    goals
                        .push(rule.goal_root(space, &rule.state_of(&nodes[marks.trailing_zeros() as usize])));
                    marks &= marks - 1;
                }
            }
            if let Some(goal) =
                goal.filter(|goal| nearest_goal.is_none() && search.store().contains(&goal.key))
            {
                goals.reserve(1)?.push(rule.root(space, &goal));
            }
            nearest_goal = nearest_goal.or((!goals.items.is_empty()).then(|| search.depth()));
            control.progress().raise_bound(search.depth());
            search.advance(&())?;
        }
        Ok(Some(Reachable { search, nearest_goal, goals }))
    }

    /// Every state's distance from a goal. `None` if there is no goal.
    pub(crate) fn distances(
        &self,
        reachable: Reachable<'w, 'a, N, K, R>,
    ) -> Result<Option<Distances<'w, 'a, N, K, R>>, Stop> {
        self.distances_with(reachable, &mut |_, _| ())
    }

    /// As [`distances`](Self::distances), and shows `visit` each distance with its states.
    pub(crate) fn distances_with(
        &self,
        reachable: Reachable<'w, 'a, N, K, R>,
        visit: &mut dyn FnMut(u32, &[Key<K>]),
    ) -> Result<Option<Distances<'w, 'a, N, K, R>>, Stop> {
        let (Self { space, rule, options, control, .. }, Reachable { search, goals, .. }) = (self, reachable);
        drop(search);
        let mut search = LayerSearch::new(space, *rule, *options, control)?;
        for goals in goals.items.chunks(1 << 14) {
            control.check()?;
            search.add(goals)?;
        }
        search.finish_layer()?;
        drop(goals);
        let mut farthest = LeasedList::<Key<K>>::new(control)?;
        while search.width() > 0 {
            farthest.items.clear();
            for stretch in search.frontier() {
                farthest.reserve(stretch.len())?.extend(stretch.iter().map(|node| rule.key(node)));
            }
            visit(search.depth(), &farthest.items);
            search.advance(&())?;
        }
        let mut states = farthest.items.iter().map(|key| space.state_of(key));
        let hardest = match farthest.items.len() {
            1 => states.next(),
            _ => states.min_by_key(|state| masks(self.puzzle, &space.positions(&state.board))),
        };
        Ok(hardest.map(|hardest| Distances { search, hardest }))
    }

    /// The board of one of the cluster's states.
    pub(crate) fn board(&self, state: &State<N, K>) -> Puzzle {
        let positions = self.space.positions(&state.board);
        self.puzzle.rearranged(positions.map(usize::from)).expect("every state is a legal board")
    }
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> Reachable<'_, '_, N, K, R> {
    pub(crate) fn counters(&self) -> Counters {
        self.search.counters()
    }
}

/// The cells of the horizontal pieces and of the vertical ones, as two numbers with their highest words first.
fn masks(puzzle: &Puzzle, positions: &Positions) -> [[u64; MAX_CELLS / 64]; 2] {
    let mut masks = [[0; MAX_CELLS / 64]; 2];
    for (piece, &position) in puzzle.pieces().iter().zip(positions) {
        let mask = &mut masks[usize::from(piece.axis == Axis::Vertical)];
        for along in usize::from(position)..usize::from(position) + piece.length {
            let cell = piece.axis.cell(piece.line(), along);
            let bit = cell.row * puzzle.width() + cell.column;
            mask[MAX_CELLS / 64 - 1 - bit / 64] |= 1 << (bit % 64);
        }
    }
    masks
}
