//! Stamps the compiler and the commit into the program, for an experiment's provenance.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

const SOURCES: [&str; 3] = ["src", "Cargo.toml", "Cargo.lock"];

fn commit() -> Option<String> {
    // `cargo package` leaves this note in place of the repository.
    if let Ok(note) = fs::read_to_string(".cargo_vcs_info.json") {
        return Some(note.split_once("\"sha1\"")?.1.split('"').nth(1)?.get(..12)?.to_owned());
    }
    // A repository further up is someone else's.
    if !Path::new(".git").exists() {
        return None;
    }
    let head = output("git", &["rev-parse", "--short=12", "HEAD"])?;
    let changes =
        output("git", &[&["--no-optional-locks", "status", "--porcelain", "--"], &SOURCES[..]].concat())?;
    Some(if changes.is_empty() { head } else { format!("{head}+changes") })
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let compiler = env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
    println!("cargo::rustc-env=REDCAR_COMPILER={}", compiler.unwrap_or_default());
    // The stamp is renewed when the sources change, not on every commit, which would force a rebuild.
    // Nobody publishes a debug build's timings, so it goes without.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        for source in SOURCES.iter().filter(|source| Path::new(source).exists()) {
            println!("cargo::rerun-if-changed={source}");
        }
        if let Some(commit) = commit() {
            println!("cargo::rustc-env=REDCAR_COMMIT={commit}");
        }
    }
}
