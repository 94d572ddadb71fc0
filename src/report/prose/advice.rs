//! When to use each strategy, as far as these groups show.

use std::ops::Range;

use super::phrases::{listed, speed};
use crate::record::words::{rounded, size};
use crate::report::analysis::paired::SIGNIFICANCE;
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;

/// To need this many times less memory than the fastest is a reason to choose a strategy.
const NOTABLY_LESS: f64 = 1.5;

pub struct Advice {
    /// The strategy's first entrant.
    pub entrant: usize,
    pub strategy: String,
    /// Where it is the one to choose, or that it is nowhere.
    pub choice: String,
    pub details: String,
}

/// For each strategy, if there are several.
pub fn advice(study: &Study) -> Vec<Advice> {
    if study.runs.strategies().count() < 2 || study.overall().contest.is_none() {
        return Vec::new();
    }
    study.runs.strategies().map(|entrants| Adviser { study, entrants }.advice()).collect()
}

/// One strategy, on all its thread counts.
struct Adviser<'a> {
    study: &'a Study,
    entrants: Range<usize>,
}

impl Adviser<'_> {
    fn advice(&self) -> Advice {
        let is_inapplicable =
            |it: &Standings| it.scores[self.entrants.start].not_applicable == it.puzzles.len() as u64;
        let details = [
            self.slowdowns(),
            self.groups_where(|it| self.is_quickest_blind(it))
                .map(|it| format!("The fastest without a heuristic on {it}.")),
            self.best_scaling(),
            self.memory(),
            self.inexactness(),
            self.groups_where(is_inapplicable).map(|groups| format!("Not applicable to {groups}.")),
        ];
        Advice {
            entrant: self.entrants.start,
            strategy: self.study.runs.entrants[self.entrants.start].strategy.clone(),
            choice: self.choice(),
            details: details.into_iter().flatten().collect::<Vec<_>>().join(" "),
        }
    }

    fn group_name(&self, standings: &Standings) -> String {
        if self.study.is_overall(standings) {
            "these puzzles".into()
        } else {
            format!("“{}”", standings.name)
        }
    }

    fn groups_where(&self, test: impl Fn(&Standings) -> bool) -> Option<String> {
        let groups = self.study.headlined().iter().filter(|it| test(it));
        Some(listed(groups.map(|it| self.group_name(it)))).filter(|names| !names.is_empty())
    }

    /// Whether it is among those that cannot be told from the best, and whether another strategy is.
    fn front(&self, standings: &Standings) -> (bool, bool) {
        let front = standings.contest.iter().flat_map(|contest| contest.front());
        let (own, others): (Vec<usize>, Vec<usize>) = front.partition(|it| self.entrants.contains(it));
        (!own.is_empty(), !others.is_empty())
    }

    fn choice(&self) -> String {
        let overall = &self.study.overall().scores[self.entrants.clone()];
        if overall.iter().all(|score| score.wrong > 0) {
            return "Do not use it: it gave wrong answers.".into();
        } else if overall.iter().all(|score| score.solved == 0) {
            return "It solved nothing here.".into();
        }
        let alone = self.groups_where(|it| self.front(it) == (true, false));
        match (alone, self.groups_where(|it| self.front(it) == (true, true))) {
            (Some(alone), Some(level)) => format!("The best on {alone}, and tied for best on {level}."),
            (Some(alone), None) => format!("The best on {alone}."),
            (None, Some(level)) => format!("Tied for best on {level}."),
            (None, None) => "Never the best here.".into(),
        }
    }

    /// Against the leader of each group where it is beaten.
    fn slowdowns(&self) -> Option<String> {
        let against_leader = |standings: &Standings| {
            let contest = standings.contest.as_ref().filter(|_| !self.front(standings).0)?;
            let duel = contest.duels.iter().find(|duel| self.entrants.contains(&duel.rival))?;
            let (group, leader) =
                (self.group_name(standings), &self.study.runs.entrants[contest.leader].strategy);
            let pace = duel.speed.map(|ratio| format!("{} as {leader}", speed(1.0 / ratio.value)));
            let unsolved = standings.scores[duel.rival].tried() - standings.scores[duel.rival].solved;
            Some(match (pace, unsolved) {
                (Some(pace), 0) => format!("{pace} on {group}"),
                (Some(pace), _) => format!("{pace} on {group} ({unsolved} unsolved)"),
                (None, _) => format!("{unsolved} unsolved on {group}"),
            })
        };
        let groups: Vec<String> = self.study.headlined().iter().filter_map(against_leader).collect();
        (!groups.is_empty()).then(|| listed(groups) + ".")
    }

    /// Where a heuristic leads, whether it leads the blind strategies.
    fn is_quickest_blind(&self, standings: &Standings) -> bool {
        let entrants = &self.study.runs.entrants;
        let blind = || {
            standings
                .rated
                .iter()
                .copied()
                .filter(|&it| !entrants[it].has_heuristic && !entrants[it].is_external)
        };
        standings.contest.as_ref().is_some_and(|contest| entrants[contest.leader].has_heuristic)
            && !self.front(standings).0
            && blind().any(|it| !self.entrants.contains(&it))
            && standings.quickest(blind()).is_some_and(|it| self.entrants.contains(&it))
    }

    fn best_scaling(&self) -> Option<String> {
        let widest = self.entrants.end - 1;
        let threads = Some(self.study.runs.entrants[widest].threads).filter(|&threads| threads > 1)?;
        let scalings =
            self.study.headlined().iter().filter_map(|it| Some((it, it.scores[widest].scaling.as_ref()?)));
        let gains = scalings
            .filter(|(_, scaling)| scaling.p < SIGNIFICANCE)
            .map(|(group, it)| (group, it.self_speedup.value));
        let (group, gain) = gains.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(format!("{threads} threads give it {}× on {}.", rounded(gain), self.group_name(group)))
    }

    fn memory(&self) -> Option<String> {
        self.study.headlined().iter().find_map(|standings| {
            let bytes =
                |entrant: usize| Some((standings.scores[entrant].means.as_ref()?.peak_memory?, entrant));
            let (least, leanest) =
                standings.rated.iter().filter_map(|&it| bytes(it)).min_by(|a, b| a.0.total_cmp(&b.0))?;
            let (leaders, leader) = bytes(standings.contest.as_ref()?.leader)?;
            (self.entrants.contains(&leanest) && leaders > NOTABLY_LESS * least).then(|| {
                let (group, leader) = (self.group_name(standings), self.study.runs.label(leader));
                format!(
                    "The least memory on {group}: {}, against {} for {leader}.",
                    size(least),
                    size(leaders)
                )
            })
        })
    }

    fn inexactness(&self) -> Option<String> {
        let score =
            Some(&self.study.overall().scores[self.entrants.start]).filter(|it| it.proved < it.solved)?;
        let cost = score.means.as_ref().and_then(|means| means.cost).filter(|&ratio| ratio > 1.005);
        let cost = cost.map(|ratio| format!(", and are {} times the least found", rounded(ratio)));
        Some(format!("Its costs are not all proved optimal{}.", cost.unwrap_or_default()))
    }
}
