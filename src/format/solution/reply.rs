//! Finds the part of a reply that is its answer. Reasoning does not count, and the last mark wins.

use std::ops::Range;

use super::markup::{Tag, json_keys, tags, value_length, without_markup};
use super::notation::Notation;
use super::words::{is_any, split_while};

/// What opens and closes a block of reasoning, besides the tags of [`REASONING_TAGS`].
const REASONING_BLOCKS: [(&str, &str); 5] = [
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis", "<|channel|>final"),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|start_thinking|>", "<|end_thinking|>"),
];
const REASONING_TAGS: &str =
    "think thinking thought thoughts reasoning reason scratchpad analysis reflection seed:think";
const ANSWER_BLOCKS: [(&str, &str); 3] = [
    ("[answer]", "[/answer]"),
    ("<|begin_of_box|>", "<|end_of_box|>"),
    ("<|begin_of_solution|>", "<|end_of_solution|>"),
];
const ANSWER_TAGS: &str = "answer solution final final_answer final-answer finalanswer moves output result";
/// Parts of the JSON keys whose values are reasoning.
const REASONING_KEYS: [&str; 9] =
    ["reason", "thought", "think", "explan", "analy", "rationale", "comment", "verif", "scratch"];
/// With one of these, `solution:` introduces talk about an answer.
const ABOUT_AN_ANSWER: &str = "verify verifying verification check checking double-check confirm test testing \
    why how explain explaining explanation about on alternative alternate another other no not wrong incorrect \
    invalid failed example trace simulate simulating validate validating validation of number cost";
/// After `the answer is`, these judge an answer and do not give one.
const APPRAISALS: &str = "correct right valid legal optimal minimal verified confirmed complete indeed above \
    shortest unique given shown also already therefore";

/// A reply with its reasoning blanked out, so that lines and columns stay as they were.
pub struct Reply {
    pub text: String,
    /// All of the text, if nothing is marked.
    pub answer: Range<usize>,
    pub is_marked: bool,
    /// The mark has an end, as tags do.
    pub is_enclosed: bool,
}

impl Reply {
    /// `None` if the text ends inside its reasoning.
    pub fn of(text: &str, notation: &Notation<'_>) -> Option<Self> {
        let text = without_reasoning(text)?;
        let lowercase = text.to_ascii_lowercase();
        let enclosed = [
            last_tagged(&lowercase),
            last_block(&lowercase),
            last_boxed(&lowercase),
            last_json_answer(&lowercase),
        ];
        let heading = last_heading(&text, &lowercase, notation).max(last_hashes(&text, notation));
        let last_enclosed = enclosed.iter().flatten().map(|mark| mark.start).max();
        let marks = enclosed.into_iter().flatten().chain(heading.map(|start| start..text.len()));
        let marks: Vec<Range<usize>> = marks.collect();
        // A mark within another ends with it.
        let answer = marks.iter().map(|mark| mark.start).max().map(|start| {
            let ends = marks.iter().map(|mark| mark.end).filter(|&end| end >= start);
            start..ends.min().unwrap_or(start)
        });
        Some(Self {
            is_marked: answer.is_some(),
            is_enclosed: last_enclosed > heading,
            answer: answer.unwrap_or(0..text.len()),
            text,
        })
    }
}

/// The clause that leads up to a mark, as in `I doubt that the answer is`.
pub fn lead_in(before: &str) -> String {
    let before = without_markup(&before[before.ceil_char_boundary(before.len().saturating_sub(400))..]);
    let is_opener = |mark: char| " {[$*".contains(mark);
    let introduced = before.trim_end_matches(|mark| is_opener(mark) || mark == '\n').strip_suffix(':');
    let before = introduced.unwrap_or(before.trim_end_matches(is_opener));
    before.rsplit(['\n', '.', '!', '?', ',', ':', ';']).next().unwrap_or_default().to_owned()
}

fn without_reasoning(text: &str) -> Option<String> {
    let lowercase = text.to_ascii_lowercase();
    let tags = tags(&lowercase).filter(|tag| is_any(tag.name, REASONING_TAGS));
    let mut edges: Vec<Tag<'_>> = tags.collect();
    for (name, closer) in REASONING_BLOCKS {
        for (edge, closes) in [(name, false), (closer, true)] {
            let spans = lowercase.match_indices(edge).map(|(at, _)| at..at + edge.len());
            edges.extend(spans.map(|span| Tag { name, closes, span }));
        }
    }
    edges.sort_by_key(|edge| edge.span.start);

    let (mut blocks, mut open) = (Vec::new(), None::<&Tag<'_>>);
    for edge in &edges {
        match (open, edge.closes) {
            (None, false) => open = Some(edge),
            // The prompt may have opened the block.
            (None, true) => blocks = Vec::from_iter(Some(0..edge.span.end)),
            (Some(opener), true) if opener.name == edge.name => {
                blocks.push(opener.span.start..edge.span.end);
                open = None;
            }
            _ => {}
        }
    }
    if open.is_some() {
        return None;
    }
    let mut bytes = text.as_bytes().to_vec();
    let mut blank =
        |block: Range<usize>| bytes[block].iter_mut().filter(|b| **b != b'\n').for_each(|b| *b = b' ');
    let mut blanked_to = 0;
    for (key, start) in json_keys(&lowercase) {
        let is_live =
            |at: usize| blocks.get(blocks.partition_point(|it| it.end <= at)).is_none_or(|it| it.start > at);
        if start >= blanked_to && REASONING_KEYS.iter().any(|part| key.contains(part)) && is_live(start) {
            blanked_to = start + value_length(&lowercase[start..])?;
            blank(start..blanked_to);
        }
    }
    blocks.into_iter().for_each(blank);
    Some(String::from_utf8(bytes).expect("whole characters were blanked"))
}

/// A tag may be left open, since its end is often the stop sequence.
fn last_tagged(lowercase: &str) -> Option<Range<usize>> {
    let opener = tags(lowercase).filter(|tag| !tag.closes && is_any(tag.name, ANSWER_TAGS)).last()?;
    let start = opener.span.end;
    let closer = tags(&lowercase[start..]).find(|tag| tag.closes && is_any(tag.name, ANSWER_TAGS));
    Some(start..closer.map_or(lowercase.len(), |tag| start + tag.span.start))
}

fn last_block(lowercase: &str) -> Option<Range<usize>> {
    let blocks = ANSWER_BLOCKS
        .iter()
        .filter_map(|(opener, closer)| Some((lowercase.rfind(opener)? + opener.len(), closer)));
    blocks.max().map(|(start, closer)| {
        start..lowercase[start..].find(closer).map_or(lowercase.len(), |length| start + length)
    })
}

fn last_boxed(lowercase: &str) -> Option<Range<usize>> {
    let start = ["boxed{", "boxed {", "\\fbox{"]
        .iter()
        .filter_map(|mark| Some(lowercase.rfind(mark)? + mark.len()))
        .max()?;
    Some(start..value_length(&lowercase[start - 1..]).map_or(lowercase.len(), |length| start + length - 2))
}

fn last_json_answer(lowercase: &str) -> Option<Range<usize>> {
    let is_answer = |&(key, start): &(&str, usize)| {
        let is_list = lowercase[start..].starts_with(['[', '"', '\'']);
        let ends_in = |words: &[&str]| words.iter().any(|word| key.ends_with(word));
        (ends_in(&["answer", "solution"]) || (ends_in(&["moves"]) && is_list))
            && !key
                .split(['_', ' '])
                .any(|word| is_any(word, ABOUT_AN_ANSWER) || is_any(word, "is has num total"))
    };
    let (_, start) = json_keys(lowercase).filter(is_answer).last()?;
    Some(start..value_length(&lowercase[start..]).map_or(lowercase.len(), |length| start + length))
}

/// `#### B+2`, as in GSM8K. A Markdown heading has as many hashes.
fn last_hashes(text: &str, notation: &Notation<'_>) -> Option<usize> {
    let mut starts = text.rmatch_indices("####").map(|(at, mark)| at + mark.len());
    starts.find(|&start| {
        let rest = text[start..].trim_start_matches([' ', '*', '`', '[', '"']);
        let is_only_and_last = || text.find("####") == Some(start - 4) && !rest.trim_end().contains('\n');
        !text[..start - 4].ends_with('#') && (notation.starts_with_move(rest) || is_only_and_last())
    })
}

/// Where the text goes on after `Final answer:`, `## Solution` or `the answer is`.
fn last_heading(text: &str, lowercase: &str, notation: &Notation<'_>) -> Option<usize> {
    const REACH: usize = 80;
    let is_decoration = |mark: char| " \t\r*_`#$".contains(mark);
    let heading_at = |(at, word): (usize, &str)| {
        let before = &lowercase[lowercase.ceil_char_boundary(at.saturating_sub(REACH))..at];
        let (line, clause) =
            (before.rsplit('\n').next()?, before.rsplit(['\n', '.', '!', '?', ',', ':']).next()?);
        let words =
            || clause.split(|mark: char| !mark.is_alphanumeric() && mark != '-').filter(|it| !it.is_empty());
        if before.ends_with(|mark: char| mark.is_alphanumeric() || "</\"'_".contains(mark))
            || words().any(|word| is_any(word, ABOUT_AN_ANSWER))
        {
            return None;
        }
        let end = lowercase.floor_char_boundary(at + REACH);
        let mut rest = &lowercase[at + word.len()..end];
        for more in [" sequence", " path", " steps", " moves", " to the puzzle", " to this puzzle"] {
            rest = rest.strip_prefix(more).unwrap_or(rest);
        }
        rest = rest.trim_start_matches(is_decoration);
        let remark = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        rest = remark.map_or(rest, |parts| parts.1.trim_start_matches(is_decoration));
        let leads_to_move = |rest: &str| notation.starts_with_move(text[end - rest.len()..].trim_start());
        let is_heading = match ["is", "would be", "should be"].iter().find_map(|verb| rest.strip_prefix(verb))
        {
            Some(after) if !after.starts_with(char::is_alphabetic) => {
                rest = after.trim_start_matches(is_decoration);
                let (next, _) = split_while(rest, char::is_alphabetic);
                let is_stated = word == "answer" && !is_any(next, APPRAISALS);
                is_stated
                    || rest.starts_with([':', '\n'])
                    || rest.starts_with("as follows")
                    || leads_to_move(rest)
            }
            _ if rest.starts_with('\n') || end - rest.len() == lowercase.len() => {
                words().count() <= 3 && (line == clause || line.trim_start().starts_with(['#', '*']))
            }
            _ => {
                rest.starts_with([':', '='])
                    || (words().eq(["final"]) && leads_to_move(rest.trim_start_matches(['-', '—'])))
            }
        };
        is_heading.then(|| end - rest.len())
    };
    ["answer", "solution"].iter().filter_map(|word| lowercase.rmatch_indices(word).find_map(heading_at)).max()
}
