//! The SHA-256 of files.

use std::io::{self, BufRead};

use sha2::{Digest, Sha256};

/// The digest of all that `bytes` gives, in hexadecimal digits.
pub fn sha256(bytes: impl BufRead) -> io::Result<String> {
    let mut hasher = Sha256::new();
    add_all(&mut hasher, bytes).map(|_| hex(hasher))
}

/// Hashes all that `bytes` gives, and counts it.
pub fn add_all(hasher: &mut Sha256, mut bytes: impl BufRead) -> io::Result<u64> {
    let mut total = 0;
    while let part @ [_, ..] = bytes.fill_buf()? {
        let length = part.len();
        hasher.update(part);
        bytes.consume(length);
        total += length as u64;
    }
    Ok(total)
}

pub fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
