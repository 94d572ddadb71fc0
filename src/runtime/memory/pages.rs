//! Zeroed words straight from the system, on huge pages where it has them.

use std::ops::{Deref, Range};
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

use super::OutOfMemory;

const HUGE_PAGE: usize = 2 << 20;

/// A random probe of a large table misses the address cache too, unless the table lies on huge pages.
/// Unlike an allocator, this also fails without aborting, and gives memory back as soon as it is dropped.
#[derive(Debug)]
pub(crate) struct Pages {
    map: MmapRaw,
    skipped: usize,
    words: usize,
}

impl Pages {
    pub(crate) fn new(words: usize) -> Result<Self, OutOfMemory> {
        let pages = Self::plain(words)?;
        #[cfg(target_os = "linux")]
        let _ = pages.map.advise(memmap2::Advice::HugePage);
        Ok(pages)
    }

    /// Without asking for huge pages, so that little more than what is touched takes memory.
    pub(crate) fn plain(words: usize) -> Result<Self, OutOfMemory> {
        // A huge page must be aligned. The spare one is never touched, so it costs no memory.
        let bytes = words.checked_mul(8).and_then(|bytes| bytes.checked_add(HUGE_PAGE)).ok_or(OutOfMemory)?;
        let map = MmapRaw::from(MmapMut::map_anon(bytes).map_err(|_| OutOfMemory)?);
        Ok(Self { skipped: map.as_ptr().addr().wrapping_neg() % HUGE_PAGE, map, words })
    }

    /// Whether [`discard`](Self::discard) gives memory back.
    pub(crate) const CAN_DISCARD: bool = cfg!(target_os = "linux");

    /// Gives the memory of some words back to the system. They must start and end with a huge page, and afterwards
    /// may hold anything.
    pub(crate) fn discard(&self, words: Range<usize>) {
        assert!(words.end <= self.words && (8 * (words.start | words.end)).is_multiple_of(HUGE_PAGE));
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies in the mapping, which stays valid. Its words become 0, and being atomics, they may
        // change behind a shared reference.
        let _ = unsafe {
            let (offset, bytes) = (self.skipped + 8 * words.start, 8 * words.len());
            self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, offset, bytes)
        };
    }
}

impl Deref for Pages {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is private to `self`, starts zeroed, and holds `words` words after the fewer than
        // `HUGE_PAGE` bytes skipped to align them. Any bits are a valid atomic, and all access is through these.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().add(self.skipped).cast(), self.words) }
    }
}

/// Zeroed words of any number: from the allocator if they are few, since a mapping takes system calls.
#[derive(Debug)]
pub(crate) enum ZeroedWords {
    Few(Box<[AtomicU64]>),
    Many(Pages),
}

impl ZeroedWords {
    pub(crate) fn new(words: usize) -> Result<Self, OutOfMemory> {
        if words < HUGE_PAGE / 8 {
            Ok(Self::Few((0..words).map(|_| AtomicU64::new(0)).collect()))
        } else {
            Pages::new(words).map(Self::Many)
        }
    }
}

impl Deref for ZeroedWords {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        match self {
            Self::Few(words) => words,
            Self::Many(pages) => pages,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn every_word_starts_at_zero_and_keeps_what_it_is_given() {
        for words in [0, 1, 511, HUGE_PAGE / 8, HUGE_PAGE / 8 + 1] {
            let pages = Pages::new(words).unwrap();
            assert_eq!((pages.len(), pages.as_ptr().addr() % HUGE_PAGE), (words, 0));
            assert!(pages.iter().zip(1..).all(|(word, value)| word.swap(value, Relaxed) == 0));
            assert!(pages.iter().zip(1..).all(|(word, value)| word.load(Relaxed) == value));
        }
    }

    #[test]
    fn only_the_words_that_are_discarded_change() {
        const WORDS: usize = HUGE_PAGE / 8;
        let pages = Pages::new(3 * WORDS).unwrap();
        pages.iter().for_each(|word| word.store(7, Relaxed));
        pages.discard(WORDS..2 * WORDS);
        let sums = pages.chunks(WORDS).map(|page| page.iter().filter(|word| word.load(Relaxed) == 7).count());
        assert_eq!(Vec::from_iter(sums), [WORDS, if Pages::CAN_DISCARD { 0 } else { WORDS }, WORDS]);
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(Pages::new(usize::MAX / 8).is_err());
        assert!(Pages::new(usize::MAX / 32).is_err());
    }
}
