//! For one group: what won, by how much, how sure that is, and what threads gave.

use super::explanations;
use super::phrases::{entrant_names, interval, listed, p_clause, percent, share_of_puzzles, speed};
use crate::record::words::{counted, duration, grouped, rounded};
use crate::report::analysis::contest::{Contest, Duel};
use crate::report::analysis::effort::Scaling;
use crate::report::analysis::paired::{CLOCK_RESOLUTION, MACHINE_RESOLUTION, SIGNIFICANCE};
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;
use crate::report::data::grid::column;
use crate::report::data::quantity::Quantity;
use crate::report::data::runs::Runs;

pub struct Headline {
    pub group: String,
    /// `12 puzzles, 11 solved by all`.
    pub scope: String,
    pub verdict: String,
    /// How sure the verdict is. It may be empty.
    pub grounds: String,
    pub threads: Option<String>,
    /// Pairs of a topic and what the figures say of it.
    pub explanations: Vec<(&'static str, String)>,
}

impl Headline {
    pub fn new(study: &Study, standings: &Standings) -> Self {
        let (verdict, grounds) = match &standings.contest {
            Some(contest) => {
                let cautions = cautions(study, standings, contest);
                let (verdict, grounds) = verdict(&study.runs, standings, contest);
                (verdict, [grounds, cautions].concat().join(" "))
            }
            None if standings.rated.is_empty() => ("No strategy solved any puzzle.".into(), String::new()),
            None => (
                "No winner: each strategy that solved a puzzle also gave a wrong answer.".into(),
                String::new(),
            ),
        };
        let (puzzles, common) = (standings.puzzles.len() as u64, standings.common.len() as u64);
        Self {
            group: standings.name.clone(),
            scope: format!("{}, {} solved by all", counted(puzzles, "puzzle"), grouped(common)),
            verdict,
            grounds,
            threads: what_threads_gave(&study.runs, standings),
            explanations: explanations::all(study, standings),
        }
    }
}

fn verdict(runs: &Runs, standings: &Standings, contest: &Contest) -> (String, Vec<String>) {
    let (name, score) = (runs.label(contest.leader), &standings.scores[contest.leader]);
    let Some(closest) = contest.duels.first() else {
        let solved = share_of_puzzles(score.solved as usize, standings.puzzles.len());
        let alone =
            if runs.entrants.len() > 1 { ", and is the only one with answers to compare" } else { "" };
        let time =
            score.seconds().map(|time| format!("It took {} a puzzle (geometric mean).", duration(time)));
        return (format!("{name} solved {solved}{alone}."), time.into_iter().collect());
    };
    if contest.winner().is_some() {
        let p = p_clause(contest.duels.iter().map(|duel| duel.p).fold(0.0, f64::max));
        let others = match contest.duels.len() {
            1 => format!("It passes a paired test ({p})."),
            count => format!("It beats each of the {count} others ({p})."),
        };
        let range = closest.speed.filter(|_| closest.answers.0 == closest.answers.1).and_then(interval);
        let range = range.map(|range| format!("95% interval {range}."));
        return (
            format!("{name} wins: it {}.", margin(runs, closest)),
            range.into_iter().chain([others]).collect(),
        );
    }

    let unbeaten = contest.duels.iter().find(|duel| !duel.is_won()).unwrap_or(closest);
    let mut grounds =
        vec![format!("{name} leads, and {}{}.", margin(runs, unbeaten), doubt(standings, contest, unbeaten))];
    if let Some(beaten) = contest.duels.iter().find(|duel| duel.is_won()) {
        grounds.push(format!("It beats the rest: it {} ({}).", margin(runs, beaten), p_clause(beaten.p)));
    }
    (format!("No clear winner: {} cannot be told apart.", entrant_names(runs, &contest.front())), grounds)
}

/// What the leader does better than one rival, as a predicate.
fn margin(runs: &Runs, duel: &Duel) -> String {
    let (rival, (ours, theirs)) = (runs.label(duel.rival), duel.answers);
    match duel.speed {
        _ if ours != theirs => {
            let (ours, theirs) = (share_of_puzzles(ours, duel.puzzles), grouped(theirs as u64));
            format!("fully answered {ours}, against {theirs} for {rival}")
        }
        Some(ratio) => format!("is {} as {rival}", speed(ratio.value)),
        None => format!("has no solved puzzle in common with {rival}"),
    }
}

/// Why that margin does not decide.
fn doubt(standings: &Standings, contest: &Contest, duel: &Duel) -> String {
    let is_too_quick =
        |entrant: usize| standings.scores[entrant].seconds().is_some_and(|it| it < CLOCK_RESOLUTION);
    let is_on_time = duel.answers.0 == duel.answers.1;
    match duel.speed {
        _ if duel.puzzles < 2 => ", but it takes two puzzles to say how sure that is".into(),
        Some(_) if is_on_time && is_too_quick(contest.leader) => {
            format!(", but times under {} cannot decide", duration(CLOCK_RESOLUTION))
        }
        Some(ratio) if is_on_time && ratio.value < 1.0 + MACHINE_RESOLUTION => {
            format!(", but under {} is within the machine's noise", percent(MACHINE_RESOLUTION))
        }
        _ => format!(", but that could be chance ({})", p_clause(duel.p)),
    }
}

/// What the verdict rests on that a reader would not assume.
fn cautions(study: &Study, standings: &Standings, contest: &Contest) -> Vec<String> {
    let (runs, rows) = (&study.runs, study.grid.rows(&standings.puzzles));
    let (name, score) = (runs.label(contest.leader), &standings.scores[contest.leader]);
    let mut text = Vec::new();
    if score.tried() < standings.puzzles.len() as u64 {
        let tried = share_of_puzzles(score.tried() as usize, standings.puzzles.len());
        text.push(format!("{name} ran on only {tried}."));
    }
    if score.proved < score.solved {
        text.push("Not all of its costs are proved optimal.".into());
    }
    if column(&rows, contest.leader).any(|cell| cell.is_unchecked) {
        text.push(format!("Some claims of {name} are unchecked."));
    }
    let Some(closest) = contest.duels.first() else { return text };
    for entrant in [contest.leader, closest.rival].into_iter().filter(|&it| runs.entrants[it].is_external) {
        let mut solved = column(&rows, entrant).filter(|cell| cell.ending.is_solved());
        text.push(match solved.all(|cell| cell.get(Quantity::OwnSeconds).is_some()) {
            true => format!("The times of {} are self-reported.", runs.label(entrant)),
            false => format!("The times of {} include starting its process.", runs.label(entrant)),
        });
    }
    let total = |entrant: usize| Some((standings.scores[entrant].means.as_ref()?.total_seconds, entrant));
    let provers = standings.rated.iter().filter(|&&it| standings.scores[it].proved >= score.proved);
    let least = provers.filter_map(|&it| total(it)).min_by(|a, b| a.0.total_cmp(&b.0));
    if let Some(((theirs, best), (ours, _))) = least.zip(total(contest.leader))
        && ours > 1.25 * theirs
    {
        let (best, theirs, ours) = (runs.label(best), duration(theirs), duration(ours));
        text.push(format!(
            "Summed, where the hardest count most, {best} is quicker: {theirs} against {ours}."
        ));
    }
    text
}

/// Each strategy on the most threads that any had, against itself on one.
fn what_threads_gave(runs: &Runs, standings: &Standings) -> Option<String> {
    let widest = explanations::widest_runs(runs, standings);
    let threads = runs.entrants[widest.first()?.0].threads;
    let (helped, unhelped): (Vec<_>, Vec<_>) = widest.into_iter().partition(|(_, it)| it.p < SIGNIFICANCE);
    let figures = |entrants: &[(usize, &Scaling)]| {
        listed(entrants.iter().map(|(entrant, scaling)| {
            format!("{} {}×", runs.entrants[*entrant].strategy, rounded(scaling.self_speedup.value))
        }))
    };
    let subject =
        if threads == 2 { "A second thread".into() } else { format!("Going from 1 thread to {threads}") };
    Some(match (helped.is_empty(), unhelped.is_empty()) {
        (true, _) => format!("{subject} buys no clear gain: {}.", figures(&unhelped)),
        (false, true) => format!("{subject} speeds up {}.", figures(&helped)),
        (false, false) => {
            format!("{subject} speeds up {}. No clear gain for {}.", figures(&helped), figures(&unhelped))
        }
    })
}

/// The line above the wrong answers, if there are any.
pub fn alarm(study: &Study) -> Option<String> {
    let (count, listed) = (study.wrong.count, study.wrong.listed.len() as u64);
    let rest = if listed < count { format!(" (the first {listed} are listed)") } else { String::new() };
    (count > 0).then(|| format!("{}{rest}", counted(count, "wrong answer")))
}
