//! Runs on several processes, all on 127.0.0.1.

mod answers;
mod checkpoint;
mod faults;
mod secret;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};

use crate::common::{Folder, Ran, Running, records};

/// Writes the file `hosts`, and gives its ports. They lie below those that the system hands out by itself.
fn list_hosts(folder: &Folder, count: usize) -> Vec<u16> {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || 20_000 + ((std::process::id() % 100 * 100 + TAKEN.fetch_add(1, Relaxed)) % 10_000) as u16;
    let is_free = |&port: &u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
    let ports: Vec<u16> = std::iter::repeat_with(next).filter(is_free).take(count).collect();
    folder.write("hosts", &ports.iter().map(|port| format!("127.0.0.1:{port}\n")).collect::<String>());
    ports
}

fn start_rank(folder: &Folder, rank: usize, arguments: &str) -> Running {
    start_rank_at_home(folder, "home", rank, arguments)
}

/// The ranks keep their secret in the folder `home`.
fn start_rank_at_home(folder: &Folder, home: &str, rank: usize, arguments: &str) -> Running {
    let mut command = folder.command(&format!("{arguments} --hosts hosts --rank {rank}"));
    Running::start(command.env("HOME", folder.path(home)))
}

/// Starts ranks with one thread each.
fn start_ranks(folder: &Folder, count: usize, arguments: &str) -> Vec<Running> {
    list_hosts(folder, count);
    (0..count).map(|rank| start_rank(folder, rank, &format!("{arguments} --threads 1"))).collect()
}

/// Every rank must end with code 1, and name the one that is at fault.
#[track_caller]
fn all_blame(ranks: Vec<Running>, culprit: usize, cause: &str) {
    for rank in ranks {
        let Ran { out, err, .. } = rank.wait().exits(1).says(cause);
        assert!(
            err.lines().last().unwrap().starts_with(&format!("error: rank {culprit} (127.0.0.1:")),
            "{err}"
        );
        assert!(out.is_empty() && !err.contains("panicked"), "{out}{err}");
    }
}

/// The fields of each record that do not depend on how it was made.
fn answers(text: &str) -> Vec<Value> {
    let fields =
        ["id", "status", "reason", "cost", "moves", "optimal", "lower_bound", "layers", "stored", "states"];
    records(text).iter().map(|record| json!(fields.map(|name| &record[name]))).collect()
}
