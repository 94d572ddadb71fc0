//! Looks words up in `harmless.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::notation::Notation;
use super::words::{is_any, is_number};

/// The sections of `harmless.txt`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Neutral,
    Answer,
    Board,
    Affirming,
}

/// Every form of the harmless words, and the first word of each phrase with its `_`.
static HARMLESS: LazyLock<HashMap<String, Topic>> = LazyLock::new(|| {
    let sections = include_str!("harmless.txt").split("\n[").skip(1);
    let mut forms = HashMap::new();
    for (section, topic) in sections.zip([Topic::Neutral, Topic::Answer, Topic::Board, Topic::Affirming]) {
        for word in section.lines().skip(1).flat_map(str::split_whitespace) {
            let stem = match word.strip_suffix('y') {
                Some(stem) => format!("{stem}i"),
                None => word.strip_suffix('e').unwrap_or(word).to_owned(),
            };
            for ending in ["s", "es", "ed", "ing", "ly", "ping"].into_iter().filter(|_| word.len() > 2) {
                forms.extend([(format!("{word}{ending}"), topic), (format!("{stem}{ending}"), topic)]);
            }
            let first_of_phrase = word.split_inclusive('_').take(1);
            forms.extend(first_of_phrase.chain([word]).map(|form| (form.to_owned(), topic)));
        }
    }
    forms.retain(|form, _| !is_any(form, "hardly likely barely nearly"));
    forms
});

/// `A` and `I` are taken as words.
pub fn is_piece(word: &str, notation: &Notation<'_>) -> bool {
    notation.is_label(word) && !is_any(word, "a i")
}

/// The topic of each word that is harmless, alone or within a phrase.
pub fn topics(words: &[&str], notation: &Notation<'_>) -> Vec<Option<Topic>> {
    let is_cell = |cell: &str| "ox.".contains(cell) || notation.is_label(cell);
    let of_part = |part: &str| {
        let is_row = part.len() >= notation.puzzle.width() && part.matches(|_| true).all(is_cell);
        let is_figure =
            (is_number(part) && !is_any(part, "one")) || part.contains(|it: char| it.is_ascii_digit());
        let is_letter = part.len() < 2;
        (is_row || is_figure || is_piece(part, notation))
            .then_some(Topic::Board)
            .or_else(|| listed(part))
            .or(is_letter.then_some(Topic::Neutral))
    };
    let of_word = |word: &&str| {
        let mut parts = word.split(['-', '_', '\'', '/', '.', '+']);
        parts
            .try_fold(Topic::Neutral, |topic, part| Some(topic.max(of_part(part)?)))
            .or_else(|| of_part(word))
    };
    let mut topics: Vec<_> = words.iter().map(of_word).collect();
    for at in (0..words.len()).filter(|&at| listed(&[words[at], "_"].concat()).is_some()) {
        for end in at + 2..=words.len().min(at + 3) {
            let topic = listed(&words[at..end].join("_"));
            topics[at..end].iter_mut().for_each(|own| *own = topic.max(*own));
        }
    }
    topics
}

fn listed(word: &str) -> Option<Topic> {
    HARMLESS.get(&word.to_lowercase()).copied()
}
