//! The baseline as a program, for `scripts/ratios.py`: boards on standard input, and a move count or -1 for each.

#[path = "mod.rs"]
mod baseline;

use std::error::Error;
use std::io::{BufWriter, Write, stdout};

use redcar::format::{self, Item, ReadOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(stdout().lock());
    for item in format::read(&["-".to_owned()], &ReadOptions::default()) {
        if let Item::Entry(entry) = item? {
            writeln!(out, "{}", baseline::least_moves(&entry.puzzle?).map_or(-1, |moves| moves as i64))?;
        }
    }
    Ok(out.flush()?)
}
