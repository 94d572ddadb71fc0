# Another version of Rust, from conda-forge. Scripts source this file. It needs micromamba, on Linux.

# The version that the manifest $1 names as its oldest.
oldest_rust() {
    sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$1"
}

# Installs into the folder $1 the version $2, and any further packages.
install_rust() {
    micromamba create --quiet --yes --no-deps --prefix "$1" --channel conda-forge \
        "rust=$2" "rust-std-x86_64-unknown-linux-gnu=$2" "${@:3}"
}

# Runs the cargo of the folder $1.
cargo_from() {
    RUSTC=$1/bin/rustc CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc "$1/bin/cargo" "${@:2}"
}
