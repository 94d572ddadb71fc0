//! Values on their way to another process.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// What travels between workers. It is words, so that packed states need no encoding.
pub(crate) type Payload = Vec<u64>;

/// A value that can be sent to another process.
pub trait Transferable: Serialize + DeserializeOwned + Send {}
impl<T: Serialize + DeserializeOwned + Send> Transferable for T {}

pub(super) fn pack(value: &impl Serialize) -> Payload {
    let mut bytes = postcard::to_allocvec(value).expect("messages are plain data");
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

pub(super) fn unpack<T: DeserializeOwned>(words: &[u64]) -> postcard::Result<T> {
    let bytes: Vec<[u8; 8]> = words.iter().map(|word| word.to_le_bytes()).collect();
    postcard::from_bytes(bytes.as_flattened())
}
