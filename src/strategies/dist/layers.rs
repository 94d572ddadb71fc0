//! The search as each worker lives it: a layer in bounded rounds, then totals that all of them share.
//!
//! Workers decide only on what all of them have been sent, so they stay in step with no one in charge.

use std::mem;

use serde::{Deserialize, Serialize};

use super::checkpoint::{Checkpoint, Manifest};
use super::part::Partition;
use crate::engine::search::{Control, Counters, Lease, Outcome, Stop, Verdict};
use crate::engine::space::joined;
use crate::engine::space::reversed;
use crate::runtime::transport::{Payload, Port};

/// The rounds that a worker may send before it waits for the first. Timely's queues have no bound but this one.
const AHEAD: usize = 4;

/// A message's first word is one of these. The greatest of a round stands.
const GOING_ON: u64 = 0;
const FOUND_GOAL: u64 = 1;
const STOPPED: u64 = 2;

/// The stops that can strike one worker alone. They travel as their place in this list.
const STOPS: [Stop; 4] = [Stop::Interrupted, Stop::Time, Stop::Memory, Stop::Nodes];

/// Fails on every worker if any has a stop.
pub(super) fn agree(port: &mut Port, own: Option<&Stop>) -> Result<(), Stop> {
    let own = own.map(|own| STOPS.iter().position(|stop| stop == own).unwrap_or(0));
    port.gather(&own)?.into_iter().flatten().min().map_or(Ok(()), |place| Err(STOPS[place].clone()))
}

/// A worker's figures after a layer, or those of all together.
#[derive(Default, Serialize, Deserialize)]
struct LayerTotals {
    expanded: u64,
    generated: u64,
    stored: u64,
    bytes_sent: u64,
    /// The most states that wait at one worker.
    widest: u64,
    goal_key: Option<Payload>,
    is_stopped: bool,
}

impl LayerTotals {
    fn and(self, other: Self) -> Self {
        Self {
            expanded: self.expanded + other.expanded,
            generated: self.generated + other.generated,
            stored: self.stored + other.stored,
            bytes_sent: self.bytes_sent + other.bytes_sent,
            widest: self.widest.max(other.widest),
            goal_key: self.goal_key.into_iter().chain(other.goal_key).min(),
            is_stopped: self.is_stopped || other.is_stopped,
        }
    }
}

/// Fills the messages of one round.
type Fill<'f> = &'f mut dyn FnMut(&mut dyn Partition, &mut [Payload]) -> Result<(), Stop>;

pub(super) struct DistSearch<'l, 'a> {
    port: &'l mut Port,
    part: &'l mut dyn Partition,
    control: &'l Control<'a>,
    round: usize,
    in_flight: Lease<'a>,
    largest_round: usize,
    /// The size of each completed layer.
    sizes: Vec<u64>,
    totals: LayerTotals,
    sent_before: u64,
    /// The work of the runs that this one carries on, and the depth that they reached.
    earlier: Option<(Counters, u32)>,
}

impl<'l, 'a> DistSearch<'l, 'a> {
    pub(super) fn new(
        port: &'l mut Port,
        part: &'l mut dyn Partition,
        control: &'l Control<'a>,
        round: usize,
    ) -> Result<Self, Stop> {
        Ok(Self {
            sent_before: port.bytes_sent(),
            port,
            part,
            control,
            round,
            in_flight: control.lease(0)?,
            largest_round: 0,
            sizes: Vec::new(),
            totals: LayerTotals::default(),
            earlier: None,
        })
    }

    pub(super) fn search(
        &mut self,
        checkpoint: Option<&Checkpoint>,
        lookahead: u32,
    ) -> Result<Verdict, Stop> {
        let mut saved = checkpoint.map(|checkpoint| checkpoint.share(self.port, self.part)).transpose()?;
        if let Some((checkpoint, manifest)) = checkpoint.zip(saved.as_ref()) {
            self.restore(checkpoint, manifest)?;
        }
        if self.sizes.is_empty() {
            let start = if self.port.index() == 0 { self.part.start().to_vec() } else { Vec::new() };
            self.add_layer(1, &mut |part, messages| {
                part.address(&start, messages);
                Ok(())
            })?;
        }
        loop {
            if let Some(key) = self.totals.goal_key.take() {
                return self.trace(key);
            }
            let Some(&size @ 1..) = self.sizes.last() else { return Ok(Verdict::Unsolvable) };
            if let Some((checkpoint, manifest)) = checkpoint.zip(saved.as_mut())
                && manifest.layers.len() < self.sizes.len()
            {
                checkpoint.save(manifest, size, self.counters(), self.port, self.part)?;
            }
            let (round, control) = (self.round, self.control);
            control.raise_bound(self.lower_bound(lookahead));
            // Shares are even, so the workers of one process can speak for the others.
            let processes = self.port.processes() as u64;
            self.add_layer(self.totals.widest, &mut |part, messages| {
                let before = part.counters().expanded;
                part.expand(round, messages)?;
                control.spend((part.counters().expanded - before) * (processes - 1));
                Ok(())
            })?;
        }
    }

    /// While there is no verdict, no solution costs less.
    pub(super) fn lower_bound(&self, lookahead: u32) -> u32 {
        if self.sizes.is_empty() { 1 } else { self.sizes.len() as u32 + lookahead }
    }

    pub(super) fn counters(&self) -> Counters {
        let LayerTotals { expanded, generated, stored, .. } = self.totals;
        let mut counters = Counters { expanded, generated, stored };
        counters += self.earlier.map(|(work, _)| work).unwrap_or_default();
        counters
    }

    pub(super) fn conclude(mut self, verdict: Verdict, lower_bound: u32) -> Outcome {
        let mut outcome = Outcome::new(verdict, lower_bound).with_counters(self.counters());
        self.sizes.pop_if(|size| *size == 0);
        outcome.threads_used = self.port.workers();
        outcome.layers = Some(self.sizes);
        let outcome = outcome
            .with_detail("processes", self.port.processes())
            .with_detail("workers", self.port.workers())
            .with_detail("bytes_sent", self.totals.bytes_sent);
        self.earlier.into_iter().fold(outcome, |outcome, (_, depth)| outcome.with_detail("resumed_at", depth))
    }

    /// Saved states are sent to their owners afresh, so the workers need not be as many as wrote them.
    fn restore(&mut self, checkpoint: &Checkpoint, manifest: &Manifest) -> Result<(), Stop> {
        for (layer, depth) in manifest.layers.iter().zip(0..) {
            let mut source = checkpoint.source(layer, depth, self.port, manifest)?;
            let most = self.port.gather(&source.states())?.into_iter().max().unwrap_or(0);
            let (round, control) = (self.round, self.control);
            self.add_layer(most, &mut |part, messages| {
                part.address(&source.read(round, part.start().len()), messages);
                control.check()
            })?;
            source.verify(self.sizes[depth as usize], self.port)?;
            self.earlier = Some((manifest.work(), depth));
        }
        Ok(())
    }

    /// Completes a layer, for which no worker has more than `most` states to work through.
    fn add_layer(&mut self, most: u64, fill: Fill<'_>) -> Result<(), Stop> {
        let mut rounds = most.div_ceil(self.round as u64) as usize;
        let (mut sent, mut heard, mut signal, mut own) = (0, 0, GOING_ON, Ok(()));
        while heard < rounds {
            if sent < rounds && sent < heard + AHEAD {
                own = self.send_round(own, fill);
                sent += 1;
                continue;
            }
            let messages = self.port.collect()?;
            heard += 1;
            signal = messages.iter().map(|message| message[0]).fold(signal, u64::max);
            if signal == STOPPED {
                rounds = sent;
            } else {
                let mut absorb = |message: &Payload| self.part.absorb(&message[1..], signal == FOUND_GOAL);
                own = own.and_then(|()| messages.iter().try_for_each(&mut absorb));
            }
        }

        let own = own.and_then(|()| self.part.turn());
        let Counters { expanded, generated, stored } = self.part.counters();
        let (widest, goal_key, is_stopped) = (own.clone().unwrap_or(0), self.part.goal_key(), own.is_err());
        let bytes_sent = self.port.bytes_sent() - self.sent_before;
        let all = self.port.gather(&LayerTotals {
            expanded,
            generated,
            stored,
            bytes_sent,
            widest,
            goal_key,
            is_stopped,
        })?;
        let before =
            mem::replace(&mut self.totals, all.into_iter().fold(LayerTotals::default(), LayerTotals::and));
        if self.totals.is_stopped {
            agree(self.port, own.as_ref().err())?;
        }
        self.sizes.push(self.totals.stored - before.stored);
        Ok(())
    }

    /// A worker that has stopped still sends its messages, which tell the others.
    fn send_round(&mut self, own: Result<(), Stop>, fill: Fill<'_>) -> Result<(), Stop> {
        let workers = self.port.workers();
        let mut messages = vec![vec![GOING_ON]; workers];
        messages.iter_mut().for_each(|message| message.reserve(self.largest_round / workers * 9 / 8));
        let own = own.and_then(|()| fill(self.part, &mut messages)).and_then(|()| {
            self.largest_round = self.largest_round.max(messages.iter().map(Vec::len).sum());
            Ok(self.in_flight.resize(2 * AHEAD * self.largest_round * size_of::<u64>())?)
        });
        let signal = match own {
            Err(_) => STOPPED,
            Ok(()) => self.part.goal_key().map_or(GOING_ON, |_| FOUND_GOAL),
        };
        for (to, mut message) in messages.into_iter().enumerate() {
            message[0] = signal;
            self.port.send(to, message);
        }
        own
    }

    /// Each step back is the first move that any worker knows to lead up, so the path is that of `bfs`.
    fn trace(&mut self, mut key: Payload) -> Result<Verdict, Stop> {
        let (ending, mut way_back) = (self.part.finish(&key), Vec::new());
        // Until the path is whole, the layers prove only what they did before the goal was found.
        let last = self.sizes.pop();
        for depth in (1..=self.sizes.len() as u32).rev() {
            let places = self.port.gather(&self.part.way_up(&key, depth))?;
            let (step, above) =
                self.part.follow(&key, places.into_iter().flatten().min().expect("every state has a parent"));
            way_back.push(step);
            key = above;
        }
        self.sizes.extend(last);
        Ok(Verdict::Solved(joined([reversed(way_back), ending].concat())))
    }
}
