//! Strategies as `compare` takes them: `[NAME=]SPEC`, where a value such as `{1,1.5,2}` sweeps an option.

use std::slice;

use crate::engine::contract::Spec;
use crate::strategies::Registry;

pub const MOST_IN_A_SWEEP: usize = 1000;

/// One strategy of a sweep, or one alone.
pub struct NamedSpec {
    /// What records and reports call it.
    pub name: String,
    pub spec: Spec,
    /// The options that the sweep varies.
    pub swept: Vec<String>,
}

/// Splits a list of strategies at the commas that are outside braces.
pub fn split_strategies(list: &str) -> impl Iterator<Item = &str> {
    let mut is_in_braces = false;
    list.split(move |character| {
        is_in_braces = character == '{' || (is_in_braces && character != '}');
        character == ',' && !is_in_braces
    })
}

/// Every way to take one value from each list, with the last list varying fastest. Gives nothing if there are more
/// than [`MOST_IN_A_SWEEP`].
pub fn combinations<T: Clone>(lists: &[Vec<T>]) -> Option<Vec<Vec<T>>> {
    lists.iter().try_fold(vec![Vec::new()], |starts: Vec<Vec<T>>, values| {
        let longer =
            starts.iter().flat_map(|start| values.iter().map(|it| [start, slice::from_ref(it)].concat()));
        (starts.len() * values.len() <= MOST_IN_A_SWEEP).then(|| longer.collect())
    })
}

/// A strategy for each combination of the swept values.
pub fn expand(text: &str, registry: &Registry) -> Result<Vec<NamedSpec>, String> {
    let own_name = text.split_once('=').filter(|(name, _)| !name.contains(':'));
    let (own_name, rest) = own_name.map_or((None, text), |(name, rest)| (Some(name.trim()), rest));
    // For each part between colons: what may stand there, and whether that is swept.
    let (mut choices, mut swept) = (Vec::new(), Vec::new());
    for part in rest.split(':') {
        let sweep =
            part.split_once('=').filter(|(_, value)| !choices.is_empty() && value.contains(['{', '}']));
        let Some((key, values)) = sweep else {
            choices.push(vec![(part.to_owned(), false)]);
            continue;
        };
        let values = values.trim().strip_prefix('{').and_then(|values| values.strip_suffix('}'));
        let values = values.ok_or_else(|| format!("in {text:?}, write a sweep as {key}={{A,B,C}}"))?;
        choices.push(
            values.split(',').map(|value| (format!("{}={}", key.trim(), value.trim()), true)).collect(),
        );
        swept.push(key.trim().to_owned());
    }
    let named = |parts: Vec<(String, bool)>| {
        let whole: Vec<&str> = parts.iter().map(|(part, _)| part.as_str()).collect();
        let spec = registry.parse(&whole.join(":")).map_err(|error| error.to_string())?;
        let varied: String =
            parts.iter().filter(|(_, is_swept)| *is_swept).map(|(part, _)| format!(":{part}")).collect();
        let name = own_name.map_or_else(|| spec.to_string(), |name| format!("{name}{varied}"));
        Ok(NamedSpec { name, spec, swept: swept.clone() })
    };
    let too_many = || format!("{text:?} is past the limit of {MOST_IN_A_SWEEP} strategies in one sweep");
    combinations(&choices).ok_or_else(too_many)?.into_iter().map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &str) -> Result<Vec<String>, String> {
        let sweeps = split_strategies(list).map(|text| expand(text, &Registry::default()));
        Ok(sweeps.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().map(|one| one.name).collect())
    }

    #[test]
    fn a_sweep_gives_every_combination_a_name() {
        assert_eq!(
            names("bfs, astar:weight={1, 1.50},mine = ida").unwrap(),
            ["bfs", "astar", "astar:weight=1.5", "mine"]
        );
        assert_eq!(
            names("b=par-bfs:lookahead={0,1}:split=9:prune={on,off}").unwrap(),
            [
                "b:lookahead=0:prune=on",
                "b:lookahead=0:prune=off",
                "b:lookahead=1:prune=on",
                "b:lookahead=1:prune=off"
            ]
        );
        assert!(names("astar:weight={1,2").unwrap_err().contains("weight={A,B,C}"));
        assert!(names("astar:weight={1,}").unwrap_err().contains("cannot be"));
    }
}
