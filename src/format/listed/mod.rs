//! The formats that list the pieces, each with its place.

mod coordinates;
pub(super) mod csv;
pub(super) mod hdu;
pub(super) mod jams;
mod listing;
pub(super) mod table;
