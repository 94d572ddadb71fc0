//! `redcar analyze`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::cli::board;
use crate::cli::corpus::{self, CorpusArgs, CorpusCommand, Present};
use crate::cli::exit::{Exit, Failure};
use crate::cli::files::reading::{goal_board, only_puzzle, toward};
use crate::cli::paths::{are_one_file, check_apart, may_pause};
use crate::corpus::{Facts, Method, describe_heuristic};
use crate::format;
use crate::puzzle::Puzzle;
use crate::record::Record;
use crate::record::words::{grouped, grouped_digits, printable};
use crate::runtime::journal::Existing;
use crate::runtime::output::{OutputFile, content_extension};
use crate::strategies::Registry;
use crate::universe::{NamedHeuristics, StateGraph};

const EXAMPLES: &str = "\
Examples:
  redcar analyze GBBBCCGHDDoFGHAAoFIIIJoFooEJKKLLEooo
  redcar analyze @quick --output jsonl
  redcar analyze @quick --heuristic blockers,closure,pdb
  redcar analyze board9x9.csv --count --strategy par-bfs
  redcar analyze ooBoooooBoooAABooooooooooooooooooooo --graph states.dot";

const MOST_GRAPH_STATES: usize = 100_000;
const LONGEST_BAR: u64 = 50;

/// Facts about a puzzle's whole state space
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct AnalyzeArgs {
    /// Also write one puzzle's state graph to this file, as JSON if its name ends in .json and otherwise as
    /// Graphviz DOT. At most 100,000 states
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// Only count the reachable states, which takes less time and memory
    #[arg(long)]
    count: bool,
    /// The search that counts them
    #[arg(long, value_name = "NAME[:KEY=VALUE]...", default_value = "par-bfs", requires = "count")]
    strategy: String,
    /// Also compare these heuristics with the true distance of every state: the mean of h over h*, the overestimates
    /// and the inconsistent edges
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', conflicts_with = "count")]
    heuristic: Vec<String>,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(
    AnalyzeArgs { graph, count, strategy, heuristic, corpus }: AnalyzeArgs,
    registry: &Registry,
) -> Result<Exit, Failure> {
    let strategy = registry.parse(&strategy).map_err(Failure::usage)?;
    let heuristics = NamedHeuristics::parse(registry, &heuristic).map_err(Failure::usage)?;
    if strategy.build().counting().is_none() {
        return Err(Failure::usage(format_args!(
            "{strategy} cannot count states; these can: {}",
            counters(registry)
        )));
    }
    graph.filter(|_| !corpus.processes.is_follower()).map(|path| write_graph(&path, &corpus)).transpose()?;
    let (method, present): (_, Present) = if count {
        (Method::Count(strategy), present_count)
    } else {
        (Method::Analysis(heuristics), present)
    };
    corpus::run(corpus, CorpusCommand::new(method, Some(present)))
}

/// The names of the strategies that can count.
fn counters(registry: &Registry) -> String {
    let can_count = |name: &&str| registry.parse(name).is_ok_and(|spec| spec.build().counting().is_some());
    registry.strategies().map(|entry| entry.name).filter(can_count).collect::<Vec<_>>().join(", ")
}

fn write_graph(path: &Path, args: &CorpusArgs) -> Result<(), Failure> {
    if args.inputs.iter().any(|input| may_pause(input)) {
        return Err(Failure::usage("--graph needs its puzzle in a plain file or as a board string"));
    }
    if let Some(out) = args.outputs().find(|out| are_one_file(path, out)) {
        return Err(Failure::usage(format_args!("--graph and --out would both write {}", out.display())));
    }
    args.outputs()
        .chain([path.to_owned()])
        .try_for_each(|out| check_apart(&out, args.files_read().iter()))?;
    let goal = goal_board(args.goal.as_ref(), &args.read_options())?;
    let puzzle = toward(only_puzzle("--graph", &args.inputs, &args.read_options())?, goal.as_ref())?;
    let graph = StateGraph::of(&puzzle, args.metric(), MOST_GRAPH_STATES).ok_or_else(|| {
        let most = grouped(MOST_GRAPH_STATES as u64);
        Failure::usage(format_args!("--graph draws at most {most} states, and this puzzle has more"))
    })?;
    let mut text = Vec::new();
    let written = if content_extension(path) == "json" {
        graph.write_json(&mut text)
    } else {
        graph.write_dot(&mut text)
    };
    written.expect("memory can be written");
    // A resumed run finds the graph that its first part wrote.
    if args.existing() != Existing::Resume || !OutputFile::holds(path, &text) {
        OutputFile::save(path, text, args.existing() == Existing::Overwrite)?;
    }
    Ok(())
}

/// The answer, the facts, the hardest board and the histogram.
fn present(record: &Record, facts: &Facts, puzzle: &Puzzle) -> String {
    let mut text = board::answer(record, puzzle);
    let fact = |name: &str| facts.get(name);
    let Some(states) = fact("states").as_u64() else { return text };
    let _ = writeln!(text, "\n{:<18} {}", "states", grouped(states));
    let Some(hardest) = fact("hardest_board").as_str() else { return text };
    let rows = [
        ("optimal solutions", grouped_digits(fact("optimal_solutions").as_str().unwrap_or_default())),
        ("minimal", if fact("minimal") == true { "yes" } else { "no" }.to_owned()),
        ("hardest cost", fact("hardest_cost").to_string()),
        ("hardest board", printable(hardest).into_owned()),
    ];
    rows.iter().for_each(|(name, value)| text += &format!("{name:<18} {value}\n"));
    if let Ok(hardest) = format::parse_stored(hardest) {
        text += &board::draw(&hardest);
    }
    let counts: Vec<u64> =
        fact("by_distance").as_array().into_iter().flatten().filter_map(Value::as_u64).collect();
    text += &(format!("\nStates by {} from a goal\n", record.metric) + &histogram(&counts));
    let heuristics = fact("heuristics").as_object().into_iter().flatten();
    heuristics.fold(text, |text, (name, figures)| text + &present_heuristic(name, figures))
}

/// Its figures, and a board for each kind of fault that it has.
fn present_heuristic(name: &str, figures: &Value) -> String {
    let mut text = format!("\n{name}: {}\n", describe_heuristic(figures));
    let (over, edge) = (&figures["overestimate"], &figures["inconsistent_edge"]);
    let h = |value: &Value| value.as_f64().map_or("infinite".to_owned(), |h| (h as f32).to_string());
    let (slide, ends) = (printable(edge["move"].as_str().unwrap_or_default()), &edge["estimates"]);
    for (example, caption) in [
        (over, format!("Here h is {}, and the true distance is {}:", h(&over["estimate"]), over["distance"])),
        (edge, format!("Here the move {slide} takes h from {} to {}:", h(&ends[0]), h(&ends[1]))),
    ] {
        if let Some(Ok(board)) = example["board"].as_str().map(format::parse_stored) {
            text += &format!("{caption}\n{}", board::draw(&board));
        }
    }
    text
}

/// The answer, the number of states, and the layers if there are any.
fn present_count(record: &Record, facts: &Facts, puzzle: &Puzzle) -> String {
    let mut text = board::answer(record, puzzle);
    if let states @ (Value::Number(_) | Value::String(_)) = facts.get("states") {
        let _ = writeln!(text, "\n{:<18} {}", "states", grouped_digits(states.to_string().trim_matches('"')));
    }
    if let Some(layers) = &record.layers {
        text += &(format!("\nStates by {} from the start\n", record.metric) + &histogram(layers));
    }
    text
}

fn histogram(counts: &[u64]) -> String {
    let most = counts.iter().copied().max().unwrap_or(1);
    let width = grouped(most).len();
    let row = |(distance, &count): (usize, &u64)| {
        let bar = "#".repeat((count * LONGEST_BAR).div_ceil(most) as usize);
        format!("{distance:>4} {:>width$} {bar}\n", grouped(count))
    };
    counts.iter().enumerate().map(row).collect()
}
