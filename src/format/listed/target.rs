//! Which car of a list is the target.

use super::car::ListedCar;
use crate::format::text::{integer, previous_letter};
use crate::puzzle::Axis;

/// Why a car is taken for the target, the weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetClue {
    AloneOnItsRow,
    ComesFirst,
    /// It is called `R`, `P` or `#`.
    Lettered,
    /// It is called `X`.
    Named,
    /// A flag, its colour or an option says so.
    Stated,
}

pub struct Target {
    pub car: usize,
    pub clue: TargetClue,
    /// Another car that is about as likely.
    pub rival: Option<usize>,
}

/// Where the target is expected.
pub struct ExitLine {
    pub axis: Axis,
    pub line: i64,
    /// The second middle row of a board of even height, if the file does not place the exit.
    pub other_middle: Option<i64>,
    pub is_stated: bool,
}

fn labelled(cars: &[ListedCar<'_>], label: &str) -> Option<usize> {
    cars.iter().position(|car| car.label == Some(label))
}

/// After a `W`, an `X` may be just the next letter.
fn marked(cars: &[ListedCar<'_>], label: &str) -> Option<usize> {
    let continues_alphabet = previous_letter(label).is_some_and(|before| labelled(cars, before).is_some());
    labelled(cars, label).filter(|_| !continues_alphabet)
}

fn stated(cars: &[ListedCar<'_>]) -> Vec<usize> {
    let all =
        |test: fn(&ListedCar<'_>) -> bool| Vec::from_iter((0..cars.len()).filter(|&car| test(&cars[car])));
    Some(all(|car| car.is_flagged))
        .filter(|flagged| !flagged.is_empty())
        .unwrap_or_else(|| all(|car| car.is_red))
}

/// The one with the lowest number, if they are numbered.
fn first(cars: &[ListedCar<'_>]) -> usize {
    let numbers: Option<Vec<_>> =
        cars.iter().zip(0..).map(|(car, at)| Some((integer(car.label?)?, at))).collect();
    numbers.and_then(|numbers| numbers.into_iter().min()).map_or(0, |lowest| lowest.1)
}

/// The likeliest target, wherever the exit is.
pub fn by_label(cars: &[ListedCar<'_>]) -> usize {
    let named = ["X", "x", "#"].iter().find_map(|label| labelled(cars, label));
    stated(cars).first().copied().or(named).unwrap_or_else(|| first(cars))
}

/// In a known dialect, the target's label is stated.
pub fn find(cars: &[ListedCar<'_>], exit: &ExitLine, is_dialect: bool) -> Option<Target> {
    let lies_on = |car: usize, line: i64| cars[car].axis == exit.axis && cars[car].line() == line;
    let in_line: Vec<usize> = (0..cars.len()).filter(|&car| lies_on(car, exit.line)).collect();
    let alone = in_line.first().copied().filter(|_| in_line.len() == 1);
    let found = |car, clue, rival| Some(Target { car, clue, rival });

    if let [car, ref others @ ..] = stated(cars)[..] {
        return found(car, TargetClue::Stated, others.first().copied());
    }
    let usual = || ["X", "x", "#"].into_iter().filter(|&label| label != "#" || is_dialect);
    let named_in_line = usual().filter_map(|label| labelled(cars, label)).find(|car| in_line.contains(car));
    let marked_x = marked(cars, "X").or(marked(cars, "x"));
    if let Some(car) = named_in_line {
        return found(car, TargetClue::Named, marked_x.filter(|&x| x != car && cars[x].label == Some("X")));
    }
    if let Some(car) = usual().find_map(|label| labelled(cars, label)).filter(|_| is_dialect) {
        return found(car, TargetClue::Named, None);
    }
    let by_letter = ["#", "R", "r", "P"].iter().filter_map(|label| marked(cars, label));
    let by_letter: Vec<usize> = by_letter.filter(|&car| cars[car].length == 2).collect();
    let by_hint = |car, rival| {
        found(
            car,
            if by_letter.contains(&car) { TargetClue::Lettered } else { TargetClue::ComesFirst },
            rival,
        )
    };
    let first = first(cars);
    let hints = || by_letter.iter().copied().chain(Some(first).filter(|first| !by_letter.contains(first)));
    let mut hinted = hints().filter(|car| in_line.contains(car));
    let nearly_in_line = hints().find(|&car| exit.other_middle.is_some_and(|line| lies_on(car, line)));
    match (marked_x, hinted.next(), alone) {
        (Some(x), _, Some(car)) if exit.is_stated => found(car, TargetClue::AloneOnItsRow, Some(x)),
        (Some(x), hinted, _) => found(x, TargetClue::Named, hinted.or(alone)),
        (_, Some(car), _) => by_hint(car, hinted.next()),
        (.., Some(car)) => {
            let may_be_red = |&other: &usize| {
                by_letter.contains(&other) || (cars[other].axis == exit.axis && cars[other].length == 2)
            };
            let rival = nearly_in_line.or(hints().find(may_be_red).filter(|_| !exit.is_stated));
            found(car, TargetClue::AloneOnItsRow, rival)
        }
        _ if in_line.len() > 1 && nearly_in_line.is_none() => {
            found(in_line[0], TargetClue::AloneOnItsRow, Some(in_line[1]))
        }
        _ if is_dialect => None,
        _ => by_hint(nearly_in_line.or(hints().find(|&car| cars[car].axis == exit.axis))?, None),
    }
}
