//! The English words by which a text restates, corrects or takes back its moves.

use std::cell::LazyCell;

/// What some words say about the moves around them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// `In summary`, `Corrected`: the next list stands in place of the last.
    Restate,
    /// `Verification`, `Alternatively`: the next lists are talk about the last.
    Aside,
    /// `Option 2`: the next list is only one of several.
    Offer,
    /// `Wait`, `I am not sure`.
    Doubt,
    /// `That is illegal`, `I give up`.
    Denial,
    /// `This does not work:`, of the next list.
    Disown,
    /// `Yes, that works`.
    Confirm,
    /// `There is no solution`.
    Unsolvable,
}

const RESTATE: &str = "summary summarize summarise summarizing recap altogether overall corrected correction \
    revised revise updated fixed instead actually rather try attempt redo restart notation compactly \
    shorthand concisely mean improved";
const RESTATE_PAIRS: [[&str; 2]; 8] = [
    ["in", "short"],
    ["full", "sequence"],
    ["complete", "sequence"],
    ["final", "sequence"],
    ["correct", "sequence"],
    ["final", "moves"],
    ["should", "be"],
    ["is", "blocked"],
];
const ASIDE: &str = "verify verifying verification check checking double-check confirm explanation explained why \
    note alternatively alternative another walkthrough breakdown simulate simulating simulation trace validation \
    reasoning rationale example";
const DOUBT: &str = "wait hmm hmmm hm oops doubt unsure reconsider rethink";
const DENIAL: &str = "wrong incorrect illegal invalid fail fails failed mistake error nope disregard ignore \
    scratch retract kidding unable stuck unfortunately sadly";
const CONFIRM: &str =
    "yes works work correct valid legal solves solved solve verified confirmed checks good fine";
/// A sentence with one of these asserts nothing about the answer.
const CONDITIONS: &str = "if whether unless otherwise would initially thought";
/// Nor does a clause with one of these.
const QUALIFIERS: &str = "fewer shorter less faster better other only unique under until";
const HEDGES: &str = "or maybe perhaps might may possibly either could glance";

/// Whether `word` is in a list of lower-case words that spaces part. Its own case does not matter.
pub fn is_any(word: &str, list: &str) -> bool {
    const LONGEST: usize = 16;
    let mut small = [0; LONGEST];
    let Some(small) = small.get_mut(..word.len()).filter(|small| !small.is_empty()) else { return false };
    small.copy_from_slice(word.as_bytes());
    small.make_ascii_lowercase();
    let (small, list) = (&*small, list.as_bytes());
    let is_edge = |at: usize| list.get(at).is_none_or(|&byte| byte == b' ');
    memchr::memmem::find_iter(list, small).any(|at| is_edge(at.wrapping_sub(1)) && is_edge(at + small.len()))
}

fn is_negation(word: &str) -> bool {
    is_any(word, "no not never cannot nothing none without") || word.ends_with("n't")
}

/// Whether a sentence with these words may assert something.
pub fn is_factual(sentence: &[&str]) -> bool {
    !sentence.iter().any(|word| is_any(word, CONDITIONS))
        && !sentence.first().is_some_and(|word| is_any(word, "without"))
}

/// The cues in a clause, in order. Without `is_factual`, only those that assert nothing.
pub fn cues(words: &[&str], is_factual: bool, leads_in: bool) -> Vec<Cue> {
    let has = |list: &str| words.iter().any(|word| is_any(word, list));
    let (is_firm, looks_back) = (
        LazyCell::new(|| !has(HEDGES) && !has("find found")),
        LazyCell::new(|| has("wait oops that was sorry")),
    );
    let (is_factual, mut cues) = (is_factual && !has(QUALIFIERS), Vec::new());
    for (at, &word) in words.iter().enumerate() {
        let (before, after) = (&words[at.saturating_sub(3)..at], &words[at + 1..]);
        let follows = |list: &str| before.iter().any(|word| is_any(word, list));
        let precedes = |list: &str| after.first().is_some_and(|next| is_any(next, list));
        let is_negated = before.iter().any(|word| is_negation(word));
        let aims_at_goal =
            || after.iter().take(4).any(|word| is_any(word, "solve solves win red exit escape out"));
        let is_claim = match word.to_ascii_lowercase().as_str() {
            "unsolvable" | "insoluble" | "unsolveable" | "no_solution" | "nosolution" => !is_negated,
            "impossible" => !is_negated && (words.len() == 1 || follows("puzzle it's it") || aims_at_goal()),
            "way" | "sequence" => follows("no") && aims_at_goal(),
            "reach" | "exit" | "escape" => before.last().is_some_and(|word| is_any(word, "never")),
            "solvable" => is_negated || precedes("false"),
            "solution" | "solutions" => follows("no") || (is_negated && follows("have exist")),
            "solved" => is_negated && follows("be"),
            _ => false,
        };
        let cue = if is_claim {
            // `Impossible in 4 moves` is no claim, and `I found no solution` is giving up.
            let is_bounded = after
                .iter()
                .take(4)
                .any(|word| word.starts_with(char::is_numeric) || is_any(word, "without"));
            (is_factual && !is_bounded).then_some(if *is_firm { Cue::Unsolvable } else { Cue::Doubt })
        } else if (is_any(word, DOUBT) && !follows("please to"))
            || (is_negated && is_any(word, "sure certain know"))
            || (is_any(word, "hold hang second") && precedes("on thought thoughts"))
        {
            Some(Cue::Doubt)
        } else if is_any(word, "give giving") && precedes("up")
            || is_any(word, "start starting") && precedes("over")
            || is_any(word, "try") && precedes("again")
            || is_any(word, "never") && precedes("mind")
            || is_any(word, "no") && words.len() == 1
            || is_negated && is_any(word, "find found answer solution right possible allowed done free")
        {
            is_factual.then_some(Cue::Denial)
        } else if is_any(word, DENIAL) {
            (is_factual && !is_negated).then_some(Cue::Denial)
        } else if RESTATE_PAIRS.iter().any(|pair| word.eq_ignore_ascii_case(pair[0]) && precedes(pair[1])) {
            Some(Cue::Restate)
        } else if is_any(word, CONFIRM) {
            let is_open = follows("to check verify sure");
            (is_factual && !is_open).then_some(if is_negated { Cue::Denial } else { Cue::Confirm })
        } else if is_any(word, "option candidate possibility") {
            Some(Cue::Offer)
        } else if is_any(word, RESTATE) {
            Some(Cue::Restate)
        } else {
            is_any(word, ASIDE).then_some(Cue::Aside)
        };
        let is_of_next = cue == Some(Cue::Denial)
            && leads_in
            && !*looks_back
            && after.len() < 4
            && after.iter().all(|word| is_any(word, "attempt solution answer sequence moves one example"));
        cues.extend(if is_of_next { Some(Cue::Disown) } else { cue });
        if is_of_next {
            break;
        }
    }
    cues
}
