//! The order of entrants and puzzles in a report. Runs are stored shuffled, so it does not depend on theirs.

use std::cmp::Ordering;

use super::entrant::Entrant;
use super::runs::Runs;

/// Entrants stand as their experiments list them, and puzzles by their ids.
pub fn sort(runs: &mut Runs) {
    let mut listed: Vec<&str> = Vec::new();
    for source in &runs.sources {
        listed.extend(source.provenance.iter().flat_map(|it| &it.entrants).map(String::as_str));
        // The first release lists only these.
        listed.extend(source.list("strategies").filter_map(|name| name.as_str()));
    }
    let place = |entrant: &Entrant| {
        let place = listed.iter().position(|&name| name == entrant.entered_as).unwrap_or(usize::MAX);
        (entrant.is_external, place, entrant.source)
    };
    // All thread counts of a strategy stand together, though they may come from different files.
    let first = |entrant: &Entrant| {
        runs.entrants.iter().filter(|it| it.strategy == entrant.strategy).map(place).min()
    };
    let places: Vec<_> = runs.entrants.iter().map(first).collect();
    let entrant_places = ranks(places.len(), |a, b| {
        let (one, other) = (&runs.entrants[a], &runs.entrants[b]);
        places[a].cmp(&places[b]).then_with(|| by_name(one, other)).then(one.threads.cmp(&other.threads))
    });
    let puzzle_places = ranks(runs.puzzles.len(), |a, b| {
        natord::compare(runs.puzzles[a].text.id(), runs.puzzles[b].text.id())
    });

    for run in &mut runs.all {
        (run.puzzle, run.entrant) = (puzzle_places[run.puzzle as usize], entrant_places[run.entrant()]);
    }
    runs.largest.iter_mut().for_each(|(puzzle, _)| *puzzle = puzzle_places[*puzzle] as usize);
    permute(&mut runs.entrants, entrant_places);
    permute(&mut runs.puzzles, puzzle_places);
    runs.all.sort_unstable_by_key(|run| (run.puzzle, run.entrant, run.source, run.repeat));
    let lengths = runs.all.chunk_by(|a, b| a.puzzle == b.puzzle).map(|row| row.len() as u32);
    let ends = lengths.scan(0, |end, length| {
        *end += length;
        Some(*end)
    });
    runs.row_starts = [0].into_iter().chain(ends).collect();
}

fn by_name(one: &Entrant, other: &Entrant) -> Ordering {
    let mut parts = one.strategy.split([':', '=']).zip(other.strategy.split([':', '=']));
    let first_difference =
        parts.find_map(|(one, other)| Some(by_value(one, other)).filter(|order| order.is_ne()));
    first_difference.unwrap_or_else(|| one.strategy.cmp(&other.strategy))
}

/// Numbers rise, and words follow them.
pub fn by_value(one: &str, other: &str) -> Ordering {
    let number = |text: &str| text.parse::<f64>().unwrap_or(f64::INFINITY);
    number(one).total_cmp(&number(other)).then_with(|| natord::compare(one, other))
}

/// For each index, its place in the order.
fn ranks(count: usize, compare: impl Fn(usize, usize) -> Ordering) -> Vec<u32> {
    let mut order: Vec<u32> = (0..count as u32).collect();
    order.sort_by(|&a, &b| compare(a as usize, b as usize));
    let mut places = vec![0; count];
    order.into_iter().zip(0..).for_each(|(index, place)| places[index as usize] = place);
    places
}

/// Moves each item to its place, with no second copy of them.
fn permute<T>(items: &mut [T], mut places: Vec<u32>) {
    for index in 0..items.len() {
        while places[index] as usize != index {
            let place = places[index] as usize;
            items.swap(index, place);
            places.swap(index, place);
        }
    }
}
