//! `redcar judge`

use redcar::format::Format;

use crate::support::{Folder, assert_has, sample};

const AT_EXIT: &str = "1\n0 4 2 5 2\n0\n";
const CLEAR_LANE: &str = "1\n0 0 2 1 2\n0\n";
const ONE_BLOCKER: &str = "2\n0 0 2 1 2\n1 3 1 3 2\n0\n";
const TRAPPED: &str = "2\n0 0 2 1 2\n1 3 2 4 2\n0\n";

#[test]
fn hdu_gets_one_number_a_case_in_order() {
    let cases = [AT_EXIT, CLEAR_LANE, ONE_BLOCKER, sample(Format::Hdu), TRAPPED].concat().repeat(600);
    for input in [cases.clone(), cases.replace('\n', " ")] {
        let ran = Folder::with(&[]).pipe(input, &["judge"]);
        assert_eq!((ran.code, ran.err.as_str()), (0, ""));
        assert_eq!(ran.out, "1\n1\n2\n8\n-1\n".repeat(600));
    }
}

#[test]
fn poj_gets_its_own_sentences() {
    let case = |count: u8, lane: &str| format!("{count}\n......\n......\n{lane}\n......\n......\n......\n");
    let input = case(1, "....xx") + &case(2, "xx.aa.") + sample(Format::Poj);
    let ran = Folder::with(&[]).pipe(input, &["judge", "--problem", "poj1817"]);
    let expected =
        "Scenario #1 requires 1 moves.\nYou are trapped in scenario #2.\nScenario #3 requires 8 moves.\n";
    assert_eq!((ran.code, ran.out.as_str(), ran.err.as_str()), (0, expected, ""));
}

#[test]
fn no_cases_are_no_error() {
    for (input, problem) in [("", "hdu3900"), ("\n", "hdu3900"), ("0\n", "poj1817")] {
        let ran = Folder::with(&[]).pipe(input, &["judge", "--problem", problem]);
        assert_eq!((ran.code, ran.out + &ran.err), (0, String::new()));
    }
}

#[test]
fn an_invalid_case_goes_to_standard_error_and_the_others_are_answered() {
    let ran = Folder::with(&[])
        .pipe([ONE_BLOCKER, "1\n0 0 2 1 3\n0\n", CLEAR_LANE, "3\n0 0 2"].concat(), &["judge"]);
    assert_eq!((ran.code, ran.out.as_str()), (2, "2\n1\n"));
    assert_has(&ran.err, "stdin:6: block 0 is not straight");
    assert_has(&ran.err, "stdin:11: the case is cut off");
}
