//! What a newcomer meets first: help, suggestions, completions and man pages.

use crate::common::{EASY, Folder};

#[test]
fn every_example_parses_and_every_option_has_a_completion_and_a_man_page() {
    let folder = Folder::with(&[]);
    let help = folder.run("--help").exits(0).out;
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"solve") && commands.contains(&"man"), "{help}");

    let completions = folder.run("completions fish").exits(0).out;
    folder.run("man").exits(0).prints(".TH redcar 1");
    folder.run("man --out pages").exits(0);
    for command in commands.into_iter().filter(|&command| !["", "help"].contains(&command)) {
        let help = folder.run(&format!("{command} --help")).exits(0).out;
        let (options, examples) = help.split_once("Examples:\n").expect(command);
        let page = folder.read(&format!("pages/redcar-{command}.1")).replace("\\-", "-");
        let listed =
            options.lines().filter_map(|line| line.strip_prefix("      --")?.split([' ', '[']).next());
        for option in listed {
            let offers = |line: &str| {
                line.contains(&format!("subcommand {command}")) && line.contains(&format!("-l {option} "))
            };
            assert!(
                completions.lines().any(offers) && page.contains(&format!("--{option}")),
                "{command} {option}"
            );
        }
        // A closing --help stops the command once its other arguments have been parsed.
        let example = examples.lines().filter_map(|line| line.trim().strip_prefix("redcar "));
        let arguments: Vec<&str> = example.filter_map(|line| line.split(['|', '<', '>']).next()).collect();
        assert!(arguments.iter().any(|line| line.starts_with(command)), "{command}");
        for line in arguments.into_iter().filter(|line| shlex::split(line).is_some()) {
            folder.run(&format!("{line} --help")).exits(0);
        }
    }
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let folder = Folder::with(&[]);
    for (mistake, meant) in [
        ("--strategy parbfs", "did you mean par-bfs?"),
        ("--strategy astar:heurstic=pdb", "did you mean heuristic?"),
        ("--strategy astar:heuristic=closur", "did you mean closure?"),
        ("--thread 2", "a similar argument exists: '--threads'"),
        ("--metric step", "`moves` or `steps`"),
    ] {
        folder.run(&format!("solve {EASY} {mistake}")).exits(2).says(meant);
    }
    folder.run("solve @quik").exits(1).says("@quick");
    folder.run("slove").exits(2).says("'solve'");
}
