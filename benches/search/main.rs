//! Move generation, the stores and whole solves. `cargo bench -- solve/6x6` runs one group.

#[path = "../baseline/mod.rs"]
mod baseline;
mod moves;
mod outside;
mod solves;
mod stores;

use std::time::Duration;

use criterion::Criterion;
use redcar::Puzzle;
use redcar::format::{self, Item, ReadOptions};

fn suite(name: &str) -> Vec<Puzzle> {
    let items = format::read(&[format!("@{name}")], &ReadOptions::default());
    items
        .filter_map(|item| if let Ok(Item::Entry(entry)) = item { entry.puzzle.ok() } else { None })
        .collect()
}

fn main() {
    let mut criterion =
        Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1)).configure_from_args();
    moves::bench(&mut criterion);
    stores::bench(&mut criterion);
    solves::bench(&mut criterion);
    outside::bench(&mut criterion);
    criterion.final_summary();
}
