//! A scene as SVG. Animation is SMIL, which plays inside an `<img>` with no script.

use std::fmt::Write;

use tiny_skia::{PathSegment, Point};

use super::scene::{CLOSING_PAUSE, OPENING_PAUSE, PAUSE, SLIDE, Scene};
use super::shapes::{FilledPath, PAPER};

/// Every frame side by side. A lone frame needs no ids, so several boards can share one page.
pub fn sheet(scene: &Scene) -> String {
    let (columns, rows, scale) = scene.sheet_layout();
    let mut svg = opening(scene, columns as f32 * scene.width, rows as f32 * scene.height, scale);
    if let [only] = &scene.frames[..] {
        svg += &paths(&scene.backdrop);
        (0..scene.sprites.len()).for_each(|index| svg += &sprite(scene, index, "", ""));
        return svg + &paths(&only.caption) + "</svg>\n";
    }
    let _ = writeln!(svg, "<defs>\n<g id=\"board\">\n{}</g>", paths(&scene.backdrop));
    (0..scene.sprites.len()).for_each(|index| svg += &sprite(scene, index, &format!(" id=\"p{index}\""), ""));
    svg += "</defs>\n";
    for (number, frame) in scene.frames.iter().enumerate() {
        let _ = writeln!(svg, "<g transform=\"translate({})\">", point(scene.place_on_sheet(number)));
        svg = svg + "<use xlink:href=\"#board\"/>\n" + &paths(&frame.trail);
        for (index, offset) in frame.offsets.iter().enumerate() {
            let _ = writeln!(svg, "<use xlink:href=\"#p{index}\" x=\"{}\" y=\"{}\"/>", offset.x, offset.y);
        }
        svg = svg + &paths(&frame.caption) + "</g>\n";
    }
    svg + "</svg>\n"
}

pub fn animation(scene: &Scene) -> String {
    // When the move that leads to a frame starts, in hundredths of a second.
    let start = |frame: usize| f64::from(OPENING_PAUSE) + (frame as f64 - 1.0) * f64::from(SLIDE + PAUSE);
    let total = start(scene.frames.len()) + f64::from(CLOSING_PAUSE);
    let timing = |keys: &[(f64, String)]| {
        let times: Vec<String> = keys.iter().map(|key| format!("{:.5}", key.0 / total)).collect();
        let values: Vec<&str> = keys.iter().map(|key| key.1.as_str()).collect();
        let (times, values, seconds) = (times.join(";"), values.join(";"), total / 100.0);
        format!("dur=\"{seconds}s\" repeatCount=\"indefinite\" keyTimes=\"{times}\" values=\"{values}\"")
    };

    let mut svg = opening(scene, scene.width, scene.height, scene.scale) + &paths(&scene.backdrop);
    for index in 0..scene.sprites.len() {
        let at = |frame: usize| point(scene.frames[frame].offsets[index]);
        let mut keys = vec![(0.0, at(0))];
        for frame in (1..scene.frames.len()).filter(|&frame| at(frame) != at(frame - 1)) {
            keys.extend([(start(frame), at(frame - 1)), (start(frame) + f64::from(SLIDE), at(frame))]);
        }
        keys.push((total, at(scene.frames.len() - 1)));
        let slides =
            format!("<animateTransform attributeName=\"transform\" type=\"translate\" {}/>\n", timing(&keys));
        svg += &sprite(scene, index, "", if keys.len() > 2 { &slides } else { "" });
    }
    for (number, frame) in scene.frames.iter().enumerate() {
        let mut keys = vec![(0.0, u8::from(number == 0).to_string())];
        keys.extend((number > 0).then(|| (start(number), "1".to_owned())));
        keys.extend((number + 1 < scene.frames.len()).then(|| (start(number + 1), "0".to_owned())));
        let shows = format!("<animate attributeName=\"opacity\" calcMode=\"discrete\" {}/>", timing(&keys));
        let _ = writeln!(svg, "<g opacity=\"{}\">{shows}\n{}</g>", keys[0].1, paths(&frame.caption));
    }
    svg + "</svg>\n"
}

fn opening(scene: &Scene, width: f32, height: f32, scale: f32) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" role=\"img\" \
         viewBox=\"0 0 {width} {height}\" width=\"{:.0}\" height=\"{:.0}\">\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#{PAPER:06x}\"/>\n",
        width * scale,
        height * scale,
        escaped(&scene.description)
    )
}

fn sprite(scene: &Scene, index: usize, attributes: &str, animation: &str) -> String {
    let sprite = &scene.sprites[index];
    format!(
        "<g{attributes}><title>{}</title>\n{animation}{}</g>\n",
        escaped(&sprite.label),
        paths(&sprite.shapes)
    )
}

fn paths<'a>(shapes: impl IntoIterator<Item = &'a FilledPath>) -> String {
    let mut svg = String::new();
    for FilledPath { path, colour } in shapes {
        let _ = write!(svg, "<path fill=\"#{colour:06x}\" d=\"");
        for segment in path.segments() {
            let _ = match segment {
                PathSegment::MoveTo(to) => write!(svg, "M{}", point(to)),
                PathSegment::LineTo(to) => write!(svg, "L{}", point(to)),
                PathSegment::QuadTo(by, to) => write!(svg, "Q{} {}", point(by), point(to)),
                PathSegment::CubicTo(by, then, to) => {
                    write!(svg, "C{} {} {}", point(by), point(then), point(to))
                }
                PathSegment::Close => write!(svg, "Z"),
            };
        }
        svg += "\"/>\n";
    }
    svg
}

fn point(point: Point) -> String {
    format!("{} {}", (point.x * 10.0).round() / 10.0, (point.y * 10.0).round() / 10.0)
}

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
