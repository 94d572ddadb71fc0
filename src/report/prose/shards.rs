//! The warnings about shards that are missing, unfinished or doubled.

use std::collections::BTreeMap;

use super::phrases::some_of;
use crate::report::data::{RecordSource, ShardCopies};

/// The shards that were found, of one split into a number of parts. They are keyed by their number, from 1.
type Split = BTreeMap<u64, FoundShard>;

#[derive(Default)]
struct FoundShard {
    copies: u32,
    /// Known if a file of `solve` holds this shard alone, and once.
    records: Option<u64>,
}

pub fn warnings(sources: &[RecordSource]) -> Vec<String> {
    let mut text = Vec::new();
    for ((owner, of), split) in splits(sources) {
        let mut warn = |fault: &str, parts: &mut dyn Iterator<Item = u64>, count: u64| {
            if count > 0 {
                let named = some_of(parts.map(|part| format!("{part}/{of}")), count);
                text.push(format!("Shards of {owner} that are {fault}: {named}."));
            }
        };
        // A record may claim billions of parts, so the missing ones are counted and not collected.
        warn("missing", &mut (1..=of).filter(|part| !split.contains_key(part)), of - split.len() as u64);
        let doubled = split.iter().filter(|(_, shard)| shard.copies > 1).map(|(&part, _)| part).collect();
        for (fault, parts) in
            [("unfinished", unfinished(&split, of)), ("doubled, and count as repeats", doubled)]
        {
            warn(fault, &mut parts.iter().copied(), parts.len() as u64);
        }
    }
    text
}

/// By what was split, which is an entrant's run of `solve` or an experiment, and by the number of parts.
fn splits(sources: &[RecordSource]) -> BTreeMap<(&str, u64), Split> {
    let mut splits: BTreeMap<_, Split> = BTreeMap::new();
    for source in sources {
        let is_alone = matches!(source.shards[..], [ShardCopies { copies: 1, .. }]);
        let records = is_alone.then_some(source.runs + source.invalid);
        let of_solve =
            source.shards.iter().map(|ShardCopies { name, copies, .. }| (&*name.0, &*name.1, *copies));
        let of_compare = source.option("shard").as_str().map(|shard| ("the experiment", shard, 1));
        for (owner, shard, copies) in of_solve.chain(of_compare) {
            let numbers = shard.split_once('/').and_then(|(part, of)| part.parse().ok().zip(of.parse().ok()));
            if let Some((part, of)) = numbers.filter(|(part, of)| (1..=*of).contains(part)) {
                let found = splits.entry((owner, of)).or_default().entry(part).or_default();
                found.copies += copies;
                found.records = found.records.max(records);
            }
        }
    }
    splits
}

/// Puzzles are dealt to the shards in turn, so the last one that any shard has solved shows how far all should be.
fn unfinished(split: &Split, of: u64) -> Vec<u64> {
    let next_puzzle = |(&part, shard): (&u64, &FoundShard)| {
        Some((part, u128::from(part) + u128::from(shard.records?) * u128::from(of)))
    };
    let next_puzzles = || split.iter().filter_map(next_puzzle);
    let last_solved = next_puzzles().map(|(_, next)| next - u128::from(of)).max().unwrap_or(0);
    next_puzzles().filter(|&(_, next)| next < last_solved).map(|(part, _)| part).collect()
}
