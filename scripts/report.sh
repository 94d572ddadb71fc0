#!/bin/sh
# Remakes results/report: the default comparison, on this machine. Run it while nothing else does.
set -eu
cd "$(dirname "$0")/.."
cargo run --release -- compare --out results/report --force
