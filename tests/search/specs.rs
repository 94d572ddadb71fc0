//! Strategies by name.

use redcar::strategy::{Spec, registry};

fn refusal(text: &str) -> String {
    text.parse::<Spec>().unwrap_err().to_string()
}

#[test]
fn a_mistyped_word_gets_a_suggestion() {
    assert!(refusal("parbfs").contains("did you mean par-bfs?"));
    assert!(refusal("astar:heurstic=zero").contains("did you mean heuristic?"));
    assert!(refusal("par-bfs:store=dash").contains("did you mean dashmap?"));
}

#[test]
fn a_value_out_of_range_is_refused_with_the_range() {
    for text in ["astar:weight=0.5", "astar:weight=NaN", "astar:weight=inf", "astar:weight"] {
        assert!(refusal(text).ends_with("a number from 1 to 1000"), "{text}");
    }
    assert!(refusal("beam:width=0").contains("a whole number from 1"));
    assert!(refusal("par-bfs:prune=sleep").ends_with("on, trail, last, off"));
    assert!(refusal("bfs:prune=on:prune=off").contains("given twice"));
}

#[test]
fn an_option_that_would_be_ignored_is_refused_and_not_recorded() {
    assert_eq!(refusal("astar:pdb-bits=10"), "astar would ignore pdb-bits, which needs heuristic=pdb");
    assert_eq!(refusal("astar:prune=trail:reopen=off"), "astar would ignore prune, which needs reopen=on");
    assert!(refusal("maxsat:horizon=9:give-up=9").contains("would ignore give-up"));
    let value = |text: &str, name| {
        let spec = text.parse::<Spec>().unwrap();
        spec.options().find(|option| option.0 == name).map(|option| option.1.to_owned())
    };
    assert_eq!(value("astar", "pdb-bits"), None);
    assert_eq!(value("astar:heuristic=pdb", "pdb-bits").unwrap(), "auto");
    assert_eq!(value("astar:reopen=off", "prune").unwrap(), "off");
    assert_eq!("astar:prune=off:reopen=off".parse::<Spec>().unwrap().to_string(), "astar:reopen=off");
}

#[test]
fn a_spec_has_one_spelling() {
    let spelled = |text: &str| text.parse::<Spec>().unwrap().to_string();
    assert_eq!(spelled("astar:weight=2.0:prune=on:heuristic=pdb"), "astar:heuristic=pdb:weight=2");
    for entry in registry() {
        let defaults: String =
            entry.options.iter().map(|option| format!(":{}={}", option.name, option.default)).collect();
        assert_eq!(spelled(&format!("{}{defaults}", entry.name)), entry.name);
    }
}
