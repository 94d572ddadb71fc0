//! Strategies as `compare` takes them: `[NAME=]SPEC`, where a value such as `{1,1.5,2}` sweeps an option.

use crate::engine::contract::Spec;
use crate::strategies::Registry;

pub(super) const MOST_IN_A_SWEEP: usize = 1000;

/// One strategy of a sweep, or one alone.
pub(super) struct NamedSpec {
    /// What records and reports call it.
    pub(super) name: String,
    pub(super) spec: Spec,
    /// The options that the sweep varies.
    pub(super) swept: Vec<String>,
}

/// Splits a list of strategies at the commas that are outside braces.
pub fn split_strategies(list: &str) -> impl Iterator<Item = &str> {
    let mut is_in_braces = false;
    list.split(move |mark| {
        is_in_braces = mark == '{' || (is_in_braces && mark != '}');
        mark == ',' && !is_in_braces
    })
}

/// Every combination of the swept values, with the last option varying fastest.
pub(super) fn expand(text: &str, registry: &Registry) -> Result<Vec<NamedSpec>, String> {
    let own_name = text.split_once('=').filter(|(name, _)| !name.contains(':'));
    let (own_name, rest) = own_name.map_or((None, text), |(name, rest)| (Some(name.trim()), rest));
    let mut parts = rest.split(':');
    // Each strategy's whole text, and the part of it that tells it from the others.
    let mut choices = vec![(parts.next().unwrap_or_default().to_owned(), String::new())];
    let mut swept = Vec::new();
    for part in parts {
        let Some((key, values)) = part.split_once('=').filter(|(_, value)| value.contains(['{', '}'])) else {
            choices.iter_mut().for_each(|(whole, _)| *whole += &format!(":{part}"));
            continue;
        };
        let values = values.trim().strip_prefix('{').and_then(|values| values.strip_suffix('}'));
        let values = values.ok_or_else(|| format!("in {text:?}, write a sweep as {key}={{A,B,C}}"))?;
        let options: Vec<String> =
            values.split(',').map(|value| format!(":{}={}", key.trim(), value.trim())).collect();
        if choices.len() * options.len() > MOST_IN_A_SWEEP {
            return Err(format!("{text:?} is past the limit of {MOST_IN_A_SWEEP} strategies in one sweep"));
        }
        let mut longer = Vec::new();
        for (whole, varied) in &choices {
            longer.extend(
                options.iter().map(|option| (format!("{whole}{option}"), format!("{varied}{option}"))),
            );
        }
        choices = longer;
        swept.push(key.trim().to_owned());
    }
    let named = |(whole, varied): (String, String)| {
        let spec = registry.parse(&whole).map_err(|error| error.to_string())?;
        let name = own_name.map_or_else(|| spec.to_string(), |name| format!("{name}{varied}"));
        Ok(NamedSpec { name, spec, swept: swept.clone() })
    };
    choices.into_iter().map(named).collect()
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
