//! A file as people save it gives the same puzzle as a clean one.

use std::io::Write;

use redcar::format::{Format, ReadOptions};

use crate::support::{SAMPLES, assert_has, found, found_in, only_puzzle, sample, sample_shape, shape};

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn inserted(text: &str, at: usize, line: &str) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.insert(at.min(lines.len()), line);
    lines.join("\n")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn resavings(text: &str) -> Vec<Vec<u8>> {
    let mut texts = vec![
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "\r\r\n"),
        text.replace(' ', "\u{a0}"),
        text.trim_end().to_owned(),
        format!("\u{feff}{text}"),
        format!("\n\n{text}\n  \n\u{1a}"),
        format!("```text\n{text}```\n"),
        format!("{text}\nGood luck with this one!\n"),
        each_line(text, |line| format!("{line} \t")),
        each_line(text, |line| format!("    {line}")),
        each_line(text, |line| format!("\t{line}")),
    ];
    let titles = [
        "Puzzle",
        "Level 12",
        "RUSH HOUR\n=========",
        "Expert-01",
        "------",
        "######",
        "2031-04-05",
        "v1.2.3\n----------",
        "Головоломка 3",
        "My levels, 2nd set:\n",
    ];
    texts.extend(titles.map(|title| format!("{title}\n{text}")));
    texts.push(format!(
        "These are the boards that we use in week 3.\nSee https://example.org/a for more.\n\n{text}"
    ));
    for at in 0..=text.lines().count() {
        texts.extend(["", "# a comment", "// a comment"].map(|line| inserted(text, at, line)));
    }
    let mut all: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
    all.extend([u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(&format!("\u{feff}{text}"), order)));
    let typeset = text.replace("...", "…").replace('"', "”");
    all.push(encoding_rs::WINDOWS_1252.encode(&typeset).0.into());
    all.push([gzip(&text.as_bytes()[..9]), gzip(&text.as_bytes()[9..])].concat());
    all.push([b"Caf\xe9 puzzles\n", text.as_bytes()].concat());
    all.extend([gzip(text.as_bytes()), zstd::encode_all(text.as_bytes(), 1).unwrap()]);
    all
}

#[track_caller]
fn assert_all_give_the_sample(files: impl IntoIterator<Item = Vec<u8>>) {
    let faults: Vec<String> = (files.into_iter().map(|bytes| (found(&bytes), bytes)))
        .filter(|(found, _)| found.ids.len() != 1 || found.puzzles.first().map(shape) != Some(sample_shape()))
        .map(|(found, bytes)| {
            format!("{:?}\n  gave {:?} {:?}", String::from_utf8_lossy(&bytes), found.ids, found.errors)
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn line_ends_encodings_titles_and_comments_change_nothing() {
    assert_all_give_the_sample(SAMPLES.iter().flat_map(|sample| resavings(sample.1)));
}

#[test]
fn a_clean_file_gives_no_warning() {
    for (_, text) in SAMPLES {
        assert_eq!(found(text).warnings, [""; 0]);
    }
}

#[test]
fn tabs_small_letters_and_remarks_change_nothing() {
    let plain = SAMPLES.iter().filter(|sample| sample.0 != Format::Json).map(|sample| sample.1);
    let changed = plain.flat_map(|text| {
        let remarked = each_line(text, |line| format!("{line}  # see the notes"));
        [text.replace(' ', "\t"), text.to_lowercase(), text.to_uppercase(), remarked]
    });
    assert_all_give_the_sample(changed.map(String::into_bytes));
}

#[test]
fn a_table_may_come_from_any_spreadsheet() {
    let text = sample(Format::Csv);
    let cells =
        |change: &dyn Fn(Vec<&str>) -> String| each_line(text, |line| change(line.split(',').collect()));
    let tables = [
        text.replace(',', ";"),
        text.replace(',', "\t"),
        text.replace(',', ", "),
        text.replace(',', " "),
        text.replace("car,", "vehicle,"),
        text.replace(",H,", ",horizontal,").replace(",V,", ",v,"),
        text.replace(",2\n", ",2.0\n"),
        format!("sep=;\n{}", text.replace(',', ";")),
        format!("Exported,2031-04-05\nRows,8\n\n{text},,,,\nTotal,,26,24,19\n"),
        text.split_once('\n').unwrap().1.to_owned(),
        cells(&|cells| format!("\"{}\"", cells.join("\",\""))),
        cells(&|cells| cells.join(",") + ","),
        format!("Week three,,,,\n,,,,\n{text}"),
        cells(&|cells| {
            format!(r#"{}, {}," ""{}","{}""", {}"#, cells[0], cells[1], cells[2], cells[3], cells[4])
        }),
        cells(&|cells| format!("colour,{},\"a, b\"", cells.join(","))),
        cells(&|cells| cells.into_iter().rev().collect::<Vec<_>>().join(",")),
        cells(&|cells| [0, 1, 3, 2, 4].map(|at| cells[at]).join(",")),
        cells(&|cells| format!("| {} |", cells.join(" | "))),
    ];
    assert_all_give_the_sample(tables.map(String::into_bytes));
}

#[test]
fn a_grid_may_set_its_cells_apart_in_any_way() {
    let rows = |change: &dyn Fn(Vec<String>) -> String| {
        each_line(sample(Format::Grid), |row| change(row.chars().map(String::from).collect()))
    };
    let grids = [
        rows(&|cells| cells.join(" ")),
        rows(&|cells| cells.join("\t").replace('.', "-")),
        rows(&|cells| cells.join(",")),
        rows(&|cells| cells.join(";") + ";"),
        rows(&|cells| cells.join(",").replace('.', "")),
        rows(&|cells| cells.join(", ").replace('.', "-1")),
        rows(&|cells| format!("\"{}\"", cells.join("\",\""))),
        rows(&|cells| format!("['{}'],", cells.join("', '"))),
        rows(&|cells| format!("\"{}\",", cells.concat())),
        rows(&|cells| cells.concat().replace('.', "o")),
        rows(&|cells| cells.concat().replace('.', "0")),
        format!("+------+\n{}+------+\n", rows(&|cells| format!("|{}|", cells.concat()))),
        format!("8\n{}", rows(&|cells| cells.join(" "))),
        format!("6 6\n{}", sample(Format::Grid)),
        format!("------\n{}------\n", sample(Format::Grid)),
        format!("Week three,,,,,\n,,,,,\n{},,,,,\n", rows(&|cells| cells.join(","))),
        rows(&|cells| {
            let number = |cell: &String| "XBCDEFGH".find(cell).map_or(-1.0, |at| at as f32);
            cells.iter().map(|cell| format!("{:.18e} ", number(cell))).collect()
        }),
    ];
    assert_all_give_the_sample(grids.map(String::into_bytes));
}

#[test]
fn labels_in_other_scripts_are_kept() {
    for format in [Format::Line, Format::Grid, Format::Csv, Format::Itb, Format::Json] {
        for label in ["Ж", "车", "e\u{301}", "🚗"] {
            let puzzle = only_puzzle(found(sample(format).replace('D', label)));
            assert_eq!(shape(&puzzle), sample_shape());
            assert!(puzzle.pieces().iter().any(|piece| piece.label == label), "{format} {label}");
        }
    }
}

#[test]
fn an_encoding_may_be_named_and_must_be_if_it_shows_only_late() {
    let labels = |bytes: &[u8], encoding: Option<&str>| {
        let mut options = ReadOptions::default();
        options.encoding = encoding.map(str::to_owned);
        let puzzle = found_in("f", bytes, &options).puzzles.pop().unwrap();
        puzzle.pieces().iter().map(|piece| piece.label.clone()).collect::<String>()
    };
    let unmarked = utf16("ooBoAABooooooooo", u16::to_le_bytes);
    assert_has(&found(&unmarked).errors.concat(), "--encoding utf-16le");
    assert_eq!(labels(&unmarked, Some("utf-16le")), "BA");
    assert_eq!(labels(b"oo\xc6oAA\xc6ooooooooo", Some("windows-1251")), "ЖA");
    let late = [&b"ooBoAABooooooooo\n".repeat(5000)[..], b"ooooAAoo\xe9\xe9\xe8\xe8oooo\n"].concat();
    assert_has(&found(&late).errors.concat(), "--encoding");
    assert_eq!(labels(&late, Some("windows-1252")), "Aéè");
}

#[test]
fn typographic_signs_in_a_json_string_are_kept() {
    let label = "“big” – lorry…";
    let puzzle = only_puzzle(found(sample(Format::Json).replace('D', label)));
    assert_eq!(puzzle.pieces()[2].label, label);
}
