#!/usr/bin/env bash
# Type-checks the crate for Windows, with the oldest Rust that it supports, and for macOS.
# Run it before a release. It needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh

check() {
    local system=$1 version=$2
    local toolchain=$PWD/target/rust-$system
    [ -x "$toolchain/bin/cargo" ] || install_rust "$toolchain" "$version" "rust-std-$system=$version"
    # Nothing is linked, so zstd's C code is skipped. It would need that system's C compiler.
    cargo_from "$toolchain" check --locked \
        --target-dir "$toolchain/target" --target "$system" --config "target.$system.zstd.rustc-link-lib=[]"
}

check x86_64-pc-windows-msvc "$(oldest_rust Cargo.toml)"
check x86_64-apple-darwin 1.94
