//! The frames, in one SAT solver, and the questions that are put to them.
//!
//! A step flips one variable, so it can enter a cube only through one of the cube's literals. Induction is therefore one
//! small query for each literal, with assumptions alone and no second copy of the state.

use rustsat::types::Lit;

use crate::engine::logic::order_encoding::{OrderEncoding, is_true_in, literal_of, variable_of};
use crate::engine::logic::sat::{Clauses, FALSE, Sat, SatAnswer, TRUE};
use crate::engine::search::{Control, Stop};
use crate::puzzle::MAX_PIECES;

/// The states in which all these literals hold. It has at most one upper and one lower bound for each piece.
pub(crate) type Cube = Vec<Lit>;

/// The solver is made anew when it holds this many times the clauses that are still in use.
const MOST_WASTE: usize = 3;
/// What a call to the solver costs beside its propagations, in units of effort.
const QUERY_EFFORT: u64 = 20;

const ACTIVITY_DECAY: f64 = 0.99;

pub(super) enum Induction {
    /// No step from the frame before enters this cube, which includes the one asked about and lacks the start.
    Holds(Cube),
    /// The solver's model is a state of the frame before, whose step makes this literal true and so enters the cube.
    Enters(Lit),
}

pub(super) struct Frames<'a> {
    pub(super) encoding: OrderEncoding<'a>,
    control: &'a Control<'a>,
    start: Vec<bool>,
    /// For each frame, the cubes that it excludes and the next does not. Frame 0 is the start alone.
    lemmas: Vec<Vec<Cube>>,
    sat: Sat<'a>,
    /// The lemmas that the solver holds, with those that have since been moved on or subsumed.
    added: usize,
    earlier_effort: u64,
    pub(super) queries: u64,
    /// How much each piece has lately been in lemmas.
    activity: Vec<f64>,
}

impl<'a> Frames<'a> {
    pub(super) fn new(encoding: OrderEncoding<'a>, control: &'a Control<'a>) -> Result<Self, Stop> {
        let (start, sat) = (encoding.start(), Sat::new(control, 0)?);
        let mut frames = Self {
            encoding,
            control,
            start,
            lemmas: vec![Vec::new()],
            sat,
            added: 0,
            earlier_effort: 0,
            queries: 0,
            activity: vec![0.0; MAX_PIECES],
        };
        frames.load()?;
        Ok(frames)
    }

    /// The encoding's variables are followed by one for each guard, and then by one that switches on each frame.
    fn guard(&self, variable: usize) -> Lit {
        literal_of(self.start.len() + variable)
    }

    fn switch(&self, frame: usize) -> Lit {
        literal_of(2 * self.start.len() + frame)
    }

    fn load(&mut self) -> Result<(), Stop> {
        self.earlier_effort += self.sat.effort();
        (self.sat, self.added) = (Sat::new(self.control, 0)?, 0);
        (0..self.start.len()).for_each(|_| _ = self.sat.fresh());
        (0..self.start.len() + self.lemmas.len()).for_each(|_| _ = self.sat.fresh_switch());
        self.encoding.legality().iter().try_for_each(|clause| self.sat.add(clause))?;
        for (index, variable) in self.encoding.variables.iter().enumerate() {
            let (guard, literal) = (self.guard(index), literal_of(index));
            variable.guard.iter().try_for_each(|&[first, second]| self.sat.add(&[!guard, first, second]))?;
            self.sat.add(&[!self.switch(0), if self.start[index] { literal } else { !literal }])?;
        }
        for frame in 1..self.lemmas.len() {
            self.sat.add(&[!self.switch(frame - 1), self.switch(frame)])?;
            std::mem::take(&mut self.lemmas[frame])
                .into_iter()
                .try_for_each(|lemma| self.exclude(lemma, frame))?;
        }
        Ok(())
    }

    fn exclude(&mut self, lemma: Cube, frame: usize) -> Result<(), Stop> {
        let clause: Vec<Lit> = lemma.iter().chain([&self.switch(frame)]).map(|&literal| !literal).collect();
        self.lemmas[frame].push(lemma);
        self.added += 1;
        self.sat.add(&clause)
    }

    pub(super) fn effort(&self) -> u64 {
        self.earlier_effort + self.sat.effort() + QUERY_EFFORT * self.queries
    }

    pub(super) fn last(&self) -> usize {
        self.lemmas.len() - 1
    }

    /// The cubes that a frame excludes.
    pub(super) fn from(&self, frame: usize) -> impl Iterator<Item = &Cube> {
        self.lemmas[frame..].iter().flatten()
    }

    pub(super) fn extend(&mut self) -> Result<(), Stop> {
        self.lemmas.push(Vec::new());
        let switch = self.sat.fresh_switch();
        self.sat.add(&[!self.switch(self.last() - 1), switch])
    }

    pub(super) fn has_start(&self, cube: &[Lit]) -> bool {
        cube.iter().all(|&literal| is_true_in(&self.start, literal))
    }

    /// The assumptions that cannot hold together in the frame, or `None` if they can.
    fn core(&mut self, frame: usize, literals: impl Iterator<Item = Lit>) -> Result<Option<Vec<Lit>>, Stop> {
        self.queries += 1;
        self.control.spend(1);
        let assumptions: Vec<Lit> = [self.switch(frame)]
            .into_iter()
            .chain((frame > 0).then(|| !self.switch(frame - 1)))
            .chain(literals)
            .collect();
        Ok(match self.sat.solve(&assumptions, u64::MAX)? {
            SatAnswer::Core(core) => Some(core),
            SatAnswer::Model | SatAnswer::Unknown => None,
        })
    }

    pub(super) fn meets(&mut self, cube: &[Lit], frame: usize) -> Result<bool, Stop> {
        Ok(self.core(frame, cube.iter().copied())?.is_none())
    }

    /// Starts from one literal that the start lacks, and takes in those others that keep a step from making it true.
    pub(super) fn induct(&mut self, cube: &[Lit], frame: usize) -> Result<Induction, Stop> {
        let mut needed: Cube =
            cube.iter().copied().filter(|&literal| !is_true_in(&self.start, literal)).take(1).collect();
        let mut done = 0;
        while let Some(&entry) = needed.get(done) {
            let rest = cube.iter().copied().filter(|literal| !needed.contains(literal));
            let others: Vec<Lit> =
                needed.iter().copied().filter(|&literal| literal != entry).chain(rest).collect();
            let step = [self.guard(variable_of(entry)), !entry];
            let Some(core) = self.core(frame - 1, step.into_iter().chain(others))? else {
                return Ok(Induction::Enters(entry));
            };
            needed.extend(Vec::from_iter(
                cube.iter().filter(|literal| core.contains(literal) && !needed.contains(literal)),
            ));
            done += 1;
        }
        Ok(Induction::Holds(needed))
    }

    /// Whether one literal implies another, as bounds on one piece.
    fn implies(&self, first: Lit, second: Lit) -> bool {
        let [one, other] = [first, second].map(|literal| &self.encoding.variables[variable_of(literal)]);
        let is_tighter =
            if first.is_pos() { one.position <= other.position } else { one.position >= other.position };
        one.piece == other.piece && first.is_pos() == second.is_pos() && is_tighter
    }

    /// After [`Induction::Enters`]: all the states that take the same step, for the same reasons as the model.
    pub(super) fn predecessors(&self, cube: &[Lit], entry: Lit) -> Cube {
        let mut literals: Cube =
            cube.iter().map(|&literal| if literal == entry { !entry } else { literal }).collect();
        for &[first, second] in &self.encoding.variables[variable_of(entry)].guard {
            literals.push(if first != FALSE && self.sat.holds(first) { first } else { second });
        }
        let mut tight = Cube::new();
        for literal in literals {
            if !tight.iter().any(|&other| self.implies(other, literal)) {
                tight.retain(|&other| !self.implies(literal, other));
                tight.push(literal);
            }
        }
        tight
    }

    /// The bounds on the most active pieces first, so that cores keep those.
    pub(super) fn sort(&self, cube: &mut Cube) {
        let activity = |literal: &Lit| self.activity[self.encoding.variables[variable_of(*literal)].piece];
        cube.sort_by(|one, other| activity(other).total_cmp(&activity(one)));
    }

    fn attempt(&mut self, cube: &[Lit], frame: usize) -> Result<Option<Cube>, Stop> {
        if self.has_start(cube) {
            return Ok(None);
        }
        Ok(match self.induct(cube, frame)? {
            Induction::Holds(lemma) => Some(lemma),
            Induction::Enters(_) => None,
        })
    }

    /// Drops each bound that the lemma can do without, and loosens the others as far as they go.
    fn generalise(&mut self, mut lemma: Cube, frame: usize) -> Result<Cube, Stop> {
        self.sort(&mut lemma);
        for literal in lemma.clone().into_iter().rev() {
            let rest: Cube = lemma.iter().copied().filter(|&other| other != literal).collect();
            if rest.len() < lemma.len() {
                lemma = self.attempt(&rest, frame)?.unwrap_or(lemma);
            }
        }
        for mut literal in lemma.clone() {
            while lemma.contains(&literal) {
                let variable = &self.encoding.variables[variable_of(literal)];
                let looser = match literal.is_pos() {
                    true => self.encoding.at_most(variable.piece, variable.position + 1),
                    false => !self.encoding.at_most(variable.piece, variable.position - 1),
                };
                let wider: Cube =
                    lemma.iter().map(|&other| if other == literal { looser } else { other }).collect();
                let Some(wider) = (if looser == TRUE { None } else { self.attempt(&wider, frame)? }) else {
                    break;
                };
                (lemma, literal) = (wider, looser);
            }
        }
        Ok(lemma)
    }

    /// Widens a cube that [holds](Induction::Holds), and excludes it up to the last frame that can. It gives that frame.
    pub(super) fn learn(&mut self, lemma: Cube, mut frame: usize) -> Result<usize, Stop> {
        let mut lemma = self.generalise(lemma, frame)?;
        self.activity.iter_mut().for_each(|activity| *activity *= ACTIVITY_DECAY);
        lemma
            .iter()
            .for_each(|&literal| self.activity[self.encoding.variables[variable_of(literal)].piece] += 1.0);
        while frame < self.last()
            && let Some(later) = self.attempt(&lemma, frame + 1)?
        {
            (lemma, frame) = (later, frame + 1);
        }
        self.supersede(lemma, frame)?;
        if self.added > MOST_WASTE * self.from(0).count() + self.start.len() {
            self.load()?;
        }
        Ok(frame)
    }

    /// Excludes a cube, in place of those that lie within it.
    fn supersede(&mut self, lemma: Cube, frame: usize) -> Result<(), Stop> {
        let mut lemmas = std::mem::take(&mut self.lemmas);
        let is_within =
            |cube: &Cube| lemma.iter().all(|&bound| cube.iter().any(|&own| self.implies(own, bound)));
        lemmas[..=frame].iter_mut().for_each(|cubes| cubes.retain(|cube| !is_within(cube)));
        self.lemmas = lemmas;
        self.exclude(lemma, frame)
    }

    /// Moves on each clause of a frame that the next has too. If that is all of them, the two are an invariant.
    pub(super) fn push_on(&mut self, frame: usize) -> Result<bool, Stop> {
        for lemma in self.lemmas[frame].clone() {
            if self.lemmas[frame].contains(&lemma)
                && let Some(later) = self.attempt(&lemma, frame + 1)?
            {
                self.supersede(later, frame + 1)?;
            }
        }
        Ok(self.lemmas[frame].is_empty())
    }
}
