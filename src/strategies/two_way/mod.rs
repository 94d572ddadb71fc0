//! `mm` and `bae`: one bidirectional best-first search, under two priorities.

mod bae;
mod mm;
mod search;

pub(super) use bae::BAE;
pub(super) use mm::MM;
