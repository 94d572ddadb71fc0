//! Sets of states as formulas, for the strategies that reason about many states at once.

pub(crate) mod order_encoding;
pub(crate) mod prover;
pub(crate) mod sat;
pub(crate) mod shorten;
