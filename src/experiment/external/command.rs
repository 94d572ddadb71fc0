//! The text of an external solver's command: what stands in braces, and the paths that it may name.

use std::ops::Range;

/// What may stand in a path or a value that no shell, and no string in any language, needs quoted.
pub fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "/._-+".contains(character)
}

/// Each innermost pair of braces, with what it holds. A shell's `${name}` is none.
pub fn braces(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('{').filter(|&(start, _)| !text[..start].ends_with('$')).filter_map(|(start, _)| {
        let (inside, rest) = text[start + 1..].split_at(text[start + 1..].find(['{', '}'])?);
        rest.starts_with('}').then_some((start..start + inside.len() + 2, inside))
    })
}

/// Replaces each pair of braces for which `value` gives something.
pub fn filled(text: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let (mut result, mut end) = (String::new(), 0);
    for (place, inside) in braces(text) {
        if let Some(value) = value(inside) {
            result.extend([&text[end..place.start], &value]);
            end = place.end;
        }
    }
    result + &text[end..]
}

/// The values of a sweep such as `{1,1.5,2}`. Code in braces has other characters, and is none.
pub fn swept_values(inside: &str) -> Option<Vec<&str>> {
    let values: Vec<&str> = inside.split(',').collect();
    (values.len() > 1 && values.iter().all(|value| !value.is_empty() && value.chars().all(is_plain)))
        .then_some(values)
}

/// The option that `before` ends with, as in `--weight `, `--weight=` or `weight=`.
pub fn option_name(before: &str) -> Option<&str> {
    let stem = before.trim_end_matches([' ', '=']);
    let word = stem
        .rsplit(|character: char| !character.is_ascii_alphanumeric() && !"-_".contains(character))
        .next()?;
    let is_option = word.starts_with('-') || before.ends_with('=');
    Some(word.trim_start_matches('-')).filter(|name| is_option && !name.is_empty())
}

/// What may be a path that is read: the argument itself, and its parts if it is a script or `KEY=VALUE`.
pub fn paths_in(argument: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| character.is_whitespace() || "=;|&<()'\",`:".contains(character);
    // What follows `>` is written.
    let stretches = argument.split('>').enumerate().flat_map(move |(index, stretch)| {
        stretch.split(is_separator).filter(|part| !part.is_empty()).skip(usize::from(index > 0))
    });
    std::iter::once(argument).chain(stretches.filter(move |&part| part != argument))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_in_braces_are_filled() {
        let value = |name: &str| ["", "seed"].contains(&name).then(|| format!("<{name}>"));
        assert_eq!(filled("{ a {} ${seed} {seed}{other}; } {", value), "{ a <> ${seed} <seed>{other}; } {");
    }

    #[test]
    fn a_script_names_what_it_reads() {
        let parts: Vec<&str> = paths_in("./a --b=c.txt <d >> log; e").skip(1).collect();
        assert_eq!(parts, ["./a", "--b", "c.txt", "d", "e"]);
    }
}
