//! The open list: a bucket queue, with one stack of nodes for each pair of g and h.
//!
//! A heap orders the stacks that hold any node. A node stands in the heap by itself if its h-value is not a small whole
//! number, or if ties go by age.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::fmt;

use crate::engine::search::{Control, Histogram, Lease, Stop};

/// An h-value is kept in fixed point, with this many binary places.
const PLACES: u32 = 10;
const ONE: u32 = 1 << PLACES;
/// The greatest h-value that has stacks.
const MOST_STACKED: u32 = 511;

/// A node's g-value and h-value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bucket {
    g: u32,
    h: u32,
}

impl Bucket {
    /// With a whole h-value.
    #[inline(always)]
    pub fn new(g: u32, h: u32) -> Self {
        Self { g, h: h << PLACES }
    }

    /// With an h-value that is rounded down to a 1024th.
    pub fn fractional(g: u32, h: f32) -> Self {
        Self { g, h: (h * ONE as f32) as u32 }
    }

    /// The cost of the path to the node.
    #[inline(always)]
    pub fn g(self) -> u32 {
        self.g
    }

    /// The estimate. Costs are whole, so it is rounded up, unless rounding errors may have put it above a whole number.
    #[inline(always)]
    pub fn h(self) -> u32 {
        (self.h + ONE - 2) >> PLACES
    }

    /// g + h.
    #[inline(always)]
    pub fn f(self) -> u32 {
        self.g + self.h()
    }
}

/// An order of expansion: a function of g and h, of which the least goes first.
pub struct Priority(Box<dyn Fn(f64, f64) -> f64 + Send + Sync>);

impl Priority {
    /// Any function of g and h that does not fall when h rises.
    pub fn new(priority: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Self {
        Self(Box::new(priority))
    }

    /// g + `weight` × h.
    pub fn weighted(weight: f64) -> Self {
        Self::new(move |g, h| g + weight * h)
    }

    fn of(&self, bucket: Bucket) -> f64 {
        self.0(bucket.g.into(), f64::from(bucket.h) / f64::from(ONE))
    }
}

impl fmt::Debug for Priority {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Priority")
    }
}

/// Which of the nodes with the same priority goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tie {
    /// The one with the least h, then the least g.
    #[default]
    LowH,
    /// The one with the greatest h, then the least g.
    HighH,
    /// The oldest.
    Fifo,
    /// The newest.
    Lifo,
}

/// Nodes that wait to be expanded. Its memory counts toward the limit.
pub struct OpenList<'a, T> {
    priority: Priority,
    tie: Tie,
    /// By g, then h.
    stacks: Vec<Vec<Vec<T>>>,
    heap: BinaryHeap<Waiting<T>>,
    /// The f-value of each item of the heap.
    f_values: Histogram,
    age: u64,
    stack_memory: Lease<'a>,
    heap_memory: Lease<'a>,
}

/// One node, or else the bucket's stack.
struct Waiting<T> {
    priority: f64,
    tie: u64,
    bucket: Bucket,
    node: Option<T>,
}

impl<'a, T: Copy> OpenList<'a, T> {
    /// An empty list.
    pub fn new(priority: Priority, tie: Tie, control: &Control<'a>) -> Result<Self, Stop> {
        Ok(Self {
            priority,
            tie,
            stacks: Vec::new(),
            heap: BinaryHeap::new(),
            f_values: Histogram::default(),
            age: 0,
            stack_memory: control.lease(0)?,
            heap_memory: control.lease(0)?,
        })
    }

    /// Adds a node.
    #[inline(always)]
    pub fn push(&mut self, bucket: Bucket, node: T) -> Result<(), Stop> {
        // The rotation takes a fraction to the high bits, and so past the end of any row.
        let column = bucket.h.rotate_right(PLACES) as usize;
        let stack = self.stacks.get_mut(bucket.g as usize).and_then(|row| row.get_mut(column));
        match stack.filter(|stack| stack.len() < stack.capacity()) {
            Some(stack) => {
                stack.push(node);
                Ok(())
            }
            None => self.push_slowly(bucket, node),
        }
    }

    /// Takes up to `most` of the first nodes, all of one bucket, and appends them to `nodes`.
    pub fn pop(&mut self, most: usize, nodes: &mut Vec<T>) -> Option<Bucket> {
        let &Waiting { bucket, node, .. } = self.heap.peek()?;
        if node.is_some() {
            let end = nodes.len() + most;
            while let Some(next) = self.heap.peek().filter(|next| next.bucket == bucket && nodes.len() < end)
            {
                nodes.extend(next.node);
                self.pop_heap();
            }
            return Some(bucket);
        }
        let stack = &mut self.stacks[bucket.g as usize][bucket.h() as usize];
        nodes.extend(stack.drain(stack.len().saturating_sub(most)..));
        if stack.is_empty() {
            self.stack_memory.release(std::mem::take(stack));
            self.pop_heap();
        }
        Some(bucket)
    }

    /// The bucket of the first node.
    pub fn first(&self) -> Option<Bucket> {
        self.heap.peek().map(|first| first.bucket)
    }

    /// Whether any node comes before a goal of this cost.
    pub fn has_before(&self, cost: u32) -> bool {
        self.heap.peek().is_some_and(|first| first.priority < self.priority.of(Bucket::new(cost, 0)))
    }

    /// The smallest f-value of any node, whatever the order, or `u32::MAX` if there is none.
    pub fn least_f(&self) -> u32 {
        self.f_values.least()
    }

    /// Puts the nodes in another order.
    pub fn reorder(&mut self, priority: Priority) {
        let mut waiting = std::mem::take(&mut self.heap).into_vec();
        waiting.iter_mut().for_each(|item| item.priority = priority.of(item.bucket));
        (self.heap, self.priority) = (waiting.into(), priority);
    }

    /// An empty stack has no capacity, so its first node always comes this way.
    #[inline(never)]
    fn push_slowly(&mut self, bucket: Bucket, node: T) -> Result<(), Stop> {
        let (g, h) = (bucket.g as usize, bucket.h.rotate_right(PLACES) as usize);
        if h > MOST_STACKED as usize || matches!(self.tie, Tie::Fifo | Tie::Lifo) {
            return self.push_heap(bucket, Some(node));
        }
        self.stacks.resize_with(self.stacks.len().max(g + 1), Vec::new);
        if self.stacks[g].len() <= h {
            self.stacks[g].resize_with(h + 4, Vec::new);
        }
        self.stack_memory.reserve(&mut self.stacks[g][h], 1)?;
        if self.stacks[g][h].is_empty() {
            self.push_heap(bucket, None)?;
        }
        self.stacks[g][h].push(node);
        Ok(())
    }

    fn push_heap(&mut self, bucket: Bucket, node: Option<T>) -> Result<(), Stop> {
        if self.heap.len() == self.heap.capacity() {
            let more = self.heap.len().max(32);
            self.heap_memory.hold((self.heap.len() + more) * size_of::<Waiting<T>>())?;
            self.heap.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
        }
        self.age += 1;
        let tie = match self.tie {
            Tie::LowH => u64::from(bucket.h) << 32 | u64::from(bucket.g),
            Tie::HighH => u64::from(!bucket.h) << 32 | u64::from(bucket.g),
            Tie::Fifo => self.age,
            Tie::Lifo => !self.age,
        };
        self.heap.push(Waiting { priority: self.priority.of(bucket), tie, bucket, node });
        self.f_values.add(bucket.f(), 1);
        Ok(())
    }

    fn pop_heap(&mut self) {
        if let Some(first) = self.heap.pop() {
            self.f_values.remove(first.bucket.f());
        }
    }
}

/// The first to go is the greatest, as the heap needs.
impl<T> Ord for Waiting<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.priority.total_cmp(&self.priority).then(other.tie.cmp(&self.tie))
    }
}

impl<T> PartialOrd for Waiting<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Waiting<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Waiting<T> {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::{Driver, Settings};

    fn order(tie: Tie) -> String {
        let nodes =
            [('a', 2, 2.0), ('b', 1, 3.0), ('c', 3, 1.0), ('d', 1, 2.5), ('e', 0, 600.0), ('f', 4, 0.25)];
        Driver::new(Settings::default()).run(|control| {
            let (mut open, mut taken) =
                (OpenList::new(Priority::weighted(1.0), tie, control).unwrap(), Vec::new());
            nodes.into_iter().for_each(|(name, g, h)| open.push(Bucket::fractional(g, h), name).unwrap());
            assert_eq!(open.least_f(), 4);
            while open.pop(8, &mut taken).is_some() {}
            assert_eq!(open.least_f(), u32::MAX);
            taken.into_iter().collect()
        })
    }

    #[test]
    fn whole_and_fractional_estimates_share_one_order_under_each_tie_rule() {
        let orders = [Tie::LowH, Tie::HighH, Tie::Fifo, Tie::Lifo].map(order);
        assert_eq!(orders, ["dcabfe", "dbacfe", "dabcfe", "dcbafe"]);
    }
}
