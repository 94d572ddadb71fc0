#!/usr/bin/env python3
"""Prints random boards, one a line: random-boards.py SEED COUNT [SIDE PIECES].

Without SIDE and PIECES, they are 10x10 to 12x12, with 30 to 45 pieces.
`redcar generate` keeps only what `astar` can prove. These boards are not chosen by any solver, so they show
what share of a size can be proved. Many are easy or unsolvable.
"""

import random
import signal
import string
import sys

LABELS = [label for label in string.ascii_uppercase + string.ascii_lowercase if label not in "AXox"]
PLACEMENTS = 2000


def board(rng: random.Random, side: int, pieces: int) -> str | None:
    """The board's cells, or None if its pieces found no room."""
    labels = LABELS[: pieces - 1]
    cells, exit_row = ["o"] * side**2, (side - 1) // 2
    target = exit_row * side + rng.randrange(3)
    cells[target : target + 2] = "AA"
    for _ in range(PLACEMENTS):
        across, length = rng.random() < 0.5, rng.choice([2, 2, 2, 3])
        line, start = rng.randrange(side), rng.randint(0, side - length)
        covered = [line * side + at if across else at * side + line for at in range(start, start + length)]
        if not (across and line == exit_row) and all(cells[cell] == "o" for cell in covered):
            label = labels.pop()
            for cell in covered:
                cells[cell] = label
            if not labels:
                return "".join(cells)
    return None


def main() -> None:
    if len(sys.argv) not in (3, 5) or not all(word.isdecimal() for word in sys.argv[1:]):
        sys.exit(__doc__)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    seed, count, *shape = map(int, sys.argv[1:])
    rng = random.Random(seed)
    while count:
        side, pieces = shape or (rng.randint(10, 12), rng.randint(30, 45))
        if cells := board(rng, side, pieces):
            print(cells)
            count -= 1


if __name__ == "__main__":
    main()
