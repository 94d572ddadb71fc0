#!/usr/bin/env bash
# Installs the last commit as a stranger would, from git and from the packaged crate, and runs `compare` with each
# in an empty folder. Then it builds the example of docs/library.md as an outside crate without default features.
# It needs micromamba, to try the oldest Rust that Cargo.toml allows.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The three builds share their dependencies.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$project/target/install}

install_and_compare() {
    local root=$scratch/$1
    shift
    cargo install --locked --root "$root" "$@"
    mkdir "$root/empty"
    (cd "$root/empty" && "$root/bin/redcar" compare && test -s redcar-runs/*/report.html)
}

git clone --quiet "$project" "$scratch/clone"
install_rust "$scratch/oldest" "$(oldest_rust "$scratch/clone/Cargo.toml")"
cargo_from "$scratch/oldest" check --locked --manifest-path "$scratch/clone/Cargo.toml"

install_and_compare from-git --git "file://$scratch/clone" redcar

cargo package --locked --no-verify --manifest-path "$scratch/clone/Cargo.toml" --target-dir "$scratch/packaged"
mkdir "$scratch/redcar"
tar -xzf "$scratch"/packaged/package/redcar-*.crate -C "$scratch/redcar" --strip-components 1
install_and_compare from-crate --path "$scratch/redcar"

fenced() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" "$scratch/redcar/docs/library.md"; }
cargo new --quiet --vcs none "$scratch/outside"
cd "$scratch/outside"
fenced toml >>Cargo.toml
fenced rust >src/main.rs
cargo run --release
if cargo tree --prefix none | grep -E '^(clap|indicatif|plotters|tiny-skia|timely) '; then
    echo "the library alone must not need these" >&2
    exit 1
fi
echo "All three work."
