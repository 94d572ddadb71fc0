//! The memory limit, and the large buffers that count toward it.

mod budget;
mod pages;
mod process;
mod recycled;
mod system;

pub use budget::Lease;
pub(crate) use budget::{Account, Budget, OutOfMemory};
pub(crate) use pages::{Pages, ZeroedWords};
pub(crate) use process::{confine, diagram_stack, fit_address_space};
pub(crate) use recycled::Recycled;
pub(crate) use system::{can_map, default_limit, granted, threads_granted};
