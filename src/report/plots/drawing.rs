//! A picture as lines, shapes and text, which is written as SVG or as PDF.

use std::fmt::Write as _;
use std::io::Write as _;

use askama::filters::{Html, escape};
use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str};
use unicode_width::UnicodeWidthChar;

pub const FONT_SIZE: f32 = 15.0;
/// A PDF's points for each unit. A plot is then as wide as the text of a LaTeX article.
const POINTS: f32 = 0.62;

/// From the top left corner.
pub type Point = (f32, f32);
/// As `0xRRGGBB`.
pub type Rgb = u32;

// The page's style sheet finds these by value, to restyle them for a dark screen.
pub const INK: Rgb = 0x222222;
pub const RULE: Rgb = 0xE2E2E2;

#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Rgb,
    pub width: f32,
    pub dashes: &'static [f32],
    pub is_filled: bool,
}

impl Stroke {
    pub const fn line(colour: Rgb, width: f32) -> Self {
        Self { colour, width, dashes: &[], is_filled: false }
    }
}

/// Where a text stands in relation to its point, which is on its baseline.
#[derive(Clone, Copy, PartialEq)]
pub enum TextAnchor {
    Start,
    Middle,
    End,
    /// Centred, and read from below.
    Upward,
}

#[derive(Default)]
pub struct VectorImage {
    pub width: f32,
    pub height: f32,
    /// Each has one style of stroke, and any number of open lines.
    pub paths: Vec<(Stroke, Vec<Vec<Point>>)>,
    pub texts: Vec<(String, Point, TextAnchor)>,
}

/// About what Helvetica takes.
pub fn text_width(text: &str) -> f32 {
    let ems = |character: char| match character {
        'i' | 'j' | 'l' => 0.22,
        ' ' | ',' | '.' | ':' | '/' | 'f' | 't' | 'I' | '[' | ']' => 0.28,
        '(' | ')' | '-' | 'r' => 0.33,
        'm' | 'M' | 'W' | '%' | '@' | '…' => 0.88,
        'A'..='Z' | 'w' => 0.7,
        _ => 0.55 * character.width().unwrap_or(1) as f32,
    };
    FONT_SIZE * text.chars().map(ems).sum::<f32>()
}

impl VectorImage {
    pub fn svg(&self, title: &str) -> String {
        let mut svg = String::new();
        self.write_svg(title, &mut svg).expect("a string can be written");
        svg
    }

    fn write_svg(&self, title: &str, out: &mut String) -> std::fmt::Result {
        let Self { width, height, .. } = self;
        let Ok(title) = escape(title, Html);
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{FONT_SIZE}\" stroke-linejoin=\"round\">\n\
             <title>{title}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#FFFFFF\"/>"
        )?;
        for (stroke, lines) in &self.paths {
            let colour = format!("#{:06X}", stroke.colour);
            let fill = if stroke.is_filled { &colour } else { "none" };
            write!(out, "<path stroke=\"{colour}\" stroke-width=\"{}\" fill=\"{fill}\"", stroke.width)?;
            if !stroke.dashes.is_empty() {
                let dashes: Vec<String> = stroke.dashes.iter().map(f32::to_string).collect();
                write!(out, " stroke-dasharray=\"{}\"", dashes.join(" "))?;
            }
            out.push_str(" d=\"");
            for (index, (x, y)) in lines.iter().flat_map(|line| line.iter().enumerate()) {
                write!(out, "{}{x:.1},{y:.1}", if index == 0 { 'M' } else { ' ' })?;
            }
            out.push_str("\"/>\n");
        }
        for (text, (x, y), anchor) in &self.texts {
            let placing = match anchor {
                TextAnchor::Start => String::new(),
                TextAnchor::Middle => " text-anchor=\"middle\"".into(),
                TextAnchor::End => " text-anchor=\"end\"".into(),
                TextAnchor::Upward => {
                    format!(" text-anchor=\"middle\" transform=\"rotate(-90 {x:.1} {y:.1})\"")
                }
            };
            let Ok(text) = escape(text, Html);
            writeln!(out, "<text x=\"{x:.1}\" y=\"{y:.1}\" fill=\"#{INK:06X}\"{placing}>{text}</text>")?;
        }
        writeln!(out, "</svg>")
    }

    /// One page, in Helvetica, which every reader has.
    pub fn pdf(&self) -> Vec<u8> {
        let [catalog, pages, page, font, stream] = [1, 2, 3, 4, 5].map(Ref::new);
        let font_name = Name(b"F");
        let mut pdf = Pdf::new();
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        let paper = Rect::new(0.0, 0.0, self.width * POINTS, self.height * POINTS);
        pdf.page(page)
            .parent(pages)
            .media_box(paper)
            .contents(stream)
            .resources()
            .fonts()
            .pair(font_name, font);
        pdf.type1_font(font).base_font(Name(b"Helvetica")).encoding_predefined(Name(b"WinAnsiEncoding"));
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
        let packed = packer.write_all(&self.pdf_content(font_name).finish()).and_then(|()| packer.finish());
        pdf.stream(stream, &packed.expect("memory can be written")).filter(Filter::FlateDecode);
        pdf.finish()
    }

    fn pdf_content(&self, font: Name) -> Content {
        let channels = |colour: Rgb| colour.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        let tenths = |length: f32| (length * 10.0).round() / 10.0;
        let mut content = Content::new();
        // A PDF's y rises upward.
        content.transform([POINTS, 0.0, 0.0, -POINTS, 0.0, self.height * POINTS]);
        content.set_line_join(LineJoinStyle::RoundJoin);
        for (stroke, lines) in &self.paths {
            let [_, red, green, blue] = channels(stroke.colour);
            content.set_stroke_rgb(red, green, blue).set_fill_rgb(red, green, blue);
            content.set_line_width(stroke.width).set_dash_pattern(stroke.dashes.iter().copied(), 0.0);
            for (index, &(x, y)) in lines.iter().flat_map(|line| line.iter().enumerate()) {
                if index == 0 {
                    content.move_to(tenths(x), tenths(y))
                } else {
                    content.line_to(tenths(x), tenths(y))
                };
            }
            if stroke.is_filled {
                content.fill_nonzero_and_stroke()
            } else {
                content.stroke()
            };
        }
        content.set_fill_gray(channels(INK)[1]).begin_text().set_font(font, FONT_SIZE);
        for &(ref text, (x, y), anchor) in &self.texts {
            let width = text_width(text);
            content.set_text_matrix(match anchor {
                TextAnchor::Start => [1.0, 0.0, 0.0, -1.0, x, y],
                TextAnchor::Middle => [1.0, 0.0, 0.0, -1.0, x - width / 2.0, y],
                TextAnchor::End => [1.0, 0.0, 0.0, -1.0, x - width, y],
                TextAnchor::Upward => [0.0, -1.0, -1.0, 0.0, x, y + width / 2.0],
            });
            // A letter that the encoding lacks is written as its number.
            content.show(Str(&encoding_rs::WINDOWS_1252.encode(text).0));
        }
        content.end_text();
        content
    }
}
