//! The secret that the ranks of a run share, and how two of them prove it to each other.
//!
//! Each sends a random challenge. Then the caller sends an HMAC (RFC 2104) of both challenges, and only if that is
//! right does the other send its own. So the secret never travels, a recorded proof is of no use, and a stranger learns
//! nothing. What follows is neither encrypted nor signed.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::runtime::durable;
use crate::runtime::error::RunError;

const GREETING: &[u8; 13] = b"redcar ranks\n";
const SHORTEST: usize = 16;

type Block = [u8; 32];

#[derive(Clone)]
pub struct Secret {
    text: String,
    file: Option<PathBuf>,
}

#[derive(PartialEq)]
pub(super) enum Handshake {
    Proved,
    Refused,
}

impl Secret {
    /// For processes that one parent starts.
    pub fn fresh() -> io::Result<Self> {
        Ok(Self::of_text(&random()?.map(|byte| format!("{byte:02x}")).concat()))
    }

    pub fn of_text(text: &str) -> Self {
        Self { text: text.trim().to_owned(), file: None }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// That of `~/.redcar/secret`, which is made on first use.
    pub fn of_user() -> Result<Self, RunError> {
        let home = std::env::home_dir().filter(|home| home.is_absolute());
        let home = home
            .ok_or_else(|| RunError::Refused("--hosts keeps its secret in HOME, which is not set".into()))?;
        let path = home.join(".redcar").join("secret");
        if !path.exists() {
            create(&path).map_err(RunError::at(path.display()))?;
        }
        let secret = Self::of_text(&fs::read_to_string(&path).map_err(RunError::at(path.display()))?);
        let why = if !is_private(&path).map_err(RunError::at(path.display()))? {
            "other users can read or change it; remove it to get a new one, or use chmod 600"
        } else if secret.text.len() < SHORTEST {
            "it is too short for a secret; remove it to get a new one"
        } else {
            return Ok(Self { file: Some(path), ..secret });
        };
        Err(RunError::Refused(format!("{}: {why}", path.display())))
    }

    /// What to do about a peer with another secret.
    pub(super) fn advice(&self) -> String {
        match &self.file {
            Some(file) => {
                format!("copy {} to every machine, and list the same hosts on each", file.display())
            }
            None => "it is no part of this run".to_owned(),
        }
    }

    /// The side of the process that called `rank`.
    pub(super) fn call(&self, socket: &mut TcpStream, rank: usize) -> io::Result<Handshake> {
        let own = random()?;
        socket.write_all(&[GREETING.as_slice(), &own].concat())?;
        let challenges = [own, receive_challenge(socket)?];
        socket.write_all(&self.proof(b"call", rank, &challenges).finalize().into_bytes())?;
        check(self.proof(b"back", rank, &challenges), socket)
    }

    /// The side of `rank`. A stray caller gets no answer.
    pub(super) fn answer(&self, socket: &mut TcpStream, rank: usize) -> io::Result<Handshake> {
        let challenges = [receive_challenge(socket)?, random()?];
        socket.write_all(&[GREETING.as_slice(), &challenges[1]].concat())?;
        let handshake = check(self.proof(b"call", rank, &challenges), socket)?;
        match handshake {
            Handshake::Proved => {
                socket.write_all(&self.proof(b"back", rank, &challenges).finalize().into_bytes())?
            }
            Handshake::Refused => socket.write_all(&Block::default())?,
        }
        Ok(handshake)
    }

    /// It covers its sender's side and the rank that was called, so it cannot be reflected or passed to another rank.
    fn proof(&self, side: &[u8; 4], rank: usize, challenges: &[Block; 2]) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(self.text.as_bytes()).expect("a key may have any length");
        mac.chain_update(side)
            .chain_update((rank as u64).to_be_bytes())
            .chain_update(challenges.as_flattened())
    }
}

fn random() -> io::Result<Block> {
    let mut block = Block::default();
    getrandom::fill(&mut block).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(block)
}

fn receive<const N: usize>(socket: &mut TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    socket.read_exact(&mut bytes).map(|()| bytes)
}

fn receive_challenge(socket: &mut TcpStream) -> io::Result<Block> {
    if receive(socket)? != *GREETING {
        return Err(io::Error::new(ErrorKind::InvalidData, "another program answers there"));
    }
    receive(socket)
}

fn check(expected: Hmac<Sha256>, socket: &mut TcpStream) -> io::Result<Handshake> {
    let proof: Block = receive(socket)?;
    Ok(if expected.verify_slice(&proof).is_ok() { Handshake::Proved } else { Handshake::Refused })
}

/// Ranks that share a home may all do this at once. The first file stands, and it is whole from the start.
fn create(path: &Path) -> io::Result<()> {
    let folder = durable::folder_of(path);
    fs::create_dir_all(folder)?;
    // A temporary file is its owner's alone.
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", Secret::fresh()?.text)?;
    durable::sync(draft.as_file())?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn is_private(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::PermissionsExt;
    Ok(fs::metadata(path)?.permissions().mode() & 0o077 == 0)
}

/// On Windows a home folder is private as a whole.
#[cfg(not(unix))]
fn is_private(_: &Path) -> io::Result<bool> {
    Ok(true)
}
