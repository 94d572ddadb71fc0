//! Reports, made from stored records alone.
