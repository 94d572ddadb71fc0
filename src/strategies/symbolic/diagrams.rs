//! Sets of states as binary decision diagrams (Bryant, 1986), held to a search's limits.

use std::fmt::Write;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use oxidd::bdd::{BDDFunction, BDDManagerRef};
use oxidd::util::num::Natural;
use oxidd::util::{AllocResult, Ref, SatCountCache};
use oxidd::{
    BooleanFunction, BooleanFunctionQuant, BooleanOperator, Function, HasLevel, InnerNode, Manager,
    ManagerRef, Node,
};
use rustsat::types::Lit;

use crate::engine::logic::order_encoding::{OrderEncoding, variable_of};
use crate::engine::search::{Control, Lease, Stop};
use crate::runtime::memory;

pub(crate) type StateSet = BDDFunction;

/// A node, and its entry in a table that doubles.
const NODE_BYTES: usize = 36;
const CACHE_ENTRY_BYTES: usize = 32;
const MOST_NODES: usize = 1 << 28;
/// With room for fewer nodes, a search is not worth starting.
const FEWEST_NODES: usize = 1 << 10;
/// An operation cannot be stopped, so none begins that is likely to end later than this after the time limit.
const GRACE: Duration = Duration::from_millis(300);

pub(crate) struct Diagrams<'a> {
    pub(crate) encoding: OrderEncoding<'a>,
    pub(crate) control: &'a Control<'a>,
    pub(crate) start: StateSet,
    goal: StateSet,
    /// For each variable: the states in which it is true, and its guard.
    steps: Vec<(StateSet, StateSet)>,
    manager: BDDManagerRef,
    lease: Lease<'a>,
    cache: usize,
    capacity: usize,
    /// The nodes, dead ones included, at which to collect the dead.
    collect_at: usize,
    pub(crate) most_nodes: usize,
    slowest: Duration,
}

impl<'a> Diagrams<'a> {
    pub(crate) fn new(encoding: OrderEncoding<'a>, control: &'a Control<'a>) -> Result<Self, Stop> {
        let variables = encoding.variables.len();
        let cache = (1 << (variables / 8 + 9).min(20))
            .min((control.memory_left() / CACHE_ENTRY_BYTES / 8).next_power_of_two());
        let lease = control.lease(cache * CACHE_ENTRY_BYTES)?;
        // The crate maps all its nodes and a stack at once, and panics if it cannot. So threads take turns here.
        static MAPPING: Mutex<()> = Mutex::new(());
        let turn = MAPPING.lock().unwrap_or_else(PoisonError::into_inner);
        let fixed = memory::diagram_stack() + (cache * CACHE_ENTRY_BYTES) as u64;
        let wanted = (control.memory_left() / NODE_BYTES).min(MOST_NODES);
        let capacity =
            std::iter::successors(Some(wanted), |&nodes| (nodes > FEWEST_NODES).then_some(nodes / 2))
                .find(|nodes| memory::can_map(fixed + (nodes * NODE_BYTES) as u64))
                .ok_or(Stop::Memory)?;
        let manager = oxidd::bdd::new_manager(capacity, cache, 1);
        drop(turn);
        manager.with_manager_exclusive(|manager| manager.add_vars(variables as u32));
        let (start, goal, steps) = manager
            .with_manager_shared(|manager| -> AllocResult<_> {
                let (none, all) = (StateSet::f(manager), StateSet::t(manager));
                let true_sets = (0..variables as u32)
                    .map(|variable| StateSet::var(manager, variable))
                    .collect::<AllocResult<Vec<_>>>()?;
                Ok((none, all, true_sets))
            })
            .and_then(|(none, all, true_sets)| {
                let signed = |set: &StateSet, value: bool| if value { Ok(set.clone()) } else { set.not() };
                let of = |literal: Lit| {
                    signed(
                        if literal.vidx() == 0 { &all } else { &true_sets[variable_of(literal)] },
                        literal.is_pos(),
                    )
                };
                let any = |clause: &[Lit]| {
                    clause.iter().try_fold(none.clone(), |set, &literal| set.or(&of(literal)?))
                };
                let start = true_sets
                    .iter()
                    .zip(encoding.start())
                    .try_rfold(all.clone(), |set, (true_set, value)| set.and(&signed(true_set, value)?))?;
                let goal = encoding
                    .goal()
                    .into_iter()
                    .try_fold(all.clone(), |set, literal| set.and(&of(literal)?))?;
                let steps = encoding.variables.iter().zip(&true_sets).map(|(variable, true_set)| {
                    Ok((
                        true_set.clone(),
                        variable.guard.iter().try_fold(all.clone(), |set, clause| set.and(&any(clause)?))?,
                    ))
                });
                Ok((start, goal, steps.collect::<AllocResult<_>>()?))
            })
            .map_err(|_| Stop::Memory)?;
        let (collect_at, slowest) = (cache.min(capacity / 2), Duration::ZERO);
        Ok(Self {
            encoding,
            control,
            start,
            goal,
            steps,
            manager,
            lease,
            cache,
            capacity,
            collect_at,
            most_nodes: 0,
            slowest,
        })
    }

    fn nodes(&self) -> usize {
        self.manager.with_manager_shared(|manager| manager.approx_num_inner_nodes())
    }

    /// Runs one operation, and counts the nodes that it makes toward the limits.
    fn apply(&mut self, operation: impl Fn(&Self) -> AllocResult<StateSet>) -> Result<StateSet, Stop> {
        self.control.check()?;
        if self.slowest * 3 / 2 > self.control.time_left().saturating_add(GRACE) {
            return Err(Stop::Time);
        }
        let (started, before) = (Instant::now(), self.nodes());
        let result = operation(self).or_else(|_| {
            self.collect();
            operation(self)
        });
        let nodes = self.nodes();
        self.control.spend(nodes.saturating_sub(before) as u64);
        self.most_nodes = self.most_nodes.max(nodes);
        self.lease.hold(self.cache * CACHE_ENTRY_BYTES + self.most_nodes * NODE_BYTES)?;
        if nodes > self.collect_at {
            self.collect();
        }
        self.slowest = self.slowest.max(started.elapsed());
        result.map_err(|_| Stop::Memory)
    }

    fn collect(&mut self) {
        let live = self.manager.with_manager_shared(|manager| {
            manager.gc();
            manager.num_inner_nodes()
        });
        self.collect_at = (2 * live + self.cache).min(live.midpoint(self.capacity));
    }

    /// The set, and the states that one flip of the variable leads to from it.
    pub(crate) fn with_step(&mut self, set: &StateSet, variable: usize) -> Result<StateSet, Stop> {
        self.apply(|diagrams| {
            let (true_set, guard) = &diagrams.steps[variable];
            set.or(&set.apply_exists(BooleanOperator::And, guard, true_set)?)
        })
    }

    pub(crate) fn union(&mut self, first: &StateSet, second: &StateSet) -> Result<StateSet, Stop> {
        self.apply(|_| first.or(second))
    }

    /// Each variable's value in some goal of the set.
    pub(crate) fn goal_in(&mut self, set: &StateSet) -> Result<Option<Vec<bool>>, Stop> {
        let goals = self.apply(|diagrams| set.and(&diagrams.goal))?;
        Ok(goals
            .pick_cube(|_, _, _| true)
            .map(|cube| cube.into_iter().map(|value| value != oxidd::util::OptBool::False).collect()))
    }

    /// The number of states in a set, in digits.
    pub(crate) fn count(&self, set: &StateSet) -> Result<String, Stop> {
        let _lease = self.control.lease(self.nodes() * NODE_BYTES)?;
        let mut cache = SatCountCache::<Natural, foldhash::fast::RandomState>::default();
        Ok(set.sat_count(self.steps.len() as u32, &mut cache).to_string())
    }
}

pub(crate) fn contains(set: &StateSet, state: &[bool]) -> bool {
    set.eval((0..).zip(state.iter().copied()))
}

/// A line for each node, below those that lead to it: its variable, and its nodes for false and for true. Nodes 0 and 1
/// are the leaves, and the lines are numbered on from there.
pub(crate) fn listing(set: &StateSet) -> String {
    fn list<M: Manager<InnerNode: HasLevel>>(
        manager: &M,
        edge: Ref<'_, M::Edge>,
        numbers: &mut HashMap<usize, usize>,
        text: &mut String,
    ) -> usize {
        if let Some(&number) = numbers.get(&edge.node_id()) {
            return number;
        }
        let Node::Inner(node) = manager.get_node(edge) else { unreachable!("the leaves have their numbers") };
        let [high, low] = [0, 1].map(|child| list(manager, node.child(child), numbers, text));
        let _ = writeln!(text, "{} {low} {high}", node.level());
        numbers.insert(edge.node_id(), numbers.len());
        numbers.len() - 1
    }
    set.with_manager_shared(|manager, root| {
        let leaves = [StateSet::f(manager), StateSet::t(manager)].map(|leaf| leaf.as_edge(manager).node_id());
        let mut text = String::new();
        list(manager, root, &mut leaves.into_iter().zip(0..).collect(), &mut text);
        text
    })
}
