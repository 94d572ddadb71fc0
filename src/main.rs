//! The `redcar` command.

fn main() -> std::process::ExitCode {
    redcar::cli::main()
}
