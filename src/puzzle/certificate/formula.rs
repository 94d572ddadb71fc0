//! The formulas that certificates refute. Each is satisfiable if the claim is false, and is derived from the puzzle.

use std::fmt;

use super::{MOST_ITEMS, Question, Span, Unproved, require};
use crate::puzzle::{Axis, Metric};

/// Variable 1, which the first clause sets.
const TRUE: i32 = 1;
/// A greater cost is proved by a list of states.
const MOST_COST: u32 = 500;

/// A formula in conjunctive normal form, with literals as in DIMACS. It is displayed in that format.
#[derive(Clone, Debug)]
pub struct PlainCnf {
    /// The greatest variable.
    pub variables: i32,
    /// Its clauses.
    pub clauses: Vec<Vec<i32>>,
}

/// For each piece and each position but its last, the literal "it is at or before that position".
#[derive(Clone)]
struct StateLiterals(Vec<Vec<i32>>);

impl StateLiterals {
    fn at_most(&self, piece: usize, position: i32) -> i32 {
        usize::try_from(position)
            .map_or(-TRUE, |position| self.0[piece].get(position).copied().unwrap_or(TRUE))
    }

    /// Both hold if the piece is in the span.
    fn inside(&self, Span(piece, least, most): Span) -> [i32; 2] {
        [self.at_most(piece, most), -self.at_most(piece, least - 1)]
    }

    /// One holds if it is not.
    fn outside(&self, span: Span) -> [i32; 2] {
        self.inside(span).map(|literal| -literal)
    }
}

impl PlainCnf {
    /// "Some solution costs less than `cost`."
    ///
    /// In a turn, any pieces of one axis slide, and the axes alternate. Cut a solution wherever the axis changes, and
    /// join each piece's slides within a part. That costs no more, and fits `cost` turns whichever axis comes first.
    pub fn cheaper_solution(question: &Question, metric: Metric, cost: u32) -> Result<Self, Unproved> {
        require(
            (1..=MOST_COST).contains(&cost),
            format_args!("a formula is for a cost of 1 to {MOST_COST}"),
        )?;
        let (mut cnf, pieces) = (Self::new(), question.puzzle().pieces());
        let start = |piece: usize| {
            let at = pieces[piece].position() as i32;
            (0..question.last(piece)).map(|position| if at <= position { TRUE } else { -TRUE }).collect()
        };
        let mut now = StateLiterals((0..pieces.len()).map(start).collect());
        // A tally has a literal for each turn: a piece moved in it or, for steps, crossed one line between cells.
        let mut tallies = std::collections::BTreeMap::<(usize, usize), Vec<i32>>::new();
        for axis in [Axis::Horizontal, Axis::Vertical].into_iter().cycle().take(cost as usize) {
            let before = now.clone();
            for piece in (0..pieces.len()).filter(|&piece| pieces[piece].axis == axis) {
                now.0[piece] = cnf.new_position(question, piece)?;
                for (position, (&was, &is)) in before.0[piece].iter().zip(&now.0[piece]).enumerate() {
                    let tally = tallies
                        .entry((piece, if metric == Metric::Steps { position } else { 0 }))
                        .or_default();
                    tally.extend((metric == Metric::Steps || position == 0).then(|| cnf.fresh()));
                    cnf.add([-was, is, tally[tally.len() - 1]])?;
                    cnf.add([was, -is, tally[tally.len() - 1]])?;
                }
            }
            cnf.turn(question, axis, &before, &now)?;
        }
        question.goal().flat_map(|span| now.inside(span)).try_for_each(|literal| cnf.add([literal]))?;

        let count = |events: &Vec<i32>| {
            events.iter().try_fold(Vec::new(), |sum, &event| cnf.sum(&sum, &[event], cost))
        };
        let mut sums = tallies.values().map(count).collect::<Result<Vec<_>, _>>()?;
        while sums.len() > 1 {
            let sum = |pair: &[Vec<i32>]| {
                pair.get(1).map_or(Ok(pair[0].clone()), |right| cnf.sum(&pair[0], right, cost))
            };
            sums = sums.chunks(2).map(sum).collect::<Result<_, _>>()?;
        }
        sums.iter()
            .filter_map(|total| total.get(cost as usize - 1))
            .try_for_each(|reached| cnf.add([-reached]))?;
        Ok(cnf)
    }

    /// "Some legal state that is in none of the cubes is a goal, or has a step into one." The start must be in none.
    /// If that is refuted, the cubes' complement is an inductive invariant (Eriksson, Röger and Helmert, "Unsolvability
    /// certificates for classical planning", 2017).
    pub fn breach(question: &Question, cubes: &[Vec<Span>]) -> Result<Self, Unproved> {
        let (mut cnf, start) = (Self::new(), question.puzzle().positions());
        let state = (0..start.len()).map(|piece| cnf.new_position(question, piece)).collect::<Result<_, _>>();
        let state = StateLiterals(state?);
        [Axis::Horizontal, Axis::Vertical]
            .into_iter()
            .try_for_each(|axis| cnf.turn(question, axis, &state, &state))?;

        let is_goal = cnf.fresh();
        question
            .goal()
            .flat_map(|span| state.inside(span))
            .try_for_each(|literal| cnf.add([-is_goal, literal]))?;
        let mut breaches = vec![is_goal];
        for cube in cubes {
            let fits = |&Span(piece, least, most): &Span| {
                piece < start.len() && 0 <= least && least <= most && most <= question.last(piece)
            };
            let is_cube = cube.iter().all(fits) && cube.is_sorted_by(|first, second| first.0 < second.0);
            require(is_cube, "a clause does not have its pieces once each, in order and on the board")?;
            let lacks_start =
                |&Span(piece, least, most): &Span| !(least..=most).contains(&(start[piece] as i32));
            require(cube.iter().any(lacks_start), "a clause does not hold at the start")?;
            cnf.add(cube.iter().flat_map(|&span| state.outside(span)))?;

            for &Span(piece, least, most) in cube {
                for (position, from) in [(least - 1, least - 1), (most, most + 1)] {
                    let Some(obstacles) = question.obstacles(piece, position) else { continue };
                    let enters = cnf.fresh();
                    let spans =
                        cube.iter().map(|&span| if span.0 == piece { Span(piece, from, from) } else { span });
                    spans
                        .flat_map(|span| state.inside(span))
                        .try_for_each(|literal| cnf.add([-enters, literal]))?;
                    obstacles
                        .into_iter()
                        .try_for_each(|span| cnf.add(state.outside(span).into_iter().chain([-enters])))?;
                    breaches.push(enters);
                }
            }
        }
        cnf.add(breaches)?;
        Ok(cnf)
    }

    fn new() -> Self {
        Self { variables: TRUE, clauses: vec![vec![TRUE]] }
    }

    fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    fn add(&mut self, literals: impl IntoIterator<Item = i32>) -> Result<(), Unproved> {
        let clause: Vec<i32> = literals.into_iter().filter(|&literal| literal != -TRUE).collect();
        self.clauses.extend(Some(clause).filter(|clause| !clause.contains(&TRUE)));
        let size = self.clauses.len().max(self.variables as usize);
        require(size <= MOST_ITEMS, format_args!("its formula would have more than {MOST_ITEMS} clauses"))
    }

    /// The order encoding of a piece's position, in new variables.
    fn new_position(&mut self, question: &Question, piece: usize) -> Result<Vec<i32>, Unproved> {
        let at_most: Vec<i32> = (0..question.last(piece)).map(|_| self.fresh()).collect();
        at_most.windows(2).try_for_each(|pair| self.add([-pair[0], pair[1]]))?;
        Ok(at_most)
    }

    /// What holds while only pieces of `axis` slide. None passes or meets a wall, a crossing piece or one in its line.
    fn turn(
        &mut self,
        question: &Question,
        axis: Axis,
        before: &StateLiterals,
        after: &StateLiterals,
    ) -> Result<(), Unproved> {
        let (puzzle, pieces) = (question.puzzle(), question.puzzle().pieces());
        for cell in puzzle.cells() {
            let (sliding, standing): (Vec<_>, Vec<_>) =
                question.covering(cell).partition(|span| pieces[span.0].axis == axis);
            let is_taken = if puzzle.walls().contains(&cell) { TRUE } else { self.fresh() };
            standing
                .into_iter()
                .try_for_each(|span| self.add(before.outside(span).into_iter().chain([is_taken])))?;
            for &Span(piece, least, most) in &sliding {
                self.add([-is_taken, -before.at_most(piece, most), after.at_most(piece, least - 1)])?;
                self.add([-is_taken, -after.at_most(piece, most), before.at_most(piece, least - 1)])?;
            }
            // Pieces are in reading order, so those of a line are in their order along it.
            for pair in sliding.windows(2) {
                self.add([after.at_most(pair[0].0, pair[0].1 - 1), -after.at_most(pair[1].0, pair[1].2)])?;
            }
        }
        Ok(())
    }

    /// A totalizer: adds two unary numbers, up to `most`. Literal `n` is true if its number is above `n` (Bailleux and
    /// Boufkhad, "Efficient CNF encoding of Boolean cardinality constraints", 2003).
    fn sum(&mut self, left: &[i32], right: &[i32], most: u32) -> Result<Vec<i32>, Unproved> {
        let sum: Vec<i32> =
            (0..(left.len() + right.len()).min(most as usize)).map(|_| self.fresh()).collect();
        let at_least = |number: &[i32], value: usize| if value == 0 { TRUE } else { number[value - 1] };
        for first in 0..=left.len() {
            for second in (0..=right.len()).take_while(|second| first + second <= sum.len()) {
                self.add([-at_least(left, first), -at_least(right, second), at_least(&sum, first + second)])?;
            }
        }
        Ok(sum)
    }
}

impl fmt::Display for PlainCnf {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "p cnf {} {}", self.variables, self.clauses.len())?;
        self.clauses.iter().try_for_each(|clause| {
            clause.iter().try_for_each(|literal| write!(out, "{literal} "))?;
            writeln!(out, "0")
        })
    }
}
