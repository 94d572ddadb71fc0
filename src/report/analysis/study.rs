//! The runs, and everything that is worked out from them.

use rayon::prelude::*;

use super::standings::Standings;
use crate::record::GroupBy;
use crate::report::data::grid::ResultGrid;
use crate::report::data::judge::{self, WrongAnswers};
use crate::report::data::runs::{RunResult, Runs};
use crate::report::data::{groups, paths};
use crate::report::error::ReportError;

/// People read this many groups. The CSV and JSON files have all.
const MOST_GROUPS_SHOWN: usize = 12;

pub struct Study {
    pub runs: Runs,
    pub wrong: WrongAnswers,
    pub grid: ResultGrid,
    /// On all puzzles, and then on each group.
    pub standings: Vec<Standings>,
}

impl Study {
    pub fn new(
        mut runs: Runs,
        reference: Option<&str>,
        group_by: Option<GroupBy>,
    ) -> Result<Self, ReportError> {
        let reference = choose_reference(&runs, reference)?;
        // Groups are made from whole ids, and messages from short ones.
        let whole_ids: Vec<String> = runs.puzzles.iter().map(|facts| facts.id.clone()).collect();
        paths::shorten_ids(runs.puzzles.iter_mut().map(|facts| &mut facts.id));
        let wrong = judge::judge(&mut runs);
        let grid = ResultGrid::new(&runs);
        let mut is_trusted = vec![true; runs.entrants.len()];
        for run in runs.all.iter().filter(|run| run.ending == RunResult::Wrong) {
            is_trusted[run.entrant] = false;
        }
        let groups = groups::groups(&runs, &whole_ids, &grid, group_by).into_par_iter();
        let standings =
            groups.map(|group| Standings::new(&runs, &grid, group, &is_trusted, reference)).collect();
        Ok(Self { runs, wrong, grid, standings })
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

    pub fn is_overall(&self, standings: &Standings) -> bool {
        std::ptr::eq(standings, self.overall())
    }
}

/// A strategy's name alone means its fewest threads.
fn choose_reference(runs: &Runs, asked: Option<&str>) -> Result<Option<usize>, ReportError> {
    let find = |name: &str| {
        runs.entrants.iter().position(|it| it.label() == name || it.strategy == name || it.entered_as == name)
    };
    let Some(name) = asked else {
        return Ok(runs
            .sources
            .iter()
            .find_map(|it| find(it.provenance.as_ref()?.options["reference"].as_str()?)));
    };
    find(name).map(Some).ok_or_else(|| {
        let labels: Vec<String> = runs.entrants.iter().map(|entrant| entrant.label()).collect();
        ReportError::Invalid(format!("the reference {name:?} is not one of: {}", labels.join(", ")))
    })
}
