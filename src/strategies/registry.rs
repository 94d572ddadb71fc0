//! The strategies and heuristics that can be asked for by name.

use std::str::FromStr;
use std::sync::Arc;

use super::{ara, astar, auto, beam, bfhs, bfs, bidir, gbfs, hda, ida, maxsat, pdr, symbolic, two_way};
use crate::engine::contract::{Entry, Spec, SpecError, suggestion};
use crate::engine::heuristic::{BUILT_IN, Heuristic};

/// Every built-in strategy. Help text, tests, benchmarks and comparisons all iterate over this.
pub fn registry() -> &'static [Entry] {
    const ALL: &[Entry] = &[
        auto::AUTO,
        bfs::BFS,
        bfs::PAR_BFS,
        bidir::BIDIR,
        ida::IDA,
        astar::ASTAR,
        beam::BEAM,
        maxsat::MAXSAT,
        #[cfg(feature = "cluster")]
        super::dist::DIST_BFS,
        hda::HDA,
        bfhs::BFHS,
        two_way::MM,
        two_way::BAE,
        ara::ARA,
        gbfs::GBFS,
        symbolic::SYMBOLIC,
        pdr::PDR,
    ];
    ALL
}

/// What a name may stand for. The default holds the built-in strategies and heuristics.
#[derive(Clone, Debug)]
pub struct Registry {
    strategies: Vec<&'static Entry>,
    /// Those that are not built in, and a sentence on each.
    heuristics: Vec<Arc<dyn Heuristic>>,
    summaries: Vec<&'static str>,
}

impl Default for Registry {
    fn default() -> Self {
        Self { strategies: registry().iter().collect(), heuristics: Vec::new(), summaries: Vec::new() }
    }
}

impl Registry {
    /// Adds a strategy.
    ///
    /// # Panics
    /// If its name is taken or could not be typed in a list of strategies, or if an option refuses its own default.
    pub fn with_strategy(mut self, entry: &'static Entry) -> Self {
        check_name(entry.name, self.strategies().map(|other| other.name));
        for (index, option) in entry.options.iter().enumerate() {
            check_name(option.name, entry.options[..index].iter().map(|other| other.name));
            let is_sound = option.canonical(option.default).is_some_and(|value| value == option.default);
            assert!(is_sound, "the default of {}:{} must be {}", entry.name, option.name, option.accepts());
        }
        self.strategies.push(entry);
        self
    }

    /// Adds a heuristic, with one sentence on what it counts. Every strategy's `heuristic` option can then name it.
    ///
    /// # Panics
    /// If its name is taken, or could not be typed in a list of strategies.
    pub fn with_heuristic(mut self, heuristic: impl Heuristic + 'static, summary: &'static str) -> Self {
        check_name(heuristic.name(), self.heuristics().map(|(name, _)| name));
        self.heuristics.push(Arc::new(heuristic));
        self.summaries.push(summary);
        self
    }

    /// The name and the summary of each heuristic, the built-in ones first.
    pub fn heuristics(&self) -> impl Iterator<Item = (&str, &str)> {
        let own =
            self.heuristics.iter().map(|heuristic| heuristic.name()).zip(self.summaries.iter().copied());
        BUILT_IN.iter().copied().chain(own)
    }

    /// Its strategies, the built-in ones first.
    pub fn strategies(&self) -> impl Iterator<Item = &'static Entry> {
        self.strategies.iter().copied()
    }

    /// The strategy that `NAME[:KEY=VALUE]...` stands for.
    pub fn parse(&self, text: &str) -> Result<Spec, SpecError> {
        let mut parts = text.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let Some(entry) = self.strategies().find(|entry| entry.name == name) else {
            let names: Vec<&str> = self.strategies().map(|entry| entry.name).collect();
            let (hint, names) = (suggestion(name, &names), names.join(", "));
            return Err(SpecError(format!("no strategy is called {name:?}{hint} There are: {names}")));
        };
        Spec::new(entry, parts, &self.heuristics)
    }
}

fn check_name<'n>(name: &str, mut taken: impl Iterator<Item = &'n str>) {
    let is_word =
        !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "-_*+.".contains(letter));
    assert!(is_word, "{name:?} cannot be a name: use letters, digits and -_*+.");
    assert!(taken.all(|other| other != name), "the name {name:?} is taken");
}

/// Among the built-in strategies alone.
impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        Registry::default().parse(text)
    }
}
