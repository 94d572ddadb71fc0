//! `redcar list`

use std::fmt::Write as _;
use std::io::{self, Write};

use super::exit::{Exit, Failure};
use crate::format::{self, Format};
use crate::strategies::Registry;

const EXAMPLES: &str = "\
Examples:
  redcar list
  redcar list strategies";

/// Show the strategies, their options, the heuristics, the formats and the built-in suites
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ListArgs {
    /// Show only this
    topic: Option<Topic>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Topic {
    Strategies,
    Heuristics,
    Formats,
    Suites,
}

pub fn run(args: &ListArgs, registry: &Registry) -> Result<Exit, Failure> {
    let heuristics = registry.heuristics().map(|(name, summary)| row(name, summary));
    let formats = Format::ALL.iter().map(|format| row(format.name(), format.summary()));
    let suites = format::suites().iter().map(|suite| row(&format!("@{}", suite.name()), suite.summary()));
    let sections = [
        (Topic::Strategies, "Strategies (--strategy NAME[:KEY=VALUE]...)", strategies(registry)),
        (Topic::Heuristics, "Heuristics (--strategy NAME:heuristic=...)", heuristics.collect()),
        (Topic::Formats, "Formats (--format NAME)", formats.collect()),
        (Topic::Suites, "Built-in suites (as an INPUT)", suites.collect()),
    ];
    let wanted = sections.iter().filter(|(topic, ..)| args.topic.is_none_or(|only| only == *topic));
    let text: Vec<String> =
        wanted.map(|(_, title, body)| format!("{}\n{body}", console::style(title).bold())).collect();
    io::stdout()
        .write_all(text.join("\n").as_bytes())
        .map_err(|error| Failure::io("standard output", &error))?;
    Ok(Exit::Done)
}

fn row(name: &str, summary: &str) -> String {
    if name.len() > 10 {
        format!("  {name}\n{:13}{summary}\n", "")
    } else {
        format!("  {name:<10} {summary}\n")
    }
}

fn strategies(registry: &Registry) -> String {
    let mut text = String::new();
    for entry in registry.strategies() {
        text += &row(entry.name, entry.summary);
        for option in entry.options {
            let _ = writeln!(text, "{:13}:{}={}  ({})", "", option.name, option.default, option.accepts());
            let _ = writeln!(text, "{:17}{}", "", option.help);
        }
    }
    text
}
