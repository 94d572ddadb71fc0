//! The built-in strategies, and the registry that names them.

mod spec;

pub use spec::{Entry, OptionInfo, Spec, SpecError};

/// Every built-in strategy. Help text, tests, benchmarks and comparisons all iterate over this.
pub fn registry() -> &'static [Entry] {
    &[]
}
