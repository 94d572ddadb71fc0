#![no_main]

use std::sync::LazyLock;

use redcar::{Puzzle, format, verify};

static PUZZLE: LazyLock<Puzzle> =
    LazyLock::new(|| format::parse(include_str!("../../tests/files/samples/grid.txt")).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for solution in verify::read_solutions(bytes, "fuzz").flatten() {
        if let Ok(accepted) = solution.check(&PUZZLE) {
            assert_eq!(verify::replay(&PUZZLE, &accepted.moves), Ok(()));
        }
    }
});
