//! The findings in words and tables. Every sentence is made from the figures, and none from a strategy's name.

pub mod changes;
pub mod columns;
pub mod headline;
pub mod method;
pub mod phrases;
pub mod provenance;
pub mod remarks;
mod shards;
pub mod table;
pub mod tables;
pub mod warnings;
