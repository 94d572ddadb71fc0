//! How the figures are made, for a reader who has only the report.

use super::phrases::percent;
use crate::record::RankBy;
use crate::record::words::duration;
use crate::report::analysis::Study;
use crate::report::analysis::paired::{CLOCK_RESOLUTION, MACHINE_RESOLUTION, SIGNIFICANCE};

pub fn paragraphs(study: &Study) -> Vec<String> {
    let noise = study.runs.noise.map(|noise| {
        format!(" The slowest repeat of a run typically took {} longer than the fastest.", percent(noise))
    });
    let (level, clock, machine) =
        (percent(SIGNIFICANCE), duration(CLOCK_RESOLUTION), percent(MACHINE_RESOLUTION));
    let leader = match study.rank_by {
        RankBy::Time => format!(
            "The leader has the most full answers, and then the least time. In a test, times under {clock} count as \
             {clock}, and a gain must be shown to exceed {machine}."
        ),
        RankBy::Expanded => "The leader has the most full answers, and then the fewest expansions.".into(),
        RankBy::Cost => "The leader solved the most puzzles, and then has the cheapest solutions.".into(),
    };
    vec![
        "Solved counts solutions and proofs that there is none. Proved leaves out solutions that are not known to be \
         optimal. Stopped runs reached a limit or gave up. Failed runs crashed, hung or printed no answer. Memory is \
         the peak of the whole process. Cost ratio is a solution's cost over the lowest that anyone found. The \
         virtual best solver takes the best run of each puzzle."
            .into(),
        format!(
            "A puzzle's figure is the median of its repeats, with a failed repeat counted as endless. One wrong repeat \
             makes it wrong. In the means, a count of 0 is taken as 1, and n/a marks what is not measured.{}",
            noise.unwrap_or_default()
        ),
        format!(
            "A full answer is as cheap as anyone's, and proved if anyone's is. {leader} The leader wins only if it \
             beats every other entrant in a test paired by puzzle, at the {level} level after Holm's correction. The \
             test is Student's, on logarithms, or Wilcoxon's signed-rank test if only one of the two answered some \
             puzzle. A margin is over the closest rival."
        ),
        "Each interval is Student's 95% interval for a geometric mean, with no correction. It shows how much a figure \
         depends on the choice of puzzles, and says nothing of other machines. In a ranking, the differences between \
         puzzles are taken out first (Cousineau, 2005; Morey, 2008), so its intervals compare the entrants."
            .into(),
    ]
}
