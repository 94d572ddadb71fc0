//! An ordered decision diagram as a proof of unsolvability: its set has the start and no goal, and no step leaves it.
//!
//! A variable says that a piece is at or before a position, so a step flips one variable. One that the diagram does not
//! list has its value at the start, and no step may flip it.

use std::collections::HashMap;

use foldhash::HashSet;

use super::{MOST_ITEMS, NumberLine, Poll, Question, Span, Unproved, require};

/// Nodes 0 and 1 are the empty set and the full one.
const EMPTY: u32 = 0;
const FULL: u32 = 1;
const LEAF_LEVEL: u32 = u32::MAX;
const MOST_VISITS: usize = 4 * MOST_ITEMS;

/// A piece, a position, and whether the piece is at or before it.
type Fact = (usize, i32, bool);

/// Each line is a node: its variable, and its earlier nodes for false and for true. The last one is the root.
pub(super) fn check(
    question: &Question,
    variables: &[(usize, usize)],
    lines: impl Iterator<Item = Result<NumberLine, Unproved>>,
    poll: Poll<'_>,
) -> Result<(), Unproved> {
    let start = question.puzzle().positions();
    let exists =
        |&(piece, position): &(usize, usize)| piece < start.len() && position < question.last(piece) as usize;
    let levels: HashMap<_, _> =
        variables.iter().map(|&(piece, position)| (piece, position as i32)).zip(0..).collect();
    require(
        variables.iter().all(exists) && levels.len() == variables.len(),
        "a variable is repeated or off the board",
    )?;
    let mut nodes = vec![(LEAF_LEVEL, [EMPTY; 2]), (LEAF_LEVEL, [FULL; 2])];
    for line in lines {
        let NumberLine { number, values, .. } = line?;
        let [level, low, high] = <[i32; 3]>::try_from(values).unwrap_or([-1; 3]).map(|value| value as u32);
        let is_below = |child: u32| nodes.get(child as usize).is_some_and(|node| node.0 > level);
        let is_node = (level as usize) < variables.len() && is_below(low) && is_below(high);
        require(is_node, format_args!("line {number} is not a node above two earlier ones"))?;
        require(nodes.len() < MOST_ITEMS, format_args!("it has more than {MOST_ITEMS} nodes"))?;
        nodes.push((level, [low, high]));
    }

    let mut node = nodes.len() - 1;
    while let Some(&(piece, position)) = variables.get(nodes[node].0 as usize) {
        node = nodes[node].1[usize::from(start[piece] <= position)] as usize;
    }
    require(node == FULL as usize, "its set lacks the start")?;

    let set = Diagram { nodes, levels, start, poll };
    let outside = |Span(piece, least, most)| vec![(piece, most, false), (piece, least - 1, true)];
    let goal =
        question.goal().flat_map(outside).map(|(piece, position, value)| vec![(piece, position, !value)]);
    require(!set.differs(None, goal)?, "its set has a goal")?;
    for piece in 0..set.start.len() {
        for position in 0..question.last(piece) {
            let Some(obstacles) = question.obstacles(piece, position) else { continue };
            let leaves =
                set.differs(set.levels.get(&(piece, position)).copied(), obstacles.into_iter().map(outside))?;
            require(
                !leaves,
                format_args!("a step of piece {piece} between {position} and the next leaves its set"),
            )?;
        }
    }
    Ok(())
}

struct Diagram<'p> {
    nodes: Vec<(u32, [u32; 2])>,
    levels: HashMap<(usize, i32), u32>,
    start: Vec<usize>,
    poll: Poll<'p>,
}

impl Diagram<'_> {
    /// Whether some assignment that satisfies the clauses is in the set, but is not once the variable at `flipped` has
    /// been flipped. Without that variable: whether any is in the set at all.
    fn differs(
        &self,
        flipped: Option<u32>,
        clauses: impl Iterator<Item = Vec<Fact>>,
    ) -> Result<bool, Unproved> {
        let level_of = |&(piece, position, _): &Fact| self.levels.get(&(piece, position)).copied();
        let is_given =
            |fact: &Fact| level_of(fact).is_none() && (self.start[fact.0] as i32 <= fact.1) == fact.2;
        let open =
            |clause: Vec<Fact>| clause.iter().filter_map(|fact| Some((level_of(fact)?, fact.2))).collect();
        let clauses: Vec<Vec<(u32, bool)>> =
            clauses.filter(|clause| !clause.iter().any(is_given)).map(open).collect();
        if clauses.iter().any(Vec::is_empty) {
            return Ok(false);
        }
        // A bit for each clause. At each level: those that either value satisfies, and those whose last chance it is.
        // There are at most two clauses for each of 64 pieces.
        let mut masks = vec![([0u128; 2], 0u128); self.levels.len()];
        for (bit, clause) in clauses.iter().enumerate() {
            clause.iter().for_each(|&(level, value)| masks[level as usize].0[usize::from(value)] |= 1 << bit);
            clause.iter().max().into_iter().for_each(|&(level, _)| masks[level as usize].1 |= 1 << bit);
        }

        // Level by level: where the assignment has led, where the flipped one has, and the clauses that are met.
        let root = self.nodes.len() as u32 - 1;
        let mut walks = HashSet::from_iter([(root, if flipped.is_some() { root } else { EMPTY }, 0u128)]);
        for (level, &(satisfied, ending)) in (0..).zip(&masks) {
            (self.poll)()?;
            require(walks.len() <= MOST_VISITS, "its diagram is too wide to check")?;
            let child = |node: u32, value: usize| {
                let (own, children) = self.nodes[node as usize];
                if own == level { children[value] } else { node }
            };
            let onward = |(own, other, met): (u32, u32, u128), value: usize| {
                let (own, other) =
                    (child(own, value), child(other, value ^ usize::from(flipped == Some(level))));
                let (met, is_past) = (met | satisfied[value], flipped.is_none_or(|flipped| flipped <= level));
                let may_differ = own != EMPTY && other != FULL && !(is_past && own == other);
                (may_differ && met & ending == ending).then_some((own, other, met))
            };
            walks = walks
                .iter()
                .flat_map(|&walk| [0, 1].into_iter().filter_map(move |value| onward(walk, value)))
                .collect();
        }
        Ok(walks.iter().any(|&(own, other, _)| (own, other) == (FULL, EMPTY)))
    }
}
