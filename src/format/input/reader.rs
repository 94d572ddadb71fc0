//! The stream of puzzles from many inputs.

use std::io;
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::progress::ReadProgress;
use super::sources::{NamedInput, Names, Origin, Sources};
use crate::format::decode::text_lines;
use crate::format::document::Document;
use crate::format::error::ReadError;
use crate::format::options::ReadOptions;
use crate::format::scan::Item;
use crate::format::text::printable;

/// Streams the puzzles of `inputs`, in order and in bounded memory.
///
/// An input is a file (plain, gzip or zstd), a folder, `-` for standard input, a board, or a suite such as
/// `@quick`. One that fails gives an error, and the reader goes on to the next. One that holds no puzzle gives
/// an invalid entry.
///
/// ```
/// use redcar::format::{Item, ReadOptions, read};
///
/// let mut reader = read(&["..B./AAB./..../....".to_owned()], &ReadOptions::default());
/// let Some(Ok(Item::Entry(entry))) = reader.next() else { panic!("a board is one entry") };
/// assert_eq!(entry.puzzle?.pieces().len(), 2);
/// # Ok::<(), redcar::format::InputError>(())
/// ```
pub fn read(inputs: &[String], options: &ReadOptions) -> Reader {
    Reader {
        progress: ReadProgress::new(origins(inputs, options).map(|origin| origin.size()).sum()),
        inputs: Vec::from(inputs).into_iter(),
        options: options.clone(),
        names: Names::default(),
        input: None,
        document: None,
        pool: None,
    }
}

/// The stored bytes of each input that can be read twice, as a pipe cannot.
#[cfg(feature = "cluster")]
pub(crate) fn contents(inputs: &[String], options: &ReadOptions) -> impl Iterator<Item = impl std::io::Read> {
    origins(inputs, options).filter(|origin| origin.size().is_some()).filter_map(|origin| origin.open().ok())
}

/// The files that an input names: itself, or those in its folder.
#[cfg(feature = "cli")]
pub(crate) fn files(input: &str) -> Vec<std::path::PathBuf> {
    let path_of = |origin| if let Origin::File(path) = origin { Some(path) } else { None };
    origins(&[input.to_owned()], &ReadOptions::default()).filter_map(path_of).collect()
}

/// Where the bytes of the inputs come from. An input that cannot be found is left out.
fn origins(inputs: &[String], options: &ReadOptions) -> impl Iterator<Item = Origin> {
    let of_input = |input: &String| {
        let mut names = Names::default();
        let mut sources = names.sources(input, options);
        std::iter::from_fn(move || sources.next(&names))
    };
    inputs.iter().flat_map(of_input).flatten().map(|source| source.origin)
}

/// The iterator that [`read`] returns.
pub struct Reader {
    inputs: std::vec::IntoIter<String>,
    options: ReadOptions,
    progress: ReadProgress,
    names: Names,
    input: Option<OpenInput>,
    document: Option<Document<'static>>,
    pool: Option<Arc<ThreadPool>>,
}

struct OpenInput {
    name: String,
    sources: Sources,
    has_given_more_than_warnings: bool,
}

impl Reader {
    /// A handle that tells another thread how far the reading has come.
    pub fn progress(&self) -> ReadProgress {
        self.progress.clone()
    }

    /// Parses files of one board a line on this many threads. It gives the same items.
    pub fn with_threads(self, threads: usize) -> Self {
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok());
        Self { pool: pool.flatten().map(Arc::new), ..self }
    }

    /// Makes the source the current document, or returns what stands for it.
    fn open(&mut self, source: NamedInput) -> Option<Result<Item, ReadError>> {
        let NamedInput { name, visit, is_in_folder, origin } = source;
        let options = match origin {
            Origin::Skipped(why) => {
                return Some(Ok(Item::Warning(format!("skipped {}: {why}", printable(&name)))));
            }
            // The options describe the user's own files.
            Origin::Suite(_) => &ReadOptions::default(),
            Origin::Board(_) => &ReadOptions { encoding: None, ..self.options.clone() },
            _ => &self.options,
        };
        let pool = self.pool.clone().filter(|_| origin.size().is_some());
        match origin.open() {
            Ok(bytes) => {
                let lines = text_lines(self.progress.counting(bytes), options.encoding.as_deref());
                self.document =
                    Some(Document::new(lines, options).named(&name, visit, is_in_folder).with_pool(pool));
                None
            }
            Err(error) => Some(Err(ReadError { input: printable(&name), error })),
        }
    }

    fn next_of_input(&mut self) -> Option<Result<Item, ReadError>> {
        loop {
            if let Some(item) = self.document.as_mut().and_then(Iterator::next) {
                return Some(item);
            }
            self.document = None;
            let source = self.input.as_mut()?.sources.next(&self.names)?;
            if let Some(item) = source.map_or_else(|error| Some(Err(error)), |source| self.open(source)) {
                return Some(item);
            }
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Item, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(item) = self.next_of_input() {
                self.input.as_mut()?.has_given_more_than_warnings |= !matches!(item, Ok(Item::Warning(_)));
                return Some(item);
            }
            if let Some(input) = self.input.take().filter(|input| !input.has_given_more_than_warnings) {
                let error = io::Error::other("the folder holds no puzzle");
                return Some(Err(ReadError { input: printable(&input.name), error }));
            }
            let name = self.inputs.next()?;
            let sources = self.names.sources(&name, &self.options);
            self.input = Some(OpenInput { name, sources, has_given_more_than_warnings: false });
        }
    }
}
