//! One search backward from the goals of a set of pieces, for all wall sets at once.
//!
//! Walls only take states and moves away. So each state carries a mask of the wall sets under which it has been
//! reached, and a move passes on those that have no wall in its way. This is multi-source breadth-first search (Then
//! and others, "The more the merrier", 2014), with a bit for each subgraph in place of each source.
//!
//! A state is *visited* at each depth at which its mask gains a bit. Walls seldom change a distance, so most states
//! are visited once. Moves that commute do so among any walls, so [sleep sets](Sleep) still prune. Which path to a state
//! sorts first depends on the walls, so a move sleeps only if it does on every path that arrives at that depth.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::wall_sets::Aligned;
use super::walled_space::WalledSpace;
use crate::engine::layers::Sleep;
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::space::{Bits, Slide, Space, State};
use crate::runtime::cpu::{accelerated, prefetch};
use crate::runtime::memory::Recycled;

/// A collision costs a mispredicted branch, so the table has at least this many slots for each state.
const SLOTS_PER_STATE: usize = 2;
/// A guess at how many other states a goal leads to.
const STATES_PER_GOAL: usize = 10;
/// The visits that are expanded together.
const BATCH: usize = 64;
/// More than a state of a 7x7 has.
const MOST_MOVES: usize = 64;
/// A thread keeps the buffers of a search of up to this many visits for the next.
const KEPT_VISITS: usize = 1 << 18;

/// How a visit came about. Visit 0 is of no state, and its mask is empty.
#[derive(Clone, Copy, Default)]
struct Arrival<const N: usize> {
    parent: u32,
    /// The state's visit before this one.
    earlier: u32,
    slide: Slide,
    /// Of all the moves that arrive at this depth: what any leaves awake, and what may undo the last move of any.
    awake: Bits<N>,
    ways_back: Bits<N>,
}

/// A state's key, and its latest visit.
#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    visit: u32,
}

#[derive(Default)]
struct Buffers<const N: usize, const K: usize, const L: usize> {
    /// For each visit, the wall sets under which its state has been reached so far.
    masks: Vec<Aligned<L>>,
    arrivals: Vec<Arrival<N>>,
    states: Vec<State<N, K>>,
    slots: Vec<Slot>,
    /// The first visit of each depth, and then that of the layer that is being made.
    layers: Vec<u32>,
    opened: Vec<Opened<N, L>>,
    /// The moves to make, each as its place in `opened` and its slot.
    moves: Vec<(u8, u8)>,
    /// The same moves, with the keys that they lead to.
    successors: Vec<(u64, Slide)>,
}

/// A visit whose moves are being made.
#[derive(Clone, Copy, Default)]
struct Opened<const N: usize, const L: usize> {
    wall_sets: Aligned<L>,
    legal: Bits<N>,
    awake: Bits<N>,
    ways_back: Bits<N>,
}

/// A state at its depth.
pub(super) struct Visit<'v, const N: usize, const K: usize, const L: usize> {
    pub(super) state: &'v State<N, K>,
    pub(super) depth: u32,
    /// The wall sets under which this is its distance from a goal.
    pub(super) wall_sets: Bits<L>,
    /// Any move that leads nearer to a goal under one of them is among these.
    pub(super) ways_back: Bits<N>,
}

/// The distance of each state but the goals, under each wall set. Keys must be of one word.
pub(super) struct MaskedSearch<'a, const N: usize, const K: usize, const L: usize> {
    buffers: Recycled<Buffers<N, K, L>>,
    lease: Lease<'a>,
    visits: usize,
}

impl<'a, const N: usize, const K: usize, const L: usize> MaskedSearch<'a, N, K, L> {
    /// Searches from `goals`, and shows `inspect` each visit of another state.
    #[inline(always)]
    pub(super) fn run(
        walled: &WalledSpace<'_, N, K, L>,
        goals: &[State<N, K>],
        control: &Control<'a>,
        mut inspect: impl FnMut(Visit<'_, N, K, L>),
    ) -> Result<Self, Stop> {
        let mut search =
            Self { buffers: Recycled::take(), lease: control.lease(0)?, visits: 1 + goals.len() };
        let Buffers { slots, layers, opened, moves, successors, .. } = &mut *search.buffers;
        slots.clear();
        layers.splice(.., [1, search.visits as u32]);
        opened.resize(BATCH, Opened::default());
        moves.resize(BATCH * MOST_MOVES, (0, 0));
        successors.resize(BATCH * MOST_MOVES, (0, Slide::default()));
        search.grow(goals[0], search.visits, goals.len() * STATES_PER_GOAL)?;
        accelerated(
            #[inline(always)]
            || {
                let Buffers { masks, states, .. } = &mut *search.buffers;
                for ((goal, state), mask) in goals.iter().zip(&mut states[1..]).zip(&mut masks[1..]) {
                    (*state, mask.0) = (*goal, walled.beside(goal));
                }
                while let [.., first, next] = search.buffers.layers[..]
                    && first < next
                {
                    let depth = search.buffers.layers.len() as u32 - 2;
                    for start in (first as usize..next as usize).step_by(BATCH) {
                        let batch = start..(start + BATCH).min(next as usize);
                        let moves = search.open(walled, batch.clone(), depth == 0);
                        let Buffers { masks, slots, .. } = &*search.buffers;
                        let visits = search.visits + moves + 1;
                        if visits > masks.len() || (visits - goals.len()) * SLOTS_PER_STATE > slots.len() {
                            search.grow(goals[0], visits, visits - goals.len())?;
                        }
                        search.list_successors(walled.space, start, moves);
                        let Buffers { states, opened, .. } = &*search.buffers;
                        for (state, opened) in states[batch].iter().zip(opened).filter(|_| depth > 0) {
                            inspect(Visit {
                                state,
                                depth,
                                wall_sets: opened.wall_sets.0,
                                ways_back: opened.ways_back,
                            });
                        }
                        search.make_moves(walled, start, moves, next);
                    }
                    search.buffers.layers.push(search.visits as u32);
                    control.check()?;
                }
                Ok::<(), Stop>(())
            },
        )?;
        Ok(search)
    }

    /// Works out the states of some visits, lists the moves that are awake, and gives their number.
    #[inline(always)]
    fn open(&mut self, walled: &WalledSpace<'_, N, K, L>, batch: Range<usize>, are_goals: bool) -> usize {
        let Buffers { masks, arrivals, states, opened, moves, .. } = &mut *self.buffers;
        let (masks, arrivals, states, moves) = (&masks[..], &arrivals[..], &mut states[..], &mut moves[..]);
        let (space, mut count, useful) = (walled.space, 0, !walled.space.arrival());
        for ((visit, opened), place) in batch.zip(opened).zip(0..) {
            let arrival = if are_goals {
                Arrival { awake: space.retreats(), ..Arrival::default() }
            } else {
                arrivals[visit]
            };
            if !are_goals {
                states[visit] = space.after(&states[arrival.parent as usize], arrival.slide);
            }
            let legal = space.moves(&states[visit].board);
            let wall_sets = Aligned(masks[visit].0 & !masks[arrival.earlier as usize].0);
            *opened = Opened {
                wall_sets,
                legal,
                awake: legal & arrival.awake,
                ways_back: legal & arrival.ways_back,
            };

            // Nearly every state has fewer than four, so this loop is predicted.
            let mut left = opened.awake & useful;
            let end = count + left.count();
            loop {
                moves[count..count + 4].fill_with(|| (place, left.pop_first().unwrap_or(0) as u8));
                count += 4;
                if count >= end {
                    break;
                }
            }
            count = end;
        }
        count
    }

    /// Works out `count` of the listed moves, and starts to load their slots.
    #[inline(always)]
    fn list_successors(&mut self, space: &Space<N, K>, first: usize, count: usize) {
        let Buffers { states, slots, moves, successors, .. } = &mut *self.buffers;
        let (states, slots) = (&states[first..], &slots[..]);
        for (&(place, slot), successor) in moves[..count].iter().zip(successors) {
            let parent = &states[usize::from(place)];
            let slide = space.slide(&parent.board, slot.into());
            *successor = (space.key_after(&parent.key, slide)[0], slide);
            prefetch(&slots[home(slots, successor.0)]);
        }
    }

    /// Makes `count` of the listed moves, from the batch that starts at visit `first`.
    #[inline(always)]
    fn make_moves(&mut self, walled: &WalledSpace<'_, N, K, L>, first: usize, count: usize, next_layer: u32) {
        let Buffers { masks, arrivals, states, slots, opened, moves, successors, .. } = &mut *self.buffers;
        let (masks, arrivals, slots) = (&mut masks[..], &mut arrivals[..], &mut slots[..]);
        let (states, opened, space, mut visits) =
            (&states[..], &opened[..], walled.space, self.visits as u32);
        for &(key, _) in &successors[..count] {
            let mask = &masks[slots[home(slots, key)].visit as usize].0.0;
            prefetch(&mask[0]);
            prefetch(&mask[L - 1]);
        }
        for (&(place, _), &(key, slide)) in moves[..count].iter().zip(&*successors) {
            let (parent, opened) = (first + usize::from(place), &opened[usize::from(place)]);
            let entry = &mut slots[find(slots, key)];
            let (latest, passed) = (entry.visit, opened.wall_sets.0 & *walled.allowing(slide));
            let (known, is_queued) = (masks[latest as usize].0, latest >= next_layer);

            // Whether this makes a visit cannot be predicted. So the next one is always written, and is kept by
            // counting it.
            let is_new = !(passed & !known).is_empty() & !is_queued;
            let visit = select_unpredictable(is_queued, latest, visits) as usize;
            arrivals[visits as usize] =
                Arrival { parent: parent as u32, earlier: latest, slide, ..Arrival::default() };
            masks[visit].0 = known | passed;
            *entry = Slot { key, visit: select_unpredictable(is_new, visits, latest) };
            visits += u32::from(is_new);

            // A shortest path may end in this move, or in an earlier one of another piece that commutes with it.
            let Arrival { awake, ways_back, .. } = &mut arrivals[visit];
            let board = space.board_after(&states[parent].board, slide);
            let inherited = opened.ways_back & !space.interference(&board, slide).redundant;
            *ways_back = *ways_back | inherited | space.slots_of_destination(space.undo(slide));
            *awake = *awake | Sleep::awake_after(space, (opened.legal, opened.awake), slide, &board);
        }
        self.visits = visits as usize;
    }

    /// Makes room for so many visits and states in all.
    fn grow(&mut self, filler: State<N, K>, visits: usize, states: usize) -> Result<(), Stop> {
        let buffers = &mut *self.buffers;
        let visits = visits.next_power_of_two().max(buffers.masks.len());
        let slots = (states * SLOTS_PER_STATE).next_power_of_two().max(buffers.slots.len());
        u32::try_from(visits).map_err(|_| Stop::Memory)?;
        let visit_bytes = size_of::<(Aligned<L>, Arrival<N>, State<N, K>)>();
        self.lease.raise_to(visits * visit_bytes + 2 * slots * size_of::<Slot>())?;
        buffers.masks.resize(visits, Aligned::default());
        buffers.arrivals.resize(visits, Arrival::default());
        buffers.states.resize(visits, filler);
        if slots > buffers.slots.len() {
            let held = Vec::from_iter(buffers.slots.drain(..).filter(|slot| slot.visit != 0));
            buffers.slots.resize(slots, Slot::default());
            for slot in held {
                let index = find(&buffers.slots, slot.key);
                buffers.slots[index] = slot;
            }
        }
        Ok(())
    }

    /// The visit at which a state is reached under one wall set. There is none of a goal.
    #[inline(always)]
    pub(super) fn visit(&self, key: u64, wall_set: usize) -> Option<u32> {
        let Buffers { masks, arrivals, slots, .. } = &*self.buffers;
        let (mut visit, mut first) = (slots[find(slots, key)].visit, None);
        while masks[visit as usize].0.contains(wall_set) {
            (first, visit) = (Some(visit), arrivals[visit as usize].earlier);
        }
        first
    }

    /// The visits at a depth.
    #[inline(always)]
    pub(super) fn layer(&self, depth: u32) -> Range<u32> {
        self.buffers.layers[depth as usize]..self.buffers.layers[depth as usize + 1]
    }
}

impl<const N: usize, const K: usize, const L: usize> Drop for MaskedSearch<'_, N, K, L> {
    fn drop(&mut self) {
        if self.buffers.masks.len() > KEPT_VISITS {
            *self.buffers = Buffers::default();
        }
    }
}

#[inline(always)]
fn home(slots: &[Slot], key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & (slots.len() - 1)
}

/// The slot that holds `key`, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &[Slot], key: u64) -> usize {
    let mut index = home(slots, key);
    loop {
        // Empty or equal is one test, because which it is cannot be predicted.
        if select_unpredictable(slots[index].visit == 0, key, slots[index].key) == key {
            return index;
        }
        index = (index + 1) & (slots.len() - 1);
    }
}
