//! Corpora, experiments and resuming.
