//! The plots. A new one is a method of [`Plotter`] that gives a [`Plot`], and a line in [`of_group`].

mod axis;
mod chart;
mod drawing;
pub mod overview;
mod picture;
mod plotter;
mod ranking;
mod scatter;
pub mod style;
mod sweeps;
mod threads;

pub use picture::{Picture, Plot};
use plotter::Plotter;

use crate::report::analysis::baseline::BaselineComparison;
use crate::report::analysis::{Standings, Study};

/// The picture that leads a group.
pub fn ranking(study: &Study, standings: &Standings) -> Option<Picture> {
    Plotter::new(study, standings).ranking()
}

/// Those that have something to show.
pub fn of_group(study: &Study, standings: &Standings) -> Vec<Plot> {
    let plotter = Plotter::new(study, standings);
    let mut plots = vec![plotter.cactus(), plotter.self_speedup(), plotter.quality(), plotter.phases()];
    if study.is_overall(standings) {
        plots.extend([plotter.absolute_speedup(), plotter.expansions(), plotter.profile()]);
        plots.extend([plotter.length(), plotter.frontier(), plotter.scatters()]);
    }
    let mut plots: Vec<Plot> = plotter.sweeps().into_iter().chain(plots.into_iter().flatten()).collect();
    for picture in plots.iter_mut().flat_map(|plot| &mut plot.pictures) {
        picture.name = plotter.own_name(&picture.name);
    }
    plots
}

pub fn of_heuristics(study: &Study) -> Option<Plot> {
    Plotter::new(study, study.overall()).heuristics()
}

pub fn of_baseline(study: &Study, baseline: &BaselineComparison) -> Option<Plot> {
    Plotter::new(study, study.overall()).changes(baseline)
}
