//! A command on several processes, or on one alone in a build without the network.

#[cfg(not(feature = "cluster"))]
mod alone;
#[cfg(feature = "cluster")]
mod group;
#[cfg(feature = "cluster")]
mod local;

#[cfg(not(feature = "cluster"))]
pub use alone::{ProcessArgs, ProcessGroup};
#[cfg(feature = "cluster")]
pub use group::ProcessArgs;

use crate::record::RunSettings;
use crate::record::limits::Limits;
#[cfg(feature = "cluster")]
pub use crate::runtime::transport::ProcessGroup;

/// What a process brings to a run.
pub struct Participant {
    pub limits: Limits,
    pub threads: Option<usize>,
    /// What all processes must agree on.
    #[cfg(feature = "cluster")]
    pub settings: RunSettings,
}
