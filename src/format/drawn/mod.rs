//! The formats that draw the board, one mark for each cell.

mod convention;
mod drawing;
pub(super) mod frame;
pub(super) mod grid;
pub(super) mod grid_file;
pub(super) mod itb;
pub(super) mod line;
pub(super) mod poj;
pub(super) mod row;
mod shapes;
