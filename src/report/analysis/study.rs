//! The runs, and everything that is worked out from them.

use super::standings::{Rules, Standings};
use crate::record::words::entrant_label;
use crate::record::{GroupBy, RankBy};
use crate::report::data::wrong::WrongAnswers;
use crate::report::data::{Ending, Entrant, Runs};
use crate::report::data::{grid, groups};
use crate::report::error::ReportError;

/// People read this many groups. The CSV and JSON files have all.
const MOST_GROUPS_SHOWN: usize = 12;

/// How a report compares its runs. What is absent is as in the first experiment.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// The strategy that speed-ups are relative to.
    pub reference: Option<String>,
    /// What the puzzles of a group have in common.
    pub group_by: Option<GroupBy>,
    /// What decides the winner.
    pub rank_by: Option<RankBy>,
}

pub struct Study {
    pub runs: Runs,
    pub wrong: WrongAnswers,
    pub rank_by: RankBy,
    /// On all puzzles, and then on each group.
    pub standings: Vec<Standings>,
}

impl Study {
    pub fn new(mut runs: Runs, options: &ReportOptions) -> Result<Self, ReportError> {
        let reference = choose_reference(&runs, options.reference.as_deref())?;
        let stored = || stored_option(&runs, "rank_by").find_map(|word| word.parse().ok());
        let rank_by = options.rank_by.or_else(stored).unwrap_or_default();
        let wrong = WrongAnswers::find(&mut runs);
        grid::summarise(&mut runs);
        let mut rules = Rules { rank_by, reference, is_trusted: vec![true; runs.entrants.len()] };
        for run in runs.all.iter().filter(|run| run.ending == Ending::Wrong) {
            rules.is_trusted[run.entrant()] = false;
        }
        let groups = groups::groups(&runs, options.group_by).into_iter();
        let standings = groups.map(|group| Standings::new(&runs, group, &rules)).collect();
        Ok(Self { runs, wrong, rank_by, standings })
    }

    pub fn overall(&self) -> &Standings {
        &self.standings[0]
    }

    /// The groups that get a section of their own. A lone group would only repeat the whole.
    pub fn shown_groups(&self) -> &[Standings] {
        match &self.standings[1..] {
            [_] => &[],
            groups => &groups[..groups.len().min(MOST_GROUPS_SHOWN)],
        }
    }

    /// The shown groups, and then all puzzles.
    pub fn sections(&self) -> impl Iterator<Item = &Standings> {
        self.shown_groups().iter().chain([self.overall()])
    }

    /// What the first screen speaks of: the shown groups, or else all puzzles.
    pub fn headlined(&self) -> &[Standings] {
        if self.shown_groups().is_empty() { &self.standings[..1] } else { self.shown_groups() }
    }

    pub fn is_of_heuristics_alone(&self) -> bool {
        !self.runs.heuristics.is_empty() && self.runs.entrants.len() == 1
    }

    pub fn is_overall(&self, standings: &Standings) -> bool {
        std::ptr::eq(standings, self.overall())
    }
}

/// The value of a text option in each experiment that has it.
fn stored_option<'a>(runs: &'a Runs, key: &'a str) -> impl Iterator<Item = &'a str> {
    runs.sources.iter().filter_map(move |source| source.option(key).as_str())
}

/// A strategy's name alone means its fewest threads.
fn choose_reference(runs: &Runs, asked: Option<&str>) -> Result<Option<usize>, ReportError> {
    let find = |name: &str| {
        let names = |it: &Entrant| {
            [
                it.label(),
                it.strategy.clone(),
                entrant_label(&it.entered_as, it.threads),
                it.entered_as.clone(),
            ]
        };
        runs.entrants.iter().position(|entrant| names(entrant).iter().any(|own| own == name))
    };
    let Some(name) = asked else { return Ok(stored_option(runs, "reference").find_map(find)) };
    find(name).map(Some).ok_or_else(|| {
        let labels: Vec<String> = runs.entrants.iter().map(Entrant::label).collect();
        ReportError::Invalid(format!("the reference {name:?} is not one of: {}", labels.join(", ")))
    })
}
