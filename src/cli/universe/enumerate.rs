//! `redcar enumerate`

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checkpoint::{Mark, Output, Request};
use super::database_line;
use crate::Settings;
use crate::cli::cluster::{ClusterArgs, Plan};
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::interrupt::Signals;
use crate::cli::options::{ExistingArgs, ThreadArgs, between};
use crate::cli::progress::Meter;
use crate::engine::search::Stop;
use crate::engine::transport::{Cluster, Terms};
use crate::lab::Limits;
use crate::lab::corpus::Shard;
use crate::lab::record::words::{counted, duration, grouped};
use crate::universe::{Enumeration, Event, Found, MOST_WALLS, SIZES, in_order, in_order_on_ranks};
use serde::{Deserialize, Serialize};

const EXAMPLES: &str = "\
Examples:
  redcar enumerate --size 5
  redcar enumerate --size 6 --out 6x6.txt --resume
  redcar enumerate --size 6 --walls 2 --shard 17/500 --out part17.txt
  redcar enumerate --size 6 --out 6x6.txt --resume --hosts hosts.txt --rank 0";

const CHECKPOINT_PERIOD: Duration = Duration::from_secs(2);

/// Print every interesting puzzle of a size, as `moves board reachable-states`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, from 3 to 7
    #[arg(long, value_name = "N", value_parser = between(*SIZES.start(), *SIZES.end()))]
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
    cluster: ClusterArgs,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let terms = Terms::default()
        .with("command", "enumerate")
        .with("size", args.size)
        .with("walls", args.walls)
        .with("shard", args.shard);
    let (plan, signals) =
        (Plan { limits: Limits::default(), threads: args.threads.threads, terms }, Signals::catch());
    args.cluster.take_part(plan, &signals, |settings, cluster| enumerate(args, &signals, settings, cluster))
}

fn enumerate(
    args: &Args,
    signals: &Signals,
    mut settings: Settings,
    cluster: Option<Cluster>,
) -> Result<Exit, Failure> {
    let Shard { part, of } = args.shard;
    settings.memory_limit /= settings.threads as u64;
    let enumeration = Enumeration::new(args.size, args.walls);
    let chunks = enumeration.chunks().saturating_sub(part - 1).div_ceil(of);

    let request = Request { size: args.size, walls: args.walls, shard: (part, of) };
    let is_follower = args.cluster.is_follower();
    let path = args.out.as_deref().filter(|&path| path != Path::new("-") && !is_follower);
    let (output, mark) =
        path.map(|path| Output::open(path, args.existing.existing(), request)).transpose()?.unzip();
    let (mark, started) = (mark.unwrap_or_default(), Instant::now());
    let mut sink =
        Sink { output, meter: Meter::new(), mark, first_chunk: mark.chunks, chunks, started, saved: started };

    if !is_follower {
        signals.defer();
    }
    let work = |index: u64| Chunk::of(enumeration.chunk(part - 1 + index * of, &settings));
    let listen = |event| sink.hear(event).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    let ending = match cluster {
        Some(cluster) => in_order_on_ranks(mark.chunks..chunks, cluster, work, listen),
        None => in_order(mark.chunks..chunks, settings.threads, &settings.interrupt, work, listen)
            .map_err(|error| Failure::io("starting a thread", &error))?,
    };
    if is_follower {
        return Ok(Exit::Done);
    }
    sink.meter.clear();
    let saved = sink.output.as_ref().map_or(Ok(()), |output| output.save(sink.mark));
    if let ControlFlow::Break(Some(failure)) = ending {
        return Err(failure);
    }
    saved?;

    tell(format_args!("{} ({})", sink.summary(), duration(started.elapsed().as_secs_f64())));
    if sink.mark.chunks == chunks {
        return Ok(Exit::Done);
    }
    Ok(signals.cut_short(path.is_some()))
}

/// The puzzles of one chunk, as they are written and counted.
#[derive(Serialize, Deserialize)]
struct Chunk {
    lines: String,
    puzzles: u64,
    states: u64,
    hardest: u32,
}

/// An error has no cause if the work was interrupted.
type Worked = Result<Chunk, Option<String>>;

impl Chunk {
    fn of(found: Result<Vec<Found>, Stop>) -> Worked {
        let found = found
            .map_err(|stop| (stop != Stop::Interrupted).then(|| format!("{stop}; use fewer --threads")))?;
        let lines = found.iter().map(database_line).collect::<Result<_, _>>();
        Ok(Self {
            lines: lines.map_err(|failure| failure.message().map(str::to_owned))?,
            puzzles: found.len() as u64,
            states: found.iter().filter_map(|puzzle| puzzle.states).sum(),
            hardest: found.iter().map(|puzzle| puzzle.moves).max().unwrap_or(0),
        })
    }
}

struct Sink {
    output: Option<Output>,
    meter: Meter,
    mark: Mark,
    /// Where this process began, and where it ends.
    first_chunk: u64,
    chunks: u64,
    started: Instant,
    saved: Instant,
}

impl Sink {
    /// An error ends the run. It has no failure if the run was interrupted.
    fn hear(&mut self, event: Event<Worked>) -> Result<(), Option<Failure>> {
        if let Event::Done(chunk) = event {
            self.write(chunk.map_err(|cause| cause.map(Failure::failed))?)?;
        }
        if let Some(output) = self.output.as_ref().filter(|_| self.saved.elapsed() >= CHECKPOINT_PERIOD) {
            output.save(self.mark)?;
            self.saved = Instant::now();
        }
        let (done, summary) = (self.mark.chunks - self.first_chunk, self.summary());
        self.meter.update(|| {
            // Chunks differ a thousandfold, so a few say nothing about the rest.
            let each = (done >= 30).then(|| self.started.elapsed().as_secs_f64() / done as f64);
            let left = each.map(|each| {
                format!(", about {} left", duration(each * (self.chunks - self.mark.chunks) as f64))
            });
            (
                Some(self.mark.chunks as f64 / self.chunks as f64),
                summary + &left.unwrap_or_default(),
                String::new(),
            )
        });
        Ok(())
    }

    fn write(&mut self, Chunk { lines, puzzles, states, hardest }: Chunk) -> Result<(), Failure> {
        match &mut self.output {
            _ if lines.is_empty() => {}
            Some(output) => output.append(&lines)?,
            None => self
                .meter
                .stdout()
                .write_all(lines.as_bytes())
                .map_err(|error| Failure::io("standard output", &error))?,
        }
        let mark = &mut self.mark;
        (mark.chunks, mark.bytes) = (mark.chunks + 1, mark.bytes + lines.len() as u64);
        (mark.puzzles, mark.states) = (mark.puzzles + puzzles, mark.states + states);
        mark.hardest = mark.hardest.max(hardest);
        Ok(())
    }

    fn summary(&self) -> String {
        let Mark { puzzles, states, hardest, .. } = self.mark;
        format!(
            "{}, the hardest {}, {} states in all",
            counted(puzzles, "puzzle"),
            counted(hardest.into(), "move"),
            grouped(states)
        )
    }
}
