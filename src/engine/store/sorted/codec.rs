//! Sorted keys as bytes: each is stored as its distance from the one before.
//!
//! States that differ in a few pieces have keys that are close, so most distances take one or two bytes. A number's
//! lowest three bits give its length, which lets it be written and read as one word, with no branch.

use crate::engine::space::{Key, SPARE_KEY_BITS};

/// A state's key, and a note of four small 16-bit numbers that goes with it.
pub type NotedKey<const K: usize> = (Key<K>, u64);

/// A word may be read or written this far past the end of the data.
pub(super) const PADDING: usize = 16;
/// The length code of a number that follows as a whole word.
const WHOLE: u64 = 7;

#[inline(always)]
fn put_word(bytes: &mut [u8], at: usize, word: u64) {
    bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
}

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].try_into().expect("eight bytes"))
}

#[inline(always)]
fn put_number(bytes: &mut [u8], at: &mut usize, number: u64) {
    let more_bytes = u64::from((number | 1).ilog2() + 3) / 8;
    if more_bytes < WHOLE {
        put_word(bytes, *at, number << 3 | more_bytes);
        *at += more_bytes as usize + 1;
    } else {
        bytes[*at] = WHOLE as u8;
        put_word(bytes, *at + 1, number);
        *at += 9;
    }
}

#[inline(always)]
fn number_at(bytes: &[u8], at: &mut usize) -> u64 {
    let word = word_at(bytes, *at);
    if word & 7 == WHOLE {
        *at += 9;
        return word_at(bytes, *at - 8);
    }
    *at += (word & 7) as usize + 1;
    (word & u64::MAX >> (56 - 8 * (word & 7))) >> 3
}

/// Replaces `bytes` by the keys, which rise. The first word of a key never falls, and the others may.
pub(super) fn encode_keys<const K: usize>(keys: &[NotedKey<K>], bytes: &mut Vec<u8>) -> usize {
    bytes.resize(bytes.len().max(9 * K * keys.len() + PADDING), 0);
    let (mut at, mut before) = (0, keys[0].0);
    for (key, _) in keys {
        put_number(bytes, &mut at, (key[0] - before[0]) >> SPARE_KEY_BITS);
        for word in 1..K {
            let change = key[word].wrapping_sub(before[word]) as i64;
            put_number(bytes, &mut at, (change << 1 ^ change >> 63) as u64);
        }
        before = *key;
    }
    at
}

/// Replaces `keys` by the `count` that start with `key`, and were stored with so many words. Their notes are 0.
pub(super) fn decode_keys<const K: usize>(
    bytes: &[u8],
    mut key: Key<K>,
    count: usize,
    key_words: usize,
    keys: &mut Vec<NotedKey<K>>,
) {
    let mut at = 0;
    keys.clear();
    keys.reserve_exact(count);
    keys.extend((0..count).map(|_| {
        key[0] += number_at(bytes, &mut at) << SPARE_KEY_BITS;
        for word in 1..key_words {
            let change = number_at(bytes, &mut at);
            if let Some(word) = key.get_mut(word) {
                *word = word.wrapping_add(change >> 1 ^ (change & 1).wrapping_neg());
            }
        }
        (key, 0)
    }));
}

/// The four numbers' widths in bits come first, and then each note in as few bytes as those fill.
pub(super) fn encode_notes<const K: usize>(keys: &[NotedKey<K>], bytes: &mut Vec<u8>) -> usize {
    let any = keys.iter().fold(0, |any, (_, note)| any | note);
    let widths = [0, 16, 32, 48].map(|shift| 16 - ((any >> shift) as u16).leading_zeros() as u8);
    let size = note_size(widths);
    bytes.resize(bytes.len().max(4 + size * keys.len() + PADDING), 0);
    bytes[..4].copy_from_slice(&widths);
    for (index, (_, note)) in keys.iter().enumerate() {
        let packed =
            (0..4).rev().fold(0, |packed, lane| packed << widths[lane] | note >> (16 * lane) & 0xFFFF);
        put_word(bytes, 4 + index * size, packed);
    }
    4 + size * keys.len()
}

pub(super) fn decode_notes<const K: usize>(bytes: &[u8], keys: &mut [NotedKey<K>]) {
    let widths = [bytes[0], bytes[1], bytes[2], bytes[3]];
    let size = note_size(widths);
    for (index, (_, note)) in keys.iter_mut().enumerate() {
        let mut packed = word_at(bytes, 4 + index * size);
        for (lane, width) in widths.into_iter().enumerate() {
            *note |= (packed & ((1 << width) - 1)) << (16 * lane);
            packed >>= width;
        }
    }
}

#[inline]
fn note_size(widths: [u8; 4]) -> usize {
    usize::from(widths.iter().sum::<u8>()).div_ceil(8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_notes_of_every_width_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        for shift in 0..64 {
            let mut number = || random.u64(..) >> shift;
            let mut keys: Vec<NotedKey<2>> =
                (0..50).map(|_| ([number() << SPARE_KEY_BITS, number()], number())).collect();
            keys.extend([([0, u64::MAX], 0), ([u64::MAX << SPARE_KEY_BITS, 0], 0)]);
            keys.sort_unstable();
            let (mut bytes, mut back) = (Vec::new(), Vec::new());
            encode_keys(&keys, &mut bytes);
            decode_keys(&bytes, keys[0].0, keys.len(), 2, &mut back);
            encode_notes(&keys, &mut bytes);
            decode_notes(&bytes, &mut back);
            assert_eq!(back, keys);
        }
    }
}
