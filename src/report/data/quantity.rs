//! What a run may have measured beside its time. A report goes by these, and never by a strategy's name.

use foldhash::HashMap;
use serde_json::Value;

use crate::record::Record;

/// Further names in `details` are left out, so that a solver which invents names cannot widen a table without end.
const MOST_NAMES: usize = 256;

/// An index into [`QuantityNames`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(u16);

macro_rules! known_quantities {
    ($($constant:ident = $name:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($constant),* }
        const KNOWN_NAMES: &[&str] = &[$($name),*];
        impl Quantity { $(pub const $constant: Self = Self(Known::$constant as u16);)* }
    };
}

known_quantities! {
    SEARCH_SECONDS = "search_seconds",
    PROCESS_SECONDS = "process_seconds",
    CPU_SECONDS = "cpu_seconds",
    PEAK_MEMORY = "peak_memory",
    EXPANDED = "expanded",
    GENERATED = "generated",
    STORED = "stored",
    THREADS_USED = "threads_used",
    BUSY = "busy",
    IDLE_SECONDS = "details.barrier_idle_seconds",
    EXPANDED_FORWARD = "details.expanded_forward",
    EXPANDED_BACKWARD = "details.expanded_backward",
    START_ESTIMATE = "details.start_estimate",
    EXPANDED_BELOW_BOUND = "details.expanded_before_last_layer",
    HEURISTIC_SECONDS = "details.heuristic_seconds",
    SENT_SHARE = "details.sent_share",
    LOAD_IMBALANCE = "details.load_imbalance",
    PHASE_EXPAND = "details.phase_seconds.expand",
    PHASE_INSERT = "details.phase_seconds.insert",
    PHASE_GROW = "details.phase_seconds.grow",
    PHASE_WAIT = "details.phase_seconds.wait",
}

impl Quantity {
    /// Those that are fields of a record, other than its search time.
    pub fn fields() -> impl Iterator<Item = Self> {
        (Self::PROCESS_SECONDS.0..=Self::BUSY.0).map(Self)
    }

    /// Whether it comes from a record's `details`.
    pub fn is_detail(self) -> bool {
        self > Self::BUSY
    }
}

/// Each quantity's column in `runs.csv`.
pub struct QuantityNames {
    names: Vec<String>,
    by_name: HashMap<String, Quantity>,
}

impl Default for QuantityNames {
    fn default() -> Self {
        let names: Vec<String> = KNOWN_NAMES.iter().map(|&name| name.to_owned()).collect();
        Self { by_name: names.iter().cloned().zip((0..).map(Quantity)).collect(), names }
    }
}

impl QuantityNames {
    pub fn name(&self, quantity: Quantity) -> &str {
        &self.names[usize::from(quantity.0)]
    }

    /// All that the record measured.
    pub fn read(&mut self, record: &Record) -> Quantities {
        let count = |count: Option<u64>| count.map(|count| count as f64);
        // A search cannot outlast its process, so such a figure is something else, such as its threads' CPU time.
        let search_seconds = record.search_seconds.filter(|&seconds| seconds <= record.seconds);
        let fields = [
            (Quantity::SEARCH_SECONDS, search_seconds),
            (Quantity::PROCESS_SECONDS, record.external.then_some(record.seconds)),
            (Quantity::CPU_SECONDS, record.cpu_seconds),
            (Quantity::PEAK_MEMORY, count(record.peak_memory)),
            (Quantity::EXPANDED, count(record.expanded)),
            (Quantity::GENERATED, count(record.generated)),
            (Quantity::STORED, count(record.stored)),
            (Quantity::THREADS_USED, record.threads_used.map(|threads| threads as f64)),
            (Quantity::BUSY, record.busy),
        ];
        let mut found: Vec<_> = fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        for (key, value) in &record.details {
            match value.as_u64().zip(record.generated).filter(|_| key == "sent" && !record.external) {
                Some((sent, generated)) => found.push((Quantity::SENT_SHARE, sent as f64 / generated as f64)),
                None => self.add_numbers("details", key, value, &mut found),
            }
        }
        let is_sane = |&(quantity, value): &(Quantity, f64)| {
            usize::from(quantity.0) >= KNOWN_NAMES.len() || (0.0..1e30).contains(&value)
        };
        found.retain(is_sane);
        Quantities(found.iter().map(|&(quantity, value)| Packed { quantity, value }).collect())
    }

    fn add_numbers(&mut self, parent: &str, key: &str, value: &Value, found: &mut Vec<(Quantity, f64)>) {
        let name = || [parent, key].join(".");
        if let Some(fields) = value.as_object() {
            fields.iter().for_each(|(key, value)| self.add_numbers(&name(), key, value, found));
        } else if let Some(number) = value.as_f64() {
            let name = name();
            if self.names.len() < MOST_NAMES && !self.by_name.contains_key(&name) {
                self.by_name.insert(name.clone(), Quantity(self.names.len() as u16));
                self.names.push(name.clone());
            }
            found.extend(self.by_name.get(&name).map(|&quantity| (quantity, number)));
        }
    }
}

#[derive(Clone, Copy)]
#[repr(Rust, packed)]
struct Packed {
    quantity: Quantity,
    value: f64,
}

/// Sparse and packed, since most runs have few and a report may hold millions.
#[derive(Clone, Default)]
pub struct Quantities(Box<[Packed]>);

impl Quantities {
    pub fn get(&self, wanted: Quantity) -> Option<f64> {
        self.iter().find(|&(quantity, _)| quantity == wanted).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Quantity, f64)> {
        self.0.iter().map(|&Packed { quantity, value }| (quantity, value))
    }
}
