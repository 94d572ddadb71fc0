//! Gathers the moves of a text into lists, and notes the cues between them.
//!
//! A move is *stated*, and enters a list, unless its sentence only mentions it: `B+2 is blocked`, `so that B+2 fits`.

use super::cues::{Cue, cues, is_any, is_factual};
use super::notation::{
    COMMANDS, Distance, Heading, Notation, PieceName, WrittenMove, is_filler, is_number, is_sequencer,
    is_side, is_unit,
};
use super::table::MoveTable;
use super::tokens::{Token, tokens};
use crate::format::error::InputError;
use crate::format::text::{Line, quoted};

const MOST_MOVES: usize = 1_000_000;
/// A move after one of these, in the same clause, is only mentioned.
const MENTIONS: &str = "if unless after before because since until once when whether not cannot can't never don't \
    without suppose goal aim lets allow allows allowing enable enables enabling even could would might than of for \
    blocks prevents requires";
/// So is a move before one of these.
const PREDICATES: &str = "is isn't was wasn't would fails failed needs requires cannot can't doesn't does won't \
    hits collides becomes";
/// After a move, these start a remark on it.
const REMARKS: &str = "so to because since as which this that for allowing letting enabling freeing clearing \
    making opening leaving creating";

pub enum Step {
    Move(WrittenMove),
    /// It looks like a move and cannot be read. If it is an order such as `Move B aside`, its piece is known, and
    /// a move of that piece nearby spells it out.
    Unread(Option<usize>, InputError),
}

impl Step {
    pub fn slide(&self) -> Option<&WrittenMove> {
        if let Self::Move(slide) = self { Some(slide) } else { None }
    }
}

/// How plainly moves are set down, from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Within a sentence.
    Prose,
    /// `Move B up 2.`
    Command,
    /// Bare, numbered, or in a table.
    Listed,
}

pub struct MoveList {
    pub steps: Vec<Step>,
    pub form: Form,
    /// It starts with a word such as `then`.
    pub continues: bool,
    /// It starts a paragraph or follows a colon.
    pub stands_apart: bool,
    /// Each item's number, and its first step.
    pub items: Vec<(u64, usize)>,
    /// Its last line has several bare moves.
    is_row: bool,
    /// It has empty lines within, so another does not end it.
    is_spaced: bool,
}

impl MoveList {
    /// The moves among its first steps.
    pub fn first_moves(&self, steps: usize) -> Vec<&WrittenMove> {
        self.steps.iter().take(steps).filter_map(Step::slide).collect()
    }

    /// Whether it ends as a solution does. No move is played to tell.
    pub fn looks_finished(&self, notation: &Notation<'_>) -> bool {
        let puzzle = notation.puzzle;
        let outward = Heading::Toward(puzzle.exit()).sign();
        let is_last = |slide: &WrittenMove| {
            slide.piece == PieceName::Known(puzzle.target()) && slide.heading.sign() == outward
        };
        if puzzle.goal().is_some() {
            self.steps.len() > 1
        } else {
            self.steps.iter().rev().take(4).find_map(Step::slide).is_some_and(is_last)
        }
    }

    pub fn append(&mut self, mut more: Self) {
        self.items.extend(more.items.iter().map(|&(number, step)| (number, self.steps.len() + step)));
        self.steps.append(&mut more.steps);
        self.is_spaced |= more.stands_apart;
        (self.form, self.is_row) = (self.form.max(more.form), more.is_row);
    }
}

pub enum Passage {
    List(MoveList),
    /// With its line.
    Cue(Cue, u64),
}

#[derive(Default)]
pub struct Outline {
    pub passages: Vec<Passage>,
    /// Whether there are words before the first list.
    pub has_preface: bool,
    /// The lines that have words and no move.
    pub skipped_lines: usize,
    moves: usize,
    /// Whether the text has shown that it spells its moves out, so that figures in a sentence are not moves.
    is_strict: bool,
    is_after_break: bool,
    is_after_words: bool,
    /// The number of an item whose move is yet to come, and its line.
    item: Option<(u64, u64)>,
    /// Where the last numbered list is among the passages.
    numbered: Option<usize>,
}

pub fn not_a_move(text: &str) -> InputError {
    InputError::new(format_args!("{} is not a move such as B+2, BR2 or B,2", quoted(text)))
}

impl Outline {
    /// `text` has been made [plain](crate::format::text::plain), and starts on line `first_line`.
    pub fn of(text: &str, first_line: u64, notation: &Notation<'_>) -> Result<Self, InputError> {
        let (mut outline, mut table) = (Self::default(), None);
        for (text, number) in text.lines().zip(first_line..) {
            if !text.contains(char::is_alphanumeric) {
                outline.is_after_break = true;
                continue;
            }
            if let Some(header) = MoveTable::from_header(text) {
                (table, outline.is_after_break, outline.item) = (Some(header), true, Some((1, number)));
                continue;
            }
            let (line, before) = (Line::new(number, text.to_owned(), false), outline.moves);
            if let Some(row) = table.as_ref().and_then(|table| table.row(&line, notation)) {
                let step = row.map_or_else(|| Step::Unread(None, not_a_move(text).at(&line)), Step::Move);
                outline.add(vec![step], Form::Listed, false, number, notation);
            } else if !is_row_of_board(text, notation) {
                let tokens = tokens(&line, notation);
                let is_end = |a: &Token<'_>, b: &Token<'_>| {
                    matches!(a, Token::Stop(_)) || matches!(b, Token::Numbering(_))
                };
                for sentence in tokens.chunk_by(|a, b| !is_end(a, b)) {
                    outline.read_sentence(sentence, &line, notation);
                }
            }
            outline.skipped_lines += usize::from(outline.moves == before);
            if outline.moves > MOST_MOVES {
                return Err(InputError::new(format_args!(
                    "the solution is past the limit of {MOST_MOVES} moves"
                )));
            }
        }
        Ok(outline)
    }

    /// Takes the sentence as runs of moves, each with the gap of words before it.
    fn read_sentence(&mut self, tokens: &[Token<'_>], line: &Line, notation: &Notation<'_>) {
        let is_item = matches!(tokens[0], Token::Numbering(_)) || tokens[0].is_mark("-*•|+");
        if let Token::Numbering(number) = tokens[0] {
            self.item = Some((number, line.number));
        }
        let is_question = tokens.last().is_some_and(|last| last.is_mark("?"));
        let is_factual = !is_question && is_factual(&words(tokens));
        let (mut rest, mut last, mut has_moves) = (tokens, None::<(Option<&WrittenMove>, Form)>, false);
        loop {
            let (gap, run);
            (gap, run, rest) = next_run(rest, self.is_strict);
            let (said, talk) =
                (words(gap), Vec::from_iter(gap.iter().filter(|it| it.is_talk()).filter_map(Token::word)));
            let moves = || {
                run.iter().filter_map(|token| if let Token::Move(slide) = token { Some(slide) } else { None })
            };
            let count = run.iter().filter(|token| token.is_move()).count();

            let leads_in =
                gap.iter().rev().find(|token| !token.is_mark("*_`\"[")).is_some_and(|it| it.is_mark(":"));
            for cue in cues(&said, is_factual, leads_in) {
                // A remark on a move does not end its list.
                if last.is_none() || count > 1 || !matches!(cue, Cue::Restate | Cue::Aside) {
                    self.passages.push(Passage::Cue(cue, line.number));
                }
            }
            let has_claim = matches!(self.passages.first(), Some(Passage::Cue(Cue::Unsolvable, _)));
            self.has_preface |= self.moves == 0 && !has_claim && talk.iter().any(|word| !is_number(word));
            self.is_after_words |=
                last.is_none() && !is_item && (leads_in || (count > 2 && !talk.is_empty()));

            let stray = match last {
                Some((slide, _)) => stray_motion(gap, slide),
                None if !has_moves && count == 0 && !leads_in => unread_order(gap, is_item, notation),
                None => None,
            };
            let is_beside_move = last.is_some() || count > 0;
            let lone = lone_word(&talk, moves().next(), notation)
                .filter(|&word| is_beside_move && (count > 0 || word != "or"));
            if let Some(word) = stray.or(lone) {
                let piece =
                    talk.iter().filter(|_| !is_beside_move).find_map(|word| named_piece(word, notation));
                let from_word =
                    line.text.get(word.as_ptr().addr() - line.text.as_ptr().addr()..).unwrap_or(word);
                let error = match word.eq_ignore_ascii_case("or") {
                    true => InputError::new("it offers several answers"),
                    false => not_a_move(if lone.is_some() { word } else { from_word }),
                };
                let (form, continues) = (
                    last.map_or(Form::Prose, |last| last.1),
                    is_beside_move || said.iter().any(|word| is_sequencer(word)),
                );
                self.add(
                    vec![Step::Unread(piece, error.at_part(line, word))],
                    form,
                    continues && (last.is_some() || count == 0),
                    line.number,
                    notation,
                );
            }
            if count == 0 {
                return;
            }

            let clause = gap
                .rsplit(|token| {
                    token.is_mark(",;:") || token.word().is_some_and(|it| is_any(it, "then so but"))
                })
                .next();
            let clause = clause.unwrap_or_default();
            let continues = last.is_some()
                || said.iter().take(4).any(|word| is_sequencer(word))
                || said.iter().take(2).eq(["After", "that"].iter());
            let is_head = is_item && talk.is_empty() && !has_moves;
            let next_word = rest.first().and_then(Token::word);
            let is_vague =
                moves().all(|slide| slide.is_tentative || !matches!(slide.distance, Distance::Cells(_)));
            let is_mentioned = words(clause)
                .iter()
                .any(|word| is_any(word, MENTIONS) && !(count > 2 && is_any(word, "of for")))
                || (count < 3
                    && !is_head
                    && (is_question || next_word.is_some_and(|word| is_any(word, PREDICATES))))
                || (count == 1
                    && is_vague
                    && moves().count() == 1
                    && clause.iter().any(|it| it.is_talk() && it.word() != Some("I")))
                || (moves().any(|slide| slide.is_tentative) && count == 1 && !is_head && !continues)
                || (last.is_some_and(|last| last.1 > Form::Prose) && count < 3 && is_remark(gap));
            has_moves = true;
            if is_mentioned {
                continue;
            }

            let is_bare = moves().all(|slide| !slide.has_verb && !slide.is_tentative);
            let is_subject = next_word.is_some_and(|word| !is_any(word, REMARKS) && !is_filler(word));
            let form = match last {
                Some((_, form)) => form,
                None if is_bare && count > 2 => Form::Listed,
                None if !leads_in && !talk.is_empty()
                    || is_subject && is_bare
                    || moves().any(|it| it.is_tentative) =>
                {
                    Form::Prose
                }
                None if is_item || leads_in || (is_bare && said.is_empty()) => Form::Listed,
                None => Form::Command,
            };
            let steps = run.iter().filter_map(|token| match token {
                Token::Move(slide) => Some(Step::Move(slide.clone())),
                Token::Broken(text) => Some(Step::Unread(None, not_a_move(text).at_part(line, text))),
                _ => None,
            });
            self.is_strict |= moves().any(|slide| slide.is_certain);
            self.add(
                steps.collect(),
                form,
                continues || lone.is_some_and(|word| is_any(word, "or")),
                line.number,
                notation,
            );
            last = Some((moves().next_back(), form));
        }
    }

    /// Adds steps to the last list, or starts another.
    fn add(&mut self, steps: Vec<Step>, form: Form, continues: bool, line: u64, notation: &Notation<'_>) {
        const ITEM_LINES: u64 = 4;
        self.moves += steps.len();
        let is_row = steps.len() > 1 && form == Form::Listed;
        // A row of moves below a numbered paragraph is not that paragraph's move.
        let item =
            self.item.take().filter(|item| item.1 == line || (line - item.1 < ITEM_LINES && steps.len() < 3));
        let (items, stands_apart) =
            (Vec::from_iter(item.map(|item| (item.0, 0))), std::mem::take(&mut self.is_after_break));
        let is_introduced = std::mem::take(&mut self.is_after_words);
        let stands_apart = stands_apart || is_introduced;
        let list = MoveList { steps, form, continues, stands_apart, items, is_row, is_spaced: false };

        if let Some(((number, _), at)) = item.zip(self.numbered) {
            let has_cue = self.passages[at..]
                .iter()
                .any(|it| matches!(it, Passage::Cue(Cue::Doubt | Cue::Denial | Cue::Restate, _)));
            let Passage::List(earlier) = &self.passages[at] else {
                unreachable!("it is the place of a list")
            };
            let (first, latest) = (earlier.items[0].0, earlier.items[earlier.items.len() - 1].0);
            // Markdown lets every item be number 1.
            if number > first
                || (number == latest
                    && earlier.items.len() == earlier.steps.len()
                    && !has_cue
                    && !stands_apart)
            {
                let between = self.passages.split_off(at + 1);
                let Some(Passage::List(earlier)) = self.passages.last_mut() else {
                    unreachable!("it is the same list")
                };
                for passage in between {
                    if let Passage::List(mut within) = passage {
                        within
                            .steps
                            .retain(|step| within.form > Form::Prose || matches!(step, Step::Move(_)));
                        for step in within.steps.iter_mut().filter(|_| within.form == Form::Prose) {
                            if let Step::Move(slide) = step {
                                slide.is_tentative = true;
                            }
                        }
                        earlier.append(within);
                    }
                }
                // `Wait. 3. B+1` replaces the items from the third on.
                if has_cue
                    && number <= latest
                    && let Some(redone) = earlier.items.iter().rposition(|item| item.0 == number)
                {
                    earlier.steps.truncate(earlier.items[redone].1);
                    earlier.items.truncate(redone);
                }
                return earlier.append(list);
            }
        }
        if let (Some(Passage::List(last)), None) = (self.passages.last_mut(), item) {
            let is_rearranged = (last.is_row || is_row) && (stands_apart || !last.is_row);
            let is_new = last.form != form
                || (is_rearranged && (stands_apart || last.looks_finished(notation)))
                || is_introduced
                || (stands_apart && !last.is_spaced && last.looks_finished(notation));
            if !is_new || (continues && last.form == form) {
                return last.append(list);
            }
        }
        self.numbered = item.map(|_| self.passages.len()).or(self.numbered);
        self.passages.push(Passage::List(list));
    }
}

fn words<'t>(tokens: &[Token<'t>]) -> Vec<&'t str> {
    tokens.iter().filter_map(Token::word).collect()
}

/// The gap before the next run of moves, that run, and the rest. Only marks and words such as `then` part the moves
/// of a run. Alone in a sentence, `a r` or `I 2` is just English.
fn next_run<'s, 't>(
    tokens: &'s [Token<'t>],
    is_strict: bool,
) -> (&'s [Token<'t>], &'s [Token<'t>], &'s [Token<'t>]) {
    let mut from = 0;
    while let Some(start) = tokens[from..].iter().position(Token::is_move).map(|at| from + at) {
        let is_in_run = |token: &&Token<'_>| !token.is_talk() && !token.is_mark(":|—");
        let length = tokens[start..].iter().take_while(is_in_run).count();
        let end = start + tokens[start..start + length].iter().rposition(Token::is_move).unwrap_or(0) + 1;
        let run = &tokens[start..end];
        let before = tokens[from..start].rsplit(|token| token.is_mark(":")).next().unwrap_or_default();
        let is_in_sentence =
            before.iter().any(|token| token.is_talk() && !token.word().is_some_and(is_number))
                || tokens[end..].first().is_some_and(Token::is_talk);
        let is_certain =
            |token: &Token<'_>| token.is_move() && !matches!(token, Token::Move(it) if !it.is_certain);
        let is_sequence = run.iter().filter(|token| token.is_move()).count() > 1 && !is_strict;
        if !is_in_sentence
            || is_sequence
            || run.iter().any(is_certain)
            || (is_strict && from == 0 && before.iter().all(|it| !it.is_talk()) && is_worded(run))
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
    let opens =
        |token: &Token<'_>| token.is_mark(":|-—") || token.word().is_some_and(|word| is_any(word, REMARKS));
    let returns = |token: &Token<'_>| {
        token.is_mark(",;") || token.word().is_some_and(|word| is_any(word, "then and next finally"))
    };
    let last = gap.iter().rposition(opens).map(|at| &gap[at..]);
    last.is_some_and(|remark| !remark.iter().any(returns) && gap.iter().any(Token::is_talk))
}

/// After a move, the word that starts a distance or a further move that was not read: `B up a few cells`,
/// `B+1 twice`, `B up 1 and then 1 more`.
fn stray_motion<'t>(gap: &[Token<'t>], last: Option<&WrittenMove>) -> Option<&'t str> {
    let said = words(gap);
    let is_extent = |(at, word): &(usize, &&str)| {
        is_unit(word) || (*at < 3 && (is_number(word) || is_any(word, "until far bit")))
    };
    let extent = said
        .iter()
        .enumerate()
        .find(is_extent)
        .filter(|_| last.is_some_and(|it| it.distance == Distance::Unstated));
    let has_no_heading = last.is_some_and(|slide| slide.is_signed() && !slide.text.contains(['+', '-']));
    let heading = said.iter().take(4).find(|word| has_no_heading && is_side(word));
    let is_repeat = |word: &&&str| {
        is_any(word, "twice thrice times repeat repeated undo")
            || word.strip_prefix('x').is_some_and(is_number)
    };
    let repeat = said
        .iter()
        .take(3)
        .find(is_repeat)
        .or(said.first().filter(|word| gap[0].is_mark("×*") && is_number(word)));
    let mut is_within_remark = false;
    let further = gap
        .split_inclusive(|token| token.word().is_some_and(|word| is_any(word, "then and")))
        .find_map(|clause| {
            let opens = |token: &Token<'_>| {
                token.is_mark("(:|-—") || token.word().is_some_and(|word| is_any(word, REMARKS))
            };
            let own = words(&clause[..clause.iter().position(opens).unwrap_or(clause.len())]);
            let was_within = is_within_remark;
            is_within_remark = (was_within || clause.iter().any(opens))
                && clause.last().and_then(Token::word) != Some("then");
            let is_motion = own.iter().any(|word| is_side(word) || is_any(word, "more further back"));
            let is_order = own.iter().any(|word| is_any(word, COMMANDS));
            (is_motion && !was_within && (is_order || own.iter().any(|word| is_number(word)))).then(|| own[0])
        });
    extent.map(|found| *found.1).or(heading.or(repeat).copied()).or(further)
}

/// The first word of a sentence that orders a move and has none that can be read: `Move the blue truck up 2`.
fn unread_order<'t>(sentence: &[Token<'t>], is_item: bool, notation: &Notation<'_>) -> Option<&'t str> {
    let said = words(sentence);
    let mut opening = said.iter().take_while(|word| is_filler(word) && !is_any(word, "can"));
    let is_order = opening.any(|word| is_any(word, COMMANDS));
    let has_motion = said.iter().any(|word| is_side(word));
    let is_measured =
        said.windows(2).any(|pair| is_side(pair[0]) && is_number(pair[1])) && (is_item || said.len() < 6);
    let has_piece = said.iter().any(|word| named_piece(word, notation).is_some());
    let has_lost_move = sentence.iter().any(Token::is_move);
    said.first().copied().filter(|_| is_measured || (is_order && (has_motion || has_piece || has_lost_move)))
}

/// The only word between moves, if it is a piece with no motion, a garbled move, or `or`.
fn lone_word<'t>(talk: &[&'t str], next: Option<&WrittenMove>, notation: &Notation<'_>) -> Option<&'t str> {
    let &[word] = talk else { return None };
    let is_other_piece = |piece| next.is_none_or(|next| next.piece != PieceName::Known(piece));
    let is_garbled = word.starts_with(char::is_uppercase) && word.contains(char::is_numeric);
    (is_any(word, "or") || is_garbled || named_piece(word, notation).is_some_and(is_other_piece))
        .then_some(word)
}

/// The piece that a word of a sentence names. `I`, `a` and numbers are taken as words.
fn named_piece(word: &str, notation: &Notation<'_>) -> Option<usize> {
    let target = is_any(word, "red target").then(|| notation.puzzle.target());
    target.or_else(|| notation.piece(word).filter(|_| word != "I" && word.starts_with(char::is_uppercase)))
}

/// Programs print the board among the moves, and `D L` or `0 1` there is no move.
fn is_row_of_board(text: &str, notation: &Notation<'_>) -> bool {
    let text = text.trim();
    let inside = text.strip_prefix(['|', '<']).and_then(|text| text.strip_suffix(['|', '>']));
    let is_empty_cell = |word: &str| [".", "_", "o", "-1"].contains(&word);
    let is_cell = |word: &str| is_empty_cell(word) || ["#", "x"].contains(&word) || notation.is_label(word);
    let width = notation.puzzle.width();
    let cells: Vec<&str> = match text.contains(' ') {
        true => text.split_whitespace().take(width + 3).collect(),
        false => text.matches(|_| true).take(width + 3).collect(),
    };
    let has_pair = cells.windows(2).any(|pair| pair[0] == pair[1]);
    inside.is_some_and(|inside| inside.starts_with(' ') && !inside.contains(" | "))
        || ((width..width + 3).contains(&cells.len())
            && cells.iter().all(|cell| is_cell(cell))
            && (has_pair || cells.iter().any(|cell| [".", "_"].contains(cell)))
            && (cells.iter().any(|cell| is_empty_cell(cell)) || !cells[0].starts_with(char::is_numeric)))
}
