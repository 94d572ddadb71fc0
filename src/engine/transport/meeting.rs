//! Start-up: each process calls the ranks below it and is called by those above, and they compare terms.
//!
//! Timely's own start-up retries for ever, prints to standard output and trusts any caller.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Sender};
use serde::{Deserialize, Serialize};

use super::{ClusterError, Seat, Terms};

const GREETING: &[u8; 15] = b"redcar cluster\n";
/// The version of all that is sent after the hello.
const PROTOCOL: u32 = 1;
const NAP: Duration = Duration::from_millis(2);
const LONGEST_NAP: Duration = Duration::from_millis(200);
/// After a disagreement the meeting goes on this long, so that the other ranks learn of it too.
const GRACE: Duration = Duration::from_secs(2);

/// Every version must be able to read this, to say that the versions differ.
#[derive(Clone, Serialize, Deserialize)]
struct Hello {
    rank: usize,
    /// Which of a pair's two connections this is.
    is_lifeline: bool,
    threads: usize,
    version: String,
    terms: Terms,
}

pub(super) struct Peer {
    pub(super) data: TcpStream,
    pub(super) lifeline: TcpStream,
    pub(super) threads: usize,
}

enum News {
    Met(Hello, TcpStream),
    /// Why the latest call to a rank failed.
    Unanswered(usize, io::Error),
}

#[derive(Default)]
struct Chair {
    data: Option<TcpStream>,
    lifeline: Option<TcpStream>,
    threads: usize,
    trouble: Option<io::Error>,
}

impl Chair {
    fn is_taken(&self) -> bool {
        self.data.is_some() && self.lifeline.is_some()
    }
}

/// Gives each rank's connections, and none for this one's.
pub(super) fn hold(seat: &Seat, threads: usize, terms: Terms) -> Result<Vec<Option<Peer>>, ClusterError> {
    let Seat { hosts, rank, listener, patience } = seat;
    let failed = |error| ClusterError::Failed(format!("{}: {error}", hosts.name(*rank)));
    let commit = option_env!("REDCAR_COMMIT").map(|commit| format!(" ({commit})")).unwrap_or_default();
    let own = Arc::new(Hello {
        rank: *rank,
        is_lifeline: false,
        threads,
        version: format!("{}{commit}, protocol {PROTOCOL}", env!("CARGO_PKG_VERSION")),
        terms: terms.with("processes", hosts.count()).with("peer timeout", patience.as_secs_f64()),
    });
    let (mut deadline, (reporter, news)) = (Instant::now() + *patience, channel::unbounded());
    for lower in 0..*rank {
        let (address, own, reporter) = (hosts.address(lower), Arc::clone(&own), reporter.clone());
        let caller = move || keep_calling(lower, address, &own, deadline, &reporter);
        thread::Builder::new().spawn(caller).map_err(failed)?;
    }
    listener.set_nonblocking(true).map_err(failed)?;

    let mut chairs: Vec<Chair> = (0..hosts.count()).map(|_| Chair::default()).collect();
    let absent = |chairs: &[Chair]| (0..chairs.len()).find(|&peer| peer != *rank && !chairs[peer].is_taken());
    let mut disagreement = None;
    while absent(&chairs).is_some() && Instant::now() < deadline {
        // A thread for each caller, so that one that says nothing holds up no other.
        let caller = listener.accept().map(|(socket, _)| {
            let (own, reporter) = (Arc::clone(&own), reporter.clone());
            thread::Builder::new().spawn(move || answer(socket, &own, deadline).map(|met| reporter.send(met)))
        });
        match news.recv_timeout(if caller.is_ok() { Duration::ZERO } else { NAP }) {
            Ok(News::Met(hello, socket)) => {
                if let Some(difference) = disagree(&hello, &own) {
                    disagreement.get_or_insert(difference);
                    deadline = deadline.min(Instant::now() + GRACE);
                }
                if let Some(chair) = chairs.get_mut(hello.rank).filter(|_| hello.rank != *rank) {
                    chair.threads = hello.threads.max(1);
                    *(if hello.is_lifeline { &mut chair.lifeline } else { &mut chair.data }) = Some(socket);
                }
            }
            Ok(News::Unanswered(peer, error)) => chairs[peer].trouble = Some(error),
            Err(_) => {}
        }
    }
    if let Some(difference) = disagreement {
        return Err(ClusterError::Refused(difference));
    }
    if let Some(peer) = absent(&chairs) {
        let trouble = chairs[peer].trouble.as_ref().map(|error| format!(" ({error})")).unwrap_or_default();
        let (name, seconds) = (hosts.name(peer), patience.as_secs_f64());
        return Err(ClusterError::Failed(format!(
            "{name} did not join within {seconds} s{trouble}; start it, or raise --peer-timeout"
        )));
    }
    let seated =
        |chair: Chair| Some(Peer { data: chair.data?, lifeline: chair.lifeline?, threads: chair.threads });
    Ok(chairs.into_iter().map(seated).collect())
}

fn disagree(theirs: &Hello, own: &Hello) -> Option<String> {
    let versions = Some(["version", &theirs.version, &own.version]).filter(|[_, theirs, own]| theirs != own);
    let [name, there, here] = versions.or_else(|| theirs.terms.difference(&own.terms))?;
    Some(format!("rank {} has {name} {there}, and rank {} has {here}", theirs.rank, own.rank))
}

/// Makes both connections to a lower rank, which may not have started yet.
fn keep_calling(rank: usize, address: SocketAddr, own: &Hello, deadline: Instant, reporter: &Sender<News>) {
    let call = |is_lifeline| {
        let mut socket = TcpStream::connect_timeout(&address, time_left(deadline))?;
        say(&mut socket, &Hello { is_lifeline, ..own.clone() })?;
        let hello = hear(&mut socket, deadline)?;
        if hello.rank != rank {
            return Err(io::Error::other(format!("rank {} answers there", hello.rank)));
        }
        Ok(News::Met(hello, socket))
    };
    let mut nap = NAP;
    while Instant::now() < deadline {
        match call(false).and_then(|data| Ok([data, call(true)?])) {
            Ok(both) => return both.into_iter().for_each(|met| drop(reporter.send(met))),
            Err(error) => {
                if reporter.send(News::Unanswered(rank, error)).is_err() {
                    return;
                }
            }
        }
        thread::sleep(nap);
        nap = LONGEST_NAP.min(nap + nap / 4);
    }
}

/// A stray caller gets no answer.
fn answer(mut socket: TcpStream, own: &Hello, deadline: Instant) -> io::Result<News> {
    socket.set_nonblocking(false)?;
    let hello = hear(&mut socket, deadline)?;
    say(&mut socket, &Hello { is_lifeline: hello.is_lifeline, ..own.clone() })?;
    Ok(News::Met(hello, socket))
}

fn time_left(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now()).max(NAP)
}

fn say(socket: &mut TcpStream, hello: &Hello) -> io::Result<()> {
    let text = serde_json::to_vec(hello)?;
    let length = u16::try_from(text.len()).map_err(io::Error::other)?;
    socket.set_nodelay(true)?;
    socket.write_all(&[GREETING.as_slice(), &length.to_be_bytes(), &text].concat())
}

/// Reads not a byte past the hello: what follows is timely's.
fn hear(socket: &mut TcpStream, deadline: Instant) -> io::Result<Hello> {
    socket.set_read_timeout(Some(time_left(deadline)))?;
    let (mut greeting, mut length) = ([0; GREETING.len()], [0; 2]);
    socket.read_exact(&mut greeting)?;
    if greeting != *GREETING {
        return Err(io::Error::new(ErrorKind::InvalidData, "another program answers there"));
    }
    socket.read_exact(&mut length)?;
    let mut text = vec![0; u16::from_be_bytes(length).into()];
    socket.read_exact(&mut text)?;
    socket.set_read_timeout(None)?;
    Ok(serde_json::from_slice(&text)?)
}
