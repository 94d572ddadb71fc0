//! The list of a run's processes: one `address:port` a line, in order of rank.

use std::io::Read;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

use crate::format::decode::{TextError, text_lines};
use crate::runtime::error::RunError;

#[derive(Clone, Debug)]
pub struct Hosts(Vec<SocketAddr>);

impl Hosts {
    /// Blank lines, and anything after a `#`, are skipped. `place` names the list in errors.
    pub fn read(list: impl Read + Send, place: &str) -> Result<Self, RunError> {
        let mut addresses = Vec::new();
        for (line, number) in text_lines(list, None).zip(1..) {
            let line = line.map_err(|error| match error {
                TextError::Failed(error) => RunError::at(place)(error),
                TextError::Refused(error) => RunError::Refused(format!("{place}: {error}")),
            })?;
            let line = line.split('#').next().unwrap_or_default().trim();
            if !line.is_empty() {
                let refuse = |cause| RunError::Refused(format!("{place}:{number}: {line:.80}: {cause}"));
                addresses.push(resolve(line, &addresses).map_err(refuse)?);
            }
        }
        if addresses.is_empty() {
            return Err(RunError::Refused(format!("{place}: it lists no address:port")));
        }
        Ok(Self(addresses))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// How many ranks have this one's address, and so share its machine.
    pub fn on_machine_of(&self, rank: usize) -> usize {
        let own = self.0[rank].ip();
        self.0.iter().filter(|other| other.ip() == own || other.ip().is_loopback()).count()
    }

    /// Listens on this rank's address, and on no other.
    pub fn listen(&self, rank: usize) -> Result<TcpListener, RunError> {
        let Some(address) = self.0.get(rank) else {
            let last = self.count() - 1;
            return Err(RunError::Refused(format!("there is no rank {rank}: the hosts are 0 to {last}")));
        };
        TcpListener::bind(address)
            .map_err(|error| RunError::Failed(format!("{} cannot listen: {error}", self.name(rank))))
    }

    pub(super) fn address(&self, rank: usize) -> SocketAddr {
        self.0[rank]
    }

    pub(super) fn name(&self, rank: usize) -> String {
        format!("rank {rank} ({})", self.0[rank])
    }
}

fn resolve(line: &str, earlier: &[SocketAddr]) -> Result<SocketAddr, String> {
    if line.rsplit_once(':').is_none_or(|(_, port)| !port.parse().is_ok_and(|port: u16| port > 0)) {
        return Err("write address:port, with a port from 1 to 65535".into());
    }
    let mut found = line.to_socket_addrs().map_err(|error| error.to_string())?;
    let address = found.next().ok_or("the name has no address")?;
    if address.ip().is_unspecified() {
        Err("that is every address of a machine; give the one that its peers reach it by".into())
    } else if let Some(rank) = earlier.iter().position(|&other| other == address) {
        Err(format!("rank {rank} has the same address and port"))
    } else if earlier.first().is_some_and(|first| first.ip().is_loopback() != address.ip().is_loopback()) {
        Err(format!("it is {address} and rank 0 is {}, but no other machine can reach loopback", earlier[0]))
    } else {
        Ok(address)
    }
}
