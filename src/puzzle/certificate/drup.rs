//! Checks a refutation whose every clause follows by unit propagation (Goldberg and Novikov, "Verification of proofs of
//! unsatisfiability for CNF formulas", 2003). Such a proof is a DRAT proof too.

use std::collections::HashMap;
use std::hash::BuildHasher;

use super::{MOST_ITEMS, NumberLine, PlainCnf, Unproved, require};

pub(super) fn check(
    formula: PlainCnf,
    lines: impl Iterator<Item = Result<NumberLine, Unproved>>,
) -> Result<(), Unproved> {
    let literals = 2 * formula.variables as usize + 2;
    let mut known = Propagator {
        is_true: vec![false; literals],
        watchers: vec![Vec::new(); literals],
        ..Propagator::default()
    };
    formula.clauses.into_iter().for_each(|clause| known.add(encoded(&clause)));
    let (most_clauses, mut by_hash) = (known.clauses.len() + MOST_ITEMS, HashMap::new());
    for line in lines {
        let NumberLine { number, is_deletion, mut values } = line?;
        let exists = |literal: &i32| (1..=formula.variables as u32).contains(&literal.unsigned_abs());
        require(
            values.pop() == Some(0) && values.iter().all(exists),
            format_args!("line {number} is not a clause"),
        )?;
        require(known.clauses.len() < most_clauses, format_args!("it has more than {MOST_ITEMS} clauses"))?;
        let clause = encoded(&values);
        let hash = by_hash.hasher().hash_one(&clause);
        if is_deletion {
            // Forgetting any clause is sound, so a hash will do to find it.
            by_hash.remove(&hash).into_iter().for_each(|index: usize| known.clauses[index] = Vec::new());
        } else {
            require(known.implies(&clause), format_args!("the clause in line {number} does not follow"))?;
            by_hash.insert(hash, known.clauses.len());
            known.add(clause);
        }
    }
    require(known.is_refuted, "its clauses end in no contradiction")
}

/// Twice the variable, plus 1 if it is negated. So `literal ^ 1` is the opposite literal.
fn encoded(clause: &[i32]) -> Vec<u32> {
    let mut codes: Vec<u32> =
        clause.iter().map(|&literal| 2 * literal.unsigned_abs() + u32::from(literal < 0)).collect();
    codes.sort_unstable();
    codes.dedup();
    codes
}

#[derive(Default)]
struct Propagator {
    /// The first two literals of each are watched. A deleted clause is empty.
    clauses: Vec<Vec<u32>>,
    /// For each literal, the clauses that watch it. With each is another of its literals, which may satisfy it.
    watchers: Vec<Vec<(u32, u32)>>,
    is_true: Vec<bool>,
    /// The true literals, in the order in which they became so.
    trail: Vec<u32>,
    is_refuted: bool,
}

impl Propagator {
    fn holds(&self, literal: u32) -> bool {
        self.is_true[literal as usize]
    }

    fn add(&mut self, mut clause: Vec<u32>) {
        let index = self.clauses.len() as u32;
        clause.retain(|&literal| !self.holds(literal ^ 1));
        match clause[..] {
            [] => self.is_refuted = true,
            [unit] => self.is_refuted |= !self.assume([unit]),
            [first, second, ..] => {
                self.watchers[first as usize].push((index, second));
                self.watchers[second as usize].push((index, first));
            }
        }
        self.clauses.push(clause);
    }

    fn implies(&mut self, clause: &[u32]) -> bool {
        let settled = self.trail.len();
        let follows = self.is_refuted || !self.assume(clause.iter().map(|literal| literal ^ 1));
        self.trail.drain(settled..).for_each(|literal| self.is_true[literal as usize] = false);
        follows
    }

    /// Makes the literals true, and all that they force. It is false if that ends in a conflict.
    fn assume(&mut self, literals: impl IntoIterator<Item = u32>) -> bool {
        let mut next = self.trail.len();
        let mut is_consistent = literals.into_iter().all(|literal| self.set(literal));
        while is_consistent && next < self.trail.len() {
            let falsified = self.trail[next] ^ 1;
            let mut watchers = std::mem::take(&mut self.watchers[falsified as usize]);
            watchers.retain(|&(index, other)| {
                !is_consistent || self.holds(other) || self.revisit(index, falsified, &mut is_consistent)
            });
            self.watchers[falsified as usize] = watchers;
            next += 1;
        }
        is_consistent
    }

    /// Whether the clause goes on watching the literal that has become false.
    fn revisit(&mut self, index: u32, falsified: u32, is_consistent: &mut bool) -> bool {
        let clause = &mut self.clauses[index as usize];
        let Some(&first) = clause.first() else { return false };
        clause.swap(1, usize::from(first != falsified));
        let other = clause[0];
        if let Some(open) = (2..clause.len()).find(|&at| !self.is_true[clause[at] as usize ^ 1]) {
            clause.swap(1, open);
            self.watchers[clause[1] as usize].push((index, other));
            return false;
        }
        *is_consistent = self.set(other);
        true
    }

    fn set(&mut self, literal: u32) -> bool {
        if !self.holds(literal) && !self.holds(literal ^ 1) {
            self.is_true[literal as usize] = true;
            self.trail.push(literal);
        }
        self.holds(literal)
    }
}
