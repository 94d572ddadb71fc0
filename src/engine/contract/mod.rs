//! How a search is written, and how it is asked for by name.

pub(crate) mod evaluator;
pub(crate) mod explorer;
pub(crate) mod option;
pub(crate) mod problem;
pub(crate) mod pruning;
pub(crate) mod searcher;
pub(crate) mod spec;

pub use explorer::{Explorer, StateSpace, on_core};
pub use option::OptionInfo;
pub use searcher::{Core, Searcher, with_core};
pub use spec::{Entry, Spec, SpecError};
