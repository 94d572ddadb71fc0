//! What a run may have measured beside its time. A report goes by these, and never by a strategy's name.

use serde_json::Value;

use crate::record::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    CpuSeconds,
    /// An external solver's whole process, start-up included.
    ProcessSeconds,
    /// An external solver's search, by its own clock.
    OwnSeconds,
    PeakMemory,
    Expanded,
    Stored,
    ThreadsUsed,
    /// The share of its threads' time that they waited at barriers.
    IdleShare,
    ExpandedForward,
    ExpandedBackward,
    StartEstimate,
    ExpandedBelowBound,
    /// The share of generated states that went to another owner.
    SentShare,
    LoadImbalance,
    WidestLayer,
    /// The states in all layers.
    Work,
    /// The time on endless cores, at one unit a state.
    Span,
    /// The speed-up that the layers allow on 16 cores.
    BoundOn16,
    BoundOn64,
}

/// Sparse, since most runs have few and a report may hold millions.
#[derive(Clone, Debug, Default)]
pub struct Quantities(Box<[(Quantity, f64)]>);

impl Quantities {
    pub fn of(record: &Record) -> Self {
        let detail = |name: &str| record.details.get(name).and_then(Value::as_f64);
        let count = |count: Option<u64>| count.map(|count| count as f64);
        let thread_seconds = record.seconds * record.threads as f64;
        let sent = match record.details.get("sent").and_then(Value::as_u64) {
            Some(states) => count(record.generated).map(|generated| states as f64 / generated),
            None => detail("sent"),
        };
        let measured = [
            (Quantity::CpuSeconds, record.cpu_seconds),
            (Quantity::ProcessSeconds, record.external.then_some(record.seconds)),
            (Quantity::OwnSeconds, record.search_seconds),
            (Quantity::PeakMemory, count(record.peak_memory)),
            (Quantity::Expanded, count(record.expanded)),
            (Quantity::Stored, count(record.stored)),
            (Quantity::ThreadsUsed, record.threads_used.map(|threads| threads as f64)),
            (
                Quantity::IdleShare,
                detail("barrier_idle_seconds").map(|idle| (idle / thread_seconds).min(1.0)),
            ),
            (Quantity::ExpandedForward, detail("expanded_forward")),
            (Quantity::ExpandedBackward, detail("expanded_backward")),
            (Quantity::StartEstimate, detail("start_estimate")),
            (Quantity::ExpandedBelowBound, detail("expanded_before_last_layer")),
            (Quantity::SentShare, sent),
            (Quantity::LoadImbalance, detail("load_imbalance")),
        ];
        let measured = measured.into_iter().filter_map(|(quantity, value)| Some((quantity, value?)));
        let layers = record.layers.as_deref().filter(|_| record.threads > 1);
        let bounds =
            layers.map(|layers| layer_bounds(layers, narrowest_shared(&record.options).unwrap_or(1)));
        measured
            .chain(bounds.into_iter().flatten())
            .filter(|(_, value)| (0.0..1e30).contains(value))
            .collect()
    }

    pub fn get(&self, wanted: Quantity) -> Option<f64> {
        self.iter().find(|&(quantity, _)| quantity == wanted).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Quantity, f64)> {
        self.0.iter().copied()
    }
}

impl FromIterator<(Quantity, f64)> for Quantities {
    fn from_iter<I: IntoIterator<Item = (Quantity, f64)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

/// A layered strategy's `split` option: narrower layers stay on one thread.
pub fn narrowest_shared(options: &serde_json::Map<String, Value>) -> Option<u64> {
    options.get("split")?.as_str()?.parse().ok()
}

/// Work and span (Blumofe and Leiserson, 1999), with a barrier after each layer and one unit of time a state.
fn layer_bounds(layers: &[u64], narrowest_shared: u64) -> [(Quantity, f64); 5] {
    let time_on = |cores: u64| -> f64 {
        let time = |&width: &u64| if width < narrowest_shared { width } else { width.div_ceil(cores) };
        layers.iter().map(|width| time(width) as f64).sum()
    };
    [
        (Quantity::WidestLayer, layers.iter().copied().max().unwrap_or(0) as f64),
        (Quantity::Work, time_on(1)),
        (Quantity::Span, time_on(u64::MAX)),
        (Quantity::BoundOn16, time_on(1) / time_on(16)),
        (Quantity::BoundOn64, time_on(1) / time_on(64)),
    ]
}
