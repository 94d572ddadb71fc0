#!/usr/bin/env bash
# Makes suites as the built-in ones were made, into the folder that it is given: suites.sh FOLDER
# The built-in ones never change, because stored results name them. `small` and `large` come out the same with any
# version. The others depend on how `generate` climbs and breaks ties, and were made with version 0.1.
set -euo pipefail
mkdir -p "${1:?name a folder for the suites}"
out=$(realpath "$1")
cd "$(dirname "$0")/.."
[ -n "${REDCAR:-}" ] || cargo build --release --quiet
redcar=${REDCAR:-target/release/redcar}

generate() { "$redcar" generate --time-limit 3600 "$@"; }

# Writes a suite from standard input, under its one-line summary.
suite() {
    local boards
    boards=$(cat)
    printf '# %s\n%s\n' "$2" "$boards" >"$out/$1.txt"
}

ladder() {
    local count=$1 moves
    shift
    for moves in "$@"; do generate --size 6 --min-moves "$moves" --count "$count" --seed "$moves"; done
}

{
    ladder 3 3 8 13 18 23 28 33
    generate --size 6 --walls 2 --min-moves 25 --count 3
} | sort -s -n -k1,1 | suite quick "6x6 boards from easy to hard, a few with walls"

"$redcar" enumerate --size 5 | sort -s -n -k1,1 | tail -n 200 | suite 5x5 "The hardest 5x5 boards without walls"

generate --size 8 --min-moves 30 --count 10 | suite 8x8 "Tight 8x8 boards with long solutions"
generate --size 9 --pieces 26 --wide --min-moves 18 --count 10 | suite 9x9 "Open 9x9 boards with millions of states"
generate --size 12 --pieces 42 --wide --min-moves 20 --count 8 | suite 12x12 "Open 12x12 boards, beyond breadth-first search"

{
    ladder 2 5 10 15 20 25 30 35
    generate --size 7 --min-moves 25 --count 4
    generate --size 8 --min-moves 25 --count 2
    generate --size 7 --pieces 15 --wide --min-moves 14 --count 4
    generate --size 8 --pieces 20 --wide --min-moves 16 --count 4
} | suite compare "From easy 6x6 boards to 8x8 ones where threads and heuristics matter"

# The default comparison: the first random boards that need at least 10 moves, and have from LEAST to MOST states
# within that many moves of the start. Both are facts about a puzzle, so no strategy's speed picks or drops a board.
first_random() {
    local seed=$1 side=$2 pieces=$3 count=$4 least=$5 most=$6
    REDCAR=$redcar scripts/pick-boards.py "$count" 10 "$least" "$most" \
        < <(scripts/random-boards.py "$seed" 5000 "$side" "$pieces")
}

first_random 1 6 12 20 1000 10000 | suite small "Random 6x6 boards with thousands of states, as in a corpus"
first_random 2 8 21 12 3000000 6000000 | suite large "Random 8x8 boards with millions of states"
first_random 3 8 21 12 300000 1500000 | "$redcar" convert - --to json --with-goal --strategy bfs |
    suite board-to-board "Random 8x8 boards, each with the end of an optimal solution as its goal board"
