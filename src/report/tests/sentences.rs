//! Each sentence of a report, checked against figures that are worked out again from seeded random records.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{ranked, run, timeout};
use crate::record::RankBy;
use crate::record::words::rounded;
use crate::report::Report;
use crate::report::prose::changes;
use crate::report::prose::headline::Headline;

/// Student's 97.5th percentile, by the degrees of freedom from 1.
const T: [f64; 11] =
    [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622, 2.2281, 2.2010];

#[derive(Clone, Copy)]
struct Solved {
    seconds: f64,
    expanded: f64,
    /// If not, it costs 3 and is not proved.
    is_optimal: bool,
}

type Figure<'a> = &'a dyn Fn(Solved, Solved) -> f64;

/// By each entrant's label: its run of each puzzle.
type Truth = BTreeMap<String, Vec<Option<Solved>>>;

fn experiment(random: &mut fastrand::Rng, puzzles: usize, by: RankBy) -> (Truth, Report) {
    let (mut truth, mut records) = (Truth::new(), Vec::new());
    for (name, threads, label) in [("a", 1, "a"), ("a", 2, "a (2 threads)"), ("b", 1, "b"), ("c", 1, "c")] {
        let (speed, noise) = (4f64.powf(random.f64()), [0.02, 0.5][random.usize(..2)]);
        let [failing, sloppy] = [(); 2].map(|()| [0.0, 0.0, 0.0, 0.3, 0.9][random.usize(..5)]);
        for puzzle in 0..puzzles {
            let seconds = (1 + puzzle) as f64 * speed * (noise * random.f64()).exp();
            let solved = Solved {
                seconds,
                expanded: (1e3 * seconds * speed).round(),
                is_optimal: random.f64() >= sloppy,
            };
            let solved = (random.f64() >= failing).then_some(solved);
            let longer = json!({"cost": 3, "moves": ["B+2", "A+1", "A+1"], "optimal": false});
            let mut record = match solved {
                Some(solved) => {
                    run(name, &puzzle.to_string(), if solved.is_optimal { json!({}) } else { longer })
                }
                None => timeout(name, &puzzle.to_string()),
            };
            record["threads"] = threads.into();
            record["seconds"] = solved.map_or(1e3, |it| it.seconds).into();
            record["expanded"] = solved.map_or(Value::Null, |it| (it.expanded as u64).into());
            records.push(record);
            truth.entry(label.into()).or_default().push(solved);
        }
    }
    (truth, ranked(&[&records], by))
}

fn both(one: &[Option<Solved>], other: &[Option<Solved>]) -> Vec<(Solved, Solved)> {
    one.iter().zip(other).filter_map(|(one, other)| one.zip(*other)).collect()
}

/// The geometric mean, and the ends of its interval.
fn estimate(ratios: impl Iterator<Item = f64>) -> Vec<f64> {
    let logs: Vec<f64> = ratios.map(f64::ln).collect();
    let (count, mean) = (logs.len() as f64, logs.iter().sum::<f64>() / logs.len() as f64);
    let error = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt();
    let ends = logs.len().checked_sub(2).map(|index| [mean - T[index] * error, mean + T[index] * error]);
    [mean].into_iter().chain(ends.into_iter().flatten()).map(f64::exp).collect()
}

/// The numbers of a sentence, without those of names and of its 95%.
fn numbers(text: &str) -> Vec<f64> {
    let text = text.replace("(2 threads)", "").replace("95%", "").replace(',', "");
    text.split([' ', '(', ')', '×']).filter_map(|word| word.trim_end_matches('.').parse().ok()).collect()
}

#[track_caller]
fn assert_states(text: &str, figures: &[f64]) {
    let is_near = |(stated, exact): (&f64, &f64)| {
        (stated / exact - 1.0).abs() < 0.011 || exact.ln().abs() > 13.0 || stated == exact
    };
    let stated = numbers(text);
    assert!(stated.len() >= figures.len() && stated.iter().zip(figures).all(is_near), "{text}: {figures:?}");
}

/// Gives the kind of the margin.
fn check_margin(text: &str, leader: &str, truth: &Truth, by: RankBy) -> &'static str {
    let names =
        |name: &&String| [" for ", " as ", " of "].iter().any(|word| text.contains(&format!("{word}{name}")));
    let rival =
        truth.keys().filter(names).filter(|&name| name != leader).max_by_key(|name| name.len()).expect(text);
    let (own, other) = (&truth[leader], &truth[rival]);
    if text.contains("against") {
        let is_proved =
            |puzzle: usize| truth.values().any(|runs| runs[puzzle].is_some_and(|it| it.is_optimal));
        let counts = |(puzzle, run): &(usize, &Option<Solved>)| {
            run.is_some_and(|it| it.is_optimal || by == RankBy::Cost || !is_proved(*puzzle))
        };
        let [ours, theirs] = [own, other].map(|runs| runs.iter().enumerate().filter(counts).count());
        let ours = match (ours == own.len(), own.len()) {
            (true, 1) => "the one puzzle".to_owned(),
            (true, all) => format!("all {all} puzzles"),
            (false, all) => format!("{ours} of {all} puzzle"),
        };
        assert!(text.contains(&ours) && text.contains(&format!("against {theirs} for")), "{text}");
        return "answers";
    }
    let cost = |run: Solved| if run.is_optimal { 2.0 } else { 3.0 };
    let kinds: [(&str, Figure); 5] = [
        ("as fast as", &|own, other| other.seconds / own.seconds),
        ("as slow as", &|own, other| own.seconds / other.seconds),
        ("as many states", &|own, other| own.expanded / other.expanded),
        ("the cost of", &|own, other| cost(own) / cost(other)),
        ("no puzzle to compare", &|_, _| panic!("they have one")),
    ];
    let (kind, ratio) = kinds.into_iter().find(|(words, _)| text.contains(words)).expect(text);
    assert_states(text, &estimate(both(own, other).into_iter().map(|(own, other)| ratio(own, other))));
    kind
}

fn trend(figures: &[f64]) -> [&'static str; 2] {
    match *figures {
        [mean, low, _] if low > 1.0 && mean > 1.05 => ["Faster", "as fast as before"],
        [mean, _, high] if high < 1.0 && mean < 1.0 / 1.05 => ["Slower", "as slow as before"],
        [_, low, high] if low > 1.0 || high < 1.0 => ["Within 5%", ""],
        _ => ["No clear change", ""],
    }
}

#[test]
fn each_sentence_of_a_group_is_true() {
    let (mut random, mut kinds) = (fastrand::Rng::with_seed(1), BTreeSet::new());
    for (by, puzzles) in
        [RankBy::Time, RankBy::Expanded, RankBy::Cost].into_iter().cycle().zip([1, 2, 5, 12].repeat(75))
    {
        let (truth, report) = experiment(&mut random, puzzles, by);
        let (study, standings) = (&report.study, report.study.overall());
        let headline = Headline::new(study, standings);
        let by_all = (0..puzzles).filter(|&puzzle| truth.values().all(|runs| runs[puzzle].is_some())).count();
        assert_eq!(numbers(&headline.scope), [puzzles as f64, by_all as f64]);

        let solvers = truth.values().filter(|runs| runs.iter().any(Option::is_some)).count();
        assert_eq!(headline.verdict.starts_with("No strategy"), solvers == 0);
        assert_eq!(headline.verdict.contains("the only entrant"), solvers == 1);
        if let Some(contest) = standings.contest.as_ref().filter(|_| solvers > 1) {
            let (leader, text) =
                (study.runs.label(contest.leader), format!("{} {}", headline.verdict, headline.grounds));
            let margins = text.split_inclusive(". ").filter_map(|sentence| sentence.strip_prefix(&leader));
            let checked: Vec<_> = margins.map(|margin| check_margin(margin, &leader, &truth, by)).collect();
            assert!(
                !checked.is_empty() && !text.contains("wins: it is") | !text.contains("as slow"),
                "{text}"
            );
            assert_eq!(
                text.contains("Not all costs"),
                truth[&leader].iter().flatten().any(|it| !it.is_optimal)
            );
            kinds.extend(checked);
        }

        let pairs = both(&truth["a"], &truth["a (2 threads)"]);
        assert_eq!(headline.threads.is_some(), !pairs.is_empty());
        if let Some(text) = headline.threads {
            let figures = estimate(pairs.iter().map(|(one, two)| one.seconds / two.seconds));
            let words = format!("Speed on 2 threads, against 1. {}: a ", trend(&figures)[0]);
            assert_states(text.strip_prefix(&words).expect(&text), &figures);
            kinds.insert(trend(&figures)[0]);
        }
    }
    let common =
        ["answers", "as fast as", "as many states", "the cost of", "Faster", "Slower", "No clear change"];
    assert!(common.iter().all(|kind| kinds.contains(kind)), "{kinds:?}");
}

#[test]
fn each_sentence_against_a_baseline_is_true_and_the_gate_passes_only_what_is_shown() {
    let (mut random, mut passed) = (fastrand::Rng::with_seed(2), 0);
    for puzzles in [1, 2, 5, 12].repeat(40) {
        let [(before, old), (now, mut new)] =
            [(); 2].map(|()| experiment(&mut random, puzzles, RankBy::Time));
        new.set_baseline(old).unwrap();
        let baseline = new.baseline.as_ref().unwrap();
        let sentences = changes::findings(&new.study, baseline);
        for change in &baseline.changes {
            let label = new.study.runs.label(change.entrant);
            let is_own =
                |text: &&String| text.strip_prefix(&label).is_some_and(|rest| !rest.starts_with(" ("));
            let text = sentences.iter().find(is_own).map_or("", String::as_str);
            let (before, now, pairs) = (&before[&label], &now[&label], both(&before[&label], &now[&label]));
            let quality = |run: &Option<Solved>| run.map(|it| it.is_optimal);
            let runs = || before.iter().zip(now);
            let counts = [
                (
                    "lost the answer or the proof of",
                    runs().filter(|(before, now)| quality(now) < quality(before)).count(),
                ),
                (
                    "gained the answer or the proof of",
                    runs().filter(|(before, now)| quality(now) > quality(before)).count(),
                ),
                (
                    "longer solutions to",
                    pairs.iter().filter(|(before, now)| before.is_optimal && !now.is_optimal).count(),
                ),
                (
                    "shorter solutions to",
                    pairs.iter().filter(|(before, now)| !before.is_optimal && now.is_optimal).count(),
                ),
            ];
            for (words, count) in counts {
                assert_eq!(
                    text.split_once(words).map_or(0.0, |(_, rest)| numbers(rest)[0]),
                    count as f64,
                    "{text}"
                );
            }
            let gains = estimate(pairs.iter().map(|(before, now)| before.seconds / now.seconds));
            match trend(&gains)[1] {
                "" => assert!(!text.contains("as before"), "{text}"),
                words => assert!(
                    text.contains(&format!("{} times {words}", rounded(gains[0].max(1.0 / gains[0])))),
                    "{text}"
                ),
            }
            let is_shown = counts[0].1 == 0 && gains.get(1).is_some_and(|&least| 1.0 / least <= 1.1);
            assert_eq!(changes::objection(&new.study, change, 10.0).is_none(), is_shown, "{text}");
            passed += usize::from(is_shown);
        }
    }
    assert!(passed > 20, "{passed}");
}
