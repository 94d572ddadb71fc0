//! Reading, writing, checking and drawing puzzle files.
#![cfg(feature = "cli")]

mod conformance;
mod convert;
mod dialects;
mod families;
mod faults;
mod inputs;
mod judge;
mod mutations;
mod render;
mod resaved;
mod round_trip;
mod support;
mod verify;
