//! The rows and headers of CSV tables, as spreadsheets and people write them.

use std::borrow::Cow;

use super::text::is_formula;

/// What may separate the fields of a table, the likeliest first.
pub(crate) const SEPARATORS: [char; 5] = [',', ';', '\t', '|', ' '];

/// The header of a table whose columns are found by name, in any letter case.
pub(crate) struct TableHeader {
    pub separator: char,
    pub names: Vec<String>,
}

impl TableHeader {
    /// The line as a header, under the first separator that gives it `required` and one of `alternatives`.
    pub fn of(text: &str, separators: &[char], required: &str, alternatives: &[&str]) -> Option<Self> {
        separators.iter().find_map(|&separator| {
            let names = fields(text, separator).into_iter().map(Cow::into_owned).collect();
            let header = Self { separator, names };
            let has = |name: &&str| header.column(name).is_some();
            (has(&required) && alternatives.iter().any(has)).then_some(header)
        })
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own.eq_ignore_ascii_case(name))
    }
}

/// The trimmed fields of one row of a table, without their quotes.
///
/// The `csv` crate does not see a quote that follows a space, which real tables have: `A, H, "3,6", 2`.
pub(crate) fn fields(text: &str, separator: char) -> Vec<Cow<'_, str>> {
    let mut in_quotes = false;
    let ends_field = |character: char| {
        in_quotes ^= character == '"';
        character == separator && !in_quotes
    };
    let parts = text.split(ends_field).map(str::trim).filter(|part| separator != ' ' || !part.is_empty());
    parts
        .map(|part| match part.strip_prefix('"').and_then(|part| part.strip_suffix('"')) {
            Some(inner) if inner.contains('"') => inner.replace("\"\"", "\"").into(),
            Some(inner) => inner.trim().into(),
            None => part.into(),
        })
        .collect()
}

/// A label as one field of a comma-separated table.
pub(crate) fn as_field(label: &str) -> String {
    let guard = if is_formula(label.trim_start_matches('\'')) { "'" } else { "" };
    if label.contains([',', ';', '"', ' ']) {
        format!("\"{guard}{}\"", label.replace('"', "\"\""))
    } else {
        format!("{guard}{label}")
    }
}

/// A field without the guard that [`as_field`] gave it.
pub(crate) fn unguarded(field: &str) -> &str {
    field.strip_prefix('\'').filter(|_| is_formula(field.trim_start_matches('\''))).unwrap_or(field)
}

/// Whether a quoted field opens or closes in the line, and does not do both.
pub(crate) fn has_odd_quotes(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}
