//! Small pieces of English that many sentences share.

use crate::record::RankBy;
use crate::record::words::{counted, duration, grouped, rounded};
use crate::report::analysis::paired::Ratio;
use crate::report::data::Runs;

const MOST_NAMED: usize = 10;

/// `a, b and c`, or the first ten `and 5 more`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    some_of(items.iter().cloned(), items.len() as u64)
}

/// As [`listed`], for `count` items that may be too many to make.
pub fn some_of(items: impl Iterator<Item = String>, count: u64) -> String {
    let mut named: Vec<String> = items.take(MOST_NAMED).collect();
    if count > MOST_NAMED as u64 {
        named.push(format!("{} more", grouped(count - MOST_NAMED as u64)));
    }
    match named.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => named.concat(),
    }
}

pub fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

/// `bfs and par-bfs (1 or 2 threads)`.
pub fn entrant_names(runs: &Runs, entrants: &[usize]) -> String {
    let mut entrants = entrants.to_vec();
    entrants.sort_unstable();
    let strategies = entrants.chunk_by(|&a, &b| runs.entrants[a].strategy == runs.entrants[b].strategy);
    listed(strategies.map(|same| match same {
        [only] => runs.label(*only),
        _ => {
            let counts: Vec<String> = same.iter().map(|&it| runs.entrants[it].threads.to_string()).collect();
            format!("{} ({} threads)", runs.entrants[same[0]].strategy, counts.join(" or "))
        }
    }))
}

/// `3 of 10 puzzles`, `all 10 puzzles`.
pub fn share_of_puzzles(part: usize, whole: usize) -> String {
    let puzzles = counted(whole as u64, "puzzle");
    match (part == whole, whole) {
        (true, 1) => "the one puzzle".into(),
        (true, _) => format!("all {puzzles}"),
        (false, _) => format!("{} of {puzzles}", grouped(part as u64)),
    }
}

/// Of a ratio that is above 1 if ours is better: `is 2.50 times as fast as bfs (95% interval 2.10 to 2.98)`.
pub fn ratio_in_words(ratio: Ratio, by: RankBy, other: &str) -> String {
    let (verb, measure, ratio) = match by {
        RankBy::Time if ratio.value >= 1.0 => ("is", "as fast as", ratio),
        RankBy::Time => ("is", "as slow as", ratio.inverse()),
        RankBy::Expanded => ("expands", "as many states as", ratio.inverse()),
        RankBy::Cost => ("has", "the cost of", ratio.inverse()),
    };
    let interval = interval(ratio).map(|ends| format!(" (95% interval {ends})")).unwrap_or_default();
    format!("{verb} {} times {measure} {other}{interval}", rounded(ratio.value))
}

/// `1.20 to 1.45`.
pub fn interval(ratio: Ratio) -> Option<String> {
    let end = |end: f64| if (1e-6..1e9).contains(&end) { rounded(end) } else { format!("{end:.0e}") };
    ratio.interval.map(|(low, high)| format!("{} to {}", end(low), end(high)))
}

pub fn whole(value: f64) -> String {
    grouped(value.round() as u64)
}

pub fn percent(share: f64) -> String {
    // Adding 0 turns a rounded -0 into 0.
    format!("{}%", (share * 100.0).round() + 0.0)
}

/// As [`duration`], down to nanoseconds.
pub fn brief_duration(seconds: f64) -> String {
    if seconds < 999.5e-9 { format!("{} ns", rounded(seconds * 1e9)) } else { duration(seconds) }
}

/// Of any sign.
pub fn signed(value: f64) -> String {
    format!("{}{}", if value < 0.0 { "-" } else { "" }, rounded(value.abs()))
}
