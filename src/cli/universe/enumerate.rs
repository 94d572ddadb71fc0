//! `redcar enumerate`

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checkpoint::{EnumerationFile, EnumerationProgress, EnumerationRequest};
use super::database_line;
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::files::input;
use crate::cli::interrupt::Signals;
use crate::cli::options::{ExistingArgs, ThreadArgs, between};
use crate::cli::paths::check_apart;
use crate::cli::processes::{Participant, ProcessArgs, ProcessGroup};
use crate::cli::progress::{Meter, roughly};
use crate::corpus::Shard;
use crate::engine::search::{Settings, Stop};
use crate::record::limits::Limits;
use crate::record::words::{counted, duration, grouped};
use crate::runtime::error::RunError;
#[cfg(feature = "cluster")]
use crate::runtime::in_order::in_order_on_ranks;
use crate::runtime::in_order::{Event, in_order};
use crate::universe::{Enumeration, Found, MOST_WALLS, SIZES};

const EXAMPLES: &str = "\
Examples:
  redcar enumerate --size 5
  redcar enumerate --size 6 --out 6x6.txt --resume
  redcar enumerate --size 6 --walls 2 --shard 3/8 --out part3.txt
  redcar enumerate --size 6 --out 6x6.txt --resume --hosts hosts.txt --rank 0";

const CHECKPOINT_PERIOD: Duration = Duration::from_secs(2);
/// From this size on, one chunk takes too long to wait for, so the first estimate comes from a sample.
const SLOW_SIZE: usize = 7;
const SAMPLING_TIME: Duration = Duration::from_secs(2);
/// Chunks differ a thousandfold, so fewer than this say nothing about the rest.
const FAIR_SAMPLE: u64 = 30;
const DAY: f64 = 86_400.0;

/// Print every interesting puzzle of a size, as `moves board reachable-states`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct EnumerateArgs {
    /// The side of the board, from 3 to 7
    #[arg(long, value_name = "N", value_parser = side)]
    size: usize,
    /// Allow up to this many walls
    #[arg(long, value_name = "K", default_value = "0", value_parser = between(0, MOST_WALLS))]
    walls: usize,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Write the puzzles to this file, and a checkpoint to PATH.progress
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    existing: ExistingArgs,
    /// Do only part I of N, from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    processes: ProcessArgs,
}

fn side(text: &str) -> Result<usize, String> {
    let square = input::size(text).ok().filter(|(width, height)| width == height && SIZES.contains(width));
    let (least, most) = SIZES.into_inner();
    square
        .map(|(side, _)| side)
        .ok_or_else(|| format!("the board is a square whose side is {least} to {most}"))
}

impl EnumerateArgs {
    fn request(&self) -> EnumerationRequest {
        EnumerationRequest { size: self.size, walls: self.walls, shard: (self.shard.part, self.shard.of) }
    }
}

pub fn run(args: &EnumerateArgs) -> Result<Exit, Failure> {
    let participant = Participant {
        limits: Limits::default(),
        threads: args.threads.threads,
        #[cfg(feature = "cluster")]
        settings: args.request().settings(),
    };
    let signals = Signals::catch();
    args.processes
        .take_part(participant, &signals, |settings, group| enumerate(args, &signals, settings, group))
}

fn enumerate(
    args: &EnumerateArgs,
    signals: &Signals,
    mut settings: Settings,
    group: Option<ProcessGroup>,
) -> Result<Exit, Failure> {
    settings.threads = settings.usable_threads();
    settings.memory_limit /= settings.threads as u64;
    let enumeration = Enumeration::new(args.size, args.walls);

    let is_follower = args.processes.is_follower();
    let path = args.out.as_deref().filter(|&path| path != Path::new("-") && !is_follower);
    path.map_or(Ok(()), |path| check_apart(path, args.processes.hosts_file().iter()))?;
    let opened = path.map(|path| EnumerationFile::open(path, args.existing.existing(), args.request()));
    let (mut file, stored) = opened.transpose()?.unzip();
    let (mut meter, mut progress, started) = (Meter::new(), stored.unwrap_or_default(), Instant::now());
    // The shard of an earlier run has some wall sets of every chunk.
    let earlier = file.as_ref().and_then(|file| file.earlier);
    let Shard { part, of } = if earlier.is_some() { Shard { part: 1, of: 1 } } else { args.shard };
    let chunks = enumeration.chunks().saturating_sub(part - 1).div_ceil(of);
    let (to_do, first, mut saved) = (progress.chunks..chunks, progress.chunks, started);
    let threads = match &group {
        #[cfg(feature = "cluster")]
        Some(group) => group.threads().iter().sum(),
        _ => settings.threads,
    };
    let sampled = (args.size >= SLOW_SIZE && !is_follower && !to_do.is_empty()).then(|| {
        enumeration.seconds_for_a_chunk(SAMPLING_TIME, &settings) * (chunks - first) as f64 / threads as f64
    });
    if let Some(seconds) = sampled.filter(|&seconds| seconds > DAY) {
        let (time, threads) = (roughly(seconds), counted(threads as u64, "thread"));
        tell(format_args!(
            "warning: by a first sample this takes {time} or more on {threads}; --shard I/N does a part"
        ));
    }
    if !is_follower {
        signals.defer();
    }

    // An error ends the run. It has no failure if the run was interrupted.
    let mut hear = |event: Event<ChunkResult>| -> Result<(), Option<Failure>> {
        if let Event::Done(chunk) = event {
            let (lines, more) = chunk.map_err(|cause| cause.map(Failure::failed))?;
            let written = match &mut file {
                _ if lines.is_empty() => Ok(()),
                Some(file) => file.journal.append(lines.as_bytes()),
                None => meter.stdout().write_all(lines.as_bytes()).map_err(RunError::at("standard output")),
            };
            written.map_err(Failure::from)?;
            progress.add(more);
            progress.bytes = file.as_ref().map_or(0, |file| file.journal.length());
        }
        if let Some(file) = file.as_ref().filter(|_| saved.elapsed() >= CHECKPOINT_PERIOD) {
            file.save(progress).map_err(Failure::from)?;
            saved = Instant::now();
        }
        meter.update(|| match sampled.filter(|_| progress.chunks - first < FAIR_SAMPLE) {
            Some(seconds) => {
                (None, format!("{}, {} left", summary(progress), roughly(seconds)), String::new())
            }
            None => (Some(progress.chunks as f64 / chunks as f64), summary(progress), String::new()),
        });
        Ok(())
    };
    let to_do = to_do.map(|index| (part - 1 + index * of, earlier));
    let work = |(chunk, earlier)| written_out(enumeration.rest_of_chunk(chunk, earlier, &settings));
    let listen = |event| hear(event).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    let ending = match group {
        #[cfg(feature = "cluster")]
        Some(group) => in_order_on_ranks(to_do, group, work, listen),
        None => in_order(to_do, settings.threads, &settings.interrupt, work, listen)
            .map_err(RunError::at("starting a thread"))?,
    };
    if is_follower {
        return Ok(Exit::Done);
    }
    meter.clear();
    let saved = file.map_or(Ok(()), |file| file.save(progress));
    if let ControlFlow::Break(Some(failure)) = ending {
        return Err(failure);
    }
    saved?;
    tell(format_args!("{} ({})", summary(progress), duration(started.elapsed().as_secs_f64())));
    Ok(if progress.chunks == chunks { Exit::Done } else { signals.cut_short(path.is_some()) })
}

/// A chunk's lines, and what they add. An error has no cause if the work was interrupted.
type ChunkResult = Result<(String, EnumerationProgress), Option<String>>;

fn written_out(found: Result<Vec<Found>, Stop>) -> ChunkResult {
    let found =
        found.map_err(|stop| (stop != Stop::Interrupted).then(|| format!("{stop}; use fewer --threads")))?;
    let lines: Result<String, _> = found.iter().map(database_line).collect();
    let lines = lines.map_err(|failure| failure.message().map(str::to_owned))?;
    let added = EnumerationProgress {
        chunks: 1,
        puzzles: found.len() as u64,
        states: found.iter().filter_map(|puzzle| puzzle.states).sum(),
        hardest: found.iter().map(|puzzle| puzzle.moves).max().unwrap_or(0),
        bytes: 0,
    };
    Ok((lines, added))
}

fn summary(EnumerationProgress { puzzles, states, hardest, .. }: EnumerationProgress) -> String {
    let (puzzles, hardest) = (counted(puzzles, "puzzle"), counted(hardest.into(), "move"));
    format!("{puzzles}, the hardest {hardest}, {} states in all", grouped(states))
}
