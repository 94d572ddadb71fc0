//! The memory limit, and the large buffers that count toward it.

mod budget;

pub use budget::Lease;
pub(crate) use budget::{Account, Budget, Refusal, default_limit};
