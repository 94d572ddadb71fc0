//! What a clause says about the moves near it.
//!
//! There is no end to the ways of taking an answer back, so they are not listed. The harmless words are, in
//! `harmless.txt`, and a clause with any other word is [`Tone::Unknown`].

use super::harmless::{Topic, is_piece, topics};
use super::notation::Notation;
use super::tokens::{Token, words_of};
use super::words::{TARGET_NAMES, is_any, is_number, number};

/// From the most harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Plain,
    /// `Yes, that works`.
    Confirms,
    /// `It cannot be solved in 4`, which is harmless beside a longer answer.
    RulesOut(u64),
    /// `Wait`, `Let me start over`. Only a later confirmation makes up for it, or for a question.
    Pauses,
    Asks,
    Unknown,
    /// `Maybe`, `or`.
    Hedges,
    /// `That is wrong`.
    Denies,
    /// `There is no solution`.
    Unsolvable,
}

const CONFIRMATIONS: &str = "yes works correct valid legal solves solved verified confirmed good fine optimal \
    checks reaches exits escapes free clear done";
const PAUSES: &str = "wait hmm hmmm hm fix fixed revise revised update updated correction corrected actually improved \
    new attempt try trying redo edit simplified proper again instead rather sorry";
/// At the head of a clause, these tell the reader to change the answer.
const EDITS: &str =
    "remove drop swap reorder leave take repeat rewrite add append use play read treat consider put make";
const HEDGES: &str = "maybe perhaps might possibly unsure optional optionally option candidate kidding";
const FAULTS: &str = "wrong incorrect illegal invalid fail fails failed mistake error errors oops ignore \
    disregard skip scratch retract unable impossible";
/// Harmless if they are denied, or in an explanation.
const OBSTACLES: &str = "block blocks blocked blocking stuck trapped pinned boxed wedged obstructs obstructed \
    obstructing prevents preventing";
/// Harmless only if they are denied, as faults and obstacles are.
const CLASHES: &str = "collide collides collision collisions overlap overlaps overlapping conflict conflicts hit hits \
    hitting crash violate violates violated violating wasted unnecessary redundant matter obstacle obstacles \
    obstruction obstructions other more further additional extra twice else interfere problem problems issues \
    occupy share";
/// These may stand between a negation and what it denies.
const LINKS: &str = "longer a an any anything is are be was were it its in car cars vehicle vehicles piece pieces \
    move moves step steps two ever of the these them need needs to has have cause causes causing left remaining really \
    stands standing now";
const EXPLAINS: &str = "first initially originally until before must was were only each three two clear clears \
    clearing cleared free frees freeing removes room because since key";
/// A clause with one of these is about the cost of an answer, which it may doubt.
const COSTS: &str = "fewer shorter less faster quicker better shortest optimal minimal minimum unique shortened \
    efficient";
const CONCESSIONS: &str = "may might could possibly exist exists though although but however whether necessarily \
    impossible sure probably";
pub const STRIKES: &str = "~❌✗✘🚫";
const SYMBOLS: &str = "→←↑↓—–•·…×✓✔✅☑🎉🚗🚙💨🔴🟥🏆🥳🚀💡🧩⭐🙌😄🚘🏁🎯😊🙂😀👍✨∎□■─│┌┐└┘≥";

/// What holds for all the clauses of a sentence.
#[derive(Clone, Copy)]
pub struct Mood {
    /// The tone of a clause with nothing else in it.
    least: Tone,
    may_claim: bool,
    /// `If anything is wrong, let me know`.
    is_offer: bool,
    is_about_cost: bool,
    /// It says why moves are made, so it may speak of what was in the way.
    explains: bool,
}

impl Mood {
    pub fn of(sentence: &[Token<'_>], notation: &Notation<'_>) -> Self {
        let words = words_of(sentence);
        let has = |list: &str| words.iter().any(|word| is_any(word, list));
        let has_pair = |first: &str, second: &str| {
            words.windows(2).any(|pair| is_any(pair[0], first) && is_any(pair[1], second))
        };
        let is_offer = (has("you your you'd") && has("like want need prefer notation count have"))
            || has_pair("me feel anything", "know free else");
        let is_question = sentence.iter().any(|token| token.is_mark("?")) && !is_offer;
        // Harmless words can add up to `I take that over again`. A sentence must affirm, or describe the board.
        let topic = topics(&words, notation).into_iter().flatten().max();
        // `E ends on the wall` may be an objection, unless it is given as a reason.
        let names_piece = has(TARGET_NAMES) || words.iter().any(|word| is_piece(word, notation));
        let is_event = names_piece && !has(EXPLAINS) && !has("need needed order involved able");
        let is_personal = has("i me my i'm") && !names_piece;
        let describes =
            sentence.iter().any(Token::is_move) || (topic == Some(Topic::Board) && !is_personal && !is_event);
        let is_heading = topic == Some(Topic::Answer)
            && sentence
                .last()
                .is_some_and(|last| last.is_mark(":*") || (words.len() < 4 && !last.is_mark(".!")));
        let is_intent = has("i'll let's")
            || (has("needs requires")
                && has("work solving checking verifying validation verification proof"))
            || has_pair("i let", "me will need must should");
        let is_settled = words.iter().all(|word| is_any(word, "ok"))
            || is_offer
            || (!is_intent && (describes || is_heading || topic == Some(Topic::Affirming)));
        let is_conditional = has("if whether unless otherwise would initially")
            || (has("thought") && !has("second"))
            || words.first().is_some_and(|first| is_any(first, "without"));
        let of_statement = if is_settled { Tone::Plain } else { Tone::Pauses };
        Self {
            least: if is_question { Tone::Asks } else { of_statement },
            may_claim: !is_question && !is_conditional,
            is_offer,
            is_about_cost: has(COSTS),
            explains: has(EXPLAINS) || has("so"),
        }
    }
}

/// The worst tone in a clause.
pub fn tone(clause: &[Token<'_>], mood: Mood, notation: &Notation<'_>) -> Tone {
    let mut words = words_of(clause);
    for at in 2..words.len() {
        if is_any(words[at], "way") && is_any(words[at - 2], "in") && is_any(words[at - 1], "the its a's") {
            words[at] = "blocking";
        }
    }
    let has = |list: &str| words.iter().any(|word| is_any(word, list));
    let is_about_cost = has(COSTS) && !has("valid legal correct work works right answer");
    let names_piece = words.iter().any(|word| is_piece(word, notation))
        || words.windows(2).any(|pair| pair[0] == "A" && is_any(pair[1], "no is has can can't cannot"));
    let is_about_piece = names_piece || has("which it they");
    let (confirms, is_firm) = (has(CONFIRMATIONS), !has(HEDGES) && !has("or may could glance find found"));
    let may_claim = mood.may_claim && !has(COSTS) && !has("other only under until");
    // `It only works if`, `B can only go up`.
    let may_restrict = (confirms || has("can")) && !has("need needs moves");
    let is_condition = mood.is_offer && words.first().is_some_and(|first| is_any(first, "if"));
    let bound =
        words.iter().find_map(|word| number(word)).filter(|_| has("solution solved done") && !names_piece);
    let topics = topics(&words, notation);

    let of_word = |(at, &word): (usize, &&str)| {
        let (before, after) = (&words[at.saturating_sub(6)..at], &words[at + 1..words.len().min(at + 7)]);
        let precedes = |list: &str| after.first().is_some_and(|next| is_any(next, list));
        let is_bad = |word: &str| [FAULTS, OBSTACLES, CLASHES].iter().any(|list| is_any(word, list));
        let is_denied = || {
            let mut earlier =
                before.iter().rev().skip_while(|it| is_any(it, LINKS) || is_bad(it) || is_any(it, "or"));
            earlier.next().is_some_and(|it| is_negation(it))
        };
        let is_excused = (is_bad(word) && (is_condition || is_denied()))
            || (mood.explains && is_any(word, OBSTACLES))
            || (mood.is_offer
                && is_any(word, "if would could something different another more other misread"))
            || (mood.is_about_cost
                && (is_any(word, CONCESSIONS) || is_any(word, COSTS) && topics[at].is_none()))
            || (bound.is_some() && is_any(word, "exists"));
        if may_claim && claims_unsolvable(word, &before[before.len().saturating_sub(3)..], after) {
            if is_firm { Tone::Unsolvable } else { Tone::Hedges }
        } else if is_negation(word) {
            let denies_fault = after.iter().find(|it| !is_any(it, LINKS)).is_some_and(|it| is_bad(it));
            let describes_piece =
                names_piece && !confirms && (mood.explains || precedes("need needed have involved"));
            match bound {
                _ if denies_fault || is_about_cost || describes_piece || precedes("hesitate") => Tone::Plain,
                _ if mood.is_about_cost && precedes("proved proven prove") => Tone::Plain,
                _ if precedes("sure certain") => Tone::Hedges,
                Some((cost, _)) => Tone::RulesOut(cost),
                None if is_about_piece && !confirms => Tone::Unknown,
                None => Tone::Denies,
            }
        } else if is_excused {
            Tone::Plain
        } else if is_any(word, FAULTS)
            || (is_any(word, "give giving") && precedes("up"))
            || (topics[at] == Some(Topic::Affirming) && precedes("0 false"))
        {
            Tone::Denies
        } else if is_any(word, HEDGES)
            || (at == 0 && is_any(word, "or either"))
            || (words.len() == 2 && is_any(word, "solution answer") && precedes("2 3 b c"))
        {
            Tone::Hedges
        } else if (at == 0 && is_any(word, EDITS) && !precedes("sure care"))
            || (may_restrict && is_any(word, "only") && !before.iter().any(|it| is_any(it, "the")))
        {
            Tone::Unknown
        } else if is_any(word, CONFIRMATIONS) && mood.least == Tone::Plain && !mood.is_offer {
            Tone::Confirms
        } else if topics[at].is_some() {
            Tone::Plain
        } else if is_any(word, PAUSES) {
            Tone::Pauses
        } else {
            Tone::Unknown
        }
    };
    let of_mark = |token: &Token<'_>| match *token {
        Token::Mark(mark) if STRIKES.contains(mark) => Tone::Denies,
        Token::Mark('✓' | '✔' | '✅') => Tone::Confirms,
        Token::Mark(mark) if !mark.is_ascii() && !SYMBOLS.contains(mark) => Tone::Unknown,
        _ => mood.least,
    };
    words.iter().enumerate().map(of_word).chain(clause.iter().map(of_mark)).max().unwrap_or(Tone::Plain)
}

fn is_negation(word: &str) -> bool {
    is_any(word, "no not never cannot nothing none without") || word.ends_with("n't")
}

fn claims_unsolvable(word: &str, before: &[&str], after: &[&str]) -> bool {
    let follows = |list: &str| before.iter().any(|word| is_any(word, list));
    let is_negated = before.iter().any(|word| is_negation(word));
    let near = &after[..after.len().min(4)];
    let aims_at_goal =
        || near.iter().any(|word| is_any(word, "solve solves win free frees red exit escape out"));
    let is_claim = match word.to_ascii_lowercase().as_str() {
        "unsolvable" | "insoluble" | "unsolveable" | "no_solution" | "nosolution" => !is_negated,
        "impossible" => {
            !is_negated && (before.len() + after.len() == 0 || follows("puzzle it's it") || aims_at_goal())
        }
        "way" | "sequence" => follows("no") && aims_at_goal(),
        "reach" | "exit" | "escape" => before.last().is_some_and(|word| is_any(word, "never")),
        "solvable" => is_negated || after.first() == Some(&"false"),
        "solution" | "solutions" => follows("no") || (is_negated && follows("have exist")),
        "solved" => is_negated && follows("be"),
        _ => false,
    };
    // `Impossible in 4 moves` is no claim.
    is_claim
        && !near.iter().any(|word| is_number(word) || is_any(word, "without"))
        && !before.last().is_some_and(|word| word.ends_with("-move"))
}
