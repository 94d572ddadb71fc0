//! From stored bytes to UTF-8: counting, decompression and UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

const BUFFER_BYTES: usize = 32 << 10;

type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// How far a [`Reader`](super::Reader) has come. Clones share one count, so another thread can watch.
#[derive(Clone, Debug)]
pub struct ReadProgress {
    consumed: Arc<AtomicU64>,
    total: Option<u64>,
}

impl ReadProgress {
    /// The bytes read so far, as they are stored: before decompression.
    pub fn consumed(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }

    /// The bytes of all inputs, unless one is a pipe.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    pub(super) fn new(total: Option<u64>) -> Self {
        Self { consumed: Arc::default(), total }
    }

    pub(super) fn counting(&self, bytes: Bytes<'static>) -> impl Read + Send + 'static {
        Counting { bytes, consumed: Arc::clone(&self.consumed) }
    }
}

struct Counting {
    bytes: Bytes<'static>,
    consumed: Arc<AtomicU64>,
}

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.consumed.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

/// What some bytes turn out to be.
pub(super) enum Content<'a> {
    Text(Box<dyn BufRead + Send + 'a>),
    /// Not text; this says what it is.
    Binary(&'static str),
}

/// Goes by the first bytes, not the name, so that standard input may be compressed too.
pub(super) fn decode<'a>(bytes: impl Read + Send + 'a) -> io::Result<Content<'a>> {
    let (head, bytes) = with_head(Box::new(bytes))?;
    let (head, mut bytes) = match head[..] {
        [0x1f, 0x8b, ..] => with_head(Box::new(flate2::read::MultiGzDecoder::new(bytes)))?,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            with_head(Box::new(zstd::Decoder::new(bytes)?))?
        }
        _ => (head, bytes),
    };
    if let Some(encoding) = utf16(&head) {
        bytes = Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes));
    } else if let Some(kind) = binary_kind(&head) {
        return Ok(Content::Binary(kind));
    }
    Ok(Content::Text(Box::new(BufReader::with_capacity(BUFFER_BYTES, bytes))))
}

/// The first bytes, and the whole stream again. It waits for no more than a signature needs.
fn with_head(mut bytes: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>)> {
    let (mut head, mut filled) = (vec![0; 1024], 0);
    while filled < 4 {
        match bytes.read(&mut head[filled..]) {
            Ok(0) => return Ok((head[..filled].to_vec(), Box::new(Cursor::new(head).take(filled as u64)))),
            Ok(count) => filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    head.truncate(filled);
    Ok((head.clone(), Box::new(Cursor::new(head).chain(bytes))))
}

/// Without a byte-order mark, UTF-16 shows in the zero half of each ASCII character.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let mostly = |is_ascii: fn(&[u8]) -> bool| {
        head.len() >= 4 && head.chunks_exact(2).filter(|unit| is_ascii(unit)).count() * 3 > head.len()
    };
    match head {
        [0xff, 0xfe, 0, 0, ..] => None,
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if mostly(|unit| matches!(unit, [9..=126, 0])) => Some(UTF_16LE),
        _ if mostly(|unit| matches!(unit, [0, 9..=126])) => Some(UTF_16BE),
        _ => None,
    }
}

fn binary_kind(head: &[u8]) -> Option<&'static str> {
    let controls = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    match head {
        [b'P', b'K', 3, 4, ..] => Some("a zip archive or a spreadsheet: unpack it, or save it as CSV"),
        [0xfd, b'7', b'z', b'X', ..] | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            Some("compressed with xz or bzip2: unpack it, or use gzip or zstd")
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32 text: save it as UTF-8"),
        _ if controls * 32 > head.len() => Some("a binary file, not puzzle text"),
        _ => None,
    }
}
