//! The options that decide how an input is read.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, FromArgMatches};

use crate::format::decode::encoding_named;
use crate::format::{Columns, Coordinates, Format, ReadOptions};
use crate::puzzle::Side;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading (all detected by default)")]
pub struct InputArgs {
    /// The format of the inputs
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = format_names().try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,

    /// The label of the piece that must reach the exit
    #[arg(long, value_name = "LABEL")]
    target: Option<String>,

    /// The board's width and height, such as 9x9
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(usize, usize)>,

    /// The side of the exit: left, right, top or bottom
    #[arg(long, value_name = "SIDE", value_parser = side)]
    exit: Option<Side>,

    /// The marks for an empty cell in a drawn board, joined by commas
    #[arg(long, value_name = "MARKS", allow_hyphen_values = true)]
    empty: Option<String>,

    /// The marks for a wall in a drawn board, joined by commas, or `none`
    #[arg(long, value_name = "MARKS", allow_hyphen_values = true)]
    wall: Option<String>,

    /// How a list of cars gives a cell: any of col-row or row-col, y-down or y-up, from-0 or from-1, top-cell or bottom-cell
    #[arg(long, value_name = "WORDS")]
    coordinates: Option<Coordinates>,

    /// What each column of a list of cars means, such as label,row,col,length,orientation
    #[arg(long, value_name = "LIST")]
    columns: Option<Columns>,

    /// The encoding of the files, such as utf-8, utf-16le, windows-1252 or gbk
    #[arg(long, value_name = "NAME", value_parser = |label: &str| encoding_named(label).map(|_| label.to_owned()))]
    encoding: Option<String>,
}

impl InputArgs {
    pub fn options(&self) -> ReadOptions {
        let marks =
            |list: &String| list.split(',').filter(|&mark| mark != "none").map(str::to_owned).collect();
        ReadOptions {
            format: self.format,
            target: self.target.clone(),
            size: self.size,
            exit: self.exit,
            empty: self.empty.as_ref().map(marks),
            walls: self.wall.as_ref().map(marks),
            coordinates: self.coordinates.unwrap_or_default(),
            columns: self.columns.clone(),
            encoding: self.encoding.clone(),
            is_stored: false,
        }
    }
}

/// The reading options that these arguments give on the command line, such as `--size=9x9`.
pub fn read_options(arguments: &[String]) -> Result<ReadOptions, String> {
    let grammar =
        InputArgs::augment_args(clap::Command::new("").no_binary_name(true).disable_help_flag(true));
    let parsed =
        grammar.try_get_matches_from(arguments).and_then(|found| InputArgs::from_arg_matches(&found));
    parsed.map(|args| args.options()).map_err(|error| error.to_string())
}

fn format_names() -> PossibleValuesParser {
    Format::ALL.iter().map(|format| format.name()).into()
}

pub fn size(text: &str) -> Result<(usize, usize), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width @ 1..), Ok(height @ 1..)) => Ok((width, height)),
        _ => Err("a size is the width and the height, such as 9x9".to_owned()),
    }
}

fn side(text: &str) -> Result<Side, String> {
    let sides = [Side::Left, Side::Right, Side::Top, Side::Bottom];
    let named = sides.into_iter().find(|side| side.to_string().eq_ignore_ascii_case(text));
    named.ok_or_else(|| "a side is left, right, top or bottom".to_owned())
}
