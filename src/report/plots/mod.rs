//! The plots. A new one is a method of [`Plotter`] that gives a [`Plot`], and a line in [`of_group`].

mod axis;
pub mod chart;
mod drawing;
pub mod overview;
mod plotter;
mod ranking;
mod scatter;
pub mod style;
mod trends;

use chart::{Picture, Plot};
use plotter::Plotter;

use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;

/// The picture that leads a group.
pub fn ranking(study: &Study, standings: &Standings) -> Option<Picture> {
    Plotter::new(study, standings).ranking()
}

/// Those that have something to show.
pub fn of_group(study: &Study, standings: &Standings) -> Vec<Plot> {
    let plotter = Plotter::new(study, standings);
    let mut plots = plotter.sweeps();
    plots.extend(
        [plotter.cactus(), plotter.self_speedup(), plotter.quality(), plotter.phases()].into_iter().flatten(),
    );
    if study.is_overall(standings) {
        let speedup = plotter.absolute_speedup();
        let more = [
            speedup,
            plotter.expansions(),
            plotter.profile(),
            plotter.length(),
            plotter.frontier(),
            plotter.scatters(),
        ];
        plots.extend(more.into_iter().flatten());
    }
    for chart in plots.iter_mut().flat_map(|plot| &mut plot.charts) {
        chart.name = plotter.own_name(&chart.name);
    }
    plots
}

pub fn of_heuristics(study: &Study) -> Vec<Plot> {
    Plotter::new(study, study.overall()).heuristics().into_iter().collect()
}

pub fn of_baseline(study: &Study, baseline: &BaselineComparison) -> Vec<Plot> {
    Plotter::new(study, study.overall()).changes(baseline).into_iter().collect()
}
