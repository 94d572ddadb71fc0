//! What a newcomer meets first: help, suggestions, completions and man pages.

use crate::common::{EASY, Folder};

#[test]
fn every_command_has_examples_a_completion_and_a_man_page() {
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
        folder.run(&format!("{command} --help")).exits(0).prints("Examples:\n");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
        assert!(folder.read(&format!("pages/redcar-{command}.1")).contains("Examples:"), "{command}");
    }
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let folder = Folder::with(&[]);
    for (mistake, meant) in [
        ("--strategy parbfs", "par-bfs"),
        ("--strategy astar:heurstic=pdb", "heuristic"),
        ("--strategy astar:heuristic=closur", "closure"),
        ("--thread 2", "--threads"),
        ("--metric step", "steps"),
    ] {
        folder.run(&format!("solve {EASY} {mistake}")).exits(2).says(meant);
    }
    folder.run("solve @quik").exits(1).says("@quick");
    folder.run("slove").exits(2).says("'solve'");
}
