//! A bucket queue: one stack of nodes for each pair of depth and estimate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::search::{Control, Lease, Stop};

/// Weights are applied in these fractions of 1, so that priorities are whole numbers.
const WEIGHT_UNIT: f64 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bucket {
    /// Of equal priorities, the least estimate goes first: it is the nearest to a goal.
    pub(crate) estimate: u32,
    pub(crate) depth: u32,
}

impl Bucket {
    pub(crate) fn total(self) -> u32 {
        self.depth + self.estimate
    }
}

pub(crate) struct OpenList<'a, T> {
    /// By depth, then estimate.
    buckets: Vec<Vec<Vec<T>>>,
    /// The buckets that hold any node, by priority.
    waiting: BinaryHeap<Reverse<(u64, Bucket)>>,
    weight: u64,
    lease: Lease<'a>,
}

impl<'a, T: Copy> OpenList<'a, T> {
    pub(crate) fn new(weight: f64, control: &Control<'a>) -> Result<Self, Stop> {
        let weight = (weight * WEIGHT_UNIT) as u64;
        Ok(Self { buckets: Vec::new(), waiting: BinaryHeap::new(), weight, lease: control.lease(0)? })
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, bucket: Bucket, node: T) -> Result<(), Stop> {
        let stack =
            self.buckets.get_mut(bucket.depth as usize).and_then(|row| row.get_mut(bucket.estimate as usize));
        match stack.filter(|stack| stack.len() < stack.capacity()) {
            Some(stack) => {
                stack.push(node);
                Ok(())
            }
            None => self.enlarge_and_push(bucket, node),
        }
    }

    /// Replaces `nodes` by up to `most` of the newest nodes of the first bucket.
    pub(crate) fn pop(&mut self, most: usize, nodes: &mut Vec<T>) -> Option<Bucket> {
        let &Reverse((_, bucket)) = self.waiting.peek()?;
        let stack = &mut self.buckets[bucket.depth as usize][bucket.estimate as usize];
        nodes.clear();
        nodes.extend(stack.drain(stack.len().saturating_sub(most)..));
        if stack.is_empty() {
            self.lease.release(std::mem::take(stack));
            self.waiting.pop();
        }
        Some(bucket)
    }

    /// The bucket whose turn it is.
    pub(crate) fn first(&self) -> Option<Bucket> {
        self.waiting.peek().map(|&Reverse((_, bucket))| bucket)
    }

    /// Whether any node would come before a goal of this cost.
    pub(crate) fn has_before(&self, cost: u32) -> bool {
        self.first()
            .is_some_and(|first| self.priority(first) < self.priority(Bucket { estimate: 0, depth: cost }))
    }

    pub(crate) fn set_weight(&mut self, weight: f64) {
        self.weight = (weight * WEIGHT_UNIT) as u64;
        let buckets = std::mem::take(&mut self.waiting).into_iter().map(|Reverse((_, bucket))| bucket);
        self.waiting = buckets.map(|bucket| Reverse((self.priority(bucket), bucket))).collect();
    }

    fn priority(&self, bucket: Bucket) -> u64 {
        u64::from(bucket.depth) * WEIGHT_UNIT as u64 + u64::from(bucket.estimate) * self.weight
    }

    /// The least depth plus estimate of any node, whatever the weight.
    pub(crate) fn least_total(&self) -> Option<u32> {
        self.waiting.iter().map(|Reverse((_, bucket))| bucket.total()).min()
    }

    /// An empty bucket has no capacity, so its first node always comes this way.
    #[cold]
    fn enlarge_and_push(&mut self, bucket: Bucket, node: T) -> Result<(), Stop> {
        let (depth, estimate) = (bucket.depth as usize, bucket.estimate as usize);
        self.buckets.resize_with(self.buckets.len().max(depth + 1), Vec::new);
        let (priority, row) = (self.priority(bucket), &mut self.buckets[depth]);
        if row.len() <= estimate {
            row.resize_with(estimate + 4, Vec::new);
        }
        self.lease.reserve(&mut row[estimate], 1)?;
        if row[estimate].is_empty() {
            self.waiting.push(Reverse((priority, bucket)));
        }
        row[estimate].push(node);
        Ok(())
    }
}
