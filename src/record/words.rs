//! Figures and users' text, as people read them.

use std::borrow::Cow;

/// `text` with control characters spelled out, so that it stays on one line and cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain { text.into() } else { crate::format::text::printable(text).into() }
}

/// `text` for a CSV cell: printable, and behind an apostrophe if a spreadsheet would take it for a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if crate::format::text::is_formula(&text) { format!("'{text}").into() } else { text }
}

/// `bfs`, `par-bfs (2 threads)`.
pub fn entrant_label(strategy: &str, threads: usize) -> String {
    let strategy = printable(strategy);
    if threads == 1 { strategy.into_owned() } else { format!("{strategy} ({threads} threads)") }
}

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    grouped_digits(&number.to_string())
}

/// As [`grouped`], for a number of any length.
pub fn grouped_digits(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 puzzle`, `1,200 puzzles`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Three significant digits, or all the whole ones.
pub fn rounded(value: f64) -> String {
    if value >= 99.95 {
        return grouped(value.round() as u64);
    }
    let zeros = if value > 0.0 { (2.0 - (value * 1.0005).log10().floor()).min(12.0) } else { 0.0 };
    format!("{value:.*}", zeros as usize)
}

/// `31.0 µs`, `1.25 s`.
pub fn duration(seconds: f64) -> String {
    scaled(seconds * 1e6, &["µs", "ms", "s"])
}

/// `372 MB`, in powers of 1,000.
pub fn size(bytes: f64) -> String {
    scaled(bytes / 1e3, &["kB", "MB", "GB", "TB"])
}

fn scaled(value: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if value >= 999.5 && !larger.is_empty() => scaled(value / 1e3, larger),
        _ => format!("{} {}", rounded(value), units[0]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_across_a_change_of_unit() {
        let times = [0.0, 3.1e-5, 9.996e-4, 0.009_999, 1.254, 4321.0].map(duration);
        assert_eq!(times, ["0 µs", "31.0 µs", "1.00 ms", "10.0 ms", "1.25 s", "4,321 s"]);
        assert_eq!(size(372e6), "372 MB");
        assert_eq!(rounded(0.012_34), "0.0123");
        assert_eq!([counted(1, "move"), counted(1_234_567, "state")], ["1 move", "1,234,567 states"]);
    }

    #[test]
    fn users_text_cannot_start_a_formula_or_drive_a_terminal() {
        assert_eq!(printable("a\x1b[2J\nb"), r"a\u{1b}[2J\nb");
        assert_eq!(["=1+1", " @A", "-2", "\t=1", "B+2"].map(inert), ["'=1+1", "' @A", "'-2", "' =1", "B+2"]);
    }
}
