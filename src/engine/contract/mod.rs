//! How a search is written, and how it is asked for by name. The built-in strategies have nothing else.

mod choices;
mod core;
mod option;
mod searcher;
mod spec;

pub use self::core::Core;

pub(crate) use choices::HeuristicChoice;
pub use option::OptionInfo;
pub use searcher::{Searcher, with_core};
pub(crate) use spec::suggestion;
pub use spec::{Entry, Spec, SpecError};
