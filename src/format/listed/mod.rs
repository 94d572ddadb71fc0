//! The formats that list the pieces, each with its place.

pub(super) mod columns;
mod coordinates;
pub(super) mod csv;
pub(super) mod hdu;
pub(super) mod inference;
pub(super) mod jams;
mod listing;
mod preamble;
pub(super) mod records;
pub(super) mod table;
