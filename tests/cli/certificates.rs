//! `solve --certificates` and `verify --certificate`.

use std::process::Command;

use crate::common::{EASY, Folder, HARDER, Ran, WALLED, endless, field, records};

const HARD: &str = include_str!("../boards/hard.txt");

/// An unsolvable board with too many states to list.
fn hard() -> &'static str {
    HARD.lines().find(|line| !line.starts_with('#')).unwrap()
}

fn certify(folder: &Folder, arguments: &str) -> Vec<String> {
    let ran = folder.run(&format!("solve {arguments} --certificates proofs --output jsonl")).exits(0);
    field(&records(&ran.out), "certificate")
}

#[test]
fn a_certificate_proves_its_own_claim_and_no_other() {
    let folder = Folder::with(&[("in.txt", &format!("{HARDER}\n{WALLED}\n{}\n{}\n", endless(), hard()))]);
    let paths = certify(&folder, "in.txt");
    let verify = |number: usize, path: &str, more: &str| {
        folder.run(&format!("verify in.txt --puzzle {number} --certificate {path} {more}"))
    };
    for (number, claim) in (1..).zip(["in moves is 3", "unsolvable", "in moves is 14", "unsolvable"]) {
        verify(number, &paths[number - 1], "").exits(0).prints(claim);
        verify(number, &paths[number % 4], "").exits(1).prints("another puzzle");
    }
    verify(1, &paths[0], "--metric steps").exits(1).prints("it counts moves, not steps");
    verify(1, &paths[0], "--output jsonl")
        .prints(r#""valid":true,"verdict":"optimal","metric":"moves","cost":3"#);
    folder.run(&format!("verify {} --certificate {}", HARDER.replace('B', "Q"), paths[0])).exits(0);

    folder.write("damaged.cert", &folder.read(&paths[0]).replace("\"cost\":3", "\"cost\":4"));
    verify(1, "damaged.cert", "").exits(1).prints("checksum");
    verify(1, "in.txt", "").exits(1).prints("not a redcar certificate");
    verify(1, "missing.cert", "").exits(1).says("missing.cert");
    verify(1, &paths[0], "--formula x.cnf").exits(2).says("refutes no formula");
}

#[test]
fn a_goal_board_is_part_of_the_claim() {
    let (folder, goal) = (Folder::with(&[]), EASY.replace("AAoB", "oAAB"));
    let path = certify(&folder, &format!("{EASY} --goal {goal}")).remove(0);
    folder.run(&format!("verify {EASY} --goal {goal} --certificate {path}")).exits(0).prints("is 1");
    folder.run(&format!("verify {EASY} --certificate {path}")).exits(1);
}

#[test]
fn without_a_certificate_the_answer_stands_and_the_run_says_why() {
    let folder = Folder::with(&[]);
    folder
        .run("solve GBBBCCGHDDoFGHAAoFIIIJoFooEJKKLLEooo --strategy astar:weight=5 --certificates proofs")
        .exits(3)
        .says("no certificate: the answer is not proved");
    let ran =
        folder.run("solve @12x12 --strategy astar --memory-limit 3MB --certificates proofs --output jsonl");
    let record = &records(&ran.exits(3).says("no certificate: memory limit").out)[0];
    assert_eq!(
        (&record["optimal"], &record["details"]["no_certificate"]),
        (&true.into(), &"memory limit".into())
    );
    assert!(record.get("certificate").is_none());
}

/// A* soon finds its 34 steps, and each kind of proof takes many times as long.
#[cfg(unix)]
fn slow_to_certify() -> &'static str {
    include_str!("../../src/format/suites/12x12.txt").lines().nth(4).unwrap()
}

#[test]
#[cfg(unix)]
fn an_answer_does_not_wait_for_its_certificate_and_outlives_an_interrupt() {
    use crate::common::{Running, wait_until};
    let folder = Folder::with(&[("in.txt", &format!("{}\n{HARDER}\n", slow_to_certify()))]);
    let solve =
        "solve in.txt --strategy astar --metric steps --threads 1 --certificates proofs --out out.jsonl";
    let running = Running::start(&mut folder.command(solve));
    wait_until("both answers are written", || folder.read("out.jsonl").matches('\n').count() == 2);
    running.signal(rustix::process::Signal::INT);
    running.wait().exits(130).says("in.txt:1: no certificate: interrupted");
    let stored = records(&folder.read("out.jsonl"));
    assert_eq!(field(&stored, "optimal"), ["true"; 2]);
    assert_eq!(stored[0]["details"]["certificate_deferred"], true);
}

#[test]
fn a_resumed_run_makes_the_certificates_that_are_missing() {
    for out in ["out.txt", "out.jsonl", "out.csv"] {
        let folder = Folder::with(&[("in.txt", &format!("{HARDER}\n{WALLED}\n"))]);
        let solve = format!("solve in.txt --out {out} --resume");
        folder.run(&format!("{solve} --certificates proofs")).exits(0);
        std::fs::rename(folder.path("proofs"), folder.path("first")).unwrap();
        folder.run(&solve).exits(2).says("made with certificates on, and this run has none");
        folder.run(&format!("{solve} --certificates proofs")).exits(0).says("2 were already stored");
        let names = std::fs::read_dir(folder.path("first")).unwrap().map(|file| file.unwrap().file_name());
        let read = |name: &str| ["first", "proofs"].map(|place| folder.read(&format!("{place}/{name}")));
        let same = names.map(|name| read(name.to_str().unwrap())).filter(|[first, again]| first == again);
        assert_eq!(same.count(), 2, "{out}");
    }
}

#[test]
fn only_a_certificate_is_replaced_by_one() {
    let folder = Folder::with(&[]);
    let path = certify(&folder, EASY).remove(0);
    certify(&folder, EASY);
    folder.write(&path, "my notes");
    folder.run(&format!("solve {EASY} --certificates proofs")).exits(1).says("--force");
    assert_eq!(folder.read(&path), "my notes");
}

#[test]
fn a_stored_certificate_still_passes() {
    let folder = Folder::with(&[("1.cert", include_str!("samples/certificate-1.cert"))]);
    folder.run(&format!("verify {HARDER} --certificate 1.cert")).exits(0);
}

#[test]
#[ignore = "needs the DRAT checker rate"]
fn another_checker_accepts_each_refutation_and_not_a_hollow_one() {
    let folder = Folder::with(&[]);
    let wide = folder.run("convert @12x12 --to line").out.lines().next().unwrap().to_owned();
    for (name, board) in [("wide", &wide[..]), ("hard", hard())] {
        let path = certify(&folder, board).remove(0);
        folder.run(&format!("verify {board} --certificate {path} --formula {name}.cnf")).exits(0);
        let rate = |proof: &str| {
            Ran::of(
                Command::new("rate")
                    .arg("--skip-unit-deletions")
                    .args([folder.path(&format!("{name}.cnf")), folder.path(proof)]),
            )
        };
        let text = folder.read(&path);
        folder.write(
            "proof.drat",
            &String::from_iter(text.split_inclusive('\n').filter(|line| !line.starts_with('c'))),
        );
        rate("proof.drat").exits(0).prints("s VERIFIED");
        folder.write("hollow.drat", "0\n");
        rate("hollow.drat").prints("s NOT VERIFIED");
    }
}
