//! Callers that are no peers, and the secret that tells them apart.

use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::os::unix::fs::PermissionsExt;

use hmac::{Hmac, KeyInit, Mac};

use super::{list_hosts, start_rank, start_rank_at_home};
use crate::common::{EASY, Folder, wait_until};

const GREETING: &[u8] = b"redcar ranks\n";
const SECRET: &str = "home/.redcar/secret";

fn call(port: u16) -> TcpStream {
    let mut socket = None;
    wait_until("rank 0 listens", || {
        socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).ok();
        socket.is_some()
    });
    socket.unwrap()
}

/// Calls rank 0 as a peer of any version would, with this secret. Gives all that it is told after the challenge.
fn meet(port: u16, secret: impl Fn() -> String, version: &str) -> Vec<u8> {
    let (mut peer, own, mut theirs) = (call(port), [7; 32], [0; GREETING.len() + 32]);
    peer.write_all(&[GREETING, &own].concat()).unwrap();
    peer.read_exact(&mut theirs).unwrap();
    let mut proof = Hmac::<sha2::Sha256>::new_from_slice(secret().trim().as_bytes()).unwrap();
    proof.update(&[b"call".as_slice(), &[0; 8], &own, &theirs[GREETING.len()..]].concat());
    let hello =
        format!(r#"{{"rank":1,"is_heartbeat":false,"threads":1,"version":"{version}","settings":{{}}}}"#);
    let length = (hello.len() as u16).to_be_bytes();
    peer.write_all(&[&proof.finalize().into_bytes()[..], &length, hello.as_bytes()].concat()).unwrap();
    let mut told = Vec::new();
    let _ = peer.read_to_end(&mut told);
    told
}

#[test]
fn another_version_is_refused() {
    let folder = Folder::with(&[]);
    let (port, leader) = (list_hosts(&folder, 2)[0], start_rank(&folder, 0, "solve @quick"));
    assert!(String::from_utf8_lossy(&meet(port, || folder.read(SECRET), "99.0.0")).contains("metric"));
    leader.wait().exits(2).says("rank 1 has version 99.0.0");
}

#[test]
fn without_the_secret_nobody_learns_of_a_run_or_joins_or_ends_it() {
    let (folder, command) = (Folder::with(&[]), format!("solve {EASY}"));
    let (port, leader) = (list_hosts(&folder, 2)[0], start_rank(&folder, 0, &command));
    assert!(meet(port, || "a guess".into(), "99.0.0").iter().all(|&byte| byte == 0));
    start_rank_at_home(&folder, "other", 1, &command).wait().exits(2).says("has another secret; copy");
    start_rank(&folder, 1, &command).wait().exits(0);
    leader.wait().exits(0).prints("2 moves");

    assert_ne!(folder.read(SECRET), folder.read("other/.redcar/secret"));
    assert_eq!(fs::metadata(folder.path(SECRET)).unwrap().permissions().mode() & 0o777, 0o600);
    fs::set_permissions(folder.path(SECRET), Permissions::from_mode(0o644)).unwrap();
    list_hosts(&folder, 2);
    start_rank(&folder, 0, &command).wait().exits(2).says("other users can read");
}

#[test]
fn stray_callers_get_no_answer_and_do_no_harm() {
    let (folder, command) = (Folder::with(&[]), "solve @quick --strategy dist-bfs");
    let (port, leader) = (list_hosts(&folder, 2)[0], start_rank(&folder, 0, command));
    let _silent = call(port);
    for rubbish in
        [b"GET / HTTP/1.1\r\n\r\n".to_vec(), vec![0xFF; 4096], b"redcar cluster\n\0\x02{}".to_vec()]
    {
        let (mut stray, mut answer) = (call(port), Vec::new());
        stray.write_all(&rubbish).unwrap();
        let _ = stray.read_to_end(&mut answer);
        assert_eq!(answer, b"");
    }
    #[cfg(target_os = "linux")]
    {
        let (table, suffix) = (std::fs::read_to_string("/proc/net/tcp").unwrap(), format!(":{port:04X}"));
        let mut own = table.lines().filter_map(|row| row.split_whitespace().nth(1)?.strip_suffix(&suffix));
        let loopback = format!("{:08X}", u32::from_ne_bytes(Ipv4Addr::LOCALHOST.octets()));
        assert!(own.next() == Some(&loopback) && own.all(|address| address == loopback));
    }
    start_rank(&folder, 1, command).wait().exits(0);
    assert_eq!(leader.wait().exits(0).out, folder.run(command).out);
}
