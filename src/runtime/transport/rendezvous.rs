//! Start-up: each process calls the ranks below it and is called by those above, and they compare settings. Nothing
//! is said on a connection before both ends have proved the [`Secret`].
//!
//! Timely's own start-up retries for ever, prints to standard output and trusts any caller.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Sender};
use serde::{Deserialize, Serialize};

use super::hosts::Hosts;
use super::secret::{Handshake, Secret};
use crate::runtime::error::RunError;
use crate::runtime::settings::{Difference, RunSettings};

/// The version of all that is sent after the hello.
const PROTOCOL: u32 = 4;
const RETRY_DELAY: Duration = Duration::from_millis(2);
const LONGEST_RETRY_DELAY: Duration = Duration::from_millis(200);
/// A caller that says nothing holds a thread no longer than this. A real one calls again.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// After a disagreement the meeting goes on this long, so that the other ranks learn of it too.
const GRACE: Duration = Duration::from_secs(2);

/// Where and how a process meets the others.
pub struct Rendezvous {
    pub hosts: Hosts,
    pub rank: usize,
    /// Bound to this rank's address.
    pub listener: TcpListener,
    /// How long a peer may take to arrive, and later stay silent.
    pub timeout: Duration,
    pub secret: Secret,
}

/// Every version must be able to read this, to say that the versions differ.
#[derive(Clone, Serialize, Deserialize)]
struct Hello {
    rank: usize,
    /// Which of a pair's two connections this is.
    is_heartbeat: bool,
    threads: usize,
    version: String,
    settings: RunSettings,
}

pub(super) struct Peer {
    pub(super) data: TcpStream,
    pub(super) heartbeat: TcpStream,
    pub(super) threads: usize,
}

enum CallResult {
    Met(Hello, TcpStream),
    /// Why the latest call to a rank failed.
    Unanswered(usize, io::Error),
    /// The rank that was called has another secret.
    Distrusted(usize),
    /// A caller had another secret. It may be anybody, so the meeting goes on.
    Stranger,
}

#[derive(Default)]
struct PendingPeer {
    data: Option<TcpStream>,
    heartbeat: Option<TcpStream>,
    threads: usize,
    trouble: Option<io::Error>,
}

impl PendingPeer {
    fn has_joined(&self) -> bool {
        self.data.is_some() && self.heartbeat.is_some()
    }

    fn has_left(&self) -> bool {
        self.heartbeat.as_ref().is_some_and(|socket| {
            let peeked = socket.set_nonblocking(true).and_then(|()| socket.peek(&mut [0]));
            let _ = socket.set_nonblocking(false);
            peeked.map_or_else(|error| error.kind() != ErrorKind::WouldBlock, |bytes| bytes == 0)
        })
    }
}

/// Gives each rank's connections, and none for this one's.
pub(super) fn meet(
    rendezvous: &Rendezvous,
    threads: usize,
    settings: RunSettings,
) -> Result<Vec<Option<Peer>>, RunError> {
    let Rendezvous { hosts, rank, listener, timeout, secret } = rendezvous;
    let failed = |error| RunError::Failed(format!("{}: {error}", hosts.name(*rank)));
    let commit = option_env!("REDCAR_COMMIT").map(|commit| format!(" ({commit})")).unwrap_or_default();
    let own = Arc::new(Hello {
        rank: *rank,
        is_heartbeat: false,
        threads,
        version: format!("{}{commit}, protocol {PROTOCOL}", env!("CARGO_PKG_VERSION")),
        settings: settings.with("processes", hosts.count()).with("peer timeout", timeout.as_secs_f64()),
    });
    let (mut deadline, (reporter, results)) = (Instant::now() + *timeout, channel::unbounded());
    for lower in 0..*rank {
        let (address, own, reporter) = (hosts.address(lower), Arc::clone(&own), reporter.clone());
        let secret = secret.clone();
        let caller = move || keep_calling(lower, address, &secret, &own, deadline, &reporter);
        thread::Builder::new().spawn(caller).map_err(failed)?;
    }
    listener.set_nonblocking(true).map_err(failed)?;

    let mut peers: Vec<PendingPeer> = (0..hosts.count()).map(|_| PendingPeer::default()).collect();
    let absent =
        |peers: &[PendingPeer]| (0..peers.len()).find(|&peer| peer != *rank && !peers[peer].has_joined());
    let (mut disagreement, mut met_stranger) = (None, false);
    while absent(&peers).is_some() && Instant::now() < deadline {
        // A thread for each caller, so that one that says nothing holds up no other.
        let caller = listener.accept().map(|(socket, _)| {
            let (secret, own, reporter) = (secret.clone(), Arc::clone(&own), reporter.clone());
            thread::Builder::new()
                .spawn(move || answer(socket, &secret, &own, deadline).map(|met| reporter.send(met)))
        });
        match results.recv_timeout(if caller.is_ok() { Duration::ZERO } else { RETRY_DELAY }) {
            Ok(CallResult::Met(hello, socket)) => {
                if let Some(difference) = disagree(&hello, &own) {
                    disagreement.get_or_insert(difference);
                    deadline = deadline.min(Instant::now() + GRACE);
                }
                if let Some(pending) = peers.get_mut(hello.rank).filter(|_| hello.rank != *rank) {
                    pending.threads = hello.threads.max(1);
                    *(if hello.is_heartbeat { &mut pending.heartbeat } else { &mut pending.data }) =
                        Some(socket);
                }
            }
            Ok(CallResult::Unanswered(peer, error)) => peers[peer].trouble = Some(error),
            Ok(CallResult::Distrusted(peer)) => {
                return Err(RunError::Refused(format!(
                    "{} has another secret; {}",
                    hosts.name(peer),
                    secret.advice()
                )));
            }
            Ok(CallResult::Stranger) => met_stranger = true,
            // Rank 0 may have given up a moment before this rank would, and the absent one is then to blame.
            Err(_) if disagreement.is_none() && time_left(deadline) > GRACE && peers[0].has_left() => {
                return Err(RunError::Failed(format!("{} left before all had joined", hosts.name(0))));
            }
            Err(_) => {}
        }
    }
    if let Some(difference) = disagreement {
        return Err(RunError::Refused(difference));
    }
    if let Some(peer) = absent(&peers) {
        let trouble = peers[peer].trouble.as_ref().map(|error| format!(" ({error})")).unwrap_or_default();
        let (name, seconds) = (hosts.name(peer), timeout.as_secs_f64());
        let advice = match met_stranger {
            true => format!("a caller had another secret; {}", secret.advice()),
            false => "start it, or raise --peer-timeout".to_owned(),
        };
        return Err(RunError::Failed(format!("{name} did not join within {seconds} s{trouble}; {advice}")));
    }
    let joined = |pending: PendingPeer| {
        Some(Peer { data: pending.data?, heartbeat: pending.heartbeat?, threads: pending.threads })
    };
    Ok(peers.into_iter().map(joined).collect())
}

fn disagree(theirs: &Hello, own: &Hello) -> Option<String> {
    let version = |hello: &Hello| RunSettings::default().with("version", &hello.version);
    let difference = version(own).difference(&version(theirs));
    let Difference { name, here, there } =
        difference.or_else(|| own.settings.difference(&theirs.settings))?;
    Some(format!("rank {} has {name} {there}, and rank {} has {here}", theirs.rank, own.rank))
}

/// Makes both connections to a lower rank, which may not have started yet.
fn keep_calling(
    rank: usize,
    address: SocketAddr,
    secret: &Secret,
    own: &Hello,
    deadline: Instant,
    reporter: &Sender<CallResult>,
) {
    let call = |is_heartbeat| {
        let mut socket = TcpStream::connect_timeout(&address, time_left(deadline))?;
        prepare(&socket, time_left(deadline))?;
        if secret.call(&mut socket, rank)? == Handshake::Refused {
            return Ok(CallResult::Distrusted(rank));
        }
        say(&mut socket, &Hello { is_heartbeat, ..own.clone() })?;
        Ok(CallResult::Met(hear(&mut socket)?, socket))
    };
    let mut delay = RETRY_DELAY;
    while Instant::now() < deadline {
        match call(false).and_then(|data| Ok([data, call(true)?])) {
            Ok(both) => return both.into_iter().for_each(|met| drop(reporter.send(met))),
            Err(error) => {
                if reporter.send(CallResult::Unanswered(rank, error)).is_err() {
                    return;
                }
            }
        }
        thread::sleep(delay);
        delay = LONGEST_RETRY_DELAY.min(delay + delay / 4);
    }
}

fn answer(mut socket: TcpStream, secret: &Secret, own: &Hello, deadline: Instant) -> io::Result<CallResult> {
    prepare(&socket, time_left(deadline).min(LONGEST_SILENCE))?;
    if secret.answer(&mut socket, own.rank)? == Handshake::Refused {
        return Ok(CallResult::Stranger);
    }
    let hello = hear(&mut socket)?;
    say(&mut socket, &Hello { is_heartbeat: hello.is_heartbeat, ..own.clone() })?;
    Ok(CallResult::Met(hello, socket))
}

fn prepare(socket: &TcpStream, patience: Duration) -> io::Result<()> {
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(patience))
}

fn time_left(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now()).max(RETRY_DELAY)
}

fn say(socket: &mut TcpStream, hello: &Hello) -> io::Result<()> {
    let text = serde_json::to_vec(hello)?;
    let length = u16::try_from(text.len()).map_err(io::Error::other)?;
    socket.write_all(&[length.to_be_bytes().as_slice(), &text].concat())
}

/// Reads not a byte past the hello: what follows is timely's.
fn hear(socket: &mut TcpStream) -> io::Result<Hello> {
    let mut length = [0; 2];
    socket.read_exact(&mut length)?;
    let mut text = vec![0; u16::from_be_bytes(length).into()];
    socket.read_exact(&mut text)?;
    socket.set_read_timeout(None)?;
    Ok(serde_json::from_slice(&text)?)
}
