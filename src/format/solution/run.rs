//! A run of moves in a sentence, and what the words around it make of it.
//!
//! A run is *stated*, and enters a list, unless its sentence only mentions it: `B+2 is blocked`, `so that B+2 fits`.

use super::list::{Cue, Form};
use super::tokens::{Token, words_of};
use super::words::{is_any, is_filler, is_number, is_sequencer, is_side};
use super::written::{Distance, WrittenMove};

/// A move after one of these, in the same clause, is only mentioned.
const MENTIONS: &str = "if unless after before because since until once when whether not cannot can't never don't \
    without suppose goal aim lets allow allows allowing enable enables enabling even could would might than of for \
    blocks prevents requires means";
/// So is a move before one of these.
pub const PREDICATES: &str = "is isn't was wasn't would fails failed needs requires cannot can't doesn't does won't \
    hits collides becomes means";
/// After a move, these start a remark on it.
pub const REMARKS: &str = "so to because since as which this that for allowing letting enabling freeing clearing \
    making opening leaving creating";
const RESTATES: &str = "summary summarize summarise summarizing recap altogether overall corrected correction \
    revised revise updated fixed instead actually rather try attempt redo restart notation compactly shorthand \
    concisely mean improved wait hmm";
const ASIDES: &str = "verify verifying verification check checking double-check confirm explanation explained why \
    note alternatively alternative another walkthrough breakdown simulate simulating simulation trace validation \
    reasoning rationale example";

/// From this many moves on, a run is a list in itself, and not the subject of a sentence.
pub const MOVES_IN_A_ROW: usize = 3;

pub struct Run<'s, 't> {
    /// The tokens since the last run, and those of their words that say more than `then` or `move` do.
    pub gap: &'s [Token<'t>],
    pub content_words: Vec<&'t str>,
    pub tokens: &'s [Token<'t>],
    /// Of moves, broken ones too. At the end of a sentence there is only a gap, and this is 0.
    pub count: usize,
    pub rest: &'s [Token<'t>],
    pub is_first: bool,
    /// The sentence has a number or a bullet.
    pub is_item: bool,
    /// The last move and the form of the sentence's last stated run.
    pub previous: Option<(Option<&'s WrittenMove>, Form)>,
}

impl<'s, 't> Run<'s, 't> {
    pub fn first_of(sentence: &'s [Token<'t>], is_strict: bool) -> Self {
        let (gap, tokens, rest) = next_run(sentence, is_strict);
        let content_words =
            gap.iter().filter(|token| token.is_content_word()).filter_map(Token::word).collect();
        let count = tokens.iter().filter(|token| token.is_move()).count();
        let is_item = sentence
            .first()
            .is_some_and(|first| matches!(first, Token::Numbering(_)) || first.is_mark("-*•|+"));
        Self { gap, content_words, tokens, count, rest, is_first: true, is_item, previous: None }
    }

    pub fn next(&self, is_stated: bool, is_strict: bool) -> Self {
        let previous = if is_stated { Some((self.moves().next_back(), self.form())) } else { self.previous };
        Self { is_first: false, is_item: self.is_item, previous, ..Self::first_of(self.rest, is_strict) }
    }

    pub fn moves(&self) -> impl DoubleEndedIterator<Item = &'s WrittenMove> + use<'s, 't> {
        self.tokens.iter().filter_map(|token| if let Token::Move(slide) = token { Some(slide) } else { None })
    }

    /// Whether the gap ends in a colon.
    pub fn is_introduced(&self) -> bool {
        self.gap.iter().rev().find(|token| !token.is_mark("*_`\"[")).is_some_and(|last| last.is_mark(":"))
    }

    /// Whether it goes on from the moves before it.
    pub fn continues(&self) -> bool {
        let opening = || self.gap.iter().filter_map(Token::word);
        self.previous.is_some()
            || opening().take(4).any(is_sequencer)
            || opening().take(2).eq(["After", "that"])
            || (self.count > 0 && matches!(self.content_words[..], [word] if is_any(word, "or")))
    }

    /// What the gap says of the next list. A remark on a move does not end its list, and so says nothing.
    pub fn cue(&self) -> Option<Cue> {
        let words = words_of(self.gap);
        let of_word = |(at, word): (usize, &&str)| {
            let is_whole = is_any(word, "full complete final correct")
                && words.get(at + 1).is_some_and(|next| is_any(next, "sequence moves"));
            let restates = is_whole || is_any(word, RESTATES);
            restates.then_some(Cue::Restate).or(is_any(word, ASIDES).then_some(Cue::Aside))
        };
        words.iter().enumerate().rev().find_map(of_word).filter(|_| self.previous.is_none() || self.count > 1)
    }

    pub fn is_stated(&self, is_question: bool) -> bool {
        let clause = self
            .gap
            .rsplit(|token| token.is_mark(",;:") || token.is_word("then so but"))
            .next()
            .unwrap_or_default();
        let (is_row, is_head) =
            (self.count >= MOVES_IN_A_ROW, self.is_item && self.is_first && self.content_words.is_empty());
        let lone = self.moves().next().filter(|_| self.count == 1);

        let clause = if words_of(clause).starts_with(&["After", "that"]) { &clause[2..] } else { clause };
        let is_object =
            clause.iter().any(|token| token.is_word(MENTIONS) && !(is_row && token.is_word("of for")));
        let is_subject = !is_row
            && !is_head
            && (is_question || self.rest.first().is_some_and(|it| it.is_word(PREDICATES)));
        let is_aim = lone
            .is_some_and(|slide| slide.is_tentative || !matches!(slide.distance, Distance::Cells(_)))
            && clause.iter().any(|token| token.is_content_word() && !token.is_word("i"));
        let is_forecast = lone.is_some_and(|slide| slide.is_tentative) && !is_head && !self.continues();
        let is_in_remark =
            !is_row && self.previous.is_some_and(|it| it.1 > Form::Prose) && is_remark(self.gap);
        !(is_object || is_subject || is_aim || is_forecast || is_in_remark)
    }

    pub fn form(&self) -> Form {
        let is_bare = self.moves().all(|slide| !slide.has_verb);
        let is_subject =
            self.rest.first().and_then(Token::word).is_some_and(|it| !is_any(it, REMARKS) && !is_filler(it));
        match self.previous {
            Some((_, form)) => form,
            None if is_bare && self.count >= MOVES_IN_A_ROW => Form::Listed,
            None if !self.content_words.is_empty() && !self.is_introduced() => Form::Prose,
            None if (is_bare && is_subject) || self.moves().any(|slide| slide.is_tentative) => Form::Prose,
            None if self.is_item || self.is_introduced() || (is_bare && words_of(self.gap).is_empty()) => {
                Form::Listed
            }
            None => Form::Command,
        }
    }
}

/// The gap before the next run of moves, that run, and the rest. Only marks and words such as `then` separate the moves
/// of a run. Alone in a sentence, `a r` or `I 2` is just English.
fn next_run<'s, 't>(
    tokens: &'s [Token<'t>],
    is_strict: bool,
) -> (&'s [Token<'t>], &'s [Token<'t>], &'s [Token<'t>]) {
    let mut from = 0;
    while let Some(start) = tokens[from..].iter().position(Token::is_move).map(|at| from + at) {
        let is_in_run = |token: &&Token<'_>| !token.is_content_word() && !token.is_mark(":|—");
        let length = tokens[start..].iter().take_while(is_in_run).count();
        let end = start + tokens[start..start + length].iter().rposition(Token::is_move).unwrap_or(0) + 1;
        let run = &tokens[start..end];
        let before = tokens[from..start].rsplit(|token| token.is_mark(":")).next().unwrap_or_default();
        let is_in_sentence =
            before.iter().any(|token| token.is_content_word() && !token.word().is_some_and(is_number))
                || tokens[end..].first().is_some_and(Token::is_content_word);
        let is_certain =
            |token: &Token<'_>| token.is_move() && !matches!(token, Token::Move(it) if !it.is_certain);
        let is_sequence = run.iter().filter(|token| token.is_move()).count() > 1 && !is_strict;
        if !is_in_sentence
            || is_sequence
            || run.iter().any(is_certain)
            || (is_strict && from == 0 && before.iter().all(|it| !it.is_content_word()) && is_worded(run))
        {
            return (&tokens[..start], run, &tokens[end..]);
        }
        from = end;
    }
    (tokens, &[], &[])
}

/// `B up`, which at the head of a line in a list of moves is one too.
fn is_worded(run: &[Token<'_>]) -> bool {
    matches!(&run[0], Token::Move(slide) if !slide.is_signed() && slide.text.split(' ').any(is_side) && !slide.text.starts_with(['a', 'I']))
}

/// Whether the gap after a move opens a remark, and does not return to the sequence.
fn is_remark(gap: &[Token<'_>]) -> bool {
    let opens = |token: &Token<'_>| token.is_mark(":|-—") || token.is_word(REMARKS);
    let returns = |token: &Token<'_>| token.is_mark(",;") || token.is_word("then and next finally");
    let last = gap.iter().rposition(opens).map(|at| &gap[at..]);
    last.is_some_and(|remark| !remark.iter().any(returns) && gap.iter().any(Token::is_content_word))
}
