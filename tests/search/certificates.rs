//! Every true claim gets a certificate that passes, and no false claim passes.

use fastrand::Rng;
use redcar::certificate::{Certificate, Claim, ProofKind, Question, Unproved, sealed};
use redcar::search::Task;
use redcar::{Metric, Move, Puzzle, Verdict};
use serde_json::{Value, json};

use crate::boards::{CASES, KnownCase};
use crate::{naive, run, solver};

const OPENING: &str = "c redcar certificate ";

fn check(puzzle: &Puzzle, text: &str) -> Result<Claim, Unproved> {
    let question = Question::new(puzzle);
    let certificate = Certificate::open(&question, text)?;
    certificate.check(|| true).map(|()| certificate.claim().clone())
}

/// One of each kind that suits the case.
fn certificates(case: &KnownCase) -> Vec<String> {
    let (solver, task) = (solver("bfs", 1), Task::new(&case.puzzle, case.metric));
    let outcome = run(&solver, &task);
    let kinds: &[ProofKind] = match case.truth.cost {
        None => &[ProofKind::States, ProofKind::Clauses, ProofKind::Diagram],
        Some(1..=14) => &[ProofKind::States, ProofKind::Refutation],
        Some(_) => &[ProofKind::States],
    };
    kinds.iter().map(|&kind| solver.certify_by(&task, &outcome, &[kind]).unwrap()).collect()
}

fn parts(text: &str) -> (Value, Vec<String>) {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    lines.pop();
    (serde_json::from_str(&lines.remove(0)[OPENING.len()..]).unwrap(), lines)
}

/// With a checksum that is right, so that only the proof stands between it and acceptance.
fn forged(header: &Value, body: &[String]) -> String {
    sealed(body.iter().fold(format!("{OPENING}{header}\n"), |text, line| text + line + "\n"))
}

#[test]
fn every_kind_proves_the_true_claim() {
    for case in CASES.iter() {
        for text in certificates(case) {
            let cost = match check(&case.puzzle, &text) {
                Ok(Claim::Optimal { cost, metric, .. }) if metric == case.metric => Some(cost),
                Ok(Claim::Unsolvable) => None,
                other => panic!("{other:?} {case}\n{text}"),
            };
            assert_eq!(cost, case.truth.cost, "{case}");
        }
    }
}

#[test]
fn a_goal_board_is_certified_and_its_certificate_says_nothing_of_the_exit() {
    let solver = solver("bfs", 1);
    for case in CASES.iter().step_by(3) {
        let near = case.truth.from_start.iter().filter(|&(_, distance)| (1..10).contains(distance));
        let Some((goal, _)) = near.max_by_key(|&(state, distance)| (distance, state)) else { continue };
        let board = case.puzzle.rearranged(goal.clone()).unwrap();
        let puzzle = case.puzzle.with_goal(&board).unwrap();
        let task = Task::new(&puzzle, case.metric);
        for kind in [ProofKind::States, ProofKind::Refutation] {
            let text = solver.certify_by(&task, &run(&solver, &task), &[kind]).unwrap();
            assert!(check(&puzzle, &text).is_ok(), "{case}");
            assert!(case.puzzle.pieces().len() == 1 || check(&case.puzzle, &text).is_err(), "{case}");
        }
    }
}

#[test]
fn a_dearer_solution_gets_no_certificate() {
    let solver = solver("bfs", 1);
    for case in CASES.iter().filter(|case| matches!(case.truth.cost, Some(1..=10))) {
        let task = Task::new(&case.puzzle, case.metric);
        let mut outcome = run(&solver, &task);
        let mut moves = outcome.moves().unwrap().to_vec();
        let step = Move { cells: moves[0].cells.signum(), ..moves[0] };
        moves.splice(..0, [step, Move { cells: -step.cells, ..step }]);
        (outcome.verdict, outcome.lower_bound) = (Verdict::Solved(moves), outcome.lower_bound + 2);
        assert!(solver.certify_by(&task, &outcome, &[ProofKind::Refutation]).is_err(), "{case}");
        let list = solver.certify_by(&task, &outcome, &[ProofKind::States]).unwrap();
        assert!(check(&case.puzzle, &list).is_err(), "{case}");
    }
}

#[test]
fn any_changed_byte_is_refused() {
    let mut rng = Rng::with_seed(1);
    for case in CASES.iter().step_by(7) {
        for text in certificates(case) {
            let (mut bytes, at) = (text.clone().into_bytes(), rng.usize(..text.len() - 1));
            bytes[at] = if bytes[at] == b'7' { b'8' } else { b'7' };
            assert!(check(&case.puzzle, std::str::from_utf8(&bytes).unwrap()).is_err());
            assert!(check(&case.puzzle, &text[..at]).is_err());
            assert!(check(&case.puzzle, &text.replace('\n', "\r\n")).is_ok());
        }
    }
}

fn mutate_numbers(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            if rng.usize(..4) == 0 { drop(items.remove(at)) } else { mutate_numbers(&mut items[at], rng) }
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| mutate_numbers(field, rng)),
        Value::Number(number) => {
            *value = json!(number.as_i64().unwrap_or(0) + [-1, 1, 1 << 31][rng.usize(..3)])
        }
        _ => {}
    }
}

fn mutate_lines(body: &mut Vec<String>, rng: &mut Rng) {
    let Some(at) = rng.choice(0..body.len()) else { return };
    let mut words: Vec<String> = body[at].split(' ').map(str::to_owned).collect();
    let word = rng.usize(..words.len());
    let number: i32 = words[word].parse().unwrap_or(0);
    words[word] = [number.wrapping_add(1), number.wrapping_sub(1), 0, 1, i32::MIN, i32::MAX][rng.usize(..6)]
        .to_string();
    match rng.usize(..4) {
        0 => drop(body.remove(at)),
        1 => body.truncate(at),
        _ => body[at] = words.join(" "),
    }
}

/// The header of a certificate for a nearby puzzle, whose answer may be another.
fn neighbour(case: &KnownCase, rng: &mut Rng) -> (Puzzle, Value) {
    let puzzle = &case.puzzle;
    let moved = (0..20).find_map(|_| {
        let (mut positions, piece) = (puzzle.positions(), rng.usize(..puzzle.pieces().len()));
        positions[piece] = rng.usize(..7);
        puzzle.rearranged(positions).ok()
    });
    let without_wall = rng.choice(puzzle.walls()).filter(|_| rng.bool()).map(|&wall| puzzle.without(wall));
    let other = without_wall.or(moved).unwrap_or(puzzle.clone());
    let (solver, task) = (solver("bfs", 1), Task::new(&other, case.metric));
    let header = parts(&solver.certify(&task, &run(&solver, &task)).unwrap()).0;
    (other, header)
}

#[test]
fn no_mutation_proves_a_false_claim() {
    let (mut rng, mut false_claims) = (Rng::with_seed(2), 0);
    for case in CASES.iter().filter(|case| case.truth.cost < Some(9)) {
        let texts = certificates(case);
        for round in 0..24 {
            let (mut header, mut body) = parts(&texts[round % texts.len()]);
            let (puzzle, own) = neighbour(case, &mut rng);
            let Some(truth) = naive::truth(&puzzle, case.metric, 5000) else { continue };
            header["puzzle"] = own["puzzle"].clone();
            // The neighbour's own solution, made dearer by a move and its reverse.
            if let Some(first) = own["claim"]["optimal"]["moves"].get(0).filter(|_| case.truth.cost.is_some())
            {
                let step = first[1].as_i64().unwrap().signum();
                header["claim"] = own["claim"].clone();
                let claim = &mut header["claim"]["optimal"];
                claim["moves"]
                    .as_array_mut()
                    .unwrap()
                    .splice(..0, [json!([first[0], step]), json!([first[0], -step])]);
                claim["cost"] = json!(truth.cost.unwrap() + 2);
            }
            for _ in 0..rng.usize(..3) {
                if rng.bool() {
                    mutate_lines(&mut body, &mut rng)
                } else {
                    mutate_numbers(&mut header["proof"], &mut rng)
                }
            }
            let claimed = header["claim"]["optimal"]["cost"].as_u64().map(|cost| cost as u32);
            let is_accepted = check(&puzzle, &forged(&header, &body)).is_ok();
            assert!(claimed == truth.cost || !is_accepted, "{header}\n{puzzle}");
            false_claims += usize::from(claimed != truth.cost);
        }
    }
    assert!(false_claims > 1000, "{false_claims}");
}

#[test]
fn another_metric_cost_or_schema_is_refused() {
    let puzzle = redcar::format::parse("ooBoooooBoooAABooooooooooooooooooooo").unwrap();
    let (solver, task) = (solver("bfs", 1), Task::new(&puzzle, Metric::Moves));
    let (header, body) = parts(&solver.certify(&task, &run(&solver, &task)).unwrap());
    assert!(check(&puzzle, &forged(&header, &body)).is_ok());
    for (path, value, flaw) in [
        ("/claim/optimal/metric", json!("steps"), "its moves do not cost 2 steps"),
        ("/claim/optimal/cost", json!(1), "its moves do not cost 1 moves"),
        ("/claim", json!("unsolvable"), "is missing at depth 1"),
        ("/schema", json!(2), "it has schema 2"),
        ("/puzzle/width", json!(7), "it is for another puzzle"),
    ] {
        let mut header = header.clone();
        *header.pointer_mut(path).unwrap() = value;
        let refusal = check(&puzzle, &forged(&header, &body)).unwrap_err().to_string();
        assert!(refusal.contains(flaw), "{refusal}");
    }
}
