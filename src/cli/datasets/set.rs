//! What `generate` and `sample` share: the options that choose puzzles, and the writing of the set.

use std::path::PathBuf;

use super::rows::RowWriter;
use crate::cli::exit::Failure;
use crate::cli::options::MetricArgs;
use crate::cli::paths::check_apart;
use crate::dataset::{Amount, Example, Quota};
use crate::engine::search::Settings;
use crate::puzzle::{Metric, Puzzle};
use crate::record::rows::RowFormat;
use crate::runtime::in_order::{Event, map_in_order};
use crate::runtime::output::OutputFile;
use crate::solver::Solver;

#[derive(clap::Args)]
pub struct SetArgs {
    /// How many puzzles
    #[arg(long, value_name = "N", default_value = "1")]
    count: u64,
    /// The lowest optimal cost, in --metric [default: 10 for generate, 1 for sample]
    #[arg(long, value_name = "N")]
    min_moves: Option<u32>,
    /// The highest optimal cost, in --metric
    #[arg(long, value_name = "N")]
    max_moves: Option<u32>,
    /// This many puzzles of each cost from --min-moves to --max-moves, in a shuffled order
    #[arg(long, value_name = "N", requires = "max_moves", conflicts_with = "count")]
    per_length: Option<u64>,
    /// The --count hardest puzzles that are found, hardest first
    #[arg(long, conflicts_with = "per_length")]
    hardest: bool,
    #[command(flatten)]
    pub metric: MetricArgs,
    /// Only puzzles that get easier if any one piece or wall is removed
    #[arg(long)]
    minimal: bool,
    /// The number of pieces, with the target [default: any]
    #[arg(long, value_name = "N")]
    pub pieces: Option<usize>,
    /// The number of walls [default: 0 for generate, any for sample]
    #[arg(long, value_name = "N")]
    pub walls: Option<usize>,
    /// The most puzzles from one cluster, which is all the boards that can reach each other
    #[arg(long, value_name = "N", default_value = "1")]
    per_cluster: usize,
    /// Leave out the puzzles of this input, and every board that they can reach. May be repeated
    #[arg(long, value_name = "INPUT")]
    pub exclude: Vec<String>,
    /// The same seed and options give the same puzzles, on any number of threads
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// How to write the puzzles [default: line, or what the extension of --out says]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    output: Option<SetFormat>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SetFormat {
    /// The cost and the board, as in Fogleman's database
    Line,
    /// Rows with id, board, optimum, solution, minimal, prompt and metric
    Jsonl,
    /// The same fields as columns
    Csv,
}

pub enum SetWriter {
    Lines(OutputFile),
    Rows(RowWriter),
}

impl SetArgs {
    pub fn quota(&self, default_min_moves: u32) -> Result<Quota, Failure> {
        let amount = self.per_length.map_or(Amount::Total(self.count), Amount::PerLength);
        let least = self.min_moves.unwrap_or(default_min_moves);
        let mut quota =
            Quota::new(least, self.max_moves, amount, self.per_cluster).map_err(Failure::usage)?;
        (quota.metric, quota.minimal, quota.hardest) = (self.metric.metric, self.minimal, self.hardest);
        Ok(quota)
    }

    pub fn writer(&self, inputs: &[String]) -> Result<SetWriter, Failure> {
        let out = self.out.as_deref().filter(|out| out.as_os_str() != "-");
        out.map_or(Ok(()), |out| check_apart(out, inputs.iter().chain(&self.exclude)))?;
        let rows = match self.output {
            None => out.and_then(RowFormat::of_name),
            Some(SetFormat::Line) => None,
            Some(SetFormat::Jsonl) => Some(RowFormat::Jsonl),
            Some(SetFormat::Csv) => Some(RowFormat::Csv),
        };
        Ok(match rows {
            Some(format) => SetWriter::Rows(RowWriter::new(out, self.force, format)?),
            None => SetWriter::Lines(OutputFile::open(out, self.force)?),
        })
    }
}

/// Writes the row of each puzzle. After an interrupt, the file is not made.
pub fn write_examples(
    puzzles: &mut (dyn Iterator<Item = Puzzle> + Send),
    metric: Metric,
    settings: &Settings,
    mut rows: RowWriter,
) -> Result<(), Failure> {
    // On one thread, a search always finds the same solution.
    let mut alone = settings.clone();
    alone.threads = 1;
    let solver = Solver::new("auto", alone).expect("auto is built in");
    let example = |puzzle: &Puzzle| Example::of(puzzle, metric, &solver);
    map_in_order(puzzles, settings.threads, &settings.interrupt, example, |event| match event {
        Event::Done((_, example)) => rows.write(&example),
        Event::Waiting => rows.wait(),
    })?;
    if settings.interrupt.is_raised() { Ok(()) } else { rows.finish() }
}
