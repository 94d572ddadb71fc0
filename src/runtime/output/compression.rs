//! The compression that a file's name asks for.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use flate2::write::GzEncoder;

use crate::runtime::error::RunError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// Refuses a name that promises a compression which redcar does not write.
    pub fn of(path: &Path) -> Result<Option<Self>, RunError> {
        match extension(path).as_str() {
            "gz" => Ok(Some(Self::Gzip)),
            "zst" | "zstd" => Ok(Some(Self::Zstd)),
            other @ ("xz" | "bz2" | "lz4" | "zip" | "7z") => Err(RunError::Refused(format!(
                "{}: redcar does not write .{other} files; use .gz or .zst",
                path.display()
            ))),
            _ => Ok(None),
        }
    }

    /// The first byte of any file that is compressed in this way.
    pub fn first_byte(self) -> u8 {
        match self {
            Self::Gzip => 0x1f,
            Self::Zstd => 0x28,
        }
    }

    /// `bytes` as one gzip member or zstd frame. A file may hold any number of these, end to end.
    pub fn frame(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut encoder = Encoder::new(Some(self), Vec::new())?;
        encoder.writer().write_all(bytes)?;
        encoder.finish()
    }

    /// Decodes the next frame of `file`, and reads no further.
    pub fn read_frame<'a>(self, file: &'a mut dyn BufRead) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::GzDecoder::new(file)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(file)?.single_frame()),
        })
    }
}

/// The extension that tells what a file holds, in lower case: `jsonl` for both `r.jsonl` and `r.JSONL.gz`.
pub fn content_extension(path: &Path) -> String {
    match Compression::of(path) {
        Ok(Some(_)) => extension(&path.with_extension("")),
        _ => extension(path),
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub(super) enum Encoder<W: Write> {
    Plain(W),
    Gzip(GzEncoder<W>),
    Zstd(zstd::Encoder<'static, W>),
}

impl<W: Write> Encoder<W> {
    pub(super) fn new(compression: Option<Compression>, inner: W) -> io::Result<Self> {
        Ok(match compression {
            None => Self::Plain(inner),
            Some(Compression::Gzip) => Self::Gzip(GzEncoder::new(inner, flate2::Compression::default())),
            Some(Compression::Zstd) => {
                let mut encoder = zstd::Encoder::new(inner, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
        })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(writer) => writer,
            Self::Gzip(writer) => writer,
            Self::Zstd(writer) => writer,
        }
    }

    pub(super) fn finish(self) -> io::Result<W> {
        match self {
            Self::Plain(writer) => Ok(writer),
            Self::Gzip(writer) => writer.finish(),
            Self::Zstd(writer) => writer.finish(),
        }
    }
}

impl<W: Write> Write for Encoder<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
