//! The memory limit, and the large buffers that count toward it.

mod budget;
mod pages;
mod recycled;

pub use budget::Lease;
pub(crate) use budget::{Account, Budget, OutOfMemory, default_limit};
pub(crate) use pages::{Pages, ZeroedWords};
pub(crate) use recycled::Recycled;
