//! The plots. A new one is a method of [`Plotter`] that gives a [`Plot`], and a line in [`of_group`].

mod axis;
pub mod chart;
mod drawing;
pub mod overview;
mod plotter;
mod scatter;
pub mod style;
mod trends;

use chart::Plot;
use plotter::Plotter;

use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;

/// Those that have something to show. A group's charts are named after it.
pub fn of_group(study: &Study, standings: &Standings) -> Vec<Plot> {
    let plotter = Plotter::new(study, standings);
    let mut plots = plotter.sweeps();
    plots.extend([plotter.cactus(), plotter.self_speedup(), plotter.quality()].into_iter().flatten());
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
    } else {
        for chart in plots.iter_mut().flat_map(|plot| &mut plot.charts) {
            chart.name = format!("{}-{}", chart.name, standings.name);
        }
    }
    plots
}

pub fn of_baseline(study: &Study, baseline: &BaselineComparison) -> Vec<Plot> {
    Plotter::new(study, study.overall()).changes(baseline).into_iter().collect()
}
