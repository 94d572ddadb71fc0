//! The fields and the text of a CSV file.

use crate::record::words::inert;

/// A field of text, guarded so that a spreadsheet does not take it for a formula.
pub fn text(text: &str) -> String {
    inert(text).into_owned()
}

/// A field that is empty if there is no such figure.
pub fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The whole file. Each row has a field for each column.
pub fn content(columns: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let heading = columns.iter().map(|column| text(column.as_ref())).collect();
    [heading]
        .into_iter()
        .chain(rows)
        .try_for_each(|row| writer.write_record(row))
        .expect("the rows are equally long");
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written")).into_owned()
}
