//! Options that several commands share.

use std::any::TypeId;
use std::num::NonZeroU64;

use clap::builder::RangedU64ValueParser;

use crate::engine::contract::Spec;
use crate::puzzle::Metric;
use crate::record::limits::{Limits, MemoryLimit, TimeLimit, parse_threads};
use crate::runtime::journal::Existing;
use crate::strategies::Registry;

pub fn between(least: usize, most: usize) -> RangedU64ValueParser<usize> {
    (least as u64..=most as u64).into()
}

#[derive(clap::Args)]
pub struct StrategyArgs {
    #[arg(long, value_name = "NAME[:KEY=VALUE]...", default_value = "auto")]
    pub strategy: Spec,
}

impl StrategyArgs {
    /// Lets `--strategy` name what is in `registry`, if the command has that option.
    pub fn offer(command: clap::Command, registry: &Registry) -> clap::Command {
        let names: Vec<&str> = registry.strategies().map(|entry| entry.name).collect();
        let help = format!("How to search: {}. `redcar list` shows their options", names.join(", "));
        command.mut_args(|option| {
            if option.get_value_parser().type_id() != TypeId::of::<Spec>() {
                return option;
            }
            let registry = registry.clone();
            option.value_parser(move |text: &str| registry.parse(text)).help(&help)
        })
    }
}

#[derive(clap::Args)]
pub struct MetricArgs {
    /// What a solution's cost counts: slides of any length, or cells
    #[arg(long, value_name = "moves|steps", default_value = "moves")]
    pub metric: Metric,
}

#[derive(clap::Args)]
pub struct ThreadArgs {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads, allow_negative_numbers = true)]
    pub threads: Option<usize>,
}

#[derive(clap::Args)]
pub struct LimitArgs {
    /// Stop a puzzle after this long
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time_limit: Option<TimeLimit>,
    /// The memory of the whole process, such as 500MB. A puzzle that needs more is stopped [default: three quarters of what is free]
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    memory_limit: Option<MemoryLimit>,
    /// Stop a puzzle after about this many expansions, which is the same on any machine
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    node_limit: Option<NonZeroU64>,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        Limits { time: self.time_limit, memory: self.memory_limit, nodes: self.node_limit }
    }
}

/// For a command that has `--out`.
#[derive(clap::Args)]
pub struct ExistingArgs {
    /// Carry on where an interrupted run into --out stopped
    #[arg(long, requires = "out")]
    resume: bool,
    /// Overwrite existing results
    #[arg(long, conflicts_with = "resume")]
    force: bool,
}

impl ExistingArgs {
    pub fn existing(&self) -> Existing {
        match (self.resume, self.force) {
            (true, _) => Existing::Resume,
            (_, true) => Existing::Overwrite,
            _ => Existing::Refuse,
        }
    }
}
