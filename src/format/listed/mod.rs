//! The formats that list the pieces, each with its place.
//!
//! `hdu` and `jams` have one fixed layout each. Every other list, in text or JSON, becomes a [`list::CarList`]:
//! `candidate` places its cars under one layout, and `inference` chooses among the layouts or refuses.

mod candidate;
mod car;
pub(super) mod columns;
pub(super) mod csv;
mod doubt;
pub(super) mod hdu;
pub(super) mod header;
mod inference;
pub(super) mod jams;
pub(super) mod list;
mod listing;
pub(super) mod meaning;
mod preamble;
pub(super) mod records;
mod target;
