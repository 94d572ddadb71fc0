//! The strategies and heuristics that can be asked for by name.

use std::str::FromStr;

use super::spec::{Entry, Spec, SpecError, suggestion};
use super::{astar, auto, beam, bfs, bidir, ida, maxsat};

/// Every built-in strategy. Help text, tests, benchmarks and comparisons all iterate over this.
pub fn registry() -> &'static [Entry] {
    &[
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
    ]
}

/// What a name may stand for. The default holds the built-in strategies and heuristics.
#[derive(Clone, Debug)]
pub struct Registry {
    strategies: Vec<&'static Entry>,
}

impl Default for Registry {
    fn default() -> Self {
        Self { strategies: registry().iter().collect() }
    }
}

impl Registry {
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
        Spec::new(entry, parts)
    }
}

/// Among the built-in strategies alone.
impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        Registry::default().parse(text)
    }
}
