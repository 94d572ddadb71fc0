//! `redcar render`

use redcar::format::{self, Format};
use redcar::render::{ImageFormat, RenderError, Subject, render};
use redcar::{Move, Puzzle};
use tiny_skia::Pixmap;

use crate::support::{Folder, assert_has, sample};

fn is_red(pixel: &[u8]) -> bool {
    pixel[0] > 180 && pixel[1] < 70 && pixel[2] < 70
}

/// The mean place of the red pixels, as shares of the width and the height.
fn centre_of_red(rgba: &[u8], width: usize) -> (f32, f32) {
    let red: Vec<usize> =
        rgba.chunks(4).enumerate().filter(|(_, pixel)| is_red(pixel)).map(|red| red.0).collect();
    let mean = |part: &dyn Fn(usize) -> usize| {
        red.iter().map(|&at| part(at)).sum::<usize>() as f32 / red.len() as f32
    };
    (mean(&|at| at % width) / width as f32, mean(&|at| at / width) / (rgba.len() / 4 / width) as f32)
}

fn small_puzzle() -> (Puzzle, [Move; 2]) {
    let puzzle = format::parse("..B./AAB./..../...x").unwrap();
    (puzzle, [Move { piece: 0, cells: 2 }, Move { piece: 1, cells: 2 }])
}

#[test]
fn the_target_and_its_exit_are_the_only_red() {
    let boards = [
        ("4 4\n1\nK.PP.\n....\n....\nAA..", (0.2, 0.5), (0.1, 0.3)),
        ("4 4\n1\nAA..\n....\n...P\n...P\n   K", (0.7, 0.9), (0.6, 0.8)),
    ];
    for (text, across, down) in boards {
        let png = render(&format::parse(text).unwrap(), Subject::Board, ImageFormat::Png).unwrap();
        let picture = Pixmap::decode_png(&png).unwrap();
        let (x, y) = centre_of_red(picture.data(), picture.width() as usize);
        assert!((across.0..across.1).contains(&x) && (down.0..down.1).contains(&y), "{x} {y}");
    }
}

#[test]
fn a_gif_takes_the_target_from_its_start_to_the_exit() {
    let (puzzle, moves) = small_puzzle();
    let bytes = render(&puzzle, Subject::Animation(&moves), ImageFormat::Gif).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut film = options.read_info(&bytes[..]).unwrap();
    let width = usize::from(film.width());
    let (mut screen, mut places) = (vec![0; width * usize::from(film.height()) * 4], Vec::new());
    while let Some(frame) = film.read_next_frame().unwrap() {
        for (at, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let [left, top, span] = [frame.left, frame.top, frame.width].map(usize::from);
            screen[((top + at / span) * width + left + at % span) * 4..][..4].copy_from_slice(pixel);
        }
        places.push(centre_of_red(&screen, width).0);
    }
    assert!(places.len() > moves.len() && places[0] < 0.35 && places[places.len() - 1] > 0.6, "{places:?}");
}

#[test]
fn an_svg_moves_each_piece_and_a_sheet_shows_each_board() {
    let (puzzle, moves) = small_puzzle();
    let svg = |subject| String::from_utf8(render(&puzzle, subject, ImageFormat::Svg).unwrap()).unwrap();
    assert_has(&svg(Subject::Animation(&moves)), "values=\"0 0;0 0;0 128;0 128\"");
    assert_has(&svg(Subject::Animation(&moves)), "values=\"0 0;0 0;128 0;128 0\"");
    assert_eq!(svg(Subject::Sheet(&moves)).matches("href=\"#board\"").count(), 3);
    assert!(!svg(Subject::Board).contains("<text"));
}

#[test]
fn a_label_stays_text() {
    let puzzle = format::parse(&sample(Format::Json).replace("\"X\"", "\"<script>&\"")).unwrap();
    let svg = String::from_utf8(render(&puzzle, Subject::Board, ImageFormat::Svg).unwrap()).unwrap();
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script"));
}

#[test]
fn illegal_moves_are_not_drawn() {
    let (puzzle, moves) = small_puzzle();
    let drawn = render(&puzzle, Subject::Sheet(&moves[1..]), ImageFormat::Png);
    assert!(matches!(drawn, Err(RenderError::IllegalMove(_))));
}

#[test]
fn the_file_s_name_chooses_the_picture() {
    let folder = Folder::with(&[("board.txt", sample(Format::Grid))]);
    for (name, start) in [("a.svg", "<svg".as_bytes()), ("a.PNG", b"\x89PNG"), ("a.gif", b"GIF89a")] {
        assert_eq!(folder.run(&["render", "board.txt", "--out", name]).code, 0);
        assert!(folder.get(name).starts_with(start));
    }
    assert_has(&folder.run(&["render", "board.txt", "--out", "a.svg"]).err, "--force");
    assert_eq!(folder.run(&["render", "board.txt", "--out", "a.jpg"]).code, 2);
    assert_eq!(folder.run(&["render", "board.txt", "--out", "b.gif", "--solution", "X+3"]).code, 1);
    assert!(!folder.path().join("b.gif").exists());
}

#[test]
fn a_goal_board_is_drawn_beside_the_board_and_the_exit_is_not() {
    let (puzzle, _) = small_puzzle();
    let red_beside = |goal: &str| {
        let puzzle = puzzle.with_goal(&format::parse(goal).unwrap()).unwrap();
        let picture =
            Pixmap::decode_png(&render(&puzzle, Subject::Board, ImageFormat::Png).unwrap()).unwrap();
        let width = picture.width() as usize;
        // The right half of the board holds no red but for an exit's arrow.
        let right: Vec<u8> =
            picture.data().chunks(4 * width).flat_map(|row| &row[4 * (width / 2)..]).copied().collect();
        centre_of_red(&right, width - width / 2).0
    };
    let [left, right] = ["..../AA../..B./..Bx", "..../..AA/..B./..Bx"].map(red_beside);
    assert!((0.45..0.6).contains(&left) && (0.75..0.9).contains(&right), "{left} {right}");
}
