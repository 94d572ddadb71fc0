//! What every reader's fuzz target checks.

use std::collections::HashSet;

use redcar::format::{self, Format, Item, ReadOptions};

/// Reading ends, ids are unique, messages are safe to print, and a puzzle that was read can be stored.
pub fn read(bytes: &[u8], format: Option<Format>) {
    let mut options = ReadOptions::default();
    options.format = format;
    let mut ids = HashSet::new();
    for item in format::read_bytes(bytes, "fuzz", &options).flatten().take(1000) {
        let message = match item {
            Item::Warning(warning) => warning,
            Item::Entry(entry) => {
                assert!(ids.insert(entry.id), "an id is repeated");
                match entry.puzzle {
                    Err(error) => format!("{error:#}"),
                    Ok(puzzle) => {
                        let (board, drawn) = (format::board_text(&puzzle), puzzle.to_string());
                        let json = format::write(&puzzle, Format::Json).expect("json holds any puzzle");
                        assert_eq!(format::parse(&json), Ok(puzzle));
                        let stored = format::parse_stored(&board).map(|back| back.to_string());
                        assert_eq!(stored, Ok(drawn), "{board}");
                        continue;
                    }
                }
            }
        };
        assert!(!message.contains(|character: char| character.is_control() && character != '\n'));
    }
}
