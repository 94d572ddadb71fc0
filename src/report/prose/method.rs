//! How the figures are made, for a reader who has only the report.

use super::phrases::percent;
use crate::record::words::duration;
use crate::report::analysis::paired::{CLOCK_RESOLUTION, MACHINE_RESOLUTION, SIGNIFICANCE};
use crate::report::analysis::study::Study;

pub fn paragraphs(study: &Study) -> Vec<String> {
    let noise = study.grid.noise.map(|noise| {
        format!(" The slowest repeat of a run was typically {} slower than the fastest.", percent(noise))
    });
    let (level, clock, machine) =
        (percent(SIGNIFICANCE), duration(CLOCK_RESOLUTION), percent(MACHINE_RESOLUTION));
    vec![
        "Solved counts solutions and proofs that there is none. Proved leaves out solutions that are not known to be \
         least. Stopped runs reached a limit or gave up. Failed ones crashed, hung or printed no answer. Memory is the \
         peak of the whole process. Cost ratio is a solution's cost over the least that anyone found."
            .into(),
        format!(
            "A puzzle's figure is the median of its repeats, with a failed repeat counted as endless. One wrong repeat \
             makes it wrong. In the means, a count of 0 is taken as 1, and n/a marks what a strategy does not measure.{}",
            noise.unwrap_or_default()
        ),
        format!(
            "A full answer is as cheap as anyone's, and proved if anyone's is. The leader has the most full answers, then \
             the least time. It wins only if it beats every other entrant in a test paired by puzzle, at the {level} \
             level after Holm's correction. The test is Student's, on the logarithms of the times. Where only one of two \
             has a full answer, the other takes twice the time limit, and the test is Wilcoxon's signed-rank."
        ),
        format!(
            "In a test, times under {clock} count as {clock}, and a gain must be shown to exceed {machine}. An interval is \
             Student's for the geometric mean of the time ratios, with no correction. It shows how much a figure depends \
             on the choice of puzzles, and says nothing of other machines."
        ),
    ]
}
