//! From stored bytes to lines of text, in bounded memory. Every input is opened here.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use thiserror::Error;

use super::error::InputError;

const BUFFER_BYTES: usize = 32 << 10;
pub(super) const LONGEST_LINE: usize = 1 << 20;

type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// Why the lines ended early.
#[derive(Debug, Error)]
pub(crate) enum TextError {
    #[error(transparent)]
    Failed(#[from] io::Error),
    /// It is not text, or it is past a limit.
    #[error(transparent)]
    Refused(InputError),
}

/// Every line of an input, decompressed, decoded and without its line end. An error is the last item.
///
/// `encoding` is a WHATWG label. Without one, a byte-order mark decides, or else `chardetng`, from the first bytes.
pub(crate) fn text_lines<'a>(bytes: impl Read + Send + 'a, encoding: Option<&str>) -> TextLines<'a> {
    TextLines::new(decoded(Box::new(bytes), encoding))
}

/// What becomes of a line that is past the limit.
#[derive(PartialEq, Eq)]
pub(crate) enum LongLines {
    Refuse,
    /// It comes in parts, for a format in which a line end is just a space.
    Wrap,
    /// It is cut off at the limit, for a file whose lines stand alone.
    Cut,
}

/// The iterator that [`text_lines`] returns.
pub(crate) struct TextLines<'a> {
    text: Option<Result<Box<dyn BufRead + Send + 'a>, TextError>>,
    /// Of the next line, from 1.
    pub number: u64,
    pub long_lines: LongLines,
    after_carriage_return: bool,
}

impl<'a> TextLines<'a> {
    pub fn of_text(text: &'a str) -> Self {
        Self::new(Ok(Box::new(text.as_bytes())))
    }

    fn new(text: Result<Box<dyn BufRead + Send + 'a>, TextError>) -> Self {
        Self { text: Some(text), number: 1, long_lines: LongLines::Refuse, after_carriage_return: false }
    }

    /// Fills `line` up to LF, CRLF or CR. Returns whether the text goes on.
    fn fill(&mut self, line: &mut Vec<u8>, text: &mut dyn BufRead) -> Result<bool, TextError> {
        loop {
            let buffer = match text.fill_buf() {
                Ok([]) => return Ok(false),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                text.consume(1);
                continue;
            }
            let end = if self.long_lines == LongLines::Wrap && line.len() > LONGEST_LINE / 2 {
                memchr::memchr3(b'\n', b'\r', b' ', buffer)
            } else {
                memchr::memchr2(b'\n', b'\r', buffer)
            };
            let (taken, ending) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            let room = LONGEST_LINE - line.len();
            if taken > room && self.long_lines != LongLines::Cut {
                let cause = "this line is past the limit of 1 MiB, so the rest is not read";
                return Err(TextError::Refused(InputError::new(cause).on_line(self.number)));
            }
            line.extend_from_slice(&buffer[..taken.min(room)]);
            text.consume(taken + usize::from(end.is_some()));
            if let Some(ending) = ending {
                self.after_carriage_return = ending == b'\r';
                self.number += u64::from(ending != b' ');
                return Ok(true);
            }
        }
    }
}

impl Iterator for TextLines<'_> {
    type Item = Result<String, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut line = Vec::new();
        let rest =
            self.text.take()?.and_then(|mut text| Ok(self.fill(&mut line, &mut text)?.then_some(text)));
        match rest {
            Err(error) => return Some(Err(error)),
            Ok(None) if line.is_empty() => return None,
            Ok(rest) => self.text = rest.map(Ok),
        }
        // Only a line that was cut off can end within a character.
        Some(Ok(String::from_utf8(line)
            .unwrap_or_else(|cut| String::from_utf8_lossy(cut.as_bytes()).into_owned())))
    }
}

/// Goes by the first bytes, not the name, so that standard input may be compressed too.
fn decoded<'a>(bytes: Bytes<'a>, label: Option<&str>) -> Result<Box<dyn BufRead + Send + 'a>, TextError> {
    let refuse = |cause: String| TextError::Refused(InputError::new(cause));
    let (head, bytes) = with_head(bytes)?;
    let (head, bytes) = match head[..] {
        [0x1f, 0x8b, ..] => with_head(Box::new(MultiGzDecoder::new(bytes)))?,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            with_head(Box::new(zstd::Decoder::new(bytes)?))?
        }
        _ => (head, bytes),
    };
    let named = label.map(encoding_named).transpose().map_err(refuse)?;
    let encoding = named.or(Encoding::for_bom(&head).map(|bom| bom.0));
    if let Some(kind) = binary_kind(&head[..head.len().min(1024)], encoding) {
        return Err(refuse(format!("this is {kind}")));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&head, false);
    let encoding = encoding.unwrap_or(detector.guess(None, Utf8Detection::Allow));
    let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(bytes);
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, text)))
}

pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| format!("{label:?} is not an encoding, such as utf-8, utf-16le, windows-1252 or gbk"))
}

/// The first bytes, and the whole stream again. It waits for no more than a signature needs.
fn with_head(mut bytes: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>)> {
    let (mut head, mut filled) = (vec![0; BUFFER_BYTES], 0);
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

fn binary_kind(head: &[u8], encoding: Option<&Encoding>) -> Option<&'static str> {
    let controls = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    match head {
        [b'P', b'K', 3, 4, ..] => Some("a zip archive or a spreadsheet: unpack it, or save it as CSV"),
        [0xfd, b'7', b'z', b'X', ..] | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            Some("compressed with xz or bzip2: unpack it, or use gzip or zstd")
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32 text: save it as UTF-8"),
        _ if controls * 32 > head.len() && encoding.is_none() => Some(
            "a binary file, or UTF-16 with no byte-order mark, which needs --encoding utf-16le or utf-16be",
        ),
        _ => None,
    }
}
