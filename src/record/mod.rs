//! The versioned result records.
