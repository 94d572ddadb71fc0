//! `--processes`: rank 0 starts the other ranks, with its own arguments.
//!
//! It binds every port itself, and hands each child its listener as standard input. So no other program can take a
//! port between its choice and its use.

use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Stdio};
use std::{env, io};

use crate::runtime::program;
use crate::runtime::transport::{Hosts, Secret};

use crate::cli::exit::Failure;

/// Tells a child its rank, its parent's process id and the secret on the first line, and the hosts on the rest. Unlike
/// its arguments, a process's environment is hidden from other users.
const PLACE_VARIABLE: &str = "REDCAR_LOCAL_RANK";

type LocalRank = (Hosts, usize, TcpListener, Secret);

pub fn is_child() -> bool {
    env::var_os(PLACE_VARIABLE).is_some()
}

pub fn inherit() -> Result<LocalRank, Failure> {
    let place = env::var(PLACE_VARIABLE).unwrap_or_default();
    let (first, hosts) = place.split_once('\n').unwrap_or_default();
    let [rank, parent, secret] = first.split(' ').collect::<Vec<_>>()[..] else {
        return Err(Failure::usage(format_args!("{PLACE_VARIABLE} is for redcar's own use")));
    };
    end_with_parent(parent.parse().map_err(Failure::usage)?)
        .map_err(|error| Failure::io("starting a thread", &error))?;
    let listener = listener_on_standard_input().map_err(Failure::failed)?;
    Ok((
        Hosts::read(hosts.as_bytes(), PLACE_VARIABLE)?,
        rank.parse().map_err(Failure::usage)?,
        listener,
        Secret::of_text(secret),
    ))
}

/// They hold nothing that must be saved, so they are killed when this is dropped, frozen ones too.
#[derive(Default)]
pub struct Children(Vec<Child>);

impl Children {
    /// Starts all but rank 0, and gives the place of that one.
    pub fn start(&mut self, count: usize) -> Result<LocalRank, Failure> {
        let secret = Secret::fresh().map_err(|error| Failure::io("making a secret", &error))?;
        let started = self.spawn(count, &secret);
        let (hosts, listener) =
            started.map_err(|error| Failure::io(format_args!("starting {count} processes"), &error))?;
        Ok((Hosts::read(hosts.as_bytes(), "--processes")?, 0, listener, secret))
    }

    fn spawn(&mut self, count: usize, secret: &Secret) -> io::Result<(String, TcpListener)> {
        let (mut hosts, mut listeners) = (String::new(), Vec::new());
        for _ in 0..count {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            hosts += &format!("{}\n", listener.local_addr()?);
            listeners.push(listener);
        }
        for (listener, rank) in listeners.drain(1..).zip(1..) {
            let mut command = program::command()?;
            command
                .args(program::arguments())
                .env(PLACE_VARIABLE, format!("{rank} {} {}\n{hosts}", std::process::id(), secret.text()));
            self.0.push(command.stdin(as_standard_input(listener)?).stdout(Stdio::null()).spawn()?);
        }
        Ok((hosts, listeners.remove(0)))
    }
}

impl Drop for Children {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| drop(child.kill()));
        self.0.iter_mut().for_each(|child| drop(child.wait()));
    }
}

/// A parent that is killed cannot end its children, and one that has not met them yet has no connection to close.
#[cfg(unix)]
fn end_with_parent(parent: u32) -> io::Result<()> {
    let watch = move || {
        while std::os::unix::process::parent_id() == parent {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        std::process::exit(1)
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

#[cfg(not(unix))]
fn end_with_parent(_: u32) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
fn as_standard_input(listener: TcpListener) -> io::Result<Stdio> {
    Ok(std::os::fd::OwnedFd::from(listener).into())
}

#[cfg(unix)]
fn listener_on_standard_input() -> io::Result<TcpListener> {
    std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().map(TcpListener::from)
}

#[cfg(not(unix))]
fn as_standard_input(_: TcpListener) -> io::Result<Stdio> {
    Err(io::Error::other("--processes needs Unix; start each one with --hosts and --rank"))
}

#[cfg(not(unix))]
fn listener_on_standard_input() -> io::Result<TcpListener> {
    Err(io::ErrorKind::Unsupported.into())
}
