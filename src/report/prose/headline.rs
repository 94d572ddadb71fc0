//! For one group: what won, by how much, and what threads gave. Each sentence states figures, and no causes.

use super::phrases::{entrant_names, interval, listed, ratio_in_words, share_of_puzzles};
use crate::record::RankBy;
use crate::record::words::{counted, grouped, rounded};
use crate::report::analysis::paired::Trend;
use crate::report::analysis::{Comparison, Contest, Standings, Study};
use crate::report::data::grid::column;
use crate::report::data::{Quantity, Runs};

pub struct Headline {
    pub group: String,
    /// `12 puzzles, 11 solved by all`.
    pub scope: String,
    pub verdict: String,
    /// The margins behind a tie, and what the verdict rests on. It may be empty.
    pub grounds: String,
    pub threads: Option<String>,
}

impl Headline {
    pub fn new(study: &Study, standings: &Standings) -> Self {
        let (verdict, grounds) = match &standings.contest {
            Some(contest) => {
                let (verdict, margins) = verdict(study, standings, contest);
                (verdict, [margins, cautions(study, standings, contest)].concat().join(" "))
            }
            None if standings.rated.is_empty() => ("No strategy solved any puzzle.".into(), String::new()),
            None => ("No winner: no entrant that solved a puzzle can be ranked.".into(), String::new()),
        };
        let (puzzles, solved) = (standings.puzzles.len() as u64, standings.solved_by_all as u64);
        Self {
            group: standings.name.clone(),
            scope: format!("{}, {} solved by all", counted(puzzles, "puzzle"), grouped(solved)),
            verdict,
            grounds,
            threads: effect_of_threads(&study.runs, standings),
        }
    }
}

fn verdict(study: &Study, standings: &Standings, contest: &Contest) -> (String, Vec<String>) {
    let (runs, name) = (&study.runs, study.runs.label(contest.leader));
    let Some(closest) = contest.comparisons.first() else {
        let solved =
            share_of_puzzles(standings.scores[contest.leader].solved as usize, standings.puzzles.len());
        let wins = if contest.winner().is_some() { " wins: it" } else { "" };
        let alone = if runs.entrants.len() > 1 { ", and is the only entrant that can be ranked" } else { "" };
        return (format!("{name}{wins} solved {solved}{alone}."), Vec::new());
    };
    if contest.winner().is_some() {
        return (format!("{name} wins: it {}.", margin(study, closest)), Vec::new());
    }
    let beaten = contest.comparisons.iter().find(|comparison| comparison.is_won());
    let unbeaten = || contest.comparisons.iter().filter(|comparison| !comparison.is_won());
    let undecided = unbeaten()
        .find(|comparison| comparison.answers.0 != comparison.answers.1)
        .or(unbeaten().next().filter(|_| beaten.is_none()));
    let margins = [
        undecided.map(|comparison| format!("{name} {}, which does not decide.", margin(study, comparison))),
        beaten.map(|comparison| format!("{name} beats the rest: it {}.", margin(study, comparison))),
    ];
    let tied = entrant_names(runs, &contest.tied());
    (format!("No clear winner among {tied}."), margins.into_iter().flatten().collect())
}

/// What the leader does better than one rival, as a predicate.
fn margin(study: &Study, comparison: &Comparison) -> String {
    let (rival, (ours, theirs)) = (study.runs.label(comparison.rival), comparison.answers);
    match comparison.advantage {
        _ if ours != theirs => {
            let answered = if study.rank_by == RankBy::Cost { "solved" } else { "fully answered" };
            let (ours, theirs) = (share_of_puzzles(ours, comparison.puzzles), grouped(theirs as u64));
            format!("{answered} {ours}, against {theirs} for {rival}")
        }
        Some(ratio) if ratio.count < comparison.puzzles => {
            let puzzles = share_of_puzzles(ratio.count, comparison.puzzles);
            format!("{} on {puzzles}", ratio_in_words(ratio, study.rank_by, &rival))
        }
        Some(ratio) => ratio_in_words(ratio, study.rank_by, &rival),
        None => format!("has no puzzle to compare with {rival}"),
    }
}

/// What the verdict rests on that a reader would not assume.
fn cautions(study: &Study, standings: &Standings, contest: &Contest) -> Vec<String> {
    let (runs, rows) = (&study.runs, study.runs.rows(&standings.puzzles));
    let (name, score) = (runs.label(contest.leader), &standings.scores[contest.leader]);
    let mut text = Vec::new();
    if score.tried() < standings.puzzles.len() as u64 {
        let tried = share_of_puzzles(score.tried() as usize, standings.puzzles.len());
        text.push(format!("{name} ran on only {tried}."));
    }
    if score.proved < score.solved {
        text.push(format!("Not all costs of {name} are proved optimal."));
    }
    if column(&rows, contest.leader).any(|cell| cell.is_unchecked) {
        text.push(format!("Some claims of {name} are unchecked."));
    }
    let compared =
        contest.comparisons.first().into_iter().flat_map(|closest| [contest.leader, closest.rival]);
    for entrant in compared.filter(|&it| runs.entrants[it].is_external) {
        let (name, mut solved) =
            (runs.label(entrant), column(&rows, entrant).filter(|it| it.ending.is_solved()));
        text.extend(match study.rank_by {
            RankBy::Time if solved.all(|cell| cell.get(Quantity::SEARCH_SECONDS).is_some()) => {
                Some(format!("The times of {name} are self-reported."))
            }
            RankBy::Time => Some(format!("Times of {name} include starting its process.")),
            RankBy::Expanded => Some(format!("The expansions of {name} are self-reported.")),
            RankBy::Cost => None,
        });
    }
    text
}

/// Each strategy on the most threads that any had, against itself on one.
fn effect_of_threads(runs: &Runs, standings: &Standings) -> Option<String> {
    let entrants = || runs.entrants.iter().zip(&standings.scores);
    let scaled =
        || entrants().filter_map(|(entrant, score)| Some((entrant, score.scaling.as_ref()?.self_speedup)));
    let threads = scaled().map(|(entrant, _)| entrant.threads).max().filter(|&threads| threads > 1)?;
    let clause = |(trend, words): (Trend, &str)| {
        let alike = scaled().filter(|(entrant, ratio)| entrant.threads == threads && ratio.trend() == trend);
        let figures = listed(alike.map(|(entrant, ratio)| {
            let interval = interval(ratio).map(|ends| format!(" ({ends})")).unwrap_or_default();
            format!("{} {}×{interval}", entrant.strategy, rounded(ratio.value))
        }));
        (!figures.is_empty()).then(|| format!("{words}: {figures}."))
    };
    let trends = [
        (Trend::Above, "Faster"),
        (Trend::Below, "Slower"),
        (Trend::Slight, "Within 5%"),
        (Trend::Unclear, "No clear change"),
    ];
    let clauses: Vec<String> = trends.into_iter().filter_map(clause).collect();
    Some(format!("Speed on {threads} threads, against 1. {}", clauses.join(" ")))
}

/// The line above the wrong answers, if there are any.
pub fn alarm(study: &Study) -> Option<String> {
    let (count, listed) = (study.wrong.count, study.wrong.listed.len() as u64);
    let rest = if listed < count { format!(" (the first {listed} are listed)") } else { String::new() };
    (count > 0).then(|| format!("{}{rest}", counted(count, "wrong answer")))
}
