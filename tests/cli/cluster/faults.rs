//! Peers that die, freeze, never come or disagree.

use std::io::{BufRead, BufReader};
use std::net::Ipv4Addr;
use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};

use super::{all_blame, list_hosts, start_rank, start_ranks};
use crate::common::{EASY, Folder, Ran, Running, corpus, endless, field, records, wait_until};

const BEHIND_A_SLOW_PUZZLE: &str = "solve in.txt --strategy bfs --output jsonl --out out --resume";

fn with_a_slow_puzzle() -> Folder {
    Folder::with(&[("in.txt", &format!("{}{}\n{}", corpus(60), endless(), corpus(300)))])
}

/// Those dealt to the rank that has the slow puzzle get done only if it hands them back.
fn wait_for_the_quick_puzzles(folder: &Folder) {
    let stored = || ["out", "out.ahead"].map(|file| folder.read(file)).concat();
    wait_until("the quick puzzles are stored", || {
        let stored = stored();
        (1..=361).filter(|line| stored.contains(&format!("\"in.txt:{line}\""))).count() == 360
    });
}

/// The slow puzzle has no record, so an easy one may take its place. What was stored must stay as it is.
fn resume_with_nothing_lost(folder: &Folder) {
    let (written, waiting) = (folder.read("out"), folder.read("out.ahead"));
    folder.write("in.txt", &format!("{}{EASY}\n{}", corpus(60), corpus(300)));
    folder.run(&format!("{BEHIND_A_SLOW_PUZZLE} --processes 2")).exits(0);
    let whole = folder.read("out");
    assert_eq!(field(&records(&whole), "id"), Vec::from_iter((1..=361).map(|line| format!("in.txt:{line}"))));
    let mut waiting = waiting.lines().map(|line| line.split_once('\t').unwrap().1);
    assert!(whole.starts_with(&written) && waiting.all(|record| whole.contains(record)));
}

#[test]
fn a_corpus_loses_nothing_when_a_rank_is_killed_or_frozen() {
    for (signal, cause) in [(Signal::KILL, "connection closed"), (Signal::STOP, "no sign of life for 3 s")] {
        for victim in [0, 1] {
            let folder = with_a_slow_puzzle();
            let mut ranks = start_ranks(&folder, 2, &format!("{BEHIND_A_SLOW_PUZZLE} --peer-timeout 3"));
            wait_for_the_quick_puzzles(&folder);
            let struck = ranks.remove(victim);
            struck.signal(signal);
            all_blame(ranks, victim, cause);
            drop(struck);
            resume_with_nothing_lost(&folder);
        }
    }
}

#[test]
fn an_interrupt_of_rank_0_saves_and_ends_every_rank() {
    let folder = with_a_slow_puzzle();
    let mut ranks = start_ranks(&folder, 2, BEHIND_A_SLOW_PUZZLE);
    wait_for_the_quick_puzzles(&folder);
    let leader = ranks.remove(0);
    leader.signal(Signal::INT);
    leader.wait().exits(130).says("--resume");
    all_blame(ranks, 0, "it was interrupted");
    resume_with_nothing_lost(&folder);
}

#[test]
fn ctrl_c_to_all_local_ranks_is_an_interrupt_and_not_a_lost_peer() {
    let folder = Folder::with(&[]);
    let command = format!("solve {EASY} {} --strategy dist-bfs --processes 3 --output jsonl", endless());
    let mut running = Running::start(folder.command(&command).process_group(0));
    let mut lines = BufReader::new(running.0.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    kill_process_group(Pid::from_child(&running.0), Signal::INT).unwrap();
    for line in lines {
        assert_eq!(records(&line.unwrap())[0]["reason"], "interrupted");
    }
    assert!(!running.wait().exits(130).err.contains("error"));
}

#[test]
fn a_frozen_rank_ends_a_shared_search_on_all_the_others() {
    let folder = Folder::with(&[]);
    let command = format!("solve {EASY} {} --strategy dist-bfs --out out.jsonl --peer-timeout 3", endless());
    let mut ranks = start_ranks(&folder, 3, &command);
    wait_until("the first puzzle is solved", || !folder.read("out.jsonl").is_empty());
    let frozen = ranks.remove(2);
    frozen.signal(Signal::STOP);
    all_blame(ranks, 2, "no sign of life");
    assert_eq!(field(&records(&folder.read("out.jsonl")), "cost"), ["2"]);
}

#[test]
fn an_enumeration_carries_on_after_either_rank_is_killed() {
    let command = "enumerate --size 5 --walls 1 --shard 1/8";
    let whole = Folder::with(&[]).run(command).exits(0).out;
    for victim in [0, 1] {
        let (folder, command) = (Folder::with(&[]), format!("{command} --out out --resume"));
        let mut ranks = start_ranks(&folder, 2, &command);
        wait_until("a puzzle is written", || !folder.read("out").is_empty());
        drop(ranks.remove(victim));
        all_blame(ranks, victim, "was lost");
        folder.run(&format!("{command} --processes 2")).exits(0);
        assert_eq!(folder.read("out"), whole);
    }
}

#[test]
fn an_absent_rank_is_named() {
    let folder = Folder::with(&[]);
    for (present, absent) in [(0, 1), (1, 0)] {
        list_hosts(&folder, 2);
        let lonely = start_rank(&folder, present, "solve @quick --peer-timeout 0.3");
        all_blame(vec![lonely], absent, "did not join within 0.3 s");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_rank_that_waits_for_others_ends_when_rank_0_dies() {
    let folder = Folder::with(&[]);
    let port = list_hosts(&folder, 3)[0];
    let (leader, waiting) = (start_rank(&folder, 0, "solve @quick"), start_rank(&folder, 1, "solve @quick"));
    // Both ends of two connections, in the kernel's table of sockets.
    let table = || std::fs::read_to_string("/proc/net/tcp").unwrap();
    let is_connection = |line: &&str| line.contains(&format!(":{port:04X} ")) && line.contains(" 01 ");
    wait_until("the two have met", || table().lines().filter(is_connection).count() == 4);
    std::thread::sleep(std::time::Duration::from_millis(300));
    drop(leader);
    all_blame(vec![waiting], 0, "left before all had joined");
}

#[test]
#[cfg(target_os = "linux")]
fn local_ranks_end_with_a_parent_that_is_killed_before_they_meet() {
    let folder = Folder::with(&[]);
    let mut running = Running::start(&mut folder.command("solve - --processes 32 --peer-timeout 600"));
    let children = format!("/proc/{0}/task/{0}/children", running.0.id());
    wait_until("a rank has started", || {
        !std::fs::read_to_string(&children).is_ok_and(|list| list.is_empty())
    });
    // The ranks hold this pipe open for as long as they live.
    let errors = running.0.stderr.take().unwrap();
    drop(running);
    let reader = std::thread::spawn(|| std::io::read_to_string(errors));
    wait_until("every rank has ended", || reader.is_finished());
}

#[test]
fn ranks_that_differ_refuse_before_any_work() {
    let folder = Folder::with(&[("a.txt", &corpus(3)), ("b.txt", &corpus(3).replacen('B', "Z", 2))]);
    for (second, why) in [
        ("solve b.txt", "has input"),
        ("solve absent.txt", "0 readable bytes"),
        ("solve a.txt --metric steps", "has metric"),
        ("solve a.txt --strategy ida", "has strategy"),
        ("solve a.txt --time-limit 5", "has time limit"),
        ("solve a.txt --node-limit 5", "has node limit"),
        ("solve a.txt --disk-limit 5GB", "has disk limit"),
        ("solve a.txt --target B", "has reading options"),
        ("enumerate --size 4", "has command"),
    ] {
        list_hosts(&folder, 2);
        for rank in [start_rank(&folder, 0, "solve a.txt --out out"), start_rank(&folder, 1, second)] {
            rank.wait().exits(2).says(why);
        }
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_failure_of_rank_0_is_told_to_the_others() {
    let folder = Folder::with(&[("out", "my notes")]);
    let mut ranks = start_ranks(&folder, 2, "solve @quick --out out");
    ranks.remove(0).wait().exits(2);
    all_blame(ranks, 0, "out already exists");
    assert_eq!(folder.run("solve @quick --out out --processes 3").exits(2).err.lines().count(), 1);
}

#[test]
fn local_ranks_end_when_rank_0_is_killed() {
    let folder = with_a_slow_puzzle();
    let leader = Running::start(&mut folder.command(&format!("{BEHIND_A_SLOW_PUZZLE} --processes 3")));
    wait_for_the_quick_puzzles(&folder);
    leader.signal(Signal::KILL);
    // They share its standard error, which ends only when the last of them has.
    let waiter = std::thread::spawn(|| leader.wait());
    wait_until("the other ranks end", || waiter.is_finished());
    assert_eq!(waiter.join().unwrap().err, "");
}

#[test]
#[cfg(target_os = "linux")]
fn under_a_limit_on_address_space_ranks_work_or_are_refused() {
    let folder = Folder::with(&[]);
    let solve = |kilobytes: u32, processes: u32| {
        let solve = format!("solve {EASY} --strategy dist-bfs --threads 32 --processes {processes}");
        Ran::of(&mut folder.shell(&format!("ulimit -v {kilobytes}; exec \"$0\" {solve}")))
    };
    solve(100_000, 16).exits(2).says("ulimit -v");
    solve(300_000, 4).exits(0).prints("2 moves");
}

#[test]
fn bad_hosts_and_options_are_refused_with_their_place() {
    let folder = Folder::with(&[]);
    for (hosts, why) in [
        ("# none\n", "hosts: it lists no address:port"),
        ("127.0.0.1\n", "hosts:1: 127.0.0.1: write address:port"),
        ("127.0.0.1:7001\n\n127.0.0.1:7001\n", "hosts:3: 127.0.0.1:7001: rank 0 has the same"),
        ("0.0.0.0:7001\n", "every address"),
        ("127.0.0.1:7001\n", "there is no rank 1"),
    ] {
        folder.write("hosts", hosts);
        folder.run("solve @quick --hosts hosts --rank 1").exits(2).says(why);
    }
    for options in ["--rank 0", "--hosts hosts", "--processes 0", "--processes 2 --hosts hosts --rank 0"] {
        folder.run(&format!("solve @quick {options}")).exits(2);
    }
    folder.run("solve @quick --hosts /dev/zero --rank 0").exits(2).says("/dev/zero: ");
    folder.run("solve @quick --hosts absent --rank 0").exits(1).says("absent: ");
    let _taken = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, list_hosts(&folder, 2)[0])).unwrap();
    folder.run("solve @quick --hosts hosts --rank 0").exits(1).says("cannot listen");
}
